"""What a request must show before it is let in, and how large and slow it may be."""

import asyncio
from hmac import compare_digest

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .access import Access, is_loopback
from .bodies import failure

MAX_BODY = 8_000_000
ARRIVAL_SECONDS = 30.0
DECIDE = "/api/decide"

# The same on every server, and so open to all. Any other path needs a token, whether or not it is a route.
_OPEN_PAGES = ("/", "/docs", "/openapi.json")
_OPEN_FOLDERS = ("/static/", "/static-offline-docs/")
_PROXY_HEADERS = (b"forwarded", b"x-forwarded-for", b"x-forwarded-host", b"x-real-ip")

_TOO_LARGE = f"The request is larger than {MAX_BODY // 10**6} MB. Send it in parts."
_HEADERS = [(b"x-content-type-options", b"nosniff"), (b"cache-control", b"no-cache")]
_PAGE_HEADERS = [*_HEADERS, (b"x-frame-options", b"DENY"), (b"referrer-policy", b"same-origin")]

Headers = dict[bytes, bytes]


def route_of(scope: Scope) -> str:
    """The path within this application, which may be mounted under a prefix."""
    path, prefix = scope["path"], scope.get("root_path", "")
    return path.removeprefix(prefix) if path.startswith(f"{prefix}/") else path


class Gate:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access
        self._public_origin = access.public_origin
        self._known_host: str | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        headers, route, method = dict(scope["headers"]), route_of(scope), scope["method"]
        is_open = method in ("GET", "HEAD") and (route in _OPEN_PAGES or route.startswith(_OPEN_FOLDERS))
        try:
            self._check_site(headers, is_open)
            if not is_open:
                self._check_token(headers, method, route)
            _check_body(headers, method)
        except HTTPException as refusal:
            return await failure(refusal.detail, refusal.status_code)(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *(_PAGE_HEADERS if is_open else _HEADERS)]
            await send(message)

        return await self.app(scope, _limited(receive), send_guarded)

    def _check_site(self, headers: Headers, is_open: bool) -> None:
        host = headers.get(b"host", b"").decode("latin-1")
        if host != self._known_host:
            if not self._answers_to(host):
                raise HTTPException(403, "This server does not answer to that name. It needs --public-url or --host.")
            self._known_host = host
        origin = headers.get(b"origin")
        own = origin is None or origin.decode("latin-1") in (f"http://{host}", f"https://{host}", self._public_origin)
        # A link from another site may lead to the page, but not to the API.
        if not own or (not is_open and headers.get(b"sec-fetch-site", b"none") not in (b"none", b"same-origin")):
            raise HTTPException(403, "Other web sites may not use this server. Open its own page.")

    def _answers_to(self, host: str) -> bool:
        if self.access.any_host or self._public_origin in (f"http://{host.lower()}", f"https://{host.lower()}"):
            return True
        name, _, port = host.rpartition(":")
        return is_loopback(name if port.isdigit() else host)

    def _check_token(self, headers: Headers, method: str, route: str) -> None:
        if self.access.token is None:
            if any(name in headers for name in _PROXY_HEADERS):
                raise HTTPException(403, "Behind a proxy this server needs a token. Start it without --no-token.")
        elif _carries(headers, self.access.decide_token):
            if (method, route) not in (("POST", DECIDE), ("GET", "/api/ping")):
                raise HTTPException(403, f"This token may only ask for decisions, with POST {DECIDE}.")
        elif not _carries(headers, self.access.token):
            raise HTTPException(401, 'This server needs its token. Send the header "Authorization: Bearer TOKEN".')


def _carries(headers: Headers, token: str | None) -> bool:
    return token is not None and compare_digest(headers.get(b"authorization", b""), f"Bearer {token}".encode())


def _check_body(headers: Headers, method: str) -> None:
    if int(headers.get(b"content-length", 0)) > MAX_BODY:
        raise HTTPException(413, _TOO_LARGE)
    if method == "POST" and not headers.get(b"content-type", b"").lower().startswith(b"application/json"):
        raise HTTPException(415, 'The body must be JSON. Send the header "Content-Type: application/json".')


def _limited(receive: Receive) -> Receive:
    """A body need not state its length, and one deadline for the whole of it stops a trickle too."""
    size, deadline = 0, asyncio.get_running_loop().time() + ARRIVAL_SECONDS
    complete = False

    async def counting() -> Message:
        nonlocal size, complete
        if complete:  # The caller is only listening for the client to leave.
            return await receive()
        try:
            async with asyncio.timeout_at(deadline):
                message = await receive()
        except TimeoutError:
            cause = f"The request did not arrive within {ARRIVAL_SECONDS:g} seconds."
            raise HTTPException(408, f"{cause} Send it again, or in parts.") from None
        size, complete = size + len(message.get("body", b"")), not message.get("more_body")
        if size > MAX_BODY:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return counting
