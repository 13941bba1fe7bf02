import json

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


@pytest.mark.parametrize("name", ["phone", "bikes"])
def test_each_example_tells_its_story(name):
    client = open_example(name)
    for sentence in EXAMPLES[name]["story"]:
        assert not client.say(sentence, None).refused, sentence
    assert len(client.view().rules.rules) == {"phone": 7, "bikes": 6}[name]


def test_rules_are_in_priority_order_and_marked():
    view = coached(
        "Don't ring if I am asleep. Ring if my boss calls. Don't ring if I am abroad. Ring unless I am asleep.",
        "Lock rule 1. Rule 2 beats rule 3. I am asleep. My boss calls.",
    ).view()
    assert [(each.number, each.notes) for each in view.rules.rules] == [
        (1, ["locked"]),
        (4, []),
        (3, []),
        (2, ["beats rule 3"]),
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
    ("sentences", "texts"),
    [
        (["Ring if my boss calls unless I am in a meeting."], ["My boss calls", "I am in a meeting"]),
        (["Ring if there is a call and it is not raining."], ["There is a call", "It is raining"]),
        (["Flag an email if Tom sent it. Tom is away. The email is long."], ["Tom is away", "The email is long"]),
        (["Heat the room if the temperature is below 18. The temperature is 15."], ["The temperature is 15"]),
        (["If a and not b then c."], ["A", "B"]),
    ],
)
def test_every_switch_does_what_it_says(sentences, texts):
    coach = coached(*sentences)
    switches = coach.view().facts
    assert sorted(each.text for each in switches) == sorted(texts)
    for place, switch in enumerate(switches):
        for label in [each.label for each in switch.choices] * 2:
            (choice,) = (each for each in coach.view().facts[place].choices if each.label == label)
            assert choice.chosen or not coach.say(choice.sentence, None).refused, choice.sentence
            after = coach.view().facts
            assert [each.label for each in after[place].choices if each.chosen] == [label], choice.sentence
            assert len(after) == len(texts)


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
