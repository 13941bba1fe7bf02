"""Training with the simulated user, and measuring each rule on models that it has not met."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, tee
from typing import Any, NamedTuple

import numpy as np

from ..description import Describer, Description
from ..description.describer import one_thread
from .autouser import Autouser
from .exercises import HELD_OUT, TRAINING, exercises
from .learner import RULES, OperatorLearner, SelectionRule
from .state import State, Wish, content, reward

REQUESTS = 8
"""The most requests about one question."""
PATIENCE = 3
"""c_au: the user gives up when this many requests in a row leave the description as it was."""

Exercise = tuple[Describer, Description]


class Trial(NamedTuple):
    """One request."""

    operator: int
    satisfied: bool
    strength: float
    change: np.ndarray
    """In each of the user's criteria."""
    distribution: np.ndarray | None
    period: int
    """How many requests ago the same description was last shown, or 0."""
    opening: bool
    """It was the first request about its question."""


def session(
    learner: OperatorLearner, user: Autouser, exercise: Exercise, request: Wish, learning: bool
) -> Iterator[Trial]:
    """One question, adjusted until the user has had enough."""
    describer, description = exercise
    state, seen, stuck = State.of(description), [content(description)], 0
    for turn in range(REQUESTS):
        choice = learner.choose(state, request, exploring=learning)
        description = learner.apply(choice.operator, describer, description, resume=False)
        after, said = State.of(description), content(description)
        satisfied, strength = user.judge(state, after, request)
        following: Wish = request if not satisfied else "l" if request == "m" else "m"
        # The last step is rewarded by this verdict too. The paper would count leaving as a success.
        learner.learn(choice, after, reward(request, following) if learning else 0)
        period = seen[::-1].index(said) + 1 if said in seen else 0
        change = np.subtract(after.criteria, state.criteria)
        yield Trial(int(choice.ranking[0]), satisfied, strength, change, choice.distribution, period, turn == 0)
        stuck = stuck + 1 if period == 1 else 0
        if stuck >= PATIENCE:
            return
        state, request = after, following
        seen.append(said)


def trials(learner: OperatorLearner, source: Iterator[Exercise], seed: int, *, learning: bool) -> Iterator[Trial]:
    user = Autouser(seed)
    for number, exercise in enumerate(source):
        yield from session(learner, user, exercise, "m" if number % 2 else "l", learning)


@dataclass(frozen=True)
class Practice:
    training: dict[SelectionRule, list[list[Trial]]]
    """For each rule that learns, the trials of each seed."""
    testing: dict[SelectionRule, list[list[Trial]]]
    learners: dict[SelectionRule, OperatorLearner]
    """Those of the first seed."""

    def rates(self, rule: SelectionRule) -> list[float]:
        """The success rate on held-out models, for each seed."""
        return [float(np.mean([trial.satisfied for trial in run])) for run in self.testing[rule]]

    def as_json(self) -> dict[str, Any]:
        by_seed = {"learned": self.rates("bandit")} | {rule: self.rates(rule) for rule in RULES if rule != "bandit"}
        success = {rule: float(np.mean(rates)) for rule, rates in by_seed.items()}
        baseline = 1 - max(success["fixed"], success["random"])
        return {
            "success": success,
            "by_seed": by_seed,
            "failures_against_baseline": (1 - success["learned"]) / baseline if baseline else None,
            "training_requests": len(self.training["bandit"][0]),
            "test_requests": len(self.testing["bandit"][0]),
        }


def practise(
    steps: int = 700,
    tests: int = 200,
    seeds: Sequence[int] = (0, 1, 2),
    progress: Callable[[float, float | None], None] = lambda done, total: None,
) -> Practice:
    """For each seed, train both learning rules for `steps` requests, then put `tests` requests to every rule.

    Nothing is learned or explored in the test. Every rule meets the same questions, and a simulated user of its own.
    """
    practice = Practice({"bandit": [], "paper": []}, {rule: [] for rule in RULES}, {})
    done, total = 0, len(seeds) * (2 * steps + len(RULES) * tests)

    def run(stream: Iterator[Trial], length: int) -> list[Trial]:
        nonlocal done
        taken = []
        for trial in islice(stream, length):
            taken.append(trial)
            progress(done := done + 1, total)
        return taken

    with one_thread():
        for seed in map(abs, seeds):
            lessons = iter(tee(exercises(TRAINING, [seed, 0], varied=True), 2))
            exams = tee(exercises(HELD_OUT, [seed, 1]), len(RULES))
            for rule, exam in zip(RULES, exams, strict=True):
                # The first bandit is the one that gets saved, so its selectors learn beside it.
                learner = OperatorLearner(rule, voting=rule == "bandit" and not practice.learners, seed=seed)
                if rule in practice.training:
                    practice.training[rule].append(run(trials(learner, next(lessons), seed, learning=True), steps))
                    practice.learners.setdefault(rule, learner)
                practice.testing[rule].append(run(trials(learner, exam, seed, learning=False), tests))
    return practice
