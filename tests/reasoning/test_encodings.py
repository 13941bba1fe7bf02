"""Each program in encodings/ runs with plain clingo by the command in its first lines, and gives the answer there."""

import json
import re
import subprocess
import sys

import pytest

from advisee.kb.solver import ENCODINGS

EXAMPLES = {
    file.name: re.findall(r"(?m)^% +clingo (.*)\n% +=> (.*)", file.read_text())
    for file in sorted(ENCODINGS.glob("*.lp"))
}


def last_answer(arguments):
    run = subprocess.run([sys.executable, "-m", "clingo", "--outf=2", *arguments], cwd=ENCODINGS, capture_output=True)
    witnesses = json.loads(run.stdout)["Call"][0].get("Witnesses")
    return witnesses and set(witnesses[-1]["Value"])


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_encoding_gives_its_answer_and_is_needed_for_it(name):
    assert EXAMPLES[name]
    for command, answer in EXAMPLES[name]:
        assert last_answer(command.split()) == set(answer.split())
        assert last_answer([each for each in command.split() if each != name]) != set(answer.split())


def test_every_instance_is_used():
    used = {word for examples in EXAMPLES.values() for command, _ in examples for word in command.split()}
    assert {f"instances/{file.name}" for file in ENCODINGS.glob("instances/*.lp")} <= used
