"""Saving keeps a file what it was to other people and programs, whatever happens meanwhile."""

import errno
import os
import signal
import stat
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from advisee.dialogue import Assistant, open_store
from advisee.dialogue.serving.decisions import GivenCase, Order, decide, explain
from advisee.grammar.bases import base_writer, load_base, save_base
from advisee.kb import files
from advisee.kb.support import file_system

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals, owners and hard links")

BY_HAND = "Flash if it is dark.\n"
BASE = 'The colour is one of red, blue.\nThe class is one of keep, sell.\nThe data is in "rows.csv".\n'


def append(path):
    with path.open("a") as file:
        file.write(BY_HAND)


def save_as_new_file(path):
    (new := path.with_name("new")).write_text(path.read_text() + BY_HAND)
    new.replace(path)


def names(folder):
    return sorted(each.name for each in folder.iterdir())


@pytest.mark.parametrize(("edit", "platform"), [(append, "any"), (save_as_new_file, "any"), (append, "darwin")])
def test_an_edit_at_the_last_moment_stays_in_the_file(told, path, monkeypatch, edit, platform):
    assistant, edits = told("Ring."), [edit]
    before = path.read_text()

    def raced(draft, target):
        if edits:
            edits.pop()(path)
        with monkeypatch.context() as patch:
            if platform != "any":
                patch.setattr(sys, "platform", platform)
            file_system.exchange(draft, target)

    monkeypatch.setattr(files, "exchange", raced)
    assert "was edited just now" in assistant.say("Vibrate.").text
    assert path.read_text() == before + BY_HAND
    assert not assistant.say("Vibrate.").refused
    assert BY_HAND in path.read_text() and names(path.parent) == ["phone.advice", "phone.advice.journal"]


def test_what_an_editor_writes_to_the_replaced_file_is_in_the_history(told, path):
    assistant = told("Ring.")
    with path.open("a") as editor:
        assistant.say("Vibrate.")
        editor.write(BY_HAND)
    assert f"not in the file) {BY_HAND.strip()}" in assistant.say("List the history.").text
    journal = assistant.store.journal
    assert journal.text(journal.changes(1)[0].before).endswith(f"Ring.\n{BY_HAND}")
    assert told().say("Undo.").text == 'I have taken back: "Vibrate."'


def test_a_file_that_appears_meanwhile_is_not_replaced(path):
    path.write_text(BY_HAND)
    assert files.replace_unless_edited(path, b"Ring.\n", None) == (False, None)
    assert path.read_text() == BY_HAND


def test_hard_links_are_kept(told, path):
    assistant = told("Ring if my boss calls.", "Vibrate.")
    (other := path.with_name("other.advice")).hardlink_to(path)
    for sentence in ("Flash if it is dark.", "Forget rule 1."):
        assert not assistant.say(sentence).refused
        assert other.samefile(path)
    assert "Flash" in other.read_text() and "boss" not in other.read_text()
    files.write_text(path, "Ring.\n")
    assert other.read_text() == "Ring.\n"


def test_the_journal_is_shared_as_the_policy_is(told, path):
    path.touch()
    path.chmod(0o660)
    if os.geteuid() == 0:
        os.chown(path, 1234, 5678)
    wanted = path.stat()
    store = told("Ring.").store
    store.journal.write_ahead()
    assert len(names(path.parent)) == 4
    for status in map(Path.stat, path.parent.iterdir()):
        assert (status.st_uid, status.st_gid, status.st_mode) == (wanted.st_uid, wanted.st_gid, wanted.st_mode)


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root can make another user's file")
def test_who_may_not_give_a_file_away_writes_in_place(told, path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    path.write_text("Ring.\n")
    os.chown(path, 1234, 5678)
    monkeypatch.setattr(os, "chown", refuse)
    told("Vibrate.")
    assert (path.stat().st_uid, path.stat().st_gid, "Vibrate." in path.read_text()) == (1234, 5678, True)


def test_a_folder_that_cannot_be_synced_does_not_deny_the_change(told, path, monkeypatch):
    def fsync(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", fsync)
    assert told("Ring.", "Vibrate.").store.last_change().words == "Vibrate."
    assert "Vibrate." in path.read_text()


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_termination_leaves_no_draft(path, name):
    path.write_text("Ring.\n")
    program = f"""
import signal, sys
from advisee.kb.files import replacing
signal.signal(signal.{name}, signal.SIG_DFL)
with replacing(sys.argv[1]) as draft:
    draft.write_text("Half")
    signal.raise_signal(signal.{name})
"""
    assert subprocess.run([sys.executable, "-c", program, path]).returncode == -getattr(signal, name)
    assert (names(path.parent), path.read_text()) == ([path.name], "Ring.\n")


def test_editing_a_bases_table_changes_new_decisions_only(path):
    def decided(store):
        return decide(store, [Order([GivenCase({"colour": "red"})], None)], 30)[0].conclusions[0]["class"]

    path.write_text(BASE)
    (rows := path.with_name("rows.csv")).write_text("colour,class\nred,keep\n")
    store = open_store(path)
    assert decided(store) == "keep"
    assert not Assistant(store).say("If the colour is blue then the class is sell.").refused
    rows.write_text("colour,class\nred,sell\n")
    assert decided(store) == "sell"
    store.undo()
    assert (decided(store), "Rule 1" in path.read_text()) == ("sell", False)

    # No earlier version could be read with this table.
    path.write_text(path.read_text().replace("blue", "blue, green"))
    rows.write_text("colour,class\ngreen,keep\n")
    store.journal.close()
    moved = path.parent.rename(path.parent.with_name(f"{path.parent.name}-moved"))
    store = open_store(moved / path.name)
    assert [explain(store, number).outcome for number in (1, 2)] == [["The class is keep."], ["The class is sell."]]
    assert store.at(store.decision(1).version).table_path == moved / "rows.csv"


def test_a_private_table_gets_a_private_journal(told, path):
    path.write_text(BASE)
    path.chmod(0o644)
    (rows := path.with_name("rows.csv")).write_text("colour,class\nred,keep\n")
    rows.chmod(0o600)
    assert told("If the colour is blue then the class is sell.").store.journal.path.stat().st_mode & 0o777 == 0o600


def test_a_base_names_its_own_rows_at_every_moment_of_being_replaced(tmp_path, monkeypatch):
    def new_base(label):
        (tmp_path / "rows.csv").write_text(f"colour,class\nred,{label}\n")
        (tmp_path / "source.advice").write_text(f"{BASE}If the colour is blue then the class is {label}.\n")
        return replace(load_base(tmp_path / "source.advice"), table_path=None, source=None)

    def look():
        base = load_base(path)
        seen.append((min(base.rules[0].head), base.table_path.read_text().split(",")[-1].strip()))

    def write_text(*arguments):
        look()
        files.write_text(*arguments)
        look()

    (folder := tmp_path / "out").mkdir()
    save_base(new_base("keep"), path := folder / "b.advice")
    seen = []
    monkeypatch.setattr(base_writer, "write_text", write_text)
    save_base(new_base("sell"), path)
    assert set(seen) == {("keep", "keep"), ("sell", "sell")}
    assert names(folder) == ["b.advice", "b.data.csv"]
