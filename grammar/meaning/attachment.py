"""Putting a verb's parts in one order and with the right phrase, so that one fact has one form."""

import re
from typing import Any

from ..lexicon.amounts import Amount
from ..lexicon.entries import entry, is_person, words
from ..lexicon.tokens import Word
from ..parse.syntax import Auxiliary, Joined, Noun, Part, Restriction, Verb, count_in, first, objects
from .branches import Implausible
from .nouns import is_name, quantifier

# A phrase after "emails" or "every email" says which ones, unless the verb is one that takes this preposition.
_TAKEN_BY = {
    **dict.fromkeys(("in", "on", "at", "under", "inside", "near", "outside"), "verbs with a place"),
    **{preposition: f"verbs with {preposition}" for preposition in ("from", "with", "for", "about")},
}
_DIRECTIONS = ("to", "into", "onto", "as")


def _with_objects(part: Part | Joined, nouns: Joined) -> Part:
    return first(part)._replace(content=nouns)


def _phrase(preposition: str, like: Word, content: Any) -> Part:
    return Part("phrase", like._replace(text=preposition, key=preposition), content)


def arranged(verb: str, parts: tuple[Part | Joined, ...], restrict: bool) -> list[Part | Joined]:
    """Particles first, then the object, then the recipient as "to …", and adverbs last."""
    found = _hoisted(verb, list(parts))
    if verb != "be":
        found = _recipient(verb, _compounded(verb, found))
    found = _restricted(verb, found) if restrict else found
    if verb == "be":
        return found

    def order(part: Part | Joined) -> int:
        head = first(part)
        if (
            head.kind == "word"
            and head.word
            and head.content == "PARTICLE"
            and (verb, head.word.key) not in (("get", "off"), ("have", "off"))
        ):
            return 0
        return (
            2 if head.kind == "word" and head.content == "ADVERB" and head.word and head.word.key.endswith("ly") else 1
        )

    return sorted(found, key=order)


def _hoisted(verb: str, parts: list[Part | Joined]) -> list[Part | Joined]:
    """In "move emails that are old to the bin" the last phrase belongs to "move"."""
    nouns = objects(parts[-1]) if parts else None
    if nouns is None or not nouns.items[-1].restrictions:
        return parts
    noun = nouns.items[-1]
    places = ("in", "on", "at", "inside") * (verb in ("put", "place", "store", "keep", "file"))
    moves = verb in ("move", "forward", "mark", "transfer", "return", "refer", "report", "route") or verb in words(
        "verbs with a recipient"
    )
    trimmed = _without_last(noun.restrictions[-1].predicates, _DIRECTIONS * moves + places)
    if trimmed is None:
        return parts
    restrictions = (*noun.restrictions[:-1], noun.restrictions[-1]._replace(predicates=trimmed[0]))
    nouns = nouns._replace(items=(*nouns.items[:-1], noun._replace(restrictions=restrictions)))
    return [*parts[:-1], _with_objects(parts[-1], nouns), trimmed[1]]


def _without_last(node: Any, prepositions: tuple[str, ...]) -> tuple[Any, Part | Joined] | None:
    if isinstance(node, Verb):
        last = first(node.parts[-1]) if len(node.parts) > (node.word is None) else None
        if last and last.kind == "phrase" and last.word and last.word.key in prepositions:
            return node._replace(parts=node.parts[:-1]), node.parts[-1]
        return None
    found = _without_last(node.rest if isinstance(node, Auxiliary) else node.items[-1], prepositions)
    if found is None:
        return None
    inner, moved = found
    return node._replace(rest=inner) if isinstance(node, Auxiliary) else node._replace(
        items=(*node.items[:-1], inner)
    ), moved


def _compounded(verb: str, parts: list[Part | Joined]) -> list[Part | Joined]:
    """In "empty the cold store" or "check the fuel reserve" a last word that can be a noun is one."""
    for index, part in enumerate(parts[:2]):  # "Add salt", "pour in cream".
        word = first(part).word
        opens = all(first(each).content == "PARTICLE" for each in parts[:index])
        describes = first(part).content == "ADJECTIVE" and verb not in words("linking verbs")
        if (
            opens
            and describes
            and word
            and " " not in word.key
            and (entry(word.key).is_noun or not entry(word.key).known)
        ):
            parts[index] = Part("object", None, Joined((Noun((word,), "NOUN"),)))
    for index, part in enumerate(parts[:-1]):
        nouns, after = objects(part), first(parts[index + 1])
        if nouns and after.content == "ADJECTIVE" and after.word and verb not in words("verbs with a result"):
            noun = nouns.items[-1]
            if noun.role == "NOUN" and noun.determiner and not noun.of and entry(after.word.key).is_noun:
                longer = nouns._replace(items=(*nouns.items[:-1], noun._replace(words=(*noun.words, after.word))))
                return [*parts[:index], _with_objects(part, longer), *parts[index + 2 :]]
    return parts


def _recipient(verb: str, parts: list[Part | Joined]) -> list[Part | Joined]:
    """ "Give the patient aspirin" is "give aspirin to the patient"."""
    nouns = objects(parts[0]) if parts and first(parts[0]).kind == "object" else None
    if nouns is None:
        return parts
    noun = nouns.items[0]
    if verb not in words("verbs with a recipient"):
        second = objects(parts[1]) if len(parts) > 1 and first(parts[1]).kind == "object" else None
        splits = second and is_name(noun) and quantifier(second.items[0]) == "plural"
        if splits and verb not in (*words("verbs with two objects"), *words("verbs with a beneficiary")):
            raise Implausible(noun.words[0])  # "Collect Christmas trees."
        return parts
    if (
        len(parts) > 1
        and first(parts[1]).kind in ("object", "amount")
        and not re.match(r"within |once|twice|\w+ times", first(parts[1]).key)
        and not (quantifier(noun) == "plural" and first(parts[1]).kind == "amount")
    ):
        if (
            noun.role == "NOUN"
            and entry(noun.words[-1].key).known
            and not (noun.determiner or noun.owner or noun.label or is_name(noun))
            and first(parts[1]).kind == "object"
            and quantifier(first(parts[1]).content.items[0]) == "plural"
        ):
            raise Implausible(noun.words[0])  # "Sell season passes."
        return [parts[1], _phrase("to", noun.words[0], nouns), *parts[2:]]
    has_recipient = any((word := first(part).word) and word.key == "to" for part in parts)
    splits = len(nouns.items) == 1 and len(noun.words) > 1 and noun.determiner and is_person(noun.words[0].key)
    if (
        splits
        and not has_recipient
        and verb in ("give", "offer", "prescribe", "serve", "grant")
        and quantifier(noun) == ""
    ):
        person = Noun(noun.words[:1], "NOUN", noun.determiner)
        thing = noun._replace(words=noun.words[1:], determiner=None)
        return [Part("object", None, Joined((thing,))), _phrase("to", noun.words[0], Joined((person,))), *parts[1:]]
    return parts


def _restricted(verb: str, parts: list[Part | Joined]) -> list[Part | Joined]:
    """In "delete emails from strangers" and "reject claims over $500" the phrase says which ones."""
    found: list[Part | Joined] = []
    for part in parts:
        nouns = objects(found[-1]) if found and first(found[-1]).kind != "comparison" else None
        if nouns and _says_which(verb, nouns.items[-1], first(part)):
            last = nouns.items[-1]
            last = last._replace(restrictions=(*last.restrictions, Restriction(Verb(None, "", (part,)))))
            found[-1] = _with_objects(found[-1], nouns._replace(items=(*nouns.items[:-1], last)))
        else:
            found.append(part)
    return found


def _says_which(verb: str, noun: Noun, part: Part) -> bool:
    how = quantifier(noun)
    if count := count_in(part):
        return how in ("plural", "every", "any") and count.range.point is None
    if not how or how == "ask" or is_name(noun) or part.word is None:
        return False
    if part.kind in ("amount", "comparison"):
        if part.key.startswith("within ") and verb != "be" and isinstance(part.word.value, Amount):
            return part.word.value.range.unit not in ("second", "minute", "hour", "day", "week", "month", "year")
        return not (verb == "have" and how == "some") and (
            not isinstance(part.word.value, Amount) or part.word.value.range.point is None
        )
    preposition = part.word.key
    if part.kind != "phrase" or (verb != "be" and preposition in _TAKEN_BY and verb in words(_TAKEN_BY[preposition])):
        return False
    if preposition == "of" and (nouns := objects(part)) and nouns.items[0].number:
        return how != "some" or verb == "be"
    if isinstance(part.content, Joined) and not isinstance(part.content.items[0], Noun):
        return preposition in ("of", "worth") and _says_which(verb, noun, part.content.items[0]) and how != "some"
    return preposition in ("from", "without", *["with", "in"] * (verb == "be")) or (
        how != "some" and preposition in _TAKEN_BY
    )
