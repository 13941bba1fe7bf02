from datetime import date, datetime, time, timedelta
from zipfile import ZipFile

import polars as pl
import pytest

from advisee.kb.errors import AdviseeError, LimitExceeded
from advisee.kb.tables import open_table, read_table, table_writer, write_table, yes_no

SUFFIXES = ["csv", "tsv", "parquet", "jsonl", "xlsx"]


def add_answers(source, target):
    with table_writer(target) as write:
        for batch in open_table(source).batches():
            write(batch.hstack([yes_no(pl.Series("ok", [True] * batch.height, pl.Boolean))]))


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("t.csv", ',n\n007,1.50\n"a,b",=1+1\n', ',n,ok\n007,1.50,yes\n"a,b",=1+1,yes\n'),
        ("t.csv", "\ufeff-a;n\r\n x ;1,50\r\n", "\ufeff-a;n;ok\r\n x ;1,50;yes\r\n"),
        ("t.csv", "a,b\n", "a,b,ok\n"),
        (
            "t.jsonl",
            '{"a": 1}\n{"a": 1.50, "b": [1]}\n{}\n',
            '{"a": 1,"ok":"yes"}\n{"a": 1.50, "b": [1],"ok":"yes"}\n{"ok":"yes"}\n',
        ),
    ],
)
def test_the_input_comes_out_unchanged_even_over_itself(tmp_path, name, before, after):
    (tmp_path / name).write_bytes(before.encode())
    add_answers(tmp_path / name, tmp_path / name)
    assert (tmp_path / name).read_bytes().decode() == after


@pytest.mark.parametrize("source", SUFFIXES)
@pytest.mark.parametrize("target", SUFFIXES)
def test_text_survives_any_pair_of_formats(tmp_path, source, target):
    frame = pl.DataFrame({"*": ["007", 'a,"b"\n\tc', None], "^é$": ["1,5", "<r>x</r>", "_x0041_"]})
    write_table(tmp_path / f"in[1].{source}", frame)
    add_answers(tmp_path / f"in[1].{source}", tmp_path / f"out.{target}")
    assert read_table(tmp_path / f"out.{target}").rows() == [(*row, "yes") for row in frame.rows()]


@pytest.mark.parametrize("suffix", ["parquet", "xlsx"])
def test_typed_columns_keep_their_types(tmp_path, suffix):
    row = (1, 0.1234567890123, True, date(2024, 1, 2), datetime(2024, 1, 2, 3, 4, 5), time(9, 30), timedelta(hours=30))
    frame = pl.DataFrame([row, (None,) * 6 + row[6:]], orient="row")
    write_table(tmp_path / f"t.{suffix}", frame)
    add_answers(tmp_path / f"t.{suffix}", tmp_path / f"t.{suffix}")
    result = read_table(tmp_path / f"t.{suffix}").drop("ok")
    assert (result.schema, result.rows()) == (frame.schema, frame.rows())


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_what_the_format_cannot_hold_becomes_text(tmp_path, suffix):
    write_table(tmp_path / f"t.{suffix}", pl.DataFrame({"id": [2**60 + 1], "tags": [["a"]], "on": [date(1850, 1, 1)]}))
    assert read_table(tmp_path / f"t.{suffix}").rows() == [(str(2**60 + 1), '["a"]', "1850-01-01")]


def test_text_in_a_sheet_is_never_a_formula_or_link(tmp_path):
    frame = pl.DataFrame({"=A1": ["=1+1", "{=1+1}", "https://example.org", "12"]})
    write_table(tmp_path / "t.xlsx", frame)
    markup = ZipFile(tmp_path / "t.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<f" not in markup
    assert b"hyperlink" not in markup
    assert read_table(tmp_path / "t.xlsx").equals(frame)


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
def test_text_added_to_a_csv_is_never_a_formula(tmp_path, dtype):
    cells = ["=1+1", "@x", "+cmd|x", "-a", " =1", "-1.5", "-", "<=50K"]
    write_table(tmp_path / "t.csv", pl.DataFrame({"=h": pl.Series(cells, dtype=dtype)}))
    assert (tmp_path / "t.csv").read_text().splitlines() == ["'=h", *("'" + cell for cell in cells[:5]), *cells[5:]]


def test_numbers_added_to_a_semicolon_file_follow_its_decimal_mark(tmp_path):
    for mark in ",.":
        (tmp_path / "t.csv").write_text(f"a;b\n1{mark}5;x\n")
        write_table(tmp_path / "t.csv", read_table(tmp_path / "t.csv").with_columns(c=2.5))
        assert (tmp_path / "t.csv").read_text() == f"a;b;c\n1{mark}5;x;2{mark}5\n"


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_interruption_leaves_the_old_file(tmp_path, suffix):
    path = tmp_path / f"t.{suffix}"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), table_writer(path) as write:
        write(pl.DataFrame({"a": [1]}))
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_batches_must_have_the_same_columns(tmp_path, suffix):
    with pytest.raises(ValueError, match="same columns"), table_writer(tmp_path / f"t.{suffix}") as write:
        write(pl.DataFrame({"a": [1]}))
        write(pl.DataFrame({"b": [1]}))


def test_the_limits_of_a_sheet_are_reported(tmp_path):
    with pytest.raises(LimitExceeded, match="1,048,575 rows"):
        write_table(tmp_path / "t.xlsx", pl.select(pl.int_range(1_048_576)))
    with pytest.raises(AdviseeError, match="32,767 characters"):
        write_table(tmp_path / "t.xlsx", pl.DataFrame({"a": ["x" * 40_000]}))
    assert not list(tmp_path.iterdir())
