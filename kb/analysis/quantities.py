"""Which quantities of some ground rules take part in arithmetic, and the unit in which to try each."""

from collections.abc import Iterable, Iterator, Sequence

from ..engine.debate import Debate
from ..engine.instance import Instance
from ..logic.context import Context
from ..logic.expressions import MEMBER, TEXT_TESTS, TOTALS, VALUE, Operator, leaves, operator_of, valued
from ..logic.predicates import Timed, is_now, noun_of
from ..logic.ranges import Range
from ..logic.rules import DIFFERENCE, MEASURE, Compound, Literal, Term, measure, subterms
from ..logic.units import CLOCK, DATE, MOMENT, PERCENT, TEXT, conversion, is_calendar, is_money, unit_factors

_ALIKE = frozenset(
    {Operator.PLUS, Operator.MINUS, Operator.LESSER, Operator.GREATER, Operator.MEAN, Operator.PART, Operator.GAP}
)
_BETWEEN = frozenset({Operator.APART, Operator.AFTER, Operator.BEFORE, Operator.WITHIN})


def value_atom(quantity: Term) -> Literal:
    """Stands for the value of a quantity, where a search is about that and not about a yes or a no."""
    return Literal(VALUE, (quantity,))


def expression_of(head: Literal) -> Term | None:
    if head.predicate == MEMBER:
        return head.arguments[2]
    return head.arguments[1] if valued(head) is not None and head.arguments[1:] else None


def read_by(head: Literal) -> Iterator[Term]:
    """The quantities and totals that a conclusion is worked out from."""
    expression = expression_of(head)
    return leaves(expression) if expression is not None else iter(())


def value_in(debate: Debate, quantity: Term) -> Range | None:
    """What the engine knows of a quantity."""
    held = (each for each in debate.instance.conclusions if each.predicate == MEASURE and debate.holds(each))
    known = debate.context.known.get(quantity) or Context(held).known.get(quantity)
    return known[0] if known else None


def is_revalued(old: Debate, new: Debate, quantity: Term) -> bool:
    return is_other_value(value_in(old, quantity), value_in(new, quantity))


def is_other_value(one: Range | None, other: Range | None) -> bool:
    return one != (other.to(one.unit) if one and other else other)


class Quantities:
    def __init__(
        self, instances: Sequence[Instance], asked: Sequence[Term], facts: Iterable[Literal], computing: bool = True
    ) -> None:
        """`asked` are quantities whose values are wanted, and `facts` are those of the present situation."""
        self._heads = list(dict.fromkeys(head for each in instances for head in each.conclusions))
        self._tests = list(dict.fromkeys(atom for each in instances for atom in each.atoms if atom.test))
        self._differences = [each.quantities for each in self._tests if each.predicate == DIFFERENCE]
        read = (each for head in self._heads for each in (valued(head), *read_by(head)) if each is not None)
        self.arithmetic = dict.fromkeys([*asked, *read])
        """Those that are worked out or worked with, and those that are compared with them."""
        self._figures = {head.arguments[0] for head in self._heads if head.predicate == MEASURE}
        self._worked_out = {valued(head) for head in self._heads}
        count = -1
        while count < len(self.arithmetic):
            count = len(self.arithmetic)
            for pair in self._differences:
                if any(each in self._figures or each in self.arithmetic for each in pair):
                    self.arithmetic.update(dict.fromkeys(pair))
        is_needed = computing and (asked or any(map(self.takes_arithmetic, self._tests)))
        self.involved = self.arithmetic if is_needed else {}
        """Comparisons of these are decided from their values, and not by cutting them at thresholds."""
        self.units: dict[Term, str] = {}
        if self.arithmetic:
            self._find_units(facts)

    def takes_arithmetic(self, atom: Literal) -> bool:
        """Whether it is a comparison that thresholds on the inputs cannot settle."""
        if atom.predicate == DIFFERENCE:
            return any(each in self.arithmetic for each in atom.quantities)
        return any(each in self._worked_out for each in atom.quantities)

    def is_involved(self, atom: Literal) -> bool:
        return any(each in self.involved for each in atom.quantities)

    def texts(self, quantity: Term) -> Iterator[Literal]:
        """Tests that between them name each text that the rules mention."""
        terms = subterms(term for head in self._heads for term in head.arguments)
        ranges = [*(each for each in terms if type(each) is Range), *(each.range for each in self._tests)]
        texts = dict.fromkeys(text for each in ranges if each.unit == TEXT for text in each.thresholds)
        return (measure(quantity, Range.of("=", each, TEXT)).atom for each in texts)

    def _find_units(self, facts: Iterable[Literal]) -> None:
        for quantity in self.arithmetic:
            if type(quantity) is Compound and type(quantity.functor) is Timed:
                self.units[quantity] = quantity.functor.scale
            elif is_now(quantity):
                self.units[quantity] = str(quantity)
        for each in (*facts, *self._tests):
            if each.predicate == MEASURE and each.range.unit:
                self.units.setdefault(each.arguments[0], each.range.unit)
        count = -1
        while count < len(self.units):
            count = len(self.units)
            for head in self._heads:
                if (expression := expression_of(head)) is not None:
                    self._expect(expression, self.units.get(head.arguments[0], ""))
                    if head.predicate == VALUE and (unit := self._unit(expression)):
                        self.units.setdefault(head.arguments[0], unit)
            for pair in self._differences:
                for quantity in pair:
                    self._expect(quantity, next(filter(None, map(self._unit, pair)), ""))

    def _unit(self, term: Term) -> str:
        """A guess, which only has to be good enough to try natural situations."""
        operator = operator_of(term)
        if operator is None or type(term) is not Compound or operator in TOTALS:
            return term.unit if type(term) is Range else self.units.get(term, "")
        units = [unit for each in term.arguments if (unit := self._unit(each)) not in ("", PERCENT)]
        if operator is Operator.TIMES:
            return next((each for unit in units for each in unit_factors(unit)[0] if is_money(each)), "")
        if operator in _BETWEEN or operator is Operator.GAP or operator in TEXT_TESTS:
            return ""
        if operator is Operator.MINUS and len(units) == 2 and all(map(is_calendar, units)):
            return "day" if units[0] == DATE else "minute"
        return next(iter(units), "") if operator in _ALIKE or operator is Operator.SHARE else self._first(term)

    def _first(self, term: Compound) -> str:
        return self._unit(term.arguments[0]) if term.arguments else ""

    def _expect(self, term: Term, unit: str) -> None:
        operator = operator_of(term)
        if operator is None or type(term) is not Compound or operator in TOTALS:
            if unit and type(term) is not Range:
                self.units.setdefault(term, unit)
            return
        for operand, each in zip(term.arguments, self._wanted(operator, term.arguments, unit), strict=False):
            self._expect(operand, each)

    def _wanted(self, operator: Operator, operands: Sequence[Term], unit: str) -> list[str]:
        """The unit that suits each operand, where the result should have `unit`."""
        units = list(map(self._unit, operands))
        known = next((each for each in units if each not in ("", PERCENT)), "")
        if operator in TEXT_TESTS:
            return [TEXT]
        if operator in (Operator.LATER, Operator.EARLIER):
            return [unit if is_calendar(unit) else CLOCK if units[1] in ("minute", "hour") else DATE, "day"]
        if operator in _BETWEEN:
            scale = "" if len(units) < 3 else CLOCK if units[2] in ("minute", "hour") else DATE
            given = units[0] or units[1]
            return [scale if scale == DATE and given == MOMENT else given or scale or unit] * 2
        if operator in _ALIKE:
            return ["day" if operator is Operator.PLUS and known == DATE else known or unit] * len(operands)
        if operator is Operator.SHARE:
            return ["", unit]
        if operator is Operator.TIMES:
            return _for_factors(operands, units, unit)
        return [unit if operator is not Operator.DIVIDED or not units[1] else "", ""]


def _for_factors(factors: Sequence[Term], units: Sequence[str], wanted: str) -> list[str]:
    """What a rate is per goes to one factor that lacks a unit. With no rate, a lone such factor has the product's."""
    bare = [
        place
        for place, (factor, unit) in enumerate(zip(factors, units, strict=True))
        if not unit and type(factor) is not Range and not noun_of(factor).startswith("number of ")
    ]
    rates = [per for each in units for per in unit_factors(each)[1]]
    unmatched = [per for per in rates if not any(each and conversion(each, per) for each in units)]
    is_lone = len(bare) == 1 and all(each in ("", PERCENT) for each in units)
    given = dict(zip(bare, [wanted] if is_lone else unmatched, strict=False))
    return [given.get(place, "") for place in range(len(factors))]
