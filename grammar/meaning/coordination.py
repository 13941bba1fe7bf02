"""Lists joined by "and", "or" and "nor", at any level of a sentence, and how far a "not" or an adjective reaches."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from ...kb.logic.predicates import SHOULD
from ..lexicon.entries import entry, is_person, words
from ..lexicon.tokens import Word
from ..parse.costs import is_how_long, is_range
from ..parse.grouping import OPENERS, Link, looser, runs
from ..parse.syntax import (
    NOWHERE,
    Auxiliary,
    Clause,
    Joined,
    Mood,
    Noun,
    Part,
    PartKind,
    Places,
    Predicates,
    Unit,
    Verb,
    count_in,
    first,
    last_verb,
    main_verb,
    negation,
    objects,
    with_parts,
)
from .doubts import Implausible, Unclear
from .modals import mode_in
from .phrases import as_part, is_definite, is_name, lemma_of, quantifier
from .pieces import Frame
from .scope import Scope, Use
from .tree import AllOf, AnyOf, Node, Not, all_of

Item = TypeVar("Item")
_CONTRASTS = {"but": "and", "yet": "and"}
_TOGETHER = ("at the same time", "together", "simultaneously", "both")


def joined(scope: Scope, node: Joined[Item], frame: Frame, read: Callable[[Item, Frame], Node]) -> Node:
    """Read each item, and join the results as the links say."""
    if not node.links:
        return read(node.items[0], frame)
    names = spoken(node.links)
    is_uncounted = any(isinstance(each, Noun) and not each.number for each in node.items)
    if is_uncounted and (but := next((each for each in node.links if each.key == "but"), None)):
        raise Implausible(but)
    if "nor" in names:
        found = AnyOf(tuple(read(item, frame._replace(negated=True)) for item in node.items), words=node.own)
        return found if frame.negated else Not(found)
    parts = [read(item, frame) for item in node.items]
    lead = node.items[0]
    if isinstance(lead, Noun) and set(names) == {"or"} and _or_is_and(scope, lead, frame):
        return all_of(parts, node.own)
    if frame.negated and names[0] == "and" and isinstance(lead, Noun):
        if frame.use is not Use.CONCLUSION or any(word.key in _TOGETHER for word in scope.words):
            raise _unclear_reach(scope, node.links[0])
        return AnyOf(tuple(parts), words=node.own)  # "Don't feed cats and dogs" forbids each.
    return grouped(scope, parts, node.links, node.own)


def _or_is_and(scope: Scope, lead: Noun, frame: Frame) -> bool:
    """What is "free of nuts or eggs" is free of both. Who "cannot work due to illness or injury" needs just one."""
    start = min(lead.own, default=0)
    match scope.key_at(start - 2), scope.key_at(start - 1):
        case ("free" | "exempt", "of" | "from") | (_, "different from"):
            return True
        case _, "outside":  # But one may wait outside the shop or the bank.
            return lead.head.capitalised
        case _, "without":  # Where it is read as "does not have", the denial is in the frame.
            return not frame.negated
        case _, "due to":
            return frame.negated and frame.use is Use.CONDITION
    return False


def in_either_place(state: Verb) -> Verb | None:
    """ "Customers in France and Germany" are each in one of the two."""
    listed = state.parts[0] if len(state.parts) == 1 and isinstance(state.parts[0], Joined) else None
    if listed and listed.links and {each.key for each in listed.items} <= {"in", "from", "at"}:
        is_twice = len({each.key for each in listed.items}) < len(listed.items)
        nouns = [each.nouns.items[0] for each in listed.items if each.nouns]  # "In stock and in date" are two states.
        is_twice = is_twice and all(each.role == "NOUNS" or is_name(each) or is_definite(each) for each in nouns)
        return replace(state, parts=(any_of(listed),)) if is_twice and listed.links[-1].key == "and" else None
    phrase, nouns = state.complement, objects(state.parts[0]) if len(state.parts) == 1 else None
    if phrase.key not in ("in", "from") or not (nouns and nouns.links and nouns.links[-1].key == "and"):
        return None
    return replace(state, parts=(replace(phrase, nouns=any_of(nouns)),))


def any_of(nouns: Joined[Item]) -> Joined[Item]:
    """The list with "or" for each "and"."""
    return replace(nouns, links=tuple(each._replace(key="or") if each.key == "and" else each for each in nouns.links))


def may_be_pooled(scope: Scope, subjects: Joined[Noun], predicates: Predicates) -> bool:
    """ "If you and your partner have over $500" may be said of each, or of the two together."""
    verb = main_verb(predicates)
    has_amount = any(first(each).kind is PartKind.AMOUNT or count_in(first(each)) for each in verb.parts[:1])
    is_each = any(word.key in ("both", "each") for word in scope.words)
    return bool(verb.word and has_amount and not is_each and subjects.links and subjects.links[-1].key == "and")


def may_be_a_promise(node: Joined[Unit]) -> bool:
    """In "sign the form and you get a prize" the command is a condition."""
    lead, last = node.items[0], node.items[-1]
    if type(lead) is not Clause or type(last) is not Clause or lead.mood is not Mood.COMMAND:
        return False
    if not last.subject:  # "Spend $50 and get free shipping."
        verbs = [lemma_of(main_verb(each.predicates)) for each in (lead, last)]
        is_counted = any(
            first(each).kind is PartKind.AMOUNT or count_in(first(each)) for each in main_verb(lead.predicates).parts
        )
        return is_counted and verbs[0] in ("spend", "buy", "book") and verbs[1] in ("get", "receive", "save", "earn")
    return last.subject.items[0].head.key in ("you", "we", "i") and mode_in(last.predicates) != SHOULD


def said_together(scope: Scope) -> Word | None:
    """The "at the same time" of a denial, which then denies nothing of each thing alone."""
    is_denial = any(word.role in ("NOT", "NEVER") for word in scope.words)
    return next((word for word in scope.words if word.key in _TOGETHER and is_denial), None)


def spoken(links: Sequence[Word]) -> list[str]:
    """Each link as "and", "or" or "nor". A comma is whatever ends its list."""
    found, ending = [], ""
    for link in reversed(links):
        ending = ending if link.kind == "mark" and link.key != "and" else _CONTRASTS.get(link.key, link.key)
        if not ending:
            raise Unclear("I cannot tell whether this list means all or any.", 'End it with "and" or "or".', link)
        found.append(ending)
    return found[::-1]


def grouped(scope: Scope, parts: Sequence[Node], links: Sequence[Word], words: Places = NOWHERE) -> Node:
    """Only a comma, "either" or "both" settles a mix of "and" and "or"."""
    names = spoken(links)
    if set(names) == {"and"} and links[-1].key in _CONTRASTS:
        return AllOf(tuple(parts), contrasts=True, words=words)
    if len(set(names)) < 2:
        return AnyOf(tuple(parts), words=words) if names[:1] == ["or"] else all_of(parts, words)
    marks = (
        Link(name, link.key != "," and (link.after_comma or scope.key_at(link.place + 1) in OPENERS))
        for name, link in zip(names, links, strict=True)
    )
    mixing = next(link for name, link in zip(names, links, strict=True) if name != names[0])
    loose = looser(marks) or ["or", "and"][scope.choose(2, mixing)]
    if loose == "or":
        return AnyOf(tuple(map(all_of, runs(parts, names, loose))), words=words)
    return AllOf(tuple(AnyOf(tuple(run)) for run in runs(parts, names, loose)), words=words)


def covers_only_first(scope: Scope, node: Joined[Any], frame: Frame) -> bool:
    """Whether a "not" before a list of verbs or states covers only its first item."""
    link = node.links[0]
    if negation(node.items[1]):
        return True
    if spoken(node.links)[0] != "and":  # "Is not employed or under 21"
        one, other = (main_verb(each).complement for each in node.items[:2])
        is_unlike = other.kind is PartKind.AMOUNT and one.kind is not PartKind.AMOUNT and link.key == "or"
        return is_unlike and frame.use is Use.CONDITION and scope.choose(2, link) == 0
    if link.key == "but" or link.after_comma:
        return True
    if any(word.key == "both" for word in scope.words[: link.place]):
        return False
    if frame.use is not Use.CONDITION:
        raise _unclear_reach(scope, link)
    return scope.choose(2, link) == 0


def _unclear_reach(scope: Scope, link: Word) -> Unclear:
    remedy = 'Say "neither … nor …" to deny both, or give each part a clause of its own.'
    each = f"{scope.text[: link.start]}or{scope.text[link.end :]}"
    is_one_deed = said_together(scope) or scope.words[link.place - 1].role == "BASE"  # "Drink and drive"
    cause = 'I cannot tell whether "not" covers one part, each, or the two together.'
    return Unclear(cause, remedy, link, *([] if is_one_deed else [each]))


def sharing_parts(scope: Scope, node: Joined[Any], is_ruled: bool = False) -> Joined[Any]:
    """ "Read and update records" has one object, and "made 2 days before A, or 5 days before B" one verb."""
    node = _sharing_never(_flattened(_with_bounds_apart(node)))
    items, lead, last = list(node.items), node.items[0], node.items[-1]
    for place, item in enumerate(items):
        if type(item) is not Verb or (item.parts and item.word):
            continue
        if place and type(lead) is Verb and lead.complement.key in words("rulings") and lead.parts[1:]:
            is_a_case = item.complement.kind is PartKind.TIME or item.complement.key in ("for", "on", "all day")
            items[place] = replace(item, parts=(lead.parts[0], *item.parts)) if is_a_case else item
            # A last time would reach back to "for members".
            scope.doubt(item.complement.kind is PartKind.TIME and first(lead.parts[1]).kind is not PartKind.TIME)
        if item.complement.key in words("adjectives with an infinitive") and not item.parts[1:] and type(last) is Verb:
            infinitives = (each for each in last.parts[1:2] if first(each).kind is PartKind.INFINITIVE)
            items[place] = replace(item, parts=(*item.parts, *(last.parts[1:] if any(infinitives) else ())))
        if item.word and type(last) is Verb and item.role == last.role and last.parts:  # "Shut or closed for a week"
            scope.doubt(
                scope.use is Use.CONCLUSION and first(last.parts[0]).key == "for" and is_how_long(first(last.parts[0]))
            )
        is_either = is_ruled and node.links and node.links[-1].key == "or" and not _is_cut_in_two(node)
        if is_either and type(last) is Verb and lemma_of(last) in words("verbs that need a place"):
            is_either = lemma_of(item) in words("verbs that need a place")  # Not "do not smoke or sit on the tables".
        is_placeless = item.word is not None and lemma_of(item) in (
            "live",
            "reside",
            "bear",
        )  # "Live and work in Wales"
        if item.word and type(last) is Verb and last.parts and (is_either or is_placeless):
            if all(map(_is_a_place, last.parts)):
                items[place] = replace(item, parts=last.parts)  # "Do not eat or drink in the lab."
            else:  # "Must not be copied or sent to a printer"
                scope.doubt(item.role == last.role == "PASSIVE" and first(last.parts[0]).kind is PartKind.PHRASE)
        if item.word and type(last) is Verb and item.role == last.role and _has_object(last):
            thing = (first(last.parts[0]).nouns or Joined(())).items[0]
            is_its_own = thing.determiner and thing.determiner.key in ("its", "their")  # "Stops or opens its doors"
            happens = item.role.startswith("FINITE") and lemma_of(item) in (
                "boil",
                "drain",
                "dry",
                "lift",
                "pack",
                "touch",
            )
            if item.role != "PASSIVE" and {lemma_of(item), lemma_of(last)} <= words("verbs of contacting"):
                items[place] = replace(item, parts=last.parts)
                continue
            if item.role == "PASSIVE" or is_its_own or happens or lemma_of(item) in words("verbs that need no object"):
                continue
            if lemma_of(item) in words("verbs that need an object"):
                items[place] = replace(item, parts=last.parts)
            else:
                scope.doubt(scope.use is Use.CONCLUSION)
        elif not item.word and type(lead) is Verb and lead.word and _is_calculation(lead) and _is_calculation(item):
            items[place] = replace(item, word=lead.word)
    return replace(node, items=tuple(items))


def _is_a_place(part: Part | Joined[Part]) -> bool:
    return first(part).key in ("in", "on", "at", "inside", "outside", "near", "within") and objects(part) is not None


def with_lists_ended(node: Joined[Unit]) -> Joined[Unit]:
    """In "if Tom falls ill, is injured or the van breaks down" the "or" also ends the list about Tom."""

    def ended(predicates: Predicates, link: Word) -> Predicates:
        if isinstance(predicates, Auxiliary):
            return replace(predicates, rest=ended(predicates.rest, link))
        if not isinstance(predicates, Joined):
            return predicates
        if predicates.links and predicates.links[-1].role == "COMMA":
            return replace(predicates, links=(*predicates.links[:-1], link._replace(place=predicates.links[-1].place)))
        return replace(predicates, items=(*predicates.items[:-1], ended(predicates.items[-1], link)))

    lead, link = node.items[0], node.links[0]
    if type(lead) is not Clause or link.key not in ("and", "or"):
        return node
    return replace(node, items=(replace(lead, predicates=ended(lead.predicates, link)), *node.items[1:]))


def sharing_an_object(scope: Scope, node: Joined[Unit]) -> Joined[Unit]:
    """ "Wash and dry the tray"."""
    items = list(node.items)
    for place in reversed(range(len(node.links))):
        one, other = items[place : place + 2]
        if type(one) is not Clause or type(other) is not Clause or not (one.mood is other.mood is Mood.COMMAND):
            continue
        verb, model = last_verb(one.predicates), main_verb(other.predicates)
        thing = first(model.parts[0]).nouns if _has_object(model) else None
        is_made = thing and quantifier(thing.items[0]) == "some" and lemma_of(model) in words("verbs of making")
        if not thing or verb.parts or is_made or negation(other.predicates) or node.links[place].key == "then":
            continue
        is_someone = is_person(entry(thing.items[0].head.key).singular)
        if {lemma_of(verb), lemma_of(model)} <= words("verbs of contacting"):
            items[place] = replace(one, predicates=with_parts(one.predicates, model.parts[:1]))
            continue
        if (is_someone and lemma_of(verb) not in words("done to people")) or lemma_of(model) in words(
            "verbs of coming and going"
        ):
            continue
        if lemma_of(verb) in words("verbs that need an object"):
            items[place] = replace(one, predicates=with_parts(one.predicates, model.parts[:1]))
        elif is_definite(thing.items[0]) and not is_someone:
            scope.doubt(
                all(lemma_of(verb) not in words(each) for each in ("verbs that need no object", "bare commands"))
            )
    return replace(node, items=tuple(items))


def each_of(node: Joined[Any], denied: Sequence[Item]) -> Joined[Item]:
    """A list with "or", once each item has the denial that stood before the first."""
    return Joined(tuple(denied), tuple(each._replace(key="and") for each in node.links), node.own)


def _is_cut_in_two(node: Joined[Any]) -> bool:
    """A comma between just two items ends the reach of a denial."""
    return node.links[-1].after_comma and not node.links[1:]


def _sharing_never(node: Joined[Any]) -> Joined[Any]:
    """Who "never calls or writes" never calls and never writes."""
    lead, *later = node.items
    are_verbs = all(type(each) is Verb and each.role == "FINITE" for each in node.items)
    denial = negation(lead) if are_verbs and later and not any(each.adverbs for each in later) else None
    if not denial or node.links[-1].key != "or" or _is_cut_in_two(node):
        return node
    items = (lead, *(replace(each, adverbs=(denial,)) for each in later))
    return each_of(node, items)


def sharing_not(scope: Scope, node: Joined[Unit]) -> Joined[Unit]:
    """ "If not signed or dated" is "if not signed and not dated". With "and" it may reach either way."""
    states = [each for each in node.items if type(each) is Clause and each.mood is Mood.TERSE and _is_a_state(each)]
    if len(states) < len(node.items) or not node.links or any(negation(each.predicates) for each in states[1:]):
        return node
    if not (denial := negation(states[0].predicates)) or _is_cut_in_two(node):
        return node
    if node.links[-1].key != "or":
        scope.doubt(node.links[-1].key == "and")
        return node
    later = (replace(each, predicates=replace(main_verb(each.predicates), adverbs=(denial,))) for each in states[1:])
    return each_of(node, (states[0], *later))


def _is_a_state(clause: Clause) -> bool:
    verb = main_verb(clause.predicates)
    return verb.role == "PASSIVE" or (verb.complement.role == "ADJECTIVE" and entry(verb.complement.key).known)


def _with_bounds_apart(node: Joined[Any]) -> Joined[Any]:
    """In "is under 18 or over 65 and retired" the "or" binds no more tightly than the "and"."""
    lead = node.items[0]
    bounds = lead.parts[0] if type(lead) is Verb and not lead.word and len(lead.parts) == 1 and node.links else None
    if not isinstance(bounds, Joined) or not bounds.links or not all(map(is_range, bounds.items)):
        return node
    states = (replace(lead, parts=(each,)) for each in bounds.items)
    is_mixed = (bounds.links[-1].key, node.links[0].key) == ("or", "and")
    return Joined((*states, *node.items[1:]), (*bounds.links, *node.links), node.own | bounds.own) if is_mixed else node


def _flattened(node: Joined[Any]) -> Joined[Any]:
    """In "is copper, brass or lead" a quality and nouns make one list."""
    last = node.items[-1]
    nouns = last.complement.nouns if type(last) is Verb and _has_object(last) and not last.parts[1:] else None
    if not (nouns and nouns.links and node.links and node.links[-1].role == "COMMA"):
        return node
    states = (replace(last, parts=(as_part(each),)) for each in nouns.items)
    return Joined((*node.items[:-1], *states), (*node.links, *nouns.links), node.own | nouns.own)


def _has_object(verb: Verb) -> bool:
    return bool(verb.parts) and first(verb.parts[0]).kind is PartKind.OBJECT


def _is_calculation(verb: Verb) -> bool:
    nouns = objects(verb.parts[0]) if _has_object(verb) else None
    return bool(nouns and nouns.items[0].calculation)
