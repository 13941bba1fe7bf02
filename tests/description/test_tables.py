"""Tables as people have them: with categories, gaps, and columns in any order."""

import numpy as np
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from advisee.explain import Describer, Extractor
from advisee.explain.description import plot
from advisee.kb import AdviseeError

random = np.random.default_rng(0)
ROWS = pl.DataFrame(
    {
        "income": random.integers(10, 90, 400),
        "age": random.integers(18, 80, 400),
        "area": random.choice(["rural", "urban", "coast"], 400),
        "children": random.choice(["0", "1", "2+"], 400),
    }
)
NUMBERS = ROWS.select("income", "age")
RICH = np.where(ROWS["income"] > 50, "approved", "rejected")


def test_a_pipeline_with_categories(tmp_path):
    steps = make_column_transformer((OneHotEncoder(), ["area", "children"]), (SimpleImputer(), ["income", "age"]))
    labels = np.where(ROWS["area"] == "rural", "rejected", "approved")
    model = make_pipeline(steps, DecisionTreeClassifier()).fit(ROWS, labels)
    ROWS.with_columns(pl.col("age").replace(30, None)).write_csv(tmp_path / "t.csv", null_value="NA")
    describer = Describer(model, table=tmp_path / "t.csv")

    answer = describer.ask("When is it usually rejected?")
    assert (answer.lines[0].text, answer.lines[0].precision) == ("the area is rural", 1)
    assert answer.case["area"] == "rural"
    plot(answer, tmp_path / "p.png")
    answer = describer.ask("What does it usually do when the children is 1 and the area is coast?")
    assert (answer.case["children"], answer.case["class"]) == ("1", "approved")
    with pytest.raises(AdviseeError, match="categor"):
        describer.ask("What does it usually do when the area is above 1?")
    proved = describer.ask("When is it rejected?")
    assert (proved.lines[0].text, proved.lines[0].proved) == ("the area is rural", True)
    assert proved.case["income"] % 1 == proved.case["age"] % 1 == 0
    among = describer.ask("When is it approved and the area is one of rural, coast?")
    assert among.lines[0].text == "the area is coast"
    assert proved.shares == pytest.approx((1 / 3, 2 / 3, 0))


def test_a_pipeline_may_pick_numbers_by_name():
    model = make_pipeline(make_column_transformer((StandardScaler(), ["income"])), DecisionTreeClassifier())
    answer = Describer(model.fit(NUMBERS, RICH), table=ROWS).ask("When is it usually approved?")
    assert answer.frequency == pytest.approx((RICH == "approved").mean())


@pytest.mark.parametrize("label", ["class", "outcome"])
@pytest.mark.parametrize(
    ("model", "labels"), [(DecisionTreeClassifier(), RICH), (LinearRegression(), 2.5 * ROWS["income"].to_numpy())]
)
def test_the_labels_show_columns_in_the_wrong_order(model, labels, label):
    model.fit(NUMBERS.to_numpy(), labels)
    table = NUMBERS.with_columns(pl.Series(label, labels))
    assert not Describer(model, table=table).vocabulary.unchecked_order
    with pytest.raises(AdviseeError, match="far better as income and age"):
        Describer(model, table=table.select("age", "income", label))
    with pytest.raises(AdviseeError, match="does not name its inputs"):
        Describer(model, table=NUMBERS.with_row_index())


def test_extraction_checks_the_order_too():
    model = DecisionTreeClassifier().fit(NUMBERS.to_numpy(), RICH)
    with pytest.raises(AdviseeError, match="another order"):
        Extractor(model, ROWS.select("age", "income", pl.Series("class", RICH)))


def test_an_order_that_nothing_checks_is_stated():
    model = DecisionTreeClassifier().fit(NUMBERS.to_numpy(), RICH)
    assert "takes income and age in that order" in Describer(model, table=NUMBERS).ask("When is it approved?").text
