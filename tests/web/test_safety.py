import asyncio
import shutil
import socket
import time
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import httpx
import pytest
from fastapi import FastAPI

from advisee.dialogue import open_store
from advisee.dialogue.policy import policy_dialogue
from advisee.dialogue.service import Service
from advisee.dialogue.serving import decisions
from advisee.dialogue.serving.decisions import GivenCase, Order
from advisee.kb.deadline import check_time
from advisee.web import guard
from advisee.web.app import create_app
from advisee.web.examples import FOLDER
from advisee.web.guard import MAX_BODY

ADVICE = {"sentence": "Ring if my boss calls."}
TOKEN, DECIDER = "a-long-enough-secret", "only-for-decisions"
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


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


def test_every_server_has_a_token_of_its_own_unless_told_not_to(serve):
    one, other = serve(), serve()
    assert one.get("/api/rules").status_code == 200
    assert one.get("/api/rules", headers=bearing(other.server.token)).status_code == 401
    assert one.get("/no-such-route", headers=bearing("none")).status_code == 401
    assert one.server.page.endswith(f"/?token={one.server.token}")
    assert TOKEN not in serve(token=TOKEN).server.page
    unguarded = serve(no_token=True)
    assert unguarded.get("/api/rules").status_code == 200
    assert unguarded.get("/api/rules", headers={"X-Forwarded-For": "127.0.0.1"}).status_code == 403


@pytest.mark.parametrize("prefix", ["/rules", "/static", "/api"])
@pytest.mark.parametrize("how", ["mounted", "root path", "root path left out"])
def test_under_a_prefix_the_token_is_still_needed(how, prefix):
    app = inner = create_app(Service.of(open_store()))
    if how == "mounted":
        (app := FastAPI()).mount(prefix, inner)
    transport = httpx.ASGITransport(app, root_path="" if how == "mounted" else prefix)
    start = "http://localhost" if how == "root path left out" else f"http://localhost{prefix}"

    async def visit():
        async with httpx.AsyncClient(transport=transport, base_url=start, trust_env=False) as http:
            for route in ("/api/say", "/api/decide"):
                assert (await http.post(route, json=ADVICE)).status_code == 401
            assert (await http.get("/api/rules")).status_code == 401
            assert (await http.get("/")).status_code == 200
            if how != "root path left out":
                http.headers.update(bearing(inner.state.access.token))
                assert (await http.post("/api/say", json=ADVICE)).json()["text"].startswith("Rule 1")
                decision = await http.post("/api/decide", json={"values": {"my boss calls": True}})
                assert decision.json()["conclusions"] == {"ring": True}

    asyncio.run(visit())


def test_the_second_token_only_asks_for_decisions(serve, say):
    http = serve(decide_token=DECIDER)
    say(http, ADVICE["sentence"])
    for path, methods in http.get("/openapi.json").json()["paths"].items():
        for method in methods if path not in ("/api/decide", "/api/ping") else ():
            assert http.request(method, path, json=ADVICE, headers=bearing(DECIDER)).status_code == 403, path
    decision = http.post("/api/decide", json={"facts": "My boss calls."}, headers=bearing(DECIDER))
    assert decision.json()["conclusions"] == {"ring": True}


@pytest.mark.parametrize("keeps_host", [True, False])
def test_behind_a_proxy(serve, keeps_host):
    port = serve(token=TOKEN, public_url="https://rules.example:443/team/").base_url.port

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            headers = {name: value for name, value in self.headers.items() if keeps_host or name != "Host"}
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with closing(HTTPConnection("127.0.0.1", port)) as server:
                server.request(self.command, self.path.removeprefix("/team"), body, headers)
                reply = server.getresponse()
                self.send_response_only(reply.status)
                self.end_headers()
                self.wfile.write(reply.read())

        do_POST = do_GET

    browser = {"Host": "rules.example", "Origin": "https://rules.example", "X-Forwarded-For": "127.0.0.1"}
    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        with httpx.Client(base_url=f"http://127.0.0.1:{proxy.server_port}/team/", trust_env=False) as http:
            http.headers.update(browser)
            assert [http.get(path).status_code for path in ("", "static/page.js", "api/rules")] == [200, 200, 401]
            assert "/team/openapi.json" in http.get("docs").text
            http.headers.update(bearing(TOKEN))
            assert http.post("api/say", json=ADVICE).json()["text"].startswith("Rule 1")
            assert http.post("api/decide", json={"facts": "My boss calls."}).json()["conclusions"] == {"ring": True}
            assert http.get("api/rules", headers={"Origin": "https://site.example"}).status_code == 403
        proxy.shutdown()


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        ("", b""),
        ("POST /api/say HTTP/1.1\r\nHost: loc", b""),
        ("POST /api/say HTTP/1.1\r\n{head}\r\n{{", b"401"),
        ("POST /api/say HTTP/1.1\r\n{head}{token}\r\n{{", b"408"),
        ("POST /api/decide HTTP/1.1\r\n{head}{token}\r\n{{", b"408"),
    ],
)
def test_a_request_that_stalls_is_let_go(serve, monkeypatch, sent, status):
    http = serve(token=TOKEN)
    assert http.get("/api/ping").status_code == 401  # It is up.
    monkeypatch.setattr(guard, "ARRIVAL_SECONDS", 0.2)
    head = "Host: localhost\r\nContent-Type: application/json\r\nContent-Length: 50\r\n"
    with socket.create_connection(("127.0.0.1", http.base_url.port), timeout=30) as connection:
        connection.sendall(sent.format(head=head, token=f"Authorization: Bearer {TOKEN}\r\n").encode())
        assert connection.makefile("rb").read()[9:12] == status


def test_a_slow_reply_is_not_taken_for_a_stalled_request(serve, say, monkeypatch):
    monkeypatch.setattr(guard, "ARRIVAL_SECONDS", 0.2)
    monkeypatch.setattr(policy_dialogue.PolicyDialogue, "help", lambda *_: time.sleep(0.5) or "Here it is.")
    assert say(serve(), "Help.")["text"] == "Here it is."


def test_a_request_that_fails_leaves_its_batch_alone(monkeypatch):
    service = Service.of(open_store())
    service.say(service.client("coach"), "Approve the claim if the amount is under $100.")
    amounts = [5, 10**400, 500, float("inf"), 13, 50]
    real = decisions.decide_together

    def unlucky(policy, situations):
        if {"amount": 13} in situations:
            raise ZeroDivisionError
        return real(policy, situations)

    monkeypatch.setattr(decisions, "decide_together", unlucky)
    made = service.decide([Order([GivenCase({"amount": each})], None) for each in amounts])
    assert [made[at].conclusions[0]["approve the claim"] for at in (0, 2, 5)] == [True, None, True]
    assert all("up to 100 digits" in str(made[at]) for at in (1, 3))
    assert type(made[4]) is ZeroDivisionError


def test_a_fault_in_the_served_file_is_the_servers(serve, tmp_path):
    (path := tmp_path / "p.advice").write_text(good := "Ring if my boss calls.\n")
    http, situation = serve(path), {"facts": "My boss calls."}
    path.write_text(good + "Tell the secret if\n")
    decision, rules = http.post("/api/decide", json=situation), http.get("/api/rules")
    assert (decision.status_code, rules.status_code) == (503, 503)
    assert "not in your request" in decision.text and "line 2" in decision.text
    assert "secret" in rules.text and "secret" not in decision.text
    path.write_text(good)
    assert http.post("/api/decide", json=situation).json()["conclusions"] == {"ring": True}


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
            check_time()
        pytest.fail("It was not stopped.")

    monkeypatch.setattr(policy_dialogue.PolicyDialogue, "help", endless)
    http = serve(seconds=0.3)
    reply = say(http, "Help.")
    assert (reply["refused"], "I stopped after 0.3 seconds" in reply["text"]) == (True, True)
    assert say(http, "Ring if my boss calls. Help.")["refused"]
    assert say(http, "List the rules.")["text"].startswith("I have no rules")
