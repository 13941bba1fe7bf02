"""Shorter formulas with the same interpretation, so that rules stay readable however often they are narrowed."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import pairwise
from operator import and_, or_

from .cuts import holds, meet, of_spans
from .features import Feature
from .formulas import (
    FALSE,
    TRUE,
    And,
    Box,
    Complement,
    FeatureTest,
    Formula,
    Listed,
    all_of,
    any_of,
    condition,
    conjuncts,
    evaluate,
    nodes,
    thresholds,
)
from .points import lowest

SHARED_SIZE = 48
"""A part larger than this is left as it is: it is shared with other rules, and copies would multiply."""
MAX_CELLS = 20_000


@lru_cache(maxsize=4096)
def simplify(formula: Formula) -> Formula:
    formula = _in_context(formula, {}, frozenset(), top=True)
    if formula.depth > 1:
        if len(formula.parts) > 1 and type(formula.parts[-2]) is not FeatureTest:
            formula = _merged(formula)
        formula = _rewritten(formula)
    return formula


def _in_context(formula: Formula, box: Box, known: frozenset[Formula], top: bool = False) -> Formula:
    """The formula, given that the point lies in the box and that the known formulas hold."""
    if type(formula) is FeatureTest:
        have = box.get(formula.feature)
        if have is None:
            return formula
        common = meet(have, formula.cuts)
        return TRUE if common == have else formula if common else FALSE
    if known and not top and (formula in known or ~formula in known):
        return TRUE if formula in known else FALSE
    if formula.size > SHARED_SIZE and not top:
        return formula
    if type(formula) is Complement:
        return ~_in_context(formula.parts[0], box, known, top)
    while type(formula) is And:
        conditions = [_in_context(part, box, known) for part in formula.parts if type(part) is FeatureTest]
        others = formula.parts[len(conditions) :]
        if FALSE in conditions:
            return FALSE
        if others:
            inner = dict(box)
            for part in conditions:
                if type(part) is FeatureTest:
                    inner[part.feature] = meet(inner.get(part.feature, part.cuts), part.cuts)
            beside = known.union(others) if len(others) > 1 else known
            new = tuple(_beside(part, inner, known, beside) for part in others)
        else:
            new = others
        before, formula = formula, all_of((*conditions, *new))
        # A part that has come down to conditions tells more about the others.
        if formula is before or not any(type(part) is not Complement for part in new if part is not TRUE):
            break
    return formula


def _beside(part: Formula, box: Box, known: frozenset[Formula], siblings: frozenset[Formula]) -> Formula:
    """One part of a conjunction, given the others. They may stand in for its subformulas, but not for itself."""
    if part in known or ~part in known:
        return TRUE if part in known else FALSE
    return part if part.size > SHARED_SIZE else _in_context(part, box, siblings, top=True)


def _merged(formula: Formula) -> Formula:
    """Without the exceptions that lie inside others, and with those that differ in one feature joined."""
    while type(formula) is And:
        boxes = {part: frozenset(part.parts[0].parts) for part in formula.parts if _is_box_exception(part)}
        by_condition: dict[Formula, list[frozenset[Formula]]] = defaultdict(list)
        alike: dict[tuple[int, Feature], Formula] = {}
        new: dict[Formula, Formula] = {}
        for part in sorted(boxes, key=lambda each: each.size):
            box, conditions = boxes[part], part.parts[0].parts
            if any(any(map(box.issuperset, by_condition[each])) for each in conditions):
                new[part] = TRUE
                continue
            by_condition[min(conditions, key=lambda each: len(by_condition[each]))].append(box)
            total = sum(map(id, conditions))  # Stands for the set, and is checked when it matches.
            for each in conditions:
                other = alike.setdefault((total - id(each), each.feature), part)  # pyright: ignore[reportAttributeAccessIssue]
                if other is not part and other not in new and box - boxes[other] == {each} and other.size == part.size:
                    (theirs,) = boxes[other] - box
                    new[other], new[part] = ~all_of(each | theirs if one is each else one for one in conditions), TRUE
                    break
        if not new:
            break
        formula = all_of(new.get(part, part) for part in formula.parts)
        if any(type(part) is FeatureTest for part in new.values()):
            formula = _in_context(formula, {}, frozenset(), top=True)
    return formula


def _is_box_exception(part: Formula) -> bool:
    return (
        type(part) is Complement and part.depth == 2 and all(type(each) is FeatureTest for each in part.parts[0].parts)
    )


def _rewritten(formula: Formula) -> Formula:
    """The shortest of the formula, a cover of it by boxes, and a cover of its exceptions, if it has few cells."""
    conditions = [part for part in conjuncts(formula) if type(part) is FeatureTest]
    rest = conjuncts(formula)[len(conditions) :]
    if len(rest) == 1 and rest[0].depth <= 2:
        return formula
    leaves: list[Formula] = []
    features: set[object] = set()
    for part in rest:
        leaves += (node for node in nodes([part]) if not node.parts)
        features.update(getattr(leaf, "feature", leaf) for leaf in leaves)
        if 2 ** len(features) > MAX_CELLS:
            return formula
    if sum(part.size for part in rest) - len(features) <= len(features) // 4:  # Too few repeats to gain from.
        return formula
    cells = Cells(leaves + [part for part in conditions if part.feature in features])
    if cells.count > MAX_CELLS:
        return formula
    outer = all_of(part for part in conditions if part.feature not in features)
    inside = cells.table(all_of([*(part for part in conditions if part.feature in features), *rest]))
    if not inside:
        return FALSE
    frame = [{cell for cell, mask in enumerate(masks) if mask & inside} for masks in cells.masks]
    outside = cells.mask(frame) & ~inside
    around = outer & cells.formula(frame)
    for wanted, barred in ((outside, inside), (inside, outside)):
        if (boxes := cells.cover(wanted, barred, formula.size)) is not None:
            cover = any_of(map(cells.formula, boxes))
            candidate = _in_context(around & (cover if wanted is inside else ~cover), {}, frozenset(), top=True)
            formula = candidate if candidate.size < formula.size else formula
    return formula


class Cells:
    """The regions on which some leaves keep their truth, as the bits of an integer. `Listed` is a two-valued axis."""

    def __init__(self, leaves: list[Formula]) -> None:
        self.axes: dict[Feature | Listed, list[float]] = {**thresholds(leaves)}
        self.axes.update((leaf, [0, 1, 2]) for leaf in leaves if type(leaf) is Listed)
        self.count = math.prod(len(cuts) - 1 for cuts in self.axes.values())
        self.full, self.masks, self.strides, stride = 0, [], [], 1
        if self.count <= MAX_CELLS:
            self.full = (1 << self.count) - 1
            for cuts in self.axes.values():
                period = stride * (len(cuts) - 1)
                first = self.full // ((1 << period) - 1) * ((1 << stride) - 1)
                self.masks.append([first << stride * cell for cell in range(len(cuts) - 1)])
                self.strides.append(stride)
                stride = period

    def table(self, formula: Formula) -> int:
        masks = dict(zip(self.axes, self.masks, strict=True))

        def leaf(node: FeatureTest | Listed) -> int:
            if isinstance(node, Listed):
                return masks[node][1]
            cells = zip(self.axes[node.feature], masks[node.feature], strict=False)
            return reduce(or_, (mask for low, mask in cells if holds(node.cuts, low)), 0)

        return evaluate(formula, leaf, self.full, {})

    def mask(self, box: list[set[int]]) -> int:
        sides = (reduce(or_, (masks[cell] for cell in side)) for masks, side in zip(self.masks, box, strict=True))
        return reduce(and_, sides, self.full)

    def formula(self, box: list[set[int]]) -> Formula:
        return all_of(self._sides(box))

    def _sides(self, box: list[set[int]]) -> Iterator[Formula]:
        for (axis, cuts), side in zip(self.axes.items(), box, strict=True):
            if isinstance(axis, Feature):
                yield condition(axis, of_spans(span for cell, span in enumerate(pairwise(cuts)) if cell in side))
            elif len(side) == 1:
                yield axis if 1 in side else ~axis

    def cover(self, wanted: int, barred: int, most: int) -> list[list[set[int]]] | None:
        """Boxes, none of them spare or able to grow, that hold all the wanted cells and no barred one."""
        boxes, left = [], wanted
        while left:
            if len(boxes) > most:
                return None
            boxes.append(self._grown(lowest(left), barred))
            left &= ~boxes[-1][1]
        for box in sorted(boxes, key=lambda box: box[1].bit_count()):
            if not wanted & ~reduce(or_, (other[1] for other in boxes if other is not box), 0):
                boxes.remove(box)
        return [sides for sides, _ in boxes]

    def _grown(self, start: int, barred: int) -> tuple[list[set[int]], int]:
        box = [{start // stride % len(masks)} for stride, masks in zip(self.strides, self.masks, strict=True)]
        sides = [masks[min(side)] for masks, side in zip(self.masks, box, strict=True)]
        for whole_axis in (True, False):  # Dropping a condition shortens the rule more than widening one does.
            for at, (axis, masks) in enumerate(zip(self.axes, self.masks, strict=True)):
                threat = reduce(and_, sides[:at] + sides[at + 1 :], barred)
                if threat and whole_axis:
                    continue
                free = {cell for cell, mask in enumerate(masks) if not mask & threat}
                if isinstance(axis, Feature) and axis.numeric:  # One stretch reads better than several.
                    blocked = [cell for cell in range(-1, len(masks) + 1) if cell not in free]
                    free = next(set(range(a + 1, b)) for a, b in pairwise(blocked) if a < min(box[at]) < b)
                box[at], sides[at] = free, reduce(or_, (masks[cell] for cell in free))
        return box, reduce(and_, sides)
