"""Clauses that say what something is or has, or that there is such a thing."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...kb.logic.rules import Literal, Term, Variable
from ..lexicon.entries import entry, words
from ..parse.roles import POSSESSIVES
from ..parse.syntax import Joined, Noun, Part, Verb, first, objects
from .atoms import AMBIENT, EXISTS, IS, kind, kind_named, owned
from .attachment import arranged
from .branches import Formula, Implausible, all_of, just
from .complements import having
from .coordination import joined, sharing_words
from .nouns import Setting, is_name, key_of, quantifier, spelling
from .pieces import Frame, Piece, Thing
from .scope import Use

if TYPE_CHECKING:
    from .clauses import Clauses

Parts = Sequence[Part | Joined]


def state(clauses: "Clauses", subject: Term, parts: Parts, frame: Frame) -> Formula | None:
    """What follows "is", where that is more than a run of parts."""
    head, rest = first(parts[0]), tuple(parts[1:])
    if head.kind == "word" and head.key in words("places") and rest and first(rest[0]).kind == "phrase":
        apart = (clauses.predicate(subject, Verb(None, "", each), frame) for each in ((head,), rest))
        return all_of(apart) if frame.positive else None  # "Abroad on a trip" is two facts.
    describes = clauses.restricting or type(subject) is Variable
    if head.key in ("with", "without") and objects(parts[0]) and not rest and describes:
        return clauses.predicate(subject, having(head), frame.denied(head.key == "without"))
    if head.kind != "object" or any(noun.number for noun in head.content.items):
        return None
    return joined(
        clauses.scope, sharing_words(head.content), frame, lambda n, f: _nominal(clauses, subject, n, rest, f)
    )


def attribute(clauses: "Clauses", subject: Term, parts: Parts, frame: Frame) -> Formula | None:
    """ "Has a score of 700" and "has an income over $20,000" give the value of the subject's score or income."""
    if len(parts) != 2 or first(parts[0]).kind != "object":
        return None
    (noun, *others), value = first(parts[0]).content.items, first(parts[1])
    stated = value.content if value.key == "of" and not objects(value) else parts[1]
    if others or quantifier(noun) not in ("some", "") or first(stated).kind not in ("amount", "comparison"):
        return None
    quantity = owned(subject, key_of(noun))
    clauses.scope.usage.setdefault(quantity.functor, spelling(noun))
    return clauses.predicate(quantity, Verb(None, "", (stated,)), frame)


def existence(clauses: "Clauses", verb: Verb, frame: Frame) -> Formula:
    """ "There is smoke in the kitchen" is "smoke is in the kitchen"; as a fact it also says that there is smoke."""
    if verb.complement.kind != "object":
        raise Implausible(verb.word or verb.complement.word)
    rest = verb.parts[1:]
    only_times = all(first(part).kind == "time" for part in rest)

    def one(noun: Noun, inner: Frame) -> Formula:
        inner = inner.denied(quantifier(noun) == "no")
        setting = Setting(
            Use.FACT if inner.use is Use.CONCLUSION else inner.use,
            "subject",
            inner.positive,
            existential=True,
            main=inner.main,
        )
        bare = noun._replace(restrictions=())
        subject = clauses.nouns.counted(bare) or clauses.nouns.term(bare, setting)[0]
        about = [each.predicates for each in noun.restrictions if each.subject is None]
        found = [
            clauses.predicate(subject, each, inner) for each in (*about, *[Verb(None, "", rest)] * (not only_times))
        ]
        if not found or (inner.use is Use.FACT and inner.positive and not noun.number):
            found.append(clauses.plain(subject, "exist", () if found else rest, inner))
        return all_of(found)

    return joined(clauses.scope, sharing_words(verb.complement.content), frame, one)


def _nominal(clauses: "Clauses", subject: Term, noun: Noun, rest: Parts, frame: Frame) -> Formula:
    """ "Is a student", "is my boss", "is Sam"."""
    frame = frame.denied(quantifier(noun) == "no")
    head, *rest = arranged("be", (Part("object", None, Joined((noun,))), *rest), frame.positive)
    noun = first(head).content.items[0]
    about = [clauses.describe(subject, each) for each in noun.restrictions] if frame.positive else []
    setting = Setting(frame.use, "complement", frame.positive, subject=subject)
    if _is_personal_name(noun) and type(subject) is not Variable and clauses.scope.is_person(subject) and not rest:
        return just(Literal(IS, (clauses.nouns.term(noun, setting)[0], subject), frame.positive))
    start = _complement(clauses, subject, noun._replace(restrictions=()), setting)
    return all_of([clauses.plain(subject, "be", rest, frame, [start]), *about])


def _complement(clauses: "Clauses", subject: Term, noun: Noun, setting: Setting) -> Piece:
    nouns, implied, how = clauses.nouns, clauses.scope.implied, quantifier(noun)
    if subject == AMBIENT and not (noun.owner or (noun.determiner and noun.determiner.key in POSSESSIVES)):
        name = kind_named(nouns.kind(noun if how else noun._replace(determiner=None), subject))
        return re.sub(r"(?<=night)[- ]?time", "", name)
    if not how and (noun.determiner or noun.owner or noun.role == "PRONOUN"):
        role, _ = nouns.term(noun, setting)
        if type(role) is not Variable and setting.use is Use.CONDITION:
            implied[Literal(IS, (role, role))] = None
        return Thing(role)
    if relation := nouns.role(noun, subject, setting):
        return Thing(relation.arguments[1])
    if how == "some" and setting.use is Use.FACT and setting.positive:
        implied[Literal(EXISTS, (subject,))] = None
    if how == "plural" and type(subject) is str and subject.rpartition(" ")[2] in words("attributes"):
        clauses.scope.usage.setdefault(
            f"_ be {key_of(noun, singular=True)}", spelling(noun)
        )  # "The category is meals."
    if is_name(noun) and setting.use is Use.CONDITION:
        implied[kind(key_of(noun), key_of(noun))] = None
    return kind_named(nouns.kind(noun, subject))


def _is_personal_name(noun: Noun) -> bool:
    """ "Sam", but not "French" or "VIP"."""
    word = noun.words[-1]
    describes = entry(word.key).known or re.search("(ish|ian|ese|ch|can)$", word.key) or word.text[1:].isupper()
    return is_name(noun) and (word.key in words("names") or not describes)
