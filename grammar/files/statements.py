"""The statements that a policy file can hold, read one line at a time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from ...kb.errors import AdviseeError, LimitExceeded, NotUnderstood, Place
from ...kb.logic.expressions import INTERNAL
from ...kb.logic.matching import substituted
from ...kb.logic.predicates import AMOUNT, EXISTS, OTHER, SHOULD, in_mode, is_now, kind_named, mode_of, noun_of
from ...kb.logic.ranges import Range
from ...kb.logic.rules import MEASURE, Conflict, Literal, Rule, Variable, subterms, variables
from ...kb.logic.units import TEXT
from ..lexicon.entries import words
from ..lexicon.tokens import read_words, sentences, tidy
from ..meaning.meanings import Advice, Facts, Hints, Meaning, OneOf, advice_of, joined_advice
from ..meaning.openings import without_label, without_opening
from ..meaning.reader import Ambiguous, literals_of, read_sentence
from ..meaning.requests import Request, corrected_requests, read_request, rule_number
from ..meaning.scope import Use
from ..meaning.synonyms import Synonym
from ..meaning.usage import Usage
from ..parse.role_table import can_be
from ..parse.strain import SHORT
from ..prudens import read_condition
from ..write.phrasing import sentence
from ..write.writer import paraphrase, signature, write_advice
from .blocks import read_block, without_comment
from .decision_tables import table_file
from .plain_rules import read_plain_rule
from .shapes import read_by_shape

LONGEST_LINE = 2_000_000
SET_ASIDE = "Set aside: "
"""Opens a line from an earlier format that has no reading now. It keeps its number, and decides nothing."""

_LONG = 18
"""Up to this many words, an "if" leaves little doubt where a phrase belongs."""
_RULE_NUMBER = re.compile(r"(?i)\brules? (\d+|one|two|three)\b")


class Slip(NotUnderstood):
    """A sentence that parses as advice, but is likelier to be a request."""

    def __init__(self, cause: str, remedy: str, text: str, meant: str | None = None) -> None:
        super().__init__(cause, remedy, Place(text, 1, len(text)))
        self.meant = meant


class Ranking(NamedTuple):
    winner: int
    loser: int


class Lock(NamedTuple):
    number: int


class Unlock(NamedTuple):
    """Makes a firm rule an ordinary one."""

    number: int


class Forgotten(NamedTuple):
    """Keeps a number from being given out again."""

    number: int


class Conflicts(NamedTuple):
    pairs: tuple[Conflict, ...]
    usage: Usage
    categories: frozenset[tuple[str, str]] = frozenset()


class Invariant(NamedTuple):
    """Wherever the body of one of the rules holds, its head must hold, or with `never` must not."""

    rules: tuple[Rule, ...]
    never: bool
    text: str
    usage: Usage
    kept: bool = False
    """It stands in the file."""


class Means(NamedTuple):
    synonym: Synonym
    usage: Usage


@dataclass(frozen=True, eq=False)
class Piece:
    """One piece of advice."""

    label: int | None
    text: str
    advice: Advice

    table: str | None = None
    """The file that holds its table."""

    @cached_property
    def predicates(self) -> set[str]:
        required = (
            literal for case in self.advice.cases for each in case.requirements for part in each.met for literal in part
        )
        rules = (*self.advice.rules, *self.advice.members)
        return {literal.predicate for literal in (*required, *(each for rule in rules for each in rule.literals()))}

    @cached_property
    def given(self) -> list[Literal]:
        heads = (rule.head for rule in self.advice.rules if rule.head.predicate not in INTERNAL)
        amounts = [term for head in heads for term in head.arguments if type(term) is Range]
        return [*self.advice.implied, *(Literal(AMOUNT, (term,)) for term in amounts)]


Statement = Piece | Facts | Ranking | Lock | Unlock | Forgotten | Conflicts | Invariant | Means
NO_ADVICE = Advice(())


def refuse_long_line(line: str) -> None:
    if len(line) > LONGEST_LINE:
        raise LimitExceeded(f"A line has over {LONGEST_LINE:,} characters.", "Put each sentence on its own line.")


def line_parts(line: str) -> tuple[str, int | None]:
    """What a line says, and its number."""
    return without_label(without_comment(tidy(line)).removeprefix("- ").removeprefix("* "))


def read_paragraph(paragraph: str) -> tuple[Statement, ...]:
    """A numbered line is one piece of advice, however many sentences it has. So is a block."""
    line, *rest = paragraph.split("\n")
    refuse_long_line(line)
    text, label = line_parts(line)
    if text.startswith(SET_ASIDE):
        return (Piece(label, text, NO_ADVICE),)
    if text.endswith(":"):
        return (Piece(label, "\n".join([text, *rest]).rstrip(), read_block(without_opening(text)[0], rest)),)
    if file := table_file(text):
        return (Piece(label, text, NO_ADVICE, file),)
    if label is not None:
        return (Piece(label, text, read_advice(text)),)
    return tuple(map(read_statement, sentences(text)))


def read_advice(text: str, hints: Hints | None = None) -> Advice:
    if hints is None and (plain := read_plain_rule(text)):
        return plain
    parts, quick, hints = [], hints is None, (hints or Hints())._replace(use=Use.CONCLUSION)
    for said in list(sentences(text)) or [""]:
        said = without_opening(said)[0]
        found = (quick and read_by_shape(said, Use.CONCLUSION)) or read_sentence(said, hints)
        if not isinstance(found, Advice):
            raise NotUnderstood(
                "A numbered line has to be advice.", 'Write it like "3. Ring if my boss calls."', Place(text)
            )
        refuse_slip(said, found)
        parts.append(found)
    return joined_advice(parts)


def refuse_slip(text: str, meaning: Meaning) -> None:
    """A request, or a request with a typo, must not become a rule. Nor can a rule speak of rules."""
    about_rules = _RULE_NUMBER.search(text) and any(
        _RULE_NUMBER.search(noun_of(term)) for each in literals_of(meaning) for term in subterms(each.arguments)
    )
    is_bare = not isinstance(meaning, Advice) or meaning.is_unconditional
    if (about_rules or is_bare) and (meant := next(corrected_requests(text), None)):
        raise Slip(
            "This looks like a request with a typo.",
            f'Did you mean "{sentence(meant.rstrip(".!"), "" if meant.endswith("?") else ".")}"?',
            text,
            meant,
        )
    if about_rules:
        remedy = 'Say, for one, "Change rule 2 to …", "Forget rule 2.", "Rule 1 beats rule 2." or "Help."'
        raise Slip("I cannot do that with a rule.", remedy, text)
    if type(meaning) is Facts and text[:4].lower() == "not " and text.split()[1] in words("prepositions"):
        raise NotUnderstood("This is only part of a sentence.", 'Say it in full, or add it with "unless".', Place(text))


def canonical(advice: Advice, typed: str = "") -> str:
    """The text to save: the first wording that reads back as the very same rules."""
    for text in (write_advice(advice), typed, write_advice(advice, careful=True)):
        if _reads_back(text, advice):
            return sentence(text.rstrip(".!"))
    raise NotUnderstood(
        f'I read this as "{paraphrase(advice)}", but cannot save it so that it is sure to read back the same.',
        "Say it in a shorter sentence, with names in place of pronouns.",
    )


def is_sure(advice: Advice, typed: str) -> bool:
    """Advice that cannot be put into Advisee's own words and read back usually has a phrase attached wrongly."""
    if advice.is_guess:
        return False
    # The writer has no exact words for "another" and "during".
    if any(each.predicate in (OTHER, EXISTS) for rule in advice.rules for each in rule.literals()):
        return True
    keys = [word.key for word in read_words(typed.rstrip(".!"))]
    is_plain = any(can_be(key, "CONNECTIVE") for key in keys) and len(keys) <= _LONG
    if is_plain or words("prepositions").isdisjoint(keys):
        return len(keys) <= SHORT or _is_english(write_advice(advice))
    return any(_reads_back(write_advice(advice, careful=each), advice) for each in (False, True))


def _is_english(text: str) -> bool:
    try:
        return not read_advice(text).is_guess
    except Ambiguous:
        return True
    except AdviseeError:
        return False


def _reads_back(text: str, advice: Advice) -> bool:
    try:
        return bool(text) and without_comment(text) == text and signature(read_advice(text)) == signature(advice)
    except AdviseeError:
        return False


def is_plain_figure(meaning: Meaning) -> bool:
    """ "The cap is $250,000.": a fact in a dialogue, and a default in a file."""
    return isinstance(meaning, Facts) and all(
        each.predicate == MEASURE
        and each.range.unit != TEXT
        and noun_of(each.arguments[0])
        and not is_now(each.arguments[0])
        and (each.range.point is not None or len(each.range.thresholds) == 2)
        for each in meaning.literals
    )


# In a file these are commands like any other.
_ALSO_ADVICE = {"show_rule", "preview", "show_change", "find_changes", "find_decisions", "run_examples"} | {
    f"{verb}_example" for verb in ("keep", "open", "update", "forget")
}


def read_statement(said: str) -> Statement:
    text = without_opening(said)[0]
    if plain := read_plain_rule(text):
        return Piece(None, said, plain)
    request = read_request(text)
    if request is not None and (found := declared(request)):
        return found
    is_request = request and request.name not in _ALSO_ADVICE
    meaning = None if is_request else read_by_shape(text, None) or read_sentence(text)
    if meaning:
        refuse_slip(text, meaning)
    if isinstance(meaning, Advice):
        return Piece(None, said, meaning)
    if meaning and is_plain_figure(meaning):
        advice = read_advice(text)
        return Piece(None, said, replace(advice, cases=tuple(replace(each, default=True) for each in advice.cases)))
    if isinstance(meaning, Facts | OneOf):
        return meaning if isinstance(meaning, Facts) else one_at_most(meaning)
    cause = "A policy file holds advice, standing facts, priorities and checks, but not this."
    remedy = 'Say it in a chat or a script; name rules by number, as in "Rule 1 beats rule 2."'
    raise NotUnderstood(cause, remedy, Place(text, 1, len(text)))


def one_at_most(values: OneOf) -> Conflicts:
    """Values of a category exclude each other by themselves."""
    rivals = [
        each
        for each in values.literals
        if not each.test and (noun_of(each.arguments[0]), kind_named(each)) not in values.categories
    ]
    return Conflicts(tuple(Conflict(*pair) for pair in combinations(rivals, 2)), values.usage, values.categories)


def declared(request: Request) -> Statement | None:
    """The statement that a request amounts to, if it is one that can be saved as it is."""
    parts = request.parts
    numbers = [rule_number(parts.get(name, "")) for name in ("winner", "loser", "rule", "number")]
    match request.name, numbers:
        case "rank", [int(winner), int(loser), _, _]:
            return Ranking(winner, loser)
        case "lock", [_, _, int(number), _]:
            return Lock(number)
        case "forgotten", [_, _, _, int(number)]:
            return Forgotten(number)
        case "remember", _:
            found = read_sentence(parts["what"], Hints(use=Use.FACT))
            return found if isinstance(found, Facts) else None
        case "unlocked", [_, _, int(number), _]:
            return Unlock(number)
        case "conflict", _:
            start = (
                f"{parts['start']} may " if "start" in parts else f"{parts['being']} is " if "being" in parts else ""
            )
            return _conflicts(
                [start + (parts[side] if start else _unquoted(parts[side])) for side in ("left", "right")]
            )
        case "synonym", _:
            (phrase, usage), (meant, more) = (_conclusion(_unquoted(parts[side])) for side in ("old", "new"))
            plain = (in_mode(each, SHOULD) if mode_of(each) else each.atom for each in (phrase, meant))
            return Means(Synonym(*plain), more | usage)
        case (("invariant" | "keep_invariant"), _) if parts:
            return read_invariant(*parts.values())._replace(kept=True)
    return None


def read_invariant(text: str) -> Invariant:
    if not re.search(r"\b(never|always)\b", text, re.IGNORECASE):
        raise NotUnderstood(
            'A check needs "never" or "always".', 'Say it like "you never ring when I am asleep".', Place(text)
        )
    never = bool(re.search(r"\bnever\b", text, re.IGNORECASE))
    try:
        advice = read_advice(re.sub(r"\b(never|always)\b", "always", text, count=1, flags=re.IGNORECASE))
    except NotUnderstood:
        if (advice := _claimed_comparison(text)) is None:
            raise
    return Invariant(advice.rules, never, f"Check that {text}.", advice.usage)


def _claimed_comparison(text: str) -> Advice | None:
    """ "The fee never exceeds the price plus $5" is nothing that advice could conclude, but it could be a condition."""
    claim, *conditions = re.split(r",? (?:when|if) ", re.sub(r"\b(never|always) ", "", text, count=1), maxsplit=1)
    try:
        alone, whole = (read_advice(f"Stop if {' and '.join(each)}.") for each in ([claim], [claim, *conditions]))
    except NotUnderstood:
        return None
    tests = [each for rule in alone.rules for each in rule.body if each.test]
    if len(tests) != 1 or not all(tests[0] in rule.body for rule in whole.rules):
        return None
    rules = (Rule("", tuple(each for each in rule.body if each != tests[0]), tests[0]) for rule in whole.rules)
    return advice_of(rules, whole.usage)


def _unquoted(text: str) -> str:
    return re.sub(r'^"([^"]+)"$', r"\1", text)


def _conclusion(clause: str) -> tuple[Literal, Usage]:
    if re.fullmatch("`[^`]+`", clause) and isinstance(symbolic := read_condition(clause.strip("`")), Literal):
        return symbolic, {}
    advice = read_advice(clause)
    first = advice.rules[0]
    if len(advice.rules) > 1 or first.exceptions or not all(map(kind_named, first.body)):
        raise NotUnderstood(
            "Each side has to be one plain conclusion.", 'Try "Never both ring and vibrate."', Place(clause)
        )
    names = {variable: Variable(f"something{place}") for place, variable in enumerate(variables(first.head.arguments))}
    return substituted(first.head, names) if first.body else first.head, advice.usage


def _conflicts(clauses: Sequence[str]) -> Conflicts:
    (left, usage), (right, more) = map(_conclusion, clauses)
    return Conflicts((Conflict(left, right),), usage | more)
