"""Seeded sentences from a small generator: each way of reading or writing one gives the same rules."""

import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from advisee.dialogue import Assistant
from advisee.grammar.files.plain_rules import read_plain_rule
from advisee.grammar.files.shapes import read_by_shape
from advisee.grammar.files.statements import read_advice
from advisee.grammar.lexicon.tokens import tidy
from advisee.grammar.meaning.meanings import Advice, Hints
from advisee.grammar.meaning.reader import read_sentence
from advisee.grammar.meaning.scope import Use
from advisee.grammar.write.writer import signature, write_advice
from advisee.kb.errors import NotUnderstood

THINGS = ["the door", "my boss", "the pump", "sensor 12", "the night nurse", "Zoë", "the roof of the shed", "Ann's van"]
STATES = ["is open", "is not busy", "has arrived", "is running", "does not work", "is in the yard", "was checked"]
QUANTITIES = ["the price", "the level", "my balance", "the weight of the box", "reading 7"]
AMOUNTS = ["above {}", "at least ${}", "below {} kg", "more than {}%", "at most {}.5", "between {} and 2,000"]
OCCASIONS = [
    "it is raining",
    "it is after 9 pm",
    "it is Monday",
    "there is a fault",
    "I am at home",
    "we have a permit",
]
ACTIONS = ["ring", "lock the gate", "turn on the fan", "send a note to Ann", "give a discount", "set the mode to low"]
CONCLUSIONS = ["{}", "do not {}", "never {}", "you may {}", "you must not {}", "you should {}"]
KINDS = ["member", "young driver", "parcel", "claim"]
TRAITS = ["is late", "is not insured", "has a label", "comes from Spain", "weighs over 20 kg"]
VERDICTS = ["is eligible", "is not eligible", "gets a refund", "may enter", "must be checked"]


def clause(rng):
    return rng.choice(
        [
            f"{rng.choice(THINGS)} {rng.choice(STATES)}",
            f"{rng.choice(QUANTITIES)} is {rng.choice(AMOUNTS).format(rng.randrange(1, 999))}",
            rng.choice([*OCCASIONS, "the discount is small"]),
        ]
    )


def advice(rng):
    condition = rng.choice([" and ", " and ", " or "]).join(clause(rng) for _ in range(rng.randint(1, 3)))
    conclusion = rng.choice(CONCLUSIONS).format(rng.choice(ACTIONS))
    kind, trait, verdict = rng.choice(KINDS), rng.choice(TRAITS), rng.choice(VERDICTS)
    text = rng.choice(
        [
            f"{conclusion} if {condition}",
            f"if {condition}, {conclusion}",
            f"{conclusion} unless {condition}",
            f"{conclusion} when {condition} unless {clause(rng)}",
            f"you may {rng.choice(ACTIONS)} only if {condition}",
            f"{rng.choice(THINGS)} {verdict} if {condition}",
            f"a {kind} {verdict} if the {kind} {trait} and {clause(rng)}",
            f"anyone who {trait} {verdict}",
            f"a {kind} that {trait} {verdict} unless {condition}",
        ]
    )
    return f"{text[0].upper()}{text[1:]}."


def read(text):
    return read_sentence(text, Hints(use=Use.CONCLUSION))


def readable(seed):
    rng, found = random.Random(seed), {}
    for text in (advice(rng) for _ in range(150)):
        with suppress(NotUnderstood):  # Some have conditions that cannot hold together.
            found[text] = read(text)
    assert len(found) > 130
    return found.items()


@pytest.mark.parametrize("seed", range(4))
def test_written_rules_read_back_the_same(seed):
    for text, meaning in readable(seed):
        written = write_advice(meaning)
        assert signature(read_advice(written, Hints())) == signature(meaning), (text, written)


@pytest.mark.parametrize("seed", range(4))
def test_the_quick_ways_agree_with_the_grammar(seed):
    taken = 0
    for text, meaning in readable(seed):
        for quick in filter(None, [read_plain_rule(text), read_by_shape(text, Use.CONCLUSION)]):
            taken += 1
            assert (signature(quick), quick.categories) == (signature(meaning), meaning.categories), text
    assert taken > 100


def test_the_quick_ways_agree_with_the_grammar_on_the_cases():
    files = (Path(__file__).parents[1] / "cases").rglob("*.jsonl")
    cases = [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    said = {each for case in cases if type(case.get("say")) is list for each in case["say"]}
    worded = Path(__file__).with_name("read_backs.txt").read_text(encoding="utf-8").splitlines()
    said |= {line.partition(" => ")[0] for line in worded if " => " in line and not line.endswith("refused")}
    said = {text for text in said if ". " not in text}
    quick = {text: found for text in said if (found := read_plain_rule(tidy(text)))}
    quick |= {text: found for text in said if "$" in text and (found := read_by_shape(tidy(text), Use.CONCLUSION))}
    assert len(quick) > 100
    assert [text for text, found in quick.items() if signature(found) != signature(read(tidy(text)))] == []


SPARE = {"the", "a", "is", "are", "was", "has", "does", "do", "you", "should", "that", "to", "be", "of", "my", "i"}
"""Words that a terse writer may leave out."""


@pytest.mark.parametrize("seed", range(2))
def test_without_any_one_word_a_sentence_means_something_else_or_nothing(seed):
    for text, meaning in list(readable(seed))[:60]:
        words = text.rstrip(".").split()
        for at, word in enumerate(words):
            if word.lower() not in SPARE and words.count(word) == 1:
                with suppress(NotUnderstood):
                    shorter = " ".join([*words[:at], *words[at + 1 :]])
                    found = read(shorter)
                    assert not isinstance(found, Advice) or signature(found) != signature(meaning), (text, word)


@pytest.mark.parametrize("seed", range(2))
def test_a_mangled_sentence_gets_a_reply_and_a_refusal_changes_nothing(seed):
    rng, assistant = random.Random(seed), Assistant()
    for _ in range(150):
        words = advice(rng).split()
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(words))
            words[at : at + rng.randint(0, 1)] = [rng.choice([*words, "(", '"', "not", "only", "'s", "who", ",", "?"])]
        before = assistant.say("List the rules.").text
        reply = assistant.say(" ".join(words))
        assert reply.text
        if reply.refused:
            assert assistant.say("List the rules.").text == before
        assistant = assistant if len(before) < 500 else Assistant()
