"""A condition is drawn as a formula, worded in several ways, and judged by its truth table."""

import itertools
import random

import pytest

from advisee.dialogue import Assistant

# Each fact: how a condition may put it, how it may deny it, and the same two as statements.
FACTS = [
    (
        ["the gate is open"],
        ["the gate is not open", "the gate isn't open"],
        "The gate is open.",
        "The gate is not open.",
    ),
    (
        ["the guard checks the badge", "the badge is checked by the guard", "the guard is checking the badge"],
        ["the guard does not check the badge", "the badge isn't checked by the guard"],
        "The guard checks the badge.",
        "The guard does not check the badge.",
    ),
    (
        ["the load is over 2 kg", "the load exceeds 2,000 g", "the load is more than two kilos"],
        ["the load is at most 2 kg", "the load is 2 kg or less", "the load does not exceed 2 kg"],
        "The load is 2.1 kg.",
        "The load is 2 kg.",
    ),
    (
        ["the country is France or Spain", "the country is one of Spain, France"],
        ["the country is neither France nor Spain", "the country is not one of France, Spain"],
        "The country is Spain.",
        "The country is Peru.",
    ),
    (["it is the weekend", "it is Saturday or Sunday"], ["it is a weekday"], "It is Sunday.", "It is Monday."),
]
FRAMES = [
    "Ring if {}.",
    "If {}, ring.",
    "If {}, then you should ring.",
    "Ring whenever {}.",
    "Please ring as long as {}.",
    "Provided that {}, you must ring.",
]


def formula(rng, facts):
    if len(facts) == 1:
        return facts[0], rng.random() < 0.6
    cut = rng.randrange(1, len(facts))
    return rng.choice(["and", "or"]), formula(rng, facts[:cut]), formula(rng, facts[cut:])


def holds(node, true):
    if len(node) == 2:
        return (node[0] in true) == node[1]
    return {"and": all, "or": any}[node[0]](holds(each, true) for each in node[1:])


def worded(rng, node, outer=None):
    if len(node) == 2:
        return rng.choice(FACTS[node[0]][not node[1]])
    text = f" {node[0]} ".join(worded(rng, each, node[0]) for each in node[1:])
    return text if outer in (None, node[0]) else f"({text})"


@pytest.mark.parametrize("seed", range(3))
def test_each_wording_has_the_truth_table_of_its_meaning(seed):
    rng, accepted = random.Random(seed), 0
    for _ in range(12):
        facts = rng.sample(range(len(FACTS)), rng.randint(1, 3))
        meaning = formula(rng, facts)
        for frame in rng.sample(FRAMES, 3):
            assistant, text = Assistant(), frame.format(worded(rng, meaning))
            if assistant.say(text).refused:
                continue
            accepted += 1
            for values in itertools.product([True, False], repeat=len(facts)):
                true = set(itertools.compress(facts, values))
                stated = " ".join(FACTS[each][2 if each in true else 3] for each in facts)
                reply = assistant.say(f"New situation. {stated} Should you ring?")
                assert reply.answer == ("yes" if holds(meaning, true) else "unknown"), (text, stated, reply.text)
    assert accepted >= 32
