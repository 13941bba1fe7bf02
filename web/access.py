"""Who may use a server: its tokens, and the names that it answers to."""

import re
from dataclasses import dataclass
from ipaddress import ip_address
from secrets import token_hex
from urllib.parse import urlsplit

from ..kb.errors import AdviseeError

MIN_TOKEN = 16


@dataclass(frozen=True)
class Access:
    token: str | None
    """It allows everything. With None, so is everything allowed to whoever can connect."""
    decide_token: str | None = None
    """It only asks for decisions."""
    any_host: bool = False
    public_url: str | None = None
    """Where people reach a proxy that stands in front."""

    def __post_init__(self) -> None:
        for token in (self.token, self.decide_token):
            if token is not None and not re.fullmatch(rf"[\w.~+/=-]{{{MIN_TOKEN},}}", token, re.ASCII):
                raise AdviseeError(
                    f"A token needs at least {MIN_TOKEN} letters, digits or signs out of . ~ + / = - _",
                    "To make one, run: openssl rand -hex 16",
                )
        if self.token is None and (self.any_host or self.public_url):
            raise AdviseeError("Other machines could reach this server, so it needs a token.", "Leave out --no-token.")
        if self.token is None and self.decide_token:
            raise AdviseeError("With --no-token, a token for decisions would limit nobody.", "Leave out --no-token.")
        if self.decide_token and self.decide_token == self.token:
            raise AdviseeError("The two tokens are the same.", "Give --decide-token a secret of its own.")
        if self.public_url and not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?[\w./~-]*", self.public_url):
            raise AdviseeError(
                f'"{self.public_url}" is not the address of a page.', "Write it like https://example.org/rules/"
            )

    @property
    def public_origin(self) -> str | None:
        """As a browser sends it: in small letters, and without the scheme's usual port."""
        if not self.public_url:
            return None
        parts = urlsplit(self.public_url.lower())
        return f"{parts.scheme}://{parts.netloc.removesuffix(':443' if parts.scheme == 'https' else ':80')}"

    @property
    def prefix(self) -> str:
        return urlsplit(self.public_url or "").path.rstrip("/")


def chosen_token(token: str | None, no_token: bool) -> str | None:
    """The given token, or a random one, unless the server is to have none."""
    if not no_token:
        return token_hex(24) if token is None else token
    if token is not None:
        raise AdviseeError("There is a token, and also --no-token.", "Leave one out. ADVISEE_TOKEN gives a token too.")
    return None


def is_loopback(host: str) -> bool:
    """Judged by its spelling alone: where another name leads is up to whoever owns it."""
    try:
        return ip_address(host.removeprefix("[").removesuffix("]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
