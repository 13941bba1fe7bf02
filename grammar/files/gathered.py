"""What a file's advice comes to, piece by piece. One more piece goes on from there, and costs only itself."""

from collections.abc import Mapping, Set
from copy import copy, deepcopy
from itertools import islice

from ...kb.logic.rules import Literal, Rule, Term
from ..meaning.chains import Chains
from .abbreviations import aliases_of
from .statements import Piece


class Gathered:
    def __init__(self, locked: Set[int], unlocked: Set[int]) -> None:
        self._locks = locked, unlocked
        self._pieces: list[tuple[int, Piece]] = []
        self._chains = Chains()
        self.rules: list[Rule] = []
        self.members: dict[Rule, None] = {}
        self.predicates: set[str] = set()
        self.given: dict[Literal, None] = {}
        self.categories: set[tuple[str, str]] = set()
        self.aliases: dict[Term, Term] = {}
        self.sentences: dict[str, str] = {}
        self.says_even_if = False
        self.stray: int | None = None
        """The first piece with an "otherwise" that follows no condition. The rules stop there."""

    def leads_to(self, pieces: Mapping[int, Piece], locked: Set[int], unlocked: Set[int]) -> bool:
        return self._locks == (locked, unlocked) and self._pieces == list(islice(pieces.items(), len(self._pieces)))

    def continued(self, pieces: Mapping[int, Piece]) -> "Gathered":
        """With the rest of the pieces that this leads to."""
        found = copy(self)
        vars(found).update({name: copy(value) for name, value in vars(self).items()}, _chains=deepcopy(self._chains))
        for number, piece in islice(pieces.items(), len(self._pieces), None):
            found._add(number, piece)
        return found

    def _add(self, number: int, piece: Piece) -> None:
        advice, name, (locked, unlocked) = piece.advice, str(number), self._locks
        self._pieces.append((number, piece))
        self.sentences[name] = piece.text
        self.predicates |= piece.predicates
        self.given |= dict.fromkeys(piece.given)
        self.categories |= advice.categories
        self.aliases.update(aliases_of(advice))
        self.members |= dict.fromkeys(advice.members)
        for case in advice.cases:
            if self.stray is None and case.otherwise and not self._chains.has_condition:
                self.stray = number
            if self.stray is None:
                self.rules += self._chains.rules(name, case, number in locked, number in unlocked)
            self.says_even_if |= bool(case.despite)
        if not advice.cases:
            self._chains.skip()
