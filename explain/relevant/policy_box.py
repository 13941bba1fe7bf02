"""A coached policy as a black box. Its inputs are the columns that `advisee decide` would want for it."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ...kb.deciding.needs import ArgumentColumn, Category, Quantity
from ...kb.engine.theory import Theory
from ...kb.errors import AdviseeError, Contradiction
from ...kb.extensions import Extension, extensions
from ...kb.logic.ranges import BELOW, Range
from ...kb.logic.rules import DIFFERENCE, measure, variables
from ...kb.logic.units import BOUNDS, CLOCK, is_calendar
from ...kb.policy import Policy
from ...kb.revision.features import unknown
from .space import InputDomain, Numbers

_OWN_FUNCTION = "Call relevant_inputs with a function that builds the situation and asks the policy."


class PolicyBox:
    """Answers "yes", "no" or "unknown" about a conclusion, and "impossible" where the facts contradict each other.

    In `domains`, a condition is False, True or None for unknown, and a quantity is cut at the policy's own thresholds.
    """

    def __init__(self, policy: Policy, conclusion: str) -> None:
        self._form = form = policy.form(dict.fromkeys(policy.form([]).missing))
        self.conclusion = self._outcome(conclusion)
        self.domains: dict[str, InputDomain] = {}
        self._columns: list[tuple[str, str | None]] = []
        """For each input: its column, and its unit if it is a quantity."""
        tests = [each for rule in form.policy.rules for each in rule.literals() if each.test is not None]
        if any(each.predicate == DIFFERENCE for each in tests):
            raise _unlistable()
        for extension, rule in extensions(form.policy.rules):
            if extension is Extension.ARITHMETIC:
                raise AdviseeError(
                    f"Rule {rule} works out a value, so the policy's inputs cannot be listed.", _OWN_FUNCTION
                )
        for name, field in form.fields.items():
            label = name if name.removeprefix("the ") in form.fields else name.removeprefix("the ")
            if type(field) is ArgumentColumn:
                self.domains[label] = _bands(_compared(form.policy, field.predicate), "")
                self._columns.append((name, None))
            elif type(field) is Category:
                self.domains[label] = (*sorted({*field.named, *field.atoms}), "something else", None)
                self._columns.append((name, None))
            elif type(field) is not Quantity:
                self.domains[label] = False, True, None
                self._columns.append((name, None))
            elif ranges := [each.range for each in tests if field.term in each.quantities]:
                unit = max(field.units)
                shown = "minutes after midnight" if unit == CLOCK else "" if is_calendar(unit) else unit
                self.domains[f"{label} in {shown}" if shown else label] = _bands(ranges, unit)
                self._columns.append((name, unit))

    def _outcome(self, conclusion: str) -> str:
        keys, names = self._form.wording.keys, [outcome.name for outcome in self._form.outcomes]
        for level, wanted in enumerate(keys(conclusion)):
            for name in names:
                if wanted in keys(name)[level : level + 1]:
                    return name
        raise unknown(conclusion, "a conclusion of the policy", names)

    def __call__(self, row: Sequence[Any]) -> str:
        form, truths, amounts = self._form, dict.fromkeys(self._form.fields), []
        for (name, unit), value in zip(self._columns, row, strict=True):
            if unit is None:
                truths[name] = value
            else:
                amounts.append(measure(form.fields[name][0], Range.of("=", Fraction(repr(value)), unit)))  # pyright: ignore[reportArgumentType]
        try:
            model = form.policy.infer([*form.context(truths), *form.completed(amounts)])
        except Contradiction:
            return "impossible"
        answer = form.answers(model.conclusions)[self.conclusion]
        return "unknown" if answer is None else ("no", "yes")[answer] if type(answer) is bool else str(answer)


def _unlistable() -> AdviseeError:
    return AdviseeError(
        "The policy compares quantities with each other or has variables, so its inputs cannot be listed.",
        _OWN_FUNCTION,
    )


def _compared(policy: Theory, predicate: str) -> list[Range]:
    """The tests on X in Prudens's `distance(X)`, if X is only ever compared with numbers."""
    ranges = []
    for rule in policy.rules:
        literals = list(rule.literals())
        for literal in (each for each in literals if each.predicate == predicate):
            mentions = variables(term for each in literals for term in each.arguments)
            if literal is rule.head or len(literal.arguments) != 1 or mentions.count(literal.arguments[0]) != 1:  # pyright: ignore[reportArgumentType]
                raise _unlistable()
            (value,) = literal.arguments
            for guard in (each for each in rule.guards if value in variables(each.arguments)):
                numbers = [each for each in guard.arguments if isinstance(each, int | Fraction)]
                if guard.function or len(numbers) != 1 or value not in guard.arguments:
                    raise _unlistable()
                relation = "=" if guard.name == "=" else "<" if guard.arguments[0] == value else ">"
                ranges.append(Range.of(relation, numbers[0]))
    if not ranges:
        raise _unlistable()
    return ranges


def _bands(ranges: list[Range], unit: str) -> Numbers:
    cuts = [cut for each in ranges for cut in (each.to(unit) or each).cuts if math.isfinite(cut[0])]
    ends = sorted({math.nextafter(value, -math.inf) if side == BELOW else float(value) for value, side in cuts})
    if unit in BOUNDS:
        low, high = float(BOUNDS[unit][0]), math.nextafter(BOUNDS[unit][1], 0)
        return Numbers(low, high, [end for end in ends if low <= end < high], "own")
    margin = max([1.0, *map(abs, ends)])
    return Numbers(min(ends, default=0) - margin, max(ends, default=0) + margin, ends, "own")
