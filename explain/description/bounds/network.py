"""Sound bounds on a network, by linear relaxation.

Going forwards, each unit is an affine form in the box's inputs, give or take some noise, and also a plain interval.
Going backwards, each layer's noise is weighed by its true effect on the output, so that opposite paths cancel.
The noise includes rounding: the model's, in any order of addition, and our own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .enclosure import Enclosure
from .functions import Function
from .graph import Layer, Linear

FUNCTION_ERROR = 64
"""Roundings allowed to tanh, exp and the like, relative to 1 + |value|. Runtimes stay within about five."""
CURVE_WEIGHT = 12.0
"""A cut does far more for the gap between a curve and its chord than for a linear term, which it only shares out."""
CACHE_FLOATS = 2**18


class _Units(NamedTuple):
    """Some units over many boxes: each lies within `noise` of its form, and between `low` and `high`."""

    form: np.ndarray
    """Unit, then the centre followed by a coefficient for each input scaled to [-1, 1], then box."""
    noise: np.ndarray
    low: np.ndarray
    high: np.ndarray
    size: np.ndarray
    """At least the magnitude of the form and its noise."""


class _Relaxed(NamedTuple):
    """What the backward pass needs of a layer."""

    slope: np.ndarray
    noise: np.ndarray
    """The noise that this layer adds."""
    sway: np.ndarray
    """How far each input moves each argument."""
    blame: np.ndarray
    """The gap of the relaxation, for each unit of sway."""


class _Step:
    """A linear map in the working precision."""

    def __init__(self, linear: Linear, inputs: Layer, dtype: type[np.floating]) -> None:
        terms = linear.terms or {inputs: np.zeros((2, len(linear), inputs.width))}
        weights, sizes = np.concatenate(list(terms.values()), axis=2)
        self.layers = list(terms)
        self.weights, self.magnitudes = weights.astype(dtype), np.abs(weights).astype(dtype)
        self.bias = linear.bias[0, :, None].astype(dtype)
        # The model's roundings, ours in fusing them, in the sums forwards and backwards, and in a form's radius.
        count = 2 * linear.roundings[:, None] + sum(weights.shape) + inputs.width + 16
        error = 1.1 * count * float(np.finfo(dtype).eps) / 2
        self.rounding = (error * sizes).astype(dtype)
        self.bias_rounding = (error * linear.bias[1, :, None] + np.finfo(dtype).tiny ** 0.5).astype(dtype)

    def shared_out(self, effect: np.ndarray) -> dict[Layer, np.ndarray]:
        """Each source layer's part of an effect on all of them."""
        parts, start = {}, 0
        for layer in self.layers:
            parts[layer] = effect[:, start : (start := start + layer.width)]
        return parts

    def apply(self, units: dict[Layer, _Units]) -> tuple[_Units, np.ndarray, np.ndarray, np.ndarray]:
        """The mapped units, the rounding added, the sway of each input, and its total."""
        sources = [units[layer] for layer in self.layers]
        source = sources[0] if len(sources) == 1 else _Units(*map(np.concatenate, zip(*sources, strict=True)))
        form = (self.weights @ source.form.reshape(len(source.form), -1)).reshape(-1, *source.form.shape[1:])
        form[:, 0] += self.bias
        rounding = self.rounding @ source.size + self.bias_rounding
        noise = self.magnitudes @ source.noise + rounding
        middle = self.weights @ (0.5 * (source.low + source.high)) + self.bias
        radius = self.magnitudes @ (0.5 * (source.high - source.low)) + rounding
        sway = np.abs(form[:, 1:])
        total = sway.sum(1)
        reach = total + noise
        low = np.fmax(form[:, 0] - reach, middle - radius)
        high = np.fmin(form[:, 0] + reach, middle + radius)
        return _Units(form, noise, low, high, np.abs(form[:, 0]) + reach), rounding, sway, total


@dataclass(frozen=True)
class _Plan:
    """The layers that some outputs need, in order."""

    steps: dict[Layer, _Step]
    last: _Step
    finishes: list[list[Function]]


class Network:
    def __init__(self, inputs: Layer, outputs: Linear, dtype: type[np.floating] = np.float64) -> None:
        self.width = len(outputs)
        self._inputs, self._outputs, self._dtype = inputs, outputs, dtype
        self._unit = float(np.finfo(dtype).eps) / 2
        self._plans: dict[tuple[int, ...], _Plan] = {}
        widest = max(layer.width for layer in [inputs, *_in_order(outputs)])
        self.batch = int(np.clip(CACHE_FLOATS // (widest * (inputs.width + 1)), 8, 4096))

    def enclose(self, low: np.ndarray, high: np.ndarray, outputs: Sequence[int]) -> Enclosure:
        plan = self._plan(tuple(outputs))
        with np.errstate(all="ignore"):  # Overflow and poles give NaN, which ends as no bound at all.
            start = self._start(low, high)
            units, relaxed = {self._inputs: start}, {}
            for layer, step in plan.steps.items():
                units[layer], relaxed[layer] = self._relax(layer, *step.apply(units))
            last, rounding, sway, total = plan.last.apply(units)
            noise, blame = self._weigh(plan, relaxed, start.noise)
            reach = (total + rounding + noise) * (1 + self._unit * sum(layer.width + 4 for layer in units))
            least = np.fmax(last.low, last.form[:, 0] - reach).astype(float)
            most = np.fmin(last.high, last.form[:, 0] + reach).astype(float)
            raw = least.copy(), most.copy()
            for row, functions in enumerate(plan.finishes):
                for function in functions:
                    ends = function.value(least[row]), function.value(most[row])
                    least[row], most[row] = self._widened(function, *function.image(least[row], most[row], *ends))
            gain = sway + CURVE_WEIGHT * blame
        gain = np.where(np.isfinite(gain), gain, np.finfo(np.float32).max ** 0.5)
        largest = np.finfo(self._dtype).max
        least, most = np.where(np.abs(least) < largest, least, -np.inf), np.where(np.abs(most) < largest, most, np.inf)

        def margins(row: int, number: float) -> tuple[np.ndarray, np.ndarray]:
            origin = number
            for function in reversed(plan.finishes[row]):
                origin = function.inverse(origin)
            ends, origin = (raw, origin) if np.isfinite(origin) else ((least, most), number)
            return ends[0][row] - origin, ends[1][row] - origin

        return Enclosure(least, most, gain, None, margins)

    def _plan(self, outputs: tuple[int, ...]) -> _Plan:
        if outputs not in self._plans:
            rows, finishes = zip(*(_peeled(self._outputs.take(output)) for output in outputs), strict=True)
            last = Linear.joined(rows)
            inputs = self._inputs
            steps = {layer: _Step(layer.argument, inputs, self._dtype) for layer in _in_order(last) if layer.argument}
            self._plans[outputs] = _Plan(steps, _Step(last, inputs, self._dtype), list(finishes))
        return self._plans[outputs]

    def _start(self, low: np.ndarray, high: np.ndarray) -> _Units:
        inputs, boxes = low.shape
        form = np.zeros((inputs, inputs + 1, boxes), self._dtype)
        form[:, 0] = centre = 0.5 * (low + high)
        form[range(inputs), range(1, inputs + 1)] = radius = 0.5 * (high - low)
        size = np.abs(centre) + radius + 1e-15
        noise = 8 * self._unit * size  # The model rounds its input, and we have just rounded the form.
        parts = noise, centre - radius - noise, centre + radius + noise, size + noise
        return _Units(form, *(part.astype(self._dtype) for part in parts))

    def _relax(
        self, layer: Layer, argument: _Units, rounding: np.ndarray, sway: np.ndarray, total: np.ndarray
    ) -> tuple[_Units, _Relaxed]:
        if layer.function:
            slope, below, above, low, high = layer.function.band(argument.low, argument.high)
            offset, gap = 0.5 * (below + above), 0.5 * (above - below)
        else:
            slope, offset, gap, low, high = _product(argument.low, argument.high)
        steepness = np.abs(slope)
        size = _folded(steepness * argument.size, layer) + np.abs(offset) + gap
        slack = FUNCTION_ERROR * self._unit * (size + 1)
        form = argument.form
        form *= slope[:, None]
        form = _folded(form, layer)
        form[:, 0] += offset
        own = gap + slack
        noise = own + _folded(steepness * argument.noise, layer)
        blame = (gap if layer.function else np.tile(gap, (2, 1))) / (total + rounding)
        relaxed = _Relaxed(slope, own + _folded(steepness * rounding, layer), sway, blame)
        return _Units(form, noise, *self._widened(layer.function, low, high), size + slack), relaxed

    def _widened(self, function: Function | None, low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if function and function.exact:
            return low, high
        error = FUNCTION_ERROR * self._unit
        return low - error * (np.abs(low) + 1), high + error * (np.abs(high) + 1)

    def _weigh(self, plan: _Plan, relaxed: dict[Layer, _Relaxed], start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The noise that reaches each output, and how much of it is due to each input."""
        effects = plan.last.shared_out(plan.last.weights[..., None])
        noise = np.zeros((len(plan.finishes), start.shape[1]), self._dtype)
        blame = np.zeros((len(plan.finishes), *start.shape), self._dtype)
        for layer, step in reversed(plan.steps.items()):
            effect, own = effects.pop(layer), relaxed[layer]
            noise += (np.abs(effect) * own.noise).sum(1)
            if not layer.function:
                effect = np.tile(effect, (1, 2, 1))
            blame += np.einsum("oub,uib->oib", np.abs(effect) * own.blame, own.sway)
            for source, part in step.shared_out(step.weights.T @ (effect * own.slope)).items():
                effects[source] = effects[source] + part if source in effects else part
        return noise + (np.abs(effects[self._inputs]) * start).sum(1), blame


def _product(low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, ...]:
    """With centres a and b, xy = bx + ay - ab + (x - a)(y - b)."""
    lows, highs = np.split(low, 2), np.split(high, 2)
    (a, b), (across, along) = np.split(0.5 * (low + high), 2), np.split(0.5 * (high - low), 2)
    corners = np.stack([x * y for x in (lows[0], highs[0]) for y in (lows[1], highs[1])])
    return np.concatenate([b, a]), -a * b, across * along, corners.min(0), corners.max(0)


def _folded(values: np.ndarray, layer: Layer) -> np.ndarray:
    """For a product, the sum of what its two arguments contribute."""
    return values if layer.function else values[: layer.width] + values[layer.width :]


def _peeled(output: Linear) -> tuple[Linear, list[Function]]:
    """An output without the functions that it ends in, which lose nothing when applied to its bounds."""
    functions = []
    while not output.roundings[0] and len(output.terms) == 1:
        [(layer, pair)] = output.terms.items()
        if not (layer.function and layer.argument):
            break
        functions.insert(0, layer.function)
        output = layer.argument.take(pair[0, 0].argmax())
    return output, functions


def _in_order(outputs: Linear) -> list[Layer]:
    """The layers that the outputs need, each after those that it needs."""
    done: dict[Layer, None] = {}
    stack = list(outputs.terms)
    while stack:
        argument = stack[-1].argument
        missing = [layer for layer in argument.terms if layer not in done] if argument else []
        if missing:
            stack += missing
        else:
            done[stack.pop()] = None
    return list(done)
