"""`advisee decide` on a million rows and 1,000 rules, beside the time that Polars takes to read and write the tables.

python benchmarks/tables.py [ROWS]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from timing import as_prudens, wall
from workloads import layered_policy

from advisee.grammar import load_policy


def command(*arguments):
    """Wall time and peak memory."""
    start = time.perf_counter()
    process = subprocess.Popen([Path(sys.executable).with_name("advisee"), *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def random_table(inputs, rows):
    rng, cells = np.random.default_rng(0), pl.Series(["yes", "no", None])
    return pl.DataFrame({name: cells.gather(rng.choice(3, rows, p=[0.45, 0.45, 0.1])) for name in inputs})


def polars_alone(folder, kind):
    read = getattr(pl, f"read_{kind}")
    write = getattr(read(folder / f"out.{kind}"), f"write_{kind}")
    return wall(lambda: read(folder / f"in.{kind}")) + wall(lambda: write(folder / "copy"))


def beside(seconds, floor):
    return f"{seconds:.2f} | {floor:.2f} | {seconds / floor:.1f}"


def main(folder, rows):
    rules, _ = layered_policy(1000, seed=11)
    (policy := folder / "p.prudens").write_text(as_prudens(rules))
    # A child's peak memory starts from its parent's, so the tables are made in a process of their own.
    subprocess.run([sys.executable, __file__, str(rows), folder], check=True)
    ours = {
        kind: command("decide", policy, folder / f"in.{kind}", "-o", folder / f"out.{kind}")
        for kind in ("csv", "parquet")
    }
    print(f"| {rows:,} rows | Advisee, s | Polars read + write, s | ratio | peak MB |")
    floors = {kind: polars_alone(folder, kind) for kind in ours}
    for kind, (seconds, memory) in ours.items():
        print(f"| advisee decide, {kind} | {beside(seconds, floors[kind])} | {memory:.0f} |")
    frame = pl.read_parquet(folder / "in.parquet")
    seconds = wall(lambda: load_policy(policy).decide(frame))
    print(f"| policy.decide(frame), with loading | {beside(seconds, floors['parquet'])} | |")
    priced(folder)


PAY = """\
The overtime is the shift length minus 8 hours, but at least 0 hours.
The pay is the hourly wage times (the shift length + 0.5 * the overtime), rounded to the nearest cent.
Review the shift if the pay is over $600.
"""


def priced(folder, rows=20_000):
    """Arithmetic is done once for each different row."""
    (file := folder / "pay.advice").write_text(PAY)
    rng = np.random.default_rng(0)
    for label, wages in (("nearly all different", 100_000), ("20 wages", 20)):
        frame = pl.DataFrame(
            {"hourly wage ($)": 15 + rng.integers(wages, size=rows) / 100, "shift length": rng.integers(4, 14, rows)}
        )
        seconds = wall(lambda frame=frame: load_policy(file).decide(frame))
        print(f"{rows:,} rows of pay, {label}: {rows / seconds:,.0f} rows a second")


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    if sys.argv[2:]:
        table = random_table(layered_policy(1000, seed=11)[1], count)
        table.write_csv(Path(sys.argv[2], "in.csv"))
        table.write_parquet(Path(sys.argv[2], "in.parquet"))
    else:
        with tempfile.TemporaryDirectory() as name:
            main(Path(name), count)
