import io
import json
import shutil
from pathlib import Path

import polars as pl
import pytest

from advisee.dialogue.coaching import Walk
from advisee.kb.tables import read_table

EXAMPLES = Path(__file__).parents[2] / "examples/coaching"
DECISION = "approve the claim"
CASES = pl.DataFrame(
    [(50, "meals", "yes", "yes"), (60, "meals", "no", "no"), (900, "travel", "yes", "yes")],
    schema=["amount", "category", "has a receipt", DECISION],
    orient="row",
)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(EXAMPLES, tmp_path / "claims")


@pytest.fixture
def walk(folder):
    started = Walk(folder / "claims.advice", CASES, DECISION, folder / "cases.txt")
    yield started
    started.close()


def test_failing_cases_come_first_with_their_argument_and_the_score(walk):
    shown = walk.present()
    assert all(part in shown for part in ("1 of 3 decided correctly", "Row 2", "by rule 1", 'expects "no"'))
    assert "Row 3" in walk.say("Skip.").text
    assert "Row 1" in walk.say("Skip.").text
    assert "no more cases" in walk.say("OK").text
    assert walk.say("OK").refused


@pytest.mark.parametrize("objection", ["I don't recognize rule 1.", "That rule is wrong", "Rule 1 is superfluous."])
def test_an_unrecognized_or_superfluous_rule_is_dropped(walk, folder, objection):
    assert "I cannot decide" in walk.say(objection).text
    assert "at most 500" not in (folder / "claims.advice").read_text()


@pytest.mark.parametrize("objection", ["I don't recognize rule 2.", "You missed rule 2.", "You missed rule 1.", "No."])
def test_an_objection_that_does_not_fit_the_argument_changes_nothing(walk, folder, objection):
    assert walk.say(objection).refused
    assert (folder / "claims.advice").read_text() == (EXAMPLES / "claims.advice").read_text()


def test_a_counter_argument_and_a_missed_rule_are_taken(walk):
    assert "puts 1 case right and 0 wrong" in walk.say("But don't approve the claim if it has no receipt.").text
    walk.say("OK")
    assert "3 of 3 decided" in walk.say("You missed that you should approve the claim if the category is travel.").text


def test_advice_that_breaks_an_accepted_case_says_so_and_fails_the_script(walk, folder, advisee):
    for said in ("Skip", "Skip", "OK"):
        walk.say(said)
    # The case was accepted before any rule asked about receipts.
    assert "breaks 1 case that you accepted: row 1" in walk.say("Don't approve the claim if it has a receipt.").text
    replay = ("run", folder / "cases.txt", "--policy", folder / "claims.advice", "--dry-run")
    assert advisee(*replay).status == 1
    later = Walk(folder / "claims.advice", CASES.reverse(), DECISION, folder / "cases.txt")
    assert later.row == 2
    assert "You accepted another decision" in later.present()
    later.close()
    walk.say("Undo.")
    assert not walk.broken
    assert advisee(*replay).status == 0


def test_undo_and_redo_go_through_acceptances_and_advice_in_order(walk, folder):
    def state():
        return walk.row, walk.tally, (folder / "claims.advice").read_text()

    states = []
    for said in ("Skip.", "But don't approve the claim if it has no receipt.", "OK"):
        states.append(state())
        assert not walk.say(said).refused
    last = state()
    for before in reversed(states):
        assert "I have taken back" in walk.say("Undo.").text
        assert state() == before
    assert "# Case" not in (folder / "cases.txt").read_text()
    assert walk.say("Undo.").refused
    for _ in states:
        walk.say("Redo.")
    assert state() == last


@pytest.mark.parametrize("typo", ["Skpi.", "Forgt rule 1."])
def test_yes_answers_a_question_and_accepts_no_case(walk, typo):
    before = walk.present()
    assert "Did you mean" in walk.say(typo).text
    assert not walk.say("Yes.").refused
    assert walk.present() != before and not walk.tally.accepted


def test_a_saved_case_from_another_table_is_kept_and_watched(folder):
    script = Path(shutil.copy(Path(__file__).with_name("claims.cases.txt"), folder))
    script.write_text(sample := script.read_text() + "\n# My own note\n")
    walk = Walk(folder / "claims.advice", CASES.drop(DECISION), script=script)
    assert "1 of 3 cases accepted" in walk.say("OK").text
    assert "case 0123456789ab" in walk.say("Don't approve the claim if the amount is below 40.").text
    assert script.read_text().startswith(sample)
    walk.close()


def test_an_empty_policy_can_be_taught_a_class():
    walk = Walk(None, pl.DataFrame({"size": [1, 9], "class": ["small", "large"]}), "class")
    assert walk.say("OK").refused
    assert "changes no rule" in walk.say("The class is small.").text
    walk.say("If the size is below 5, then the class is small.")
    assert "2 of 2 decided" in walk.say("If the size is at least 5, then the class is large.").text


def test_the_example_ends_with_every_case_right(folder, advisee, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO((folder / "objections.txt").read_text()))
    outcome = advisee("coach", folder / "claims.advice", folder / "claims.csv", "--decision", DECISION, "--json")
    first, *_, last = lines = [json.loads(line) for line in outcome.out.splitlines()]
    assert not any(line["refused"] for line in lines)
    assert first["right"] < last["right"] == len(read_table(folder / "claims.csv"))
    assert advisee("run", folder / "claims.cases.txt", "--policy", folder / "claims.advice", "--dry-run").status == 0


def test_what_is_learned_from_an_english_target_is_written_and_not_the_target(folder, advisee):
    arguments = ("--situations", folder / "claims.csv", "--fresh", 0, "-o", folder / "learned.advice")
    assert advisee("learn", folder / "claims.advice", "--max-advice", 1, *arguments).status == 1
    assert (folder / "learned.advice").read_text().lower().count("approve the claim") == 1


def test_na_among_numbers_is_unknown_as_it_is_for_induce(folder):
    cases = CASES.with_columns(amount=pl.Series(["NA", "60", "900"]))
    walk = Walk(folder / "claims.advice", cases, DECISION)
    assert "amount" not in walk.cases.cells(0)
    walk.close()
