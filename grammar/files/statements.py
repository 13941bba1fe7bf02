"""The statements that a policy file can hold, read one line at a time."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from typing import NamedTuple

from ...kb.errors import AdviseeError, LimitExceeded, NotUnderstood, Place
from ...kb.logic.matching import substituted
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Conflict, Literal, Rule, Variable, subterms, variables
from ..lexicon.tokens import sentences, tidy
from ..meaning.atoms import AMOUNT, Usage, kind_named, timed_event
from ..meaning.reader import read_sentence
from ..meaning.requests import Request, read_request, rule_number, without_label, without_opening
from ..meaning.scope import Use
from ..meaning.sentences import Advice, Facts, Hints
from ..meaning.shapes import read_by_shape
from ..meaning.shortcut import read_plain_rule
from ..prudens import read_condition
from ..write.phrasing import sentence
from ..write.writer import paraphrase, same_rules, write_rules
from .english_wording import lowered

LONGEST_LINE = 2_000_000
_COMMENT = re.compile(r'"[^"]*"|(?P<comment>^#(?!\d+ (?:beats|is locked)).*| #(?: .*|$))')


class Ranking(NamedTuple):
    winner: int
    loser: int


class Lock(NamedTuple):
    number: int


class Forgotten(NamedTuple):
    """Keeps a number from being given out again."""

    number: int


class Conflicts(NamedTuple):
    pairs: tuple[Conflict, ...]
    usage: Usage


class Invariant(NamedTuple):
    """Wherever the body of one of the rules holds, its head must hold, or with `never` must not."""

    rules: tuple[Rule, ...]
    never: bool
    text: str
    usage: Usage
    kept: bool = False
    """It stands in the file."""


@dataclass(frozen=True, eq=False)
class Piece:
    """One piece of advice."""

    label: int | None
    text: str
    advice: Advice

    @cached_property
    def rules(self) -> list[Rule]:
        return [each for rule in self.advice.rules for each in lowered(rule)]

    @cached_property
    def predicates(self) -> set[str]:
        return {literal.predicate for rule in self.rules for literal in rule.literals()}

    @cached_property
    def given(self) -> list[Literal]:
        amounts = [term for rule in self.advice.rules for term in rule.head.arguments if type(term) is Range]
        return [*self.advice.implied, *(Literal(AMOUNT, (term,)) for term in amounts)]

    @cached_property
    def awaited(self) -> set[object]:
        """What the conditions wait for, as `Hints.awaited` has it."""
        found: set[object] = set()
        for part in (part for rule in self.advice.rules for part in (rule.body, *rule.exceptions)):
            found |= {
                ("when", event.predicate) for each in part if each.test and (event := timed_event(each.arguments[0]))
            }
            found |= {each.predicate for each in part}
            kinds = [each for each in part if kind_named(each) and each.arguments[0] not in self._concluded]
            found |= {
                (kind_named(k), each.predicate)
                for k in kinds
                for each in part
                if each != k and k.arguments[0] in each.arguments
            }
        return found

    @cached_property
    def _concluded(self) -> set[object]:
        return {
            term
            for rule in self.advice.rules
            for term in subterms(rule.head.arguments)
            if rule.head.arguments[0] == term
        }


Statement = Piece | Facts | Ranking | Lock | Forgotten | Conflicts | Invariant


def refuse_long_line(line: str) -> None:
    if len(line) > LONGEST_LINE:
        raise LimitExceeded(f"A line has over {LONGEST_LINE:,} characters.", "Put each sentence on its own line.")


def without_comment(line: str) -> str:
    return _COMMENT.sub(lambda found: "" if found["comment"] else found[0], line) if "#" in line else line


@lru_cache(maxsize=300_000)
def read_line(line: str) -> tuple[Statement, ...]:
    """A numbered line is one piece of advice, however many sentences it has."""
    refuse_long_line(line)
    text, label = without_label(without_comment(tidy(line)).removeprefix("- ").removeprefix("* "))
    if label is not None:
        return (Piece(label, text, read_advice(text)),)
    return tuple(map(_statement, sentences(text)))


def read_advice(text: str) -> Advice:
    if plain := read_plain_rule(text) or (_is_one_sentence(text) and read_by_shape(text, Use.CONCLUSION)):
        return plain
    found = [read_sentence(without_opening(each)[0], Hints(use=Use.CONCLUSION)) for each in sentences(text) or [""]]
    parts = [each for each in found if isinstance(each, Advice)]
    if not parts or len(parts) < len(found):
        raise NotUnderstood(
            "A numbered line has to be advice.", 'Write it like "3. Ring if my boss calls."', Place(text)
        )
    usage = {key: value for part in reversed(parts) for key, value in part.usage.items()}
    implied = tuple(literal for part in parts for literal in part.implied)
    return Advice(tuple(rule for part in parts for rule in part.rules), usage=usage, implied=implied)


def _is_one_sentence(text: str) -> bool:
    return not re.search(r"[.?!] ", text) and without_opening(text)[0] == text


def canonical(advice: Advice, typed: str = "") -> str:
    """The text to save: the first wording that reads back as the very same rules."""
    for text in (write_rules(advice.rules, advice.usage), typed, write_rules(advice.rules, advice.usage, careful=True)):
        try:
            if text and without_comment(text) == text and same_rules(read_advice(text).rules, advice.rules):
                return sentence(text.rstrip(".!"))
        except AdviseeError:
            continue
    raise NotUnderstood(
        f'I read this as "{paraphrase(advice)}", but cannot save it so that it is sure to read back the same.',
        "Say it in a shorter sentence, with names in place of pronouns.",
    )


def _statement(said: str) -> Statement:
    if plain := read_plain_rule(said):
        return Piece(None, said, plain)
    text = without_opening(said)[0]
    request = read_request(text)
    if request is not None and (found := declared(request)):
        return found
    meaning = None if request else read_by_shape(text, None) or read_sentence(text)
    if isinstance(meaning, Advice):
        return Piece(None, said, meaning)
    if isinstance(meaning, Facts):
        return meaning
    cause = "A policy file holds advice, standing facts, priorities and checks, but not this."
    raise NotUnderstood(
        cause,
        'Say it in a chat or a script; name rules by number, as in "Rule 1 beats rule 2."',
        Place(text, 1, len(text)),
    )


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
        case "conflict", _:
            start = re.sub(r"^never$| (cannot|can't|can never)$", "", parts.get("start", ""), flags=re.IGNORECASE)
            start = (
                re.sub(r" (cannot|can't|can never) be$", " is", start)
                if start.endswith(" be")
                else start and f"{start} may"
            )
            sides = (
                re.sub(r'^"([^"]+)"$', r"\1", parts[side]) if not start else parts[side] for side in ("left", "right")
            )
            return _conflicts([f"{start} {side}".strip() for side in sides])
        case "one_of", _:
            return _conflicts([f"{parts['start']} {value}" for value in _values(parts["values"])])
        case (("invariant" | "keep_invariant"), _) if "what" in parts:
            return read_invariant(parts["what"])._replace(kept=True)
    return None


def read_invariant(text: str) -> Invariant:
    if not re.search(r"\b(never|always)\b", text, re.IGNORECASE):
        raise NotUnderstood(
            'A check needs "never" or "always".', 'Say it like "you never ring when I am asleep".', Place(text)
        )
    never = bool(re.search(r"\bnever\b", text, re.IGNORECASE))
    advice = read_advice(re.sub(r"\b(never|always)\b", "always", text, count=1, flags=re.IGNORECASE))
    return Invariant(advice.rules, never, f"Check that {text}.", advice.usage)


def _values(text: str) -> list[str]:
    return re.split(r'(?:,? (?:or|and) |, ?)(?=(?:[^"]*"[^"]*")*[^"]*$)', text)


def _conflicts(clauses: list[str]) -> Conflicts:
    heads, usage = [], {}
    for clause in clauses:
        if re.fullmatch("`[^`]+`", clause) and isinstance(symbolic := read_condition(clause.strip("`")), Literal):
            heads.append(symbolic)
            continue
        advice = read_advice(clause)
        first = advice.rules[0]
        if len(advice.rules) > 1 or first.exceptions or any(not kind_named(each) for each in first.body):
            raise NotUnderstood(
                "Each side of a conflict has to be one plain conclusion.",
                'Try "Never both ring and vibrate."',
                Place(clause),
            )
        names = {
            variable: Variable(f"something{place}") for place, variable in enumerate(variables(first.head.arguments))
        }
        heads.append(
            substituted(first.head, names) if first.body and first.body[0].predicate.startswith("_") else first.head
        )
        usage |= advice.usage
    return Conflicts(tuple(Conflict(*pair) for pair in combinations(heads, 2)), usage)
