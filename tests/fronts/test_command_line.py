"""The command's help, its options, and what a terminal shows."""

import os
import re
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
import typer

from advisee.cli.main import application
from advisee.cli.overview import SUMMARIES
from advisee.cli.wrapping import wrapped
from advisee.explain.description.domain import load_domain
from advisee.explain.relevant.domains import read_domains

ROOT = Path(__file__).parents[2]
COLOUR = re.compile(r"\x1b\[[\d;]*m")


def test_the_help_has_every_command_with_its_whole_summary(advisee):
    out = advisee("--help").out
    assert set(SUMMARIES) == {path.stem for path in ROOT.glob("cli/commands/[a-z]*.py")}
    assert dict(re.findall(r"(?m)^  ([a-z]+)  +(.*)$", out)) == SUMMARIES
    assert out.index("Teach a policy:") < out.index("  chat ") < out.index("Test it:")


def test_version(advisee):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert advisee("--version") == (0, f"advisee {version}\n", "")


@pytest.mark.parametrize(
    ("typed", "offered"), [("advisee de", "decide demo describe"), ("advisee run --co", "--coverage")]
)
def test_completion(advisee, monkeypatch, typed, offered):
    for name, value in {
        "_ADVISEE_COMPLETE": "complete_bash",
        "COMP_WORDS": typed,
        "COMP_CWORD": typed.count(" "),
    }.items():
        monkeypatch.setenv(name, str(value))
    assert sorted(advisee().out.split()) == offered.split()


def test_an_option_takes_the_same_kind_of_value_everywhere():
    uses = {}
    for name, command in typer.main.get_command(application([])).commands.items():
        for parameter in command.params:
            for option in (each for each in parameter.opts if each.startswith("--")):
                uses.setdefault(option, {})[name] = parameter.type.name.removesuffix(" range")
    assert {option: kinds for option, kinds in uses.items() if len(set(kinds.values())) > 1} == {}
    assert (set(uses["--epsilon"]), set(uses["--decision"])) == ({"describe"}, {"coach", "induce"})


def test_a_domain_file_has_one_meaning(tmp_path):
    (path := tmp_path / "d.toml").write_text("[inputs]\nwet = [0, 1]\nage = {low = 18, high = 90, thresholds = [25]}\n")
    ranges = {name: [each.low, each.high] for name, each in read_domains(path).items()}
    assert ranges == load_domain(path).inputs == {"wet": [0, 1], "age": [18, 90]}


def test_wrapping_keeps_labels_carets_and_what_is_copied():
    assert wrapped("  Old: it is raining hard today", 24) == "  Old: it is raining\n       hard today"
    assert wrapped("  one two three four\n                ^^^^", 16) == "  one two three\n  four\n  ^^^^"
    assert wrapped("雨雨雨 雨雨雨", 10) == "雨雨雨\n雨雨雨"
    for whole in ("Run: advisee convert a.prudens a.advice", "http://127.0.0.1:8000/#token=abcdef"):
        assert wrapped(whole, 20) == whole


@pytest.fixture
def on_terminal(advisee, monkeypatch):
    """What the command writes to a pseudo-terminal of that width."""
    termios = pytest.importorskip("termios")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)

    def drained(screen):
        data = b""
        with open(screen, "rb", buffering=0) as file, suppress(OSError):
            while chunk := file.read(65536):
                data += chunk
        return data.decode().replace("\r\n", "\n")

    def run(width, *arguments):
        screen, terminal = os.openpty()
        termios.tcsetwinsize(terminal, (24, width))
        with ThreadPoolExecutor(1) as pool:
            shown = pool.submit(drained, screen)
            with open(terminal, "w", encoding="utf-8") as stream, monkeypatch.context() as patch:
                patch.setattr(sys, "stdout", stream)
                advisee(*arguments)
            return shown.result()

    return run


@pytest.mark.parametrize("width", [60, 110])
@pytest.mark.parametrize("policy", ["loans.advice", "revision/loans.advice"])
def test_a_dialogue_fits_a_terminal_with_no_word_broken(advisee, on_terminal, tmp_path, width, policy):
    (script := tmp_path / "s.txt").write_text("Help.\nList the rules.\nShow rule 1.\n")
    arguments = "run", script, "--policy", ROOT / "examples" / policy, "--dry-run"
    shown = COLOUR.sub("", on_terminal(width, *arguments))
    assert max(map(len, shown.splitlines())) <= width
    assert set(re.findall(r"\w+", shown)) == set(re.findall(r"\w+", advisee(*arguments).out))
    assert "|" not in shown


def test_verdicts_and_the_matrix_are_coloured_tables(advisee, on_terminal):
    arguments = "--cases", 1, "--max-rules", 1
    matrix, verdicts = on_terminal(120, "operators", *arguments), on_terminal(80, "operators", "s3", *arguments)
    plain = advisee("operators", *arguments).out.replace("|", "").splitlines()[2:23]
    assert [each.split() for each in COLOUR.sub("", matrix).splitlines()[3:24]] == [each.split() for each in plain]
    assert "\x1b[32myes" in matrix and "\x1b[1;31mfails" in verdicts
    assert max(map(len, COLOUR.sub("", verdicts).splitlines())) <= 80


def test_a_users_words_stay_text_in_a_table(on_terminal, tmp_path):
    table = 'The fee is given by this table:\n| tag | fee |\n| "[blink]a" | $5 |\n| any | $9 |\n'
    (script := tmp_path / "s.txt").write_text(f'Ring if the tag is "[red]b".\n{table}List the rules.\n')
    listing = on_terminal(80, "run", script).partition("List the rules.")[2]
    assert "[red]b" in listing and "[blink]a" in listing


def test_an_option_is_still_taken_under_its_former_name(advisee, tmp_path):
    (policy := tmp_path / "p.advice").write_text("Ring if my boss calls.\n")
    assert advisee("check", policy, "--decision=ring") == advisee("check", policy, "--conclusion", "ring")
    assert advisee("check", policy, "--decision", "ring").status == 1
