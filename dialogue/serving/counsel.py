"""What a language-model agent may ask of a policy. Each call brings its own facts, and none can bring advice."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

from ...grammar.files.document import Document
from ...kb.errors import AdviseeError, NotUnderstood
from ...kb.logic.predicates import YOU, mode_of
from ...kb.logic.values import as_json
from ..loop import pieces, request_in
from ..policy.listing import rule_lines
from ..policy.policy_dialogue import PolicyDialogue
from ..reply import Answer, Reply
from ..reviewing.example_runs import fallout_lines
from ..reviewing.previews import ReadSentence
from ..store import Store, version_name
from . import decisions

AN_AGENT = "an agent"
WHY, NEEDS = "Why?", "What do you need to know?"
_FACTS_REMEDY = 'Describe only the situation, as in "The amount is $80. The customer is a member."'


@dataclass(frozen=True)
class Clearance:
    allowed: bool
    """True only if the answer is yes."""
    answer: Answer
    reasons: str
    needs: str
    """The facts that were left out and could change the answer."""
    understood: str
    version: str


@dataclass(frozen=True)
class Counselled:
    answer: Answer | None
    value: Any
    unit: str | None
    text: str
    understood: str
    version: str


@dataclass(frozen=True)
class Rulings:
    conclusions: dict[str, Any]
    missing: list[str]
    assumed: list[str]
    faults: list[str]
    version: str


@dataclass(frozen=True)
class Foreseen:
    refused: bool
    readings: list[ReadSentence]
    effect: list[str]
    version: str


@dataclass(frozen=True)
class Wordings:
    rules: list[str]
    version: str


class Counsel:
    """All but `advise` work on a copy of the file as it is now, so they write nothing. Threads may share one."""

    def __init__(self, store: Store[Any]) -> None:
        self._store = store
        self.rules()  # A base is refused at once.

    def rules(self) -> Wordings:
        with self._situated("") as (dialogue, _, version):
            return Wordings(rule_lines(dialogue.store.current().content), version)

    def may_i(self, action: str, facts: str = "") -> Clearance:
        with self._situated(facts) as (dialogue, understood, version):
            reply, last = _asked(dialogue, f"May you {action.strip().rstrip('.?!')}?"), dialogue.memory.last
            # An "if" could suppose the very permission, and an "or" would let one action vouch for another.
            if reply.answer is None or last is None or last.question.supposed or len(last.question.yes) != 1:
                raise NotUnderstood(
                    "This is not one action.", 'Give one, as in "send the email", and the rest as facts.'
                )
            reasons, needs = _about_answer(dialogue, WHY), _about_answer(dialogue, NEEDS)
            return Clearance(reply.answer == "yes", reply.answer, reasons, needs, understood, version)

    def ask(self, question: str, facts: str, then: str) -> Counselled:
        """The text is the reply to `then`, which is `WHY` or `NEEDS`."""
        with self._situated(facts) as (dialogue, understood, version):
            reply = _asked(dialogue, question)
            text = _about_answer(dialogue, then)
            return Counselled(reply.answer, as_json(reply.value), reply.unit, text, understood, version)

    def decide(self, values: dict[str, Any] | None, facts: str | None, seconds: float) -> Rulings:
        order, store = decisions.Order([decisions.GivenCase(values, facts)], AN_AGENT), self._copy()
        with self._situated(facts or ""), closing(store.journal):  # Its facts are held to the same test.
            (made,) = decisions.decide(store, [order], seconds)
        if isinstance(made, Exception):
            raise made
        conclusions, gaps = {name: as_json(each) for name, each in made.conclusions[0].items()}, made.gaps[0]
        return Rulings(conclusions, list(gaps.missing), list(gaps.assumed), list(gaps.faults), made.version)

    def preview(self, advice: str) -> Foreseen:
        with self._situated("") as (dialogue, _, _):
            found = dialogue.preview(advice)
        return Foreseen(
            found.is_refused, found.readings, [*found.effect, *fallout_lines(found.examples)], found.version
        )

    def advise(self, advice: str) -> str:
        """Change the file. The history has the change under the agent's name."""
        for each in self.preview(advice).readings:
            if each.changes == "refused":
                raise NotUnderstood(each.reply)
            if each.changes != "rules":
                raise NotUnderstood(f'"{each.sentence}" changes no rule, so I did nothing.', each.reply)
        return _accepted(PolicyDialogue(self._store, AN_AGENT).say(advice)).text

    def _copy(self) -> Store[Document]:
        version = self._store.current()
        if not isinstance(version.content, Document):
            raise AdviseeError(f"{self._store.path} is a base, and agents are served a policy.", "Use advisee serve.")
        return self._store.scratch(version)

    @contextmanager
    def _situated(self, facts: str) -> Iterator[tuple[PolicyDialogue, str, str]]:
        """A dialogue that has been told the facts, how it read them, and the version of the file."""
        with closing(PolicyDialogue(self._copy(), AN_AGENT)) as dialogue:
            now = dialogue.store.current()
            understood = "\n".join(_stated(dialogue, each) for each in pieces(facts))
            yield dialogue, understood, version_name(now.text, now.content)


def _stated(dialogue: PolicyDialogue, fact: str) -> str:
    """An agent must not grant itself leave by passing off advice, a request or a permission as a fact."""
    before = rule_lines(dialogue.store.current().content)
    if request_in(fact) is None:
        reply = _accepted(dialogue.say(fact))
        is_leave = any(mode_of(each) and each.arguments[:1] == (YOU,) for each in dialogue.memory.situation.literals)
        is_advice = rule_lines(dialogue.store.current().content) != before
        if not (is_advice or is_leave or dialogue.asked or dialogue.waiting or dialogue.memory.supposed):
            return reply.text
    raise NotUnderstood(f'"{fact}" is not a fact.', _FACTS_REMEDY)


def _asked(dialogue: PolicyDialogue, question: str) -> Reply:
    if len(pieces(question)) == 1:
        reply = _accepted(dialogue.say(question))
        if dialogue.asked and not dialogue.has_changed_rules:
            return reply
    raise NotUnderstood(
        f'"{question}" is not one question.', 'Ask as in "Is the claim approved?" or "What is the fee?"'
    )


def _about_answer(dialogue: PolicyDialogue, request: str) -> str:
    """No dialogue outlasts the call, so there is no interview to offer."""
    return dialogue.say(request).text.replace('\nSay "Interview me." to go through them.', "")


def _accepted(reply: Reply) -> Reply:
    if reply.refused:
        raise NotUnderstood(reply.text)
    return reply
