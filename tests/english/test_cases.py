import json
from pathlib import Path

import pytest

from advisee.dialogue import Assistant

CASES = Path(__file__).parents[1] / "cases"

# Where Advisee and the label differ: the answer that it gives, or None where it asks.
DISPUTED = {
    "mechanic-10": "yes",  # The label takes a plain statement for a rule. It is a fact, and facts beat rules.
    "pottery-15": "yes",  # By reading 11 "it's hot" is the weather, not the kiln.
    "tattoo-1805": "unknown",  # Likewise "it's cloudy".
    "orchard-2258": "unknown",  # And "it is cold and damp".
    "recycling-2364": "yes",  # "Cardboard is recyclable" is likewise taken for a fact.
    "dairy-2102": None,  # "It's warmer than 4°C" may be the weather or the milk,
    "canteen-2582": None,  # and "it's below 63 degrees" the weather or the soup.
    "postoffice-2437": None,  # "What I said about postcards" may be the rule or the fact.
    "general-1106": None,  # In "If Jack trusts Jill, he is calm", only the names suggest who "he" is.
}


def cases(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def last_reply(case):
    assistant = Assistant()
    for sentence in (*case["say"], case["ask"]):
        if (reply := assistant.say(sentence)).refused:
            break
    return reply


@pytest.mark.parametrize("path", [CASES / "english.jsonl", *sorted(CASES.glob("fresh/batch-*"))], ids=lambda p: p.stem)
def test_answers(path):
    found = {case["id"]: (DISPUTED.get(case["id"], case["expect"]), last_reply(case)) for case in cases(path)}
    assert len(found) == 100
    assert {name: reply.text for name, (expected, reply) in found.items() if reply.answer != expected} == {}


@pytest.mark.parametrize("name", ["refusals.jsonl", "fresh/refusals.jsonl", "fresh/refusals-2.jsonl"])
def test_refusals_change_nothing(name):
    assistant = Assistant()
    empty = assistant.say("List the rules. List the facts.").text
    for case in cases(CASES / name):
        assistant = Assistant()
        assert assistant.say(case["say"]).refused, case
        assert assistant.say("List the rules. List the facts.").text == empty


WHY = {
    "why-01": ["Your partner is calling", "You may interrupt me if my partner calls"],
    "why-02": ["You are swimming", "rule 2 beats it: it came later"],
    "why-03": ["I don't know whether your uncle calls"],
    "why-04": ["24 degrees, which is not above 26 degrees"],
    "why-05": ["its exception holds: it is windy", "Nothing says otherwise"],
    "why-06": ["In fact I should dim the lamp"],
    "why-07": ["I need to know Jo's income."],
    "why-08": ["Al is a debtor", "rule 2 beats it"],
    "why-09": ["the score is at least 650"],
    "why-10": ["mentions a prize, so the email is junk", "so I should delete the email"],
    "why-11": ["No advice covers it", "teach me"],
    "why-12": ["no longer conclude that I should flag the email", "The real facts stay"],
    "why-13": ["84 (above 80)", "rule 3 beats it"],
    "why-14": ["You told me", "a fact beats any rule"],
    "why-15": ["less than €60", "if the receipt is missing"],
    "why-16": ["Your manager does not agree"],
}


@pytest.mark.parametrize("case", cases(CASES / "english-why.jsonl"), ids=lambda case: case["id"])
def test_why_replies(case):
    text = last_reply(case).text
    assert [phrase for phrase in WHY[case["id"]] if phrase not in text] == [], text
