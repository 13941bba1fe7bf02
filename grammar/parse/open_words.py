"""The roles of a word that is not part of the grammar: a noun, a verb, an adjective, an adverb or a name.

A cost of 0 is a word's usual role, about 1.5 one that it has now and then, and 3 or more one that only force gives it.
"""

import re

from ..lexicon.entries import Entry, entry, is_having, words

_FINITE_FORMS = (("base", "BASE"), ("base", "FINITE.BASE"), ("s", "FINITE.S"), ("past", "FINITE"), ("ing", "ING"))
_NOMINAL = ("NOUN", "NOUNS", "MODIFIER")
_NOUN_ENDING = re.compile(
    r"^(?!re|de|un)[a-z]{4,}(?:[ct]or|[^t]er|tion|ment|ness|ity|ship|ism|ist|ian)$|[a-z]{4}(?:tor|meter)$"
)
"""A word that the lexicon lacks is hardly a verb or an adjective if it ends so: "detector", "wellness"."""


def open_roles(key: str, capitalised: bool, first: bool) -> dict[str, float]:
    word = entry(key)
    inflected = bool(word.forms & {"past", "participle", "ing"}) and word.verb != key
    found = (
        _as_noun(key, word, inflected, first)
        | _as_quality(key, word, inflected)
        | _as_verb(key, word, inflected, capitalised)
    )
    if key in words("names"):
        found["NAME"] = 0
    elif not word.known and "-" not in key[2:] and (not first or word.plural or inflected):
        found["NAME"] = 1.7 if word.plural else 1.5 if inflected else 0.6
    if not (word.known or capitalised) and _NOUN_ENDING.search(word.singular) and word.verb in (key, word.singular):
        found = {role: cost if role in _NOMINAL else max(cost, 3) for role, cost in found.items()}
    if len(key) == 1 or any(character.isdigit() for character in key):
        found["LABEL"] = 0
    if capitalised and not first and not (key[1:2] == "-" and word.plural):  # "X-rays" is no name.
        others = {role: cost + 1.3 for role, cost in found.items() if role != "NOUN"}
        return others | {"NAME": 0, "MODIFIER": 0.9, "LABEL": 0.9}
    return {"NAME": 2.6} | found if capitalised and word.plural else found


def _as_noun(key: str, word: Entry, inflected: bool, first: bool) -> dict[str, float]:
    mostly_verb, either = word.verb in words("mostly verbs"), word.verb in words("nouns or verbs")
    if word.is_noun:
        cost = 0.3 if either else 2 if mostly_verb and not inflected else 0
    else:
        cost = 0 if not word.known and not inflected else 1.2 if "ing" in word.forms else 1.9 if word.plural else 3.5
    if first and "base" in word.forms:  # A sentence that opens with a verb is usually a command.
        cost += 1.2 if mostly_verb else 0.7 if either else 0
    cost = 2.5 if key in words("seldom plurals") else cost
    if inflected and (word.is_verb or key.endswith("ed")):
        cost = max(cost, 2.5 if key.endswith("ed") else 0.8)
    if word.is_adjective and word.is_noun and not word.plural and key not in words("mostly nouns"):
        cost = max(cost, 1.5)
    modifier = (
        0.3 if word.is_adjective else 0.8 if inflected else cost + 3 if word.singular != key else min(cost + 1, 2.2)
    )
    modifier = 0.8 if key in words("plurals that describe") else modifier
    modifier = 3 if "ing" in word.forms and is_having(word.verb) else modifier
    found = {"MODIFIER": max(modifier, 1) if key in words("mostly nouns") else modifier}
    is_proper = key in words("names") or key in words("places")
    found["NOUNS" if word.plural else "NOUN"] = cost + 0.7 if is_proper else cost
    return found | {"NOUNS": 0.6} if key in words("same in the plural") else found


def _as_quality(key: str, word: Entry, inflected: bool) -> dict[str, float]:
    found: dict[str, float] = {}
    neither = not word.is_noun and not word.is_verb
    if word.plural and word.is_noun and key.endswith("s"):  # "Crackers" and "nuts" are hardly ever adjectives.
        return found
    if word.is_adjective or (word.known and neither and not key.endswith("ly")):
        usual = 2.5 if key in words("adjectives only before a noun") else 0.8 if inflected else 0.1
        found["ADJECTIVE"] = usual + (0.9 if key in words("mostly nouns") else 0)
    elif inflected and not word.known and key.startswith("un"):
        found["ADJECTIVE"] = 0.2
    elif "participle" in word.forms or not word.known:
        found["ADJECTIVE"] = 2.4 if word.is_noun and "base" in word.forms else 1.2 if word.forms - {"base"} else 0.9
    if key in words("places") or key in words("adverbs") or (key.endswith("ly") and neither):
        cost = 0 if word.is_adverb or key in words("places") else 1
        found |= dict.fromkeys(("ADVERB", "PREVERB") if key.endswith("ly") else ("ADVERB",), cost)
    return found


def _as_verb(key: str, word: Entry, inflected: bool, capitalised: bool) -> dict[str, float]:
    listed = word.verb in words("mostly verbs") or word.verb in words("nouns or verbs")
    if key.endswith("ly") and not (word.is_verb or listed or key.endswith("ply")):
        return {}
    if word.is_verb or listed:
        is_plain = listed or inflected or not (word.is_noun or word.is_adjective)
        cost = 0 if is_plain else 0.7 if word.verb in words("often verbs") else 1.5
    else:
        cost = 3.5 if word.known or re.match(r".{3}-|.{5,}-", key) else 0.3 if inflected else 1.6
        if capitalised and not (word.known or inflected or re.search("^(re|un|de|auto)|(i[sz]e|ify|ate)$", key)):
            cost += 1
    # "Ground" and "found" are first of all forms of other verbs.
    rarer = {"BASE": 1, "FINITE.BASE": 4} if word.verb != key else {}
    if word.verb in words("seldom verbs"):
        rarer = {"FINITE.BASE": 1.3, "FINITE.S": 1} | rarer
    if word.plural and word.verb == key:  # Hardly anyone means "to people".
        rarer["BASE"] = 2
    if re.fullmatch(r"[a-z]{4,}-(based|related|owned|linked|tested|funded|defined)", key):
        rarer["FINITE"] = 3
    if key in words("nouns in ing"):  # "An approval rating below 90%"
        rarer["ING"] = 3
    found = {role: cost + rarer.get(role, 0) for form, role in _FINITE_FORMS if form in word.forms}
    is_participle = "participle" in word.forms or ("past" in word.forms and key.endswith("ed"))
    voices = ("PERFECT",) if key in ("come", "become") else ("PASSIVE", "PERFECT")
    return found | dict.fromkeys(voices if is_participle else (), 0 if inflected else cost)
