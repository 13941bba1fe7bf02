"""Reading a rule or a formula from one sentence."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedToken
from lark.lexer import Lexer

from ...kb.errors import LimitExceeded, NotUnderstood
from ...kb.revision.base import Base
from ...kb.revision.class_rules import ClassRule
from ...kb.revision.formulas import TRUE, Formula, all_of, any_of
from ...kb.revision.points import LabelledPoints
from ..parse.grouping import OPENERS, Link, settled
from .conditions import ConditionReader, Lexicon, lexicon_of
from .scanning import LineCursor, Phrases

MAX_SENTENCE = 1_000_000

_JOINTS = Phrases(
    {
        "if|when|whenever|where|provided|provided that|as long as|so long as|because|since": "_IF",
        "then|=>|->|⇒|→": "_THEN",
        "unless|except if|except when|except where|but not if|but not when": "_UNLESS",
        "and|but|&|&&|and also|while": "_AND",
        "or|or if|or when": "_OR",
        "not|never|do not|dont|it is not true that|it is not the case that": "NOT",
        "(": "_OPEN",
        ")": "_CLOSE",
        ",|;": "comma",
        "either|both|always|in every case|in all cases|please|actually|i think|i think that": "filler",
    }
)
_LISTS = Phrases(
    {
        f"{count} of {these}{hold}:": count.replace("at least one", "any")
        for count in ("all", "any", "at least one", "none")
        for these in ("these", "the following")
        for hold in ("", " hold", " holds", " are true", " is true")
    }
)
_SHAPE = "A rule reads: If the colour is red and the size is not small then the class is sell."


class _Scanned(Lexer):
    """Lark's way in for tokens that are already made."""

    def __init__(self, *_: Any) -> None: ...

    def lex(self, tokens: Any) -> Iterator[Token]:  # pyright: ignore[reportIncompatibleMethodOverride]
        return iter(tokens)


class _Meaning(Transformer):
    some = staticmethod(lambda parts: any_of(parts) if len(parts) > 1 else parts[0])
    any = all = staticmethod(lambda parts: all_of(parts) if len(parts) > 1 else parts[0])
    body = head = staticmethod(lambda parts: parts[0])
    exception = staticmethod(lambda parts: ~parts[0])
    body_first = staticmethod(lambda parts: (all_of([parts[0], *parts[2:]]), parts[1]))
    exception_between = staticmethod(lambda parts: (parts[0] & parts[1], parts[2]))
    head_first = staticmethod(lambda parts: (all_of(parts[1:]), parts[0]))
    head_only = head_first

    @staticmethod
    def one(parts: list[Any]) -> Formula:
        return ~parts[1] if len(parts) == 2 else parts[0].value if isinstance(parts[0], Token) else parts[0]


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("rules.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer=_Scanned, start=["rule", "body"], transformer=_Meaning())


def _scan(reader: ConditionReader, wants_rule: bool) -> list[Token]:
    sentence, tokens = reader.sentence, []
    concluding = wants_rule
    while not sentence.done:
        start = sentence.at
        joint = sentence.take(_JOINTS) or sentence.take(_LISTS)
        if joint is None:
            if not (found := reader.condition(concluding)):
                raise reader.refusal(concluding)
            tokens.append(_token("CONCLUSION" if found[1] else "CONDITION", start, sentence.at, found[0]))
        elif joint != "filler":
            concluding = joint == "_THEN" or (concluding and joint not in ("_IF", "_UNLESS"))
            tokens.append(_token(joint, start, sentence.at, TRUE))
    return _without_commas(_without_lists(tokens))


def _without_lists(tokens: list[Token]) -> list[Token]:
    """ "Any of these: (A) (B)", which a list of bullets comes down to, is "((A) or (B))"."""
    kept, lists, depth = [], [], 0
    for at, token in enumerate(tokens):
        if token.type in ("all", "any", "none"):
            kept += [*[token.update("NOT")] * (token.type == "none"), token.update("_OPEN")]
            lists.append((depth, "_AND" if token.type == "all" else "_OR"))
            continue
        kept.append(token)
        depth += (token.type == "_OPEN") - (token.type == "_CLOSE")
        if token.type == "_CLOSE" and lists and lists[-1][0] == depth:
            goes_on = at + 1 < len(tokens) and tokens[at + 1].type == "_OPEN"
            kept.append(token.update(lists[-1][1] if goes_on else "_CLOSE"))
            lists = lists if goes_on else lists[:-1]
    return kept


def _token(kind: str, start: int, end: int, formula: Formula) -> Token:
    token = Token(kind, "", start, end_pos=end)
    token.value = formula
    return token


def _without_commas(tokens: list[Token]) -> list[Token]:
    """A comma between conditions is the "and" or "or" that ends their list. Any other comma is a pause."""
    kept, joints, coming = [], ["_AND"], None
    for token in reversed(tokens):
        if token.type == "comma":
            if coming == "CONDITION" and kept[-1].type in ("CONDITION", "NOT", "_OPEN"):
                kept.append(token.update(joints[-1]))
            continue
        if token.type == "_CLOSE":
            joints.append("_AND")
        elif token.type == "_OPEN" and len(joints) > 1:
            joints.pop()
        elif token.type in ("_AND", "_OR", "_IF", "_THEN", "_UNLESS", "CONCLUSION"):
            joints[-1] = "_OR" if token.type == "_OR" else "_AND"
        coming = token.type if token.type in ("CONDITION", "CONCLUSION") else coming
        kept.append(token)
    return kept[::-1]


@dataclass
class _List:
    """Parts that are joined by "and" and "or", within one pair of brackets. Its ends are places among the words."""

    start: int
    end: int = 0
    links: list[Token] = field(default_factory=list)


def _group(sentence: LineCursor, tokens: list[Token]) -> None:
    """Mark each "and" that binds less tightly than "or"."""
    lists, finished, previous = [_List(0)], [], ""
    for token in tokens:
        kind, start = token.type, token.start_pos or 0
        if kind in ("_AND", "_OR"):
            lists[-1].links.append(token)
        elif kind == "_CLOSE" and len(lists) > 1:
            finished.append(lists.pop())
        elif kind in ("CONDITION", "CONCLUSION", "NOT", "_OPEN") and previous not in ("_AND", "_OR", "NOT"):
            finished.append(lists.pop())
            lists.append(_List(start))
        if kind == "_OPEN":
            lists.append(_List(start))
        elif kind in ("CONDITION", "CONCLUSION", "_CLOSE"):
            lists[-1].end = token.end_pos or 0
        previous = kind
    for each in (*finished, *lists):
        if len({link.type for link in each.links}) > 1 and each.end > (each.links[-1].end_pos or 0):
            start, end = sentence.tokens[each.start].start, sentence.tokens[each.end - 1].end
            if settled(sentence.text, start, end, [_link(sentence, link) for link in each.links]) == "and":
                for link in each.links:
                    link.type = link.type.replace("_AND", "_LOOSE_AND")


def _link(sentence: LineCursor, token: Token) -> Link:
    keys, start, end = sentence.keys, token.start_pos or 0, token.end_pos or 0
    paused = keys[start - 1] in (",", ";")
    is_marked = keys[start] != "," and (paused or keys[end] in OPENERS or keys[end - 1] in ("if", "when"))
    name = "or" if token.type == "_OR" else "and"
    return Link(name, is_marked, sentence.tokens[start - 1 - paused].end, sentence.tokens[end].start)


def _parse(reader: ConditionReader, start: str) -> Any:
    sentence = reader.sentence
    tokens = _scan(reader, start == "rule")
    if not sentence.earlier and any(token.type == "_OR" for token in tokens):
        _group(sentence, tokens)
    try:
        return _parser().parse(tokens, start)  # pyright: ignore[reportArgumentType]
    except UnexpectedToken as error:
        found, kinds = error.token.type, [token.type for token in tokens]
        at = len(sentence.keys) if found == "$END" else error.token.start_pos or 0
        if kinds.count("_OPEN") != kinds.count("_CLOSE"):
            cause = "The brackets do not match."
        elif start == "rule" and "CONCLUSION" not in kinds:
            cause = "The rule does not say what the class is."
        elif found == "CONCLUSION":
            cause = "The class belongs in the conclusion, not among the conditions."
        elif found == "CONDITION" and "CONCLUSION" in error.expected and "_AND" not in error.expected:
            cause = 'A rule concludes a class, and its conditions follow "if".'
        else:
            cause = "The sentence stops short." if found == "$END" else f'"{sentence.words(at, at + 3)}" does not fit.'
        raise sentence.placed(NotUnderstood(cause, _SHAPE), at) from None


def sentence_of(text: str, earlier: bool = False) -> LineCursor:
    if len(text) > MAX_SENTENCE:
        raise LimitExceeded(f"A sentence is longer than {MAX_SENTENCE:,} characters.", "Split it into several rules.")
    return LineCursor(text, earlier)


def read_rule(
    sentence: LineCursor, lexicon: Lexicon, table: LabelledPoints | None, groups: Mapping[int, Formula]
) -> tuple[Formula, frozenset[str]]:
    """The body and the head of the rule in the rest of the sentence."""
    reader = ConditionReader(sentence, lexicon, table, groups)
    body, head = _parse(reader, "rule")
    return body, reader.classes(head)


def read_formula(
    sentence: LineCursor, lexicon: Lexicon, table: LabelledPoints | None, groups: Mapping[int, Formula]
) -> Formula:
    return _parse(ConditionReader(sentence, lexicon, table, groups), "body")


def parse_feedback(text: str, base: Base) -> ClassRule:
    """A rule as a user types it. A feature, value or class that the base lacks is refused with the nearest one."""
    if not base.vocabulary.classes:
        raise NotUnderstood("The base has no classes yet.", "Declare them first: The class is one of keep, sell.")
    sentence = sentence_of(" ".join(text.split("\n")))
    if sentence.keys[:2] == ["no", ","]:
        sentence.at = 2
    return ClassRule(*read_rule(sentence, lexicon_of(base.vocabulary), base.table, {}), "feedback")


def concludes(text: str, base: Base) -> bool:
    """Whether the sentence is meant as a rule, not as facts about a case."""
    sentence = sentence_of(text)
    if not {"if", "when", "whenever", "then", "should", "must", "class"}.isdisjoint(sentence.keys):
        return True
    sentence.at = 2 * (sentence.keys[:2] == ["no", ","])
    tokens = _scan(ConditionReader(sentence, lexicon_of(base.vocabulary), base.table, {}), False)
    return any(token.type in ("CONCLUSION", "_IF") for token in tokens)


def parse_formula(text: str, base: Base) -> Formula:
    """Conditions alone, such as "the colour is red and the age is over 30"."""
    return read_formula(sentence_of(text), lexicon_of(base.vocabulary), base.table, {})
