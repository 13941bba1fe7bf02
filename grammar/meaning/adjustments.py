"""Clauses that change a value: "add 2 points to the score", "the fee is halved"."""

from collections.abc import Sequence
from fractions import Fraction

from ...kb.logic.expressions import SO_FAR, Operator, operation, operator_of
from ...kb.logic.predicates import SHOULD, SOMEONE, US, YOU, noun_of
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Term, Variable
from ...kb.logic.units import COUNT, PERCENT, is_money
from ..lexicon.entries import is_among
from .phrases import is_definite, quantifier
from .pieces import Constituent, Frame, Measured, Text, Thing, words_of
from .rates import applied_rate, product, step_named
from .scope import Scope, Use
from .tree import Assign, Compare, Node

DIRECTIONS = {
    **dict.fromkeys(("increase", "raise", "rise"), Operator.PLUS),
    **dict.fromkeys(("reduce", "decrease", "lower", "cut", "discount", "drop", "fall"), Operator.MINUS),
    "multiply": Operator.TIMES,
    "divide": Operator.DIVIDED,
}
_FACTORS = {"double": 2, "triple": 3, "halve": Fraction(1, 2)}
_MULTIPLES = {"double": 2, "triple": 3, "half price": Fraction(1, 2)}
_WAYS = dict.fromkeys(("more", "higher", "extra"), Operator.PLUS) | dict.fromkeys(
    ("less", "lower", "off"), Operator.MINUS
)
_ROUNDINGS = {"": Operator.ROUNDED, "up": Operator.ROUNDED_UP, "down": Operator.ROUNDED_DOWN}
VERBS = frozenset({*DIRECTIONS, *_FACTORS})


def adjustment(scope: Scope, subject: Thing, verb: str, pieces: Sequence[Constituent], frame: Frame) -> Node | None:
    if not frame.main or frame.negated or frame.perfect or frame.mode not in ("", SHOULD) or frame.voice == "past":
        return None
    is_agent = subject.term in (YOU, US, SOMEONE)
    said = frame.words | subject.words | words_of(pieces)
    match verb, [*pieces] if is_agent else [subject, *pieces]:
        case "set", [Thing() as target, Text("to"), amount] if _names_a_value(target) and _amount(scope, amount):
            value = _amount(scope, amount) or SO_FAR
            if frame.use is Use.QUESTION and type(value) is Range:
                return Compare(target.term, value, words=said)
            return Assign(target.term, value, words=said) if frame.concludes else None
        case _, [Thing() as target, Text("to"), Measured() as amount] if verb in DIRECTIONS and _says_so(target, frame):
            value = _amount(scope, amount)
            return None if value is None else Assign(target.term, value, words=said)  # "The fee is reduced to $5."
        case "be", [Thing() as target, Measured() as amount, Text(way)] if way in _WAYS and _says_so(target, frame):
            operator = _WAYS[way]
        case "be", [Thing() as target, Text(times)] if times in _MULTIPLES and _says_so(target, frame):
            operator, amount = Operator.SHARE, Thing(Range.of("=", _MULTIPLES[times]))
        case "add" | "subtract" | "deduct", [Measured(_, "point") as amount]:
            operator, target = Operator.PLUS if verb == "add" else Operator.MINUS, Thing("score")
            scope.usage.setdefault("score", "the score")
        case "add", [amount, Text("to"), Thing() as target]:
            operator = Operator.PLUS
        case "subtract" | "deduct" | "take" | "remove" | "knock", [amount, Text("from" | "off"), Thing() as target]:
            operator = Operator.MINUS
        case "take", [Text("away" | "off"), amount, Text("from"), Thing() as target]:
            operator = Operator.MINUS
        case "take" | "knock", [Text("off"), amount, Thing() as target]:
            operator = Operator.MINUS
        case _, [Thing() as target, Text("by"), amount] if verb in DIRECTIONS:
            operator = DIRECTIONS[verb]
        case "go", [Thing() as target, Text("up" | "down" as way), Text("by"), amount]:
            operator = Operator.PLUS if way == "up" else Operator.MINUS
        case _, [Thing() as target] if verb in _FACTORS:
            operator, amount = Operator.SHARE, Thing(Range.of("=", _FACTORS[verb]))
        case "cap" | "limit", [Thing() as target, Text("at" | "to"), amount] if _names_a_value(target):
            operator = Operator.LESSER
        case "round", [*way, Thing() as target, Text("to"), Thing(str(name))] if step_named(name):
            operator = _ROUNDINGS.get(way[0].key if way and type(way[0]) is Text else "", Operator.ROUNDED)
            amount = Thing(step_named(name) or SO_FAR)
        case _:
            return None
    operand = _amount(scope, amount)
    is_sum = verb in ("subtract", "deduct") or (verb == "add" and is_among(noun_of(target.term), "quantities"))
    if operand is None and is_sum and type(amount) is Thing and amount.noun and is_definite(amount.noun):
        operand = amount.term  # "Subtract the advance from the payout."
    is_removal = verb in ("remove", "take") and type(operand) is not Range and not _names_a_value(target)
    if operand is None or is_removal or not _is_adjustable(target, operand):
        return None
    if frame.use is Use.FACT:  # "The price is reduced by 10%" may just say so.
        scope.defines = scope.defines or type(operand) is not Range
        return None
    scope.note_value_of(target.term)
    if operator is Operator.SHARE:
        return Assign(target.term, operation(operator, operand, SO_FAR), adjusts=True, words=said)
    changed = product(SO_FAR, operand) if operator is Operator.TIMES else operation(operator, SO_FAR, operand)
    return Assign(target.term, changed, adjusts=True, words=said)


def _names_a_value(target: Thing) -> bool:
    name = noun_of(target.term)
    return is_among(name, "quantities") and not is_among(name, "settings")


def is_a_change(pieces: Sequence[Constituent]) -> bool:
    """ "$2 less", "10% higher"."""
    return len(pieces) == 2 and type(pieces[0]) is Measured and type(pieces[1]) is Text and pieces[1].key in _WAYS


def _says_so(target: Thing, frame: Frame) -> bool:
    """Whether advice states what becomes of a value, and gives no command."""
    return frame.concludes and not frame.mode and _names_a_value(target)


def _amount(scope: Scope, piece: Constituent) -> Term | None:
    if type(piece) is Measured and piece.amount.range.point is not None:
        allowed = piece.amount.range
        if piece.noun and allowed.unit and not is_among(piece.noun, "quantities"):
            return None  # "2 litres of water"
        counted = allowed._replace(unit=COUNT + piece.noun) if piece.noun and not allowed.unit else allowed
        return applied_rate(scope.usage, counted)
    if type(piece) is Thing and type(piece.term) is not Variable and not (piece.noun and quantifier(piece.noun)):
        is_value = type(piece.term) is Range or operator_of(piece.term) or is_among(noun_of(piece.term), "quantities")
        return applied_rate(scope.usage, piece.term) if is_value else None
    return None


def _is_adjustable(target: Thing, operand: Term) -> bool:
    """The fee is a value to work out, but lowering the thermostat or adding eggs to the mix is something to do."""
    name = noun_of(target.term)
    if not name or is_among(name, "settings") or target.term in (YOU, US, SOMEONE, "me"):
        return False
    if is_among(name, "quantities") or type(operand) is not Range:
        return True
    return is_money(operand.unit) or operand.unit in ("", PERCENT, f"{COUNT}point", "day")
