"""A script divided into its situations, each of which passes or fails by itself."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...grammar.files.blocks import paragraphs, without_comment
from ...grammar.lexicon.tokens import sentences, tidy
from ...kb.errors import AdviseeError
from ...kb.files import read_text
from ..assistant import Assistant, open_store
from ..script import Exchange, Expectation, ScriptScore, expectation_in, play, starts_afresh


class Scene(NamedTuple):
    name: str
    first: int
    last: int
    """Its lines, counted from 1."""


class ScriptTrial:
    """The script is played once and whole, on a copy of its policy, since a situation may rest on earlier advice."""

    def __init__(self, script: Path, policy: Path | None, name: str) -> None:
        self.policy, self.name = policy, name
        self.lines = read_text(script).split("\n")
        self._events: list[Exchange | Expectation] = []

    def scenes(self) -> list[Scene]:
        """Lines that expect nothing belong to the next situation that does, or else to the last."""
        found: list[Scene] = []
        for number, (scene, expects) in enumerate(_situations(self.lines), 1):
            if expects:
                first = found[-1].last + 1 if found else 1
                found.append(Scene(f"situation {number}: {scene.name}".removesuffix(": "), first, scene.last))
        *earlier, final = found or [Scene("situation 1", 1, 1)]
        return [*earlier, final._replace(last=len(self.lines))]

    def faults(self, scene: Scene) -> list[str]:
        """Each with its place and its explanation, and then the sentences that were said."""
        error, score = self._error, ScriptScore()
        events = [each for each in self._events if scene.first <= each.line <= scene.last]
        for event in events:
            score.add(event)
        found = [f"{self.name}:{line}: {text}" for line, text in score.failures]
        if found:
            said = [f"  {each.line}: {each.sentence}" for each in events if isinstance(each, Exchange)]
            found += ["", "The situation:", *said]
        if error and scene.last >= self._stopped_at(error):
            found.append(str(error))
        return found

    def _stopped_at(self, error: AdviseeError) -> int:
        place = error.place
        return place.line if place and place.file == self.name and place.line else 0

    @cached_property
    def _error(self) -> AdviseeError | None:
        """Play the script, and give what ended it early."""
        try:
            assistant = Assistant(open_store(self.policy, detached=True))
        except AdviseeError as error:
            return error
        try:
            for event in play(self.lines, assistant, self.name):
                self._events.append(event)
        except AdviseeError as error:
            return error
        finally:
            assistant.close()
        return None


def _situations(lines: Sequence[str]) -> Iterator[tuple[Scene, bool]]:
    """Each with whether it expects anything. Its name is the comment just above it, or else its first question."""
    first, title, question, expects, comment, has_begun = 1, "", "", False, "", False
    for start, (line, *_) in paragraphs(lines):
        whole = tidy(line)
        text = without_comment(whole)
        if not text:
            if not whole:
                comment = ""
            elif not whole.lower().startswith("# policy:"):
                comment = comment or whole.lstrip("# ").rstrip(".")
            continue
        said = list(sentences(text))
        is_opening = bool(said) and starts_afresh(said[0])
        if is_opening and has_begun:
            yield Scene(title or question, first, start), expects
            first, title, question, expects, has_begun = start + 1, "", "", False, False
        if not has_begun:
            title = title or comment
        question = question or next((each for each in said if each.endswith("?")), "")
        expects = expects or expectation_in(text) is not None
        comment, has_begun = "", has_begun or not is_opening or len(said) > 1
    yield Scene(title or question, first, len(lines)), expects
