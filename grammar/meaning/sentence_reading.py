"""What the readings of a sentence as advice, as facts and as a question have in common."""

from collections.abc import Iterable
from typing import Any

from ..parse.syntax import (
    Sentence,
)
from .clauses import Clauses
from .ledger import balance
from .lowering import Lowering
from .scope import Scope
from .tree import Node


class SentenceReading:
    def __init__(self, sentence: Sentence, scope: Scope) -> None:
        self.sentence, self.scope, self.clauses, self.lowering = sentence, scope, Clauses(scope), Lowering()
        self._nodes: list[Node] = []
        """All that the meaning was made from, for the ledger."""

    def _keep(self, nodes: Iterable[Node]) -> None:
        nodes = list(nodes)
        self._nodes += nodes
        self.lowering.learn(nodes)

    def _finished(self) -> dict[str, Any]:
        scope = self.scope
        balance(scope.words, self._nodes)
        return {
            "usage": scope.usage,
            "implied": tuple(scope.implied),
            "topics": scope.topics(),
            "categories": frozenset(each for each in scope.categories if each[0]),
            "aliases": scope.aliases,
            "is_guess": scope.guessed,
            "members": tuple(self.lowering.members),
        }
