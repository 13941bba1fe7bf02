"""Faults in one policy: rules that never apply, never win or change nothing, and conflicts that nothing resolves."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..engine.ground_program import TRUE
from ..logic.matching import match, substituted
from ..logic.rules import Literal, variables
from ..policy import Policy
from ..support.graphs import components
from .goals import Way, add_goals
from .trials import shown_to_matter
from .universe import INDIVIDUALS, Grounding, Universe
from .worlds import SECONDS, OutOfTime, Reach, Search

NEVER_APPLIES, NEVER_WINS, REDUNDANT, UNRESOLVED, OPEN = (
    "never applies",
    "never wins",
    "redundant",
    "unresolved conflict",
    "open decision",
)

_FEW = 50
"""Up to this many rules, the solver alone is quickest at telling which are redundant."""


class Finding(NamedTuple):
    kind: str
    rule: str | None = None
    about: Sequence[Literal] = ()
    """The conclusions concerned. For a rule that never applies, its conditions that no situation could state."""
    situation: Sequence[Literal] | None = None
    """An example. A rule that never applies has none."""


class Check(NamedTuple):
    findings: list[Finding]
    complete: bool
    """False if time ran out, so that there may be more."""
    scope: Reach | None


def check(
    policy: Policy, *, seconds: float = SECONDS, individuals: int = INDIVIDUALS, any_facts: bool = False
) -> Check:
    findings, scope = [], None
    try:
        checker = _Checker(policy, Universe([policy], individuals=individuals, any_facts=any_facts), seconds)
        scope = checker.search.scope
        findings.extend(checker.findings())
    except OutOfTime:
        return Check(findings, False, scope)
    return Check(findings, True, scope)


def open_decision(
    policy: Policy, answers: Sequence[Literal], *, seconds: float = SECONDS, individuals: int = INDIVIDUALS
) -> Finding | None:
    """A situation in which every input that bears on a decision is known, and still none of its `answers` holds."""
    deadline = time.monotonic() + seconds
    # A complete situation speaks of every individual, so try first without the unnamed ones.
    for count in [0] if policy.is_ground else dict.fromkeys([0, individuals]):
        universe = Universe([policy], individuals=count, outputs=answers)
        for own in _decisions(universe, answers):
            rivals = [
                each for one in own if one.positive for each in universe.versions[0].policy.instance.opponents(one)
            ]
            search = Search(universe, deadline - time.monotonic(), [*own, *rivals])
            add_goals(search, {"open": [Way(avoids=[(0, each) for each in (*own, *rivals)], complete=True)]})
            if (witness := search.smallest("open")) is not None:
                return Finding(OPEN, None, own, universe.situation(search.facts_of(witness), own))
    return None


def _decisions(universe: Universe, answers: Sequence[Literal]) -> list[list[Literal]]:
    """The answers for each individual that they can be about."""
    general = [each for each in answers if variables(each.arguments)]
    if not general:
        return [list(answers)]
    heads = dict.fromkeys(rule.head.atom for rule in universe.versions[0].policy.rules)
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


def _is_decisive(policy: Policy) -> bool:
    """Whether no conflict can stay open: nothing depends on itself, and rank orders every two rules that disagree."""
    if policy.conflicts or policy.priorities.stated or any(rule.head.test for rule in policy.rules):
        return False
    ranks, needs = defaultdict(set), defaultdict(set)
    for rule in policy.rules:
        ranks[rule.head].add(rule.rank)
        needs[rule.head.atom].update(each.atom for part in (rule.body, *rule.exceptions) for each in part)
    contested = [(own, ranks[-head]) for head, own in ranks.items() if -head in ranks]
    return all(None not in own and own.isdisjoint(other) for own, other in contested) and all(
        len(group) == 1 and group[0] not in needs.get(group[0], ())
        for group in components(list(needs), lambda atom: needs.get(atom, ()))
    )


class _Checker:
    def __init__(self, policy: Policy, universe: Universe, seconds: float) -> None:
        # An exception that no situation states lets the search take out one rule at a time.
        self.switches = {rule.name: Literal(f"?without {rule.name}") for rule in policy.rules if rule.name}
        ground, given = universe.versions[0]
        rules = [
            each._replace(exceptions=(*each.exceptions, (self.switches[each.name],))) if each.name else each
            for each in ground.rules
        ]
        universe.versions = [Grounding(Policy(rules, ground.priorities.stated, ground.conflicts), given)]
        self.universe = universe
        self.heads: dict[str, dict[Literal, None]] = defaultdict(dict)
        for rule in rules:
            self.heads[rule.name][rule.head] = None
        self.heads.pop("", None)
        self.search = Search(universe, seconds, switches=[self.switches[name] for name in self.heads])
        self.world = self.search.worlds[0]
        self.places = {name: place for place, name in enumerate(self.switches)}

    def findings(self) -> Iterator[Finding]:
        search, world, instance = self.search, self.world, self.world.instance
        concluded = dict.fromkeys(head for heads in self.heads.values() for head in heads)
        order = {head: place for place, head in enumerate(concluded)}
        pairs = [
            (one, other) for one in concluded for other in instance.opponents(one) if order.get(other, -1) > order[one]
        ]
        pairs = [] if _is_decisive(self.universe.versions[0].policy) else pairs
        named = [(index, self.places[rule.name]) for index, rule in enumerate(instance.rules) if rule.name]
        for predicate in ("applies", "accepted"):
            search.export(
                (predicate, (0, i), world.copy.value(world.program.atoms(predicate).get(i, 0))) for i, _ in named
            )
        search.show("possible", 0, (each for pair in pairs for each in pair))
        facts = [
            f"opposed({key},{search.number(one)},{search.number(other)})." for key, (one, other) in enumerate(pairs)
        ]
        search.ground("search_check", [*facts, *(f"named({index},{place})." for index, place in named)])

        winners = search.reachable(f"win({place})" for place in self.places.values())
        losers = [name for name, place in self.places.items() if f"win({place})" not in winners]
        applying = search.reachable(f"apply({self.places[name]})" for name in losers)
        for name in losers:
            yield (
                self.example(NEVER_WINS, name, "apply")
                if f"apply({self.places[name]})" in applying
                else Finding(NEVER_APPLIES, name, self.derived_conditions(name))
            )
        seen = set()
        for key in sorted(
            search.reachable(f"conflict({key})" for key in range(len(pairs))), key=lambda key: int(key[9:-1])
        ):
            pair = pairs[int(key[9:-1])]
            if (shape := tuple(map(self.universe.shape, pair))) not in seen and (
                witness := search.smallest(key)
            ) is not None:
                seen.add(shape)
                yield Finding(UNRESOLVED, None, pair, self.universe.situation(search.facts_of(witness), pair))
        for name in self.redundant([name for name in self.places if name not in losers], list(concluded)):
            yield self.example(REDUNDANT, name, "win")

    def derived_conditions(self, name: str) -> list[Literal]:
        rules, universe = self.world.instance.rules, self.universe
        conditions = (each for rule in rules if rule.name == name for each in rule.body)
        return [each for each in conditions if each.atom in universe.derived and each.atom not in universe.inputs]

    def example(self, kind: str, name: str, goal: str) -> Finding:
        witness = self.search.smallest(f"{goal}({self.places[name]})")
        assert witness is not None
        return Finding(
            kind,
            name,
            list(self.heads[name]),
            self.universe.situation(self.search.facts_of(witness), list(self.heads[name])[:1]),
        )

    def redundant(self, names: list[str], conclusions: list[Literal]) -> list[str]:
        """The rules of which any one can be left out with no change to any conclusion."""
        world = self.world
        near = {
            name: list({each: None for head in self.heads[name] for each in (head, *world.instance.opponents(head))})
            for name in names
        }
        needed = shown_to_matter(self.search, self.switches, near) if len(names) > _FEW else ()
        names = self._unchanged([name for name in names if name not in needed], near, "compare", 1)
        # Outside a cycle, what leaves its own conclusion as it was, and as possible as it was, leaves all the rest.
        simple = [
            name for name in names if not any(world.copy.is_on_cycle(world.atom("holds", each)) for each in near[name])
        ]
        settled = set(self._unchanged(simple, near, "watch", 2))
        rest = [name for name in names if name not in settled]
        settled.update(self._unchanged(rest, dict.fromkeys(rest, conclusions), "compare", 3))
        return [name for name in names if name in settled]

    def _unchanged(self, names: list[str], literals: dict[str, list[Literal]], question: str, stage: int) -> list[str]:
        search, predicate = self.search, "holds" if question == "compare" else "possible"
        keys, exports, facts = {}, [], []
        for name in names:
            key = keys[name] = 4 * (self.places[name] + 1) + stage
            values = self.world.varied({self.switches[name]: TRUE}, literals[name])
            for literal in literals[name]:
                own, varied, number = (
                    self.world.value(predicate, literal),
                    self.world.value(predicate, literal, values),
                    search.number(literal),
                )
                if own != varied:
                    exports += [(predicate, (0, number), own), (predicate, (key, number), varied)]
                    facts.append(f"{question}(step,{key},0,{key},{number}).")
        search.export(exports)
        search.ground("search_diff", facts)
        changed = search.reachable(map(str, keys.values()))
        return [name for name in names if str(keys[name]) not in changed]
