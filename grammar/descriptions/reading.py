"""From English to questions, predicates and requests."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.exceptions import VisitError
from lark.lexer import PatternRE, TerminalDef

from ...kb.errors import AdviseeError, LimitExceeded, NotUnderstood, Place
from ...kb.logic.ranges import Range
from ..declared_amounts import amount_at, in_unit_of, stretches, unit_in, unknown_unit
from ..lexicon import amounts
from ..lexicon.tokens import read_words
from ..parse.grouping import OPENERS, Link, mixed_for, runs, settled
from ..write.phrasing import listed
from .questions import (
    Ban,
    Both,
    Command,
    Condition,
    Definition,
    Denied,
    Either,
    ModelComparison,
    ModelQuestion,
    ModelSentence,
    ModelWord,
    joined,
)

MAX_LENGTH = 2000
MAX_BRACKETS = 20

_GRAMMAR = Path(__file__).with_name("sentences.lark")
_VERBS = {"EXCEEDS": ">", "REACHES": ">=", "EQUALS": "="}
_AMOUNT, _RELATION, _REST = "\ue000\ue001\ue002"
_LEADING_VERB = re.compile(r"(?:(?:is|are|does|do) )?", re.IGNORECASE)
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

    def sentence(self, text: str) -> ModelSentence:
        return self._read(text, "sentence")

    def condition(self, text: str) -> Condition:
        return self._read(text, "predicate")

    def _read(self, text: str, start: str) -> Any:
        text = " ".join(re.sub(f"[{_AMOUNT}-{_REST}]", " ", text).split())
        if len(text) > MAX_LENGTH or text.count("(") > MAX_BRACKETS:
            raise LimitExceeded(
                f"A sentence may have {MAX_LENGTH:,} characters and {MAX_BRACKETS} brackets at most.",
                'Name a part of it first, as in: "leaning left" means the angle is below 0.',
            )
        variables, words = _any_of(self._variables), _any_of(self._words)
        usually = bool(_USUALLY.search(re.sub(f"{variables}|{words}", " ", text, flags=re.IGNORECASE)))
        masked, values = _masked(text, re.compile(f"{variables}|{words}", re.IGNORECASE))
        try:
            tree = _parser(variables, words).parse(masked, start)
            return _Meaning(self._variables, self._words, usually, text, values).transform(tree)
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
            remedy = 'Write a number as in "at least 0.5", with a decimal point.'
        elif "VARIABLE" in expected:
            remedy = f"The variables are {listed(list(self._variables.values()), most=12)}."
        elif "AMOUNT" in expected:
            remedy = 'Use a word such as "low" or "high", or a plain number, as in "at least 0.5".'
        elif "WORD" in expected:
            remedy = f'Define it first, as in: "{rest[0]}" means the {variable} is high.'
        else:
            remedy = 'Join conditions with "and" or "or".'
        return NotUnderstood(f'I do not understand "{rest[0]}" here.', remedy, Place(text, start + 1, len(rest[0])))


def _masked(text: str, names: re.Pattern[str]) -> tuple[str, dict[int, Any]]:
    """The text with its amounts and comparisons masked, and those by their places. A name is never one of them."""
    masked, values, done = text, {}, 0
    for word in read_words(text.replace("(", " ").replace(")", " ").replace('"', " "), False) if text else ():
        if (start := word.start) < done:
            continue
        name = names.match(text, start)
        try:
            found = amount_at(text, start)
        except AdviseeError as error:
            error.place = Place(text, start + 1, len(word.text))
            raise
        if name and (found is None or name.end() >= found[1]):
            done = name.end()
        elif found:
            values[start], done = found
            mark = _AMOUNT if isinstance(found[0], amounts.Amount) else _RELATION
            masked = masked[:start] + mark.ljust(done - start, _REST) + masked[done:]
    return masked, values


def _any_of(keys: Iterable[str]) -> str:
    patterns = ("[ _-]+".join(map(re.escape, key.split(" "))) for key in sorted(keys, key=len, reverse=True))
    return rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)"


@lru_cache(maxsize=32)
def _parser(variables: str, words: str) -> Lark:
    def fill(terminal: TerminalDef) -> None:
        if pattern := {"VARIABLE": variables, "WORD": words}.get(terminal.name):
            terminal.pattern = PatternRE(pattern, "i")

    # Earley reads each word in its context, so a variable may be called "high" or "value".
    return Lark(
        _GRAMMAR.read_text(encoding="utf-8"),
        start=["sentence", "predicate"],
        edit_terminals=fill,
        propagate_positions=True,
    )


def _grouped(parts: Sequence[Condition], names: Sequence[str], loose: str) -> Condition:
    outer, inner = (Either, Both) if loose == "or" else (Both, Either)
    return joined(outer, [joined(inner, run) for run in runs(parts, names, loose)])


def _within(variable: str, allowed: Range) -> Condition:
    if allowed.unit and not unit_in(variable):
        raise unknown_unit(variable, allowed.unit)
    found = stretches(in_unit_of(variable, allowed))
    return joined(Either, [joined(Both, [ModelComparison(variable, *bound) for bound in each]) for each in found])


def _is_band(parts: Sequence[Condition]) -> bool:
    """ "Above 1 and below 2" is one stretch, whatever stands around it."""
    return len(parts) == 1 or sorted(
        each.relation[0] if isinstance(each, ModelComparison) else "" for each in parts
    ) == [
        "<",
        ">",
    ]


@v_args(inline=True)
class _Meaning(Transformer):
    """A quality, such as "below 3", becomes a function that awaits its variable."""

    def __init__(
        self, variables: dict[str, str], words: dict[str, str], usually: bool, text: str, values: Mapping[int, Any]
    ) -> None:
        super().__init__()
        self._variables, self._words, self._usually = variables, words, usually
        self._text, self._values = text, values

    def VARIABLE(self, token: Token) -> str:
        return _named(self._variables, token)

    def WORD(self, token: Token) -> str:
        return _named(self._words, token)

    def NAME(self, token: Token) -> str:
        """As it was typed, without masks."""
        return self._text[token.start_pos : (token.start_pos or 0) + len(token)]

    DEFINED = ARGUMENT = PATH = NAME

    def sentence(self, meaning: ModelSentence) -> ModelSentence:
        return meaning

    predicate = denial = sentence

    def when(self, condition: Condition) -> ModelQuestion:
        return ModelQuestion("when", condition, self._usually)

    def circumstances(self, condition: Condition) -> ModelQuestion:
        return ModelQuestion("circumstances", condition, self._usually)

    def what(self, about: str | None, condition: Condition) -> ModelQuestion:
        return ModelQuestion("what", condition, self._usually, about)

    def what_last(self, condition: Condition, about: str | None) -> ModelQuestion:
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
        typed = self.NAME(argument) if isinstance(argument, Token) else argument
        if name.type == "RETURN" and not typed.isdecimal():
            raise NotUnderstood(f'There is no answer "{typed}".', 'Say "show history" for the list.')
        return Command(name.type.lower(), typed.strip('"“”'))

    def link(self, *tokens: Token) -> Link:
        """A comma alone has no name yet."""
        name = "" if tokens[-1].type == "COMMA" else tokens[-1].type.lower()
        start, end = tokens[0].start_pos or 0, (tokens[-1].start_pos or 0) + len(tokens[-1])
        rest = self._text[end:].lstrip()
        is_marked = bool(name) and (len(tokens) > 1 or rest.lower().startswith(OPENERS))
        return Link(name, is_marked, len(self._text[:start].rstrip()), len(self._text) - len(rest))

    @v_args(meta=True, inline=False)
    def condition(self, meta: Any, children: list[Any]) -> Condition:
        links, ending = [], "and"
        for link in reversed(children[1::2]):
            links.insert(0, link._replace(name=(ending := link.name or ending)))
        before = self._text[: meta.start_pos]
        start = len(before.removesuffix("the ")) if before.endswith(" the ") else meta.start_pos
        verb = _LEADING_VERB.match(self._text, start)
        loose = settled(self._text, verb.end() if verb else start, meta.end_pos, links)
        return _grouped(children[::2], [link.name for link in links], loose)

    def qualities(self, *children: Any) -> Quality:
        names = [link.type.lower() for link in children[1::2]]

        def of(variable: str) -> Condition:
            parts = [quality(variable) for quality in children[::2]]
            if len(set(names)) > 1 and not all(map(_is_band, runs(parts, names, "or"))):
                raise mixed_for(variable)
            return _grouped(parts, names, "or")

        return of

    def about(self, variable: str, quality: Quality) -> Condition:
        return quality(variable)

    def named(self, denied: Token | None, word: str) -> Condition:
        return self.bracketed(denied, ModelWord(None, word))

    def bracketed(self, denied: Token | None, condition: Condition) -> Condition:
        return Denied(condition) if denied else condition

    def signed(self, denied: Token | None, quality: Quality) -> Quality:
        return lambda variable: self.bracketed(denied, quality(variable))

    def level(self, word: str) -> Quality:
        return lambda variable: ModelWord(variable, word)

    def amount(self, token: Token) -> Quality:
        return lambda variable: _within(variable, self._values[token.start_pos or 0].range)

    def compared(self, token: Token, other: str) -> Quality:
        relation: Any = _VERBS.get(token.type) or self._values[token.start_pos or 0].relation
        if relation == "!=":
            return lambda variable: Denied(ModelComparison(variable, "=", other))
        return lambda variable: ModelComparison(variable, relation, other)

    def reaching(self, verb: Token, token: Token) -> Quality:
        allowed = self._values[token.start_pos or 0].range
        if allowed.point is not None:
            allowed = Range.of(_VERBS[verb.type], allowed.point, allowed.unit)
        elif verb.type == "EXCEEDS":
            raise NotUnderstood(f'"{verb}" needs one number.', 'Write, say, "exceeds 0.5".')
        return lambda variable: _within(variable, allowed)

    def sign(self, sign: Token) -> Quality:
        return lambda variable: ModelComparison(variable, ">" if sign.type == "POSITIVE" else "<", 0.0)


def _named(names: dict[str, str], text: str) -> str:
    return names.get(name_key(text)) or next(
        name for key, name in names.items() if re.fullmatch(_any_of([key]), text, re.IGNORECASE)
    )
