"""Tables that are sent to the server."""

import io
import shutil
from base64 import b64encode
from pathlib import Path

import polars as pl
import pytest

from advisee.kb.deciding.frames import Decider
from advisee.web.examples import FOLDER

CLAIMS = Path(__file__).parents[2] / "examples" / "coaching"


def post(http, content, path="", name="t.csv", **options):
    return http.post(f"/api/table{path}", json={"name": name, "content": b64encode(content).decode(), **options})


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_download_is_what_the_command_writes(serve, advisee, tmp_path, suffix):
    policy, table = shutil.copy(CLAIMS / "claims.advice", tmp_path), tmp_path / f"claims.{suffix}"
    frame = pl.read_csv(CLAIMS / "claims.csv").drop("approve the claim")
    frame.write_csv(table) if suffix == "csv" else frame.write_excel(table)
    assert advisee("decide", policy, table, "-o", output := tmp_path / "out.csv", "--rules").status == 0
    http = serve(policy)
    assert post(http, table.read_bytes(), "/decided.csv", table.name).content == output.read_bytes()
    page = post(http, table.read_bytes(), name=table.name, start=50).json()
    assert (page["total"], page["rows"][0]["number"]) == (120, 52)
    assert page["rows"][0]["cells"] == list(pl.read_csv(output, infer_schema=False).fill_null("").row(50))
    assert http.get("/api/decisions").json() == []


def test_no_cell_of_a_download_is_a_formula(serve, say):
    say(http := serve(), "Ring if the volume is over 3.")
    found = pl.read_csv(io.BytesIO(post(http, b"=note,volume\n@SUM(A1),-5\n", "/decided.csv").content))
    assert (found.columns[0], found.row(0)[:2]) == ("'=note", ("'@SUM(A1)", -5))


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [
        (b"volume\nloud\n", "mine.csv", 'mine.csv, row 2, column "volume"'),
        (b"", "mine.csv", "mine.csv"),
        (b"volume\n1\n", "mine.xlsx", "mine.xlsx"),
        (b"volume\n1\n", "../mine.advice", "Use a .csv"),
        ("volume,note\n1,café\n".encode("cp1252"), "mine.csv", "Choose its encoding"),
        (b"volume\n" + b"1\n" * 100_001, "mine.csv", "100,000 rows"),
    ],
    ids=["cell", "empty", "format", "suffix", "encoding", "length"],
)
def test_a_bad_table_is_refused_under_its_own_name(serve, say, content, name, words):
    say(http := serve(), "Ring if the volume is over 3.")
    response = post(http, content, name=name)
    assert (response.status_code, words in response.json()["error"], "/table." in response.text) == (
        422,
        True,
        False,
    ), response.text


def test_columns_with_other_names_can_be_matched(serve, say):
    say(http := serve(), "Ring if the volume is over 3.")
    first = post(http, b"id,dB\n1,9\n").json()
    assert (first["rows"], first["unmatched"], first["unused"]) == ([], ["volume"], ["id", "dB"])
    assert post(http, b"id,dB\n1,9\n", columns={"dB": "volume"}).json()["rows"][0]["cells"][2:4] == ["yes", "1"]


def test_a_row_is_stated_as_it_is_spelled(serve, tmp_path):
    http = serve(shutil.copy(FOLDER / "parcels.advice", tmp_path))
    content = b"country,weight\nSpain,2\nNew Zealand,\n"
    assert [post(http, content, f"/rows/{row}").json()["sentences"] for row in (2, 3)] == [
        ["The country is Spain.", "The weight is 2 kg."],
        ['The country is "New Zealand".'],
    ]


def test_a_base_decides_rows_and_opens_them(serve, say, tmp_path):
    http, content = (
        serve(shutil.copy(FOLDER / "bikes.advice", tmp_path)),
        b"frame,type,age\ndented,city,12\nbent,city,1\n",
    )
    page = post(http, content).json()
    assert [row["cells"][3:] for row in page["rows"]] == [["scrap", "2"], ["", ""]]
    assert "t.csv, row 3" in page["notes"][-1]
    say(http, " ".join(post(http, content, "/rows/2").json()["sentences"]))
    assert say(http, "What is the class?")["value"] == "scrap"
    assert post(http, content, "/rows/3").json()["sentences"] is None


def test_a_download_does_not_decide_the_rows_again(serve, say, monkeypatch):
    say(http := serve(), "Ring if the volume is over 7.")
    assert post(http, content := b"volume\n9\n").json()["total"] == 1
    monkeypatch.delattr(Decider, "__call__")
    assert (
        pl.read_excel(io.BytesIO(post(http, content, "/decided.xlsx").content), engine="openpyxl")["ring"][0] == "yes"
    )
