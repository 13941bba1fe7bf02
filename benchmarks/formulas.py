"""Policies that compute, at two sizes, through the commands, Python and HTTP. One cell in ten is empty.

python benchmarks/formulas.py

Times are CPU seconds, and a command's include its start-up.
"""

import asyncio
import csv
import random
import tempfile
from pathlib import Path

from timing import advisee, cpu
from workloads import parcel, rate_table, rates_as_table

import web
from advisee.grammar import load_policy

ROWS = 100_000
DICTS = 500


def car_rental(size, rng):
    """Many prices for one formula. A shape gives a policy, the same with a figure changed, and a maker of rows."""
    models = [f"M{each}" for each in range(size // 3)]
    lines = [
        "The rental period is the number of days from the pickup date to the return date.",
        "The charge is the daily price times the rental period.",
        *(f'The daily price is ${rng.randrange(20, 99)} if the model is "{each}".' for each in models),
        *(
            f'The daily price is ${rng.randrange(99, 150)} if the model is "{each}" '
            f"and the pickup date is after {rng.randrange(1, 28)} June 2027."
            for each in models
        ),
        *(
            f'Never confirm the booking if the model is "{each}" and the driver is under {rng.randrange(19, 30)}.'
            for each in models
        ),
        "Confirm the booking if the charge is under $900.",
        "The charge is reduced by 10% if the rental period is over 7 days.",
    ]

    def booking():
        start, end = (f"2027-06-{rng.randrange(*days):02}" for days in ((1, 15), (15, 30)))
        dates = {"pickup date": start, "return date": end}
        return {"model": rng.choice(models), "driver age": rng.randrange(18, 70), **dates}

    text = "\n".join(lines)
    return text, text.replace("under $900", "under $950"), booking


def insurance(size, rng):
    """Many adjustments of one value, which later rules compare."""
    lines = ["A driver's premium is 3% of the driver's car value plus $120."]
    for each in range(size // 4):
        district, job = f'the driver\'s district is "D{each}"', f'the driver\'s occupation is "J{each}"'
        young = f"the driver's age is under {rng.randrange(21, 35)}"
        lines += [
            f"A driver's premium is increased by {rng.randrange(1, 30)}% if {district} and {young}.",
            f"Add ${rng.randrange(5, 90)} to a driver's premium if {job}.",
            f"Refer a driver if {district} and the driver's premium is over ${rng.randrange(600, 2000)}.",
            f"Never insure a driver if {job} and the driver's mileage is over {rng.randrange(20, 60)}000.",
        ]
    lines += ["A driver's premium is capped at $2,500.", "Insure a driver if the driver's premium is under $2,000."]

    def driver():
        row = {"district": f"D{rng.randrange(size // 4)}", "occupation": f"J{rng.randrange(size // 4)}"}
        ends = {"age": (18, 80), "car value": (2000, 60_000), "mileage": (0, 60_000)}
        return row | {name: rng.randrange(*each) for name, each in ends.items()}

    text = "\n".join(lines)
    return text, text.replace("plus $120.", "plus $130."), driver


def rates(size, rng):
    """A table with a formula in each row."""
    rows = rate_table(size, 7, formulas=True)
    *conditions, base, percent = rows[size // 2]
    changed = [*rows[: size // 2], (*conditions, base + 1, percent), *rows[size // 2 + 1 :]]
    return rates_as_table(rows), rates_as_table(changed), lambda: parcel(rng)


def searched(folder, *arguments):
    printed, seconds, _ = advisee(*arguments, cache=folder)
    return "over 60" if "Time ran out" in printed else f"{seconds:.1f}"


def over_http(policy, rows, warm_ups=(1,)):
    """Decisions for each second of the server's CPU time, in lists: a figure after each number of untimed ones."""
    lists, found = [web.request("decide", [{"values": each} for each in rows])], []
    with web.serving(policy) as (server, port):
        for count in warm_ups:
            for _ in range(count):
                asyncio.run(web.client(port, lists, lambda: True))
            found.append(len(rows) * asyncio.run(web.rate(server, port, lists, 1))[1])
    return found


def measure(folder, shape, size):
    rng, old, new, table = random.Random(size), folder / "old.advice", folder / "new.advice", folder / "rows.csv"
    text, changed, row = shape(size, rng)
    old.write_text(text)
    new.write_text(changed)
    rows = [{name: value if rng.random() > 0.1 else None for name, value in row().items()} for _ in range(ROWS)]
    with table.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    advisee("diff", old, old, "--seconds", 1, cache=folder)  # The first reading has its own benchmark.
    (result := folder / "decided.csv").unlink(missing_ok=True)
    deciding = advisee("decide", old, table, "--rules", "-o", result, cache=folder)[1]
    decide = load_policy(old).decide
    list(map(decide, rows[-DICTS:]))
    each_ms = 1000 * cpu(lambda: list(map(decide, rows[:DICTS])), 1) / DICTS
    searches = searched(folder, "check", old), searched(folder, "diff", old, new)
    served = [f"{each:,.0f}" for each in over_http(old, rows[:DICTS], (1, 8))]
    figures = [*searches, f"{deciding:.1f}", f"{each_ms:.2f}", " / ".join(served)]
    print(f"| {shape.__name__.replace('_', ' ')}, {size:,} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    print(f"| policy, size | `check` | `diff` | `decide --rules`, {ROWS:,} rows | a dict, ms | HTTP, a second |")
    for shape, sizes in ((car_rental, (30, 300)), (insurance, (40, 400)), (rates, (100, 1000, 10_000))):
        for size in sizes:
            with tempfile.TemporaryDirectory() as name:
                measure(Path(name), shape, size)
