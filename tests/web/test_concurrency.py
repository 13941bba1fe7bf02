import json
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, product
from threading import Event

import httpx
import pytest

from advisee.dialogue import open_store
from advisee.dialogue.policy import policy_dialogue
from advisee.dialogue.serving.decisions import GivenCase, Order, decide
from advisee.dialogue.store import version_name
from advisee.grammar.files.document import Document
from advisee.kb.deciding.together import decide_together
from advisee.kb.errors import AdviseeError


def test_sixteen_clients_lose_nothing_and_each_decision_has_one_version(serve, say, tmp_path):
    first = serve(path := tmp_path / "valves.advice")
    url, headers = first.base_url, first.headers
    values = {f"sensor {number} is active": True for number in range(16)}

    def client(number):
        advised, decided = [], []
        with httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False, verify=False) as http:
            for step in range(3):
                # The two valves of a pair come in one change, so a whole version has both or neither.
                pair = [f"Valve {side}{number}x{step} is open if sensor {number} is active." for side in "ab"]
                assert not say(http, " ".join(pair))["refused"]
                advised += pair
                for _ in range(4):
                    made = http.post("/api/decide", json={"values": values}).json()
                    assert sum(made["conclusions"][f"valve {side}{number}x{step} is open"] for side in "ab") == 2
                    decided.append(made)
        return advised, decided

    with ThreadPoolExecutor(16) as pool:
        advised, decided = (list(chain(*each)) for each in zip(*pool.map(client, range(16)), strict=True))
    store = open_store(path)
    assert sorted(piece.text for piece in store.current().content.pieces.values()) == sorted(advised)
    assert len(store.journal.changes()) == 48
    assert sorted(each["number"] for each in decided) == list(range(1, 193))
    for made in decided:
        kept = store.decision(made["number"])
        text = store.journal.text(kept.version)
        assert (version_name(text), json.loads(kept.situation)) == (made["version"], {"values": values})
        assert made["conclusions"] == {
            line.partition(". ")[2].partition(" if ")[0].lower(): True for line in text.splitlines()[1:]
        }


def test_decisions_and_other_dialogues_go_on_during_a_check(serve, say, monkeypatch):
    started, finish = Event(), Event()

    def check(*_):
        started.set()
        assert finish.wait(30)
        return "Checked."

    monkeypatch.setattr(policy_dialogue.foresight, "check", check)
    http = serve()
    say(http, "Ring if my boss calls.")
    with ThreadPoolExecutor(1) as pool:
        checking = pool.submit(say, http, "Check the policy.", client="checker")
        assert started.wait(30)
        made = http.post("/api/decide", json={"values": {"my boss calls": True}}).json()
        reply = say(http, "My boss calls. Should you ring?")
        assert (made["conclusions"], reply["answer"], checking.done()) == ({"ring": True}, "yes", False)
        finish.set()
    assert checking.result()["text"] == "Checked."


def test_a_refused_order_leaves_the_rest_of_its_batch_alone():
    store = open_store()
    with store.editing("") as draft:
        draft.text = "Turn on the fan if the temperature is above 26.\n"
    orders = [Order([GivenCase({"temperature": each})], who) for each, who in [(30, "a"), ("warm", "a"), (20, "b")]]
    first, refused, last = decide(store, orders, 30)
    assert isinstance(refused, AdviseeError)
    assert (first.conclusions, last.conclusions) == ([{"turn on the fan": True}], [{"turn on the fan": None}])
    assert [(each.id, each.who) for each in store.journal.decisions()] == [(2, "b"), (1, "a")]


CLIMATE = """
Turn on the fan if the temperature is above 26 unless the window is open.
Don't turn on the fan if it is after 10 pm.
You may open the window if it is not raining.
The speed is 2 if the temperature is above 26.
The speed is 3 if the temperature is above 30.
The room is damp if it is raining and the window is open.
Don't open the window if the room is damp.
"""


def test_deciding_together_is_deciding_one_by_one():
    policy = Document(CLIMATE).policy
    truths = [True, False, None, "yes", 0]
    options = {"temperature": [20, 26, 26.5, "31", None], "time": ["9 pm", "23:00", None], "raining": truths}
    options |= {"the window is open": truths, "unused": ["x"]}
    rows = [dict(zip(options, each, strict=True)) for each in product(*options.values())]
    rows += [{"the room is damp": each, "raining": False} for each in truths]
    random.Random(0).shuffle(rows)
    expected = [policy.decide(each) for each in rows]
    assert len({str(each) for each in expected}) > 10
    assert [answers for answers, _ in decide_together(policy, rows)] == expected


@pytest.mark.parametrize(
    ("text", "good", "bad"),
    [
        (CLIMATE, {"temperature": 1}, {"temperature": True}),
        (
            "Ring if the light is red. Stop if the light is green. The light cannot be both red and green.",
            {"the light is red": True, "the light is green": False},
            {"the light is red": True, "the light is green": True},
        ),
    ],
)
def test_deciding_together_refuses_what_deciding_alone_does(text, good, bad):
    policy = Document(text).policy
    assert [answers for answers, _ in decide_together(policy, [good] * 5)] == [policy.decide(good)] * 5
    with pytest.raises(AdviseeError):
        decide_together(policy, [good] * 5 + [bad])
