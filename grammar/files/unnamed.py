"""Individuals that a fact only counts, as in "Tom has 3 dogs". A count over individuals must not leave them out."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from ...kb.errors import LimitExceeded
from ...kb.logic.expressions import MEMBER, Operator, operation
from ...kb.logic.matching import match, substituted
from ...kb.logic.predicates import AMOUNT_GAP, GAP, KNOWN, kind, kind_named, noun_of, parts_of, predicate
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Force, Literal, Rule, Term, definition, measure, variables
from ..lexicon.entries import pluralised

MAX_UNNAMED = 10_000
_ONE = Range.of("=", 1)


def unnamed_members(rules: Iterable[Rule], facts: Collection[Literal]) -> Iterator[Rule]:
    """Members for the groups that the rules count."""
    numbers = {
        each.arguments[0]: int(each.range.point)
        for each in facts
        if each.test and each.positive and not each.range.unit and each.range.point is not None
    }
    for rule in rules if numbers else ():
        if rule.head.predicate != MEMBER or rule.head.arguments[2] != _ONE:
            continue
        counted = rule.head.arguments[1]
        about = [each for each in rule.body if counted in variables(each.arguments) and each.predicate != KNOWN]
        if about and (noun := kind_named(about[0])):
            certain = list(_certain(rule.head, noun, about, numbers, facts))
            yield from chain(*certain) if certain else _possible(rule.head, noun, numbers, facts)


def _certain(
    head: Literal, noun: str, about: list[Literal], numbers: dict[Term, int], facts: Collection[Literal]
) -> Iterator[list[Rule]]:
    """For each fact that counts just what the group does."""
    group, counted, _ = head.arguments
    for form in (operation(Operator.COUNT, group), *_wordings(noun, about[1:], counted)):
        for quantity, number in numbers.items():
            if (binding := match(Literal("", (form,)), Literal("", (quantity,)))) is not None:
                named = sum(
                    all(substituted(each, {**binding, counted: one}) in facts for each in about)
                    for one in _named(noun, facts)
                )
                members = (Literal(MEMBER, (group, name, _ONE)) for name in _names(noun, named, number))
                yield [definition((), substituted(each, binding), Force.WAITING) for each in members]


def _possible(head: Literal, noun: str, numbers: dict[Term, int], facts: Collection[Literal]) -> Iterator[Rule]:
    """After "there are 3 bags", those without a name may be heavy or not."""
    number = max((each for quantity, each in numbers.items() if _counts(quantity, noun)), default=0)
    unknown = measure(f"the {pluralised(noun)} that have no names", Range.of(">", 0))
    for name in _names(noun, len(_named(noun, facts)), number) if number and not variables(head.arguments[:1]) else ():
        yield definition((unknown,), Literal(MEMBER, (head.arguments[0], name, _ONE)), Force.WAITING)


def _wordings(noun: str, said: list[Literal], counted: Term) -> Iterator[Term]:
    """The quantities of "Tom has 3 dogs", "3 bags are heavy" and "there are 3 heavy bags"."""
    name = parts_of(said[0].predicate) if len(said) == 1 and said[0].positive and not said[0].test else None
    if not said or (name and kind_named(said[0])):
        described = " ".join([*map(kind_named, said), noun])
        yield f"number of {pluralised(described)}"
        yield Compound(predicate("exist", subject=(AMOUNT_GAP, *described.split())), ())
    if name and said[0].arguments[0] == counted:
        yield Compound(name.but(subject=(AMOUNT_GAP, *noun.split())), said[0].arguments[1:])
    elif name and name.rest[-1:] == (GAP,) and said[0].arguments[-1] == counted:
        yield Compound(name.but(rest=(*name.rest[:-1], AMOUNT_GAP, *noun.split())), said[0].arguments[:-1])


def _counts(quantity: Term, noun: str) -> bool:
    name = parts_of(quantity.functor) if type(quantity) is Compound else None
    return name.subject[1:][-1:] == (noun,) if name else noun_of(quantity) == f"number of {pluralised(noun)}"


def _named(noun: str, facts: Collection[Literal]) -> list[Term]:
    return [each.arguments[0] for each in facts if each.arguments and each == kind(noun, each.arguments[0])]


def _names(noun: str, named: int, number: int) -> list[str]:
    if number - named > MAX_UNNAMED:
        remedy = f'Compare the number directly, as in "if more than 2 {pluralised(noun)} are late".'
        raise LimitExceeded(f"I count up to {MAX_UNNAMED:,} {pluralised(noun)} that have no names.", remedy)
    return [f"{noun} {index + 1}" for index in range(named, number)]
