"""Turns of phrase that reach across a sentence, put into the form that the grammar has."""

from itertools import dropwhile, pairwise, takewhile, zip_longest

from ...kb.errors import NotUnderstood
from ...kb.logic.ranges import Range
from ..lexicon.amounts import Amount, read_or_more
from ..lexicon.entries import entry
from ..lexicon.entries import words as word_class
from ..lexicon.times import When
from ..lexicon.tokens import Word, lowered, place
from .roles import BE, MODALS


def reworded(text: str, words: list[Word]) -> list[Word]:
    words = _with_compound_verbs(_with_apostrophes(_with_open_ends(text, words)))
    words = _with_both_as_the(words)
    keys = [word.key for word in words]
    if "only" in keys:
        return _without_stray_only(text, _with_only_if(words, keys, keys.index("only")))
    if "except" in keys[1:5] and keys[0].startswith(("every", "all", "any", "no")):
        return _with_exception_last(words, keys, keys.index("except"))
    if keys[:2] == ["make", "sure"] or keys[0] == "ensure":
        return _with_must(text, words[2 if keys[0] == "make" else 1 :])
    return words


def _with_open_ends(text: str, words: list[Word]) -> list[Word]:
    """ "2 riders or more" is "at least 2 riders"."""
    for at, word in enumerate(words):
        if isinstance(word.value, Amount) and word.value.range.point is not None:
            for end, link in enumerate(words[at + 2 : at + 4], at + 2):
                if link.key in ("or", "and") and (found := read_or_more(lowered(text), link.start - 1)):
                    value = word.value._replace(
                        range=Range.of(found[0].relation, word.value.range.point, word.value.range.unit)
                    )
                    return _with_open_ends(
                        text,
                        [
                            *words[:at],
                            word._replace(key=f"{word.key}+", value=value),
                            *words[at + 1 : end],
                            *words[end + 2 :],
                        ],
                    )
    return words


def _with_both_as_the(words: list[Word]) -> list[Word]:
    """ "Both doors" are the doors, and not just some."""
    for at, word in enumerate(words):
        rest = list(dropwhile(lambda each: each.key in ("of", "the"), words[at + 1 :])) if word.key == "both" else []
        nouns = [entry(each.key).plural for each in takewhile(lambda each: each.key not in (*BE, "have"), rest[:2])]
        if any(nouns) and rest[0].key != "my" and "and" not in [each.key for each in rest[:3]]:
            return [*words[:at], word._replace(key="the"), *_with_both_as_the(rest)]
    return words


def _with_apostrophes(words: list[Word]) -> list[Word]:
    """ "Its 11 pm" and "its not raining" can only be "it's"."""
    found = []
    for word, after in zip_longest(words, words[1:]):
        is_verb = after and (
            after.key in ("not", "a", "an", "raining", "snowing") or (after is words[-1] and after.value)
        )
        found += [word._replace(key="it"), word._replace(key="is")] if word.key == "its" and is_verb else [word]
    return found


def _with_compound_verbs(words: list[Word]) -> list[Word]:
    """ "Hand wash the car" is "hand-wash the car"."""
    for at, (word, after) in enumerate(pairwise(words)):
        opens = not at or words[at - 1].key in ("you", "not", "never", "always", "then", ",", "be", *MODALS)
        if opens and word.key in word_class("first halves of verbs"):
            verb = entry(after.key)
            if verb.verb in word_class("second halves of verbs") and "s" not in verb.forms:
                joined = word._replace(text=f"{word.text}-{after.text}", key=f"{word.key}-{after.key}")
                return [*words[:at], joined, *words[at + 2 :]]
    return words


def _said(like: Word, *keys: str) -> list[Word]:
    return [Word(key, key, like.start) for key in keys]


def _with_only_if(words: list[Word], keys: list[str], only: int) -> list[Word]:
    """ "Only ship it if paid" is "ship it only if paid", and "only on Sundays" is "only if it is Sunday"."""
    after = words[only + 1 : only + 2]
    opens = only == 0 and after and entry(after[0].key).is_verb and not entry(after[0].key).plural
    floats = (opens and MODALS.isdisjoint(keys[:4])) or (
        only and not {keys[only - 1]}.isdisjoint({*MODALS, *BE, "be", "you"})
    )
    floats = floats or (
        only and after and "s" in entry(after[0].key).forms and entry(after[0].key).is_verb and keys[only - 1] != "the"
    )
    for at in range(only + 1, len(words) if floats or (only and after and entry(after[0].key).is_verb) else only + 2):
        rest = [*words[:only], *words[only + 1 : at]]
        if at < len(words) and keys[at] in ("if", "when", "while", "once"):
            return [*rest, words[at]._replace(key="only if"), *words[at + 1 :]]
        if at == len(words) - 1 and isinstance(words[at].value, When):
            return [
                *rest,
                words[only]._replace(key="only if"),
                *_said(words[at], "it", "is"),
                words[at]._replace(key=""),
            ]
    return words


def _without_stray_only(text: str, words: list[Word]) -> list[Word]:
    for before, word in pairwise(words):
        if word.key == "only" and before.key not in ("the", "my", ",", "then"):
            remedy = 'Say it with "only if", as in "You may refund an order only if it is unused."'
            raise NotUnderstood('I cannot tell what "only" rules out here.', remedy, place(text, word))
    return words


def _with_exception_last(words: list[Word], keys: list[str], start: int) -> list[Word]:
    """ "Everyone except guests can vote" is "everyone can vote except guests"."""
    verb = next(
        (at for at, key in enumerate(keys) if key in (*MODALS, *BE, "has", "have", "gets", "get", "needs", "pays")), 0
    )
    if verb <= start + 1 or not {"if", "when", "who", "that", "unless"}.isdisjoint(keys):
        return words
    return [word for word in (*words[:start], *words[verb:], *words[start:verb]) if word.key != ","]


def _with_must(text: str, words: list[Word]) -> list[Word]:
    """ "Make sure that the door is locked" is "the door must be locked"."""
    words = words[1:] if words and words[0].key == "that" else words
    verb = next((at for at, word in enumerate(words) if word.key in (*BE, "you", "to", "if", "when")), None)
    if verb is not None and words[verb].key in BE:
        denied = [word for word in words[verb + 1 : verb + 2] if word.key in ("not", "never")]
        return [
            *words[:verb],
            *_said(words[verb], "must"),
            *denied,
            *_said(words[verb], "be"),
            *words[verb + 1 + len(denied) :],
        ]
    if verb == 0 and words[0].key in ("you", "to"):
        return words[1:]
    where = place(text, words[0]) if words else None
    raise NotUnderstood("I cannot tell what has to be done here.", 'Say it with "must", or as a command.', where)
