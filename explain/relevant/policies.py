"""A coached policy as a black box: its inputs are the conditions that no advice concludes."""

import math
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from fractions import Fraction
from typing import Any

from ...kb.errors import AdviseeError, Contradiction
from ...kb.policy import Policy
from ...kb.ranges import BELOW, Range
from ...kb.rules import MEASURE, Literal, Term, measure, variables
from ...kb.units import BOUNDS
from .space import Domain, Numbers


class PolicyBox:
    """Answers "yes", "no" or "unknown" about a conclusion, and "impossible" where the facts contradict each other.

    A condition is True, False or None for unknown. A quantity is cut at the policy's own thresholds.
    """

    def __init__(self, policy: Policy, conclusion: str) -> None:
        self.policy = policy
        heads = {rule.head.atom: None for rule in policy.rules if rule.name}
        self.conclusion = self._find(conclusion, [head for head in heads if not variables(head.arguments)])
        self._inputs: list[Literal | tuple[Term, str]] = []
        self.domains: dict[str, Domain] = {}
        ranges: dict[Term, list[Range]] = defaultdict(list)
        conditions = (literal.atom for rule in policy.rules if rule.name for literal in rule.literals())
        for atom in dict.fromkeys(each for each in conditions if each not in heads):
            if variables(atom.arguments) or (atom.test is not None and atom.predicate != MEASURE):
                raise AdviseeError(
                    f'The condition "{policy.wording.phrase(atom)}" relates several things, so it is not one input.',
                    "Call relevant_inputs with a function that builds the situation and asks the policy.",
                )
            if atom.predicate == MEASURE:
                ranges[atom.arguments[0]].append(atom.range)
            else:
                self._add(atom, atom, (False, True, None))
        for quantity, tests in ranges.items():
            unit = next((test.unit for test in tests if test.unit), "")
            self._add(quantity, (quantity, unit), _bands([test.to(unit) or test for test in tests], unit))

    def _add(self, subject: Literal | Term, entry: Literal | tuple[Term, str], domain: Domain) -> None:
        name = self.policy.wording.names(subject)[0]
        self.domains[f"{name} {len(self.domains) + 1}" if name in self.domains else name] = domain
        self._inputs.append(entry)

    def _find(self, conclusion: str, heads: list[Literal]) -> Literal:
        wording = self.policy.wording
        known = {name.casefold(): head for head in heads for name in (wording.phrase(head), *wording.names(head))}
        if (wanted := conclusion.strip().casefold()) not in known:
            near = get_close_matches(wanted, known, n=1, cutoff=0)
            raise AdviseeError(
                f'The policy concludes nothing about "{conclusion}".',
                f'The nearest conclusion is "{near[0]}".' if near else "It has no conclusion without variables.",
            )
        return known[wanted]

    def __call__(self, row: Sequence[Any]) -> str:
        facts = []
        for entry, value in zip(self._inputs, row, strict=True):
            if value is None:
                continue
            if isinstance(entry, Literal):
                facts.append(entry if value else -entry)
            else:
                facts.append(measure(entry[0], Range.of("=", Fraction(repr(value)), entry[1])))
        try:
            return {True: "yes", False: "no", None: "unknown"}[self.policy.infer(facts).decides(self.conclusion)]
        except Contradiction:
            return "impossible"


def _bands(tests: list[Range], unit: str) -> Numbers:
    cuts = {(float(value), side) for test in tests for value, side in test.cuts if math.isfinite(value)}
    ends = sorted({math.nextafter(value, -math.inf) if side == BELOW else value for value, side in cuts})
    if unit in BOUNDS:
        low, high = float(BOUNDS[unit][0]), math.nextafter(BOUNDS[unit][1], 0)
        return Numbers(low, high, [end for end in ends if low <= end < high])
    margin = max([1.0, *map(abs, ends)])
    return Numbers(min(ends, default=0) - margin, max(ends, default=0) + margin, ends)
