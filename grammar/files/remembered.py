"""Each paragraph is read once. For a large file, what was read is also kept in the user's cache, by its text.

The cache is disposable. It is used only by the very source files that wrote it, only if its checksum holds, and it can
build nothing but the plain values listed here.
"""

import hashlib
import io
import os
import pickle
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from ...kb.logic import expressions, predicates, ranges, rules
from ..cache import cache_file
from ..meaning import meanings, scope, synonyms
from . import statements
from .statements import Statement, read_paragraph

_MOST_PARAGRAPHS = 300_000
_WORTH_KEEPING = 0.25
"""Seconds of reading."""
_KEPT_FILES = 20
_VALUES = {
    (each.__module__, each.__qualname__): each
    for each in (
        *(Fraction, ranges.Range, expressions.Operator, scope.Mention, synonyms.Synonym),
        *(rules.Variable, rules.Compound, rules.Literal, rules.Guard, rules.Force, rules.Rule, rules.Conflict),
        *(predicates.Predicate, predicates.Owned, predicates.Timed),
        *(meanings.Advice, meanings.Case, meanings.Requirement, meanings.Facts),
        *statements.Statement.__args__,
        *(predicates._predicate, predicates._owned, predicates._timed),
    )
}

_read: dict[str, tuple[Statement, ...]] = {}
_recalled: set[Path] = set()


def statements_in(paragraph: str) -> tuple[Statement, ...]:
    if (found := _read.get(paragraph)) is None:
        if len(_read) > _MOST_PARAGRAPHS:
            _read.clear()
        found = _read[paragraph] = tuple(map(_sharing_literals, read_paragraph(paragraph)))
    return found


def _sharing_literals(statement: Statement) -> Statement:
    """Equal literals are then one object, which halves a large policy's memory and the time to look them up."""
    if type(statement) is not statements.Piece or len(statement.advice.cases) != 1:
        return statement  # The rows of a table share theirs already.
    (case,) = statement.advice.cases
    if all(_shared(literal) is literal for rule in case.rules for literal in rule.literals()):
        return statement
    case = replace(case, rules=tuple([rule.rewritten(_shared) for rule in case.rules]))
    return replace(statement, advice=replace(statement.advice, cases=(case,)))


@lru_cache(maxsize=200_000)
def _shared(literal: rules.Literal) -> rules.Literal:
    return literal


@contextmanager
def remembering(file: str | None, paragraphs: Sequence[str]) -> Iterator[None]:
    """Around the reading of a file's paragraphs."""
    place = file and cache_file(f"{hashlib.sha256(os.fsencode(os.path.abspath(file))).hexdigest()[:32]}.read")
    if place and place not in _recalled:
        _recalled.add(place)
        for text, found in _recall(place).items():
            _read.setdefault(text, found)
    start = time.thread_time()
    try:
        yield
    finally:  # Whoever mends a faulty line should not wait for the others again.
        if place and time.thread_time() - start > _WORTH_KEEPING:
            _keep(place, paragraphs)


class _ValueReader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return _VALUES[module, name]


def _recall(place: Path) -> dict[str, tuple[Statement, ...]]:
    with suppress(OSError, KeyError):
        content = place.read_bytes()
        if content[:32] == _checksum(content[32:]):
            return _ValueReader(io.BytesIO(content[32:])).load()
    return {}


def _keep(place: Path, paragraphs: Iterable[str]) -> None:
    content = pickle.dumps({text: found for text in paragraphs if (found := _read.get(text))}, pickle.HIGHEST_PROTOCOL)
    with suppress(OSError):
        with NamedTemporaryFile(dir=place.parent, suffix=place.suffix, delete=False) as draft:
            draft.write(_checksum(content) + content)
        os.replace(draft.name, place)
        for old in sorted(place.parent.glob(f"*{place.suffix}"), key=os.path.getmtime)[:-_KEPT_FILES]:
            old.unlink()


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(_reader() + content).digest()


@cache
def _reader() -> bytes:
    """All that a reading depends on."""
    from importlib.metadata import version

    folders = (Path(statements.__file__).parents[1], Path(rules.__file__).parents[1])
    files = sorted(
        each for folder in folders for each in folder.rglob("*.*") if each.suffix in (".py", ".lark", ".txt")
    )
    return b"".join([*map(Path.read_bytes, files), *(version(each).encode() for each in ("lemminflect", "pint"))])
