"""Invariants: what a policy must always, or must never, conclude under some conditions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ..deadline import OutOfTime, time_limit
from ..engine.debate import Debate
from ..logic.expressions import VALUE, Operator, operation
from ..logic.matching import may_unify
from ..logic.ranges import Range
from ..logic.rules import Literal, Rule, Term, Variable, measure, subterms
from ..logic.units import TEXT
from ..policy import Policy
from .goals import Way, add_goals, head_at, probe, probed
from .terrain import Reach
from .universe import INDIVIDUALS, Universe
from .worlds import SECONDS, Search

_WITNESSES = 8
"""Of this many ways to break a claim, the smallest is shown."""


class Proof(NamedTuple):
    result: str
    """proved, refuted, out of time, or no proof: the search was not exact, and found nothing."""
    scope: Reach | None = None
    situation: Sequence[Literal] = ()
    about: Sequence[Literal] = ()
    """The conclusions that the situation gets wrong."""
    vacuous: bool = False
    """It holds only because no rule speaks of the conclusion."""


def unrefuted(search: Search, vacuous: bool = False) -> Proof:
    """The outcome of a search that found nothing. Nothing else makes a proof."""
    scope = search.scope()
    return Proof("proved" if scope.exact else "no proof", scope, vacuous=vacuous)


def prove(
    policy: Policy,
    rules: Sequence[Rule],
    never: bool,
    *,
    seconds: float = SECONDS,
    individuals: int = INDIVIDUALS,
    any_facts: bool = False,
) -> Proof:
    """Wherever the body of one of `rules` holds, its head does too; with `never`, its head does not."""
    heads = list(dict.fromkeys(rule.head for rule in policy.rules))
    rules = [rule._replace(head=_as_comparison(rule.head)) for rule in rules]
    rules = list(dict.fromkeys(each for rule in rules for each in _as_concluded(rule, heads, never)))
    probes = [probe(f"then {i}", rule, [rule.head]) for i, rule in enumerate(rules)]
    probes += [] if never else [probe(f"if {i}", rule) for i, rule in enumerate(rules)]
    # No amount can be within a limit while it is missing, so such a claim is about what is known.
    limits = [i for i, rule in enumerate(rules) if not never and rule.head.test and rule.head.test.unit != TEXT]
    probes += [probe(f"else {i}", rules[i], [-rules[i].head]) for i in limits]
    with suppress(OutOfTime), time_limit(seconds):
        universe = Universe(
            [policy],
            probes,
            individuals=individuals,
            any_facts=any_facts,
            outputs=[rule.head for rule in rules],
        )
        cases = [
            (rule, given, given._replace(predicate=f"?then {i}"))
            for i, rule in enumerate(rules)
            for given in probed(universe, f"{'then' if never else 'if'} {i}")
        ]
        ways = {
            str(key): [Way([(0, given)], [] if never else [(0, then)])] for key, (_, given, then) in enumerate(cases)
        }
        for key, (rule, given, then) in enumerate(cases):
            if (place := rules.index(rule)) in limits:
                beyond = given._replace(predicate=f"?else {place}")
                ways[str(key)] = [Way([(0, beyond)]), Way([(0, given)], [(0, then)], complete=True)]
        watched = [each for own in ways.values() for way in own for _, each in (*way.needs, *way.avoids)]
        search = Search(universe, watched)
        add_goals(search, ways)
        broken = [cases[int(key)] + (key,) for key in sorted(search.reachable(map(str, range(len(cases)))), key=int)]
        broken.sort(key=lambda case: universe.strangers(case[1].arguments))
        found = []
        for rule, given, then, key in broken[:_WITNESSES]:
            head = head_at(rule, given)
            if (situation := search.example(key, [head], partial(_breaks, given, None if never else then))) is not None:
                found.append((situation, head))
        if not found:
            return unrefuted(search, never and not any(_is_concluded(rule.head, heads) for rule in rules))
        situation, head = min(found, key=lambda each: len(each[0]))
        return Proof("refuted", search.scope(), situation, [head])
    return Proof("out of time")


def _breaks(given: Literal, then: Literal | None, debate: Debate) -> bool:
    return debate.holds(given) and not (then and debate.holds(then))


def _as_comparison(head: Literal) -> Literal:
    """A claim that the fee is 2% of the price is about the amount, whichever rule gives it."""
    return measure(operation(Operator.GAP, *head.arguments), Range.of("=", 0)) if head.predicate == VALUE else head


def spells_out(longer: Literal, literal: Literal) -> bool:
    """Whether one says the other with more detail, as "give aspirin to Tom" does "give aspirin"."""
    return (
        longer.positive == literal.positive
        and longer.predicate.startswith(literal.predicate + " ")
        and longer.predicate.endswith(" _")
        and len(longer.arguments) > len(literal.arguments)
        and may_unify(longer.arguments[: len(literal.arguments)], literal.arguments)
    )


def _is_concluded(literal: Literal, heads: Sequence[Literal]) -> bool:
    if literal.test:
        return True
    return any(
        (each.predicate, len(each.arguments)) == (literal.predicate, len(literal.arguments))
        and may_unify(each.arguments, literal.arguments)
        for each in heads
    )


def _as_concluded(rule: Rule, heads: Sequence[Literal], never: bool) -> Iterator[Rule]:
    """A claim about giving aspirin is one about giving it to the patient, if that is how the rules put it."""
    mentioned: dict[object, Term] = {
        term.name if type(term) is Variable else term: term
        for term in subterms(term for each in rule.body for term in each.arguments)
    }
    longer = []
    for head in (each for each in heads if spells_out(each, rule.head)):
        more = head.arguments[len(rule.head.arguments) :]
        if never or all(type(term) is not Variable or term.name in mentioned for term in more):
            more = tuple(mentioned.get(term.name, term) if type(term) is Variable else term for term in more)
            longer.append(rule._replace(head=head._replace(arguments=(*rule.head.arguments, *more))))
    if never:
        yield from (rule, *longer)
    else:
        yield longer[0] if len(longer) == 1 and not _is_concluded(rule.head, heads) else rule
