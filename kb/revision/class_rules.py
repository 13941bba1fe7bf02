"""Rules (Definition 2), and sets of them: enforcement (Definition 3) and consistency (Definition 4)."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import accumulate
from operator import or_, xor
from typing import Literal

from .cuts import Cuts, spans
from .features import Feature
from .formulas import Formula, any_of
from .points import lowest, places
from .sat import implies, satisfiable

RuleKind = Literal["data", "explanation", "feedback", "rows"]


@dataclass(frozen=True)
class ClassRule:
    """body ⇒ head, with the head as the set of classes that it allows.

    A rule of the kind "rows" stands for many: the instance rule of each row of the table that its body covers.
    """

    body: Formula
    head: frozenset[str]
    kind: RuleKind = "explanation"
    backers: tuple[str, ...] = ()
    protected: bool = False
    precision: float | None = None
    """The τ that was measured for a sampled rule."""
    number: int | None = None
    """Permanent within a base, which gives one to each rule that has none."""

    def __post_init__(self) -> None:
        if type(self.head) is not frozenset:
            object.__setattr__(self, "head", frozenset([self.head] if isinstance(self.head, str) else self.head))

    @property
    def is_data(self) -> bool:
        return self.kind in ("data", "rows")

    @property
    def is_feedback(self) -> bool:
        """Whether a person gave it. Feedback that the base had as an explanation already adds only its backers."""
        return self.kind == "feedback" or bool(self.backers)

    def conflicts_with(self, other: "ClassRule") -> bool:
        if not self.head.isdisjoint(other.head):
            return False
        return other.overlaps(self.body) if other.kind == "rows" else self.overlaps(other.body)

    def overlaps(self, body: Formula) -> bool:
        if self.kind == "rows":
            return any(table.cover(self.body) & table.cover(body) for table in self.body.tables)
        return satisfiable(self.body, body)


ClassConflict = tuple[ClassRule, ClassRule]


class RuleSet:
    """Rules, indexed by the boxes around their bodies, so that most pairs are never compared."""

    def __init__(self, rules: Iterable[ClassRule]) -> None:
        self.rules = tuple(rules)
        self._all = (1 << len(self.rules)) - 1
        self._heads: dict[frozenset[str], int] = defaultdict(int)
        self._turns: dict[Feature, dict[float, int]] = defaultdict(lambda: defaultdict(int))
        for place, rule in enumerate(self.rules):
            bit = 1 << place
            self._heads[rule.head] |= bit
            for feature, cuts in rule.body.hull.items():
                turns = self._turns[feature]
                for cut in cuts:
                    turns[cut] |= bit
        self._cells: dict[Feature, tuple[list[float], list[int], int]] = {}
        self._touching: dict[tuple[Feature, Cuts], int] = {}

    def __iter__(self) -> Iterator[ClassRule]:
        return iter(self.rules)

    def near(self, body: Formula, among: int | None = None) -> list[ClassRule]:
        """The rules that may share a point with the body."""
        return [self.rules[place] for place in places(self._near(body, self._all if among is None else among))]

    def rivals(self, rule: ClassRule) -> Iterator[ClassRule]:
        """The rules that conflict with this one."""
        return filter(rule.conflicts_with, self.near(rule.body, self._opposing(rule.head)))

    def conflicts(self) -> Iterator[ClassConflict]:
        """The edges of the conflict graph. A rule that covers a point and allows no class conflicts with itself."""
        for place, rule in enumerate(self.rules):
            later = self._opposing(rule.head) >> place << place
            yield from ((rule, other) for other in self.near(rule.body, later) if rule.conflicts_with(other))

    @cached_property
    def conflict(self) -> ClassConflict | None:
        """Definition 4: two rules that leave some point no class, or None if the set is consistent."""
        unsettled: list[tuple[ClassRule, int]] = []
        for place, rule in enumerate(self.rules):
            if rule.kind == "rows" or not rule.head:  # Bits settle these; the solver is left the rest.
                if rival := next(self.rivals(rule), None):
                    return rule, rival
            elif suspects := self._near(rule.body, self._opposing(rule.head) >> place << place & ~self._rows):
                rival = self.rules[lowest(suspects)]
                # An inconsistent set usually shows it at once.
                if len(unsettled) < 10 and rule.body.size + rival.body.size < 100 and rule.conflicts_with(rival):
                    return rule, rival
                unsettled.append((rule, suspects))
        if not self._any_conflict(unsettled):
            return None
        while (half := len(unsettled) // 2) > 0:
            unsettled = unsettled[:half] if self._any_conflict(unsettled[:half]) else unsettled[half:]
        return unsettled[0][0], next(self.rivals(unsettled[0][0]))

    def _any_conflict(self, suspicions: list[tuple[ClassRule, int]]) -> bool:
        """Whether any of the rules conflicts with its suspects, as one question to the solver."""
        bodies: dict[frozenset[str], list[Formula]] = defaultdict(list)
        others: dict[frozenset[str], int] = defaultdict(int)
        for rule, suspects in suspicions:
            bodies[rule.head].append(rule.body)
            others[rule.head] |= suspects
        theirs = {head: any_of(self.rules[place].body for place in places(bits)) for head, bits in others.items()}
        return satisfiable(any_of(any_of(bodies[head]) & theirs[head] for head in bodies))

    def unenforced(self, rule: ClassRule) -> Formula:
        """The part of the rule's body where no rule here has a head inside the rule's."""
        stricter = reduce(or_, (bits for head, bits in self._heads.items() if head <= rule.head), 0)
        return rule.body & ~any_of(other.body for other in self.near(rule.body, stricter))

    def enforces(self, rule: ClassRule) -> bool:
        """Definition 3."""
        namesake = self._numbered.get(rule.number)  # Usually the rule that this one was narrowed from.
        if namesake and namesake.head <= rule.head and implies(rule.body, namesake.body):
            return True
        return not satisfiable(self.unenforced(rule))

    @cached_property
    def _numbered(self) -> dict[int | None, ClassRule]:
        return {rule.number: rule for rule in self.rules}

    @cached_property
    def _rows(self) -> int:
        return sum(1 << place for place, rule in enumerate(self.rules) if rule.kind == "rows")

    def _opposing(self, head: frozenset[str]) -> int:
        return reduce(or_, (bits for other, bits in self._heads.items() if other.isdisjoint(head)), 0)

    def _near(self, body: Formula, among: int) -> int:
        for key in body.hull.items():
            if not among:
                break
            if key not in self._touching:
                self._touching[key] = self._touch(*key)
            among &= self._touching[key]
        return among

    def _touch(self, feature: Feature, cuts: Cuts) -> int:
        """The rules whose box lets the feature take one of the values."""
        if feature not in self._cells:
            turns = self._turns[feature]
            order = sorted(turns)
            free = self._all & ~reduce(or_, turns.values(), 0)
            self._cells[feature] = order, list(accumulate((turns[cut] for cut in order), xor, initial=0)), free
        order, cells, bits = self._cells[feature]
        for low, high in spans(cuts):
            bits = reduce(or_, cells[bisect_right(order, low) : bisect_left(order, high) + 1], bits)
        return bits
