"""A person as the coach: each case is shown with its argument, and is accepted or objected to."""

import re
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ...grammar.files.document import Document
from ...grammar.lexicon.tokens import tidy
from ...grammar.write.phrasing import counted, listed, sentence
from ...kb.errors import AdviseeError, NotUnderstood
from ...kb.files import StrPath
from ...kb.tables import as_polars, find_column
from ..assistant import Assistant
from ..loop import Dialogue
from ..policy.advising import find_rule, rule_names
from ..reply import Reply
from ..script import Expectation, play
from ..steps import Trail, Undoable
from ..store import Store
from .accepted import Accepted, AcceptedCase
from .cases import Cases, fingerprints, without_gaps

HELP = """\
Accept          OK.    To put the case off: Skip.    To see it again: Again.
Unrecognized    I don't recognize rule 2.    The rule is dropped.
Superfluous     Rule 2 is superfluous.    The rule is dropped.
Incomplete      You missed that the claim is late if its age is above 30.    Or: You missed rule 4.
Indefensible    But don't pay the claim if it is late.    Or: Rule 4 beats rule 2.
Anything else that a chat understands works too, such as questions, "List the rules.", "Redo." and "Undo.\""""

_RULE = r"(?P<rule>(?:rule |r)\w+|th(?:is|at) rule|the (?:\w+ rule|rule .+?))"
_OBJECTIONS = {
    "accept": r"ok(?:ay)?|y|yes|accept(?:ed| it)?|(?:that(?: is|'s) )?(?:right|correct|fine)|good|agreed|i agree",
    "skip": r"skip(?: it| this(?: one| case)?)?|next(?: one| case)?|later|pass",
    "again": r"why(?: not)?\??|again|(?:show )?(?:the |this )?case",
    "vague": r"n|no|(?:that(?: is|'s) )?(?:wrong|incorrect|not right)|i disagree",
    "unrecognized": rf"i (?:do not|don't) (?:recogni[sz]e|know|accept|agree with) {_RULE}",
    "unrecognized_": rf"{_RULE} is (?:wrong|false|unrecogni[sz]ed|not (?:right|true|a rule|one of mine|my rule))",
    "superfluous": rf"{_RULE} (?:is (?:superfluous|irrelevant|redundant|unnecessary|not (?:needed|relevant))"
    r"|(?:does not|doesn't) matter)(?: here)?",
    "overlooked": rf"you(?: have|'ve)? (?:missed|forgot(?:ten)?|overlooked|ignored|left out) {_RULE}",
    "incomplete": r"(?:you(?: have|'ve)? (?:missed|forgot(?:ten)?|overlooked|left out)(?: that|:)"
    r"|(?:that(?: is|'s) )?(?:incomplete|indefensible|wrong)(?:[:,.]| because)) (?P<advice>.+)",
}
_COMPILED = [(name.rstrip("_"), re.compile(pattern, re.IGNORECASE)) for name, pattern in _OBJECTIONS.items()]


def _objection(text: str) -> tuple[str, re.Match[str] | None]:
    said = tidy(text).rstrip(".! ") or text
    return next(((name, found) for name, each in _COMPILED if (found := each.fullmatch(said))), ("", None))


class Tally(NamedTuple):
    cases: int
    labelled: int
    right: int
    """Of the labelled cases, those that get the decision that the table expects."""
    accepted: int
    broken: int
    """Of the accepted cases, those that are no longer decided as they were accepted."""

    def __str__(self) -> str:
        parts = [f"{self.accepted:,} of {counted(self.cases, 'case')} accepted"]
        if self.labelled:
            share = 1000 * self.right // self.labelled / 10  # Rounded down, so that 100% means all.
            parts.insert(0, f"{self.right:,} of {self.labelled:,} decided correctly ({share:g}%)")
        return "; ".join([*parts, *([f"{self.broken:,} broken"] if self.broken else [])])


class _Progress(NamedTuple):
    row: int | None
    skipped: frozenset[str]
    accepted: dict[str, AcceptedCase | None]
    """What the script held for the case that a step accepted."""
    is_advice: bool = False
    """The step is one of the dialogue on the policy."""


class Walk(Dialogue):
    """A walk through a table of cases. Accepted cases that broke come first, and then those that fail."""

    keywords = ("skip", "again", "accept", "recognize", "superfluous", "missed")

    def __init__(
        self,
        policy: StrPath | Store[Any] | None,
        table: Any,
        decision: str | None = None,
        script: StrPath | None = None,
        each: str | None = None,
    ) -> None:
        """`decision` names the column of expected decisions. Accepted cases are kept in the file `script`."""
        self.frame, self.each = without_gaps(as_polars(table)), each
        self.decision = decision and find_column(self.frame.columns, decision)
        self._keys = fingerprints(self.frame, self.decision)
        if not self._keys:
            raise AdviseeError("The table has no cases.", "Give it a row for each, and a column for each fact.")
        self._rows = {key: row for row, key in reversed(list(enumerate(self._keys)))}
        self.accepted = Accepted(None if script is None else Path(script))
        self.assistant = Assistant(policy)
        self._skipped: frozenset[str] = frozenset()
        self._trail: Trail[_Progress] = Trail()
        self._news = ""
        self._look()
        self.row = self._next()
        """The position of the case at hand, or None after the last."""

    @property
    def tally(self) -> Tally:
        right = self.cases.decisions.right
        accepted = sum(key in self.accepted.cases for key in self._keys)
        return Tally(len(right), len(right) - right.count(None), right.count(True), accepted, len(self.broken))

    def present(self) -> str:
        """The case at hand, the decision and its argument."""
        row, cases = self.row, self.cases
        if row is None:
            return f"[{self.tally}]\nThere are no more cases."
        self.assistant.policies.memory.situation = cases.situation(row)
        decision, expected = cases.decision(row), cases.decisions.expected[row]
        lines = [f"[{self.tally}]", f"{sentence(cases.title(row), ':')} {cases.cells(row)}"]
        lines += [f"I decide that {decision}." if decision else "I cannot decide this case."]
        lines += [f"  {line}" for line in cases.argument(row)]
        if expected is not None:
            lines.append("The table agrees." if cases.decisions.right[row] else f'The table expects "{expected}".')
        if self._keys[row] in self.broken:
            lines.append(f"You accepted another decision for this case: {self.broken[self._keys[row]]}")
        return "\n".join(lines)

    def split(self, text: str) -> list[str]:
        """Several sentences of advice are one turn of the dialogue on the policy."""
        return [text.strip()] if text.strip() else []

    def whole(self, text: str, play: Callable[[], Reply]) -> Reply:
        if self._document() is not self.cases.document:  # Edited elsewhere.
            self._look()
        trail, self._news = copy(self._trail), ""
        try:
            reply = play()
        except BaseException:
            self._trail = trail
            raise
        return replace(reply, text=reply.text + self._news)

    def hear(self, words: str) -> Reply:
        """ "OK" accepts the case, unless it answers a question about the last advice."""
        if self.assistant.policies.awaits(words):
            return self._pass_on(words)
        self.assistant.policies.waiting = None
        name, found = _objection(words)
        if found is None:
            return super().hear(words)
        handlers: dict[str, Callable[[Any], Reply]] = {
            "accept": lambda _: self._accept(words),
            "skip": lambda _: self._skip(words),
            "again": lambda _: Reply(self.present()),
            "vague": lambda _: Reply(f"Tell me what is wrong with my argument.\n{HELP}", refused=True),
            "unrecognized": self._drop,
            "superfluous": self._drop,
            "overlooked": self._promote,
            "incomplete": lambda found: self._pass_on(found["advice"]),
        }
        return handlers[name](found)

    def respond(self, words: str) -> Reply:
        self.refuse_typo(words)  # A policy would take "Skpi." for advice.
        return self._pass_on(words)

    def is_request(self, words: str) -> bool:
        return _objection(words)[1] is not None

    def help(self) -> str:
        return HELP

    def history(self) -> str:
        return self.assistant.policies.history()

    def check(self) -> Reply:
        return self.assistant.say("Check the policy.")

    def undo(self) -> str:
        if not self._trail.steps:  # A change from before this walk.
            now = self._progress(is_advice=True)
            return self._restore(self._trail.back(now, stored=lambda: self._stored(now)), "Undo.")
        return self._restore(self._trail.back(self._before(self._trail.steps)), "Undo.")

    def redo(self) -> str:
        return self._restore(self._trail.forward(self._before(self._trail.undone)), "Redo.")

    def completions(self, typed: str) -> list[tuple[str, int]]:
        return self.assistant.completions(typed)

    def earlier(self) -> list[str]:
        return self.assistant.earlier()

    def _progress(self, keys: Iterable[str] = (), is_advice: bool = False) -> _Progress:
        return _Progress(self.row, self._skipped, {key: self.accepted.cases.get(key) for key in keys}, is_advice)

    def _before(self, steps: Sequence[Undoable[_Progress]]) -> _Progress:
        """The present state of whatever the last of the steps is about to change."""
        return (
            self._progress(steps[-1].situation.accepted, steps[-1].situation.is_advice) if steps else self._progress()
        )

    def _stored(self, now: _Progress) -> Undoable[_Progress]:
        change = self.assistant.store.own_change(self.assistant.policies.owner, self.consent)
        return Undoable(change.words, now)

    def _restore(self, step: Undoable[_Progress], request: str) -> str:
        before, was_broken = self.cases, set(self.broken)
        if step.situation.is_advice:
            reply = self.assistant.say(request)
            reply = self.assistant.say("Yes.") if reply.refused and self.consent else reply
            if reply.refused:
                raise AdviseeError(reply.text)
        if step.situation.accepted:
            self.accepted.keep(step.situation.accepted)
        self.row, self._skipped = step.situation[:2]
        self._look()
        effects = self._effects(before, was_broken) if step.situation.is_advice else []
        self._news = "\n".join(["", *effects, "", self.present()])
        return step.words

    def close(self) -> None:
        self.assistant.close()

    def _document(self) -> Document:
        document = self.assistant.store.current().content
        if not isinstance(document, Document):
            raise AdviseeError("This file is a base, and only a policy is coached by cases.", "Use advisee chat.")
        return document

    def _look(self) -> None:
        """Decide every case anew, and check those that were accepted."""
        self.cases = cases = Cases(self._document(), self.frame, self.decision, self.each)
        self.broken: dict[str, str] = {}
        fuller = {}
        for key, case in self.accepted.cases.items():
            if key in self._rows:
                now = cases.answers(self._rows[key])
                failed = [(q, answer) for q, answer in case.answers.items() if now.get(q, "unknown") != answer]
                # New advice may ask about columns that the script does not state yet.
                if (grown := case.adding(cases.facts(self._rows[key]))) != case:
                    fuller[key] = grown
            else:
                failed = self._replay(case)
            if failed:
                self.broken[key] = " ".join(f"{question} {sentence(answer)}" for question, answer in failed[:3])
        if fuller:
            self.accepted.keep(fuller)

    def _replay(self, case: AcceptedCase) -> list[tuple[str, str]]:
        """The questions of a case that a fresh dialogue answers otherwise."""
        document = self.cases.document
        assistant = Assistant(Store(None, lambda text, path: document))
        events = [event for event in play(case.body.splitlines(), assistant) if isinstance(event, Expectation)]
        assistant.close()
        return [(event.exchange.sentence, event.expected) for event in events if not event.met]

    def _next(self) -> int | None:
        right = self.cases.decisions.right
        waiting = [
            (key not in self.broken, right[row] is not False, row)
            for row, key in enumerate(self._keys)
            if key not in self._skipped and (key in self.broken or key not in self.accepted.cases)
        ]
        return min(waiting)[-1] if waiting else None

    def _at_hand(self) -> int:
        if self.row is None:
            raise NotUnderstood("There is no case at hand.", 'Give advice, or say "quit".')
        return self.row

    def _skip(self, words: str) -> Reply:
        key = self._keys[self._at_hand()]
        self._trail.add(Undoable(words, self._progress()))
        self._skipped |= {key}
        self.row = self._next()
        return Reply(self.present())

    def _accept(self, words: str) -> Reply:
        row, cases = self._at_hand(), self.cases
        title, facts, answers = cases.title(row), cases.facts(row), cases.answers(row)
        failed = dict(self._replay(AcceptedCase.of(title, facts, answers)))
        although = ", although the table expects otherwise" if cases.decisions.right[row] is False else ""
        notes = [f"Accepted {title}{although}."]
        # A table leaves a conclusion open where a dialogue, knowing its rival, says no.
        answers = {asked: answer for asked, answer in answers.items() if answer != "unknown" or asked not in failed}
        if not answers:
            raise NotUnderstood("No rule speaks of this decision yet.", 'Give advice, or say "Skip."')
        if failed.keys() & answers.keys():
            notes.append("I will watch it here, but advisee run reads its facts differently: check the script.")
        self._trail.add(Undoable(words, self._progress([self._keys[row]])))
        self.accepted.keep({self._keys[row]: AcceptedCase.of(title, facts, answers)})
        self.broken.pop(self._keys[row], None)
        self.row = self._next()
        return Reply("\n".join([*notes, "", self.present()]))

    def _drop(self, found: re.Match[str]) -> Reply:
        """As in the proof of Theorem 4.3, a rule that is unrecognized or superfluous is removed."""
        number, used = self._number(found), self.cases.rules(self._at_hand())
        if number not in used:
            raise NotUnderstood(
                f"Rule {number} is not in my argument for this case.", f'To drop it anyway, say "Forget rule {number}."'
            )
        return self._pass_on(f"Forget rule {number}.")

    def _promote(self, found: re.Match[str]) -> Reply:
        number = self._number(found)
        rivals = self.cases.rivals(self._at_hand(), number)
        if rivals is None:
            raise NotUnderstood(f"The conditions of rule {number} are not met in this case.", "Give new advice.")
        if not rivals:
            raise NotUnderstood(f"No rule beats rule {number} in this case.", "Give new advice, or accept the case.")
        return self._pass_on(" ".join(f"Rule {number} beats rule {rival}." for rival in rivals))

    def _number(self, found: re.Match[str]) -> str:
        used = self.cases.rules(self._at_hand())
        if found["rule"].lower() not in ("this rule", "that rule"):
            return str(find_rule(self.assistant.policies.turn(), found["rule"]))
        if len(used) != 1:
            cause = f"My argument uses {rule_names(used) if used else 'no rule'}."
            raise NotUnderstood(cause, "Name the rule by its number.")
        return used[0]

    def _pass_on(self, text: str) -> Reply:
        memory = self.assistant.policies.memory
        if self.row is not None and not memory.situation.statements:
            memory.situation = self.cases.situation(self.row)
        reply, before = self.assistant.say(text), self.cases
        self.asked, self.asked_value = self.assistant.asked, self.assistant.asked_value
        now = self.assistant.policies.memory.steps
        steps = [step for step in now if not any(step is old for old in memory.steps)]
        if len(now) < len(memory.steps):  # "Forget that." took advice back.
            self._forget_advice(len(memory.steps) - len(now))
        for step in steps:
            self._trail.add(Undoable(step.words, self._progress(is_advice=True)))
        if self._document() is before.document:
            if not reply.refused and self.assistant.policies.memory.situation != memory.situation:
                note = 'That changes no rule. To give advice, say it with "if", or begin with "Usually".'
                return Reply(f"{reply.text}\n{note}", reply.answer)
            return reply
        was_broken = set(self.broken)
        try:
            self._look()
        except AdviseeError as error:
            self.assistant.say("Undo. " * len(steps))
            self._forget_advice(len(steps))
            self._look()
            return Reply(f"I took that back, because it does not fit the table. {error}", refused=True)
        self.row = self._next() if self.row is None else self.row
        return Reply("\n".join([reply.text, *self._effects(before, was_broken), "", self.present()]))

    def _forget_advice(self, count: int) -> None:
        """Drop the latest steps that the dialogue on the policy no longer has."""
        gone = [step for step in self._trail.steps if step.situation.is_advice][::-1][:count]
        self._trail.steps = tuple(step for step in self._trail.steps if not any(step is each for each in gone))

    def _effects(self, before: Cases, was_broken: set[str]) -> list[str]:
        pairs = list(zip(before.decisions.right, self.cases.decisions.right, strict=True))
        mended, spoiled, lines = pairs.count((False, True)), pairs.count((True, False)), []
        if self.decision:
            lines.append(f"That puts {counted(mended, 'case')} right and {spoiled:,} wrong.")
        if missing := [f'"{name}"' for name in self.cases.form.missing if name not in before.form.missing]:
            lines.append(f"The table has no column for {listed(missing, 'or', most=6)}, so that is never known.")
        if broken := [key for key in self.broken if key not in was_broken]:
            titles = [self.cases.title(self._rows[k]) if k in self._rows else f"case {k} of the script" for k in broken]
            lines.append(
                f"It breaks {counted(len(broken), 'case')} that you accepted: {listed(titles, most=8)}. "
                'Say "Undo." to take it back.'
            )
        return lines
