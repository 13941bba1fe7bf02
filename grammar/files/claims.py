"""A claim to be checked, read in the terms of the policy that it is about."""

from ...kb.logic.matching import substituted
from ...kb.logic.predicates import kind
from ...kb.logic.rules import Rule, Term, Variable, variables
from ...kb.policy import Policy
from .statements import Invariant, read_invariant


def read_claim(text: str, policy: Policy) -> Invariant:
    """Where the rules conclude something of any patient, a claim about "the patient" is about each one."""
    found = read_invariant(text)
    nouns = {
        each.name
        for rule in policy.rules
        for each in variables(rule.head.arguments)
        if kind(each.name, each) in rule.body
    }

    def general(rule: Rule) -> Rule:
        named = [term for term in rule.head.arguments if type(term) is str and term in nouns]
        binding: dict[Term, Term] = {noun: Variable(noun) for noun in named}
        rule = rule._replace(body=(*(kind(noun, noun) for noun in named), *rule.body))
        return rule.rewritten(lambda each: substituted(each, binding))

    return found._replace(rules=tuple(map(general, found.rules)))
