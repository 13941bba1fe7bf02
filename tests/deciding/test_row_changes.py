import json
from pathlib import Path

import pytest

OLD = "Approve the claim if the amount is at most $100.\nThe payout is 10% of the amount.\nThe wait is 2 hours.\n"
NEW = OLD.replace("$100", "$50").replace("2 hours", "120 minutes") + "The payout is halved if the age is over 60.\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old.advice").write_text(OLD)
    Path("new.advice").write_text(NEW)
    Path("claims.csv").write_text("id,amount,age\nA,1,70\nB,80,30\nC,2,61\nD,20,20\nE,30,\n")


def test_the_rows_that_change_and_the_total(advisee):
    status, out, _ = advisee("diff", "old.advice", "new.advice", "--on", "claims.csv", "-o", "changed.csv")
    assert status == 1
    assert "Row 3 (B): approve the claim from yes to unknown" in out
    assert "4 of 5 rows change." in out
    assert [line[0] for line in Path("changed.csv").read_text().splitlines()[1:]] == list("ABCE")
    payout = json.loads(advisee("diff", "old.advice", "new.advice", "--on", "claims.csv", "--json").out)["conclusions"]
    assert list(payout) == ["approve the claim", "payout"]
    assert payout["payout"] == {
        "rows": 3,
        "moves": [{"old": "a value", "new": None, "rows": 1}],
        "total": {"old": 10.3, "new": 10.15, "change": -0.15, "unit": "USD"},
    }


def test_no_row_changes(advisee):
    assert advisee("diff", "new.advice", "new.advice", "--on", "claims.csv")[:2] == (0, "No row changes, of 5 rows.\n")


def test_a_conclusion_that_only_one_policy_has(advisee):
    Path("new.advice").write_text(OLD + "Call the client if the age is over 65.\n")
    assert (
        "Row 2 (A): call the client from unknown to yes"
        in advisee("diff", "old.advice", "new.advice", "--on", "claims.csv").out
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--on short.csv", 'For new.advice: No column gives "age"'),
        ("--on claims.csv -o claims.csv", "would lose"),
        ("-o out.csv", "--on TABLE"),
    ],
)
def test_refusals(advisee, options, message):
    Path("short.csv").write_text("id,amount\nA,1\n")
    status, _, err = advisee("diff", "old.advice", "new.advice", *options.split())
    assert (status, message in err) == (2, True)
