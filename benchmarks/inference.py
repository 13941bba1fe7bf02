"""One situation at a time, beside Zen and CLIPS; then other shapes of policy, loading, and start-up.

pip install ".[peers]" && python benchmarks/inference.py
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

import clips
import zen
from timing import as_english, as_prudens, cpu, in_english, wall
from workloads import contexts, layered_policy

from advisee.dialogue import Assistant
from advisee.grammar import load_policy, parse_context
from advisee.grammar.prudens import read_policy


def zen_engine(rules):
    """One expression for each conclusion, strongest rule first."""
    by_atom = defaultdict(list)
    for _, body, head in rules:
        tests = [
            f"{'$.' * (each.lstrip('-')[0] == 'y')}{each.lstrip('-')} == {str(each[0] != '-').lower()}" for each in body
        ]
        by_atom[head.lstrip("-")].append(f"({' and '.join(tests)}) ? {str(head[0] != '-').lower()} : ")
    expressions = [
        {"id": atom, "key": atom, "value": "".join(reversed(cases)) + "null"} for atom, cases in by_atom.items()
    ]
    tables = [
        {"id": "in", "type": "inputNode", "name": "in"},
        {"id": "rules", "type": "expressionNode", "name": "rules", "content": {"expressions": expressions}},
        {"id": "out", "type": "outputNode", "name": "out"},
    ]
    edges = [{"id": "a", "sourceId": "in", "targetId": "rules"}, {"id": "b", "sourceId": "rules", "targetId": "out"}]
    decision = zen.ZenEngine().create_decision(json.dumps({"nodes": tables, "edges": edges}))

    def answer(values):
        found = decision.evaluate(values)["result"]
        return {atom if value else "-" + atom for atom, value in found.items() if value is not None}

    return answer


def clips_engine(rules):
    """Earlier layers first and, within one conclusion, later rules first; the first to fire settles it."""
    environment, place = clips.Environment(), defaultdict(int)
    environment.build('(defglobal ?*found* = "")')
    for name, body, head in rules:
        atom = head.lstrip("-")
        place[atom] += 1
        tests = " ".join(f"({each.lstrip('-')} {'no' if each[0] == '-' else 'yes'})" for each in body)
        salience = place[atom] - 100 * int(atom[1])
        conclusion = f"({atom} {'no' if head[0] == '-' else 'yes'})"
        action = f'(assert {conclusion}) (bind ?*found* (str-cat ?*found* " {head}"))'
        environment.build(f"(defrule {name} (declare (salience {salience})) {tests} (not ({atom} ?)) => {action})")

    def answer(facts):
        environment.reset()
        environment.eval(facts)
        environment.run()
        return set(environment.eval("?*found*").split())

    return answer


def each_ms(answer, situations):
    return 1000 * cpu(lambda: [answer(each) for each in situations]) / len(situations)


def beside_peers(size):
    rules, inputs = layered_policy(size, seed=size)
    situations = contexts(inputs, 100, seed=1)
    policy = read_policy(as_prudens(rules))
    engines = {
        "Advisee": (
            lambda context: {str(each) for each in policy.infer(context).conclusions},
            [parse_context("; ".join(each)) for each in situations],
        ),
        "Zen": (zen_engine(rules), [{each.lstrip("-"): each[0] != "-" for each in facts} for facts in situations]),
        "CLIPS": (
            clips_engine(rules),
            [
                "(assert "
                + " ".join(f"({each.lstrip('-')} {'no' if each[0] == '-' else 'yes'})" for each in facts)
                + ")"
                for facts in situations
            ],
        ),
    }
    first = cpu(lambda: [policy.infer(), policy.infer()], 1)
    answers = [[answer(each) for each in given] for answer, given in engines.values()]
    assert answers[0] == answers[1] == answers[2], "the engines disagree"
    ours, *peers = (each_ms(*engine) for engine in engines.values())
    print(f"| {size:,} | {ours:.3f} | {peers[0]:.3f} | {peers[1]:.3f} | {min(peers) / ours:.1f}x | {first:.2f} |")


def shape(name, policy, answer, situations):
    first = cpu(lambda: [answer(policy, each) for each in situations[:12]], 1)
    print(f"| {name} | {each_ms(lambda each: answer(policy, each), situations):.3f} | {first:.2f} |")


def other_shapes(folder):
    rng = random.Random(5)
    rules, inputs = layered_policy(1000, seed=7)
    situations = contexts(inputs, 30, seed=2)
    literal = [parse_context("; ".join(each)) for each in situations]
    heads = sorted({head for _, _, head in rules})
    back = [(f"b{i}", (rng.choice(heads), rng.choice(inputs)), rng.choice(heads)) for i in range(100)]
    shape(
        "1,100 rules, 100 of them closing cycles",
        read_policy(as_prudens(rules + back)),
        lambda p, c: p.infer(c).conclusions,
        literal,
    )
    flat = [(f"r{i}", rng.sample(inputs, 4), "-h"[i % 2 :]) for i in range(5000)]
    shape("5,000 rules on one conclusion", read_policy(as_prudens(flat)), lambda p, c: p.infer(c).conclusions, literal)

    (folder / "p.advice").write_text(as_english(rules))
    values = [
        {f"sensor {each.lstrip('-')[1:]} active": each[0] != "-" for each in facts}
        for facts in contexts(inputs, 30, 2, known=1)
    ]
    shape("1,000 English rules, a dict", load_policy(folder / "p.advice"), lambda p, v: p.decide(v), values)
    said = [parse_context(". ".join(map(in_english, each))) for each in situations]
    shape(
        "1,000 English rules, English facts",
        load_policy(folder / "p.advice"),
        lambda p, c: p.infer(c).conclusions,
        said,
    )

    def test():
        return f"gauge {rng.randrange(20)} is {rng.choice(['above', 'below'])} {rng.randrange(1000) / 10}"

    (folder / "n.advice").write_text(
        "".join(
            f"{['Open', 'Do not open'][i % 2]} valve {i // 10} if {test()} and {test().replace('gauge', 'meter')}.\n"
            for i in range(1000)
        )
    )
    readings = [
        {f"{kind} {i}": rng.randrange(10000) / 100 for kind in ("gauge", "meter") for i in range(20)} for _ in range(30)
    ]
    shape(
        "1,000 rules on 40 decimal quantities, a dict",
        load_policy(folder / "n.advice"),
        lambda p, v: p.decide(v),
        readings,
    )

    policy = read_policy(
        "@KnowledgeBase a :: calls(X, Y), friend(Y, X) implies ring(Y, X);"
        "b :: calls(X, Y), busy(Y) implies -ring(Y, X);"
        "c :: calls(X, Y), boss(X) implies ring(Y, X); d :: ring(Y, X) implies disturbed(Y);"
    )
    for count in (10, 100_000):
        pairs = [(rng.randrange(count // 2), rng.randrange(count // 2)) for _ in range(count // 2)]
        facts = [f"calls(p{a}, p{b})" for a, b in pairs] + [f"friend(p{b}, p{a})" for a, b in pairs[: count * 3 // 10]]
        facts += [
            f"{kind}(p{i})"
            for kind, start in (("busy", 0), ("boss", count // 20))
            for i in range(start, start + count // 10)
        ]
        context = parse_context("; ".join(facts))
        seconds = cpu(lambda c=context: policy.infer(c), 20 if count < 100 else 1)
        print(f"| 4 rules with variables, {count:,} facts | {1000 * seconds:,.1f} | |")


def loading(folder):
    rng = random.Random(3)
    for size in (1000, 10_000, 100_000):
        layered, inputs = layered_policy(size, seed=3)
        flat = [(f"r{i}", rng.sample(inputs, 4), "-h"[i % 2 :]) for i in range(size)]
        context, row = parse_context("; ".join(contexts(inputs, 1, seed=4)[0])), []
        for rules in (layered, flat):
            (folder / "p.prudens").write_text(as_prudens(rules))
            row.append(cpu(lambda c=context: load_policy(folder / "p.prudens").solve(c), 1))
        print(f"| {size:,} | {row[0]:.2f} | {row[1]:.2f} |")


def advice_then_answer(folder):
    for size in (1000, 10_000):
        rules, inputs = layered_policy(size, seed=3)
        (file := folder / f"{size}.advice").write_text(as_english(rules))
        assistant, sensors = Assistant(file), iter(range(40))
        assistant.say(". ".join(map(in_english, contexts(inputs, 1, seed=4)[0])))

        def turn(say=assistant.say, sensors=sensors):
            assert not say(f"Valve y0_1 is open if sensor {next(sensors)} is active.").refused
            assert say("Is valve y2_1 open?").answer

        turn()
        print(f"| {size:,} | {1000 * cpu(turn, 3):.0f} |")


def start_up(folder):
    (folder / "p.prudens").write_text("@KnowledgeBase r :: call implies ring;")
    (folder / "p.advice").write_text("Ring if my boss calls.")
    command = Path(sys.executable).with_name("advisee")
    for name, arguments in {
        "import clingo, lark, rich": [sys.executable, "-c", "import clingo, lark, rich"],
        "advisee infer, Prudens": [command, "infer", folder / "p.prudens", "call"],
        "advisee infer, English": [command, "infer", folder / "p.advice", "My boss is calling."],
    }.items():
        run = partial(subprocess.run, arguments, check=True, capture_output=True)
        print(f"| {name} | {min(wall(run) for _ in range(9)):.3f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        print("| rules | Advisee, ms | Zen, ms | CLIPS, ms | lead | compiling, s |")
        for size in (100, 1000, 10_000):
            beside_peers(size)
        print("\n| shape | ms for a situation | first 12 calls, s |")
        other_shapes(Path(name))
        print("\n| rules | load and solve, layered, s | on one conclusion, s |")
        loading(Path(name))
        print("\n| rules | advice and then an answer in the dialogue, ms |")
        advice_then_answer(Path(name))
        print("\n| start-up | s |")
        start_up(Path(name))
