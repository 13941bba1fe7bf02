"""A coaching session: predict, take advice, and stop once the hypothesis is probably approximately conformant."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import ceil, log, log1p
from random import Random
from typing import NamedTuple

from ..errors import AdviseeError, LimitExceeded
from ..logic.context import Context
from ..policy import Policy
from .learners import Learner, PaperLearner, PassiveLearner
from .options import Strategy, Ties
from .probes import ActiveLearner
from .protocol import Coach, Kind
from .world import World

MAX_QUIET = 10_000_000


_LEARNERS = {
    Strategy.REMEMBERING: Learner,
    Strategy.PASSIVE: PassiveLearner,
    Strategy.ACTIVE: ActiveLearner,
    Strategy.PAPER: PaperLearner,
}


class CurvePoint(NamedTuple):
    """A point of the learning curve: the totals just after an objection."""

    situations: int
    advice: int
    rules: int


class Stretch(NamedTuple):
    """A run of situations, numbered from 1, with the totals at its end."""

    first: int
    last: int
    advice: int
    rules: int
    quiet: float
    """The share of its situations that brought no advice."""


@dataclass
class Learned:
    policy: Policy
    certified: bool = False
    """The stopping rule was met, as opposed to the limit on advice."""
    kinds: Counter[Kind] = field(default_factory=Counter)
    situations: int = 0
    """Drawn or chosen before the final quiet run."""
    predictions: int = 0
    """Made before the final quiet run. A learner may answer more than once for one situation."""
    quiet: int = 0
    """The length of the final quiet run."""
    conformance: float | None = None
    """The share of fresh situations in which the coach has no advice."""
    curve: list[CurvePoint] = field(default_factory=list)

    @property
    def advice(self) -> int:
        return self.kinds.total()

    @property
    def rules(self) -> int:
        return sum(bool(rule.name) for rule in self.policy.rules)

    def stretches(self) -> list[Stretch]:
        """The learning curve in runs that double in length."""
        found, first, total = [], 1, self.situations + self.quiet
        while first <= total:
            last = min(total, max(10, 2 * (first - 1)))
            so_far = [point for point in self.curve if point.situations <= last]
            advised = {point.situations for point in so_far if point.situations >= first}
            _, advice, rules = so_far[-1] if so_far else (0, 0, self.rules)
            found.append(Stretch(first, last, advice, rules, 1 - len(advised) / (last - first + 1)))
            first = last + 1
        return found


def quiet_run(epsilon: float, delta: float, attempt: int = 1) -> int:
    """How many drawn situations in a row the hypothesis number `attempt` must pass: the m of Theorem 4.3.

    One that errs more often than ε passes with probability at most (1 - ε)^m ≤ δ / (attempt · (attempt + 1)), and
    these sum to δ over all attempts.
    """
    for name, value in (("ε", epsilon), ("δ", delta)):
        if not 0 < value <= 1:
            raise AdviseeError(f"{name} is {value:g}, but it must be above 0 and at most 1.", "Try 0.01.")
    length = 1 if epsilon == 1 else (log(delta) - log(attempt * (attempt + 1))) / log1p(-epsilon)
    if attempt == 1 and length > MAX_QUIET:
        raise LimitExceeded(f"ε = {epsilon:g} would need over {MAX_QUIET:,} quiet situations in a row.", "Raise it.")
    return ceil(length)


def learn(
    target: Policy,
    *,
    epsilon: float = 0.01,
    delta: float = 0.01,
    seed: int = 0,
    learner: Strategy | str = Strategy.REMEMBERING,
    ties: Ties | str = Ties.RANDOM,
    situations: Sequence[Context] | None = None,
    start: Policy | None = None,
    max_advice: int | None = None,
    fresh: int = 2000,
    watch: Callable[[Learned, int], None] | None = None,
) -> Learned:
    """Let a simulated coach who holds `target` teach a learner.

    `watch` is called after each prediction, with the totals so far and the quiet run that is now needed.
    """
    needed = quiet_run(epsilon, delta)
    world = World(target, situations)
    coach = Coach(target, world, Ties(ties), f"coach {seed}")
    pupil = _LEARNERS[Strategy(learner)](world, start, f"learner {seed}", epsilon)
    if max_advice is None:
        max_advice = 1000 + 20 * (len(target.rules) + len(pupil.hypothesis.rules))
    draws = world.draws(Random(f"situations {seed}"))
    result, attempt, situation = Learned(Policy()), 0, Context()
    while result.quiet < needed:
        drawn = False
        if not pupil.again():
            result.situations += 1
            # Nothing interrupts a run, so that each of its situations is independent of the hypothesis.
            chosen = None if result.quiet else pupil.choose()
            situation, drawn = (next(draws), True) if chosen is None else (chosen, False)
        if drawn and not result.quiet:
            attempt += 1
            needed = quiet_run(epsilon, delta, attempt)
        prediction = pupil.predict(situation)
        advice = coach.advise(situation, prediction)
        result.predictions += 1
        if advice and result.advice >= max_advice:
            result.quiet = 0
            result.curve.append(CurvePoint(result.situations, result.advice, len(pupil.hypothesis.rules)))
            break
        pupil.take(situation, prediction, advice)
        result.quiet = result.quiet + 1 if drawn and advice is None else 0
        if advice:
            result.kinds[advice.kind] += 1
            result.curve.append(CurvePoint(result.situations, result.advice, len(pupil.hypothesis.rules)))
        if watch:
            watch(result, needed)
    result.policy, result.certified = pupil.policy, result.quiet >= needed
    result.situations -= result.quiet
    result.predictions -= result.quiet
    if fresh:
        sample = islice(world.draws(Random(f"fresh {seed}")), fresh)
        result.conformance = sum(not coach.objections(each, pupil.dual.rules(each)) for each in sample) / fresh
    return result
