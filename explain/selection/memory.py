"""What is learned, on disk: the weights that practice made, and beside them what real users have added."""

import json
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from ...kb.errors import FileProblem
from ...kb.files import StrPath, replacing
from .history import Step, row_of, tallies_of
from .learner import OperatorLearner, SelectionRule
from .state_operators import OPERATORS

FORMAT = 1
SHIPPED = Path(__file__).with_name("weights.npz")
MAX_STEPS = 20_000
"""Of a user's own steps, only this many of the latest are consulted."""

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS steps (row BLOB NOT NULL, tallies TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS weights (id INTEGER PRIMARY KEY CHECK (id = 1), change BLOB NOT NULL);
PRAGMA user_version = {FORMAT};
"""


def user_memory() -> Path:
    """The file in the user's data folder."""
    from platformdirs import user_data_path

    return user_data_path("advisee", appauthor=False) / "operator-selection.sqlite"


def save_weights(learner: OperatorLearner, path: StrPath) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(
            file,
            format=FORMAT,
            weights=learner.weights.astype(np.float32),
            rows=learner.history.rows,
            tallies=json.dumps(learner.history.tallies, sort_keys=True),
        )


def load_learner(
    rule: SelectionRule = "bandit", *, weights: StrPath | None = None, memory: StrPath | None = None
) -> OperatorLearner:
    """A trained learner. With a `memory` file, it also knows what users have taught it, and adds to that."""
    learner = OperatorLearner(rule) if memory is None else _Remembering(rule, Path(memory))
    path = weights or SHIPPED
    try:
        with np.load(path) as stored:
            if stored["format"] != FORMAT:
                raise ValueError("they are in another format")
            learner.weights[:] = stored["weights"]
            learner.history.extend(_checked(stored["rows"]))
            learner.history.tallies.update(json.loads(str(stored["tallies"])))
    except (OSError, ValueError, KeyError, TypeError, IndexError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        reason = error.strerror if isinstance(error, OSError) else "they are damaged or in another format"
        raise FileProblem(
            f"Cannot read the weights {path}: {reason}.", "Make them with: advisee practise -o"
        ) from error
    if isinstance(learner, _Remembering):
        learner.recall()
    learner.catch_up()
    return learner


def _checked(rows: np.ndarray) -> np.ndarray:
    if not np.isfinite(rows).all() or not np.isin(rows[:, -2], range(len(OPERATORS))).all():
        raise ValueError("a step is damaged")
    return rows


class _Remembering(OperatorLearner):
    """Each step is one transaction that only adds, so any number of dialogues can share the file."""

    def __init__(self, rule: SelectionRule, path: Path) -> None:
        super().__init__(rule)
        self._path = path

    def recall(self) -> None:
        if self._path.exists():
            with self._transaction() as database:
                steps = database.execute("SELECT * FROM steps ORDER BY rowid DESC LIMIT ?", [MAX_STEPS]).fetchall()
                rows = np.frombuffer(b"".join(row for row, _ in reversed(steps)), "<f4")
                self.history.extend(_checked(rows.reshape(len(steps), self.history.rows.shape[1])))
                self.history.tallies.update(key for _, tallies in steps for key in json.loads(tallies))
                self.weights += self._change(database)

    def record(self, step: Step, update: np.ndarray) -> None:
        with self._transaction() as database:
            row = row_of(step).astype("<f4").tobytes()
            database.execute("INSERT INTO steps VALUES (?, ?)", [row, json.dumps(tallies_of(step))])
            change = (self._change(database) + update).astype("<f8")
            database.execute("REPLACE INTO weights VALUES (1, ?)", [change.tobytes()])
        super().record(step, update)

    def _change(self, database: sqlite3.Connection) -> np.ndarray:
        """What users have added to the trained weights."""
        stored = database.execute("SELECT change FROM weights").fetchone()
        return np.frombuffer(stored[0], "<f8") if stored else np.zeros(len(self.weights))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=30)) as database, database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version not in (0, FORMAT):
                    raise ValueError("it was written by a newer Advisee")
                if not version:
                    database.executescript(_SCHEMA)
                yield database
        except (OSError, ValueError, sqlite3.Error) as error:
            raise FileProblem(
                f"Cannot use {self._path}, which holds what I have learned from you: {error}.",
                "Move it away to start afresh, or pass --no-learn.",
            ) from error
