"""The roles that each word of a sentence can play in english.lark, and how unlikely each is."""

import re
from collections.abc import Container, Sequence
from functools import cache, lru_cache
from itertools import takewhile
from pathlib import Path

from ...kb.logic.units import PERCENT, is_money, unit_factors
from ..lexicon.amounts import SHARE, TIMES, Amount, Comparison, relation_in
from ..lexicon.entries import entry, is_inflected, is_participle, total_named, words
from ..lexicon.times import When
from ..lexicon.tokens import Word
from .open_words import open_roles
from .parser import ASIDE, Roles

Costs = dict[str, float]

_OPEN = "+"
_NEVER_STRANDED = ("between", "as", "per", "via", "since", "among", "without")
_RELATIVES = ("who", "that", "which", "whose")
_LINKS = ("and", "or", "nor", "but")
_OPEN_ASIDES = ("except", "even", "or", "and", "but", "inclusive")
_JOINTS = ("EXCEPT", "OPERATOR", "BOUND", "ROUNDED", "UNTIL", "OTHERWISE", "WHICHEVER")
_NOUN_STARTS = ("PRONOUN", "DETERMINER", "MODIFIER", "NOUN", "NOUNS", "NAME", "COUNT", "ALL")
_NOMINAL = ("NOUN", "NOUNS", "MODIFIER", "NAME")

PAIRS: dict[tuple[str, str], float] = {
    ("NOUN", "FINITE.BASE"): 2.6,
    ("NAME", "FINITE.BASE"): 2.6,
    ("NOUNS", "FINITE.S"): 2.5,
    ("DETERMINER", "NAME"): 1.4,
    ("MODIFIER", "NAME"): 1.4,
    **{("NOUN", role): 2.5 for role in _NOMINAL},
    **{(role, other): 1 for role in ("NOUNS", "NAME", "LABEL") for other in _NOMINAL},
    **{(role, "DETERMINER"): 0.6 for role in ("NOUN", "NOUNS")},
    **{(role, "PRONOUN"): 2.5 for role in ("NOUN", "NOUNS", "NAME", "LABEL", "PRONOUN")},
    **{(role, other): 2.5 for role in ("ADJECTIVE", "ADVERB", "AMOUNT") for other in _NOMINAL},
    **{("ADJECTIVE", other): 1.5 for other in ("ADJECTIVE", "DETERMINER", "PRONOUN")},
    **{("WHEN", other): 1.5 for other in ("NOUN", "NOUNS", "MODIFIER")},
    **{("PARTICLE", other): 0.7 for other in (*_NOUN_STARTS, "AMOUNT", "ADJECTIVE")},
    ("NOUNS", "NOUN"): 1.6,
    ("PASSIVE", "DETERMINER"): 1.2,
    ("PREPOSITION", "ADJECTIVE"): 0.6,
    ("NOUN", "ADJECTIVE"): 0.6,
    ("LABEL", "ADJECTIVE"): 0.6,
}
"""The cost of one role straight after another."""


@cache
def _closed() -> dict[str, Costs]:
    found: dict[str, Costs] = {}
    for line in Path(__file__).with_name("roles.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            keys, _, listed = line.rpartition(": ")
            costs = {role: float(cost or 0) for role, _, cost in (each.partition(" ") for each in listed.split(", "))}
            for key in keys.split(" | "):
                found.setdefault(key, {}).update(costs)
    return found


def is_closed(key: str) -> bool:
    """Whether the word belongs to the grammar alone."""
    return key in _closed() and _OPEN not in _closed()[key]


def can_be(key: str, role: str) -> bool:
    return _closed().get(key, {}).get(role, 9) < 1


def roles(
    all_words: list[Word], asking: bool, names: Container[str] = (), things: Container[object] = ()
) -> list[Roles]:
    """`names` and `things` are what the dialogue has already spoken of."""
    found = []
    bracketed = _bracket_roles(all_words)
    for word in all_words:
        before, after = all_words[: word.place], all_words[word.place + 1 :]
        if word.place in bracketed:
            found.append(((bracketed[word.place], 0.0),))
            continue
        if word.kind in ("quoted", "symbolic"):
            costs: Costs = {"SYMBOLIC": 0} if word.kind == "symbolic" else {"NAME": 0, "MODIFIER": 0.5, "LABEL": 0.3}
        elif word.value is not None:
            costs = _value_roles(word, before, after)
        elif word.key in (",", "-"):
            costs = _comma_roles(word, before, after) | _closed().get(word.key, {})
        elif word.key in names and not is_closed(word.key):
            costs = {role: cost + 2 for role, cost in _word_roles(word.key, False, False).items()} | {"NAME": 0}
        else:
            costs = _roles_in_context(word, before, after, asking) or _word_roles(
                word.key, word.capitalised, not before
            )
            costs = _with_governed(costs, word, before, after)
        if word.value is None and _is_listed_value(word, all_words) and not costs.keys() & {"NAME", "SYMBOLIC"}:
            costs = costs | {"NAME": 2}
        if (
            [each.key for each in before[:2]] in ([], ["only"])
            and _may_open_command(word, after)
            and (after[1:] or word.key not in things)
        ):
            unlikely = "BASE" if word.key in words("subjects without an article") else "NOUN"
            costs = costs | {unlikely: costs.get(unlikely, 9) + 4}
        if _ends_a_quantity(word, before, after):
            costs = costs | {"LABEL": 0}
        if not before and _is_first_of_all_a_verb(word.key) and word.key not in things:
            costs = costs | {role: costs[role] + 3 for role in ("MODIFIER", "NAME") if role in costs}
        if before and _is_one_noun(before[-1], word, things):
            head = "NOUNS" if entry(word.key).plural else "NOUN"
            costs = {role: cost + 1.2 for role, cost in costs.items()} | {head: 0}
        if after and _is_one_noun(word, after[0], things) and "MODIFIER" in costs:
            costs = costs | {"MODIFIER": 0}
        found.append(tuple(_agreeing(_after_link(costs, before, after), before).items()))
    return found


def _ends_a_quantity(word: Word, before: list[Word], after: list[Word]) -> bool:
    """As "paid" does in "the price paid", where no words of its own follow."""
    if not (before[1:] and before[-2].key == "the" and before[-1].key in words("quantities")):
        return False
    is_last = not after or after[0].after_comma or after[0].key in (",", "is", "does", "exceeds", "minus", "plus")
    is_object = len(before) > 2 and not can_be(before[-3].key, "CONNECTIVE")
    return is_inflected(word.key, "participle") and is_last and (is_object or (bool(after) and after[0].key != ","))


def _is_first_of_all_a_verb(key: str) -> bool:
    found = entry(key)
    is_base = found.is_verb and found.verb == key and not found.is_adjective
    return is_base and key not in words("names") and (key in words("mostly verbs") or not found.is_noun)


def _names_a_total(before: list[Word]) -> bool:
    """In "the number of" and "the total weight of", what follows is what is counted or summed."""
    match [each.key for each in before[-3:]]:
        case [*_, "the", last] if last in ("number", "count") or total_named(last):
            return True
        case ["the", first, last] if total_named(first):  # But not "the total is of" or "the total consists of".
            return not is_closed(last) and (entry(last).is_noun or not entry(last).is_verb)
    return False


def _is_listed_value(word: Word, all_words: list[Word]) -> bool:
    """In "one of off, low, high", any word is a value."""
    start = next((each.place + 1 for each in all_words[: word.place] if each.key == "one of"), len(all_words))
    links = all_words[start + 1 :: 2]
    return bool(links) and all(each.key in (",", "or") for each in links) and word in all_words[start::2]


def _bracket_roles(all_words: list[Word]) -> dict[int, str]:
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
                found |= {start: ASIDE, word.place: ASIDE}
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


def _roles_in_context(word: Word, before: list[Word], after: list[Word], asking: bool) -> Costs | None:
    """Where the neighbours leave a small word other roles."""
    last, following = before[-1].key if before else "", after[0].key if after else ""
    match word.key:
        case _ if word.text.isupper() and 1 < len(word.text) < 4 and before and _may_be_code(word.key):
            return dict.fromkeys(_word_roles(word.key, False, False), 1.5) | {"NAME": 0, "MODIFIER": 0.5}
        case _ if before and after and _is_title(word) and _is_title(after[0]):  # "Income Tax"
            return {"MODIFIER": 0.2, "NAME": 3}
        case _ if before and _is_title(word) and before[-1].place and _is_title(before[-1]) and following != "'s":
            return {"NAME": 0, "MODIFIER": 0.9, "LABEL": 0.9} | (
                {"NOUNS": 2.2} if entry(word.key).plural else {"NOUN": 0.1}
            )
        case "only" if not before and after and entry(following).plural and not _is_small(following):
            return {"DETERMINER": 0}
        case "outside" | "inside" | "within" if (
            last == "from" and after and (can_be(following, "DETERMINER") or after[0].capitalised)
        ):
            return {"PLACE": 0}
        case "a" if word.text == "a" and not after and (entry(last).verb == "have" or last in words("prepositions")):
            return {"DETERMINER": 0}  # The sentence breaks off.
        case "away" | "inside" | "outside" | "off" if (
            (can_be(last, "DETERMINER") or last == "for") and entry(following).is_noun and not is_closed(following)
        ):
            return _word_roles(word.key, False, False) | {"MODIFIER": 0.5}
        case "inclusive" | "inclusively" | "exclusive" if any(_is_span(each) for each in before[-2:]):
            return {"STRAY" if word.key == "exclusive" else ASIDE: 0}
        case "less" if before and (can_be(following, "DETERMINER") or (word.after_comma and after and after[0].value)):
            return {"OPERATOR": 0}
        case "to" if can_be(last, "ROUNDED"):
            return {"ROUNDED_TO": 0}
        case "and" if word.after_comma and _opens_case(before, after):
            return {"TURN": 0, "LINK": 3}
        case "and" | "or" if can_be(following, "CONNECTIVE"):
            return {"REPEATING": 0, "LINK": 0.3, ASIDE: 3}
        case "but" if re.fullmatch(r"(every|any|no)(one|body|thing)|all|none", last) and not word.after_comma:
            return {"EXCEPT": 0}
        case "but" if following == "not":
            return _closed()["but"] | {"BUT_NOT": 0}
        case "but" if can_be(following, "CONNECTIVE"):
            return {ASIDE: 0.5, "LINK": 0}
        case "and" | "but" | "or" if following in _RELATIVES and any(each.key in _RELATIVES for each in before):
            return {"RELATIVE_OR" if word.key == "or" else "RELATIVE_LINK": 0, "LINK": 1}
        case "and" | "or" if len(before) > 1 and any(
            entry(each.key).verb in words("linking verbs") for each in before[-4:-1]
        ):
            return _closed()[word.key] | {"QUALITY_LINK": 0}  # "Feels faint or dizzy"
        case "or" if last in words("particles") and following in words("particles"):
            return {"LINK": 0, "QUALITY_LINK": 0}
        case "or" if word.after_comma:
            return {"LINK": 0, "OR_AFTER_COMMA": -1}
        case "and" if word.after_comma and can_be(following, "OPERATOR"):
            return {ASIDE: 0}
        case "then" if last == "and" or can_be(following, "OPERATOR") or can_be(following, "ROUNDED"):
            return {ASIDE: 0}
        case "both" if following == "the" or (entry(following).plural and "and" not in [w.key for w in after[:3]]):
            return {"DETERMINER": 0, ASIDE: 0.5 if following == "the" else 3}
        case "yet" if entry(last).is_adjective and after and not is_closed(following) and not is_closed(last):
            return {"LINK": 0, ASIDE: 3}
        case "all" | "each" if (
            (can_be(last, "AUXILIARY") or can_be(last, "HAVE")) and before[1:] and _is_only_a_verb(following)
        ):
            return {ASIDE: 0}
        case "onwards" | "onward" if before and isinstance(before[-1].value, When):
            return {ASIDE: 0}
        case "to" if last == "make sure":
            return {"TO": 0}
        case "neither" if following not in ("of", "of these") and not any(each.key == "nor" for each in after):
            return {"STRAY": 0}
        case "even" if before and is_inflected(following, "s", "past") and entry(following).is_verb:
            return {ASIDE: 0}
        case "worth" if (
            after and isinstance(after[0].value, Amount) and not can_be(last, "DETERMINER") and last != "net"
        ):
            return {"PREPOSITION": 0}
        case "a" | "an" | "further" | "extra" | "additional" if _adds_more(word, before, after):
            return {ASIDE: 0}
        case "either" | "neither" | "both" if following not in ("of", "of these"):
            return {ASIDE: 0}
        case "is" | "are" if following in ("true", "met") and any(each.key == "of these" for each in before[-1:]):
            return {ASIDE: 0}
        case "true" | "met" if len(before) > 1 and before[-2].key == "of these":
            return {"HOLD": 0}
        case "mr" | "mrs" | "ms" | "dr" | "prof" if after and after[0].kind == "word" and not is_closed(following):
            return {"MODIFIER": 0}
        case _ if not before and following == "are" and not is_closed(word.key) and not entry(word.key).plural:
            return {"NOUNS": 0}
        case "too" if not after or following == "," or can_be(following, "CONNECTIVE"):
            return {ASIDE: 0}
        case "of" if before and after and isinstance(after[0].value, Amount):
            return {"PREPOSITION": 0, "FUNCTION_OF": 0, "OF_WHOLE": 0, "OF": 1}
        case "of" if _names_a_total(before):
            return {role: cost for role, cost in _word_roles("of", False, False).items() if role != "PREPOSITION"}
        case "have" if not before and not asking and following not in ("i", "you", "we", "they"):
            return {"BASE": 0.2, "BASE_HAVE": 0, "ASKING_HAVE": 4}
        case "'s" if last in ("it", "he", "she", "there", "that", "who", "what"):
            return {"BE": 1.5 if following in words("participles after has") else 0, "HAVE": 0.9}
        case "a" if word.text == "a" and after and not is_closed(following) and following not in words("prepositions"):
            return {"DETERMINER": 0}
        case "do" if following == "not" and not asking and not before:
            return {"IMPERATIVE_DO": -0.5, "ASKING_AUXILIARY": 2}
        case "that" if before and entry(last).plural and not is_closed(last) and entry(following).is_verb:
            return _closed()["that"] | {"DETERMINER": 2}
        case frequency if frequency.startswith("every "):
            return {"ADVERB": 0}
        case "evening" | "morning":
            return {"NOUN": 0, "MODIFIER": 0.5}
        case "per" if last in words("quantities") and not any(each.value for each in before[-3:]):
            return {"MODIFIER": 0, "PREPOSITION": 2.5}  # "The cost per night"
        case "need" if following == "not":
            return {"AUXILIARY": 0}
        case "should" if not before and not asking and any(each.key == "," for each in after):
            return {"SUPPOSING": 0, "ASKING_AUXILIARY": 0.5}
        case "to" if can_be(last, "HAVE") or not words("words before a verb").isdisjoint([last, entry(last).verb]):
            is_verb = following in ("be", "have", "do") or (
                entry(following).is_verb and "base" in entry(following).forms
            )
            return {"TO": 0, "TO_EACH": 0.3} if is_verb else None
    if not before and word.text.isupper() and word.key.endswith("s") and not entry(word.key).known:  # "GPS"
        return {"NAME": 0, "MODIFIER": 0.5}
    return {"NOUNS": 0} if re.fullmatch("[A-Z]{2,}s", word.text) else None


def _adds_more(word: Word, before: list[Word], after: list[Word]) -> bool:
    """In "add an extra $5" and "extend it by a further day" the verb says as much."""
    start = word.place - (1 if word.key in ("a", "an") else 2)
    said = [*before, word, *after][max(start, 0) : start + 4]
    return (
        len(said) == 4
        and said[0].key in ("add", "by", "plus")
        and said[2].key in ("further", "extra", "additional")
        and isinstance(said[3].value, Amount)
    )


def _is_only_a_verb(key: str) -> bool:
    found = entry(key)
    return key in ("be", "have") or (found.is_verb and not found.plural and found.verb in words("mostly verbs"))


def _is_a_cap(word: Word, before: list[Word], after: list[Word]) -> bool:
    """As in "the refund is half of the price, up to $50"."""
    is_limit = isinstance(word.value, Amount) and word.key.startswith("up to ") and is_money(word.value.range.unit)
    is_subject = bool(after) and any(can_be(after[0].key, each) for each in ("AUXILIARY", "BE"))
    return is_limit and word.after_comma and not is_subject and any(each.key == "is" for each in before)


def _is_span(word: Word) -> bool:
    allowed = word.value.range if isinstance(word.value, Amount | When) else None
    return bool(allowed) and allowed.point is None and len(allowed.thresholds) > 1


def _is_small(key: str) -> bool:
    return key in _closed() or key in words("prepositions") or key in words("particles")


def _may_be_code(key: str) -> bool:
    """In capitals, IN and OR may be states, but NOT is only stressed."""
    return _is_small(key) and key not in ("not", "and", "if", "all", "any", "the", "but")


def _is_title(word: Word) -> bool:
    return word.kind == "word" and word.capitalised and not _is_small(word.key)


def _with_governed(costs: Costs, word: Word, before: list[Word], after: list[Word]) -> Costs:
    """The roles that only certain verbs before a word give it."""

    def follows(section: str, reach: int) -> bool:
        return any(entry(each.key).verb in words(section) or each.key in words(section) for each in before[-reach:])

    is_described = len(before) > 1 and can_be(before[-2].key, "DETERMINER") and entry(before[-1].key).is_noun
    reports = follows("verbs with a clause", 4) and not (is_described and follows("verbs with a clause", 1))
    if word.key == "do" and before and before[-1].after_comma and before[-1].key in _LINKS:
        return costs | {"AUXILIARY": 1.5}
    if word.key == "that" and (reports or (before and before[-1].key == "make sure")):
        return costs | {"THAT": 0.2 if follows("verbs with a clause", 1) else 0.5}
    if (
        word.key == "if"
        and follows("verbs of asking", 1)
        and _is_plainly_a_verb(before[:-1] if before[1:] and before[-1].key == "out" else before)
        and (before[-1].key != "out" or (before[1:] and follows("verbs with a clause", 2)))
    ):
        return {"THAT": 0, "CONNECTIVE": 1.5}
    if word.key == "as" and after and can_be(after[0].key, "PERSONAL") and not word.after_comma and before:
        return costs | {"THAT": 0}
    if word.key == "since" and any(can_be(each.key, "HAVE") for each in before[-8:]):  # Else it gives a reason.
        return costs | ({} if word.after_comma else {"THAT": 1})
    if word.key == "to" and after and any(each.key in ("want", "like") for each in before[1:4]):
        return costs | {"TO_EACH": 0.3, "PREPOSITION": 1.5 if entry(after[0].key).is_verb else 0}
    if word.key == "to" and follows("verbs with an infinitive", 3) and after and entry(after[0].key).is_verb:
        return costs | {"PREPOSITION": 2}
    if len(before) == 1 and before[0].key in ("always", "never") and "BASE" in costs:
        return {role: cost + 2 * (role not in ("BASE", "PREVERB")) for role, cost in costs.items()}
    if (
        "PASSIVE" in costs
        and after
        and f"{entry(word.key).verb} {after[0].key}" in words("passives that give a category")
    ):
        return costs | {"ADJECTIVE": 3}
    if "ING" in costs and follows("verbs with a gerund", 3):
        costs = costs | {"GERUND": costs["ING"] + (0.3 if after else 1.5)}
    between = takewhile(lambda each: entry(each.key).verb not in words("verbs of letting"), reversed(before))
    has_object = not any(each.key in words("prepositions") for each in between)
    if "BASE" in costs and has_object and follows("verbs of letting", 4) and not follows("verbs of letting", 1):
        costs = costs | {"CAUSED": costs["BASE"] + 1}
    if entry(word.key).verb in words("verbs with a bare clause") and not entry(word.key).forms <= {"ing"}:
        costs = costs | {"REPORTING": 0.3}
    if word.key in words("particles") and any(each.key == "or" for each in (*before[-1:], *after[:1])):
        neighbours = [*before[-2:-1], *after[1:2]]
        costs = costs | ({"ADJECTIVE": 0} if any(each.key in words("particles") for each in neighbours) else {})
    return costs


def _is_plainly_a_verb(so_far: list[Word]) -> bool:
    """The "test" of "test if it works", and not of "an eye test if …" or "must be tested if …"."""
    *earlier, word = so_far
    opens = not earlier or earlier[-1].key in (",", "to", "and", "then", "always", "you", "i", "we")
    return (opens or can_be(earlier[-1].key, "AUXILIARY")) and not is_participle(word.key)


def _comma_roles(word: Word, before: list[Word], after: list[Word]) -> Costs:
    last, following = before[-1].key if before else "", after[0].key if after else ""
    if any(each.text.isupper() and len(each.text) == 2 for each in (*before[-1:], *after[:1])):  # "OR, IN or ME"
        last, following = (key * (len(key) != 2 or key == "if") for key in (last, following))
    if last in ("never", "one of") or last in _LINKS or (last in ("otherwise", "else") and len(before) > 1):
        return {ASIDE: 0}
    if word.text == ":" and entry(last).verb in ("say", "read", "state") and len(before) > 1:
        return {"THAT": 0}
    if word.text == ":" and any(each.key == "of these" for each in before[-3:]):
        return {"COLON": 0}
    if can_be(following, "CONNECTIVE") or can_be(following, "MARKER"):
        return {ASIDE: 0, "THEN": 0.2, "COMMA": 1}
    is_joint = any(can_be(following, role) for role in _JOINTS) or (bool(after) and _is_a_cap(after[0], before, after[1:]))
    if is_joint or following in (*_LINKS, "then", "who", "whose", "which", "please", "provided", "inclusive"):
        return {ASIDE: 0}
    if _opens_case(before, after):
        return {"TURN": 0, "COMMA": 3, "THEN": 1}
    in_list = any(each.key in ("and", "or", "nor", "otherwise") for each in after)
    in_list = in_list or any(each.key in ("one of", "of these") for each in before)
    opens_with_condition = bool(before) and can_be(before[0].key, "CONNECTIVE")
    is_only_comma = not any(each.key in (",", "then") for each in (*before, *after))
    if word.text != "," or (opens_with_condition and is_only_comma):
        return {"THEN": 0}
    found: Costs = {"THEN": 0, "COMMA": 0.3 if in_list else 0.9}
    if any(each.after_comma and each.key in ("who", "which", "whose", "except") for each in before):
        return found | {ASIDE: 0.5}
    return found | {ASIDE: 1.2 if following in words("prepositions") or following == "only" else 4}


def _opens_case(before: list[Word], after: list[Word]) -> bool:
    """Whether the next word is the "$30" of "$20 if …, $30 if …"."""
    is_guarded = len(after) > 1 and (can_be(after[1].key, "CONNECTIVE") or after[1].key == "otherwise")
    starts = [each.place for each in before if can_be(each.key, "CONNECTIVE")] if is_guarded else []
    follows_value = any(place > 1 and before[place - 2].key == "is" for place in starts)
    return bool(starts) and (bool(after[0].value) or follows_value)


def _is_one_noun(first: Word, second: Word, things: Container[object]) -> bool:
    """ "The time left", or a "train set" that the dialogue has spoken of."""
    measures = first.key in words("measures") and second.key in words("words after a measure")
    return measures or (first.kind == second.kind == "word" and f"{first.key} {second.key}" in things)


def _may_open_command(word: Word, after: list[Word]) -> bool:
    """ "Record calls from customers" is a command, as a subject "record" would need its article."""
    if not after or not entry(word.key).is_verb:
        return False
    object_cost = _word_roles(after[0].key, False, False).get("NOUNS", 9)
    if after[0].key in words("particles") and after[1:] and can_be(after[1].key, "DETERMINER"):
        return word.key not in words("subjects without an article")
    third = after[1].key if after[1:] and not after[1].value else ""
    goes_on = third in words("prepositions") or can_be(third, "CONNECTIVE") or is_inflected(third, "ing", "participle")
    return object_cost <= 2 and entry(after[0].key).is_noun and (not third or goes_on)


def _after_link(costs: Costs, before: list[Word], after: list[Word]) -> Costs:
    """In "… and wipe down the bench" the article shows that "wipe" is a verb."""
    if not before or before[-1].key not in _LINKS or min(costs.get("BASE", 9), costs.get("FINITE.S", 9)) >= 3:
        return costs
    keys = [word.key for word in after[:2]]
    following = keys[1:] if keys and keys[0] in words("particles") else keys[:1]
    is_likely = min(costs.get("BASE", 9), costs.get("FINITE.S", 9)) < 1
    if following not in (["the"], ["my"], ["it"]) and not (is_likely and following in (["a"], ["an"])):
        return costs
    return {role: cost + 3 if role in ("NOUN", "NOUNS", "MODIFIER") else cost for role, cost in costs.items()}


def _agreeing(costs: Costs, before: list[Word]) -> Costs:
    """In "jackets made of tweed need …" the verb agrees with an earlier noun of its clause, not with its neighbour."""
    if "FINITE.S" not in costs and "FINITE.BASE" not in costs:
        return costs
    clause = list(takewhile(lambda word: word.key != "," and not can_be(word.key, "CONNECTIVE"), before[-2::-1]))
    if not any(
        word.value or word.key in (*_RELATIVES, "and") or word.key in words("prepositions") or is_participle(word.key)
        for word in clause
    ):
        return costs
    plural = any(word.kind == "word" and not is_closed(word.key) and entry(word.key).plural for word in clause[-2:])
    near = "FINITE.BASE" if plural else "FINITE.S"
    return {f"{near}.FAR": costs[near] + 0.6} | costs if near in costs else costs


def _value_roles(word: Word, before: list[Word], after: list[Word]) -> Costs:
    is_symbol = word.key[0] in "<>=!≥≤≠"
    match word.value:
        case When(marked=True):
            return {"WHEN": 0, "OFFSET_WHEN": 0} if word.key.startswith(("after ", "before ")) else {"WHEN": 0}
        case When():
            return {"WHEN": 0, "POINT": 0, "MODIFIER": 0.5, "NAME": 2.5}
        case Comparison():
            found: Costs = {"COMPARISON": 0.0, "OFFSET": 0.6} | ({"SYMBOL_COMPARISON": 0.0} if is_symbol else {})
            found |= {"PARTICLE": 0.3, "OVER": 0} if word.key in words("particles") else {}
            return found | ({"ADVERB": 1} if word.key in words("prepositions") else {})
    assert isinstance(word.value, Amount)
    allowed, dimension = word.value
    following = after[0].key if after else ""
    found = {"AMOUNT": 0.0, "COUNT": 0.0} | ({"SYMBOL_AMOUNT": 0.0} if is_symbol else {})
    is_share = dimension in (SHARE, TIMES) or (allowed.unit == PERCENT and following == "of")
    if is_share:
        found = {"SHARE": 0, "AMOUNT": 0.5, "COUNT": 0} if dimension != SHARE else {"SHARE": 0, "SO_MANY": 3}
    if _is_a_cap(word, before, after):
        return {"CAP": 0, "AMOUNT": 2.5}
    if word.key.startswith("within ") and following == "of" and not is_share:
        found["COUNT"] = 3
    if unit_factors(allowed.unit)[1]:
        found["RATE"] = 0
    if before and before[-1].key == "but" and (relation_in(allowed) or ("=",))[0] != "=":
        found["LIMIT_SHARE" if is_share else "LIMIT"] = 0
    if not allowed.unit and not is_share and following == "of":
        found["SO_MANY"] = 0
    if allowed.unit and allowed.point is not None and before and before[-1].key in ("the", "my", "our", "your"):
        return {role: cost + 1 for role, cost in found.items()} | {"MODIFIER": 0}  # "The 12 V battery"
    if not word.key.isdecimal() and word.key != "one":
        return found
    counts = bool(after) and after[0].kind == "word" and entry(following).plural
    return found | {"AMOUNT": 0.7, "LABEL": 1.4 if counts else 0, "MODIFIER": 3}


@lru_cache(maxsize=100_000)
def _word_roles(key: str, capitalised: bool, first: bool) -> Costs:
    if key == "a" and capitalised and not first:
        return {"LABEL": 0, "NAME": 0.1, "MODIFIER": 0.5, "DETERMINER": 3}
    if is_closed(key):
        return _closed()[key]
    if key in words("fillers"):
        return {ASIDE: 0}
    listed = {role: cost for role, cost in _closed().get(key, {}).items() if role != _OPEN}
    if key not in words("prepositions") and key not in words("particles"):
        return open_roles(key, capitalised, first) | listed
    found: Costs = {"PREPOSITION": 0} if key in words("prepositions") else {}
    if key in words("particles"):
        found["PARTICLE"] = 0
    elif key not in _NEVER_STRANDED:
        found |= {"PARTICLE": 1.2} | ({"ADVERB": 0.3} if key in words("places") else {})
    also_open = key in ("back", "like", "outside", "inside", "past", "near", "down")
    others = {role: cost + 0.6 for role, cost in open_roles(key, capitalised, first).items() if also_open}
    return (others | {"NOUN": 3} if key == "down" else others) | found | listed
