"""Reading back just the English that words.py writes, quickly, at any length, and with its brackets kept.

Any other line gives None, and is left to the reader of policies. A test holds the two to the same meaning.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache

from ...kb.errors import AdviseeError
from ...kb.revision.features import Feature
from ...kb.revision.formulas import FALSE, TRUE, Formula, all_of, any_of, listed
from ...kb.revision.points import LabelledPoints
from .spellings import Lexicon

# A name without quotes holds no bracket, no comma, and none of the words of these patterns.
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_NAME = rf'{_QUOTED}|[^\s",]+(?: (?!is |or |nor )[^\s",]+)*'
_NEXT = r"(?=the |\(|not \(|any case |no case )"
_JOINTS = re.compile(rf"{_QUOTED}|(not \(|[()]| and {_NEXT}| or {_NEXT}| then {_NEXT})")
_CLAUSE = re.compile(rf"the ({_NAME}) is (.+)")
_LIST = re.compile(rf"(?P<denied>not |neither |none of )?(?P<names>(?:{_NAME})(?:(?:, | or | nor )(?:{_NAME}))*)")
_LISTED = re.compile(rf"({_NAME})(?:, | or | nor |$)")
_BOUND = re.compile(
    r"(over |under |at least |at most |)(-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?(?:e[-+]\d+)?)"
)
_METHODS = {"over ": "over", "under ": "under", "at least ": "at_least", "at most ": "at_most", "": "is_"}
_GROUP = re.compile(r"the case is (not )?in group (\d{1,9})")
_TABLE = re.compile(r"the table (says|does not say) (.+)")


class _Other(Exception):
    """The line is not as it would be written."""


class StoredLines:
    def __init__(
        self,
        lexicon: Lexicon,
        table: LabelledPoints | None,
        groups: Mapping[int, Formula],
        rare_clause: Callable[[str], Formula | None],
    ) -> None:
        """`rare_clause` reads one about dates or sums."""
        self._lexicon, self._table, self._groups, self._rare_clause = lexicon, table, groups, rare_clause

    def rule(self, text: str) -> tuple[Formula, frozenset[str]] | None:
        with suppress(_Other):
            if text.startswith("In every case "):
                return TRUE, self._head(_pieces(text[14:]))
            pieces = _pieces(text[3:]) if text.startswith("If ") else []
            if " then " in pieces:
                at = pieces.index(" then ")
                return self._formula(pieces[:at], self._condition), self._head(pieces[at + 1 :])
        return None

    def formula(self, text: str) -> Formula | None:
        with suppress(_Other):
            return self._formula(_pieces(text), self._condition)
        return None

    def _head(self, pieces: list[str]) -> frozenset[str]:
        """I_c: any formula about the class alone comes down to one condition."""
        label, head = self._lexicon.label, self._formula(pieces, lambda text: _clause(self._lexicon, text, True))
        return frozenset(() if head is FALSE else label.named(head.hull.get(label, label.domain)))

    def _formula(self, pieces: list[str], clause: Callable[[str], Formula | None]) -> Formula:
        """Each pair of brackets holds parts that are joined all by "and", or all by "or"."""
        outer: list[tuple[list[Formula], str, str]] = []
        parts, link, wants_part = list[Formula](), "", True
        for piece in pieces:
            if wants_part and piece in ("(", "not ("):
                outer.append((parts, link, piece))
                parts, link = [], ""
            elif wants_part and (found := clause(piece)) is not None:
                parts.append(found)
                wants_part = False
            elif not wants_part and piece == ")" and outer:
                inner, (parts, link, opening) = _joined(parts, link), outer.pop()
                parts.append(inner if opening == "(" else ~inner)
            elif not wants_part and piece in (" and ", " or ") and link in ("", piece):
                link, wants_part = piece, True
            else:
                raise _Other
        if outer or wants_part:
            raise _Other
        return _joined(parts, link)

    def _condition(self, text: str) -> Formula | None:
        if (found := _clause(self._lexicon, text, False)) is not None:
            return found
        if (group := _GROUP.fullmatch(text)) and int(group[2]) in self._groups:
            return ~self._groups[int(group[2])] if group[1] else self._groups[int(group[2])]
        if self._table is not None and (table := _TABLE.fullmatch(text)):
            rows = listed(self._table, self._head([f"the class is {table[2]}"]))
            return rows if table[1] == "says" else ~rows
        return {"any case applies": TRUE, "no case applies": FALSE}.get(text) or self._rare_clause(text)


def _pieces(text: str) -> list[str]:
    """Clauses, and the brackets and links between them."""
    pieces, start, text = [], 0, text.removesuffix(".")
    for found in _JOINTS.finditer(text):
        if found[1]:
            pieces += text[start : found.start()], found[1]
            start = found.end()
    return [each for each in (*pieces, text[start:]) if each]


def _joined(parts: list[Formula], link: str) -> Formula:
    return parts[0] if len(parts) == 1 else any_of(parts) if link == " or " else all_of(parts)


@lru_cache(maxsize=262_144)
def _clause(lexicon: Lexicon, text: str, is_head: bool) -> Formula | None:
    """Remembered, because the rules of a tree share most of their conditions."""
    found = _CLAUSE.fullmatch(text)
    name = found and ("class" if is_head and found[1] == "class" else lexicon.features.by_spelling.get(found[1]))
    if not found or not name or is_head != (name == "class"):
        return None
    feature = lexicon.label if is_head else lexicon.vocabulary[name]
    with suppress(AdviseeError):
        return _stretches(feature, found[2]) if feature.numeric else _values(lexicon, feature, found[2])
    return None


def _values(lexicon: Lexicon, feature: Feature, text: str) -> Formula | None:
    spelled, found = lexicon.values[feature].by_spelling, _LIST.fullmatch(text)
    if text in spelled:
        return feature.is_(spelled[text])
    names = [spelled.get(each) for each in _LISTED.findall(found["names"])] if found else [None]
    if not found or None in names:
        return None
    return ~feature.is_(*names) if found["denied"] else feature.is_(*names)


def _stretches(feature: Feature, text: str) -> Formula | None:
    is_denied, options = text.startswith("not "), []
    if (" or " in text and " and " in text) or (is_denied and " " in text[4:]):
        return None
    for stretch in text.removeprefix("not ").split(" or "):
        bounds = [_BOUND.fullmatch(each) for each in stretch.split(" and ")]
        if stretch == "missing":
            options.append(feature.is_(None))
        elif feature.dated or None in bounds:
            return None
        else:
            tests = [getattr(feature, _METHODS[each[1]])(float(each[2].replace(",", ""))) for each in bounds if each]
            options.append(_joined(tests, " and "))
    return ~_joined(options, " or ") if is_denied else _joined(options, " or ")
