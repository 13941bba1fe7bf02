"""Situations that a policy leaves undecided although every input is known."""

from collections.abc import Sequence
from functools import partial

from ..engine.arithmetic import interval_of
from ..engine.debate import Debate
from ..logic.expressions import valued
from ..logic.matching import match, may_unify, substituted
from ..logic.rules import Force, Literal, Rule, variables
from ..policy import Policy
from .diff import decided_by
from .faults import GAP, Finding
from .goals import Way, add_goals, probe, probed
from .invariants import Proof, unrefuted
from .quantities import value_atom, value_in
from .universe import INDIVIDUALS, Universe
from .worlds import Search


def gap(policy: Policy, name: str, assuming: Sequence[Literal] = ()) -> Finding | None:
    """A situation in which every input of a table is known, and neither a row nor another rule gives its result.

    `assuming` are comparisons that the situation has to meet, where they are about the table's inputs.
    """
    rows = [rule for rule in policy.rules if rule.name == name]
    result, read = rows[0].head, {q for rule in rows for each in rule.body for q in each.quantities}
    others = [
        rule
        for rule in policy.rules
        if rule.name not in ("", name)
        and rule.head.predicate == result.predicate
        and may_unify(rule.head.arguments[:1], result.arguments[:1])
    ]
    kinds = tuple(
        each
        for each in rows[0].body
        if not each.test and variables(each.arguments) and all(each in rule.body for rule in rows)
    )
    wanted = (*kinds, *(each for each in assuming if each.arguments[0] in read))

    def watching(label: str, rule: Rule) -> Rule:
        return probe(label, rule._replace(head=Literal("", rule.head.arguments[:1]), force=Force.ORDINARY))

    probes = [watching("met", rule._replace(exceptions=())) for rule in rows]
    probes += [*(watching("met", rule) for rule in others), watching("row", Rule("", wanted, result))]
    universe = Universe([policy], probes, individuals=0)
    for row in probed(universe, "row"):
        met = row._replace(predicate="?met")
        search = Search(universe, [row, met])
        add_goals(search, {"gap": [Way([(0, row)], [(0, met)], complete=True)]})
        situation = search.example(
            "gap", [row], lambda debate, row=row, met=met: debate.holds(row) and not debate.holds(met)
        )
        if situation is not None:
            return Finding(GAP, name, (), situation)
    return None


def open_decision(policy: Policy, answers: Sequence[Literal], *, individuals: int = INDIVIDUALS) -> Proof:
    """That one of the `answers` of a decision holds wherever every input that bears on it is known."""
    proof = Proof("no proof")
    scopes = []
    # A complete situation speaks of every individual, so try first without the unnamed ones.
    for count in [0] if policy.is_ground else dict.fromkeys([0, individuals]):
        universe = Universe([policy], individuals=count, outputs=answers)
        for own in _decisions(universe, answers):
            rivals = [
                each for one in own if one.positive for each in universe.versions[0].policy.instance.opponents(one)
            ]
            asked = [each for each in map(valued, own) if each is not None]
            search = Search(universe, [*own, *rivals], asked=asked)
            for quantity in asked:
                values = search.worlds[0].appraisal.value(quantity).items()
                known = search.circuit.gate([when] for each, when in values if each and each.low == each.high)
                search.export([("holds", (0, search.number(value_atom(quantity))), known)])
            add_goals(search, {"open": [Way(avoids=[(0, each) for each in (*own, *rivals)], complete=True)]})
            if (situation := search.example("open", own, partial(_leaves_open, [*own, *rivals]))) is not None:
                return Proof("refuted", search.scope(), situation, own)
            scopes.append(unrefuted(search))
    return min(scopes[::-1], key=lambda each: each.result == "proved", default=proof)


def _leaves_open(answers: Sequence[Literal], debate: Debate) -> bool:
    values = (value_in(debate, quantity) for quantity in map(valued, answers) if quantity is not None)
    return not any(map(debate.holds, answers)) and not any(each and interval_of(each).is_exact for each in values)


def _decisions(universe: Universe, answers: Sequence[Literal]) -> list[list[Literal]]:
    """The answers for each individual that they can be about."""
    general = [each for each in answers if variables(each.arguments)]
    if not general:
        return [list(answers)]
    rules = universe.versions[0].policy.rules
    heads = dict.fromkeys([*(rule.head.atom for rule in rules), *decided_by(rules)])
    bindings = [binding for head in heads if (binding := match(general[0].atom, head)) is not None]
    # Of a stranger it stays open merely because they are no patient.
    bindings = [each for each in bindings if not universe.examples or not universe.strangers(each.values())] or bindings
    found = []
    for binding in bindings:
        values = list(binding.values())
        found.append(
            [
                substituted(each, dict(zip(dict.fromkeys(variables(each.arguments)), values, strict=False)))
                for each in answers
            ]
        )
    return found
