"""Deciding several dicts of values, those with the same names together."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ..policy import Policy
from .gaps import Gaps

_MOST = 256
"""Setting one row's bit copies the whole integer, so longer lists are cut."""


def decide_together(policy: Policy, situations: Sequence[Mapping[str, Any]]) -> list[tuple[dict[str, Any], Gaps]]:
    """The answers that `policy.decide` gives for each, with their gaps."""
    alike = defaultdict(list)
    for place, given in enumerate(situations):
        form, values = policy.form_for(given)
        form.refuse_unmatched()
        alike[form].append((place, values))
    found: list[Any] = [None] * len(situations)
    for form, own in alike.items():
        for start in range(0, len(own), _MOST):
            places, rows = zip(*own[start : start + _MOST], strict=True)
            for place, result in zip(places, form.with_gaps(rows), strict=True):
                found[place] = result
    return found
