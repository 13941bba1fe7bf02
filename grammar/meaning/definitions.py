"""The rules that a condition's wording calls for: what makes an "angry cat", or it "after sunset"."""

import re
from collections.abc import Iterator

from ...kb.logic.predicates import (
    AMBIENT,
    AMOUNT_GAP,
    ANYTHING,
    EXISTS,
    GAP,
    SOMEONE,
    kind,
    kind_named,
    noun_of,
    parts_of,
    predicate,
    timed,
)
from ...kb.logic.ranges import Range
from ...kb.logic.rules import (
    Compound,
    Literal,
    Rule,
    Term,
    Variable,
    definition,
    difference,
    measure,
    variables,
)
from ...kb.logic.units import (
    MOMENT,
)
from ..lexicon.amounts import Amount, is_duration, read_amount
from ..lexicon.entries import is_among, words
from .implications import components, denied_by, is_quality, is_someone

_HAS_PASSED = predicate("pass", perfect=True)
_IS_IN = predicate("be", ["in", GAP])
_SIDES_OF_NOW: dict[Term, str] = {"past": ">", "future": "<"}


def definitions(name: str) -> Iterator[Rule]:
    """For a kind such as "angry cat", the rules that make it up from its words."""
    whole = Literal(name, (Variable("something"),))
    if plain := denied_by(whole):
        yield from (definition((-plain,), whole), definition((plain,), -whole))
    if parts := components(whole):
        yield definition(parts, whole)
        if parts[0].arguments[0] == SOMEONE and (verb := parts_of(parts[0].predicate)):  # "Opened", "expired"
            done = Literal(verb.but(perfect=True), parts[0].arguments)
            for each in (done, Literal(verb.but(perfect=True, rest=()), whole.arguments)):
                yield definition((each, parts[1]), whole)
        yield definition((-parts[1],), -whole)
        if is_quality(kind_named(whole).split()[0]):
            yield definition((-parts[0],), -whole)
        yield from definitions(parts[1].predicate)


def orderings(literal: Literal) -> Iterator[Rule]:
    """ "It is after sunset" may be stated as it stands, or follow from the two times."""
    name = parts_of(literal.predicate)
    side = ">" if name == _HAS_PASSED else name == _IS_IN and _SIDES_OF_NOW.get(literal.arguments[1])
    if side and is_among(noun_of(literal.arguments[0]), "moments"):
        test = difference(MOMENT, literal.arguments[0], 1, Range.of(side, 0))
        yield from (definition((test,), literal.atom), definition((-test,), -literal.atom))
    yield from _lately(literal.atom)
    if name is None or name.mode or name.rest[-2:] not in (("after", GAP), ("before", GAP), ("by", GAP)):
        return
    if name.rest[-2] == "by" and not is_among(noun_of(literal.arguments[-1]), "moments"):
        return
    *things, other = literal.arguments
    event = Literal(name.but(rest=name.rest[:-2]), tuple(things))
    is_moment = name.verb == "be" and len(name.rest) == 2
    moment = timed(event, MOMENT) if not is_moment else MOMENT if things == [AMBIENT] else things[0]
    if not is_moment and things[0] != SOMEONE and is_someone(other) and not is_among(noun_of(other), "moments"):
        other = timed(event._replace(arguments=(other, *things[1:])), MOMENT)  # "Tom arrives before Ann."
    test = difference(moment, other, 1, Range.of({"after": ">", "before": "<", "by": "<="}[name.rest[-2]], 0))
    yield from (definition((test,), literal.atom), definition((-test,), -literal.atom))


def _lacked(denial: Literal) -> str:
    name, thing = parts_of(denial.predicate), denial.arguments[-1] if denial.arguments else None
    is_lack = name and not denial.positive and name.verb in words("verbs of having") and name.rest == (GAP,)
    return thing if is_lack and type(thing) is str else ""


def lacks(denial: Literal) -> Iterator[Rule]:
    """The other ways to meet "has no receipt". That there is none is one."""
    yield from by_a_wider_lack(denial)
    if thing := _lacked(denial):
        anyone = (Literal(ANYTHING, (each,)) for each in variables(denial.arguments))
        yield definition((-Literal(EXISTS, (thing,)), *anyone), denial)


def by_a_wider_lack(denial: Literal) -> Iterator[Rule]:
    """Who has no ticket has no valid ticket."""
    if (thing := _lacked(denial)) and (parts := components(kind(thing, thing))) and is_quality(thing.split()[0]):
        wider = denial._replace(arguments=(*denial.arguments[:-1], kind_named(parts[1])))
        yield from (definition((wider,), denial), *by_a_wider_lack(wider))


def _lately(literal: Literal) -> Iterator[Rule]:
    """What was bought 10 days ago was bought in the last 30 days. Who has claimed then may have claimed since."""
    name = parts_of(literal.predicate)
    if name is None or name.mode or name.rest[-2:] not in (("in", GAP), ("within", GAP)):
        return
    stretch = re.fullmatch(r"the (?:last|past) (.+)", str(literal.arguments[-1]))
    length = stretch and read_amount(stretch[1], 0)
    if length and isinstance(length[0], Amount) and is_duration(length[0].range.unit) and length[0].range.point:
        since = Compound(
            name.but(rest=(*name.rest[:-2], AMOUNT_GAP, "ago"), perfect=False, tense=""), literal.arguments[:-1]
        )
        test = measure(since, Range.of("<=", length[0].range.point, length[0].range.unit))
        yield definition((test,), literal)
        yield from [] if name.perfect else [definition((-test,), -literal)]
