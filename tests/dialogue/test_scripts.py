"""The commands `run` and `chat`."""

import io
import json
import subprocess
import sys

import pytest

STORY = "# Calls.\nRing if my boss calls.\n\nMy boss is calling.\nShould you ring?\n"


@pytest.fixture
def run(advisee, tmp_path):
    def play(text, *options):
        (script := tmp_path / "story.txt").write_bytes(text.encode())
        return advisee("run", script, *options)

    return play


@pytest.fixture
def pipe(monkeypatch):
    return lambda data: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))


def test_every_kind_of_expectation(run):
    status, out, err = run(
        f'{STORY}Expect yes.\nExpect "RULE 1".\nShould you vibrate? => unknown\nRing if\nExpect refused.\n'
        "Never ring. Should you ring? Expect no."
    )
    assert (status, err) == (0, "5 expectations met, 0 failed.\n")
    assert "> Should you ring?\n  Yes, I should ring (rule 1).\n" in out


@pytest.mark.parametrize("ending", ["\nExpect no.", 'What should you do?\nExpect "vibrate".'])
def test_a_failed_expectation_shows_the_explanation(run, ending):
    status, _, err = run(STORY + ending)
    assert status == 1 and "story.txt:7: expected" in err
    assert "Your boss is calling, so I should ring, by rule 1" in err


def test_an_unexpected_refusal_is_bad_input(run):
    status, _, err = run("Ring if my boss calls.\nRing if\n")
    assert status == 2 and "story.txt:2: this sentence was refused." in err


@pytest.mark.parametrize(
    "line", ["Expect maybe.", "Expect 'ring'.", "Expect that you ring.", "Should you ring? Expect yess.", "=> ring"]
)
def test_a_mistyped_expectation_is_not_taken_for_advice(run, path, line):
    status, _, err = run(STORY + line, "--policy", path)
    assert status == 2 and "story.txt:6:1: I cannot read this expectation." in err
    assert "2." not in path.read_text()


def test_advice_may_begin_with_expect(run):
    assert "Rule 1: Expect" in run("Expect delays if it is snowing.").out


@pytest.mark.parametrize("text", ["", "# Nothing.\n", "Expect yes."])
def test_a_script_that_says_nothing_does_not_pass(run, text):
    assert run(text).status == 2


def test_a_script_as_windows_saves_it(run):
    clean = f'{STORY}Expect "I should ring".\nDon\'t ring.\n'
    saved = "\ufeff" + clean.replace('"I', "“I").replace('".', "”.").replace("'", "’").replace("\n", " \r\n").strip()
    assert run(saved) == run(clean)


def test_json_from_standard_input(advisee, pipe):
    pipe(STORY.encode("utf-8-sig"))
    status, out, _ = advisee("run", "-", "--json")
    *_, last = lines = [json.loads(line) for line in out.splitlines()]
    assert (status, len(lines)) == (0, 3)
    assert last == {
        "line": 5,
        "sentence": "Should you ring?",
        "value": None,
        "unit": None,
        "text": "Yes, I should ring (rule 1).",
        "answer": "yes",
        "refused": False,
    }


@pytest.mark.parametrize("command", ["run", "chat"])
def test_standard_input_in_another_encoding(advisee, pipe, command):
    pipe(STORY.encode("utf-16"))
    status, _, err = advisee(command)
    assert status == 2 and "not UTF-8" in err


def test_a_dry_run_leaves_the_policy_alone(run, path):
    path.write_text("Ring if my boss calls.\n")
    assert run("Never ring.\nMy boss calls. Should you ring? Expect no.", "--policy", path, "--dry-run").status == 0
    assert path.read_text() == "Ring if my boss calls.\n"
    assert sorted(each.name for each in path.parent.iterdir()) == ["phone.advice", "story.txt"]


def test_a_chat_saves_advice_until_the_user_leaves(advisee, pipe, path):
    pipe(b"Ring if my boss calls.\nRing if\nBye!\nNever ring.\n")
    status, out, _ = advisee("chat", path)
    assert status == 0 and "The condition is missing." in out
    assert path.read_text() == "# Advisee policy, format 2\n1. Ring if my boss calls.\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_markup_and_escapes_reach_a_terminal_as_text(tmp_path):
    (script := tmp_path / "story.txt").write_text('Say "[/bold]\x1b]0;title\x07" if I am asleep.\n')
    advisee = [sys.executable, "-c", "from advisee.cli.main import main; main()", "run", str(script)]
    terminal = [sys.executable, "-c", "import pty, sys; pty.spawn(sys.argv[1:])", *advisee]
    shown = subprocess.run(terminal, stdin=subprocess.DEVNULL, capture_output=True, timeout=60).stdout
    assert rb'Rule 1: Say "[/bold]\x1b]0;title\x07"' in shown and b"\x1b]" not in shown
