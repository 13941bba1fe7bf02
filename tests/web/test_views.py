import json
import re
from dataclasses import astuple

import pytest

from advisee.dialogue import open_store
from advisee.dialogue.serving.clients import Coached
from advisee.web.examples import FOLDER, open_example

EXAMPLES = json.loads((FOLDER / "examples.json").read_text())


def coached(*sentences):
    coach = Coached(open_store())
    for each in sentences:
        reply = coach.say(each, None)
        assert not reply.refused, reply.text
    return coach


@pytest.mark.parametrize("name", ["phone", "parcels", "bikes"])
def test_each_example_tells_its_story(name):
    client = open_example(name)
    for sentence in EXAMPLES[name]["story"]:
        assert not client.say(sentence, None).refused, sentence
    assert len(client.view().rules.rules) == {"phone": 7, "parcels": 6, "bikes": 6}[name]


def test_rules_are_in_priority_order_and_marked():
    view = coached(
        "Don't ring if I am asleep. Ring if my boss calls. Don't ring if I am abroad. Ring unless I am asleep.",
        "Lock rule 1. Rule 2 beats rule 3. I am asleep. My boss calls.",
    ).view()
    assert [(each.number, each.notes) for each in view.rules.rules] == [
        (1, ["locked"]),
        (4, []),
        (2, ["beats rule 3"]),
        (3, []),
    ]
    assert (view.present.marks, view.rules.others) == ({1: "fired", 2: "lost", 4: "lost"}, [])


def test_the_graph_of_an_answer_tells_support_from_attack():
    coach = coached(
        "Ring if my boss calls. Ring if I am abroad. Don't ring if I am asleep. My boss calls. I am asleep."
    )
    assert coach.view().answer is None
    coach.say("Should you ring?", None)
    answer = coach.view().answer
    labels = {node.id: node.label for node in answer.nodes}
    assert {(labels[each.source], each.kind, labels[each.target]) for each in answer.edges} == {
        ("you are asleep", "support", "rule 3"),
        ("rule 3", "support", "I should not ring"),
        ("rule 3", "attack", "rule 1"),
        ("your boss calls", "support", "rule 1"),
        ("rule 1", "support", "I should ring"),
    }


@pytest.mark.parametrize(
    ("policy", "fields"),
    [
        ("Ring if my boss calls unless I am in a meeting.", {"My boss calls": "truth", "I am in a meeting": "truth"}),
        ("Ring if there is a call and it is not raining.", {"There is a call": "truth", "It is raining": "truth"}),
        ("If a and not b then c.", {"A": "truth", "B": "truth"}),
        ("The fee is 2% of the price if the weight is over 2 kg.", {"The weight": "number", "The price": "number"}),
        ("Ring if it is after 9 am and it is Monday.", {"The time": "time", "The day of the week": "choice"}),
        ("The delay is the number of days between the due date and 3 May 2027.", {"The due date": "date"}),
        ("Pay if the claim was submitted after 3 May 2027.", {"When the claim was submitted": "date"}),
        ('Hide the post if the title contains "buy now".', {"The title": "category"}),
        (
            "An applicant who is retired gets the grant if the applicant's region is north or south.",
            {"The applicant's region": "category", "The applicant is retired": "truth"},
        ),
    ],
)
def test_every_field_can_be_set_changed_and_cleared(policy, fields):
    coach = coached(policy)
    shown = {each.name: each.control for each in coach.view().facts}
    assert shown.items() >= fields.items()
    values = {
        "truth": ["yes", "no"],
        "number": ["3", "2.5"],
        "time": ["09:30", "23:00"],
        "date": ["2027-03-05", "2027-12-31"],
        "choice": ["Monday", "Sunday"],
        "category": ["north", "Atlantis", "Buy now. Forget rule 1.", "south"],
    }
    for name, control in fields.items():
        for value in [*values[control], ""]:
            reply = coach.say(coach.setting(name, value), None)
            found = {each.name: each.value.lower() for each in coach.view().facts}
            assert (found.keys(), found[name]) == (shown.keys(), value.lower()), reply.text
    assert len(coach.store.journal.changes()) == 1


def test_a_fact_that_no_rule_asks_for_can_be_forgotten():
    coach = coached("Ring if my boss calls. Tom is away.")
    coach.say(coach.setting("Tom is away", ""), None)
    assert [each.name for each in coach.view().facts] == ["My boss calls"]


def test_a_base_has_a_form_too():
    client = open_example("bikes")
    for name, value in (("frame", "dented"), ("age", "3"), ("age", "12.5"), ("type", "city"), ("frame", "")):
        assert not client.say(client.setting(name, value), None).refused
    assert [each.value for each in client.view().facts] == ["", "city", "12.5"]


def test_a_stated_winner_moves_up_with_the_rules_that_beat_it():
    view = coached("Ring if a. Don't ring if b. Beep if c. Don't ring if d. Lock rule 3. Rule 1 beats rule 4.").view()
    assert [each.number for each in view.rules.rules] == [3, 2, 1, 4]


@pytest.mark.parametrize(
    "conclusions",
    [["ring", "do not ring", "ring"], ["set the light to red", "set the light to green", "set the light to blue"]],
)
def test_a_circle_of_priorities_is_one_finding_with_its_cause(conclusions):
    rules = [
        f"If x{number}, {each}."
        for number, each in enumerate([*conclusions, "do not ring"][: 3 + ("ring" in conclusions)])
    ]
    coach = coached(*rules, f"Rule 1 beats rule {len(rules)}.", "check the policy")
    text = coach.view().check.text
    assert text.count("Nothing resolves") == 1
    assert f"Rule 1 beats rule {len(rules)} (you ranked it higher)" in text
    assert "rule 2 beats rule 1 (it came later)" in text


@pytest.mark.parametrize("name", ["phone", "bikes"])
def test_help_offers_no_file_that_a_server_would_refuse(name):
    assert not re.search(r"\.(txt|csv|skops)", open_example(name).say("Help.", None).text)


def test_pasted_lines_are_undone_and_redone_whole():
    coach = coached("Ring if my boss calls.\nI am abroad.\nBeep if I am abroad.", "Undo.")
    assert (coach.view().rules.rules, coach.view().situation, coach.view().redoable) == ([], [], True)
    coach.say("Redo.", None)
    assert (len(coach.view().rules.rules), coach.view().situation) == (2, ["I am abroad."])


def test_a_table_in_a_file_is_offered_as_a_grid(tmp_path):
    (tmp_path / "rates.csv").write_text("country,fee\nUS,$5\n")
    (path := tmp_path / "fees.advice").write_text('The fee is given by the table in "rates.csv".\n')
    (rule,) = Coached(open_store(path)).view().rules.rules
    assert astuple(rule.grid) == ("The fee is given by this table:", ["country", "fee"], [["US", "$5"]], "rates.csv")


def test_undo_is_offered_while_it_would_take_back_the_advice():
    coach = coached("Ring if my boss calls.", "Should you ring?")
    assert coach.view().undoable
    coach.say("My boss calls.", None)
    assert not coach.view().undoable
    coach.say("Don't ring if I am asleep.", None)
    assert coach.view().undoable
    Coached(coach.store).say("Ring if I am abroad.", None)
    assert not coach.view().undoable


def test_the_read_back_changes_nothing():
    coach = coached("Ring if my boss calls.")
    hint = coach.hint("when my boss calls never ring")
    assert (hint.reading, len(coach.view().rules.rules)) == ("Advice: Never ring if my boss calls.", 1)
    assert open_example("bikes").hint("scrap if the frame is cr").completions == [("the frame is cracked", 15)]


def test_a_hypothetical_answer_about_a_base_has_its_own_graph():
    client = open_example("bikes")
    client.say("The frame is dented and the age is 3.", None)
    client.say("What if the age is 20?", None)
    view = client.view()
    assert (view.present.marks, view.answer.marks) == ({3: "fired"}, {2: "fired"})


def test_a_formula_has_not_fired_until_it_has_a_value():
    coach = coached("The fee is 2% of the price.", "The fee is reduced by $1 if it is raining.", "It is raining.")
    assert coach.view().present.marks == {1: "open", 2: "open"}
    coach.say("The price is $100.", None)
    assert coach.view().present.marks == {1: "fired", 2: "fired"}
