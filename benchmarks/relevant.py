"""Queries, misses and CPU time of the search for relevant inputs, beside the slides' recursion; and the examples.

python benchmarks/relevant.py
"""

import itertools
import math
import runpy
import time
from pathlib import Path

import numpy as np

from advisee.explain import relevant_inputs

CONFIDENCE = 0.95


def hidden(kind, count, width, random):
    """A function of exactly `count` inputs, and those inputs."""
    chosen = sorted(random.choice(width, count, replace=False).tolist())
    while True:
        table = {
            "random": lambda: random.integers(0, 2, [2] * count),
            "parity": lambda: np.indices([2] * count).sum(axis=0) % 2,
            "conjunction": lambda: (np.arange(2**count) == random.integers(2**count)).reshape([2] * count),
        }[kind]()
        if all((table != np.flip(table, axis)).any() for axis in range(count)):
            return (lambda row, table=table: table[tuple(row[index] for index in chosen)]), chosen


def recursion(function, width, bound, random):
    """The queries of the slides' method: fix each input that is found both ways, and start afresh in each half."""
    queries = itertools.count()

    def ask(point):
        next(queries)
        return function(point)

    def search(fixed):
        def sample():
            point = random.integers(0, 2, width, np.uint8)
            point[list(fixed)] = list(fixed.values())
            return point

        if len(fixed) == bound:
            return
        answer = ask(one := sample())
        tries = (sample() for _ in range(math.ceil(2 ** (bound - len(fixed)) * -math.log(1 - CONFIDENCE))))
        if (other := next((point for point in tries if ask(point) != answer), None)) is None:
            return
        while len(apart := np.flatnonzero(one != other)) > 1:
            middle = one.copy()
            middle[apart[: len(apart) // 2]] ^= 1
            one, other = (middle, other) if ask(middle) == answer else (one, middle)
        for value in (0, 1):
            search({**fixed, int(apart[0]): value})

    search({})
    return next(queries)


def main():
    print(
        f"{'function':13}{'matter':>7}{'bound':>6}{'inputs':>7}{'trials':>7}{'missed':>7}{'queries':>8}{'ms':>7}{'slides':>8}"
    )
    cases = [("random", 4, 4, 2500, 200), ("random", 8, 8, 10_000, 100), ("parity", 8, 8, 10_000, 100)]
    cases += [("conjunction", 4, 4, 2500, 1000), ("conjunction", 8, 8, 500, 300), ("conjunction", 3, 4, 2500, 1000)]
    cases += [("parity", 2, 4, 2500, 1000), ("random", 5, 8, 500, 100)]
    for kind, count, bound, width, trials in cases:
        random, runs, slides = np.random.default_rng(0), [], []
        for seed in range(trials):
            function, chosen = hidden(kind, count, width, random)
            start = time.process_time()
            found = relevant_inputs(function, [(0, 1)] * width, bound, CONFIDENCE, seed)
            runs.append((found.inputs != chosen, found.queries, 1000 * (time.process_time() - start)))
            slides += [recursion(function, width, bound, random)] if seed < 30 else []
        missed, (queries, milliseconds) = np.mean(runs, axis=0)[0], np.median(runs, axis=0)[1:]
        figures = f"{missed:7.1%}{queries:8.0f}{milliseconds:7.1f}{np.median(slides):8.0f}"
        print(f"{kind:13}{count:7}{bound:6}{width:7}{trials:7}{figures}", flush=True)
    for name in ("bridges", "explorer"):
        explain = runpy.run_path(Path(__file__).parents[1] / "examples" / "relevant" / f"{name}.py")["explain"]
        runs = []
        for seed in range(5):
            start = time.process_time()
            found = explain(seed)
            runs.append((found.rules.agreement, time.process_time() - start))
        agreement, seconds = np.transpose(runs)
        print(f"{name}: with its formula in at most {seconds.max():.2f} s; agreement at least {agreement.min():.0%}")


if __name__ == "__main__":
    main()
