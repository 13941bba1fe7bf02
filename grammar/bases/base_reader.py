"""Reading a base from its file. docs/revision.md lists the sentences."""

import hashlib
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...kb.errors import AdviseeError, FileProblem, NotUnderstood, on_line
from ...kb.files import StrPath, read_text
from ...kb.revision.base import Base, Options, Withdrawal
from ...kb.revision.features import Vocabulary, unknown
from ...kb.revision.formulas import Formula
from ...kb.revision.model_link import ModelLink
from ...kb.revision.points import LabelledPoints
from ...kb.revision.settings import setting_named
from ..declared.scanning import Phrases, without_comment
from .declarations import FILES, BaseStatement, read_share, read_statement, with_declared_names
from .rule_reader import RuleReader, sentence_of
from .spellings import Lexicon, lexicon_of

FORMAT = 2
HEADER = f"# Advisee base, format {FORMAT}"
FORMAT_LINE = re.compile(r"# Advisee base, format (\d{1,9})")
SET_ASIDE = "# Set aside: "
"""Opens the comment that keeps a rule of format 1 which has no reading now."""
OPTIONS = ("setting", "tau", "retrain_at")

_NOTES = Phrases({key: key for key in ("data", "explanation", "feedback", "protected", "precision", "backed by")})
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_OPENING = re.compile(
    rf"""\s*(?:
        (?:rule\s+0*(?P<rule>[1-9]\d{{0,8}})\b(?![.,]\d)|proposal(?=\s*[(:]))
        (?:(?P<dropped>\s+was\s+dropped[.!;\s]*$)|\s*(?P<notes>\((?:{_QUOTED}|[^")])*\)?)?\s*[:.]?)
      | group\s+0*(?P<group>[1-9]\d{{0,8}})\b(?![.,]\d)(?:\s+is\s+where\b)?
      | rows\s+labelled\s+(?P<labels>(?:{_QUOTED}|[^"])+?)\s+no\s+longer\s+count\s+where\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_NO_LONGER = Phrases({"no longer count where": True})


class Line(NamedTuple):
    """A line of the file, and what it said when it was read."""

    text: str
    comment: str = ""
    statement: BaseStatement | None = None
    numbered: bool = False


def load_base(path: StrPath) -> Base:
    """The base in a file, with the table that it names."""
    base = parse_base(read_text(path), path)
    refuse_policy(base, path)
    for rule in base.rules if base.table else ():
        base.rows_of(rule)  # Every revision needs these, so the first is no slower than the rest.
    return base


def refuse_policy(base: Base, path: StrPath | None) -> None:
    if not base.vocabulary.classes:
        raise _no_classes(path)


def _no_classes(path: StrPath | None) -> NotUnderstood:
    remedy = 'A base needs a line such as "The class is one of keep, sell."'
    return NotUnderstood(f"{path or 'The base'} declares no classes.", remedy)


def parse_base(text: str, path: StrPath | None = None, assumed: int = FORMAT) -> Base:
    """The base in a text. Its table is looked for beside `path`, or else in the working folder.

    `assumed` is the format of a text that does not state one.
    """
    texts = text.removeprefix("\ufeff").removesuffix("\n").split("\n") if text else []
    file, lines = None if path is None else str(path), []
    declared = _Declared()
    for number, line in enumerate(texts, 1):
        with on_line(line, number, file):
            lines.append(_declaring(line))
            declared.add(lines[-1].statement, number)
    vocabulary, options = declared.vocabulary(lines, file), declared.options(lines, file)
    paths: dict[str, Path] = {}
    for topic in FILES:
        if found := declared.get((topic, None)):
            paths[topic] = Path(path or "base").absolute().parent / found[0].value
            lines[found[1] - 1] = lines[found[1] - 1]._replace(statement=BaseStatement(topic, None, paths[topic]))
    table = _load_table(paths["data"], vocabulary) if "data" in paths and vocabulary.classes else None

    lexicon, groups, earlier = lexicon_of(vocabulary), {}, (stated_format(lines) or assumed) < FORMAT
    waiting = [(at, line) for at, line in enumerate(lines) if line.statement and line.statement.topic == "later"]
    for at, line in sorted(waiting, key=lambda item: item[1].statement.name):  # pyright: ignore[reportOptionalMemberAccess]
        with on_line(line.text, at + 1, file):
            if not vocabulary.classes:
                raise _no_classes(None)
            if "group" in line.text.casefold():
                lines[at] = _ruling(line.text, lexicon, table, groups, earlier)
            else:
                lines[at] = _plain_ruling(line.text, lexicon, table, earlier)
            if lines[at].comment.startswith(SET_ASIDE):
                where = f"Line {at + 1} of {file or 'the base'}"
                warnings.warn(f"{where} is set aside and decides nothing. Reword it: {line.text}", stacklevel=2)
            if (statement := lines[at].statement) and statement.topic == "group":
                groups[statement.name] = statement.value
            if statement and lines[at].numbered:
                declared.add(statement._replace(topic="rule") if statement.topic == "dropped" else statement, at + 1)

    last = _number(lines, {name for topic, name in declared if topic == "rule"})
    rules, withdrawn, proposals, claims = (
        tuple(each.value for each in _said(lines, topic)) for topic in ("rule", "withdrawn", "proposal", "claim")
    )
    link = ModelLink(paths.get("model"), tuple(each[1:] for each in _said(lines, "fixed")), claims)
    return Base(vocabulary, rules, table, paths.get("data"), withdrawn, proposals, options, last, tuple(lines), link)


def _said(lines: Iterable[Line], topic: str) -> list[BaseStatement]:
    return [line.statement for line in lines if line.statement and line.statement.topic == topic]


def reopened_base(text: str, path: StrPath | None = None) -> Base:
    """A text from the journal. Without a format line it may be older than today's format."""
    try:
        return parse_base(text, path)
    except NotUnderstood:
        return parse_base(text, path, assumed=1)


def stated_format(lines: Iterable[Line]) -> int | None:
    return next((int(found[1]) for line in lines if (found := FORMAT_LINE.match(line.text))), None)


def outdated(base: Base) -> set[str]:
    """The lines of a base in format 1 that today's format would refuse, or read otherwise."""
    lines: Sequence[Line] = base.source or ()
    if (stated_format(lines) or FORMAT) == FORMAT:
        return set()
    said = [(line.text, line.statement) for line in lines if line.statement]
    lexicon, groups = lexicon_of(base.vocabulary), {each.name: each.value for _, each in said if each.topic == "group"}

    def reads_alike(text: str) -> bool:
        with suppress(AdviseeError):
            then, now = (_ruling(text, lexicon, base.table, groups, earlier) for earlier in (True, False))
            return then == now
        return False

    ruling = (text for text, each in said if each.topic in ("rule", "group", "withdrawn", "proposal"))
    return {text for text in ruling if not reads_alike(text)}


class _Declared(dict[tuple[str, object], tuple[BaseStatement, int]]):
    """Statements by what they are about, each with its line number."""

    def add(self, statement: BaseStatement | None, line: int) -> None:
        if statement is not None and statement.topic != "later":
            first, where = self.setdefault(statement[:2], (statement, line))
            if where != line and (first != statement or statement.topic in ("rule", "group")):
                what = " ".join(str(part) for part in statement[:2] if part is not None).removesuffix("_at")
                raise AdviseeError(f"Line {where} already gives the {what}.".replace("the rule", "rule"), "Keep one.")

    def vocabulary(self, lines: list[Line], file: str | None) -> Vocabulary:
        classes = self.get(("classes", None))
        vocabulary = Vocabulary(
            tuple(statement.value for statement, _ in self.values() if statement.topic == "feature"),
            classes[0].value if classes else (),
        )
        for at, line in enumerate(lines):
            if line.statement and line.statement.topic in ("sensitive", "fixed", "claim"):
                with on_line(line.text, at + 1, file):
                    lines[at] = line._replace(statement=with_declared_names(line.statement, vocabulary))
        return replace(vocabulary, sensitive=frozenset(each.name for each in _said(lines, "sensitive")))

    def options(self, lines: list[Line], file: str | None) -> Options:
        options = Options()
        for topic in OPTIONS:
            if found := self.get((topic, None)):
                with on_line(lines[found[1] - 1].text, found[1], file):
                    options = replace(options, **{topic: found[0].value})
        return options


@lru_cache(maxsize=65_536)
def _declaring(text: str) -> Line:
    """The line, read if it can be without the declarations. Groups are to be read first, in order."""
    if (version := FORMAT_LINE.match(text)) and int(version[1]) > FORMAT:
        raise FileProblem(f"The base is in format {version[1]}, which is newer than this Advisee.", "Upgrade Advisee.")
    if text.startswith(("If ", "Rule ")) and not re.match(r"Rule \D", text):  # Most lines; they are split only once.
        return Line(text, statement=BaseStatement("later", float("inf"), None))
    sentence = sentence_of(text)
    if not sentence.keys:
        return Line(text)
    statement = read_statement(sentence)
    if statement is None:
        order = sentence.number() if sentence.skip("group") else None
        statement = BaseStatement("later", float("inf") if order is None else order, None)
    elif statement.topic == "setting":
        statement = statement._replace(value=setting_named(statement.value))
    return Line(text, sentence.comment, statement)


@lru_cache(maxsize=65_536)
def _plain_ruling(text: str, lexicon: Lexicon, table: LabelledPoints | None, earlier: bool) -> Line:
    """Remembered, because a dialogue reads its base again after each change."""
    return _ruling(text, lexicon, table, {}, earlier)


def _ruling(
    text: str, lexicon: Lexicon, table: LabelledPoints | None, groups: Mapping[int, Formula], earlier: bool
) -> Line:
    reader, (line, comment) = RuleReader(lexicon, table, groups, earlier), without_comment(text)
    opening = _OPENING.match(line)
    start, number = opening.end() if opening else 0, (opening and int(opening["rule"] or opening["group"] or 0)) or None
    if opening and opening["group"]:
        statement = BaseStatement("group", number, reader.formula(line, start))
    elif opening and opening["dropped"]:
        statement = BaseStatement("dropped", number, None)
    elif opening and opening["labels"]:
        withdrawal = Withdrawal(reader.formula(line, start), _labels(line[:start], lexicon))
        statement = BaseStatement("withdrawn", withdrawal, withdrawal)
    else:
        notes = _notes(line[: opening.end("notes")]) if opening and opening["notes"] else {}
        try:
            said = reader.rule(line, start)
        except NotUnderstood as error:
            if not earlier or reader.is_mistyped(line, start, error):
                raise
            return Line(text, SET_ASIDE + text, BaseStatement("dropped", number, None), number is not None)
        rule = replace(said, **{"kind": usual_kind(said.body, said.head, lexicon.vocabulary), **notes}, number=number)
        statement = BaseStatement("rule", number, rule)
        if opening and not number:
            statement = BaseStatement("proposal", (rule.body, rule.head), replace(rule, kind="feedback"))
    return Line(text, comment, statement, number is not None)


def _labels(opening: str, lexicon: Lexicon) -> frozenset[str]:
    sentence, classes = sentence_of(opening), set()
    sentence.at = 2
    while name := sentence.name(lexicon.values[lexicon.label]):
        classes.add(name)
        sentence.skip(",", "or")
    if not sentence.take(_NO_LONGER):
        raise sentence.placed(unknown(sentence.peek(), "a class", lexicon.vocabulary.classes))
    return frozenset(classes)


def usual_kind(body: Formula, head: frozenset[str], vocabulary: Vocabulary) -> str:
    """Definition 7: an instance rule is data unless its line says otherwise."""
    is_instance = len(head) == 1 and len(vocabulary.features) > 1 and vocabulary.is_instance(body)
    return "data" if is_instance else "explanation"


def _notes(opening: str) -> dict[str, object]:
    """What stands between "Rule 3" and the colon: (feedback, backed by Ann and Bob, protected, precision 0.9)."""
    notes: dict[str, object] = {}
    sentence = sentence_of(opening)
    sentence.at = sentence.keys.index("(") + 1
    while not sentence.skip(")"):
        note = sentence.take(_NOTES)
        if note is None:
            raise sentence.placed(unknown(sentence.peek(), "a note on a rule", _NOTES))
        if note == "backed by":
            backers = []
            while not backers or sentence.skip("and"):
                start = sentence.at
                while sentence.peek() not in ("and", ",", ")", ""):
                    sentence.at += 1
                backers.append(sentence.words(start, sentence.at))
            notes["backers"] = tuple(dict.fromkeys(filter(None, backers)))
        elif note in ("protected", "precision"):
            notes[note] = note == "protected" or read_share(sentence)
        else:
            notes["kind"] = note
        sentence.skip(",")
    return notes


def next_number(previous: int, taken: set[int]) -> int:
    """The number of a rule whose line gives none: the first free one after that of the rule before."""
    number = previous + 1
    while number in taken:
        number += 1
    taken.add(number)
    return number


def _number(lines: list[Line], taken: set) -> int:
    previous = 0
    for at, line in enumerate(lines):
        if line.statement and line.statement.topic in ("rule", "dropped"):
            previous = line.statement.name or next_number(previous, taken)
            if not line.numbered:
                rule = line.statement.value and replace(line.statement.value, number=previous)
                lines[at] = line._replace(statement=line.statement._replace(name=previous, value=rule))
    return max(taken, default=0)


def _load_table(path: Path, vocabulary: Vocabulary) -> LabelledPoints:
    digest = b""
    with suppress(OSError):  # Reading it as a table says what is wrong.
        if path.is_file():
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").digest()
    return _table(path, replace(vocabulary, sensitive=frozenset()), digest)


@lru_cache(maxsize=2)
def _table(path: Path, vocabulary: Vocabulary, digest: bytes) -> LabelledPoints:
    from ...kb.revision.point_frames import read_data
    from ...kb.tables import open_table

    return read_data(open_table(path).read(skip_empty_rows=True), vocabulary)
