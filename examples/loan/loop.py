"""The whole loop: train, extract, ask why, object in English, and get a corrected classifier and rows to retrain on.

python examples/loan/loop.py [FOLDER]
"""

import sys
import tempfile
from pathlib import Path

import polars as pl
from lending import MODEL, TABLE, applicants, train

from advisee.dialogue.bases import BaseDialogue, base_store
from advisee.explain import CoachedClassifier, extract
from advisee.grammar.bases import save_base
from advisee.kb.tables import write_table

OBJECTION = "If the history is thin and the income is at least 45000 then the class is approved."


def main(folder):
    extraction = extract(MODEL, TABLE, sensitive=["sex"])
    save_base(extraction.base, folder / "loans.advice")
    print(f"{len(extraction.explanations)} exact rules cover the {len(TABLE)} applicants.")

    wronged = (pl.col("history") == "thin") & (pl.col("income") > 55_000) & (pl.col("class") == "rejected")
    row = TABLE.with_row_index(offset=2).filter(wronged)["index"][0]  # As a spreadsheet counts.
    dialogue = BaseDialogue(base_store(folder / "loans.advice"))
    for sentence in (
        f"Take row {row}.",
        "Why was this applicant rejected?",
        OBJECTION,
        "Check the postulates.",
        "Why?",
    ):
        print(f"\n> {sentence}\n{dialogue.say(sentence).text}")

    coached = CoachedClassifier(MODEL, dialogue.base)
    new = coached.relabel(applicants(1000, seed=1).drop("class"))
    by_base = (new["decided by"] == "base").sum()
    print(f"\nOf {len(new)} new applicants, the feedback decided {by_base} and the model {len(new) - by_base}.")

    rows = coached.relabel(TABLE)  # Its own labels stay wherever the feedback allows them.
    write_table(folder / "relabelled.csv", rows)
    retrained = train(rows.select(TABLE.columns))
    for name, model in (("The first model", MODEL), ("Retrained on relabelled.csv, it", retrained)):
        agreement = (model.predict(new.select(TABLE.drop("class").columns)) == new["class"].to_numpy()).mean()
        print(f"{name} agrees with the corrected classifier on {agreement:.1%} of them.")
    return coached


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
