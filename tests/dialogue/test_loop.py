"""What every dialogue does alike."""

import io
import shutil
from pathlib import Path

import polars as pl
import pytest

from advisee.dialogue import Assistant, ModelDialogue
from advisee.dialogue.coaching import Walk
from advisee.dialogue.script import Expectation, play
from advisee.explain.description import Describer

EXAMPLES = Path(__file__).parents[2] / "examples"
MODEL, DOMAIN = EXAMPLES / "describe/brake.onnx", EXAMPLES / "describe/brake.toml"
STEPS = {
    "policy": "Ring if the amount is above 5.",
    "walk": "Ring if the amount is above 5.",
    "base": "Accept if the income is over 60000.",
    "model": "When is the braking at least 0.5?",
}


@pytest.fixture
def files(tmp_path):
    shutil.copytree(EXAMPLES / "revision", tmp_path, dirs_exist_ok=True)
    (tmp_path / "phone.advice").write_text("# Advisee policy, format 2\n1. Beep if the amount is above 1.\n")
    return {"policy": tmp_path / "phone.advice", "base": tmp_path / "loans.advice"}


@pytest.fixture(params=STEPS)
def coached(request, files):
    """A dialogue, and a step to take in it."""
    if request.param == "model":
        dialogue = ModelDialogue(Describer(MODEL, DOMAIN))
    elif request.param == "walk":
        dialogue = Walk(files["policy"], pl.DataFrame({"amount": [1, 9]}))
    else:
        dialogue = Assistant(files[request.param])
    yield dialogue, STEPS[request.param]
    dialogue.close()


def test_talk_changes_nothing(coached):
    dialogue, _ = coached
    for said in ("Thanks.", "Hello", "Help me", "What can I say?", "Check the policy.", "Show the history."):
        assert not dialogue.say(said).refused, said
    assert "nothing to undo" in dialogue.say("Undo.").text
    assert "nothing to redo" in dialogue.say("Redo.").text


def test_a_step_is_undone_after_a_typo_and_redone(coached):
    dialogue, step = coached
    empty = dialogue.say("History.")
    assert not dialogue.say(step).refused
    assert dialogue.say("History.") != empty
    assert 'Did you mean "Undo."?' in dialogue.say("Undoo.").text
    assert dialogue.say("Yes.").text.startswith(f'I have taken back: "{step}"')
    assert dialogue.say("Redo.").text.startswith(f'I have put back: "{step}"')


def test_a_script_plays(coached):
    dialogue, step = coached
    events = play([step, 'Undo. Expect "taken back".', "Undo. Expect refused.", "Redo. Expect refused."], dialogue)
    assert [each.met for each in events if isinstance(each, Expectation)] == [True, True, False]


@pytest.mark.parametrize("kind", ["policy", "base"])
def test_undo_asks_before_it_takes_back_anothers_change(files, kind):
    path, text = files[kind], files[kind].read_text()
    Assistant(path, who="Ann").say(STEPS[kind])
    bob, changed = Assistant(path, who="Bob"), path.read_text()
    assert "was made by Ann" in bob.say("Undo.").text
    assert bob.say("No.").text == "Then nothing changes." and path.read_text() == changed
    assert bob.say("Undo.").refused and not bob.say("Yes.").refused
    assert path.read_text() == text
    bob.say("Redo.")
    assert not Assistant(path, who="Bob").say("Undo.").refused


@pytest.mark.parametrize("kind", ["policy", "base"])
@pytest.mark.parametrize("by_hand", [True, False])
def test_undo_loses_nothing_that_came_later(files, kind, by_hand):
    path, ann = files[kind], Assistant(files[kind], who="Ann")
    ann.say(STEPS[kind])
    if by_hand:
        path.write_text(path.read_text() + "# Mine.\n")
    else:
        Assistant(path, who="Bob").say("Lock rule 1.")
    text = path.read_text()
    assert ann.say("Undo.").refused and Assistant(path, who="Ann").say("Undo.").refused
    assert path.read_text() == text


def test_a_chat_takes_a_block_as_one_turn(advisee, monkeypatch):
    said = "Ring if all of these hold:\n- it is dark\n- I am at home\nIt is dark. I am at home.\nShould you ring?\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(said))
    out = advisee("chat").out
    assert out.count("\n> ") == 3 and "> Should you ring?\n  Yes" in out


def test_a_chat_reaches_a_model(advisee, monkeypatch, tmp_path):
    monkeypatch.setattr("advisee.explain.selection.user_memory", lambda: tmp_path / "memory.sqlite")
    monkeypatch.setattr("sys.stdin", io.StringIO(STEPS["model"]))
    assert "proved yes" in advisee("chat", "--model", MODEL, "--domain", DOMAIN).out
