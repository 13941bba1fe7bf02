"""What a piece of advice does to a policy: where it overrides a rule, and whether it keeps the postulates."""

from collections.abc import Callable, Collection, Iterator, Sequence, Set
from contextlib import suppress
from copy import copy
from functools import cache, partial

from ..deadline import OutOfTime, time_limit
from ..engine.debate import Debate
from ..engine.rivalry import are_exclusive
from ..logic.expressions import MET, valued
from ..logic.rules import Force, Literal, Rule, Term, subterms
from ..policy import Policy
from .appraisal import differing
from .diff import decided_by, differ_on
from .goals import Way, add_goals, head_at, probe, probed
from .invariants import Proof, unrefuted
from .quantities import value_atom
from .universe import INDIVIDUALS, Universe
from .worlds import SECONDS, Search, Witness

_SMALL = 150
"""Up to this many rules are searched at once."""
_MANY_RIVALS = 40
_FEW = 8
"""The same, for rules with variables."""
_RETRIES = 3


def overriding(before: Policy, after: Policy, beaten: Collection[str], seconds: float) -> Proof:
    """A situation in which new advice takes a conclusion away from one of the `beaten` rules.

    One that needs only short arguments is usually there, and far quicker to find. It counts once the whole of both
    policies bear it out.
    """
    lost, proof = list(dict.fromkeys(rule.head for rule in before.rules if rule.name in beaten)), Proof("proved")
    missed: set[str] = set()
    with suppress(OutOfTime), time_limit(seconds):
        for parts in _parts(before, after, lost, beaten, missed):
            if (proof := _overriding((before, after), Universe(parts, individuals=1), beaten, missed)).about:
                break
        return proof
    return Proof("out of time")


def _parts(
    before: Policy, after: Policy, lost: list[Literal], beaten: Collection[str], missed: Set[str]
) -> Iterator[list[Policy]]:
    """Of a large policy, a few rivals, then the arguments of up to two steps; at last all that bears on them.

    All but the last leave out the rules that cannot apply where the advice does.
    `missed` grows by the advice that spoilt an example, and a part that lacked some is tried again with it.
    """

    earlier = {rule.name for rule in before.rules}
    advice = [rule for rule in after.rules if rule.name not in earlier]

    def meets(rule: Rule) -> bool:
        return not 0 < len(advice) <= _FEW or not all(are_exclusive(each, rule) for each in advice)

    def parts(tests: Sequence[Callable[[Rule], bool]]) -> Iterator[list[Policy]]:
        for _ in range(_RETRIES):
            cones = [
                each.bearing.cone(lost, lambda rule, test=test: rule.name in missed or (test(rule) and meets(rule)))
                for each, test in zip((before, after), tests, strict=True)
            ]
            known = {*missed, *(rule.name for cone in cones for rule in cone)}
            yield [_part(before, cones[0]), _part(after, cones[1])]
            if missed <= known:
                break

    if before.valuation or after.valuation:
        yield [before, after]
        return
    if len(after.rules) > (_SMALL if after.is_ground else _FEW):
        contested = {rule.head for head in lost for rule in after.bearing.meeting(head)}
        if len(beaten) > _MANY_RIVALS:
            aside = {rule.name for rule in before.rules if rule.name} - set(list(beaten)[-_FEW:])
            yield from parts([lambda rule: rule.name not in aside] * 2)
        for steps in (1, 2):
            yield from parts([_short(each, contested, steps) for each in (before, after)])
    yield [_part(each, each.bearing.cone(lost)) for each in (before, after)]


def _short(policy: Policy, contested: set[Literal], steps: int) -> Callable[[Rule], bool]:
    """Whether a rule is in an argument about what is contested that takes no more than so many pieces of advice."""

    @cache
    def advice_for(literal: Literal) -> list[Rule]:
        return [
            each for each in policy.bearing.meeting(literal) if each.name and each.head.positive == literal.positive
        ]

    @cache
    def is_stated(literal: Literal) -> bool:
        return policy.wording.is_kind(literal) or not (advice_for(literal) or advice_for(-literal))

    def is_direct(rule: Rule) -> bool:
        return all(map(is_stated, rule.body))

    def is_short(rule: Rule) -> bool:
        derived = (each for each in rule.body if not is_stated(each))
        return steps > 1 and rule.head in contested and all(any(map(is_direct, advice_for(each))) for each in derived)

    return lambda rule: not rule.name or is_direct(rule) or is_short(rule)


def _part(policy: Policy, rules: Sequence[Rule]) -> Policy:
    # A wording remembers what it made of its policy, so a part needs its own.
    return Policy(rules, policy.priorities.stated, policy.conflicts, copy(policy.wording))


def _overriding(policies: Sequence[Policy], universe: Universe, beaten: Collection[str], missed: set[str]) -> Proof:
    rules = universe.versions[1].policy.rules
    lost = list(dict.fromkeys(rule.head for rule in rules if rule.name in beaten))
    lost = [each if valued(each) is None else value_atom(each.arguments[0]) for each in lost]
    decided = set(decided_by(rules))
    lost = [each for each in dict.fromkeys(lost) if valued(each) is None or each in decided]
    asked = [each for each in map(valued, lost) if each is not None]
    found: list[Proof] = []

    def is_borne_out(witness: Witness) -> bool:
        facts = universe.situation(search.facts_of(witness), [])
        mentioned = set(subterms(term for each in facts for term in each.arguments))
        lost.sort(key=lambda each: len({*each.arguments} - mentioned))
        for situation in dict.fromkeys(
            tuple(universe.situation(facts, about)) for about in ([], *([each] for each in lost))
        ):
            if asked:
                old, new = (each.debate(situation) for each in policies)
                taken = [each for each in lost if differ_on(each, old, new)]
                taken = [each for each in taken if valued(each) is not None or old.holds(each)]
            else:
                before, after = models = [each.model_of(situation, lost) for each in policies]
                held = before.literals - after.literals
                if not (taken := [each for each in lost if each in held]):
                    missed.update(*(each.rules for each in models))
            found.extend(Proof("refuted", None, situation, [each]) for each in taken)
            if found:
                break
        return bool(found)

    search = Search(universe, lost, asked=asked)
    add_goals(search, {"0": [Way([(0, each)], [(1, each)]) for each in lost if valued(each) is None]})
    for key, exactly in enumerate((True, False) if asked else (), 1):
        search.show_unequal(key, _revalued(search, asked, exactly))
        search.ground("search_diff", [f"appraise(step,{key},1)."])
    if any(search.witness(key, is_borne_out) is not None for key in "102"):
        return found[0]._replace(scope=search.scope())
    return unrefuted(search)


def _revalued(search: Search, quantities: Sequence[Term], exactly: bool = False) -> int:
    old, new = (each.appraisal for each in search.worlds)
    return search.circuit.gate([differing(search.calculator, old.value(q), new.value(q), exactly)] for q in quantities)


def advice_postulates(
    before: Policy, advice: Sequence[Rule], after: Policy, *, seconds: float = SECONDS, individuals: int = INDIVIDUALS
) -> dict[str, Proof]:
    """Success, no new unresolved conflict, and no change where the advice does not apply."""
    names = ("success", "no_new_conflict", "locality")
    support = [rule for rule in advice if rule.head.predicate == MET]
    advice = [rule for rule in advice if rule.head.predicate != MET]
    # Advice that waits for a missing value, or doubts, has a bearing before it applies.
    probes = [probe(str(i), rule)._replace(force=Force.ORDINARY) for i, rule in enumerate(advice)]
    probes += [
        probe(f"in play {i}", rule)._replace(force=Force.WAITING)
        for i, rule in enumerate(advice)
        if rule.force or support
    ]
    found: dict[str, Proof] = dict.fromkeys(names, Proof("out of time"))
    with suppress(OutOfTime), time_limit(seconds):
        universe = Universe([before, after], [*probes, *support], individuals=individuals)
        advised = [
            (each, head_at(rule, each))
            for i, rule in enumerate(advice)
            if rule.force is not Force.DOUBTING
            for each in probed(universe, str(i))
        ]
        in_play = [each for i in range(len(advice)) for each in probed(universe, f"in play {i}")]
        rules = [rule for policy, _ in universe.versions for rule in policy.rules if rule.name]
        heads, decided = list(dict.fromkeys(rule.head for rule in rules)), decided_by(rules)
        asked = [each for each in map(valued, decided) if each is not None]
        search = Search(universe, asked=asked)
        search.show_unequal(0, _revalued(search, asked))
        search.show("possible", 1, in_play)
        number = search.number
        pairs = [
            (one, other)
            for one in dict.fromkeys([*heads, *(head for _, head in advised)])
            for other in search.instances[1].opponents(one)
        ]
        atoms = set(decided)
        changing = [
            each
            for each in heads
            if each.atom in atoms and search.worlds[0].value("holds", each) != search.worlds[1].value("holds", each)
        ]
        for world in range(2):
            search.show("holds", world, [*changing, *(each for pair in advised for each in pair)])
            search.show("possible", world, (each for pair in pairs for each in pair))
        given = universe.versions[1].given
        facts = [
            f"advised({number(probe)},{number(head)})." for probe, head in advised if given.decides(head) is not False
        ]
        if any(rule.force for policy, _ in universe.versions for rule in policy.rules):
            facts.append("waits.")
        facts += [f"waiting({number(each)})." for each in in_play]
        facts += [f"conclusion({number(each)})." for each in changing]
        search.ground(
            "search_advice",
            [*facts, *(f"opposed({key},{number(one)},{number(other)})." for key, (one, other) in enumerate(pairs))],
        )
        for name in names:
            at_fault = partial(_at_fault, name, advised, pairs, decided)
            if (situation := search.example(name, [], at_fault)) is None:
                found[name] = unrefuted(search)
            else:
                found[name] = Proof("refuted", search.scope(), situation, at_fault(*universe.replayed(situation)))
    return found


def _at_fault(
    name: str,
    advised: list[tuple[Literal, Literal]],
    pairs: list[tuple[Literal, Literal]],
    decided: list[Literal],
    *debates: Debate,
) -> list[Literal]:
    old, new = (each.status for each in debates)
    if name == "success":
        return [head for condition, head in advised if condition in new.holds and head not in new.holds][:1]
    if name == "locality":
        changed = (each for each in decided if differ_on(each, *debates))
        return [-each if -each in old.holds ^ new.holds else each for each in changed][:1]
    return [one for one, other in pairs if {one, other} <= new.possible and not {one, other} <= old.possible][:1]
