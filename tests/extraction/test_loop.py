import runpy
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from advisee.grammar import load_base

LOAN = Path(__file__).parents[2] / "examples" / "loan"


@pytest.fixture
def lending(monkeypatch):
    monkeypatch.syspath_prepend(LOAN)
    return __import__("lending")


def test_the_whole_loop(lending, tmp_path, capsys):
    coached = runpy.run_path(LOAN / "loop.py")["main"](tmp_path)
    said = capsys.readouterr().out.split("\n> ")
    assert "the sex is female" in said[2]
    assert "narrowed" in said[3].lower()
    assert "success" in said[4].lower()
    assert "The class is approved." in said[5]

    new = lending.applicants(3000, seed=2).drop("class")
    objected = ((new["history"] == "thin") & (new["income"] >= 45_000)).to_numpy()
    assert "rejected" in lending.MODEL.predict(new)[objected]
    assert (coached.predict(new) == np.where(objected, "approved", lending.MODEL.predict(new))).all()
    assert (coached.decided_by(new) == np.where(objected, "base", "model")).all()
    assert len(load_base(tmp_path / "loans.advice").feedback) == 1

    exported = pl.read_csv(tmp_path / "relabelled.csv")
    assert exported["class"].to_list() == coached.predict(lending.TABLE.drop("class")).tolist()
    assert set(exported.filter(pl.col("class") != pl.col("model class"))["sex"]) == {"female"}


def test_the_fairness_example_finds_the_planted_bias(lending):
    found = runpy.run_path(LOAN / "fairness.py")["found"]
    assert {each.name for each in found.influence() if each.low > 0.005} == {"income", "history", "sex"}
