"""What the user should hear about a sentence that was understood: near misses, and units that do not fit."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from ...grammar.files.content_words import misspellings, words_of
from ...grammar.files.document import Document
from ...grammar.files.statements import Piece
from ...grammar.lexicon.amounts import write_number
from ...grammar.meaning.atoms import AMBIENT, IS, owned_noun
from ...grammar.meaning.implications import implied
from ...grammar.meaning.sentences import Advice
from ...grammar.write.speaker import Speaker
from ...kb.errors import NotUnderstood
from ...kb.logic.matching import may_unify
from ...kb.logic.rules import MEASURE, Literal, Variable
from ...kb.logic.units import CLOCK, CURRENCIES, conversion, is_calendar
from .turn import Turn


def on_advice(turn: Turn, advice: Advice) -> Iterator[str]:
    literals = dict.fromkeys(literal for rule in advice.rules for literal in rule.literals())
    for allowed in (each.range for each in literals if each.test and each.test.unit == CLOCK):
        if (
            len(allowed.cuts) == 2
            and (allowed.cuts[0][0] == 0) != (allowed.cuts[1][0] == 1440)
            and allowed.point is None
        ):
            words = Speaker({}).values(allowed)
            if not words.startswith("between"):
                yield f'"{words.capitalize()}" {"starts" if allowed.cuts[0][0] == 0 else "ends"} at midnight.'
    speaker = Speaker(turn.situation.usage, replying=True)
    for fact in dict.fromkeys(
        each for rule in advice.rules for each in turn.situation.contradicted_by(rule.head) if rule.is_ground
    ):
        yield (
            f"You told me that {speaker.clause(fact)}, and a fact beats any rule. "
            'If that was a rule too, forget it, then say it with "usually".'
        )
    known = vocabulary(turn.document)
    for word, close in misspellings({word for each in literals for word in words_of(each)}, known):
        yield f'"{word}" is new to me, but earlier advice says "{close}". If you meant that, say "Undo."'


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
    for literal in (each for each in literals if each.predicate == MEASURE and not is_calendar(each.range.unit)):
        quantity, unit = literal.arguments[0], literal.range.unit
        others = [*(_literals(turn.document) if facts else turn.situation.literals)]
        tests = [
            each
            for each in others
            if each.predicate == MEASURE
            and may_unify(each.arguments, literal.arguments)
            and not is_calendar(each.range.unit)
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
        for each in (literal, *implied(literal.atom), *document.wording.events([literal]))
    ]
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
