"""Changing a rule in place. It keeps its number, its priorities and its lock."""

import re
from dataclasses import replace

from ...grammar.files.document import Document
from ...grammar.files.statements import canonical, read_advice, read_paragraph
from ...grammar.lexicon.amounts import Amount
from ...grammar.lexicon.times import When
from ...grammar.lexicon.tokens import Word, read_words, sentences
from ...grammar.meaning.meanings import Advice
from ...grammar.meaning.openings import without_opening
from ...grammar.meaning.requests import Request
from ...kb.errors import AdviseeError, NotUnderstood
from ...kb.logic.expressions import INTERNAL
from ...kb.logic.predicates import SHOULD, in_mode, kind_named, mode_of
from ...kb.logic.rules import Literal
from ...kb.logic.units import conversion
from . import foresight, notices
from .advising import change_policy, read_back
from .references import find_rule
from .turn import Turn


def change(turn: Turn, number: int, advice: Advice, typed: str, words: str) -> str:
    before = turn.document
    old, text = before.pieces[number].text, typed if "\n" in typed else canonical(advice, typed)
    if text == old:
        return f"Rule {number} says that already."
    notices.refuse_other_units(turn, [each for rule in advice.rules for each in rule.literals()], advice.usage)
    after = before.replacing(number, text)
    lines = [
        f"Rule {number} is now: {text}",
        f'It was: "{old}"',
        *read_back(turn, after, number),
        *notices.on_advice(turn, advice, typed),
    ]
    if before.is_firm(number) and not after.is_firm(number):
        lines.append("It is no longer firm.")
    lines += foresight.effects_of_change(turn, after, str(number))
    change_policy(turn, words, after)
    return "\n".join(lines)


def change_rule(turn: Turn, request: Request, words: str) -> str:
    """ "Change rule 3 to …", with a whole sentence or just another figure."""
    number, said = find_rule(turn, request.parts["rule"]), request.parts["what"]
    said = said[1:-1] if re.fullmatch(r'"[^"]+"', said) else said
    new = read_words(said.rstrip("."))
    if len(new) == 1 and isinstance(new[0].value, Amount | When):
        return _reworded(turn, number, _with_figure(turn.document, number, new[0]), words)
    return change(turn, number, read_advice(said, turn.hints), said, words)


def change_part(turn: Turn, request: Request, words: str) -> str:
    """ "In rule 3, change 14 days to 30 days." """
    number = find_rule(turn, request.parts["rule"])
    old, new = (request.parts[each].strip('"') for each in ("old", "new"))
    text = turn.document.pieces[number].text
    places = list(re.finditer(rf"(?<![\w.,]){re.escape(old)}(?!\w|[.,]\d)", text, re.IGNORECASE))
    if not places and len(figure := read_words(new)) == 1 and figure[0].value and not re.search(r"\d", old):
        return _reworded(
            turn, number, _with_figure(turn.document, number, figure[0]), words
        )  # "Change the limit … to 30"
    if len(places) != 1:
        cause = f'Rule {number} has "{old}" {"more than once" if places else "nowhere"}: "{text}"'
        raise NotUnderstood(cause, f'Give more of its words, or say "Rule {number}: …" with the whole sentence.')
    return _reworded(turn, number, text[: places[0].start()] + new + text[places[0].end() :], words)


def except_rule(turn: Turn, request: Request, words: str) -> str:
    """ "Rule 2 does not apply if …" is an exception to it, and "rule 2 only applies if …" one more condition."""
    number = find_rule(turn, request.parts["rule"])
    piece, said = turn.document.pieces[number], request.parts.get("when") or request.parts["needed"]
    if "\n" in piece.text or piece.table or not piece.advice.cases:
        raise NotUnderstood(f"Rule {number} is not one sentence.", f'Say "Rule {number}: …" with all of it.')
    word, _, rest = said.partition(" ")
    is_clause = word.lower() in ("if", "when", "whenever", "while")
    changed = []
    for text in (each.rstrip(".") for each in sentences(piece.text)):
        if "needed" in request.parts:
            opening = f"{said[0].upper()}{said[1:]}, "
            start = re.match(r"(?:(?:Otherwise|By default), )?", text)
            assert start
            body = text[start.end() :]
            body = body[0].lower() + body[1:] if not _opens_with_name(piece.advice, body) else body
            changed.append(f"{start[0]}{opening.lower()[0] + opening[1:] if start[0] else opening}{body}.")
        elif is_clause and " unless " in text and ", even if" not in text:
            changed.append(f"{text}, or {rest}.")
        else:
            changed.append(f"{text}, unless {rest}." if is_clause else f"{text}, except {said.removeprefix('to ')}.")
    return _reworded(turn, number, " ".join(changed), words)


def corrected(turn: Turn, advice: Advice) -> int | None:
    """The rule that "Actually, …" corrects: the one with the same conclusion and conditions about the same things."""
    heads, subjects = _heads(advice), _subjects(advice)
    alike = {number: piece.advice for number, piece in turn.document.pieces.items() if _heads(piece.advice) == heads}
    same_way = {
        each: other for each, other in alike.items() if other.rules[0].head.positive == advice.rules[0].head.positive
    }
    found = [each for each, other in alike.items() if _subjects(other) == subjects]
    found = found or [each for each, other in same_way.items() if _subjects(other) & subjects]
    last = turn.memory.steps[-1].advice if turn.memory.steps else None
    if last in found or (not found and last in same_way):
        return last
    if len(found) > 1:
        options = "\n".join(f"  {each}. {turn.document.pieces[each].text}" for each in found[:8])
        raise NotUnderstood(
            "That could correct several rules.", f'{options}\nBegin with "Rule {found[0]}:", or leave out "Actually".'
        )
    return found[0] if found else None


def _heads(advice: Advice) -> set[object]:
    def plain(head: Literal) -> object:
        if head.test or head.predicate in INTERNAL:
            return head.predicate == "#adjustment", head.arguments[0]
        return (in_mode(head, SHOULD) if mode_of(head) else head).predicate, tuple(
            each for each in head.arguments if type(each) is str
        )

    return {plain(rule.head) for rule in advice.rules}


def _subjects(advice: Advice) -> set[object]:
    conditions = (each for rule in advice.rules for part in (rule.body, *rule.exceptions) for each in part)
    return {
        each.arguments[0] if each.test else each.atom
        for each in conditions
        if not (kind_named(each) and kind_named(each) == getattr(each.arguments[0], "name", ""))
    }


def _opens_with_name(advice: Advice, text: str) -> bool:
    word = text.partition(" ")[0].removesuffix("'s")
    return word == "I" or word in advice.usage.values()


def _reworded(turn: Turn, number: int, text: str, words: str) -> str:
    try:
        (piece,) = read_paragraph(f"{number}. {without_opening(text)[0]}")
    except AdviseeError as error:
        error.remedy = f'{error.remedy}\nRule {number} stays as it is. To rewrite it, say "Rule {number}: …".'.strip()
        raise
    return change(turn, number, replace(piece.advice), text, words)  # pyright: ignore[reportAttributeAccessIssue]


def _with_figure(document: Document, number: int, new: Word) -> str:
    """The rule with the one figure that is like the new one replaced. "More than" and the like stay."""
    text = document.pieces[number].text
    figures = [each for each in read_words(text.rstrip(".")) if _is_like(each, new)] if "\n" not in text else []
    if len(figures) != 1:
        cause = f'Rule {number} has {"several figures" if figures else "no figure"} like "{new.text}": "{text}"'
        example = figures[0].text if figures else "…"
        raise NotUnderstood(cause, f'Say "In rule {number}, change {example} to {new.text}." or "Rule {number}: …".')
    old, amount = figures[0], r"[-$€£¥₹]?\d[\d,.:]*"
    start = re.search(amount, old.text)
    is_plain = re.match(amount, new.text) and start and len(re.findall(amount, old.text)) == 1
    if is_plain and start and re.fullmatch(r"[\d,.]+", new.text):
        return text[: old.start] + re.sub(r"\d[\d,.]*", new.text, old.text) + text[old.end :]
    return text[: old.start + (start.start() if is_plain and start else 0)] + new.text + text[old.end :]


def _is_like(old: Word, new: Word) -> bool:
    if not isinstance(old.value, Amount | When) or not isinstance(new.value, Amount | When):
        return False
    return bool(old.value.range and new.value.range and conversion(new.value.range.unit, old.value.range.unit))
