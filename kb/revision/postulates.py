"""The twelve postulates on one revision, by Advisee or by any other tool.

encodings/postulates.lp gives the verdicts. This module finds its facts: which rules are the same, which conflict and
which are enforced. It leaves out facts that cannot change a verdict, such as a second conflict in the old base.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, product

from ..errors import AdviseeError
from .asp import derive
from .class_rules import ClassRule, RuleSet
from .contents import BaseContents
from .features import Point, Vocabulary
from .formulas import Formula, all_of, any_of, listed
from .points import LabelledPoints
from .sat import equivalent, example, implies, sample_of, satisfiable
from .verdicts import Report, Verdict

POSTULATES = (
    *("success", "relative_success", "weak_success"),
    *("inclusion", "weak_inclusion", "inclusion_s1", "inclusion_s2", "inclusion_s3"),
    *("consistency", "consistency_preservation", "relevance", "core_retainment"),
)
BEFORE, FEEDBACK, AFTER = "before", "feedback", "after"


@dataclass(frozen=True)
class Violation:
    """The rules that break a postulate, and a point that shows it. `fault` is a word of postulates.lp."""

    fault: str
    rule: ClassRule
    other: ClassRule
    point: Point | None


def check_postulates(before: BaseContents, feedback: ClassRule | Sequence[ClassRule], after: BaseContents) -> Report:
    """Whether each postulate holds of K = before, r = feedback and K * r = after, with a witness if it does not."""
    refuse_other_language(before.vocabulary, after.vocabulary)
    rules = [feedback] if isinstance(feedback, ClassRule) else list(feedback)
    facts = _Facts(before, rules, after)
    report = Report((name, Verdict(True)) for name in POSTULATES)
    for _, name, fault, first, second in derive("postulates", facts.lines())["witness"]:
        report[name] = Verdict(False, facts.witness(fault, first, second))
    return report


def refuse_other_language(first: Vocabulary, second: Vocabulary) -> None:
    odd = [feature.name for feature in {*first.features} ^ {*second.features}]
    if odd or {*first.classes} != {*second.classes}:
        raise AdviseeError(
            f"The two bases do not declare the {min(odd, default='class')} alike.",
            "Give both the same features, values and classes.",
        )


class _Facts:
    def __init__(self, before: BaseContents, feedback: list[ClassRule], after: BaseContents) -> None:
        self.vocabulary = before.vocabulary
        self.sets = {BEFORE: before.knowledge, FEEDBACK: RuleSet(feedback), AFTER: after.knowledge}
        self.members: list[ClassRule] = []
        self.sides: list[set[str]] = []
        self.conflicts: set[tuple[int, int]] = set()
        self.gaps: dict[tuple[str, int], Formula] = {}
        self._names: dict[tuple[Formula, frozenset[str]], int] = {}
        self._instance_size = sum(each.size > 1 for each in self.vocabulary.features)
        self._name_members({table for base in (before, after) if (table := base.table)})
        self._justify_removals()
        self._find_inconsistency()
        self._find_gaps()

    def lines(self) -> Iterator[str]:
        yield "explain"
        involved = {name for pair in self.conflicts for name in pair}
        for name, sides in enumerate(self.sides):
            if sides != {BEFORE, AFTER} or name in involved:
                yield from (f"{side}(t,{name})" for side in sides)
        yield from (f"conflict({first},{second})" for first, second in sorted(self.conflicts))
        yield from (f"gap(t,{side},{name})" for side, name in self.gaps)

    def witness(self, fault: str, first: int, second: int) -> Violation:
        rule, other = self.members[first], self.members[second]
        side = {"unenforced": AFTER, "beyond_base": BEFORE, "beyond_both": "both", "beyond_feedback": FEEDBACK}
        where = self.gaps[side[fault], first] if fault in side else rule.body
        where = where & other.body if fault in ("conflict", "unmended") else where
        return Violation(fault, rule, other, example(where, self.vocabulary))

    def _add(self, rule: ClassRule, sides: Iterable[str]) -> int:
        self.members.append(rule)
        self.sides.append(set(sides))
        return len(self.members) - 1

    def _name_members(self, tables: set[LabelledPoints]) -> None:
        """One name for each interpretation. Rows come in blocks whose members are on the same sides."""
        rows: dict[frozenset[str], dict[str, list[Formula]]] = defaultdict(lambda: defaultdict(list))
        for side, rules in self.sets.items():
            for rule in rules:
                key = rule.body, rule.head
                if key in self._names:
                    self.sides[self._names[key]].add(side)
                elif tables and (body := self._as_rows(rule, tables)):
                    rows[rule.head][side].append(body)
                else:
                    self._names[key] = self._add(rule, [side])
        self._merge_equivalents()
        for head, bodies in rows.items():
            held = {side: any_of(bodies[side]) for side in self.sets}
            for signs in list(product((True, False), repeat=3))[:-1]:
                body = all_of(each if sign else ~each for each, sign in zip(held.values(), signs, strict=True))
                if satisfiable(body):
                    self._add(
                        ClassRule(body, head, "rows"), (side for side, sign in zip(held, signs, strict=True) if sign)
                    )

    def _as_rows(self, rule: ClassRule, tables: set[LabelledPoints]) -> Formula | None:
        """The body, if the rule is data of a table, or has the interpretation of a row's instance rule."""
        if rule.kind == "rows":
            return rule.body
        if len(rule.head) != 1 or (rule.body.size < self._instance_size and not rule.body.tables):
            return None
        for table in tables:
            covered = table.cover(rule.body) & table.distinct
            if 0 < covered.bit_count() <= len(table.classes):
                instance = self.vocabulary.instance(table.point(covered.bit_length() - 1))
                if implies(rule.body, instance):
                    return instance & listed(table, table.classes)
        return None

    def _merge_equivalents(self) -> None:
        """Find the rules that are written differently and mean the same. Such rules agree on any sample of points."""
        changed = {name: None for name, sides in enumerate(self.sides) if sides != {BEFORE, AFTER}}
        sample = sample_of([self.members[name].body for name in changed], self.vocabulary)
        alike: dict[tuple[frozenset[str], int], list[int]] = defaultdict(list)
        for name in changed | dict.fromkeys(range(len(self.members))):
            rule = self.members[name]
            earlier = alike[rule.head, sample.cover(rule.body)]
            same = next((other for other in earlier if equivalent(rule.body, self.members[other].body)), None)
            if same is not None:
                self.sides[same] |= self.sides[name]
                self.sides[name], self._names[rule.body, rule.head] = set(), same
            elif name in changed:
                earlier.append(name)

    def _on(self, *sides: str) -> list[int]:
        return [name for name, on in enumerate(self.sides) if not on.isdisjoint(sides)]

    def _justify_removals(self) -> None:
        """For each rule that is gone, note its best rival: one that stayed, else one that could be put back."""
        given = [name for name in self._on(BEFORE, FEEDBACK) if self.members[name].head]
        gone = [name for name in self._on(BEFORE, FEEDBACK) if AFTER not in self.sides[name]]
        if {AFTER} in self.sides:  # Relevance is lost anyway, and any rival will do for core-retainment.
            self._confront(gone, given)
            return
        free = self._confront(gone, [name for name in given if AFTER in self.sides[name]])
        barred = [name for name in self._on(BEFORE, FEEDBACK) if AFTER not in self.sides[name] and name not in free]
        self._confront(self._confront(free, list(free)), barred)

    def _confront(self, names: Iterable[int], pool: list[int]) -> dict[int, None]:
        """Note a rival in the pool for each member, and return those that have none. A block of rows may be split."""
        pool_names = {self.members[name]: name for name in pool if self.members[name].head}
        feedback = [rule for rule, name in pool_names.items() if FEEDBACK in self.sides[name]]
        index = cache(lambda: RuleSet(pool_names))
        free = {}
        for name in names:
            rule = self.members[name]
            rivals = chain(
                filter(rule.conflicts_with, [rule, *feedback]), _later(lambda rule=rule: index().rivals(rule))
            )
            if (rival := next(rivals, None)) is None:
                free[name] = None
                continue
            self.conflicts.add((name, name if rival is rule else pool_names[rival]))
            if rule.kind == "rows" and satisfiable(rest := rule.body & ~rival.body):
                rest &= ~any_of(other.body for other in rivals)
                if satisfiable(rest):
                    self.members[name] = ClassRule(rule.body & ~rest, rule.head, "rows")
                    free[self._add(ClassRule(rest, rule.head, "rows"), self.sides[name])] = None
        return free

    def _find_inconsistency(self) -> None:
        """One conflict each in K, in K * r, and between r and K ∪ {r}."""
        for side in (BEFORE, AFTER):
            if conflict := self.sets[side].conflict:
                self._note(*conflict, side, side)
        for rule in self.sets[FEEDBACK]:
            for side in (FEEDBACK, BEFORE):
                if rival := next(self.sets[side].rivals(rule), None):
                    self._note(rule, rival, FEEDBACK, side)

    def _note(self, first: ClassRule, second: ClassRule, *sides: str) -> None:
        overlap, pair = first.body & second.body, []
        for rule, side in zip((first, second), sides, strict=True):
            name = self._names.get((rule.body, rule.head))
            if name is None:
                blocks = (name for name in self._on(side) if self.members[name].kind == "rows")
                fitting = (name for name in blocks if self.members[name].head == rule.head)
                name = next(name for name in fitting if satisfiable(self.members[name].body & overlap))
                overlap &= self.members[name].body
            if not rule.head:
                self.conflicts.add((name, name))
            pair.append(name)
        self.conflicts.add((pair[0], pair[1]))

    def _find_gaps(self) -> None:
        """For each set, the first rule that it should enforce and does not."""
        both = cache(lambda: RuleSet((*self.sets[BEFORE], *self.sets[FEEDBACK])))
        foreign = [name for name, sides in enumerate(self.sides) if sides == {AFTER}]
        beyond = [name for name in foreign if not self.sets[BEFORE].enforces(self.members[name])]
        omitted = [name for name in self._on(FEEDBACK) if AFTER not in self.sides[name]]
        for side, names in ((AFTER, omitted), (BEFORE, beyond), (FEEDBACK, foreign), ("both", beyond)):
            for name in names:
                if side == "both" and self.sets[FEEDBACK].enforces(self.members[name]):
                    continue
                gap = (both() if side == "both" else self.sets[side]).unenforced(self.members[name])
                if satisfiable(gap):
                    self.gaps[side, name] = gap
                    break


def _later(make: Callable[[], Iterator[ClassRule]]) -> Iterator[ClassRule]:
    yield from make()
