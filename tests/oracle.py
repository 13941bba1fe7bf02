"""Section 4 of Machine Coaching by brute force: every argument and every attack. Shares no logic with the engine."""

import itertools
import random

from advisee.kb.logic.context import Context
from advisee.kb.logic.rules import Conflict, Force, Literal, Rule, Variable
from advisee.kb.policy import Policy


def closure(facts, rules):
    known = set(facts)
    while new := {rule.head for rule in rules if known.issuperset(rule.body)} - known:
        known |= new
    return known


def subsets(items):
    return [frozenset(chosen) for size in range(len(items) + 1) for chosen in itertools.combinations(items, size)]


def arguments(context, rules):
    """Each minimal (literal, premises, rules)."""
    found = [(fact, frozenset([fact]), frozenset()) for fact in context]
    reachable = closure(context, rules)
    for used in subsets([rule for rule in rules if reachable.issuperset(rule.body)])[1:]:
        heads = {rule.head for rule in used}
        premises = frozenset(literal for rule in used for literal in rule.body) - heads
        if premises <= set(context):
            for literal in closure(premises, used) & heads:
                if not any(literal in closure(premises, used - {rule}) for rule in used):
                    found.append((literal, premises, used))
    return found


def ground(literal, values):
    return literal._replace(arguments=tuple(values.get(term, term) for term in literal.arguments))


def assignments(literals, constants, fixed=()):
    names = sorted({t for each in literals for t in each.arguments if isinstance(t, Variable)} - set(fixed))
    return [dict(zip(names, values, strict=True)) for values in itertools.product(constants, repeat=len(names))]


def instances(rule, constants):
    for values in assignments([*rule.body, rule.head], constants):
        exceptions = tuple(
            tuple(ground(literal, values | own) for literal in exception)
            for exception in rule.exceptions
            for own in assignments(exception, constants, values)
        )
        body = tuple(ground(literal, values) for literal in rule.body)
        yield Rule(rule.name, body, ground(rule.head, values), rule.rank, exceptions, force=rule.force)


def conflict_test(policy, constants):
    declared = {
        frozenset(ground(literal, values) for literal in pair)
        for pair in policy.conflicts
        for values in assignments(pair, constants)
    }
    return lambda one, other: one == -other or (one != other and frozenset([one, other]) in declared)


def grounded_model(policy, context, constants=("a", "b")):
    """The supported literals and the names of the rules in the model, or None if the context conflicts with itself."""
    conflicting = conflict_test(policy, constants)
    if any(conflicting(one, other) for one in context for other in context):
        return None
    stated = set(policy.priorities.stated)

    def prefers(one, other):
        if {(one.name, other.name), (other.name, one.name)} & stated:
            return (one.name, other.name) in stated
        return None not in (one.rank, other.rank) and one.rank > other.rank

    def attacks(attacker, target):
        literal, _, rules = attacker
        crown = next((rule for rule in rules if rule.head == literal), None)
        return any(conflicting(literal, r.head) and (literal in context or not prefers(r, crown)) for r in target[2])

    def excepted(argument, by):
        literals = {each[0] for each in by}
        return any(literals.issuperset(exception) for rule in argument[2] for exception in rule.exceptions)

    everything = arguments(context, list({each for rule in policy.rules for each in instances(rule, constants)}))
    inside = []
    while True:
        alive = [a for a in everything if not any(attacks(b, a) for b in inside) and not excepted(a, inside)]
        sure = [a for a in alive if not any(rule.force is Force.DOUBTING for rule in a[2])]
        grown = [a for a in sure if not any(attacks(b, a) for b in alive) and not excepted(a, alive)]
        if grown == inside:
            return {each[0] for each in inside}, {rule.name for each in inside for rule in each[2]}
        inside = grown


def random_policy(rng: random.Random, *, general=False, extensions=True, atoms="pqrst", size=8):
    """A small policy that is dense in cycles and conflicts."""
    x, y = Variable("X"), Variable("Y")

    def literal(terms):
        return Literal(rng.choice(atoms), (rng.choice(terms),) if general else (), rng.random() < 0.6)

    order = rng.choice(["total", "none", "ties"])
    rules = []
    for index in range(rng.randint(1, size)):
        body = tuple(literal([x, x, y, "a"]) for _ in range(rng.choice([0, 1, 1, 1, 1, 2, 2])))
        head = literal([term for each in body for term in each.arguments] or ["b"])
        unless = [tuple(literal([x, y]) for _ in range(rng.randint(1, 2))) for _ in range(2) if rng.random() < 0.12]
        rank = {"total": index, "none": None, "ties": rng.choice([None, 1, 2, 3])}[order]
        rules.append(Rule(f"r{index}", body, head, rank, tuple(unless) * extensions))
    pairs = [rng.sample(pair, 2) for pair in itertools.combinations([rule.name for rule in rules], 2)]
    density = rng.choice([0, 0.2, 0.8])
    conflicts = [Conflict(literal([x, y]), literal([x, "a"])) for _ in range(3) if extensions and rng.random() < 0.25]
    return Policy(rules, [tuple(pair) for pair in pairs if rng.random() < density], conflicts)


def random_context(rng, *, general=False, atoms="pqrst"):
    cases = [(atom, arguments) for atom in atoms for arguments in ([("a",), ("b",)] if general else [()])]
    return Context(Literal(*case, rng.random() < 0.6) for case in cases if rng.random() < 0.35)
