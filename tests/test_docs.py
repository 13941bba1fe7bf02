"""The examples in the README, the manual and examples/ do what they show."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from advisee.dialogue import Assistant

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def pages_with(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)], ids=lambda p: p.name)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


@pages_with("python")
def test_python(page):
    Path("page.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    run = subprocess.run([sys.executable, "page.py"], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@pages_with("dialogue")
def test_dialogues(page):
    """A line "..." stands for any further lines, and a sentence shown without a reply has only to be accepted."""
    for block in blocks(page, "dialogue"):
        assistant = Assistant()
        for exchange in re.split(r"^> ", block, flags=re.MULTILINE)[1:]:
            sentence, _, shown = exchange.strip().partition("\n")
            reply = assistant.say(sentence)
            pattern = r"(?:\n.*)?".join(map(re.escape, f"\n{shown}".split("\n...")))
            assert re.fullmatch(pattern, f"\n{reply.text}", re.DOTALL) if shown else not reply.refused, reply.text


@pytest.mark.parametrize("script", sorted(path.name for path in ROOT.glob("examples/*.txt")))
def test_scripts(advisee, script):
    policy = Path("examples", script).with_suffix(".advice")
    outcome = advisee("run", f"examples/{script}", *(["--policy", policy, "--dry-run"] if policy.exists() else []))
    assert outcome.status == 0, outcome.out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_command_is_in_the_manual():
    commands = {path.stem for path in ROOT.glob("cli/commands/[a-z]*.py")}
    assert (
        set(re.findall(r"^\| `(\w+)", (ROOT / "docs/commands.md").read_text(encoding="utf-8"), re.MULTILINE))
        == commands
    )
