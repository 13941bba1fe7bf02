"""A dialogue on a policy, as a page shows it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice, takewhile

from ...grammar.files.document import Document
from ...grammar.files.situation import contradicts, read_facts, saved_form
from ...grammar.files.statements import Ranking
from ...grammar.lexicon.tokens import sentences, tidy
from ...grammar.meaning.meanings import Facts
from ...grammar.meaning.openings import without_label, without_opening
from ...grammar.meaning.reader import read_sentence
from ...grammar.meaning.requests import read_request
from ...grammar.write.phrasing import sentence
from ...grammar.write.speaker import Speaker
from ...grammar.write.writer import paraphrase, write_condition, write_facts
from ...kb.engine.debate import Fate
from ...kb.errors import AdviseeError
from ...kb.logic.context import Context
from ...kb.logic.predicates import kind_named
from ...kb.logic.rules import Literal, variables
from ...kb.support.graphs import components
from ..policy import asking
from ..policy.advising import rule_names
from ..policy.listing import rule_lines
from ..policy.turn import Turn
from ..replies.argument_graph import Graph
from ..replies.inquiry import Inquiry, is_obvious
from ..store import version_name
from .shown import Argument, Choice, Mark, Rules, ShownEdge, ShownNode, ShownRule, Switch

MAX_CONDITIONS = 40
"""How many of the conditions that the rules wait for are offered as switches."""

_MARKS: dict[Fate, Mark] = {
    Fate.ACCEPTED: "fired",
    Fate.UNRESOLVED: "open",
    Fate.DOUBTED: "open",
    Fate.DEFEATED: "lost",
    Fate.OVERRULED: "lost",
    Fate.EXCEPTED: "lost",
}
_STRENGTH = ("lost", "open", "fired")


def rules(document: Document) -> Rules:
    """By rank. A stated priority holds for its pair alone, so it is a note and moves nothing."""
    ranks = {rule.name: rule.rank or 0 for rule in document.policy.rules}
    shown = []
    for number in sorted(document.pieces, key=lambda number: -ranks.get(str(number), 0)):
        beaten = sorted(map(int, document.policy.priorities.losers.get(str(number), ())))
        notes = ["locked"] * (number in document.locked) + [f"beats {rule_names(beaten)}"] * bool(beaten)
        shown.append(ShownRule(number, document.pieces[number].text, notes))
    ranked = {document.lines[index].strip() for index, each in document.statements if isinstance(each, Ranking)}
    others = [line for line in rule_lines(document)[len(shown) :] if line not in ranked]
    return Rules(version_name(document.text, document), shown, others)


def argument(inquiry: Inquiry, lines: list[str]) -> Argument:
    graph, debate = asking.graph_of(inquiry), inquiry.debate
    marks: dict[int, Mark] = {}
    for rule in debate.instance.rules:
        mark = _MARKS.get(debate.outcome(rule).fate) if rule.name else None
        # Advice with several branches or instances fired if any of them did.
        if mark and _STRENGTH.index(mark) >= _STRENGTH.index(marks.get(int(rule.name), mark)):
            marks[int(rule.name)] = mark
    kept = _contest(graph, marks, len(asking.goals_of(inquiry)))
    nodes = [ShownNode(*node) for node in graph.nodes if node.id in kept]
    return Argument(lines, nodes, [ShownEdge(*edge) for edge in graph.edges if kept.issuperset(edge[:2])], marks)


def switches(turn: Turn, known: Context) -> list[Switch]:
    """The facts of the situation, those that were switched off in it, and the conditions that the rules wait for."""
    document, stated = turn.document, turn.situation.literals
    since_new = takewhile(lambda step: not _starts_afresh(step.words), reversed(turn.memory.steps))
    told: dict[Literal, Facts] = {}
    for situation in reversed([turn.situation, *(step.situation for step in since_new)]):
        for facts in situation.statements:
            for literal in facts.literals:
                outdated = literal.test and literal not in stated and any(contradicts(literal, s) for s in stated)
                if not outdated and not is_obvious(literal):
                    told.setdefault(literal if literal.test else literal.atom, facts)
    standing = [each for facts in document.every(Facts) for each in facts.literals if not is_obvious(each)]
    covered = {document.wording.shortened(each).atom for each in (*told, *standing)}
    found = {each: facts for each, facts in _conditions(document).items() if each not in covered}
    # The order of the rules' conditions holds, so that a switch does not move when it is used.
    places = {each: place for place, each in enumerate(_conditions(document))}
    ordered = sorted((told | found).items(), key=lambda item: places.get(document.wording.shortened(item[0]), -1))
    shown = [_switch(literal, facts, stated, known) for literal, facts in ordered]
    kept = (sentence(clause, "") for clause in write_facts(standing, document.usage))
    return [*shown, *(Switch(text, note="standing") for text in kept)]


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


def _starts_afresh(words: str) -> bool:
    request = read_request(words)
    return bool(request and request.name in ("new_situation", "forget_all"))


@lru_cache(maxsize=8)
def _conditions(document: Document) -> dict[Literal, Facts]:
    """What the rules ask about and never conclude, where a plain yes or no settles it."""
    rules = [rule for rule in document.policy.rules if rule.name]
    concluded = {rule.head.atom for rule in document.policy.rules}

    def offered() -> Iterator[tuple[Literal, Facts]]:
        seen = set(concluded)
        for rule, part in ((each, part) for each in rules for part in (each.body, *each.exceptions)):
            for atom in (each.atom for each in part if not each.test and not is_obvious(each)):
                free = variables(atom.arguments)
                if atom not in seen and not free:
                    yield atom, Facts((), usage=document.usage)
                elif free and not kind_named(atom) and set(free).isdisjoint(variables(rule.head.arguments)):
                    # "I am in a meeting" is two literals about some meeting, and a fact names one.
                    kinds = [each for each in part if kind_named(each) and each.arguments[0] in free]
                    with suppress(AdviseeError):
                        facts = read_facts(write_condition([(atom, *kinds)], Speaker(document.usage)))
                        yield facts.literals[0], facts
                seen.add(atom)

    return dict(islice(offered(), MAX_CONDITIONS))


def _switch(literal: Literal, facts: Facts, stated: list[Literal], known: Context) -> Switch:
    def words(each: Literal) -> str:
        said = saved_form(Facts((each,), usage=facts.usage))[0]
        return said if said.startswith("I ") or said[1:2].isupper() else _uncapitalised(said, each, facts)

    held = literal if literal in stated else -literal if -literal in stated else None
    choices = [Choice("yes", f"Actually, {words(literal)}", held == literal)]
    choices += [] if literal.test else [Choice("no", f"Actually, {words(-literal)}", held == -literal)]
    choices += [Choice("unknown", f"Forget that {words(held or literal)}", held is None)]
    note = (
        ""
        if held
        else {True: "follows from the rest", False: "ruled out by the rest", None: ""}[known.decides(literal)]
    )
    return Switch(sentence(words(literal).removesuffix("."), ""), choices, note)


def _uncapitalised(said: str, literal: Literal, facts: Facts) -> str:
    """As it would stand inside a sentence, where only a name keeps its capital."""
    clause = Speaker(facts.usage).clause(literal)
    return clause[:1] + said[1:] if clause[:1].lower() == said[:1].lower() else said
