"""Faults in one policy: rules that never apply, never win or change nothing, and conflicts that nothing resolves."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, pairwise, product
from typing import NamedTuple, TypeVar

from ..deadline import OutOfTime, time_limit
from ..engine.debate import Debate
from ..logic.expressions import MET, valued
from ..logic.rules import Literal, Rule
from ..policy import Policy
from ..support.graphs import components
from .diff import decided_by
from .faults import NEVER_APPLIES, NEVER_WINS, OVERRIDDEN, REDUNDANT, SHADOWED, UNRESOLVED, Finding
from .redundancy import Redundancy
from .terrain import Reach
from .trials import CaseKey, Shown, shown_by_trials
from .turning_on import influenced, keys
from .universe import INDIVIDUALS, Grounding, Universe
from .unworkable import unworkable_formulas
from .worlds import SECONDS, Search

Subject = TypeVar("Subject", str, CaseKey)
Pair = tuple[Literal, Literal]
Pairs = Sequence[tuple[int, int]]

_FEW = 12
"""Up to this many rules, the solver alone is quickest."""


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
    findings, scope, complete = list(unworkable_formulas(policy)), None, False
    with suppress(OutOfTime), time_limit(seconds):
        checker = _Checker(policy, Universe([policy], individuals=individuals, any_facts=any_facts), overriders)
        scope = checker.scope()
        findings.extend(checker.findings())
        scope, complete = checker.scope(), True
    return Check(findings, complete, scope)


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


def _are_possible(pair: Pair, debate: Debate) -> bool:
    return debate.status.possible.issuperset(pair)


def _overridden(pairs: Sequence[tuple[Rule, Rule]], debate: Debate) -> list[tuple[Rule, Rule]]:
    return [pair for pair in pairs if all(_meets([each], debate) for each in pair) and debate.holds(pair[1].head)]


class _Questions:
    """One search, ready for the questions of search_check.lp."""

    def __init__(self, search: Search, places: Mapping[str | CaseKey, int], rivalries: Mapping[str, Pairs]) -> None:
        """`places` numbers each piece of advice and each case."""
        self.search, world = search, search.worlds[0]
        rules = world.instance.rules
        named = [index for index, rule in enumerate(rules) if rule.name]
        for predicate in ("applies", "accepted"):
            atoms = world.program.atoms(predicate)
            search.export((predicate, (0, i), world.copy.value(atoms.get(i, 0))) for i in named)
        facts = [f"named({i},{places[rules[i].name]})." for i in named]
        bodies = defaultdict(list)
        for i in named:
            if (place := places.get((rules[i].name, rules[i].rank))) is not None:
                facts.append(f"case({i},{place}).")
                bodies[place].append([world.value("holds", each) for each in rules[i].body])
        search.export(("matches", (place,), search.circuit.gate(own)) for place, own in bodies.items())
        facts += [f"against({one},{other},{places[name]})." for name, own in rivalries.items() for one, other in own]
        search.ground("search_check", facts)

    def unresolved(self, groups: Sequence[Sequence[Literal]]) -> Iterator[tuple[Pair, str]]:
        """The conflicting conclusions that can both be possible, each pair with its key. No conflict spans groups."""
        search, instance = self.search, self.search.instances[0]
        # A rule that waits for a missing value is in no conflict that a priority could resolve.
        waits = ["waits."] if any(rule.force for rule in instance.rules) else []
        search.show("possible", 0, (each for group in groups for each in group))
        # A thousand prices make half a million pairs, so ask first whether any two can be possible at all.
        members = (f"among(step,{g},{search.number(each)})." for g, group in enumerate(groups) for each in group)
        search.ground("search_conflict", [*waits, *members])
        crowded = search.reachable(f"crowded({g})" for g, _ in enumerate(groups))
        pairs = []
        for group in (group for g, group in enumerate(groups) if f"crowded({g})" in crowded):
            order = {head: place for place, head in enumerate(group)}
            pairs += [(a, b) for a in group for b in instance.opponents(a) if order.get(b, -1) > order[a]]
        facts = [f"opposed(step,{k},{search.number(a)},{search.number(b)})." for k, (a, b) in enumerate(pairs)]
        search.ground("search_conflict", facts)
        keys = {f"conflict({k})": pair for k, pair in enumerate(pairs)}
        found = search.reachable(keys)
        return ((pair, key) for key, pair in keys.items() if key in found)


class _Checker:
    """clingo answers all that no arithmetic bears on. z3, which is far slower, gets what is left after the trials."""

    def __init__(self, policy: Policy, universe: Universe, overriders: Mapping[str, Collection[str]]) -> None:
        # An exception that no situation states lets the search take out one rule at a time.
        self.switches = {rule.name: Literal(f"?without {rule.name}") for rule in policy.rules if rule.name}
        ground, given = universe.versions[0]
        rules = [
            each._replace(exceptions=(*each.exceptions, (self.switches[each.name],))) if each.name else each
            for each in ground.rules
        ]
        self.policy = Policy(rules, ground.priorities.stated, ground.conflicts)
        universe.versions = [Grounding(self.policy, given)]
        self.universe, self.instance = universe, self.policy.instance
        self.named: dict[str, list[Rule]] = defaultdict(list)
        cases: dict[CaseKey, list[Rule]] = defaultdict(list)
        for rule in (each for each in rules if each.name):
            self.named[rule.name].append(rule)
            cases[rule.name, rule.rank].append(rule)
        counts = Counter(name for name, _ in cases)
        self.cases = {key: own for key, own in cases.items() if counts[key[0]] > 1}
        """The rules of each row or case, for advice that has several."""
        self.places = {each: place for place, each in enumerate([*self.switches, *self.cases])}
        self.rivalries = {
            name: list(self._beating(name, others)) for name, others in overriders.items() if name in self.switches
        }
        decided, worked_out = decided_by(rules), {valued(rule.head) for rule in rules} - {None}
        self.asked = [each.arguments[0] for each in decided if valued(each) in worked_out]
        self.concluded = list(dict.fromkeys(rule.head for own in self.named.values() for rule in own))
        atoms = set(decided)
        self.conclusions = [each for each in self.concluded if each.atom in atoms or each.test]
        self.shown = Shown(set(), set())
        self._searches: dict[bool, Search] = {}
        self._questions: dict[Search, _Questions] = {}
        self._homes: dict[str, Search] = {}
        self._computed: Collection[object] | None = None
        """The keys of the conclusions that arithmetic bears on. None leaves them all to the search that computes."""
        if len(rules) > _FEW:
            self._share_out()
        else:
            self._search(computing=True)

    def scope(self) -> Reach:
        if self._computed is None:
            return self._search(computing=True).scope()
        return min((each.scope() for each in self._searches.values()), key=lambda each: each.exact)

    def findings(self) -> Iterator[Finding]:
        seen_winning = {name for name, _ in self.shown.winning}
        losers = self._never("win", [name for name in self.switches if name not in seen_winning])
        idle = set(self._never("apply", losers))
        for name in losers:
            if name not in idle:
                yield from self._example(NEVER_WINS, name, "apply")
            elif self._is_exact_for(name):
                yield Finding(NEVER_APPLIES, name, self._derived_conditions(name))
        losing = set(losers)
        yield from self._unused_cases([key for key in self.cases if key[0] not in losing])
        yield from self._overridden_prohibitions([name for name in self.rivalries if name not in losing])
        yield from self._unresolved_conflicts()
        for name in self._redundant([name for name in self.switches if name not in losing]):
            yield from self._example(REDUNDANT, name, "win")

    def _share_out(self) -> None:
        plain = self._search(computing=False)
        self.shown = shown_by_trials(plain.terrain, self.switches, self.conclusions, self.asked)
        if not plain.quantities.arithmetic:
            self._searches = {True: plain}
        elif plain.scope().exact:
            takes_arithmetic = plain.quantities.takes_arithmetic
            comparing = (rule.head for rule in self.policy.rules if any(map(takes_arithmetic, rule.literals())))
            self._computed = influenced([self.policy], comparing)

    def _search(self, computing: bool) -> Search:
        if computing not in self._searches:
            switches, asked = [self.switches[name] for name in self.named], self.asked if computing else ()
            self._searches[computing] = Search(self.universe, switches=switches, asked=asked, computing=computing)
        return self._searches[computing]

    def _is_computed(self, heads: Iterable[Literal]) -> bool:
        return self._computed is None or any(key in self._computed for head in heads for key in keys(head))

    def _asking(self, heads: Iterable[Literal]) -> _Questions:
        """The cheaper search that is right about these conclusions."""
        search = self._search(self._is_computed(heads))
        if search not in self._questions:
            self._questions[search] = _Questions(search, self.places, self.rivalries)
        return self._questions[search]

    def _search_of(self, name: str) -> Search:
        if name not in self._homes:
            self._homes[name] = self._asking(self._heads(name)).search
        return self._homes[name]

    def _heads(self, name: str) -> list[Literal]:
        return list(dict.fromkeys(rule.head for rule in self.named.get(name, ())))

    def _never(self, goal: str, subjects: Sequence[Subject]) -> list[Subject]:
        """The pieces of advice, or the cases, that reach a goal of search_check.lp in no situation."""
        keys = {each: f"{goal}({self.places[each]})" for each in subjects}
        shares = defaultdict(list)
        for each, key in keys.items():
            shares[self._search_of(each if isinstance(each, str) else each[0])].append(key)
        reached = {key for search, own in shares.items() for key in search.reachable(own)}
        return [each for each, key in keys.items() if key not in reached]

    def _is_exact_for(self, name: str) -> bool:
        """To say that something happens in no situation takes an exact search of what bears on it."""
        search, heads = self._search_of(name), self._heads(name)
        return search.scope().exact or (bool(heads) and search.is_exact_for(heads))

    def _unused_cases(self, cases: Sequence[CaseKey]) -> Iterator[Finding]:
        for case in self._never("apply", [each for each in cases if each not in self.shown.winning]):
            name, rules = case[0], self.cases[case]
            key, about = f"match({self.places[case]})", [rules[0].head]
            situation = self._search_of(name).example(key, about, partial(_meets, rules))
            if self._is_exact_for(name):
                yield Finding(NEVER_APPLIES if situation is None else SHADOWED, name, (), situation, rules[0])

    def _overridden_prohibitions(self, names: Sequence[str]) -> Iterator[Finding]:
        rules = self.instance.rules
        for name in (each for each in names if self.rivalries[each]):
            meeting = [(rules[one], rules[other]) for one, other in self.rivalries[name]]
            key, about = f"lose({self.places[name]})", [meeting[0][0].head]
            situation = self._search_of(name).example(key, about, partial(_overridden, meeting))
            if situation is not None:
                lost, winner = _overridden(meeting, *self.universe.replayed(situation))[0]
                yield Finding(OVERRIDDEN, name, [lost.head], situation, winner)

    def _unresolved_conflicts(self) -> Iterator[Finding]:
        shares, seen = defaultdict(list), set()
        for group in () if _is_decisive(self.policy) else self._contested():
            shares[self._asking(group)].append(group)
        for questions, groups in shares.items():
            for pair, key in questions.unresolved(groups):
                if (shape := tuple(map(self.universe.shape, pair))) in seen:
                    continue
                situation = questions.search.example(key, pair, partial(_are_possible, pair))
                if situation is not None:
                    seen.add(shape)
                    yield Finding(UNRESOLVED, None, pair, situation)

    def _contested(self) -> list[list[Literal]]:
        """The conclusions of advice that are in a conflict, in groups between which there is none."""
        instance = self.instance
        links: dict[int, list[int]] = defaultdict(list)
        order = {instance.numbers[head]: place for place, head in enumerate(self.concluded)}
        for left, right in (*(((each,), (-each,)) for each in order if each > 0), *instance.sides):
            own = [[each for each in side if each in order] for side in (left, right)]
            for one, other in pairwise(chain(*own)) if all(own) else ():
                links[one].append(other)
                links[other].append(one)
        groups = sorted(sorted(map(order.__getitem__, group)) for group in components(list(links), links.__getitem__))
        return [[self.concluded[place] for place in group] for group in groups]

    def _redundant(self, names: Sequence[str]) -> list[str]:
        # To take out a rule that an "otherwise" follows would change what that means.
        conditions = ((rule.name, each) for rule in self.instance.rules for part in rule.exceptions for each in part)
        followed = {
            each.arguments[0] for name, each in conditions if each.predicate == MET and name != each.arguments[0]
        }
        heads = {name: self._heads(name) for name in names if name not in followed and name not in self.shown.needed}
        if not heads or not (search := self._search(computing=True)).scope().exact:
            return []
        found = Redundancy(search, self.switches, self.asked).among(heads, self.conclusions)
        return found if search.scope().exact else []

    def _beating(self, name: str, others: Collection[str]) -> Iterator[tuple[int, int]]:
        """Each instance of a rule, with each instance of the others that conflicts with it."""
        instance = self.instance
        for head in self._heads(name):
            own = [i for i in instance.rules_for[instance.numbers[head]] if instance.rules[i].name == name]
            rivals = (
                i for each in instance.opponents(head) for i in instance.rules_for.get(instance.numbers[each], ())
            )
            yield from product(own, (i for i in rivals if instance.rules[i].name in others))

    def _derived_conditions(self, name: str) -> list[Literal]:
        conditions, universe = (each for rule in self.named.get(name, ()) for each in rule.body), self.universe
        return [each for each in conditions if each.atom in universe.derived and each.atom not in universe.inputs]

    def _example(self, kind: str, name: str, goal: str) -> Iterator[Finding]:
        search, heads = self._search_of(name), self._heads(name)
        situation = search.example(f"{goal}({self.places[name]})", heads[:1], partial(_meets, self.named[name]))
        if situation is not None and (self.scope().exact if kind == REDUNDANT else self._is_exact_for(name)):
            yield Finding(kind, name, heads, situation)
