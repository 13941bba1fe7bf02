"""`advisee diff` and `advisee check` on 1,000 rules over 40 inputs, as whole commands.

python benchmarks/analysis.py
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import as_prudens
from workloads import layered_policy


def command(*arguments):
    """The CPU seconds and the JSON report."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([Path(sys.executable).with_name("advisee"), *arguments, "--json"], capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, json.loads(done.stdout)


def main(old, new):
    for seed in (21, 22, 23):
        rng, (rules, _) = random.Random(seed), layered_policy(1000, seed)
        old.write_text(as_prudens(rules))
        for layer in range(3):
            place = rng.randrange(333 * layer, 333 * (layer + 1))
            name, body, head = rules[place]
            new.write_text(
                as_prudens(
                    [*rules[:place], (name, body, head[1:] if head[0] == "-" else "-" + head), *rules[place + 1 :]]
                )
            )
            seconds, report = command("diff", old, new)
            assert report["complete"]
            print(f"diff, a rule of layer {layer} reversed: {seconds:.2f} s, {len(report['differences'])} differ")
        seconds, report = command("check", old)
        assert report["complete"]
        print(f"check: {seconds:.1f} s, {len(report['findings'])} findings")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "old.prudens"), Path(folder, "new.prudens"))
