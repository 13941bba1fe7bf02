"""Each kind of wording has the read-back that shows its meaning, or is not taken silently."""

from pathlib import Path

import pytest

from advisee.dialogue import Assistant

LINES = Path(__file__).with_name("read_backs.txt").read_text(encoding="utf-8").split("\n# ")[1:]
KINDS = {title: lines for title, *lines in (each.strip().splitlines() for each in LINES)}


def read_back(sentence):
    reply = Assistant().say(sentence)
    return "refused" if reply.refused else reply.text.splitlines()[0].removeprefix("Rule 1: ")


@pytest.mark.parametrize("kind", KINDS)
def test_read_back(kind):
    expected = dict(line.split(" => ") for line in KINDS[kind])
    assert {sentence: read_back(sentence) for sentence in expected} == expected
