"""What a user is told of a correction: its promises, its bias, and the cases that it changes."""

import itertools
import json
import shutil
from pathlib import Path

import polars as pl
import pytest

from advisee.grammar import load_base, parse_feedback
from advisee.grammar.bases.reports import revision_text
from advisee.kb.revision.comparing import class_changes
from advisee.kb.revision.settings import REVISING

RICH = "Accept if the income is over 60000"


@pytest.fixture
def base(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[2] / "examples" / "revision", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return load_base("loans.advice")


@pytest.mark.parametrize("options", [{}, {"protected": [2]}, {"tau": 0.3}])
@pytest.mark.parametrize("setting", REVISING)
def test_every_setting_keeps_its_promises(base, setting, options):
    report = base.revise(parse_feedback(RICH, base), setting, **options).postulates
    assert report.promised
    assert report.keeps_promises


def test_a_setting_decides_what_counts_as_a_failure(advisee, base):
    assert (
        "The revision does all that S1 promises."
        in advisee("revise", "loans.advice", RICH, "-o", "new.advice", "--postulates").out
    )
    command = "postulates", "loans.advice", RICH, "new.advice"
    assert (advisee(*command).status, advisee(*command, "--setting", "s1").status) == (1, 0)
    broken = advisee(*command, "--setting", "s3")
    assert (broken.status, broken.out.startswith("The revision breaks what S3 promises")) == (1, True)


@pytest.mark.parametrize(
    ("feedback", "warned"),
    [
        ("Reject if the sex is female", True),
        ("Accept if the income is over 60000 or the sex is male", True),
        (RICH, False),
        ("Accept if the income is over 60000 and the sex is male or female", False),
    ],
)
def test_feedback_that_turns_on_a_sensitive_feature(base, feedback, warned):
    text = revision_text(base.revise(parse_feedback(feedback, base)))
    assert ("Warning: the feedback turns on the sex" in text) == warned


@pytest.mark.parametrize("setting", ["s1", "s3", "kernel"])
def test_two_bases_differ_where_their_decisions_do(advisee, base, setting):
    advisee("revise", "loans.advice", RICH, "-o", "new.advice", "--setting", setting)
    new, features = load_base("new.advice"), base.vocabulary.features
    incomes = [*range(0, 100_000, 500), *map(int, base.table.columns[base.vocabulary["income"]])]
    cases = pl.DataFrame(
        list(itertools.product(*(each.values or incomes for each in features))),
        [each.name for each in features],
        orient="row",
    )
    pairs = {pair for pair in zip(base.decide(cases), new.decide(cases), strict=True) if pair[0] != pair[1]}
    assert {change[:2] for change in class_changes(base, new)} == pairs
    result = advisee("diff", "loans.advice", "new.advice", "--json")
    assert result.status == int(bool(pairs))
    for each in json.loads(result.out)["differences"]:
        assert [one.decide(pl.DataFrame([each["example"]]))[0] for one in (base, new)] == [each["old"], each["new"]]
    assert advisee("diff", "new.advice", "new.advice")[:2] == (0, "The two bases decide every case alike.\n")
