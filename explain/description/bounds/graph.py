"""A network as layers. Chains of linear steps are fused, with a count of the roundings that the model makes in them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ....kb.errors import LimitExceeded
from .enclosure import rivals
from .functions import EXP, RECIPROCAL, SIGMOID, SQUARE, Function, clip

MAX_WIDTH = 4096


@dataclass(frozen=True, eq=False)
class Layer:
    """`function(argument)`; with no function, the first half of the argument times the second; with neither, inputs."""

    width: int
    argument: "Linear | None" = None
    function: Function | None = None

    def values(self) -> "Linear":
        if self.width > MAX_WIDTH:
            raise LimitExceeded(
                f"The model has a layer of {self.width:,} units, and proofs stop at {MAX_WIDTH:,}.",
                'Ask with "usually" for a sampled answer.',
            )
        return Linear({self: np.stack([np.eye(self.width)] * 2)}, np.zeros((2, self.width)), np.zeros(self.width))


@dataclass(frozen=True, eq=False)
class Linear:
    """A vector that is linear in some layers.

    Each array is a pair: the coefficients, and what they would be if nothing cancelled. The second, times the number
    of roundings, bounds the error of floating point in whatever order the model adds.
    """

    terms: dict[Layer, np.ndarray]
    bias: np.ndarray
    roundings: np.ndarray

    @staticmethod
    def constant(values: ArrayLike) -> "Linear":
        return Linear({}, _with_sizes(np.ravel(values)), np.zeros(np.size(values)))

    @staticmethod
    def joined(parts: Sequence["Linear"]) -> "Linear":
        terms = {
            layer: np.concatenate([part.terms.get(layer, np.zeros((2, len(part), layer.width))) for part in parts], 1)
            for layer in dict.fromkeys(layer for part in parts for layer in part.terms)
        }
        return Linear(terms, np.hstack([part.bias for part in parts]), np.hstack([part.roundings for part in parts]))

    def __len__(self) -> int:
        return self.bias.shape[1]

    def take(self, rows: ArrayLike) -> "Linear":
        rows = np.ravel(rows)
        terms = {layer: pair[:, rows] for layer, pair in self.terms.items()}
        return Linear(
            {layer: pair for layer, pair in terms.items() if pair.any()}, self.bias[:, rows], self.roundings[rows]
        )

    def mapped(self, matrix: ArrayLike) -> "Linear":
        """`matrix @ self`."""
        pair = _with_sizes(matrix)
        terms = {layer: pair @ term for layer, term in self.terms.items()}
        roundings = self.roundings.max() + np.count_nonzero(pair[0], axis=1) + 1
        return Linear(terms, (pair @ self.bias[..., None])[..., 0], roundings)

    def scaled(self, factors: ArrayLike) -> "Linear":
        pair = _with_sizes(np.broadcast_to(factors, len(self)))
        terms = {layer: pair[..., None] * term for layer, term in self.terms.items()}
        return Linear(terms, pair * self.bias, self.roundings + 2)  # A factor may be a rounded reciprocal.

    def shifted(self, amounts: ArrayLike) -> "Linear":
        return self.plus(Linear.constant(np.broadcast_to(amounts, len(self))))

    def plus(self, other: "Linear") -> "Linear":
        terms = dict(self.terms)
        for layer, term in other.terms.items():
            terms[layer] = terms[layer] + term if layer in terms else term
        # A runtime may fold an addition into the sum before it, so the counts add.
        return Linear(terms, self.bias + other.bias, self.roundings + other.roundings + 1)

    def through(self, function: Function) -> "Linear":
        return Layer(len(self), self, function).values()

    def times(self, other: "Linear") -> "Linear":
        if not other.terms and not other.roundings.any():
            return self.scaled(other.bias[0])
        if not self.terms and not self.roundings.any():
            return other.scaled(self.bias[0])
        if other is self:
            return self.through(SQUARE)
        return Layer(len(self), Linear.joined([self, other])).values()

    def softmax(self) -> "Linear":
        """As 1 / (1 + the sum of exp(other - own)), in which each score counts once, so bounds stay tight."""
        count = len(self)
        if count == 1:
            return Linear.constant([1.0])
        if count == 2:
            return self.mapped(rivals(2)).through(SIGMOID).through(clip(0.0, 1.0))
        # Beyond the clip, a probability is nearer to 0 than the allowance for rounding.
        odds = self.mapped(-rivals(count)).through(clip(-np.inf, 40.0)).through(EXP)
        # The sum is never below 1, but the allowance for rounding a huge one could say so.
        total = odds.mapped(np.repeat(np.eye(count), count - 1, axis=1)).shifted(1.0).through(clip(1.0, np.inf))
        return total.through(RECIPROCAL).through(clip(0.0, 1.0))


def _with_sizes(values: ArrayLike) -> np.ndarray:
    values = np.asarray(values, dtype=float)
    return np.stack([values, np.abs(values)])
