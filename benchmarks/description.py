"""How much of a model is decided in time, how soon a description comes, and how well operators are chosen.

python benchmarks/description.py [FOLDER]

FOLDER may hold pendulum.onnx and pendulum.toml, the controller that the Fanoos paper analyses.
"""

import statistics
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from advisee.explain.description import Describer, Domain, Settings
from advisee.explain.selection import OperatorLearner, State, load_learner
from advisee.explain.selection.exercises import HELD_OUT, exercises
from advisee.explain.selection.practice import trials

EXAMPLES = Path(__file__).parents[1] / "examples" / "describe"
FANOOS_SECONDS = 8.9
"""Its best first description of the pendulum at ε = 0.51, in CPU time. It needs Python 3.6, so it is not run here."""


def timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    return work(), time.perf_counter() - wall, time.process_time() - cpu


def models(folder):
    points = np.random.default_rng(0).uniform(-1, 1, (2000, 5))
    target = points[:, 0] + np.sin(3 * points[:, 1]) * points[:, 2]
    domain = Domain({f"x{place}": (-1, 1) for place in range(5)}, ["y"])
    if folder:
        yield "pendulum, 7 inputs", folder / "pendulum.onnx", folder / "pendulum.toml", "the torque at least 0"
    yield "brake, 3 inputs", EXAMPLES / "brake.onnx", EXAMPLES / "brake.toml", "the braking at least 0.5"
    yield "cubic, 5 inputs", make_pipeline(PolynomialFeatures(3), Ridge()).fit(points, target), domain, "y above 0"
    yield "100 trees, 5 inputs", RandomForestRegressor(random_state=0).fit(points, target), domain, "y above 0"


def deciding(folder):
    print(f"{'with a budget of 5 s':<24}{'wall s':>8}{'CPU s':>8}{'boxes':>10}{'decided':>9}")
    for name, model, domain, condition in models(folder):
        describer = Describer(model, domain)
        answer, wall, cpu = timed(
            lambda describer=describer, condition=condition: describer.ask(f"When is {condition}?")
        )
        print(f"{name:<24}{wall:8.2f}{cpu:8.2f}{answer.partition.count:10,}{1 - answer.shares.undecided:9.1%}")


def first_description(folder):
    files = folder / "pendulum.onnx", folder / "pendulum.toml"
    print("\nfirst description of the pendulum at ε = 0.51, from loading its files (median of 5)")
    for question in ("What does it do when the lower angle is high?", "When is the torque at least 0?"):
        runs = [timed(lambda q=question: Describer(*files).ask(q, Settings(0.51)).text) for _ in range(5)]
        cpu = statistics.median(cpu for _, _, cpu in runs)
        command = ["describe", files[0], "--domain", files[1], question, "--epsilon", "0.51"]
        program = [sys.executable, "-c", "from advisee.cli.main import main; main()", *command]
        _, wall, _ = timed(lambda program=program: subprocess.run(program, check=True, capture_output=True))
        print(f"{question:<48}{cpu * 1000:5.0f} ms CPU, {FANOOS_SECONDS / cpu:.0f}x Fanoos; command {wall:.2f} s")


def choosing():
    exam = list(islice(exercises(HELD_OUT, [1000, 1]), 100))
    print("\nchoosing an operator with 10,000 states of history, in CPU time")
    for rule in ("bandit", "paper"):
        learner = load_learner(rule)
        learner.history.extend(
            np.resize(learner.history.rows, (10_000 - learner.history.count, learner.history.rows.shape[1]))
        )
        learner.catch_up()
        times = [timed(lambda e=each, own=learner: own.choose(State.of(e[1]), "m"))[2] * 1000 for each in exam]
        print(f"{rule:<8}median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms")
    print(f"\nsuccess on {len(exam)} questions about held-out models")
    for name, learner in (
        ("shipped", load_learner()),
        *((rule, OperatorLearner(rule, voting=False)) for rule in ("fixed", "random")),
    ):
        outcomes = [trial.satisfied for trial in trials(learner, iter(exam), 0, learning=False)]
        print(f"{name:<8}{np.mean(outcomes):.1%} of {len(outcomes)} requests")


if __name__ == "__main__":
    pendulum = Path(sys.argv[1]) if len(sys.argv) > 1 else None
    deciding(pendulum)
    if pendulum:
        first_description(pendulum)
    choosing()
