"""The states of one question, and the moves between them."""

import time
from typing import NamedTuple

from ..description import Describer, Description, Settings
from .learner import OperatorChoice, OperatorLearner
from .state import State, Wish, content, reward
from .state_operators import BLANK, PLACES, START, StateOperator

TRIES = 6
"""How many operators a request may use up in finding one that obliges."""
KEPT_BOXES = 2_000_000


class Response(NamedTuple):
    description: Description | None
    """None once it has made room for later ones. Going back then works it out again."""
    settings: Settings
    operator: str
    parent: int | None


def _obliges(before: Description, after: Description, request: Wish) -> bool:
    """Whether a description is new, and not plainly a step the wrong way."""
    if not after.lines or content(after) == content(before):
        return False
    return _detail(after) <= _detail(before) if request == "m" else _detail(after) >= _detail(before)


def _detail(description: Description) -> tuple[bool, int]:
    """Numbers are more detail than any count of words."""
    terms = [term for line in description.lines for term in line.terms]
    return any(term.numeric for term in terms), len(terms)


class Conversation:
    def __init__(self, describer: Describer, first: Description) -> None:
        self._describer = describer
        self.answers = [Response(first, first.settings, START.name, None)]
        self.place, self.description = 0, first
        self._waiting: tuple[OperatorLearner, OperatorChoice, State] | None = None

    def adjust(self, learner: OperatorLearner, request: Wish) -> bool:
        """Answer "more abstract" or "less abstract". Returns whether the description changed."""
        insisting = self._waiting is not None and self._waiting[1].more == (request == "m")
        self.hear(request)
        before, deadline = self.description, time.monotonic() + self._describer.seconds
        choice = learner.choose(State.of(before), request)
        if learner.rule == "bandit":  # The blank operator only reshuffles, and throws proofs away.
            choice = choice._replace(ranking=choice.ranking[choice.ranking != PLACES[BLANK]])
        wording = "words" if request == "m" else "numbers"
        for tries in range(TRIES):
            # The simulated user never wants two steps the same way. A person who does should get to words or numbers.
            if (insisting or tries) and learner.rule == "bandit" and before.settings.wording != wording:
                choice = choice.preferring(f"use {wording}")
            after = learner.apply(choice.operator, self._describer, before, resume=request == "l" and not tries)
            if _obliges(before, after, request):
                self._move(after, choice.operator.name)
                self._waiting = learner, choice, State.of(after)
                return True
            # The user would only have asked again.
            learner.learn(choice, State.of(after), reward(request, request))
            if after.partition.count > before.partition.count and content(after) == content(before):
                self._move(before := after, choice.operator.name)  # Keep what was proved.
            choice = choice.next_best()
            if time.monotonic() > deadline:
                break
        return False

    def apply(self, learner: OperatorLearner, operator: StateOperator) -> None:
        """Apply an operator of the user's choice."""
        self.hear("u")
        self._move(learner.apply(operator, self._describer, self.description, resume=False), operator.name)

    def change(self, settings: Settings, why: str, *, resume: bool = False) -> None:
        self.hear("u")
        self._move(self._describer.again(self.description, settings, resume=resume), why)

    def travel(self, place: int) -> None:
        self.hear("u")
        answer = self.answers[place]
        self.description = answer.description or self._describer.ask(self.description.question, answer.settings)
        self.place = place

    def hear(self, request: Wish) -> None:
        """Reward the last choice by what the user says next."""
        waiting, self._waiting = self._waiting, None
        if waiting:
            learner, choice, after = waiting
            learner.learn(choice, after, reward("m" if choice.more else "l", request))

    def _move(self, description: Description, operator: str) -> None:
        self.answers.append(Response(description, description.settings, operator, self.place))
        self.place, self.description = len(self.answers) - 1, description
        kept = {}
        for place, answer in reversed(list(enumerate(self.answers))):
            if answer.description:
                kept[id(answer.description.partition)] = answer.description.partition.count
                if sum(kept.values()) > KEPT_BOXES:
                    self.answers[place] = answer._replace(description=None)
