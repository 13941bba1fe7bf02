import json
import random

import polars as pl
import pytest

from advisee.dialogue.coaching import induce_policy
from advisee.kb.coaching import induce
from advisee.kb.errors import AdviseeError


def birds(noise=0.0, rows=400):
    rng, found = random.Random(0), []
    for number in range(rows):
        kind, weight, hurt = rng.choice(["bird", "bird", "cat", "fish"]), rng.randint(1, 9), rng.random() < 0.25
        moves = "swims" if kind == "fish" else "flies" if kind == "bird" and weight <= 6 and not hurt else "walks"
        moves = rng.choice(["swims", "flies", "walks"]) if rng.random() < noise else moves
        found.append({"name": f"n{number}", "kind": kind, "weight": weight, "is hurt": hurt, "class": moves})
    return pl.DataFrame(found)


def test_a_planted_policy_is_found_and_written_in_english():
    policy, found = induce_policy(birds())
    assert (found.score.accuracy, found.score.rules) == (1, 3)
    assert not {*found.trained} & {*found.held_out}
    for weight, hurt, decided in ((6, False, "flies"), (7, False, "walks"), (2, True, "walks")):
        assert policy.decide({"kind": "bird", "weight": weight, "is hurt": hurt})["class"] == decided


def test_spelling_column_order_and_gaps_make_no_difference():
    frame = birds()
    untidy = frame.with_columns(frame["kind"].clone().scatter([0, 1, 2], frame["kind"][:3].str.to_uppercase()))
    assert induce(untidy.select(reversed(frame.columns))).rules == induce(frame).rules
    gappy = frame.with_columns((frame["weight"] * 1.5 + pl.Series(range(400)) / 1000).cast(str).scatter(0, "n/a"))
    assert induce_policy(gappy)[1].score.accuracy > 0.9


def test_noise_does_not_become_rules():
    found = induce(birds(noise=0.15))
    assert found.score.rules <= 6
    assert 0.8 < found.score.accuracy < 1


def test_held_out_labels_do_not_reach_the_rules():
    frame = birds(noise=0.1)
    found = induce(frame)
    spoiled = induce(frame.with_columns(frame["class"].clone().scatter(sorted(found.held_out), "walks")))
    assert spoiled.rules == found.rules
    assert spoiled.score.accuracy < 0.6


@pytest.mark.parametrize("labels", [("yes", "no"), ("1", "2"), ("very good", "not good"), ("Good", "3+")])
def test_awkward_names_and_empty_cells_are_decided_as_measured(labels):
    rng = random.Random(1)
    cells = [(rng.choice(["?", "New York", "2", "a", None]), rng.choice([-1.5, 0.25, 7.0, None])) for _ in range(200)]
    frame = pl.DataFrame(cells, schema=["Persons_or_not", "Net price (USD)"], orient="row")
    first = [labels[place in ("New York", "2") or (price or 0) > 1] for place, price in cells]
    policy, found = induce_policy(frame.with_columns(pl.Series("Result", first)), "result")
    assert found.score.accuracy == 1
    assert len([rule for rule in policy.rules if rule.name]) == found.score.rules


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"column": "klass"}, 'nearest is "class"'), ({"column": "name"}, "400 different"), ({"hold_out": 1}, "hold out")],
)
def test_bad_requests_are_refused(change, cause):
    with pytest.raises(AdviseeError, match=cause):
        induce(birds(), **change)


def test_the_command_reports_beside_a_tree_and_spares_a_coached_policy(advisee, tmp_path):
    table, policy = tmp_path / "birds.csv", tmp_path / "birds.advice"
    birds().write_csv(table)
    report = json.loads(advisee("induce", table, "-o", policy, "--json").out)
    assert (report["accuracy"], report["tree"]["accuracy"], report["held_out"]) == (1, 1, 100)
    assert report["rules"] < report["tree"]["rules"]
    (tmp_path / "advice.txt").write_text("If the weight is above 100, then the class is swims.")
    assert advisee("run", tmp_path / "advice.txt", "--policy", policy).status == 0
    assert "has been coached" in advisee("induce", table, "-o", policy).err
    assert "above 100" in policy.read_text()


def test_a_column_of_having_something_is_put_into_words():
    rows = pl.DataFrame({"has a ticket": ["yes", "no"] * 20, "class": ["seated", "standing"] * 20})
    policy, _ = induce_policy(rows)
    assert "a ticket" in policy.wording.text and "`" not in policy.wording.text
