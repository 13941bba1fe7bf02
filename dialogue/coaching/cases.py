"""The rows of a table in words: their facts, a policy's decisions about them, and its arguments."""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from typing import Any

from ...grammar.files.columns import ROW
from ...grammar.files.document import Document
from ...grammar.files.situation import Situation
from ...grammar.meaning.meanings import Facts
from ...grammar.write.phrasing import listed, sentence
from ...grammar.write.speaker import Speaker
from ...grammar.write.writer import write_facts
from ...kb.coaching.expected import ExpectedDecisions
from ...kb.deciding.needs import Category
from ...kb.errors import AdviseeError
from ...kb.logic.predicates import parts_of
from ...kb.logic.rules import Literal
from ...kb.tables import row_number, texts, typed
from ..replies.decided import explain_row

MAX_CELLS = 30
_ANSWERS = {True: "yes", False: "no", None: "unknown"}


def fingerprints(frame: Any, decision: str | None) -> list[str]:
    """The same for two rows with the same cells, wherever they stand."""
    columns = [texts(frame, name).to_list() for name in sorted(frame.columns) if name != decision]
    return [sha256(repr(cells).encode()).hexdigest()[:12] for cells in zip(*columns, strict=True)]


def without_gaps(frame: Any) -> Any:
    """Among numbers, "NA" and the like become empty cells, as they were for `induce`."""
    for name in frame.columns:
        with suppress(AdviseeError):  # A slip in a column matters only if the policy reads it.
            cells, read = frame.get_column(name), typed(frame.select(name)).get_column(name)
            if read.dtype.is_numeric() and not cells.dtype.is_numeric() and read.null_count() > cells.null_count():
                frame = frame.with_columns(cells.set(read.is_null(), None))
    return frame


class Cases:
    """As one version of the policy sees them."""

    def __init__(self, document: Document, frame: Any, decision: str | None, each: str | None) -> None:
        self.document, self.frame = document, frame
        self.decisions = ExpectedDecisions(document.policy, frame, decision, each)
        self.form = self.decisions.form
        subject = self.form.each or ROW
        self._usage = {**document.usage, subject: f"the {subject}"}

    def number(self, row: int) -> int:
        return row_number(self.frame, row)

    def title(self, row: int) -> str:
        return f"row {self.number(row)}"

    def cells(self, row: int) -> str:
        filled = [(name, cell) for name, cell in self.decisions.inputs.row(row, named=True).items() if cell is not None]
        shown = [f"{name} = {cell}" for name, cell in filled[:MAX_CELLS]] + (["…"] if len(filled) > MAX_CELLS else [])
        return ", ".join(shown) or "nothing is known"

    def situation(self, row: int) -> Situation:
        return Situation((Facts(tuple(self._facts(row)), usage=self._usage),))

    def facts(self, row: int) -> list[str]:
        """Sentences that state what the policy can use of the row."""
        clauses = write_facts(self._facts(row), self._usage)
        return [sentence(clause) if " " in clause.removeprefix("not ") else f"{clause}." for clause in clauses]

    def answers(self, row: int) -> dict[str, str]:
        """A question for each conclusion, and the policy's answer."""
        return {self._question(literal): _ANSWERS[holds] for literal, holds in self.decisions.verdicts(row)}

    def decision(self, row: int) -> str:
        speaker = self.document.wording.speaker(self._usage)
        verdicts = [each for each in self.decisions.verdicts(row) if each.holds is not None]
        return listed([speaker.clause(literal if holds else -literal) for literal, holds in verdicts], most=MAX_CELLS)

    def argument(self, row: int) -> list[str]:
        """Why, and if nothing is decided, why not."""
        lines = explain_row(self.document.policy, self.form, self.decisions.values(row))
        open_ = next((place for place, line in enumerate(lines) if line.endswith('" stays open.')), len(lines))
        return lines[:open_] if self.decision(row) else lines

    def rules(self, row: int) -> list[str]:
        return self.form.policy.infer(self.form.context(self.decisions.values(row))).rules

    def rivals(self, row: int, name: str) -> list[str] | None:
        """The rules in use that conflict with this one, or None if its conditions are not met in the row."""
        debate = self.form.policy.debate(self.form.context(self.decisions.values(row)))
        own = [rule for rule in debate.instance.rules if rule.name == name and all(map(debate.holds, rule.body))]
        opposed = {opponent for rule in own for opponent in debate.instance.opponents(rule.head)}
        rivals = [rule for rule in debate.instance.rules if rule.name and rule.head in opposed]
        unbeaten = (r for r in rivals if r in debate.status.live and not debate.instance.priorities.prefers(own[0], r))
        return list(dict.fromkeys(rule.name for rule in unbeaten)) if own else None

    def _question(self, literal: Literal) -> str:
        if literal.test or parts_of(literal.predicate):
            return sentence(Speaker(self._usage).question(literal), "?")
        return f"`{literal}`?"

    def _facts(self, row: int) -> Iterable[Literal]:
        # That the colour is not green matters only to a rule that asks just that.
        asked = {literal for rule in self.form.policy.rules for literal in rule.literals()}
        return [
            fact
            for name, value in self.decisions.values(row).items()
            for fact in self.form.stated(name, value)
            if fact.positive or fact in asked or type(self.form.fields[name]) is not Category
        ]
