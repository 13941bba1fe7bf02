"""Which rules go beyond Machine Coaching's language, for the tools that cannot follow them there."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from .logic.expressions import MET, operator_of, valued
from .logic.rules import Force, Rule


class Extension(StrEnum):
    ARITHMETIC = "a value that is worked out"
    OTHERWISE = '"otherwise"'
    ONLY_IF = '"only if"'


def extensions(rules: Sequence[Rule]) -> Iterator[tuple[Extension, str]]:
    """Each use, with the name of the rule. A piece of advice comes before the definitions that serve it."""
    for rule in sorted(rules, key=lambda rule: not rule.name):
        terms = (term for literal in rule.literals() for term in literal.arguments)
        if valued(rule.head) is not None or any(map(operator_of, terms)):
            yield Extension.ARITHMETIC, rule.name
        if any(literal.predicate == MET for literal in rule.literals()):
            yield Extension.OTHERWISE, rule.name
        if rule.force is Force.DOUBTING:
            yield Extension.ONLY_IF, rule.name
