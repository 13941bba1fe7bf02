"""The English of questions about a trained model."""

from ..declared_amounts import write_float as number
from .condition_words import negated, phrase
from .questions import (
    Ban,
    Both,
    Command,
    Condition,
    Definition,
    Denied,
    Either,
    ModelComparison,
    ModelQuestion,
    ModelSentence,
    ModelWord,
    joined,
)
from .reading import Reader, name_key

__all__ = [
    "Ban",
    "Both",
    "Command",
    "Condition",
    "Definition",
    "Denied",
    "Either",
    "ModelComparison",
    "ModelQuestion",
    "ModelSentence",
    "ModelWord",
    "Reader",
    "joined",
    "name_key",
    "negated",
    "number",
    "phrase",
]
