import itertools
import random
import statistics
import threading

import numpy as np
import pytest

from advisee.explain import BlackBoxFailed, Numbers, influence, relevant_inputs
from advisee.kb import AdviseeError

BIT = (0, 1)


def really_relevant(function, points):
    """By the definition: two of the points differ in that input alone, and get different answers."""
    answers = {point: function(point) for point in points}
    found = set()
    for index in range(len(points[0])):
        seen = {}
        for point, answer in answers.items():
            if seen.setdefault(point[:index] + point[index + 1 :], answer) != answer:
                found.add(index)
    return sorted(found)


def junta(rng, domains, count, answers=2):
    """A random function of exactly `count` inputs, and those inputs."""
    chosen = sorted(rng.sample(range(len(domains)), count))
    cells = list(itertools.product(*(domains[index] for index in chosen)))
    while True:
        table = {cell: rng.randrange(answers) for cell in cells}
        if len(really_relevant(table.get, cells)) == count:
            return (lambda row, table=table: table[tuple(row[index] for index in chosen)]), chosen


@pytest.mark.parametrize(("count", "width", "most"), [(4, 2500, 80), (8, 10_000, 250)])
def test_median_queries(count, width, most):
    domains, spent = [BIT] * width, []
    for seed in range(15):
        function, chosen = junta(random.Random(seed), domains, count)
        calls = itertools.count()
        found = relevant_inputs(lambda row, f=function, c=calls: next(c) * 0 + f(row), domains, count, 0.95, seed)
        assert (found.inputs, found.complete, found.queries) == (chosen, True, next(calls))
        spent.append(found.queries)
    assert statistics.median(spent) <= most


@pytest.mark.parametrize("combine", [all, lambda bits: sum(bits) % 2], ids=["conjunction", "parity"])
@pytest.mark.parametrize("count", [2, 4])
def test_the_confidence_holds(combine, count):
    misses = 0
    for seed in range(150):
        rng = random.Random(seed)
        signs = {index: rng.choice(BIT) for index in rng.sample(range(60), count)}

        def function(row, signs=signs):
            return combine([row[index] == sign for index, sign in signs.items()])

        found = relevant_inputs(function, [BIT] * 60, max_relevant=4, confidence=0.9, seed=seed)
        assert set(found.inputs) <= set(signs)
        misses += len(found.inputs) < count
    assert misses <= 15


@pytest.mark.parametrize("batch", [False, True])
def test_named_values_and_many_answers(batch):
    for seed in range(20):
        rng = random.Random(seed)
        domains = [("red", "green", "blue", None)[: rng.randint(2, 4)] for _ in range(30)]
        function, chosen = junta(rng, domains, rng.randint(1, 3), answers=3)
        box = (lambda rows, f=function: list(map(f, rows))) if batch else function
        found = relevant_inputs(box, domains, 3, 0.999, seed, batch=batch)
        assert found.inputs == chosen
        for index in chosen:
            one, other, answers = found.witness(index)
            assert [at for at in range(30) if one[at] != other[at]] == [index]
            assert (function(one), function(other)) == answers != answers[::-1]


def test_near_one_input_agrees_with_the_definition():
    domains = [BIT] * 5 + [("a", "b", "c")] * 2
    everything = list(itertools.product(*domains))
    for seed in range(30):
        rng = random.Random(seed)
        terms = [{index: rng.choice(domains[index]) for index in rng.sample(range(7), 4)} for _ in range(2)]
        centre, radius, asked = rng.choice(everything), rng.randint(1, 3), []
        ball = [row for row in everything if sum(a != b for a, b in zip(row, centre, strict=True)) <= radius]

        def function(row, terms=terms):
            return any(all(row[index] == value for index, value in term.items()) for term in terms)

        found = relevant_inputs(
            lambda row, a=asked, f=function: a.append(row) or f(row), domains, near=centre, radius=radius
        )
        assert (found.inputs, found.ending) == (really_relevant(function, ball), "exhaustive")
        assert found.rules.agreement == 1
        assert found.rules.base.is_consistent()
        assert set(asked) <= set(ball)


def test_a_bound_that_is_too_low_is_noticed():
    found = relevant_inputs(lambda row: sum(row[:5]) % 2, [BIT] * 100, max_relevant=3)
    assert (len(found.inputs), found.ending, found.complete) == (3, "more", False)
    assert "raise the bound" in str(found)


def test_without_a_bound_the_result_claims_only_a_tolerance():
    found = relevant_inputs(lambda row: row[3] and row[70], [BIT] * 100, tolerance=0.01)
    assert (found.inputs, found.complete) == ([3, 70], False)
    assert "under 1% of cases" in str(found)


def test_constant_boxes():
    assert relevant_inputs(lambda row: float("nan"), [BIT] * 50, 2).inputs == []
    assert str(relevant_inputs(lambda row: "go", [BIT] * 50, 0).rules) == "The answer is always go."


@pytest.mark.parametrize("batch", [False, True])
def test_the_budget_is_kept(batch):
    asked = []

    def parity(rows):
        rows = np.atleast_2d(rows)
        asked.extend(rows)
        return rows[:, :8].sum(axis=1) % 2

    found = relevant_inputs(parity, [BIT] * 500, 8, budget=60, batch=batch)
    assert len(asked) == found.queries <= 60
    assert found.ending == "budget"
    assert set() < set(found.inputs) < set(range(8))


def test_batches_need_few_calls():
    calls = []
    found = relevant_inputs(
        lambda rows: calls.append(1) or [row[7] ^ row[2000] for row in rows], [BIT] * 2500, 4, batch=True
    )
    assert found.inputs == [7, 2000]
    assert len(calls) < 20


@pytest.mark.parametrize("fault", ["raises", "hangs", "wavers"])
def test_a_failing_box_leaves_the_partial_result(fault):
    calls, release, rng = itertools.count(), threading.Event(), random.Random(0)

    def box(row):
        if next(calls) < 25:
            return sum(row[:6]) % 2
        return {"raises": lambda: 1 / 0, "hangs": release.wait, "wavers": rng.random}[fault]()

    message = {"raises": "ZeroDivisionError", "hangs": "no answer within 0.5 s", "wavers": "to the same input"}[fault]
    with pytest.raises(BlackBoxFailed, match=message) as failure:
        relevant_inputs(box, [BIT] * 100, 6, timeout=0.5 if fault == "hangs" else None)
    release.set()
    assert set() < set(failure.value.partial.inputs) < set(range(6))
    assert not failure.value.partial.complete


def test_influence_intervals_hold_the_true_value():
    held = 0
    for seed in range(40):
        scores = influence(lambda row: all(row[:3]), [BIT] * 4, [0, "x3"], samples=200, confidence=0.9, seed=seed)
        assert [(each.name, each.score > 0) for each in scores] == [("x0", True), ("x3", False)]
        assert scores[0].error < 0.07
        held += scores[0].low <= 0.25 <= scores[0].high
    assert held >= 32


@pytest.mark.parametrize(
    "call",
    [
        lambda: relevant_inputs(sum, []),
        lambda: relevant_inputs(sum, [()]),
        lambda: relevant_inputs(sum, [2, 2]),
        lambda: relevant_inputs(sum, [range(10**12)]),
        lambda: relevant_inputs(sum, [BIT], confidence=95),
        lambda: relevant_inputs(sum, [BIT], max_relevant=-1),
        lambda: relevant_inputs(sum, [BIT], near=[0, 1]),
        lambda: relevant_inputs(sum, [BIT], near=[2]),
        lambda: relevant_inputs(None, [BIT]),
        lambda: relevant_inputs(lambda rows: [0], [BIT] * 9, batch=True),
        lambda: Numbers(0, 10, [7, 3]),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(AdviseeError):
        call()
