"""Whose decisions are in sight. A person's facts are theirs alone; those that programs send are for everyone."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256

UNNAMED = "someone"
"""What the history calls a server's client who gave no name."""

_CLIENT = "client #"
_person: ContextVar[str | None] = ContextVar("person", default=None)


@contextmanager
def private_to(person: str) -> Iterator[None]:
    """Here the journal shows no other person's decisions, and those that it takes are this person's."""
    token = _person.set(person)
    try:
        yield
    finally:
        _person.reset(token)


def present_person() -> str | None:
    return _person.get()


def person_behind(secret: str) -> str:
    """A server's client can claim any name, so it is known by a secret, which the journal must not hold."""
    return _CLIENT + sha256(secret.encode(errors="replace")).hexdigest()[:32]


def is_client(person: str) -> bool:
    return person.startswith(_CLIENT)
