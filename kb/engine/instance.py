"""Ground rules as the input of semantics.lp. Only numbers reach clingo, never a user's text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain

import clingo

from ..deadline import check_time
from ..errors import LimitExceeded
from ..logic.context import Context
from ..logic.rules import Conflict, Force, Literal, Rule
from ..solver import control
from ..support.graphs import components
from .comparisons import bicliques, bridges, value_conflicts
from .conflicts import declared_conflicts
from .numbering import Numbering
from .priorities import Priorities, RuleSets, Team
from .standing import Standing, Verdicts

MAX_CYCLE_SIZE = 3_000_000
"""Summed over the cycles: the contested literals on a cycle times its rules."""
_LINES_PER_LOOK = 10_000

# The first answer set is then minimal in the shown atoms.
_MINIMAL = ("--heuristic=Domain", "--dom-mod=5,16")


class Instance(Numbering):
    def __init__(
        self,
        rules: Sequence[Rule],
        priorities: Priorities,
        conflicts: Sequence[Conflict],
        facts: Iterable[Literal] = (),
    ) -> None:
        """`facts` are literals outside the rules that may be stated against them through a declared conflict."""
        super().__init__()
        self.conclusions = list(dict.fromkeys(rule.head for rule in rules))
        self.rules = [*rules, *bridges(rules)]
        self.heads = list(dict.fromkeys(rule.head for rule in self.rules))
        """The conclusions, and then the comparisons that they settle."""
        self.priorities = priorities
        self._bodies = [[self.number(literal) for literal in rule.body] for rule in self.rules]
        check_time()
        self._heads = [self.number(rule.head) for rule in self.rules]
        self._exceptions = [[[*map(self.number, each)] for each in rule.exceptions] for rule in self.rules]
        self.rules_for: dict[int, list[int]] = defaultdict(list)
        for index, head in enumerate(self._heads):
            self.rules_for[head].append(index)
        among = [*self.numbers, *facts] if conflicts else []
        self._conflicts = [*declared_conflicts(conflicts, among), *value_conflicts(rules)]
        self.sides = [
            (tuple(map(self.number, left)), tuple(map(self.number, right)))
            for left, right in bicliques(self._conflicts)
        ]

    @cached_property
    def exclusive(self) -> list[int]:
        """As exclusive/1 in semantics.lp."""
        counts = Counter(literal for sides in self._conflicts for side in sides for literal in side)
        cliques = (sides for sides in self._conflicts if all(len(side) == 1 for side in sides))
        numbers = (self.number(literal) for sides in cliques for (literal,) in sides if counts[literal] == 1)
        return [each for each in numbers if each in self.rules_for and -each not in self.rules_for]

    @cached_property
    def has_circular_rules(self) -> bool:
        """Whether some advice has a condition that may rest on its own conclusion."""
        return any(
            self.rules[i].name and not heads.isdisjoint(self._bodies[i]) for heads, own in self._cycles for i in own
        )

    @cached_property
    def cycle_size(self) -> int:
        def is_contested(head: int) -> bool:
            return -head in self.rules_for or head in self.facing

        return sum(len(rules) * sum(map(is_contested, heads)) for heads, rules in self._cycles)

    def opponents(self, literal: Literal) -> list[Literal]:
        """The literals that conflict with this one."""
        return list(dict.fromkeys([-literal, *self.other_opponents([literal])]))

    def other_opponents(self, literals: Iterable[Literal]) -> list[Literal]:
        """Those that a declared conflict, or one between values, sets against any of the literals."""
        sides = {id(side): side for each in literals for side in self.facing.get(self.numbers.get(each, 0), ())}
        return list(map(self.literal, dict.fromkeys(chain.from_iterable(sides.values()))))

    def has_other_opponents(self, literal: Literal) -> bool:
        """Whether it is in a declared conflict, or in one between values."""
        return self.numbers.get(literal, 0) in self.facing

    def concluding(self, literal: Literal) -> list[Rule]:
        return [self.rules[index] for index in self.rules_for.get(self.numbers.get(literal, 0), ())]

    def solver(self, extra: str, options: Sequence[str] = ()) -> clingo.Control:
        if self.cycle_size > MAX_CYCLE_SIZE:
            raise LimitExceeded(
                "Too many conflicting rules depend on each other in one circle.",
                f"Break it up: its contested conclusions times its rules may be at most {MAX_CYCLE_SIZE:,}.",
            )
        solver = control("semantics", options=options)
        lines = self._program
        for start in range(0, len(lines), _LINES_PER_LOOK):
            check_time()
            solver.add("".join(lines[start : start + _LINES_PER_LOOK]))
        solver.add(extra)
        return solver

    def verdicts(self, context: Context) -> Verdicts:
        holds, possible, _, accepted = self.status(context)
        return Verdicts(
            [each for each in self.conclusions if each in holds],
            lambda: [each for each in self.conclusions if each in possible],
            lambda: [rule for rule in self.rules if rule in accepted],
        )

    def status(self, context: Context) -> Standing:
        with self._solved(context) as (solver, model):
            holds, possible, live, accepted = (
                [atom.symbol.arguments[0].number for atom in atoms if model.is_true(atom.literal)]
                for atoms in (solver.symbolic_atoms.by_signature(predicate, 1) for predicate in Standing._fields)
            )
        return Standing(
            {*context.literals, *map(self.literal, holds)},
            {*context.literals, *map(self.literal, possible)},
            {self.rules[index] for index in live if index < len(self.rules)},
            {self.rules[index] for index in accepted},
        )

    @contextmanager
    def _solved(self, context: Context) -> Iterator[tuple[clingo.Control, clingo.Model]]:
        solver = self.solver("".join(f"fact({number})." for number in self.facts(context)), _MINIMAL)
        solver.ground()
        with solver.solve(yield_=True) as handle:
            yield solver, next(iter(handle))

    @cached_property
    def facing(self) -> dict[int, list[tuple[int, ...]]]:
        """For each literal, the sides that conflict with it."""
        facing = defaultdict(list)
        for side, other in self._directed_sides():
            for number in side:
                facing[number].append(other)
        return facing

    def _directed_sides(self) -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
        for left, right in self.sides:
            yield from ((left, right), (right, left))

    @cached_property
    def _cycles(self) -> list[tuple[set[int], list[int]]]:
        """The heads on each, and their rules."""

        def premises(head: int) -> set[int]:
            return {number for i in self.rules_for[head] for number in self._bodies[i] if number in self.rules_for}

        found = (
            each for each in components(list(self.rules_for), premises) if each[1:] or each[0] in premises(each[0])
        )
        return [(set(heads), [i for head in heads for i in self.rules_for[head]]) for heads in found]

    @cached_property
    def _program(self) -> list[str]:
        conjunctions: dict[tuple[int, int], int] = {}

        def conjunction(numbers: Iterable[int]) -> int:
            # Bodies that begin alike share their beginning, as a rule and its exceptions do.
            rest = 0
            for number in numbers:
                rest = conjunctions.setdefault((number, rest), len(conjunctions) + 1)
            return rest

        lines = list(self._conflict_facts())
        for index, rule in enumerate(self.rules):
            if index % _LINES_PER_LOOK == 0:
                check_time()
            lines.append(f"rule({index},{conjunction(self._bodies[index])},{self._heads[index]}).")
            lines += [f"exception({index},{conjunction(each)})." for each in self._exceptions[index]]
            if rule.force:
                lines.append(f"{'waits' if rule.force is Force.WAITING else 'doubts'}({index}).")
        if any(rule.force is Force.WAITING for rule in self.rules):
            lines += [f"comparison({number})." for literal, number in self.numbers.items() if literal.test]
        for index, (heads, rules) in enumerate(self._cycles):
            lines += [f"cycle({head},{index})." for head in heads]
            lines += [f"loop({i},{conjunction(each for each in self._bodies[i] if each in heads)})." for i in rules]
        lines += [f"conjunct({whole},{number},{rest})." for (number, rest), whole in conjunctions.items()]
        return lines

    def _conflict_facts(self) -> Iterator[str]:
        for index, (side, _) in enumerate(self._directed_sides()):
            yield f"opposes({index},{index ^ 1})."
            yield from (f"side({number},{index})." for number in side)
        sets = RuleSets(len(self.rules))
        teams: dict[tuple[int, ...], Team] = {}
        complements = [((head,), (-head,)) for head in self.rules_for if -head in self.rules_for]
        for side, other in (*complements, *self._directed_sides()):
            if other not in teams:
                teams[other] = Team((i for head in other for i in self.rules_for.get(head, ())), self.rules, sets)
            rivals = teams[other].rivals
            for i in (i for head in side for i in self.rules_for.get(head, ())):
                yield from (f"rival({i},{rival})." for rival in rivals(self.rules[i], self.priorities))
        yield from (f"member({whole},{part})." for whole, part in sets.members)
