"""Diff, check and advice on 1,000 rules over 40 inputs, in CPU seconds.

python benchmarks/analysis.py

"search" is the function on loaded policies. "command" is the whole process: starting Python, reading the files and
putting each finding into words. A diff follows the reversal of one rule, taken from each third of the policy in turn.
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from timing import as_english, as_prudens, cpu
from workloads import layered_policy

from advisee.dialogue import Assistant
from advisee.dialogue.assistant import open_store
from advisee.grammar import load_policy
from advisee.kb.analysis.check import check
from advisee.kb.analysis.diff import diff

RULES, INPUTS = 1000, 40


def negated(literal):
    return literal[1:] if literal[0] == "-" else "-" + literal


def layered(rng):
    return layered_policy(RULES, rng.randrange(1000))[0]


def tangled(rng):
    """No layers and no families: each of 100 conclusions has rules that may use any earlier one."""
    rules = []
    for place in range(RULES):
        atoms = [f"x{each}" for each in rng.sample(range(INPUTS), rng.randint(2, 3))]
        if place >= 10 and rng.random() < 0.5:
            atoms[0] = f"y0_{rng.randrange(place // 10)}"
        *body, head = (rng.choice([each, "-" + each]) for each in (*atoms, f"y0_{place // 10}"))
        rules.append((f"r{place}", tuple(body), head))
    return rules


def with_numbers(rules):
    """In English, with half of the inputs as quantities that are cut at up to nine thresholds."""
    text = []
    for rule in rules:
        rng, sentence = random.Random(rule[0]), as_english([rule]).removeprefix("1. ")
        for number in range(INPUTS // 2):
            for words, relation in (("is active", "above"), ("is not active", "below")):
                level = f"the level of tank {number} is {relation} {rng.randint(1, 9)}0"
                sentence = sentence.replace(f"sensor {number} {words}", level)
        text.append(sentence)
    return "".join(text)


WORKLOADS = [
    ("layered, Prudens", layered, as_prudens, ".prudens"),
    ("layered, English", layered, as_english, ".advice"),
    ("tangled, English with numbers", tangled, with_numbers, ".advice"),
]


def command(*arguments):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([Path(sys.executable).with_name("advisee"), *arguments, "--json"], capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert json.loads(done.stdout)["complete"]
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def searched(search, *paths):
    policies = [load_policy(each) for each in paths]
    return cpu(lambda: search(*policies), repeat=1)


def advice_times(path, rules, write, rng):
    """Each piece of advice reverses a rule, so it overrides others and needs an example."""
    assistant, times = Assistant(open_store(path, detached=True)), []
    assistant.say("Sensor 30 is active. What do you conclude?")
    for name, body, head in rng.sample(rules, 10):
        replies, sentence = [], write([(name, body, negated(head))]).removeprefix("1. ")
        times.append(cpu(lambda: replies.append(assistant.say(sentence)), repeat=1))  # noqa: B023
        assert not replies[0].refused, replies[0].text
    return times


def row(workload, job, times):
    print(f"{workload:31}{job:16}{median(times):8.2f}{max(times):8.2f}", flush=True)


def main(folder):
    print(f"{'':47}{'median':>8}{'worst':>8}")
    for seed, (workload, make, write, suffix) in enumerate(WORKLOADS):
        rng, old = random.Random(seed), folder / f"old{suffix}"
        rules = make(rng)
        old.write_text(write(rules))
        versions = [folder / f"new{third}{suffix}" for third in range(3)]
        for third, path in enumerate(versions):
            place = rng.randrange(RULES // 3) + third * (RULES // 3)
            name, body, head = rules[place]
            path.write_text(write([*rules[:place], (name, body, negated(head)), *rules[place + 1 :]]))
        command("diff", old, old)
        row(workload, "diff, search", [searched(diff, old, each) for each in versions])
        row(workload, "diff, command", [command("diff", old, each) for each in versions])
        row(workload, "check, search", [searched(check, old)])
        row(workload, "check, command", [command("check", old)])
        if suffix == ".advice":
            row(workload, "advice", advice_times(old, rules, write, rng))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
