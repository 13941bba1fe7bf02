"""The argument graph of an answer, as data and as Graphviz DOT."""

from collections.abc import Sequence
from typing import NamedTuple

from ...kb.engine.debate import Fate
from ...kb.engine.valuation import Working
from ...kb.logic.expressions import ADJUSTMENT, VALUE, leaves, operator_of
from ...kb.logic.rules import Literal, Rule, measure
from .explanations import Explainer
from .inquiry import is_obvious

MAX_NODES = 400
_STATUS = {Fate.ACCEPTED: "in", Fate.UNMET: "open", Fate.UNRESOLVED: "open", Fate.DOUBTED: "open"}


class Vertex(NamedTuple):
    id: str
    label: str
    kind: str
    """fact, conclusion or rule."""
    status: str
    """in, out or open."""
    rule: str = ""


class Edge(NamedTuple):
    source: str
    target: str
    kind: str
    """support or attack."""


class Graph:
    def __init__(self, explainer: Explainer, goals: Sequence[Literal]) -> None:
        self.explainer, self.debate = explainer, explainer.debate
        self._nodes: dict[Literal | Rule, Vertex] = {}
        self._edges: dict[Edge, None] = {}
        self._todo: list[Literal] = []
        for goal in goals:
            self._literal(goal)
        while self._todo and len(self._nodes) < MAX_NODES:
            self._expand(self._todo.pop(0), goals)
        self.nodes, self.edges = list(self._nodes.values()), list(self._edges)

    def dot(self) -> str:
        colours = {"in": "darkgreen", "out": "firebrick", "open": "gray50"}
        shapes = {"fact": "box", "conclusion": "box, style=rounded", "rule": "ellipse"}
        lines = ["digraph argument {", "  rankdir=BT;"]
        for node in self.nodes:
            label = node.label.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
            lines.append(f'  {node.id} [label="{label}", shape={shapes[node.kind]}, color={colours[node.status]}];')
        styles = {"attack": " [color=firebrick, style=dashed, arrowhead=tee]", "support": ""}
        lines += [f"  {edge.source} -> {edge.target}{styles[edge.kind]};" for edge in self.edges]
        return "\n".join([*lines, "}"])

    def _literal(self, literal: Literal) -> str:
        if literal not in self._nodes:
            debate = self.debate
            holds = debate.holds(literal)
            beaten = any(map(debate.holds, debate.instance.opponents(literal)))
            kind = "fact" if holds and debate.reached.get(literal) is None else "conclusion"
            label = self.explainer.reason(literal) if holds else self.explainer.say(literal)
            if holds and self._worked_out(literal):
                kind, label = "conclusion", self.explainer.say(literal)
            self._nodes[literal] = Vertex(
                f"n{len(self._nodes)}", label, kind, "in" if holds else "out" if beaten else "open"
            )
            self._todo.append(literal)
        return self._nodes[literal].id

    def _worked_out(self, literal: Literal) -> list[Working]:
        """The workings of the values that the literal gives or compares, unless those are facts."""
        workings = (self.debate.workings.get(leaf) for each in literal.quantities for leaf in leaves(each))
        return [each for each in workings if each and each.value and each.changes]

    def _expand_value(self, literal: Literal) -> None:
        """A value rests on the rules that set and adjust it, and a comparison rests on the values."""
        node = self._nodes[literal].id
        for leaf in (leaf for each in literal.quantities for leaf in leaves(each) if not operator_of(leaf)):
            working = self.debate.workings.get(leaf)
            known = (working and working.value) or next(iter(self.explainer.values.known.get(leaf, ())), None)
            if known and (value := measure(leaf, known)) != literal and self.debate.holds(value):
                self._link(self._literal(value), node, "support")
        for working in self._worked_out(literal):
            if not working.value or measure(working.quantity, working.value) != literal:
                continue
            for change in working.changes:
                rule = self.debate.reached.get(change.literal)
                if not (rule and rule.name and change.certain):
                    continue
                own = self._rule(rule, Fate.ACCEPTED, literal)
                for leaf in leaves(change.literal.arguments[1]):
                    if (read := working.read.get(leaf)) and not operator_of(leaf):
                        self._link(self._literal(measure(leaf, read)), own, "support")
                for counter in self.debate.counters(change.literal):
                    if counter.fate is Fate.DEFEATED:
                        self._link(own, self._rule(counter.rule, counter.fate), "attack")

    def _rule(self, rule: Rule, fate: Fate, gives: Literal | None = None) -> str:
        if rule not in self._nodes:
            label, status = f"rule {rule.name}" if rule.name else "by definition", _STATUS.get(fate, "out")
            node = self._nodes[rule] = Vertex(f"n{len(self._nodes)}", label, "rule", status, rule.name)
            self._link(node.id, self._literal(gives or rule.head), "support")
            for premise in rule.body:
                if not is_obvious(premise):
                    self._link(self._literal(premise), node.id, "support")
            for exception in rule.exceptions:
                for each in exception if all(map(self.debate.holds, exception)) else ():
                    self._link(self._literal(each), node.id, "attack")
        return self._nodes[rule].id

    def _expand(self, literal: Literal, goals: Sequence[Literal]) -> None:
        debate = self.debate
        crown = debate.reached.get(literal)
        if crown is None and debate.holds(literal) and self._worked_out(literal):
            return self._expand_value(literal)
        if literal.predicate in (VALUE, ADJUSTMENT) and literal not in goals:  # A beaten rule's figure.
            return None
        if crown is not None:
            own = [(crown, Fate.ACCEPTED)]
        elif literal in goals and not debate.holds(literal):
            own = [(each.rule._replace(head=literal), each.fate) for each in self.explainer.attempts(literal)]
        elif debate.holds(literal):
            own = []
        else:
            own = [(each, debate.outcome(each).fate) for each in debate.instance.concluding(literal) if each.name]
        for rule, fate in own:
            self._rule(rule, fate)
        for counter in debate.counters(literal):
            if crown and counter.fate is Fate.EXCEPTED and counter.rule.name == crown.name:
                continue  # The "otherwise" of the rule that fired.
            attacker = self._rule(counter.rule, counter.fate)
            for rule, _ in own:
                if not debate.instance.priorities.prefers(rule, counter.rule):
                    self._link(attacker, self._nodes[rule].id, "attack")
                if not debate.instance.priorities.prefers(counter.rule, rule):
                    self._link(self._nodes[rule].id, attacker, "attack")
        for opponent in debate.instance.opponents(literal):
            for rule, _ in own if debate.context.decides(opponent) else ():
                self._link(self._literal(opponent), self._nodes[rule].id, "attack")
        return None

    def _link(self, source: str, target: str, kind: str) -> None:
        self._edges[Edge(source, target, kind)] = None
