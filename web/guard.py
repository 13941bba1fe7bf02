"""Who may reach the server, and with how much."""

from hmac import compare_digest
from ipaddress import ip_address

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .bodies import failure

MAX_BODY = 8_000_000

_TOO_LARGE = f"The request is larger than {MAX_BODY // 10**6} MB. Send it in parts."
_HEADERS = [(b"x-content-type-options", b"nosniff"), (b"cache-control", b"no-cache")]
_PAGE_HEADERS = [*_HEADERS, (b"x-frame-options", b"DENY"), (b"referrer-policy", b"same-origin")]


def is_loopback(host: str) -> bool:
    """Judged by its spelling alone: where another name leads is up to whoever owns it."""
    try:
        return ip_address(host.removeprefix("[").removesuffix("]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Gate:
    def __init__(self, app: ASGIApp, token: str | None, any_host: bool) -> None:
        self.app, self.any_host = app, any_host
        self.authorization = f"Bearer {token}".encode() if token else None
        self._known_host: bytes | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers, is_api = dict(scope["headers"]), scope["path"].startswith("/api")
        if refusal := self._refusal(headers, is_api, scope["method"]):
            return await failure(refusal[1], refusal[0])(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *(_HEADERS if is_api else _PAGE_HEADERS)]
            await send(message)

        return await self.app(scope, _limited(receive) if b"transfer-encoding" in headers else receive, send_guarded)

    def _refusal(self, headers: dict[bytes, bytes], is_api: bool, method: str) -> tuple[int, str] | None:
        host, origin = headers.get(b"host", b""), headers.get(b"origin")
        if not self.any_host and host != self._known_host:
            name, colon, port = host.decode("latin-1").rpartition(":")
            if not is_loopback(name if colon and port.isdigit() else name + colon + port):
                return (
                    403,
                    "This server answers only to localhost. Another name needs --host and --token.",
                )
            self._known_host = host
        foreign = is_api and headers.get(b"sec-fetch-site", b"none") not in (b"none", b"same-origin")
        if foreign or origin not in (None, b"http://" + host, b"https://" + host):
            return 403, "Other web sites may not use this server. Open its own page."
        if is_api and self.authorization and not compare_digest(headers.get(b"authorization", b""), self.authorization):
            return 401, 'This server needs its token. Send the header "Authorization: Bearer TOKEN".'
        if int(headers.get(b"content-length", 0)) > MAX_BODY:
            return 413, _TOO_LARGE
        if method == "POST" and not headers.get(b"content-type", b"").lower().startswith(b"application/json"):
            return 415, 'The body must be JSON. Send the header "Content-Type: application/json".'
        return None


def _limited(receive: Receive) -> Receive:
    """For a body that does not state its length."""
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > MAX_BODY:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return counting
