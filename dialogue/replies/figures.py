"""A quantity's value, and its working with the actual figures."""

from collections.abc import Iterable, Iterator

from ...grammar.meaning.implications import implied
from ...grammar.write.phrasing import listed, sentence
from ...grammar.write.workings import Workings
from ...kb.engine.valuation import ValueStep, Working
from ...kb.logic.expressions import ADJUSTMENT, SO_FAR, Operator, leaves, operator_of
from ...kb.logic.predicates import IS, kind_named
from ...kb.logic.ranges import Range
from ...kb.logic.rules import MEASURE, Compound, Literal, Rule, Term, measure
from ...kb.logic.units import TEXT
from ...kb.logic.values import value_of
from .explanations import Explainer
from .inquiry import is_obvious

_MAX_LINES = 24


class Figures:
    def __init__(self, tell: Explainer) -> None:
        self.tell, self.debate, self.speaker = tell, tell.debate, tell.speaker

    def known(self, quantity: Term) -> Range | None:
        if (working := self.debate.workings.get(quantity)) and working.value:
            return working.value
        ranges = self.tell.values.known.get(quantity, ())
        return next((each for each in ranges if value_of(each) is not None), ranges[0] if ranges else None)

    def winner(self, quantity: Term) -> Literal | None:
        """The conclusion that gives the value, unless a fact does."""
        if working := self.debate.workings.get(quantity):
            return next((each.literal for each in working.changes[:1] if each.certain), None)
        concluded = (
            each for each, rule in self.debate.reached.items() if rule and rule.name and each.predicate == MEASURE
        )
        return next((each for each in concluded if each.arguments[0] == quantity), None)

    def waivers(self, quantity: Term) -> list[Literal]:
        """A fee that is waived keeps its amount, so the one is not told without the other."""
        held = (each for each, rule in self.debate.reached.items() if rule and each.positive)
        return [each for each in held if each.arguments[1:] == (quantity,) and each.predicate.endswith(" waive _")]

    def rule_for(self, literal: Literal | None) -> Rule | None:
        return self.debate.reached.get(literal) if literal else None

    def credit(self, literal: Literal | None) -> str:
        """The rule behind a conclusion, in brackets. Nothing for a fact."""
        rule = self.rule_for(literal)
        return f" ({self.tell.source(rule)})" if rule and rule.name else ""

    def categories(self, quantity: Term) -> list[Literal]:
        """What it is said to be, such as "high", if it has no figure."""

        def describes(literal: Literal) -> bool:
            if literal.predicate == IS:
                return quantity in literal.arguments
            return bool(kind_named(literal)) and literal.arguments[0] == quantity

        if self.known(quantity):
            return []
        found = [each for each in self.debate.reached if each.positive and not is_obvious(each) and describes(each)]
        weaker = {part for each in found for part in implied(each)}  # "A final warning" says "a warning" too.
        return [each for each in found if each not in weaker]

    def why(self, quantity: Term) -> list[str]:
        """The value, after those that it is worked out from."""
        lines = list(dict.fromkeys(self._steps(quantity, set())))
        if len(lines) > _MAX_LINES:
            lines[: len(lines) - _MAX_LINES + 1] = [
                f"({len(lines) - _MAX_LINES + 1} earlier steps: ask about each value.)"
            ]
        return lines

    def _input_name(self, term: Term) -> str:
        """A rate such as "per hour" multiplies whichever quantity is in that unit."""
        one = term.arguments[0] if type(term) is Compound and operator_of(term) is Operator.ONLY else None
        return f"a quantity in {one.unit}s" if type(one) is Range else self.speaker.quantity(term)

    def why_unknown(self, quantity: Term) -> list[str]:
        faults = [each.fault for each in self._involved(quantity, set()) if each.fault]
        if faults:
            return faults[:1]
        if missing := self.tell.missing.of_quantity(quantity):
            names = [self._input_name(each) for each in missing if each != quantity]
            return [f"It depends on {listed(names, most=6)}, which I don't know."] if names else []
        heads = (rule.head for rule in self.tell.policy.rules if rule.name and rule.head.arguments[:1] == (quantity,))
        lines = (line for head in list(dict.fromkeys(heads))[:3] for line in self.tell.why_not(head, 2))
        return list(dict.fromkeys(lines))

    def _involved(self, quantity: Term, seen: set[Term]) -> Iterator[Working]:
        if quantity not in seen and (working := self.debate.workings.get(quantity)):
            seen.add(quantity)
            for each in working.read:
                yield from self._involved(each, seen)
            yield working

    def _steps(self, quantity: Term, seen: set[Term]) -> Iterator[str]:
        is_asked = not seen
        if quantity in seen:
            return
        seen.add(quantity)
        working, winner = self.debate.workings.get(quantity), self.winner(quantity)
        if working is None:
            if winner:
                yield from self._compared(self.tell.conditions_behind([winner]), seen)
                yield from self.tell.why([winner])
            elif is_asked and (known := self.known(quantity)):
                yield from self.tell.why([measure(quantity, known)])
            elif is_asked and (categories := self.categories(quantity)):
                yield from self._compared(self.tell.conditions_behind(categories), seen)
                yield from self.tell.why(categories)
            return
        for each in working.read:
            yield from self._steps(each, seen)
        so_far = None
        for change in working.changes:
            yield from self._change(working, change, so_far, seen)
            so_far = change.after
        if winner:
            yield from map(self.tell.beaten, self.tell.counters(winner)[:3])

    def _compared(self, conditions: Iterable[Literal], seen: set[Term]) -> Iterator[str]:
        """The working of the values that the conditions compare."""
        for quantity in (each for condition in conditions for each in condition.quantities):
            for leaf in leaves(quantity):
                yield from self._steps(leaf, seen)

    def _change(self, working: Working, change: ValueStep, so_far: Range | None, seen: set[Term]) -> Iterator[str]:
        rule, (quantity, expression, *_) = self.rule_for(change.literal), change.literal.arguments
        if not change.certain or change.after is None or operator_of(quantity):
            return
        if rule:
            yield from self._compared(rule.body, seen)

        def named(term: Term) -> str:
            value = so_far if term == SO_FAR else working.read.get(term)
            if term == SO_FAR or operator_of(term) is Operator.ONLY:
                return self.speaker.values(value) if value else "it"
            return (
                f"{self.speaker.operand(term)} ({self.speaker.values(value)})" if value else self.speaker.operand(term)
            )

        name, result = self.speaker.quantity(quantity), self.speaker.values(change.after)
        if change.literal.predicate == ADJUSTMENT:
            verb = "becomes"
        elif (rule and rule.name) or type(expression) is not Range:
            verb = "is"
        else:
            verb = "starts at"
        said = f"{name} {verb} {result}"
        if type(expression) is not Range and not (change.after.unit == TEXT and not operator_of(expression)):
            said += f": {Workings(named).expression(expression)}"
        premises = self.tell.grounds(rule) if rule and rule.name else ""
        source = f", by {self.tell.cite(rule)}" if rule and rule.name else ""
        yield sentence(f"{premises}, so {said}{source}" if premises else said + source)
