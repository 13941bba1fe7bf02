"""The table that a base names is part of each version of it: copying it, and reading an old version with its copy."""

import os
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..kb.errors import FileProblem
from .journal import TableCopy


def table_path_of(content: object) -> Path | None:
    """None for a policy, and for a base without data."""
    return getattr(content, "table_path", None)


def copy_table(content: object, path: Path | None) -> TableCopy | None:
    table = table_path_of(content)
    if table is None or not table.is_file():
        return None
    try:
        return TableCopy.of(_name(table, path), table.read_bytes())
    except OSError as error:
        raise FileProblem(f"Cannot read {table}: {error.strerror}.", "Check the name and the permissions.") from error


def read_with_copy(text: str, path: Path | None, copy: TableCopy) -> Any:
    """The base in the text, with the copy's rows. None if the text does not name the table that was copied."""
    from ..grammar.bases.base_reader import Line, reopened_base
    from ..grammar.bases.detect import is_base
    from ..grammar.bases.scanning import quote

    lines = text.split("\n")
    found = _data_line(lines) if is_base(text) else None
    if found is None:
        return None
    at, comment, statement = found
    table = _folder(path) / statement.value
    if _name(table, path) != copy.name:
        return None
    with TemporaryDirectory() as folder:
        (kept := Path(folder, table.name)).write_bytes(copy.content)
        base = reopened_base(
            "\n".join([*lines[:at], f"The data is in {quote(kept.as_posix())}.", *lines[at + 1 :]]), path
        )
    source: list[Line] = list(base.source or ())
    source[at] = Line(lines[at], comment, statement._replace(value=table))
    return replace(base, table_path=table, source=tuple(source))


def _data_line(lines: list[str]) -> tuple[int, str, Any] | None:
    """The place, the comment and the statement of the line that names the table."""
    from ..grammar.bases.declarations import read_statement
    from ..grammar.bases.scanning import LineCursor

    for at, line in enumerate(lines):
        if not line.startswith(("If ", "Rule ")) and (sentence := LineCursor(line)).keys:
            statement = read_statement(sentence)
            if statement and statement.topic == "data":
                return at, sentence.comment, statement
    return None


def _folder(path: Path | None) -> Path:
    return Path(path or "base").absolute().parent


def _name(table: Path, path: Path | None) -> str:
    """It stays the same when the base's folder is moved."""
    folder = _folder(path)
    return (Path(os.path.relpath(table, folder)) if table.anchor == folder.anchor else table).as_posix()
