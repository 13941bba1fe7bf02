"""Listening on an address."""

import re
import socket
import sys

import uvicorn

from ..dialogue.service import Service
from ..dialogue.serving.deadline import stop_all
from ..kb.errors import AdviseeError
from .app import create_app
from .guard import is_loopback

MIN_TOKEN = 16

_SWITCH_SECONDS = 0.0002


class _Uvicorn(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        stop_all()
        await super().shutdown(sockets)


class Server:
    def __init__(self, service: Service, host: str = "127.0.0.1", port: int = 0, token: str | None = None) -> None:
        """It listens from now on. Port 0 takes any that is free."""
        _check_token(host, token)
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
        self.app = create_app(service, token, any_host=not is_loopback(host))
        self._uvicorn = _Uvicorn(
            uvicorn.Config(
                self.app,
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


def _check_token(host: str, token: str | None) -> None:
    remedy = "Give --token or set ADVISEE_TOKEN. To make one, run: openssl rand -hex 16"
    if token is None and not is_loopback(host):
        raise AdviseeError(f"Other machines could reach {host}, so this needs a token.", remedy)
    if token is not None and not re.fullmatch(rf"[\w.~+/=-]{{{MIN_TOKEN},}}", token, re.ASCII):
        raise AdviseeError(f"A token needs at least {MIN_TOKEN} letters, digits or signs out of . ~ + / = - _", remedy)
