"""What is said of two things together: "A and B differ" is "A differs from B"."""

from dataclasses import replace

from ..lexicon.entries import words
from ..lexicon.tokens import Word
from ..parse.syntax import Auxiliary, Clause, Joined, Noun, Part, PartKind, Predicates, Verb, first, main_verb
from .phrases import as_part, lemma_of, quantifier, singular


def as_relations(clause: Clause, concludes: bool) -> list[Clause]:
    """Clauses with one subject each that say the same. There are none unless it relates its two subjects."""
    nouns, verb = _pair(clause), main_verb(clause.predicates)
    if not nouns:
        return []
    found = [
        (subject, _with_verb(clause.predicates, replace(said, own=said.own | nouns.own)))
        for subject, said in _related(nouns.items[0], nouns.items[1], verb, nouns.links[0], concludes)
    ]
    return [replace(clause, subject=Joined((subject,)), predicates=said) for subject, said in found if said]


def _pair(clause: Clause) -> Joined[Noun] | None:
    """Its subject, if that is two particular things."""
    nouns = clause.subject
    is_a_pair = nouns and [each.key for each in nouns.links] == ["and"] and not any(map(quantifier, nouns.items))
    return nouns if is_a_pair else None


def _related(one: Noun, other: Noun, verb: Verb, link: Word, concludes: bool) -> list[tuple[Noun, Verb]]:
    last = first(verb.parts[-1]) if verb.parts else Part(PartKind.NONE)
    thing = last.nouns.items[0] if last.nouns and not last.nouns.links else None
    if thing and thing.head.key == "each other":
        part = replace(last, own=last.own | thing.own)
        return [
            (subject, replace(verb, parts=(*verb.parts[:-1], replace(part, nouns=Joined((object_,))))))
            for subject, object_ in ((one, other), (other, one))
        ]
    is_mutual = thing and not (verb.word or verb.parts[1:] or thing.determiner or thing.of or thing.restrictions)
    if thing and is_mutual and last.kind is PartKind.OBJECT and thing.head.key in words("mutual roles"):
        role = replace(singular(thing), determiner=link._replace(key="a", role="DETERMINER"))
        return [(a, replace(verb, parts=(as_part(replace(role, of=b)),))) for a, b in ((one, other), (other, one))]
    if concludes:
        return []
    if last.key == "together" and verb.word:
        return [(one, replace(verb, parts=(*verb.parts[:-1], _phrase(link, "with", other)), own=verb.own | last.own))]
    is_shared = thing and thing.words[0].key == "same" and thing.words[1:] and not (thing.of or thing.restrictions)
    if thing and is_shared and verb.word and lemma_of(verb) == "have" and not verb.parts[1:]:
        its, others = (replace(thing, words=thing.words[1:], determiner=None, owner=each) for each in (one, other))
        return [(its, replace(verb, word=verb.word._replace(key="equal", role="BASE"), parts=(as_part(others),)))]
    word = verb.word or last.word
    is_alone = not verb.parts if verb.word else last.role == "ADJECTIVE" and not verb.parts[1:]
    if not (word and is_alone and (found := _relation(lemma_of(verb) if verb.word else word.key))):
        return []
    name, *preposition = found
    part = _phrase(link, preposition[0], other) if preposition else as_part(other)
    head = verb.word or word._replace(key=name, role="BASE")
    return [(one, replace(verb, word=head, parts=(part,), own=verb.own | last.own))]


def not_at_once(clause: Clause, together: Word) -> Predicates | None:
    """What is denied of two things, without its closing "at the same time"."""
    verb = main_verb(clause.predicates)
    if not (_pair(clause) and verb.parts and first(verb.parts[-1]).word == together and (verb.word or verb.parts[1:])):
        return None
    return _with_verb(clause.predicates, replace(verb, parts=verb.parts[:-1]))


def _phrase(link: Word, preposition: str, noun: Noun) -> Part:
    return Part(PartKind.PHRASE, link._replace(key=preposition, role="PREPOSITION"), Joined((noun,)))


def _relation(word: str) -> list[str]:
    """The verb, and its preposition if it has one."""
    return next((rest for key, *rest in map(str.split, words("reciprocals")) if key == word), [])


def _with_verb(node: Predicates, verb: Verb) -> Predicates | None:
    """None where more is said of the two."""
    if isinstance(node, Joined):
        inner = None if node.links else _with_verb(node.items[0], verb)
        return inner and replace(node, items=(inner,))
    if isinstance(node, Auxiliary):
        inner = _with_verb(node.rest, verb)
        return inner and replace(node, rest=inner)
    return verb
