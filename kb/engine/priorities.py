"""The priority relation, and each rule's rivals as shared sets, so that a total order stays linear in size."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import inf

from ..logic.rules import Rule


class Priorities:
    """Ranks decide, except for a stated pair. Stated pairs are not transitive."""

    def __init__(self, stated: Iterable[tuple[str, str]] = ()) -> None:
        self.stated = tuple(dict.fromkeys(stated))
        self.losers: dict[str, set[str]] = defaultdict(set)
        self.winners: dict[str, set[str]] = defaultdict(set)
        for winner, loser in self.stated:
            self.losers[winner].add(loser)
            self.winners[loser].add(winner)

    def is_stated(self, winner: str, loser: str) -> bool:
        return loser in self.losers.get(winner, ())

    def prefers(self, rule: Rule, other: Rule) -> bool:
        if self.is_stated(rule.name, other.name) or self.is_stated(other.name, rule.name):
            return self.is_stated(rule.name, other.name)
        return rule.rank is not None and other.rank is not None and rule.rank > other.rank


class RuleSets:
    """Sets of rules, numbered after the rules themselves."""

    def __init__(self, rule_count: int) -> None:
        self.next = rule_count
        self.members: list[tuple[int, int]] = []

    def union(self, one: int, other: int) -> int:
        self.members += (self.next, one), (self.next, other)
        self.next += 1
        return self.next - 1


class Team:
    """The rules on one side of a conflict, strongest first."""

    def __init__(self, members: Iterable[int], rules: Sequence[Rule], sets: RuleSets) -> None:
        order = sorted((-inf if (rank := rules[i].rank) is None else -rank, rules[i].name, i) for i in members)
        self.weakness = [weakness for weakness, _, _ in order]
        self.members = [member for _, _, member in order]
        self.places: dict[str, list[list[int]]] = defaultdict(list)
        """Where each run of rules of one name starts and stops."""
        for place, (_, name, _) in enumerate(order):
            runs = self.places[name]
            if not runs or runs[-1][1] != place:
                runs.append([place, place])
            runs[-1][1] = place + 1
        self.sets = sets
        self._prefixes = self.members[:1]
        self._blocks: dict[tuple[int, int], int] = {}

    def rivals(self, rule: Rule, priorities: Priorities) -> Iterator[int]:
        """Sets that together hold the members over which `rule` has no priority."""
        stop = len(self.members) if rule.rank is None else bisect_right(self.weakness, -rule.rank)
        start = 0
        if priorities.stated:
            for hole_start, hole_stop in self._places(priorities.losers.get(rule.name, ())):
                yield from self._cover(start, min(hole_start, stop))
                start = hole_stop
            for winner_start, winner_stop in self._places(priorities.winners.get(rule.name, ())):
                yield from self._cover(max(winner_start, stop), winner_stop)
        yield from self._cover(start, stop)

    def _places(self, names: Iterable[str]) -> list[list[int]]:
        return sorted(run for name in names for run in self.places.get(name, ()))

    def _cover(self, start: int, stop: int) -> Iterator[int]:
        if start == 0 and stop:
            for member in self.members[len(self._prefixes) : stop]:
                self._prefixes.append(self.sets.union(self._prefixes[-1], member))
            yield self._prefixes[stop - 1]
            return
        while start < stop:
            size = min(start & -start, 1 << (stop - start).bit_length() - 1)
            yield self._block(start, size)
            start += size

    def _block(self, start: int, size: int) -> int:
        if size == 1:
            return self.members[start]
        if (start, size) not in self._blocks:
            half = size // 2
            self._blocks[start, size] = self.sets.union(self._block(start, half), self._block(start + half, half))
        return self._blocks[start, size]
