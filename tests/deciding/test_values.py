"""Values that are worked out, categories and gaps are the same in a dialogue, a dict, a frame and a file."""

import json
import pickle
import random
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

from advisee.dialogue import Assistant
from advisee.grammar.files.document import Document
from advisee.kb.deciding import frames
from advisee.kb.deciding.frames import Decider
from advisee.kb.engine import decision_list
from advisee.kb.errors import AdviseeError

FIGURES = """\
Ship the order.
Do not ship the order if the weight is over 30 kg and the country is not US.
Never ship the order if the country is NA and the price is over $500.
Insure the order if the price is over $100, unless the weight is under 2 kg.
The fee is $5 if the weight is at most 2 kg.
Otherwise, the fee is $12.50 if the country is US, and $20 otherwise.
The priority is high if the order is urgent.
"""
ARITHMETIC = (
    FIGURES
    + """\
The total is the price plus the fee.
The total is reduced by 10% if the order is urgent and the price is over $100.
Call the customer if the total is over $300.
"""
)
QUESTIONS = {
    "ship the order": "Should you ship the order?",
    "insure the order": "Should you insure the order?",
    "call the customer": "Should you call the customer?",
    "fee": "What is the fee?",
    "priority": "What is the priority?",
    "total": "What is the total?",
}
CHOICES = {
    "weight": [1, 2, 2.5, 30, 45, None],
    "country": ["US", "NA", "NO", None],
    "price": [19.99, 100, 320, 750.5, None],
    "urgent": [True, False, None],
}


def said(row):
    facts = {
        "weight": f"The weight is {row['weight']} kg.",
        "country": f"The country is {row['country']}.",
        "price": f"The price is ${row['price']}.",
        "urgent": f"The order is {'' if row['urgent'] else 'not '}urgent.",
    }
    return " ".join(["New situation.", *(fact for name, fact in facts.items() if row[name] is not None)])


def as_cell(answer):
    if isinstance(answer, list):
        return "; ".join(answer) or None
    return ("no", "yes")[answer] if type(answer) is bool else float(answer) if type(answer) is Decimal else answer


@pytest.mark.parametrize("text", [FIGURES, ARITHMETIC], ids=["figures", "arithmetic"])
def test_every_path_agrees_with_the_dialogue(text, advisee, tmp_path):
    rng, assistant, policy = random.Random(5), Assistant(), Document(text).policy
    assert not assistant.say(text).refused
    rows = [{"id": str(place)} | {name: rng.choice(each) for name, each in CHOICES.items()} for place in range(60)]
    reports = [policy.decide(row, rules=True) for row in rows]
    for row, report in zip(rows, reports, strict=True):
        assert not assistant.say(said(row)).refused
        replies = {name: assistant.say(question) for name, question in QUESTIONS.items() if name in report}
        expected = {name: {"yes": True, "no": False}.get(each.answer, each.value) for name, each in replies.items()}
        assert policy.decide(row) == expected == {name: report[name] for name in expected}, row
        assert bool(report["assumed"]) == any("This assumes" in each.text for each in replies.values()), row
    assuming = sum(bool(each["assumed"]) for each in reports)
    assert 5 < assuming < 55

    frame, cells = pl.DataFrame(rows), [{name: as_cell(each) for name, each in own.items()} for own in reports]
    assert policy.decide(frame, rules=True).drop(frame.columns).to_dicts() == cells
    by_pandas = policy.decide(pd.DataFrame(rows), rules=True).drop(columns=frame.columns).astype(object)
    assert by_pandas.where(by_pandas.notna(), None).to_dict("records") == cells
    (file := tmp_path / "p.advice").write_text(text)
    frame.write_csv(table := tmp_path / "in.csv")
    for options in (["--rules"], []):
        summary = json.loads(advisee("decide", file, table, "-o", tmp_path / "out.parquet", "--json", *options).out)
        found = pl.read_parquet(tmp_path / "out.parquet").drop(frame.columns)
        assert found.to_dicts() == [{name: each[name] for name in found.columns} for each in cells]
        assert (summary["assuming"], summary["units"]["fee"]) == (assuming, "USD")


def decided(text, values, **options):
    """The answers for a dict, which a frame of that one row must share."""
    policy = Document(text).policy
    answers = policy.decide(values, **options)
    row = policy.decide(pl.DataFrame([values]), unknown=True, **options).row(0, named=True)
    for name, answer in answers.items():
        assert row[name] == (list(map(as_cell, answer)) if isinstance(answer, list) else as_cell(answer))
    return answers


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("The tax is 8.25% of the price.", {"price": "$19.99"}, Decimal("1.649175")),
        ("The fee is $1 if it is cold.", {"cold": True}, 1),
        ("The due date is 30 days after the invoice date.", {"invoice_date": "2027-01-15"}, date(2027, 2, 14)),
        ("The deadline is 15 minutes after the payment time.", {"payment time": "11:50 pm"}, time(0, 5)),
        (
            "The stay is the exit time minus the entry time.",
            {"entry time": datetime(2027, 1, 1, 17), "exit time": "2027-01-02 18:00"},
            1500,
        ),
        ("The wait is 30 minutes.\nThe wait is 2 hours if it is raining.", {"raining": True}, 120),
        ("The allowance is $0.50 per mile.", {"trip (km)": 16.09344}, 5),
        ("Admit the guest if the guest is at least 18.", {"date of birth": "2009-03-01", "date": "2027-03-01"}, True),
        ("Admit the guest if the guest is at least 18.", {"dob": "2009-03-01", "date": "2027-02-28"}, None),
        ("Reward the clerk if the clerk has 30 or more years of service.", {"clerk": {"years_of_service": 30}}, True),
        ('Flag the order if the code starts with "CT".', {"code": "ct-100"}, True),
        ("Ship the order if the status is not cancelled.", {"status": "#N/A"}, None),
        ("Ship the order if the country is NA.", {"country": "NA"}, True),
        ("Ship the order if the weight is under 5 kg.", {"weight": "NULL"}, None),
        ('Give the unit if the blood type is "O-".', {"blood type": "O+"}, None),
        ("Ring if the delay is above 2 hours.", {"delay": timedelta(minutes=121)}, True),
        ("Ring if the score is above 80.", {"score": "85%"}, True),
        ("For premium customers, the fee is $5.\nOtherwise, the fee is $9.", {"customer type": "basic"}, 9),
        ("For premium customers, the fee is $5.\nOtherwise, the fee is $9.", {"customer type": "Premium"}, 5),
        ("For members, the fee is $5.\nOtherwise, the fee is $9.", {"member": False}, 9),
        ("Ring if the country is US.", {"order": {"address": {"country": "US"}}}, True),
        (
            "Ship the order.\nDo not ship the order if an item is hazardous.",
            {"items": [{"hazardous": False}, {"hazardous": True}]},
            False,
        ),
    ],
)
def test_one_value(text, values, expected):
    (answer,) = decided(text, values).values()
    assert (answer, type(answer)) == (expected, type(expected))


def test_one_column_gives_a_category_and_a_kind():
    text = "Ring if the category is travel.\nBuzz if the category is a luxury."
    assert decided(text, {"category": "Travel"}) == {"ring": True, "buzz": None}
    assert decided(text, {"category": "luxury"}) == {"ring": None, "buzz": True}


@pytest.mark.parametrize(
    ("value", "expected"),
    [(np.float32(0.1), None), (np.float32(0.11), True), (np.int8(1), True), (np.float64("nan"), None)],
)
def test_numpy_numbers_are_the_decimals_that_they_print_as(value, expected):
    policy = Document("Ring if the level is above 0.1.").policy
    assert [policy.decide({"level": value})["ring"] for _ in range(2)] == [expected] * 2


def test_numpy_durations_keep_their_unit():
    policy = Document("Ring if the delay is above 2 hours.").policy
    delays = [np.timedelta64(5, "m").astype("m8[ns]"), np.timedelta64(3, "h")]
    assert [policy.decide({"delay": each})["ring"] for each in delays] == [None, True]


BAGS = """\
A bag is heavy if its weight is over 23 kg.
The load is the sum of the weights of all bags.
The fee is $10 times the number of bags plus $65 times the number of heavy bags.
"""


def test_a_list_is_summed_counted_and_answered_item_by_item():
    found = decided(BAGS, {"trip": {"bags": [{"weight": 24.5}, {"weight": 10.0}]}})
    assert found == {"the bag is heavy": [True, None], "load": Decimal("34.5"), "fee": 85}
    assert decided(BAGS, {"bags": []}) == {"the bag is heavy": [], "load": 0, "fee": 0}
    found = Document(BAGS).policy.decide({"bags": [{"weight": 24}, {}]}, rules=True)
    assert (found["load"], found["fee"], found["missing"]) == (None, None, ["bag 2's weight"])


@pytest.mark.parametrize(
    ("text", "values", "message"),
    [
        (BAGS, {"luggage": [{"weight": 3}]}, 'No rule counts or sums over "luggage"'),
        (BAGS, {"bags": [{"weight": 3}, {"weight": "big"}]}, "Bag 2: .* is not a number"),
        (
            "A person is eligible if they are young and any of their parents is a citizen.",
            {"young": True, "parents": [{"citizen": True}]},
            "the number of parents that",
        ),
        (BAGS, {"bags": [{"wieght": 3}]}, "very like it"),
        ("Serve the dish if the allergen is not peanut.", {"allergen": ["peanut"]}, "several values"),
        ("Ring if the amount is under $100.", {"amount": 90, "currency": "GBP"}, "is not USD"),
        ("Ring if the amount is under $100.", {"amount": 10**5000}, "more than 100 digits"),
        ("Ring if the margin is at least 0.25.", {"margin": "3%"}, "is a percentage"),
        ("Ring if the status is open.", {"status": "#DIV/0!"}, "spreadsheet's error"),
        ("The tax is 5% of the price.", {"price": "plenty"}, "is not a number"),
        ("Ring if the receipt is attached and it is cold.", {"reciept_attached": 0, "cold": 1}, "very like it"),
    ],
    ids=range(11),
)
def test_bad_values_are_refused(text, values, message):
    with pytest.raises(AdviseeError, match=message):
        Document(text).policy.decide(values)


SHARE = "The share is the bill divided by the number of guests.\nThe total is the bill plus $5."


@pytest.mark.parametrize(
    ("values", "answers", "fault"),
    [
        ({"bill": 90, "guests": 0}, {"share": None, "total": 95}, "Rule 1 .* divides by zero"),
        ({"bill": "€90", "guests": 3}, {"share": 30, "total": None}, "Rule 2 .* USD cannot be converted to EUR"),
    ],
)
def test_a_fault_names_the_rule_and_gives_no_number(values, answers, fault):
    policy = Document(SHARE).policy
    with pytest.warns(UserWarning, match=fault):
        assert policy.decide(values) == answers
    with pytest.warns(UserWarning, match=f"Row 1: {fault}"):
        assert policy.decide(pl.DataFrame([values])).select("share", "total").row(0, named=True) == answers


def test_later_batches_keep_their_row_numbers_and_their_types(monkeypatch):
    monkeypatch.setattr(frames, "BATCH", 2)
    policy = Document("The due date is 30 days after the invoice date.").policy
    found = policy.decide(pl.DataFrame({"invoice date": [None, None, "2027-01-01"]}))
    assert found["due date"].to_list() == [None, None, date(2027, 1, 31)]
    with pytest.warns(UserWarning, match="Row 4: "):
        Document(SHARE).policy.decide(pl.DataFrame({"bill": [9, 9, 9, 9], "guests": [1, 2, 3, 0]}))


def test_a_file_keeps_the_type_that_only_a_later_batch_shows(advisee, tmp_path, monkeypatch):
    monkeypatch.setattr("advisee.kb.tables.table.BATCH_ROWS", 2)
    (file := tmp_path / "p.advice").write_text("The deadline is 15 minutes after the payment time.")
    (table := tmp_path / "t.csv").write_text("id,payment time\n1,\n2,\n3,9:50\n")
    for name in ("out.parquet", "out.csv"):
        assert advisee("decide", file, table, "-o", tmp_path / name).status == 0
    assert pl.read_parquet(tmp_path / "out.parquet")["deadline"].to_list() == [None, None, time(10, 5)]
    assert (tmp_path / "out.csv").read_text().endswith("3,9:50,10:05:00\n")


def test_a_stated_value_beats_the_rules_that_give_it():
    policy = Document("The cap is $50.\nRing if the price is above the cap.").policy
    found = policy.decide(pl.DataFrame({"price": [60, 60], "cap": [70.5, None]}))
    assert found.select("ring", "cap (decided)").rows() == [(None, 70.5), ("yes", 50)]


def test_a_form_pickles_after_use():
    form = Document(FIGURES).policy.form(CHOICES)
    frame = pl.DataFrame({name: each[:3] for name, each in CHOICES.items()}, strict=False)
    expected = Decider(form)(frame)
    assert form.direct
    assert Decider(pickle.loads(pickle.dumps(form)))(frame).equals(expected)


def test_dask_gives_numbers():
    import dask.dataframe as dd

    frame = pd.DataFrame({"bill": ["1.500", "2,5", "10", "20"], "guests": [2, 1, 4, 8]})
    found = Document(SHARE).policy.decide(dd.from_pandas(frame, npartitions=4)).compute(scheduler="synchronous")
    assert found["share"].to_list() == [750, 2.5, 2.5, 2.5]


def test_the_command_writes_plain_numbers_and_leaves_blank_rows(advisee, tmp_path):
    (file := tmp_path / "p.advice").write_text(SHARE + "\nSend the bill.")
    (table := tmp_path / "t.csv").write_text("bill;guests\n90;4\n;\n10;0\n")
    out = advisee("decide", file, table, "-o", table).out
    assert table.read_text().splitlines()[1:] == ["90;4;yes;22,5;95", ";;;;", "10;0;yes;;15"]
    assert "Row 4: Rule 1 cannot be worked out: it divides by zero." in out
    assert "the bill (90) divided by" in advisee("decide", file, table, "--explain", 2).out


def test_infer_gives_the_values(advisee, tmp_path):
    (file := tmp_path / "p.advice").write_text(SHARE)
    facts = "The bill is $10.50. The number of guests is 0."
    assert advisee("infer", file, facts).out.splitlines() == [
        "the total is $15.50",
        "Rule 1 cannot be worked out: it divides by zero.",
    ]
    assert json.loads(advisee("infer", file, facts, "--json").out)["values"] == {"total": 15.5}


@pytest.mark.parametrize("as_frame", [False, True])
def test_a_missing_value_is_traced_through_any_number_of_definitions(as_frame):
    policy = Document(
        "The client is adult if the age is at least 18 and the client is registered.\n"
        "The client is eligible if the client is adult.\n"
        "Approve the loan if the client is eligible and the income is over 100."
    ).policy
    rows = [{"age": None, "income": None, "registered": each} for each in (True, False)]
    if as_frame:
        found = policy.decide(pl.DataFrame(rows), rules=True)["missing"].to_list()
    else:
        found = ["; ".join(policy.decide(row, rules=True)["missing"]) or None for row in rows]
    assert found == ["age; income", None]


def test_nothing_is_missing_for_a_rule_that_a_concluded_value_rules_out():
    policy = Document("The fee is 1 if it is raining.\nRing if the fee is over 1 and the weight is over 4.").policy
    assert policy.decide({"raining": True, "weight": None}, rules=True)["missing"] == []


@pytest.mark.parametrize("seed", range(12))
def test_the_compiled_program_finds_the_gaps_that_a_debate_does(monkeypatch, seed):
    monkeypatch.setattr(decision_list, "_FEWEST_USES", 2)
    rng, quantities = random.Random(seed), ["weight", "price", "speed", "height"]

    def condition():
        compared = f"the {rng.choice(quantities)} is {rng.choice(['above', 'below'])} {rng.randrange(2, 9)}"
        return rng.choice([compared, compared, compared, "it is raining", "the door is open", "the house is cold"])

    forms = ["Ring if {}.", "Do not ring if {} and {}.", "Never ring if {}.", "Buzz if {}, unless {}.", "Buzz."]
    forms += ["The fee is $1 if {}, and $2 otherwise.", "The fee is $3 if {}.", "Wait if the fee is over $1 and {}."]
    text = "\n".join(rng.choice(forms).format(condition(), condition()) for _ in range(8))
    text += "\nThe door is open if the height is above 5 and it is raining.\nThe house is cold if the door is open."
    policy = Document(text).policy
    rows = [
        {name: rng.choice([1, 5, 9, None]) for name in quantities} | {"raining": rng.random() < 0.7} for _ in range(40)
    ]
    form = policy.form(rows[0])
    with monkeypatch.context() as patch:
        patch.setattr(form.policy, "is_worth_compiling", lambda *_: False)
        expected = [form.judge(row).gaps for row in rows]
    assert any(map(any, expected))
    monkeypatch.setattr(form.policy, "is_worth_compiling", lambda *_: True)
    assert [gaps for _, gaps in form.with_gaps(rows)] == expected, text
    found = policy.decide(pl.DataFrame(rows), rules=True, unknown=True).select("missing", "assumed").rows()
    assert found == [tuple("; ".join(names) or None for names in each[:2]) for each in expected]
