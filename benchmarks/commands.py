"""Each command, Python and HTTP on two more kinds of policy, at two sizes.

python benchmarks/commands.py

Times are CPU seconds, and a command's include its start-up.
"""

import asyncio
import csv
import random
import statistics
import tempfile
from pathlib import Path
from typing import NamedTuple

from formulas import over_http, searched
from timing import advisee, cpu

import web
from advisee.dialogue import Assistant
from advisee.grammar import load_policy, parse_context

ROWS = 20_000
DICTS = 200
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


class Shape(NamedTuple):
    lines: list[str]
    facts: str
    question: str
    advice: str
    rows: list[dict]


def site_access(size, rng):
    """Opening hours, lists of categories, units, "only if" and firm rules."""
    doors = [f"D{each}" for each in range(size // 4)]
    lines = []
    for door in doors:
        here, badges = f'the door is "{door}"', " or ".join(f'"B{each}"' for each in rng.sample(range(30), 3))
        hours = f"between {rng.randrange(5, 11)}:{rng.choice(['00', '30'])} am and {rng.randrange(3, 11)} pm"
        lines += [
            f"Admit the visitor if {here} and it is {hours} and the badge is {badges}.",
            f"Do not admit the visitor if {here} and it is {rng.choice(DAYS)}, unless the visitor is escorted.",
            f"Never admit the visitor if {here} and the load is over {rng.randrange(20, 900)} kg.",
            f"Call the guard if {here} and it is after {rng.randrange(6, 11)} pm and the visitor is not escorted.",
        ]
    lines.append("Admit the visitor only if the visitor is insured.")

    def row():
        clock = f"{rng.randrange(24):02}:{rng.randrange(60):02}"
        when = {"time": clock, "date": f"2027-06-{rng.randrange(1, 29):02}"}
        visitor = {"escorted": rng.random() < 0.5, "insured": rng.random() < 0.9, "load": rng.randrange(500)}
        return {"door": rng.choice(doors), "badge": f"B{rng.randrange(30)}", **when, **visitor}

    facts = 'The door is "D1". The badge is "B2". It is Monday. It is noon. The load is 5 kg. The visitor is insured.'
    advice = 'Admit the visitor if the door is "D1" and the badge is "B99".'
    return Shape(lines, facts, "Should you admit the visitor?", advice, [row() for _ in range(ROWS)])


def approvals(size, rng):
    """A few rules that relate people, and many standing facts about them. Its situations are no rows of a table."""
    people = [f"P{each}" for each in range(size // 2)]
    lines = [f"{people[(place - 1) // 4]} manages {each}." for place, each in enumerate(people) if place]
    lines += [f"{each}'s limit is ${rng.randrange(1, 50) * 100}." for each in people]
    lines += [
        "If X manages Y then X oversees Y.",
        "If X oversees Y and Y manages Z then X oversees Z.",
        "X may approve the claim if X oversees Y and Y filed the claim and the amount is at most X's limit.",
        "Pay the claim if X may approve the claim and X signed the claim.",
        "Do not pay the claim if the amount is over $4,000, unless the claim is urgent.",
    ]

    facts = "P9 filed the claim. P2 signed the claim. The amount is $90."
    advice = "Do not pay the claim if the amount is under $100."
    return Shape(lines, facts, "Should you pay the claim?", advice, [])


def last_over_http(policy, path, bodies):
    """The seconds that the last request took."""
    requests = [web.request(f"{path}?client=coach", each) for each in bodies]
    with web.serving(policy) as (_, port):
        return asyncio.run(web.client(port, requests, lambda: True))[-1]


def on_rows(folder, policy, rows):
    with (table := folder / "rows.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    seconds = advisee("decide", policy, table, "-o", folder / "decided.csv", cache=folder)[1]
    yield f"`decide`, {ROWS:,} rows", f"{seconds:.1f}"
    decide = load_policy(policy).decide
    list(map(decide, rows[-DICTS:]))
    yield "a dict, ms", f"{1000 * cpu(lambda: list(map(decide, rows[:DICTS])), 1) / DICTS:.2f}"
    yield "HTTP, dicts a second", f"{over_http(policy, rows[:DICTS])[0]:,.0f}"


def measure(folder, shape):
    old, new = folder / "old.advice", folder / "new.advice"
    old.write_text("\n".join(shape.lines) + "\n")
    new.write_text("\n".join([*shape.lines, shape.advice]) + "\n")
    (script := folder / "script.txt").write_text(f"{shape.facts}\n{shape.question}\nWhy?\n")

    def command(*arguments):
        return f"{advisee(*arguments, cache=folder)[1]:.1f}"

    yield "`infer`, the first time", command("infer", old, shape.facts)
    yield "`infer`", command("infer", old, shape.facts)
    yield "`run`: facts, a question and why", command("run", script, "--policy", old)
    yield "`convert`", command("convert", old, folder / "copy.advice")
    yield "`check`", searched(folder, "check", old)
    command("infer", new, shape.facts)
    yield "`diff`", searched(folder, "diff", old, new)
    yield from on_rows(folder, old, shape.rows) if shape.rows else ()
    policy = load_policy(old)
    yield "`infer` in Python", f"{cpu(lambda: policy.infer(parse_context(shape.facts)).literals, 3):.3f}"
    yield "HTTP, a decision on facts", f"{last_over_http(old, 'decide', [{'facts': shape.facts}] * 3):.3f}"
    sentences = [{"sentence": each} for each in (shape.facts, shape.question, shape.question)]
    yield "HTTP, a question", f"{last_over_http(old, 'say', sentences):.3f}"
    assistant = Assistant(old)
    assistant.say(shape.facts)
    yield "a question", f"{statistics.median(cpu(lambda: assistant.say(shape.question), 1) for _ in range(3)):.3f}"
    yield "advice", f"{cpu(lambda: assistant.say(shape.advice), 1):.2f}"


if __name__ == "__main__":
    for make in (site_access, approvals):
        for size in (100, 1000):
            print(f"\n| {make.__name__.replace('_', ' ')}, {size:,} lines | |")
            with tempfile.TemporaryDirectory() as name:
                for job, figure in measure(Path(name), make(size, random.Random(size))):
                    print(f"| {job} | {figure} |", flush=True)
