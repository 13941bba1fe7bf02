"""Section 2 of Machine Coaching, in the paper's own words."""

import pytest

RULES = [
    "r_1 : if day is from Monday to Friday then not day-off",
    "r_2 : if time is from 9am to 5pm and not day-off then at work",
    "r_3 : if time is from 12am to 6am then not may interrupt",
    "r_4 : if at work and in a meeting then not may interrupt",
    "r_5 : if at work then set ringing volume to a low audible level",
    "r_6 : if not may interrupt and call then disable ringing",
    "r_7 : if call and number S then may interrupt",
    "r_8 : if abroad and on work trip then at work",
]
MEETING = "Today is Tuesday. It is 11:30am. I am in a meeting. There is a call from number S."
TRIP = "Today is Saturday. It is 2pm. I am abroad. I am on a work trip. There is a call."
LOW = "Should you set ringing volume to a low audible level?"


@pytest.mark.parametrize(
    ("facts", "question", "with_six", "with_eight"),
    [
        (MEETING, "Am I at work?", "yes", "yes"),
        (MEETING, "May you interrupt?", "no", "yes"),
        (MEETING, "Should you disable ringing?", "yes", "unknown"),
        ("It is 3am. There is a call.", "Should you disable ringing?", "yes", "yes"),
        (TRIP, LOW, "unknown", "yes"),
    ],
)
def test_the_rules_as_the_paper_writes_them(told, facts, question, with_six, with_eight):
    assert told(*RULES[:6], facts).say(question).answer == with_six
    told(*RULES[6:])
    assert told(facts).say(question).answer == with_eight


def test_rule_7_overrides_rules_3_and_4_and_rule_8_nothing(told):
    assistant = told(*RULES[:6])
    assert "It overrides rules 3 and 4." in assistant.say(RULES[6]).text
    assert "overrides" not in assistant.say(RULES[7]).text


def test_both_dialogues_after_a_restart(told):
    told(*RULES[:6], "Number S is my spouse.", MEETING, "New situation.", TRIP, "What should you do?")
    assistant = told()

    why = assistant.say("Why did you disable ringing for a call today?").text
    assert why.startswith("I found decision 1, made today")
    assert all(words in why for words in ("Tuesday", "11:30 am", "in a meeting", "rule 1", "rule 2", "rule 4"))
    assert "It overrides rules 3 and 4." in assistant.say("You may interrupt me when my spouse calls!").text

    why = assistant.say("Why was the ringing volume not at a lower level for the call that has just concluded?").text
    assert why.startswith("I found decision 2, made today")
    assert all(words in why for words in ("Saturday", "abroad", "work trip", "could not conclude that you are at work"))
    assert assistant.say("If I am abroad on a work trip, then I am at work.").text.startswith("Rule 8:")

    assert told(MEETING).say("May you interrupt me?").answer == "yes"
    assert told(MEETING.replace("number S", "number T")).say("May you interrupt me?").answer == "no"
    assert told(TRIP).say(LOW).answer == "yes"


def test_the_demo(advisee):
    status, out, _ = advisee("demo")
    assert status == 0 and "^" not in out
    story = ["I should disable ringing (rule 6).", "Yes, I may interrupt you (rule 7).", "Rule 8:", "(rule 5)."]
    for words in story:
        _, found, out = out.partition(words)
        assert found, words
