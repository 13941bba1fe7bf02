"""The dialogue on a base."""

import pytest

from advisee.dialogue import Assistant
from advisee.dialogue.bases import BaseDialogue, base_store
from advisee.grammar import load_base


def talk(dialogue, *sentences):
    for sentence in sentences:
        reply = dialogue.say(sentence)
        assert not reply.refused, reply.text
    return reply


def test_a_base_can_be_built_by_talking():
    dialogue = BaseDialogue(base_store())
    talk(dialogue, "The colour is one of red, green", "the age is a number", "The class is one of keep, sell.")
    talk(dialogue, "sell if red and age over 10", "keep if age is at most 10", "The colour is red.")
    assert "It depends on the age." in talk(dialogue, "What is the class?").text
    assert talk(dialogue, "Is the class sell?").answer == "unknown"
    assert talk(dialogue, "Is it sell if the age is 11?").answer == "yes"
    assert talk(dialogue, "What if the age is 3?").text.startswith("The class is keep.")
    assert talk(dialogue, "the age is 30", "Should it be kept?").answer == "no"
    assert "Rule 1:" in talk(dialogue, "Why not keep?").text


def test_why_object_judge_and_undo(loans):
    text, dialogue = loans.read_text(), BaseDialogue(base_store(loans))
    assert "Rule 2:" in talk(dialogue, "Why was row 7 rejected?").text
    report = talk(dialogue, "Ann says: accept if the income is over 60,000").text
    assert all(words in report for words in ("narrowed rule 2", "rows 7 and 8", "retrain the model"))
    why = talk(dialogue, "Why was this applicant rejected?").text
    assert why.startswith("In fact the class is accept.")
    assert "feedback from Ann" in why
    for each in (dialogue, BaseDialogue(base_store(loans))):
        assert talk(each, "Check the postulates.").text.startswith("The revision does all that S1 promises.")
    assert "(Ann)" in talk(dialogue, "history").text
    talk(dialogue, "Undo.")
    assert loans.read_text() == text
    assert dialogue.say("Check the postulates.").refused


def test_a_conclusion_alone_is_about_the_present_case(loans):
    dialogue = BaseDialogue(base_store(loans))
    assert dialogue.say("It should be accepted.").refused
    talk(dialogue, "Take row 9.", "No, it should be reviewed.")
    assert talk(dialogue, "What is the class of row 9?").text == "The class is review."
    assert load_base(loans).drift == 1 / 12


def test_users_in_turn_can_outweigh_an_explanation(loans):
    dialogue = BaseDialogue(base_store(loans))
    assert "waits for more users" in talk(dialogue, "Use S2.", "I am Bob.", "reject if income > 50000").text
    dialogue = BaseDialogue(base_store(loans), "Cy")
    assert "narrowed rule 1" in talk(dialogue, "If the income is over 50k, reject.").text
    assert load_base(loans).rules[-1].backers == ("Bob", "Cy")
    assert talk(dialogue, "Is the base consistent?").answer == "yes"


def test_the_warning_about_a_sensitive_feature(loans):
    reply = talk(BaseDialogue(base_store(loans)), "With s3: accept if self-employed and good")
    assert "splits along the sex" in reply.text


def test_what_is_refused_changes_nothing(loans):
    dialogue = BaseDialogue(base_store(loans))
    talk(dialogue, "Protect rule 1.", "Take row 2.")
    text = loans.read_text()
    for sentence in [
        *("accept if the jobb is employed", "reject if the history is good", "Forget rule 1.", "Show rule 9."),
        *("The job is one of employed.", 'The data is in "../other.csv".', "Use setting s9.", "Take row 1.", "", "?"),
        *("with s3: row 9 should be accepted", "the class is accept and not accept if good", "What is love?"),
    ]:
        assert dialogue.say(sentence).refused, sentence
    assert loans.read_text() == text
    assert "52000" in talk(dialogue, "Show the case.").text


def test_listings(loans):
    dialogue = BaseDialogue(base_store(loans))
    for sentence, words in {
        "List the rules.": "The table has 12 rows.",
        "Show rule 1": "It covers 3 rows, and the model agrees on 3.",
        "What are the features?": "The sex is sensitive.",
        "list the settings": "partial-meet",
        "What is the drift?": "0% of its rows",
        "Consolidate.": "Nothing needs dropping.",
        "Forget rule 3.": "I dropped rule 3",
        "help": "Undo.",
    }.items():
        assert words in talk(dialogue, sentence).text


def test_several_sentences_are_one_change_or_none(loans):
    text, assistant = loans.read_text(), Assistant(loans)
    assert assistant.say("I am Bob. Take row 2. Reject if the history is poor. Accept if the job is pilot.").refused
    assert loans.read_text() == text
    assert assistant.say("What is the class?").refused  # There is still no case.
    assert not assistant.store.journal.changes()

    reply = assistant.say("Reject if the history is poor. Protect rule 4. The history is poor. Is it rejected?")
    assert reply.answer == "yes"
    assert "(feedback, protected)" in loans.read_text()
    assert assistant.say("Undo. Gibberish.").refused
    assert "protected" in loans.read_text()
    assert not assistant.say("Undo. List the rules.").refused
    assert not assistant.say("Protect rule 1. Undo.").refused
    assert loans.read_text() == text
    assert "nothing to undo" in assistant.say("Undo.").text


@pytest.mark.parametrize("age", ["a number", "a whole number from 0 to 120", "a number or missing"])
@pytest.mark.parametrize("joint", [" ", "|"])
def test_a_new_file_becomes_a_base(tmp_path, age, joint):
    said = ["The colour is one of red, green.", f"The age is {age}.", "The age is sensitive."]
    said += ["The class is one of keep, sell.", "Sell if red and the age is over 3."]
    talk(Assistant(tmp_path / "new.advice"), *joint.join(said).split("|"))
    base = load_base(tmp_path / "new.advice")
    assert [feature.name for feature in base.vocabulary.features] == ["colour", "age"]
    assert (base.vocabulary.sensitive, len(base.rules)) == ({"age"}, 1)


def test_a_policy_with_advice_stays_a_policy():
    assistant = Assistant()
    talk(assistant, "If it rains then take an umbrella.", "The class is one of economy, business.", "It rains.")
    assert assistant.say("Should you take an umbrella?").answer == "yes"


def test_columns_may_be_called_as_people_say_them():
    dialogue = BaseDialogue(base_store())
    talk(dialogue, "The LoanAmount is a number.", 'The "rate (%)" is a number.', "The Married is one of No, Yes.")
    reply = talk(dialogue, "The class is one of keep, sell.", "Sell if married and the loan amount > 5 and rate < 2%")
    assert all(words in reply.text for words in ("Married is Yes", "LoanAmount is over 5", '"rate (%)" is under 2'))
