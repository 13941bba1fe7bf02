"""No sampled point contradicts a proved box or a guaranteed line.

The oracle reads each line back from its English, and judges it on the estimator's own predictions.
"""

import operator
import re

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from advisee.explain.description import Describer, Domain, Settings, describe
from advisee.grammar.descriptions import Both, Denied, Either, ModelComparison

DOMAIN = Domain(dict.fromkeys("abc", (-2, 2)), predicates={"tilted": "a is above 0.3 or b is below c"})
RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}


def truth(condition, values, vocabulary):
    match condition:
        case Both(parts):
            return np.all([truth(part, values, vocabulary) for part in parts], axis=0)
        case Either(parts):
            return np.any([truth(part, values, vocabulary) for part in parts], axis=0)
        case Denied(part):
            return ~truth(part, values, vocabulary)
        case ModelComparison(variable, relation, other):
            return RELATIONS[relation](values[variable], values.get(other, other))
    if condition.variable == "class":
        return values["class"].astype(str) == condition.word
    return truth(vocabulary.meanings[condition], values, vocabulary)


def run(estimator, points, vocabulary):
    values = dict(zip("abc", points.T, strict=True))
    if not hasattr(estimator, "classes_"):
        return values | dict(
            zip(vocabulary.names[3:], estimator.predict(points).reshape(len(points), -1).T, strict=True)
        )
    chances = zip(vocabulary.names[3:], estimator.predict_proba(points).T, strict=False)
    return values | {"class": estimator.predict(points)} | dict(chances)


def test_no_point_contradicts_a_proof(estimator):
    describer = Describer(estimator, DOMAIN, seconds=600)
    describer.boxes, describer.samples = 1200, 512
    vocabulary, random = describer.vocabulary, np.random.default_rng(0)
    last = vocabulary.variables[-1]
    asked = f"the class is {vocabulary.model.classes[-1]}" if vocabulary.label else f"the {last} is high"
    lines = 0
    for question, wording in [
        (f"When {asked}?", "words"),
        (f"When not ({asked}) or a is above 1.5?", "numbers"),
        ("What does it do when a is high and b is between 0.5 and 1?", "mixed"),
        (f"In which circumstances is it tilted and {asked}?", "numbers"),
    ]:
        answer = describer.ask(question, Settings(wording=wording))
        low, high = answer.partition.corners()
        assert (high - low).prod(0).sum() == pytest.approx(4**3)
        inside = low + np.clip(random.uniform(-0.5, 1.5, low.shape), 0, 1) * (high - low)
        points = np.vstack([np.clip(inside, low, high).T, random.uniform(-2, 2, (3000, 3)).round(2)])
        values = run(estimator, points, vocabulary)
        cases, verdict = truth(answer.question.condition, values, vocabulary), answer.partition.verdict
        assert cases[: len(verdict)][verdict == 1].all()
        assert not cases[: len(verdict)][verdict == 0].any()
        for line in answer.lines:
            condition = vocabulary.reader.condition(line.text)
            met = truth(condition, values, vocabulary)
            if line.proved:
                lines += 1
                assert not (met & ~cases if line.kind == "if" else cases & ~met).any(), line.text
            assert line.coverage == pytest.approx(met[-3000:][cases[-3000:]].mean(), abs=0.2)
            if line.example:
                example = run(estimator, np.array([[line.example[name] for name in "abc"]]), vocabulary)
                assert truth(Both((condition, answer.question.condition)), example, vocabulary).all()
    assert lines


def line_through(*weights):
    inputs = np.vstack([np.eye(len(weights)), np.zeros(len(weights))])
    return LinearRegression().fit(inputs, inputs @ weights)


def test_a_threshold_is_found_from_both_sides():
    answer = describe(line_through(1, 0), Domain({"x": (0, 1), "z": (0, 1)}, ["y"]), "When is y at least 0.375?")
    assert [(line.kind, line.text) for line in answer.lines] == [
        ("if", "x is above 0.38"),
        ("only if", "x is above 0.37"),
    ]
    assert answer.shares.yes == pytest.approx(0.625, abs=0.005)


@pytest.mark.parametrize(("bound", "word"), [("above 2.000001", "never"), ("below 2.000001", "always")])
def test_never_and_always_are_proved(bound, word):
    answer = describe(line_through(1, 1), Domain({"x": (0, 1), "z": (0, 1)}, ["y"]), f"When is y {bound}?")
    assert word in answer.text
    assert answer.shares.undecided == 0


def test_a_needle_is_found_by_proof_and_not_denied_by_sampling():
    model, domain = line_through(1, 1), Domain({"x": (0, 1), "z": (0, 1)}, ["y"])
    assert describe(model, domain, "When is y above 1.99999?").case["y"] > 1.99999
    sampled = describe(model, domain, "When is y usually above 1.99999?")
    assert sampled.case is None
    assert "may still happen" in sampled.text
    assert not re.search("never|always", sampled.text)


@pytest.mark.parametrize("usually", ["", "usually"])
@pytest.mark.parametrize("given", ["x is 0.5", "x is between 0.5 and 0.500001"])
def test_a_sliver_of_the_inputs_can_be_asked_about(given, usually):
    domain = Domain({"x": (0, 1), "z": (0, 1), "fixed": (3, 3)}, ["y"])
    answer = describe(line_through(1, 0.1, 0), domain, f"What does it {usually} do when {given}?")
    assert 0.5 <= answer.case["y"] <= 0.6001
    assert re.search(r"between 0\.(49+|50*)\d* and 0\.(59|6)", answer.text)


def test_an_answer_admits_that_it_says_nothing(brake):
    answer = brake.ask("When is the braking at least 0.5?", Settings(epsilon=1))
    assert not answer.lines
    assert "says nothing" in answer.text


def test_refinement_resumes(brake):
    brake.boxes = 300
    first = brake.ask("When is the braking at least 0.5?")
    before = first.shares
    brake.boxes = 3000
    second = brake.again(first, first.settings)
    assert first.shares == before
    assert second.shares.undecided < before.undecided / 2
    proved = np.flatnonzero(first.partition.verdict != 2)
    assert np.array_equal(first.partition.corners(proved), second.partition.corners(proved))


def test_sampled_bounds_hold_with_their_confidence(brake):
    random = np.random.default_rng(0)
    points = random.uniform(brake.vocabulary.low, brake.vocabulary.high, (100_000, 3))
    points = np.column_stack([points, brake.vocabulary.model.run(points.T).T])
    cases, wrong = points[:, 3] >= 0.5, 0
    brake.samples = 100
    for brake.seed in range(30):
        answer = brake.ask("When is the braking usually at least 0.5?")
        assert answer.lines
        assert not re.search("never|always", answer.text)
        rates = [
            (cases[line.holds(points)] if line.kind == "if" else line.holds(points)[cases]).mean()
            for line in answer.lines
        ]
        within = answer.sampling.least <= cases.mean() <= answer.sampling.most
        wrong += not within or any(rate < line.at_least for rate, line in zip(rates, answer.lines, strict=True))
    assert wrong <= 4


def test_usually_follows_the_table(examples):
    rows = np.loadtxt(examples / "drives.csv", delimiter=",", skiprows=1)
    describer = Describer(examples / "brake.onnx", table=examples / "drives.csv")
    answer = describer.ask("When is the output usually at least 0.5?")
    assert answer.frequency == pytest.approx((describer.vocabulary.model.run(rows.T) >= 0.5).mean())
    assert all(list(line.example.values())[:3] in rows.tolist() for line in answer.lines)
    assert describer.vocabulary.high.tolist() == rows.max(0).tolist()


def test_a_plain_function_can_be_sampled():
    answer = describe(lambda row: row[0] * 2, Domain({"x": (0, 1)}, ["y"]), "When is y usually above 1?")
    assert answer.lines[0].text == "x is in the upper half"
