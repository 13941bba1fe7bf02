"""How much advice each learner needs, and how an induced policy compares with a decision tree.

python benchmarks/coaching.py [--targets FOLDER] [--tables FOLDER] [--seeds N] [--learner NAME]

FOLDER holds .prudens targets, or .csv tables with a column "class". Without them, both are generated.
"""

import argparse
import time
from pathlib import Path
from statistics import fmean

import polars as pl
from coaching_targets import exception_trees
from sklearn.datasets import load_breast_cancer, load_wine
from workloads import layered_policy

from advisee.dialogue.coaching import induce_policy
from advisee.grammar import load_policy
from advisee.grammar.prudens import read_policy
from advisee.kb.coaching import learn
from advisee.kb.tables import read_table

PAPER_LIMIT = 1000
RUNS = [
    ("remembering", "random"),
    ("remembering", "adversarial"),
    ("passive", "random"),
    ("active", "random"),
    ("paper", "random"),
    ("paper", "strongest"),
]


def generated_targets():
    rules = "".join(f"{name} :: {', '.join(body)} implies {head};" for name, body, head in layered_policy(100, 0)[0])
    return {
        "trees": exception_trees(30, 0),
        "more trees": exception_trees(120, 0),
        "shuffled": exception_trees(60, 1, shuffled=True),
        "layered": read_policy(f"@KnowledgeBase {rules}"),
    }


def bundled_tables():
    for name, data in (("wine", load_wine()), ("breast cancer", load_breast_cancer())):
        frame = pl.DataFrame(data.data, schema=[str(each).replace("/", " ") for each in data.feature_names])
        yield name, frame.with_columns(pl.Series("class", data.target_names[data.target]))


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def learning(targets, seeds, only):
    print(
        f"{'target':16}{'rules':>6}  {'learner':12}{'ties':12}{'stopped':>8}{'advice':>8}{'a rule':>7}{'worst':>6}",
        end="",
    )
    print(f"{'situations':>11}{'answers':>8}{'conforms':>9}{'CPU s':>7}")
    for name, target in sorted(targets.items(), key=lambda item: len(item[1].rules)):
        size = len(target.rules)
        for learner, ties in (run for run in RUNS if only in (None, run[0])):
            limit, count = (PAPER_LIMIT, 1) if learner == "paper" else (None, seeds)
            runs = [timed(learn, target, learner=learner, ties=ties, seed=s, max_advice=limit) for s in range(count)]
            advice, situations, answers, conforms = (
                fmean(getattr(result, field) for result, _ in runs)
                for field in ("advice", "situations", "predictions", "conformance")
            )
            stopped, worst = sum(r.certified for r, _ in runs), max(r.advice for r, _ in runs) / size
            print(f"{name:16}{size:6}  {learner:12}{ties:12}{f'{stopped}/{count}':>8}{advice:8.0f}", end="")
            print(f"{advice / size:7.2f}{worst:6.2f}{situations:11.0f}{answers:8.0f}{conforms:9.2%}", end="")
            print(f"{fmean(seconds for _, seconds in runs):7.1f}", flush=True)


def induction(tables, seeds):
    print(f"\n{'table':16}{'method':15}{'rules':>6}{'conditions':>11}{'held-out':>9}{'CPU s':>7}")
    for name, frame in tables:
        ours = [(found, s) for (_, found), s in (timed(induce_policy, frame, seed=seed) for seed in range(seeds))]
        trees = [timed(found.tree) for found, _ in ours]
        for method, runs in (("induced", [(found.score, s) for found, s in ours]), ("decision tree", trees)):
            rules, conditions, accuracy, seconds = map(fmean, zip(*((*score, s) for score, s in runs), strict=True))
            print(f"{name:16}{method:15}{rules:6.1f}{conditions:11.1f}{accuracy:9.1%}{seconds:7.2f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--targets", type=Path)
    parser.add_argument("--tables", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--learner", choices=sorted(dict(RUNS)))
    given = parser.parse_args()
    files = given.targets and {path.stem: load_policy(path) for path in given.targets.glob("*.prudens")}
    learning(files or generated_targets(), given.seeds, given.learner)
    tables = given.tables and [(path.stem, read_table(path)) for path in sorted(given.tables.glob("*.csv"))]
    induction(tables or bundled_tables(), 5)
