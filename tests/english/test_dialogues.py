"""The one-line dialogues of dialogues.txt."""

from pathlib import Path

import pytest

from advisee.dialogue import Assistant

_, *SECTIONS = Path(__file__).with_name("dialogues.txt").read_text(encoding="utf-8").split("\n\n# ")


def outcome(said):
    reply = Assistant().say(said)
    return reply.text if reply.refused else reply.answer if reply.value is None else str(reply.value)


@pytest.mark.parametrize("section", SECTIONS, ids=lambda each: each.partition("\n")[0])
def test_dialogue(section):
    expected = dict(line.split(" => ") for line in section.splitlines()[1:])
    assert {said: outcome(said) for said in expected} == expected
