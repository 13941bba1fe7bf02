"""The workloads for other engines, each put as its own manual advises. Every function takes the same raw input."""

import json
import re
from collections import defaultdict


def zen_graph(node):
    nodes = [{"id": "in", "type": "inputNode", "name": "in"}, node, {"id": "out", "type": "outputNode", "name": "out"}]
    edges = [{"id": "a", "sourceId": "in", "targetId": "rules"}, {"id": "b", "sourceId": "rules", "targetId": "out"}]
    return json.dumps({"nodes": nodes, "edges": edges})


def zen_engine(graph):
    """Compiled once, as Zen advises for a decision that is evaluated often."""
    import zen

    decision = zen.ZenEngine().create_decision(zen.ZenDecisionContent(graph))
    return lambda values: decision.evaluate(values)["result"]


def zen_expressions(cases):
    """From (conclusion, test, value), weakest first: one expression for each conclusion, strongest rule first."""
    by_key = defaultdict(list)
    for key, test, value in cases:
        by_key[key].append(f"({test}) ? {str(value).lower()} : ")
    expressions = [{"id": key, "key": key, "value": "".join(reversed(own)) + "null"} for key, own in by_key.items()]
    return zen_graph(
        {"id": "rules", "type": "expressionNode", "name": "rules", "content": {"expressions": expressions}}
    )


def zen_layers(rules):
    def test(literal):
        name = literal.lstrip("-")
        return f"{'$.' if name[0] == 'y' else ''}{name} == {str(literal[0] != '-').lower()}"

    return zen_expressions((head.lstrip("-"), " and ".join(map(test, body)), head[0] != "-") for _, body, head in rules)


def zen_applicants(rules, goods):
    in_order = sorted(rules, key=lambda rule: goods.index(rule[1]))
    return zen_expressions((good.replace(" ", "_"), test, value) for _, good, value, test in in_order)


def zen_rates(rows):
    """A decision table in which the first row that matches wins."""
    fields = ["zone", "service", "insured", "weight", "price", "distance"]
    rules = [
        {"_id": str(place), "fee": f"{base} + {percent} * price / 100" if percent else str(base)}
        | {name: "" if cell is None else json.dumps(cell) for name, cell in zip(fields, cells, strict=False)}
        | {name: f"[{low}..{high}]" for name, (low, high) in spans.items()}
        for place, (*cells, spans, base, percent) in enumerate(rows)
    ]
    content = {
        "hitPolicy": "first",
        "inputs": [{"id": name, "name": name, "field": name} for name in fields],
        "outputs": [{"id": "fee", "name": "fee", "field": "fee"}],
        "rules": rules,
    }
    return zen_graph({"id": "rules", "type": "decisionTableNode", "name": "rules", "content": content})


def clips_layers(rules):
    """Earlier layers first and, within one conclusion, later rules first; the first to fire settles it."""
    import clips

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

    def answer(values):
        environment.reset()
        facts = (f"({name} {'yes' if value else 'no'})" for name, value in values.items() if value is not None)
        environment.eval(f"(assert {' '.join(facts)})")
        environment.run()
        return {each.lstrip("-"): each[0] != "-" for each in environment.eval("?*found*").split()}

    return answer


def clingo_access(rules, facts):
    """How many atoms hold, with each read into Python."""
    import clingo

    solver = clingo.Control()
    solver.add("".join(f"{head} :- {body}." for head, body in rules) + ".".join(facts) + ".")
    solver.ground()
    with solver.solve(yield_=True) as models:
        return len(list(next(iter(models)).symbols(atoms=True)))


def clips_access(rules, facts):
    import clips

    def patterns(text):
        return re.sub(r"\b([A-Z])\b", r"?\1", re.sub(r"(\w+)\((\w+),(\w+)\),?", r"(\1 \2 \3)", text))

    environment = clips.Environment()
    for place, (head, body) in enumerate(rules):
        environment.build(f"(defrule r{place} {patterns(body)} => (assert {patterns(head)}))")
    environment.build(f"(deffacts given {patterns(' '.join(facts))})")
    environment.reset()
    environment.run()
    return len(list(environment.facts()))
