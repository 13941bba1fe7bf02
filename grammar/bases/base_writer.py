"""Writing a base. Lines whose meaning has not changed, and all comments, stay as the user wrote them."""

import math
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...kb.files import StrPath, tidy_on_termination, write_text
from ...kb.revision.base import Base, Options
from ...kb.revision.class_rules import ClassRule
from ...kb.revision.cuts import LOWEST, MISSING
from ...kb.revision.features import Feature, Vocabulary
from ...kb.revision.formulas import And, Complement, FeatureTest, Formula, all_of, nodes
from ..declared.scanning import LineCursor, quote, spell
from ..declared_amounts import write_float
from .base_reader import FORMAT_LINE, HEADER, OPTIONS, Line, next_number, outdated, usual_kind
from .claim_sentences import claim_sentence
from .declarations import FILES, BaseStatement, read_statement
from .words import Words

LINE_SIZE = 16
"""A line holds about this many conditions. Further exceptions go into named groups."""

_DECLARATIONS = ("feature", "classes", "sensitive", *FILES, "fixed", "claim", *OPTIONS)
_GROUP = re.compile(r"\bin\s+group\s+(\d{1,9})", re.IGNORECASE)


def save_base(base: Base, path: StrPath) -> Base:
    """Write the file, whole or not at all. Data that no file holds yet goes to NAME.data.csv beside it."""
    if base.table is None or base.table_path is not None:
        write_text(path, base_text(base, path))
        return base
    from ...kb.revision.point_frames import as_frame
    from ...kb.tables import write_table

    frame, data = as_frame(base.table), Path(path).absolute().with_suffix(".data.csv")
    interim = data.with_suffix(f".{os.urandom(4).hex()}.csv")
    # Two files cannot be replaced in one step. So the base first moves to its rows under a name of their own, and at
    # every moment it names the rows that belong to it.
    stages = [interim, data] if data.exists() and Path(path).exists() else [data]
    with tidy_on_termination():
        try:
            for table_path in stages:
                base = replace(base, table_path=table_path)
                write_table(table_path, frame)
                write_text(path, base_text(base, path))
        finally:
            if interim.exists() and interim.name.encode() not in Path(path).read_bytes():
                interim.unlink()
    return base


def base_text(base: Base, path: StrPath | None = None) -> str:
    """The text of the base, for a file at `path`."""
    return written(base, path)[0]


def declaring(base: Base, statement: BaseStatement, path: StrPath | None = None) -> str:
    """The text of the base with a declaration added, or put in place of the earlier one. It has yet to be read."""
    # Feedback that turns on a feature which should not matter deserves the warning too.
    ignored = statement.topic == "claim" and not statement.value.direction
    marks = [BaseStatement("sensitive", statement.value.feature, True)] if ignored else []
    return written(base, path, *marks, statement)[0]


def written(base: Base, path: StrPath | None = None, *declarations: BaseStatement) -> tuple[str, Base]:
    """The text, and the base as it would be read from that text."""
    writer = _Writer(base, Path(path or "base").absolute().parent)
    wanted = {statement[:2]: statement for statement in (*_statements(base), *declarations)}
    lines, seen, declared, stale = [], set(), 0, outdated(base)
    for line in base.source or ():
        old = line.statement
        if old is None:
            lines.append(Line(FORMAT_LINE.sub(HEADER, line.text)) if FORMAT_LINE.match(line.text) else line)
        elif old.topic == "group":
            lines.append(writer.line(old, line.comment) if line.text in stale else line)
        elif (new := wanted.get(old[:2])) is None:
            lines += [Line(line.comment)] if line.comment else []
        else:
            seen.add(old[:2])
            same = new == old and (old.topic not in FILES or writer.still_leads_to(line.text, old.value))
            lines.append(line if same and line.text not in stale else writer.line(new, line.comment))
            declared = len(lines) if old.topic in _DECLARATIONS else declared
    usual = {(topic, None, getattr(Options(), topic)) for topic in OPTIONS}
    fresh = [
        each for key, each in wanted.items() if key not in seen and (each.topic not in OPTIONS or each not in usual)
    ]
    declared = declared or next((at for at, line in enumerate(lines) if line.statement), len(lines))
    lines[declared:declared] = [writer.line(each) for each in fresh if each.topic in _DECLARATIONS]
    lines += [writer.line(each) for each in fresh if each.topic not in _DECLARATIONS]
    lines = list(_keeping_numbers(writer.with_groups(lines), base.last_number))
    if not any(FORMAT_LINE.match(line.text) for line in lines):
        lines.insert(0, Line(HEADER))
    return "".join(f"{line.text}\n" for line in lines), replace(base, source=tuple(lines))


def _statements(base: Base) -> Iterator[BaseStatement]:
    vocabulary = base.vocabulary
    yield from (BaseStatement("feature", feature.name, feature) for feature in vocabulary.features)
    if vocabulary.classes:
        yield BaseStatement("classes", None, vocabulary.classes)
    yield from (BaseStatement("sensitive", name, True) for name in sorted(vocabulary.sensitive))
    if base.table_path:
        yield BaseStatement("data", None, base.table_path)
    if base.link.path:
        yield BaseStatement("model", None, base.link.path)
    yield from (BaseStatement("fixed", *each) for each in base.link.fixed)
    yield from (BaseStatement("claim", each, each) for each in base.link.claims)
    yield from (BaseStatement(topic, None, getattr(base.options, topic)) for topic in OPTIONS)
    yield from (BaseStatement("rule", rule.number, rule) for rule in base.rules)
    yield from (BaseStatement("withdrawn", each, each) for each in base.withdrawn)
    yield from (BaseStatement("proposal", (rule.body, rule.head), rule) for rule in base.proposals)


def _keeping_numbers(lines: list[Line], last: int) -> Iterator[Line]:
    """The lines, with a note of a dropped rule wherever a number would otherwise shift or be used again."""
    rules = [
        (line.statement.name, line.numbered) for line in lines if line.statement and line.statement.topic == "rule"
    ]
    present, taken, previous = dict(rules), {number for number, numbered in rules if numbered}, 0
    for line in lines:
        if line.statement and line.statement.topic == "rule":
            number = line.statement.name
            if not line.numbered and (implied := next_number(previous, taken)) != number:
                taken.remove(implied)
                taken.add(number)
                if number - 1 in present or number == 1:
                    line = line._replace(text=f"Rule {number}: {line.text.lstrip()}", numbered=True)
                else:
                    taken.add(number - 1)
                    yield _dropped(number - 1)
            previous = number
        yield line
    if last and last not in present:
        yield _dropped(last)


def _dropped(number: int) -> Line:
    return Line(f"Rule {number} was dropped.", "", BaseStatement("dropped", number, None), True)


class _Writer:
    def __init__(self, base: Base, folder: Path) -> None:
        self.base, self.folder = base, folder
        old = (line.statement for line in base.source or ())
        self.groups = {each.value: each.name for each in old if each and each.topic == "group"}
        self.last_group = max(self.groups.values(), default=0)
        self.group_lines: list[Line] = []
        self.words = Words(base.vocabulary, self.groups)
        self._fitted: dict[Formula, list[Formula]] = {}

    def still_leads_to(self, text: str, table: Path) -> bool:
        statement = read_statement(LineCursor(text))
        return statement is not None and self.folder / statement.value == table

    def line(self, statement: BaseStatement, comment: str = "") -> Line:
        return Line(f"{self._text(*statement)}  {comment}".rstrip(), comment, statement, True)

    def _text(self, topic: str, name: object, value: object) -> str:
        match topic, value:
            case "data" | "model", Path():
                near = value.anchor == self.folder.anchor
                path = (
                    Path(os.path.relpath(value.parent.resolve() / value.name, self.folder.resolve())) if near else value
                )
                return f"The {topic} is in {quote(path.as_posix())}."
            case "withdrawn", (Formula() as region, frozenset() as classes):
                spelled = self.words.lexicon.values[self.words.lexicon.label].spelled
                labels = " or ".join(spelled[each] for each in self.base.vocabulary.ordered(classes))
                return f"Rows labelled {labels} no longer count where {self._formula(region)}."
            case "group", Formula():
                return f"Group {name} is where {Words(self.base.vocabulary).formula(value)}."
            case _, ClassRule():
                opening = "Proposal" if topic == "proposal" else f"Rule {name}"
                sentence = self.words.sentence(value, self._formula(value.body))
                return f"{opening}{notes(value, self.base.vocabulary)}: {sentence}"
        return declaration(BaseStatement(topic, name, value))

    def _formula(self, formula: Formula) -> str:
        """The formula in words, naming as many of its parts as it takes to keep every line short."""
        if formula.size <= LINE_SIZE:
            return Words(self.base.vocabulary).formula(formula)
        for node in nodes([formula], self._fitted):
            if type(node) is And and node not in self._fitted and node.size > LINE_SIZE:
                self._fit(node)
        return self._spelled(formula)

    def _spelled(self, formula: Formula) -> str:
        inner = formula.parts[0] if type(formula) is Complement else formula
        if inner not in self._fitted:
            return self.words.formula(formula, defining=True)
        text = " and ".join(self.words.formula(part, "and") for part in self._fitted[inner])
        return text if inner is formula else f"not ({text})"

    def _fit(self, node: Formula) -> None:
        conditions = [part for part in node.parts if type(part) is FeatureTest]
        parts = list(node.parts[len(conditions) :])
        for part in parts:
            if part.size > LINE_SIZE:
                self._name(~part)
        while sum(map(self._size, parts)) > LINE_SIZE:
            runs, room = [], 0
            for part in parts:
                if self._size(part) > room:
                    runs.append([])
                    room = LINE_SIZE
                runs[-1].append(part)
                room -= self._size(part)
            parts = [self._bundle(run) for run in runs]
        self._fitted[node] = [*conditions, *parts]

    def _size(self, part: Formula) -> int:
        return 1 if part in self.groups or ~part in self.groups else part.size

    def _bundle(self, run: list[Formula]) -> Formula:
        """One part for several: "not in group N", where the group is what they exclude."""
        bundle = all_of(run)
        if bundle not in self.groups and ~bundle not in self.groups:
            self._name(~bundle, " or ".join(self.words.formula(~part, "or" if len(run) > 1 else "") for part in run))
        return bundle

    def _name(self, formula: Formula, text: str = "") -> None:
        if formula not in self.groups and ~formula not in self.groups:
            text = text or self._spelled(formula)
            self.groups[formula] = self.last_group = self.last_group + 1
            statement = BaseStatement("group", self.last_group, formula)
            self.group_lines.append(Line(f"Group {self.last_group} is where {text}.", "", statement))

    def with_groups(self, lines: list[Line]) -> list[Line]:
        """The lines and the new groups, without the groups that have just lost their last mention."""
        every, before = [*lines, *self.group_lines], self.base.source or ()
        unmentioned = set(map(_group_number, before)) - {number for line in before for number in _mentions(line)}
        needed = unmentioned.union(*(_mentions(line) for line in every if _group_number(line) is None))
        for line in sorted(filter(_group_number, every), key=lambda line: -(_group_number(line) or 0)):
            if _group_number(line) in needed or line.comment:
                needed.update((_group_number(line), *_mentions(line)))
        return [line for line in every if _group_number(line) is None or _group_number(line) in needed]


def _group_number(line: Line) -> int | None:
    return line.statement.name if line.statement and line.statement.topic == "group" else None


def _mentions(line: Line) -> set[int]:
    return set(map(int, _GROUP.findall(line.text))) if line.statement else set()


def declaration(statement: BaseStatement) -> str:
    topic, name, value = statement
    if topic == "feature":
        return f"The {spell(name)} is {_domain(value)}."
    if topic == "classes":
        return f"The class is one of {', '.join(map(spell, value))}."
    if topic == "sensitive":
        return f"The {spell(name)} is sensitive."
    if topic == "fixed":
        return f"The {spell(name)} {'cannot' if value else 'can'} change."
    if topic == "claim":
        return claim_sentence(value)
    if topic == "setting":
        return f"Use setting {value}."
    return f"{'Allow a coherence of' if topic == 'tau' else 'Retrain past a drift of'} {write_float(value)}."


def notes(rule: ClassRule, vocabulary: Vocabulary) -> str:
    """What follows a rule's number: its kind, backers, protection and precision."""
    notes = [] if rule.number is None or rule.kind == usual_kind(rule.body, rule.head, vocabulary) else [rule.kind]
    notes += [f"backed by {' and '.join(map(spell, rule.backers))}"] if rule.backers else []
    notes += ["protected"] if rule.protected else []
    notes += [] if rule.precision is None else [f"precision {write_float(rule.precision)}"]
    return f" ({', '.join(notes)})" if notes else ""


def _domain(feature: Feature) -> str:
    if not feature.numeric:
        return f"one of {', '.join(map(spell, feature.values))}"
    low, high = feature.domain
    if feature.dated:
        return "a date" + (" or missing" if low == MISSING else "")
    text = "a whole number" if feature.whole else "a number"
    text += f" from {write_float(low)}" if low > LOWEST else ""
    if high < math.inf:
        top = high - 1 if feature.whole else math.nextafter(high, LOWEST)
        text += f" {'' if low > LOWEST else 'up '}to {write_float(top)}"
    return text + (" or missing" if low == MISSING else "")
