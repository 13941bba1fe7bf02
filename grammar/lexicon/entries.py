"""What a word can be. Forms come from LemmInflect; words that it lacks follow the regular patterns."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from . import dictionary

_SECTION = re.compile(r"^\[(.+)\]$([^[]*)", re.MULTILINE)
_PERSON_ENDING = re.compile(r"(er|or|ant|(?<!m)ent|ee|ist|ian|man|woman|person)$")
_PREFIXED = re.compile(r"(re|un|de|pre|mis|dis|over|under|auto)(?:([a-z]{4,})|(let|cut|bid|run|fit|lit|sit|sat))")
_IRREGULAR_PLURALS = {"people": "person", "leaves": "leaf"}


@cache
def _sections() -> dict[str, frozenset[str]]:
    text = Path(__file__).with_name("words.txt").read_text(encoding="utf-8")
    return {name: frozenset(each.replace("_", " ") for each in words.split()) for name, words in _SECTION.findall(text)}


def words(section: str) -> frozenset[str]:
    """One of the classes in words.txt. A verb frame that is not listed has no verbs."""
    return _sections().get(section, frozenset()) if section.startswith("verbs with") else _sections()[section]


class Entry(NamedTuple):
    known: bool
    """The lexicon has the word. Any other word can still be a noun, a name or a verb."""
    is_noun: bool
    is_verb: bool
    is_adjective: bool
    is_adverb: bool
    singular: str
    plural: bool
    verb: str
    """The base form, were the word a verb."""
    forms: frozenset[str]
    """Which forms of that verb it is: base, s, past, participle, ing."""


@lru_cache(maxsize=100_000)
def entry(word: str) -> Entry:
    """Look up a word in lower case."""
    if not re.fullmatch(r"([a-z]{2,}|[ex](?=-))(-[a-z]+)*", word) and not (word.isalpha() and len(word) > 1):
        return Entry(False, False, False, False, False, word, False, word, frozenset())
    prefix, hyphen, last = word.rpartition("-")
    lemmas = _lemmas(word)
    if hyphen and not lemmas:
        inner = entry(last)
        return inner._replace(known=False, singular=f"{prefix}-{inner.singular}", verb=f"{prefix}-{inner.verb}")
    singular = _singular(word, lemmas)
    found = None if lemmas else _PREFIXED.fullmatch(word)
    if found and (inner := entry(found[2] or found[3])).is_verb:  # "Restring", "relet"
        return Entry(False, False, False, False, False, singular, singular != word, found[1] + inner.verb, inner.forms)
    verb = _verb(word, lemmas)
    if "VERB" in lemmas:
        forms = frozenset(form for form in ("base", "s", "past", "participle", "ing") if word in _forms(verb, form))
    else:
        endings = {"ing": ["ing"], "ed": ["past", "participle"]}
        forms = frozenset(["base"] if verb == word else endings.get(_ending(word), ["s"]))
    if "VERB" in lemmas and verb != word and not forms & {"s", "ing"}:  # "Burnt" and "ground" are each several forms.
        forms |= {"past", "participle"} if not forms & {"past", "participle"} or word.endswith("t") else set()
        forms |= {"base"} if word in lemmas["VERB"] else set()
    plural = singular != word or word in words("plural without s")
    parts = (part in lemmas for part in ("NOUN", "VERB", "ADJ", "ADV"))
    return Entry(bool(lemmas), *parts, singular, plural, verb, forms)  # pyright: ignore[reportCallIssue]


def _lemmas(word: str) -> dict[str, tuple[str, ...]]:
    found = dictionary.lemmas(word.lower())
    found = {"ADJ": (word,)} if word in words("adjectives that the lexicon lacks") else found
    found = {"VERB": (verb,)} if (verb := _likelier_verbs().get(word)) else found
    noun = word.removesuffix("s")
    return {"NOUN": (noun,)} | found if noun in words("nouns that the lexicon lacks") else found


def _ending(word: str) -> str:
    return next((ending for ending in ("ing", "ed", "s") if word.endswith(ending) and len(word) > len(ending) + 1), "")


def _stems(word: str) -> list[str]:
    """What a regular form may come from, likeliest first."""
    ending = _ending(word)
    stem = word.removesuffix(ending)
    if not ending or re.search(r"(ss|us|is|eed)$", word):
        return []
    if word.endswith("uses") and not _lemmas(stem):  # "Campuses", but not "excuses".
        return [stem[:-1]]
    if ending == "s":
        return (
            [stem[:-2] + "y", stem]
            if stem.endswith("ie")
            else ([stem[:-1], stem] if re.search("(ss|sh|ch|x|zz|tz)e$", stem) else [stem])
        )
    if ending == "ed" and stem.endswith("i"):
        return [stem[:-1] + "y"]
    if stem[-1] == stem[-2] and stem[-1] not in "lsfz":
        return [stem[:-1], stem]
    return (
        [stem + "e", stem]
        if re.search(r"(at|[iy][sz]|[cv]|[^aeiou][aiou][dkm]|[^aeiourl]l)$", stem)
        else [stem, stem + "e"]
    )


def _regular(word: str) -> str:
    stems = _stems(word)
    return next((stem for stem in stems if _lemmas(stem)), stems[0] if stems else word)


def _singular(word: str, lemmas: dict[str, tuple[str, ...]]) -> str:
    if word in words("not plurals") or word in words("names") or word in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS.get(word, word)
    if word.removesuffix("s") in words("singulars in ie"):
        return word.removesuffix("s")
    if "NOUN" in lemmas:
        others = [lemma for lemma in lemmas["NOUN"] if lemma.replace("-", "") != word.replace("-", "")]
        listed_as_singular = lemmas["NOUN"][0] == word and not word.endswith("s")
        if others and not listed_as_singular and (word.endswith("s") or word not in lemmas["NOUN"]):
            return others[0]
        # The lexicon also lists some plurals, such as "savings" and "goods", as nouns of their own.
        if "NOUN" not in _lemmas(_regular(word)):
            return word
    return _regular(word) if word.endswith("s") and "ADJ" not in lemmas and "ADV" not in lemmas else word


def _verb(word: str, lemmas: dict[str, tuple[str, ...]]) -> str:
    if "VERB" not in lemmas:
        return _regular(word)
    if word in lemmas["VERB"] and word in words("mostly verbs"):
        return word
    return next((each for each in lemmas["VERB"] if each in words("often verbs")), lemmas["VERB"][0])


@lru_cache(maxsize=100_000)
def _forms(verb: str, form: str) -> tuple[str, ...]:
    if form == "base":
        return (verb,)
    known = dictionary.inflections(verb)
    tag = {"s": "VBZ", "past": "VBD", "participle": "VBN", "ing": "VBG"}[form]
    if form == "participle" and verb == "get":
        return "got", "gotten"
    if found := known.get(tag) or (form == "participle" and known.get("VBD")):
        return found
    import lemminflect

    return lemminflect.getAllInflectionsOOV(verb, "VERB").get(tag, (verb,))


def conjugated(verb: str, form: str) -> str:
    return _forms(verb, form)[0]


@lru_cache(maxsize=100_000)
def pluralised(phrase: str) -> str:
    start, space, noun = phrase.rpartition(" ")
    if noun in words("plural without s"):
        return phrase
    irregular = {singular: plural for plural, singular in _IRREGULAR_PLURALS.items()}.get(noun)
    if known := irregular or dictionary.inflections(noun).get("NNS", [""])[0]:
        return start + space + known
    import lemminflect

    return start + space + (*lemminflect.getInflection(noun, "NNS"), noun)[0]


@lru_cache(maxsize=100_000)
def base_adjective(word: str) -> str:
    """ "heavy" for "heavier"."""
    return _lemmas(word).get("ADJ", (word,))[0]


@lru_cache(maxsize=100_000)
def lemma(word: str) -> str:
    """The plainest form of a word of any class."""
    found = entry(word)
    if word == "lower" or (found.is_adjective and not found.is_noun and base_adjective(word) != word):
        return base_adjective(word)
    return found.singular if found.plural else found.verb if found.forms - {"base"} else word


@lru_cache(maxsize=10_000)
def nouns_of_verb(verb: str) -> tuple[str, ...]:
    """The nouns for doing it: "payment" for pay, and "refund" for refund."""
    stem = verb.removesuffix("e")
    regular = (
        verb,
        f"{verb}ment",
        conjugated(verb, "ing"),
        *(stem + each for each in ("al", "ion", "ation", "ure", "ance")),
    )
    return (
        *(noun for each, noun in pairs("nouns of verbs") if each == verb),
        *(each for each in regular if each == verb or entry(each).is_noun),
    )


def is_participle(word: str) -> bool:
    """Whether the word is a past participle and not also its verb's base form."""
    return "participle" in entry(word).forms and entry(word).verb != word


@cache
def pairs(section: str) -> list[tuple[str, str]]:
    """A class whose entries are written one/other."""
    return sorted((one, other) for one, _, other in (each.partition("/") for each in words(section)))


@cache
def _totals() -> dict[str, str]:
    return dict(pairs("words of totals"))


@cache
def _likelier_verbs() -> dict[str, str]:
    return dict(pairs("forms of a likelier verb"))


def total_named(word: str) -> str | None:
    """ "Highest" for "maximum"."""
    return _totals().get(word)


def is_base_verb(word: str) -> bool:
    """ "Lock", but not "locks" or "locked"."""
    found = entry(word)
    return found.is_verb and found.verb == word


def is_inflected(word: str, *forms: str) -> bool:
    """Whether it is one of these forms of a verb, and not that verb's base form too."""
    return entry(word).verb != word and not entry(word).forms.isdisjoint(forms)


def is_happening(word: str) -> bool:
    """ "Barking" is a form of its verb, and "freestanding" only an adjective."""
    return is_inflected(word, "ing") and (entry(word).is_verb or not entry(word).is_adjective)


def is_among(noun: str, section: str) -> bool:
    """Whether the head of a noun phrase is in one of the classes in words.txt."""
    return noun.partition(" of ")[0].partition(" per ")[0].rpartition(" ")[2] in words(section)


def is_stuff(noun: str) -> bool:
    return noun in words("mass nouns") or noun in words("food and drink")


def is_having(verb: str) -> bool:
    """Such a participle is seldom part of a compound: "a box containing glass", "a skier wearing headphones"."""
    return verb in words("verbs of having") or verb in words("verbs of bearing")


def is_person(noun: str) -> bool:
    """Whether a singular noun is likely to name a person."""
    if noun in words("people"):
        return True
    return noun not in words("things that look like people") and bool(_PERSON_ENDING.search(noun))


def article(phrase: str) -> str:
    phrase = phrase.lstrip("'\"")
    vowel_sound = (
        r"(?!uni(?![nmd])|us[eu]|eu|one\b|ut[ei]|ur[ia])[aeiou]|hour|honest|hono|heir|8|1[18]\b|[fhlmnrsx](-|\b)"
    )
    # Said letter by letter.
    if re.match(r"[A-Z]{2,4}\b|[A-Z]\.[A-Z]", phrase) and not re.match(r"[A-Z][AEIOU][A-Z]{2}", phrase):
        return "an" if phrase[0] in "AEFHILMNORSX" else "a"
    return "an" if re.match(vowel_sound, phrase.lower()) else "a"
