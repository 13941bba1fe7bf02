"""Who is calling: the client that a request names, and the person behind it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Cookie, Depends, Query, Request, Response

from ..dialogue.privacy import person_behind
from ..dialogue.service import Service
from ..dialogue.serving.clients import Client

COOKIE = "advisee_client"

Result = TypeVar("Result")


@dataclass
class Caller:
    service: Service
    name: str
    client: Client

    def run(self, work: Callable[..., Result], *arguments: object) -> Result:
        return self.service.run(self.client, work, *arguments)


async def _caller(
    request: Request,
    response: Response,
    client: Annotated[
        str | None, Query(max_length=100, description="Any name for your dialogue. Without one, a cookie is used.")
    ] = None,
    person: Annotated[
        str | None,
        Query(max_length=300, description="A secret. Dialogues that give the same one share their decisions."),
    ] = None,
    cookie: Annotated[str | None, Cookie(alias=COOKIE, max_length=100, include_in_schema=False)] = None,
) -> Caller:
    service: Service = request.app.state.service
    if name := client or cookie:
        found = service.client(name)
    else:
        response.set_cookie(COOKIE, name := service.welcome(), httponly=True, samesite="strict")
        found = service.client(name, returning=False)
    found.person = person_behind(person or name)
    return Caller(service, name, found)


Calling = Annotated[Caller, Depends(_caller)]
