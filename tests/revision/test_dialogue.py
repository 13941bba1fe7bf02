"""The dialogue on a base."""

import pytest

from advisee.dialogue import Assistant
from advisee.dialogue.bases import BaseDialogue, base_store
from advisee.grammar import load_base
from advisee.kb.revision.sat import equivalent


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
    assert "Ann: " in talk(dialogue, "history").text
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
        *("The job is one of employed.", 'The data is in "../other.csv".', "Use setting s9.", "Take row 1.", ""),
        *("with s3: row 9 should be accepted", "the class is accept and not accept if good", "What is love?"),
    ]:
        assert dialogue.say(sentence).refused, sentence
    assert loans.read_text() == text
    assert "52,000" in talk(dialogue, "Show the case.").text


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


def test_classes_alone_leave_a_new_file_a_policy_until_a_base_is_asked_for(tmp_path):
    assistant = Assistant(path := tmp_path / "new.advice")
    reply = talk(assistant, "The colour is one of red, green.", "The class is one of economy, business, first.")
    assert "Make this a base." in reply.text
    policy = path.read_text()
    assert "now a base" in talk(assistant, "Make this a base.").text
    assert load_base(path).vocabulary.classes == ("economy", "business", "first")
    talk(assistant, "Undo.")
    assert path.read_text() == policy
    assert (
        talk(assistant, "Serve tea if the class is first.", "The class is first.", "Should you serve tea?").answer
        == "yes"
    )
    assert assistant.say("Make this a base.").refused


def test_i_am_states_a_fact_where_it_can_and_else_a_name(loans):
    dialogue = BaseDialogue(base_store(loans))
    assert talk(dialogue, "I am self-employed.").text == "In this case the job is self-employed."
    assert talk(dialogue, "I'm not Male.").text.endswith("the sex is female.")
    assert dialogue.say("I am tired.").refused and dialogue.who is None
    talk(dialogue, "I am Ann.")
    assert dialogue.who == "Ann"


def test_a_mix_of_and_and_or_waits_for_a_choice(loans):
    assistant, text = Assistant(loans), loans.read_text()
    reply = assistant.say(
        "Take row 2. Accept if the history is good and the job is employed or the income is over 60k."
    )
    assert reply.refused and loans.read_text() == text
    assert "good and (the job is employed or the income is over 60,000)" in talk(assistant, "2").text


def test_a_list_of_bullets_is_one_rule(loans):
    block = (
        "Review if all of these hold:\n- the history is poor\n- none of these:\n  - the job is employed\n  - income > 5"
    )
    talk(Assistant(loans), block)
    base = load_base(loans)
    income, job, history, _ = base.vocabulary.features
    assert equivalent(base.rules[-1].body, history.is_("poor") & ~job.is_("employed") & income.at_most(5))


@pytest.mark.parametrize(
    "said",
    [
        ["With s3: accept if self-employed and good"],
        ["Take row 7.", "It should be accepted.", "Protect rule 1."],
        ["Accept if the income is over 60000. Protect rule 1.", "Undo.", "Redo."],
        ["Accept if the income is over 60000.", "With kernel: reject if male", "Undo."],
    ],
)
def test_the_last_revision_survives_a_restart(loans, said):
    first = Assistant(loans)
    reports = [first.say(each) and first.say("Check the postulates.") for each in said]
    first.close()
    expected = next(each for each in reports if not each.refused)
    assert talk(Assistant(loans), "Check the postulates.") == expected


def test_a_script_can_expect_a_postulate_and_a_class(loans, advisee):
    def run(*lines):
        (script := loans.with_name("test.txt")).write_text("\n".join(["Accept if the income is over 60000.", *lines]))
        return advisee("run", script, "--policy", loans, "--dry-run")

    good = run("Expect success to hold.", "Expect relevance to fail.", "What is the class of row 7? Expect accept.")
    assert (good.status, good.err) == (0, "3 expectations met, 0 failed.\n")
    bad = run("Expect relevance to hold.")
    assert bad.status == 1 and "The old rule 2" in bad.err
    assert run("Expect sucess to fail.").status == run("Expect the postulates to hold.").status == 1


def test_a_decision_is_explained_by_the_base_as_it_was(loans):
    talk(Assistant(loans), "Why was row 7 rejected?", "It should be accepted.")
    reply = talk(Assistant(loans), "List the decisions.", "Explain decision 1.")
    assert "how it stood then.\nThe class is reject." in reply.text


def test_a_policy_with_advice_stays_a_policy():
    assistant = Assistant()
    talk(assistant, "If it rains then take an umbrella.", "The class is one of economy, business.", "It rains.")
    assert assistant.say("Should you take an umbrella?").answer == "yes"


def test_columns_may_be_called_as_people_say_them():
    dialogue = BaseDialogue(base_store())
    talk(dialogue, "The LoanAmount is a number.", 'The "rate (%)" is a number.', "The Married is one of No, Yes.")
    reply = talk(dialogue, "The class is one of keep, sell.", "Sell if married and the loan amount > 5 and rate < 2%")
    assert all(words in reply.text for words in ("Married is Yes", "LoanAmount is over 5", '"rate (%)" is under 2'))


def test_a_changed_rule_keeps_its_number_and_its_place(loans):
    before = loans.read_text()
    talk(BaseDialogue(base_store(loans)), "Rule 1: Accept if the history is good and the income is over 50000.")
    changed = [
        pair for pair in zip(before.split("\n"), loans.read_text().split("\n"), strict=True) if len(set(pair)) > 1
    ]
    assert len(changed) == 1 and changed[0][1].startswith("Rule 1") and "50,000" in changed[0][1]
    restarted = BaseDialogue(base_store(loans))
    assert talk(restarted, "Does inclusion hold?").answer == "yes"
    talk(restarted, "Undo.", "Protect rule 2.")
    reply = restarted.say("Change rule 1 to accept if the history is poor and the job is unemployed.")
    assert reply.refused and "Rule 1 stays as it is." in reply.text
