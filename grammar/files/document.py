"""A policy file: its lines, what they state, and edits that leave every other line alone."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from ...kb.engine.policy import Policy
from ...kb.errors import AdviseeError, Contradiction, FileProblem, NotUnderstood, Place, on_line
from ...kb.logic.context import Context
from ...kb.logic.rules import Rule
from ..lexicon.tokens import sentences, tidy
from ..meaning.atoms import Usage
from ..meaning.sentences import Facts
from .english_wording import EnglishWording
from .statements import Conflicts, Forgotten, Invariant, Lock, Piece, Ranking, Statement, read_line, without_comment

FORMAT = 1
HEADER = f"# Advisee policy, format {FORMAT}"
_FORMAT = re.compile(r"^\s*# Advisee policy, format (\d+)", re.MULTILINE)
_LOCKED_RANK = 2**30

Kind = TypeVar("Kind")


class Document:
    def __init__(self, text: str = "", file: object = None) -> None:
        self.text, self.file = text, None if file is None else str(file)
        if (stated := _FORMAT.search(text)) and int(stated[1]) > FORMAT:
            raise FileProblem(
                f"{file or 'The policy'} is in format {stated[1]}, from a later Advisee.", "Upgrade Advisee."
            )
        self.lines = text.split("\n")[: -1 if text.endswith("\n") or not text else None]
        self.statements: list[tuple[int, Statement]] = []
        """Each with the index of its line."""
        index = 0
        try:
            for index, line in enumerate(self.lines):
                self.statements += [(index, each) for each in read_line(line)]
        except AdviseeError as error:
            raise self._located(error, index) from None
        self._by_kind: dict[type, list[Any]] = {}
        for _, statement in self.statements:
            self._by_kind.setdefault(type(statement), []).append(statement)
        self.pieces: dict[int, Piece] = {}
        """The advice by number, earliest first."""
        self._line_of: dict[int, int] = {}
        self.next_number = self._number()
        self.locked = {each.number for each in self.every(Lock)}
        self.rankings = self.every(Ranking)
        self._check()

    def every(self, kind: type[Kind]) -> list[Kind]:
        return list(self._by_kind.get(kind, ()))

    @cached_property
    def usage(self) -> Usage:
        found: Usage = {}
        for _, statement in reversed(self.statements):
            found.update(statement.advice.usage if type(statement) is Piece else getattr(statement, "usage", ()))
        return found

    @cached_property
    def wording(self) -> EnglishWording:
        pieces, facts = self.pieces.values(), self.every(Facts)
        conflicting = (literal.predicate for each in self.every(Conflicts) for pair in each.pairs for literal in pair)
        checked = (
            literal.predicate for each in self.every(Invariant) for rule in each.rules for literal in rule.literals()
        )
        return EnglishWording(
            {*conflicting, *checked}.union(*(piece.predicates for piece in pieces)),
            [literal for each in facts for literal in each.literals],
            list(
                dict.fromkeys(
                    [*(lit for piece in pieces for lit in piece.given), *(lit for f in facts for lit in f.implied)]
                )
            ),
            self.usage,
            {str(number): piece.text for number, piece in self.pieces.items()},
            self.text,
        )

    @cached_property
    def policy(self) -> Policy:
        rules = []
        for position, (number, piece) in enumerate(self.pieces.items()):
            # Later advice wins, but nothing later wins over a locked rule.
            name, rank = str(number), _LOCKED_RANK - position if number in self.locked else position
            rules += [Rule(name, each.body, each.head, rank, each.exceptions, each.guards) for each in piece.rules]
        conflicts = [pair for each in self.every(Conflicts) for pair in each.pairs]
        return self.wording.policy(rules, [(str(winner), str(loser)) for winner, loser in self.rankings], conflicts)

    @cached_property
    def awaited(self) -> set[object]:
        return set().union(*(piece.awaited for piece in self.pieces.values()))

    def adding(self, line: str) -> "Document":
        """With one more line at the end."""
        return self._with([*self.lines, *[HEADER] * (not _FORMAT.search(self.text)), line])

    def numbered(self) -> "Document":
        """With a number on each piece of advice, before anything comes to depend on it."""
        return self.removing(())

    def forgetting(self, numbers: Collection[int]) -> "Document":
        """Without this advice, nor its priorities and locks."""
        document, gone, highest = self.numbered(), set(numbers), self.next_number - 1
        unwanted = [each for each in (*document.rankings, *document.every(Lock)) if not gone.isdisjoint(each)]
        unwanted += [
            *(document.pieces[number] for number in gone),
            *(document.every(Forgotten) if highest in gone else ()),
        ]
        found = document.removing(unwanted)
        return found.adding(f"Rule {highest} is forgotten.") if highest in gone else found

    def removing(self, unwanted: Iterable[Statement]) -> "Document":
        numbers = {(self._line_of[number], id(piece)): number for number, piece in self.pieces.items()}
        dropped = {id(each) for each in unwanted}
        by_line = defaultdict(list)
        for index, statement in self.statements:
            by_line[index].append(statement)
        lines = []
        for index, line in enumerate(self.lines):
            stated = by_line[index]
            if not any(id(each) in dropped or (type(each) is Piece and each.label is None) for each in stated):
                lines.append(line)
                continue
            said = without_comment(line.strip())
            texts = [said.strip()] if len(stated) == 1 else list(sentences(tidy(said)))
            kept = [
                f"{numbers[index, id(each)]}. {text.removeprefix('- ').removeprefix('* ')}"
                if type(each) is Piece
                else text
                for each, text in zip(stated, texts, strict=True)
                if id(each) not in dropped
            ]
            comment = line.strip()[len(said) :]
            lines += [*kept[:-1], kept[-1] + comment] if kept else [comment.strip()] * bool(comment)
        return self._with(lines)

    def _with(self, lines: Iterable[str]) -> "Document":
        text = "".join(line + "\n" for line in lines)
        return self if text == self.text else Document(text, self.file)

    def _number(self) -> int:
        """Advice without a number takes the next that is free. Returns the first number never used."""
        taken = {each.label for each in self.every(Piece)} | {each.number for each in self.every(Forgotten)}
        number = 0
        for index, piece in self.statements:
            if type(piece) is Piece:
                if piece.label in self.pieces:
                    cause = f"The number {piece.label} is also on line {self._line_of[piece.label or 0] + 1}."
                    raise self._located(
                        NotUnderstood(cause, "Give each rule its own number, or leave the number out."), index
                    )
                while piece.label is None and (number := number + 1) in taken:
                    pass
                self.pieces[number if piece.label is None else piece.label] = piece
                self._line_of[number if piece.label is None else piece.label] = index
        return max([*self.pieces, *filter(None, taken), 0]) + 1

    def _check(self) -> None:
        ranked, facts = set(), []
        for index, statement in [each for each in self.statements if type(each[1]) is not Piece]:
            try:
                if isinstance(statement, Ranking | Lock) and (
                    unknown := [n for n in statement if n not in self.pieces]
                ):
                    raise NotUnderstood(f"There is no rule {unknown[0]}.", "Correct the number, or remove the line.")
                if type(statement) is Ranking:
                    ranked.add(statement)
                    if statement[::-1] in ranked:
                        raise Contradiction(
                            f"Rules {statement.winner} and {statement.loser} are ranked over each other.",
                            "Keep one priority.",
                        )
                elif type(statement) is Facts:
                    facts.append((index, statement))
            except AdviseeError as error:
                raise self._located(error, index) from None
        try:
            Context(literal for _, each in facts for literal in each.literals)
        except Contradiction as error:
            index = next(index for index, each in reversed(facts) if error.literal in each.literals)
            raise self._located(
                Contradiction("This contradicts another fact in the file.", "Keep one of them."), index
            ) from None

    def _located(self, error: AdviseeError, index: int) -> AdviseeError:
        line, place = self.lines[index], error.place
        start = line.find(place.text) if place else -1
        if place and start >= 0:
            error.place = Place(line, start + place.column, place.width)
        with suppress(AdviseeError), on_line(line, index + 1, self.file):
            raise error
        return error
