"""The meaning of a clause, as a tree. Each node has `words`, the places of the words that it accounts for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Literal, Term, Variable, variables
from ..parse.syntax import NOWHERE, Places


@dataclass(frozen=True)
class Node:
    words: Places = field(default=NOWHERE, kw_only=True, compare=False, repr=False)


@dataclass(frozen=True)
class Atom(Node):
    literal: Literal


@dataclass(frozen=True)
class Compare(Node):
    """The value of a quantity or an expression is in a range."""

    expression: Term
    allowed: Range


@dataclass(frozen=True)
class Assign(Node):
    """A quantity has the value of an expression, or with `adjusts` is changed by it."""

    quantity: Term
    expression: Term
    adjusts: bool = False


@dataclass(frozen=True)
class AllOf(Node):
    parts: tuple[Node, ...] = ()
    contrasts: bool = field(default=False, compare=False, repr=False)
    """It says "but", so the time or the case of one part is not the others'."""


@dataclass(frozen=True)
class AnyOf(Node):
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Not(Node):
    part: Node


@dataclass(frozen=True)
class Exists(Node):
    """In a condition, something of a kind fits the claim. In a conclusion, everything of that kind does."""

    variable: Variable
    kind: Node
    restriction: Node
    claim: Node
    example: Term
    """What stands for it where it is denied: "has no receipt" is about "the receipt"."""
    is_made: bool = False
    """As in "take a message": it is the example, unless a condition refers to it."""


@dataclass(frozen=True)
class Given(Node):
    """A claim with what its words take for granted, which "not" does not reach."""

    condition: Node
    claim: Node
    is_setting: bool = False
    """It says when, as "after 11 pm" does."""
    only: bool = False


@dataclass(frozen=True)
class Member(Node):
    """What belongs to a group on a condition, and the amount that it brings to a sum."""

    individual: Term
    condition: Node
    amount: Term


@dataclass(frozen=True)
class Counting(Node):
    """A claim about a count or a sum over a group."""

    group: Compound
    members: tuple[Member, ...]
    claim: Node


TRUE = AllOf()


def all_of(parts: Iterable[Node], words: Places = NOWHERE) -> Node:
    found = tuple(parts)
    return found[0] if len(found) == 1 and not words else AllOf(found, words=words)


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case AllOf(parts) | AnyOf(parts):
            return parts
        case Not(part):
            return (part,)
        case Exists(_, kind, restriction, claim):
            return kind, restriction, claim
        case Given(condition, claim):
            return condition, claim
        case Member(_, condition):
            return (condition,)
        case Counting(_, members, claim):
            return *members, claim
    return ()


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        yield from walk(child)


def terms_in(node: Node) -> Iterator[Term]:
    for each in walk(node):
        match each:
            case Atom(literal):
                yield from literal.arguments
            case Compare(expression) | Member(_, _, expression):
                yield expression
            case Assign(quantity, expression):
                yield from (quantity, expression)


def free_variables(node: Node) -> list[Variable]:
    bound = {each.variable for each in walk(node) if type(each) is Exists}
    bound |= {each.individual for each in walk(node) if type(each) is Member}
    return [each for each in dict.fromkeys(variables(terms_in(node))) if each not in bound]
