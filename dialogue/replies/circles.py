"""Priorities that go round in a circle, so that none of the rules in it wins."""

from ...grammar.write.phrasing import by_name, listed, sentence
from ...kb.engine.debate import Fate
from ...kb.logic.rules import Literal, Rule
from .explanations import Explainer

CIRCLE = "Nothing resolves the conflict between"


def circle_lines(tell: Explainer, literal: Literal) -> list[str]:
    """A heading, the cause and a remedy, which are the same from whichever of its conclusions the circle is found."""
    circle = next(filter(None, (_circle(tell, each) for each in tell.debate.instance.concluding(literal))), [])
    if not circle:
        return []
    steps = [
        f"rule {winner.name} beats rule {loser.name} ({tell.priority(winner, loser)})"
        for winner, loser in zip(circle, [*circle[1:], circle[0]], strict=True)
    ]
    names = sorted({each.name for each in circle}, key=lambda name: (len(name), name))
    return [
        f"{CIRCLE} {by_name('rule', names)}, whose priorities form a circle.",
        sentence(listed(steps)),
        f'Let one of them beat all its rivals, as with "Rule {circle[0].name} beats rule {circle[-1].name}."',
    ]


def _circle(tell: Explainer, rule: Rule) -> list[Rule]:
    """Each beats the next, and the last beats the first, which has the lowest number."""
    path = []
    while rule not in path:
        path.append(rule)
        outcome = tell.debate.outcome(rule)
        rival = outcome.rival
        if outcome.fate is not Fate.UNRESOLVED or not rival or not tell.policy.priorities.prefers(rival, rule):
            return []
        rule = rival
    circle = path[path.index(rule) :][::-1]
    first = min(range(len(circle)), key=lambda at: (len(circle[at].name), circle[at].name))
    return circle[first:] + circle[:first]
