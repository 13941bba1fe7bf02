"""The page, in Debian's Chromium."""

import os
import re
import shutil
import warnings

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        reason = "The web page was NOT tested: there is no browser. Install one with: apt-get install chromium"
        if os.environ.get("ADVISEE_REQUIRE_BROWSER"):
            pytest.fail(reason)
        warnings.warn(reason, stacklevel=1)  # A quiet run shows warnings, but not the reason for a skip.
        pytest.skip(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, serve):
    """Open the page. Any script error, or request to another address, fails the test."""
    faults, context = [], browser.new_context(viewport={"width": 1360, "height": 820})

    def open_page(http):
        page, url = context.new_page(), str(http.base_url)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: request.url.startswith((url, "data:")) or faults.append(request.url))
        page.goto(http.server.page)
        return page

    yield open_page
    context.close()
    assert faults == []


def tell(page, sentence):
    page.fill("#sentence", sentence)
    page.keyboard.press("Enter")
    expect(page.locator(".said").last).to_have_text(sentence)
    expect(page.locator(".reply").last).not_to_have_class(re.compile("waiting"))
    return page.locator(".reply").last


def test_the_main_story(visit, serve, tmp_path):
    http = serve(path := tmp_path / "phone.advice")
    page = visit(http)
    expect(page.locator("#examples button")).to_have_count(3)
    expect(page.locator("#sentence")).to_be_focused()
    assert "token" not in page.url
    expect(tell(page, "don't interrupt me when I am in a meeting")).to_contain_text("Rule 1: Do not interrupt me if")

    # A program decides, and the page hears of it.
    http.post("/api/decide?who=phone", json={"facts": "I am in a meeting. My spouse is calling."})
    page.get_by_role("button", name="History").click()
    page.get_by_label("Explain decision 1").click()
    expect(page.locator("#graph .node")).to_have_text(["I should not interrupt you", "Rule 1", "You are in a meeting"])
    expect(tell(page, "Why didn't you interrupt me?")).to_contain_text("I found decision 1")

    # The correction, by keyboard alone, with completion and the read-back.
    page.keyboard.type("You may interrupt me when my spouse calls")
    expect(page.locator("#reading")).to_have_text("Advice: You may interrupt me if my spouse calls.")
    page.keyboard.press("Enter")
    expect(page.locator(".reply").last).to_contain_text("Decision 1 would now come out differently")
    page.keyboard.type("My sp")
    expect(page.get_by_role("option")).to_have_text(["My spouse calls"])
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#rule-2 .badge")).to_have_text("fired")
    switch = page.get_by_role("group", name="I am in a meeting").get_by_label("yes")
    switch.press("Space")
    expect(page.locator("#rule-list .badge")).to_have_text(["fired", "lost"])
    expect(switch).to_be_focused()
    expect(page.locator("#graph path.attack")).to_have_count(1)
    page.locator("#graph .rule.out").press("Enter")
    expect(page.locator("#rule-1")).to_be_focused()

    # Advice can be taken back, and the rest outlasts a reload.
    tell(page, "Never interrupt me.")
    expect(page.locator("#rule-2 .badge")).to_have_text("lost")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#rule-list li")).to_have_count(2)
    page.reload()
    expect(tell(page, "May you interrupt me?")).to_have_class("reply yes")
    expect(page.locator("article")).to_have_count(8)
    assert "Never" not in path.read_text()

    # A check's findings lead to their rules, and say when they are out of date.
    tell(page, "Don't interrupt me if I am in a meeting and I am abroad.")
    tell(page, "You may interrupt me if my spouse calls.")
    page.get_by_role("button", name="Check", exact=True).click()
    page.get_by_role("button", name="Check now").click()
    page.locator("#findings").get_by_role("button", name="Rule 3").first.click()
    expect(page.locator("#rule-3")).to_be_focused()
    tell(page, "Forget rule 3.")
    expect(page.locator("#findings")).to_contain_text("The rules have changed since")

    # What users write stays text.
    markup = '<img src="x" onerror="document.title=1"><b>'
    tell(page, markup)
    http.post("/api/say", json={"sentence": 'Ring if the subject is "<b>now</b>".'}, params={"who": markup})
    page.get_by_role("button", name="History").click()
    expect(page.locator("#changes")).to_contain_text(markup)
    expect(page.locator("#rule-list")).to_contain_text("<b>now</b>")
    assert page.locator("#log img, #changes img, #rule-list span b").count() == 0


def test_the_examples_at_phone_width_behind_a_token(visit, serve):
    page = visit(serve(token="a-long-enough-secret"))
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_label("token").fill("a-long-enough-secret")
    page.keyboard.press("Enter")

    def example(title, steps):
        page.get_by_role("button", name="Examples").click()
        page.get_by_role("button", name=title).click()
        expect(page.locator("#title")).to_contain_text(title)
        for _ in range(steps):
            sentence = page.locator("#next-sentence").text_content()
            page.click("#next")
            expect(page.locator("#next-sentence")).not_to_have_text(sentence)

    def tab(name, selector):
        page.get_by_role("navigation").get_by_role("button", name=name).click()
        expect(page.locator(selector).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        return page.locator(selector)

    expect(page.locator("#welcome")).to_be_visible()
    example("A phone", 5)
    boxes = [each.bounding_box() for each in tab("Argument", "#graph .node").all()]
    for place, one in enumerate(boxes):
        for other in boxes[:place]:
            assert any(
                one[at] >= other[at] + other[size] or other[at] >= one[at] + one[size]
                for at, size in (("x", "width"), ("y", "height"))
            )
    page.locator("#graph .rule.out").click()
    expect(page.locator("#rule-4")).to_be_focused()

    example("A model", 3)
    expect(tab("Revision", "#revision ins").first).to_contain_text("the type is not cargo")
    expect(page.locator("#postulates li").first).to_have_text("holdsSuccess")
    tab("Check", "#run-check").click()
    expect(page.locator("#findings")).to_contain_text("no two rules conflict")

    example("A neural network", 1)
    first = tab("Description", "#described ul").text_content()
    page.get_by_role("button", name="Less abstract").click()
    expect(page.locator("#described ul")).not_to_have_text(first)
