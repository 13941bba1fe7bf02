"""Decision tables that a policy keeps in files of their own, in its folder or below it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from ...kb.errors import AdviseeError, FileProblem, LimitExceeded
from ..lexicon.tokens import tidy
from ..meaning.meanings import Advice
from .decision_tables import MAX_ROWS, read_table

MAX_BYTES = 20_000_000
_has_working_folder = ContextVar("has_working_folder", default=True)


@contextmanager
def no_working_folder() -> Iterator[None]:
    """Here a policy that has no file has no tables either. Elsewhere it has those of the working folder."""
    token = _has_working_folder.set(False)
    try:
        yield
    finally:
        _has_working_folder.reset(token)


def table_path(policy_file: object, name: str) -> Path:
    return Path(str(policy_file or "policy")).absolute().parent / name


def table_bytes(policy_file: object, name: str) -> bytes:
    """Whoever may advise must not thereby read other files, so no name and no link leads out of the folder."""
    if policy_file is None and not _has_working_folder.get():
        raise FileProblem("This policy has no file, so it has no folder of tables.", "Paste the table instead.")
    try:
        path = table_path(policy_file, name).resolve()
        if not path.is_relative_to(table_path(policy_file, "").resolve()):
            raise FileProblem(f'"{name}" is outside the policy\'s folder.', "Put the table beside the policy.")
        if not path.is_file():
            raise FileProblem(f'There is no file "{name}" in the policy\'s folder.', "Check the name.")
        if path.stat().st_size > MAX_BYTES:
            raise LimitExceeded(f'"{name}" has over {MAX_BYTES:,} bytes.', "Split it by one of its columns.")
        return path.read_bytes()
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or "that is no name for a file"
        raise FileProblem(f'Cannot read "{name}": {cause}.', "Check the name and the permissions.") from None


@lru_cache(maxsize=32)
def table_advice(sentence: str, name: str, content: bytes) -> Advice:
    try:
        return read_table(sentence, table_rows(name, content))
    except AdviseeError as error:
        error.cause = error.cause.replace(" of the table: ", f' under the header of "{name}": ', 1)
        raise


def table_rows(name: str, content: bytes) -> list[list[str]]:
    """The header and the cells as text, with the signs and units that a spreadsheet's formats show."""
    from ...kb.tables import open_table
    from ...kb.tables.prose import english_cells

    with TemporaryDirectory() as folder:
        (copy := Path(folder, Path(name).name)).write_bytes(content)
        try:
            table = open_table(copy)
            if (table.rows or 0) > MAX_ROWS:
                raise LimitExceeded(f"A table may have {MAX_ROWS:,} rows at most.", "Split it by one of its columns.")
            frame = table.read(skip_empty_rows=True, has_cases=False)
            columns = english_cells(frame)
        except AdviseeError as error:
            error.cause = error.cause.replace(str(copy), name)
            raise
    if not len(frame):
        raise FileProblem(f"{name} has no rows under its header.", "Give it at least one.")
    return [[tidy(cell) for cell in row] for row in (frame.columns, *zip(*columns, strict=True))]
