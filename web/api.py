"""The routes of a dialogue. Programs use the first group; the page uses the second as well."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import APIRouter, Cookie, Depends, HTTPException, Query, Request, Response
from pydantic import Field

from ..dialogue.journal import LATEST
from ..dialogue.privacy import person_behind
from ..dialogue.reply import Reply
from ..dialogue.reviewing import records
from ..dialogue.service import Service
from ..dialogue.serving import clients, decisions, shown
from ..dialogue.serving.clients import Client
from .bodies import BoundedText, Strict, Who
from .examples import Name, open_example

COOKIE = "advisee_client"

Result = TypeVar("Result")
Limit = Annotated[int, Query(ge=1, le=1000)]


class Said(Strict):
    sentence: BoundedText = Field(examples=["Ring if my boss calls."])


class Chosen(Strict):
    example: Name | None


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

api = APIRouter(prefix="/api")


@api.post("/say", tags=["programs"])
def say(said: Said, caller: Calling, who: Who = None) -> Reply:
    """Give advice, state facts or ask, in English. The facts are yours alone; the rules are shared."""
    return caller.service.say(caller.client, said.sentence, who)


@api.get("/decisions", tags=["programs"])
def past_decisions(
    caller: Calling, limit: Limit = 10, up_to: Annotated[int, Query(ge=0, le=LATEST)] = LATEST
) -> list[shown.PastDecision]:
    """The decisions numbered `up_to` or lower, latest first."""
    return caller.run(decisions.latest, caller.client.store, limit, up_to)


@api.get("/decisions/{number}", tags=["programs"])
def explain(number: int, caller: Calling) -> shown.ShownExplanation:
    """Why a decision was made, by the rules as they were then."""
    store = caller.client.store
    if not 0 < number <= LATEST or [each.id for each in caller.run(store.journal.decisions, 1, number)] != [number]:
        raise HTTPException(404, f"There is no decision {number}. /api/decisions lists the latest.")
    return caller.run(decisions.explain, store, number)


@api.get("/rules", tags=["programs"])
def rules(caller: Calling) -> shown.Rules:
    """The rules, highest priority first."""
    return clients.rules(caller.client.store)


@api.get("/history", tags=["programs"])
def history(caller: Calling, limit: Limit = 100) -> list[records.ChangeRecord]:
    """The changes to the rules, latest first."""
    return records.find_changes(caller.client.store.journal, limit)


@api.get("/ping", tags=["programs"], status_code=204)
async def ping() -> Response:
    """Does nothing: the server is up."""
    return Response(status_code=204)


@api.get("/status", tags=["page"])
def status(caller: Calling) -> shown.Status:
    """What you are talking to, and whether there is news."""
    return caller.service.status(caller.client)


@api.get("/view", tags=["page"])
def view(caller: Calling) -> shown.View:
    """Your dialogue as it stands: rules, facts and arguments, or a model's description."""
    return caller.run(caller.client.view)


@api.get("/revision", tags=["page"])
def revision(caller: Calling) -> shown.ShownRevision | None:
    """A base's last revision, and its postulates."""
    return caller.run(caller.client.revision)


@api.post("/hint", tags=["page"])
def hint(typed: Said, caller: Calling) -> shown.Hint:
    """How unfinished text would be read, and how it could go on. Nothing changes."""
    return caller.run(caller.client.hint, typed.sentence)


@api.post("/example", tags=["page"], status_code=204)
def example(chosen: Chosen, caller: Calling) -> None:
    """Turn your dialogue to a private copy of an example, or with null back to what is served."""
    caller.service.seat(caller.name, open_example(chosen.example) if chosen.example else None)
