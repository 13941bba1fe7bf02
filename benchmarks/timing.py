"""What the benchmarks of policies share."""

import time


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
