"""Understanding sentences, opening large English policies, and taking new advice.

python benchmarks/english.py
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import as_english, in_english
from workloads import contexts, layered_policy

from advisee.dialogue import Assistant

CASES = Path(__file__).parent.parent / "tests" / "cases"
OPEN = "import sys, time; from advisee.grammar import load_policy; load_policy(sys.argv[1]); print(time.process_time())"


def timed(assistant, sentence):
    start = time.perf_counter()
    reply = assistant.say(sentence)
    return 1000 * (time.perf_counter() - start), reply


def sentences():
    Assistant().say("Reject parcels over 2 kg. The parcel weighs 3 lb. Should you reject the parcel?")
    times = []
    for case in map(json.loads, (CASES / "fresh" / "batch-1.jsonl").read_text().splitlines()):
        assistant = Assistant()
        times += [timed(assistant, sentence)[0] for sentence in (*case["say"], case["ask"])]
    print(
        f"A new sentence, understood and answered: median {statistics.median(times):.1f} ms, 99th percentile "
        f"{statistics.quantiles(times, n=100)[-1]:.1f} ms"
    )


def varied(count):
    """General rules that share few clauses."""
    rng = random.Random(1)
    kinds, states = ["customer", "student", "driver", "tenant"], ["employed", "insured", "retired", "abroad", "in debt"]
    return "".join(
        f"{number}. A {(kind := rng.choice(kinds))} {rng.choice(['gets', 'does not get'])} offer {number // 10}"
        f" if the {kind} is {rng.choice(states)} "
        f"and the {kind}'s income is above ${rng.randrange(1000, 90_000):,}.\n"
        for number in range(1, count + 1)
    )


def opening(folder):
    for name, text in (
        ("layered", as_english(layered_policy(10_000, seed=2)[0])),
        ("general, with its own amount in each", varied(10_000)),
    ):
        (folder / "p.advice").write_text(text)
        seconds = float(
            subprocess.run([sys.executable, "-c", OPEN, folder / "p.advice"], capture_output=True, check=True).stdout
        )
        print(f"Opening 10,000 rules, {name}, in a new process: {seconds:.2f} s of CPU")


def advising(folder, size):
    rules, inputs = layered_policy(size, seed=3)
    (path := folder / f"{size}.advice").write_text(as_english(rules))
    assistant, rng, times = Assistant(path), random.Random(4), []
    assistant.say(". ".join(map(in_english, contexts(inputs, 1, seed=5)[0])) + ". Is valve y0_0 open?")
    for _ in range(9):
        _, body, head = rng.choice(rules)
        against = in_english(head[1:] if head[0] == "-" else "-" + head)
        advice, reply = timed(
            assistant, f"{against} if {in_english(body[0])} and sensor {rng.randrange(40, 99)} is active."
        )
        assert not reply.refused, reply.text
        times.append((advice, advice + timed(assistant, f"Is valve {head.lstrip('-')} open?")[0]))
    advice, both = map(statistics.median, zip(*times, strict=True))
    print(f"{size:,} rules, saved to disk: advice {advice:.0f} ms, advice and an answer {both:.0f} ms (medians)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        sentences()
        opening(Path(name))
        advising(Path(name), 1000)
        advising(Path(name), 10_000)
