"""What the benchmarks of policies share."""

import compileall
import json
import os
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

# An installed package has its bytecode, whatever this shell says.
for _name in ("cli", "web", "dialogue", "grammar", "kb"):
    compileall.compile_dir(find_spec(f"advisee.{_name}").submodule_search_locations[0], quiet=1)


def cpu(job, repeat=5):
    """The least CPU time, in seconds, of several runs."""
    times = []
    for _ in range(repeat):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def wall(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def in_a_process(*command, cache=None):
    """What it prints, its CPU seconds and its peak megabytes. `cache` is the folder for Advisee's cache."""
    environment = os.environ | ({"XDG_CACHE_HOME": str(cache)} if cache else {})
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, env=environment) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in (0, 1), command
    return printed, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def script(code, cache=None):
    """The same for Python code that prints JSON, with the benchmarks' modules at hand."""
    start = f"import json, sys, time; sys.path.insert(0, {str(Path(__file__).parent)!r})\n"
    printed, seconds, memory = in_a_process(sys.executable, "-c", start + code, cache=cache)
    return json.loads(printed), seconds, memory


def advisee(*arguments, cache=None):
    return in_a_process(Path(sys.executable).with_name("advisee"), *arguments, cache=cache)


def as_prudens(rules):
    lines = [f"{name} :: {', '.join(body)} implies {head};" for name, body, head in rules]
    return "\n".join(["@KnowledgeBase", *lines, ""])


def in_english(literal):
    """An input x3 is a sensor, and a conclusion y1_7 is a valve."""
    name, negated = literal.lstrip("-"), literal.startswith("-")
    return (
        f"sensor {name[1:]} is {'not ' * negated}active"
        if name[0] == "x"
        else f"valve {name} is {'not ' * negated}open"
    )


def as_english(rules):
    sentences = (f"{in_english(head)} if {' and '.join(map(in_english, body))}" for _, body, head in rules)
    return "".join(f"{number}. {text[0].upper()}{text[1:]}.\n" for number, text in enumerate(sentences, 1))
