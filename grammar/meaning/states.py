"""Clauses that say what something is or has, or that there is such a thing."""

import re
from dataclasses import replace

from ...kb.logic.expressions import SO_FAR
from ...kb.logic.predicates import AMBIENT, EXISTS, IS, kind, kind_named, noun_of
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Literal, Variable
from ...kb.logic.units import TEXT
from ..lexicon.amounts import is_duration
from ..lexicon.entries import entry, is_among, is_person, words
from ..parse.costs import is_a_window, is_quantity
from ..parse.syntax import NOWHERE, Joined, Noun, Part, PartKind, Places, Restriction, Verb, first, main_verb, objects
from . import circumstances, totals
from .attachment import arranged, is_gauge, is_gauged, with_nearest_described
from .circumstances import having
from .coordination import joined
from .doubts import Implausible, Unclear
from .levies import size_of
from .noun_lists import sharing_words
from .nouns import Nouns, as_state, owned_by
from .phrases import POSSESSIVES, as_part, is_a_power, is_definite, is_name, key_of, own_words, quantifier, spelling
from .pieces import Frame, Parts, Reading, Reference, Slot, Text, Thing
from .pronouns import is_anything
from .scope import Scope, Use
from .tree import AllOf, Assign, Atom, Compare, Given, Node, Not, all_of
from .usage import Note


def state(reading: Reading, subject: Thing, parts: Parts, frame: Frame) -> Node | None:
    """What follows "is", where that is more than a run of parts."""
    scope, head, rest = reading.scope, first(parts[0]), tuple(parts[1:])
    is_single = not (isinstance(parts[0], Joined) and parts[0].links)
    is_open_end = head.word and head.key in words("ends of a scale") and scope.key_at(head.word.place - 1) == "or"
    if head.closing and frame.main:  # "The fee is capped at $50."
        scope.defines = True
        found = reading.closed(Reference(SO_FAR, frame.words | subject.words), head.closing)
        return found.around(Assign(subject.term, found.term, adjusts=True, words=found.words))
    if head.kind is PartKind.CHOICE and isinstance(head.inner, Joined):
        scope.categories |= {(noun_of(subject.term), _value_of(each)) for each in head.inner.items}
        choices = replace(head.inner, links=tuple(link._replace(kind="word") for link in head.inner.links))
        return joined(
            scope,
            choices,
            frame.adding(head.own),
            lambda each, inner: reading.predicate(subject, Verb(None, (each, *rest)), inner),
        )
    if is_single and not rest and is_open_end:
        remedy = "List the values that count."
        raise Unclear(f'I do not know which values are "{head.key}".', remedy, head.word)
    if is_single and not rest and head.kind is PartKind.WORD and head.word:
        return _category(scope, subject, head.key, head.word.text, frame, head.own)
    if head.kind is PartKind.WORD and head.key in words("places") and rest and _says_where(first(rest[0])):
        apart = (reading.predicate(subject, Verb(None, each), frame) for each in ((head,), rest))
        return None if frame.negated or frame.mode or frame.gap else all_of(apart)  # "Abroad on a trip" is two facts.
    describes = frame.describing or (type(subject.term) is Variable and not frame.main)
    describes = describes or (head.key == "without" and not frame.mode)
    listed = parts[0] if isinstance(parts[0], Joined) and not is_single and not rest and describes else None
    if listed and {each.key for each in listed.items} == {"with", "without"}:  # "With a lid but without a label"
        return joined(scope, listed, frame, lambda each, inner: reading.predicate(subject, Verb(None, (each,)), inner))
    if head.key == "with" and not frame.describing and head.nouns and is_person(head.nouns.items[0].head.key):
        describes = False  # A child who is with an adult does not have one.
    if head.key in ("with", "without") and objects(parts[0]) and describes and (not rest or head.key == "with"):
        verb = replace(having(head), parts=(*having(head).parts, *rest))
        if head.key == "with":
            return reading.predicate(subject, verb, frame)
        return Not(reading.predicate(subject, verb, frame._replace(negated=not frame.negated)))
    if head.kind is not PartKind.OBJECT or not head.nouns or any(noun.number for noun in head.nouns.items):
        return None
    if totals.are_bands(head.nouns) and (total := totals.sum_of(head.nouns)):
        return _nominal(reading, subject, total, rest, frame)
    return joined(scope, sharing_words(scope, head.nouns), frame, lambda n, f: _nominal(reading, subject, n, rest, f))


def _says_where(part: Part) -> bool:
    return part.key in ("on", "at", "in") and not (part.nouns and is_duration(part.nouns.items[0].head.key))


def attribute(reading: Reading, subject: Thing, parts: Parts, frame: Frame) -> Node | None:
    """ "Has a score of 700" and "has an income over $20,000" give the value of the subject's score or income."""
    nouns = objects(parts[0]) if len(parts) in (1, 2) and first(parts[0]).kind is PartKind.OBJECT else None
    if nouns and not nouns.links and (found := _categorised(reading, subject, nouns.items[0], parts[1:], frame)):
        return found
    if nouns and not (nouns.links or parts[1:]) and (clause := _measuring_clause(nouns.items[0])):
        noun = nouns.items[0]
        quantity = owned_by(reading.scope, subject.term, noun)
        return reading.predicate(Thing(quantity, subject.words | noun.own | clause.own), clause.predicates, frame)
    if (
        nouns
        and nouns.links
        and parts[1:]
        and is_gauge(first(parts[1]))
        and (nouns.items[-1].determiner or not all(map(is_quantity, nouns.items)))
    ):
        gauge = Restriction(Verb(None, (parts[1],)), is_reduced=True, is_gauge=True)  # "A job and a score above 700"
        last = replace(nouns.items[-1], restrictions=(gauge,))
        nouns, parts = (
            (replace(nouns, items=(*nouns.items[:-1], last)), parts[:1]) if is_quantity(last) else (nouns, parts)
        )
    if nouns and not parts[1:] and any(map(is_gauged, nouns.items)):

        def one(noun: Noun, inner: Frame) -> Node:
            gauges = main_verb(noun.restrictions[0].predicates).parts if is_gauged(noun) else ()
            own = (as_part(replace(noun, restrictions=())), *gauges)
            found = attribute(reading, subject, own, inner) if gauges else None
            return found or reading.plain(subject, "have", [as_part(noun)], inner)

        return joined(reading.scope, nouns, frame, one)
    if (
        not (nouns and parts[1:])
        or nouns.links
        or nouns.items[0].restrictions
        or nouns.items[0].number
        or nouns.items[0].of
    ):
        return None
    noun, value = nouns.items[0], first(parts[1])
    if quantifier(noun) not in ("some", "", "plural") or not is_gauge(value):
        return None
    stated = (value.inner or replace(value, kind=PartKind.OBJECT)) if value.kind is PartKind.PHRASE else parts[1]
    name = entry(noun.head.key).singular
    if is_person(name) and value.kind is not PartKind.PHRASE:  # "Has a child under 12" is about one such child.
        described = replace(noun, restrictions=(Restriction(Verb(None, (parts[1],)), is_reduced=True),))
        return reading.plain(subject, "have", [as_part(described)], frame)
    # Each of "orders with totals over $500" has one.
    are_several = any(each.term == subject.term and each.plural for each in reading.scope.mentions)
    is_one = (
        are_several
        and noun.role == "NOUNS"
        and not is_among(noun.head.key, "quantities")
        and is_among(name, "quantities")
    )
    quantity = owned_by(reading.scope, subject.term, noun, is_one)
    return reading.predicate(Thing(quantity, subject.words | noun.own | value.own), Verb(None, (stated,)), frame)


def _measuring_clause(noun: Noun) -> Restriction | None:
    """That of "a width that is over 40 mm"."""
    clause = noun.restrictions[0] if len(noun.restrictions) == 1 and not (noun.of or noun.number) else None
    if not clause or clause.subject or clause.is_reduced or quantifier(noun) != "some" or not is_quantity(noun):
        return None
    is_one_each = noun.head.key in words("measures of a thing")  # One may have several payments that are over $5.
    return clause if is_one_each and is_gauge(main_verb(clause.predicates).complement) else None


def _categorised(reading: Reading, subject: Thing, noun: Noun, rest: Parts, frame: Frame) -> Node | None:
    """ "Has a status of pending" and "has status pending" give the value of the subject's status."""
    name = replace(noun, of=None)
    if not is_among(key_of(name), "attributes") or noun.restrictions or quantifier(noun) not in ("some", ""):
        return None
    is_named = noun.head.key in ("status", "priority", "category", "severity", "rating", "grade")
    if noun.of and not rest and is_named:
        value = as_part(noun.of)
    elif not noun.of and rest and first(rest[0]).role == "ADJECTIVE" and (not noun.determiner or is_named):
        value = rest[0]
    else:
        return None
    term = owned_by(reading.scope, subject.term, name)
    return reading.predicate(Thing(term, subject.words | noun.own), Verb(None, (value,)), frame)


def existence(reading: Reading, verb: Verb, frame: Frame) -> Node:
    """ "There is smoke in the kitchen" is "smoke is in the kitchen"; as a fact it also says that there is smoke."""
    nouns = verb.complement.nouns
    if verb.complement.kind is not PartKind.OBJECT or nouns is None:
        raise Implausible(verb.word or verb.complement.word)
    rest = verb.parts[1:]
    if frame.main and frame.use is not Use.QUESTION and _is_levied_on_a_kind(nouns, rest):
        reading.scope.defines = True
        if frame.concludes:
            return _levied(reading, nouns.items[0], arranged("be", rest, restrict=True), frame)
    is_plain = all(
        first(part).kind in (PartKind.TIME, PartKind.INFINITIVE, PartKind.CONTENT)
        or (first(part).key == "for" and first(part).inner)
        or is_a_window(first(part))
        for part in rest
    )

    def one(noun: Noun, inner: Frame) -> Node:
        denied = quantifier(noun) == "no"
        inner = inner._replace(negated=inner.negated != denied)
        use = Use.FACT if inner.use is Use.CONCLUSION else inner.use
        if noun.number and is_among(noun.head.key, "levies") and (size := size_of(noun)):  # "There is a $5 fee."
            noun = replace(noun, number=None, restrictions=(Restriction(size),))
        bare = replace(noun, restrictions=())
        clauses = [each for each in noun.restrictions if not each.subject]
        if len(clauses) == 1 and not (rest or noun.restrictions[1:] or clauses[0].is_reduced):
            compared = totals.counted_clause(reading, bare, clauses[0].predicates, inner.adding(clauses[0].own))
            if compared:
                return compared
        counted = Nouns(reading).counted(bare)
        found = (
            Reference("", NOWHERE) if counted else reading.refer(bare, Slot(inner._replace(use=use), "subject", True))
        )
        subject = counted or Thing(found.term, found.words, noun)
        if counted and any(each.subject for each in noun.restrictions):
            raise Implausible(noun.head)
        about = [
            reading.describe(found.term, each)
            if each.subject
            else reading.predicate(subject, each.predicates, inner.adding(each.own))
            for each in noun.restrictions
        ]
        about += [] if is_plain else [reading.predicate(subject, Verb(None, rest), inner)]
        if not about or (is_plain and rest) or (inner.use is Use.FACT and not inner.negated and not counted):
            about.append(reading.plain(subject, "exist", rest if is_plain else (), inner))
        claim = found.around(all_of(about, inner.words | subject.words))
        return Not(claim) if denied else claim

    return joined(reading.scope, sharing_words(reading.scope, nouns), frame, one)


def _is_levied_on_a_kind(nouns: Joined[Noun], rest: Parts) -> bool:
    phrase = next((first(each) for each in rest if first(each).key in ("for", "on")), None)
    is_levy = not nouns.links and is_among(entry(nouns.items[0].head.key).singular, "levies")
    return is_levy and bool(phrase and phrase.nouns and all(quantifier(n) == "plural" for n in phrase.nouns.items))


def _levied(reading: Reading, levy: Noun, rest: Parts, frame: Frame) -> Node:
    """ "There is no fee for members" is about each member, and makes the fee 0."""
    place = next(at for at, each in enumerate(rest) if first(each).key in ("for", "on"))
    there = Verb(None, (as_part(levy), *rest[:place], *rest[place + 1 :]))
    found = existence(reading, there, frame)
    if quantifier(levy) == "no" and not frame.negated and is_among(levy.head.key, "prices"):
        found = AllOf((found, Assign(key_of(levy), Range.of("=", 0))))
    return Given(circumstances.about(reading, first(rest[place])), found)


def _value_of(part: Part) -> str:
    return key_of(part.nouns.items[0]) if part.nouns else ""


def _category(scope: Scope, subject: Thing, value: str, shown: str, frame: Frame, said: Places) -> Node | None:
    """The status has one value at a time, and that value is text, not English."""
    if not is_among(noun_of(subject.term), "attributes") or frame.mode or frame.perfect or frame.gap:
        return None
    is_a_state = value in ("up", "down") and noun_of(subject.term).endswith(("status", "state"))
    if value in words("said of a value") and not (shown.startswith('"') or shown.isupper() or is_a_state):
        return None
    scope.usage.setdefault(Note.VALUE.of(value), shown)
    if frame.concludes:
        scope.note_value_of(subject.term)
    return Compare(subject.term, Range.of("=", value, TEXT), words=frame.words | subject.words | said)


def _nominal(reading: Reading, subject: Thing, noun: Noun, rest: Parts, frame: Frame) -> Node:
    """ "Is a student", "is my boss", "is Sam"."""
    scope, nouns, noun = reading.scope, Nouns(reading), with_nearest_described(noun)
    if (
        noun.calculation
        or is_a_power(noun)
        or (is_definite(noun) and (is_among(key_of(noun), "quantities") or totals.is_total(noun)))
    ):
        return reading.plain(subject, "be", [as_part(noun), *rest], frame)
    if noun.label and noun.head.key in words("names") and scope.key_at(noun.head.place - 1) == "and":  # "… and Ann 30"
        raise Implausible(noun.label)
    if quantifier(noun) == "no":
        if noun.role == "PRONOUN" or noun.how_many:
            raise Implausible(noun.head)
        positive = replace(noun, determiner=noun.head._replace(key="a"))
        return Not(_nominal(reading, subject, positive, rest, frame._replace(negated=not frame.negated)))
    head, *rest = arranged("be", (as_part(noun), *rest), restrict=True)
    noun = (objects(head) or Joined((noun,))).items[0]
    about = [reading.describe(subject.term, each) for each in noun.restrictions]
    noun, slot = replace(noun, restrictions=()), Slot(frame, "complement", subject=subject.term)
    is_bare = not (noun.determiner or noun.owner or noun.how_many or noun.role == "PRONOUN") and own_words(noun) >= _of(
        noun
    )
    is_one = (
        subject.noun and subject.noun.role == "NOUN" and is_definite(subject.noun) and not scope.is_person(subject.term)
    )
    if is_bare and noun.role == "NOUNS" and is_one:
        noun = replace(noun, role="NOUN")  # "The queue is partners."
    is_titled = noun.determiner and noun.determiner.key == "the" and all(each.capitalised for each in noun.words)
    if is_titled and noun_of(subject.term).endswith(("country", "destination", "region")) and not (noun.of or rest):
        found = _category(scope, subject, key_of(noun), f"the {spelling(noun)}", frame, own_words(noun))
        if found:  # "The country is the UK."
            return all_of([found, *about])
    if (
        is_bare
        and not rest
        and (found := _category(scope, subject, key_of(noun), spelling(noun), frame, own_words(noun)))
    ):
        return all_of([found, *about])
    if _is_personal_name(noun) and type(subject.term) is not Variable and scope.is_person(subject.term) and not rest:
        name = reading.refer(noun, slot)
        return all_of(
            [Atom(Literal(IS, (name.term, subject.term)), words=frame.words | subject.words | name.words), *about]
        )
    if is_anything(noun) and quantifier(noun) and noun.words[1:] and not rest:  # "Is a nice person"
        qualities = [reading.predicate(subject, as_state(word), frame.adding(noun.own)) for word in noun.words[:-1]]
        return all_of([*qualities, *about])
    if is_name(noun) and not rest and subject.term != AMBIENT and not scope.is_person(subject.term):
        scope.categories.add((noun_of(subject.term), key_of(noun)))
    found, start = _complement(nouns, subject, noun, slot)
    claim = found.around(reading.plain(subject, "be", rest, frame, [start]))
    return AllOf((claim, *about)) if about and not frame.concludes else all_of([claim, *about])


def _of(noun: Noun) -> Places:
    return noun.of.own if noun.of else NOWHERE


def _complement(nouns: Nouns, subject: Thing, noun: Noun, slot: Slot) -> tuple[Reference, Text | Thing]:
    implied, how, frame = nouns.scope.implied, quantifier(noun), slot.frame
    plain = Reference("", NOWHERE)
    is_owned = noun.owner or (noun.determiner and noun.determiner.key in POSSESSIVES)
    if subject.term == AMBIENT and not is_owned and own_words(noun) >= _of(noun):
        name = kind_named(nouns.kind(noun if how else replace(noun, determiner=None), subject.term))
        return plain, Text(re.sub(r"(?<=night)[- ]?time", "", name), own_words(noun))
    if (how or (is_owned and noun.role == "NOUNS")) and noun.role != "PRONOUN" and (role := nouns.role(noun, slot)):
        return role, Thing(role.term, role.words)
    if noun.role == "PRONOUN" or (not how and (noun.determiner or noun.owner or not own_words(noun) >= _of(noun))):
        role = nouns.reading.refer(noun, slot)
        if type(role.term) is not Variable and frame.use is Use.CONDITION:
            implied[Literal(IS, (role.term, role.term))] = None
        if type(role.term) is str and frame.concludes and noun.determiner and noun.determiner.key == "the":
            nouns.scope.usage.setdefault(Note.VALUE.of(role.term), f"the {spelling(noun)}")
        return role, Thing(role.term, role.words, noun)
    if how == "some" and frame.use is Use.FACT and not frame.negated:
        implied[Literal(EXISTS, (subject.term,))] = None
    if is_name(noun) and frame.use is Use.CONDITION:
        implied[kind(key_of(noun), key_of(noun))] = None
    return plain, Text(kind_named(nouns.kind(noun, subject.term)), own_words(noun))


def _is_personal_name(noun: Noun) -> bool:
    """ "Sam", but not "French" or "VIP"."""
    word = noun.head
    describes = entry(word.key).known or re.search("(ish|ian|ese|ch|can)$", word.key) or word.text[1:].isupper()
    return is_name(noun) and word.kind == "word" and (word.key in words("names") or not describes)
