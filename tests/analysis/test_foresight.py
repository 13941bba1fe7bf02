"""The searches as the dialogue offers them."""

import pytest

from advisee.dialogue import Assistant

CLAIM = "you never give aspirin when the patient is under 16"


@pytest.fixture
def say(policy):
    """`say("expenses")` starts on that policy; after that, each call says something and gives the reply's text."""
    assistants = []

    def said(text):
        if not assistants:
            assistants.append(Assistant(policy(text), writes_files=True))
            return assistants[0]
        return assistants[0].say(text).text

    yield said
    assistants[0].close()


def test_advice_shows_what_it_overrides_and_which_decisions_change(say):
    say("expenses")
    say("The amount is 80 dollars. It is Sunday. Should you approve the expense?")
    say("New situation. The amount is 80 dollars. It is Monday. Should you approve the expense?")
    reply = say("Do not approve the expense if it is Sunday.")
    assert "it is Sunday, I no longer conclude that I should approve the expense." in reply
    assert "Decision 1 would now come out differently: I should not approve the expense." in reply
    assert "Decision 2" not in reply
    say("Undo.")
    assert "Sunday" not in say("List the rules.")


def test_advice_that_overrides_nothing_has_no_example(say):
    say("expenses")
    assert "For example" not in say("Do not approve the expense if the amount is over 9000 dollars and it is Sunday.")


def test_a_kept_check_refuses_advice_even_after_a_restart(say):
    path = say("clinic").store.path
    assert say(f"Check that {CLAIM}.").startswith("Proved")
    say("Keep that check.")
    kept, later = path.read_text(), Assistant(path)
    for change in ("If a patient has a headache then give the patient aspirin.", "Forget rule 3."):
        reply = later.say(change)
        assert reply.refused
        assert "The patient's age is 15." in reply.text
    assert path.read_text() == kept
    assert not later.say(
        "If a patient has a headache and the patient is over 18 then give the patient aspirin."
    ).refused
    later.say("Forget the check about aspirin.")
    assert not later.say("Forget rule 3.").refused
    later.close()


def test_a_check_that_fails_is_not_kept(say):
    path = say("clinic").store.path
    assert "only keep a check that holds" in say("Make sure that you never give aspirin when the patient is under 18.")
    assert "Check" not in path.read_text()


def test_what_it_would_take_names_thresholds_and_the_people_at_hand(say):
    say("loans")
    say("Jo is an applicant. Jo's credit score is 650.")
    assert say("What would it take for you to approve the loan?").splitlines()[1:] == [
        "- Jo's credit score is above 700.",
        "- Jo's income is at least 50,000 and Jo is employed.",
    ]


def test_two_ranges_are_not_widened_past_what_works_together(say):
    say(
        "If the speed is above 1 and the load is above 5 then stop.\n"
        "If the speed is above 5 and the load is above 1 then stop."
    )
    reply = say("What would it take for you to stop?")
    assert "above 5" in reply


def test_nothing_would_do_only_if_no_statement_would(say):
    say("If the light is on then the room is bright.\nIf the room is bright then the light is on.")
    assert "if this were so: the light is on" in say("What would it take for the room to be bright?")
    assert say("What would it take for the room to be warm?").startswith("No change of the facts")


def test_only_facts_that_can_change_the_answer_are_needed(say):
    say("expenses")
    say("The amount is 80 dollars. Should you approve the expense?")
    assert say("What do you need to know?") == "I need to know whether the receipt is missing."
    say("Actually, the amount is 20 dollars.")
    assert say("What do you need to know?").startswith("Nothing more")


def test_a_known_side_of_a_comparison_is_not_asked_for_again(say):
    say("loans")
    say("Jo is an applicant. Jo's credit score is 720. Jo's income is 60000. Is Jo eligible?")
    assert say("What do you need to know?") == "I need to know Jo's debt."


def test_a_standing_quantity_keeps_its_value_in_a_proof(say):
    say("If the cost is more than the budget then complain.")
    say("Remember that the budget is 100.")
    assert say("Check that you never complain when the cost is under 50.").startswith("Proved")
    assert say("Check that you never complain when the cost is under 150.").startswith("Refuted")


def test_an_interview_asks_until_the_answer_is_settled(say):
    say("home")
    assert say("Interview me about whether you should lock the door.") == "What is the time?"
    for wrong in ("15 degrees", "yes"):
        assert 'a time such as "3 pm"' in say(wrong)
    assert say("3 pm") == "What is the day of the week?"
    assert say("Tuesday").startswith("That is all that I need.\nYes")


def test_an_interview_can_skip_and_stop(say):
    say("clinic")
    say("Ann is a patient.")
    first = say("Interview me about whether you should give Ann aspirin.")
    assert say("I don't know") not in (first, "")
    assert say("Stop.") == "We can stop here."


def test_the_conditions_of_a_conclusion(say):
    say("birds")
    assert (
        say("When does a bird fly?")
        == "A bird flies:\n- always (rule 1)\nBut not:\n- if the bird is a penguin (rule 3)"
    )


def test_a_saved_situation_passes_until_the_policy_changes(say, advisee, tmp_path):
    path, script = say("home").store.path, tmp_path / "evening.txt"
    say("It is 10:30 pm. It is Friday. The temperature is 15 degrees. Should you lock the door?")
    say(f'Save this as a script to "{script}".')
    assert "Is the heating low?\nExpect yes.\nShould you lock the door?\nExpect unknown." in script.read_text()
    assert "exists already" in say(f'Save this as a script to "{script}".')
    assert advisee("run", script, "--policy", path, "--dry-run").status == 0
    say("If it is Friday then the heating is high.")
    assert advisee("run", script, "--policy", path, "--dry-run").status == 1


def test_looking_for_an_example_leaves_the_rest_of_the_policy_in_force(say):
    assistant = say("Ann is my boss.\nIf my boss calls then the line is busy.\nIf it is raining then the road is wet.")
    assert "For example" in say("If my boss calls and it is Sunday then the line is not busy.")
    assert assistant.say("It is raining. Is the road wet?").answer == "yes"
