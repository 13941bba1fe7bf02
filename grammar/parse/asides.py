"""Stretches that change no rule: examples, purposes, and the brackets round a condition."""

from collections.abc import Sequence
from itertools import takewhile

from ..lexicon.entries import entry, words
from ..lexicon.tokens import Word
from .parser import ASIDE
from .role_table import can_be, is_closed

_OPEN_ASIDES = ("except", "even", "or", "and", "but", "inclusive")


def bracket_roles(all_words: list[Word]) -> dict[int, str]:
    """By place: an abbreviation is a second name, examples are asides, and so are the brackets round a condition.

    What follows "regardless of" is no condition, which is all that it says.
    """
    found: dict[int, str] = {}
    opened = []
    for word in all_words:
        if word.key == "(":
            opened.append(word.place)
        elif word.key == ")" and opened:
            start = opened.pop()
            inside = all_words[start + 1 : word.place]
            if start and inside and _are_examples(inside, all_words[start - 1]):
                found |= dict.fromkeys(range(start, word.place + 1), ASIDE)
            elif start and len(inside) == 1 and (inside[0].kind == "quoted" or _is_abbreviation(inside[0], all_words)):
                found |= {start: ASIDE, start + 1: "ABBREVIATION", word.place: ASIDE}
            elif inside and (can_be(inside[0].key, "CONNECTIVE") or inside[0].key in _OPEN_ASIDES):
                is_interruption = any(each.key in words("prepositions") for each in all_words[word.place + 1 :][:1])
                found |= (
                    {} if is_interruption and can_be(inside[0].key, "CONNECTIVE") else {start: ASIDE, word.place: ASIDE}
                )
        elif word.key in ("so", "so that") and _is_purpose_of_a_rule(word, all_words):
            found |= dict.fromkeys(range(word.place - word.after_comma, len(all_words)), ASIDE)
        elif word.key == "regardless of" and word.place:
            rest = list(takewhile(lambda each: each.key != ",", all_words[word.place :]))
            if not any(can_be(each.key, "CONNECTIVE") for each in rest):
                found |= dict.fromkeys(range(word.place - word.after_comma, rest[-1].place + 1), ASIDE)
        elif word.key == "such as" and not opened and word.place:
            listed = list(takewhile(_may_be_example, all_words[word.place + 1 :]))
            last_link = max((each.place for each in listed if each.key in ("and", "or")), default=word.place)
            end = next((each.place for each in listed if each.key == "," and each.place > last_link), None)
            if listed and (
                end or listed[-1] is all_words[-1] or can_be(all_words[listed[-1].place + 1].key, "CONNECTIVE")
            ):
                found |= dict.fromkeys(range(word.place - word.after_comma, (end or listed[-1].place) + 1), ASIDE)
    return found


def opens_a_purpose(so: Word, all_words: Sequence[Word]) -> bool:
    """ "So that I can see" says what for. A comma before a bare "so" brings in a result."""
    rest = all_words[so.place + 1 :]
    has_subject = rest[1:] and any(can_be(rest[0].key, each) for each in ("PRONOUN", "DETERMINER"))
    is_plain = so.place > 1 and not any(can_be(each.key, "CONNECTIVE") or each.key == "," for each in rest)
    return bool(is_plain and (so.key == "so that" or (has_subject and not so.after_comma)))


def _is_purpose_of_a_rule(so: Word, all_words: Sequence[Word]) -> bool:
    """After a condition, a purpose is no part of what is to be done."""
    has_condition = any(can_be(each.key, "CONNECTIVE") for each in all_words[1 : so.place])
    return (has_condition or so.after_comma) and opens_a_purpose(so, all_words)


def _may_be_example(word: Word) -> bool:
    return word.key in (",", "and", "or", "a", "an", "the", "etc") or not (is_closed(word.key) or word.value)


def _are_examples(inside: Sequence[Word], before: Word) -> bool:
    if inside[0].key in words("examples") or inside[-1].key == "etc":
        return not any(can_be(each.key, "CONNECTIVE") for each in inside)
    is_list = any(each.key == "," for each in inside) and all(map(_may_be_example, inside))
    return is_list and not is_closed(before.key) and entry(inside[-1].key).plural


def _is_abbreviation(word: Word, all_words: Sequence[Word]) -> bool:
    initials = "".join(each.key[0] for each in all_words[: word.place - 1])
    letters = word.text.removesuffix("s")
    return len(letters) > 1 and letters.isupper() and letters[0].lower() in initials[-len(letters) - 3 :]
