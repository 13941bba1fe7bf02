import gc
from typing import NamedTuple

import pytest

from advisee.cli.main import main
from advisee.kb.engine import effort


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def pytest_collection_finish():
    """With every library imported, each full collection would walk millions of objects that never go away."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def compiled_soon(monkeypatch):
    """So that a test of a few situations reaches both the solver and the compiled program."""
    monkeypatch.setattr(effort, "_COMPILING", 2)


@pytest.fixture
def advisee(capsys):
    """Run the command in this process: `advisee("infer", policy, "a; b")`."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run
