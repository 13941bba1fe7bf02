from contextlib import ExitStack
from threading import Thread

import httpx
import pytest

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
