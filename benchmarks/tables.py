"""`advisee decide` on a million rows and 1,000 rules, beside the time that Polars takes to read and write the tables.

python benchmarks/tables.py
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from timing import advisee, script, wall
from workloads import AMOUNTS, CATEGORIES, STATES, applicants_policy

ROWS = 1_000_000
KINDS = ("csv", "parquet")
COMPUTED = """\
An applicant's burden is the applicant's debt divided by the applicant's income, rounded to the nearest 0.01.
An applicant's allowance is 3% of the applicant's income plus half the applicant's rent, capped at 4000.
An applicant's allowance is reduced by 10% if the applicant is retired.
An applicant does not get the dental grant if the applicant's burden is over 0.6.
"""


def write_applicants(folder):
    rng = np.random.default_rng(0)
    table = pl.DataFrame(
        {name: pl.Series(["no", "yes"]).gather((rng.random(ROWS) < 0.4).astype(int)) for name in STATES}
        | {name: pl.Series(values).gather(rng.integers(len(values), size=ROWS)) for name, values in CATEGORIES.items()}
        | {name.replace(" ", "_"): rng.integers(*ends, size=ROWS) for name, ends in AMOUNTS.items()}
    )
    for kind in KINDS:
        getattr(table, f"write_{kind}")(f"{folder}/in.{kind}")


def polars_alone(source, result):
    kind = Path(source).suffix[1:]
    read = getattr(pl, f"read_{kind}")
    write = getattr(read(result), f"write_{kind}")
    return wall(lambda: read(source)) + wall(lambda: write(f"{result}.copy"))


def elsewhere(call):
    """A child's peak memory starts from its parent's, so tables are held in processes of their own."""
    return script(f"import tables; print(json.dumps(tables.{call}))")[0]


def main(folder):
    elsewhere(f"write_applicants({str(folder)!r})")
    rules = "".join(f"{each[0]}\n" for each in applicants_policy(1000, seed=11)[0])
    (small := folder / "small.advice").write_text(COMPUTED)
    advisee("infer", small, "It is noon.", cache=folder)  # The parser's own tables are built once for each user.
    print(f"| {ROWS:,} rows | Advisee, s | Polars alone, s | peak MB |")
    for name, text in (("conditions only", rules), ("with two computed columns", rules + COMPUTED)):
        (policy := folder / "p.advice").write_text(text)
        for kind in KINDS:
            source, result = str(folder / f"in.{kind}"), str(folder / f"out.{kind}")
            Path(result).unlink(missing_ok=True)
            start = time.perf_counter()
            _, _, memory = advisee("decide", policy, source, "-o", result, cache=folder)
            seconds = time.perf_counter() - start
            floor = elsewhere(f"polars_alone({source!r}, {result!r})")
            print(f"| {name}, {kind} | {seconds:.1f} | {floor:.1f} | {memory:.0f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
