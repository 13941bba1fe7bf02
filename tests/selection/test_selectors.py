"""The selectors against the paper's equations, written out one state and one selector at a time."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from advisee.explain.description import Settings
from advisee.explain.selection import OPERATORS, START, Autouser, OperatorLearner, State, find_operator, reward
from advisee.explain.selection.autouser import CRITERIA, ELL
from advisee.explain.selection.history import Step, situation, upper_confidence
from advisee.explain.selection.selectors import FAMILIES, SELECTORS
from advisee.explain.selection.state import FIELDS
from advisee.grammar.descriptions import ModelQuestion, ModelWord

N = len(OPERATORS)


def state(fields, words=("a",)):
    return State(
        np.array(fields, np.float32), Settings(), Counter(words), ModelQuestion("when", ModelWord("y", "high")), 0.1
    )


def step(fields, operator, y, more=True, fewer=()):
    return Step(np.array(fields, np.float32), situation(state(fields)), more, operator, y, list(fewer), [])


def distribution(masses):
    lifted = masses - min(0, masses.min())
    return lifted / lifted.sum() if lifted.sum() > 1e-12 else np.full(N, 1 / N)


def test_the_votes_and_the_update_are_those_of_equations_2_3_and_6_to_9():
    random = np.random.default_rng(0)
    past = [
        step(random.integers(0, 9, len(FIELDS)), random.integers(N), random.choice([-1, 1]), random.random() < 0.7)
        for _ in range(60)
    ]
    learner, now = OperatorLearner("paper"), state(random.integers(0, 9, len(FIELDS)))
    for each in past:
        learner.history.add(each)
    learner.weights = weights = random.normal(size=len(SELECTORS))

    everyone = np.array([each.fields for each in past], float)
    directions = np.random.default_rng(0).random((5, len(FIELDS)))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    features = (lambda v: (v - everyone.mean(0)) / everyone.std(0), lambda v: (everyone <= v).mean(0))
    places = [lambda v, j=j: v[j] for j in range(len(FIELDS))]
    places += [lambda v, u=u, phi=phi: u @ phi(v) for phi in features for u in directions]
    informed = []
    for place in places:
        peers = sorted((s for s in past[::-1] if s.more), key=lambda s: abs(place(s.fields) - place(now.fields)))
        for alpha in (0.811, 0.896):
            masses = np.zeros(N)
            for rank, peer in enumerate(peers):
                masses[peer.operator] += peer.reward * alpha**rank
            informed.append(distribution(masses))
    able = [
        distribution(np.array([o != gate or o.constraint == "bar" for o in OPERATORS], float))
        for gate in OPERATORS[-4:]
    ]
    pairs = sorted(
        ((a, b) for a, b in combinations(range(2 * len(FIELDS)), 2) if a // 2 != b // 2), key=lambda p: p[::-1]
    )
    second = [informed[a] * informed[b] for a, b in pairs] + [vote * gate for vote in informed for gate in able]
    votes = np.array([np.full(N, 1 / N), *np.eye(N), *informed, *able, *map(distribution, second)])

    choice = learner.choose(now, "m")
    mixed = weights @ votes
    least = min(0, mixed.min())
    assert choice.distribution == pytest.approx((mixed - least) / (weights.sum() - least * N))
    expected = weights - (votes[:, choice.ranking[0]] - 1 / N)
    learner.learn(choice, now, -1)
    assert learner.weights == pytest.approx(expected)
    assert [len(SELECTORS[family]) for family in FAMILIES.values()] == [101, 76, 4, 1816]


def test_ucb_tries_everything_and_then_trades_rate_against_doubt():
    assert upper_confidence(np.array([0.9, 0.0]), np.array([5, 0])).argmax() == 1
    assert upper_confidence(np.array([0.9, 0.1]), np.array([8, 2])) == pytest.approx([1.6587, 1.6174], abs=1e-4)


def test_equation_1_counts_successes_only_where_the_word_went():
    history, blank = OperatorLearner().history, np.zeros(len(FIELDS))
    for _ in range(20):
        history.add(step(blank, 0, 1, fewer=["helps"]))
        history.add(step(blank, 0, -1, fewer=["hurts"]))
        history.add(step(blank, 0, 1, more=False, fewer=["hurts"]))
    assert history.best_word(["hurts", "helps"], "bar", "m") == "helps"
    assert history.best_word(["hurts", "helps", "untried"], "bar", "m") == "untried"


def test_table_2():
    pairs = ("mm", "ml", "mb", "ll", "lm", "lb", "mu", "lu", "um")
    assert [reward(*pair) for pair in pairs] == [-1, 1, 1, -1, 1, 1, 0, 0, 0]


def test_there_are_101_operators_with_different_effects():
    assert len({START, *OPERATORS}) == 101
    start = Settings(narrow=False), Settings(narrow=True)
    effects = {tuple(map(operator.adjusted, start)) for operator in OPERATORS if not operator.constraint}
    assert len(effects) == 96
    assert all(find_operator(operator.name) == operator for operator in OPERATORS)


def test_the_bandit_learns_what_works_in_which_state():
    learner, random, wins = OperatorLearner(voting=False), np.random.default_rng(0), []
    for _ in range(300):
        numeric = random.random() < 0.5
        now = state([numeric * 3 * (name == "comparisons") for name in FIELDS])
        choice = learner.choose(now, "m")
        changes = set(choice.operator.changes) & {"use words", "fewer lines"}
        wins.append(changes == {"use words" if numeric else "fewer lines"})
        learner.learn(choice, now, 1 if wins[-1] else -1)
    assert np.mean(wins[-100:]) > 0.9


def described(*values):
    return state([dict(zip(CRITERIA, values, strict=True)).get(name, 0) for name in FIELDS])._replace(
        reaches=values[:2]
    )


def seasoned():
    """A user who has seen every criterion move a little each way, and often not at all."""
    user, still, moved = Autouser(), described(0, 0, 0, 0, 0), described(*[0.1] * 5)
    for before, after in [(still, moved), (moved, still), *[(still, still)] * 8]:
        user.psi(before, after, "m")
    return user


def test_equation_4_rewards_words_and_brevity_as_more_abstract():
    concrete, abstract = described(0.2, 0.8, 6, 4, 5), described(1, 0, 2, 1, 0)
    assert seasoned().psi(concrete, abstract, "m") == seasoned().psi(abstract, concrete, "l") == [1] * 5
    assert seasoned().psi(concrete, abstract, "l") == [-1] * 5
    assert seasoned().psi(concrete, concrete, "m") == [0] * 5


@pytest.mark.parametrize(("successes", "low", "high"), [(200, 1, 1), (700, 0.6, 0.85), (950, 0, 0)])
def test_algorithm_1_grows_harsher_with_success(successes, low, high):
    assert pytest.approx(1 / 4) == 0.6**ELL
    verdicts, random = [], np.random.default_rng(0)
    for _ in range(200):
        user = seasoned()
        user.successes, user.requests, user._random = successes, 1000, random
        verdicts.append(
            user.judge(described(0, 1, 0, 4, 5), described(1, 0, 2, 1, 0), "m").satisfied
        )  # 4 for, 1 against
    assert low <= np.mean(verdicts) <= high
