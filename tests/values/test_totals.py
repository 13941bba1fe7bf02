import pytest

from advisee.dialogue import Assistant
from advisee.grammar import load_policy

BAGS = (
    "Bag 1 is heavy. Bag 2 is heavy. Bag 3 is not heavy. "
    "Bag 1's weight is 3 kg. Bag 2's weight is 4 kg. Bag 3's weight is 1 kg."
)


@pytest.mark.parametrize(
    ("phrase", "value", "unit"),
    [
        ("the number of bags that are heavy", 2, ""),
        ("the total weight of the bags that are heavy", 7, " kg"),
        ("the lowest weight of the bags that are heavy", 3, " kg"),
    ],
)
def test_a_relative_clause_says_what_is_counted(phrase, value, unit):
    assert Assistant().say(f"The load is {phrase}. {BAGS} What is the load?").value == value
    for limit, answer in ((value, "yes"), (value + 1, "unknown")):
        assert Assistant().say(f"Ring if {phrase} is at least {limit}{unit}. {BAGS} Should you ring?").answer == answer


@pytest.mark.parametrize(("citizen", "eligible"), [(True, True), (False, None)])
def test_a_list_fills_a_role_that_is_counted(tmp_path, citizen, eligible):
    rule = "A person is eligible if the number of their parents who are citizens is at least 1."
    (path := tmp_path / "p.advice").write_text(rule, encoding="utf-8")
    assert load_policy(path).decide({"parents": [{"citizen": False}, {"citizen": citizen}]})["eligible"] is eligible


@pytest.mark.parametrize("phrase", ["the minimum fee of $5", "the total of $20", "the maximum of 3 credits"])
def test_a_figure_after_a_word_of_totals_is_not_what_is_summed(phrase):
    said = f"Charge {phrase} if the order is small. The order is small. Should you charge {phrase}?"
    assert Assistant().say(said).answer == "yes"


@pytest.mark.parametrize("condition", ["the total is of interest", "the maximum consists of fees"])
def test_a_verb_after_a_word_of_totals_is_not_what_is_summed(condition):
    assert not Assistant().say(f"Ring if {condition}.").refused
