"""What the tests of the page do in a browser."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def tell(page, sentence):
    count = page.locator(".said").count()
    page.fill("#sentence", sentence)
    page.press("#sentence", "Enter")
    turn = page.locator("article:has(.said)").nth(count)
    expect(turn.locator(".said")).to_have_text(sentence)
    expect(turn.locator(".reply")).not_to_have_class(re.compile("waiting"))
    return turn.locator(".reply")


def come_back(page):
    """The page looks for news when its window gets the focus, which spares a wait for the next poll."""
    page.evaluate("dispatchEvent(new Event('focus'))")


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def open_tab(page, name):
    page.click(f"nav [data-tab={name}]")
    expect(page.locator(f"#{name}")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    return page.locator(f"#{name}")


def assert_accessible(page):
    found = Axe().run(page).response["violations"]
    assert [(each["id"], [node["target"] for node in each["nodes"]]) for each in found] == []
