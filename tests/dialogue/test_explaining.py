"""Why and why not, now and in the past."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from advisee.dialogue.serving.decisions import GivenCase, Order, decide

FAN = "Turn on the fan if the temperature is above 26."
CYCLE = (
    "Ring if my boss calls. Vibrate if I am asleep. Flash if it is dark. Rule 1 beats rule 3.",
    "Never both ring and vibrate. Never both vibrate and flash. Never both flash and ring.",
    "My boss calls. I am asleep. It is dark.",
)


def test_why_gives_the_argument_and_what_it_beat(phone):
    assert phone.say("Should you ring?").text == "No, I should not ring (rule 2)."
    assert phone.say("Why?").text.split("\n") == [
        "I should not ring.",
        'You are in a meeting, so I should not ring, by rule 2 ("Do not ring if I am in a meeting").',
        'Rule 1 ("Ring if my boss calls") applies because your boss is calling, but rule 2 beats it: it came later.',
    ]


def test_a_false_premise_is_corrected(phone):
    assert phone.say("Why should you ring?").text.startswith("In fact I should not ring.")


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ([], "does not apply: I don't know the temperature."),
        (["The temperature is 24."], "the temperature is 24, which is not above 26."),
        (["The temperature is 30. I am asleep.", "Don't turn on the fan if I am asleep."], "rule 2 beats it"),
    ],
)
def test_why_not_names_what_is_missing_what_failed_or_what_won(told, said, reason):
    assert reason in told(FAN, *said).say("Why not turn on the fan?").text


def test_why_not_names_the_fact_that_won(told):
    assistant = told("Birds fly.", "Polly is a bird. Polly does not fly.")
    assert "you told me that Polly does not fly, and a fact beats" in assistant.say("Why doesn't Polly fly?").text


def test_an_exception_is_the_reason_for_doing_nothing(told):
    assistant = told("Ring unless I am asleep.", "I am asleep.", "What should you do?")
    assert assistant.say("Why?").text.endswith("but its exception holds: you are asleep.")


def test_an_unresolved_conflict_is_never_passed_off_as_silence(told):
    assistant = told(*CYCLE)
    assert assistant.say("Should you ring?").answer == "unknown"
    why = assistant.say("Why not?").text
    assert 'rule 2 ("Vibrate if I am asleep") would beat it' in why and "Nothing says otherwise" not in why
    assert assistant.say("What should you do?").text.startswith("I cannot settle whether I should ring")
    assert assistant.say("Why?").text.count("would beat it") == 3
    assert assistant.say("Show the graph.").text.count("arrowhead=tee") == 3


def test_a_rule_in_conflict_with_itself(told):
    assistant = told(
        "Assign the ticket to an agent if the agent is free.",
        "Never both assign the ticket to Ann and assign the ticket to Bob.",
        "Ann is an agent. Bob is an agent. Ann is free. Bob is free.",
    )
    why = assistant.say("Why not assign the ticket to Ann?").text
    assert "by the same rule I should assign the ticket to Bob" in why


def test_the_tree(told):
    assistant = told("Birds fly. Penguins are birds. Penguins do not fly. Rule 1 beats rule 3.", "Tux is a penguin.")
    assert assistant.say("Does Tux fly?").answer == "yes"
    assert assistant.say("Show the tree.").text.split("\n") == [
        "Tux flies  [rule 1]",
        "  against: Tux does not fly  [rule 3, rule 1 beats it: you ranked it higher]",
        "  Tux is a bird  [rule 2]",
        "    Tux is a penguin  [a fact]",
    ]


def test_the_graph_as_dot(phone):
    phone.say("Should you ring?")
    dot = phone.say("Show the graph.").text
    labels = dict(re.findall(r'(n\d+) \[label="(.*?)"', dot))
    edges = {(labels[a], labels[b], bool(attack)) for a, b, attack in re.findall(r"(n\d+) -> (n\d+)( \[)?", dot)}
    assert dot.startswith("digraph") and edges == {
        ("you are in a meeting", "rule 2", False),
        ("rule 2", "I should not ring", False),
        ("your boss is calling", "rule 1", False),
        ("rule 1", "I should ring", False),
        ("rule 2", "rule 1", True),
    }


def test_quotes_and_backslashes_stay_inside_a_dot_label(told):
    dot = told(r'Say "a\N];" if I am asleep.', "I am asleep. What should you do?").say("Show the graph.").text
    assert r'[label="I should say \"a\\N];\"",' in dot


def test_a_supposition_changes_no_fact(told):
    assistant = told(FAN, "The temperature is 24.")
    assert "I should turn on the fan (rule 1)." in assistant.say("What if the temperature is 30?").text
    assert assistant.say("What is the temperature?").text == "The temperature is 24."


def test_a_past_decision_is_explained_by_the_policy_as_it_was(phone, told):
    phone.say("Should you ring?")
    phone.say("Forget rule 2.")
    why = told().say("Why didn't you ring?").text
    assert why.startswith("I found decision 1") and "The policy has changed since" in why
    assert "so I should not ring, by rule 2" in why


def test_a_past_decision_is_found_by_its_words_and_its_time(told):
    told("Ring if my boss calls. Ring if my spouse calls.", "My boss calls. Should you ring?")
    told("My spouse calls. Should you ring?")
    assert told().say("Why did you ring?").text.startswith("I found decision 2")
    assert told().say("Why did you ring for my boss?").text.startswith("I found decision 1")
    assert told().say("Why did you ring yesterday?").text.startswith("I made no decision at that time.")


@pytest.mark.parametrize(
    ("when", "days", "hour"), [("yesterday", 1, 9), ("last night", 1, 23), ("3 days ago", 3, 9), ("last week", 7, 9)]
)
def test_words_of_time_pass_over_a_later_decision(told, path, when, days, hour):
    told("Ring if my boss calls.", "My boss calls. New situation.", "My boss calls. I am ill. New situation.")
    now = datetime.now()
    times = [(now - timedelta(days)).replace(hour=hour), now.replace(hour=15)]
    with closing(sqlite3.connect(f"{path}.journal")) as database, database:
        for number, time in enumerate(times, 1):
            database.execute("UPDATE decision SET time = ? WHERE id = ?", [time.astimezone().isoformat(), number])
    assert told().say(f"Why did you ring {when}?").text.startswith("I found decision 1")


def test_a_programs_decision_is_explained_with_what_its_values_imply(told):
    assistant = told("An applicant is eligible if they are employed.")
    (made,) = decide(assistant.store, [Order([GivenCase({"employed": True})], "program")], 30)
    assert list(made.conclusions[0].values()) == [True]
    assert "so the applicant is eligible, by rule 1" in told().say("Explain decision 1.").text


def test_equal_facts_are_kept_in_their_own_words(told):
    for weight in ("2 kg", "2000 g"):
        assistant = told(f"The parcel weighs {weight}. What should you do?")
        assert weight in json.loads(assistant.store.journal.decisions(1)[0].situation)["facts"][0]


def test_a_situation_without_an_answer_does_not_hide_other_decisions(phone):
    phone.say("Should you ring? New situation. The light is red. The light is green.")
    phone.say("The light is one of red, green. New situation.")
    first, second = phone.say("List the decisions.").text.split("\n")
    assert first.endswith("I should not ring (rule 2).") and "conflicts with another of the facts" in second


def test_a_category_has_its_rule_and_its_reason(told):
    bands = "The risk is high if the cost is over $90. Otherwise the risk is medium if the cost is over $10."
    assistant = told("The cost is twice the price.", bands, "The price is $25.")
    assert assistant.say("What is the risk?").text == "The risk is medium (rule 3)."
    _, working, reason = assistant.say("Why?").text.split("\n")
    assert working.startswith("The cost is $50:")
    assert reason.startswith("The cost is $50, which is above $10 but not above $90, so the risk is medium, by rule 3")


@pytest.mark.parametrize(
    ("facts", "reason"),
    [
        ("The zone is north. The weight is 3 kg.", "The zone is north and the weight is 3 kg (above 2 kg), so"),
        ("The zone is south. The weight is 1 kg.", "The zone is south, so"),
    ],
)
def test_a_later_row_gives_each_fact_once(told, facts, reason):
    rows = (
        "| zone | weight | fee |",
        "| north | up to 2 kg | $5 |",
        "| north | over 2 kg | $8 |",
        "| south | any | $9 |",
    )
    assistant = told("\n".join(["The fee is given by this table:", *rows, "| any | any | $20 |"]), facts)
    assistant.say("What is the fee?")
    _, explanation = assistant.say("Why?").text.split("\n")
    assert explanation.startswith(reason)
