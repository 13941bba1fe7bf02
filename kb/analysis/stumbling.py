"""Differences that the engine stumbles on in likely situations. With hundreds of formulas, z3 takes far longer."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice

from ..errors import Contradiction
from ..logic.expressions import valued
from ..logic.rules import Literal, Term, measure
from .likely import LikelySituations, Tried, can_be_tried, tried
from .quantities import is_other_value
from .situations import amount
from .terrain import Terrain
from .universe import Universe

_WITH_THE_OTHERS = 2
"""The kind of attempt that states every input."""


def stumbled_on(terrain: Terrain, situations: LikelySituations, atom: Literal, attempts: int) -> list[Literal] | None:
    """Facts on which two versions differ about the atom, of which none can be left out."""
    old, new = ([rule for rule in each.rules if _is_about(rule.head, atom)] for each in terrain.instances)
    changed = {(rule.body, rule.head) for rule in old} ^ {(rule.body, rule.head) for rule in new}
    rules = [*old, *new]
    # One rule for a conclusion gets as many attempts as a hundred against it.
    sides = [[rule for rule in rules if rule.head.positive == sign] for sign in (True, False)]
    suspects = [rule for rule in rules if (rule.body, rule.head) in changed]
    if not rules or not can_be_tried(terrain):
        return None
    stumbler = _Stumbler(terrain.universe, situations, atom)
    for aimed_at in islice(cycle(filter(None, [suspects, *sides])), attempts):
        with suppress(Contradiction):
            facts = situations.meeting(aimed_at, _WITH_THE_OTHERS)
            for each in stumbler.around(facts):
                if stumbler.differ(each):
                    return stumbler.fewest(each)
    return None


def _is_about(head: Literal, atom: Literal) -> bool:
    return head.atom == atom if valued(atom) is None else valued(head) == valued(atom)


class _Stumbler:
    def __init__(self, universe: Universe, situations: LikelySituations, atom: Literal) -> None:
        self.situations, self._universe, self._atom = situations, universe, atom

    def differ(self, facts: Sequence[Literal]) -> bool:
        """For a value, two figures make a better example than bounds do."""
        old, new = (tried(self._universe, place, facts) for place in (0, 1))
        if (quantity := valued(self._atom)) is None:
            return self._answer(old) != self._answer(new)
        one, other = old.value(quantity), new.value(quantity)
        return bool(one and other and None not in (one.point, other.point) and is_other_value(one, other))

    def around(self, facts: list[Literal]) -> Iterator[list[Literal]]:
        """The facts, and then each side of where the old answer turns, since a small change shows only there."""
        yield facts
        for quantity in self.situations.operands if valued(self._atom) is None else ():
            amounts = [each.range for each in self.situations.facts.get(quantity, ())]
            whole = sorted(each.point for each in amounts if type(each.point) is int and each.unit == amounts[0].unit)
            others = [each for each in facts if each.quantities != (quantity,)]
            if whole:
                yield from self._turning(others, quantity, amounts[0].unit, whole[0], whole[-1])

    def _turning(self, others: list[Literal], quantity: Term, unit: str, low: int, high: int) -> list[list[Literal]]:
        def at(number: int) -> list[Literal]:
            return [*others, measure(quantity, amount(number, unit))]

        if (below := self._old(at(low))) == self._old(at(high)):
            return []
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self._old(at(middle)) == below else (low, middle)
        return [at(low), at(high)]

    def fewest(self, facts: list[Literal]) -> list[Literal]:
        for fact in list(facts):
            if self.differ(rest := [each for each in facts if each != fact]):
                facts = rest
        return facts

    def _old(self, facts: Sequence[Literal]) -> list[Literal]:
        return self._answer(tried(self._universe, 0, facts))

    def _answer(self, result: Tried) -> list[Literal]:
        return [each for each in result.verdicts.holds if each.atom == self._atom]
