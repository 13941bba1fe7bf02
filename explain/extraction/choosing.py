"""Which of the rules that were found to keep."""

import numpy as np

from ...kb.bit_sets import as_bits
from ...kb.revision.points import Points
from .extracted import Explanation


def without_spares(found: list[Explanation], points: Points) -> list[Explanation]:
    """Leave out each rule whose rows the others cover. The widest comes first."""
    found = sorted(found, key=lambda each: -each.rows)
    covers = [points.cover(each.rule.body) for each in found]
    wider = [0]
    for cover in covers:
        wider.append(wider[-1] | cover)
    kept, narrower = [], 0
    for place in reversed(range(len(found))):
        if covers[place] & ~(wider[place] | narrower):
            kept.append(found[place])
            narrower |= covers[place]
    return kept[::-1]


def most_telling(found: list[Explanation], points: Points, labels: np.ndarray, count: int) -> list[Explanation]:
    """Each next rule covers the greatest share of a class that is still open, so that a rare class is not left out."""
    names = labels.astype(str)
    sizes = {name: as_bits(names == name).bit_count() for name in np.unique(names).tolist()}
    kept, covered = [], 0

    def gain(each: Explanation) -> float:
        return (points.cover(each.rule.body) & ~covered).bit_count() / sizes[min(each.rule.head)]

    while len(kept) < count and gain(best := max(found, key=gain)):
        kept.append(best)
        covered |= points.cover(best.rule.body)
    return sorted(kept, key=lambda each: -each.rows)
