"""Advice is read back, listed, ranked, locked, renamed, forgotten and undone."""

import pytest

RING = "Should you ring?"


def test_advice_is_read_back_with_its_number_and_what_it_overrides(told):
    lines = told("Ring if my boss calls.").say("Don't ring when I'm in a meeting!").text.split("\n")
    assert lines[:3] == [
        "Rule 2: Do not ring if I am in a meeting.",
        "New input: whether you are in a meeting.",
        'It overrides rule 1: "Ring if my boss calls."',
    ]


def test_repeated_advice_is_pointed_out_and_is_the_latest(phone):
    assert "Rule 1 says that already" in phone.say("Ring if my boss calls.").text
    assert phone.say(RING).answer == "yes"


def test_listing(phone):
    phone.say("Lock rule 2. Remember that I am on call.")
    rules = "1. Ring if my boss calls.\n2. Do not ring if I am in a meeting.  (locked)"
    assert phone.say("List the rules.").text == rules
    facts = "Your boss is calling.\nYou are in a meeting.\nYou are on call.  (standing)"
    assert phone.say("List the facts.").text == facts


def test_a_pasted_policy_keeps_its_numbers(told):
    assistant = told("# Advisee policy, format 1\n2. Ring if my boss calls.\n\n# At night.\n5. Vibrate if I am asleep.")
    assert assistant.say("List the rules.").text == "2. Ring if my boss calls.\n5. Vibrate if I am asleep."


def test_a_new_situation_keeps_the_rules(phone):
    phone.say("New situation.")
    assert phone.say(RING).answer == "unknown"
    assert phone.say(f"My boss calls. {RING}").answer == "yes"


@pytest.mark.parametrize(
    "change",
    [
        "Forget rule 2.",
        "Forget rules 2 and 2.",
        "Forget the rule about the meeting.",
        "Forget that I am in a meeting.",
        "Forget everything about the meeting.",
        "Actually, I am not in a meeting.",
        "Rule 1 beats rule 2.",
        "Lock rule 1.",
        "Always ring.",
    ],
)
def test_one_undo_takes_back_one_sentence(phone, path, change):
    before = path.read_text(), phone.say("List the facts.").text
    assert phone.say(f"{change} {RING}").answer == "yes"
    assert phone.say(f"Undo. {RING}").answer == "no"
    assert (path.read_text(), phone.say("List the facts.").text) == before


def test_undo_goes_on_backwards_after_a_restart(phone, told):
    assert told().say("Undo.").text == 'I have taken back: "Don\'t ring if I am in a meeting."'
    assert told().say("Undo.").text == 'I have taken back: "Ring if my boss calls."'
    assert told().say("Undo.").refused


def test_undo_never_loses_someone_elses_advice(told, path):
    first = told("Ring if my boss calls.")
    told("Vibrate if I am asleep.")
    assert first.say("Undo.").refused
    assert "Vibrate" in path.read_text()


def test_a_forgotten_number_is_not_given_out_again(phone, told):
    phone.say("Rule 1 beats rule 2. Forget rule 2.")
    assistant = told()
    assert assistant.say("Don't ring if I am asleep.").text.startswith("Rule 3:")
    assert assistant.say(f"My boss calls. I am asleep. {RING}").answer == "no"


def test_a_huge_label_leaves_room_for_more_advice(told):
    assert told("999999999. Ring if my boss calls.").say("Vibrate if I am asleep.").text.startswith("Rule 2:")


def test_a_priority_is_saved_and_can_be_reversed(phone, told):
    phone.say("Rule 1 beats rule 2.")
    assistant = told("My boss calls. I am in a meeting.")
    assert assistant.say(RING).answer == "yes"
    assert assistant.say(f"Actually, rule 2 beats rule 1. {RING}").answer == "no"


def test_advice_against_a_locked_rule_is_told_so(phone):
    phone.say("Lock rule 2.")
    assert "Rule 2 is locked, so it still wins" in phone.say("Always ring.").text
    assert phone.say(RING).answer == "no"
    assert phone.say("Rule 3 beats rule 2.").refused
    assert phone.say(f"Unlock rule 2. {RING}").answer == "yes"


def test_renaming_reaches_rules_and_facts(told, path):
    assistant = told("Ring if my boss calls.", "My boss calls.", 'Rename "boss" to "manager".')
    assert "1. Ring if my manager calls." in path.read_text()
    assert assistant.say("List the facts.").text == "Your manager calls."
    assert assistant.say(RING).answer == "yes"


def test_an_ambiguous_sentence_waits_for_a_choice(told, path):
    assistant = told()
    assert assistant.say("Ring if I am asleep and I am at home or I am ill.").refused and not path.exists()
    assert assistant.say("2").text.startswith("Rule 1: Ring if I am asleep and (I am at home or I am ill).\n")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("I am in", "I am in a meeting"), ("Vibrate if my b", "my boss calls"), ("list the r", "List the rules.")],
)
def test_completion_offers_known_phrases(phone, typed, offered):
    assert [phrase for phrase, _ in phone.completions(typed)] == [offered]


def test_completion_of_a_general_rule_fits_any_subject(told):
    assert told("Any invoice that is overdue is urgent.").completions("Bill 7 is o") == [("is overdue", 4)]
