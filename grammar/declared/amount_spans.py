"""Where an amount, a time or a comparison stands among the words of a line."""

from contextlib import suppress
from fractions import Fraction

from ...kb.errors import AdviseeError
from ...kb.logic.ranges import Range
from ..declared_amounts import amount_at, stretches
from ..lexicon.times import read_when
from ..lexicon.tokens import lowered
from .scanning import LineCursor

_RELATIONS = {"<": "under", "<=": "at most", ">": "over", ">=": "at least", "=": "exactly"}


def amount_here(sentence: LineCursor) -> tuple[Range | None, int]:
    """Its range if it has one, and the word before which it ends. That is 0 if none starts here."""
    if sentence.done or sentence.peek() == "not" or sentence.tokens[sentence.at].quoted is not None:
        return None, 0
    at = sentence.tokens[sentence.at].start
    try:
        found = read_when(lowered(sentence.text), at) or amount_at(sentence.text, at)
    except AdviseeError as error:
        raise sentence.placed(error) from None
    if found is None:
        return None, 0
    end = sum(token.start < found[1] for token in sentence.tokens)
    return getattr(found[0], "range", None), end if sentence.tokens[end - 1].end <= found[1] else 0


def amount_end(sentence: LineCursor) -> int:
    with suppress(AdviseeError):
        return amount_here(sentence)[1]
    return 0


def without_unit(sentence: LineCursor) -> tuple[Range, str] | None:
    """Pass over an amount as format 1 did, which took each number as it stands. Gives it in words too."""
    start = sentence.at
    if sentence.skip("between", "from"):
        ends = [sentence.number(), sentence.number() if sentence.skip("and", "to") else None]
        if len(found := sorted(each for each in ends if each is not None)) == 2:
            low, high = (Fraction(repr(each)) for each in found)
            return Range.of(">=", low).intersection(Range.of("<=", high)), "between {} and {}".format(*found)
    sentence.at = start
    allowed = sentence.amount()
    if allowed is None or not allowed.unit or len(allowed.thresholds) > 1:
        return None
    (((relation, number),),) = stretches(allowed)
    return allowed._replace(unit=""), f"{_RELATIONS[relation]} {number}"
