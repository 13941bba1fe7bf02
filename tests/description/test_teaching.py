"""Picked outputs, real units, and answers whose proved lines say little."""

from itertools import pairwise

import numpy as np
import pytest
from sklearn.neural_network import MLPRegressor
from sklearn.tree import DecisionTreeRegressor

from advisee.explain.description import Describer, Domain, describer, load_domain
from advisee.explain.description.lines import Writer
from advisee.kb import AdviseeError

SCALED = """outputs = ["left", "right"]
picks = "{picks}"
[inputs]
range = [0, 4000]
angle = [-2, 2]
speed = [100, 500]
[scaling]
range = {{mean = 2000, scale = 1000}}
speed = {{mean = 300, scale = 100}}
"""


@pytest.mark.parametrize("picks", ["lowest", "highest"])
@pytest.mark.parametrize(
    "model",
    [MLPRegressor(hidden_layer_sizes=4, solver="lbfgs", tol=0.01, random_state=0), DecisionTreeRegressor(max_depth=4)],
)
def test_the_picked_output_in_real_units(tmp_path, model, picks):
    points = np.random.default_rng(0).uniform(-2, 2, (100, 3))
    model.fit(points, points @ [[1, 0], [0, 1], [1, -1]])
    (tmp_path / "domain.toml").write_text(SCALED.format(picks=picks))
    asked = Describer(model, tmp_path / "domain.toml", seconds=600)
    asked.boxes = 1500
    answer = asked.ask(f"When is left the {picks}?")
    assert asked.ask(f"When is the {picks} output left?").shares == answer.shares
    assert min(answer.shares.yes, answer.shares.no) > 0.02
    partition = answer.partition
    proved = np.flatnonzero(partition.verdict != 2)
    for corner in partition.corners(proved):
        left, right = model.predict((corner.T - [2000, 0, 300]) / [1000, 1, 100]).T
        assert ((left < right if picks == "lowest" else left > right) == (partition.verdict[proved] == 1)).all()
    assert f"the {picks} output is" in asked.ask(f"What is the {picks} output when the angle is above 1.5?").text


@pytest.mark.parametrize(
    ("old", "new"), [("lowest", "least"), ("scale = 100}", "scale = 0}"), ("speed = {", "pace = {"), ("mean", "mid")]
)
def test_a_bad_pick_or_scaling_is_refused(tmp_path, old, new):
    (tmp_path / "domain.toml").write_text(SCALED.format(picks="lowest").replace(old, new))
    with pytest.raises(AdviseeError, match=r"pick|scaling"):
        load_domain(tmp_path / "domain.toml")


def test_sampled_lines_stand_beside_proved_ones_that_say_little(brake):
    question = "When is the braking at least 0.5?"
    assert brake.ask(question).sampled is None
    brake.boxes = 2
    answer = brake.ask(question)
    assert not answer.lines
    assert "not proved:\n- It is usually so if" in answer.text
    assert [record["proved"] for record in answer.records()] == [False] * len(answer.sampled.lines)


def test_more_boxes_never_give_worse_lines(estimators, monkeypatch):
    """Even if every search after the first few finds nothing, as happens among very many small boxes."""
    search = Writer._search

    def fading(self, verdict, fits):
        found = search(self, verdict, fits)
        return found if self._partition.count < 500 else found._replace(conjunctions=[], share=0.0)

    monkeypatch.setattr(describer, "FIRST_SEARCH", 64)
    monkeypatch.setattr(Writer, "_search", fading)
    asked = Describer(estimators["logistic MLP"], Domain(dict.fromkeys("abc", (-2, 2)), ["y"]), seconds=600)
    points, reaches = np.random.default_rng(0).uniform(-2, 2, (20_000, 3)), []
    for asked.boxes in (300, 700, 3000):
        lines = [line for line in asked.ask("When is y above 0?").lines if line.kind == "if"]
        reaches.append(np.any([line.holds(points) for line in lines], axis=0).mean())
    assert all(0 < fewer <= more for fewer, more in pairwise(reaches))
