import json
import shutil
import sqlite3
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from advisee.explain.selection import Autouser, OperatorLearner, State, find_operator, load_learner
from advisee.explain.selection.exercises import HELD_OUT, exercises
from advisee.explain.selection.practice import PATIENCE, session, trials
from advisee.kb.errors import FileProblem

SAMPLES = Path(__file__).parent


@pytest.fixture(scope="module")
def exam():
    return list(islice(exercises(HELD_OUT, [99, 1]), 12))


def test_the_shipped_weights_beat_both_baselines(exam):
    def failures(learner):
        return np.mean([not trial.satisfied for trial in trials(learner, iter(exam), 0, learning=False)])

    assert failures(load_learner()) < 0.6 * min(
        failures(OperatorLearner(rule, voting=False)) for rule in ("fixed", "random")
    )


def test_a_user_who_gives_up_is_no_success(exam, monkeypatch):
    learner = OperatorLearner()
    monkeypatch.setattr(learner, "apply", lambda operator, describer, before, resume: before)
    assert len(list(session(learner, Autouser(), exam[0], "m", learning=True))) == PATIENCE
    assert learner.history.rewards.tolist() == [-1] * PATIENCE


def test_a_word_is_barred_and_restored(exam):
    describer, first = next(exercise for exercise in exam if exercise[1].words)
    bar, restore = (find_operator(f"{verb} a word, to be more abstract") for verb in ("bar", "restore"))
    learner = OperatorLearner()
    assert learner.apply(restore, describer, first, False) is first
    second = learner.apply(bar, describer, first, False)
    [word] = second.settings.barred
    assert word in first.words
    assert word not in second.words
    assert learner.apply(restore, describer, second, False).text == first.text


def test_two_dialogues_share_one_memory(exam, tmp_path):
    memory, state = tmp_path / "new" / "memory.sqlite", State.of(exam[0][1])
    one, other, shipped = load_learner(memory=memory), load_learner(memory=memory), load_learner()
    one.learn(one.choose(state, "m"), state, -1)
    other.learn(other.choose(state, "l"), state, 1)
    later = load_learner(memory=memory)
    assert later.history.count == shipped.history.count + 2
    assert later.weights == pytest.approx(one.weights + other.weights - shipped.weights)
    assert not np.allclose(later.weights, shipped.weights)


def test_real_users_overrule_practice(exam):
    learner, state = load_learner(), State.of(exam[0][1])
    disliked = learner.choose(state, "m")
    for _ in range(15):
        learner.learn(disliked, state, -1)
    assert learner.choose(state, "m").operator != disliked.operator


def test_files_of_format_1_still_load(tmp_path):
    memory = shutil.copy(SAMPLES / "memory-1.sqlite", tmp_path)
    learner = load_learner(weights=SAMPLES / "weights-1.npz", memory=memory)
    assert learner.history.count == 5 + 2


def test_damaged_and_newer_files_are_refused_and_left_alone(tmp_path):
    (tmp_path / "damaged").write_text("not a database, nor weights" * 10)
    with sqlite3.connect(tmp_path / "newer") as database:
        database.execute("PRAGMA user_version = 99")
    for option, name in (("memory", "damaged"), ("memory", "newer"), ("weights", "damaged"), ("weights", "newer")):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(FileProblem, match=name):
            load_learner(**{option: tmp_path / name})
        assert (tmp_path / name).read_bytes() == before


def test_the_command_reports_saves_and_plots(advisee, tmp_path):
    outputs = "-o", tmp_path / "w.npz", "--plots", tmp_path / "plots"
    outcome = advisee("practise", "--steps", 12, "--tests", 8, "--seeds", 1, "--json", *outputs)
    assert {"learned", "fixed", "random"} <= json.loads(outcome.out)["success"].keys()
    assert load_learner(weights=tmp_path / "w.npz").history.count == 12
    assert len(list((tmp_path / "plots").glob("*.png"))) == 6
