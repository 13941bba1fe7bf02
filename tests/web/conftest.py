import os
import shutil
import warnings
from contextlib import ExitStack
from threading import Thread

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from advisee.dialogue import open_store
from advisee.dialogue.service import Service
from advisee.web.server import Server


@pytest.fixture
def serve():
    """Start a server on loopback, for a file, a service or nothing, and return a client of it."""

    def start(source=None, *, seconds=30, **access):
        service = source if isinstance(source, Service) else Service.of(open_store(source), seconds)
        server = Server(service, **access)
        (thread := Thread(target=server.run)).start()
        server.thread = thread
        stack.callback(thread.join)
        stack.callback(server.stop)
        http = httpx.Client(base_url=server.url, timeout=60, trust_env=False, verify=False)
        if server.token and "token" not in access:
            http.headers["Authorization"] = f"Bearer {server.token}"
        http.server = server
        return stack.enter_context(http)

    with ExitStack() as stack:
        yield start


@pytest.fixture
def say():
    return lambda http, sentence, **query: http.post("/api/say", json={"sentence": sentence}, params=query).json()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        reason = "The web page was NOT tested: there is no browser. Install one with: apt-get install chromium"
        if os.environ.get("ADVISEE_REQUIRE_BROWSER"):
            pytest.fail(reason)
        warnings.warn(reason, stacklevel=1)  # A quiet run shows warnings, but not the reason for a skip.
        pytest.skip(reason)
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, serve):
    """Open the page, as one more person. Any script error, or request to another address, fails the test."""
    faults = []

    def open_page(http, width=1360):
        context = stack.enter_context(browser.new_context(viewport={"width": width, "height": 820}))
        page, url = context.new_page(), str(http.base_url)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on(
            "request", lambda request: request.url.startswith((url, "data:", "blob:")) or faults.append(request.url)
        )
        page.goto(http.server.page)
        return page

    with ExitStack() as stack:
        yield open_page
    assert faults == []
