"""Firm rules, rules that meet, slips, and changing a rule in place."""

import pytest

ASPIRIN = "Never give aspirin to a patient who is under 16.", "Give aspirin to a patient who has a fever."
REFUND = "Should you refund the item?"


def test_a_firm_rule_yields_only_when_told_to(told):
    assistant = told(ASPIRIN[0])
    assert 'say "Rule 2 beats rule 1."' in assistant.say(ASPIRIN[1]).text
    waiting = assistant.say("Kim is a patient. Kim has a fever. Should you give aspirin to Kim?")
    assert waiting.answer == "unknown" and "Kim's age" in waiting.text
    assert assistant.say("Kim is 9 years old. Should you give aspirin to Kim?").answer == "no"
    assert assistant.say("Rule 2 beats rule 1. Should you give aspirin to Kim?").answer == "yes"


def test_even_if_names_the_firm_condition(told):
    assistant = told("Never ring if I am asleep.", "Ring if the alarm sounds, even if I am busy.")
    assert assistant.say("I am asleep. The alarm sounds. Should you ring?").answer == "no"
    assert assistant.say("Ring if the alarm sounds, even if I am asleep. Should you ring?").answer == "yes"


def test_only_if_holds_other_advice_back(told):
    assistant = told("Refund the item only if there is a receipt.", "Refund the item if it is broken.")
    assert assistant.say(f"The item is broken. {REFUND}").answer == "unknown"
    assert assistant.say(f"There is a receipt. {REFUND}").answer == "yes"


def test_an_answer_says_what_it_assumed(told):
    assistant = told("Refund the item if it is broken.", "Don't refund the item if the price is over $90.")
    reply = assistant.say(f"The item is broken. {REFUND}")
    assert reply.answer == "yes" and "I don't know the price" in reply.text


@pytest.mark.parametrize(
    ("first", "second", "question"),
    [
        ("Give a refund", "No refund", "Should you give a refund?"),
        ("Approve the claim", "Deny the claim", "Should you approve the claim?"),
        ("Turn on the fan", "Turn the fan off", "Should you turn the fan on?"),
        ("Reimburse the expense", "The expense is not reimbursed", "Should I reimburse the expense?"),
    ],
)
def test_two_wordings_of_one_action_meet(told, first, second, question):
    assistant = told(f"{first} if it is Monday.", f"{second} if it is raining.", "It is Monday.")
    assert assistant.say(question).answer == "yes"
    assert assistant.say(f"It is raining. {question}").answer == "no"


def test_a_rewording_is_taken_on_yes(told):
    assistant = told()
    meant = "Don't refund the item if the time passed is more than 30 days."
    assert f'Did you mean "{meant}"?' in assistant.say("Don't refund the item after 30 days.").text
    assistant.say("Yes.")
    assert assistant.say("The time passed is 31 days. Should you refund the item?").answer == "no"


def test_a_typo_is_carried_out_only_on_yes(phone):
    assert 'Did you mean "Forget rule 2."?' in phone.say("Forgt rule 2.").text
    assert phone.say("Yes.").text.startswith("I have forgotten rule 2")


@pytest.mark.parametrize(
    "change",
    [
        "Change rule 1 to 30 days.",
        "In rule 1, change 14 days to 30 days.",
        "Rule 1: Refund the item if its age is under 30 days.",
        "Actually, refund the item if its age is under 30 days.",
    ],
)
def test_a_changed_rule_keeps_its_number_priority_and_lock(told, path, change):
    assistant = told("Refund the item if its age is under 14 days.", "Don't refund the item if it is used.")
    assistant.say("Rule 1 beats rule 2. Lock rule 1.")
    before = path.read_text()
    assert "Situation:" in assistant.say(change).text
    assert path.read_text() == before.replace("14 days", "30 days")
    assistant.say("Undo.")
    assert path.read_text() == before
    assert assistant.say(f"Redo. The item is 20 days old. The item is used. {REFUND}").answer == "yes"


@pytest.mark.parametrize("said", ["Rule 2 does not apply if it is Sunday.", "Ignore rule 2 on Sundays."])
def test_a_rule_takes_an_exception(phone, said):
    assert phone.say(said).text.startswith("Rule 2 is now:")
    assert phone.say("It is Sunday. Should you ring?").answer == "yes"
    assert phone.say("Actually, it is Monday. Should you ring?").answer == "no"


def test_why_a_rule_lost(phone):
    assert "rule 2 beats it: it came later" in phone.say("Why did rule 1 lose?").text


def test_an_ambiguity_among_several_sentences_can_be_answered(told):
    assistant = told()
    assert assistant.say("Beep if it is dark. Ring if I am ill and I am at home or I am asleep.").refused
    assert not assistant.say("2").refused
    assert len(assistant.say("List the rules.").text.split("\n")) == 2


def test_a_decision_is_found_by_its_exact_name(told):
    assistant = told("Approve any claim that is valid.")
    for name in ("C-103", "C-113"):
        assistant.say(f"Claim {name} is valid. What should you do? New situation.")
    text = assistant.say("Why did you approve claim C-103?").text
    assert "C-103" in text and "C-113" not in text


def test_a_category_has_one_value(told):
    assistant = told("The light is one of red, green.", "The light is red.")
    assert assistant.say("The light is green.").refused
    assert assistant.say("Actually, the light is green. Is the light red?").answer == "no"


@pytest.mark.parametrize(
    ("afterthought", "situation"),
    [
        ("But not at night.", "It is night."),
        ("Unless Tom is asleep.", "Tom is asleep."),
        ("Only on Mondays.", "It is Friday."),
        ("This does not apply if it snows.", "It snows."),
    ],
)
def test_an_afterthought_is_offered_as_a_change_to_the_last_rule(told, afterthought, situation):
    assistant = told("Ring if it rains.")
    assert assistant.say(afterthought).refused
    assert assistant.say("Yes.").text.startswith("Rule 1 is now:")
    assert assistant.say(f"It rains. {situation} Should you ring?").answer == "unknown"
