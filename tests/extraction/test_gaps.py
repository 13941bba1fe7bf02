"""A base decides the table that it came from, however that marks a missing cell."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

from advisee.explain import Extractor
from advisee.kb.tables import read_table


@pytest.mark.parametrize("gap", ["NA", "", "null"])
def test_every_mark_for_a_gap_is_the_value_missing(tmp_path, gap):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"Debt": random.choice([1, 2, 3, np.nan], 60), "Job": random.choice(["a", "b", None], 60)})
    rows = rows.fillna(np.nan)
    words = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder())
    steps = make_column_transformer((SimpleImputer(), ["Debt"]), (words, ["Job"]))
    model = make_pipeline(steps, DecisionTreeClassifier()).fit(rows, random.choice(["yes", "no"], 60))
    rows.assign(id=1).to_csv(tmp_path / "t.csv", index=False, na_rep=gap)
    base = Extractor(model, tmp_path / "t.csv", sensitive=["job"]).cover().base
    assert (set(base.vocabulary["Job"].values), base.vocabulary.sensitive) == ({"a", "b", "missing"}, {"Job"})
    assert base.vocabulary["Debt"].whole
    for other in ("NA", "", "N/A"):
        rows.assign(id=1).to_csv(tmp_path / "new.csv", index=False, na_rep=other)
        assert base.decide(read_table(tmp_path / "new.csv")).to_list() == model.predict(rows).tolist()
