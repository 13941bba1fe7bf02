"""The black box as rules over its relevant inputs: their truth table, minimised."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...grammar.bases import Words, base_text
from ...kb.bit_sets import as_bits
from ...kb.errors import LimitExceeded
from ...kb.files import StrPath, write_text
from ...kb.revision import TRUE, Base, ClassRule, Feature, Formula, Vocabulary, any_of
from ...kb.revision.simplify import MAX_CELLS, Cells
from .hamming import HammingSearch
from .space import Ball, Numbers, Space

MAX_ANSWERS = 100
CHECKS = 200


@dataclass(frozen=True)
class LearnedFormula:
    base: Base
    """A rule for each product term. No term is spare, and none has a condition to spare."""
    agreement: float
    """The share of `CHECKS` fresh points, with numbers anywhere in their bands, where the rules are right."""
    radius: int | None = None
    """If set, the rules hold only this near the given input."""

    def formula(self, answer: Hashable = True) -> Formula:
        """Where the black box gives this answer."""
        head = self.base.vocabulary.head(answer_word(answer))
        return any_of(rule.body for rule in self.base.rules if rule.head == head)

    def __str__(self) -> str:
        """The rules in English. The answer that takes most words is left to "otherwise"."""
        words, classes, rules = Words(self.base.vocabulary), self.base.vocabulary.classes, self.base.rules
        if len(classes) == 1:
            return f"The answer is always {classes[0]}."
        rest = max(classes, key=lambda name: (sum(rule.body.size for rule in rules if name in rule.head), name == "no"))
        said = [rule for rule in rules if rest not in rule.head]
        lines = [f"If {words.formula(rule.body)} then the answer is {words.head(rule.head)}." for rule in said]
        return "\n".join([*lines, f"Otherwise it is {words.head([rest])}."])

    def save(self, path: StrPath) -> None:
        """Write the rules as a base, in which the black box's answer is the class."""
        notes = [f"# These rules agreed with the black box on {self.agreement:.1%} of {CHECKS} fresh inputs.\n"]
        if self.radius is not None:
            notes.append(
                f"# They were learned within Hamming distance {self.radius} of one input, and hold only there.\n"
            )
        write_text(path, base_text(self.base, path) + "".join(notes))


def answer_word(answer: Hashable) -> str:
    return ("no", "yes")[answer] if isinstance(answer, bool) else _word(answer)


def _word(value: object) -> str:
    return "unknown" if value is None else str(value).lower() if isinstance(value, bool | np.bool_) else str(value)


def learn(search: HammingSearch) -> LearnedFormula:
    space, found = search.space, search.found
    shape = space.sizes[found].tolist()
    if math.prod(shape) > MAX_CELLS:
        raise LimitExceeded(
            f"The {len(found)} relevant inputs have more than {MAX_CELLS:,} joint values, too many for a formula.",
            "Search near one input, give fewer values, or use advisee extract for a classifier.",
        )
    answers, table = _truth_table(search, shape)
    if len(answers) > MAX_ANSWERS:
        raise LimitExceeded(
            f"The black box gives more than {MAX_ANSWERS} different answers.", "Ask about a property of its output."
        )
    features = [_feature(space, index) for index in found.tolist()]
    base = Base(Vocabulary(tuple(feature for feature, _ in features), tuple(map(answer_word, answers))))
    covers = _minimised(table, [conditions for _, conditions in features], len(answers))
    rules = [
        ClassRule(body, frozenset([answer_word(answer)]))
        for answer, cover in zip(answers, covers, strict=True)
        for body in cover
    ]
    points = space.sample(search.random, CHECKS)
    given = search.oracle.ask(points, partial(space.scatter, search.random))
    right = sum(answers[table[tuple(point[found])]] == answer for point, answer in zip(points, given, strict=True))
    return LearnedFormula(base.with_rules(rules), right / CHECKS, space.radius if isinstance(space, Ball) else None)


def _truth_table(search: HammingSearch, shape: list[int]) -> tuple[list[Hashable], np.ndarray]:
    """The answers, and each cell's place among them: -1 for a cell out of the search's reach."""
    space, found, answers = search.space, search.found, {}
    table = np.full(shape, -1)
    for point, answer in search.cells.values():
        table[tuple(point[found])] = answers.setdefault(answer, len(answers))
    unknown = np.argwhere(table < 0)
    for start in range(0, len(unknown), search.oracle.block_size):
        cells = unknown[start : start + search.oracle.block_size]
        points = np.zeros((len(cells), space.width), space.code_type)
        points[:, found] = cells
        points = space.partners(search.random, points, found)
        points = points[space.holds(points)]
        for point, answer in zip(points, search.answers(points), strict=True):
            table[tuple(point[found])] = answers.setdefault(answer, len(answers))
    return list(answers), table


def _feature(space: Space, index: int) -> tuple[Feature, list[Formula]]:
    """An input as a feature, with the condition that stands for each of its codes."""
    name, domain = space.names[index], space.domains[index]
    if not isinstance(domain, Numbers):
        words = list(map(_word, space.values[index]))
        feature = Feature.of(name, words)
        return feature, list(map(feature.is_, words))
    feature = Feature.number(name, missing=domain.missing)
    gap = [feature.is_(None)] if domain.missing else []
    tops = [*map(feature.at_most, domain.thresholds), ~any_of(gap)]
    return feature, [*(top & ~below for top, below in zip(tops, [~TRUE, *tops], strict=False)), *gap]


def _minimised(table: np.ndarray, conditions: list[list[Formula]], answers: int) -> list[list[Formula]]:
    if not conditions:
        return [[TRUE]]
    cells = Cells([condition for each in conditions for condition in each])
    # The cells run through each feature's values in the base's order, and through the first feature fastest.
    orders = [np.argsort([next(iter(condition.hull.values()))[0] for condition in each]) for each in conditions]
    flat = table[np.ix_(*orders)].ravel(order="F")
    covers, claimed = [], 0
    for answer in range(answers):
        # A cell out of reach may go to any answer, but to one only, so that the rules are consistent.
        boxes = cells.cover(as_bits(flat == answer), as_bits((flat >= 0) & (flat != answer)) | claimed, MAX_CELLS) or []
        for box in boxes:
            claimed |= cells.mask(box)
        covers.append(sorted(map(cells.formula, boxes), key=lambda body: body.size))
    return covers
