"""Plots of a practice run, for the questions R1 to R5, R9 to R11 and R15 of Section 9."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...kb.errors import FileProblem
from ...kb.files import StrPath
from ..description.region_plot import new_figure, save_figure
from .autouser import CRITERIA
from .learner import SelectionRule
from .practice import Practice, Trial
from .selectors import FAMILIES, SELECTORS
from .state_operators import BLANK, OPERATORS, PLACES

WINDOW = 100
BASELINES: dict[SelectionRule, str] = {"fixed": "--", "random": ":"}


def plot_practice(practice: Practice, folder: StrPath) -> list[Path]:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileProblem(f"Cannot make the folder {folder}: {error.strerror}.", "Choose another.") from error
    paths = []
    for name, draw in _PLOTS.items():
        figure = new_figure(figsize=(10, 3.4))
        draw(practice, *figure.subplots(1, 2))
        paths.append(Path(folder) / f"operator-selection-{name}.png")
        save_figure(figure, paths[-1], dpi=72)
    return paths


def _bars(axes: Any, names: Sequence[str], values: np.ndarray, places: np.ndarray, title: str) -> None:
    axes.barh([names[place] for place in places], values[places])
    axes.tick_params(axis="y", labelsize=7)
    axes.set_title(title, loc="right")


def _smooth(values: Sequence[float] | np.ndarray) -> np.ndarray:
    """The mean over a moving window, leaving out NaN."""
    known = ~np.isnan(values)
    totals, counts = (np.convolve(part, np.ones(WINDOW))[: len(known)] for part in (np.where(known, values, 0), known))
    return totals / np.maximum(counts, 1)


def _weights(practice: Practice, left: Any, right: Any) -> None:
    weights = practice.learners["paper"].weights
    order = weights.argsort()
    _bars(left, SELECTORS, weights, np.r_[order[:5], order[-7:]], "R1: least and greatest weights")
    right.boxplot([weights[family] for family in FAMILIES.values()], orientation="horizontal")
    right.set_yticks(range(1, len(FAMILIES) + 1), list(FAMILIES))
    right.set_title("R1: weights by family")


def _uses(practice: Practice, *both: Any) -> None:
    for axes, (rule, runs) in zip(both, practice.training.items(), strict=True):
        uses = np.bincount([trial.operator for run in runs for trial in run], minlength=len(OPERATORS))
        _bars(axes, [operator.name for operator in OPERATORS], uses, uses.argsort()[-10:], f"R2: most used, {rule}")


def _success(practice: Practice, left: Any, right: Any) -> None:
    for rule, runs in practice.training.items():
        outcomes = np.array([[trial.satisfied for trial in run] for run in runs], float)
        left.plot(_smooth(outcomes.mean(0)), label=rule)
        count = np.arange(1, outcomes.shape[1] + 1)
        running = outcomes.mean(0).cumsum() / count
        margin = 2 * np.sqrt(0.25 / (count * len(runs)))
        right.plot(running, label=rule)
        right.fill_between(count - 1, running - margin, running + margin, alpha=0.2)
    for axes, title in ((left, f"R3: success over the last {WINDOW}"), (right, "R4: running success rate")):
        for rule, style in BASELINES.items():
            axes.axhline(np.mean(practice.rates(rule)), color="grey", linestyle=style, label=f"{rule}, in the test")
        axes.set(title=title, xlabel="request in training", ylim=(0, 1))
    left.legend(ncols=2)


def _blank_and_cycles(practice: Practice, left: Any, right: Any) -> None:
    runs = [run for phase in (practice.training, practice.testing) for runs in phase.values() for run in runs]
    changes = [trial.change for run in runs for trial in run if trial.operator == PLACES[BLANK]]
    if changes:
        criteria = np.array(changes)
        left.errorbar(criteria.mean(0), CRITERIA, xerr=criteria.std(0), fmt="o")
    left.set(title=f"R5: change under the blank operator ({len(changes)} uses)", xlabel="mean and deviation")
    for shift, (rule, own) in enumerate(practice.testing.items()):
        periods = np.bincount([trial.period for run in own for trial in run], minlength=6)
        right.bar(np.arange(1, 6) + 0.16 * (shift - 2), periods[1:6] / periods.sum(), 0.16, label=rule)
    right.set(
        title="R15: descriptions that come round again", xlabel="period (1: unchanged)", ylabel="share of requests"
    )
    right.legend()


def _voted(practice: Practice) -> tuple[list[Trial], np.ndarray]:
    run = practice.training["paper"][0]
    return run, np.array([trial.distribution for trial in run])


def _entropy_and_strength(practice: Practice, left: Any, right: Any) -> None:
    run, votes = _voted(practice)
    entropy = -(votes * np.log2(np.maximum(votes, 1e-300))).sum(1)
    strength = np.clip([trial.strength for trial in run], -5, 5)
    for axes, values, title in (
        (left, entropy, "R9: entropy of the votes, in bits"),
        (right, strength, "R10: strength of opinion"),
    ):
        mean = _smooth(values)
        deviation = np.sqrt(np.maximum(_smooth(values**2) - mean**2, 0))
        axes.plot(values, ".", markersize=2, color="grey")
        axes.plot(mean)
        axes.fill_between(range(len(run)), mean - deviation, mean + deviation, alpha=0.2)
        axes.set(title=title, xlabel="request in training, paper's rule")


def _correlation(practice: Practice, left: Any, right: Any) -> None:
    run, votes = _voted(practice)
    centred = votes - votes.mean(1, keepdims=True)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-12)
    same_question = np.array([not trial.opening for trial in run[1:]], bool)
    correlation = (centred[:-1] * centred[1:]).sum(1)
    satisfied = np.array([trial.satisfied for trial in run[:-1]], bool)
    strength = np.clip([trial.strength for trial in run[:-1]], -5, 5)
    for chosen, label in ((satisfied, "after a success"), (~satisfied, "after a failure")):
        left.hist(correlation[chosen & same_question], 25, range=(-1, 1), histtype="step", label=label)
        right.plot(strength[chosen & same_question], correlation[chosen & same_question], ".", markersize=3)
    left.set(title="R11: correlation of consecutive votes", xlabel="correlation")
    left.legend(loc="upper left")
    right.set(title="R11: against strength of opinion", xlabel="strength", ylabel="correlation")


_PLOTS: dict[str, Callable[..., None]] = {
    "r1": _weights,
    "r2": _uses,
    "r3-r4": _success,
    "r5-r15": _blank_and_cycles,
    "r9-r10": _entropy_and_strength,
    "r11": _correlation,
}
