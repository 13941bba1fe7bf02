"""The contextual bandit that Section 5 invites: LinUCB, with one linear model for each direction.

An operator is described by the changes that it makes (the paper's FE4), so a try of one teaches about all that share a
change. Each change is crossed with a few facts about the state. A change that can do nothing in a state, such as more
digits where there are no numbers, gets neither credit nor blame there.
"""

import numpy as np

from .history import History
from .state import FIELDS
from .state_operators import CHANGES, CONSTRAINING, MAX_LENGTH, MAX_LINES, OPERATORS

RIDGE = 10.0
OPTIMISM = 1.0

_TRAITS = np.array(
    [
        [1, *(change in operator.changes for change in CHANGES), *(operator == other for other in CONSTRAINING)]
        for operator in OPERATORS
    ],
    float,
)


def facts(fields: np.ndarray, situations: np.ndarray) -> np.ndarray:
    """A row of numbers near [0, 1] for each state."""
    field = dict(zip(FIELDS, fields.T, strict=True))
    log_epsilon, wording, lines, length, digits, barred, sampled, what, undecided = situations.T
    words, comparisons, joined = field["words"], field["comparisons"], field["conjunctions"]
    longest = (words + comparisons) / np.maximum(field["lines"], 1)
    columns = [
        np.ones(len(fields)),
        comparisons > 0,
        words > 0,
        (comparisons > 0) & (words > 0),
        field["lines"] == 0,
        joined == 0,
        field["lines"] >= lines,
        longest > length * 2 // 3,
        np.log1p(comparisons) / 2,
        np.log1p(words) / 2,
        np.log1p(joined) / 2,
        field["total reach of words"],
        log_epsilon > -3.5,
        log_epsilon > -5.5,
        wording == 0,
        wording == 2,
        lines <= 1,
        lines > 5,
        length <= 1,
        length > 4,
        digits <= 1,
        barred > 0,
        sampled,
        what,
        what * (words > 0),
        what * (comparisons > 0),
        (1 - sampled) * undecided,
    ]
    return np.array(columns, float).T


def live_traits(fields: np.ndarray, situations: np.ndarray) -> np.ndarray:
    """For each state, which of the traits can have an effect there."""
    log_epsilon, wording, lines, length, digits, _, sampled, _, _ = situations.T
    no_numbers = fields[:, FIELDS.index("comparisons")] == 0
    idle = {
        "halve epsilon": sampled > 0,
        "double epsilon": (sampled > 0) | (log_epsilon >= 0),
        "use words": wording == 0,
        "use numbers": wording == 2,
        "fewer lines": lines <= 1,
        "more lines": lines >= MAX_LINES,
        "shorter lines": length <= 1,
        "longer lines": length >= MAX_LENGTH,
        "fewer digits": no_numbers | (digits <= 1),
        "more digits": no_numbers,
    }
    live = np.ones((len(fields), _TRAITS.shape[1]), bool)
    for place, change in enumerate(CHANGES, 1):
        if change in idle:
            live[:, place] = ~idle[change]
    return live


class Bandit:
    def __init__(self, history: History) -> None:
        self._history, self._seen = history, 0
        size = _TRAITS.shape[1] * facts(history.fields[:0], history.situations[:0]).shape[1]
        self._spread = np.stack([np.eye(size) / RIDGE] * 2)
        self._totals = np.zeros((2, size))

    def catch_up(self) -> None:
        history, new = self._history, slice(self._seen, None)
        if self._seen == history.count:
            return
        known, rewards = facts(history.fields[new], history.situations[new]), history.rewards[new]
        traits = np.where(live_traits(history.fields[new], history.situations[new]), _TRAITS[history.operators[new]], 0)
        features = (traits[:, :, None] * known[:, None]).reshape(len(known), -1)
        for more in (0, 1):
            own = history.more[new] == more
            rows, spread = features[own], self._spread[more]
            self._totals[more] += rewards[own] @ rows
            if len(rows) == 1:  # Sherman-Morrison
                pull = spread @ rows[0]
                spread -= np.outer(pull, pull / (1 + rows[0] @ pull))
            elif len(rows):
                self._spread[more] = np.linalg.inv(np.linalg.inv(spread) + rows.T @ rows)
        self._seen = history.count

    def scores(self, fields: np.ndarray, situation: np.ndarray, more: bool) -> tuple[np.ndarray, np.ndarray]:
        """Each operator's expected reward, and the bonus for what is not yet known about it."""
        self.catch_up()
        known, spread, traits = facts(fields[None], situation[None])[0], self._spread[int(more)], _TRAITS.shape[1]
        effects = (spread @ self._totals[int(more)]).reshape(traits, -1) @ known
        doubt = known @ (spread.reshape(-1, len(known)) @ known).reshape(traits, len(known), traits)
        live = np.where(live_traits(fields[None], situation[None]), _TRAITS, 0)
        return live @ effects, OPTIMISM * np.sqrt((live @ doubt * live).sum(1).clip(0))
