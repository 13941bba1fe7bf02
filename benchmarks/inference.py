"""Deciding one situation, opening a table and relating many facts, beside Zen, CLIPS and clingo.

pip install ".[peers]" && python benchmarks/inference.py

Each timer starts from the same raw input and ends with the answers in Python, and the answers must agree.
"""

import random
import tempfile
from pathlib import Path

import peers
import workloads
from timing import advisee, as_prudens, cpu, script

from advisee.grammar import load_policy

SITUATIONS = 300


def each_ms(answer, batches):
    """The best of several batches. No batch is seen twice, so that nothing is remembered."""
    return min(1000 * cpu(lambda batch=batch: list(map(answer, batch)), 1) / len(batch) for batch in batches)


def beside(name, file, text, engines, situation, key=str):
    file.write_text(text)
    decide, rng = load_policy(file).decide, random.Random(1)
    checked, *batches = ([situation(rng) for _ in range(SITUATIONS)] for _ in range(4))

    def known(answers, key=str):
        return {key(name): float(value) for name, value in answers.items() if value is not None}

    for engine in engines:
        assert all(known(decide(each), key) == known(engine(each)) for each in checked), f"{name}: the engines disagree"
    ours, *others = (each_ms(each, batches) for each in (decide, *engines))
    cells = [f"{each:.2f}" for each in others] + [""] * (2 - len(others))
    print(f"| {name} | {ours:.3f} | {' | '.join(cells)} | {min(others) / ours:.1f}x |")


def one_situation(folder):
    print("| a dict against | Advisee, ms | Zen, ms | CLIPS, ms | lead |")
    rules, goods = workloads.applicants_policy(1500, seed=7)
    text, zen = "".join(f"{each[0]}\n" for each in rules), peers.zen_engine(peers.zen_applicants(rules, goods))
    beside(
        "1,500 varied rules about a kind",
        folder / "a.advice",
        text,
        [zen],
        workloads.applicant,
        lambda name: "_".join(name.split()[-2:]),
    )
    for name, formulas, write in (
        ("1,000 rates, said as rules", False, workloads.rates_as_rules),
        ("1,000 rates, as a table", False, workloads.rates_as_table),
        ("1,000 rates, as a table with formulas", True, workloads.rates_as_table),
    ):
        rows = workloads.rate_table(1000, 7, formulas)
        beside(name, folder / "t.advice", write(rows), [peers.zen_engine(peers.zen_rates(rows))], workloads.parcel)
    for size in (100, 1000, 10_000):
        rules, inputs = workloads.layered_policy(size, seed=size)
        beside(
            f"{size:,} layered yes-or-no rules",
            folder / "p.prudens",
            as_prudens(rules),
            [peers.zen_engine(peers.zen_layers(rules)), peers.clips_layers(rules)],
            lambda rng, inputs=inputs: {each: rng.random() < 0.5 if rng.random() < 0.9 else None for each in inputs},
        )


def timed(imports, work, cache=None):
    """In a new process: the result, the CPU seconds after the imports and with them, and the peak megabytes."""
    code = f"{imports}\nstart = time.process_time()\nprint(json.dumps([{work}, time.process_time() - start]))"
    (result, seconds), whole, memory = script(code, cache)
    return result, f"{seconds:.2f} | {whole:.2f} | {memory:.0f}"


def opening(folder):
    print("\n| opening 10,000 rates and deciding once | s | with imports, s | MB |")
    rows = workloads.rate_table(10_000, 7)
    parcel = next(
        filter(peers.zen_engine(peers.zen_rates(rows)), (workloads.parcel(random.Random(i)) for i in range(99)))
    )
    (table := folder / "rates.advice").write_text(workloads.rates_as_table(rows))
    (graph := folder / "rates.json").write_text(peers.zen_rates(rows))
    ours = "from advisee.grammar import load_policy", f"load_policy({str(table)!r}).decide({parcel})['fee']", folder
    (small := folder / "small.advice").write_text(workloads.rates_as_table(rows[:2]))
    advisee("infer", small, "It is noon.", cache=folder)  # The parser's own tables are built once for each user.
    found = {
        "Advisee, the first time": timed(*ours),
        "Advisee, again": timed(*ours),
        "Zen": timed("import peers, zen", f"peers.zen_engine(open({str(graph)!r}).read())({parcel})['fee']"),
    }
    assert len({fee for fee, _ in found.values()}) == 1
    print(*(f"| {name} | {figures} |" for name, (_, figures) in found.items()), sep="\n")


def access_control(folder):
    print("\n| access control | s | with imports, s | MB |")
    for count in (10_000, 100_000):
        rules, _ = workloads.access_control(count, 7)
        (file := folder / "access.prudens").write_text(
            as_prudens([(f"r{i}", [b], h) for i, (h, b) in enumerate(rules)])
        )
        given = f"import peers, workloads; rules, facts = workloads.access_control({count}, 7)\n"
        found = {
            "Advisee": timed(
                given + "from advisee.grammar import load_policy, parse_context",
                f"len(load_policy({str(file)!r}).infer(parse_context('; '.join(facts))).literals)",
            ),
            "clingo": timed(given + "import clingo", "peers.clingo_access(rules, facts)"),
            "CLIPS": timed(given + "import clips", "peers.clips_access(rules, facts)"),
        }
        assert len({atoms for atoms, _ in found.values()}) == 1
        print(*(f"| {count:,} facts, {name} | {figures} |" for name, (_, figures) in found.items()), sep="\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        # A child's peak memory starts from its parent's, so these come first.
        access_control(Path(name))
        opening(Path(name))
        print()
        one_situation(Path(name))
