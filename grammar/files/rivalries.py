"""Conclusions that cannot both be followed though their words differ: "open the door" and "keep the door shut"."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from ...kb.logic.predicates import GAP, SHOULD, YOU, Predicate, kind_named, mode_of, noun_of, parts_of, predicate
from ...kb.logic.rules import Conflict, Literal, Term, Variable
from ..lexicon.entries import entry, is_happening, words
from ..meaning.opposite_states import side_of, state_named

_THING = Variable("0")
_EXEMPT = predicate("be", ["exempt", "from", GAP])


def rivalries(heads: Collection[Literal]) -> Iterator[Conflict]:
    yield from _between_states(heads)
    yield from (Conflict(*each) for each in exemptions(heads))
    concluded = {each.predicate for each in heads if each.positive}
    for head in heads:
        if (deed := _ruled_out(head)) and deed.predicate in concluded:
            yield Conflict(head, deed)


def exemptions(heads: Collection[Literal]) -> Iterator[tuple[Literal, Literal]]:
    """Each "is exempt from the fee", with a duty such as "must pay the fee" that it lifts."""
    for head in (each for each in heads if each.predicate == _EXEMPT and each.positive):
        duties = (each for each in heads if each.positive and mode_of(each) == SHOULD and len(each.arguments) == 2)
        duties = (
            each
            for each in duties
            if (name := parts_of(each.predicate)) and name.verb in words("verbs of bearing a duty")
        )
        named = {each.predicate for each in duties if _name_of(each.arguments[1]) == _name_of(head.arguments[1])}
        yield from ((head, head._replace(predicate=each)) for each in sorted(named))


def _name_of(term: Term) -> str:
    return entry(term.name if type(term) is Variable else noun_of(term)).singular


def _between_states(heads: Collection[Literal]) -> Iterator[Conflict]:
    """What is so conflicts only with what is so, and what should be with what should be."""
    sides: dict[object, tuple[dict[Literal, None], ...]] = defaultdict(lambda: ({}, {}))
    for head in heads:
        name = parts_of(head.predicate)
        state = name and (_aim(name, head) if name.mode == SHOULD else name if head.positive else None)
        if name and state and (found := side_of(state)):
            pair, side = found
            general = head._replace(arguments=(*head.arguments[:-1], _THING))
            sides[pair, name.mode][side == head.positive][general] = None
    for ones, others in sides.values():
        yield from (Conflict(one, other) for one in ones for other in others if _are_rivals(one, other))


def bringing_about(asked: Literal, heads: Iterable[Literal]) -> Literal | None:
    """The advised action that settles "Should the light be on?": to turn it on, or else not to turn it off."""
    name = parts_of(asked.predicate)
    is_a_state = name and name.mode == SHOULD and name.verb == "be" and len(asked.arguments) == 1
    wanted = name and is_a_state and (state := _aim(name, asked)) and side_of(state)
    sides = {}
    for head in (each for each in heads if each.positive and each.arguments[:1] == (YOU,)) if wanted else ():
        action = parts_of(head.predicate)
        if action and action.mode == SHOULD and (aim := _aim(action, head)) and (side := side_of(aim)):
            sides[side] = Literal(action, (YOU, *asked.arguments), asked.positive)
    if not wanted or wanted in sides:
        return sides.get(wanted)
    return -other if (other := sides.get((wanted[0], not wanted[1]))) else None


def _are_rivals(one: Literal, other: Literal) -> bool:
    return one.predicate != other.predicate and (one.positive or other.positive)


def _aim(name: Predicate, head: Literal) -> Predicate | None:
    """The state in which it has its thing. Not to open a door is not to shut it, but "must not be open" is."""
    said = [each for each in name.rest if each != GAP]
    is_ours = head.arguments[0] == YOU
    if len(head.arguments) != 1 + is_ours or not (head.positive or name.verb == "be"):
        return None
    if name.verb in words("verbs of staying"):
        return state_named(" ".join(said)) if said else None
    return predicate("be", ["open"]) if (name.verb, said) == ("open", []) else predicate(name.verb, [*said, GAP])


def _ruled_out(head: Literal) -> Literal | None:
    """ "Ring", for "avoid ringing" and "refuse to ring", and "refund it" for "it is not refundable"."""
    name = parts_of(head.predicate)
    if able := re.fullmatch(r"(non-|un)?(\w+)able", kind_named(head)):
        verb = able[2] if entry(able[2]).is_verb else f"{able[2]}e"
        return (
            Literal(predicate(verb, [GAP], SHOULD), (YOU, *head.arguments)) if bool(able[1]) == head.positive else None
        )
    if name is None or name.mode != SHOULD or not head.positive or name.verb not in words("verbs of refraining"):
        return None
    subject, *things = head.arguments
    word, *rest = name.rest[1:] if name.rest[:1] == ("to",) and name.rest[1:] else name.rest or [""]
    word = str(things.pop(0)) if word == GAP else word
    is_a_deed = is_happening(word) or name.rest[:1] == ("to",)
    return Literal(predicate(entry(word).verb, rest, SHOULD), (subject, *things)) if is_a_deed else None
