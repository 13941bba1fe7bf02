"""One turn of a dialogue on a policy: a working copy of the policy and the situation, kept only if all goes well."""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from ...grammar.files.document import Document
from ...grammar.files.situation import Situation
from ...grammar.files.statements import Invariant
from ...grammar.meaning.meanings import Facts, Hints, Question
from ...grammar.meaning.mentions import Mention
from ...kb.logic.predicates import AMBIENT, ME, SOMEONE, YOU
from ...kb.logic.rules import Literal, Term
from ..replies.inquiry import Inquiry
from ..steps import Trail, Undoable
from ..store import Store


class Interview(NamedTuple):
    goal: Question | None
    asked: Literal | Term
    skipped: frozenset[object]


@dataclass
class Memory(Trail[Situation]):
    """What one user's dialogue holds between turns."""

    situation: Situation = field(default_factory=Situation)
    topics: tuple[Mention, ...] = ()
    advised: tuple[Mention, ...] = ()
    last: Inquiry | None = None
    """The last question answered, for "Why?"."""
    offer: str | None = None
    """The sentence that "Yes." would stand for."""
    supposed: Facts | None = None
    interview: Interview | None = None
    checked: Invariant | None = None
    recorded: tuple[object, Situation] | None = None


@dataclass
class Turn:
    store: Store[Document]
    document: Document
    memory: Memory
    writes_files: bool = False
    decisions: list[tuple[Document, Situation]] = field(default_factory=list)
    """To be kept in the journal."""
    undoes: int | None = None
    owner: str | None = None
    consent: int | None = None
    """Whose changes in the journal may be undone, and one more that the user has agreed to."""
    is_rehearsal = False
    """Nothing will be kept, and the effect of the whole turn is found afterwards."""

    @property
    def situation(self) -> Situation:
        return self.memory.situation

    @property
    def hints(self) -> Hints:
        stated, usage = self.situation.predicates, self.situation.usage
        known = _Among(
            self.document.wording.predicates, self.document.usage, usage, stated, (ME, YOU, AMBIENT, SOMEONE)
        )
        return Hints(
            self.memory.topics,
            known,
            self.situation.names,
            advised=self.memory.advised,
        )

    def change(
        self,
        words: str,
        document: Document | None = None,
        situation: Situation | None = None,
        advice: int | None = None,
    ) -> None:
        changed = document is not None and document.text != self.document.text
        step = Undoable(
            words, self.situation, self.document.text if changed else None, document and document.text, advice
        )
        self.memory.add(step)
        self.document = document or self.document
        self.memory.situation = situation or self.situation

    def inquire(self, question: Question | None = None) -> Inquiry:
        situation, supposed = self.situation, self.memory.supposed
        self.memory.supposed = None
        if supposed:
            situation = situation.adding(supposed, replacing=True)
        return Inquiry(self.document, situation, question) if question else Inquiry(self.document, situation)

    def decided(self) -> None:
        """Note that the policy was applied to the situation, unless that is in the journal already."""
        decision = (self.document.text, self.document.tables), self.situation
        if self.situation.literals and self.memory.recorded != decision:
            self.memory.recorded = decision
            self.decisions.append((self.document, self.situation))


class _Among:
    def __init__(self, *parts: Container[object]) -> None:
        self.parts = parts

    def __contains__(self, item: object) -> bool:
        return any(item in part for part in self.parts)
