"""Working out values. semantics.lp says which rule wins; this works out the winner's expression, and hands the result
back as a fact for the rules that compare it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from ..logic.context import Context
from ..logic.expressions import (
    ADJUSTMENT,
    MEMBER,
    MET,
    ONE,
    TOTALS,
    VALUE,
    Operator,
    operator_of,
    valued,
)
from ..logic.matching import may_unify
from ..logic.ranges import Range
from ..logic.rules import MEASURE, Compound, Conflict, Literal, Rule, Term, measure
from ..logic.units import MOMENT, RATIO, TEXT, conversion, is_calendar, joined_unit, unit_factors
from .arithmetic import UNKNOWN, Interval, Unworkable, apply, exactly, hull, interval_of, range_of, total
from .dependencies import Levels
from .standing import Verdicts


class ValueStep(NamedTuple):
    """One step on the way to a value."""

    literal: Literal
    """The winning VALUE, or an ADJUSTMENT."""
    certain: bool
    after: Range | None


class Working(NamedTuple):
    quantity: Term
    value: Range | None
    """One value, or the bounds that are known, or None."""
    changes: tuple[ValueStep, ...]
    read: Mapping[Term, Range | None]
    """Each quantity and total that was needed, with what was known of it."""
    fault: str = ""
    """Why an expression has no value, with the rule's name."""


class Valued(NamedTuple):
    context: Context
    """With a fact for each value."""
    workings: Mapping[Term, Working]


def computes(rules: Sequence[Rule]) -> bool:
    return any(valued(rule.head) is not None for rule in rules)


def given_by(head: Literal) -> Term | None:
    """The quantity to which it gives a value, and not just a bound or a change."""
    is_figure = head.predicate == MEASURE and (
        head.range.point is not None or (head.positive and len(head.range.cuts) == 2)
    )
    return head.arguments[0] if is_figure or head.predicate == VALUE else None


def last_cases(giving: Sequence[Rule]) -> list[Rule]:
    """Of the rules that give one quantity a value, each "otherwise" that holds if no other case does."""
    is_ground = all(rule.is_ground for rule in giving)
    return [
        rule
        for rule in giving
        if is_ground
        and rule.exceptions
        and not rule.body
        and all(each.predicate == MET for (each, *_) in rule.exceptions)
    ]


class Valuation:
    def __init__(self, rules: Sequence[Rule], conflicts: Sequence[Conflict]) -> None:
        self.levels = Levels(rules, conflicts)
        self._rules = rules
        self._giving = [rule for rule in rules if rule.head.predicate == VALUE]
        self.last_resorts = {rule.head for rule in self._giving if rule.exceptions and not rule.body}
        """Only where one of these is possible can a quantity that no rule wins still have bounds."""

    def without(self, name: str) -> "Valuation":
        """For verdicts in which that advice is switched off."""
        found = copy(self)
        found._giving = [rule for rule in self._giving if rule.name != name]
        return found

    def work_out(
        self,
        context: Context,
        verdicts: Callable[[Context], Verdicts],
        implied: Callable[[Literal], Collection[Literal]],
    ) -> Valued:
        """A quantity that a fact gives is left as it is, since a fact beats any rule."""
        workings: dict[Term, Working] = {}
        stated, sheet = set(context.known), None
        for level in range(1, self.levels.count + 1):
            sheet = sheet or _Sheet(context, verdicts(context))
            due = [each for each in sheet.quantities if each not in stated and self.levels.of(each) == level]
            workings |= {quantity: self._working(sheet, quantity) for quantity in due}
            if facts := [measure(each, value) for each in due if (value := workings[each].value)]:
                also = (each for fact in facts for each in implied(fact) if each.test)
                context = Context([*context, *facts, *(each for each in also if each.arguments[0] not in stated)])
                sheet = None
        return Valued(context, workings)

    def _working(self, sheet: "_Sheet", quantity: Term) -> Working:
        changes: list[ValueStep] = []
        sheet.read = {}
        candidates, adjustments = sheet.values[quantity], sheet.adjustments[quantity]
        winners = [each for each in candidates if each in sheet.holds]
        literal = None
        try:
            # Whichever case of a chain turns out to be met, the value is among theirs.
            chosen = winners or self._cases(candidates, sheet)
            values = []
            for literal in chosen:
                values.append(sheet.value(literal.arguments[1]))
                changes.append(ValueStep(literal, bool(winners), range_of(values[-1])))
            value = hull(values) if values else UNKNOWN
            for literal in sorted(adjustments, key=lambda each: each.arguments[2]) if values else ():
                adjusted = sheet.value(literal.arguments[1], value)
                value = adjusted if literal in sheet.holds else hull([value, adjusted])
                changes.append(ValueStep(literal, literal in sheet.holds, range_of(value)))
            return Working(quantity, range_of(_as_ratio(value, chosen)), tuple(changes), sheet.read)
        except Unworkable as error:
            rule = self._source(literal) if literal else ""
            cause = f"{f'Rule {rule}' if rule else 'A rule'} cannot be worked out: {error.cause}."
            return Working(quantity, None, tuple(changes), sheet.read, cause)

    def _cases(self, candidates: list[Literal], sheet: "_Sheet") -> list[Literal]:
        """Every value that the quantity may yet get, if one is a last "otherwise", which holds if no other does."""
        if self.last_resorts.isdisjoint(candidates):
            return []
        own = [rule for rule in self._giving if may_unify(rule.head.arguments[:1], candidates[0].arguments[:1])]
        if not any(rule.head in candidates for rule in last_cases(own)):
            return []
        return [rule.head for rule in own if False not in map(sheet.context.decides, rule.body)]

    def _source(self, literal: Literal) -> str:
        """The name of the rule that concludes it, or that compares the expression."""
        for rule in (rule for rule in reversed(self._rules) if rule.name):
            if rule.head.predicate == literal.predicate and may_unify(rule.head.arguments, literal.arguments):
                return rule.name
            if any(
                may_unify(literal.arguments[:1], [term]) for each in rule.literals() for term in each.arguments
            ) and operator_of(literal.arguments[0]):
                return rule.name
        return ""


class _Sheet:
    """What one run of the semantics settled, ready for looking values up."""

    def __init__(self, context: Context, verdicts: Verdicts) -> None:
        self.holds = set(verdicts.holds)
        self.context = Context([*context, *(each for each in verdicts.holds if each.predicate == MEASURE)])
        self.known = self.context.known
        self.values: dict[Term, list[Literal]] = defaultdict(list)
        self.adjustments: dict[Term, list[Literal]] = defaultdict(list)
        self.members: dict[Term, list[Literal]] = defaultdict(list)
        tables = {VALUE: self.values, ADJUSTMENT: self.adjustments, MEMBER: self.members}
        for literal in verdicts.possible():
            if literal.predicate in tables:
                tables[literal.predicate][literal.arguments[0]].append(literal)
        self.quantities = list(self.values)
        self.read: dict[Term, Range | None] = {}

    def value(self, expression: Term, so_far: Interval = UNKNOWN) -> Interval:
        return evaluated(expression, self._leaf, so_far)

    def _leaf(self, term: Term) -> Interval:
        operator = operator_of(term)
        if operator is None or type(term) is not Compound:
            return self._noted(term, most_exact(self.known.get(term, ())))
        if operator is Operator.ONLY:
            return self._noted(term, self._only(self.value(term.arguments[0]).unit))
        return self._noted(term, self._total(operator, self.members[term.arguments[0]]))

    def _noted(self, term: Term, value: Interval) -> Interval:
        self.read[term] = range_of(value)
        return value

    def _only(self, unit: str) -> Interval:
        amounts = (each for ranges in self.known.values() for each in ranges if not is_calendar(each.unit))
        fitting = {each for each in amounts if each.unit and conversion(each.unit, unit)}
        fitting = {each for each in fitting if each.unit == unit} or fitting
        if len(fitting) > 1:
            raise Unworkable(f'several quantities are in {unit}s; name one, as in "per {unit} of the distance"')
        return interval_of(fitting.pop()) if fitting else UNKNOWN

    def _total(self, operator: Operator, members: list[Literal]) -> Interval:
        certain = [each in self.holds for each in members]
        if operator is Operator.COUNT and all(each.arguments[2] == ONE for each in members):
            return Interval(sum(certain), len(members))
        values = [self.value(each.arguments[2]) for each in members]
        if operator in (Operator.SUM, Operator.COUNT):  # One member may stand for several that have no names.
            return total(
                [each if sure else hull([each, exactly(0)]) for each, sure in zip(values, certain, strict=True)]
            )
        if not values or not all(certain):
            return UNKNOWN
        over = {Operator.AVERAGE: Operator.MEAN, Operator.HIGHEST: Operator.GREATER, Operator.LOWEST: Operator.LESSER}
        return apply(over[operator], values)


def evaluated(expression: Term, leaf: Callable[[Term], Interval], so_far: Interval) -> Interval:
    """`leaf` gives what is known of a quantity, of a total, or of the only quantity in some unit."""
    if type(expression) is Range:
        low, high, unit, _ = interval_of(expression)
        return Interval(low, high, unit, written=True)
    operator = operator_of(expression)
    if operator is None or operator in TOTALS or operator is Operator.ONLY or type(expression) is not Compound:
        return leaf(expression)
    if operator is Operator.SO_FAR:
        return so_far._replace(written=False)
    operands = [evaluated(each, leaf, so_far) for each in expression.arguments]
    if operator is Operator.PER:
        return operands[0]
    if operator is Operator.TIMES:
        operands = [as_rate(term, each, operands) for term, each in zip(expression.arguments, operands, strict=True)]
    return apply(operator, operands)


def exact_value(heads: Sequence[Literal], leaf: Callable[[Term], Interval]) -> Range | None:
    """Of a winning VALUE and the adjustments that hold, with no record of the steps. None if it is not one value."""
    value, (winner, *adjustments) = UNKNOWN, sorted(heads, key=lambda each: each.arguments[2:])
    if winner.predicate != VALUE:
        return None
    for head in (winner, *adjustments):
        value = evaluated(head.arguments[1], leaf, value)
    return range_of(_as_ratio(value, [winner])) if value.is_exact else None


def _as_ratio(value: Interval, chosen: Sequence[Literal]) -> Interval:
    is_ratio = not value.unit and any(is_quotient(each.arguments[1]) for each in chosen)
    return value._replace(unit=RATIO) if is_ratio else value


def most_exact(ranges: Sequence[Range]) -> Interval:
    """Of what is known of a quantity: a date with its time of day, before the date alone or its weekday."""
    if len(ranges) == 1:
        return interval_of(ranges[0])
    values = map(interval_of, ranges)
    return min(values, key=lambda each: (not each.is_exact, each.unit != MOMENT, each.unit == TEXT), default=UNKNOWN)


def is_quotient(expression: Term) -> bool:
    """Of two quantities. Half of a bare rate is still a rate."""
    if type(expression) is not Compound:
        return False
    if operator_of(expression) is Operator.DIVIDED:
        return type(expression.arguments[1]) is not Range
    is_closing = operator_of(expression) in (Operator.ROUNDED, Operator.LESSER, Operator.GREATER)
    return is_closing and is_quotient(expression.arguments[0])


def as_rate(term: Term, value: Interval, factors: Sequence[Interval]) -> Interval:
    """An hourly wage of $20 is $20 per hour, where it multiplies hours."""
    if operator_of(term) is not Operator.PER or type(term) is not Compound or unit_factors(value.unit)[1]:
        return value
    per = term.arguments[1]
    assert type(per) is Range
    if any(each.unit and conversion(each.unit, per.unit) for each in factors if each is not value):
        return value._replace(unit=joined_unit(unit_factors(value.unit)[0], [per.unit]))
    return value
