import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from advisee.dialogue import Assistant
from advisee.dialogue.service import Service
from advisee.dialogue.serving.clients import Coached
from advisee.web.examples import FOLDER

PHONE = Path(__file__).parents[2] / "examples" / "phone" / "phone.py"


def decide(http, situation):
    return http.post("/api/decide", json=situation).json()


def test_clients_share_the_rules_but_not_their_facts(serve, say):
    http = serve()
    assert say(http, "Ring if my boss calls.", client="ann", who="Ann")["refused"] is False
    say(http, "My boss is calling.", client="bob")
    assert say(http, "Should you ring?", client="bob") == {
        "text": "Yes, I should ring (rule 1).",
        "answer": "yes",
        "refused": False,
        "value": None,
        "unit": None,
    }
    assert say(http, "Should you ring?", client="ann")["answer"] == "unknown"
    assert [(each["who"], each["words"]) for each in http.get("/api/history").json()] == [
        ("Ann", "Ring if my boss calls.")
    ]


def test_a_cookie_stands_for_a_client_without_a_name(serve, say):
    http = serve()
    say(http, "Ring if my boss calls. My boss is calling.")
    assert say(http, "Should you ring?")["answer"] == "yes"
    http.cookies.clear()
    assert say(http, "Should you ring?")["answer"] == "unknown"


def test_callers_who_never_return_push_nobody_out():
    store = Assistant().store
    service = Service(lambda: Coached(store), "", most=2)
    ann = service.client("ann")
    for _ in range(5):
        service.client(service.welcome(), returning=False)
    assert service.client("ann") is ann
    service.client("bob"), service.client("cy")
    assert service.client("ann") is not ann


def test_values_facts_and_lists_are_decided_alike(serve, say):
    http = serve()
    say(http, "Turn on the fan if the temperature is above 26. Don't turn on the fan if the window is open.")
    situations = [
        {"values": {"temperature": 30, "the window is open": False}},
        {"facts": "The temperature is 30. The window is open."},
        {"values": {"temperature": 20, "the window is open": None}},
    ]
    singly, listed = [decide(http, each) for each in situations], decide(http, situations)
    for found in (singly, listed):
        assert [each["conclusions"] for each in found] == [{"turn on the fan": each} for each in (True, False, None)]
    assert [each["number"] for each in singly + listed] == [1, 2, 3, 4, 5, 6]
    assert decide(http, []) == []


def test_facts_can_name_people(serve, say):
    http = serve()
    say(http, "An applicant is eligible if they are employed.")
    assert decide(http, {"facts": "Tom is an applicant. Tom is employed."})["conclusions"]["Tom is eligible"] is True
    made = decide(http, {"values": {"employed": True}})
    assert made["conclusions"] == {"eligible": True}
    assert http.get(f"/api/decisions/{made['number']}").json()["argument"]["marks"] == {"1": "fired"}


def test_a_decision_is_explained_by_the_rules_as_they_were(serve, say):
    http = serve()
    say(http, "Ring if my boss calls.")
    made = decide(http, {"values": {"my boss is calling": True}})
    say(http, "Don't ring if my boss calls.")
    explained = http.get(f"/api/decisions/{made['number']}").json()
    assert explained["version"] == made["version"] != http.get("/api/rules").json()["version"]
    assert explained["outcome"] == ["I should ring (rule 1)."]
    assert "by rule 1" in explained["argument"]["lines"][-1]
    assert "I found decision 1" in say(http, "Why did you ring?")["text"]
    assert [each["number"] for each in http.get("/api/decisions").json()] == [1]
    assert http.get("/api/decisions/2").status_code == 404


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('{"values": {"temperature": "warm"}}', "is not a number"),
        ('{"values": {"temperature": [1]}}', "several values"),
        ('{"values": {"temperature": 1e999}}', "is not a number"),
        ('{"values": {"colour": "red"}}', "It needs: temperature"),
        ('[{"values": {"temperature": 30}}, {"facts": "Should you ring?"}]', "Situation 2: "),
        ('{"values": {}, "facts": ""}', "either"),
        ("{}", "either"),
        ('{"temperature": 30}', "temperature: Extra"),
        ('{"facts": "\\ud800"}', "not JSON"),
        ('{"values": ', "not JSON"),
        ("", "not JSON"),
    ],
)
def test_a_bad_situation_is_refused_and_nothing_is_kept(serve, say, body, words):
    http = serve()
    say(http, "Turn on the fan if the temperature is above 26.")
    response = http.post("/api/decide", content=body, headers={"Content-Type": "application/json"})
    assert (response.status_code, words in response.json()["error"]) == (422, True), response.text
    assert http.get("/api/decisions").json() == []


def test_a_base_decides_and_explains(serve, say, tmp_path):
    http = serve(shutil.copy(FOLDER / "bikes.advice", tmp_path))
    assert decide(http, {"values": {"frame": "dented", "age": 12}})["conclusions"]["class"] == "scrap"
    assert decide(http, {"facts": "The frame is sound."})["conclusions"] == {
        "class": None,
        "possible": ["sell", "repair"],
    }
    assert "not given as a number" in decide(http, {"values": {"age": "old"}})["error"]
    say(http, "If the frame is dented then the class is repair.")
    assert http.get("/api/decisions/1").json()["outcome"] == ["The class is scrap."]
    assert "The class is scrap." in say(http, "Explain decision 1.")["text"]
    assert say(http, "What is the class?")["text"] == "The class is repair."


def test_the_phone_story(serve, say, monkeypatch):
    http = serve()
    monkeypatch.setenv("ADVISEE_TOKEN", http.server.token)

    def call():
        arguments = ["my spouse", "--meeting", "--day", "Tuesday", "--time", "11:30 am", "--server", str(http.base_url)]
        return subprocess.run([sys.executable, PHONE, *arguments], capture_output=True, text=True, check=True).stdout

    assert "stays silent (decision 1)" in call()
    why = say(http, "Why did you disable ringing today?")["text"]
    assert "I found decision 1" in why
    assert "by rule 4" in why
    say(http, "You may interrupt me when my spouse calls.")
    assert "rings quietly" in call()


def test_what_was_acknowledged_survives_a_kill(tmp_path):
    path = tmp_path / "phone.advice"
    command = [Path(sys.executable).with_name("advisee"), "serve", path, "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            printed = json.loads(server.stdout.readline())
            assert printed["page"] == f"{printed['url']}?token={printed['token']}"
            headers = {"Authorization": f"Bearer {printed['token']}"}
            with httpx.Client(base_url=printed["url"], headers=headers, timeout=60, trust_env=False) as http:
                http.post("/api/say", json={"sentence": "Ring if my boss calls."})
                numbers = [decide(http, {"values": {"my boss calls": True}})["number"] for _ in range(3)]
        finally:
            server.send_signal(signal.SIGKILL)
    assert "I should ring" in Assistant(path).say(f"Explain decision {numbers[-1]}.").text


def test_the_openapi_page_needs_no_network(serve):
    http = serve()
    assert {"/api/say", "/api/decide", "/api/decisions/{number}", "/api/rules", "/api/history"} <= set(
        http.get("/openapi.json").json()["paths"]
    )
    assert "https://" not in http.get("/docs").text


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--host", "0.0.0.0", "--no-token"], "needs a token"),
        (["--public-url", "https://rules.example/", "--no-token"], "needs a token"),
        (["--public-url", "rules.example"], "not the address"),
        (["--token", "a" * 16, "--decide-token", "a" * 16], "the same"),
        (["--token", "a" * 16, "--no-token"], "Leave one out"),
        (["--decide-token", "a" * 16, "--no-token"], "limit nobody"),
        (["--token", "short"], "at least 16"),
        (["a.advice", "--model", "a.onnx"], "either a file or a model"),
        (["--domain", "a.toml"], "--model"),
        (["--model", "missing.onnx"], "no model file"),
    ],
)
def test_the_command_refuses_before_it_listens(advisee, monkeypatch, arguments, words):
    monkeypatch.delenv("ADVISEE_TOKEN", raising=False)
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("It listened."))
    status, _, error = advisee("serve", *arguments)
    assert (status, words in error) == (2, True), error


def test_a_port_in_use_is_named(advisee, serve):
    port = serve().base_url.port
    status, _, error = advisee("serve", "--port", port)
    assert (status, f"port {port}" in error) == (2, True)


def test_values_are_json_numbers_and_gaps_are_named(serve, say):
    http = serve()
    say(http, "The total is the sum of the prices of all items. The due date is 30 days after the invoice date.")
    say(http, "The share is the total divided by the number of guests.")
    say(http, "Ship the order. Do not ship the order if the weight is over 30 kg.")
    values = {
        "items": [{"price": 0.1}, {"price": 0.2}],
        "order": {"invoice_date": "2027-01-01"},
        "guests": 0,
        "weight": "NULL",
    }
    made = decide(http, {"values": values})
    assert made["conclusions"] == {"ship the order": True, "total": 0.3, "due date": "2027-01-31", "share": None}
    assert (made["assumed"], made["faults"]) == (["weight"], ["Rule 3 cannot be worked out: it divides by zero."])
    assert "0.3" in http.get(f"/api/decisions/{made['number']}").text
    made = decide(http, {"facts": "The lamp is an item. The lamp's price is $2.50. The weight is 40 kg."})
    assert (made["conclusions"]["total"], made["missing"]) == (2.5, ["invoice date", "number of guests"])


def test_a_table_file_is_part_of_the_version(serve, say, tmp_path):
    (table := tmp_path / "rates.csv").write_text("country,fee\nUS,$5\n")
    http = serve(tmp_path / "p.advice")
    assert not say(http, 'The fee is given by the table in "rates.csv".')["refused"]
    before = decide(http, {"values": {"country": "US"}})
    table.write_text("country,fee\nUS,$6.50\n")
    after = decide(http, {"values": {"country": "US"}})
    assert (before["conclusions"], after["conclusions"]) == ({"fee": 5}, {"fee": 6.5})
    assert before["version"] != after["version"] == http.get("/api/rules").json()["version"]
    past = http.get(f"/api/decisions/{before['number']}")
    assert (past.json()["version"], "$5" in past.text) == (before["version"], True)


def test_a_served_policy_with_no_file_reads_no_tables(serve, say, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rates.csv").write_text("country,fee\nUS,$5\n")
    sentence = 'The fee is given by the table in "rates.csv".'
    assert "no folder of tables" in say(serve(), sentence)["text"]
    assert not Assistant().say(sentence).refused


def test_a_ticket_is_said_once_and_a_version_guards_a_change(serve, say):
    http = serve()
    say(http, "Ring if my boss calls. Beep if I am abroad.")
    version = http.post("/api/preview", json={"sentence": "Forget rule 1."}).json()["version"]
    replies = [http.post("/api/say", json={"sentence": "Undo.", "ticket": "t"}).json() for _ in range(2)]
    assert replies[0] == replies[1]
    assert http.post("/api/say", json={"sentence": "Forget rule 1.", "version": version}).json()["refused"]
    assert len(http.get("/api/rules").json()["rules"]) == 1


def test_a_new_value_of_a_feature_leaves_every_open_case_working(serve, say, tmp_path):
    for name in ("loans.advice", "loans.csv"):
        shutil.copy(PHONE.parents[1] / "revision" / name, tmp_path)
    http, clients = serve(tmp_path / "loans.advice"), ("ann", "bob")
    for client in clients:
        say(http, "Take row 2.", client=client)
    before = http.get("/api/view", params={"client": "bob"}).json()
    feature = next(each for each in before["facts"] if each["options"])
    declared = say(http, f"The {feature['name']} is one of {', '.join(feature['options'])}, novel.", client="ann")
    assert not declared["refused"], declared
    for client in clients:
        for path in ("status", "revision", "decisions", "history", "examples"):
            assert http.get(f"/api/{path}", params={"client": client}).status_code == 200
        assert http.get("/api/view", params={"client": client}).json()["situation"] == before["situation"]
