"""From English to questions, predicates and requests."""

import math
import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.exceptions import VisitError
from lark.lexer import PatternRE, TerminalDef

from ...kb.errors import LimitExceeded, NotUnderstood, Place
from ..write.phrasing import listed
from .syntax import Ban, Both, Command, Comparison, Condition, Definition, Either, Not, Question, Sentence, Word

MAX_LENGTH = 2000
MAX_BRACKETS = 20

_GRAMMAR = Path(__file__).with_name("sentences.lark")
_RELATIONS: dict[str, Any] = {"AT_LEAST": ">=", "AT_MOST": "<=", "ABOVE": ">", "BELOW": "<", "EQUAL": "="}
_USUALLY = re.compile(r"\b(usual|usually|typically|mostly)\b", re.IGNORECASE)

Quality = Callable[[str], Condition]


def name_key(name: str) -> str:
    """Names match whatever their case, and whether spaces, hyphens or underscores join their words."""
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)|\s+", " ", name.strip()).lower()


class Reader:
    """Reads sentences that use the given variables and words."""

    def __init__(self, variables: Iterable[str], words: Iterable[str]) -> None:
        self._variables = {name_key(name): name for name in variables}
        self._words = {name_key(word): word for word in words}

    def sentence(self, text: str) -> Sentence:
        return self._read(text, "sentence")

    def condition(self, text: str) -> Condition:
        return self._read(text, "predicate")

    def _read(self, text: str, start: str) -> Any:
        text = " ".join(text.split())
        if len(text) > MAX_LENGTH or text.count("(") > MAX_BRACKETS:
            raise LimitExceeded(
                f"A sentence may have {MAX_LENGTH:,} characters and {MAX_BRACKETS} brackets at most.",
                'Name a part of it first, as in: "leaning left" means the angle is below 0.',
            )
        variables, words = _any_of(self._variables), _any_of(self._words)
        usually = bool(_USUALLY.search(re.sub(f"{variables}|{words}", " ", text, flags=re.IGNORECASE)))
        try:
            tree = _parser(variables, words).parse(text, start)
            return _Meaning(self._variables, self._words, usually).transform(tree)
        except UnexpectedInput as error:
            raise self._puzzled(text, error) from None
        except VisitError as error:
            raise error.orig_exc from None

    def _puzzled(self, text: str, error: UnexpectedInput) -> NotUnderstood:
        variable = list(self._variables.values())[-1]
        example = f'"When is the {variable} high?"'
        start = error.pos_in_stream
        if start is None or start < 0:
            return NotUnderstood("That sentence stops too early.", f'Ask something like {example}, or say "help".')
        rest = re.findall(r"[^\s?,]+", text[start:])[:4] or [text[start:]]
        expected = getattr(error, "allowed", None) or ()
        names = (self._variables if "VARIABLE" in expected else {}) | (self._words if "WORD" in expected else {})
        guesses = [name_key(" ".join(rest[:count])) for count in range(len(rest), 0, -1)]
        near = [match for guess in guesses for match in get_close_matches(guess, names, 1, 0.75)]
        if "VARIABLE" in expected and (word := self._words.get(name_key("".join(rest[1:2])))):
            near = [match for match in near if names[match] != word]  # It is spelled well, and its subject is not.
        if near:
            remedy = f'Did you mean "{names[near[0]]}"?'
        elif "_WHEN" in expected:
            remedy = f'Ask something like {example}, or say "help".'
        elif rest[0].lstrip("-+")[:1].isdigit():
            remedy = 'Write a number as in "at least 0.5", with a decimal point and no unit.'
        elif "VARIABLE" in expected:
            remedy = f"The variables are {listed(list(self._variables.values()), most=12)}."
        elif "NUMBER" in expected:
            remedy = 'Use a word such as "low" or "high", or a plain number, as in "at least 0.5".'
        elif "WORD" in expected:
            remedy = f'Define it first, as in: "{rest[0]}" means the {variable} is high.'
        else:
            remedy = 'Join conditions with "and" or "or", and write numbers without units.'
        return NotUnderstood(f'I do not understand "{rest[0]}" here.', remedy, Place(text, start + 1, len(rest[0])))


def _any_of(keys: Iterable[str]) -> str:
    patterns = ("[ _-]+".join(map(re.escape, key.split(" "))) for key in sorted(keys, key=len, reverse=True))
    return rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)"


@lru_cache(maxsize=32)
def _parser(variables: str, words: str) -> Lark:
    def fill(terminal: TerminalDef) -> None:
        if pattern := {"VARIABLE": variables, "WORD": words}.get(terminal.name):
            terminal.pattern = PatternRE(pattern, "i")

    # Earley reads each word in its context, so a variable may be called "high" or "value".
    return Lark(_GRAMMAR.read_text(encoding="utf-8"), start=["sentence", "predicate"], edit_terminals=fill)


def _number(token: str) -> float:
    value = float(re.sub("minus |−", "-", token.lower()).replace(",", "").replace("zero", "0"))
    if not math.isfinite(value):
        raise NotUnderstood(f"The number {token} is too large.", "Use one below 1e308.")
    return value


def _joined(kind: type[Both] | type[Either], parts: tuple[Any, ...]) -> Any:
    if len(parts) == 1:
        return parts[0]
    return (lambda variable: kind(tuple(part(variable) for part in parts))) if callable(parts[0]) else kind(parts)


@v_args(inline=True)
class _Meaning(Transformer):
    """A quality, such as "below 3", becomes a function that awaits its variable."""

    def __init__(self, variables: dict[str, str], words: dict[str, str], usually: bool) -> None:
        super().__init__()
        self._variables, self._words, self._usually = variables, words, usually

    def VARIABLE(self, token: Token) -> str:
        return _named(self._variables, token)

    def WORD(self, token: Token) -> str:
        return _named(self._words, token)

    def NUMBER(self, token: Token) -> float:
        return _number(token)

    def sentence(self, meaning: Sentence) -> Sentence:
        return meaning

    predicate = denial = sentence

    def when(self, condition: Condition) -> Question:
        return Question("when", condition, self._usually)

    def circumstances(self, condition: Condition) -> Question:
        return Question("circumstances", condition, self._usually)

    def what(self, about: str | None, condition: Condition) -> Question:
        return Question("what", condition, self._usually, about)

    def what_last(self, condition: Condition, about: str | None) -> Question:
        return self.what(about, condition)

    def definition(self, name: str, condition: Condition) -> Definition:
        return Definition(name.strip(" \"“”'‘’"), condition)

    def ban(self, target: tuple[str | None, str | None]) -> Ban:
        return Ban(True, *target)

    def allow(self, target: tuple[str | None, str | None] = (None, None)) -> Ban:
        return Ban(False, *target)

    def word_of(self, variable: str, word: str) -> tuple[str, str]:
        return variable, word

    def word_before(self, word: str, variable: str) -> tuple[str, str]:
        return variable, word

    def any_word_of(self, variable: str) -> tuple[str, None]:
        return variable, None

    def word_anywhere(self, word: str) -> tuple[None, str]:
        return None, word.lower() if isinstance(word, Token) else word

    def command(self, name: Token, argument: str = "") -> Command:
        return Command(name.type.lower(), argument.strip('"“”'))

    def either(self, *parts: Any) -> Any:
        return _joined(Either, parts)

    def both(self, *parts: Any) -> Any:
        return _joined(Both, parts)

    def about(self, variable: str, quality: Quality) -> Condition:
        return quality(variable)

    def named(self, denied: Token | None, word: str) -> Condition:
        return self.bracketed(denied, Word(None, word))

    def bracketed(self, denied: Token | None, condition: Condition) -> Condition:
        return Not(condition) if denied else condition

    def signed(self, denied: Token | None, quality: Quality) -> Quality:
        return lambda variable: self.bracketed(denied, quality(variable))

    def level(self, word: str) -> Quality:
        return lambda variable: Word(variable, word)

    def compared(self, relation: Token, other: float | str) -> Quality:
        return lambda variable: Comparison(variable, _RELATIONS[relation.type], other)

    def equal(self, number: float) -> Quality:
        return lambda variable: Comparison(variable, "=", number)

    def bounded(self, number: float, side: Token) -> Quality:
        return lambda variable: Comparison(variable, ">=" if side.type == "OR_MORE" else "<=", number)

    def between(self, *ends: float) -> Quality:
        return lambda variable: Both((Comparison(variable, ">=", min(ends)), Comparison(variable, "<=", max(ends))))

    def sign(self, sign: Token) -> Quality:
        return lambda variable: Comparison(variable, ">" if sign.type == "POSITIVE" else "<", 0.0)


def _named(names: dict[str, str], text: str) -> str:
    return names.get(name_key(text)) or next(
        name for key, name in names.items() if re.fullmatch(_any_of([key]), text, re.IGNORECASE)
    )
