import io
import json

import polars as pl
import pytest

QUESTION = "When is the braking at least 0.5?"


@pytest.fixture
def describe(advisee, examples):
    def run(*arguments, domain=examples / "brake.toml"):
        return advisee("describe", examples / "brake.onnx", "--domain", domain, "--epsilon", 0.05, *arguments)

    return run


def test_boxes_plot_and_json(describe, tmp_path):
    outcome = describe(QUESTION, "--boxes", tmp_path / "b.csv", "--plot", tmp_path / "p.png", "--json")
    answer, boxes = json.loads(outcome.out), pl.read_csv(tmp_path / "b.csv")
    names = ("speed", "distance", "wetness")
    assert boxes.columns == [f"{name} {end}" for name in names for end in ("low", "high")] + ["verdict"]
    volume = pl.fold(1.0, lambda a, b: a * b, [pl.col(f"{name} high") - pl.col(f"{name} low") for name in names])
    assert dict(boxes.group_by("verdict").agg(volume.sum() / (130 * 145)).rows()) == pytest.approx(answer["shares"])
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


def test_a_dialogue_on_standard_input_learns_unless_told_not_to(describe, monkeypatch, data_folder):
    for flags in (["--no-learn"], []):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{QUESTION}\n\nmore abstract\nthanks\n"))
        outcome = describe("--json", *flags)
        assert (outcome.status, len(outcome.out.splitlines())) == (0, 3)
        assert data_folder.exists() == (not flags)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[inputs]\nroad speed = [0, 1]", "Quote names"),
        ("[inputs]\na = [1, 0]", "the lesser first"),
        ("[inputs]\na = [0, inf]", "two numbers"),
        ('[inputs]\na = ["0", "1"]', "two numbers"),
        ("[input]\na = [0, 1]", 'no "input"'),
        ("", "no inputs"),
        ("[inputs]\na = [0, 1]", "takes 3 inputs"),
        ('[inputs]\na = [0, 1]\noutputs = ["y"]', "top of the file"),
        ("[inputs]\na = [0, 1]\nA = [0, 1]\nb = [0, 1]", "used twice"),
        ('outputs = ["y", "z"]\n[inputs]\na = [0, 1]\nb = [0, 1]\nc = [0, 1]', "gives 1 output"),
        ('[inputs]\na = [0, 1]\nb = [0, 1]\nc = [0, 1]\n[predicates]\nbig = "d is high"', 'predicate "big"'),
    ],
)
def test_a_bad_domain_is_explained(describe, tmp_path, text, message):
    (tmp_path / "domain.toml").write_text(text)
    outcome = describe(QUESTION, domain=tmp_path / "domain.toml")
    assert outcome.status == 2
    assert message in outcome.err


@pytest.mark.parametrize("arguments", [["When is the breaking high?"], ["more abstract"], [QUESTION, "--epsilon", "0"]])
def test_a_bad_request_exits_with_2(describe, arguments):
    outcome = describe(*arguments)
    assert (outcome.status, outcome.out) == (2, "")
