import csv
import io
import random

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from advisee.kb.errors import AdviseeError
from advisee.kb.tables import (
    as_polars,
    column_key,
    delimited,
    find_column,
    match_column,
    numbers,
    open_table,
    read_table,
    row_number,
    truths,
    write_table,
)


def saved(tmp_path, content, name="t.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / name


@pytest.mark.parametrize(
    "text",
    [
        "id,rain,n\n007,yes,1.50\n8,,2\n",
        "id,rain,n\n007,yes,1.50\n8,,2",
        "\ufeffid;rain;n\r\n007;yes;1.50\r\n8;;2\r\n",
        "id\train\tn\r007\tyes\t1.50\r8\t\t2\r",
        "id,rain,n\r\r\n007,yes,1.50\r\r\n8,,2\r\r\n",
        "sep=;\nid;rain;n\n007;yes;1.50\n8;;2\n",
        "Weather, by day\n\nid,rain,n\n\n007,yes,1.50\n  \n8,,2\n\n\n",
        "Weather\nMade today, at noon\nid,rain,n\n007,yes,1.50\n8,,2\n",
        "Weather;;\n;;\nid;rain;n\n007;yes;1.50\n8;;2\n",
        "# made on Monday, at noon\nid,rain,n\n007,yes,1.50\n8,,2\n",
        "id,rain,n,,\n007,yes,1.50,,\n8,,2,,\n",
        "id,rain,n\n007,yes,1.50,\n8,,2,\n",
        ",id,rain,n\n,007,yes,1.50\n,8,,2\n",
        '"id","rain","n"\n"007","yes","1.50"\n"8","","2"\n',
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, text):
    frame = read_table(saved(tmp_path, text, "T.CSV"))
    assert frame.to_dict(as_series=False) == {"id": ["007", "8"], "rain": ["yes", None], "n": ["1.50", "2"]}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "a,b\n1,2\n1,2,3\n4,5\n", "row 3 has 3 cells"),
        ("t.csv", "a,b\n1,2\n\n1\n4,5\n", "row 4 has 1 cell,"),
        ("t.csv", "a,b\n1,2,3,4\n", "row 2 has 4 cells"),
        ("t.csv", "price\n1,5\n2,5\n", "row 2 has 2 cells"),
        ("t.csv", 'a,b\n1,2\n1,"x\n4,5\n', "row 3: a cell opens with a quotation mark"),
        ("t.csv", "a,b,a\n1,2,3\n", '2 columns named "a"'),
        ("t.csv", "a,b,\n" + "1,2,\n" * 300 + "1,2,3\n", "row 302: column 3 has a value but no name"),
        ("t.csv", "a,b\nx,1\ny,2\nTotal,3\n", "row 4 looks like a row of totals"),
        ("t.csv", "a,b\né,1\n".encode("cp1252"), "not UTF-8"),
        ("t.csv", "a,b\n1,2\n".encode("utf-16"), "not UTF-8"),
        ("t.csv", "a,b\n1,2\n".encode("utf-16-le"), "not UTF-8"),
        ("t.csv", "\n\n", "is empty"),
        ("t.csv", "", "is empty"),
        ("t.jsonl", '{"a": 1}\n\n{"a": NaN}\n', "line 3 is not a JSON object: JSON has no NaN"),
        ("t.jsonl", "[1]\n", "line 1 is not a JSON object"),
        ("t.parquet", "a,b\n", "as a .parquet file"),
        ("t.xlsx", "a,b\n", "as a .xlsx file"),
        ("t.doc", "a,b\n", "what kind of table"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(AdviseeError, match=cause) as caught:
        read_table(saved(tmp_path, content, name))
    assert caught.value.remedy


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(AdviseeError, match=r"Cannot read .*nothing"):
        read_table(tmp_path / "nothing.xlsx")


def test_rows_of_empty_cells_are_cases_unless_skipped(tmp_path):
    path = saved(tmp_path, "a,b\n,\n\nyes,\n")
    assert read_table(path).rows() == [(None, None), ("yes", None)]
    assert row_number(read_table(path, skip_empty_rows=True), 0) == 4
    assert read_table(saved(tmp_path, "a\nyes\n\nno\n"))["a"].to_list() == ["yes", None, "no"]


@pytest.mark.parametrize("seed", range(150))
def test_blocks_agree_with_the_csv_module_wherever_they_are_cut(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    cells = ["", "x", "é 1", '""', '"a,b"', '"a\nb"', '"a\r\n\nb"', '"say ""hi"""', " y ", '5" nail', 'a"b"', "\ufeffz"]
    cells = rng.sample(cells, 4)
    lines = [",".join(rng.choices(cells, k=3)) if rng.random() < 0.95 else "" for _ in range(30)]
    text = rng.choice(["\n", "\r\n"]).join(["a,b,c", *lines]) + rng.choice(["", "\n"])
    table = open_table(saved(tmp_path, text))
    monkeypatch.setattr(delimited, "BLOCK", rng.choice([60, 100, 5000]))
    found = [(row_number(batch, i), row) for batch in table.batches() for i, row in enumerate(batch.rows())]
    rows = enumerate(csv.reader(io.StringIO(text, newline="")), 1)
    assert found == [(number, tuple(cell or None for cell in row)) for number, row in rows if row][1:]


@pytest.mark.parametrize(("suffix", "row"), [("csv", 40_001), ("parquet", 40_000), ("jsonl", 40_000)])
def test_a_bad_cell_in_a_later_batch_is_named_by_its_row(tmp_path, suffix, row):
    write_table(tmp_path / f"t.{suffix}", pl.DataFrame({"rain": ["yes"] * 39_999 + ["maybe"]}))
    batches = list(open_table(tmp_path / f"t.{suffix}").batches())
    assert len(batches) > 1
    with pytest.raises(AdviseeError, match=f'row {row}, column "rain": "maybe" is not yes or no'):
        truths(batches[-1], "rain")


def test_json_keys_and_types_may_change_late(tmp_path, monkeypatch):
    monkeypatch.setattr("advisee.kb.tables.opening.BLOCK", 1)
    path = saved(tmp_path, '{"a":1,"c":true}\n{"a":2.5,"b":1}\n{"b":"x","c":0}\n', "t.jsonl")
    frame = read_table(path)
    assert frame["a", "b"].rows() == [(1, None), (2.5, "1"), (None, "x")]
    assert truths(frame, "c").to_list() == [True, None, False]


def test_a_sheet_is_read_as_it_is_shown(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet().write("A1", "Cover page")
        sheet = book.add_worksheet()
        sheet.write("B2", "Report")
        sheet.write_row("B4", ["rate", "fee", "mixed", "ratio"])
        sheet.write_column("B5", [0.07, 1], book.add_format({"num_format": 9}))
        sheet.write_column("C5", [5, 6], book.add_format({"num_format": "0.00 [$€-407]"}))
        sheet.write_column("D5", [1.5, "007"])
        sheet.write("E5", 1)
        sheet.write_formula("E6", "=1/0", None, "#DIV/0!")
    frame = read_table(tmp_path / "t.xlsx")
    with pytest.raises(AdviseeError, match='row 6, column "ratio": "#DIV/0!"'):
        numbers(frame, "ratio")
    with pytest.raises(AdviseeError, match="formulas or other sheets"):
        write_table(tmp_path / "t.xlsx", frame)
    write_table(tmp_path / "out.xlsx", frame)
    for table in (frame, read_table(tmp_path / "out.xlsx")):
        rate, fee = numbers(table, "rate"), numbers(table, "fee")
        assert (rate.values.to_list(), rate.unit, fee.unit) == ([7, 100], "%", "€")
        assert [row[2] for row in table.origin.raw] == [1.5, "007"]


def test_a_column_matches_whatever_its_case_and_gaps():
    assert {column_key(name) for name in ["Is Raining", "is_raining", " IS-RAINING\u00a0", "isRaining"]} == {
        "israining"
    }
    assert column_key("-b") != column_key("b")
    assert column_key("below -5") != column_key("below 5")
    assert match_column(["a"], "b") is None
    with pytest.raises(AdviseeError, match='nearest is "Colour"'):
        find_column(["size", "Colour"], "color")
    with pytest.raises(AdviseeError, match="both stand for"):
        find_column(["a b", "A_B"], "a b")


def test_pandas_frames_are_taken_with_gaps_and_mixed_types():
    frame = as_polars(pd.DataFrame({"a": [1, None, 0], "b": ["yes", False, float("nan")], 3: [True, None, False]}))
    assert [truths(frame, name).to_list() for name in ("a", "b", "3")] == [
        [True, None, False],
        [True, False, None],
        [True, None, False],
    ]
    with pytest.raises(AdviseeError, match="2 columns named"):
        as_polars(pd.DataFrame([[1, 2]], columns=["a", "a"]))


def test_a_cell_merged_over_rows_counts_in_each(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["rain", "day"])
        sheet.merge_range("A2:A3", "yes")
        sheet.write_column("B2", [1, 2, 3])
    assert read_table(tmp_path / "t.xlsx").rows() == [("yes", 1), ("yes", 2), (None, 3)]
