"""What coach and learner share before any advice: the language, and the situations that can arise."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice, pairwise, product
from random import Random

from ..engine.comparisons import Comparisons, bicliques, value_conflicts
from ..engine.conflicts import declared_conflicts
from ..engine.inference_graph import InferenceGraph
from ..engine.theory import Theory
from ..engine.value_rules import family
from ..errors import AdviseeError, LimitExceeded
from ..extensions import extensions
from ..logic.context import Context
from ..logic.matching import may_unify, signature, substituted
from ..logic.ranges import Range
from ..logic.rules import Compound, Force, Literal, Rule, Term, Variable, measure, subterms, variables
from ..logic.units import BOUNDS, TEXT, Number, exact, is_calendar
from ..policy import Policy

MAX_INPUTS = 5_000
_STRANGERS = ("someone", "someone else")
_OTHER_VALUE = "something else"
_GIVE_SITUATIONS = "Give a table of situations to draw from, with --situations."

Alternatives = list[tuple[Literal, ...]]
"""The things that a situation may say about one input. It says exactly one of them."""


class World:
    """The input space of Definition 4.1. It holds the target's words, and none of its advice or priorities."""

    def __init__(self, target: Policy, situations: Sequence[Context] | None = None) -> None:
        """With no `situations`, every input is drawn uniformly and on its own."""
        prepared, standing = target.wording.prepare(target, Context())
        refuse_extensions(prepared)
        self.conflicts = prepared.conflicts
        self.situations = None if situations is None else [target.wording.prepare(target, x)[1] for x in situations]
        if self.situations is None:
            self.choices = [*([(fact,)] for fact in standing), *_uniform_choices(prepared, standing)]
        elif not self.situations:
            raise AdviseeError("There are no situations to draw from.", "Give at least one.")
        else:
            self.choices = _observed_choices(self.situations)
            for situation in self.situations:
                prepared.check(situation)
            _refuse_waiting(prepared, self.situations)
        self.facts = list(dict.fromkeys(fact for choice in self.choices for option in choice for fact in option))
        ground = [rule for rule in prepared.rules if rule.is_ground]
        ground += [] if prepared.is_ground else prepared.graph.instances(self.facts)
        words = dict.fromkeys(each for rule in ground for each in rule.literals())
        self.literals = list(dict.fromkeys([*self.facts, *words]))
        self._definitions = [rule for rule in prepared.rules if not rule.name]
        self.definitions = [each for rule in self._definitions for each in self.instances(rule)]
        self._tests = dict(enumerate(dict.fromkeys(literal.atom for literal in words if literal.test), 1))
        self._comparisons = Comparisons({atom: number for number, atom in self._tests.items()})
        self._opponents: dict[Literal, list[Literal]] = defaultdict(list)
        for left, right in bicliques((*declared_conflicts(self.conflicts, self.literals), *value_conflicts(ground))):
            for side, other in ((left, right), (right, left)):
                for literal in side:
                    self._opponents[literal] += other
        self._inputs_clash = any(declared_conflicts(self.conflicts, self.facts))

    def instances(self, rule: Rule) -> list[Rule]:
        return [rule] if rule.is_ground else InferenceGraph([rule]).instances(self.literals)

    def policy(self, rules: Sequence[Rule], priorities: Iterable[tuple[str, str]]) -> Policy:
        """The rules as a policy. It leaves out the wording of the target, which holds its sentences."""
        return Policy([*self._definitions, *rules], priorities, self.conflicts)

    def opponents(self, literal: Literal) -> list[Literal]:
        return list(dict.fromkeys([-literal, *self._opponents.get(literal, ())]))

    def stated(self, situation: Context) -> list[Literal]:
        return [*situation.literals, *self.settled(situation)]

    def settled(self, situation: Context) -> list[Literal]:
        """The comparisons that the facts make true."""
        return [self._tests[each] if each > 0 else -self._tests[-each] for each in self._comparisons.settled(situation)]

    def draws(self, rng: Random) -> Iterator[Context]:
        """Independent situations from the distribution D."""
        while True:
            yield rng.choice(self.situations) if self.situations else self.uniform(rng)

    def uniform(self, rng: Random) -> Context:
        facts = [fact for choice in self.choices for fact in choice[int(rng.random() * len(choice))]]
        if not self._inputs_clash:
            return Context(facts)
        # Of inputs that are declared to conflict, a random one stays true.
        standing = {choice[0][0] for choice in self.choices if len(choice) == 1 and choice[0]}
        kept: dict[Literal, None] = {}
        for fact in sorted(facts, key=lambda fact: (fact not in standing, rng.random())):
            for literal in (fact, -fact) if fact.test is None else (fact,):
                if kept.keys().isdisjoint(self.opponents(literal)):
                    kept[literal] = None
                    break
        return Context(kept)


def refuse_extensions(policy: Theory) -> None:
    """The protocol passes single rules, which a learner only has to rank."""
    for extension, name in extensions(policy.rules):
        raise AdviseeError(
            f"A simulated coach cannot teach {extension}, which rule {name} uses.",
            'Use rules with "if" and "unless" only.',
        )


def _refuse_waiting(policy: Theory, situations: Sequence[Context]) -> None:
    """A firm rule that waits for a value blocks others with no argument, so the coach would have none to offer."""
    concluded = {family(each) for rule in policy.rules for each in rule.head.quantities}
    for rule in (rule for rule in policy.rules if rule.force is Force.WAITING):
        wanted = {family(each) for literal in rule.body for each in literal.quantities if type(each) is not Variable}
        for number, situation in enumerate(situations, 1):
            if wanted - concluded - set(map(family, situation.known)):
                raise AdviseeError(
                    f"Rule {rule.name} is firm and waits for a value that situation {number} lacks.",
                    "Fill the value in, or leave that situation out.",
                )


def _observed_choices(situations: Sequence[Context]) -> list[Alternatives]:
    options: dict[object, dict[tuple[Literal, ...], int]] = defaultdict(lambda: defaultdict(int))
    for situation in situations:
        said = defaultdict(list)
        for fact in situation:
            said[fact.atom if fact.test is None else fact.arguments].append(fact)
        for subject, facts in said.items():
            options[subject][tuple(facts)] += 1
    return [[*each, *([()] if sum(each.values()) < len(situations) else [])] for each in options.values()]


def _uniform_choices(policy: Theory, standing: Context) -> list[Alternatives]:
    inputs = list(islice(_inputs(policy, standing), MAX_INPUTS + 1))
    if len(inputs) > MAX_INPUTS:
        raise LimitExceeded(f"A random situation would have over {MAX_INPUTS:,} facts.", _GIVE_SITUATIONS)
    tests: dict[Term, list[Range]] = defaultdict(list)
    for literal in inputs:
        for quantity in literal.quantities:
            tests[quantity].append(literal.range)
    settled = {*standing.known, *(rule.head.arguments[0] for rule in policy.rules if rule.name and rule.head.test)}
    open_atoms = [atom for atom in inputs if atom.test is None and standing.decides(atom) is None]
    choices: list[Alternatives] = [[(atom,), (-atom,)] for atom in open_atoms]
    for quantity, ranges in tests.items():
        if quantity not in settled:
            choices.append([(measure(quantity, value),) for value in _values(ranges)])
    return choices


def _inputs(policy: Theory, standing: Context) -> Iterator[Literal]:
    """The ground atoms that conditions ask about and that no advice concludes."""
    heads = defaultdict(list)
    for rule in policy.rules:
        if rule.name:
            heads[signature(rule.head.atom)].append(rule.head.arguments)
    literals = [*standing, *(each for rule in policy.rules for each in rule.literals())]
    seen = set()
    for rule in policy.rules:
        for atom in (literal.atom for part in (rule.body, *rule.exceptions) for literal in part):
            free = list(dict.fromkeys(variables(atom.arguments)))
            for values in product(*(_domain(variable, atom, rule, literals) for variable in free)):
                ground = substituted(atom, dict(zip(free, values, strict=True)))
                if ground not in seen:
                    seen.add(ground)
                    if atom.test or not any(may_unify(ground.arguments, head) for head in heads[signature(atom)]):
                        yield ground


def _domain(variable: Variable, atom: Literal, rule: Rule, literals: Iterable[Literal]) -> list[Term]:
    """The numbers around those that a guard compares the variable with, or else those named, and two strangers."""
    guards = [guard for guard in rule.guards if variable in variables(guard.arguments)]
    if bound := next((guard for guard in guards if guard.function), None):
        raise AdviseeError(f"I cannot make up values for ?{bound.name} in rule {rule.name}.", _GIVE_SITUATIONS)
    terms = list(subterms(term for guard in guards for term in guard.arguments))
    if numbers := [term for term in terms if isinstance(term, Number)]:
        return list(dict.fromkeys(number + step for number in numbers for step in (-1, 0, 1)))
    if any(guard.name == "<" for guard in guards):
        return [1, 2]
    places = [place for place, term in enumerate(atom.arguments) if term == variable]
    alike = [each for each in literals if signature(each.atom) == signature(atom)]
    named = [*terms, *(each.arguments[place] for each in alike for place in places)]
    return list(dict.fromkeys([*(term for term in named if type(term) not in (Variable, Compound)), *_STRANGERS]))


def _values(tests: Sequence[Range]) -> list[Range]:
    """A value at each threshold, between each two, and beyond both ends."""
    unit = next((test.unit for test in tests if test.unit), "")
    if unit == TEXT:
        named = sorted({value for test in tests for value in test.thresholds})
        return [Range.of("=", value, TEXT) for value in (*named, _OTHER_VALUE)]
    marks = sorted({value for test in tests if (same := test.to(unit)) for value in same.thresholds}) or [0]
    between = [(a + b) // 2 if is_calendar(unit) else exact(Fraction(a + b, 2)) for a, b in pairwise(marks)]
    values = sorted({marks[0] - 1, *marks, *between, marks[-1] + 1})
    low, high = BOUNDS.get(unit, (values[0], values[-1] + 1))
    return [Range.of("=", value, unit) for value in values if low <= value < high]
