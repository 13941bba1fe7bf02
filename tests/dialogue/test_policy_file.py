"""The policy file is shared with editors and other processes, and nothing that was acknowledged is lost."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from advisee.dialogue import Assistant
from advisee.dialogue.policy import policy_dialogue
from advisee.dialogue.service import Service
from advisee.dialogue.serving.decisions import GivenCase, Order

OWN = "# My phone\n\n  7. don’t ring when I'm in a meeting!   # they complained\n\n9. Ring if my boss calls\n"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and resource limits")


def advice(numbers):
    return [f"Ring if sensor {number} is active." for number in numbers]


def start(path, before="pass"):
    command = [sys.executable, "-c", f"from advisee.cli.main import main; {before}; main()", "run", "--json"]
    return subprocess.Popen([*command, "--policy", path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def send(process, sentences):
    process.stdin.write("".join(f"{each}\n" for each in sentences))
    process.stdin.flush()


def saved(assistant):
    return [line.partition(" ")[2] for line in assistant.say("List the rules.").text.split("\n")]


def test_the_users_own_lines_are_left_alone(told, path):
    path.write_text(OWN, encoding="utf-8")
    told("Vibrate if I am asleep.", "Lock rule 7.", "Rule 7 beats rule 9.", "Forget rule 10.")
    assert path.read_text(encoding="utf-8").startswith(OWN)


def test_lines_are_numbered_before_a_number_matters_and_comments_outlive_their_rule(told, path):
    path.write_text("Ring if my boss calls. # urgent\nVibrate if I am asleep. # gently\n")
    told("Forget rule 1.")
    assert path.read_text() == "# urgent\n2. Vibrate if I am asleep. # gently\n"


def test_a_file_as_windows_saves_it_keeps_its_line_ends(told, path):
    path.write_bytes(OWN.strip().replace("\n", "\r\n").encode("utf-8-sig"))
    assert told("Vibrate if I am asleep.", "I am in a meeting.").say("Should you ring?").answer == "no"
    assert path.read_bytes().count(b"\n") == path.read_bytes().count(b"\r\n") == 7


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Ring if my boss calls.\n\n2. Ring when\n", ":3:9: The condition is missing."),
        (b"1. Ring.\n1. Vibrate.\n", ":2:1: The number 1 is also on line 1."),
        (b"1. Ring.\nRule 1 beats rule 2.\n", ":2:1: There is no rule 2."),
        (b"Ring.\nNever ring.\nRule 1 beats rule 2.\nRule 2 beats rule 1.\n", ":4:1: Rules 2 and 1 are ranked over"),
        (b"I am asleep.\nI am not asleep.\n", ":2:1: This contradicts another fact"),
        ("Ring.\n".encode("utf-16"), ":1: the file is not UTF-8 text."),
    ],
)
def test_a_fault_in_the_file_has_its_place(advisee, path, content, message):
    path.write_bytes(content)
    status, _, err = advisee("chat", path)
    assert status == 2 and err.startswith(f"{path}{message}")


def test_an_editors_change_is_picked_up(phone, path):
    path.write_text(path.read_text() + "3. Always ring.  # by hand\n")
    assert phone.say("Should you ring?").answer == "yes"
    assert phone.say("Vibrate if I am asleep.").text.startswith("Rule 4:")
    assert "3. Always ring.  # by hand" in path.read_text()
    assert "(edited outside Advisee)" in phone.say("List the history.").text


def test_a_half_finished_edit_is_not_overwritten(phone, path):
    good = path.read_text()
    path.write_text(good + "Ring if\n")
    assert f"{path}:4:" in phone.say("Vibrate if I am asleep.").text
    assert path.read_text() == good + "Ring if\n"
    path.write_text(good)
    assert phone.say("Should you ring?").answer == "no"


def test_a_raced_sentence_is_said_again_while_others_can_decide(phone, told, monkeypatch):
    other, attempt, attempts = told(), phone.policies._attempt, []

    def raced(version, text):
        attempts.append(text)
        if len(attempts) == 1:
            other.say("Vibrate if I am asleep.")
        else:
            assert pool.submit(phone.store.record, version, ['{"facts": []}']).result(timeout=10) == [1]
        return attempt(version, text)

    monkeypatch.setattr(phone.policies, "_attempt", raced)
    with ThreadPoolExecutor(1) as pool:
        assert phone.say("Flash if it is dark.").text.startswith("Rule 4:")
    assert len(attempts) == 2


def test_a_sentence_that_always_loses_the_race_still_lands(told, path, monkeypatch):
    assistant, rivals = told("Ring."), advice(range(policy_dialogue._MAX_RACES + 1))
    editing = assistant.store.editing

    def overtaken(*arguments):
        told(rivals.pop())
        return editing(*arguments)

    monkeypatch.setattr(assistant.store, "editing", overtaken)
    assert not assistant.say("Flash if it is dark.").refused
    assert not rivals and len(saved(told())) == policy_dialogue._MAX_RACES + 3


def test_two_processes_lose_nothing(told, path):
    shares = {start(path): advice(range(first, 60, 2)) for first in (0, 1)}
    for process in shares:  # Both are up before either begins.
        send(process, ["Hello."])
        process.stdout.readline()
    for process, share in shares.items():
        send(process, share)
    replies = [
        json.loads(line)["text"].split("\n")[0] for process in shares for line in process.communicate()[0].splitlines()
    ]
    assert sorted(saved(told())) == sorted(advice(range(60)))
    assert sorted(replies) == sorted(f"Rule {line.replace('.', ':', 1)}" for line in path.read_text().splitlines()[1:])
    assert len(told().store.journal.changes()) == 60


@posix
def test_acknowledged_advice_survives_a_kill(told, path):
    with start(path) as process:
        send(process, advice(range(500)))
        acknowledged = [json.loads(process.stdout.readline())["sentence"] for _ in range(12)]
        process.kill()
        acknowledged += [json.loads(line)["sentence"] for line in process.stdout]
    assistant = told("Vibrate if I am asleep.")
    assert saved(assistant)[: len(acknowledged)] == acknowledged
    assert len(assistant.store.journal.changes()) > len(acknowledged)


@posix
@pytest.mark.parametrize("full", ["policy", "journal"])
def test_on_a_full_disk_the_file_has_exactly_what_was_acknowledged(told, path, full):
    path.write_text("# Room.\n" * 8000 * (full == "policy"))
    told("Ring.").close()
    room = (path if full == "policy" else Path(f"{path}.journal")).stat().st_size + 200
    process = start(path, f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))")
    replies = [json.loads(line) for line in process.communicate("\n".join(advice(range(70))))[0].splitlines()]
    acknowledged = [each["sentence"] for each in replies if not each["refused"]]
    assert acknowledged and "free space" in replies[-1]["text"]
    assert ("journal" in replies[-1]["text"].replace(str(path), "")) == (full == "journal")
    assert saved(told())[1:] == acknowledged
    assert len(told().store.journal.changes()) == 1 + len(acknowledged)
    assert sorted(each.name for each in path.parent.iterdir()) == ["phone.advice", "phone.advice.journal"]


@posix
def test_a_private_policy_gets_a_private_journal(told, path):
    path.touch(0o600)
    told("Ring if my boss calls.")
    assert [each.stat().st_mode & 0o777 for each in path.parent.iterdir()] == [0o600, 0o600]


def test_a_damaged_journal_is_named_and_the_policy_works_without_it(phone, path):
    phone.close()
    (journal := Path(f"{path}.journal")).write_text("Not a database. " * 100)
    assistant = Assistant(path)
    reply = assistant.say("My boss calls. Should you ring?")
    assert reply.answer == "yes" and "move it away" in reply.text
    journal.unlink()
    assert not assistant.say("Vibrate if I am asleep.").refused


def test_the_last_to_leave_makes_the_journal_one_plain_file(told, path):
    """SQLite cannot open a write-ahead database in a read-only folder."""
    service, chat = Service.of(told("Ring if my boss calls.").store), told()
    for _ in range(2):
        service.decide([Order([GivenCase(facts="My boss calls.")], None)])
    chat.say("Vibrate if I am asleep.")
    service.close()
    assert Path(f"{path}.journal-wal").exists()
    chat.close()
    assert Path(f"{path}.journal").read_bytes()[18:20] == b"\x01\x01"
    assert not Path(f"{path}.journal-wal").exists() and len(told().store.journal.decisions()) == 2
