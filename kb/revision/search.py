"""Judging an operator: every small base is revised by every small rule, in search of a smallest counterexample."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, permutations, product
from typing import NamedTuple

from ..errors import AdviseeError, LimitExceeded
from .asp import solve
from .base import Base
from .class_rules import ClassRule
from .features import Feature, Vocabulary
from .formulas import FALSE
from .outcome import Revision
from .points import Points
from .postulates import POSTULATES
from .settings import setting_named
from .verdicts import Report, Verdict

OPERATOR_POSTULATES = (
    *POSTULATES[:3],
    *("proxy_success", "weak_proxy_success"),
    *POSTULATES[3:10],
    *("data_consistency_preservation", "inconsistency_bounded"),
    *POSTULATES[10:],
    *("uniformity", "dp1", "dp2", "dp3", "dp4"),
)
TABLE_1 = {
    "s1": (("success",), ("consistency_preservation",), ("relevance",), ("uniformity",)),
    "s2": (
        ("relative_success", "weak_success", "proxy_success", "weak_proxy_success"),
        *(("consistency_preservation",), ("relevance",), ("uniformity",)),
    ),
    "s3": (
        ("weak_success", "proxy_success", "weak_proxy_success"),
        *(("weak_inclusion",), ("consistency_preservation",), ("relevance",), ("uniformity",)),
    ),
}
"""The paper's Table 1: for each setting and each row, the postulates of which it finds one desirable."""

MAX_REVISIONS = 500_000
BACKERS = ("one user", "another user")
"""Two, so that feedback can outweigh an explanation in a base without data."""

_COLOURS = ("red", "green", "blue", "white", "black")
_CLASSES = ("keep", "sell", "scrap", "lend")

RevisionOperator = Callable[[Base, ClassRule], Base | Revision]


class Bound(NamedTuple):
    """The size of the search. Sequences of two revisions start from bases with one rule fewer."""

    cases: int = 3
    classes: int = 2
    rules: int = 3


@dataclass(frozen=True)
class Counterexample:
    postulate: str
    before: Base
    steps: tuple[tuple[tuple[ClassRule, ...], Base], ...]
    """Sequences of feedback, each with the base that it leads to from `before`."""

    @property
    def size(self) -> tuple[int, int]:
        vocabulary = self.before.vocabulary
        return len(self.before.rules), len(vocabulary.features[0].values) + len(vocabulary.classes)


def check_operator(operator: str | RevisionOperator, bound: Bound | None = None) -> Report:
    """Verdicts on an operator: a built-in one by name, or a function from a base and a rule to a base."""
    bound = bound or Bound()
    if not (1 <= bound.cases <= len(_COLOURS) and 2 <= bound.classes <= len(_CLASSES) and 0 <= bound.rules <= 6):
        raise LimitExceeded("The search cannot have that size.", "Give 1 to 5 cases, 2 to 4 classes and 0 to 6 rules.")
    name = setting_named(operator) if isinstance(operator, str) else None
    rules = (2**bound.cases - 1) * (2**bound.classes - 2)
    symmetries = math.factorial(bound.cases) * math.factorial(bound.classes) if name else 1
    if 2 * rules ** (bound.rules + 1) / symmetries > MAX_REVISIONS:
        raise LimitExceeded(
            f"That search takes over {MAX_REVISIONS:,} revisions.", "Give fewer cases, classes or rules."
        )
    found: dict[str, Counterexample] = {}
    for cases, classes in product(range(1, bound.cases + 1), range(2, bound.classes + 1)):
        apply = (lambda base, rule: base.revise(rule, name)) if isinstance(operator, str) else operator
        for each in _World(cases, classes, apply).counterexamples(bound.rules, symmetric=bool(name)):
            found[each.postulate] = min(found.get(each.postulate, each), each, key=lambda one: one.size)
    limit = f"{bound.cases} cases, {bound.classes} classes and {bound.rules} rules"
    return Report(
        (each, Verdict(False, found[each]) if each in found else Verdict(True, bound=limit))
        for each in OPERATOR_POSTULATES
    )


def meets_column(report: Report, setting: str) -> bool:
    return all(any(report[name].holds for name in row) for row in TABLE_1[setting])


Interpretation = tuple[frozenset[int], frozenset[str]]


class _World:
    """All rules over one feature. Any finite set of points is like it, since the postulates see only sets."""

    def __init__(self, cases: int, classes: int, apply: RevisionOperator) -> None:
        self.colour = Feature.of("colour", _COLOURS[:cases])
        self.vocabulary = Vocabulary((self.colour,), _CLASSES[:classes])
        self.apply = apply
        self.points = Points.of([{self.colour: self.colour.codes[each]} for each in _COLOURS[:cases]], [self.colour])
        heads = _subsets(self.vocabulary.classes, classes - 1)
        self.inputs: list[Interpretation] = [*product(_subsets(range(cases), cases), heads), (frozenset(), heads[0])]
        """Every rule that says something, and last one that covers no point."""
        self.rules = {meaning: at for at, meaning in enumerate(self.inputs)}
        self.states: dict[tuple, int] = {}
        self.bases: list[Base] = []
        self.results: dict[tuple[int, int], int] = {}

    def rule(self, name: int, feedback: bool = True) -> ClassRule:
        points, head = self.inputs[name]
        body = self.colour.is_(*(_COLOURS[point] for point in points)) if points else FALSE
        if feedback:
            return ClassRule(body, head, "feedback", BACKERS)
        return ClassRule(body, head, "data" if len(points) == len(head) == 1 else "explanation")

    def name(self, rule: ClassRule) -> int:
        bits = self.points.cover(rule.body)
        meaning = frozenset(point for point in range(self.points.size) if bits >> point & 1), rule.head
        return self.rules.setdefault(meaning, len(self.rules))

    def state(self, base: Base) -> int:
        rules = tuple((self.name(rule), rule.kind, rule.backers, rule.protected) for rule in base.rules)
        state = self.states.setdefault((rules, base.proposals), len(self.bases))
        if state == len(self.bases):
            self.bases.append(base)
        return state

    def revised(self, state: int, rule: int) -> int:
        if (state, rule) not in self.results:
            result = self.apply(self.bases[state], self.rule(rule))
            base = result.base if isinstance(result, Revision) else result
            if not isinstance(base, Base) or base.vocabulary != self.vocabulary:
                raise AdviseeError(
                    f"The operator returned a {type(result).__name__}, not a base over the same features.",
                    "Return a Base, such as dataclasses.replace(base, rules=...) or base.with_rules([rule]).",
                )
            self.results[state, rule] = self.state(base)
        return self.results[state, rule]

    def counterexamples(self, most: int, symmetric: bool) -> Iterator[Counterexample]:
        """Built-in operators ignore names, so for them one base stands for all that differ only by renaming."""
        names = range(len(self.inputs))
        renamings = list(self._renamings()) if symmetric else []
        facts = [f"input({name})" for name in names]
        chosen = [each for size in range(most + 1) for each in permutations(names[:-1], size)]
        chosen = [each for each in chosen if _is_least(each, renamings)]
        starts = [self.state(Base(self.vocabulary, tuple(self.rule(name, False) for name in each))) for each in chosen]
        for rules, start in zip(chosen, starts, strict=True):
            facts.append(f"start({start})")
            for first in names:
                middle = self.revised(start, first)
                if first != names[-1] and len(rules) < max(most, 1) and _is_least((*rules, first), renamings):
                    facts.append(f"sequence({start},{first})")
                    for second in names[:-1]:
                        self.revised(middle, second)
        atoms = solve(("postulates", "postulates_operator"), [*facts, *self._facts()]) or {}
        for postulate, start, first, second in atoms.get("least", ()):
            sequences = [(first,)]
            if postulate == "uniformity" or postulate.startswith("dp"):
                sequences = [(first,) if postulate == "uniformity" else (first, second), (second,)]
            yield Counterexample(postulate, self.bases[start], tuple(self._step(start, each) for each in sequences))

    def _step(self, state: int, sequence: tuple[int, ...]) -> tuple[tuple[ClassRule, ...], Base]:
        for name in sequence:
            state = self.results[state, name]
        return tuple(map(self.rule, sequence)), self.bases[state]

    def _facts(self) -> Iterator[str]:
        yield from (f"revised({state},{rule},{result})" for (state, rule), result in self.results.items())
        sets: dict[frozenset[int], int] = {}
        for (rules, _), state in self.states.items():
            yield f"content({state},{sets.setdefault(frozenset(rule[0] for rule in rules), len(sets))})"
            yield from (f"data({state},{rule[0]})" for rule in rules if rule[1] == "data")
        yield from (f"has({name},{rule})" for rules, name in sets.items() for rule in rules)
        for (points, head), name in self.rules.items():
            yield from (f"covers({name},{point})" for point in points)
            yield from (f"allows({name},{each})" for each in head)

    def _renamings(self) -> Iterator[list[int]]:
        classes = self.vocabulary.classes
        for points, labels in product(permutations(range(self.points.size)), permutations(classes)):
            label = dict(zip(classes, labels, strict=True))
            renamed = ((map(points.__getitem__, body), map(label.__getitem__, head)) for body, head in self.inputs[:-1])
            yield [self.rules[frozenset(body), frozenset(head)] for body, head in renamed]


def _subsets(items: range | tuple, most: int) -> list[frozenset]:
    return [frozenset(each) for size in range(1, most + 1) for each in combinations(items, size)]


def _is_least(names: tuple[int, ...], renamings: list[list[int]]) -> bool:
    return all(names <= tuple(renaming[name] for name in names) for renaming in renamings)
