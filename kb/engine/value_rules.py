"""Rules about values, put in the form that the valuation needs."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from ..logic.expressions import ADJUSTMENT, INTERNAL, SO_FAR, VALUE, Operator, leaves, operation, operator_of, valued
from ..logic.matching import replaced, substituted
from ..logic.predicates import ANYTHING, IS
from ..logic.ranges import LOWEST, Range
from ..logic.rules import (
    DIFFERENCE,
    MEASURE,
    Compound,
    Conflict,
    Conjunction,
    Literal,
    Rule,
    Term,
    Variable,
    definition,
    forms_of,
    variables,
)
from ..logic.units import COUNT, PERCENT, TEXT, is_calendar, is_money

ONE_VALUE = Conflict(*(Literal(VALUE, (Variable("quantity"), Variable(each))) for each in ("one", "other")))


def family(term: Term) -> Hashable:
    """What "Tom's fee" shares with "a member's fee"."""
    return term.functor if type(term) is Compound and type(term.functor) is not Operator else term


def with_values(rules: Sequence[Rule], needs_a_base: Callable[[Term], bool] = lambda _: False) -> list[Rule]:
    """A quantity that is only ever given a figure needs no working out, and its rules stay as they are.

    One that `needs_a_base` does not start at 0.
    """
    rules = _with_copies(rules)
    computed = {family(quantity) for rule in rules if (quantity := valued(rule.head)) is not None}
    forms = forms_of(rules)
    compared = {family(quantity) for each in forms if each.predicate == DIFFERENCE for quantity in each.quantities}
    computed |= {
        family(rule.head.arguments[0])
        for rule in rules
        if rule.head.predicate == MEASURE and (is_calendar(rule.head.range.unit) or rule.head.range.unit == TEXT)
    } & compared
    if computed:
        rules = [_computing(rule) if family(_subject(rule.head)) in computed else rule for rule in rules]
        rules = _adjusted_in_order(rules, needs_a_base)
    compares = computed or any(operator_of(term) for each in forms for term in each.arguments)
    return [*rules, *dict.fromkeys(each for rule in rules if compares for each in _for_comparisons(rule))]


def _subject(head: Literal) -> Term:
    return head.arguments[0] if head.predicate == MEASURE else ""


def _with_copies(rules: Sequence[Rule]) -> Sequence[Rule]:
    """ "The share is the allotment" gives a value if either is a quantity elsewhere."""
    if not any(rule.head.predicate == IS for rule in rules):
        return rules
    terms = (term for each in forms_of(rules) if each.predicate[:1] == "#" for term in each.arguments)
    quantities = {family(leaf) for term in terms for leaf in leaves(term) if type(leaf) is not Variable}

    def gives_value(head: Literal) -> bool:
        return head.predicate == IS and head.positive and not quantities.isdisjoint(map(family, head.arguments))

    return [
        rule._replace(head=Literal(VALUE, rule.head.arguments)) if gives_value(rule.head) else rule for rule in rules
    ]


def _computing(rule: Rule) -> Rule:
    quantity, allowed = rule.head.arguments[0], rule.head.range
    is_day = is_calendar(allowed.unit) and len(allowed.cuts) == 2 and allowed.cuts[1][0] - allowed.cuts[0][0] == 1
    if allowed.point is not None or is_day:
        return rule._replace(head=Literal(VALUE, (quantity, allowed)))
    if len(allowed.thresholds) == 1 and allowed.unit != TEXT and allowed.has(allowed.thresholds[0]):  # "At most $50"
        operator = Operator.LESSER if allowed.cuts[0] == LOWEST else Operator.GREATER
        limit = Range.of("=", allowed.thresholds[0], allowed.unit)
        return rule._replace(head=Literal(ADJUSTMENT, (quantity, operation(operator, SO_FAR, limit))))
    return rule


def _adjusted_in_order(rules: Sequence[Rule], needs_a_base: Callable[[Term], bool]) -> list[Rule]:
    """Each adjustment gets one place for all its branches. Where it reads its quantity, it reads the value so far."""
    found, places = list(rules), {}
    by_family: dict[Hashable, list[int]] = defaultdict(list)
    for index, rule in enumerate(found):
        if (quantity := valued(rule.head)) is not None:
            by_family[family(quantity)].append(index)
        if rule.head.predicate == ADJUSTMENT:
            place = places.setdefault((rule.name, rule.rank, rule.head), len(places))
            found[index] = rule._replace(head=Literal(ADJUSTMENT, (*rule.head.arguments, place)))
    for indices in by_family.values():
        adjusting = [index for index in indices if found[index].head.predicate == ADJUSTMENT]
        giving = [index for index in indices if found[index].head.predicate != ADJUSTMENT]
        is_a_tally = not giving and not needs_a_base(found[adjusting[0]].head.arguments[0])
        if is_a_tally and _starts_at_zero([found[index].head.arguments[1] for index in adjusting]):
            first = found[adjusting[0]]  # A score with no other rule starts at 0.
            giving.append(len(found))
            found.append(_defined(first.head.arguments[0], Range.of("=", 0), first.body))
        for index in adjusting:
            rule = found[index]
            quantity, change, place = rule.head.arguments
            earlier = operation(Operator.UNADJUSTED, quantity, place)
            conditions = rule._replace(head=Literal("")).rewritten(
                lambda each, q=quantity, e=earlier: substituted(each, {q: e}) if each.predicate[:1] == "#" else each
            )
            reading = conditions._replace(
                head=Literal(ADJUSTMENT, (quantity, replaced(change, {quantity: earlier}), place))
            )
            if reading != rule:
                found[index] = reading
                before = [each for each in giving if found[each].head.arguments[2:] != (place,)]
                giving = [each for each in giving if each not in before]
                for each in before:
                    term, *rest = found[each].head.arguments
                    head = found[each].head._replace(arguments=(operation(Operator.UNADJUSTED, term, place), *rest))
                    found[each] = found[each]._replace(head=head)
                if not any(found[each].head.arguments[1] == earlier for each in before[:1]):
                    giving.append(len(found))
                    found.append(_defined(quantity, earlier, rule.body))
            giving.append(index)
    return found


def _starts_at_zero(changes: list[Term]) -> bool:
    """A score does, but a price or an allowance that is cut or halved has to be given first."""
    amount = changes[0].arguments[-1] if type(changes[0]) is Compound else None
    unit, (first, *later) = amount.unit if type(amount) is Range else "", map(operator_of, changes)
    is_score = not unit or unit.startswith(COUNT)
    adds = first is Operator.PLUS or (first is Operator.MINUS and not is_money(unit))
    return adds and unit != PERCENT and (is_score or Operator.SHARE not in later)


def _defined(quantity: Term, expression: Term, conditions: Conjunction) -> Rule:
    """For every individual that the first of the conditions about it admits."""
    binders = [
        next(
            (each for each in conditions if not each.test and variable in variables(each.arguments)),
            Literal(ANYTHING, (variable,)),
        )
        for variable in dict.fromkeys(variables([quantity]))
    ]
    return definition(tuple(dict.fromkeys(binders)), Literal(VALUE, (quantity, expression)))


def _for_comparisons(rule: Rule) -> Iterator[Rule]:
    """An expression that a rule compares, or acts with, is a quantity with one rule."""
    head = () if rule.head.predicate in INTERNAL else (rule.head,)
    for part in ((*rule.body, *head), *rule.exceptions):
        for term in [
            term for literal in part for term in literal.arguments if type(term) is Compound and operator_of(term)
        ]:
            yield _defined(term, term, tuple(each for each in (*rule.body, *part) if each not in head))
