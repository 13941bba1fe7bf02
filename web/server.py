"""Listening on an address."""

import asyncio
import socket
import sys
from urllib.parse import urlencode

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from ..dialogue.service import Service
from ..dialogue.serving.limits import stop_all
from ..kb.errors import AdviseeError
from . import guard
from .access import Access, is_loopback
from .app import create_app

_SWITCH_SECONDS = 0.0002


class _Uvicorn(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        stop_all()
        await super().shutdown(sockets)


class _Connection(HttpToolsProtocol):
    """It hangs up on a request that never ends, which uvicorn would wait for however long it takes."""

    _hang_up: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:
        super().connection_made(transport)
        self._start_waiting()

    def data_received(self, data: bytes | memoryview) -> None:
        self._start_waiting()
        super().data_received(bytes(data))

    def on_message_begin(self) -> None:
        self._start_waiting()
        super().on_message_begin()

    def on_message_complete(self) -> None:
        # After an early refusal no reply is left to come, and so nothing else would close the connection.
        if not (self.cycle and self.cycle.response_complete):
            self._stop_waiting()
        super().on_message_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def _start_waiting(self) -> None:
        # Later than the gate's own deadline, so that a client whose body stalls is told why.
        self._hang_up = self._hang_up or self.loop.call_later(2 * guard.ARRIVAL_SECONDS, self.transport.close)

    def _stop_waiting(self) -> None:
        if self._hang_up:
            self._hang_up.cancel()
            self._hang_up = None


class Server:
    def __init__(
        self,
        service: Service,
        host: str = "127.0.0.1",
        port: int = 0,
        token: str | None = None,
        *,
        decide_token: str | None = None,
        public_url: str | None = None,
        no_token: bool = False,
    ) -> None:
        """It listens from now on. Port 0 takes any that is free. Without a `token` it makes one."""
        self.app = create_app(
            service, token, not is_loopback(host), decide_token=decide_token, public_url=public_url, no_token=no_token
        )
        access: Access = self.app.state.access
        self.token = access.token
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family, backlog=1024)
        except OSError as error:
            remedy = "Choose another with --port or --host."
            raise AdviseeError(f"Cannot listen on {host}, port {port}: {error.strerror}.", remedy) from error
        # Connections inherit this. Without it a reply's body waits 40 ms for the client to acknowledge its headers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        shown = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        self.url = f"http://{shown}:{self._socket.getsockname()[1]}/"
        self.page = public_url or self.url
        """For a browser. It holds the token only if that was made here: a lasting secret must stay out of logs."""
        if self.token and token is None:
            self.page += "?" + urlencode({"token": self.token})
        self._uvicorn = _Uvicorn(
            uvicorn.Config(
                self.app,
                http=_Connection,
                root_path=access.prefix,
                log_level="warning",
                access_log=False,
                proxy_headers=False,
                server_header=False,
                ws="none",
                timeout_graceful_shutdown=1,
            )
        )

    def run(self) -> None:
        """Serve until `stop` or Ctrl-C."""
        # A decision gives up the interpreter at each read and write, and must get it back quickly from a long job.
        usual = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_SECONDS)
        try:
            self._uvicorn.run([self._socket])
        finally:
            sys.setswitchinterval(usual)

    def stop(self) -> None:
        self._uvicorn.should_exit = True
