"""A classifier in a form that proofs can use."""

import numpy as np

from ..models.coding import points_of
from ..models.ensemble import Ensemble
from ..models.failures import Unreadable
from ..models.inputs import Inputs
from ..models.order import spread
from ..models.translation import translate
from .additive import Additive
from .forest import Forest

PROBES = 64


def see_through(inputs: Inputs) -> Forest | Additive:
    """Raises `Unreadable`, also if the result disagrees with the model's own code: we may misread a new release."""
    scorer = inputs.model.scorer()
    if inputs.model.classes is None or len(inputs.model.classes) != len(scorer.start):
        raise Unreadable("a model without a score for each class")
    if isinstance(scorer, Ensemble):
        found = Forest(inputs, scorer, translate(inputs, scorer))
        agrees = _trees_agree(inputs, found)
    else:
        found = Additive(inputs, scorer, inputs.points)
        agrees = _weights_agree(inputs, found)
    if not agrees:
        raise Unreadable("a step that does not compute what I take it to")
    return found


def _trees_agree(inputs: Inputs, forest: Forest) -> bool:
    """At points that have every number just at a threshold."""
    random = np.random.default_rng(0)
    codes = np.stack([random.integers(0, coding.size, PROBES) for coding in forest.codings], axis=1)
    reached = list(map(forest.leaves_at, codes))
    if any(len(leaves) != forest.tree_count for leaves in reached):
        return False
    return list(map(forest.vote, reached)) == inputs.places(inputs.predict(points_of(forest.codings, codes))).tolist()


def _weights_agree(inputs: Inputs, additive: Additive) -> bool:
    """At rows of the table: no class but the model's own may be sure to win."""
    points = inputs.points[spread(len(inputs.points))]
    codes = [coding.codes(column) for coding, column in zip(additive.codings, points.T, strict=True)]
    given = inputs.places(inputs.predict(points))
    for own in np.unique([0, *given]).tolist():
        parts, start = additive.leads(own)
        leads = start[:, None] + sum(part[:, each] for part, each in zip(parts, codes, strict=True))
        if np.isnan(leads).any() or ((leads < 0).all(axis=0) & (given != own)).any():
            return False
    return True
