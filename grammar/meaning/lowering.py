"""From the meaning tree to rules: negation, the normal form and the binding of variables, each as one pass."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ...kb.engine.safety import unbound_variable
from ...kb.errors import Contradiction, LimitExceeded
from ...kb.logic.context import Context
from ...kb.logic.expressions import ADJUSTMENT, MEMBER, VALUE, Operator, operator_of
from ...kb.logic.matching import substituted
from ...kb.logic.predicates import ANYTHING, MAY, MUST, SHOULD, in_mode, mode_of, opposite, parts_of
from ...kb.logic.ranges import Range
from ...kb.logic.rules import (
    MEASURE,
    Compound,
    Conjunction,
    Force,
    Literal,
    Rule,
    Term,
    Variable,
    definition,
    difference,
    measure,
    variables,
)
from ...kb.logic.units import PERCENT, Number, exact
from ..lexicon.entries import is_among, is_person, words
from .doubts import Unclear
from .symbols import literal_as_guard
from .tree import AllOf, AnyOf, Assign, Atom, Compare, Counting, Exists, Given, Node, Not, walk

MAX_BRANCHES = 1000
_MENTIONED = "#mentioned"
"""Stands in a conjunction for a variable until its kind and its restriction are put in."""


@dataclass(frozen=True)
class _Instance(Node):
    """What is said of the example in place of the variable."""

    variable: Variable
    example: Term
    part: Node


class Conclusion(NamedTuple):
    head: Literal
    givens: tuple[Given, ...]
    """The conditions that stood inside its clause."""


def negated(node: Node) -> Node:
    """What has to be known for the node to be false."""
    match node:
        case Atom(literal):
            return Atom(opposite(literal))
        case Compare(expression, allowed):
            return Compare(expression, allowed.complement())
        case AllOf(parts):
            return AnyOf(tuple(map(negated, parts)))
        case AnyOf(parts):
            return AllOf(tuple(map(negated, parts)))
        case Not(part):
            return part
        case Exists(variable, _, restriction, claim, example):
            return _Instance(variable, example, AnyOf((negated(restriction), negated(claim))))
        case _Instance(_, _, part):
            return replace(node, part=negated(part))
        case Given(_, claim) | Counting(_, _, claim):
            return replace(node, claim=negated(claim))
    raise Unclear("I cannot deny a value that is worked out.", "Say what the value is instead.")


def literal_of(node: Atom | Compare) -> Literal:
    if isinstance(node, Atom):  # What has to be done should be done.
        return (
            in_mode(node.literal, SHOULD) if mode_of(node.literal) == MUST and node.literal.positive else node.literal
        )
    gap = node.expression
    if operator_of(gap) is Operator.GAP and type(gap) is Compound:
        left, (factor, right) = gap.arguments[0], _as_multiple(gap.arguments[1])
        if not any(operator_of(each) or type(each) is Range for each in (left, right)):
            return difference(left, right, factor, node.allowed)
    return measure(gap, node.allowed)


def _as_multiple(term: Term) -> tuple[Number, Term]:
    """One quantity against a multiple of another needs no working out."""
    if operator_of(term) in (Operator.SHARE, Operator.TIMES) and type(term) is Compound and len(term.arguments) == 2:
        factor, other = term.arguments
        if type(factor) is Range and factor.unit in ("", PERCENT) and factor.point > 0:
            return exact(Fraction(factor.point, 100 if factor.unit else 1)), other
    return 1, term


def crossed(choices: Iterable[Sequence[Conjunction]]) -> list[Conjunction]:
    found: list[Conjunction] = [()]
    for each in choices:
        if len(each) == len(found) == 1:
            found = [found[0] + each[0]]
            continue
        if len(found) * len(each) > MAX_BRANCHES:
            cause = f'The "or"s of this sentence make more than {MAX_BRANCHES:,} cases.'
            raise LimitExceeded(cause, "Give part of the condition a name in a rule of its own.")
        found = [left + right for left, right in product(found, each)]
    return [tuple(dict.fromkeys(each)) for each in found]


def _is_enabled(head: Literal) -> bool:
    """ "Should be able to sort by date or name" asks for both, as a permission gives both."""
    name = parts_of(head.predicate)
    if not (name and head.positive):
        return False
    said, subject = " ".join((name.verb, *name.rest)), head.arguments[0]
    doer = subject.noun if type(subject) is Variable else str(subject)
    if said.startswith("be able to ") and is_person(doer.rpartition(" ")[2]) and not is_among(doer, "users"):
        return False  # An applicant who must be able to speak French or German needs only one.
    is_granted = said.startswith("have _ to ") and head.arguments[1] in words("words that enable")
    return is_granted or said.startswith(
        ("be able to ", "be possible to ", "be possible for _ to ", "allow _ to ", "enable _ to ")
    )


def is_impossible(body: Conjunction) -> bool:
    if len({each[:2] for each in body}) == len(body) and not any(map(mode_of, body)):  # No two share a subject.
        return False
    try:
        Context(body)
    except Contradiction:
        return True
    return any(mode_of(each) == MAY and opposite(each) in body for each in body)


def variables_in(literals: Iterable[Literal]) -> list[Variable]:
    return list(dict.fromkeys(variables(term for each in literals for term in each.arguments)))


class Lowering:
    def __init__(self) -> None:
        self.binders: dict[Variable, Exists] = {}
        self.members: dict[Rule, None] = {}

    def learn(self, nodes: Iterable[Node]) -> None:
        self.binders |= {each.variable: each for node in nodes for each in walk(node) if type(each) is Exists}

    def branches(self, node: Node) -> list[Conjunction]:
        """A condition as a choice of conjunctions, whose variables `bound` has yet to restrict."""
        match node:
            case Atom() | Compare():
                return [(literal_of(node),)]
            case AllOf(parts):
                return crossed(map(self.branches, parts))
            case AnyOf(parts):
                return list(dict.fromkeys(branch for part in parts for branch in self.branches(part)))
            case Not(part):
                return self.branches(negated(part))
            case Exists(variable, _, _, claim):
                return crossed([[(Literal(_MENTIONED, (variable,)),)], self.branches(claim)])
            case _Instance(variable, example, part):
                return [tuple(substituted(lit, {variable: example}) for lit in each) for each in self.branches(part)]
            case Given(condition, claim):
                return crossed([self.branches(condition), self.branches(claim)])
            case Counting(_, _, claim):
                self._count(node)
                return self.branches(claim)
            case Assign(quantity, expression, True):
                return [(Literal(ADJUSTMENT, (quantity, expression)),)]
        raise Unclear("A value can only be given in the main clause.", 'Compare it instead, with "is equal to".')

    def bound(
        self, literals: Conjunction, others: Sequence[Literal] = (), done: Iterable[Variable] = ()
    ) -> list[Conjunction]:
        """The literals, after what each of their variables ranges over."""
        done = set(done)
        new = [each for each in variables_in([*others, *literals]) if each not in done and each in self.binders]
        if not new:
            return [tuple(each for each in literals if each.predicate != _MENTIONED)]
        ranges = (self.branches(AllOf((self.binders[each].kind, self.binders[each].restriction))) for each in new)
        return [each for branch in crossed([*ranges, [literals]]) for each in self.bound(branch, (), done | set(new))]

    def conditions(self, node: Node, done: Iterable[Variable] = ()) -> tuple[Conjunction, ...]:
        return tuple(dict.fromkeys(each for branch in self.branches(node) for each in self.bound(branch, (), done)))

    def conclusions(self, node: Node, positive: bool = True) -> list[Conclusion]:
        """Each thing that a main clause concludes. What it says of "a claim" it says of every claim."""
        match node:
            case Atom() | Compare():
                return [Conclusion(_head(node if positive else negated(node)), ())]
            case Assign(quantity, expression, adjusts) if positive:
                if type(expression) is Range and not adjusts:
                    return [Conclusion(measure(quantity, expression), ())]
                return [Conclusion(Literal(ADJUSTMENT if adjusts else VALUE, (quantity, expression)), ())]
            case Not(part):
                return self.conclusions(part, not positive)
            case Exists(_, _, _, claim):
                return self.conclusions(claim, positive)
            case Counting(_, _, claim):
                self._count(node)
                return self.conclusions(claim, positive)
            case Given(_, claim):
                return [each._replace(givens=(node, *each.givens)) for each in self.conclusions(claim, positive)]
            case AllOf(parts) | AnyOf(parts):
                found = [self.conclusions(part, positive) for part in parts]
                if len(found) > 1 and isinstance(node, AnyOf) == positive and not self._is_free_choice(found):
                    raise Unclear(
                        "This does not say which of the two to conclude.", "Give each its own rule and condition."
                    )
                if isinstance(node, AllOf) and node.contrasts:
                    return [each for part in found for each in part]
                return _sharing_a_setting(found)
        return [Conclusion(_head(negated(node)), ())]

    def made(self, conclusions: Sequence[Conclusion], conditions: Iterable[Node]) -> list[Conclusion]:
        """In "take a message" nothing refers to the message, so there is one, and not a rule for every message."""
        nodes = [*conditions, *(given.condition for each in conclusions for given in each.givens)]
        nodes += [each.restriction for each in self.binders.values()]
        mentioned = {each for node in nodes for each in variables_in(lit for b in self.branches(node) for lit in b)}
        examples = {each.variable: each.example for each in self.binders.values() if each.is_made}
        examples = {variable: example for variable, example in examples.items() if variable not in mentioned}

        def is_asserted(head: Literal) -> bool:
            return not mode_of(head) or (head.positive and mode_of(head) == SHOULD)

        return [c._replace(head=substituted(c.head, examples)) if is_asserted(c.head) else c for c in conclusions]

    def rules(self, head: Literal, condition: Node, exception: Node) -> Iterator[Rule]:
        for branch in self.branches(condition):
            for body in self.bound(branch, [head]):
                if len(body) < 2 or not is_impossible(body):
                    unless = self.conditions(exception, variables_in([*body, head]))
                    unless = tuple(tuple(lit for lit in each if lit not in body) or each for each in unless)
                    guards = tuple(filter(None, map(literal_as_guard, body)))
                    literals = tuple(each for each in body if not literal_as_guard(each))
                    yield safe(Rule("", literals, head, None, unless, guards))

    def _is_free_choice(self, parts: Sequence[Sequence[Conclusion]]) -> bool:
        """ "May borrow books or films" allows both, and "reject damaged or late parcels" rejects both."""
        heads = [each.head for part in parts for each in part]
        if all(mode_of(each) == MAY or _is_enabled(each) for each in heads) or len(set(heads)) == 1:
            return True
        differing = {
            term
            for terms in zip(*(each.arguments for each in heads), strict=False)
            if len(set(terms)) > 1
            for term in terms
        }
        are_general = all(type(each) is Variable and not self.binders[each].is_made for each in differing)
        return len({each.predicate for each in heads}) == 1 and bool(differing) and are_general

    def _count(self, node: Counting) -> None:
        outer = variables(node.group.arguments)
        # Only the kind of an outer variable is put in, as its restriction may be this very count.
        kinds = [self.branches(self.binders[each].kind) for each in outer if each in self.binders]
        for member in node.members:
            head = Literal(MEMBER, (node.group, member.individual, member.amount))
            for branch in crossed([*kinds, self.branches(member.condition)]):
                for body in self.bound(branch, [head], outer):
                    self.members[safe(definition(body, head, Force.WAITING))] = None


def safe(rule: Rule) -> Rule:
    """With "is anything" for just those variables that no other condition binds."""
    if rule.is_ground:
        return rule
    if rule.guards or not (parts_of(rule.head.predicate) or rule.head.predicate.startswith("#")):
        if variable := unbound_variable(rule):
            raise Unclear(f"No condition gives {variable.name} a value.", "Add a condition that names it.")
        return rule
    real = tuple(each for each in rule.body if each.predicate != ANYTHING)
    needed = [each for each in variables_in([rule.head]) if each not in variables_in(real)]
    return rule._replace(body=(*(Literal(ANYTHING, (each,)) for each in needed), *real))


def _head(node: Node) -> Literal:
    assert isinstance(node, Atom | Compare)
    found = literal_of(node)
    if found.test and any(map(operator_of, found.quantities)):
        remedy = 'Give the value with "is", or a limit with "is capped at".'
        raise Unclear("I cannot conclude how a calculation compares.", remedy)
    return found


def is_base(head: Literal, conclusions: Sequence[Conclusion]) -> bool:
    """Whether it gives the value that another of the conclusions adjusts."""
    adjusted = {each.head.arguments[0] for each in conclusions if each.head.predicate == ADJUSTMENT}
    return head.predicate in (VALUE, MEASURE) and head.arguments[0] in adjusted


def _sharing_a_setting(parts: Sequence[list[Conclusion]]) -> list[Conclusion]:
    """In "dim the lights and lock the door after 10 pm" the time covers both."""
    earlier = [each for part in parts[:-1] for each in part]
    last = parts[-1] if parts else []
    if last and not any(given.is_setting for each in earlier for given in each.givens):
        settings = tuple(given for given in last[0].givens if given.is_setting)
        earlier = [
            each if is_base(each.head, last) else each._replace(givens=(*each.givens, *settings)) for each in earlier
        ]
    return [*earlier, *last]
