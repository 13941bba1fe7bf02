"""The made-up words of a reworded sentence, and the way back to what was typed."""

import re
from dataclasses import dataclass, field
from itertools import count
from typing import Generic, NamedTuple

from ...kb.errors import NotUnderstood, Place
from ...kb.logic.ranges import Range
from ..write.phrasing import listed
from .scanning import LineCursor, spell
from .subjects import Built, Subject, Target

_VERBS = ("reimburse", "delete", "renew", "escalate", "publish", "donate", "inspect", "destroy", "evict", "enclose")
_LETTERS = str.maketrans("0123456789", "abfgjkmopu")


@dataclass
class StandIn(Generic[Built]):
    """For a subject, for some values of one, or for a condition that the target has made."""

    start: int
    end: int
    subject: Subject | None = None
    values: tuple[str, ...] = ()
    made: Built | None = None
    stated: list[Range] = field(default_factory=list)
    """The amounts that follow a subject, before any "not" turns them round."""


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


class Reworded(Generic[Built]):
    def __init__(self, sentence: LineCursor, target: Target[Built]) -> None:
        self.sentence, self.stand_ins = sentence, dict[str, StandIn[Built]]()
        self.text = ""
        self.verbs: dict[str, frozenset[str]] = {}
        """The classes that each verb stands for."""
        self.names_the_class = False
        """It says "the class is", where it could have used the class as a verb."""
        self.stated: list[Range] = []
        self.strangers: list[int] = []
        """The words that stand where a subject would, and are none."""
        self._target, self._names, self._edits = target, target.names, list[_Edit]()
        self._prefix = next(each for each in ("qz" + "x" * n for n in count()) if each not in sentence.text.lower())
        self._spare = [each for each in _VERBS if each[:-1] not in sentence.text.lower()]
        self._span = (0, 0) if sentence.done else (sentence.tokens[sentence.at].start, sentence.tokens[-1].end)
        self._origins: list[tuple[int, int]] = []
        """For each character of the text, the span that it comes from."""

    def typed(self, text: str) -> str:
        """A message about the reworded sentence, with the user's names back in it."""

        def name(found: re.Match[str]) -> str:
            if (each := self.stand_ins.get(found[1].lower())) is None:
                return found[0]
            if each.made is not None:
                return self.sentence.words(each.start, each.end)
            return listed(list(map(spell, each.values)), "or") or spell(each.subject.name if each.subject else "")

        if self._prefix in text or any(verb in text for verb in self.verbs):
            text = text.replace("_", " ")  # The reader joins the words of a phrase that has no verb.
        for verb, classes in self.verbs.items():
            names = listed([spell(each) for each in self._names.classes.names if each in classes], "or")
            text = re.sub(rf"(?i)\b{verb.removesuffix('e')}(?:e|ed|ing)?\b", lambda _, names=names: names, text)
        return re.sub(rf"(?i)\b({self._prefix}[a-z]+)(?: (?:amount|date|status)\b)?", name, text)

    def place(self, within: Place | None, offset: int = 0) -> Place:
        """Where a part of the reworded sentence, which starts `offset` characters into a text, was typed."""
        origins = self._origins[max(0, within.column - 1 - offset) :][: within.width] if within else self._origins
        start, end = (origins[0][0], origins[-1][1]) if origins else (self._span[1], self._span[1] + 1)
        return Place(self.sentence.text, start + 1, max(1, end - start))

    def _finish(self) -> None:
        typed, at = self.sentence.text, self._span[0]
        letters: list[tuple[str, tuple[int, int]]] = []
        read = {place for token in self.sentence.tokens for place in range(token.start, token.end)}
        typed = "".join(letter if place in read else " " for place, letter in enumerate(typed))
        for start, end, text in (*self._edits, _Edit(self._span[1], self._span[1], "")):
            letters += ((typed[place], (place, place + 1)) for place in range(at, start))
            letters += ((letter, (start, end)) for letter in f" {text} ")
            at = max(at, end)
        kept: list[tuple[str, tuple[int, int]]] = []
        for letter, origin in letters:
            if letter in ",)" and kept and kept[-1][0] == " ":
                kept.pop()
            if not letter.isspace() or (kept and kept[-1][0] not in " ("):
                kept.append((" " if letter.isspace() else letter, origin))
        self.text = "".join(letter for letter, _ in kept).rstrip()
        self._origins = [origin for _, origin in kept[: len(self.text)]]

    def _replace(self, start: int, text: str) -> None:
        """The text takes the place of the words from `start` to the cursor."""
        tokens = self.sentence.tokens
        self._edits.append(_Edit(tokens[start].start, tokens[self.sentence.at - 1].end, text))

    def _change_last(self, text: str) -> None:
        self._edits[-1] = self._edits[-1]._replace(text=text)

    def _new(self, stand_in: StandIn[Built]) -> str:
        word = self._prefix + str(len(self.stand_ins)).translate(_LETTERS)
        self.stand_ins[word] = stand_in
        return word

    def _verb_for(self, classes: frozenset[str], passive: bool) -> str:
        verb = next((verb for verb, named in self.verbs.items() if named == classes), None)
        if verb is None and not self._spare:
            raise NotUnderstood("This sentence has too many conclusions.", "Split it into several.")
        self.verbs[verb := verb or self._spare.pop(0)] = classes
        return f"{verb.removesuffix('e')}ed" if passive else verb
