"""Policies with variables as policies without, over a few individuals."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from math import prod
from typing import NamedTuple

from ..deadline import check_time
from ..engine.debate import Debate
from ..engine.theory import Theory
from ..engine.value_rules import with_values
from ..errors import LimitExceeded
from ..logic.context import Context
from ..logic.expressions import INTERNAL, MEMBER, Operator, valued
from ..logic.matching import match, may_unify, signature, substituted
from ..logic.predicates import AMOUNT, IS, KNOWN, OTHER, Owned, Predicate, Timed, kind_named
from ..logic.ranges import Range
from ..logic.rules import (
    ARITHMETIC,
    MEASURE,
    Compound,
    Guard,
    Literal,
    Rule,
    Term,
    Variable,
    forms_of,
    measure,
    subterms,
    variables,
)
from ..logic.units import CLOCK, exact, is_calendar
from ..policy import Policy
from ..support.collector import collection_paused
from ..support.graphs import components
from .quantities import read_by

INDIVIDUALS = 2
MAX_ATOMS = 50_000
_FEW_MATCHES = 5_000
"""Past this many ways to match the rules, a variable of one kind is not tried as the examples of the others."""
_FEW_RECURSIVE_MATCHES = 1_000

_NAMING = Owned, Predicate, Timed, Operator
"""The functors that name a quantity or a thing through another. Others compute, or build terms without end."""

_Domains = dict[tuple[int, Term], list[Term]]


class Grounding(NamedTuple):
    """One policy, ground."""

    policy: Policy
    given: Context
    """Its standing facts, and what its wording takes for granted."""


class Universe:
    @collection_paused()
    def __init__(
        self,
        policies: Sequence[Policy],
        probes: Sequence[Rule] = (),
        situation: Sequence[Literal] = (),
        *,
        individuals: int = INDIVIDUALS,
        any_facts: bool = False,
        outputs: Sequence[Literal] = (),
        fixed: Sequence[Literal] = (),
    ) -> None:
        """`probes` are extra rules through which a search watches conditions, and `outputs` what it asks about.

        A search may change the facts of `situation`, but not the `fixed` ones. With `any_facts`, a situation may also
        state what rules conclude.
        """
        self.wording = policies[-1].wording
        probes = with_values(probes)
        self._policies, self._probes, self._fixed = policies, probes, fixed
        self._probed: dict[Theory, Policy] = {}
        self._always: list[Literal] = []
        general = not all(rule.is_ground for rule in probes) or not all(policy.is_ground for policy in policies)
        self.individuals: list[Term] | None = None
        """The unnamed individuals that were tried, if the policies have variables."""
        rules = [*probes, *(rule for policy in policies for rule in policy.rules)] if general else []
        self.exact = all(map(_is_covered, rules))
        """False if a few individuals and numbers cannot stand for all the others."""
        met = {each.predicate for each in (*situation, *fixed) if each.positive}
        examples = (fact for policy in policies for fact in policy.wording.examples(rules, bool(situation or fixed)))
        self._samples = [fact for fact in dict.fromkeys(examples) if fact.predicate not in met]
        self.examples = [] if _turns_on_being(rules, self._samples) else self._samples
        """That the applicant is an applicant, and the like: things that make a witness read naturally."""
        bare = cache(lambda policy: policy.wording.prepare(policy, Context())[1].literals)
        self._unsaid = [fact for fact in self.examples if all(fact in bare(policy) for policy in policies)]
        staged = [policy.wording.prepare(policy, Context([*situation, *fixed, *self.examples])) for policy in policies]
        self.versions = [
            Grounding(Policy([*each.rules, *probes], each.priorities.stated, each.conflicts), given)
            for each, given in staged
        ]
        self.sources = [policy for policy, _ in self.versions]
        """Each version with its variables."""
        self.has_twin = False
        """Whether each individual is decided by itself, so that one stands for all."""
        if general:
            facts = [*outputs, *self._samples, *(fact for _, given in staged for fact in given)]
            self.has_twin = self._has_twin(staged)
            if self.has_twin:
                individuals = 0 if self._is_example_typical(rules) else min(individuals, 1)
            self._instantiate(facts, individuals, [*situation, *fixed, *outputs])
        unsituated = self.wording.prepare(policies[-1], Context([*fixed, *self.examples])) if situation else staged[-1]
        granted = {*fixed, *unsituated[1]}
        changing = Context(each for each in staged[-1][1] if each not in granted)
        # A search may not reach its goal by stating it, but a quantity that no rule gives can only be stated.
        wanted = [
            Literal(MEASURE, (q,)) for each in outputs for q in each.quantities or [valued(each)] if q is not None
        ]
        given_by_rules = _Heads(rule for each, _ in staged for rule in each.rules if wanted)
        plain = (each for each in outputs if not each.test and valued(each) is None)
        asked = _Heads(Rule("asked", (), each) for each in (*plain, *filter(given_by_rules.__contains__, wanted)))
        self.inputs: dict[Literal, None] = {}
        """The atoms that a situation may state."""
        self.derived: set[Literal] = set()
        """The conditions that a situation may not state, because rules conclude them."""
        self.quantities: dict[Term, None] = {}
        """The quantities that a situation may state."""
        for (original, _), (policy, given) in zip(staged, self.versions, strict=True):
            concluded = _Heads([*(_defining(original.rules) if general else original.rules), *probes])
            made_up = _made_up([*original.rules, *probes]) if general else set()
            compared = (
                q
                for rule in policy.rules
                for part in (rule.body, *rule.exceptions)
                for each in part
                for q in each.quantities
            )
            for quantity in dict.fromkeys(
                [
                    *compared,
                    *(each for rule in policy.rules for each in read_by(rule.head)),
                    *(each.arguments[0] for each in wanted if not variables(each.arguments)),
                ]
            ):
                atom = Literal(MEASURE, (quantity,))
                is_given = any(
                    each.point is not None or is_calendar(each.unit) for each in given.known.get(quantity, ())
                )
                if _is_worked_out(quantity) or type(quantity) is Range or atom in asked:
                    continue
                if quantity in changing.known or (not is_given and (any_facts or atom not in concluded)):
                    self.quantities[quantity] = None
                elif not is_given:
                    self.derived.add(atom)
            for atom in dict.fromkeys(
                each.atom for rule in policy.rules for part in (rule.body, *rule.exceptions) for each in part
            ):
                is_open = given.decides(atom) is None or changing.decides(atom) is not None
                is_plain = atom not in concluded or (general and self.wording.is_kind(atom))
                statable = any_facts or (is_plain and atom.predicate not in made_up)
                is_own = atom.predicate in INTERNAL or any(map(_is_worked_out, atom.quantities))
                if is_open and not is_own and atom not in asked and not self.wording.is_fixed(atom):
                    if statable or changing.decides(atom) is not None:
                        self.inputs[atom] = None
                    else:
                        self.derived.add(atom)
        free = {key for atom in self.inputs for key in (atom.quantities or [atom])}.union(self.quantities)
        self.present = [each for each in changing if not free.isdisjoint(each.quantities or [each.atom])]
        """The facts of the situation that the search may change."""
        self.versions = [
            Grounding(policy, Context(each for each in given if each not in self.present))
            for policy, given in self.versions
        ]
        known = [given.known for _, given in self.versions]
        self.pinned = [
            measure(quantity, ranges[0])
            for quantity, ranges in known[-1].items()
            if quantity in free
            and quantity not in changing.known
            and all(each.get(quantity) == ranges for each in known)
            and (ranges[0].unit == CLOCK or not is_calendar(ranges[0].unit))
        ]
        """What is known for good of quantities that are still open to some test: a search may only narrow it."""

    def replayed(self, situation: Sequence[Literal]) -> list[Debate]:
        """What the engine makes of a situation in each version, with the probes."""
        found = []
        for policy in self._policies:
            theory, context = policy.wording.prepare(policy, Context([*situation, *self._fixed]))
            if self._probes:
                if theory not in self._probed:
                    rules = [*theory.rules, *self._probes]
                    self._probed[theory] = Policy(rules, theory.priorities.stated, theory.conflicts, policy.wording)
                theory = self._probed[theory]
            found.append(theory.debate_in(Context([*context, *self._always]) if self._always else context))
        return found

    def strangers(self, terms: Iterable[Term]) -> int:
        """How many are unnamed individuals, who make an example harder to read."""
        return sum(term in (self.individuals or ()) for term in subterms(terms))

    def situation(self, facts: Sequence[Literal], about: Sequence[Literal]) -> list[Literal]:
        """A witness in full: with the kind of each example that it, or what it is `about`, mentions."""
        terms = set(subterms(term for each in (*facts, *about) for term in each.arguments))
        kinds = (each for each in self.examples if each.arguments[0] in terms and each not in self._unsaid)
        return list(dict.fromkeys([*kinds, *facts]))

    def shape(self, literal: Literal) -> Literal:
        """The same for "X flies", "Y flies" and "the bird flies"."""
        return substituted(
            literal, dict.fromkeys([*(self.individuals or ()), *(each.arguments[0] for each in self._samples)], "")
        )

    def _has_twin(self, staged: Sequence[tuple[Theory, Context]]) -> bool:
        def named(literals: Iterable[Literal]) -> set[Variable]:
            return set(variables(term for each in literals for term in each.arguments))

        pairs = {pair for each, _ in staged for pair in each.conflicts if pair.left.predicate not in INTERNAL}
        return (
            all(len(named(rule.literals())) < 2 for rule in self._probes)
            and all(named([left]) == named([right]) for left, right in pairs)
            and all(
                len(own := named(rule.literals())) < 2 and own == named([rule.head]) and not rule.guards
                for each, _ in staged
                for rule in each.rules
            )
        )

    def _is_example_typical(self, rules: Sequence[Rule]) -> bool:
        """Whether all the rules are about one kind, and none is about its example in particular."""
        if len(self.examples) != 1 or any(
            fact.predicate == self.examples[0].predicate for fact in self.wording.standing
        ):
            return False
        (example,), name = self.examples[0].arguments, self.examples[0].predicate
        terms = (term for each in (*forms_of(rules), *self.wording.standing) for term in each.arguments)
        return example not in subterms(terms) and all(
            rule.is_ground
            or not rule.name
            or any(each.predicate == name and each.positive and variables(each.arguments) for each in rule.body)
            for rule in rules
        )

    def _instantiate(self, facts: list[Literal], count: int, stated: list[Literal]) -> None:
        rules = [rule for policy, _ in self.versions for rule in policy.rules]
        named = {term for rule in rules for each in rule.literals() for term in subterms(each.arguments)}
        letters = [*"xyzuvw", *(f"x{number}" for number in range(1, count + len(named)))]
        self.individuals = [name for name in letters if name not in named][:count]  # pyright: ignore[reportAttributeAccessIssue]
        domains = _domains(rules, facts, self.individuals or [])
        if _matches(domains) > _FEW_MATCHES * len(self.versions):
            self._keep_kinds_apart(rules, domains, named.union(*(subterms(each.arguments) for each in stated)))
        closed = self._closed_relations(rules, _matches(domains) // len(self.versions))
        self.exact &= not closed
        seeds: dict[Literal, None] = dict.fromkeys(each for each in facts if not variables(each.arguments))
        for index, rule in enumerate(rules):
            check_time()
            for literal in (each for part in (rule.body, *rule.exceptions) for each in part):
                free = list(dict.fromkeys(variables(literal.arguments)))
                if len(free) > 1 and literal.predicate in closed:
                    continue
                if len(seeds) + prod(len(domains[index, each]) for each in free) > MAX_ATOMS:
                    raise LimitExceeded(
                        f"These rules speak of over {MAX_ATOMS:,} possible facts.", "Search with fewer individuals."
                    )
                for chosen in product(*(domains[index, each] for each in free)):
                    seeds[substituted(literal, dict(zip(free, chosen, strict=True)))] = None
        self.versions = [
            Grounding(Policy(policy.graph.instances(seeds), policy.priorities.stated, policy.conflicts), given)
            for policy, given in self.versions
        ]
        self._always = [each for each in seeds if self.wording.holds_of_all(each)]
        # Whoever a situation says something of is known, and is no one else.
        known = (each for each in seeds if each.predicate in (KNOWN, OTHER) and each.positive)
        always = [*self._always, *(each for each in known if len({*each.arguments}) == len(each.arguments))]
        self.versions = [Grounding(policy, Context([*given, *always])) for policy, given in self.versions]

    def _closed_relations(self, rules: list[Rule], matches: int) -> set[str]:
        """Where the file relates too many things to try every pair, only its own pairs are, and what follows."""
        conditions = [(each, rule) for rule in rules for each in rule.body if len({*variables(each.arguments)}) > 1]
        recorded = {each.predicate for each, _ in conditions} & {each.predicate for each in self.wording.standing}
        is_recursive = any(each.predicate == rule.head.predicate for each, rule in conditions)
        if not recorded - {IS} or matches <= (_FEW_RECURSIVE_MATCHES if is_recursive else MAX_ATOMS):
            return set()
        return (recorded | {rule.head.predicate for rule in rules if rule.name}) - {IS}

    def _keep_kinds_apart(self, rules: list[Rule], domains: _Domains, named: set[Term]) -> None:
        """Every pair of kinds in every rule is too many. An unnamed individual can still be of several kinds."""
        kinds = {each.predicate for each in self._samples}
        nameless = {each.arguments[0] for each in self._samples} - named
        known = {fact for _, given in self.versions for fact in given}.union(self._samples)
        for index, rule in enumerate(rules):
            for each in rule.body:
                if each.positive and each.predicate in kinds and (key := (index, each.arguments[0])) in domains:
                    domains[key] = [
                        term
                        for term in domains[key]
                        if term not in nameless or each._replace(arguments=(term,)) in known
                    ]


def _matches(domains: _Domains) -> int:
    ways: dict[int, int] = {}
    for (index, _), terms in (each for each in domains.items() if type(each[0][1]) is Variable):
        ways[index] = ways.get(index, 1) * len(terms)
    return sum(ways.values())


class _Heads:
    """Whether some rule concludes an atom or its negation, or gives a value to its quantity."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.ground: set[Literal] = set()
        self.general: dict[object, list[Literal]] = defaultdict(list)
        for rule in rules:
            quantity = valued(rule.head)
            if rule.name or quantity is not None or rule.head.predicate.startswith("?"):
                head = rule.head.atom._replace(test=None) if quantity is None else Literal(MEASURE, (quantity,))
                self.general[signature(head)].append(head) if variables(head.arguments) else self.ground.add(head)

    def __contains__(self, atom: Literal) -> bool:
        plain = [atom] if atom.test is None else [Literal("#", (each,)) for each in atom.quantities]
        return all(
            each in self.ground or any(match(head, each) is not None for head in self.general.get(signature(each), ()))
            for each in plain
        )


def _turns_on_being(rules: Sequence[Rule], examples: Sequence[Literal]) -> bool:
    """Whether it can matter just that there is a thing of some kind, which a search then may not take for granted."""
    unstated = {each.predicate for each in (*examples, *(rule.head for rule in rules))} - {MEASURE}
    for rule in rules if examples else ():
        concerned = {*variables(rule.head.arguments)} if rule.head.predicate != MEMBER else set()
        for part in (rule.body, *rule.exceptions):
            for variable in {*variables(term for each in part for term in each.arguments)} - concerned:
                about = (each for each in (*rule.body, *part) if variable in variables(each.arguments))
                if all(each.predicate in unstated or each.predicate == KNOWN for each in about):
                    return True
    return False


def _is_worked_out(quantity: Term) -> bool:
    """Whether it is an expression, which no fact can state."""
    return type(quantity) is Compound and type(quantity.functor) is Operator


def _is_covered(rule: Rule) -> bool:
    """Whether the rule has only constructs that grounding over a few individuals is known to keep."""
    # A total is in doubt only in the searches that work it out.
    unbounded = (OTHER, AMOUNT) if rule.head.predicate == MEMBER else (OTHER, AMOUNT, KNOWN)
    for literal in rule.literals():
        if literal.predicate in unbounded:
            return False
        for term in subterms(literal.arguments):
            if type(term) is Compound and variables([term]) and not isinstance(term.functor, _NAMING):
                return False
    return all(map(_is_threshold, rule.guards))


def _is_threshold(guard: Guard) -> bool:
    """Whether one value on each side of each constant is enough to try."""
    plain = guard.function is None and not any(type(term) is Compound for term in guard.arguments)
    return plain and (guard.name == "=" or len(variables(guard.arguments)) < 2)


def _made_up(rules: Sequence[Rule]) -> set[str]:
    """Kinds such as "old email", which a situation states through their parts, so that it cannot go against those."""
    definitions = (rule for rule in rules if not rule.name and rule.head.positive and len(rule.body) > 1)
    defined = {rule.head.predicate for rule in definitions if kind_named(rule.head)}
    conditions = (each for rule in rules for part in (rule.body, *rule.exceptions) for each in part)
    return defined - {each.predicate for each in conditions if not each.positive}


def _defining(rules: Sequence[Rule]) -> Iterator[Rule]:
    """All but the general rules that only add to what users state: a symmetry, say, or that penguins are birds."""
    denied = {rule.head.predicate for rule in rules if not rule.head.positive}
    for rule in rules:
        head, arguments = rule.head, rule.head.arguments
        recursive = any(
            signature(each) == signature(head) and may_unify(each.arguments, arguments) for each in rule.body
        )
        # English says which predicates are kinds. Among symbols they have this shape.
        subsumes = (
            len(arguments) == 1
            and [each.arguments for each in rule.body] == [arguments]
            and head.predicate.isidentifier()
            and head.predicate not in denied
        )
        if not variables(arguments) or not (recursive or subsumes):
            yield rule


def _places(arguments: Sequence[Term], owner: object) -> Iterator[tuple[object, Term]]:
    for position, term in enumerate(arguments):
        if type(term) is Compound and variables([term]):
            yield from _places(term.arguments, term.functor)
        else:
            yield (owner, position), term
            yield from _places(term.arguments, term.functor) if type(term) is Compound else ()


def _domains(rules: Sequence[Rule], facts: Sequence[Literal], individuals: list[Term]) -> _Domains:
    """What each variable of each rule is worth trying as: whatever stands anywhere in a place that it is linked to."""
    links: dict[object, list[object]] = defaultdict(list)
    values: dict[object, dict[Term, None]] = defaultdict(dict)
    computed = set()
    for index, rule in enumerate([*rules, *(Rule("", (), fact) for fact in facts)]):
        places = [
            each
            for literal in rule.literals()
            for each in _places(literal.arguments, literal.predicate if literal.test is None else (index, literal))
        ]
        computed |= {place for place, _ in places if isinstance(place, tuple) and place[0] in ARITHMETIC}
        for guard in rule.guards:
            places += [((index, guard), term) for term in subterms(guard.arguments) if type(term) is not Compound]
            computed |= (
                {(index, guard)}
                if guard.name != "=" or any(type(term) is Compound for term in guard.arguments)
                else set()
            )
        for place, term in places:
            if type(term) is Variable:
                links[place].append((index, term))
                links[index, term].append(place)
            else:
                values[place][term] = None
    found = {}
    for group in components(list(links), links.__getitem__):
        terms = list({term: None for place in group for term in values.get(place, ())})
        if computed.isdisjoint(group):
            terms = [*terms, *individuals]
        else:
            numbers = sorted({term for term in terms if isinstance(term, int | Fraction)} or {0})
            terms = [
                *terms,
                numbers[0] - 1,
                numbers[-1] + 1,
                *(exact(Fraction(a + b, 2)) for a, b in pairwise(numbers)),
            ]
        found |= dict.fromkeys(group, terms)
    return found
