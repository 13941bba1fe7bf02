"""How honest the figures about a base are, and how often a counterfactual is proved to be the fewest.

    python benchmarks/correction.py TABLE.csv [--rows N]

The table has a column `class`. Models are trained on its first N rows, and all its other rows are the test.
"""

import argparse
import time
import warnings

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from advisee.explain import Extractor
from advisee.kb.bit_sets import as_flags
from advisee.kb.revision.point_frames import read_points
from advisee.kb.tables import as_polars

MODELS = {
    "forest": RandomForestClassifier(100, max_depth=8, random_state=0),
    "boosting": HistGradientBoostingClassifier(random_state=0),
    "linear": LogisticRegression(max_iter=500),
    "MLP": MLPClassifier((32,), max_iter=60, random_state=0),
}
ENOUGH = 30
"""Test rows under a rule, for its real precision to be known."""


def precisions(result, model, test):
    """The stated and the real precision of each rule that covers enough test rows."""
    points, odd = read_points(as_polars(test), result.base.vocabulary.features, strict=False)
    labels = model.predict(test).astype(str)
    for rule in result.base.rules:
        covered = as_flags(points.cover(rule.body), len(test)) & ~odd
        if covered.sum() >= ENOUGH:
            yield rule.precision, (labels[covered] == min(rule.head)).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table")
    parser.add_argument("--rows", type=int, default=3000)
    arguments = parser.parse_args()
    table = pd.read_csv(arguments.table)
    labels = table.pop("class")[: arguments.rows]
    rows, test = table[: arguments.rows], table[arguments.rows :]
    words = OneHotEncoder(handle_unknown="ignore", sparse_output=False), make_column_selector(dtype_exclude="number")
    for name, last in MODELS.items():
        with warnings.catch_warnings(action="ignore"):
            model = make_pipeline(make_column_transformer(words, remainder=StandardScaler()), last).fit(rows, labels)
        extractor, times, found = Extractor(model, rows), [], []
        for row in range(30):
            start = time.process_time()
            found.append(extractor.counterfactual(row, seconds=3))
            times.append(time.process_time() - start)
        sizes = [len(each.changes) for each in found if each.changes]
        print(
            f"{name}: changes for {len(sizes)} of 30 rows, {np.mean(sizes):.1f} columns, "
            f"{sum(each.fewest for each in found)} proved fewest, median {1000 * np.median(times):.0f} ms"
        )
        result = extractor.cover(seconds=20)
        for label, real in Extractor(model, test).coverage(result.base).items():
            said = result.held_out[label]
            print(f"  {label}: coverage {said.coverage:.0%} held out, {real.coverage:.0%} in the test", flush=True)
        if extractor.obstacle:
            stated, real = np.array(list(precisions(result, model, test))).T
            print(
                f"  {len(real)} rules: precision {stated.mean():.3f} stated, {real.mean():.3f} in the test; "
                f"overstated by {(stated - real).max():.3f} at most, and by over 0.05 in {(stated - real > 0.05).sum()}"
            )


if __name__ == "__main__":
    main()
