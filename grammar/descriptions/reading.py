"""From English to questions, predicates and requests."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path

from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.exceptions import VisitError
from lark.lexer import PatternRE, TerminalDef

from ...kb.errors import LimitExceeded, NotUnderstood, Place
from ..declared.readings import read_condition
from ..declared.scanning import LineCursor
from ..lexicon.entries import entry
from ..write.phrasing import listed
from .condition_target import ConditionTarget
from .condition_words import phrase
from .questions import Ban, Command, Condition, Definition, ModelQuestion, ModelSentence, ModelWord

MAX_LENGTH = 2000

_GRAMMAR = Path(__file__).with_name("sentences.lark")
_MOVED_VERB = re.compile(r"(?:(?P<be>is|are)|does|do|will|can|would)(?P<not>n['’]t)? ", re.IGNORECASE)
_USUALLY = re.compile(r"\b(usual|usually|typically|mostly)\b", re.IGNORECASE)


def name_key(name: str) -> str:
    """Names match whatever their case, and whether spaces, hyphens or underscores join their words."""
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)|\s+", " ", name.strip()).lower()


class Reader:
    """Reads sentences that use the given variables and words."""

    def __init__(self, variables: Iterable[str], words: Iterable[str], predicates: Iterable[str] = ()) -> None:
        """`words` are said of a variable, and `predicates` stand alone."""
        variables, words, predicates = list(variables), list(words), list(predicates)
        self._variables = {name_key(name): name for name in variables}
        self._words = {name_key(word): word for word in (*words, *predicates)}
        verbs = {entry(key).verb: name for key, name in self._variables.items() if key.endswith("ing")}
        self._deeds = {verb: name for verb, name in verbs.items() if verb and verb not in self._words | self._variables}
        self._target = ConditionTarget(variables, words, predicates)

    def sentence(self, text: str) -> ModelSentence:
        text = _bounded(text)
        variables, words = _any_of(self._variables), _any_of(self._words)
        names = re.compile(f"{variables}|{words}", re.IGNORECASE)
        usually = [each.span() for each in _USUALLY.finditer(names.sub(lambda name: " " * len(name[0]), text))]

        def condition(token: Token) -> Condition:
            return self._condition(text, token.start_pos or 0, (token.start_pos or 0) + len(token), usually)

        try:
            return _Meaning(self._variables | self._deeds, self._words, bool(usually), condition).transform(
                _parser(variables, words, _any_of(self._deeds) if self._deeds else "").parse(text)
            )
        except UnexpectedInput as error:
            raise self._puzzled(text, error) from None
        except VisitError as error:
            raise error.orig_exc from None

    def condition(self, text: str) -> Condition:
        return self._condition(text := _bounded(text), 0, len(text), [])

    def _condition(self, text: str, start: int, end: int, skipped: list[tuple[int, int]]) -> Condition:
        """A question moves its first verb to the front."""
        opening = text[:start].removesuffix("the ").removesuffix("The ")
        start = len(opening)
        moved = ""
        if verb := _MOVED_VERB.match(text, start):
            opening, start = f"{opening}is it so that ", verb.end()
            moved = ("is" if verb["be"] else "does") + (" not" if verb["not"] else "")
            moved = "" if text[start:].lower().startswith("it so that ") else moved
        sentence = LineCursor(text)
        sentence.keep(lambda token: start <= token.start < end and (token.start, token.end) not in skipped)
        usually = "usually " if any(start <= at < end for at, _ in skipped) else ""
        return read_condition(
            sentence, self._target, lambda each: f"{opening}{usually}{phrase(each)}{text[end:]}", moved
        )

    def _puzzled(self, text: str, error: UnexpectedInput) -> NotUnderstood:
        start = error.pos_in_stream
        if start is None or start < 0:
            return NotUnderstood("That sentence stops too early.", self._target.example)
        rest = re.findall(r"[^\s?,]+", text[start:])[:4] or [text[start:]]
        expected = getattr(error, "allowed", None) or ()
        names = (self._variables if "VARIABLE" in expected else {}) | (self._words if "WORD" in expected else {})
        guesses = [name_key(" ".join(rest[:count])) for count in range(len(rest), 0, -1)]
        near = [match for guess in guesses for match in get_close_matches(guess, names, 1, 0.75)]
        if near:
            remedy = f'Did you mean "{names[near[0]]}"?'
        elif "VARIABLE" in expected and "_WHEN" not in expected:
            remedy = f"The variables are {listed(list(self._variables.values()), most=12)}."
        else:
            remedy = self._target.example
        return NotUnderstood(f'I do not understand "{rest[0]}" here.', remedy, Place(text, start + 1, len(rest[0])))


def _bounded(text: str) -> str:
    if len(text := " ".join(text.split())) > MAX_LENGTH:
        raise LimitExceeded(
            f"A sentence may have {MAX_LENGTH:,} characters at most.",
            'Name a part of it first, as in: "leaning left" means the angle is below 0.',
        )
    return text


def _any_of(keys: Iterable[str]) -> str:
    patterns = ("[ _-]+".join(map(re.escape, key.split(" "))) for key in sorted(keys, key=len, reverse=True))
    return rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)"


@lru_cache(maxsize=32)
def _parser(variables: str, words: str, deeds: str) -> Lark:
    def fill(terminal: TerminalDef) -> None:
        if pattern := {"VARIABLE": variables, "WORD": words, "DEED": deeds}.get(terminal.name):
            terminal.pattern = PatternRE(pattern, "i")

    # Earley reads each word in its context, so a variable may be called "high" or "value".
    return Lark(_GRAMMAR.read_text(encoding="utf-8"), start="sentence", edit_terminals=fill)


@v_args(inline=True)
class _Meaning(Transformer):
    def __init__(
        self, variables: dict[str, str], words: dict[str, str], usually: bool, read: Callable[[Token], Condition]
    ) -> None:
        super().__init__()
        self._variables, self._words, self._usually = variables, words, usually
        self.CONDITION = self.FIRST_CONDITION = read

    def VARIABLE(self, token: Token) -> str:
        return _named(self._variables, token)

    def WORD(self, token: Token) -> str:
        return _named(self._words, token)

    def sentence(self, meaning: ModelSentence) -> ModelSentence:
        return meaning

    def when(self, condition: Condition) -> ModelQuestion:
        return ModelQuestion("when", condition, self._usually)

    def doing(self, denied: Token | None, verb: Token) -> ModelQuestion:
        """The answer opens with this reading, so the user sees what was taken for doing it."""
        return self.when(ModelWord(_named(self._variables, verb), f"in the {'lower' if denied else 'upper'} half"))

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
        if name.type == "RETURN" and not argument.isdecimal():
            raise NotUnderstood(f'There is no answer "{argument}".', 'Say "show history" for the list.')
        return Command(name.type.lower(), argument.strip('"“”'))


def _named(names: dict[str, str], text: str) -> str:
    return names.get(name_key(text)) or next(
        name for key, name in names.items() if re.fullmatch(_any_of([key]), text, re.IGNORECASE)
    )
