"""The tables that a base or a policy names are part of each version: copying them, and reading with the copy."""

import json
import os
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..grammar.files.document import Document
from ..grammar.files.table_files import table_bytes, table_path
from ..kb.errors import FileProblem
from .journal import TableCopy


def table_path_of(content: object) -> Path | None:
    """None for a policy, and for a base without data."""
    return getattr(content, "table_path", None)


def table_paths_of(content: object) -> list[Path]:
    if isinstance(content, Document):
        return [table_path(content.file, name) for name in content.tables]
    return list(filter(None, [table_path_of(content)]))


def has_decision_tables(content: object) -> bool:
    return isinstance(content, Document) and bool(content.tables)


def is_as_copied(content: object, path: Path | None, copy: TableCopy | None) -> bool:
    """Whether the files still hold what the copy does."""
    if isinstance(content, Document):
        return all(table_bytes(content.file, name) == read for name, read in content.tables.items())
    return copy_table(content, path) == copy


def copy_table(content: object, path: Path | None) -> TableCopy | None:
    if isinstance(content, Document):
        sizes = {name: len(read) for name, read in content.tables.items()}
        return TableCopy.of(json.dumps(sizes), b"".join(content.tables.values())) if sizes else None
    table = table_path_of(content)
    if table is None or not table.is_file():
        return None
    try:
        return TableCopy.of(_name(table, path), table.read_bytes())
    except OSError as error:
        raise FileProblem(f"Cannot read {table}: {error.strerror}.", "Check the name and the permissions.") from error


def read_with_copy(text: str, path: Path | None, copy: TableCopy) -> Any:
    """The base or policy in the text, with the copy's rows. None if a base does not name the table that was copied."""
    from ..grammar.bases.base_reader import Line, reopened_base
    from ..grammar.bases.detect import is_base
    from ..grammar.declared.scanning import quote

    if not is_base(text):
        content = BytesIO(copy.content)
        return Document(text, path, tables={name: content.read(size) for name, size in copy.sizes.items()})
    lines = text.split("\n")
    found = _data_line(lines)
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
    from ..grammar.declared.scanning import LineCursor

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
