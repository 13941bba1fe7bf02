"""Counts and sums: over the individuals that are known, or over a list of conditions."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256

from ...kb.logic.expressions import ONE, Operator, operation, operator_of
from ...kb.logic.predicates import KNOWN, SHOULD
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Conjunction, Literal, Rule, Term, Variable, definition, subterms, variables
from ..lexicon.amounts import Amount, unit_named
from ..lexicon.entries import entry, is_inflected, pluralised, total_named
from ..lexicon.tokens import Word
from ..parse.children import words_in
from ..parse.syntax import (
    NOWHERE,
    Auxiliary,
    Calculation,
    Clause,
    Joined,
    Noun,
    Part,
    PartKind,
    Places,
    Predicates,
    Restriction,
    first,
    main_verb,
    negation,
    opening,
    places,
)
from .doubts import Implausible, Unclear
from .lowering import variables_in
from .modals import mode_in
from .nouns import owned_by
from .phrases import is_definite, is_past, key_of, own_words, quantifier, spelling
from .pieces import Frame, Reading, Reference, Slot
from .scope import Scope, Use
from .tree import AllOf, Atom, Compare, Counting, Exists, Member, Node, all_of, free_variables, walk
from .usage import Note

OPERATORS = {"sum": Operator.SUM, "average": Operator.AVERAGE, "highest": Operator.HIGHEST, "lowest": Operator.LOWEST}


def _group(members: Sequence[Member], operator: Operator) -> Compound:
    """Two phrases that mean the same name one group."""
    name = f"group {sha256(repr((operator, members)).encode()).hexdigest()[:12]}"
    return Compound(name, tuple(free_variables(AllOf(tuple(members)))))


def _words(node: Node) -> Places:
    return NOWHERE.union(*(each.words for each in walk(node)))


def _individuals(reading: Reading, noun: Noun) -> tuple[Variable, Node]:
    """A variable for "all bags", "the bags" or "their parents", and what it takes to be one of them."""
    anyone = replace(noun, how_many=noun.head._replace(key="any"))
    found = reading.refer(anyone, Slot(Frame(Use.CONDITION), "counted"))
    binder = found.around(AllOf())
    if not isinstance(binder, Exists):
        raise Implausible(noun.head)
    return binder.variable, all_of([binder.kind, binder.restriction, Atom(Literal(KNOWN, (binder.variable,)))])


def over(
    reading: Reading, operator: Operator, noun: Noun, amount: Callable[[Term], Reference], said: Places
) -> Reference:
    """The count, sum, average, highest or lowest of an amount over the things that a noun names."""
    variable, condition = _individuals(reading, noun)
    each = amount(variable)
    member = Member(variable, each.around(condition), each.term, words=each.words)
    group = _group([member], operator)
    reading.scope.forget(variable)
    reading.scope.usage[group.functor] = reading.scope.said(said | _words(member))
    return Reference(operation(operator, group), said, (partial(Counting, group, (member,)),))


def count_of_each(reading: Reading, noun: Noun, opener: str = "") -> Reference:
    """How many "each bag that is heavy" stands for. `opener` is the "that" which its words lack."""
    found = over(reading, Operator.COUNT, noun, lambda _: Reference(ONE, NOWHERE), noun.own)
    group = next(each for each in subterms([found.term]) if type(each) is Compound and not operator_of(each))
    (restriction,) = noun.restrictions
    described = opener + reading.scope.said(restriction.own | places(words_in([restriction.predicates])))
    described = re.sub(r"^(\w+) (\w+)", lambda verb: f"{verb[1]} {_with_a_plural(verb[2])}", described)
    name = spelling(noun) if noun.role == "NOUNS" else pluralised(spelling(noun))
    reading.scope.usage[group.functor] = f"the number of {name} {described}"
    return found


def counted_clause(reading: Reading, noun: Noun, predicates: Predicates, frame: Frame) -> Node | None:
    """ "2 guests have not paid" and "2 guests are over 18" compare the number of guests who fit.

    The simpler "2 guests are waiting" stays a quantity of its own, which a table's column can give.
    """
    amount = noun.number.value if noun.number and noun.number.role == "COUNT" else None
    if not isinstance(amount, Amount) or amount.range.unit or noun.of or noun.owner or noun.determiner:
        return None
    is_inverted = min(places(words_in([predicates]))) < noun.head.place
    if frame.concludes or is_inverted or mode_in(predicates) == SHOULD or not _says_much_of_each(predicates):
        return None
    things = replace(noun, number=None, restrictions=(Restriction(predicates),))
    found = count_of_each(reading, things, "that ")
    return found.around(Compare(found.term, amount.range, words=found.words | frame.words))


def _says_much_of_each(predicates: Predicates) -> bool:
    """Whether there is a "not", a "may", an amount, a date or an indefinite thing in it."""
    verb = main_verb(predicates)
    is_dated = is_past(verb) and any(first(each).kind is PartKind.TIME for each in verb.parts)
    if negation(predicates) or mode_in(predicates) or is_dated:
        return True
    for place, part in enumerate(map(first, verb.parts)):
        nouns = part.nouns.items if part.nouns else ()
        is_kind = not (verb.word or place) and part.kind is PartKind.OBJECT and not any(each.of for each in nouns)
        is_open = any(each.number or (each.owner if is_kind else quantifier(each)) for each in nouns)
        if is_open or (first(part.inner) if part.inner else part).kind in (PartKind.AMOUNT, PartKind.COMPARISON):
            return True
    return False


def _with_a_plural(verb: str) -> str:
    irregular = {"is": "are", "was": "were", "has": "have", "does": "do"}
    return irregular.get(verb) or (entry(verb).verb if is_inflected(verb, "s") else verb)


def are_bands(nouns: Joined[Noun]) -> bool:
    """ "10% of the first $1,000 and 20% of the rest" is one sum."""
    return all(each.calculation for each in nouns.items) and any(
        word.key in ("rest", "remainder", "next", "part") for word in words_in(nouns.items[1:])
    )


def sum_of(nouns: Joined[Noun]) -> Noun | None:
    """What is added up, as in "the price and the tax add up to $50"."""
    if not nouns.links or nouns.links[-1].key != "and" or not all(map(is_definite, nouns.items)):
        return None
    signs = tuple(each._replace(key="plus", after_comma=False) for each in nouns.links)
    calculation = Calculation("operations", nouns.items, signs, own=nouns.own)
    return Noun(nouns.items[0].words[:1], "CALCULATION", calculation=calculation)


def as_distance(clause: Clause) -> Clause:
    """ "A and B are 5 days apart" is about the difference between A and B."""
    nouns, node, verb = clause.subject, opening(clause.predicates), main_verb(clause.predicates)
    if not nouns or [each.key for each in nouns.links] != ["and"] or type(node) is not Auxiliary or verb.word:
        return clause
    word = first(verb.parts[-1]).word
    if len(verb.parts) != 2 or not word or word.key != "apart":
        return clause
    name = word._replace(key="difference")
    function = Calculation("function", nouns.items, (name, name, name, *nouns.links), own=nouns.own | {word.place})
    subject = Noun(nouns.items[0].words[:1], "CALCULATION", calculation=function)
    return replace(
        clause, subject=Joined((subject,)), predicates=replace(node, rest=replace(verb, parts=verb.parts[:1]))
    )


def _is_count(noun: Noun) -> bool:
    return key_of(replace(noun, of=None)) in ("number", "count", "total number") and bool(noun.of) and not noun.owner


def counts_things(noun: Noun, bound: Part) -> bool:
    """In "the number of bags over 23 kg" the bound says which bags."""
    amount = bound.word and bound.word.value
    is_measure = isinstance(amount, Amount) and bool(amount.range.unit)
    return _is_count(noun) and is_measure and not (noun.of and unit_named(noun.of.head.key))


def is_total(noun: Noun) -> bool:
    is_summed = bool(noun.of or noun.owner) and total_named(noun.words[0].key) is not None
    return is_summed or (_is_count(noun) and bool(noun.restrictions))


def total(reading: Reading, noun: Noun) -> Reference | None:
    """ "The number of bags that are heavy", "the sum of the weights of all bags", "the bags' average weight"."""
    if quantifier(noun) or not (noun.of or noun.owner):
        return None
    if noun.of and _is_count(noun):
        things = replace(noun.of, restrictions=noun.restrictions)
        if unit_named(things.head.key) and any(each.subject and not each.owned for each in things.restrictions):
            remedy = f'Give the quantity a name, as in "the number of {things.head.text}", and state it by that name.'
            raise Unclear(f"I cannot count {things.head.text} one by one.", remedy, things.head)
        is_plain = not (things.restrictions or things.determiner or things.owner or things.how_many)
        if things.role != "NOUNS" or is_plain:
            return None
        return over(reading, Operator.COUNT, things, lambda _: Reference(ONE, NOWHERE), noun.own)
    name = total_named(noun.words[0].key)
    measured = replace(noun, words=noun.words[1:]) if noun.words[1:] else noun.of
    things = measured and (measured.owner or measured.of)
    if not (name and measured and things) or not (things.role == "NOUNS" or quantifier(things) in ("every", "any")):
        return None
    if noun.words[1:] and not (things.determiner or things.owner or noun.restrictions):
        return None  # "The total cost of repairs" names one quantity.
    bare = replace(measured, of=None, owner=None)

    def amount(individual: Term) -> Reference:
        found = owned_by(reading.scope, individual, bare, is_one=True)
        return Reference(found, own_words(bare))

    return over(reading, OPERATORS[name], replace(things, restrictions=noun.restrictions), amount, noun.own)


def as_counted(noun: Noun) -> Noun:
    """As a fact, "two of the guests" is "2 guests", and "some guests" is "at least 1 guest"."""
    word = noun.how_many or noun.determiner
    if word is None or noun.role != "NOUNS" or noun.number or noun.restrictions or noun.owner or noun.of:
        return noun
    amount = Amount(Range.of(">=", 1)) if word.key in ("some", "one of") else word.value
    if not isinstance(amount, Amount) or (noun.determiner and noun.determiner.key not in ("the", "some")):
        return noun
    return replace(noun, number=word._replace(value=amount, role="COUNT"), how_many=None, determiner=None)


def is_counted(noun: Noun, frame: Frame) -> bool:
    """Whether a condition says "all of the bags", "none of the bags" or "at least two of the bags"."""
    if frame.use is not Use.CONDITION or noun.role == "PRONOUN":
        return frame.use is Use.CONDITION and not frame.describing and noun.head.key.startswith("every")
    if noun.how_many and isinstance(noun.how_many.value, Amount):
        return noun.how_many.value.range != Range.of(">=", 1)
    return (quantifier(noun) == "every" and bool(noun.determiner or noun.how_many)) or (
        quantifier(noun) == "no" and bool(noun.how_many)
    )


def how_many(reading: Reading, noun: Noun, claim: Callable[[Term], Node], denied: bool = False) -> Node:
    """ "All" and "none" need someone to be known, lest they hold before anything has been said.

    `denied` says that the clause has a "not" which covers the noun.
    """
    scope = reading.scope
    variable, condition = _individuals(reading, noun)
    everyone, fitting = Member(variable, condition, ONE), Member(variable, all_of([condition, claim(variable)]), ONE)
    scope.forget(variable)
    known, group = _group([everyone], Operator.COUNT), _group([fitting], Operator.COUNT)
    count, size = operation(Operator.COUNT, group), operation(Operator.COUNT, known)
    if noun.how_many and isinstance(noun.how_many.value, Amount):
        compared = Compare(count, noun.how_many.value.range)
    else:  # The number that fit, or that do not, is below 1 and below the number known.
        rest = count if quantifier(noun) == "no" else operation(Operator.MINUS, size, count)
        compared = Compare(operation(Operator.GAP, operation(Operator.LESSER, size, ONE), rest), Range.of(">", 0))
    scope.usage[Note.CLAUSE.of(group.functor)] = _as_stated(scope, _words(fitting), _words(everyone))
    scope.usage[Note.RANGE.of(group.functor)] = repr(compared.allowed.complement() if denied else compared.allowed)
    return Counting(known, (everyone,), Counting(group, (fitting,), compared))


def _range_and_claims(members: Sequence[Rule]) -> tuple[Conjunction, list[Literal]]:
    """From the two groups of `how_many`: who is meant, and what is said of each."""
    if len(members) != 2:
        return (), []
    whole, part = (each.body for each in members)
    return whole, [each for each in part if each not in whole]


def for_each(members: Sequence[Rule], fact: Literal) -> list[Rule]:
    """ "Everyone is asleep" as rules about each one who is known."""
    whole, claims = _range_and_claims(members)
    if not claims or not {Operator.GAP, Operator.MINUS} <= set(map(operator_of, subterms(fact.arguments))):
        return []
    return [definition(whole, each) for each in claims if variables(each.arguments) == [members[0].head.arguments[1]]]


def counterexamples(members: Sequence[Rule]) -> tuple[Conjunction, ...]:
    """What answers "Is everyone asleep?" with no. Someone of whom it is only not known does not."""
    whole, claims = _range_and_claims(members)
    return tuple((*whole, -each) for each in claims if variables_in([each]) == variables_in(whole))


def _as_stated(scope: Scope, clause: Places, subject: Places) -> str:
    """ "Everyone is asleep", also where it was asked."""
    start, end = min(clause), max(subject)
    if start >= min(subject) or max(clause) == end:
        return scope.said(clause)
    return f"{scope.said(subject)} {scope.key_at(start)} {scope.said(frozenset({end + 1, max(clause)}))}"


def tally(scope: Scope, word: Word, parts: Sequence[Node], said: Places) -> Node:
    """ "At least two of these"."""
    assert isinstance(word.value, Amount)
    members = tuple(Member(place, part, ONE) for place, part in enumerate(parts))
    group = _group(members, Operator.COUNT)
    listed = " ".join(f"({scope.said(_words(part)).removeprefix('(').removesuffix(')')})" for part in parts)
    scope.usage[Note.LIST.of(group.functor)] = listed
    allowed = word.value.range
    if allowed.point and not (word.key.startswith("exactly") or scope.key_at(word.place - 1) == "only"):
        allowed = Range.of(">=", allowed.point)  # Where three hold, two do.
    return Counting(group, members, Compare(operation(Operator.COUNT, group), allowed, words=said))
