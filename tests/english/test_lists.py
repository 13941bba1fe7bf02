"""Lists as people write them, under a lead-in."""

import pytest
from asking import answers

from advisee.dialogue import Assistant

SITUATIONS = [f"{each} Should you ring?" for each in ("Al is rich.", "Al is rich. Al is tall.")]


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ("Ring if:\n- Al is rich, or\n- Al is tall", ["yes", "yes"]),
        ("Ring if:\n- Al is rich; and\n- Al is tall.", ["unknown", "yes"]),
        ("Ring if Al:\n- is rich, and\n- is tall", ["unknown", "yes"]),
        ("Ring if Al is any of these:\n- rich\n- tall", ["yes", "yes"]),
        ("Ring if Al is either:\n- rich\n- tall", ["yes", "yes"]),
        ("Ring if any two of these hold:\n- Al is rich\n- Al is tall\n- Al is old", ["unknown", "yes"]),
        ("Ring if exactly one of these holds:\n- Al is rich\n- Al is tall", ["yes", "unknown"]),
        ("If Al is tall:\n- close the window\n- ring", ["unknown", "yes"]),
    ],
)
def test_a_list_means_what_its_links_say(block, expected):
    assert answers(block, *SITUATIONS) == expected


@pytest.mark.parametrize("lead", ["Ring if:\n- Al is rich", "Ring if all of these hold:\n- Al is rich, or"])
def test_a_list_has_to_say_all_or_any(lead):
    assert "all or any" in Assistant().say(f"{lead}\n- Al is tall").text


def test_where_three_hold_two_do():
    block = "Ring if two of these hold:\n- Al is rich\n- Al is tall\n- Al is old"
    assert answers(block, "Al is rich. Al is tall. Al is old. Should you ring?") == ["yes"]
