"""Previews, saved examples, and looking through the history."""

import os
import shutil
from datetime import datetime
from pathlib import Path

import pytest

from advisee.dialogue import Assistant, open_store
from advisee.dialogue.reviewing.records import find_changes

ROOT = Path(__file__).parents[2]
FEES = "The fee is $5.\nThe fee is 2% of the price if the price is over $100.\nRefund the fee if I am a member.\n"


@pytest.fixture
def path(tmp_path):
    (found := tmp_path / "fees.advice").write_text(FEES)
    return found


def told(source, *sentences, **options):
    assistant = Assistant(source, **options)
    for each in sentences:
        reply = assistant.say(each)
        assert not reply.refused, reply.text
    return assistant


def test_a_preview_shows_the_effect_and_the_broken_examples_and_keeps_nothing(path):
    assistant = told(path, 'The price is $200. What is the fee? Keep this as the example "Dear".')
    text = assistant.say("Preview: in rule 2, change 2% to 3%.").text
    assert "This changes 1 conclusion:\nThe fee was $" in text
    assert 'This breaks example 1 ("Dear"): What is the fee? Expected $4, but got $6.' in text
    assert (path.read_text(), assistant.store.journal.changes()) == (FEES, [])
    assert 'This breaks example 1 ("Dear")' in assistant.say("Yes.").text
    assert "3%" in path.read_text()
    assert 'This mends example 1 ("Dear")' in assistant.say("Undo.").text


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("Forget rule 3.", "Should you refund the fee? The answer was yes, and is now unknown:"),
        ("Lock rule 3.", "Proved: it changes no conclusion."),
        ("Rule 1 beats rule 2.", "and is now $5"),
    ],
)
def test_every_kind_of_change_has_its_proof(path, sentence, words):
    assistant = told(path)
    assert words in assistant.say(f"Preview: {sentence}").text
    assert assistant.say("No.").text == "Then nothing changes."
    assert path.read_text() == FEES


def test_a_preview_reads_on_past_a_refused_line(path):
    assistant = told(path, writes_files=True)
    script = path.with_name("saved.txt")
    found = assistant.preview(
        f'Ring if my boss calls.\nRing if\nMy boss calls.\nShould you ring?\nSave this as "{script}".'
    )
    assert [each.changes for each in found.readings] == ["rules", "refused", "facts", "nothing", "refused"]
    assert (assistant.say("List the facts.").text, script.exists()) == ("I know no facts yet.", False)
    assert assistant.say("Preview: Ring if").refused


def test_a_pasted_base_is_previewed_as_a_base():
    found = Assistant().preview(
        "The age is a number.\nThe class is one of keep, sell.\nIf the age is over 3 then sell."
    )
    assert not found.is_refused


def test_the_examples_are_a_script_that_the_command_plays(path, advisee):
    assistant = told(path, "The price is $250. I am a member. Keep this as an example.", "New situation.")
    told(path, "Should you refund the fee? Keep this as a test.")
    script = path.with_name("fees.examples.txt")
    assert script.read_text() == (
        "# Example 1: The price is $250. I am a member\nNew situation.\nThe price is $250.\nI am a member.\n"
        "Should you refund the fee?\nExpect yes.\nWhat is the fee?\nExpect $5.\n\n"
        "# Example 2: Should you refund the fee?\nNew situation.\nShould you refund the fee?\nExpect unknown.\n"
    )
    assert advisee("run", script, "--policy", path, "--dry-run").status == 0
    assistant.say("Forget rule 3.")
    assert advisee("run", script, "--policy", path, "--dry-run").status == 1
    reply = assistant.say("Run the examples.")
    assert (reply.answer, reply.text.split("\n")[-1]) == ("no", "1 of the 2 examples fails.")
    assistant.say("Update example 1.")
    assert advisee("run", script, "--policy", path, "--dry-run").status == 0


def test_an_example_can_be_opened_forgotten_and_got_back(path):
    assistant = told(path, "The price is $300. What is the fee? Keep this as an example.", "Ring if my boss calls.")
    assert told(path).say("Open example 1.").value == 6
    assistant.say("Forget example 1.")
    assert "no examples" in assistant.say("Run the examples.").text
    assert assistant.say("Undo.").text == 'I have taken back: "Forget example 1."'
    assert (assistant.say("Run the examples.").answer, "Ring" in path.read_text()) == ("yes", True)
    assert "Ring if my boss calls" in assistant.say("Undo.").text


def test_a_refused_turn_and_a_dry_run_keep_no_example(path):
    assert told(path).say("I am a member. Keep this as an example. Ring if").refused
    dry = told(open_store(path, detached=True), "I am a member. Keep this as an example.")
    assert dry.say("Run the examples.").answer == "yes"
    assert list(path.parent.glob("*.txt")) == []


def test_examples_written_by_hand_cannot_change_or_stop_anything(path):
    path.with_name("fees.examples.txt").write_text(
        "What is the fee? => $5\n# Example 1: advises\nForget rule 1.\n# Example 2: loops\nRun the examples.\n"
        "# Example 3: mistyped\nExpect perhaps.\n# Example 4\nWhat is the fee? => 7  # Or so I thought.\n"
    )
    assistant = told(path)
    assert [each.passes for each in assistant.dialogue.example_results()] == [True, True, False, False, False]
    assert assistant.say("Open example 1.").refused
    assert path.read_text() == FEES
    assistant.say("Update example 4.")
    assert path.with_name("fees.examples.txt").read_text().endswith("=> $5 # Or so I thought.\n")


def test_a_base_has_previews_and_examples(tmp_path):
    path = shutil.copy(ROOT / "web/static/examples/bikes.advice", tmp_path)
    assistant = told(path, "The frame is dented and the type is cargo and the age is 12. Keep this as an example.")
    text = assistant.say("Preview: If the type is cargo and the frame is dented then the class is repair.").text
    assert "The class goes from scrap to repair" in text
    assert "Expected scrap, but got repair." in text
    assert assistant.say("What is the class?").value == "scrap"


def test_a_rule_of_several_sentences_is_changed_whole(path):
    told(path, "Rule 3: Refund the fee if I am a member. Otherwise, do not refund the fee.")
    assert len(open_store(path).current().content.pieces) == 3


def test_the_history_is_searched_and_paged():
    assistant = told(None, *(f"Ring if the volume is {each}." for each in range(23)), "Beep if Zoë calls.", who="Ann")
    latest = assistant.say("List the history.").text.split("\n")
    assert (len(latest), latest[-1]) == (21, 'For earlier ones, say "List the history before change 5."')
    assert len(assistant.say("List the history before change 5.").text.split("\n")) == 4
    assert assistant.say("Search the history for ZOË.").text.endswith("Ann: Beep if Zoë calls.")
    assert len(assistant.say("List the history about volume before change 3.").text.split("\n")) == 2
    assert assistant.say("Show change 24.").text.endswith("\n  + 24. Beep if Zoë calls.")
    assistant.say("The volume is 3. New situation. Zoë calls. New situation.")
    assert "volume" not in assistant.say("Search the decisions for zoë.").text


def test_an_edit_by_hand_has_its_time_and_its_difference(path):
    assistant = told(path, "List the rules.")
    path.write_text(FEES.replace("$5", "$6"))
    os.utime(path, (saved := datetime(2026, 3, 4, 5, 6).timestamp(), saved))
    assert assistant.say("List the history.").text.split("\n") == [
        "1. 2026-03-04 05:06  (edited outside Advisee)",
        "  - The fee is $5.",
        "  + The fee is $6.",
    ]
    assistant.say("Ring if my boss calls.")
    assert [each.number for each in find_changes(assistant.store.journal, search="$6")] == [1]
    assert len(assistant.store.journal.changes()) == 2


def test_advice_that_sounds_like_these_requests_stays_advice(path):
    path.write_text("Show the examples.\n")
    told(path, "Run the tests.", "Search the history for matches if the user is new.")
    assert len(open_store(path).current().content.pieces) == 3


def test_rewording_a_rule_about_a_kind_changes_nothing():
    assistant = told(None, "Archive emails that are old.", "The email is old. What should you do?")
    proof, _scope = assistant.preview("Rule 1: Archive old emails.").effect
    assert proof == "Proved: it changes no conclusion."
    assert "Decision 1 would" in assistant.preview("Rule 1: Archive large emails.").effect[-1]
