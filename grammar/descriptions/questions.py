"""What a sentence about a trained model can mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..declared_amounts import Relation


@dataclass(frozen=True)
class ModelComparison:
    variable: str
    relation: Relation
    other: float | str
    """A number, or another variable."""


@dataclass(frozen=True)
class ModelWord:
    """A level such as "low", a class, or a predicate that the user named, which needs no variable."""

    variable: str | None
    word: str


@dataclass(frozen=True)
class Denied:
    part: "Condition"


@dataclass(frozen=True)
class Both:
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class Either:
    parts: tuple["Condition", ...]


Condition = ModelComparison | ModelWord | Denied | Both | Either


def joined(kind: type[Both] | type[Either], parts: Sequence[Condition]) -> Condition:
    return parts[0] if len(parts) == 1 else kind(tuple(parts))


@dataclass(frozen=True)
class ModelQuestion:
    kind: Literal["when", "what", "circumstances"]
    condition: Condition
    usually: bool = False
    about: str | None = None
    """The one output that a "what" question asks for."""


@dataclass(frozen=True)
class Definition:
    name: str
    condition: Condition


@dataclass(frozen=True)
class Ban:
    """Ban or allow a word, a variable, or a word for one variable. With neither, every word."""

    banned: bool
    variable: str | None = None
    word: str | None = None


@dataclass(frozen=True)
class Command:
    name: str
    argument: str = ""


ModelSentence = ModelQuestion | Definition | Ban | Command
