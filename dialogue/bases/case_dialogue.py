"""The half of a dialogue on a base that is about the case at hand."""

import json
import re
from dataclasses import dataclass

from ...grammar.bases.answers import class_mentioned
from ...grammar.bases.base_reader import refuse_policy
from ...grammar.bases.base_requests import (
    BaseRequest,
    without_kept,
    without_row,
)
from ...grammar.bases.claim_sentences import read_claim_sentence, settled_claim
from ...grammar.bases.rule_reader import parse_formula
from ...grammar.bases.spellings import feature_named
from ...grammar.bases.words import Words
from ...kb.errors import AdviseeError, Contradiction, NotUnderstood
from ...kb.revision.base import Base
from ...kb.revision.classifying import judge
from ...kb.revision.features import unknown
from ...kb.revision.formulas import TRUE, Formula, all_of, conjuncts, features_in
from ...kb.revision.outcome import Revision
from ...kb.revision.sat import satisfiable
from ..journal import Decision
from ..reply import Reply
from ..reviewing.reviewed import ReviewedDialogue
from ..steps import Trail, Undoable
from ..store import Revised, Store, Version
from .model_answers import Classed, ModelAnswers
from .saved_cases import case_of

_DESCRIBE = 'Describe one ("The colour is red.") or pick one from the table ("Take row 2.").'
_TO_A_CLASS = re.compile(r"(?:(?:for|to|be|get|make|become|have|it|me|i|this|the|an?|\w+(?= to))\b ?)*", re.IGNORECASE)
_ANY_OTHER = ("different decision", "other class", "another class", "change the decision", "change the class")


@dataclass
class BaseMemory(Trail[Formula]):
    case: Formula = TRUE
    recorded: tuple[str, Formula] | None = None
    supposed: Formula | None = None
    """The case of the last question, if that only supposed it. "Why?" is then about this one."""


@dataclass
class BaseTurn:
    """A working copy of the base, and what the journal is to keep if the turn goes well."""

    version: Version[Base]
    decisions: list[tuple[Version[Base], Classed]]
    by: str | None = None
    undoes: int | None = None
    revision: Revision | None = None
    revised: Revised | None = None


class CaseDialogue(ReviewedDialogue[Base]):
    def __init__(self, store: Store[Base], user: str | None, allow_pickle: bool) -> None:
        self.store, self.who, self.allow_pickle = store, user, allow_pickle
        self.answered: tuple[Base, Formula] | None = None
        """The base and the case that the last turn asked about."""
        self._memory = BaseMemory()
        self._turn: BaseTurn | None = None

    @property
    def base(self) -> Base:
        base = self._version.content
        if not isinstance(base, Base):
            raise AdviseeError("The file is a policy again.", 'Say "Undo." on its own.')
        return base

    @property
    def case(self) -> Formula:
        return self._memory.case

    @property
    def draft(self) -> Version[Base]:
        return self._version

    @property
    def trail(self) -> Trail[Formula]:
        return self._memory

    @property
    def _version(self) -> Version[Base]:
        return self._turn.version if self._turn else self.store.current()

    @property
    def _working(self) -> BaseTurn:
        assert self._turn
        return self._turn

    @property
    def _model(self) -> ModelAnswers:
        return ModelAnswers(self.base, self.allow_pickle)

    def _describe(self, case: Formula, typed: str) -> None:
        self._memory.add(Undoable(typed, self.case))
        self._memory.case, self._memory.supposed = case, None

    def _judged(self, case: Formula) -> Classed:
        """Decide a case. The one at hand is kept in the journal, unless it is there already."""
        self.answered, version, found = (self.base, case), self._version, self._model.classed(case)
        self._memory.supposed = None if case is self.case else case
        if case is self.case and case is not TRUE and self._memory.recorded != (version.text, case):
            self._memory.recorded = version.text, case
            self._working.decisions.append((version, found))
        return found

    def _updated(self, text: str) -> Formula:
        """The case with some facts added. They replace whatever was said about the same features."""
        facts = parse_formula(text, self.base)
        if not satisfiable(facts):
            raise Contradiction("No case can be like that.", "Give each feature one value.")
        changed = features_in(facts)
        return all_of([*(part for part in conjuncts(self.case) if not changed & features_in(part)), facts])

    def _row(self, number: int) -> Formula:
        table = self.base.table
        if table is None or not table.size:
            raise AdviseeError("The base has no rows.", 'Name its table: The data is in "cases.csv".')
        at = int(table.numbers.searchsorted(number))
        if at == table.size or table.numbers[at] != number:
            remedy = f"Its cases are in rows {table.numbers[0]} to {table.numbers[-1]}, as a spreadsheet counts them."
            raise AdviseeError(f"The table has no case in row {number}.", remedy)
        return self.base.vocabulary.instance(table.point(at))

    def _asked_about(self, row: int | None) -> Formula:
        refuse_policy(self.base, self.store.path)
        if row is not None:
            self._memory.case = self._row(row)
        if self.case is TRUE:
            raise NotUnderstood("There is no case yet.", _DESCRIBE)
        return self.case

    def _on_new_case(self, request: BaseRequest, typed: str) -> Reply:
        self._describe(TRUE, typed)
        return Reply(f"This is a new case. {_DESCRIBE}")

    def _on_case(self, request: BaseRequest, typed: str) -> Reply:
        return Reply(f"In this case {Words(self.base.vocabulary).formula(self._asked_about(None))}.")

    def _on_row(self, request: BaseRequest, typed: str) -> Reply:
        case, base = self._asked_about(request.number), self.base
        facts = Words(base.vocabulary).formula(case)
        return Reply(f"In row {request.number} {facts}.\n{self._judged(case).words}")

    def _on_class(self, request: BaseRequest, typed: str) -> Reply:
        found, self.asked_value = self._judged(self._asked_about(request.number)), True
        return Reply(found.words, value=found.decided)

    def _on_what_if(self, request: BaseRequest, typed: str) -> Reply:
        refuse_policy(self.base, self.store.path)
        text, row = without_row(request.rest)
        if row is not None:
            self._asked_about(row)
            text = re.sub(r"(?i),? \b(?:in|for|of) it\b", "", text).replace("it's ", "the ")
        found, self.asked_value = self._judged(self._updated(text)), True
        return Reply("\n".join([found.words, *found.reasons()]), value=found.decided)

    def _on_counterfactual(self, request: BaseRequest, typed: str) -> Reply:
        text, kept = without_kept(request.rest)
        (text, row), vocabulary = without_row(text), self.base.vocabulary
        wanted, denied = class_mentioned(f"it {text}", self.base)
        if wanted is None and (rest := _TO_A_CLASS.sub("", text.strip(), 1)) not in ("", *_ANY_OTHER):
            raise unknown(rest, "a class", vocabulary.classes)
        if denied and wanted:
            others = [each for each in vocabulary.classes if each != wanted]
            wanted = others[0] if len(others) == 1 else None
        kept = [feature_named(each, vocabulary) for each in kept]
        self._memory.supposed = None
        return Reply(self._model.counterfactual(self._asked_about(row), wanted, kept))

    def _on_claim(self, request: BaseRequest, typed: str) -> Reply:
        claim = read_claim_sentence(request.rest, asking=True)
        assert claim
        holds, text = self._model.check(settled_claim(claim, self.base.vocabulary))
        answer = "unknown" if holds is None else "no" if holds else "yes"
        return Reply(text if holds is None else f"{answer.title()}. {text}", answer)

    def _on_whether(self, request: BaseRequest, typed: str) -> Reply:
        text, row = without_row(request.rest)
        text, _, supposed = text.partition(" if ")
        name, denied = class_mentioned(text, self.base)
        if name is None:
            known = ", ".join(self.base.vocabulary.classes[:12])
            raise NotUnderstood("I can only say whether the case has a class.", f"The classes are {known}.")
        case = self.case if supposed and row is None else self._asked_about(row)
        case = self._updated(supposed) if supposed else case
        judgement = self._judged(case)
        if not judgement.possible or (name in judgement.possible and not judgement.decided):
            return Reply(judgement.words, "unknown")
        answer = "yes" if (name == judgement.decided) != denied else "no"
        return Reply(f"{answer.title()}. The class is {Words(self.base.vocabulary).head(judgement.possible)}.", answer)

    def _on_decisions(self, request: BaseRequest, typed: str) -> Reply:
        lines = []
        for decision in reversed(self.store.journal.decisions(10)):
            try:
                found = self._decided(decision)
                outcome = f"{Words(found.base.vocabulary).brief(found.case)}. {found.words}"
            except AdviseeError as error:  # One case that cannot be read must not hide the others.
                outcome = f"no answer. {error.cause}"
            lines.append(f"{decision.id}. {decision.time.astimezone():%Y-%m-%d %H:%M}: {outcome}")
        return Reply("\n".join(lines) or "I have made no decisions yet.")

    def _on_decision(self, request: BaseRequest, typed: str) -> Reply:
        decision = self.store.decision(request.number or 0)
        found = self._decided(decision)
        base, case = self.answered = found.base, found.case
        self._memory.case = case
        lines = [f"In decision {decision.id} {Words(base.vocabulary).formula(case)}."]
        if base is not self.base:
            lines.append("The base has changed since; this is how it stood then.")
        return Reply("\n".join([*lines, found.words, *found.reasons()]))

    def _decided(self, decision: Decision) -> Classed:
        base = self.store.at(decision.version)
        if not isinstance(base, Base):
            raise AdviseeError(f"Decision {decision.id} was made before the file became a base.")
        case = case_of(saved := json.loads(decision.situation), base)
        return Classed(
            base, case, judge(base, case), saved.get("model"), "I asked the model." if "model" in saved else ""
        )

    def _on_why(self, request: BaseRequest, typed: str) -> Reply:
        text, row = without_row(request.rest)
        supposed, base = self._memory.supposed if row is None else None, self.base
        case = (
            supposed if supposed and features_in(supposed) <= set(base.vocabulary.features) else self._asked_about(row)
        )
        name, denied = class_mentioned(text, base)
        judgement = self._judged(case)
        lines = [judgement.words]
        if name and judgement.decided and (name == judgement.decided) == denied:
            lines[0] = f"In fact the class is {Words(base.vocabulary).head([judgement.decided])}."
        against = name if name and name not in judgement.possible else None
        return Reply("\n".join([*lines, *judgement.reasons(against), *self._model.fresh_rule(judgement)]))
