"""Errors that a user can mend. Each names its cause and a remedy."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple


class Place(NamedTuple):
    """Where in the user's text a fault lies. Lines and columns count from 1."""

    text: str
    column: int = 1
    width: int = 1
    line: int | None = None
    file: str | None = None

    def heading(self) -> str:
        if self.line is None:
            return f"{self.file}: " if self.file else ""
        return f"{self.file}:{self.line}:{self.column}: " if self.file else f"line {self.line}, column {self.column}: "

    def excerpt(self) -> str:
        """The text around the fault, with a caret under it."""
        start = max(0, self.column - 81)
        shown = self.text[start : start + 160].replace("\t", " ")
        return f"  {shown}\n  {' ' * (self.column - 1 - start)}{'^' * max(1, min(self.width, 80))}"


class AdviseeError(Exception):
    """The root of every error that Advisee raises on purpose."""

    def __init__(self, cause: str, remedy: str = "", place: Place | None = None) -> None:
        super().__init__(cause, remedy, place)
        self.cause = cause
        self.remedy = remedy
        self.place = place

    def __str__(self) -> str:
        if self.place is None:
            return f"{self.cause} {self.remedy}".replace(" \n", "\n").rstrip()
        lines = [self.place.heading() + self.cause, self.place.excerpt() if self.place.text else "", self.remedy]
        return "\n".join(filter(None, lines))


class NotUnderstood(AdviseeError):
    """Text that has no reading."""

    meant: str | None = None
    """A sentence that would be accepted in its place."""


class Contradiction(AdviseeError):
    """Facts or priorities that cannot stand together."""

    literal: Any = None
    """The fact at which it was noticed."""


class Circular(AdviseeError):
    """Quantities that are defined by each other."""

    def __init__(self, rules: list[str]) -> None:
        names = f"Rule {rules[0]} makes" if len(rules) == 1 else f"Rules {', '.join(rules[:-1])} and {rules[-1]} make"
        remedy = 'Give the earlier value a name of its own, such as "the base fee", or say "is increased by".'
        super().__init__(f"{names} a value depend on itself.", remedy)
        self.rules = rules


class LimitExceeded(AdviseeError):
    """Input past one of the stated limits."""


class FileProblem(AdviseeError):
    """A file that cannot be read or written."""


class MissingExtra(AdviseeError):
    """An optional dependency that is not installed."""


@contextmanager
def extra(name: str) -> Iterator[None]:
    """Wrap the imports of an optional dependency, so that a missing one gives the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtra(
            f"This needs the package {error.name}, which is not installed.",
            f'In the Advisee folder, run: pip install ".[{name}]"',
        ) from error


@contextmanager
def on_line(text: str, line: int, file: str | None) -> Iterator[None]:
    """Give any error raised inside the file and line that were being read."""
    try:
        yield
    except AdviseeError as error:
        if error.place is None or error.place.file is None:
            error.place = (error.place or Place(text, 1, len(text)))._replace(line=line, file=file)
        raise
