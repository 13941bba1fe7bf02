"""What `Missing` finds in one debate, for many rows at once, from the compiled program. A set of rows is an integer."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, reduce
from heapq import heappop, heappush
from operator import or_
from typing import NamedTuple

from ..engine.compiled import Compiled
from ..engine.grounded_model import Model
from ..engine.wording import ResultColumn
from ..logic.expressions import ADJUSTMENT, VALUE, leaves, operator_of, valued
from ..logic.rules import Force, Term
from ..support.graphs import components

RowBits = dict[Term, int]
"""For each missing value, the rows in which it matters."""


class _Formula(NamedTuple):
    head: int
    is_adjustment: bool
    read: list[Term]


class GapIndex:
    """The rules of a policy without variables, by the numbers of their literals."""

    def __init__(self, compiled: Compiled, outcomes: Iterable[ResultColumn]) -> None:
        self.compiled = compiled
        self.instance = instance = compiled.instance
        numbers, rules = instance.numbers, instance.rules
        self.derived = [numbers[each] for each in instance.heads]
        self.heads = [numbers[rule.head] for rule in rules]
        self.bodies = [[numbers[each] for each in rule.body] for rule in rules]
        self.exceptions = [[[numbers[each] for each in part] for part in rule.exceptions] for rule in rules]
        self.tests = {number: each.quantities for each, number in numbers.items() if each.test}
        self.giving: dict[Term, list[int]] = defaultdict(list)
        self.testing: dict[int, list[int]] = defaultdict(list)
        """For each comparison, the rules that have it as a condition or in an exception."""
        for index, rule in enumerate(rules):
            if (rule.name and rule.head.test) or valued(rule.head) is not None:
                self.giving[rule.head.arguments[0]].append(index)
            parts = (self.bodies[index], *self.exceptions[index])
            for number in {abs(each) for part in parts for each in part if each in self.tests}:
                self.testing[number].append(index)
        self.formulas: dict[Term, list[_Formula]] = defaultdict(list)
        for head in (each for each in instance.conclusions if valued(each) is not None):
            read = list(leaves(head.arguments[1]))
            self.formulas[head.arguments[0]].append(_Formula(numbers[head], head.predicate == ADJUSTMENT, read))
        self.goals = [(each.quantity, [numbers[one] for one in each.literals if one in numbers]) for each in outcomes]
        self.opponents, self.strongest_first = cache(self._opponents), cache(self._strongest_first)
        self.bearing_on = cache(self._bearing_on)

    def covers(self, model: Model) -> bool:
        """Not a fault, a total, the bounds of an open chain, or a fact in the place of a value that is worked out."""
        for working in model.workings.values():
            is_open = any(step.literal.predicate == VALUE and not step.certain for step in working.changes)
            if working.fault or is_open or any(map(operator_of, working.read)):
                return False
        return all(each in model.workings for each in self.formulas.keys() & model.context.known.keys())

    @cached_property
    def stages(self) -> list[list[int]]:
        """The yes-or-no conditions that rules conclude, each after those that it rests on, or with them in a cycle."""
        concluding = self.instance.rules_for

        def concluded(rules: Iterable[int]) -> set[int]:
            return {n for rule in rules for n in self.bodies[rule] if n in concluding and n not in self.tests}

        return components(concluded(range(len(self.bodies))), lambda head: concluded(concluding[head]))

    def _opponents(self, number: int) -> list[int]:
        atom = self.instance.atoms[abs(number) - 1]
        found = map(self.instance.numbers.get, self.instance.opponents(atom if number > 0 else -atom))
        return list(filter(None, found))

    def _strongest_first(self, number: int) -> list[int]:
        return sorted(self.instance.rules_for.get(number, ()), key=lambda each: -(self.instance.rules[each].rank or 0))

    def _bearing_on(self, number: int) -> list[int]:
        """The rules for a literal, and those against it that wait."""
        rivals = (each for other in self.opponents(number) for each in self.strongest_first(other))
        waiting = (each for each in rivals if self.instance.rules[each].force is Force.WAITING)
        return [*self.strongest_first(number), *waiting]


class BitGaps:
    def __init__(self, index: GapIndex, facts: Mapping[int, int], everywhere: int, known: Mapping[Term, int]) -> None:
        """`known` has the rows that give each quantity which is compared with another, or takes part in arithmetic."""
        self._index, self._facts, self._everywhere, self._known = index, facts, everywhere, known
        self._holds = defaultdict(int, facts)
        if index.formulas or any(everywhere & ~(facts.get(each, 0) | facts.get(-each, 0)) for each in index.testing):
            self._holds.update(zip(index.derived, self._run("holds"), strict=False))
        self._open: dict[int, int] = {}
        """The rows in which each comparison is undecided."""
        self._seen: dict[object, int] = defaultdict(int)
        self._asked: dict[int, int] = defaultdict(int)
        """The literals that are still to be gone back from, each with its rows."""
        self._queue: list[tuple[int, int]] = []
        self._taken: dict[int, int] = {}
        """The rows in which some literal of each side holds."""
        self._possible: dict[int, int] | None = None
        self._settle_comparisons()

    def assumed(self) -> RowBits:
        """The values that keep a stronger rule or an exception from applying against an answer."""
        index, found, rules = self._index, defaultdict(int), self._index.instance.rules
        if not self._hinging:
            return {}
        self._seen.clear()
        accepted = self._run("accepted")

        @cache
        def reasons(head: int) -> list[tuple[int, int]]:
            """Each piece of advice with the rows in which it is the strongest reason for the literal."""
            left, own = self._holds[head] & ~self._facts.get(head, 0), []
            for each in index.strongest_first(head) if left else ():
                if rows := accepted[each] & left:
                    left ^= rows
                    if rules[each].name:
                        own.append((each, rows))
            return own

        for rule, (body, *exceptions) in self._hinging.items():
            threatened, body = 0, body and body & self._contradicted(index.heads[rule]) & ~self._excepted(rule)
            for other in index.opponents(index.heads[rule]) if body else ():
                for each, rows in reasons(other):
                    if index.instance.priorities.prefers(rules[rule], rules[each]):
                        threatened |= rows
            threats = [(index.bodies[rule], body & threatened)]
            own = dict(reasons(index.heads[rule])).get(rule, 0) if any(exceptions) else 0
            threats += [(part, rows & own) for part, rows in zip(index.exceptions[rule], exceptions, strict=True)]
            for part, rows in threats:
                for each in part if rows else ():
                    self._behind(each, rows)
        return self._followed(found)

    def awaited(self) -> RowBits:
        """The values without which some answer stays unknown."""
        found: RowBits = defaultdict(int)
        self._seen.clear()
        for quantity, goals in self._index.goals if self._hinging or self._index.formulas else ():
            rows = self._everywhere
            if quantity is not None and quantity in self._index.formulas:
                rows &= ~self._known.get(quantity, 0)
            for each in goals:
                rows &= ~self._holds[each]
            if rows and quantity is not None:
                self._inputs(quantity, rows, found)
            for each in goals if rows and quantity is None else ():
                self._behind(each, rows)
        return self._followed(found)

    def _settle_comparisons(self) -> None:
        index, holds = self._index, self._holds
        for each in index.testing:
            if rows := self._everywhere & ~(holds[each] | holds[-each]):
                self._open[each] = self._open[-each] = rows
        self._hinging: dict[int, list[int]] = {}
        """For the body and each exception of a rule, the rows in which only undecided comparisons are unmet."""
        for rule in {rule for each in self._open if each > 0 for rule in index.testing[each]}:
            if any(pending := [self._pending(part) for part in (index.bodies[rule], *index.exceptions[rule])]):
                self._hinging[rule] = pending

    def _pending(self, conditions: Sequence[int]) -> int:
        undecided, unrefuted = 0, self._everywhere
        for each in conditions:
            rows = self._open.get(each, 0)
            undecided |= rows
            unrefuted &= rows | self._holds[each]
        return undecided & unrefuted

    def _excepted(self, rule: int) -> int:
        found = 0
        for part in self._index.exceptions[rule]:
            found |= _all(self._holds, part, self._everywhere)
        return found

    def _contradicted(self, number: int) -> int:
        """A table's values share their sides, so that this is not a step for each pair of rows."""
        found = self._holds[-number]
        for side in self._index.instance.facing.get(number, ()):
            if id(side) not in self._taken:
                self._taken[id(side)] = reduce(or_, map(self._holds.__getitem__, side), 0)
            found |= self._taken[id(side)]
        return found

    def _fresh(self, key: object, rows: int) -> int:
        rows &= ~self._seen[key]
        self._seen[key] |= rows
        return rows

    def _behind(self, number: int, rows: int) -> None:
        if rows:
            if number not in self._asked:
                heappush(self._queue, (-abs(number), number))
            self._asked[number] |= rows

    def _followed(self, found: RowBits) -> RowBits:
        """Go back from the literals that were asked about. Later ones first, so that a table is gone through once."""
        while self._queue:
            _, number = heappop(self._queue)
            if rows := self._fresh(number, self._asked.pop(number) & ~(self._holds[number] | self._holds[-number])):
                for quantity in self._index.tests.get(number, ()):
                    self._inputs(quantity, rows, found)
                self._in_rules(self._index.bearing_on(number), rows)
        return found

    def _inputs(self, quantity: Term, rows: int, found: RowBits) -> None:
        if quantity in self._index.formulas:
            self._in_formulas(quantity, self._fresh(("value", quantity), rows), found)
            return
        own = self._index.giving.get(quantity, ())
        for each in own:
            rows &= ~self._holds[self._index.heads[each]]
        if rows := self._fresh(("value", quantity), rows & ~self._known.get(quantity, 0)):
            self._in_rules(own, rows)
            if not own:
                found[quantity] |= rows

    def _in_formulas(self, quantity: Term, rows: int, found: RowBits) -> None:
        index, won = self._index, 0
        for rule in index.giving[quantity] if rows else ():
            self._in_rules([rule], rows & ~self._holds[index.heads[rule]])
        for head, is_adjustment, read in sorted(index.formulas[quantity], key=lambda each: each.is_adjustment):
            if is_adjustment:
                used = won & self._possibly()[head]
            else:
                won |= (used := rows & self._holds[head])
            for each in read if used else ():
                self._inputs(each, used & ~self._known.get(each, 0), found)

    def _in_rules(self, rules: Iterable[int], rows: int) -> None:
        index = self._index
        for rule in rules:
            own = rows
            for each in index.bodies[rule]:
                if not (own := own & (self._holds[each] | self._may_hold(each))):
                    break
            if own := own and own & ~self._excepted(rule):
                for each in index.bodies[rule]:
                    self._behind(each, own)
                for part in index.exceptions[rule]:
                    for each in part:
                        self._behind(each, _all(self._possibly(), part, own))

    def _may_hold(self, number: int) -> int:
        if number in self._index.tests or number not in self._index.instance.rules_for:
            return self._open.get(number, 0)
        return self._arguable[number]

    @cached_property
    def _arguable(self) -> Mapping[int, int]:
        """As `Missing._open`, with what is granted."""
        index, found = self._index, defaultdict(int, self._possibly())
        found.update({each: self._holds[each] | self._open.get(each, 0) for each in index.tests})
        for stage in index.stages:
            while True:
                before = [found[each] for each in stage]
                for head in stage:
                    found[head] |= self._argued(head, found)
                if not stage[1:] or before == [found[each] for each in stage]:
                    break
        return found

    def _argued(self, head: int, arguable: Mapping[int, int]) -> int:
        """The rows in which some rule for it may apply, and nothing holds against it."""
        index, found, rows = self._index, 0, self._everywhere & ~self._contradicted(head)
        for rule in index.instance.rules_for[head]:
            if own := _all(arguable, index.bodies[rule], rows):
                found |= own & ~self._excepted(rule)
        return found

    def _possibly(self) -> Mapping[int, int]:
        if self._possible is None:
            self._possible = defaultdict(int, self._holds)
            self._possible.update(zip(self._index.derived, self._run("possible"), strict=False))
        return self._possible

    def _run(self, predicate: str) -> tuple[int, ...]:
        return self._index.compiled.for_rows(self._facts, self._everywhere, predicate)


def _all(truths: Mapping[int, int], conditions: Sequence[int], rows: int) -> int:
    for each in conditions:
        rows &= truths[each]
    return rows
