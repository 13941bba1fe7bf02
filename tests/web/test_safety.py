import shutil
import time

import pytest

from advisee.dialogue.policy import policy_dialogue
from advisee.web.examples import FOLDER
from advisee.web.guard import MAX_BODY

ADVICE = {"sentence": "Ring if my boss calls."}
JSON = {"Content-Type": "application/json"}


def test_other_sites_cannot_drive_it(serve):
    http = serve()
    own = str(http.base_url).rstrip("/")
    for headers in [
        {"Host": "site.example"},
        {"Host": "localhost.site.example:8000"},
        {"Host": "127.0.0.1.site.example"},
        {"Host": "site.example", "Origin": "http://site.example"},
        {"Origin": "http://site.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ]:
        assert http.post("/api/say", json=ADVICE, headers=headers).status_code == 403, headers
        assert http.post("/api/decide", json={"facts": ""}, headers=headers).status_code == 403, headers
        assert http.get("/api/rules", headers=headers).status_code == 403, headers
    form = http.post("/api/say", content='{"sentence": "Ring."}', headers={"Content-Type": "text/plain"})
    assert form.status_code == 415
    assert http.get("/api/rules").json()["rules"] == []
    for headers in [{"Origin": own}, {"Host": "localhost:8000"}, {"Host": "[::1]:8000"}, {"Host": "[::1]"}]:
        assert http.get("/api/rules", headers=headers).status_code == 200, headers
    page = http.get("/").headers
    assert (page["x-frame-options"], "default-src 'self'" in page["content-security-policy"]) == ("DENY", True)


def test_a_token_guards_every_route(serve):
    http = serve(token="a-long-enough-secret")
    for path, methods in http.get("/openapi.json").json()["paths"].items():
        for method in methods:
            for headers in ({}, {"Authorization": "Bearer a-long-enough-secreT"}):
                assert http.request(method, path, json=ADVICE, headers=headers).status_code == 401, path
    assert http.post("/api/say", json=ADVICE, headers={"Authorization": "Bearer a-long-enough-secret"}).is_success


def test_sizes_are_limited(serve):
    http = serve()
    for path in ("/api/say", "/api/decide"):
        for body in (b" " * (MAX_BODY + 1), iter([b" " * 1_000_000] * 9)):
            assert http.post(path, content=body, headers=JSON).status_code == 413
    assert http.post("/api/say", json={"sentence": "a" * 100_001}).status_code == 422
    assert http.post("/api/decide", json=[{"facts": ""}] * 10_001).status_code == 422


def test_no_request_opens_or_writes_a_file(serve, say, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "private.csv").write_text("frame,type,age,class\nsound,city,1,sell\n")
    base, policy = serve(shutil.copy(FOLDER / "bikes.advice", tmp_path)), serve()
    assert "I open no files" in say(base, 'The data is in "private.csv".')["text"]
    say(policy, 'It is raining. Save this as "saved.txt".')
    assert not (tmp_path / "saved.txt").exists()
    assert policy.post("/api/example", json={"example": "../private.csv"}).status_code == 422


def test_an_example_leaves_the_served_file_alone(serve, say, tmp_path):
    http = serve(path := tmp_path / "own.advice")
    original = (FOLDER / "phone.advice").read_text()
    http.post("/api/example", json={"example": "phone"})
    assert say(http, "Ring if my boss calls.")["text"].startswith("Rule 7")
    http.post("/api/example", json={"example": None})
    assert http.get("/api/rules").json()["rules"] == []
    assert (path.exists(), (FOLDER / "phone.advice").read_text()) == (False, original)


def test_a_job_is_stopped_at_the_time_limit_and_changes_nothing(serve, say, monkeypatch):
    def endless(*_):
        for _ in range(3000):
            time.sleep(0.01)
        pytest.fail("It was not stopped.")

    monkeypatch.setitem(policy_dialogue._HANDLERS, "help", endless)
    http = serve(seconds=0.3)
    reply = say(http, "Help.")
    assert (reply["refused"], "I stopped after 0.3 seconds" in reply["text"]) == (True, True)
    assert say(http, "Ring if my boss calls. Help.")["refused"]
    assert say(http, "List the rules.")["text"].startswith("I have no rules")
