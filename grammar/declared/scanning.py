"""A line and the declared names in it: finding them as people type them, and spelling them so they read back."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar

from ...kb.errors import AdviseeError, NotUnderstood, Place
from ...kb.logic.ranges import Range
from ..declared_amounts import amount_at, as_float
from ..lexicon.amounts import Amount
from ..lexicon.tokens import MAX_CHARACTERS, read_words, tidy

T = TypeVar("T")
E = TypeVar("E", bound=AdviseeError)

# A name may hold any character, so quotes have escapes here. What lies between names is split by `read_words`.
_PIECE = re.compile(
    rf"""(?P<quoted>"(?:[^"\\]|\\.)*"|[“„][^”“]*[”“]|(?<!\S)['‘][^'’]+['’](?!\w))
      | (?P<comment>(?<!\S)\#.*)
      | [^\s"“”(),:&]{{0,{MAX_CHARACTERS - 1}}}[^\s"“”(),:&.]|\S""",
    re.VERBOSE,
)
_JOINERS = re.compile(r"(?<=[^\W_])[_‐‑–-]+(?=[^\W_])")
_BARE_POINT = re.compile(r"(?<!\w)\.(?=\d)")
_ARROWS = ("=>", "->")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_UNIT = re.compile(r" ?[(\[][^()\[\]]{1,12}[)\]]$")
_PLAIN = re.compile(r"[^\W_](?:[\w.+-]*\w)?(?: [^\W_](?:[\w.+-]*\w)?)*")
_RESERVED = re.compile(
    r"\b(?:the|if|when|whenever|where|provided|because|then|and|or|nor|but|not|never|always|is|are|unless|except|either|both"
    r"|neither|of|in|as|than|class|classes|says|applies|rule|proposal|group|rows|it|exactly|among|should|must|be|equals?)\b"
)


class Token(NamedTuple):
    key: str
    """The word without case or joining marks. A quoted name has a key that no word has."""
    start: int
    end: int
    quoted: str | None = None


@lru_cache(maxsize=65_536)
def _split(piece: str) -> tuple[tuple[str, int, int], ...]:
    """The key and the span of each word. Remembered, because a base says the same few names over and over."""
    plain = piece if piece.isascii() else "".join(tidy(each)[:1] or "_" for each in piece)
    found: list[tuple[str, int, int]] = []
    for word in read_words(_BARE_POINT.sub("_", plain), grouping=False):
        # Without its apostrophe, "IM" or "wont" may be a name.
        is_split = word.kind == "word" and ("'" in word.text or word.text.lower() == "cannot")
        key = _JOINERS.sub(" ", tidy(word.key if is_split else word.text).casefold())
        if found and found[-1][0] + key in _ARROWS:
            found[-1] = found[-1][0] + key, found[-1][1], word.end
        elif (key, word.start, word.end) not in found[-1:]:
            found.append((key, word.start, word.end))
    return tuple(found)


def _key(phrase: str) -> str:
    words = (_split(each[0]) if not each.lastgroup else [(each[0].casefold(),)] for each in _PIECE.finditer(phrase))
    return " ".join(word[0] for piece in words for word in piece)


def without_comment(line: str) -> tuple[str, str]:
    """The line up to its comment, and that comment."""
    found = next((each for each in _PIECE.finditer(line) if each.lastgroup == "comment"), None) if "#" in line else None
    return (line[: found.start()], found[0]) if found else (line, "")


def _unquote(text: str) -> str:
    try:
        return json.loads(text, strict=False)
    except ValueError:  # Curly quotes, or the backslashes of a Windows path.
        return text[1:-1]


def quote(name: str) -> str:
    # Only what cannot be seen is escaped: a line break in a name must not start a sentence.
    return '"' + "".join(c if c.isprintable() and c not in '"\\' else json.dumps(c)[1:-1] for c in name) + '"'


def is_plain(name: str) -> bool:
    return bool(_PLAIN.fullmatch(name)) and not _RESERVED.search(_key(name))


def spell(name: str) -> str:
    return name if is_plain(name) else quote(name)


def _short_forms(name: str) -> set[str]:
    """Other keys of a column's name: "loan amount" for LoanAmount, and "rate" for "rate (%)"."""
    bare = _UNIT.sub("", name)
    return {_key(form) for form in {bare, _HUMP.sub(" ", bare)} - {name} if is_plain(form)}


class Phrases(dict[str, T]):
    """Meanings by phrase. `prefixes` lets a search stop at the first word that leads nowhere."""

    def __init__(self, meanings: Mapping[str, T]) -> None:
        super().__init__((phrase, meaning) for phrases, meaning in meanings.items() for phrase in self.split(phrases))
        self.prefixes = {phrase[:at] for phrase in self for at in range(len(phrase)) if phrase[at] == " "}

    @staticmethod
    def split(phrases: str) -> list[str]:
        return [_key(phrase) for phrase in phrases.split("|")]


class Names(Phrases[list[str]]):
    """The features of a base, or the values of one feature."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = dict.fromkeys(names)
        by_key: dict[str, list[str]] = {}
        for name in self.names:
            by_key.setdefault(self.key(name), []).append(name)
        loose: dict[str, list[str]] = {}
        for name in self.names:
            for key in _short_forms(name):
                loose.setdefault(key, []).append(name)
        super().__init__(loose | by_key)
        odd = Phrases({self.key(name): name for name in self.names if not is_plain(name)})
        # A name that opens an odd one needs quotes too, or the words after it might complete the odd one.
        self.spelled = {name: quote(name) if self.key(name) in odd.prefixes else spell(name) for name in self.names}
        self.are_numbers = all(re.fullmatch(r"-?\d+(\.\d+)?", name) for name in self.names)
        self.by_spelling = {form: name for name, own in self.spelled.items() for form in (own, quote(name))}

    @staticmethod
    def key(name: str) -> str:
        return _key(name)

    @staticmethod
    def split(phrases: str) -> list[str]:
        return [phrases]


class LineCursor:
    """One line, and how far it has been read."""

    def __init__(self, text: str, earlier: bool = False) -> None:
        """In an `earlier` line, of format 1, "and" binds tighter than "or" and a number's unit counts for nothing."""
        self.text, self.earlier, self.at, self.comment = text, earlier, 0, ""
        self.tokens: list[Token] = []
        for match in _PIECE.finditer(text):
            if match.lastgroup == "comment":
                self.comment = match[0]
            elif match.lastgroup:
                self.tokens.append(Token('""', *match.span(), _unquote(match[0])))
            else:
                at = match.start()
                for key, start, end in _split(match[0]):
                    self.tokens.append(Token(key, at + start, at + end))
        while self.tokens and self.tokens[-1].key in (".", "!", ";"):
            self.tokens.pop()
        self.keys = [token.key for token in self.tokens]

    def keep(self, is_kept: Callable[[Token], bool]) -> None:
        """Leave out the other words, which keep their place in the text for a caret."""
        self.tokens = list(filter(is_kept, self.tokens))
        self.keys = [token.key for token in self.tokens]

    @property
    def done(self) -> bool:
        return self.at >= len(self.keys)

    def peek(self) -> str:
        return "" if self.done else self.keys[self.at]

    def skip(self, *keys: str) -> bool:
        """Pass over the next word if it is one of these."""
        found = self.peek() in keys
        self.at += found
        return found

    def take(self, phrases: Phrases[T]) -> T | None:
        """Pass over the longest of the phrases that comes next, and give its meaning."""
        meaning, phrase = None, ""
        for at in range(self.at, len(self.keys)):
            phrase = f"{phrase} {self.keys[at]}" if phrase else self.keys[at]
            if phrase in phrases:
                meaning, self.at = phrases[phrase], at + 1
            if phrase not in phrases.prefixes:
                break
        return meaning

    def name(self, names: Names) -> str | None:
        """Pass over a declared name, quoted or not."""
        start = self.at
        if self.done:
            return None
        if (typed := self.tokens[start].quoted) is not None:
            found = [typed] if typed in names.names else names.get(Names.key(typed))
            self.at += bool(found)
        else:
            found = self.take(names)
        if not found or len(found) == 1:
            return found[0] if found else None
        if (typed := self.words(start, self.at)) not in found:
            options = " or ".join(map(quote, found))
            raise self.placed(NotUnderstood(f'"{typed}" could be {options}.', "Spell it exactly."), start, self.at)
        return typed

    def amount(self) -> Range | None:
        """Pass over an amount, such as -1.5, "over $5,000" or "between 6 months and 2 years"."""
        try:
            found = None if self.done else amount_at(self.text, self.tokens[self.at].start)
        except AdviseeError as error:
            raise self.placed(error) from None
        if found is None or not isinstance(found[0], Amount):
            return None
        end = self.at
        while end < len(self.tokens) and self.tokens[end].end <= found[1]:
            end += 1
        if end == self.at or self.tokens[end - 1].end != found[1]:
            return None
        self.at = end
        return found[0].range

    def number(self) -> float | None:
        """Pass over one number and its unit, even where a range starts with it. 90% is 90."""
        start, text = self.at, self.text
        stop = next((each for each in self.tokens[start : start + 12] if each.key in ("to", "and", "or")), None)
        self.text = text[: stop.start] if stop else text
        try:
            found = self.amount()
        finally:
            self.text = text
        if found is None or found.point is None:
            self.at = start
            return None
        return as_float(found.point)

    def words(self, start: int, end: int) -> str:
        """The text of some tokens as it was typed, without the quotes around a single name."""
        tokens = self.tokens[start:end]
        if len(tokens) == 1 and tokens[0].quoted is not None:
            return tokens[0].quoted
        return " ".join(self.text[tokens[0].start : tokens[-1].end].split()) if tokens else ""

    def placed(self, error: E, start: int | None = None, end: int | None = None) -> E:
        """The error, pointing at some tokens: by default the next."""
        start = self.at if start is None else start
        tokens = self.tokens[start : max(end or 0, start + 1)]
        left = tokens[0].start if tokens else self.tokens[-1].end if self.tokens else 0
        error.place = Place(self.text, left + 1, tokens[-1].end - left if tokens else 1)
        return error
