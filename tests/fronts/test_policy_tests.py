"""Scripts as tests: under `advisee run --test`, with coverage, and under pytest."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from advisee.dialogue.testing.discovery import is_script, policy_of

ROOT = Path(__file__).parents[2]
FEES = """\
The fee is given by this table:
| country | weight     | fee |
|---------|------------|-----|
| US      | up to 2 kg | $5  |
| US      | any        | $9  |
| any     | any        | $20 |
Ship the parcel if the address is valid.
Do not ship the parcel if the weight is above 30 kg.
"""
SCRIPT = """\
# A light parcel
The country is US. The weight is 1 kg.
What is the fee? => $5

New situation.
The address is valid. The weight is 3 kg.
Should you ship the parcel?
Expect yes.
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"fees.advice": FEES, "fees.txt": SCRIPT})


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def untested(advisee, *arguments):
    outcome = advisee("run", *arguments, "--coverage", "--json")
    assert outcome.status == 0, outcome
    return {each["part"]: each for each in json.loads(outcome.out.splitlines()[-1])["untested"]}


def test_a_script_is_known_by_its_policy_and_an_expectation():
    write({"fees.heavy.txt": SCRIPT, "tests/a.txt": f"# Policy: ../fees.advice\n{SCRIPT}"})
    write({"fees.notes.txt": "We expect to raise the fees.\n", "other.txt": SCRIPT})
    scripts = sorted(each.as_posix() for each in Path().rglob("*") if is_script(each))
    assert scripts == ["fees.heavy.txt", "fees.txt", "tests/a.txt"]
    assert all(policy_of(Path(each)).samefile("fees.advice") for each in scripts)


def test_each_script_starts_from_the_file_and_leaves_it_alone(advisee):
    write({"fees.a.txt": "Forget rule 2.\nThe address is valid.\nShould you ship the parcel? => unknown\n"})
    outcome = advisee("run", "fees.a.txt", "fees.txt", "--test")
    assert outcome == (0, "fees.a.txt: 1 expectation met, 0 failed.\nfees.txt: 2 expectations met, 0 failed.\n", "")
    assert (Path("fees.advice").read_text(), list(Path().glob("*.journal"))) == (FEES, [])


def test_a_bad_script_does_not_stop_the_others(advisee):
    write({"fees.a.txt": SCRIPT.replace("Expect yes", "Expect no")})
    outcome = advisee("run", "missing.txt", "fees.a.txt", "fees.txt", "--test")
    assert outcome.status == 1
    assert "missing.txt" in outcome.err and "fees.a.txt:8: expected no, but got yes." in outcome.err
    assert "fees.txt: 2 expectations met" in outcome.out


def test_several_scripts_teach_one_policy_in_turn(advisee):
    write({"a.txt": "Ring if it is raining.\n", "b.txt": "It is raining.\nShould you ring? => yes\n"})
    assert advisee("run", "a.txt", "c.txt", "--policy", "new.advice").status == 2
    assert not Path("new.advice").exists()
    outcome = advisee("run", "a.txt", "b.txt", "--policy", "new.advice", "--json")
    assert outcome.status == 0
    assert [json.loads(line)["script"] for line in outcome.out.splitlines()] == ["a.txt", "b.txt", "b.txt"]


def test_written_situations_cover_the_rest_and_notice_a_changed_row(advisee):
    assert list(untested(advisee, "fees.txt", "-o", "more.txt")) == ["rule 1, row 2", "rule 1, row 3", "rule 3"]
    assert advisee("run", "fees.txt", "--coverage", "--fail-under", 50).status == 1
    assert untested(advisee, "fees.txt", "more.txt") == {}
    write({"fees.advice": FEES.replace("$9", "$8")})
    assert "expected $9" in advisee("run", "more.txt", "--test").err


def test_a_rule_that_applies_is_not_thereby_covered(advisee):
    write({"p.advice": "Ring if it is raining.\nRing if it is raining and it is Monday.\n"})
    write({"p.txt": "It is raining. It is Monday.\nShould you ring? => yes\n"})
    found = untested(advisee, "p.txt", "-o", "more.txt")
    assert found["rule 1"]["script"][-2:] == ["Should you ring?", "Expect yes."]
    assert not found["rule 2"]["script"] and "redundant" in found["rule 2"]["note"]


def test_coverage_of_rules_that_the_script_teaches(advisee):
    rules = "Ring if it is raining.\nOtherwise, vibrate.\nBeep if it is Monday.\n"
    write({"p.txt": f'{rules}It is raining.\nWhat should you do?\nExpect "ring".\n'})
    assert list(untested(advisee, "p.txt")) == ["rule 2", "rule 3"]


def test_running_out_of_time_is_not_coverage(advisee):
    outcome = advisee("run", "fees.txt", "--coverage", "--seconds", 0, "--fail-under", 1)
    assert outcome.status == 1 and "Time ran out" in outcome.out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-o", "more.txt"], "Add --coverage"),
        (["--coverage", "-o", "fees.txt"], "exists already"),
        (["--coverage", "--policy", ROOT / "examples/revision/loans.advice"], "is a base"),
        (["--test", "--policy", "none.advice"], "none.advice"),
    ],
)
def test_bad_input(advisee, arguments, words):
    outcome = advisee("run", "fees.txt", *arguments)
    assert outcome.status == 2 and words in outcome.err
    assert Path("fees.txt").read_text() == SCRIPT


def test_the_pre_commit_hook_checks_every_policy_and_passes_over_bases(advisee):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    command = shlex.split(hook["entry"])[1:]
    write({"good.advice": "Ring if it is raining.\n", "dead.advice": "Ring if it is raining.\nNever ring.\n"})
    assert advisee(*command, "good.advice", ROOT / "examples/revision/loans.advice").status == 0
    outcome = advisee(*command, "dead.advice", "good.advice")
    assert outcome.status == 1 and "can never win" in outcome.out and "good.advice:" in outcome.out


def run_pytest(monkeypatch, *arguments):
    """With this plugin alone, found by the name of its entry point."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    command = [sys.executable, "-m", "pytest", "-p", "advisee", "-rA", *arguments]
    return subprocess.run(command, capture_output=True, text=True).stdout


def test_pytest_has_a_test_for_each_situation(monkeypatch):
    write({"fees.txt": SCRIPT.replace("3 kg", "31 kg") + "New situation.\nRing if\nShould you ring? => unknown\n"})
    write({"own/story.txt": "Ring.\nNew situation.\nShould you ring? => yes\nNew situation.\nExpect maybe.\n"})
    out = run_pytest(monkeypatch, "-o", "advisee_scripts=own/*.txt")
    assert "3 failed, 2 passed" in out
    assert "PASSED fees.txt::situation 1: A light parcel" in out
    assert "FAILED fees.txt::situation 2: Should you ship the parcel?" in out
    assert "fees.txt:8: expected yes, but got no." in out and "but rule 3 beats it" in out
    assert "fees.txt:10: this sentence was refused." in out
    assert "own/story.txt:5:1: I cannot read this expectation." in out


def test_pytest_leaves_other_projects_alone(monkeypatch):
    test = "import sys\ndef test_light():\n    assert not {'clingo', 'lark', 'typer', 'numpy'} & set(sys.modules)\n"
    write({"other/test_it.py": test, "other/requirements.txt": "expecttest\n", "other/notes.txt": "Expect rain.\n"})
    out = run_pytest(monkeypatch, "other")
    assert "plugins: advisee" in out and "collected 1 item\n" in out and "1 passed" in out


def test_a_copy_from_git_is_compared_with_the_tables_of_the_original(advisee):
    policy = 'The fee is given by the table in "rates.csv".\n'
    write({"rates.csv": "zone,fee\nnorth,$5\n", "p.advice": policy + "Ring if the fee is over $1.\n"})
    write({"copy/p.advice": policy})
    assert advisee("diff", "copy/p.advice", "p.advice").status == 2
    outcome = advisee("diff", "copy/p.advice", "p.advice", "--beside", "p.advice")
    assert outcome.status == 1 and "The zone is north" in outcome.out


def test_a_script_that_fails_without_its_policy_says_so(advisee):
    assert "To test fees.advice with it, add --test." in advisee("run", "fees.txt").err
