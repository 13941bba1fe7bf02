import json
from pathlib import Path

import pytest

FILES = {
    "p.advice": "Approve the claim if the receipt is attached.\n"
    "Do not approve the claim if the amount is over $1,000.\n",
    "p.prudens": "@KnowledgeBase\nR1 :: call implies ring;\nR2 :: call, busy implies -ring;\n",
    "broken.prudens": "@KnowledgeBase\nR1 :: call ring;\n",
    "facts.ctx": "call;\nbusy;\n",
    "claims.csv": "id,Receipt_Attached,amount\n007,yes,12.50\n008,TRUE,1500\n009,,3\n",
    "bad.csv": "receipt attached,amount\nyes,1\nperhaps,2\n",
    "partial.csv": "id,amount\n1,2000\n",
    "other.csv": "colour,size\nred,3\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(
    ("context", "out"),
    [
        ("call", "ring"),
        ("-busy; call", "ring"),
        ("facts.ctx", "-ring"),
        ("call\nbusy", "-ring"),
        ("", "Nothing follows."),
    ],
)
def test_infer(advisee, context, out):
    assert advisee("infer", "p.prudens", context) == (0, out + "\n", "")


def test_infer_for_programs(advisee):
    found = json.loads(advisee("infer", "p.prudens", "call; busy", "--json").out)
    assert found == {"literals": ["-ring", "busy", "call"], "conclusions": ["-ring"], "rules": ["R2"]}


def test_infer_says_why_in_english(advisee):
    out = advisee("infer", "p.advice", "The receipt is attached. The amount is $2,000.", "--why").out
    assert "not approve the claim" in out
    assert "$1,000" in out


def test_decide_keeps_the_cells_and_names_the_rules(advisee):
    assert advisee("decide", "p.advice", "claims.csv", "-o", "out.csv", "--rules").status == 0
    assert Path("out.csv").read_text().splitlines() == [
        "id,Receipt_Attached,amount,approve the claim,approve the claim rule,missing,assumed",
        "007,yes,12.50,yes,1,,",
        "008,TRUE,1500,no,2,,",
        "009,,3,,,,",
    ]


def test_decide_explains_a_row(advisee):
    out = advisee("decide", "p.advice", "claims.csv", "--explain", 3).out
    assert "not approve the claim" in out
    assert "1,500" in out or "1500" in out


def test_a_condition_with_no_column_has_to_be_declared_or_named(advisee):
    Path("partial.csv").write_text("id,amount,rcpt att\n1,20,yes\n")
    command = ("decide", "p.advice", "partial.csv", "-o", "out.csv")
    status, _, err = advisee(*command)
    assert (status, Path("out.csv").exists()) == (2, False)
    assert '"the receipt is attached" (the nearest is "rcpt att")' in " ".join(err.split())
    assert json.loads(advisee(*command, "--unknown", "receipt_attached", "--json").out)["missing"] == [
        "the receipt is attached"
    ]
    assert Path("out.csv").read_text().endswith("yes,\n")
    assert advisee(*command, "--column", "rcpt att=receipt attached").status == 0
    assert Path("out.csv").read_text().endswith("yes,yes\n")
    assert "no condition" in advisee(*command, "--column", "rcpt att=signed", "--unknown", "all").err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("infer none.advice call", "Cannot read none.advice"),
        ("infer p.prudens none.ctx", "Cannot read none.ctx"),
        ("infer broken.prudens call", "broken.prudens:2:12"),
        ("infer p.prudens call;-call", "contradict"),
        ("infer p.prudens calls(X)", "variable X"),
        ("infer p.prudens call --bind far", "gives no condition"),
        ("decide p.advice claims.csv", "nowhere to put"),
        ("decide p.advice none.csv -o out.csv", "none.csv"),
        ("decide p.advice bad.csv -o out.csv", "perhaps"),
        ("decide p.advice other.csv -o out.csv", "No column matches"),
        ("decide p.advice claims.csv -o none/out.csv", "Cannot write"),
        ("decide p.advice claims.csv -o out.doc", "out.doc"),
        ("decide p.advice claims.csv --explain 9", "no row 9"),
        ("convert p.prudens out.doc", ".advice, .prudens or .lp"),
        ("convert broken.prudens out.advice", "broken.prudens:2"),
        ("convert p.prudens p.prudens", "already"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(advisee, command, message):
    status, out, err = advisee(*command.split())
    assert (status, out) == (2, "")
    assert message in err
    assert {file.name: file.read_text() for file in Path().iterdir()} == FILES
