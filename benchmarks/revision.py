"""Load a large base, revise it, and judge the revision by all twelve postulates.

    python benchmarks/revision.py [--rows 100000] [--rules 2000] [--features 50] [--shapes tree,numeric,...]

Every figure is CPU time in a fresh process. Each setting starts from the base as it was loaded, in a process of its
own, so no revision profits from what another worked out.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CLASSES = ("keep", "sell", "scrap")
VALUES = ("low", "mid", "high")
SHAPES = {
    "tree": "the leaves of a decision tree that labels the data; consistent",
    "numeric": "the same over real numbers, with a threshold of its own at every split",
    "random": "conjunctions of 3 to 6 conditions, with random classes and labels; very inconsistent",
    "nested": "random not/and/or formulas of 8 conditions; very inconsistent",
}


def tree(rng, columns, leaves, numeric):
    """Split the leaf with most rows until there are enough. Yield each leaf's conditions and rows."""
    import heapq

    import numpy as np

    heap = [(0, 0.0, (), np.arange(len(columns[0])))]
    while len(heap) < leaves:
        _, _, path, rows = heapq.heappop(heap)
        at = rng.choice([at for at in range(len(columns)) if all(not step.startswith(f"the f{at} ") for step in path)])
        cells, cut = columns[at][rows], round(rng.uniform(0.3, 0.7), 4)
        sides = [(f"at most {cut}", cells <= cut), (f"over {cut}", cells > cut)]
        for words, chosen in sides if numeric else [(value, cells == code) for code, value in enumerate(VALUES)]:
            heapq.heappush(
                heap, (-int(chosen.sum()), len(path) + rng.random(), (*path, f"the f{at} is {words}"), rows[chosen])
            )
    return [(" and ".join(path), rows) for _, _, path, rows in heap]


def nested(rng, features, depth):
    if not depth:
        return f"the f{rng.randrange(features)} is {rng.choice(['', '', 'not '])}{rng.choice(VALUES)}"
    joint = rng.choice([" and ", " and ", " or "])
    return f"{rng.choice(['', '', '', 'not '])}({joint.join(nested(rng, features, depth - 1) for _ in range(2))})"


def write(folder, shape, rows, rules, features):
    import numpy as np
    import polars as pl

    rng, numbers, numeric = random.Random(0), np.random.default_rng(0), shape == "numeric"
    columns = [numbers.random(rows).round(5) if numeric else numbers.integers(3, size=rows) for _ in range(features)]
    labels = numbers.integers(3, size=rows)
    lines = [f"The f{at} is {'a number' if numeric else 'one of ' + ', '.join(VALUES)}." for at in range(features)]
    lines += [f"The class is one of {', '.join(CLASSES)}.", 'The data is in "cases.csv".']
    if shape in ("tree", "numeric"):
        for body, covered in tree(rng, columns, rules, numeric):
            labels[covered] = label = rng.randrange(3)
            lines.append(f"If {body} then the class is {CLASSES[label]}.")
    for _ in range(rules if shape in ("random", "nested") else 0):
        chosen = rng.sample(range(features), rng.randint(3, 6))
        body = " and ".join(f"the f{at} is {rng.choice(VALUES)}" for at in chosen)
        lines.append(
            f"If {nested(rng, features, 3) if shape == 'nested' else body} then the class is {rng.choice(CLASSES)}."
        )
    cells = {f"f{at}": each if numeric else pl.Series(VALUES).gather(each) for at, each in enumerate(columns)}
    pl.DataFrame({**cells, "class": pl.Series(CLASSES).gather(labels)}).write_csv(Path(folder, "cases.csv"))
    Path(folder, "base.advice").write_text("\n".join(lines) + "\n")


def measure(folder, shape, setting):
    from advisee.grammar import load_base, parse_feedback
    from advisee.kb import check_postulates

    start = time.process_time()
    base = load_base(Path(folder, "base.advice"))
    loaded = time.process_time()
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    body = "the f1 is over 0.45 and the f2 is under 0.55" if shape == "numeric" else "the f1 is low and the f2 is high"
    rule = parse_feedback(f"If {body} then the class is sell.", base)
    revision = base.revise(rule, setting, by=["Ann", "Bob"])
    verdicts = check_postulates(base, rule, revision.base)
    seconds = time.process_time() - loaded
    assert len(verdicts) == 12
    touched = len(revision.changes) + len(revision.parts[0].holders)
    print(json.dumps({"load": loaded - start, "memory": memory, "revise": seconds, "touched": touched}))


def against_peer():
    """Partial meet on a few rules over six yes/no features, beside the one base-change library on PyPI that we know."""
    try:
        from belief_set import language as logic
        from belief_set.base import BeliefBase
    except ImportError:
        return print("For a comparison on small bases: pip install formal-belief-set")
    from advisee.kb.revision import Base, ClassRule, Feature, Vocabulary, all_of

    features = [Feature.of(f"x{at}", ("no", "yes")) for at in range(6)]
    vocabulary, sell = Vocabulary(features, CLASSES[:2]), logic.Atom("sell")
    Base(vocabulary).revise(ClassRule(features[0].is_("no"), {"sell"}), "partial-meet")  # Imports are not timed.
    print(f"\n{'rules':>5}{'formal-belief-set ms':>22}{'Advisee ms':>12}")
    for size in (4, 7, 10):
        rng = random.Random(size)
        bodies = [{at: rng.random() < 0.5 for at in rng.sample(range(6), 2)} for _ in range(size + 1)]
        start = time.process_time()
        atoms = [
            [logic.Atom(f"x{at}") if on else logic.Not(logic.Atom(f"x{at}")) for at, on in b.items()] for b in bodies
        ]
        keeps = [logic.Not(logic.conjunction(*body, sell)) for body in atoms]
        alphabet = frozenset(["sell", *(feature.name for feature in features)])
        BeliefBase(alphabet, tuple(keeps[1:])).simple_full_meet_contract((keeps[0],))
        middle = time.process_time()
        ours = [all_of(features[at].is_("yes" if on else "no") for at, on in body.items()) for body in bodies]
        Base(vocabulary, [ClassRule(body, {"keep"}) for body in ours[1:]]).revise(
            ClassRule(ours[0], {"sell"}), "partial-meet"
        )
        print(f"{size:5}{1000 * (middle - start):22.1f}{1000 * (time.process_time() - middle):12.1f}")
    return None


def child(*arguments):
    environment = os.environ | {"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, __file__, "--child", json.dumps(arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, env=environment).stdout


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name, default in (("rows", 100_000), ("rules", 2000), ("features", 50), ("shapes", ",".join(SHAPES))):
        parser.add_argument(f"--{name}", default=default, type=type(default))
    parser.add_argument("--settings", default="s1,s2,s3")
    parser.add_argument("--child", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        return {"write": write, "measure": measure}[options.child[0]](*options.child[1:])
    shapes, settings = options.shapes.split(","), options.settings.split(",")
    print(f"{options.features} features, {options.rules:,} rules. Seconds to revise and judge (rules in conflict).")
    print(f"{'shape':9}{'rows':>10}{'load s':>8}{'load MB':>9}" + "".join(f"{name:>15}" for name in settings))
    for shape, rows in [*((shape, options.rows) for shape in shapes), (shapes[0], options.rows * 10)]:
        with tempfile.TemporaryDirectory() as folder:
            child("write", folder, shape, rows, options.rules, options.features)
            runs = [json.loads(child("measure", folder, shape, setting)) for setting in settings]
        cells = "".join(f"{run['revise']:8.2f} ({run['touched']:4})" for run in runs)
        print(f"{shape:9}{rows:10,}{runs[0]['load']:8.2f}{runs[0]['memory']:9.0f}{cells}", flush=True)
    return against_peer()


if __name__ == "__main__":
    main()
