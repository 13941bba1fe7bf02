"""Files written by earlier versions keep their meaning. The samples beside this file are never rewritten."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from advisee.dialogue import Assistant


@pytest.fixture
def sample(tmp_path):
    for name in ("format-1.advice", "format-1.advice.journal"):
        shutil.copy(Path(__file__).with_name(name), tmp_path)
    return tmp_path / "format-1.advice"


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ("I am in a meeting. Should you ring?", "no"),
        ("My boss calls. I am in a meeting. Should you ring?", "yes"),  # The priority.
        ("Sam calls. Should you ring?", "yes"),  # The standing fact.
        ("Sam calls. It is 11 pm. Should you ring?", "no"),  # The lock.
        ("Sam calls. I am asleep. Should you ring?", "no"),  # The conflict.
        ("It is dark. Should you flash?", "unknown"),  # The forgotten rule.
    ],
)
def test_a_policy_of_format_1_means_the_same(sample, said, answer):
    assert Assistant(sample).say(said).answer == answer


def test_its_check_and_its_numbering_still_hold(sample):
    assistant = Assistant(sample)
    assert assistant.say("Unlock rule 3.").refused
    assert assistant.say("Beep if it is dark.").text.startswith("Rule 8:")


def test_a_journal_of_format_1_explains_each_decision_as_it_was_made(sample):
    assistant = Assistant(sample)
    assert "so I should not ring, by rule 2" in assistant.say("Explain decision 1.").text
    assert "rule 1 beats it: you ranked it higher" in assistant.say("Explain decision 2.").text
    assert "is eligible, by rule 6" in assistant.say("Explain decision 3.").text
    assert "sample: Lock rule 3." in assistant.say("List the history.").text


def test_its_changes_can_be_undone(sample):
    assert Assistant(sample).say("Undo.").text == 'I have taken back: "Keep that check."'
    assert "Check that" not in sample.read_text()


def test_a_later_policy_is_refused(advisee, sample):
    sample.write_text(text := sample.read_text().replace("format 1", "format 2"))
    status, _, err = advisee("chat", sample)
    assert (status, sample.read_text()) == (2, text)
    assert "format 2, from a later Advisee" in err


def test_a_later_journal_is_left_alone(sample):
    journal = Path(f"{sample}.journal")
    with closing(sqlite3.connect(journal)) as database:
        database.execute("PRAGMA user_version = 2")
    before = sample.read_bytes(), journal.read_bytes()
    reply = Assistant(sample).say("Beep if it is dark.")
    assert reply.refused and "format 2, from a later Advisee" in reply.text
    assert (sample.read_bytes(), journal.read_bytes()) == before
