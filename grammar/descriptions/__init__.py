"""The English of questions about a trained model."""

from ..measures import write_float as number
from .reading import Reader, name_key
from .syntax import Ban, Both, Command, Comparison, Condition, Definition, Either, Not, Question, Sentence, Word
from .wording import negated, phrase

__all__ = [
    "Ban",
    "Both",
    "Command",
    "Comparison",
    "Condition",
    "Definition",
    "Either",
    "Not",
    "Question",
    "Reader",
    "Sentence",
    "Word",
    "name_key",
    "negated",
    "number",
    "phrase",
]
