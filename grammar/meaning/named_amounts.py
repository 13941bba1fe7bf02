"""The amount that a clause gives one of its nouns: "charge a fee of $5", "Mia gets a 10% discount"."""

from itertools import takewhile
from typing import NamedTuple

from ...kb.logic.expressions import operator_of
from ...kb.logic.predicates import AMOUNT_GAP, GAP, noun_of, parts_of
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Literal, Term
from ...kb.logic.units import is_money_or_percent
from ..lexicon.entries import is_among, words


class Levy(NamedTuple):
    noun: str
    amount: Term
    plain: Literal
    """ "Charge a fee"."""
    with_of: Literal
    """ "Charge a fee of $5"."""


def levy_in(literal: Literal) -> Levy | None:
    """In an action, or in the quantity of a clause, whose amount is then its gap."""
    parts = parts_of(literal.predicate)
    if parts is None or parts.subject != (GAP,):
        return None
    terms, rest = literal.arguments, parts.rest
    for place, word in enumerate(rest):
        index = 1 + rest[:place].count(GAP)
        amount = terms[index] if word == GAP else AMOUNT_GAP
        if word != AMOUNT_GAP and not (type(amount) is Range or operator_of(amount)):
            continue
        later = terms[index + 1 :] if word == GAP else terms[index:]
        if place > 1 and rest[place - 2 : place] == (GAP, "of"):
            noun, before, after, earlier = terms[index - 1], rest[: place - 2], rest[place + 1 :], terms[: index - 1]
        else:
            name = tuple(takewhile(_is_part_of_a_noun, rest[place + 1 :]))
            noun, before, after, earlier = " ".join(name), rest[:place], rest[place + 1 + len(name) :], terms[:index]
            is_counted = type(amount) is Range and not is_money_or_percent(amount.unit)
            if is_counted or not is_among(noun, "quantities"):
                return None
        plain = Literal(parts.but(rest=(*before, GAP, *after)), (*earlier, noun, *later))
        sized = (*earlier, noun, *terms[index:])
        return Levy(noun_of(noun), amount, plain, Literal(parts.but(rest=(*before, GAP, "of", word, *after)), sized))
    return None


def noun_measured(quantity: Term) -> str:
    """ "Discount", for the number in "Mia gets a discount of …"."""
    found = levy_in(Literal(quantity.functor, quantity.arguments)) if type(quantity) is Compound else None
    return found.noun if found else ""


def _is_part_of_a_noun(word: str) -> bool:
    return word not in (GAP, AMOUNT_GAP) and word not in words("prepositions") and not word.endswith("ly")
