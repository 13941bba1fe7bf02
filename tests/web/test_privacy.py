"""One person's facts reach nobody else."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from advisee.dialogue import Assistant, open_store
from advisee.web.examples import FOLDER

RULE = "Offer a seat if I am pregnant."


def seen_by(http, say, client):
    asked = ["List the decisions.", "Explain decision 1.", "Why did you offer a seat?", "List the history."]
    replies = [say(http, each, client=client)["text"] for each in asked]
    pages = ["decisions", "decisions/1", "history"]
    return "\n".join([*replies, *(http.get(f"/api/{each}", params={"client": client}).text for each in pages)])


def test_a_client_sees_its_own_decisions_and_those_of_programs(serve, say):
    http = serve()
    say(http, RULE, client="ann")
    say(http, "I am pregnant. I am bankrupt. Should you offer a seat?", client="ann", who="Ann")
    http.post("/api/decide", json={"facts": "I am hungry."})
    assert "bankrupt" in seen_by(http, say, "ann")
    others = seen_by(http, say, "bob")
    assert ("bankrupt" in others, "hungry" in others) == (False, True)
    assert "bankrupt" not in say(http, "List the decisions.", client="bob", who="Ann")["text"]
    assert "Decision 1" not in say(http, "Don't offer a seat if I am bankrupt.", client="bob")["text"]


def test_a_secret_joins_dialogues_and_outlasts_the_server(serve, say, tmp_path):
    http = serve(path := tmp_path / "seats.advice")
    say(http, f"{RULE} I am pregnant. Should you offer a seat?", client="tab 1", person="the secret")
    again = serve(path)
    assert len(again.get("/api/decisions", params={"client": "tab 2", "person": "the secret"}).json()) == 1
    assert again.get("/api/decisions", params={"client": "tab 1"}).json() == []
    assert b"the secret" not in path.with_suffix(".advice.journal").read_bytes()


@pytest.mark.parametrize(
    ("file", "fact", "advice"),
    [
        ("phone.advice", "I am bankrupt.", RULE),
        ("bikes.advice", "The age is 77.", "If the type is cargo and the frame is sound then the class is sell."),
    ],
)
def test_the_history_leaves_out_facts_said_with_advice(serve, say, tmp_path, file, fact, advice):
    http = serve(shutil.copy(FOLDER / file, tmp_path))
    assert not say(http, f"{fact} {advice}")["refused"]
    assert [(each["who"], each["words"]) for each in http.get("/api/history").json()] == [("someone", advice)]


def test_the_cases_of_a_base_are_private(serve, say, tmp_path):
    http = serve(shutil.copy(FOLDER / "bikes.advice", tmp_path))
    say(http, "The frame is dented and the age is 7777. What is the class?", client="ann")
    assert ("7777" in seen_by(http, say, "ann"), "7777" in seen_by(http, say, "bob")) == (True, False)


@pytest.mark.parametrize("is_old", [False, True])
def test_a_chat_keeps_its_decisions_under_its_name(serve, say, tmp_path, is_old):
    ann = Assistant(path := tmp_path / "seats.advice", who="Ann")
    ann.say(f"{RULE} I am pregnant. I am bankrupt. Should you offer a seat?")
    ann.close()
    if is_old:
        with closing(sqlite3.connect(f"{path}.journal")) as journal:
            journal.execute("DROP TABLE private")
    store = open_store(path)
    assert "bankrupt" in Assistant(store, who="Ann").say("List the decisions.").text
    assert ("bankrupt" in Assistant(store, who="Bob").say("List the decisions.").text) == is_old
    assert "bankrupt" not in seen_by(serve(path), say, "Ann")
