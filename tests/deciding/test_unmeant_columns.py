"""Columns that look as if they said something, and do not."""

import polars as pl
import pytest

from advisee.grammar import load_policy
from advisee.kb.errors import AdviseeError


def policy_of(folder, text):
    (path := folder / "p.advice").write_text(text)
    return load_policy(path)


def test_a_name_for_the_row_denies_no_conclusion(tmp_path):
    policy = policy_of(
        tmp_path,
        "The claim is late if the delay is over 30.\nApprove the claim.\nNever approve the claim if the claim is late.",
    )
    assert policy.decide({"claim": "A1", "delay": 45})["approve the claim"] is False
    decided = policy.decide(pl.DataFrame({"Claim": ["A1", "A2", "late"], "Delay": [45, 3, 3]}))
    assert decided["approve the claim"].to_list() == ["no", "yes", "no"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("The deadline is 1 month after the end date.", "end date"),
        ("The deadline is the end date plus the grace period.", "end date"),
        ("The deadline is 30 days after the start.", "start"),
        ("The stay is the number of days from the start to the end.", "start"),
    ],
)
def test_a_serial_number_is_no_date(tmp_path, text, name):
    with pytest.raises(AdviseeError, match="is not a date"):
        policy_of(tmp_path, text).decide({name: 46740})


def test_years_are_counted_between_numbers_that_are_named_as_years(tmp_path):
    policy = policy_of(tmp_path, "The term is the number of years between the first year and the last year.")
    assert policy.decide({"first year": 2020, "last year": 2024}) == {"term": 4}


@pytest.mark.parametrize("condition", ["it is after sunset", "Al joined in the last 30 days", "it will rain"])
def test_a_condition_with_its_own_column_needs_none_for_what_could_work_it_out(tmp_path, condition):
    decided = policy_of(tmp_path, f"Ring if {condition}.").decide(pl.DataFrame({condition: [True, False]}))
    assert decided["ring"].to_list() == ["yes", None]
