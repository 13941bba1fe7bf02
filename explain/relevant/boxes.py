"""Models and commands as black boxes. Both take a batch of rows in one call."""

import json
import shlex
import subprocess
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...kb.errors import AdviseeError
from ..models.wrappers import trained
from .oracle import BlackBoxFailed

Rows = Sequence[Sequence[Any]]


class ModelBox:
    """A trained model.

    `names` are those of a row's values, if their order may differ from the model's. With `scores`, an ONNX model
    answers with all its outputs, not with a class.
    """

    takes_batches = True

    def __init__(self, model: Any, names: Sequence[str] | None = None, *, scores: bool = False) -> None:
        self.model = trained(model)
        self._predict = getattr(self.model, "all_outputs", self.model.predict) if scores else self.model.predict
        wanted = self.model.input_names
        if names and wanted and set(names) != set(wanted):
            odd = min(set(names) ^ set(wanted))
            raise AdviseeError(f'The model and the domain disagree on the input "{odd}".', f"List {', '.join(wanted)}.")
        self._order = list(map(names.index, wanted)) if names and wanted else None

    def __call__(self, rows: Rows) -> list[Any]:
        columns = list(zip(*rows, strict=True))
        columns = [columns[index] for index in self._order] if self._order else columns
        return self._predict([np.array(cells, object if _has_words(cells) else None) for cells in columns]).tolist()


def _has_words(cells: Sequence[Any]) -> bool:
    return not {str, type(None)}.isdisjoint(map(type, cells))


class CommandBox:
    """A program that reads a JSON line for each row, and prints a JSON line for each. No shell is involved.

    It is started afresh for each batch, so it need not flush and keeps no state. A row is an array, or with `names` an
    object. `timeout` is in seconds for one batch, after which the program is killed.
    """

    takes_batches = True

    def __init__(self, command: str | Sequence[str], names: Sequence[str] = (), timeout: float | None = 60) -> None:
        try:
            self.words = shlex.split(command) if isinstance(command, str) else list(command)
        except ValueError as error:
            raise AdviseeError(f"The command {command} has an unclosed quotation.", "Close it.") from error
        if not self.words:
            raise AdviseeError("The command is empty.", 'Give one such as "python planner.py".')
        self.names, self.timeout = names, timeout

    def __call__(self, rows: Rows) -> list[Any]:
        lines = (json.dumps(dict(zip(self.names, row, strict=True)) if self.names else row) + "\n" for row in rows)
        answers = []
        for line in filter(str.strip, self._run("".join(lines)).split("\n")):
            try:
                answers.append(json.loads(line))
            except ValueError as error:
                raise BlackBoxFailed(
                    f"The command printed a line that is not JSON: {line[:80]}",
                    'Print one JSON value for each row, such as true or "reject", and anything else to standard error.',
                ) from error
        return answers

    def _run(self, text: str) -> str:
        try:
            done = subprocess.run(
                self.words, input=text, capture_output=True, encoding="utf-8", errors="replace", timeout=self.timeout
            )
        except subprocess.TimeoutExpired as error:
            raise BlackBoxFailed(
                f"The command did not finish within {self.timeout:g} s, and was stopped.",
                "It should answer every line and exit at the end of its input. If it is just slow, raise the timeout.",
            ) from error
        except OSError as error:
            raise BlackBoxFailed(f"Cannot run {self.words[0]}: {error.strerror}.", "Check the command.") from error
        if done.returncode:
            last_words = done.stderr.strip().rpartition("\n")[2][:300]
            raise BlackBoxFailed(
                f"The command exited with status {done.returncode}"
                + (f": {last_words.rstrip('.')}." if last_words else "."),
                "Mend it, or leave out the values that it cannot take.",
            )
        return done.stdout
