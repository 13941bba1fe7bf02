"""A dialogue on a policy, as a page shows it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice, takewhile

from ..grammar.english.answers import Inquiry, is_obvious
from ..grammar.english.document import Document
from ..grammar.english.meaning import Facts
from ..grammar.english.reader import read_sentence
from ..grammar.english.requests import read_request, without_label, without_opening
from ..grammar.english.situation import contradicts, saved_form
from ..grammar.english.speaker import Speaker
from ..grammar.english.statements import Ranking
from ..grammar.english.tokens import sentences, tidy
from ..grammar.english.writer import paraphrase, write_facts
from ..grammar.phrasing import sentence
from ..kb.debate import Fate
from ..kb.errors import AdviseeError
from ..kb.rules import Literal, variables
from . import asking
from .advising import rule_names
from .listing import rule_lines
from .shown import Argument, Choice, Mark, Rules, ShownEdge, ShownNode, ShownRule, Switch, version_name
from .turn import Turn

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
    return Rules(version_name(document.text), shown, others)


def argument(inquiry: Inquiry, lines: list[str]) -> Argument:
    graph, debate = asking.graph_of(inquiry), inquiry.debate
    marks: dict[int, Mark] = {}
    for rule in debate.instance.rules:
        if rule.name and (mark := _MARKS.get(debate.outcome(rule).fate)):
            # Advice with several branches or instances fired if any of them did.
            marks[int(rule.name)] = max(mark, marks.get(int(rule.name), mark), key=_STRENGTH.index)
    return Argument(
        lines, [ShownNode(*node) for node in graph.nodes], [ShownEdge(*edge) for edge in graph.edges], marks
    )


def switches(turn: Turn) -> list[Switch]:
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
    found = {each: Facts((), usage=document.usage) for each in _conditions(document) if each not in covered}
    # The order of the rules' conditions holds, so that a switch does not move when it is used.
    places = {each: place for place, each in enumerate(_conditions(document))}
    ordered = sorted((told | found).items(), key=lambda item: places.get(document.wording.shortened(item[0]), -1))
    shown = [_switch(literal, facts, stated) for literal, facts in ordered]
    kept = (sentence(clause) for clause in write_facts(standing, document.usage))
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


def _starts_afresh(words: str) -> bool:
    request = read_request(words)
    return bool(request and request.name in ("new_situation", "forget_all"))


@lru_cache(maxsize=8)
def _conditions(document: Document) -> list[Literal]:
    """What the rules ask about and never conclude, where a plain yes or no settles it."""
    rules = [rule for rule in document.policy.rules if rule.name]
    concluded = {rule.head.atom for rule in document.policy.rules}

    def offered() -> Iterator[Literal]:
        for atom in dict.fromkeys(each.atom for rule in rules for each in rule.literals()):
            if not (atom in concluded or atom.test or variables(atom.arguments) or is_obvious(atom)):
                yield atom

    return list(islice(offered(), MAX_CONDITIONS))


def _switch(literal: Literal, facts: Facts, stated: list[Literal]) -> Switch:
    def words(each: Literal) -> str:
        said = saved_form(Facts((each,), usage=facts.usage))[0]
        return said if said.startswith("I ") or said[1:2].isupper() else _uncapitalised(said, each, facts)

    held = literal if literal in stated else -literal if -literal in stated else None
    choices = [Choice("yes", f"Actually, {words(literal)}", held == literal)]
    choices += [] if literal.test else [Choice("no", f"Actually, {words(-literal)}", held == -literal)]
    choices += [Choice("unknown", f"Forget that {words(held or literal)}", held is None)]
    return Switch(sentence(words(literal), ""), choices)


def _uncapitalised(said: str, literal: Literal, facts: Facts) -> str:
    """As it would stand inside a sentence, where only a name keeps its capital."""
    clause = Speaker(facts.usage).clause(literal)
    return clause[:1] + said[1:] if clause[:1].lower() == said[:1].lower() else said
