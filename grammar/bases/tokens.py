"""Words, and the names that a base declares: finding them as people type them, and spelling them so they read back."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar

from ...kb.errors import AdviseeError, NotUnderstood, Place

T = TypeVar("T")
E = TypeVar("E", bound=AdviseeError)

_TOKEN = re.compile(
    r"""(?P<quoted>"(?:[^"\\]|\\.)*"|[“„][^”“]*[”“]|(?<!\S)['‘][^'’]+['’](?!\w))
      | (?P<comment>(?<!\S)\#.*)
      | [<>!=]=|=>|->|[^\s"“”(),;:<>=!?≤≥≠&]*[^\s"“”(),;:<>=!?≤≥≠&.]|\S""",
    re.VERBOSE,
)
_JOINERS = re.compile(r"(?<=[^\W_])[_‐‑–-]+(?=[^\W_])")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_UNIT = re.compile(r" ?[(\[][^()\[\]]{1,12}[)\]]$")
_PLAIN = re.compile(r"[^\W_](?:[\w.+-]*\w)?(?: [^\W_](?:[\w.+-]*\w)?)*")
_RESERVED = re.compile(
    r"\b(?:the|if|when|whenever|where|provided|because|then|and|or|nor|but|not|never|always|is|are|unless|except|either|both"
    r"|neither|of|in|as|than|class|classes|says|applies|rule|proposal|group|rows|it|exactly|among|should|must|be|equals?)\b"
)
_NUMBER = re.compile(r"([-+−]?)[$€£]?(\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)([eE][-+]?\d+)?(k|%)?")


class Token(NamedTuple):
    key: str
    """The word without case or joining marks. A quoted name has a key that no word has."""
    start: int
    end: int
    quoted: str | None = None


@lru_cache(maxsize=65_536)
def _key(word: str) -> str:
    return _JOINERS.sub(" ", unicodedata.normalize("NFC", word).casefold().replace("’", "'").replace("\u200b", ""))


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
        return phrases.split("|")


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

    @staticmethod
    def key(name: str) -> str:
        return " ".join(_key(match[0]) for match in _TOKEN.finditer(name))

    @staticmethod
    def split(phrases: str) -> list[str]:
        return [phrases]


class Sentence:
    """One line, and how far it has been read."""

    def __init__(self, text: str) -> None:
        self.text, self.at, self.comment = text, 0, ""
        self.tokens: list[Token] = []
        for match in _TOKEN.finditer(text):
            if match.lastgroup == "comment":
                self.comment = match[0]
            elif match.lastgroup:
                self.tokens.append(Token('""', *match.span(), _unquote(match[0])))
            else:
                self.tokens.append(Token(_key(match[0]), *match.span()))
        while self.tokens and self.tokens[-1].key in (".", "!", ";"):
            self.tokens.pop()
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

    def number(self) -> float | None:
        """Pass over a number such as -1.5, 1e-3, $5,000, 20k or 90%, which is 90."""
        match = None if self.done else _NUMBER.match(self.text, self.tokens[self.at].start)
        end = self.at
        while match and end < len(self.tokens) and self.tokens[end].end < match.end():
            end += 1
        if not match or end == len(self.tokens) or self.tokens[end].end != match.end():
            return None
        if re.match(r",\d", self.text[match.end() : match.end() + 2]):
            error = NotUnderstood("This comma could be a decimal mark.", "Write 1.5 with a point, and lists as 1, 5.")
            raise self.placed(error, self.at, end + 3)
        self.at = end + 1
        sign, digits, power, unit = match.groups()
        return float(sign.replace("−", "-") + digits.replace(",", "") + (power or ("e3" if unit == "k" else "")))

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
