"""Stretches that change no rule: examples, purposes, and the brackets round a condition."""

import re
from collections.abc import Sequence
from itertools import takewhile

from ...kb.logic.units import conversion
from ..lexicon.amounts import Amount
from ..lexicon.entries import entry, is_base_verb, is_inflected, is_person, words
from ..lexicon.tokens import Word
from .costs import takes
from .parser import ASIDE
from .role_table import can_be, has_a_condition, is_closed

_OPEN_ASIDES = ("except", "even", "or", "and", "but", "inclusive")
_CLAUSAL = ("CONNECTIVE", "AUXILIARY", "BE", "EXCEPT", "ONLY")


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
            if start and inside and _adds_nothing(inside, all_words[start - 1]):
                found |= dict.fromkeys(range(start, word.place + 1), ASIDE)
            elif start and len(inside) == 1 and (inside[0].kind == "quoted" or _is_abbreviation(inside[0], all_words)):
                found |= {start: ASIDE, start + 1: "ABBREVIATION", word.place: ASIDE}
                if links := _links_of_a_name(inside[0], all_words[:start]):
                    found |= dict.fromkeys(links, "MODIFIER") | {start - 1: "NAME"}
            elif inside and (can_be(inside[0].key, "CONNECTIVE") or inside[0].key in _OPEN_ASIDES):
                is_interruption = any(each.key in words("prepositions") for each in all_words[word.place + 1 :][:1])
                found |= (
                    {} if is_interruption and can_be(inside[0].key, "CONNECTIVE") else {start: ASIDE, word.place: ASIDE}
                )
        elif [each.key for each in all_words[word.place :][:4]] in ([",", "if", "any", ","], [",", "if", "any"]):
            found |= dict.fromkeys(range(word.place, word.place + 4), ASIDE)
        elif word.after_comma and _opens_an_afterthought(word, all_words):
            found |= dict.fromkeys(range(word.place - 1, len(all_words)), ASIDE)
        elif _opens_an_opinion(word, all_words):
            has_that = all_words[word.place + 2].key == "that"
            found |= dict.fromkeys(range(word.place, word.place + 2 + has_that), ASIDE)
        elif _opens_a_question(word, all_words):
            asked = takewhile(lambda each: not _ends_a_question(each, all_words), all_words[word.place + 1 :])
            found |= dict.fromkeys((word.place, *(each.place for each in asked)), "ASKED")
        elif word.key == "so that" and not word.place and (commas := [w.place for w in all_words if w.key == ","]):
            found |= dict.fromkeys(range(commas[0] + 1), ASIDE)
        elif word.key in ("so", "so that") and _is_purpose_of_a_rule(word, all_words):
            found |= dict.fromkeys(range(word.place - word.after_comma, len(all_words)), ASIDE)
        elif word.key == "or" and _ends_in_both(word, all_words):
            found |= dict.fromkeys(range(word.place - word.after_comma, word.place + 2), ASIDE)
        elif word.key == "whether" and (link := _or_not(word, all_words)):
            found |= {word.place: "CONNECTIVE", link.place: ASIDE, link.place + 1: ASIDE}
        elif _says_either_way(word, all_words):
            rest = list(takewhile(lambda each: not _ends_a_phrase(each), all_words[word.place + 3 :]))
            if word.key == "not" or len(rest) == 1 + any(can_be(each.key, "DETERMINER") for each in rest[:1]):
                found |= dict.fromkeys(range(word.place - word.after_comma, word.place + 3 + len(rest)), ASIDE)
        elif word.key == "even" and word.after_comma and _names_a_recipient(word, all_words):
            found |= dict.fromkeys(range(word.place - 1, len(all_words)), ASIDE)
        elif word.key == "regardless of" and word.place:
            rest = list(takewhile(lambda each: each.key != ",", all_words[word.place :]))
            if not has_a_condition(rest):
                found |= dict.fromkeys(range(word.place - word.after_comma, rest[-1].place + 1), ASIDE)
        elif _opens_examples(word, all_words) and not opened:
            listed = list(takewhile(_may_be_example, all_words[word.place + 1 :]))
            last_link = max((each.place for each in listed if each.key in ("and", "or")), default=word.place)
            end = next((each.place for each in listed if each.key == "," and each.place > last_link), None)
            if listed and (
                end or listed[-1] is all_words[-1] or can_be(all_words[listed[-1].place + 1].key, "CONNECTIVE")
            ):
                found |= dict.fromkeys(range(word.place - word.after_comma, (end or listed[-1].place) + 1), ASIDE)
    return found


def _ends_a_question(word: Word, all_words: Sequence[Word]) -> bool:
    """The last word of "who opened it and when" brings in no condition."""
    following = [each.key for each in all_words[word.place + 1 :][:1]]
    rest = all_words[word.place + 2 :][:1]
    is_a_command = word.key == "and" and any(map(is_base_verb, following))
    is_a_command = is_a_command and any(can_be(each.key, "DETERMINER") for each in rest)
    return word.key == "," or is_a_command or (can_be(word.key, "CONNECTIVE") and bool(following))


def _says_either_way(word: Word, all_words: Sequence[Word]) -> bool:
    """ "With or without a receipt" is no condition, and "never …, not even for guests" no exception."""
    keys = [each.key for each in all_words[word.place :][:3]]
    is_stressed = word.after_comma and keys[:2] == ["not", "even"] and keys[2:] and keys[2] in words("prepositions")
    return bool(word.place) and (keys == ["with", "or", "without"] or bool(is_stressed))


def _names_a_recipient(even: Word, all_words: Sequence[Word]) -> bool:
    """ "Never share a password, even with a manager" already covers the manager."""
    before, rest = all_words[: even.place], all_words[even.place + 1 :]
    is_taken = rest[1:] and any(takes(entry(each.key).verb, rest[0].key) for each in before[:4])
    is_a_ban = any(each.key in ("never", "not") for each in before[:2]) and not has_a_condition(all_words)
    return bool(is_taken) and is_a_ban and rest[0].key in ("with", "to") and not any(map(_ends_a_phrase, rest))


def _ends_a_phrase(word: Word) -> bool:
    return word.key in (",", "and", "but") or bool(word.value) or any(can_be(word.key, each) for each in _CLAUSAL)


def _opens_examples(word: Word, all_words: Sequence[Word]) -> bool:
    """As in "all guests, including members, must pay", but not in "$5, including tax"."""
    if word.key == "including" and word.after_comma:
        return entry(all_words[word.place - 2].key).plural and any(each.key == "," for each in all_words[word.place :])
    return word.place > 0 and (word.key == "such as" or (word.key == "like" and word.after_comma))


def _opens_an_opinion(word: Word, all_words: Sequence[Word]) -> bool:
    """The "I think" of "If it rains, I think you should close the window"."""
    if word.key != "i" or not word.after_comma or not can_be(all_words[0].key, "CONNECTIVE"):
        return False
    rest = [each.key for each in all_words[word.place + 1 :]]
    is_last_part = "," not in rest and not {"should", "must", "may"}.isdisjoint(rest)
    return is_last_part and f"i {rest[0]}" in words("openings")


def opens_a_purpose(so: Word, all_words: Sequence[Word]) -> bool:
    """ "So that I can see" says what for. A comma before a bare "so" brings in a result."""
    rest = all_words[so.place + 1 :]
    has_subject = rest[1:] and any(can_be(rest[0].key, each) for each in ("PRONOUN", "DETERMINER"))
    is_plain = so.place > 1 and not any(can_be(each.key, "CONNECTIVE") or each.key == "," for each in rest)
    return bool(is_plain and (so.key == "so that" or (has_subject and not so.after_comma)))


def _is_purpose_of_a_rule(so: Word, all_words: Sequence[Word]) -> bool:
    """After a condition, a purpose is no part of what is to be done."""
    return (has_a_condition(all_words[1 : so.place]) or so.after_comma) and opens_a_purpose(so, all_words)


def names_a_purpose(word: Word) -> bool:
    return word.text.lower() in ("in order to", "so as to")


def _opens_an_afterthought(word: Word, all_words: Sequence[Word]) -> bool:
    match word.key:
        case "especially" | "particularly":
            return _ends_plainly(word, all_words)
        case "since" | "because":  # Without a condition, the reason may be the condition.
            rest = all_words[word.place + 1 :]
            is_a_clause = any(_is_finite(each) for each in rest[1:]) and not rest[0].value
            is_a_start = word.key == "since" and any(can_be(w.key, "HAVE") for w in all_words[: word.place])
            is_a_clause = is_a_clause and not (is_a_start and any(each.key in ("was", "were") for each in rest))
            return is_a_clause and has_a_condition(all_words[: word.place]) and _ends_plainly(word, all_words)
        case "see":
            return _is_a_reference(all_words[word.place + 1 :])
        case "including":
            return _names_what_is_covered(word, all_words)
    return (
        (names_a_purpose(word) or _says_what_for(word, all_words))
        and has_a_condition(all_words[1 : word.place])
        and _ends_plainly(word, all_words)
    )


def _is_finite(word: Word) -> bool:
    return any(can_be(word.key, each) for each in ("AUXILIARY", "BE", "HAVE"))


def _says_what_for(to: Word, all_words: Sequence[Word]) -> bool:
    """As ", to keep the fish alive" does, unless it goes on with an earlier "to"."""
    verb = all_words[to.place + 1].key if to.key == "to" and all_words[to.place + 2 :] else ""
    return verb in words("verbs of purpose") and not any(each.key == "to" for each in all_words[: to.place])


def _names_what_is_covered(including: Word, all_words: Sequence[Word]) -> bool:
    """ "…, including from a van" adds no case. "$5, including tax" says what the figure is."""
    rest = all_words[including.place + 1 :]
    is_a_case = rest[1:] and (rest[0].key in words("prepositions") or rest[0].key == "those")
    is_of_all = any(re.fullmatch("all|(any|every)(one|body)", each.key) for each in all_words[:2])
    is_a_case = is_a_case or (rest and is_of_all and not all_words[including.place - 2].value)
    goes_on = (
        any(each.after_comma and each.key in ("and", "but") for each in rest) and [w.key for w in rest].count(",") == 1
    )
    return (
        bool(is_a_case)
        and not goes_on
        and not any(can_be(each.key, "CONNECTIVE") or can_be(each.key, "AUXILIARY") for each in rest)
    )


def _or_not(whether: Word, all_words: Sequence[Word]) -> Word | None:
    """The "or" of "whether it rains or not", unless that is what somebody asks or knows."""
    clause = list(takewhile(lambda each: each.key != ",", all_words[whether.place :]))
    earlier = (entry(each.key).verb for each in all_words[: whether.place][-3:])
    is_asked = any(each in words("verbs with a clause") or each in words("verbs with a question") for each in earlier)
    is_governed = whether.place and all_words[whether.place - 1].key in words("prepositions")
    return clause[-2] if [each.key for each in clause[-2:]] == ["or", "not"] and not (is_asked or is_governed) else None


def _ends_in_both(link: Word, all_words: Sequence[Word]) -> bool:
    """ "A or B or both" is "A or B"."""
    following = [each.key for each in all_words[link.place + 1 :][:2]]
    is_last = following in (["both"], ["both", ","]) or (
        following[:1] == ["both"] and can_be(following[1], "CONNECTIVE")
    )
    return is_last and any(each.key == "or" for each in all_words[: link.place])


def _adds_nothing(inside: Sequence[Word], before: Word) -> bool:
    if inside[0].key == "see" and _is_a_reference(inside[1:]):
        return True
    match inside:
        case [Word(key="or"), Word(kind="quoted")]:  # A porch (or "lobby")
            return before.kind != "quoted"
        case [Word(key="whether"), *_]:
            return any(each.key == "or" for each in inside)
        case [code] if re.fullmatch(r"[A-Z]{1,3}-?\d+", code.text):  # The manual (RD4)
            return before.key == ")" or (before.place > 1 and before.text.istitle())
    return _are_examples(inside, before) or _is_a_label(inside) or (not inside[1:] and _is_converted(before, inside[0]))


def _is_converted(amount: Word, again: Word) -> bool:
    """ "20 kg (44 lb)"."""
    if not (isinstance(amount.value, Amount) and isinstance(again.value, Amount)):
        return False
    one, other = amount.value.range, again.value.range
    point, way = other.point, conversion(other.unit, one.unit) if one.unit and other.unit else None
    if point is None or way is None:
        return False
    return abs(point * way[0] + way[1] - one.thresholds[0]) <= abs(one.thresholds[0]) / 10


def _is_a_label(inside: Sequence[Word]) -> bool:
    """The "(2)" of a list, a draft's "(TBC)", a link's "(PDF, 2 pages)", or "(known as a levy)"."""
    said = " ".join(each.key for each in inside)
    return bool(re.fullmatch(r"[1-9]|[b-f]|ii+|iv|tb[cdr]|pdf\b.*|(also )?(known as|called) .+", said))


def _ends_plainly(word: Word, all_words: Sequence[Word]) -> bool:
    return not any(each.key == "," or can_be(each.key, "CONNECTIVE") for each in all_words[word.place :])


def _is_a_reference(rest: Sequence[Word]) -> bool:
    return len(rest) == 2 and rest[0].key in words("parts of a document")


def _opens_a_question(word: Word, all_words: Sequence[Word]) -> bool:
    """In "tell me which door is open" the question is what is to be told."""
    before = [each for each in all_words[: word.place] if not can_be(each.key, "DETERMINER")]
    following = [each.key for each in all_words[word.place + 1 :][:2]]
    if word.key in ("when", "whether") and before and following[:1] == ["to"] and following[1:]:
        return entry(following[1]).is_verb  # "Tell me when to stop."
    is_free = word.key == "what" or (
        word.key == "whatever" and before and before[-1].key in ("of", "for", "with", "to")
    )
    if is_free and _opens_a_free_clause(word, all_words):
        return True
    if word.key == "how" and following[1:] and following[0] in ("many", "much", "long", "often", "far") and before[1:]:
        return entry(before[-1].key).is_verb or before[-1].key in ("me", "us", "you", "them", "of", "about")
    if word.key == "where" and [each.key for each in before[-2:]] == ["pick", "up"]:
        return True
    if word.key == "when" and before:
        is_next = before[-1].key in words("verbs that ask when") and before[-1].place == word.place - 1
        return is_next or _asks_for_a_time(before, all_words[word.place + 1 :])
    if word.key == "where" and before and before[-1].key in ("display", "track"):
        return (
            before[-1].place == word.place - 1
            and any(can_be(each, "DETERMINER") for each in following[:1])
            and _is_told_to(before[:-1])
        )
    if (
        word.key not in ("which", "who", "what", "how", "why", "where")
        or word.after_comma
        or not all_words[word.place + 2 :]
    ):
        return False
    if before[1:] and before[-1].key in ("about", "on") and entry(before[-2].key).singular in words("nouns of asking"):
        return word.key != "which" or not any(can_be(following[0], each) for each in ("PERSONAL", "DETERMINER"))
    is_told = before[1:] and (before[-1].key in ("me", "us", "you", "them") or word.key in ("what", "how", "why"))
    verbs = [each for each in before[-2 if is_told else -1 :] if entry(each.key).verb in words("verbs with a question")]
    return any(not (each.place and can_be(all_words[each.place - 1].key, "DETERMINER")) for each in verbs)


def _is_told_to(before: Sequence[Word]) -> bool:
    return not before or can_be(before[-1].key, "AUXILIARY") or before[-1].key in ("always", ",", "to")


def _asks_for_a_time(before: Sequence[Word], clause: Sequence[Word]) -> bool:
    """ "Tell the guest when the taxi will come", "show me when it was last used". `before` has no articles."""
    verb, whom = (entry(each.key) for each in before[-2:]) if before[1:] else (entry(""), entry(""))
    is_someone = is_person(whom.singular) or whom.singular in ("me", "us", "you", "them")
    keys = [each.key for each in clause[:6]]
    is_past = "last" in keys or any(is_inflected(each, "past") for each in keys[1:2])
    is_coming = "will" in keys and "not" not in keys and not words("what people wait for").isdisjoint(keys)
    is_asked = verb.verb in ("ask", "show") or (verb.verb == "tell" and is_coming)
    return is_someone and is_asked and (is_coming or is_past)


def _opens_a_free_clause(what: Word, all_words: Sequence[Word]) -> bool:
    """ "Never repeat what I said", "it should keep track of what is inside"."""
    before, rest = all_words[: what.place], all_words[what.place + 1 :]
    is_advised = any(each.key in ("should", "shall", "must", "never", "always") for each in before[1:] or before)
    is_governed = before[1:] and (before[-1].key in ("of", *words("prepositions")) or entry(before[-1].key).is_verb)
    is_last = not any(each.key in ("should", "shall", "must", "will") for each in rest)
    is_last = is_last and not any(
        one.key in ("and", "or") and entry(two.key).is_verb and can_be(three.key, "DETERMINER")
        for one, two, three in zip(rest, rest[1:], rest[2:], strict=False)
    )
    return bool(is_governed and rest[1:]) and is_advised and is_last and not can_be(before[0].key, "AUXILIARY")


def _may_be_example(word: Word) -> bool:
    return word.key in (",", "and", "or", "a", "an", "the", "etc") or not (is_closed(word.key) or word.value)


def _are_examples(inside: Sequence[Word], before: Word) -> bool:
    if inside[0].key in words("examples") or inside[-1].key in ("etc", "such as"):
        return not has_a_condition(inside)
    is_list = any(each.key == "," for each in inside) and all(map(_may_be_example, inside))
    return is_list and not is_closed(before.key) and entry(inside[-1].key).plural


def _links_of_a_name(short: Word, before: Sequence[Word]) -> list[int]:
    """The initials in "Health and Safety Executive (HSE)" show that it is one name."""
    letters, links = short.text, list[int]()
    for word in reversed(before):
        initials = word.text if word.text.isupper() else word.text[0]
        if letters and word.capitalised and letters.endswith(initials):
            letters = letters.removesuffix(initials)
        elif letters and word.key in ("and", "for", "of", ","):
            links.append(word.place)
        else:
            break
    return [] if letters or "and" not in (before[each].key for each in links) else links


def _is_abbreviation(word: Word, all_words: Sequence[Word]) -> bool:
    initials = "".join(each.key[0] for each in all_words[: word.place - 1])
    letters = word.text.removesuffix("s")
    is_of_a_name = word.place > 2 and len(letters) > 2 and all_words[word.place - 2].text.istitle()
    is_spelled = letters[0].lower() in initials[-len(letters) - 3 :] or (letters[0].isdigit() and letters[2:].isalpha())
    return len(letters) > 1 and letters.isupper() and (is_of_a_name or is_spelled)
