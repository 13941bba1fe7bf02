"""A dialogue on a policy, as a page shows it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from ...grammar.lexicon.tokens import sentences, tidy
from ...grammar.meaning.openings import without_label, without_opening
from ...grammar.meaning.reader import read_sentence
from ...grammar.meaning.requests import read_request
from ...grammar.write.writer import paraphrase
from ...kb.engine.debate import Debate, Fate
from ...kb.errors import AdviseeError
from ...kb.logic.expressions import valued
from ...kb.logic.rules import Rule
from ...kb.support.graphs import components
from ..policy import asking, valuing
from ..policy.turn import Turn
from ..replies.argument_graph import Graph
from ..replies.figures import Figures
from ..replies.inquiry import Inquiry
from ..store import version_name
from .shown import ArguedRule, Argument, Mark, ShownEdge, ShownNode

MAX_EXPLAINED = 200
"""How many of an argument's rules come with what became of them, in words."""

_MARKS: dict[Fate, Mark] = {
    Fate.ACCEPTED: "fired",
    Fate.UNRESOLVED: "open",
    Fate.DOUBTED: "open",
    Fate.DEFEATED: "lost",
    Fate.OVERRULED: "lost",
    Fate.EXCEPTED: "lost",
}
_STRENGTH = ("lost", "open", "fired")


def argument(inquiry: Inquiry, lines: list[str]) -> Argument:
    tell, marks, document = asking.explainer(inquiry), marks_of(inquiry), inquiry.document
    goals = asking.goals_of(inquiry)
    if inquiry.quantity is not None:
        quantity = valuing.quantity_asked(inquiry, Figures(tell))
        goals = [each for each in goals if each.test and each.arguments[0] == quantity]
        lines = lines or Figures(tell).why(quantity) or Figures(tell).why_unknown(quantity)
    graph = Graph(tell, goals)
    kept = _contest(graph, marks, len(goals))
    nodes = [ShownNode(*node) for node in graph.nodes if node.id in kept]
    drawn = [int(node.rule) for node in nodes if node.rule]
    numbers = list(dict.fromkeys([*drawn, *sorted(marks, key=lambda number: _STRENGTH.index(marks[number]))]))
    rules = [
        ArguedRule(number, document.pieces[number].text, tell.fate_of(str(number)) if place < MAX_EXPLAINED else [])
        for place, number in enumerate(numbers)
    ]
    edges = [ShownEdge(*edge) for edge in graph.edges if kept.issuperset(edge[:2])]
    ids = [node.id for node in graph.nodes[: len(goals)]]
    return Argument(lines, nodes, edges, marks, ids, rules, version_name(document.text, document))


def marks_of(inquiry: Inquiry) -> dict[int, Mark]:
    marks: dict[int, Mark] = {}
    for rule in inquiry.debate.instance.rules:
        mark = _MARKS.get(inquiry.debate.outcome(rule).fate) if rule.name else None
        if mark == "fired" and _lacks_value(inquiry.debate, rule):
            mark = "open"
        # Advice with several branches or instances fired if any of them did.
        if mark and _STRENGTH.index(mark) >= _STRENGTH.index(marks.get(int(rule.name), mark)):
            marks[int(rule.name)] = mark
    return marks


def _lacks_value(debate: Debate, rule: Rule) -> bool:
    """Whether the rule gives a formula, or a change to a value, that cannot be worked out yet."""
    working = debate.workings.get(quantity) if (quantity := valued(rule.head)) is not None else None
    if working is None:
        return False
    return all(each.after is None for each in working.changes if each.literal == rule.head) and working.value is None


def reading(turn: Turn, typed: str) -> str:
    """The read-back of the sentence that is being typed, or nothing while it has no single reading."""
    text = without_opening(without_label(([*sentences(tidy(typed))] or [""])[-1])[0])[0]
    if len(text.split()) > 2 and not read_request(text):
        with suppress(AdviseeError):
            meaning = read_sentence(text, turn.hints)
            return f"{type(meaning).__name__}: {paraphrase(meaning)}"
    return ""


def continuations(phrases: Sequence[str], typed: str) -> list[tuple[str, int]]:
    """The phrases that go on from the last words typed, each with how many characters it replaces."""
    for start in [word.start() for word in re.finditer(r"\S+", typed)][-8:]:
        begun = typed[start:]
        matching = [each for each in phrases if each.lower().startswith(begun.lower()) and len(each) > len(begun)]
        if matching:
            return [(begun + each[len(begun) :], len(begun)) for each in matching]
    return []


def _contest(graph: Graph, marks: dict[int, Mark], goals: int) -> set[str]:
    """The graph without the rules that do not apply, where another rule argues for the same conclusion."""
    idle = {node.id for node in graph.nodes if node.rule and int(node.rule) not in marks}
    argued = {edge.target for edge in graph.edges if edge.kind == "support" and edge.source not in idle}
    dropped = {edge.source for edge in graph.edges if edge.kind == "support" and edge.target in argued} & idle
    neighbours = defaultdict(list)
    for source, target, _ in graph.edges:
        if source not in dropped and target not in dropped:
            neighbours[source].append(target)
            neighbours[target].append(source)
    return set().union(*components([node.id for node in graph.nodes[:goals]], neighbours.__getitem__))
