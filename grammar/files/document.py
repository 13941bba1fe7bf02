"""A policy file: its lines, what they state, and edits that leave every other line alone."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from operator import itemgetter
from typing import Any, TypeVar

from ...kb.errors import AdviseeError, Circular, Contradiction, FileProblem, NotUnderstood, Place, on_line
from ...kb.logic.context import Context
from ...kb.logic.rules import Rule
from ...kb.policy import Policy
from ..lexicon.tokens import sentences, tidy
from ..meaning.chains import overrides
from ..meaning.meanings import Facts
from ..meaning.totals import for_each
from ..meaning.usage import Usage
from .blocks import paragraphs, without_comment
from .english_wording import EnglishWording, Glossary
from .gathered import Gathered
from .remembered import remembering, statements_in
from .statements import Conflicts, Forgotten, Invariant, Lock, Means, Piece, Ranking, Statement, Unlock
from .table_files import table_advice, table_bytes
from .upgrading import upgraded

FORMAT = 2
HEADER = f"# Advisee policy, format {FORMAT}"
_FORMAT = re.compile(r"^\s*# Advisee policy, format (\d{1,9})", re.MULTILINE)

Sort = TypeVar("Sort")


class Document:
    def __init__(
        self,
        text: str = "",
        file: object = None,
        assumed: int = FORMAT,
        tables: Mapping[str, bytes] | None = None,
        earlier: "Document | None" = None,
    ) -> None:
        """`assumed` is the format of a text that does not state one. `tables` stand in for files of those names.

        If the text only adds to an `earlier` document, what was worked out for that is not worked out again.
        """
        self._kept = tables or {}
        self.tables: dict[str, bytes] = {}
        """Each table file that the text names, as it was read."""
        self.text, self.file = text, None if file is None else str(file)
        stated = _FORMAT.search(text)
        if stated and int(stated[1]) > FORMAT:
            raise FileProblem(
                f"{file or 'The policy'} is in format {stated[1]}, from a later Advisee.", "Upgrade Advisee."
            )
        self.lines = text.split("\n")[: -1 if text.endswith("\n") or not text else None]
        """In today's format, which the next change saves."""
        self.notes: list[str] = []
        """The lines of an earlier format that now decide differently."""
        if (int(stated[1]) if stated else assumed) < FORMAT:
            self._upgrade()
        self.statements: list[tuple[int, Statement]] = []
        """Each with the index of its first line."""
        self._lengths: dict[int, int] = {}
        self._paragraphs: list[str] = []
        self._usage_so_far: tuple[Usage, int] = {}, 0
        """That of so many statements."""
        self._gathered: Gathered | None = earlier and earlier._gathered
        self._read_from(self._taken_over(earlier) if earlier else 0)
        self._by_sort: dict[type, list[Any]] = {}
        for _, statement in self.statements:
            self._by_sort.setdefault(type(statement), []).append(statement)
        self.pieces: dict[int, Piece] = {}
        """The advice by number, earliest first."""
        self._line_of: dict[int, int] = {}
        self.next_number = self._number()
        self.locked = {each.number for each in self.every(Lock)}
        self.unlocked = {each.number for each in self.every(Unlock)}
        self.rankings = self.every(Ranking)
        self._check()

    def every(self, sort: type[Sort]) -> list[Sort]:
        return list(self._by_sort.get(sort, ()))

    @property
    def saved(self) -> str:
        """The text in today's format."""
        return "\n".join([*self.lines, ""])

    @property
    def notice(self) -> list[str]:
        """What to tell whoever opens a file of an earlier format."""
        opening = f"{self.file or 'The policy'} is in format 1, and some of it now reads differently."
        opening += f" The next change saves it in format {FORMAT}."
        return [opening, *self.notes] if self.notes else []

    def is_firm(self, number: int) -> bool:
        return self.pieces[number].advice.is_firm and number not in self.unlocked

    @cached_property
    def usage(self) -> Usage:
        found, (known, count) = {}, self._usage_so_far
        for _, statement in reversed(self.statements[count:]):
            found.update(statement.advice.usage if type(statement) is Piece else getattr(statement, "usage", ()))
        return found | known

    @cached_property
    def wording(self) -> EnglishWording:
        advice, facts = self._advice, self.every(Facts)
        glossary = Glossary(
            self.usage,
            frozenset(advice.categories).union(*(each.categories for each in (*facts, *self.every(Conflicts)))),
            advice.aliases | {short: full for each in facts for short, full in each.aliases.items()},
            [each.synonym for each in self.every(Means)],
        )
        conflicting = (literal.predicate for each in self.every(Conflicts) for pair in each.pairs for literal in pair)
        checked = (
            literal.predicate for each in self.every(Invariant) for rule in each.rules for literal in rule.literals()
        )
        return EnglishWording(
            advice.predicates.union(conflicting, checked, (rule.head.predicate for rule in self._about_everyone)),
            [literal for each in facts for literal in each.literals],
            list(advice.given | dict.fromkeys(literal for each in facts for literal in each.implied)),
            glossary,
            advice.sentences,
            self.saved,
            self.file,
        )

    @cached_property
    def policy(self) -> Policy:
        advice = self._advice
        if advice.stray is not None:
            error = NotUnderstood(
                '"Otherwise" has no condition before it to go against.',
                'Put it straight after a rule with "if", or say "By default".',
            )
            raise self._located(error, self._line_of[advice.stray])
        conflicts = [pair for each in self.every(Conflicts) for pair in each.pairs]
        priorities = [(str(winner), str(loser)) for winner, loser in (*self.rankings, *self._overriding())]
        policy = self.wording.policy([*advice.rules, *advice.members, *self._about_everyone], priorities, conflicts)
        try:
            policy.valuation  # noqa: B018
        except Circular as error:
            raise (
                self._located(error, max(self._line_of[int(each)] for each in error.rules)) if error.rules else error
            ) from None
        return policy

    @cached_property
    def _about_everyone(self) -> list[Rule]:
        return [rule for each in self.every(Facts) for fact in each.literals for rule in for_each(each.members, fact)]

    @cached_property
    def _advice(self) -> Gathered:
        start = self._gathered
        if start is None or not start.leads_to(self.pieces, self.locked, self.unlocked):
            start = Gathered(self.locked, self.unlocked)
        self._gathered = found = start.continued(self.pieces)
        return found

    def _overriding(self) -> Iterator[Ranking]:
        """Later advice beats a firm rule if "even if" names that rule's condition."""
        firm = []
        for number, piece in self.pieces.items() if self._advice.says_even_if else ():
            for case in (each for each in piece.advice.cases if each.despite):
                for other in (each for each in firm if Ranking(each, number) not in self.rankings):
                    if all(
                        overrides(case, each)
                        for each in self.pieces[other].advice.cases
                        if each.firm or each.requirements
                    ):
                        yield Ranking(number, other)
            if self.is_firm(number) and number not in self.locked:
                firm.append(number)

    def adding(self, line: str) -> "Document":
        """With one more line at the end."""
        return self._with([*self.lines, *([] if _FORMAT.search(self.text) else [HEADER]), line])

    def replacing(self, number: int, text: str) -> "Document":
        """With other words for a piece of advice, which keeps its place, its priorities, its lock and its comment."""
        document = self.numbered()
        index = document._line_of[number]
        line = document.lines[index].strip()
        first, *rest = text.split("\n")
        changed = [f"{number}. {first}{line[len(without_comment(line)) :]}", *rest]
        return self._with([*document.lines[:index], *changed, *document.lines[index + document._lengths[index] :]])

    def moving_last(self, number: int) -> "Document":
        index = self._line_of[number]
        stop = index + self._lengths[index]
        return self._with([*self.lines[:index], *self.lines[stop:], *self.lines[index:stop]])

    def continuing(self, number: int) -> int | None:
        """The next piece, if it opens with "Otherwise"."""
        numbers = list(self.pieces)
        following = numbers[numbers.index(number) + 1 :][:1]
        return next(
            (each for each in following if any(case.otherwise for case in self.pieces[each].advice.cases[:1])), None
        )

    def numbered(self) -> "Document":
        """With a number on each piece of advice, before anything comes to depend on it."""
        return self.removing(())

    def forgetting(self, numbers: Collection[int]) -> "Document":
        """Without this advice, nor its priorities and locks."""
        document, gone, highest = self.numbered(), set(numbers), self.next_number - 1
        unwanted = [
            each
            for each in (*document.rankings, *document.every(Lock), *document.every(Unlock))
            if not gone.isdisjoint(each)
        ]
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
        for index, length in self._lengths.items():
            (line, *block), stated = self.lines[index : index + length], by_line[index]
            if not any(id(each) in dropped or (type(each) is Piece and each.label is None) for each in stated):
                lines += [line, *block]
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
            lines += [*kept[:-1], kept[-1] + comment, *block] if kept else filter(None, [comment.strip()])
        return self._with(lines)

    def _with(self, lines: list[str]) -> "Document":
        text = "\n".join([*lines, ""])
        return self if text == self.text or lines == self.lines else Document(text, self.file, earlier=self)

    def _taken_over(self, earlier: "Document") -> int:
        """The line from which to read. The last paragraph is read again, since a block may go on."""
        if earlier.tables or not earlier.lines or self.lines[: len(earlier.lines)] != earlier.lines:
            return 0
        self._lengths, self._paragraphs = earlier._lengths.copy(), earlier._paragraphs[:-1]
        start, _ = self._lengths.popitem()
        self.statements = earlier.statements[: bisect_left(earlier.statements, start, key=itemgetter(0))]
        if "usage" in vars(earlier) and next(paragraphs(self.lines[start:])).text == earlier._paragraphs[-1]:
            self._usage_so_far = earlier.usage, len(earlier.statements)
        return start

    def _read_from(self, start: int) -> None:
        found, index = [(start + each.start, len(each.lines), each.text) for each in paragraphs(self.lines[start:])], 0
        self._paragraphs += [text for _, _, text in found]
        try:
            with remembering(self.file, self._paragraphs):
                for index, length, paragraph in found:
                    self._lengths[index] = length
                    self.statements += [(index, self._with_table(each)) for each in statements_in(paragraph)]
        except AdviseeError as error:
            raise self._located(error, index) from None

    def _upgrade(self) -> None:
        lines = []
        bodies = [HEADER if _FORMAT.match(line) else line for line in self.lines]
        for number, (line, (written, notes)) in enumerate(zip(self.lines, upgraded(bodies), strict=True), 1):
            lines += written.split("\n")
            self.notes += [
                f'Line {number}, "{without_comment(line.strip()).strip()}", {note.rstrip(".")}.' for note in notes
            ]
        self.lines = lines

    def _with_table(self, statement: Statement) -> Statement:
        if type(statement) is not Piece or statement.table is None:
            return statement
        name = statement.table
        if name not in self.tables:
            self.tables[name] = self._kept[name] if name in self._kept else table_bytes(self.file, name)
        return replace(statement, advice=table_advice(statement.text, name, self.tables[name]))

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
                if isinstance(statement, Ranking | Lock | Unlock) and (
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
        place, block = error.place, range(index, index + self._lengths.get(index, 1))
        found = place and place.text[place.column - 1 :][: place.width]
        index = next((each for each in block if found and found in self.lines[each]), index)
        line = self.lines[index]
        start = line.find(place.text) if place else -1
        if place and start >= 0:
            error.place = Place(line, start + place.column, place.width)
        with suppress(AdviseeError), on_line(line, index + 1, self.file):
            raise error
        return error


def reopened(text: str, file: object = None) -> Document:
    """A text from the journal. Without a format line it may be older than today's format."""
    try:
        return Document(text, file)
    except AdviseeError:
        return Document(text, file, assumed=1)
