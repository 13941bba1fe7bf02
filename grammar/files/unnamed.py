"""Individuals that a fact does not name, as in "Tom has 3 dogs" and "everyone is asleep"."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from math import ceil, floor, inf

from ...kb.logic.expressions import MEMBER, ONE, Operator, operation
from ...kb.logic.matching import Binding, extend, replaced, substituted
from ...kb.logic.predicates import (
    AMOUNT_GAP,
    GAP,
    IS,
    KNOWN,
    is_now,
    kind,
    kind_named,
    noun_of,
    owned,
    owned_noun,
    parts_of,
    predicate,
)
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Force, Literal, Rule, Term, definition, measure, variables
from ..lexicon.entries import pluralised
from ..meaning.implications import is_someone
from ..meaning.totals import for_each


class _Group:
    """What a rule for the members of a group says of them."""

    def __init__(self, rule: Rule) -> None:
        self.group, self.member, self.weight = rule.head.arguments
        self.about = [each for each in rule.body if self.member in each.arguments and each.predicate != KNOWN]
        self.said = [each for each in rule.body if self.member in variables(each.arguments) and each.predicate != KNOWN]
        first = self.about[0] if self.about else Literal("")
        self.role = first.arguments[1] if first.predicate == IS else None
        self.noun = (owned_noun(self.role) if self.role else kind_named(first)) or ""

    def quantities(self) -> Iterator[Term]:
        """Those of "Tom has 3 dogs", "3 bags are heavy" and "there are 3 heavy bags", if they count just this group."""
        rest, counted = self.said[1:], (AMOUNT_GAP, *self.noun.split())
        if self.weight == ONE:
            yield operation(Operator.COUNT, self.group)
        if type(self.role) is Compound:
            if not rest:
                yield Compound(predicate("have", counted), self.role.arguments)
                yield owned(self.role.arguments[0], f"number of {pluralised(self.noun)}")
            return
        name = parts_of(rest[0].predicate) if len(rest) == 1 and rest[0].positive and not rest[0].test else None
        if not rest or (name and kind_named(rest[0])):
            described = " ".join([*map(kind_named, rest), self.noun])
            yield f"number of {pluralised(described)}"
            yield Compound(predicate("exist", subject=(AMOUNT_GAP, *described.split())), ())
        for form in dict.fromkeys([name, name.but(tense="")]) if name else ():
            if rest[0].arguments[0] == self.member:
                yield Compound(form.but(subject=counted), rest[0].arguments[1:])
            elif form.rest[-1:] == (GAP,) and rest[0].arguments[-1] == self.member:
                yield Compound(form.but(rest=(*form.rest[:-1], *counted)), rest[0].arguments[:-1])

    def named(self, binding: Binding, facts: Collection[Literal]) -> int:
        things = {each.arguments[0] for each in facts if each.predicate == self.about[0].predicate}
        return sum(
            all(substituted(each, {**binding, self.member: one}) in facts for each in self.said) for one in things
        )

    def adding(self, binding: Binding, low: float, high: float) -> Iterator[Rule]:
        """One member that stands for all those without a name, of which there are from `low` to `high`."""
        group = replaced(self.group, binding)
        if high <= 0 or variables([group]):
            return
        unknown = f"the {pluralised(self.noun)} that have no names"
        if self.weight != ONE:
            weight = unknown
        elif low == high:
            weight = Range.of("=", int(high))
        else:
            weight = operation(Operator.GREATER, unknown, Range.of("=", max(int(low), 0)))
            weight = weight if high == inf else operation(Operator.LESSER, weight, Range.of("=", int(high)))
        yield definition((), Literal(MEMBER, (group, unknown, weight)), Force.WAITING)


def unnamed_members(rules: Iterable[Rule], facts: Collection[Literal]) -> Iterator[Rule]:
    """Members for the groups that the rules count or sum over."""
    measures = (each for each in facts if each.test and each.positive and each.range.cuts)
    numbers = {each.arguments[0]: _ends(each.range) for each in measures if not each.range.unit}
    for group in _groups(rules) if numbers else ():
        is_told = False
        for form in group.quantities():
            for quantity, (low, high) in numbers.items():
                binding: Binding = {}
                if extend(binding, [form], [quantity]):
                    is_told, named = True, group.named(binding, facts)
                    yield from group.adding(binding, low - named, high - named)
        if not is_told and (others := [each[1] for quantity, each in numbers.items() if _counts(quantity, group.noun)]):
            named = sum(each == kind(group.noun, each.arguments[0]) for each in facts if each.arguments)
            yield from group.adding({}, 0, max(others) - named)


def in_other_words(members: Iterable[Rule], facts: Iterable[Literal]) -> Iterator[Literal]:
    """ "The number of claims that Tom filed is 3" says that Tom filed 3 claims."""
    stated = {each.arguments[0]: each.range for each in facts if each.test and each.positive}
    for group in _groups(members):
        if allowed := stated.get(operation(Operator.COUNT, group.group)):
            yield measure([*group.quantities()][-1], allowed)
            if group.role is None and group.said[1:] and (least := _ends(allowed)[0]):  # They may have no names.
                yield measure(f"number of {pluralised(group.noun)}", Range.of(">=", int(least)))


def of_each(members: Sequence[Rule], fact: Literal, known: Collection[Literal]) -> Iterator[Literal]:
    """What "everyone is asleep" says of each one whom the `known` facts name."""
    if not (rules := for_each(members, fact)):
        return
    whole = _Group(members[0])
    things = dict.fromkeys(term for each in known for term in each.arguments if noun_of(term) and not is_now(term))
    bindings = ({whole.member: each} for each in things if whole.noun or is_someone(each))
    named = [one for one in bindings if all(substituted(each, one) in known for each in whole.said)]
    yield from (substituted(rule.head, one) for rule in rules for one in named)
    if whole.noun and not named:  # There are some, so a count of them is not 0.
        yield measure(f"number of {pluralised(whole.noun)}", Range.of(">=", 1))


def _groups(rules: Iterable[Rule]) -> Iterator[_Group]:
    return (group for rule in rules if rule.head.predicate == MEMBER and (group := _Group(rule)).noun)


def _counts(quantity: Term, noun: str) -> bool:
    """Whether it is the number of some such things, as in "there are 3 bags", of which any may be in a group."""
    name = parts_of(quantity.functor) if type(quantity) is Compound else None
    return name.subject[1:][-1:] == (noun,) if name else noun_of(quantity) == f"number of {pluralised(noun)}"


def _ends(allowed: Range) -> tuple[float, float]:
    """The least and the greatest whole number in it."""
    (start, is_after), (end, is_included) = allowed.cuts[0], allowed.cuts[-1]
    low = 0 if start < 0 else floor(start) + 1 if is_after else ceil(start)
    return low, inf if len(allowed.cuts) % 2 else floor(end) if is_included else ceil(end) - 1
