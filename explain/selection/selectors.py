"""The paper's rule: selectors vote (Section 8), votes are weighed (Equation 2), and weights learn (Equation 3)."""

from itertools import product

import numpy as np

from .history import History
from .state import FIELDS, State
from .state_operators import CONSTRAINING, OPERATORS, PLACES

ALPHAS = (0.811, 0.896)
NEAREST = 200
"""Further states have less than 1e-9 of the weight in Equation 9."""
RESERVOIR = 512
PROJECTIONS = 5
UNIFORM = 1 / len(OPERATORS)

DISTANCES = (*FIELDS, *(f"projection {n + 1}, {phi}" for phi in ("standardised", "ECDF") for n in range(PROJECTIONS)))
_INFORMED = [f"{distance} ({alpha})" for distance, alpha in product(DISTANCES, ALPHAS)]
_FIRST = [*_INFORMED, *(f"can {operator.name}" for operator in CONSTRAINING)]
_SINGLE = len(FIELDS) * len(ALPHAS)
# Section 8.3: two single fields that differ, or a history-informed selector and an applicability selector.
_LEFT, _RIGHT = np.array(
    [(a, b) for b in range(_SINGLE) for a in range(b) if a // len(ALPHAS) != b // len(ALPHAS)]
    + list(product(range(len(_INFORMED)), range(len(_INFORMED), len(_FIRST))))
).T

SELECTORS = (
    "uniform",
    *(f"always {operator.name}" for operator in OPERATORS),
    *_FIRST,
    *(f"{_FIRST[a]} × {_FIRST[b]}" for a, b in zip(_LEFT, _RIGHT, strict=True)),
)
FAMILIES = {
    "uninformed": slice(0, 1 + len(OPERATORS)),
    "history-informed": slice(1 + len(OPERATORS), 1 + len(OPERATORS) + len(_INFORMED)),
    "applicability": slice(1 + len(OPERATORS) + len(_INFORMED), 1 + len(OPERATORS) + len(_FIRST)),
    "second-order": slice(1 + len(OPERATORS) + len(_FIRST), len(SELECTORS)),
}


def applicable(state: State) -> np.ndarray:
    """Whether each operator can act on the state."""
    able = np.ones(len(OPERATORS), bool)
    for operator in CONSTRAINING:
        able[PLACES[operator]] = bool(state.words if operator.constraint == "bar" else state.settings.barred)
    return able


def as_distribution(masses: np.ndarray) -> np.ndarray:
    """Equation 2, along the last axis: lift by the least mass if that is negative, and normalise."""
    lifted = masses - np.minimum(masses.min(-1, keepdims=True), 0)
    total = lifted.sum(-1, keepdims=True)
    return np.divide(lifted, total, out=np.full(masses.shape, UNIFORM), where=total > 1e-12)


class Votes:
    """Every selector's distribution over the operators. Products are never written out, only summed."""

    def __init__(self, first: np.ndarray) -> None:
        self._first = first
        self._overlap = (first @ first.T)[_LEFT, _RIGHT]
        self._empty = self._overlap < 1e-100

    def combined(self, weights: np.ndarray) -> np.ndarray:
        """D_samp of Equation 2."""
        own, pairs = weights[FAMILIES["uninformed"]], weights[FAMILIES["second-order"]]
        scaled = np.zeros((len(_FIRST), len(_FIRST)))
        scaled[_LEFT, _RIGHT] = np.divide(pairs, self._overlap, out=np.zeros(len(pairs)), where=~self._empty)
        flat = (own[0] + pairs[self._empty].sum()) * UNIFORM
        linear = weights[len(own) : len(own) + len(_FIRST)] @ self._first
        return as_distribution(flat + own[1:] + linear + (scaled @ self._first * self._first).sum(0))

    def on(self, operator: int) -> np.ndarray:
        """s_i(*)(O) for every selector i."""
        first = self._first[:, operator]
        pairs = np.divide(first[_LEFT] * first[_RIGHT], self._overlap, np.full(len(_LEFT), UNIFORM), where=~self._empty)
        return np.hstack([UNIFORM, np.arange(len(OPERATORS)) == operator, first, pairs])

    def update(self, operator: int, reward: int) -> np.ndarray:
        """Equation 3: what to add to the weights."""
        return reward * (self.on(operator) - UNIFORM)


class Electorate:
    """Gathers the votes. Each distance of Section 8.2.2 is a difference along one line, where past states are kept."""

    def __init__(self, history: History) -> None:
        self._history = history
        directions = np.random.default_rng(0).random((PROJECTIONS, len(FIELDS)))
        self._directions = directions / np.linalg.norm(directions, axis=1, keepdims=True)
        self._fitted = 0
        self._places = np.zeros((len(DISTANCES), 0))

    def catch_up(self) -> None:
        """Place any new states. The featurisations are fitted again whenever the history has grown by a tenth."""
        fields = self._history.fields
        if len(fields) > 1.1 * self._fitted:
            self._fitted = len(fields)
            self._mean, self._deviation = fields.mean(0, dtype=float), fields.std(0, dtype=float)
            self._reservoir = np.sort(fields[np.random.default_rng(0).permutation(len(fields))[:RESERVOIR]].T)
            self._places = self._placed(fields)
        elif len(fields) > self._places.shape[1]:
            self._places = np.hstack([self._places, self._placed(fields[self._places.shape[1] :])])

    def votes(self, state: State, more: bool) -> Votes:
        self.catch_up()
        able = applicable(state)
        gates = np.ones((len(CONSTRAINING), len(OPERATORS)))
        for row, operator in enumerate(CONSTRAINING):
            gates[row, PLACES[operator]] = able[PLACES[operator]]
        return Votes(as_distribution(np.vstack([self._masses(state, more), gates])))

    def _placed(self, fields: np.ndarray) -> np.ndarray:
        standard = (fields - self._mean) / np.where(self._deviation > 0, self._deviation, 1)  # Equation 7
        ranks = [np.searchsorted(own, values, "right") for own, values in zip(self._reservoir, fields.T, strict=True)]
        ecdf = np.array(ranks) / self._reservoir.shape[1]
        return np.vstack([fields.T, self._directions @ standard.T, self._directions @ ecdf])  # Equation 6

    def _masses(self, state: State, more: bool) -> np.ndarray:
        """Equation 9 for each history-informed selector. The nearest state has rank 0; of equals, the latest."""
        history = self._history
        peers = np.flatnonzero(history.more == more)
        if not len(peers):
            return np.zeros((len(_INFORMED), len(OPERATORS)))
        distances = np.abs(self._places[:, peers] - self._placed(state.fields[None])).astype(np.float32)
        # A distance's bits sort as it does, so one integer holds it and, to break ties, the state's age.
        keys = distances.view(np.int32).astype(np.int64) << 32 | np.arange(len(peers))[::-1]
        if len(peers) > NEAREST:
            keys = np.partition(keys, NEAREST, axis=1)[:, :NEAREST]
        nearest = peers[len(peers) - 1 - (np.sort(keys, axis=1) & 0xFFFFFFFF)]
        decay = np.array(ALPHAS)[:, None] ** np.arange(nearest.shape[1])
        slots = (
            np.arange(len(_INFORMED)).reshape(-1, len(ALPHAS), 1) * len(OPERATORS) + history.operators[nearest][:, None]
        )
        masses = np.bincount(
            slots.ravel(), (history.rewards[nearest][:, None] * decay).ravel(), len(_INFORMED) * len(OPERATORS)
        )
        return masses.reshape(len(_INFORMED), -1)
