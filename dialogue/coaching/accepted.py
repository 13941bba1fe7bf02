"""The cases that a person has accepted, kept as a script that `advisee run` replays."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ...kb.errors import FileProblem
from ...kb.files import read_text, write_text

FORMAT = 1
_HEADER = f"# Advisee accepted cases, format {FORMAT}\n"
_FORMAT = re.compile(r"^# Advisee accepted cases, format (\d+)", re.MULTILINE)
_BLOCK = re.compile(r"^# Case ([0-9a-f]+): (.*)\n((?:(?!# Case )[^\n]*\S[^\n]*\n)*)", re.MULTILINE)
_QUESTION = re.compile(r"^(.+\?) Expect (yes|no|unknown)\.$", re.MULTILINE)


class AcceptedCase(NamedTuple):
    title: str
    body: str
    """The lines that state its facts and ask its questions."""

    @staticmethod
    def of(title: str, facts: Iterable[str], answers: Mapping[str, str]) -> "AcceptedCase":
        lines = ["New situation.", *facts, *(f"{asked} Expect {answer}." for asked, answer in answers.items())]
        return AcceptedCase(title, "".join(line + "\n" for line in lines))

    @property
    def answers(self) -> dict[str, str]:
        return dict(_QUESTION.findall(self.body))

    def adding(self, facts: Iterable[str]) -> "AcceptedCase":
        """With more facts, after the line that starts the situation."""
        first, *rest = self.body.splitlines()
        return AcceptedCase(
            self.title, "".join(f"{line}\n" for line in (first, *(f for f in facts if f not in rest), *rest))
        )


class Accepted:
    """A case is known by a fingerprint of its cells, so rows may move. Lines outside the cases are left alone."""

    def __init__(self, path: Path | None) -> None:
        self.path, self._text = path, _HEADER
        self.cases = {found[1]: AcceptedCase(found[2], found[3]) for found in _BLOCK.finditer(self._read())}

    def keep(self, cases: Mapping[str, AcceptedCase | None]) -> None:
        """None drops the case."""

        def block(key: str) -> str:
            return f"# Case {key}: {case.title}\n{case.body}" if (case := cases[key]) else ""

        text = self._read()
        new = cases.keys() - {found[1] for found in _BLOCK.finditer(text)}
        text = _BLOCK.sub(lambda found: block(found[1]) if found[1] in cases else found[0], text)
        text += "".join(f"\n{block(key)}" for key in cases if key in new and cases[key])
        if self.path:
            write_text(self.path, text)
        self._text = text
        self.cases = {key: case for key, case in {**self.cases, **cases}.items() if case}

    def _read(self) -> str:
        if self.path is None or not self.path.exists():
            return self._text
        text = read_text(self.path)
        if (stated := _FORMAT.search(text)) and int(stated[1]) > FORMAT:
            raise FileProblem(f"{self.path} is in format {stated[1]}, from a later Advisee.", "Upgrade Advisee.")
        return (text if stated else _HEADER + text).rstrip("\n") + "\n"
