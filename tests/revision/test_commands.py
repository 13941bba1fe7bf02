"""advisee revise, postulates and operators."""

import json
import shutil

from advisee.grammar import load_base

RULE = "If the income is over 60000 then the class is accept."


def test_revise_then_judge_then_undo(advisee, loans):
    old, text = shutil.copy(loans, loans.with_name("old.advice")), loans.read_text()
    report = json.loads(advisee("revise", loans, RULE, "--setting", "S1", "--by", "Ann", "--postulates", "--json").out)
    assert (report["withdrawn_rows"], report["kept"], report["retrain"]) == ([7, 8], 2, True)
    assert load_base(loans).rules[-1].backers == ("Ann",)
    judged = advisee("postulates", old, RULE, loans, "--json")
    assert (judged.status, json.loads(judged.out)) == (1, report["postulates"])
    assert advisee("postulates", old, RULE, loans, "--only", "success,core-retainment").status == 0
    assert "makes the class accept where the income is 75,000" in advisee("postulates", old, RULE, old).out
    assert "was made by Ann" in advisee("revise", loans, "--undo").err
    assert advisee("revise", loans, "--undo", "--by", "Ann").status == 0
    assert loans.read_text() == text


def test_a_dry_run_an_output_and_bad_input_leave_the_base_alone(advisee, loans):
    text, other = loans.read_text(), loans.with_name("new.advice")
    assert "I took part" in advisee("revise", loans, RULE, "--setting", "sceptical", "--dry-run").out
    assert advisee("revise", loans, RULE, "reject if income under 10", "-o", other).status == 0
    assert len(load_base(other).rules) == 5
    for arguments in (
        [loans, "accept if the incom is over 3"],
        [loans, RULE, "reject if poor"],
        [loans, RULE, "--setting", "s4"],
        [loans, RULE, "--tau", "90"],
        [loans, RULE, "-o", loans.with_suffix(".csv")],
        [loans],
        [loans.with_name("none.advice"), RULE],
    ):
        assert advisee("revise", *arguments).status == 2
    assert loans.read_text() == text


def test_the_matrix_stands_beside_table_1(advisee):
    out = advisee("operators", "--cases", 2, "--max-rules", 2).out
    (relevance,) = (line.split() for line in out.splitlines() if line.startswith("relevance"))
    assert relevance[1:5] + relevance[-4:] == ["-", "-", "yes", "yes", "|", "yes", "yes", "yes"]
    assert "no counterexample up to this size" in out


def test_an_operator_of_ones_own(advisee, loans):
    arguments = "operators", f"{loans.with_name('newest_wins.py')}:revise", "--cases", 2, "--max-rules", 1
    assert advisee(*arguments, "--require", "success").status == 0
    outcome = advisee(*arguments, "--require", "relevance")
    assert outcome.status == 1
    assert "is gone, though it conflicts with nothing" in outcome.out


def test_the_output_does_not_replace_other_work(advisee, loans):
    policy, rule = loans.with_name("phone.advice"), "Reject if the history is poor"
    policy.write_text("Ring if it rains.\n")
    assert advisee("revise", loans, rule, "-o", policy).status == 2
    assert policy.read_text() == "Ring if it rains.\n"
    assert advisee("revise", loans, rule, "-o", policy, "--force").status == 0
    assert advisee("revise", loans, rule, "-o", policy).status == 0


def test_check_finds_a_conflict_in_a_base(advisee, loans):
    assert advisee("check", loans)[:2] == (0, "No two rules conflict.\n")
    loans.write_text(loans.read_text() + "If the history is good then the class is reject.\n")
    outcome = advisee("check", loans)
    assert outcome.status == 1 and "rule 4" in outcome.out.lower()
