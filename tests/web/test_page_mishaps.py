"""The page when things go wrong or grow large, in Debian's Chromium."""

import re

from browsing import assert_accessible, come_back, open_tab, press, tell
from playwright.sync_api import expect


def test_a_double_click_undoes_one_rule_which_can_be_put_back(visit, serve):
    page = visit(serve())
    tell(page, "Ring if my boss calls.")
    tell(page, "Ring if I am abroad.")
    expect(page.locator("article").last.get_by_role("button", name="Undo")).to_be_visible()
    page.get_by_role("button", name="Undo").dblclick(delay=150)
    press(page, "Redo")
    expect(page.locator(".said")).to_have_text(["Ring if my boss calls.", "Ring if I am abroad.", "Undo.", "Redo."])
    expect(page.locator("#rule-list li")).to_have_count(2)


def test_a_large_policy_stays_readable_and_can_be_searched(visit, serve, tmp_path):
    things = ["mattress", *(f"{colour} {thing}" for colour in ("red", "blue") for thing in ("lamp", "rug", "chair"))]
    rules = [f"Refund the {each} if the delay is over {days} days." for each in things for days in range(1, 20)]
    rules += [f"Send voucher {number} if the delay is over {number} days." for number in range(1, 13)]
    (path := tmp_path / "refunds.advice").write_text("\n".join(rules))
    page = visit(serve(path))
    tell(page, "The delay is 30 days.")
    expect(page.locator("#goal")).to_be_visible()
    assert page.evaluate("graph.scrollWidth <= graph.clientWidth")
    tell(page, "Should you send voucher 3?")
    expect(page.locator("#argument-title")).to_have_text("Should you send voucher 3?")
    tell(page, "Why?")
    expect(page.locator("article").last.get_by_role("button", name="Argument")).to_be_visible()
    expect(page.locator("#argument-title")).to_have_text("Should you send voucher 3?")
    expect(page.locator("#graph .rule")).to_have_text(["Rule 136"])
    for typed, count, note in (
        ("refund mattress", 19, "19 rules of 145"),
        ("rule 126", 1, "1 rule of 145"),
        ("pillow", 0, "No rule matches “pillow”."),
    ):
        page.fill("#filter", typed)
        expect(page.locator("#rule-note")).to_have_text(note)
        expect(page.locator("#rule-list li")).to_have_count(count)


def test_a_past_decision_is_shown_with_the_rules_as_they_were(visit, serve, tmp_path):
    (path := tmp_path / "phone.advice").write_text("Ring if my boss calls.\nDon't ring if I am asleep.\n")
    page = visit(serve(path))
    tell(page, "My boss calls. I am asleep. Should you ring?")
    expect(page.locator("#rule-list .badge")).to_have_text(["fired", "lost"])
    path.write_text("Beep if I am abroad.\n" + path.read_text())
    come_back(page)
    expect(page.locator("#outdated")).to_be_visible()
    open_tab(page, "history").get_by_label("Explain decision 1").click()
    expect(page.locator("#argument-title")).to_have_text("Decision 1")
    expect(page.locator("#then-1")).to_contain_text(re.compile("lostRing if my boss calls.*Today rule 1 is: Beep"))
    expect(page.locator("#rule-1 .badge")).to_have_count(0)
    page.click("#graph .rule.out")
    expect(page.locator("#then-1")).to_be_focused()
    page.emulate_media(color_scheme="dark")
    assert_accessible(page)


def test_nothing_is_lost_when_the_network_or_the_server_goes(visit, serve, tmp_path):
    page = visit(http := serve(path := tmp_path / "phone.advice"))
    tell(page, "Ring if my boss calls. My boss calls.")
    tell(page, "Beep if I am abroad.")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/api/say?*", lose_the_reply, times=1)
    expect(tell(page, "Undo.")).to_have_text('I have taken back: "Beep if I am abroad."')
    expect(page.locator("#rule-list li")).to_have_count(1)
    expect(page.locator("#fact-count")).to_have_text("1 of 1 given")

    http.server.stop()
    http.server.thread.join()
    page.fill("#sentence", "Should you ring?")
    page.keyboard.press("Enter")
    expect(page.locator(".reply").last).to_contain_text("Not sent yet")
    serve(path, port=http.base_url.port, token=http.server.token)
    come_back(page)
    expect(page.locator(".reply").last).to_have_class("reply yes")
    expect(page.locator(".note")).to_have_text("The server started afresh. I have stated your facts again.")
    expect(page.locator(".said")).to_have_count(4)
    expect(page.locator("#trouble")).to_be_hidden()


def test_an_error_stays_until_it_is_dismissed(visit, serve, monkeypatch):
    monkeypatch.setattr("advisee.web.examples.find_spec", lambda name: None)
    page = visit(serve())
    expect(page.get_by_role("button", name=re.compile("neural network.*pip install"))).to_be_disabled()
    page.set_input_files("#table-file", {"name": "big.csv", "mimeType": "text/csv", "buffer": b"1" * 5_000_001})
    tell(page, "Ring if my boss calls.")
    expect(page.locator("#rule-1")).to_be_visible()
    expect(page.locator("#mistake")).to_contain_text("larger than 5 MB")
    press(page, "Dismiss")
    expect(page.locator("#mistake")).to_be_hidden()
