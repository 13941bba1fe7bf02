"""Faults in one policy: rules that never apply, never win or change nothing, and conflicts that nothing resolves."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import NamedTuple

from ..deadline import OutOfTime, time_limit
from ..engine.arithmetic import interval_of
from ..engine.debate import Debate
from ..engine.ground_program import TRUE
from ..logic.expressions import MET, valued
from ..logic.matching import match, may_unify, substituted
from ..logic.rules import Force, Literal, Rule, variables
from ..policy import Policy
from ..support.graphs import components
from .appraisal import differing
from .diff import decided_by
from .goals import Way, add_goals, probe, probed
from .invariants import Proof, unrefuted
from .quantities import value_atom
from .trials import shown_to_matter
from .universe import INDIVIDUALS, Grounding, Universe
from .worlds import SECONDS, Reach, Search, value_in

NEVER_APPLIES, NEVER_WINS, REDUNDANT, UNRESOLVED, OPEN = (
    "never applies",
    "never wins",
    "redundant",
    "unresolved conflict",
    "open decision",
)
SHADOWED, GAP, OVERRIDDEN = "shadowed row", "gap", "overridden prohibition"

_FEW = 50
"""Up to this many rules, the solver alone is quickest at telling which are redundant."""


class Finding(NamedTuple):
    kind: str
    rule: str | None = None
    about: Sequence[Literal] = ()
    """The conclusions concerned. For a rule that never applies, its conditions that no situation could state."""
    situation: Sequence[Literal] | None = None
    """An example. A rule that never applies has none."""
    case: Rule | None = None
    """The row of a table, or the case of a chain, that is at fault. For a prohibition, the rule that overrides it."""


class Check(NamedTuple):
    findings: list[Finding]
    complete: bool
    """False if time ran out, so that there may be more."""
    scope: Reach | None


def check(
    policy: Policy,
    *,
    seconds: float = SECONDS,
    individuals: int = INDIVIDUALS,
    any_facts: bool = False,
    overriders: Mapping[str, Collection[str]] = {},
) -> Check:
    """`overriders` has, for some prohibitions, the rules that they are not meant to lose to."""
    findings, scope, complete = [], None, False
    with suppress(OutOfTime), time_limit(seconds):
        checker = _Checker(policy, Universe([policy], individuals=individuals, any_facts=any_facts))
        scope = checker.search.scope()
        findings.extend(filter(checker.is_sure, checker.findings(overriders)))
        scope, complete = checker.search.scope(), True
    return Check(findings, complete, scope)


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


def _meets(rules: Sequence[Rule], debate: Debate) -> bool:
    return any(all(map(debate.holds, rule.body)) for rule in rules)


def _overridden(pairs: Sequence[tuple[Rule, Rule]], debate: Debate) -> list[tuple[Rule, Rule]]:
    return [pair for pair in pairs if all(_meets([each], debate) for each in pair) and debate.holds(pair[1].head)]


class _Checker:
    def __init__(self, policy: Policy, universe: Universe) -> None:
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
        self.decided = decided_by(rules)
        worked_out = {valued(rule.head) for rule in rules} - {None}
        self.asked = [
            each.arguments[0] for each in self.decided if valued(each) is not None and valued(each) in worked_out
        ]
        self.search = Search(universe, switches=[self.switches[name] for name in self.heads], asked=self.asked)
        self.world = self.search.worlds[0]
        self.places = {name: place for place, name in enumerate(self.switches)}

    def findings(self, overriders: Mapping[str, Collection[str]]) -> Iterator[Finding]:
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
        # A rule that waits for a missing value is in no conflict that a priority could resolve.
        if any(rule.force for rule in instance.rules):
            facts.append("waits.")
        cases = self.cases()
        for place, (_, indices) in enumerate(cases.items(), len(self.places)):
            bodies = ([world.value("holds", each) for each in instance.rules[index].body] for index in indices)
            search.export([("matches", (place,), search.circuit.gate(bodies))])
            facts += [f"case({index},{place})." for index in indices]
        beating = {name: list(self.beating(name, others)) for name, others in overriders.items() if name in self.places}
        facts += [f"against({one},{other},{self.places[name]})." for name in beating for one, other in beating[name]]
        search.ground("search_check", [*facts, *(f"named({index},{place})." for index, place in named)])

        winners = search.reachable(f"win({place})" for place in self.places.values())
        losers = [name for name, place in self.places.items() if f"win({place})" not in winners]
        applying = search.reachable(f"apply({self.places[name]})" for name in losers)
        for name in losers:
            if f"apply({self.places[name]})" in applying:
                yield from self.example(NEVER_WINS, name, "apply")
            else:
                yield Finding(NEVER_APPLIES, name, self.derived_conditions(name))
        taken = search.reachable(f"apply({place})" for place, _ in enumerate(cases, len(self.places)))
        for place, ((name, _), indices) in enumerate(cases.items(), len(self.places)):
            if name not in losers and f"apply({place})" not in taken:
                rules = [instance.rules[index] for index in indices]
                situation = search.example(f"match({place})", [rules[0].head], partial(_meets, rules))
                yield Finding(NEVER_APPLIES if situation is None else SHADOWED, name, (), situation, rules[0])
        for name in (name for name in beating if name not in losers):
            meeting = [(instance.rules[one], instance.rules[other]) for one, other in beating[name]]
            about = [rule.head for rule, _ in meeting[:1]]
            situation = search.example(f"lose({self.places[name]})", about, partial(_overridden, meeting))
            if situation is not None:
                lost, winner = _overridden(meeting, *self.universe.replayed(situation))[0]
                yield Finding(OVERRIDDEN, name, [lost.head], situation, winner)
        seen = set()
        for key in sorted(
            search.reachable(f"conflict({key})" for key in range(len(pairs))), key=lambda key: int(key[9:-1])
        ):
            pair = pairs[int(key[9:-1])]
            if (shape := tuple(map(self.universe.shape, pair))) not in seen and (
                situation := search.example(key, pair, lambda debate, pair=pair: debate.status.possible >= {*pair})
            ) is not None:
                seen.add(shape)
                yield Finding(UNRESOLVED, None, pair, situation)
        # To take out a rule that an "otherwise" follows would change what that means.
        conditions = ((rule.name, each) for rule in instance.rules for part in rule.exceptions for each in part)
        followed = {
            each.arguments[0] for name, each in conditions if each.predicate == MET and name != each.arguments[0]
        }
        names = [name for name in self.places if name not in losers and name not in followed]
        atoms = set(self.decided)
        conclusions = [each for each in concluded if each.atom in atoms or each.test]
        for name in self.redundant(names, conclusions) if search.scope().exact else ():
            yield from self.example(REDUNDANT, name, "win")

    def is_sure(self, finding: Finding) -> bool:
        """Most findings say that something happens in no situation, which needs an exact search of what bears on it."""
        if finding.kind in (UNRESOLVED, OVERRIDDEN) or self.search.scope().exact:
            return True
        heads = list(self.heads.get(finding.rule or "", ()))
        return finding.kind != REDUNDANT and bool(heads) and self.search.is_exact_for(heads)

    def beating(self, name: str, others: Collection[str]) -> Iterator[tuple[int, int]]:
        """Each instance of a rule, with each instance of the others that conflicts with it."""
        instance = self.world.instance
        for head in self.heads.get(name, ()):
            own = [i for i in instance.rules_for[instance.numbers[head]] if instance.rules[i].name == name]
            rivals = (
                i for each in instance.opponents(head) for i in instance.rules_for.get(instance.numbers[each], ())
            )
            yield from product(own, (i for i in rivals if instance.rules[i].name in others))

    def cases(self) -> dict[tuple[str, int | None], list[int]]:
        """The rules of each row or case, for advice that has several."""
        found: dict[tuple[str, int | None], list[int]] = defaultdict(list)
        for index, rule in enumerate(self.world.instance.rules):
            if rule.name:
                found[rule.name, rule.rank].append(index)
        counts = Counter(name for name, _ in found)
        return {key: indices for key, indices in found.items() if counts[key[0]] > 1}

    def derived_conditions(self, name: str) -> list[Literal]:
        rules, universe = self.world.instance.rules, self.universe
        conditions = (each for rule in rules if rule.name == name for each in rule.body)
        return [each for each in conditions if each.atom in universe.derived and each.atom not in universe.inputs]

    def example(self, kind: str, name: str, goal: str) -> Iterator[Finding]:
        heads, rules = list(self.heads[name]), [each for each in self.world.instance.rules if each.name == name]
        if (
            situation := self.search.example(f"{goal}({self.places[name]})", heads[:1], partial(_meets, rules))
        ) is not None:
            yield Finding(kind, name, heads, situation)

    def redundant(self, names: list[str], conclusions: list[Literal]) -> list[str]:
        """The rules of which any one can be left out with no change to any conclusion."""
        world = self.world
        near = {
            name: list({each: None for head in self.heads[name] for each in (head, *world.instance.opponents(head))})
            for name in names
        }
        if self.search.quantities.involved:  # Two rules may give one value in different words.
            return self._unchanged(names, dict.fromkeys(names, conclusions), "compare", 1)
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
            values, appraisal = self.world.varied({self.switches[name]: TRUE}, literals[name], without=name)
            if self.asked:
                changes = (
                    differing(search.calculator, self.world.appraisal.value(q), appraisal.value(q)) for q in self.asked
                )
                exports.append(("unequal", (key,), search.circuit.gate([each] for each in changes)))
                facts.append(f"appraise(step,{key},{key}).")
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
