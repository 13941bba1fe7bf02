"""A clause on its way to a literal: what its auxiliaries settled, and its parts once their nouns are terms."""

from typing import NamedTuple

from ...kb.logic.rules import Literal, Term
from ..lexicon.amounts import Amount, Comparison
from ..lexicon.times import When
from ..lexicon.tokens import Word
from .scope import Use


class Frame(NamedTuple):
    use: Use
    truth: bool = True
    """False asks for the negation of what the words say."""
    negated: bool = False
    mode: str = ""
    perfect: bool = False
    voice: str = ""
    main: bool = False

    @property
    def positive(self) -> bool:
        return self.truth != self.negated

    def denied(self, really: object = True) -> "Frame":
        return self._replace(negated=not self.negated) if really else self

    def signed(self, literal: Literal) -> Literal:
        return literal if self.positive else -literal


class Thing(NamedTuple):
    term: Term


class Measured(NamedTuple):
    amount: Amount
    word: Word
    noun: str = ""
    """What it counts."""


class Compared(NamedTuple):
    comparison: Comparison
    other: Term
    word: str = ""


Piece = str | Thing | Measured | Compared | When
Subject = Term | Measured
"""A count can be a subject: "more than 5 people are waiting"."""
