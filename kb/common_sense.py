"""What follows from the form of conclusions: may against must, opposites, one action said in two ways."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from .logic.matching import substituted
from .logic.predicates import (
    ANYTHING,
    GAP,
    MAY,
    MUST,
    SHOULD,
    SOMEONE,
    US,
    YOU,
    Predicate,
    in_mode,
    mode_of,
    opposite,
    parts_of,
)
from .logic.ranges import Range
from .logic.rules import Conflict, Literal, Rule, Variable, conditions_of, definition

Opposites = Mapping[tuple[str, ...], Sequence[tuple[str, ...]]]
"""For a verb, or a verb and its particle, those that conflict with it."""


def _general(name: Predicate) -> Literal:
    return Literal(name, tuple(Variable(str(place)) for place in range([*name.subject, *name.rest].count(GAP))))


def mode_conflicts(heads: Iterable[Literal]) -> Iterator[Conflict]:
    """ "Don't" against "may", "must" against "need not", and one value for whatever is set."""
    for name in sorted({each.predicate for each in heads if mode_of(each)}):
        assert type(name) is Predicate
        general = _general(name)
        if name.mode == MAY:
            yield Conflict(general, opposite(general))
        elif name.mode == MUST:
            yield Conflict(-general, in_mode(general, SHOULD))
        elif name.verb == "set" and name.rest[:3] == (GAP, "to", GAP):
            yield Conflict(general, substituted(general, {Variable("2"): Variable("other")}))


def amount_conflicts(heads: Iterable[Literal]) -> Iterator[Conflict]:
    """ "Charge $5" and "charge $8" cannot both be followed."""
    groups: dict[Literal, list[Literal]] = defaultdict(list)
    for head in heads:
        amounts = [term for term in head.arguments if type(term) is Range and term.point is not None]
        if len(amounts) == 1 and head.positive and mode_of(head) == SHOULD:
            groups[substituted(head, {amounts[0]: Variable("amount")})].append(head)
    for pattern, members in groups.items():
        if len(members) > 1:
            yield Conflict(pattern, substituted(pattern, {Variable("amount"): Variable("other amount")}))


def contraries(literal: Literal, opposites: Opposites) -> Iterator[Literal]:
    """ "Reject the claim", for "approve the claim"."""
    name = parts_of(literal.predicate)
    if name is None:
        return
    for size in (1, 0):
        for verb, *particle in opposites.get((name.verb, *name.rest[:size]), ()) if len(name.rest) >= size else ():
            yield literal._replace(predicate=name.but(verb=verb, rest=[*particle, *name.rest[size:]]))


def opposed(heads: Collection[Literal], opposites: Opposites) -> tuple[list[Rule], list[Conflict]]:
    """Opposites conflict, and where one wins the other is denied."""
    concluded = {each.predicate for each in heads}
    rules, conflicts, undone = [], {}, dict[str, dict[str, None]]()
    for head in (each for each in heads if each.positive and mode_of(each) != MUST):
        for other in contraries(head, opposites):
            modes = [each for each in (SHOULD, MAY) if mode_of(head) and in_mode(other, each).predicate in concluded]
            rivals = [in_mode(other, each) for each in modes] if mode_of(head) else [other]
            for rival in (each for each in rivals if each.predicate in concluded and mode_of(head) != MAY):
                pair = sorted([head.predicate, rival.predicate])
                conflicts[Conflict(*(_general(each) for each in pair))] = None  # pyright: ignore[reportArgumentType]
                rules.append(definition((head,), -other))
        plain = _without_manner(head) if mode_of(head) == SHOULD else None
        if plain is None:
            continue
        for other in (each for each in contraries(plain, opposites) if each.predicate in concluded):
            conflicts[Conflict(_general(head.predicate), _general(other.predicate))] = None  # pyright: ignore[reportArgumentType]
            rules.append(definition((head,), -other))
            undone.setdefault(other.predicate, {})[plain.predicate] = None
    for head in (each for each in heads if each.positive):
        rules += (definition((head,), -head._replace(predicate=each)) for each in undone.get(head.predicate, ()))
    return list(dict.fromkeys(rules)), list(conflicts)


def _without_manner(head: Literal) -> Literal | None:
    """ "Unlock the door", for "unlock the door quietly" and "unlock the door with the key"."""
    name = parts_of(head.predicate)
    if name is None or GAP not in name.rest:
        return None
    end = name.rest.index(GAP) + 1
    is_a_manner = name.rest[end:] == ("with", GAP) or (len(name.rest) == end + 1 and name.rest[end].endswith("ly"))
    return Literal(name.but(rest=name.rest[:end]), head.arguments[:2]) if is_a_manner else None


def generalisations(literal: Literal, particles: Collection[str]) -> Iterator[Literal]:
    """Who refunds the item in cash refunds the item."""
    name = parts_of(literal.predicate)
    if name is None or name.verb in ("be", "have", "keep", "stay", "get"):
        return
    for size in reversed(range(len(name.rest))):
        kept = name.rest[:size]
        ends_well = not kept or kept[-1] == GAP or (size == 1 and kept[0] in particles)
        if ends_well and (size or name.rest[0] not in particles) and (not size or name.rest[size] != GAP or size == 1):
            yield Literal(name.but(rest=kept), literal.arguments[: 1 + kept.count(GAP)], literal.positive)


def covering_conflicts(heads: Collection[Literal], particles: Collection[str]) -> Iterator[Conflict]:
    """ "Never give aspirin" against "give aspirin to the patient"."""
    forbidden = {each.predicate for each in heads if not each.positive and mode_of(each) == SHOULD}
    for name in (
        sorted({each.predicate for each in heads if each.positive and mode_of(each) == SHOULD}) if forbidden else ()
    ):
        specific = _general(name)  # pyright: ignore[reportArgumentType]
        for general in generalisations(specific, particles):
            if general.predicate in forbidden:
                yield Conflict(specific, -general)


def as_action(literal: Literal) -> Literal | None:
    """ "Reimburse the expense", for "the expense is reimbursed"."""
    name = parts_of(literal.predicate)
    if (
        name is None
        or name.mode
        or name.perfect
        or name.tense
        or name.verb == "be"
        or literal.arguments[:1] not in ((SOMEONE,), (YOU,), (US,))
    ):
        return None
    return Literal(name.but(mode=SHOULD), (YOU, *literal.arguments[1:]), literal.positive)


def with_one_action(rules: Sequence[Rule], opposites: Opposites) -> list[Rule]:
    """A passive conclusion is an action wherever a command says the same or the opposite, so that the two meet."""
    commanded = {
        in_mode(rule.head, SHOULD).predicate for rule in rules if mode_of(rule.head) and YOU in rule.head.arguments[:1]
    }
    found, links = [], {}
    for rule in rules:
        action = as_action(rule.head) if commanded and rule.head.arguments[:1] == (SOMEONE,) else None
        if action and any(each.predicate in commanded for each in (action, *contraries(action, opposites))):
            links[action.predicate] = rule.head.predicate
            rule = rule._replace(head=action)
        found.append(rule)
    heads = dict.fromkeys(rule.head for rule in found if rule.head.predicate in links and rule.head.arguments[0] == YOU)
    found += [
        definition((each,), Literal(links[each.predicate], (SOMEONE, *each.arguments[1:]), each.positive))
        for each in heads
    ]
    # "If you ring" is met by the advice to ring.
    done = (each for each in conditions_of(rules) if each.arguments[:1] in ((YOU,), (US,))) if commanded else ()
    advised = ((each, as_action(each)) for each in done)
    return found + [definition((action,), each) for each, action in advised if action and action.predicate in commanded]


def is_wildcard(head: Literal) -> bool:
    """Whether it speaks of doing anything."""
    name = parts_of(head.predicate)
    return bool(
        name
        and name.mode
        and name.verb == "do"
        and name.rest == (GAP,)
        and head.arguments[1] in (Variable("something"), "something")
    )


def for_each_action(rule: Rule, actions: Iterable[Predicate]) -> Iterator[Rule]:
    """ "Admins may do anything", said of each of the actions."""
    anything = Literal(ANYTHING, (rule.head.arguments[1],))
    body = tuple(each for each in rule.body if each != anything)
    for action in actions:
        name = action.but(mode=mode_of(rule.head))
        objects = _general(name).arguments[1:]
        if name != rule.head.predicate:
            head = Literal(name, (rule.head.arguments[0], *objects), rule.head.positive)
            yield rule._replace(body=(*body, *(Literal(ANYTHING, (each,)) for each in objects)), head=head)
