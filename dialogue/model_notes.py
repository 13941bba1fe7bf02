"""What a dialogue about a model keeps: a file of the user's words and bans, and a journal of changes and answers."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from ..kb.errors import FileProblem
from ..kb.files import StrPath
from .journal import Decision
from .privacy import private_to
from .reviewing.records import PAGE, history_text
from .store import Store, current_user

FORMAT = 1
HEADER = f"# Advisee notes on a model, format {FORMAT}"
_HEADER = re.compile(r"# Advisee notes on a model, format (\d{1,9})")


class ModelNotes:
    def __init__(self, path: StrPath | None, who: str | None, detached: bool = False) -> None:
        """Without a path, or if `detached`, the history lasts only as long as the dialogue."""
        self.store, self.who = Store(path, _checked, detached), who or current_user()
        self.store.current()

    def save(self, words: str, old: str, new: str, undoes: int | None, answers: Sequence[tuple[str, str]]) -> None:
        """One turn: its change of the text, and what was asked with its answer."""
        if new != old:
            with self.store.editing(words, self.who) as draft:
                if draft.text != old:
                    raise FileProblem(f"{self.store.path} was changed just now, so I changed nothing.", "Say it again.")
                draft.text, draft.undoes = new, undoes
        if answers:
            saved = [json.dumps({"question": asked, "answer": text}, ensure_ascii=False) for asked, text in answers]
            with private_to(self.who):
                self.store.record(self.store.current(), saved, self.who)

    def history(self) -> list[str]:
        changes = ["Words and bans:", history_text(self.store.journal)] if self.store.journal.changes(1) else []
        asked = self.questions()
        return [*changes, *(["Asked so far:"] if asked else []), *asked]

    def questions(self) -> list[str]:
        found = self._decisions(PAGE)
        lines = [f"{each.id}. {each.time.astimezone():%Y-%m-%d %H:%M}  {_saved(each)[0]}" for each in reversed(found)]
        return [*lines, f'For an answer as it was given, say "Explain decision {found[0].id}."'] if found else []

    def answer(self, number: int) -> str:
        with private_to(self.who):
            decision = self.store.decision(number)
        asked, text = _saved(decision)
        return f'On {decision.time.astimezone():%Y-%m-%d} you said "{asked}", and I answered:\n{text}'

    def earlier(self) -> list[str]:
        said = [(each.time, each.words) for each in reversed(self.store.journal.changes(100))]
        said += [(each.time, _saved(each)[0]) for each in reversed(self._decisions(100))]
        return [words for _, words in sorted(said, key=lambda each: each[0])]

    def _decisions(self, limit: int) -> list[Decision]:
        with private_to(self.who):
            return self.store.journal.decisions(limit)


def sentences_in(text: str) -> list[tuple[int, str]]:
    """Each with its line's number."""
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    return [(number, line) for number, line in lines if line and not line.startswith("#")]


def with_sentences(text: str, old: Sequence[str], new: Sequence[str]) -> str:
    """The text with the last line of each old sentence taken out, and the new ones added."""
    lines = (text or HEADER).rstrip("\n").split("\n")
    for sentence in old:
        del lines[max(at for at, line in enumerate(lines) if line.strip() == sentence)]
    return "".join(f"{line}\n" for line in (*lines, *new))


def _saved(decision: Decision) -> tuple[str, str]:
    saved = json.loads(decision.situation)
    return saved["question"], saved["answer"]


def _checked(text: str, path: Path | None) -> str:
    header = _HEADER.search(text)
    if text.strip() and not header:
        raise FileProblem(f"{path} holds no notes on a model.", f"Name a new file, or begin this one with: {HEADER}")
    if header and int(header[1]) > FORMAT:
        raise FileProblem(f"{path} is in format {header[1]}, which is newer than this Advisee.", "Upgrade Advisee.")
    return text
