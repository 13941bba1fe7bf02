"""A learner's knowledge base: rules in a linear order, and the few pairs that depart from it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from ..logic.context import Context
from ..logic.rules import Literal, Rule
from ..policy import Policy
from .dual import PATIENCE, Dual
from .protocol import content
from .world import World, refuse_extensions

Pins = Mapping[frozenset[int], int | None]
"""The winner of each pair of rules that does not follow the order; None if neither wins."""


class Hypothesis:
    """Rules are known by number. A ground instance has its rule's number as its name."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.rules: dict[int, Rule] = {}
        self.instances: dict[int, list[Rule]] = {}
        self.order: list[int] = []
        """The weakest rule first."""
        self.pins: Pins = {}
        self._numbers: dict[object, int] = {}
        self._concluding: dict[Literal, dict[int, None]] = defaultdict(dict)

    def add(self, rule: Rule) -> tuple[int, bool]:
        """The rule's number, and whether it is new. A new rule goes on top."""
        number = self._numbers.setdefault(content(rule), len(self._numbers))
        if number in self.rules:
            return number, False
        self.rules[number] = rule._replace(name=str(number), rank=None)
        self.instances[number] = self.world.instances(self.rules[number])
        for instance in self.instances[number]:
            self._concluding[instance.head][number] = None
        self.order.append(number)
        return number, True

    def remove(self, number: int) -> None:
        for instance in self.instances.pop(number):
            self._concluding[instance.head].pop(number, None)
        del self.rules[number]
        self.order.remove(number)
        self.pins = {pair: winner for pair, winner in self.pins.items() if number not in pair}

    def adopt(self, policy: Policy) -> None:
        """Take over a policy's rules and priorities."""
        start, _ = policy.wording.prepare(policy, Context())
        refuse_extensions(start)
        advised = sorted((rule for rule in start.rules if rule.name), key=lambda rule: rule.rank or 0)
        source = {self.add(rule)[0]: rule for rule in advised}
        self.order = sorted(source, key=lambda number: source[number].rank or 0)
        if start.priorities.stated or len({rule.rank for rule in advised} - {None}) < len(advised):
            prefers = start.priorities.prefers
            self.pins = {
                frozenset((strong, weak)): weak if prefers(source[weak], source[strong]) else None
                for strong, weak in self._pairs(self.order)
                if not prefers(source[strong], source[weak])
            }
            self.straighten()

    def rivals(self, number: int) -> list[int]:
        heads = dict.fromkeys(instance.head for instance in self.instances[number])
        opponents = [opponent for head in heads for opponent in self.world.opponents(head)]
        return list(dict.fromkeys(rival for opponent in opponents for rival in self._concluding.get(opponent, ())))

    def contest(self, literal: Literal) -> tuple[list[Literal], list[int]]:
        """The conclusions linked to this one by conflicts or by a shared rule, and their rules, strongest first."""
        literals, seen, members = [literal], {literal}, set()
        for each in literals:
            new = [number for number in self._concluding.get(each, ()) if number not in members]
            members.update(new)
            for other in (*self.world.opponents(each), *(i.head for number in new for i in self.instances[number])):
                if other not in seen:
                    seen.add(other)
                    literals.append(other)
        return literals, [number for number in reversed(self.order) if number in members]

    def raise_to_top(self, numbers: Sequence[int]) -> None:
        """The first of these becomes the strongest rule."""
        moved = set(numbers)
        self.order = [*(number for number in self.order if number not in moved), *reversed(numbers)]

    def straighten(self) -> None:
        """Fold the pins into the order, if some order has them all."""
        if self.pins and None not in self.pins.values():
            sorter: TopologicalSorter[int] = TopologicalSorter(dict.fromkeys(self.order, ()))
            for winner, loser in self._decided(self._pairs(self.order), self.pins):
                sorter.add(winner, loser)
            with suppress(CycleError):
                self.order, self.pins = list(sorter.static_order()), {}

    def dual(self, pins: Pins | None = None, patience: int = PATIENCE) -> Dual:
        ranks, stated = self._priorities(self.pins if pins is None else pins)
        rules = [
            Rule(each.name, each.body, each.head, ranks[number], each.exceptions)
            for number in self.order
            for each in self.instances[number]
        ]
        return Dual(self.world, rules, [(str(winner), str(loser)) for winner, loser in stated], patience)

    def policy(self) -> Policy:
        """With the rules named R1, R2 and so on, from the weakest."""
        ranks, stated = self._priorities(self.pins)
        names = {number: f"R{place}" for place, number in enumerate(self.order, 1)}
        rules = [self.rules[number]._replace(name=names[number], rank=ranks[number]) for number in self.order]
        return self.world.policy(rules, [(names[winner], names[loser]) for winner, loser in stated])

    def _priorities(self, pins: Pins) -> tuple[dict[int, int | None], list[tuple[int, int]]]:
        ranks: dict[int, int | None] = {number: rank for rank, number in enumerate(self.order, 1)}
        if not pins:
            return ranks, []
        # Only a rule with no rank can tie with one rival and still beat another.
        unranked = {min(pair) for pair, winner in pins.items() if winner is None}
        touched = self._pairs(unranked.union(*pins))
        pairs = [pair for pair in touched if frozenset(pair) in pins or not unranked.isdisjoint(pair)]
        return ranks | dict.fromkeys(unranked), list(self._decided(pairs, pins))

    def _pairs(self, numbers: Iterable[int]) -> list[tuple[int, int]]:
        """The conflicts of these rules, each with the rule that comes higher in the order first."""
        place = {number: index for index, number in enumerate(self.order)}
        pairs = ((one, other) for one in numbers for other in self.rivals(one) if one != other)
        return list(dict.fromkeys((a, b) if place[a] > place[b] else (b, a) for a, b in pairs))

    @staticmethod
    def _decided(pairs: Iterable[tuple[int, int]], pins: Pins) -> Iterator[tuple[int, int]]:
        for strong, weak in pairs:
            if (winner := pins.get(frozenset((strong, weak)), strong)) is not None:
                yield winner, weak if winner == strong else strong
