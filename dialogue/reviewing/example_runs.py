"""Playing saved examples against one version of the rules, which they cannot change."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any

from ...grammar.write.phrasing import counted
from ...kb.errors import AdviseeError
from ..loop import Dialogue
from ..reply import Reply
from ..script import Exchange, Expectation, outcome_words, play, starts_afresh
from ..store import Store, Version, version_name
from .shelf import SavedExample

_SHOWN = 5
_REMEMBERED = 5000


@dataclass(frozen=True)
class ExampleAnswer:
    question: str
    expected: str
    got: str
    met: bool
    reasons: list[str]


@dataclass(frozen=True)
class ExampleResult:
    number: int
    name: str
    passes: bool
    facts: list[str] = field(default_factory=list)
    answers: list[ExampleAnswer] = field(default_factory=list)
    fault: str = ""
    """Why it could not be played."""


@dataclass(frozen=True)
class Fallout:
    """What a change does to the examples."""

    count: int = 0
    broken: list[ExampleResult] = field(default_factory=list)
    mended: list[ExampleResult] = field(default_factory=list)
    failing: int = 0
    """How many fail with the change, whether or not they did before."""
    unplayed: int = 0
    """For lack of time."""


_results: dict[object, ExampleResult] = {}


class Rehearser:
    def __init__(
        self, store: Store[Any], version: Version[Any], new_dialogue: Callable[[Store[Any]], Dialogue]
    ) -> None:
        self._store, self._version, self._new_dialogue = store, version, new_dialogue
        self._key = version_name(version.text, version.content), version.table and version.table.digest
        self._scratch: Store[Any] | None = None

    def events(self, example: SavedExample) -> list[Exchange | Expectation]:
        if self._scratch is None or self._scratch.current() is not self._version:  # An example may give advice.
            self._scratch = self._store.scratch(self._version)
        return list(play(example.lines, self._new_dialogue(self._scratch)))

    def result(self, example: SavedExample) -> ExampleResult:
        if (found := _results.get(key := (self._key, example.lines))) is None:
            if len(_results) >= _REMEMBERED:
                _results.clear()
            found = _results[key] = self._played(example)
        return found

    def _played(self, example: SavedExample) -> ExampleResult:
        try:
            events = self.events(example)
        except AdviseeError as error:
            error.place = error.place and error.place._replace(line=None)
            return ExampleResult(example.number, example.name, False, fault=str(error))
        expectations = [each for each in events if isinstance(each, Expectation)]
        judged = {each.exchange for each in expectations}
        others = [each for each in events if isinstance(each, Exchange) and each not in judged]
        fault = next((f'"{each.sentence}" is refused. {each.reply.text}' for each in others if each.reply.refused), "")
        facts = [each.sentence for each in others if not starts_afresh(each.sentence)]
        answers = list(map(_answered, expectations))
        passes = not fault and all(each.met for each in answers)
        return ExampleResult(example.number, example.name, passes, facts, answers, fault)


def fallout(before: Rehearser, after: Rehearser, examples: Sequence[SavedExample], seconds: float = inf) -> Fallout:
    deadline, pairs = time.monotonic() + seconds, []
    for example in examples:
        if time.monotonic() < deadline:
            pairs.append((before.result(example), after.result(example)))
    return Fallout(
        count=len(examples),
        broken=[new for old, new in pairs if old.passes and not new.passes],
        mended=[new for old, new in pairs if new.passes and not old.passes],
        failing=sum(not new.passes for _, new in pairs),
        unplayed=len(examples) - len(pairs),
    )


def fallout_lines(found: Fallout) -> list[str]:
    lines = [f"This breaks {_named(each)}: {_failure(each)}" for each in found.broken[:_SHOWN]]
    if len(found.broken) > _SHOWN:
        lines.append(f"It breaks {counted(len(found.broken) - _SHOWN, 'more example')}.")
    lines += [f"This mends {_named(each)}." for each in found.mended[:_SHOWN]]
    if found.unplayed:
        return [*lines, f'I had no time for {counted(found.unplayed, "example")}. Say "Run the examples."']
    return [*lines, tally(found.count, found.failing)] if found.count else []


def results_reply(results: Sequence[ExampleResult]) -> Reply:
    if not results:
        return Reply('There are no examples yet. State some facts, ask, and say "Keep this as an example."')
    lines = []
    for each in results:
        lines.append(f"Example {each.number} {'passes' if each.passes else 'fails'}: {each.name}")
        reasons = next((answer.reasons for answer in each.answers if not answer.met), [])
        lines += [] if each.passes else [f"  {line}" for line in (_failure(each), *reasons)]
    failing = sum(not each.passes for each in results)
    return Reply("\n".join([*lines, tally(len(results), failing)]), "no" if failing else "yes")


def tally(count: int, failing: int) -> str:
    if count == 1:
        return f"The example {'fails' if failing else 'passes'}."
    if not failing:
        return f"All {count:,} examples pass."
    return f"{failing} of the {count:,} examples {'fails' if failing == 1 else 'fail'}."


def _named(result: ExampleResult) -> str:
    return f'example {result.number} ("{result.name}")'


def _failure(result: ExampleResult) -> str:
    unmet = (
        f"{each.question} Expected {each.expected}, but got {each.got}." for each in result.answers if not each.met
    )
    return result.fault or next(unmet)


def _answered(event: Expectation) -> ExampleAnswer:
    reply = event.exchange.reply
    reasons = [] if event.met else (event.explanation or reply.text).split("\n")
    return ExampleAnswer(event.exchange.sentence, event.expected, outcome_words(reply), event.met, reasons)
