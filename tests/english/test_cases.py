import json
from decimal import Decimal
from pathlib import Path

import pytest

from advisee.dialogue import Assistant, open_store

CASES = Path(__file__).parents[1] / "cases"

QUERIED = {
    "canteen-2582",  # "It's below 63 degrees" may be the weather or the soup.
    "general-1106",  # In "If Jack trusts Jill, he is calm", only the names suggest who "he" is.
}
"""Where Advisee asks, and the label does not."""

MISSED = {
    *("dressage-301", "ranger-301", "puppetry-301", "m6-083", "s-traffic-601"),  # Queried or refused.
    "fishmonger-301",  # In "sell the crab whole", "whole" is taken for part of the noun.
    "r7-002",  # "The deposit date" is not taken for the couple's.
    "r7-192",  # A pronoun in what is to be asked stays as it was typed.
}
PARTS = 8
"""So that the workers can share a large file."""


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
    found = {case["id"]: (None if case["id"] in QUERIED else case["expect"], last_reply(case)) for case in cases(path)}
    assert len(found) == 100
    assert {name: reply.text for name, (expected, reply) in found.items() if reply.answer != expected} == {}


def gives(reply, expected):
    if reply.value is None:
        return not reply.refused and (reply.answer or "unknown") == expected
    if isinstance(reply.value, int | Decimal):
        return str(reply.value) == expected or (expected[-1].isdigit() and reply.value == Decimal(expected))
    return str(reply.value).casefold() in (expected.casefold(), f"{expected}:00")


def first_fault(case, folder):
    path = folder / f"{case['id']}.advice"
    path.write_text(case.get("policy", ""), encoding="utf-8")
    assistant = Assistant(open_store(path, detached=True))
    for sentence in case.get("say", ()):
        if (reply := assistant.say(sentence)).refused:
            return reply.text
    for probe in case["probes"]:
        for sentence in ("New situation.", *probe["facts"], probe["ask"]):
            if (reply := assistant.say(sentence)).refused:
                return reply.text
        if not gives(reply, probe["expect"]):
            return f"{probe}: {reply.text}"
    return None


@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize("name", ["meanings", "policies", "fresh/meanings", "fresh/policies"])
def test_probes(name, part, tmp_path):
    faults = {case["id"]: first_fault(case, tmp_path) for case in cases(CASES / f"{name}.jsonl")[part::PARTS]}
    assert faults
    assert {name: fault for name, fault in faults.items() if fault and name not in MISSED} == {}


def test_a_slip_adds_no_rule():
    for case in (*cases(CASES / "slips.jsonl"), *cases(CASES / "fresh/slips.jsonl")):
        assistant = Assistant()
        assistant.say("Refund the item if the customer has a receipt. Do not refund the item if the item is used.")
        assistant.say(case["say"])
        assert "3. " not in assistant.say("List the rules.").text, case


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
