"""Choosing an operator for a request, and learning from what the user says next."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from ...grammar.descriptions import phrase
from ..description import Describer, Description, Settings
from ..description.describer import one_thread
from .bandit import Bandit
from .history import History, Step, situation, upper_confidence
from .selectors import SELECTORS, Electorate, Votes, applicable
from .state import State, Wish
from .state_operators import OPERATORS, PLACES, START, StateOperator, find_operator

SelectionRule = Literal["bandit", "paper", "fixed", "random", "guided"]
RULES: tuple[SelectionRule, ...] = ("bandit", "paper", "fixed", "random", "guided")
"""The last is random among the operators that the bandit considers, which shows how much of its success is learned."""

_OPPOSED = {more: np.array([operator.opposes(more) for operator in OPERATORS]) for more in (False, True)}
_FIXED = {True: PLACES[find_operator("double epsilon")], False: PLACES[find_operator("halve epsilon")]}


class OperatorChoice(NamedTuple):
    state: State
    more: bool
    ranking: np.ndarray
    """The places of the operators, best first."""
    votes: Votes | None
    distribution: np.ndarray | None
    """D_samp, if the selectors voted."""

    @property
    def operator(self) -> StateOperator:
        return OPERATORS[self.ranking[0]]

    def preferring(self, change: str) -> "OperatorChoice":
        """The same choice, with the operators that make this change first."""
        lacking = [
            change not in OPERATORS[place].changes or OPERATORS[place].opposes(self.more) for place in self.ranking
        ]
        return self._replace(ranking=self.ranking[np.argsort(lacking, kind="stable")])

    def next_best(self) -> "OperatorChoice":
        return self._replace(ranking=self.ranking[1:])


class OperatorLearner:
    def __init__(self, rule: SelectionRule = "bandit", *, voting: bool = True, seed: int = 0) -> None:
        """With `voting`, the paper's selectors vote and learn even when another rule chooses."""
        self.rule, self._voting = rule, voting or rule == "paper"
        self.history = History()
        self.weights = np.ones(len(SELECTORS))
        self._electorate, self._bandit = Electorate(self.history), Bandit(self.history)
        self._random = np.random.default_rng(seed)

    @one_thread()
    def choose(self, state: State, request: Wish, *, exploring: bool = True) -> OperatorChoice:
        """Without `exploring`, a rule that learns takes what it expects to do best."""
        more = request == "m"
        votes = self._electorate.votes(state, more) if self._voting else None
        distribution = votes.combined(self.weights) if votes else None
        if self.rule == "paper" and distribution is not None:
            scores = upper_confidence(distribution, self.history.uses) if exploring else distribution
        elif self.rule == "bandit":
            expected, bonus = self._bandit.scores(state.fields, situation(state), more)
            scores = expected + exploring * bonus
        elif self.rule == "fixed":
            scores = np.eye(len(OPERATORS))[_FIXED[more]]
        else:
            scores = self._random.random(len(OPERATORS))
        if self.rule in ("bandit", "guided"):
            # Expert knowledge (B2): whoever asks for more detail is puzzled by fewer digits, whatever else improves.
            scores = np.where(applicable(state) & ~_OPPOSED[more], scores, -np.inf)
        return OperatorChoice(state, more, np.argsort(-scores, kind="stable"), votes, distribution)

    def apply(self, operator: StateOperator, describer: Describer, before: Description, resume: bool) -> Description:
        """The next description. An operator that does not apply leaves it as it is (Section 5)."""
        old = before.settings
        if operator == START:
            return describer.again(before, Settings(banned=old.banned), resume=False)
        settings = operator.adjusted(old)
        if operator.constraint and operator.aim:
            words = {phrase(word): word for word in (before.words if operator.constraint == "bar" else old.barred)}
            if not words:
                return before
            word = words[self.history.best_word(words, operator.constraint, operator.aim)]
            settings = replace(settings, barred=old.barred ^ {word})
        return describer.again(before, settings, resume=resume)

    def learn(self, choice: OperatorChoice, after: State, reward: int) -> None:
        """Take the reward of Table 2 for the step from `choice` to the state `after`. A 0 teaches nothing."""
        if reward:
            state, operator = choice.state, int(choice.ranking[0])
            changes = sorted(state.words - after.words), sorted(after.words - state.words)
            update = choice.votes.update(operator, reward) if choice.votes else np.zeros(len(SELECTORS))
            self.record(Step(state.fields, situation(state), choice.more, operator, reward, *changes), update)

    def record(self, step: Step, update: np.ndarray) -> None:
        self.history.add(step)
        self.weights += update
        self.catch_up()

    @one_thread()
    def catch_up(self) -> None:
        """Do now what would otherwise delay the next choice."""
        if self._voting:
            self._electorate.catch_up()
        if self.rule == "bandit":
            self._bandit.catch_up()
