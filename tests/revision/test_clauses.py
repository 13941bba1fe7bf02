"""Searches that are too hard for one short call to the solver."""

from itertools import combinations

import pytest

from advisee.dialogue.serving.limits import Interrupted, within
from advisee.kb.revision import Feature, all_of, any_of
from advisee.kb.revision.tseitin import Tseitin


def pigeons(count, holes):
    sits = [[Feature.of(f"p{one} h{hole}", "ny").is_("y") for hole in range(holes)] for one in range(count)]
    apart = (~(one[hole] & other[hole]) for one, other in combinations(sits, 2) for hole in range(holes))
    return all_of([*map(any_of, sits), *apart])


def test_a_long_search_ends_with_the_right_answer():
    clauses = Tseitin()
    assert clauses.find([pigeons(8, 7)]) is None
    assert clauses.find([pigeons(7, 7)])


def test_a_time_limit_stops_a_search_that_would_take_hours():
    with pytest.raises(Interrupted):
        within(0.3, Tseitin().find, [pigeons(14, 13)])
