"""Values that are worked out for a whole column are those of each row by itself."""

import random
from datetime import date, timedelta
from fractions import Fraction
from math import ceil, floor

import polars as pl
import pytest

from advisee.grammar.files.document import Document
from advisee.kb.deciding import frames
from advisee.kb.deciding.form import Form
from advisee.kb.deciding.rationals import Rationals
from advisee.kb.deciding.together import decide_together

SENTENCES = [
    "The fee is 3% of the price plus $2, rounded to the nearest cent.",
    "The fee is the price divided by the count if the count is over 2.",
    "The fee is $0.67 per kg of the weight, capped at $5, if the zone is north.",
    "The fee is 2% of the first $20 of the price plus 10% of the rest if the order is urgent.",
    "The fee is $4 if the weight is under 3 kg.",
    "The fee is reduced by 10% if the order is urgent.",
    "Add $1 to the fee if the weight is over 6 kg.",
    "The rate is 5% if the zone is north, and 7.5% otherwise.",
    "The tax is the rate times the fee, rounded up to the nearest $0.05.",
    "The share is the fee divided by the price.",
    "The due date is 30 days after the order date.",
    "The end date is 2 months after the order date.",
    "Chase the order if the due date is before the paid date.",
    "Review the order if the fee is at least $4.",
    "Never review the order if the fee is more than half the price.",
    "Hold the order if the price times the count is over $100.",
    "The score is increased by 5 if the count is over 1.",
    "The score is increased by 2 if the order is urgent.",
    "The fee is doubled if the fee is under $3.",
    "The fee is $9 if the count is over 3, unless the weight is under 2 kg.",
    "The wait is the number of days from the order date to the paid date.",
    "The loss is the price minus $2 times the wait.",
    "Warn if the loss is under $30 or the score is between 1 and 6.",
    "Do not hold the order if the weight is over 5 kg.",
    "The cost is $3 if the weight is under 3 kg, otherwise 10% of the price.",
]


def random_row(rng, gaps):
    day = date(2027, 1, 31) + timedelta(rng.randrange(40))
    row = {
        "price ($)": rng.choice([0, 8, 20, rng.randrange(9000) / 100, rng.random() * 50, -3.5]),
        "count": rng.randrange(5),
        "weight (kg)": rng.choice([3, 6, rng.randrange(100) / 10]),
        "zone": rng.choice(["north", "south"]),
        "order is urgent": rng.random() < 0.5,
        "order date": day,
        "paid date": day + timedelta(rng.randrange(28, 33)),
    }
    return {name: None if rng.random() < gaps else value for name, value in row.items()}


@pytest.mark.filterwarnings("ignore:Row")
@pytest.mark.parametrize("seed", range(8))
def test_a_frame_gives_what_its_rows_do(seed, monkeypatch):
    rng = random.Random(seed)
    policy = Document(
        "\n".join([SENTENCES[0], SENTENCES[7], SENTENCES[10], *(s for s in SENTENCES if rng.random() < 0.6)])
    ).policy
    frame = pl.DataFrame([random_row(rng, gaps=0.1 * (seed % 2)) for _ in range(50)], infer_schema_length=None)
    judged, judge = [], frames.Decider._judge
    monkeypatch.setattr(frames.Decider, "_judge", lambda *given: judged.append(1) or judge(*given))
    together = [policy.decide(frame, unknown=True, rules=rules) for rules in (False, True)]
    assert len(judged) < 70 or "end date" in together[0].columns
    rows = frame.to_dicts()
    as_dicts = [[gaps for _, gaps in decide_together(policy, rows)], [policy.form(row).judge(row).gaps for row in rows]]
    monkeypatch.setattr(Form, "_has_bit_gaps", lambda *_: False)
    assert as_dicts[0] == as_dicts[1] == [policy.form(row).judge(row).gaps for row in rows], policy.wording.text
    monkeypatch.setattr(frames.Decider, "_added", lambda decider, batch: list(decider._row_by_row(batch)))
    one_by_one = policy.decide(frame, unknown=True, rules=True)
    for found in together:
        assert found.schema == one_by_one.select(found.columns).schema
        assert found.rows() == one_by_one.select(found.columns).rows(), policy.wording.text
    assert together[1].columns == one_by_one.columns


@pytest.mark.filterwarnings("ignore:Rule")
@pytest.mark.parametrize("seed", range(8))
def test_values_that_no_rule_reads_are_worked_out_without_a_context(seed):
    rng = random.Random(seed)
    policy = Document(
        "\n".join([SENTENCES[1], *(s for s in SENTENCES[:12] if rng.random() < 0.5), SENTENCES[7]])
    ).policy
    rows = [random_row(rng, gaps=0.05) for _ in range(40)]
    form = policy.form(rows[0])
    assert sum(form.direct.decide(row) is not None for row in rows) > 10
    assert list(map(policy.decide, rows)) == [form.judge(row).answers for row in rows]


def test_columns_of_fractions_stay_exact_past_64_bits():
    rng = random.Random(0)
    for size in (10, 10**9, 10**30):
        ours, theirs = (
            [Fraction(rng.randint(-size, size) or 1, rng.choice([1, 4, 100])) for _ in range(9)] for _ in "ab"
        )
        for work in (lambda a, b: (a * b + 7) * a - b, lambda a, b: floor(a / b) + ceil(Fraction(1, 3) / a * 10**9)):
            found = work(Rationals.of(ours), Rationals.of(theirs))
            assert found.fractions() == list(map(work, ours, theirs))
            assert found.floats().tolist() == [float(each) for each in found.fractions()]


def test_long_decimals_meet_a_threshold_exactly():
    cells = ["0.1", "0.10000000000000000001", "0.09999999999999999999", "9007199254740993", None]
    policy = Document("Ring if the size is over 0.1.\nBuzz if twice the size is at least 0.2.").policy
    found = policy.decide(pl.DataFrame({"size": cells}))
    assert found["ring"].to_list() == [None, "yes", None, "yes", None]
    assert found["buzz"].to_list() == ["yes", "yes", None, "yes", None]
