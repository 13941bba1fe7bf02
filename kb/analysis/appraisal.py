"""The values of one version of a policy in all situations at once. It follows kb/engine/valuation.py step by step."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import product
from typing import Any, NamedTuple

from ..engine.arithmetic import UNKNOWN, Interval, Unworkable, exactly, interval_of, range_of
from ..engine.ground_program import FALSE, TRUE
from ..engine.valuation import as_rate, is_quotient, last_cases
from ..engine.value_rules import family
from ..logic.context import Context
from ..logic.expressions import ADJUSTMENT, MEMBER, TOTALS, VALUE, Operator, operator_of
from ..logic.matching import may_unify
from ..logic.ranges import Range
from ..logic.rules import MEASURE, Compound, Literal, Rule, Term, measure, variables
from ..logic.units import CLOCK, MOMENT, TEXT, conversion, is_calendar
from .spans import Bounds, Calculator, Prospects, Span, span_of

Stated = dict[Range | Span, int]
"""What may be known of a quantity, each with the circuit's value that says when. Otherwise nothing is."""


class Appraised(NamedTuple):
    """What an appraisal needs of a version, whatever the situation."""

    heads: Mapping[tuple[str, Term], Sequence[Literal]]
    """The ground conclusions, by their predicate and first argument."""
    giving: Sequence[Rule]
    """The rules that give values, with their variables."""
    lists: Collection[Hashable]
    """The groups whose members the rules spell out, as in "at least two of these"."""

    @staticmethod
    def of(conclusions: Sequence[Literal], rules: Sequence[Rule]) -> "Appraised":
        heads = defaultdict(list)
        for head in (each for each in conclusions if each.predicate in (VALUE, ADJUSTMENT, MEMBER, MEASURE)):
            heads[head.predicate, head.arguments[0]].append(head)
        members = [rule for rule in rules if rule.head.predicate == MEMBER]
        ranging = {family(rule.head.arguments[0]) for rule in members if _ranges(rule)}
        lists = {family(rule.head.arguments[0]) for rule in members} - ranging
        return Appraised(dict(heads), [rule for rule in rules if rule.head.predicate == VALUE], lists)


def _ranges(member: Rule) -> bool:
    return not {*variables(member.head.arguments[1:2])} <= {*variables(member.head.arguments[:1])}


class Appraisal:
    def __init__(
        self,
        calculator: Calculator,
        version: Appraised,
        stated: Mapping[Term, Stated],
        status: Callable[[str, Literal], int],
    ) -> None:
        """`status` gives `holds`, `possible` or `fact` of a literal. A quantity is worked out when first asked for."""
        self._calculator, self._gate, self._status = calculator, calculator.gate, status
        self._heads, self._giving, self._stated = version.heads, version.giving, stated
        self._lists = version.lists
        self._known: dict[Term, Stated] = {}
        self._read: dict[Term, Prospects] = {}

    def verdicts(self, atom: Literal) -> dict[Literal, int]:
        """Where the values make a comparison a fact, and where its negation."""
        found: dict[Literal, list[list[int]]] = {atom: [], -atom: []}
        for chosen in product(*(self._context(each).items() for each in atom.quantities)):
            whens, values = [when for _, when in chosen], [value for value, _ in chosen]
            for literal, bodies in found.items():
                verdict = self._decided(literal, values)
                bodies.append([*whens, FALSE if verdict is None else verdict])
                self._calculator.doubts.update([self._gate([whens])] if verdict is None else [])
        return {literal: self._gate(bodies) for literal, bodies in found.items()}

    def value(self, quantity: Term) -> Prospects:
        """What an expression reads: a fact, a value that is worked out, or a figure that a rule concludes."""
        if quantity not in self._read:
            known = self._context(quantity)
            found = [(interval_of(each) if isinstance(each, Range) else each, when) for each, when in known.items()]
            rest = -self._any(known)
            for head in self._heads.get((MEASURE, quantity), ()):
                holds, value = self._status("holds", head), interval_of(head.range)
                if value.is_exact:
                    found.append((value, self._gate([[rest, holds]])))
                elif head.range.unit != TEXT:
                    self._calculator.doubts.add(holds)
            self._read[quantity] = self._calculator.gathered(
                [*found, (UNKNOWN, -self._gate([each] for _, each in found))]
            )
        return self._read[quantity]

    def _any(self, cases: Mapping[Any, int]) -> int:
        return self._gate([each] for each in cases.values())

    def _context(self, quantity: Term) -> Stated:
        """What is a fact once the values are handed back."""
        if quantity not in self._known:
            found: Stated = {quantity: TRUE} if isinstance(quantity, Range) else dict(self._stated.get(quantity, {}))
            for value, when in self._calculator.only_if(-self._any(found), self._worked_out(quantity)):
                try:
                    known = range_of(value) if isinstance(value, Interval) else value
                except Unworkable:
                    continue
                if isinstance(known, Span) and known.unit == CLOCK:
                    known = self._calculator.round_the_clock(known) if known.low == known.high else None
                if known is not None and when != FALSE:
                    found[known] = self._gate([[found.get(known, FALSE)], [when]])
            self._known[quantity] = found
        return self._known[quantity]

    def _worked_out(self, quantity: Term) -> Prospects:
        calculator = self._calculator
        winners = {head: self._status("holds", head) for head in self._heads.get((VALUE, quantity), ())}
        results = [each for head, holds in winners.items() for each in self._if(holds, head.arguments[1])]
        value = calculator.gathered([*results, *self._undecided(quantity, -self._any(winners))] if winners else ())
        if any(is_quotient(head.arguments[1]) for head in winners):  # The engine may make a ratio of it.
            calculator.doubts.update(when for each, when in value.items() if each and not each.unit)
        for head in sorted(self._heads.get((ADJUSTMENT, quantity), ()), key=lambda each: each.arguments[2]):
            holds, possible = self._status("holds", head), self._status("possible", head)
            results = list(calculator.only_if(-possible, value))
            for before, when in value.items():
                adjusted: Prospects = self._expression(head.arguments[1], {before: TRUE}) if before else {None: TRUE}
                results += calculator.only_if(self._gate([[when, holds]]), adjusted)
                if (waiting := self._gate([[when, possible, -holds]])) != FALSE and holds != possible:
                    results += calculator.apply(None, [{before: waiting}, adjusted]).items()
            value = calculator.gathered(results, thrifty=True)
        return value

    def _if(self, condition: int, expression: Term) -> Iterator[tuple[Bounds | None, int]]:
        return self._calculator.only_if(condition, self._expression(expression) if condition != FALSE else {})

    def _undecided(self, quantity: Term, no_winner: int) -> Iterator[tuple[Bounds | None, int]]:
        """The bounds that the cases of a chain give while it is open which is met."""
        calculator = self._calculator
        own = [rule for rule in self._giving if may_unify(rule.head.arguments[:1], [quantity])]
        last = self._gate([self._status("possible", rule.head)] for rule in last_cases(own))
        is_open = self._gate([[no_winner, last]])
        value: Prospects = {}
        for rule in own if is_open != FALSE else ():
            chosen = self._gate(
                [[is_open, *(-self._status("holds" if each.test else "fact", -each) for each in rule.body)]]
            )
            more = dict(self._if(chosen, rule.head.arguments[1]))
            results = [*calculator.only_if(-chosen, value), *calculator.only_if(-self._any(value), more)]
            value = calculator.gathered([*results, *calculator.apply(None, [value, more]).items()], thrifty=True)
        return iter(value.items())

    def _expression(self, term: Term, so_far: Prospects | None = None) -> Prospects:
        if type(term) is Range:
            return {interval_of(term)._replace(written=True): TRUE}
        operator = operator_of(term)
        if operator is None or type(term) is not Compound:
            return self.value(term)
        if operator is Operator.SO_FAR:
            values = (so_far or {UNKNOWN: TRUE}).items()
            return {each._replace(written=False) if isinstance(each, Interval) else each: when for each, when in values}
        if operator in TOTALS:
            if family(term.arguments[0]) not in self._lists:  # There can always be one more member.
                self._calculator.doubts.add(TRUE)
            return self._total(operator, self._heads.get((MEMBER, term.arguments[0]), ()))
        if operator is Operator.ONLY:
            return self._only(term.arguments[0])
        operands = [self._expression(each, so_far) for each in term.arguments]
        if operator is Operator.PER:
            return operands[0]
        if operator is not Operator.TIMES or Operator.PER not in map(operator_of, term.arguments):
            return self._calculator.apply(operator, operands)
        results = []
        for chosen in product(*(each.items() for each in operands)):
            samples = [Interval(place, place, each.unit if each else "") for place, (each, _) in enumerate(chosen)]
            rates = (as_rate(each, sample, samples).unit for each, sample in zip(term.arguments, samples, strict=True))
            factors = [
                {each and each._replace(unit=unit): when} for (each, when), unit in zip(chosen, rates, strict=True)
            ]
            results += self._calculator.apply(operator, factors).items()
        return self._calculator.gathered(results)

    def _only(self, one: Term) -> Prospects:
        """A situation may state any quantity in that unit, so this covers only some."""
        assert type(one) is Range
        self._calculator.doubts.add(TRUE)
        fitting = (
            q for q, known in self._stated.items() if any(e.unit and conversion(e.unit, one.unit) for e in known)
        )
        return next((self.value(each) for each in fitting if (VALUE, each) not in self._heads), {UNKNOWN: TRUE})

    def _total(self, operator: Operator, members: Sequence[Literal]) -> Prospects:
        calculator, nothing = self._calculator, exactly(0)
        sure, possible = ([self._status(name, each) for each in members] for name in ("holds", "possible"))
        values: list[Prospects] = [self._expression(each.arguments[2]) for each in members]
        if operator in (Operator.COUNT, Operator.SUM):
            parts = [
                calculator.gathered(
                    [
                        *calculator.only_if(holds, value),
                        *calculator.apply(None, [value, {nothing: self._gate([[may, -holds]])}]).items(),
                        (nothing, -may),
                    ]
                )
                for value, holds, may in zip(values, sure, possible, strict=True)
            ]
            return reduce(lambda a, b: calculator.apply(Operator.PLUS, [a, b]), parts) if parts else {nothing: TRUE}
        over = {Operator.AVERAGE: Operator.MEAN, Operator.HIGHEST: Operator.GREATER, Operator.LOWEST: Operator.LESSER}
        results = []
        for taken in product((True, False), repeat=len(members)):
            when = self._gate(
                [[holds if is_in else -may for is_in, holds, may in zip(taken, sure, possible, strict=True)]]
            )
            if any(taken) and when != FALSE:
                chosen = [each for is_in, each in zip(taken, values, strict=True) if is_in]
                results += calculator.only_if(when, calculator.apply(over[operator], chosen))
        return calculator.gathered([*results, (UNKNOWN, -self._gate([each] for _, each in results))])

    def _decided(self, literal: Literal, values: Sequence[Range | Span]) -> int | None:
        """None where the units do not fit, so that the search has not tried what would."""
        unit = literal.range.unit or next((each.unit for each in values if each.unit), "")
        factors = [conversion(each.unit, unit) for each in values]
        facts = [
            measure(q, each) for q, each in zip(literal.quantities, values, strict=True) if isinstance(each, Range)
        ]
        if len(facts) == len(values):
            return TRUE if Context(facts).decides(literal) else FALSE if all(factors) else None
        if not all(factors) or unit in (TEXT, MOMENT):
            return None
        weights = [1] if literal.predicate == MEASURE else [1, -literal.arguments[2]]  # pyright: ignore[reportOperatorIssue]
        terms, constant = [], 0
        for weight, value, (factor, offset) in zip(weights, values, filter(None, factors), strict=True):
            terms.append((weight * factor, value if isinstance(value, Span) else span_of(interval_of(value))))
            constant += weight * offset
            if isinstance(value, Range) and any(side != place % 2 for place, (_, side) in enumerate(value.cuts[1:], 1)):
                self._calculator.doubts.update(
                    [TRUE] if not is_calendar(value.unit) else []
                )  # An open end is taken as closed.
        return self._calculator.inside(self._calculator.combined(terms, constant, unit), literal.range)


def differing(calculator: Calculator, one: Prospects, other: Prospects, exactly_known: bool = False) -> int:
    """Where two values, or what is known of them, are not the same. With `exactly_known`, where both are known too."""
    if one == other:
        return FALSE
    ours, theirs = (
        [(value, when) for value, when in each.items() if value and (value.low == value.high or not exactly_known)]
        for each in (one, other)
    )
    known = [calculator.gate([when] for _, when in each) for each in (ours, theirs)] if exactly_known else []
    same = calculator.gate([a, b, calculator.same(value, twin)] for value, a in ours for twin, b in theirs)
    return calculator.gate([[-same, *known]])
