"""A column's numbers fall in the cells that each would by itself."""

import random
from fractions import Fraction

import pytest

from advisee.kb.deciding.rationals import Rationals
from advisee.kb.deciding.scale_cells import scale_cells
from advisee.kb.engine.comparisons import Thresholds
from advisee.kb.logic.ranges import Range

TINY = Fraction(1, 10**20)


@pytest.mark.parametrize("more", [[], [10**30, -(10**30)], [Fraction(7, 2)], [3 + TINY]], ids=str)
def test_whole_numbers_are_looked_up_and_others_searched(more):
    rng = random.Random(0)
    for count in (2, 12, 200):
        limits = [Fraction(rng.randrange(-60, 60), 2) + rng.choice([0, 0, TINY, -TINY]) for _ in range(count)]
        cells = Thresholds([Range.of(">", each) for each in (3, *limits)], "")
        numbers = [*range(-35, 35), *more]
        values = Rationals.of(numbers)
        assert scale_cells(cells, values.floats(), lambda values=values: values).tolist() == [*map(cells.of, numbers)]
