"""A row gets the answer that stating its facts in the dialogue gets."""

import datetime
import json
import random
from contextlib import suppress
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

from advisee.dialogue import Assistant
from advisee.grammar.files.document import Document
from advisee.kb.deciding.needs import Truth
from advisee.kb.deciding.series import row_values
from advisee.kb.errors import AdviseeError

CASES = Path(__file__).parent.parent / "cases" / "english.jsonl"
ANSWERS = {True: "yes", False: "no", None: "unknown"}


@pytest.mark.parametrize(
    ("advice", "values", "facts", "question", "expected"),
    [
        (
            "Ring if there is a call and I am at home.",
            {"there is a call": True, "I am at home": True},
            "There is a call. I am at home.",
            "Should you ring?",
            True,
        ),
        ("Ring if the weight is over 20 kg.", {"Weight (lb)": 40}, "The weight is 40 lb.", "Should you ring?", None),
        ("Ring if the weight is over 20 kg.", {"Weight (lb)": 50}, "The weight is 50 lb.", "Should you ring?", True),
        (
            "Ring if the due date is on a weekend.",
            {"due date": "2027-01-02"},
            "The due date is 2 January 2027.",
            "Should you ring?",
            True,
        ),
        (
            "Ring if a parent arrives after 6pm.",
            {"parent arrives at": "18:20"},
            "A parent arrives at 18:20.",
            "Should you ring?",
            True,
        ),
        (
            "Ring if the category is travel and the trip is not a commute.",
            {"category": "travel"},
            "The category is travel.",
            "Should you ring?",
            None,
        ),
        (
            "Ring if there is a call.\nDo not ring if a call is urgent.",
            {"call": True, "the call is urgent": True},
            "There is a call. The call is urgent.",
            "Should you ring?",
            False,
        ),
        (
            "Ventilate if the air is stale, except when there is a storm.",
            {"air_is_stale": True, "storm": True},
            "The air is stale. There is a storm.",
            "Should you ventilate?",
            None,
        ),
        (
            "Notify me when Raj emails Mia.\nNotify me when it rains.",
            {"Mia emails Raj": True, "it rains": False},
            "Mia emails Raj. It is not raining.",
            "Should you notify me?",
            None,
        ),
        (
            "Lay dust sheets if the carpet is new.",
            {"carpet is new": True},
            "The carpet is new.",
            "Should you lay dust sheets?",
            True,
        ),
        (
            "Any expense over $1,000 needs approval.",
            {"expense": "$1,500"},
            "The dinner is an expense. The dinner is $1,500.",
            "Does the dinner need approval?",
            True,
        ),
        (
            "Heat if the temperature of the room is below 18 degrees.",
            {"room_temperature": 17.5},
            "The temperature of the room is 17.5 degrees.",
            "Should you heat?",
            True,
        ),
        (
            "Deploy.\nNever deploy on Fridays.",
            {"date": datetime.date(2027, 1, 1)},
            "It is Friday.",
            "Should you deploy?",
            False,
        ),
        (
            "Ring.\nDo not ring between 10 pm and 6 am.",
            {"time": datetime.time(23, 30)},
            "It is 11:30 pm.",
            "Should you ring?",
            False,
        ),
    ],
)
def test_a_row_is_decided_as_in_the_dialogue(advice, values, facts, question, expected):
    assistant, policy = Assistant(), Document(advice).policy
    assert not any(assistant.say(each).refused for each in (*advice.split("\n"), facts))
    assert assistant.say(question).answer == ANSWERS[expected]
    assert list(policy.decide(values).values()) == [expected]
    assert (policy.decide(pl.DataFrame([values]), unknown=True).row(0)[-1] or "unknown") == ANSWERS[expected]


def test_rows_agree_with_the_general_rules_on_the_shared_cases():
    """A row runs on rules without variables; `infer` keeps them, and is what the dialogue calls."""
    rng, decided = random.Random(0), 0
    for case in map(json.loads, CASES.read_text(encoding="utf-8").splitlines()):
        advice = []
        for sentence in case["say"]:
            with suppress(AdviseeError):
                advice += [sentence] * bool(Document(sentence).pieces)
        policy = Document("\n".join(advice)).policy
        form = policy.form(policy.form(()).missing)
        kinds = [fact for fact in form.given if fact.predicate.startswith("_ be ")]
        for _ in range(4):
            row = {
                name: rng.choice([True, True, False, None]) if type(field) is Truth else None
                for name, field in form.fields.items()
            }
            found = form.decide(row)
            assert found == form.answers_in(policy.infer([*form.facts(row), *kinds])), (advice, row)
            decided += any(each is not None for each in found.values())
    assert decided > 100


def test_a_row_may_contradict_a_standing_fact():
    policy = Document("Ring if I am at home.\nRemember that I am at home.").policy
    assert policy.wording.standing
    cells = [True, False, None]
    assert [policy.decide({"I am at home": each})["ring"] for each in cells] == [True, None, True]
    assert policy.decide(pl.DataFrame({"I am at home": cells}))["ring"].to_list() == ["yes", None, "yes"]


@pytest.mark.parametrize("kind", [str, datetime.datetime.fromisoformat])
def test_a_timestamp_gives_the_day_and_the_time(kind):
    policy = Document("Ring after 10 pm on Fridays.").policy
    cells = [*map(kind, ["2027-01-01 23:00", "2027-01-01 21:00", "2027-01-02 23:00"]), None]
    assert [policy.decide({"timestamp": each})["ring"] for each in cells] == [True, None, None, None]
    frame = pl.DataFrame({"timestamp": cells})
    assert policy.decide(frame)["ring"].to_list() == ["yes", None, None, None]
    assert [policy.decide(row)["ring"] for row in row_values(policy.form(frame.columns), frame)][:2] == [True, None]


def test_a_category_tells_which_rule_is_about_the_row():
    policy = Document("Reimburse meals.\nNever reimburse taxis.\nNever reimburse meals over $50.").policy
    claims = pl.DataFrame({"category": ["meal", "Taxis", "meal", "hotel"], "amount": [20, 20, 60, 20]})
    assert policy.decide(claims)["reimburse"].to_list() == ["yes", "no", "no", None]


def test_text_in_a_frame_reads_as_in_a_comma_separated_file():
    policy = Document("Approve if the income is above $40,000.").policy
    incomes = {"income": ["$50,000", "$39,000"]}
    assert policy.decide(pl.DataFrame(incomes))["approve"].to_list() == ["yes", None]
    assert policy.decide(pd.DataFrame(incomes))["approve"].notna().to_list() == [True, False]
    assert policy.decide({"income": "$50,000"}) == {"approve": True}


@pytest.mark.parametrize("nothing", [None, "", " ", float("nan"), pd.NA, pd.NaT])
def test_nothing_is_unknown(nothing):
    policy = Document("Ring if I am not busy.\nBuzz if the volume is below 3.").policy
    assert policy.decide({"I am busy": nothing, "volume": nothing}) == {"ring": None, "buzz": None}


def test_forms_share_what_does_not_depend_on_their_names():
    policy = Document("Approve an applicant who is employed.\nDo not approve an applicant who is bankrupt.").policy
    one, other = policy.form(["employed"]), policy.form(["bankrupt", "id"])
    assert one.heads is other.heads
    assert (one.missing, other.missing) == (["the applicant is bankrupt"], ["the applicant is employed"])


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"raining": "perhaps"}, '"raining" is not yes or no'),
        ({"temperature": "warm"}, "is not a number"),
        ({"temperature": "3 kg"}, "cannot be compared"),
        ({"raining": True, "temprature": 3}, "very like it"),
        ({"Is_Raining": True, "is raining!": True, "IS-RAINING": True}, "both stand for"),
        ({"colour": "red"}, "No name matches"),
    ],
)
def test_bad_values_are_named(values, message):
    with pytest.raises(AdviseeError, match=message):
        Document("Stay in if it is raining or the temperature is below 5 degrees.").policy.decide(values)
