"""Deciding several dicts of values, those with the same names in one run of the compiled program."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ..policy import Policy
from .cell_values import PLAIN
from .form import Form
from .gaps import Gaps

_FEWEST = 4
"""Fewer are quicker one by one."""
_MOST = 256
"""Setting one row's byte copies the whole integer, so longer lists are cut."""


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
            for place, result in zip(places, _decided(form, rows), strict=True):
                found[place] = result
    return found


def _decided(form: Form, rows: Sequence[Mapping[str, Any]]) -> list[tuple[dict[str, Any], Gaps]]:
    if form.compiled is None:
        return [(judged.answers, judged.gaps) for judged in map(form.judge, rows)]
    fits = len(rows) >= _FEWEST and all(PLAIN.issuperset(map(type, values.values())) for values in rows)
    answers = (fits and form.compiled.decide_all(rows)) or map(form.decide, rows)
    return list(zip(answers, form.gaps(rows), strict=True))
