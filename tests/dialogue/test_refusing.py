"""What is refused changes nothing, and says where and why."""

import pytest


@pytest.mark.parametrize(
    ("sentence", "cause", "marked"),
    [
        ("Ring if", "The condition is missing.", "if"),
        ("I am not in a meeting.", "That contradicts what you told me", "I am not in a meeting."),
        ("It is 3 pm. It is 4 pm.", "That contradicts what you told me", "It is 4 pm."),
        ("Rule 2 beats rule 1.", "You have ranked rule 1 over rule 2.", "Rule 2 beats rule 1."),
        ("Rule 1 beats rule 1.", "A rule cannot beat itself.", "Rule 1 beats rule 1."),
        ("Rule 1 beats rule 9.", "I have no such rule.", "rule 9"),
        ("Forget rules 1 and 9.", "I have no such rule.", "9"),
        ("Please lock rule 44.", "I have no such rule.", "rule 44"),
        ("Vibrate if I am asleep. Ring [/bold]", 'I cannot read "["', "["),
        ("#script {python} import os #end.", 'I cannot read "{"', "{"),
        ("Ring if " + "(" * 13 + "it is dark" + ")" * 13, "nested 12 deep at most", "("),
    ],
)
def test_a_refusal_has_a_caret_and_a_remedy(phone, path, sentence, cause, marked):
    phone.say("Rule 1 beats rule 2.")
    before = path.read_bytes(), phone.say("List the facts."), phone.say("List the history.")
    reply = phone.say(sentence)
    first, shown, caret, remedy, *_ = reply.text.split("\n")
    assert reply.refused and cause in first and remedy
    assert shown[caret.index("^") : len(caret)] == marked and shown.strip() in sentence
    assert (path.read_bytes(), phone.say("List the facts."), phone.say("List the history.")) == before


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("Ring if " + " and ".join(["it is dark"] * 101), "400 words"),
        ("a" * 4001, "4,000 characters"),
        ("a; " * 2000, "1,000 sentences"),
        ("It is dark. " * 200_000, "100,000 characters"),
    ],
    ids=["words", "characters", "sentences", "line"],
)
def test_limits(told, path, text, limit):
    reply = told().say(text)
    assert reply.refused and limit in reply.text and not path.exists()


def test_a_rule_that_counts_for_ever_is_stopped(told):
    reply = told("If `count(N)` then `count(N+1)`.", "`count(1)`.").say("Does `count(5)` hold?")
    assert reply.refused and "Rule 1 keeps making new values" in reply.text


def test_another_unit_is_not_compared_as_a_bare_number(told):
    reply = told("Reject parcels over 2 kg.").say("The parcel weighs 3 m.")
    assert reply.refused and "I cannot convert m" in reply.text


@pytest.mark.parametrize("text", ["[/bold]", "#script (python) import os #end.", "'); DROP TABLE change; --"])
def test_quoted_text_stays_text(told, text):
    told(f'Say "{text}" if I am asleep.')
    assert told("I am asleep.").say("What should you do?").text == f'I should say "{text}" (rule 1).'


def test_a_circular_definition_is_shown_as_it_was_said(told):
    reply = told("The total is the tax plus $3.").say("The tax is 10% of the total.")
    assert reply.refused
    assert reply.text.startswith("Rules 2 and 1 make a value depend on itself.\n  The tax is 10% of the total.\n")


def test_a_threshold_past_the_largest_float_is_compared_exactly(told):
    assert told("Ring if the volume is under 1e400.", "The volume is 1e399.").say("Should you ring?").answer == "yes"
