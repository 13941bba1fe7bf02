"""A rule for one prediction of a forest of 100 trees of depth 8: Advisee beside PyXAI and anchor-exp.

    python benchmarks/extraction.py [TABLE.csv ...] [--peers PYTHON]

Each table has a column `class`; without tables, a made-up one is used. PYTHON is an interpreter with pyxai, anchor-exp
and the same scikit-learn. Named values are numbered, so that every tool gets the same forest and the same rows.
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
from sklearn.ensemble import RandomForestClassifier

ROWS, FEWER_ROWS = 60, 10  # The fewer are for the slow methods.


def cpu():
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def timed(explain, rows):
    """The median milliseconds and the mean length."""
    times, lengths = [], []
    for row in rows:
        start = cpu()
        lengths.append(explain(row))
        times.append(cpu() - start)
    return 1000 * np.median(times), np.mean(lengths)


def made_up():
    random = np.random.default_rng(0)
    table = pd.DataFrame({f"kind {index}": random.choice(list("abcd"), 1000) for index in range(10)})
    table[["amount", "age"]] = random.integers(18, 500, (1000, 2))
    risk = (table.iloc[:, :4] == "a").sum(axis=1) + table["amount"] / 250 + random.normal(0, 0.5, 1000)
    return table.assign(**{"class": risk > 2})


def ours(model, points, rows):
    from advisee.explain import Extractor

    class Opaque:
        predict = model.predict

    for name, subject, chosen in (("Advisee, exact", model, rows), ("Advisee, sampled", Opaque(), rows[:FEWER_ROWS])):
        extractor = Extractor(subject, points)
        extractor.rule(rows[0])
        yield name, *timed(lambda row, extractor=extractor: len(extractor.rule(row).rule.body.hull), chosen)


def peers(model, points, rows, named):
    from anchor.anchor_tabular import AnchorTabularExplainer
    from pyxai import Explaining, Learning

    names = [f"x{index}" for index in range(points.shape[1])]
    for name, types in (("PyXAI", None), ("PyXAI, with theory", {"numerical": Learning.DEFAULT})):
        _, forest = Learning.ModelIO.import_models(model, instances_type="tabular")
        forest.learner_information.feature_names = [*names, "class"]
        explainer = Explaining.initialize(forest, features_type=types)

        def sufficient(row, explainer=explainer):
            explainer.set_instance(points[row].astype(float))
            return len(explainer.to_features(explainer.sufficient_reason()))

        yield name, *timed(sufficient, rows[:FEWER_ROWS] if types else rows)
    values = {index: list(map(str, range(points[:, index].max() + 1))) for index in named}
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
    parser.add_argument("tables", nargs="*", type=Path)
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--job", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.job:
        with contextlib.redirect_stdout(io.StringIO()):
            arguments.job.write_bytes(pickle.dumps(list(peers(*pickle.loads(arguments.job.read_bytes())))))
        return
    print(f"{'table':16}{'tool':22}{'median ms':>10}{'length':>8}")
    for title, table in [(path.stem, pd.read_csv(path)) for path in arguments.tables] or [("made up", made_up())]:
        labels = pd.factorize(table.pop("class"), sort=True)[0]
        named = [index for index, name in enumerate(table) if not pd.api.types.is_numeric_dtype(table[name])]
        for name in table.columns[named]:
            table[name] = pd.factorize(table[name], sort=True)[0]
        points = table.to_numpy()
        model = RandomForestClassifier(100, max_depth=8, random_state=0).fit(points, labels)
        rows = np.random.default_rng(0).choice(len(points), ROWS, replace=False).tolist()
        results = list(ours(model, points, rows))
        results += in_other_python(arguments.peers, (model, points, rows, named)) if arguments.peers else []
        for tool, milliseconds, length in results:
            print(f"{title:16}{tool:22}{milliseconds:10.1f}{length:8.1f}", flush=True)


if __name__ == "__main__":
    main()
