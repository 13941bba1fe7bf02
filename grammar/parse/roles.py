"""The roles that each word of a sentence can play in english.lark, and how unlikely each is."""

import re
from collections.abc import Container, Mapping
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import Any

from ..lexicon.amounts import Amount, Comparison
from ..lexicon.entries import entry, is_participle, words
from ..lexicon.times import When
from ..lexicon.tokens import Word
from .open_words import open_roles

Costs = dict[str, float]
Roles = tuple[tuple[str, float], ...]
"""Each role with its cost."""

SKIP = "SKIP"
"""The role of a word that the grammar need not see."""

MODALS = {"may", "can", "could", "must", "should", "shall", "will", "would"}
DO = {"do", "does", "did"}
BE = {"am", "is", "are", "was", "were"}
HAVE = {"have", "has", "had"}
POSSESSIVES = {"my": "me", "your": "you", "our": "us", "his": "him", "her": "her", "its": "it", "their": "them"}
_PRONOUNS = "i me you we us he him she it they them myself yourself himself herself itself themselves there"
_QUANTIFIED = "someone somebody something anyone anybody anything everyone everybody everything nobody nothing"

_LINKS = {"NOUN_LINK": 0, "AMOUNT_LINK": 0, "TIME_LINK": 0, "PHRASE_LINK": 0, "MAIN_LINK": 0.6, "CLAUSE_LINK": 0.6} | {
    "STATE_LINK": 0.7,
    "BASE_LINK": 0.5,
    "PERFECT_LINK": 0.5,
    "PREDICATE_LINK": 1.3,
}
_NEVER_STRANDED = ("than", "between", "as", "per", "via", "since", "among", "without")
_CONNECTIVES = ("if", "when", "whenever", "while", "unless", "where", "only if", "even if", "iff", "once")
_RELATIVES = ("who", "that", "which", "whose")
_AFTER_COMMA = ("and", "or", "nor", "but", "then", "except", "even", "who", "whose", "which", "please")
_CLOSED: dict[str, Costs] = {
    **{word: {"CONNECTIVE": 0, "TRAILING_CONNECTIVE": 0} for word in _CONNECTIVES},
    "until": {"TRAILING_CONNECTIVE": 0, "PREPOSITION": 3},
    "provided": {"TRAILING_CONNECTIVE": 1, "PASSIVE": 0, "PERFECT": 0, "FINITE": 0},
    "then": {"THEN": 0},
    "even": {"EXCEPT": 0, "ADJECTIVE": 1, "MODIFIER": 1},
    "except": {"EXCEPT": 0},
    "during": {"DURING": 0},
    **dict.fromkeys(("and", "or", "nor"), _LINKS),
    "but": {role: cost for role, cost in _LINKS.items() if cost},
    ",": {role: cost + 0.3 for role, cost in _LINKS.items()} | {"THEN": 0},
    "(": {"OPEN": 0},
    ")": {"CLOSE": 0},
    "not": {"NOT": 0, "LATER_NOT": 0.6, "TERSE_NOT": 0, "IMPERATIVE_NOT": 0.5},
    **{w: {"NOT": 0, "NEVER": 0, "NEVER_BE": 0, "LATER_NOT": 0.6, "IMPERATIVE_NOT": 0} for w in ("never", "no longer")},
    **{word: {"AUXILIARY": 0, "ASKING_AUXILIARY": 0} for word in MODALS},
    "daily": {"MODIFIER": 0, SKIP: 1.5},
    **{word: {"AUXILIARY": 0, "ASKING_AUXILIARY": 0, "NOUN": 3, "NAME": 2} for word in ("may", "can", "will")},
    **{word: {"AUXILIARY": 0, "ASKING_AUXILIARY": 0, "FINITE": 1} for word in DO},
    "do": {"AUXILIARY": 0, "ASKING_AUXILIARY": 0, "FINITE": 1, "BASE": 0.5, "IMPERATIVE_DO": 0},
    **{word: {"BE": 0, "ASKING_BE": 0} for word in BE},
    **{word: {"HAVE": 0, "ASKING_HAVE": 0, "FINITE": 0.2} for word in HAVE},
    "have": {"HAVE": 0, "ASKING_HAVE": 0, "FINITE": 0.2, "BASE": 0.2, "BASE_HAVE": 0},
    "had": {"HAVE": 0, "ASKING_HAVE": 0, "FINITE": 0.2, "PERFECT": 0},
    "be": {"BASE_BE": 0},
    "been": {"BEEN": 0},
    "being": {SKIP: 0},
    "neither": {SKIP: 0},
    "anymore": {SKIP: 0},
    "'s": {"POSSESSIVE": 0, "BE": 0.3, "HAVE": 0.9},
    "'": {"POSSESSIVE": 0},
    "of": {"OF": 0, "OF_COUNT": 0, "PREPOSITION": 1},
    "to": {"PREPOSITION": 0, "TO": 0},
    **{word: {"PREPOSITION": 0} for word in ("out of", "next to", "in front of", "due to", "close to", "ahead of")},
    **{word: {"PRONOUN": 0} for word in f"{_PRONOUNS} {_QUANTIFIED}".split()},
    **{
        word: {"DETERMINER": 0}
        for word in (*POSSESSIVES, "the", "an", "every", "each", "any", "no", "some", "another", "all my", "all our")
    },
    **{word: {"DETERMINER": 0, "PRONOUN": 2} for word in ("her", "this", "these", "those", "all")},
    "a": {"DETERMINER": 0, "NAME": 2, "LABEL": 1},
    "number": {"NOUN": 0, "MODIFIER": 0.5, "BASE": 4},
    "only": {"DETERMINER": 0, "MODIFIER": 3},
    "there": {"PRONOUN": 0, "ADVERB": 1},
    "that": {"DETERMINER": 0.5, "RELATIVE": 0, "OBJECT_RELATIVE": 0.6, "PRONOUN": 3},
    "who": {"RELATIVE": 0, "OBJECT_RELATIVE": 0.6, "PRONOUN": 1},
    "whom": {"OBJECT_RELATIVE": 0, "PRONOUN": 1},
    "which": {"RELATIVE": 0, "OBJECT_RELATIVE": 0.6, "DETERMINER": 1},
    "what": {"PRONOUN": 0, "DETERMINER": 1},
    "whose": {"WHOSE": 0},
    "today": {SKIP: 0, "PRONOUN": 0.1},
    "tonight": {SKIP: 0, "PRONOUN": 0.1},
    **{word: {"DEGREE": 0, "MODIFIER": 0.5} for word in words("degrees")},
    **{word: {"DEGREE": 0, "ADJECTIVE": 1, "ADVERB": 1, "MODIFIER": 1} for word in ("more", "less")},
}

# Roles that no word plays: the search may put one before any of the roles listed with it.
_STATES = ("ING", "PASSIVE", "ADJECTIVE", "PREPOSITION", "PARTICLE", "ADVERB", "DEGREE")
_NOUN_STARTS = ("PRONOUN", "DETERMINER", "MODIFIER", "NOUN", "NOUNS", "NAME", "COUNT")
UNSPOKEN: dict[str, Mapping[Any, float]] = {
    "IMPERATIVE": dict.fromkeys(("BASE", "BASE_BE", "PREVERB"), 0),
    "TERSE": dict.fromkeys((*_STATES, *_NOUN_STARTS, "AUXILIARY", "WHEN"), 2.6) | {"PRONOUN": 9, "DETERMINER": 5},
    "THEN": dict.fromkeys((*_NOUN_STARTS, "IMPERATIVE", "IMPERATIVE_DO", "IMPERATIVE_NOT", "CONNECTIVE", "WHEN"), 1.5)
    | dict.fromkeys(("ASKING_AUXILIARY", "ASKING_BE", "ASKING_HAVE"), 1.5),
    "REDUCED": {
        "PREPOSITION": 0.8,
        "AMOUNT": 0.8,
        "COUNT": 0.8,
        "WHEN": 0.8,
        "COMPARISON": 0.8,
        "PASSIVE": 1.6,
        "ING": 1.6,
        "ADJECTIVE": 3,
    },
    "OBJECT_RELATIVE": {"PRONOUN": 2.5},
    "FRONTED": {"PRONOUN": 0, "DETERMINER": 0},
}

_ENDS_NOUN = ("NOUN", "NOUNS", "NAME", "LABEL", "PRONOUN")
# The cost of one role straight after another. FINITE_S and FINITE_BASE carry agreement, and are FINITE to the grammar.
PAIRS: dict[tuple[str, str], float] = {
    ("NOUN", "FINITE_BASE"): 2.6,
    ("NAME", "FINITE_BASE"): 2,
    ("NOUNS", "FINITE_S"): 2.5,
    ("DETERMINER", "NAME"): 1.4,
    ("MODIFIER", "NAME"): 1.4,
    **{("NOUN", role): 2.5 for role in ("NOUN", "NOUNS", "MODIFIER", "NAME")},
    **{(role, other): 1 for role in ("NOUNS", "NAME", "LABEL") for other in ("NOUN", "NOUNS", "MODIFIER", "NAME")},
    **{(role, "DETERMINER"): 0.6 for role in ("NOUN", "NOUNS")},
    **{(role, "PRONOUN"): 2.5 for role in _ENDS_NOUN},
    **{
        (role, other): 2.5
        for role in ("ADJECTIVE", "ADVERB", "AMOUNT")
        for other in ("NOUN", "NOUNS", "MODIFIER", "NAME")
    },
    **{("ADJECTIVE", other): 1.5 for other in ("ADJECTIVE", "DETERMINER", "PRONOUN")},
    **{("WHEN", other): 1.5 for other in ("NOUN", "NOUNS", "MODIFIER")},
    **{("PARTICLE", other): 0.7 for other in (*_NOUN_STARTS, "AMOUNT", "ADJECTIVE")},
    ("NOUNS", "NOUN"): 1.6,
    ("PASSIVE", "DETERMINER"): 1.2,
    ("PREPOSITION", "ADJECTIVE"): 0.6,
    ("NOUN", "ADJECTIVE"): 0.6,
    ("LABEL", "ADJECTIVE"): 0.6,
    ("IMPERATIVE_DO", "IMPERATIVE"): 1,
    ("IMPERATIVE_DO", "IMPERATIVE_NOT"): -0.5,
    ("PRONOUN", "REDUCED"): 0.2,
}


def terminal(role: str) -> str:
    return "FINITE" if role.startswith("FINITE_") else role


def roles(
    all_words: list[Word], asking: bool, names: Container[str] = (), things: Container[object] = ()
) -> list[Roles]:
    """`names` and `things` are what the dialogue has already spoken of."""
    found = []
    for index, word in enumerate(all_words):
        before, after = all_words[:index], all_words[index + 1 :]
        if word.kind in ("quoted", "symbolic"):
            costs: Costs = {"SYMBOLIC": 0} if word.kind == "symbolic" else {"NAME": 0, "MODIFIER": 0.5, "LABEL": 0.3}
        elif word.value is not None:
            costs = _value_roles(word, after)
        elif word.key == ",":
            costs = _comma_roles(before, after)
        elif word.key in names and word.key not in _CLOSED:
            costs = {role: cost + 2 for role, cost in _word_roles(word.key, False, False).items()} | {"NAME": 0}
        else:
            costs = _roles_in_context(word, before, after, asking) or _word_roles(
                word.key, word.capitalised, not before
            )
        if not before and _may_open_command(word, after):
            unlikely = "BASE" if word.key in words("subjects without an article") else "NOUN"
            costs = costs | {unlikely: costs.get(unlikely, 9) + 3}
        if before and _is_one_noun(before[-1], word, things):
            costs = {role: cost + 1.2 for role, cost in costs.items()} | {
                "NOUNS" if entry(word.key).plural else "NOUN": 0
            }
        if after and _is_one_noun(word, after[0], things) and "MODIFIER" in costs:
            costs = costs | {"MODIFIER": 0}
        found.append(tuple(_agreeing(_after_link(costs, before, after), before, after).items()))
    return found


def _roles_in_context(word: Word, before: list[Word], after: list[Word], asking: bool) -> Costs | None:
    """Where the neighbours leave a small word fewer roles."""
    last, following = before[-1].key if before else "", after[0].key if after else ""
    match word.key:
        case "but" | "and" | "or" if "CONNECTIVE" in _CLOSED.get(following, ()):
            return {SKIP: 0}
        case "and" | "but" if following in ("who", "whose", "which") and any(each.key in _RELATIVES for each in before):
            return {"_RELATIVE_LINK": 0}
        case "and" | "or" if len(before) > 2 and entry(before[-2].key).verb in words("linking verbs"):
            return _LINKS | {"QUALITY_LINK": 0}  # "Feels faint or dizzy"
        case "all" | "each" | "any" if following == "of":
            return {SKIP: 0}
        case "of" | "the" if last in ("all", "each", "any"):
            return {SKIP: 0}
        case "mr" | "mrs" | "ms" | "dr" | "prof" if after and after[0].kind == "word" and following not in _CLOSED:
            return {"MODIFIER": 0}
        case _ if not before and following == "are" and word.key not in _CLOSED and not entry(word.key).plural:
            return {"NOUNS": 0}  # "Dogfish are sharks."
        case "too" if not after or following == "," or "CONNECTIVE" in _CLOSED.get(following, ()):
            return {SKIP: 0}
        case "of" if before and after and isinstance(after[0].value, Amount):
            return {"PREPOSITION": 0}
        case "have" if not before and not asking and following not in ("i", "you", "we", "they"):
            return {"BASE": 0.2, "BASE_HAVE": 0, "ASKING_HAVE": 4}
        case "'s" if last in ("it", "he", "she", "there", "that", "who", "what"):
            return {"BE": 1.5 * (following in words("participles after has")), "HAVE": 0.9}
        case "a" if word.text == "a" and after and following not in _CLOSED and following not in words("prepositions"):
            return {"DETERMINER": 0}
        case "do" if following == "not" and not asking:
            return {"AUXILIARY": 0, "IMPERATIVE_DO": 0}
        case "should" if not before and not asking and any(each.key == "," for each in after):
            return {"SUPPOSING": 0, "ASKING_AUXILIARY": 0.5}
        case "to" if last in HAVE or not words("words before a verb").isdisjoint([last, entry(last).verb]):
            is_verb = following in ("be", "have", "do") or (
                entry(following).is_verb and "base" in entry(following).forms
            )
            return {"TO": 0} if is_verb else None
    return {"NOUNS": 0} if re.fullmatch("[A-Z]{2,}s", word.text) else None


def _comma_roles(before: list[Word], after: list[Word]) -> Costs:
    following = after[0].key if after else ""
    if following in ("if", "when", "unless"):
        return {SKIP: 0, "THEN": 0.2}
    if following in _AFTER_COMMA or "TRAILING_CONNECTIVE" in _CLOSED.get(following, ()):
        return {SKIP: 0}
    if any(one.key == "," and other.key in ("who", "which", "whose") for one, other in pairwise(before)):
        return _CLOSED[","] | {SKIP: 0.5}
    in_list = any(each.key in ("and", "or", "nor") for each in after)
    return _CLOSED[","] if in_list else {"THEN": 0, "MAIN_LINK": 0.9, "CLAUSE_LINK": 3}


def _is_one_noun(first: Word, second: Word, things: Container[object]) -> bool:
    """ "The time left", or a "train set" that the dialogue has spoken of."""
    measures = first.key in words("measures") and second.key in words("words after a measure")
    return measures or (first.kind == second.kind == "word" and f"{first.key} {second.key}" in things)


def _may_open_command(word: Word, after: list[Word]) -> bool:
    """ "Record calls from customers" is a command, as a subject "record" would need its article."""
    if len(after) < 2 or not entry(word.key).is_verb:
        return False
    object_cost = _word_roles(after[0].key, False, False).get("NOUNS", 9)
    return object_cost < 1 and bool(after[1].value or after[1].key in words("prepositions"))


def _after_link(costs: Costs, before: list[Word], after: list[Word]) -> Costs:
    """In "… and wipe down the bench" the article shows that "wipe" is a verb."""
    keys = [word.key for word in after[:2]]
    following = keys[1:] if keys and keys[0] in words("particles") else keys[:1]
    if (
        before
        and before[-1].key in ("and", "or")
        and following in (["the"], ["my"], ["it"])
        and costs.get("BASE", 9) < 3
    ):
        return {role: cost + 3 * (role in ("NOUN", "MODIFIER")) for role, cost in costs.items()}
    return costs


def _agreeing(costs: Costs, before: list[Word], after: list[Word]) -> Costs:
    if "FINITE_S" not in costs and "FINITE_BASE" not in costs:
        return costs
    if len(before) == 1 and not after and costs.get("NOUNS", 9) < 1 and "FINITE_S" in costs:  # "Quarantine rejects."
        opening = entry(before[0].key)
        commands = opening.is_verb and not opening.is_adjective and before[0].key not in words("names")
        return costs | {"FINITE_S": costs["FINITE_S"] + 2.4 * commands}
    # In "jackets made of tweed need …" the verb agrees with an earlier noun of its clause, not with its neighbour.
    clause = list(
        takewhile(lambda word: word.key != "," and "CONNECTIVE" not in _CLOSED.get(word.key, ()), before[-2::-1])
    )
    if not any(
        word.value or word.key in _RELATIVES or word.key in words("prepositions") or is_participle(word.key)
        for word in clause
    ):
        return costs
    plural = any(word.kind == "word" and word.key not in _CLOSED and entry(word.key).plural for word in clause[-2:])
    agreeing = costs.get("FINITE_BASE" if plural else "FINITE_S")
    return costs if agreeing is None else {"FINITE": agreeing + 0.6} | costs


def _value_roles(word: Word, after: list[Word]) -> Costs:
    match word.value:
        case When(marked=True):
            return {"WHEN": 0}
        case When():
            return {"WHEN": 0, "MODIFIER": 0.5, "NAME": 2.5}
        case Comparison():
            others = {"PARTICLE": ("particles", 0.3), "ADVERB": ("prepositions", 1)}
            return {"COMPARISON": 0.0} | {
                role: cost for role, (kind, cost) in others.items() if word.key in words(kind)
            }
    if not word.key.isdecimal() and word.key != "one":
        return {"AMOUNT": 0, "COUNT": 0}
    counts = bool(after) and after[0].kind == "word" and entry(after[0].key).plural
    return {"AMOUNT": 0.7, "COUNT": 0, "LABEL": 1.4 * counts, "MODIFIER": 3}


@lru_cache(maxsize=100_000)
def _word_roles(key: str, capitalised: bool, first: bool) -> Costs:
    if key == "a" and capitalised and not first:
        return {"LABEL": 0, "NAME": 0.1, "DETERMINER": 1}
    if key in _CLOSED:
        return _CLOSED[key]
    if key in words("fillers") or key in words("habits"):
        return {SKIP: 0}
    if key not in words("prepositions") and key not in words("particles"):
        return open_roles(key, capitalised, first)
    found: Costs = {"PREPOSITION": 0} if key in words("prepositions") else {}
    if key in words("particles"):
        found["PARTICLE"] = 0
    elif key not in _NEVER_STRANDED:
        found |= {"PARTICLE": 1.2} | ({"ADVERB": 0.3} if key in words("places") else {})
    also_open = key in ("back", "like", "outside", "inside", "past", "near", "down")
    others = {role: cost + 0.6 for role, cost in open_roles(key, capitalised, first).items() if also_open}
    return (others | {"NOUN": 3} if key == "down" else others) | found
