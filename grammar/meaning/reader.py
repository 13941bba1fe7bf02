"""From a sentence to its one meaning, or to a refusal that says why."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from math import inf
from pathlib import Path
from typing import NamedTuple

from ...kb.deadline import check_time
from ...kb.errors import AdviseeError, LimitExceeded, NotUnderstood, Place
from ...kb.logic.predicates import is_now, mode_of
from ...kb.logic.rules import Literal, subterms
from ..lexicon.entries import entry
from ..lexicon.tokens import Word, place, read_words
from ..parse import builder
from ..parse.costs import DISCOUNTED, GREATEST_DISCOUNT
from ..parse.parser import ASIDE, PATHS, Parse, Parser
from ..parse.roles import PAIRS, roles
from ..parse.strain import SHORT, is_knotted, is_strained
from ..parse.syntax import Sentence
from ..write.phrasing import sentence as as_sentence
from ..write.writer import paraphrase, signature
from .doubts import Fork, Implausible, InOtherWords, Unclear
from .ellipses import as_question_of_need, in_full
from .interpreting import interpret
from .ledger import LeftOver
from .meanings import Advice, Facts, Hints, Meaning, Question
from .refusals import EXAMPLES, is_aside, no_parse, refuse_vague_words, shortenings
from .scope import Use

_TIE = 0.45
"""Readings this close in cost are both natural."""
_FAMILIAR = 1.2
"""What a reading gains if it speaks only of what the policy already knows."""
_GIBBERISH = 2.0
"""The mean cost of a word above which a parse is an accident."""
_SECOND_BEST = 3.6
"""A parse that costs this much more than one that made no sense is a guess, and is not tried."""
_FAR_FETCHED = 7
"""A tree whose shape alone costs this much is likely to stand in for a parse that was pruned."""
_FORCED = 1.25
"""How much more a parse may cost than the best one, which made no sense."""
_MAX_READINGS = 8
_MAX_REWORDINGS = 6
_BARE_QUESTION = re.compile(r'(?i)is "([^"]+)" true|does (`[^`]+`) hold|is it (?:true|the case) that (.+)')
_POLITE = "(?:do you know|(?:can|could) you (?:please )?tell me)"
_INDIRECT_QUESTION = re.compile(
    rf"(?i){_POLITE} (?:(?:if|whether) (?P<claim>.+)|(?:what )?(?P<value>the .+?)(?: is)?)"
    r"|(?P<tagged>.+), (?:right|correct)"
)


class Ambiguous(NotUnderstood):
    """A sentence with several readings that differ in meaning."""

    def __init__(self, readings: list[Meaning], where: Place) -> None:
        self.readings, self._where = readings, where
        options = "\n".join(f"  ({number}) {paraphrase(each)}" for number, each in enumerate(readings, 1))
        super().__init__("This can be read in more than one way.", f"{options}\nWhich do you mean?", where)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Ambiguous, (self.readings, self._where)


class Tree(NamedTuple):
    cost: float
    sentence: Sentence
    words: list[Word]
    """Each with its role."""
    is_strained: bool


@cache
def _parser() -> Parser:
    return Parser(
        Path(builder.__file__).with_name("english.lark"), "sentence", PAIRS, anywhere=("LINK", "COMMA", "TURN")
    )


def read_sentence(sentence: str, hints: Hints | None = None) -> Meaning:
    """The meaning of one tidy sentence."""
    check_time()
    hints, text = hints or Hints(), sentence.rstrip(".!? ")
    if bare := _BARE_QUESTION.fullmatch(text):
        text, hints = bare[1] or bare[2] or bare[3], hints._replace(use=Use.QUESTION, literal=True)
    elif sentence.endswith("?") and (found := _INDIRECT_QUESTION.fullmatch(text)):
        text = found["claim"] or found["tagged"] or f"What is {found['value']}"
        hints = hints._replace(use=Use.QUESTION, literal=True)
    elif hints.use is None and sentence.endswith("?"):
        hints = hints._replace(use=Use.QUESTION)
    if sentence[: len(text) + 1].lower().endswith((" a.m.", " p.m.", " etc.")):
        text += "."
    try:
        return _known_question(_meaning(text, hints), text, hints)
    except RecursionError:
        raise LimitExceeded("This sentence has too many phrases inside each other.", "Split it into several.") from None
    except Unclear as doubt:
        last = doubt.last if isinstance(doubt, LeftOver) else None
        where = place(text, doubt.word, last) if doubt.word else Place(text, 1, len(text))
        meant = _rewording(text, doubt, hints)
        remedy = f'{doubt.remedy} Did you mean "{meant}"?'.strip() if meant else doubt.remedy or EXAMPLES
        error = NotUnderstood(doubt.cause, remedy, where)
        error.meant = meant
        raise error from None


def _known_question(meaning: Meaning, text: str, hints: Hints) -> Meaning:
    """A question about what no rule mentions may ask in other words about what one does."""
    if isinstance(meaning, Question) and (other := as_question_of_need(text)) and not _is_spoken_of(meaning, hints):
        with suppress(Unclear, Ambiguous):
            if isinstance(asked := _meaning(other, hints), Question) and asked.supposed:
                return asked
    return meaning


def _is_spoken_of(question: Question, hints: Hints) -> bool:
    """Of "Is a ticket required to enter?" it is not enough that entering is."""
    are_known = all(each.test or each.predicate in hints.known for each in literals_of(question))
    return are_known and not any(map(mode_of, literals_of(question)))


def _rewording(text: str, doubt: Unclear, hints: Hints) -> str | None:
    """Only a rewording that would be accepted is offered."""
    candidates = chain(doubt.rewordings, () if doubt.remedy else shortenings(text, doubt.word))
    for each in islice(candidates, _MAX_REWORDINGS):
        with suppress(AdviseeError):
            meaning = _meaning(each, hints)
            is_bare = isinstance(meaning, Facts) and not all(literal.arguments for literal in meaning.literals)
            if not is_bare and not meaning.is_guess:
                return as_sentence(each, "?" if isinstance(meaning, Question) else ".")
    return None


def _parses(text: str, hints: Hints) -> tuple[list[Word], list[Parse]]:
    words = read_words(text)
    if not words:
        raise Unclear("There is nothing to read here.")
    if len(words) > 2 and all(map(_is_nonsense, words)):
        raise Unclear("I know none of these words.")
    possible = roles(words, hints.use is Use.QUESTION, hints.names, hints.known)
    refuse_vague_words(text, words, {place for place, each in enumerate(possible) if is_aside(each)})
    # Where a relative clause attaches is judged only on the tree, so the likeliest way may be far down the list.
    is_open = any(role in DISCOUNTED for each in possible for role, _ in each)
    parses = _parser().parses(tuple(possible), 4 * PATHS if is_open else PATHS)
    if isinstance(parses, int):
        raise no_parse(text, words, parses)
    return words, parses


class SyntaxTrees:
    """The syntax trees of a sentence, cheapest first. Each is built only when it could be the next."""

    def __init__(self, text: str, hints: Hints) -> None:
        self._words, parses = _parses(text, hints)
        self.are_several = len(parses) > 1
        self._waiting, self._built = parses[::-1], list[Tree]()
        # Only after a relative clause or a list can a tree cost less than its parse.
        is_plain = all(DISCOUNTED.isdisjoint(each.steps) for each in parses)
        self._discount = 0 if is_plain else GREATEST_DISCOUNT

    def next(self, limit: float) -> Tree | None:
        limit = min(limit, _GIBBERISH * len(self._words) + 3)
        while self._waiting and self._waiting[-1].cost - self._discount <= min([limit, *(t.cost for t in self._built)]):
            self._built.append(self._tree(self._waiting.pop()))
        self._built.sort(key=lambda each: each.cost)
        return self._built.pop(0) if self._built and self._built[0].cost <= limit else None

    def _tree(self, parse: Parse) -> Tree:
        chosen, build = (each for each in parse.steps if type(each) is str), builder.Builder()
        cast = [word._replace(role=role) for word, role in zip(self._words, chosen, strict=True)]
        tree = _parser().tree(parse, (word for word in cast if word.role != ASIDE), build)
        rules = _parser().rules_in(parse)
        is_doubtful = build.cost >= _FAR_FETCHED or is_strained(cast, rules, build.is_loose)
        is_doubtful = is_doubtful or is_knotted(cast, rules, parse.cost, build.cost)
        return Tree(parse.cost + build.cost, tree, cast, is_doubtful)


def _meaning(text: str, hints: Hints) -> Meaning:
    if hints.use is None and text.partition(" ")[0].lower() in ("who", "what", "which", "whom"):
        hints = hints._replace(use=Use.QUESTION)
    trees, limit = SyntaxTrees(text, hints), inf
    scored: list[tuple[float, Meaning, Word | None]] = []
    failures: list[Unclear] = []
    first_cost = inf
    while tree := trees.next(limit):
        if first_cost == inf and (full := in_full(text, tree.words, hints.use in (Use.FACT, Use.QUESTION))):
            with suppress(Unclear):
                return _meaning(full, hints)
        first_cost = min(first_cost, tree.cost)
        try:
            for meaning, fork in list(_readings(tree, text, hints, ())):
                familiar = _familiarity(meaning, hints) if hints.known and not fork and trees.are_several else 0
                is_forced = len(tree.words) > SHORT and tree.cost > first_cost + _FORCED
                is_guess = meaning.is_guess or tree.is_strained or is_forced
                scored.append((tree.cost - _FAMILIAR * familiar, replace(meaning, is_guess=is_guess), fork))
            limit = min(cost for cost, _, _ in scored) + _TIE + (_FAMILIAR if hints.known else 0)
        except InOtherWords as other:
            if not scored:
                return _meaning(other.text, hints)
        except Unclear as failure:
            failures.append(failure)
            if not scored:  # A sentence that is unclear on its best parse is not rescued by a worse one.
                limit = min(limit, tree.cost + (_SECOND_BEST if isinstance(failure, Implausible) else 0.05))
    if not scored:
        raise next(
            (each for each in failures if not isinstance(each, Implausible)),
            failures[0] if failures else Implausible(None),
        )
    best = min(cost for cost, _, _ in scored)
    near = sorted((each for each in scored if each[0] <= best + _TIE), key=lambda each: each[0])
    if len(near) == 1:
        return near[0][1]
    tied = list({_essence(meaning): (meaning, fork) for _, meaning, fork in reversed(near)}.values())[::-1]
    if len(tied) > 1:  # Readings that are put in the same words are no choice.
        tied = list({_wording(each[0]): each for each in reversed(tied)}.values())[::-1]
    if len(tied) > 1:
        fork = next((fork for _, fork in tied if fork), None)
        raise Ambiguous([meaning for meaning, _ in tied], place(text, fork) if fork else Place(text, 1, len(text)))
    return near[0][1]


def _is_nonsense(word: Word) -> bool:
    found = entry(word.key)
    return (
        word.kind == "word"
        and len(word.key) > 3
        and word.key.isalpha()
        and not found.known
        and found.verb == word.key == found.singular
    )


def _readings(
    tree: Tree, text: str, hints: Hints, choices: tuple[int, ...], word: Word | None = None
) -> Iterator[tuple[Meaning, Word | None]]:
    try:
        yield interpret(tree.sentence, tree.words, text, hints, choices), word
    except Fork as fork:
        if 2 ** len(choices) >= _MAX_READINGS:
            remedy = "Use brackets and names, or shorter sentences."
            raise Unclear("This can be read in many ways.", remedy, fork.word) from None
        for choice in range(fork.count):
            yield from _readings(tree, text, hints, (*choices, choice), word or fork.word)


def _wording(meaning: Meaning) -> tuple[str, ...]:
    """Its words, wherever an adverb stands between two links."""
    clauses = re.split(r"(\. | if | unless | and | or )", paraphrase(meaning).rstrip("."))
    return tuple(" ".join(sorted(each.split(), key=lambda word: word.endswith("ly"))) for each in clauses)


def _essence(meaning: Meaning) -> object:
    if isinstance(meaning, Advice):
        return signature(meaning)
    return frozenset(meaning.literals) if isinstance(meaning, Facts) else replace(meaning, usage={})


def literals_of(meaning: Meaning) -> list[Literal]:
    if isinstance(meaning, Advice):
        return [literal for rule in meaning.rules for literal in rule.literals()]
    if isinstance(meaning, Question):
        return [*(literal for branch in meaning.yes for literal in branch), *meaning.supposed]
    return list(getattr(meaning, "literals", ()))


def _familiarity(meaning: Meaning, hints: Hints) -> float:
    """1 if all that it says has been said before, and less if only the things have been named."""
    literals = literals_of(meaning)
    terms = subterms(
        [*(term for literal in literals for term in literal.arguments), getattr(meaning, "quantity", None) or 0]
    )
    things = [term for term in terms if type(term) is str and not is_now(term)]
    if not all(each in hints.known for each in things):
        return 0
    if all(each.test or each.predicate in hints.known for each in literals):
        return 1
    return 0.7 if any(" " in each for each in things) else 0
