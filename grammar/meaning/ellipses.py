"""Sentences that leave words out, said in full, so that the grammar needs one form for each meaning."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from ...kb.logic.units import conversion
from ..lexicon.amounts import Amount, is_duration
from ..lexicon.entries import entry, is_among, is_person, pluralised, words
from ..lexicon.times import When, write_when
from ..lexicon.tokens import Word
from ..parse.costs import is_a_price
from ..parse.parser import ASIDE
from ..parse.price_lists import is_figure
from ..parse.role_table import is_small
from .recipes import as_formula

_DATES_OF = {"end": "end date", "expire": "expiry date", "start": "start date", "begin": "start date"}
_NEGATIONS = ("NOT", "NEVER")


def in_full(text: str, cast: Sequence[Word], is_no_advice: bool) -> str | None:
    if any(each.key in ("to", "by") for each in cast) and (formula := as_formula(text)):
        return formula
    said = [each for each in cast if each.role != ASIDE or (each.key == "," and each.place == len(cast) - 3)]
    for place, word in enumerate(said):
        spell_out = _BY_WORD.get(re.split("[ -]", word.key)[0])
        if is_no_advice and spell_out in (_needed_to, _what_is_needed, _tiers, _named_period, _dated_event):
            continue
        if spell_out and (found := spell_out(text, said[:place], word, said[place + 1 :])):
            return found
    return None


def as_question_of_need(text: str) -> str | None:
    """The words in which "Does Tom need a ticket to enter?" asks about an "only if"."""
    if found := re.fullmatch(r"(?i)is (.+) (?:required|needed) (to .+)", text):
        return f"Must you have {found[1]} {found[2]}" if _is_held(found[1].lower()) else None
    found = re.fullmatch(r"(?i)do(?:es)? (.+?) need (?!to )(.+ to .+)", text)
    return found and f"Must {'you' if found[1] == 'I' else found[1]} have {found[2]}"


def as_question_of_a_date(asked: str) -> str | None:
    """For the words after "When" in "When does the trial end?"."""
    found = re.fullmatch(r"(?:does|will) (the .+) (\w+)", asked)
    return f"What is {found[1]}'s {_DATES_OF[found[2]]}?" if found and found[2] in _DATES_OF else None


def _roles(said: Sequence[Word]) -> list[str]:
    return [each.role for each in said]


def _other_time(text: str, before: list[Word], link: Word, after: list[Word]) -> str | None:
    """In "if the grass is wet or on Sundays" it is not the grass that is on Sundays."""
    if _roles(after) != ["WHEN"] or "CONNECTIVE" not in _roles(before[1:]) or before[-1].value:
        return None
    start = max(place for place, each in enumerate(before) if each.role == "CONNECTIVE")
    if "BE" not in _roles(before[start:]) or "PASSIVE" in _roles(before[start:]) or "ING" in _roles(before[start:]):
        return None
    if any(entry(each.key).singular in words("things with a time") for each in before[start:]):
        return None
    allowed = after[0].value.range if isinstance(after[0].value, When) else None
    return f"{text[: link.end]} if it is {write_when(allowed) if allowed else after[0].text}"


def _what_is_needed(text: str, before: list[Word], verb: Word, after: list[Word]) -> str | None:
    """In "a ticket is required to enter" it is not the ticket that enters."""
    if (
        not before[1:]
        or before[-1].role != "BE"
        or not after[1:]
        or after[0].key != "to"
        or not _is_attained(after[1].key)
    ):
        return None
    nouns = (entry(each.key).singular for each in before if each.role in ("NOUN", "NOUNS", "NAME"))
    if not _is_held(next(nouns, "")) or before[0].key in ("the", "no") or "CONNECTIVE" in _roles(before):
        return None
    lead = before[0].text if before[0].text[1:].isupper() else before[0].key
    return f"Everyone must have {lead}{text[before[0].end : before[-1].start]}{text[after[0].start :]}"


def _is_attained(verb: str) -> bool:
    return verb in ("get", "graduate", "pass", "qualify", *words("verbs of attaining"))


def _is_held(noun: str) -> bool:
    return any(is_among(noun, each) for each in ("credentials", "consents", "scores", "levies"))


def _whose_amount(text: str, before: list[Word], on: Word, after: list[Word]) -> str | None:
    """In "free for members on orders over $50" it is the order that is over $50."""
    if _roles(after) != ["NOUNS", "AMOUNT"] or _roles(before[-2:]) != ["PREPOSITION", "NOUNS"]:
        return None
    if not is_person(entry(before[-1].key).singular) or "CONNECTIVE" in _roles(before):
        return None
    return f"{text[: on.start]}if the {entry(after[0].key).singular} is {after[1].text}"


def _not_before(text: str, before: list[Word], word: Word, after: list[Word]) -> str | None:
    """What is not to be done before it is approved is not to be done until it is."""
    is_denied = any(each.role in _NEGATIONS for each in before) and "CONNECTIVE" not in _roles(before)
    is_denied = is_denied and {"did", "was", "were"}.isdisjoint(each.key for each in (*before, *after))
    is_a_state = word.role == "THAT" and _roles(after[-2:]) in (["BE", "PASSIVE"], ["BE", "ADJECTIVE"])
    return f"{text[: word.start]}until{text[word.end :]}" if is_denied and is_a_state else None


def _spell_without(text: str, before: list[Word], word: Word, after: list[Word]) -> str | None:
    """ "After 10 minutes of no motion"."""
    length = after[0].value if before and after else None
    if not isinstance(length, Amount) or not is_duration(length.range.unit) or "CONNECTIVE" in _roles(before):
        return None
    rest = re.sub(r"^ of inactivity\b", " of no activity", text[after[0].end :])
    found = re.fullmatch(r" (?:of no|with no|without(?: any)?) (\w+)(,? unless .+)?", rest)
    if not found or found[1] not in words("signs of life"):  # "Without warning" says how.
        return None
    return f"{text[: word.start]}if there has been no {found[1]} for {after[0].text}{found[2] or ''}"


def _age_group(text: str, before: list[Word], group: Word, after: list[Word]) -> str | None:
    """ "Over 65s" are people, and no length of time."""
    if not re.fullmatch(r"(?i)\w+[ -]\d\d?s", group.text) or {"CONNECTIVE", "RELATIVE"} & {*_roles(before)}:
        return None
    is_given = any(entry(each.key).verb in ("give", "offer", "sell", "serve") for each in before)
    is_listed = any(is_person(entry(each.key).singular) for each in before[-3:])
    is_whom = not before or {"to": is_given, "and": is_listed, "or": is_listed}.get(before[-1].key)
    is_whom = is_whom or (before[1:] and before[-1].key == "for" and _is_a_ruling(before[-2]))
    return (
        f"{text[: group.start]}people who are {group.key[:-1].replace('-', ' ')}{text[group.end :]}"
        if is_whom
        else None
    )


def _turned_up(text: str, before: list[Word], amount: Word, after: list[Word]) -> str | None:
    """In "turn the heating up to 21 degrees" the "up" is the verb's."""
    verb = next((each for each in reversed(before[:-1]) if each.role == "BASE"), None)
    if not verb or verb.key not in ("turn", "top") or not amount.key.startswith("up to "):
        return None
    if {each.role for each in before if each.place > verb.place} - {"DETERMINER", "MODIFIER", "NOUN", "NOUNS", "NAME"}:
        return None
    return f"{text[: verb.end]} up{text[verb.end : amount.start]}{text[amount.start + len('up ') :]}"


def _so_much_extra(text: str, before: list[Word], extra: Word, after: list[Word]) -> str | None:
    """ "The fee is an extra $5" is "the fee is $5 extra"."""
    if not (after and is_a_price(after[0]) and _roles(before[-2:-1]) == ["BE"] and before[-1].key == "an"):
        return None
    if (after[1:] and after[1].role not in ("CONNECTIVE", "WHEN", "PREPOSITION")) or before[0].key == "there":
        return None
    return f"{text[: before[-1].start]}{after[0].text} extra{text[after[0].end :]}"


def _for_each(text: str, before: list[Word], each: Word, after: list[Word]) -> str | None:
    """ "Add $5 to the fee for each guest" is "add $5 per guest to the fee"."""
    is_a_change = [entry(w.key).singular for w in before[-3::2]] == ["by", "point"] and is_figure(before[-2])
    if is_a_change and each.text.startswith("for ") and after and {*_roles(after)} <= {"MODIFIER", "NOUN"}:
        return f"{text[: before[-2].end]} times the number of {pluralised(text[after[0].start :])}"
    are_points = bool(before[3:]) and is_figure(before[1]) and entry(before[2].key).singular == "point"
    is_added = before[3:] and before[0].key in ("add", "deduct", "subtract") and (are_points or is_a_price(before[1]))
    if (
        not is_added
        or "CONNECTIVE" in _roles(before)
        or not each.text.startswith("for ")
        or not after
        or {*_roles(after)} - {"MODIFIER", "NOUN"}
    ):
        return None
    if are_points:
        if before[-1].key not in words("scores"):
            return None
        counted = pluralised(text[after[0].start :])
        return f"{text[: before[1].end]} times the number of {counted}{text[before[2].end : before[-1].end]}"
    return f"{text[: before[1].end]} per{text[each.end :]}{text[before[1].end : before[-1].end]}"


def _shared_words(text: str, before: list[Word], link: Word, after: list[Word]) -> str | None:
    """ "3 or 4 days old" is "3 days old or 4 days old", and "over 23 kg or 158 cm" is "… or over 158 cm"."""
    one, other = before[-1], after[0]
    if not (isinstance(one.value, Amount) and isinstance(other.value, Amount) and is_figure(other)):
        return None
    if one.key.isdecimal() and (found := re.fullmatch(r"\d+( \w+ old)", other.key)):
        return f"{text[: one.end]}{found[1]}{text[one.end :]}"
    bound = re.match(r"(over|under|above|below|more than|less than) ", one.key)
    units = [each.value.range.unit for each in (one, other) if isinstance(each.value, Amount)]
    if bound and all(units) and not conversion(*units) and other.role == "AMOUNT" and other.key[0] in "0123456789$£€":
        return f"{text[: other.start]}{bound[0]}{text[other.start :]}"
    return None


def _gapped_verb(text: str, before: list[Word], link: Word, after: list[Word]) -> str | None:
    """ "Adults pay $10 and children $5", "Tom is 20, Ann 30"."""
    *subject, verb, figure = before if before[2:] else [link] * 3
    *other, last = after or [link]
    if not (
        type(figure.value) is type(last.value) is Amount
        and verb.role.startswith(("FINITE", "BE"))
        and 0 < len(other) < 3
    ):
        return None
    are_names = all(each.key in words("names") for each in (*subject, *other))
    are_plural = all(entry(each[-1].key).plural for each in (subject, other))
    is_plain = not any(is_small(each.key) or each.value for each in (*subject, *other))
    if not (is_plain and (are_names or are_plural)) or other[-1].key in words("seldom plurals"):
        return None
    return f"{text[: figure.end]} and {text[other[0].start : other[-1].end]} {verb.text} {last.text}"


def _tiers(text: str, before: list[Word], word: Word, after: list[Word]) -> str | None:
    """ "The fee is $5 for up to 10 guests" is $5 if the number of guests is at most 10."""
    sort = [
        each for each in after[:1] if each.role == "NOUNS" and entry(each.key).singular in words("numbered in order")
    ]
    size, *rest = after[len(sort) :] or [word]
    is_priced = before[2:] and before[-1].value and is_figure(before[-1]) and "BE" in _roles(before)
    if not (is_priced and is_a_price(before[-1]) and isinstance(size.value, Amount)) or is_figure(size):
        return None
    unit, counted = size.value.range.unit, [each for each in rest[:1] if each.role == "NOUNS"]
    named = (name for name, like in (("weight", "kg"), ("distance", "km")) if unit and conversion(unit, like))
    quantity = f"number of {counted[0].text}" if counted and not unit else next(named, None)
    quantity = entry(sort[0].key).singular if sort else quantity if word.key == "for" else None
    end = (counted or [size])[0]
    if quantity is None or any(each.role not in ("LINK", "COMMA", "TURN") for each in rest[len(counted) :][:1]):
        return None
    sizes = size.text.replace(" and ", " or ") if sort else size.text
    return f"{text[: word.start]}if the {quantity} is {sizes}{text[end.end :]}"


def _named_period(text: str, before: list[Word], verb: Word, after: list[Word]) -> str | None:
    """ "Business hours are 9 am to 5 pm" says when there are business hours."""
    when = after[0].value if _roles(after[:1]) == ["WHEN"] and set(_roles(after)) == {"WHEN"} else None
    is_named = _roles(before) in (["MODIFIER", "NOUNS"], ["MODIFIER", "NOUN"]) and before[1].key in (
        "hours",
        "hour",
        "season",
    )
    if not (is_named and isinstance(when, When) and when.range) or when.range.point is not None:
        return None
    times = " and it is ".join(
        write_when(each.value.range) for each in after if isinstance(each.value, When) and each.value.range
    )
    return f"There {verb.key} {before[0].key} {before[1].key} if it is {times}"


def _dated_event(text: str, before: list[Word], verb: Word, after: list[Word]) -> str | None:
    """ "The trial ends 14 days after the start date" gives the trial's end date."""
    length = after[0].value if after[2:] and after[1].key == "after" and verb.role == "FINITE.S" else None
    is_named = _roles(before[:1]) == ["DETERMINER"] and set(_roles(before[1:])) <= {"MODIFIER", "NOUN"}
    if not (is_named and before[0].key == "the" and isinstance(length, Amount) and is_figure(after[0])):
        return None
    if length.range.unit not in ("day", "week", "month", "year") or after[-1].key != "date":
        return None
    return f"{text[: before[-1].end]}'s {_DATES_OF[entry(verb.key).verb]} is{text[verb.end :]}"


def _after_or(text: str, before: list[Word], link: Word, after: list[Word]) -> str | None:
    if not (before and after):
        return None
    return (
        _other_time(text, before, link, after)
        or _shared_words(text, before, link, after)
        or _the_same_one(text, before, after)
    )


def _the_same_one(text: str, before: list[Word], after: list[Word]) -> str | None:
    """ "If a child is hot, or if a child is coughing, send them home" is about one child."""
    opener = [each.key for each in before[:3]]
    if opener != [each.key for each in after[:3]] or opener[1:2] not in (["a"], ["an"]) or after[2].role != "NOUN":
        return None
    are_bare = all(each.role.startswith(("BE", "HAVE", "FINITE", "AUXILIARY")) for each in (*before[3:4], *after[3:4]))
    is_recalled = any(each.key in ("it", "them", "they", "him", "her", "he", "she") for each in after)
    is_one = are_bare and is_recalled and after[0].role == "CONNECTIVE"
    return f"{text[: after[1].start]}the{text[after[1].end :]}" if is_one else None


def _days_of_a_sort(text: str, before: list[Word], word: Word, after: list[Word]) -> str | None:
    """ "Except on rainy days" says nothing of what is to be watered."""
    match [each.key for each in after]:
        case ["on" | "in", sort, "days" | "weather"] if sort in words("weather") or sort in words("weather or things"):
            return f"{text[: word.start]}unless the weather is {sort}"
    return None


def _needed_to(text: str, before: list[Word], need: Word, after: list[Word]) -> str | None:
    """ "You need a passport to apply" says what it takes, and "I need a ladder to get in" does not."""
    aims = [two.key for one, two in pairwise(after[1:]) if one.role == "TO"]
    if [each.key for each in before] != ["you"] or not aims or after[0].role == "TO" or "CONNECTIVE" in _roles(after):
        return None
    thing = list(takewhile(lambda each: each.role != "TO", after))[-1]
    is_needed = _is_held(entry(thing.key).singular) or _is_attained(aims[0])
    return f"{text[: need.start]}must have{text[need.end :]}" if is_needed else None


def _whether(text: str, before: list[Word], word: Word, after: list[Word]) -> str | None:
    """In "ask me if I want coffee" the wish is what is asked."""
    is_asked = any(each.key == "ask" for each in before[-3:-1]) and word.role == "CONNECTIVE"
    is_asked = (
        is_asked and before[-2].key != "for" and any(each.key in ("i", "we", "they", "he", "she") for each in after[:1])
    )
    is_a_wish = any(entry(each.key).verb in ("want", "would", "wish") for each in after[1:2])
    is_a_wish = is_a_wish or (
        is_asked
        and after[0].key == "they"
        and is_person(before[-1].key)
        and after[1].role != "BE"
        and after[1].key not in ("refuse", "complain", "object", "insist")
    )
    return f"{text[: word.start]}whether{text[word.end :]}" if is_asked and is_a_wish else None


def _opening_instead(text: str, before: list[Word], word: Word, after: list[Word]) -> str | None:
    """ "Instead of ringing, text me if …" is "text me instead of ringing if …"."""
    comma = next((each for each in after if each.after_comma), None)
    if before or comma is None:
        return None
    end = next((each.start - 1 for each in after if each.place > comma.place and each.role == "CONNECTIVE"), len(text))
    return f"{text[comma.start : end]} instead of{text[word.end : comma.start].rstrip(', ')}{text[end:]}"


def _waiting(text: str, before: list[Word], until: Word, after: list[Word]) -> str | None:
    """ "Wait until the door is shut to start" is "do not start until the door is shut"."""
    aims = [each for each in after if each.role == "TO"]
    if [each.key for each in before] != ["wait"] or len(aims) != 1 or until.role != "UNTIL":
        return None
    leading = next(each for each in reversed([until, *after]) if each.place < aims[0].place)
    if entry(leading.key).verb in ("agree", "begin", "decide", "start", "want") or leading.key in (
        "able",
        "ready",
        "safe",
        "time",
    ):
        return None
    return f"Do not{text[aims[0].end :]} {text[until.start : aims[0].start].rstrip()}"


def _from_an_age(text: str, before: list[Word], age: Word, after: list[Word]) -> str | None:
    """ "You can retire from the age of 55"."""
    found = re.fullmatch(
        r"(You (?:can|may) (?!not |never ).*) (?:from|(?:(?<=retire )|(?<=vote ))at) (?:the age of|age) (\d+)", text
    )
    return found and f"{found[1]} if you are at least {found[2]}"


def _is_a_ruling(word: Word) -> bool:
    return word.key in words("rulings") or is_a_price(word)


_BY_WORD = {
    "or": _after_or,
    **dict.fromkeys(("and", ","), _gapped_verb),
    "except": _days_of_a_sort,
    **dict.fromkeys(("required", "needed"), _what_is_needed),
    "need": _needed_to,
    "if": _whether,
    "instead": _opening_instead,
    "until": _waiting,
    "age": _from_an_age,
    "on": _whose_amount,
    "before": _not_before,
    "after": _spell_without,
    **dict.fromkeys(("over", "under"), _age_group),
    "up": _turned_up,
    **dict.fromkeys(("extra", "additional"), _so_much_extra),
    "per": _for_each,
    **dict.fromkeys(("ends", "expires", "starts", "begins"), _dated_event),
    **dict.fromkeys(("for", "in"), _tiers),
    **dict.fromkeys(("is", "are"), _named_period),
}
