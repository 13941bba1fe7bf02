"""What can be read off a noun phrase or a verb group without knowing the rest of the sentence."""

from dataclasses import replace

from ..lexicon.entries import entry, words
from ..lexicon.tokens import Word
from ..parse.syntax import Joined, Noun, Part, PartKind, Verb

POSSESSIVES = {"my": "me", "your": "you", "our": "us", "his": "him", "her": "her", "its": "it", "their": "them"}
_UNIVERSAL = ("every", "each", "all", "any", "no", "only", "either")
_INDEFINITE = ("a", "an", "some", "another")
_ASKING = ("who", "whom", "what", "which")
_TITLES = ("mr", "mrs", "ms", "dr", "miss", "prof", "sir")
_IRREGULAR = {"has": "have", "had": "have", "does": "do", "did": "do"}


def is_name(noun: Noun) -> bool:
    if noun.determiner or noun.owner or noun.number or noun.of or noun.how_many or noun.calculation:
        return False
    if noun.restrictions and noun.role == "NOUN" and not noun.words[0].start and entry(noun.head.key).known:
        return False  # "Furniture that is old"
    if noun.label:
        return key_of(noun) == noun.label.key
    return noun.role == "NAME" or (noun.role == "NOUN" and all(word.capitalised for word in noun.words))


def quantifier(noun: Noun) -> str:
    """How the phrase picks its things: every, any, some, no, plural (a bare one), ask, or "" for a definite thing."""
    if noun.how_many:
        key = noun.how_many.key
        if key in ("all", "each", "both"):
            return "every"
        return "no" if key in ("none", "neither") else "any"
    if noun.owner or noun.calculation:
        return ""
    word = noun.words[0].key
    if noun.role == "PRONOUN":
        starts = {"every": "every", "any": "any", "some": "some", "no": "no", "all": "every"}
        general = next((found for start, found in starts.items() if word.startswith(start)), "")
        return general or ("ask" if word in _ASKING else "every" if noun.restrictions and word == "those" else "")
    determiner = noun.determiner.key if noun.determiner else ""
    if determiner in _UNIVERSAL:
        return {"no": "no", "any": "any", "either": "any"}.get(determiner, "every")
    if determiner in _INDEFINITE or determiner in _ASKING:
        return "some" if determiner in _INDEFINITE else "ask"
    if determiner or noun.number or noun.label:
        return ""
    if noun.role == "NOUNS" or noun.head.key in words("same in the plural"):
        return "plural"
    return "every" if noun.restrictions and noun.role == "NOUN" and not is_name(noun) else ""


def is_definite(noun: Noun) -> bool:
    has_its_article = noun.words[1:] and noun.words[0].key.startswith("the ")  # "The weekday" is one word, a time.
    return not quantifier(noun) and bool(
        noun.determiner or noun.owner or noun.of or noun.calculation or has_its_article
    )


def is_a_power(noun: Noun) -> bool:
    return noun.label is not None and noun.label.key in ("squared", "cubed")


def is_part_of_name(noun: Noun) -> bool:
    """Whether "of …" only completes the noun, as in "proof of address"."""
    inner = noun.of
    if (
        inner is None
        or inner.restrictions
        or inner.determiner
        or inner.owner
        or inner.label
        or inner.how_many
        or inner.number
    ):
        return False
    people = (entry(each.head.key).singular in words("people") for each in (noun, inner))
    if inner.role == "NOUNS" and inner.head.key.endswith("s") and all(people):  # "Children of members"
        return False
    return not is_name(inner) and inner.role != "PRONOUN" and (inner.of is None or is_part_of_name(inner))


def own_words(noun: Noun) -> frozenset[int]:
    """Those that its name accounts for."""
    return noun.own | own_words(noun.of) if noun.of and is_part_of_name(noun) else noun.own


def key_of(noun: Noun, singular: bool = False) -> str:
    keys = [word.key for word in noun.words]
    if keys[0] == "own" and keys[1:] and (noun.owner or (noun.determiner and noun.determiner.key in POSSESSIVES)):
        del keys[0]
    if singular and noun.role == "NOUNS":
        keys[-1] = entry(keys[-1]).singular
    if noun.label:
        keys.append(noun.label.key)
    if len(keys) == 2 and keys[0] == "number" and (noun.label or noun.role == "NAME"):
        del keys[0]  # "Number S" is S.
    if noun.of and is_part_of_name(noun):
        keys += ["of", key_of(noun.of)]
    return " ".join(keys)


def as_any(noun: Noun) -> Noun:
    """ "Any clerk" for "no clerk", and "anybody" for "nobody"."""
    if noun.determiner:
        return replace(noun, determiner=noun.determiner._replace(key="any"))
    return replace(noun, words=(noun.head._replace(key=noun.head.key.replace("no", "any", 1)),))


def singular(noun: Noun) -> Noun:
    name = entry(noun.head.key).singular
    text = name.capitalize() if noun.label and noun.head.capitalised else name
    return replace(noun, words=(*noun.words[:-1], noun.head._replace(key=name, text=text)), role="NOUN")


def spelling(noun: Noun, singular: bool = False) -> str:
    """The noun's own words, without a capital that only starts the sentence."""
    shown = [word.key if _is_plain(word, noun) else word.text for word in noun.words]
    if singular and noun.role == "NOUNS":
        plain = entry(noun.head.key).singular
        shown[-1] = shown[-1][: len(plain)] if shown[-1].lower().startswith(plain) else plain
    if noun.label:
        shown.append(noun.label.text)
    if noun.abbreviation:
        shown.append(f"({noun.abbreviation.text})")
    if noun.of and is_part_of_name(noun):
        shown += ["of", spelling(noun.of)]
    return " ".join(shown).replace(" ,", ",")


def _is_plain(word: Word, noun: Noun) -> bool:
    if word.kind != "word" or word.start or word.text[1:] != word.text[1:].lower():
        return False
    if noun.label or word.key == "number":
        return True
    if word.key in _TITLES or (noun.words[1:] and noun.words[1].capitalised):
        return False
    return not is_name(noun) or (noun.role == "NOUN" and len(noun.words) == 1 and word.key in words("plural without s"))


def lemma_of(verb: Verb) -> str:
    if verb.word is None:
        return "be"
    return _IRREGULAR.get(verb.word.key) or (
        verb.word.key if verb.role in ("BASE", "CAUSED") else entry(verb.word.key).verb
    )


def is_past(verb: Verb) -> bool:
    if verb.role != "FINITE" or verb.word is None or verb.word.key in ("has", "have", "does", "do"):
        return False
    found = entry(verb.word.key)  # "Found" is also a verb of its own.
    return found.forms <= {"past", "participle"} or (verb.word.role == "FINITE" and found.verb != verb.word.key)


def is_a_mode(phrase: Part) -> bool:
    """ "In standby" and "on battery" are said of a machine."""
    return phrase.key in ("in", "on") and bool(phrase.nouns and phrase.nouns.items[0].head.key in words("modes"))


def as_part(noun: Noun) -> Part:
    return Part(PartKind.OBJECT, nouns=Joined((noun,)))
