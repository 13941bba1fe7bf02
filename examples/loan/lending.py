"""Made-up loan applications, with past decisions that were harder on women, and a forest trained on them."""

import numpy as np
import polars as pl
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder


def applicants(count=600, seed=0):
    random = np.random.default_rng(seed)
    rows = pl.DataFrame(
        {
            "income": random.integers(15, 100, count) * 1000,
            "age": random.integers(19, 70, count),
            "history": random.choice(["good", "thin", "bad"], count, p=[0.5, 0.3, 0.2]),
            "housing": random.choice(["owned", "rented"], count),
            "sex": random.choice(["female", "male"], count),
        }
    )
    needed = pl.col("history").replace_strict({"good": 25_000, "thin": 45_000, "bad": 90_000})
    bias = 25_000 * ((pl.col("sex") == "female") & (pl.col("history") == "thin"))
    decision = pl.when(pl.col("income") >= needed + bias).then(pl.lit("approved")).otherwise(pl.lit("rejected"))
    return rows.with_columns(decision.alias("class"))


def train(rows):
    encode = make_column_transformer((OneHotEncoder(), ["history", "housing", "sex"]), remainder="passthrough")
    forest = RandomForestClassifier(30, max_depth=6, max_features=0.6, random_state=0)
    return make_pipeline(encode, forest).fit(rows.drop("class"), rows["class"])


TABLE = applicants()
MODEL = train(TABLE)
