"""A clause means the same among other clauses as it does alone."""

import random

import pytest

from advisee.grammar.meaning.reader import read_sentence

CONDITIONS = [
    *("it rains", "it is night", "Tom works", "I sleep"),
    *("we travel", "the payment bounces", "the request times out", "the tank leaks"),
    *("the customer pays cash", "Bob owns a boat", "the name matches", "the tests pass"),
    *("the item is in stock", "my boss calls", "the parcel weighs more than 5 kg", "the student hands in the essay"),
    *("there is smoke", "the claim is not signed"),
]
CONCLUSIONS = ["ring", "text Eve", "close the gate", "Eve may enter", "the rate is 5%", "staff get a bonus"]
FRAMES = [
    "{it} if {0} and {1}, unless {2} or {3}",
    "{it} if {0} or {1} or {2}",
    "If {0} and {1}, {it} unless {2}",
    "{it} if {0}, or if {1} and {2}",
]


def atoms(sentence):
    return {each.atom for rule in read_sentence(sentence).rules for each in rule.literals()}


@pytest.mark.parametrize("frame", FRAMES)
def test_joined_conditions_are_the_conditions_read_one_by_one(frame):
    chance = random.Random(0)
    for _ in range(25):
        conclusion, conditions = chance.choice(CONCLUSIONS), chance.sample(CONDITIONS, frame.count("{") - 1)
        sentence = frame.format(*conditions, it=conclusion)
        assert atoms(sentence) == set().union(*(atoms(f"If {each}, {conclusion}") for each in conditions)), sentence


@pytest.mark.parametrize("condition", ["Bob owns a boat", "the customer pays cash", "the item is in stock", "I sleep"])
@pytest.mark.parametrize("conclusion", ["Eve may enter", "Eve gets a discount", "record the time"])
def test_the_comma_after_a_condition_can_be_left_out(condition, conclusion):
    assert atoms(f"If {condition} {conclusion}") == atoms(f"If {condition}, {conclusion}")
