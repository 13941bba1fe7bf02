"""What a table's cells mean, seen in the decisions that they lead to."""

import subprocess
import sys
from datetime import date, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest

from advisee.grammar.files.document import Document
from advisee.grammar.prudens import read_policy
from advisee.kb.deciding import frames
from advisee.kb.errors import AdviseeError
from advisee.kb.tables import read_table, write_table

SMALL = "Approve the claim if the amount is under 100."


@pytest.fixture
def decide(advisee, tmp_path):
    """The last column of the output, or else the error."""

    def run(rules, table, *options, suffix="csv"):
        (policy := tmp_path / "p.advice").write_text(rules)
        (path := tmp_path / f"t.{suffix}").write_bytes(table if isinstance(table, bytes) else table.encode())
        status, _, error = advisee("decide", policy, path, "-o", tmp_path / "out.csv", *options)
        return error if status else read_table(tmp_path / "out.csv")[:, -1].to_list()

    return run


def test_multiples_and_markers(decide):
    assert decide(SMALL, "id,amount\n1,5k\n2,2 million\n3,0.05k\n4,NULL\n") == [None, None, "yes", None]
    table = "id,status\n1,open\n2,unknown\n3,#N/A\n4,NULL\n5,none\n"
    assert decide("Ship the order if the status is not cancelled.", table) == ["yes", None, None, None, "yes"]


def test_a_marker_that_a_rule_names_is_a_value(decide):
    assert decide("Ship the order if the region is NA.", "id,region\n1,NA\n2,EU\n") == ["yes", None]
    policy = read_policy("@KnowledgeBase r :: state(X), -?=(X, unknown) implies go; s :: state(unknown) implies -go;")
    assert policy.decide(pl.DataFrame({"state": ["open", "unknown", "NULL"]}))["go"].to_list() == ["yes", "no", None]


@pytest.mark.parametrize(
    "ending",
    [
        "Note: figures are provisional.,,",
        ",,\nSource: ONS, 2024,\n,,\n,,",
        "* estimated,,",
        "\nAmounts in euros,,",
        "All of these were checked by hand,,",
        "Total,,105\nGenerated on 3 May,,",
    ],
)
def test_a_note_under_the_table_is_not_decided(decide, ending):
    assert "looks like a note" in decide(SMALL, f"region,code,amount\nNorth,N,5\nSouth,S,100\n{ending}\n")


@pytest.mark.parametrize("last", ["East,,", "New South Wales,,", "Source Valley,,", ",,"])
def test_a_last_case_of_which_little_is_known_is_no_note(decide, last):
    assert decide(SMALL, f"region,code,amount\nNorth,N,5\nSouth,S,100\n{last}\n") == ["yes", None, None]


def test_empty_rows_do_not_hide_a_total_or_stop_a_base(decide):
    assert "row 4 looks like a row of totals" in decide(SMALL, "id,amount\na,1\nb,2\nTotal,3\n,\n,\n")
    base = "The age is a number.\nThe size is a number.\nThe class is one of keep, sell.\n"
    base += "If the age is over 9 then the class is sell.\n"
    assert decide(base, "age,size\n,\n10,1\n,\n") == [None, "sell", None]
    assert decide(base, "age,size\n,\n10,1\n10,\n") == [None, "sell", None]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_stated_encoding_is_used(decide, tmp_path, encoding):
    table = "town;amount\nZürich;5,5\n".encode(encoding)
    assert decide(SMALL, table, "--encoding", encoding) == ["yes"]
    assert (tmp_path / "out.csv").read_text("utf-8").startswith("\ufefftown;amount;approve the claim\nZürich;5,5")


def test_a_wrong_encoding_names_the_way_through(decide):
    assert "--encoding cp1252" in decide(SMALL, "town,amount\nZürich,5\n".encode("cp1252"))
    assert 'no encoding "klingon"' in decide(SMALL, "amount\n5\n", "--encoding", "klingon")


def test_what_is_too_long_is_refused(decide):
    long = "x" * 4_100_000
    assert "a line of over 4,000,000" in decide(SMALL, f"amount,text\n5,{long}\n")
    assert "a line of over 4,000,000" in decide(SMALL, f'{{"amount": 5, "text": "{long}"}}\n', suffix="jsonl")
    assert "too deeply" in decide(SMALL, f'{{"amount": 5, "text": {"[" * 900}{"]" * 900}}}\n', suffix="jsonl")


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
@pytest.mark.parametrize("rows", [1, 2000])
def test_a_workbook_on_a_full_disk_is_one_line_of_error(tmp_path, rows):
    (tmp_path / "p.advice").write_text(SMALL)
    (tmp_path / "t.csv").write_text("amount\n" + "5\n" * rows)
    program = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (3000, 3000)); import advisee.cli.main as m; m.main()"
    command = [sys.executable, "-B", "-c", program, "decide", "p.advice", "t.csv", "-o", "out.xlsx"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stderr.count("\n"), "free space" in run.stderr) == (2, 1, True)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["p.advice", "t.csv"]


@pytest.mark.parametrize("cells", [["1.500"] * 8 + ["2,5"], ["2,5"] + ["1.500"] * 8])
def test_a_frame_has_one_decimal_mark_however_it_is_cut(monkeypatch, cells):
    import cloudpickle
    import dask.dataframe as dd

    monkeypatch.setattr(frames, "BATCH", 2)
    policy, wanted = Document(SMALL).policy, [cell == "2,5" for cell in cells]
    assert [each == "yes" for each in policy.decide(pl.DataFrame({"amount": cells}))[:, -1]] == wanted
    assert [policy.decide({"amount": 5}) for _ in range(2)] == [{"approve the claim": True}] * 2  # It compiles.
    parted = policy.decide(dd.from_pandas(pd.DataFrame({"amount": cells}), npartitions=3))
    parted = cloudpickle.loads(cloudpickle.dumps(parted))  # As it goes to a worker.
    assert [each == "yes" for each in parted.compute()["approve the claim"]] == wanted


def test_a_frame_has_one_order_of_dates_and_one_count_of_rows(monkeypatch):
    monkeypatch.setattr(frames, "BATCH", 2)
    policy = Document("Approve the claim if the date is after 15 January 2024.").policy
    days = [f"{date(2024, 2, 1) + timedelta(days):%d/%m/%Y}" for days in range(14)]
    assert set(policy.decide(pl.DataFrame({"date": days}))[:, -1]) == {"yes"}
    with pytest.raises(AdviseeError, match=r'^Row 15, column "date"'):
        policy.decide(pl.DataFrame({"date": [*days, "soon"]}))


def test_a_frame_from_a_file_is_decided_as_the_file_is(tmp_path):
    (tmp_path / "t.csv").write_text("id;amount\n1;1,500\n")
    assert Document(SMALL).policy.decide(read_table(tmp_path / "t.csv"))[0, -1] == "yes"


@pytest.mark.parametrize("rules", ["the score is above 0.1", "the score is above the limit"])
def test_a_narrow_float_is_the_decimal_that_it_prints_as(tmp_path, rules):
    policy, narrow = Document(f"Flag the case if {rules}.").policy, np.array([0.1, 0.2], np.float32)
    kinds = [narrow, narrow.astype(np.float16), pd.array(narrow, "Float32"), pd.Series([narrow[0], 0.2], dtype=object)]
    for scores in kinds:
        found = policy.decide(pd.DataFrame({"score": scores, "limit": 0.1})).iloc[:, -1]
        assert [each == "yes" for each in found] == [False, True]
    for suffix in ("parquet", "csv", "jsonl", "xlsx"):
        write_table(path := tmp_path / f"t.{suffix}", pl.DataFrame({"score": narrow, "limit": 0.1}))
        assert policy.decide(read_table(path))[:, -1].to_list() == [None, "yes"]
