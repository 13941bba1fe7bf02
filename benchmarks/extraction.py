"""A rule for one prediction of 100 trees, as a forest of depth 8 and from XGBoost: Advisee beside PyXAI.

    python benchmarks/extraction.py [TABLE ...] [--peers PYTHON] [--sampled]

A table is a CSV file with a column `class`, or one of scikit-learn's: breast_cancer, wine, digits or iris. Without
tables, a made-up one is used. PYTHON is an interpreter with pyxai and the same scikit-learn and XGBoost. With
--sampled it also needs anchor-exp. Named values are numbered, so that every tool gets the same model and the same rows.
Times are CPU time, with that of child processes. A rule's length is the number of columns that it mentions.
"""

import argparse
import contextlib
import io
import pickle
import resource
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from xgboost import XGBClassifier

ROWS, FEWER_ROWS = 60, 10  # The fewer are for the slow methods.


def cpu():
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def timed(explain, rows):
    """The median and the greatest milliseconds, and the mean length. The first use, which sets up, is free."""
    times, lengths = [], []
    explain(rows[0])
    for row in rows:
        start = cpu()
        lengths.append(explain(row))
        times.append(cpu() - start)
    return 1000 * np.median(times), 1000 * max(times), np.mean(lengths)


def made_up():
    random = np.random.default_rng(0)
    table = pd.DataFrame({f"kind {index}": random.choice(list("abcd"), 1000) for index in range(10)})
    table[["amount", "age"]] = random.integers(18, 500, (1000, 2))
    risk = (table.iloc[:, :4] == "a").sum(axis=1) + table["amount"] / 250 + random.normal(0, 0.5, 1000)
    return table.assign(**{"class": risk > 2})


def table_called(name):
    if Path(name).is_file():
        return pd.read_csv(name)
    return getattr(datasets, f"load_{name}")(as_frame=True).frame.rename(columns={"target": "class"})


def ours(model, points, rows, sampled):
    from advisee.explain import Extractor

    exact, minimal = Extractor(model, points), {}

    def length(extractor, row, **options):
        found = extractor.rule(row, **options)
        assert found.exact == (extractor is exact)
        minimal[row] = found.minimal
        return len(found.rule.body.hull)

    figures = timed(lambda row: length(exact, row), rows)
    yield f"Advisee, {np.mean(list(minimal.values())):.0%} minimal", *figures
    if not all(minimal.values()):
        yield "Advisee, thorough", *timed(lambda row: length(exact, row, thorough=True, seconds=2), rows[:FEWER_ROWS])
    if sampled:
        extractor = Extractor(model, points, sampled=True)
        yield "Advisee, sampled", *timed(lambda row: length(extractor, row), rows[:FEWER_ROWS])


def peers(model, points, rows, named, sampled):
    from pyxai import Explaining, Learning

    names = [f"x{index}" for index in range(points.shape[1])]
    _, trees = Learning.ModelIO.import_models(model, instances_type="tabular")
    trees.learner_information.feature_names = [*names, "class"]
    if isinstance(model, XGBClassifier) and len(model.classes_) > 2:
        trees.learner_information.extras["base_score"] = 0.0  # It is the same for every class, so it cancels.
    explainer = Explaining.initialize(trees)

    def reason(row):
        """It has sufficient reasons for forests. For boosted trees, it has tree-specific ones."""
        explainer.set_instance(points[row].astype(float))
        found = explainer.tree_specific_reason() if isinstance(model, XGBClassifier) else explainer.sufficient_reason()
        return len(explainer.to_features(found))

    yield "PyXAI", *timed(reason, rows)
    if sampled:
        from anchor.anchor_tabular import AnchorTabularExplainer

        values = {index: list(map(str, range(int(points[:, index].max()) + 1))) for index in named}
        anchors = AnchorTabularExplainer(list(map(str, model.classes_)), names, points, values)
        np.random.seed(0)

        def anchor(row):
            return len(set(anchors.explain_instance(points[row], model.predict, threshold=0.95).features()))

        yield "anchor-exp, sampled", *timed(anchor, rows[:FEWER_ROWS])


def in_other_python(python, job):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "job.pickle"
        path.write_bytes(pickle.dumps(job))
        subprocess.run(
            [python, Path(__file__).resolve(), "--job", path], check=True, cwd=folder, stdout=subprocess.DEVNULL
        )
        return pickle.loads(path.read_bytes())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--sampled", action="store_true")
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--job", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.job:
        with contextlib.redirect_stdout(io.StringIO()):
            arguments.job.write_bytes(pickle.dumps(list(peers(*pickle.loads(arguments.job.read_bytes())))))
        return
    print(f"{'table':16}{'model':9}{'tool':24}{'median ms':>10}{'worst':>8}{'length':>8}")
    for title, table in [(Path(name).stem, table_called(name)) for name in arguments.tables] or [
        ("made up", made_up())
    ]:
        labels = pd.factorize(table.pop("class"), sort=True)[0]
        named = [index for index, name in enumerate(table) if not pd.api.types.is_numeric_dtype(table[name])]
        for name in table.columns[named]:
            table[name] = pd.factorize(table[name], sort=True)[0]
        points = table.to_numpy()
        rows = np.random.default_rng(0).choice(len(points), ROWS, replace=False).tolist()
        start = 0.5 if labels.max() > 1 else None  # PyXAI cannot read a base score for each class.
        models = {
            "forest": RandomForestClassifier(100, max_depth=8, random_state=0),
            "XGBoost": XGBClassifier(n_jobs=1, base_score=start),
        }
        for kind, model in models.items():
            results = list(ours(model.fit(points, labels), points, rows, arguments.sampled))
            if arguments.peers:
                results += in_other_python(arguments.peers, (model, points, rows, named, arguments.sampled))
            for tool, median, worst, length in results:
                print(f"{title:16}{kind:9}{tool:24}{median:10.1f}{worst:8.0f}{length:8.1f}", flush=True)


if __name__ == "__main__":
    main()
