"""Which parts of a policy the scripts depend on: those without which an expectation that is met would fail."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from copy import copy
from typing import Any, NamedTuple

from ...grammar.files.document import Document
from ...kb.analysis.diff import Diff, Difference, decided_by, diff
from ...kb.deadline import OutOfTime, check_time, seconds_left, time_limit
from ...kb.errors import AdviseeError, LimitExceeded
from ...kb.policy import Policy
from ..assistant import Assistant
from ..loop import pieces
from ..policy.policy_dialogue import PolicyDialogue
from ..policy.turn import Memory
from ..replies.findings import Reporter
from ..reply import Reply
from ..reviewing.reviewed import Questioned
from ..script import Exchange, Expectation, expectation_of, satisfies, starts_afresh
from ..store import Store, Version
from .parts import PolicyPart, part_words, parts_at_work, parts_in, without_part

_LEAST_SECONDS = 5.0


class _Check(NamedTuple):
    """An expectation that was met, and what it takes to come to it again."""

    document: Document
    memory: Memory
    said: tuple[str, ...]
    expected: str


class Untested(NamedTuple):
    part: PolicyPart
    words: str
    script: Sequence[str] = ()
    """A situation that depends on it."""
    note: str = ""
    """Why it has none."""


class CoverageReport(NamedTuple):
    total: int
    untested: list[Untested]
    unjudged: int
    """For lack of time. They count as neither covered nor untested."""

    @property
    def covered(self) -> int:
        return self.total - len(self.untested) - self.unjudged

    @property
    def percent(self) -> float:
        return 100 * self.covered / self.total if self.total else 100.0


class CoverageMeter:
    def __init__(self, store: Store[Any]) -> None:
        self._store = store
        self.document = _document(store)
        """The policy that is measured. Where a script teaches an empty one, it is what the script leaves."""
        self._is_taught = not self.document.pieces
        self._checks: dict[PolicyPart, list[_Check]] = {}

    def watch(self, events: Iterable[Exchange | Expectation], assistant: Assistant) -> Iterator[Exchange | Expectation]:
        """Pass on the events of a script, and note which parts were at work under each expectation."""
        document, start, said = _document(assistant.store), Memory(), ()
        parts, before = list(parts_in(document)), start
        for event in events:
            now, memory = _document(assistant.store), assistant.policies.memory
            if now is not document:
                document, parts, start, said = now, list(parts_in(now)), memory, ()
            elif isinstance(event, Exchange):
                if any(map(starts_afresh, pieces(event.sentence)[:1])):
                    start, said = before, ()
                said = (*said, event.sentence)
            elif event.met and said and memory.last and memory.last.document is document:
                check = _Check(document, start, said, event.expected)
                for part in parts_at_work(parts, memory.last.debate):
                    self._checks.setdefault(part, []).append(check)
            before = memory
            yield event
        if self._is_taught:
            self.document = document

    def report(self, seconds: float, write: bool = False) -> CoverageReport:
        """With `write`, the solver looks for a situation for each part that has none."""
        parts = list(parts_in(self.document))
        untested = [each for each in parts if each not in self._checks]
        waiting = [each for each in parts if each in self._checks]
        with time_limit(seconds):
            with suppress(OutOfTime):
                while waiting:
                    if not self._is_covered(waiting[-1]):
                        untested.append(waiting[-1])
                    waiting.pop()
            untested.sort(key={part: place for place, part in enumerate(parts)}.__getitem__)
            found = [Untested(each, part_words(self.document, each)) for each in untested]
            for place, each in enumerate(found) if write else ():
                # One hard search must not take the time of all the others.
                with time_limit(max(seconds_left() / (len(found) - place), _LEAST_SECONDS)):
                    found[place] = self._with_script(each)
        return CoverageReport(len(parts), found, len(waiting))

    def _is_covered(self, part: PolicyPart) -> bool:
        lacking: dict[Document, Document] = {}
        for check in self._checks[part]:
            check_time()
            if check.document not in lacking:
                lacking[check.document] = without_part(check.document, part)
            if not self._passes(check, lacking[check.document]) and self._passes(check, check.document):
                return True
        return False

    def _with_script(self, untested: Untested) -> Untested:
        result = "out of time"
        try:
            check_time()
            lacking = without_part(self.document, untested.part)
            for found, is_whole in _searches(self.document.policy, lacking.policy, untested.part):
                result = found.result
                if script := self._telling(untested.part, found.differences, lacking):
                    return untested._replace(script=script)
                if is_whole and result == "proved":
                    return untested._replace(note="No situation depends on it, so it is redundant or never wins.")
        except OutOfTime:
            result = "out of time"
        except LimitExceeded as error:
            return untested._replace(note=str(error))
        if result == "out of time":
            return untested._replace(note="Time ran out. Allow more with --seconds.")
        return untested._replace(note="I could not write a situation that depends on it.")

    def _telling(self, part: PolicyPart, differences: list[Difference], lacking: Document) -> list[str]:
        """A script that has been seen to pass with the part and to fail without it.

        The best asks about the rule's own conclusion, and expects an answer other than "unknown".
        """
        reporter, fallback = Reporter(self.document.policy, lacking.policy), []
        own = decided_by(each for each in self.document.policy.rules if each.name == str(part.rule))
        for atom, situation in sorted(differences, key=lambda each: (each.atom not in own, len(each.situation))):
            facts, question = list(filter(None, [reporter.facts(situation)])), reporter.question(atom)
            replies, _ = self._replies(self.document, Memory(), [*facts, question])
            check = _Check(self.document, Memory(), (*facts, question), expectation_of(replies[-1]))
            is_sound = not any(each.refused for each in replies) and self._passes(check, self.document)
            if is_sound and not self._passes(check, lacking):
                script = Questioned(facts, [(question, replies[-1])]).lines()
                if check.expected != "unknown":
                    return script
                fallback = fallback or script
        return fallback

    def _passes(self, check: _Check, document: Document) -> bool:
        replies, is_about_value = self._replies(document, check.memory, check.said)
        return satisfies(replies[-1], check.expected, is_about_value)

    def _replies(self, document: Document, memory: Memory, said: Sequence[str]) -> tuple[list[Reply], bool]:
        """With whether the last sentence asked for a value."""
        with closing(PolicyDialogue(self._store.scratch(Version(document.text, document)))) as dialogue:
            dialogue.memory = copy(memory)
            return list(map(dialogue.say, said)), dialogue.asked_value


def _searches(whole: Policy, lacking: Policy, part: PolicyPart) -> Iterator[tuple[Diff, bool]]:
    """Each with whether it took in every rule. The quickest comes first, and facts that rules conclude come last."""
    own = [each for each in whole.rules if each.name == str(part.rule)]
    roots = [*(each.head for each in own), *decided_by(own)]
    near = (
        Policy(each.bearing.cone(roots), each.priorities.stated, each.conflicts, each.wording)
        for each in (whole, lacking)
    )
    yield diff(*near, seconds=seconds_left(), individuals=0), False
    for any_facts in (False, True):
        yield diff(whole, lacking, seconds=seconds_left(), any_facts=any_facts), True


def _document(store: Store[Any]) -> Document:
    content = store.current().content
    if not isinstance(content, Document):
        cause = f"{store.path or 'This'} is a base, and coverage is measured for policies."
        raise AdviseeError(cause, "Play its scripts with --test instead.")
    return content
