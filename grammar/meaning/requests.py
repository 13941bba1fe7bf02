"""Reading a request, such as "Forget rule 2." or "Why not?", by requests.lark."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ...kb.errors import AdviseeError
from ..lexicon.entries import entry
from ..lexicon.tokens import Word, read_words
from ..parse import parser
from ..parse.parser import Parser, Roles
from ..parse.role_table import can_be, is_closed

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
NUMERALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_CLASSES = {
    "NUMBER": re.compile(rf"#?\d{{1,18}}|{'|'.join(NUMERALS)}"),
    "LABEL": re.compile(r"(r_?|#)\d{1,9}"),
    "ORDINAL": re.compile(rf"{'|'.join(ORDINALS)}|\d+(st|nd|rd|th)"),
    "FILE": re.compile(r"\S+\.\w+"),
}
_ANY_WORD = 0.01
"""So that of two readings the one with more words of the grammar wins."""


class Request(NamedTuple):
    name: str
    parts: dict[str, str]


class _Named(NamedTuple):
    name: str
    words: list[Word]
    inner: list["_Named"]


@cache
def _parser() -> Parser:
    return Parser(Path(parser.__file__).with_name("requests.lark"), "request")


def read_request(sentence: str) -> Request | None:
    text = sentence.rstrip(".!? ") or sentence
    try:
        words = read_words(text, grouping=False)
    except AdviseeError:
        return None
    parses = _parser().parses(tuple(map(_roles, words)))
    for parse in parses if isinstance(parses, list) else ():
        (request,) = _parser().tree(parse, words, _build).inner
        parts = {each.name: text[each.words[0].start : each.words[-1].end] for each in request.inner}
        if _is_meant(request.name, parts, sentence):
            return Request(request.name, parts)
    return None


def _roles(word: Word) -> Roles:
    found = [("WORD", _ANY_WORD)]
    if word.kind == "quoted":
        return (*found, ("QUOTED", 0))
    if terminal := _parser().literals.get(word.key):
        found.append((terminal, 0))
    found += [(name, 0) for name, pattern in _CLASSES.items() if pattern.fullmatch(word.key)]
    if any(can_be(word.key, each) for each in ("ASKING_AUXILIARY", "ASKING_BE")):
        found.append(("AUXILIARY", 0))
    return tuple(found) if is_closed(word.key) else (*found, ("NAMING", 0))


def _build(rule: str, children: list[Any]) -> list[Any]:
    if rule.startswith("_"):
        return children
    words = [word for each in children for word in (each.words if type(each) is _Named else [each])]
    return [_Named(rule, words, [each for each in children if type(each) is _Named])]


def _is_meant(name: str, parts: dict[str, str], sentence: str) -> bool:
    """A few requests share their form with advice."""
    keys = re.findall(r"\w+|,", " ".join(parts.values()).lower())
    if sentence.lower().startswith("when is ") and (name == "value") != (keys[-1] in ("date", "deadline", "time")):
        return False  # "When is the deadline?" asks for a value, and "When is the door open?" for conditions.
    if name == "conditions":  # "When do you ring" asks; "When can lids are loose, …" advises.
        return sentence.endswith("?") or ("," not in keys and (keys[0] in ("does", "is", "are") or keys[1] == "you"))
    if name in ("conflict", "rename", "find_changes", "find_decisions"):
        return not any(can_be(each, "CONNECTIVE") for each in keys) or '"' in sentence
    return not (
        re.match(r"(?i)(can|could|will|would) you ", sentence) and name in ("forget_fact", "remember", "check", "save")
    )


def rule_number(reference: str) -> int | None:
    """The number in "rule 3", "r3" or "rule three"."""
    found = re.fullmatch(rf"(?:rule )?(?:number |no\.? |#|r_?)?(\d+|{'|'.join(NUMERALS)})", reference.lower())
    return found and (int(found[1]) if found[1].isdigit() else NUMERALS.index(found[1]) + 1)


def corrected_requests(sentence: str) -> Iterator[str]:
    """The requests that the sentence would be with one word typed as the grammar has it."""
    with suppress(AdviseeError):
        words = read_words(sentence.rstrip(".!? "), grouping=False)
        about_rules = any(each.key in ("rule", "rules") for each in words)
        for word in words if len(words) < 12 else ():
            if word.kind == "word" and (about_rules or not (entry(word.key).known or is_closed(word.key))):
                for near in (each for each in _parser().literals if is_slip(word.key, each)):
                    mended = sentence[: word.start] + near + sentence[word.end :]
                    if (request := read_request(mended)) and (request.name != "conditions" or "?" in sentence):
                        yield mended[0].upper() + mended[1:]


def is_slip(typed: str, word: str) -> bool:
    """Whether one letter is missing, added, mistyped, or swapped with its neighbour."""
    if typed == word or len(word) < 3 or abs(len(typed) - len(word)) > 1:
        return False
    at = next(
        (place for place, pair in enumerate(zip(typed, word, strict=False)) if pair[0] != pair[1]),
        min(len(typed), len(word)),
    )
    ours, theirs = typed[at:], word[at:]
    return ours[1:] in (theirs, theirs[1:]) or ours == theirs[1:] or (ours[1::-1] + ours[2:] == theirs)
