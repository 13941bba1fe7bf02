"""What an action does to a value that the policy works out: "reduce the fee to $5" makes it $5 at most."""

from collections.abc import Container, Hashable, Iterator, Sequence

from ...kb.engine.value_rules import family
from ...kb.logic.expressions import ADJUSTMENT, SO_FAR, Operator, operation, valued
from ...kb.logic.predicates import AMOUNT_GAP, EXISTS, GAP, MUST, SHOULD, noun_of, parts_of
from ...kb.logic.ranges import Range
from ...kb.logic.rules import MEASURE, Compound, Literal, Rule, Term, measure
from ...kb.logic.units import DATE, PERCENT, TEXT, is_money_or_percent
from ..lexicon.amounts import is_duration, relation_in
from ..lexicon.entries import is_among
from ..meaning.adjustments import DIRECTIONS

_ALL_OF_IT = Range.of("=", 100, PERCENT)
_IN_TIME = dict.fromkeys(("extend", "lengthen", "postpone", "prolong"), Operator.PLUS) | {"shorten": Operator.MINUS}
_LIMITS = {Operator.MINUS: Operator.LESSER, Operator.PLUS: Operator.GREATER}


def with_effects(rules: list[Rule]) -> list[Rule]:
    """The action stays, and its effect follows only where it wins."""
    effects = {head: found for head in {rule.head for rule in rules} if (found := effect_of(head))}
    given = families_given(rules) if effects else set()
    found = []
    for rule in rules:
        found.append(rule)
        if (effect := effects.get(rule.head)) and _takes_effect(effect, rule, given):
            if rule.head.test:  # "Is extended by 7 days" is no action that could lose, but it can be denied.
                found.append(rule._replace(head=effect, exceptions=(*rule.exceptions, (_denial(rule.head),))))
            else:
                found.append(rule._replace(body=(*rule.body, rule.head), head=effect))
    return found


def is_set(quantity: Term) -> bool:
    return any(is_among(noun_of(quantity), each) for each in ("levies", "amounts that are granted"))


def needs_a_base(quantity: Term) -> bool:
    """A fee may be nothing but what is added to it. A price or a salary is never that."""
    return is_among(noun_of(quantity), "amounts with a base")


def _takes_effect(effect: Literal, rule: Rule, given: Container[Hashable]) -> bool:
    """An amount changes where advice gives it. A category is set, unless the rule asks what it was."""
    quantity = effect.arguments[0]
    if effect.predicate == MEASURE:
        return all(quantity not in each.arguments for each in rule.literals() if each.test)
    return family(quantity) in given


def families_given(rules: Sequence[Rule]) -> set[Hashable]:
    """The quantities that advice gives a value."""
    return set(map(family, _given(rules)))


def _given(rules: Sequence[Rule]) -> Iterator[Term]:
    for head in (rule.head for rule in rules if rule.head.predicate != ADJUSTMENT):
        if head.predicate == MEASURE and (
            head.range.unit == DATE or (head.range.point is not None and head.range.unit[:1] != "@")
        ):
            yield head.arguments[0]
        elif (quantity := valued(head)) is not None:
            yield quantity


def effect_of(head: Literal) -> Literal | None:
    if head.predicate == MEASURE and type(stated := head.arguments[0]) is Compound and parts_of(stated.functor):
        return effect_of(_with_its_amount(stated, head.range)) if head.range.point is not None else None
    name = parts_of(head.predicate)
    if name and name.mode and not head.positive and name.rest == (GAP,) and type(limit := head.arguments[1]) is Range:
        # "Need not exceed" is no cap.
        is_a_cap = is_set(head.arguments[0]) and name.mode != MUST and not is_duration(limit.unit)
        return _limit(name.verb, head.arguments[0], limit) if is_a_cap else None
    if name == EXISTS and not head.positive:  # "There is no fee if …"
        return _adjusted(head.arguments[0], Operator.MINUS, _ALL_OF_IT)
    if name is None or not head.positive or name.mode not in ("", SHOULD) or name.tense:
        return None
    match name.verb, " ".join(name.rest), head.arguments[1:]:
        case verb, "_ to _" | "_ from _ to _", (quantity, *_, Range() as amount) if DIRECTIONS.get(verb) in _LIMITS:
            return None if amount.point is None else _adjusted(quantity, _LIMITS[DIRECTIONS[verb]], amount)
        case verb, "_ by _", (quantity, Range() as amount) if verb in _IN_TIME and amount.point is not None:
            return _adjusted(quantity, _IN_TIME[verb], amount)
        case "get" | "receive", "_ off _", (Range() as amount, quantity) if amount.point is not None:
            return _adjusted(quantity, Operator.MINUS, amount)
        case "set", "_ to _", (quantity, str(value)) if is_among(noun_of(quantity), "attributes"):
            return measure(quantity, Range.of("=", value, TEXT))
        case "apply" | "give", "_ discount to _" | "_ discount on _", (Range() as amount, quantity):
            is_exact = amount.point is not None and is_money_or_percent(amount.unit)
            return _adjusted(quantity, Operator.MINUS, amount) if is_exact else None
    return None


def _with_its_amount(stated: Compound, amount: Range) -> Literal:
    """ "Is extended by 7 days" in the form that "extend it by 7 days" has."""
    name = parts_of(stated.functor)
    assert name
    place = (*name.subject, *name.rest[: name.rest.index(AMOUNT_GAP)]).count(GAP) if AMOUNT_GAP in name.rest else 0
    rest = [GAP if each == AMOUNT_GAP else each for each in name.rest]
    return Literal(name.but(rest=rest), (*stated.arguments[:place], amount, *stated.arguments[place:]))


def _denial(head: Literal) -> Literal:
    """ "Is not extended", for "is extended by 7 days"."""
    stated = head.arguments[0]
    assert type(stated) is Compound
    name = parts_of(stated.functor)
    assert name
    return -Literal(name.but(rest=name.rest[:1]), stated.arguments[:2])


def _limit(verb: str, quantity: Term, denied: Range) -> Literal | None:
    """ "The refund cannot exceed $100" and "must not be less than $5"."""
    relation, figure = relation_in(denied) or ("", denied)
    way = {("exceed", "="): Operator.LESSER, ("be", ">"): Operator.LESSER, ("be", "<"): Operator.GREATER}
    return _adjusted(quantity, way[verb, relation], figure) if (verb, relation) in way else None


def _adjusted(quantity: Term, operator: Operator, amount: Range) -> Literal:
    return Literal(ADJUSTMENT, (quantity, operation(operator, SO_FAR, amount)))
