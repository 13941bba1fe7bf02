"""Clauses without a subject: "no refunds on sale items", "if at work", "when exposed to oil"."""

import re
from dataclasses import replace

from ...kb.logic.predicates import AMBIENT, ME, SHOULD, SOMEONE, YOU
from ...kb.logic.rules import Literal, Term, Variable
from ..lexicon.entries import entry, is_person, is_stuff, words
from ..parse.syntax import (
    Auxiliary,
    Joined,
    Noun,
    Part,
    PartKind,
    Verb,
    auxiliaries,
    first,
    negation,
    objects,
)
from .attachment import arranged
from .circumstances import about, occasion, period
from .doubts import Implausible, Unclear
from .mentions import Mention
from .modals import MODES
from .nouns import is_a_kind
from .phrases import as_part, is_a_mode, is_definite, is_name, key_of, lemma_of, singular, spelling
from .pieces import Frame, Reading, Thing
from .scope import Scope, Use
from .states import existence
from .tree import Atom, Given, Node, Not
from .usage import Note

_TERSE = 12
"""The most words in a rule of bare phrases."""


def ban(reading: Reading, node: Verb, frame: Frame) -> Node:
    """ "No refunds on sale items" forbids giving one."""
    if not frame.concludes:
        raise Implausible(node.complement.word)
    noun = (node.complement.nouns or Joined(())).items[0]
    head = noun.head
    one = replace(singular(noun), determiner=head._replace(key="a"))
    parts = arranged("be", node.parts[1:], restrict=True)
    whom = [replace(each, word=head._replace(key="to")) for each in map(first, parts[:1]) if _names_a_recipient(each)]
    verb = Verb(head._replace(key="give", role="BASE"), (as_part(one), *whom), own=node.own)
    found = Not(reading.predicate(Thing(YOU), verb, frame._replace(mode=SHOULD, negated=True, voice="ban")))
    for part in parts[len(whom) :]:
        nouns = objects(part)
        if first(part).kind in (PartKind.TIME, PartKind.DURING):
            found = Given(occasion(reading, part, frame), found, is_setting=True)
        elif days := period(reading.scope, first(part)):
            found = Given(days, found, is_setting=True)
        elif first(part).key in ("after", "before") and nouns:
            found = Given(reading.predicate(Thing(AMBIENT), Verb(None, (part,)), Frame(Use.CONDITION)), found, True)
        elif first(part).key == "without" and nouns:
            there = Verb(None, (replace(first(part), kind=PartKind.OBJECT),))
            absent = existence(reading, there, Frame(Use.CONDITION, negated=True, words=first(part).own))
            found = Given(Not(absent), found)
        elif first(part).key in ("on", "for", "to", "of") and nouns and all(map(_is_a_sort, nouns.items)):
            found = Given(about(reading, first(part)), found)
        else:
            raise Implausible(first(part).word)
    return found


def _names_a_recipient(phrase: Part) -> bool:
    """ "No dessert for Tom"."""
    nouns = phrase.nouns.items if phrase.nouns and phrase.key == "for" else ()
    return bool(nouns) and all(
        each.head.key in words("names") or (is_definite(each) and is_person(entry(each.head.key).singular))
        for each in nouns
    )


def _is_a_sort(noun: Noun) -> bool:
    """As "sale items" and "swimwear" are."""
    is_bare = noun.role == "NOUN" and not (noun.determiner or noun.owner or noun.number or noun.label or is_name(noun))
    is_goods = is_stuff(noun.head.key) or noun.head.key.endswith(("wear", "ware"))
    return (is_bare and is_goods) or is_a_kind(noun)


def terse(reading: Reading, node: Verb | Auxiliary, frame: Frame) -> Node:
    """A phrase without a subject, as in the paper's "if at work and not day-off"."""
    if isinstance(node, Auxiliary):
        if node.word.key not in MODES or (frame.main and "be" in auxiliaries(node)):
            raise Implausible(node.word)
        return reading.predicate(Thing(YOU), node, frame)
    head = Part(PartKind.WORD, node.word) if node.word else node.complement
    if head.key in words("words of possibility") and head.kind is PartKind.WORD and not (node.word or node.parts[1:]):
        return reading.predicate(Thing(AMBIENT), node, frame)
    if not frame.main and (bearer := _bearer(reading.scope, node, head)):
        return reading.predicate(Thing(bearer), node, frame)
    if head.kind not in (PartKind.PHRASE, PartKind.TIME):
        return _bare_name(reading.scope, node, head)
    if frame.concludes and len(reading.scope.words) > _TERSE:
        raise Implausible(head.word)
    is_mine = (
        head.kind is PartKind.PHRASE
        and f"{reading.scope.key_at(min(head.own, default=0) - 1)} {head.key}" != "until after"
    )
    return reading.predicate(Thing(ME if is_mine else AMBIENT), node, frame)


def _bearer(scope: Scope, node: Verb, head: Part) -> Term | None:
    """Which thing of the main clause a condition is about, as the ticket is in "escalate the ticket if urgent"."""
    is_state = head.key == "in" and head.nouns and key_of(head.nouns.items[0]) in words("states of things")
    is_trait = head.kind is PartKind.WORD or head.key in ("from", "out of") or is_state
    thing = scope.main_thing(object_first=True) if is_trait else None
    subjects = [each for each in scope.mentions if each.main and each.position == "subject"]
    # "Change the bag if leaking", but "wear the vest when patrolling".
    is_meanwhile = node.role == "ING" and any(each.key in ("when", "while") for each in scope.words)
    is_acted_on = thing and thing.position == "object" and not (is_meanwhile or node.parts)
    objects_ = [each for each in scope.mentions if each.main and each.position == "object"]
    # An ending only suggests a person, and "carabiner" has one.
    objects_ = [each for each in objects_ if not each.person or (each.noun and each.noun not in words("people"))]
    if subjects and node.role == "PASSIVE" and objects_:
        if lemma_of(node) in ("require", "request") and node.parts:  # "If required by the buyer, supply a certificate."
            return objects_[-1].term
        is_fronted = head.word is not None and head.word.place == 1
        is_theirs = head.key in words("said of people") and not is_fronted
        if is_theirs if subjects[-1].person else is_fronted and lemma_of(node) in words("done to controls"):
            return subjects[-1].term  # "When pressed, the button restores the settings."
    if node.role == "PASSIVE" and objects_ and subjects and subjects[-1].person and not is_acted_on:
        if lemma_of(node) in words("done to things"):  # "Guides must retire a rope when frayed."
            return objects_[-1].term
        scope.doubt(lemma_of(node) not in words("done to people"))
    if head.role == "ADJECTIVE" and objects_ and subjects and subjects[-1].person and not node.parts[1:]:
        verb = entry(head.key).verb
        is_theirs = head.key in words("said of people") or verb in words("done to people")
        is_its = head.key in words("said of things") or verb in words("done to things")
        scope.doubt(objects_[-1].indefinite and not (is_theirs or is_its))
        return (subjects if is_theirs else objects_)[-1].term  # "Staff must replace a rope when rusty."
    if subjects and is_a_mode(head):
        return subjects[0].term
    if node.word and subjects and not is_acted_on:
        scope.doubt(len({each.term for each in subjects}) > 1)  # "The weight of the unit, when packed"
        return _doer(scope, node, subjects[-1])
    if node.role == "ING" and scope.key_at(0) == "you":
        return YOU
    if thing and (type(thing.term) is Variable or not thing.indefinite):
        return thing.term
    if head.kind is not PartKind.PHRASE:
        return None
    start = min(head.own)
    is_yours = scope.key_at(start - 1) == "while" and any(each.key == "you" for each in scope.words[:start])
    return next((each.term for each in subjects if each.person), YOU if is_yours else None)


def _doer(scope: Scope, participle: Verb, subject: Mention) -> Term:
    """The subject, unless it cannot act: "gloves must be worn when handling acid"."""
    cannot_act = participle.role == "ING" and not (subject.acts or subject.person)
    if cannot_act and scope.agentless and participle.parts and first(participle.parts[0]).kind is PartKind.OBJECT:
        return SOMEONE
    scope.doubt(cannot_act and any(each.role == "BASE_BE" for each in scope.words))
    scope.doubt(participle.role == "PASSIVE" and lemma_of(participle) == "request" and subject.acts)
    scope.doubt(lemma_of(participle) in ("need", "require") and not (subject.indefinite or participle.parts))
    return subject.term


def _bare_name(scope: Scope, node: Verb, head: Part) -> Node:
    if node.parts[0 if node.word else 1 :] or any(each.role == "PREVERB" for each in node.adverbs):
        raise Implausible(head.word)
    noun = head.nouns.items[0] if head.nouns else Noun((head.word,) if head.word else (), "NOUN", head.own)
    # Bare names belong to terse rules. Beside full clauses, one is likelier to be a clause that was misread.
    is_prose = len(scope.words) > _TERSE and any(each.role in ("AUXILIARY", "DETERMINER") for each in scope.words)
    scope.doubt(is_prose and noun.words[0].key != "otherwise")
    if key_of(noun).startswith("#"):
        raise Implausible(noun.head)
    if key_of(noun) in ("yes", "any"):
        raise Unclear(f'I cannot tell what "{noun.head.text}" answers.', "Say it in a full sentence.", noun.head)
    shown, typed = spelling(noun), noun.words[0]
    if not typed.start and not typed.text.isupper():
        shown = shown[0].lower() + shown[1:]
    name = shown if re.fullmatch(r"[a-z]\w*", shown) else re.sub("[ -]", "_", key_of(noun))
    scope.usage.setdefault(Note.BARE.of(name), shown)
    return Atom(Literal(name, (), bool(negation(node)) == bool(noun.determiner)), words=node.own | noun.own)
