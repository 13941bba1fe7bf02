"""The roles that each word can play in english.lark, and how unlikely each is."""

import re
from collections.abc import Container
from functools import lru_cache
from itertools import takewhile

from ...kb.errors import NotUnderstood
from .amounts import Amount, Comparison
from .lexicon import entry, is_participle, words
from .times import When
from .tokens import Word, place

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
_CLOSED: dict[str, dict[str, float]] = {
    **{
        word: {"CONNECTIVE": 0, "TRAILING_CONNECTIVE": 0}
        for word in ("if", "when", "whenever", "while", "unless", "where")
    },
    **{word: {"CONNECTIVE": 0, "TRAILING_CONNECTIVE": 0} for word in ("only if", "even if", "iff", "once")},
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
    "should": {"AUXILIARY": 0, "ASKING_AUXILIARY": 0, "SUPPOSING": 0},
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
    "only": {"DETERMINER": 0},
    "there": {"PRONOUN": 0, "ADVERB": 1},
    "that": {"DETERMINER": 0.5, "RELATIVE": 0, "OBJECT_RELATIVE": 0.6, "PRONOUN": 3},
    "who": {"RELATIVE": 0, "OBJECT_RELATIVE": 0.6, "PRONOUN": 1},
    "whom": {"OBJECT_RELATIVE": 0, "PRONOUN": 1},
    "which": {"RELATIVE": 0, "OBJECT_RELATIVE": 0.6, "DETERMINER": 1},
    "what": {"PRONOUN": 0, "DETERMINER": 1},
    "whose": {"WHOSE": 0},
    "today": {SKIP: 0, "PRONOUN": 0.1},
    "tonight": {SKIP: 0, "PRONOUN": 0.1},
    **{word: {"DEGREE": 0, "MODIFIER": 0.5} for word in ("very", "too", "really", "extremely", "quite", "highly")},
    **{word: {"DEGREE": 0, "ADJECTIVE": 1, "ADVERB": 1, "MODIFIER": 1} for word in ("more", "less")},
}

# Roles that no word plays: the search may put one before any of the roles listed with it.
_STATES = ("ING", "PASSIVE", "ADJECTIVE", "PREPOSITION", "PARTICLE", "ADVERB", "DEGREE")
_NOUN_STARTS = ("PRONOUN", "DETERMINER", "MODIFIER", "NOUN", "NOUNS", "NAME", "COUNT")
UNSPOKEN: dict[str, dict[str, float]] = {
    "IMPERATIVE": dict.fromkeys(("BASE", "BASE_BE", "PREVERB"), 0),
    "TERSE": dict.fromkeys((*_STATES, *_NOUN_STARTS, "AUXILIARY", "WHEN"), 2.6) | {"PRONOUN": 9, "DETERMINER": 5},
    "THEN": dict.fromkeys((*_NOUN_STARTS, "IMPERATIVE", "IMPERATIVE_DO", "IMPERATIVE_NOT", "CONNECTIVE", "WHEN"), 1.5)
    | dict.fromkeys(("ASKING_AUXILIARY", "ASKING_BE", "ASKING_HAVE"), 1.5),
    "REDUCED": {
        "PREPOSITION": 0.8,
        "AMOUNT": 0.8,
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
    ("NOUN", "FINITE_BASE"): 2,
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


def roles(sentence: str, all_words: list[Word], asking: bool, names: Container[str] = ()) -> list[Roles]:
    found = []
    for index, word in enumerate(all_words):
        after = all_words[index + 1] if index + 1 < len(all_words) else None
        _refuse_vague(sentence, word, after)
        if word.kind in ("quoted", "symbolic"):
            found.append(
                (("SYMBOLIC", 0),) if word.kind == "symbolic" else (("NAME", 0), ("MODIFIER", 0.5), ("LABEL", 0.3))
            )
        elif word.value is not None:
            found.append(_value_roles(word, after))
        elif (
            word.key == ","
            and after
            and (after.key in _AFTER_COMMA or "TRAILING_CONNECTIVE" in _CLOSED.get(after.key, ()))
        ):
            found.append(((SKIP, 0), ("THEN", 0.2)) if after.key in ("if", "when", "unless") else ((SKIP, 0),))
        elif word.key in ("but", "and", "or") and after and "CONNECTIVE" in _CLOSED.get(after.key, ()):
            found.append(((SKIP, 0),))
        elif word.key == "'s" and all_words[index - 1].key in ("it", "he", "she", "there", "that", "who", "what"):
            found.append((("BE", 1.5 * bool(after and after.key in words("participles after has"))), ("HAVE", 0.9)))
        elif word.text == "a" and after and after.key not in _CLOSED and after.key not in words("prepositions"):
            found.append((("DETERMINER", 0),))
        elif re.fullmatch("[A-Z]{2,}s", word.text):
            found.append((("NOUNS", 0),))
        elif word.key == "do" and not asking and after and after.key == "not":
            found.append((("AUXILIARY", 0), ("IMPERATIVE_DO", 0)))
        elif word.key == "should" and (asking or "," not in sentence):
            found.append((("AUXILIARY", 0), ("ASKING_AUXILIARY", 0)))
        elif word.key == "to" and index and after and _takes_infinitive(all_words[index - 1], after):
            found.append((("TO", 0),))
        elif word.key in ("all", "each", "any") and after and after.key == "of":
            found.append(((SKIP, 0),))
        elif index and word.key in ("of", "the") and all_words[index - 1].key in ("all", "each", "any"):
            found.append(((SKIP, 0),))
        elif (
            word.key == ","
            and after
            and any(
                each.key in ("who", "which", "whose") and all_words[at - 1].key == ","
                for at, each in enumerate(all_words[:index])
            )
        ):
            found.append((*_CLOSED[","].items(), (SKIP, 0.5)))
        elif word.key == "," and not any(each.key in ("and", "or", "nor") for each in all_words[index:]):
            found.append((("THEN", 0), ("MAIN_LINK", 0.9), ("CLAUSE_LINK", 3)))
        elif word.key in names and word.key not in _CLOSED:
            found.append(
                (
                    ("NAME", 0),
                    *((role, cost + 2) for role, cost in _word_roles(word.key, False, False) if role != "NAME"),
                )
            )
        else:
            found.append(_word_roles(word.key, word.capitalised, index == 0))
    if (
        len(found) == 2
        and "BASE" in dict(found[0])
        and "NAME" not in dict(found[0])
        and entry(all_words[1].key).verb not in words("mostly verbs")
    ):
        # "Quarantine rejects." is a command.
        found[1] = tuple((role, cost + 2.4 * (role == "FINITE_S")) for role, cost in found[1])
    return found


_NEVER_STRANDED = ("than", "between", "as", "per", "via", "since", "among", "without")
_AFTER_COMMA = ("and", "or", "nor", "but", "then", "except", "even", "who", "whose", "which", "please")


def _agreeing(roles: Roles, earlier: list[Word]) -> Roles:
    """In "jackets made of tweed need …" the verb agrees with an earlier noun of the clause, not with its neighbour."""
    if not any(role.startswith("FINITE_") for role, _ in roles):
        return roles
    clause = list(
        takewhile(lambda word: word.key != "," and "CONNECTIVE" not in _CLOSED.get(word.key, ()), reversed(earlier))
    )
    described = any(
        word.key in ("who", "that", "which", "whose")
        or word.key in words("prepositions")
        or word.value
        or is_participle(word.key)
        for word in clause
    )
    plural = any(word.kind == "word" and word.key not in _CLOSED and entry(word.key).plural for word in clause[-2:])
    agreeing = ("FINITE_BASE" if plural else "FINITE_S") if described else ""
    return (*roles, *(("FINITE", cost + 0.6) for role, cost in roles if role == agreeing))


def _takes_infinitive(before: Word, after: Word) -> bool:
    verb = entry(after.key)
    leads = before.key in HAVE or not words("words before a verb").isdisjoint([before.key, entry(before.key).verb])
    return leads and (after.key in ("be", "have", "do") or (verb.is_verb and "base" in verb.forms))


def _refuse_vague(sentence: str, word: Word, after: Word | None) -> None:
    before_number = after is not None and isinstance(after.value, Amount | When)
    if word.kind != "word":
        return
    if word.key in words("vague") or word.key in (
        "not all",
        "not every",
        "not always",
        "a few",
        "a lot of",
        "a couple of",
        "or so",
    ):
        cause, remedy = f'"{word.text}" does not say exactly when or how much.', "Give a condition or a number instead."
    elif word.key in ("around", "about", "circa", "near", "close to") and before_number:
        cause, remedy = f'"{word.text}" does not say how close is close enough.', 'Give both ends: "between … and …".'
    elif word.key == "same" and (
        after is None or after.value or after.key in words("prepositions") or after.key in ("if", "when")
    ):
        cause, remedy = 'I cannot tell what "the same" refers to.', "Say it in full."
    elif word.key == "between" and after and isinstance(after.value, Amount):
        cause, remedy = "This range has only one end.", 'Give both, as in "between 10 and 20".'
    elif word.key in words("unsupported"):
        cause, remedy = f'I cannot use "{word.text}" in a rule.', 'Say each case in a sentence of its own, with "if".'
    else:
        return
    raise NotUnderstood(cause, remedy, place(sentence, word))


def _value_roles(word: Word, after: Word | None) -> Roles:
    match word.value:
        case When(marked=True):
            return (("WHEN", 0),)
        case When():
            return ("WHEN", 0), ("MODIFIER", 0.5), ("NAME", 2.5)
        case Comparison():
            particle = (("PARTICLE", 0.3),) if word.key in words("particles") else ()
            return ("COMPARISON", 0), *particle, *((("ADVERB", 1),) if word.key in words("prepositions") else ())
    counts = after is not None and after.kind == "word" and entry(after.key).plural
    plain = word.key.isdecimal() or word.key == "one"
    label = (("LABEL", 1.4 if counts else 0), ("MODIFIER", 3)) if plain else ()
    return ("AMOUNT", 0.7 * plain), ("COUNT", 0), *label


@lru_cache(maxsize=100_000)
def _word_roles(key: str, capitalised: bool, first: bool) -> Roles:
    found = dict(_CLOSED.get(key, {}))
    if key == "a" and capitalised and not first:
        found = {"LABEL": 0, "NAME": 0.1, "DETERMINER": 1}
    elif key in words("fillers") or key in words("habits"):
        found = found or ({"MODIFIER": 0, SKIP: 1.5} if key == "daily" else {SKIP: 0})
    elif not found and (key in words("prepositions") or key in words("particles")):
        found = {
            role: 0 for role, kind in (("PREPOSITION", "prepositions"), ("PARTICLE", "particles")) if key in words(kind)
        }
        found = {"PARTICLE": 1.2} | found if key not in _NEVER_STRANDED else found
        found |= {"ADVERB": 0.3} if key in words("places") and key not in words("particles") else {}
        if key in ("back", "like", "outside", "inside", "past", "near", "down"):
            found = {role: cost + 0.3 for role, cost in _open_roles(key, capitalised, first).items()} | found
    return tuple((found or _open_roles(key, capitalised, first)).items())


def _open_roles(key: str, capitalised: bool, first: bool) -> dict[str, float]:
    word = entry(key)
    mostly_verb, either = word.verb in words("mostly verbs"), word.verb in words("nouns or verbs")
    inflected = word.forms & {"past", "participle", "ing"} and word.verb != key
    if word.is_noun:
        noun = 0.3 if either else 2 if mostly_verb and not inflected else 0.8 * bool(inflected and word.is_verb)
    else:
        noun = 0 if not word.known and not inflected else 1.2 if "ing" in word.forms else 1.9 if word.plural else 3.5
    if word.is_verb:
        verb = 0 if mostly_verb or either or inflected or not (word.is_noun or word.is_adjective) else 1.5
    else:
        verb = 3.5 if word.known or "-" in key[5:] or key[3:4] == "-" else 0.3 if inflected else 1.6
        verb += capitalised and not (word.known or inflected or re.search("^(re|un|de|auto)|(i[sz]e|ify|ate)$", key))
    noun += (0.7 * either + 1.2 * mostly_verb) * (first and "base" in word.forms)
    noun = max(noun, 0.8 * bool(inflected and word.is_verb))
    if word.is_adjective and word.is_noun and not word.plural and key not in words("mostly nouns"):
        noun = max(noun, 1.5)
    found = {"NOUNS" if word.plural else "NOUN": noun + 0.7 * (key in words("names"))}
    if key in words("same in the plural"):
        found["NOUNS"] = 0.6
    found["MODIFIER"] = (
        0.3 if word.is_adjective else 0.8 if inflected else noun + 3 if word.singular != key else min(noun + 1, 2.2)
    )
    if key in words("mostly nouns"):
        found["MODIFIER"] = max(found["MODIFIER"], 1)
    if word.is_adjective or (word.known and not word.is_noun and not word.is_verb and not key.endswith("ly")):
        found["ADJECTIVE"] = 0.1 + 0.7 * bool(inflected) + 0.9 * (key in words("mostly nouns"))
    elif "participle" in word.forms or not word.known:
        found["ADJECTIVE"] = 1.2 if word.forms - {"base"} else 0.9
    if (
        key in words("places")
        or key in words("adverbs")
        or (key.endswith("ly") and not word.is_noun and not word.is_verb)
    ):
        found["ADVERB"] = 0 if word.is_adverb or key in words("places") else 1
        if key.endswith("ly"):
            found["PREVERB"] = found["ADVERB"]
        if key in words("places"):
            found["NOUN"] = noun + 0.7
    for form, role in (
        ("base", "BASE"),
        ("base", "FINITE_BASE"),
        ("s", "FINITE_S"),
        ("past", "FINITE"),
        ("ing", "ING"),
    ):
        if form in word.forms:
            found[role] = verb + (form == "base" and word.verb != key) * (1 if role == "BASE" else 4)
    if "participle" in word.forms:
        # "The door is open" and "has cost" come before the rarer readings of a form that is also the base.
        found |= dict.fromkeys(("PASSIVE", "PERFECT"), verb * (not inflected))
    if key in words("names") or (not word.known and (not first or word.plural or inflected)):
        found["NAME"] = 0 if key in words("names") else 1 if word.plural or inflected else 0.6
    if len(key) == 1 or any(character.isdigit() for character in key):
        found["LABEL"] = 0
    if capitalised and not first:
        return {role: cost + 1.3 for role, cost in found.items() if role != "NOUN"} | {
            "NAME": 0,
            "MODIFIER": 0.9,
            "LABEL": 0.9,
        }
    if capitalised and word.plural:
        found.setdefault("NAME", 2.6)
    return found
