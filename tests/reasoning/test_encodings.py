"""Each program in encodings/ runs with plain clingo, by the command in its own first lines."""

import re
import subprocess
import sys

import pytest

from advisee.kb.solver import ENCODINGS

COMMANDS = {file.name: re.findall(r"(?m)^% +clingo (.*)", file.read_text()) for file in sorted(ENCODINGS.glob("*.lp"))}


def clingo(command):
    run = subprocess.run(
        [sys.executable, "-m", "clingo", *command.split()], cwd=ENCODINGS, capture_output=True, text=True
    )
    return run.stdout, run.stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_an_encoding_runs_on_its_instance(name):
    assert COMMANDS[name]
    for command in COMMANDS[name]:
        assert name in command.split()
        out, err = clingo(command)
        assert re.search(r"(?m)^(SATISFIABLE|OPTIMUM FOUND)", out)
        assert "error" not in err.lower()


def test_every_instance_is_used():
    used = {word for commands in COMMANDS.values() for command in commands for word in command.split()}
    assert {f"instances/{file.name}" for file in ENCODINGS.glob("instances/*.lp")} <= used
