"""An English condition, such as "above 10", as the meaning of a Prudens `?predicate`."""

import re

from ...kb.errors import NotUnderstood, Place
from ...kb.logic.ranges import BELOW
from ...kb.logic.rules import Guard
from ..lexicon.amounts import Amount, read_amount
from ..lexicon.tokens import lowered, tidy


def bound_guards(guard: Guard, condition: str) -> list[tuple[Guard, ...]]:
    """The guard as a choice of runs of `?<`."""
    text = re.sub(r"^(?:(?:x|it|the value) ?)?(?:is )?", "", lowered(tidy(condition)).rstrip("."))
    denied, text = text.startswith("not "), text.removeprefix("not ")
    found = read_amount(text, 0)
    if found is None or found[1] != len(text) or not isinstance(found[0], Amount):
        remedy = 'Write it like "above 10" or "between 2 and 5".'
        raise NotUnderstood("I cannot read this condition.", remedy, Place(condition, 1, len(condition)))
    allowed = found[0].range if guard.positive != denied else found[0].range.complement()
    (term,) = guard.arguments
    limits = [
        None
        if isinstance(value, float)
        else Guard("<", (term, value) if side == BELOW else (value, term), (side == BELOW) == bool(place % 2))
        for place, (value, side) in enumerate(allowed.cuts)
    ]
    return [tuple(filter(None, limits[start : start + 2])) for start in range(0, len(limits), 2)]
