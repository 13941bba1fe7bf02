"""From a sentence to its one meaning, or to a refusal that says why."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches

from ...kb.errors import NotUnderstood, Place
from ...kb.logic.rules import Literal, subterms
from ..lexicon.entries import entry
from ..lexicon.tokens import Word, place, read_words
from ..parse import parser
from ..parse.rewording import reworded
from ..parse.roles import roles
from ..parse.syntax import Sentence
from ..parse.vagueness import refuse_vague_words
from ..write.writer import paraphrase
from .atoms import is_now
from .branches import Fork, Implausible, Unclear
from .scope import Use
from .sentences import Advice, Facts, Hints, Meaning, Question, interpret

_TIE = 0.45
"""Readings this close in cost are both natural."""
_FAMILIAR = 1.2
"""What a reading gains if it speaks only of what the policy already knows."""
_GIBBERISH = 2.0
"""The mean cost of a word above which a parse is an accident."""
_MAX_READINGS = 8
_EXAMPLES = 'Try a form like "Ring if my boss calls.", "My boss is calling." or "Should you ring?"'
_BARE_QUESTION = re.compile(r'(?i)is "([^"]+)" true|does (`[^`]+`) hold|is it (?:true|the case) that (.+)')
_KEYWORDS = ("unless", "when", "whenever", "while", "except", "should", "never", "always", "between", "only")


class Ambiguous(NotUnderstood):
    """A sentence with several readings that differ in meaning."""

    def __init__(self, readings: list[Meaning], where: Place) -> None:
        self.readings = readings
        options = "\n".join(f"  ({number}) {paraphrase(each)}" for number, each in enumerate(readings, 1))
        super().__init__("This can be read in more than one way.", f"{options}\nWhich do you mean?", where)


def read_sentence(sentence: str, hints: Hints | None = None) -> Meaning:
    """The meaning of one tidy sentence."""
    hints = hints or Hints()
    text = sentence.rstrip(".!? ")
    if bare := _BARE_QUESTION.fullmatch(text):
        text, hints = bare[1] or bare[2] or bare[3], hints._replace(use=Use.QUESTION)
    words = read_words(text + "." * sentence[: len(text) + 1].lower().endswith((" a.m.", " p.m.")))
    if not words:
        raise NotUnderstood("There is nothing to read here.", _EXAMPLES)
    if len(words) > 2 and all(map(_is_nonsense, words)):
        raise NotUnderstood("I know none of these words.", _EXAMPLES, Place(text, 1, len(text)))
    refuse_vague_words(text, words)
    words = reworded(text, words)
    if hints.use is None and (sentence.endswith("?") or words[0].key in ("who", "what", "which", "whom")):
        hints = hints._replace(use=Use.QUESTION)
    parses = parser.parses(tuple(roles(words, hints.use is Use.QUESTION, hints.names, hints.known)))
    if isinstance(parses, int):
        raise _no_parse(text, words, parses)
    scored: list[tuple[float, Meaning, Word | None]] = []
    failures: list[Unclear] = []
    for parse in parses:
        reach = _TIE + _FAMILIAR * bool(hints.known)
        if (scored and parse.cost > min(cost for cost, _, _ in scored) + reach) or parse.cost > _GIBBERISH * len(
            parse.steps
        ) + 1:
            break
        try:
            for meaning, fork in _readings(parser.tree(parse, words), words, text, hints, ()):
                familiar = _familiarity(meaning, hints) if not fork and len(parses) > 1 else 0
                scored.append((parse.cost - _FAMILIAR * familiar, meaning, fork))
        except Unclear as failure:
            failures.append(failure)
            if not scored and not isinstance(failure, Implausible):
                break
    if not scored:
        failure = next(
            (each for each in failures if not isinstance(each, Implausible)),
            failures[0] if failures else Implausible(None),
        )
        where = place(text, failure.word) if failure.word else Place(text, 1, len(text))
        raise NotUnderstood(failure.cause, failure.remedy or _EXAMPLES, where)
    best = min(cost for cost, _, _ in scored)
    tied = list(
        {_essence(meaning): (meaning, fork) for cost, meaning, fork in reversed(scored) if cost <= best + _TIE}.values()
    )[::-1]
    if len(tied) > 1 and len({paraphrase(meaning) for meaning, _ in tied}) > 1:
        fork = next((fork for _, fork in tied if fork), None)
        raise Ambiguous([meaning for meaning, _ in tied], place(text, fork) if fork else Place(text, 1, len(text)))
    return tied[0][0]


def _is_nonsense(word: Word) -> bool:
    found = entry(word.key)
    return (
        word.kind == "word" and len(word.key) > 3 and word.key.isalpha() and not found.known and found.verb == word.key
    )


def _readings(
    tree: Sentence, words: list[Word], text: str, hints: Hints, choices: tuple[int, ...], word: Word | None = None
) -> Iterator[tuple[Meaning, Word | None]]:
    try:
        yield interpret(tree, words, text, hints, choices), word
    except Fork as fork:
        if 2 ** len(choices) >= _MAX_READINGS:
            raise Unclear(
                "This can be read in many ways.", "Use brackets and names, or shorter sentences.", fork.word
            ) from None
        for choice in range(fork.count):
            yield from _readings(tree, words, text, hints, (*choices, choice), word or fork.word)


def _essence(meaning: Meaning) -> object:
    if isinstance(meaning, Advice):
        return frozenset(
            (rule.head, frozenset(rule.body), frozenset(map(frozenset, rule.exceptions))) for rule in meaning.rules
        )
    return frozenset(meaning.literals) if isinstance(meaning, Facts) else replace(meaning, usage={})


def literals_of(meaning: Meaning) -> list[Literal]:
    if isinstance(meaning, Advice):
        return [literal for rule in meaning.rules for literal in rule.literals()]
    if isinstance(meaning, Question):
        return [*(literal for branch in meaning.yes for literal in branch), *meaning.supposed]
    return list(meaning.literals) if isinstance(meaning, Facts) else []


def _familiarity(meaning: Meaning, hints: Hints) -> float:
    """1 if all that it says has been said before, and less if only the things have been named."""
    literals = literals_of(meaning)
    things = [
        term for literal in literals for term in subterms(literal.arguments) if type(term) is str and not is_now(term)
    ]
    if not all(each in hints.known for each in things):
        return 0
    return (
        1
        if all(each.test or each.predicate in hints.known for each in literals)
        else 0.7 * any(" " in each for each in things)
    )


def _no_parse(text: str, words: list[Word], position: int) -> NotUnderstood:
    if position == len(words):
        last = words[-1]
        if sum(word.key == "(" for word in words) > sum(word.key == ")" for word in words):
            return NotUnderstood("A bracket is not closed.", 'Add the ")".', Place(text, len(text) + 1))
        if last.key in ("if", "when", "unless", "while", "whenever", "only if"):
            return NotUnderstood(
                "The condition is missing.", f'Say when, as in "{text} it is raining."', place(text, last)
            )
        if words[0].key in ("if", "when", "unless", "while", "whenever"):
            return NotUnderstood(
                "The conclusion is missing.", f'Say what follows: "{text}, then …"', Place(text, len(text) + 1)
            )
        return NotUnderstood("This sentence seems to stop short.", _EXAMPLES, Place(text, len(text) + 1))
    word = words[position]
    for earlier in words[: position + 1]:
        if earlier.key not in _KEYWORDS and (close := get_close_matches(earlier.key, _KEYWORDS, 1, 0.8)):
            mended = text[: earlier.start] + close[0] + text[earlier.start + len(earlier.text) :]
            return NotUnderstood(
                f'I cannot fit "{earlier.text}" into the sentence.', f'Did you mean "{mended}"?', place(text, earlier)
            )
    remedy = _EXAMPLES
    if word.key == "only" or words[position - 1].key == "only":
        remedy = 'Say "only if", as in "Pay the claim only if there is a receipt."'
    return NotUnderstood(f'I cannot fit "{word.text}" into the sentence.', remedy, place(text, word))
