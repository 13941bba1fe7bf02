"""Deciding several dicts of values, those with the same names in one run of the compiled program."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ..policy import Policy

_FEWEST = 4
"""Fewer are quicker one by one."""
_MOST = 256
"""Setting one row's byte copies the whole integer, so longer lists are cut."""


def decide_together(policy: Policy, situations: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """The same as `policy.decide` of each. Values are booleans, numbers, text or None."""
    alike = defaultdict(list)
    for place, values in enumerate(situations):
        alike[tuple(values)].append(place)
    found: list[Any] = [None] * len(situations)
    for names, places in alike.items():
        for start in range(0, len(places), _MOST):
            part = places[start : start + _MOST]
            rows = [situations[place] for place in part]
            form = policy.form(names)
            answers = form.compiled.decide_all(rows) if len(rows) >= _FEWEST and form.fields and form.compiled else None
            for place, answer in zip(part, answers or map(policy.decide, rows), strict=True):
                found[place] = answer
    return found
