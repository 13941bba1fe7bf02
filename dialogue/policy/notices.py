"""What the user should hear about a sentence that was understood: near misses, and units that do not fit."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from ...grammar.files.content_words import is_near_twin, misspellings, words_of
from ...grammar.files.document import Document
from ...grammar.files.granted import told_events
from ...grammar.files.statements import Piece
from ...grammar.files.value_bounds import bound_in, terms_used
from ...grammar.files.value_effects import effect_of, families_given
from ...grammar.lexicon.amount_words import write_number, write_unit
from ...grammar.lexicon.entries import is_among
from ...grammar.meaning.implications import implied
from ...grammar.meaning.meanings import Advice, Facts, is_range
from ...grammar.write.phrasing import listed, sentence
from ...grammar.write.speaker import Speaker
from ...kb.engine.rivalry import conflicting_pairs
from ...kb.engine.value_rules import family
from ...kb.errors import NotUnderstood
from ...kb.logic.expressions import ADJUSTMENT, INTERNAL, leaves, operator_of
from ...kb.logic.matching import may_unify
from ...kb.logic.predicates import (
    AMBIENT,
    EXISTS,
    IS,
    ME,
    SHOULD,
    in_mode,
    is_now,
    mode_of,
    noun_of,
    owned_noun,
    parts_of,
)
from ...kb.logic.rules import MEASURE, Compound, Literal, Rule, Term, Variable, variables
from ...kb.logic.units import CLOCK, CURRENCIES, PERCENT, TEXT, conversion, could_be_fraction, is_calendar
from .turn import Turn


def on_advice(turn: Turn, advice: Advice, typed: str) -> Iterator[str]:
    literals = dict.fromkeys(literal for rule in advice.rules for literal in rule.literals())
    for allowed in dict.fromkeys(each.range for each in literals if each.test and each.test.unit == CLOCK):
        if (
            len(allowed.cuts) == 2
            and (allowed.cuts[0][0] == 0) != (allowed.cuts[1][0] == 1440)
            and allowed.point is None
        ):
            words = Speaker({}).values(allowed)
            if not words.startswith("between"):
                yield f'"{words.capitalize()}" {"starts" if allowed.cuts[0][0] == 0 else "ends"} at midnight.'
    reached = next((each for rule in advice.rules for each in rule.body if _may_be_a_threshold(each)), None)
    if reached and not advice.cases[1:] and "exactly" not in typed.lower():
        figure = Speaker({}).values(reached.range)
        yield f'"{figure}" is exact. If more will do, say "at least {figure}".'
    if any(_forbids_a_value(rule.head) and not _is_a_cap(rule.head, turn) for rule in advice.rules):
        yield 'It says what is allowed, and changes no value. To limit one, say "… is capped at …".'
    speaker = Speaker(turn.situation.usage, replying=True)
    for fact, quantity in _idle_bounds(turn.situation.literals, advice.rules):
        yield f'To limit the {quantity} by what you stated, say "Always, {speaker.clause(fact)}."'
    for fact in dict.fromkeys(
        each for rule in advice.rules for each in turn.situation.contradicted_by(rule.head) if rule.is_ground
    ):
        yield (
            f"You told me that {speaker.clause(fact)}, and a fact beats any rule. "
            'If that was a rule too, forget it, then say it with "usually".'
        )
    adjusted = {rule.head.arguments[0] for rule in advice.rules if rule.head.predicate == ADJUSTMENT}
    for fact in (each for each in turn.situation.literals if each.test and each.arguments[0] in adjusted):
        stated = speaker.clause(fact)
        yield (
            f"You told me that {stated}, and no rule changes a fact. "
            f'To start from it, forget it, then say "By default, {stated}."'
        )
    known = vocabulary(turn.document)
    for word, close in misspellings({word for each in literals for word in words_of(each)}, known):
        yield f'"{word}" is new to me, but earlier advice says "{close}". If you meant that, say "Undo."'


def _may_be_a_threshold(condition: Literal) -> bool:
    """As in "customers who spend $100", and not in "if the floor is 3"."""
    quantity = condition.arguments[0] if condition.predicate == MEASURE else None
    is_a_clause = type(quantity) is Compound and parts_of(quantity.functor) is not None
    return is_a_clause and not is_calendar(condition.range.unit) and (condition.range.point or 0) > 1


def _is_a_cap(head: Literal, turn: Turn) -> bool:
    return bool(effect_of(head)) and family(head.arguments[0]) in families_given(turn.document.policy.rules)


def _idle_bounds(facts: Iterable[Literal], rules: Sequence[Rule]) -> Iterator[tuple[Literal, Term]]:
    """As a fact, "the maximum fee is $50" leaves the fee as it is. Each comes with what it fails to limit."""
    for fact in facts:
        quantity = bound.arguments[0] if (bound := bound_in(fact)) else None
        if quantity and family(quantity) in families_given(rules) and fact.arguments[0] not in terms_used(rules):
            yield fact, quantity


def refuse_idle_bound(turn: Turn, facts: Facts) -> None:
    if any(map(bound_in, facts.literals)):
        for fact, quantity in _idle_bounds(facts.literals, turn.document.policy.rules):
            meant = f"Always, {Speaker(facts.usage).clause(fact)}."
            error = NotUnderstood(f"As a fact, this would not limit the {quantity}.", f'Did you mean "{meant}"?')
            error.meant = meant
            raise error


def _forbids_a_value(head: Literal) -> bool:
    name = parts_of(head.predicate)
    noun = noun_of(head.arguments[0]) if name and name.mode and name.verb in ("be", "exceed") else ""
    return bool(head.arguments[1:]) and is_among(noun, "quantities") and not is_among(noun, "settings")


def new_inputs(turn: Turn, after: Document, advice: Advice) -> list[str]:
    """The conditions and quantities that no earlier advice uses, each with the sort of value that it takes."""
    before, speaker = turn.document.wording, Speaker(advice.usage, replying=True)
    concluded = {
        family(rule.head.arguments[0]) if rule.head.predicate[:1] == "#" else rule.head.atom
        for rule in after.policy.rules
        if rule.name
    }
    events = {each for rule in advice.rules for each in rule.literals() if each.predicate == EXISTS}
    found: dict[str, str] = {}
    for rule in advice.rules:
        worked_out = rule.head.arguments[1:2] if rule.head.predicate in INTERNAL else ()
        conditions = [after.wording.shortened(each) for part in (rule.body, *rule.exceptions) for each in part]
        quantities = [
            (leaf, each.range.unit if leaf == each.arguments[0] and each.predicate == MEASURE else None)
            for each in conditions
            for term in each.quantities
            for leaf in leaves(term)
        ]
        quantities += [(leaf, None) for term in worked_out for leaf in leaves(term)]
        for quantity, unit in quantities:
            if (
                not operator_of(quantity)
                and family(quantity) not in before.units
                and family(quantity) not in concluded
                and not is_now(quantity)
            ):
                speaker.introduced = set(variables([quantity]))
                found.setdefault(speaker.quantity(quantity), _sort_of(unit))
        for condition in (each for each in conditions if not each.test and not is_range(each)):
            atom = condition.atom
            is_during = atom.arguments[:1] == (ME,) and Literal(EXISTS, atom.arguments[1:]) in events
            if atom not in concluded and not is_during and not _is_used(turn.document, atom):
                speaker.introduced = set(variables(atom.arguments)).intersection(variables(rule.head.arguments))
                # "Cannot" denies "should", but is no question of what should be done.
                found.setdefault(f"whether {speaker.clause(condition if mode_of(atom) == SHOULD else atom)}", "")
    names = [f"{name} ({sort})" if sort else name for name, sort in found.items()]
    return [f"New {'inputs' if names[1:] else 'input'}: {listed(names, most=6)}."] if names else []


def _sort_of(unit: str | None) -> str:
    if unit is None:
        return "a value"
    if is_calendar(unit):
        return "a time of day" if unit == CLOCK else "a date"
    return "a category" if unit == TEXT else f"a number in {write_unit(unit)}" if unit else "a number"


def on_rivals(turn: Turn, after: Document, number: int, meets: bool) -> Iterator[str]:
    """Two phrases that are probably one action, and a prohibition that opposes nothing."""
    advice, synonyms = after.pieces[number].advice, after.wording.synonyms
    head = advice.rules[0].head if advice.rules else None
    if meets or head is None or not mode_of(head) or len(after.pieces) < 2:
        return
    speaker = Speaker(after.usage)
    others = [rule.head for rule in after.policy.rules if rule.name not in ("", str(number))]
    twins = synonyms.candidates(head)[1:] and synonyms.candidates(head)
    twins = twins or [
        each for each in dict.fromkeys(others) if each.positive != head.positive and is_near_twin(head, each)
    ]
    if twins and mode_of(twins[0]):
        ours, theirs = (speaker.clause(in_mode(each, SHOULD), command=True) for each in (head, twins[0]))
        turn.memory.offer = f'"{sentence(ours, "")}" means "{theirs}".'
        yield f'Does "{ours}" mean "{theirs}"? If so, say "Yes."'
    elif (
        not head.positive
        and not advice.cases[0].default
        and not any(
            conflicting_pairs(after.policy, [rule for rule in after.policy.rules if rule.name == str(number)][:50])
        )
    ):
        yield "No rule says to do this, so it opposes none for now."


def near_misses(turn: Turn, literals: Sequence[Literal], speaker: Speaker) -> Iterator[str]:
    """For facts or a question that nothing in the policy matches: what nearly does."""
    document = turn.document
    unmatched = [each for each in literals if not _is_used(document, each)]
    if len(unmatched) < len(literals) or not unmatched or not document.pieces:
        return
    said = {word for each in unmatched for word in words_of(each)}
    names = turn.situation.without(each for each in literals if each in turn.situation).words
    if wrong := misspellings(said, vocabulary(document) | names):
        yield from (f'No rule mentions "{word}". Did you mean "{close}"?' for word, close in wrong)
        return
    for literal in unmatched[:1]:
        own = words_of(literal)
        about_weather = [
            each for each in _literals(document) if each.predicate == literal.predicate and each.arguments == (AMBIENT,)
        ]
        alike = (
            iter(about_weather)
            if about_weather
            else (
                each
                for each in _literals(document)
                if own and bool(each.test) == bool(literal.test) and _nearly(own, words_of(each))
            )
        )
        if other := next(alike, None):
            phrase = speaker.quantity(other.arguments[0]) if other.test else speaker.clause(other.atom)
            yield f'No rule uses this as it stands. The nearest that one does is "{phrase}".'


def refuse_other_units(turn: Turn, literals: Iterable[Literal], usage: Mapping[str, str], facts: bool = False) -> None:
    """Never compare kilograms with metres, or dollars with euros, as bare numbers."""
    for literal in (
        each
        for each in literals
        if each.predicate == MEASURE and not is_calendar(each.range.unit) and each.range.unit != TEXT
    ):
        quantity, unit = literal.arguments[0], literal.range.unit
        others = [*(_literals(turn.document) if facts else turn.situation.literals)]
        tests = [
            each
            for each in others
            if each.predicate == MEASURE
            and may_unify(each.arguments, literal.arguments)
            and not is_calendar(each.range.unit)
            and each.range.unit != TEXT
        ]
        units = list(dict.fromkeys(each.range.unit for each in tests))
        name = Speaker(usage).quantity(quantity)
        # "The parcel is 3 kg" need not be about "is over $5" at all; a named quantity has one dimension.
        meant = [
            each.range.unit
            for each in tests
            if Variable not in map(type, (quantity, each.arguments[0]))
            or owned_noun(quantity)
            or CURRENCIES.issuperset([unit, each.range.unit])
        ]
        if meant and not any(conversion(unit, each) for each in units):
            theirs, ours = (write_number(2, each).replace("2", "", 1).strip() for each in (meant[0], unit))
            source = "The rules give" if facts else "You gave"
            cause = f"{source} {name} in {theirs}, and I cannot convert {ours} to that."
            raise NotUnderstood(cause, f"Give it in {theirs}.")
        fractions = [
            value
            for each in tests
            if not each.range.unit
            for value in each.range.thresholds
            if could_be_fraction(value)
        ]
        if facts and unit == PERCENT and fractions:
            cause = f"The rules compare {name} with {write_number(fractions[0], '')}, which may be a fraction."
            raise NotUnderstood(cause, "Give it as a plain number, or put % in the rule.")
        stated = [each for each in units if each]
        if (
            facts
            and not unit
            and not is_calendar(str(quantity))
            and any(conversion(stated[0], each) not in ((1, 0), None) for each in stated)
        ):
            raise NotUnderstood(
                f"The rules give {name} in several units.",
                f'Add the unit, as in "{write_number(literal.range.thresholds[0], stated[0])}".',
            )


@lru_cache(maxsize=2)
def vocabulary(document: Document) -> set[str]:
    return set().union(*map(_words_of_piece, document.pieces.values()))


@lru_cache(maxsize=300_000)
def _words_of_piece(piece: Piece) -> set[str]:
    return set().union(*(_words_of_literal(literal) for rule in piece.advice.rules for literal in rule.literals()))


_words_of_literal = lru_cache(maxsize=100_000)(words_of)


@lru_cache(maxsize=2)
def _literals(document: Document) -> list[Literal]:
    return list(
        dict.fromkeys(
            literal
            for rule in document.policy.rules
            for literal in (*rule.body, rule.head, *(each for part in rule.exceptions for each in part))
        )
    )


def _is_used(document: Document, literal: Literal) -> bool:
    forms = [
        document.wording.shortened(each)
        for each in (
            literal,
            *implied(literal.atom),
            *document.wording.together([literal, *implied(literal.atom)]),
            *told_events([literal], document.wording.predicates, document.wording.propositions),
        )
    ]
    if any(each.test and family(each.arguments[0]) in document.wording.units for each in forms):
        return True
    if any(rule.body[0] == literal for rule in document.wording.lacks):
        return True
    if literal.predicate == IS or not literal.arguments:
        return literal.predicate in (IS, *document.wording.propositions) or literal.predicate in document.usage
    if not literal.test and not any(
        each.predicate.replace(" may ", " should ") in document.wording.predicates
        or each.predicate in document.wording.predicates
        for each in forms
    ):
        return False
    return any(
        (
            each.predicate.replace(" may ", " should ") == form.predicate.replace(" may ", " should ")
            and len(each.arguments) == len(form.arguments)
            and may_unify(each.arguments, form.arguments)
        )
        or (form.test and any(may_unify([quantity], form.arguments[:1]) for quantity in each.quantities))
        for each in _literals(document)
        for form in forms
    )


def _nearly(one: set[str], other: set[str]) -> bool:
    return (
        bool(other)
        and (one <= other or other <= one)
        and len(one ^ other) <= 1
        and (one == other or min(len(one), len(other)) > 1 or len(one) == 1)
    )
