"""The roles in a list of values, each with its case: "is $5 for members, $8 for guests and $10 otherwise"."""

from collections.abc import Sequence
from itertools import pairwise

from ..lexicon.amounts import Amount
from ..lexicon.entries import words
from ..lexicon.times import When
from ..lexicon.tokens import Word
from .parser import ASIDE
from .role_table import can_be

_VERBS = ("is", "are", "be", "costs", "cost")
_JOINTS = (",", "and", "or", "but")


def is_figure(word: Word) -> bool:
    return isinstance(word.value, Amount) and word.value.range.point is not None


def list_roles(all_words: Sequence[Word]) -> dict[int, str]:
    """The role of each "for" that opens a case, and of the words between two cases."""
    start = next((two.place for one, two in pairwise(all_words) if one.key in _VERBS and _is_price(two)), None)
    if start is None:
        return {}
    joints = [found for each in all_words[start + 1 :] if _is_price(each) and (found := _joint_before(each, all_words))]
    starts = [start, *(each[-1].place + 1 for each in joints)]
    stops = [*(each[0].place for each in joints), len(all_words)]
    openers = [_opener(all_words[begin:end]) for begin, end in zip(starts, stops, strict=True)]
    found = {each.place: "FOR_CASE" for each in openers if each and each.key in ("for", "on")}
    found |= {each.place: "CASE_TIME" for each in openers if each and each.value}
    has_step = any(each[-1].key == "to" for each in joints)
    if not joints or not all(openers[1:]) or not (found or has_step):
        return {}
    for number, joint in enumerate(joints):
        # A first value with no case of its own gives way to the others.
        link = joint[1] if joint[1:] else joint[0]
        found |= {each.place: ASIDE for each in joint}
        found[link.place] = "TURN" if openers[number] else "OR_AFTER_COMMA"
    return found


def _is_price(word: Word) -> bool:
    return is_figure(word) or word.key == "free"


def _joint_before(figure: Word, all_words: Sequence[Word]) -> Sequence[Word]:
    before = all_words[: figure.place]
    match [each.key for each in before[-3:]]:
        case [",", step, "to"] if step in words("steps to a value"):
            return before[-3:]
        case [*_, ",", link] if link in _JOINTS:
            return before[-2:]
        case [*_, link] if link in _JOINTS:
            return before[-1:]
    return ()


def _opener(case: Sequence[Word]) -> Word | None:
    """The word after a value that says when it holds. "For the first $500" names a band, and "for 3 days" a length."""
    for word, after in zip(case, (*case[1:], None), strict=True):
        if can_be(word.key, "CONNECTIVE") or word.key == "otherwise":
            return word
        if isinstance(word.value, When) and word.value.marked and after is None:
            return word
        if word.key in ("for", "on"):
            return word if after and after.key not in ("the", "anything") and not after.value else None
    return None


def opens_case(before: list[Word], after: list[Word]) -> bool:
    """Whether the next word is the "$30" of "$20 if …, $30 if …"."""
    is_guarded = len(after) > 1 and (can_be(after[1].key, "CONNECTIVE") or after[1].key == "otherwise")
    is_a_twin = (
        after[2:]
        and after[0].value
        and before[4:]
        and any(  # "… and 45% of the price when …"
            one.key == "is" and two.value and three.key == after[1].key and three.key in ("of", "after", "before")
            for one, two, three in zip(before[:6], before[1:], before[2:], strict=False)
        )
    )
    is_guarded = is_guarded or (is_a_twin and any(can_be(each.key, "CONNECTIVE") for each in after))
    starts = [each.place for each in before if can_be(each.key, "CONNECTIVE")] if is_guarded else []
    follows_value = any(place > 1 and before[place - 2].key == "is" for place in starts)
    return bool(starts) and (bool(after[0].value) or follows_value)
