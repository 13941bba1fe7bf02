"""The routes of a dialogue. Programs use the first group; the page uses the second as well."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field

from ..dialogue.journal import LATEST
from ..dialogue.reply import Reply
from ..dialogue.reviewing import records
from ..dialogue.reviewing.example_runs import ExampleResult
from ..dialogue.reviewing.previews import Preview
from ..dialogue.serving import clients, shown
from .bodies import BoundedText, Strict, Who
from .caller import Calling
from .examples import Name, missing_extras, open_example

Limit = Annotated[int, Query(ge=1, le=1000)]
UpTo = Annotated[int, Query(ge=0, le=LATEST)]
Search = Annotated[str, Query(max_length=500, description="Words that each record must have.")]


class Typed(Strict):
    sentence: BoundedText = Field(examples=["Ring if my boss calls."])


class Filled(Strict):
    name: BoundedText
    value: str = Field(max_length=1000)


class Said(Typed):
    ticket: str | None = Field(
        None, max_length=100, description="Any text. If it comes again, so does the first reply, and nothing is redone."
    )
    version: str | None = Field(None, max_length=100, description="Refuse unless the rules still have this version.")


class Chosen(Strict):
    example: Name | None


api = APIRouter(prefix="/api")


@api.post("/say", tags=["programs"])
def say(said: Said, caller: Calling, who: Who = None) -> Reply:
    """Give advice, state facts or ask, in English. The facts are yours alone; the rules are shared."""
    return caller.service.say(caller.client, said.sentence, who, said.ticket, said.version)


@api.get("/decisions", tags=["programs"])
def past_decisions(
    caller: Calling, limit: Limit = 10, up_to: UpTo = LATEST, search: Search = ""
) -> list[shown.ListedDecision]:
    """Your own decisions and those of programs, numbered `up_to` or lower, latest first."""
    return caller.run(caller.client.coached().decisions, limit, up_to, search)


@api.get("/decisions/{number}", tags=["programs"])
def explain(number: int, caller: Calling) -> shown.ShownExplanation:
    """Why a decision was made, by the rules as they were then."""
    store = caller.client.store
    if not 0 < number <= LATEST or [each.id for each in caller.run(store.journal.decisions, 1, number)] != [number]:
        raise HTTPException(404, f"There is no decision {number}. /api/decisions lists the latest.")
    return caller.run(caller.client.coached().explain, number)


@api.get("/rules", tags=["programs"])
def rules(caller: Calling) -> shown.Rules:
    """The rules, highest priority first."""
    return clients.rules(caller.client.store)


@api.get("/history", tags=["programs"])
def history(
    caller: Calling, limit: Limit = 100, up_to: UpTo = LATEST, search: Search = ""
) -> list[records.ChangeRecord]:
    """The changes to the rules that are numbered `up_to` or lower, latest first."""
    records.note_hand_edit(store := caller.client.store)
    return caller.run(records.find_changes, store.journal, limit, up_to, search)


@api.get("/history/{number}", tags=["programs"])
def change(number: int, caller: Calling) -> records.ChangeRecord:
    """One change, with the lines of the file that it took out and put in."""
    return caller.run(records.one_change, caller.client.store.journal, number)


@api.post("/preview", tags=["programs"])
def preview(said: Typed, caller: Calling, who: Who = None) -> Preview:
    """How each sentence would be read, the proved effect, and the saved examples that it breaks. Nothing changes."""
    return caller.run(caller.client.coached().preview, said.sentence, who)


@api.get("/examples", tags=["programs"])
def saved_examples(caller: Calling) -> list[ExampleResult]:
    """The saved examples, played against the rules as they are."""
    return caller.run(caller.client.coached().examples)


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
def hint(typed: Typed, caller: Calling) -> shown.Hint:
    """How unfinished text would be read, and how it could go on. Nothing changes."""
    return caller.run(caller.client.hint, typed.sentence)


@api.post("/fact", tags=["page"])
def fact(filled: Filled, caller: Calling) -> str:
    """The sentence that would give a field of your view this value, or with none forget it. Nothing changes."""
    return caller.run(caller.client.coached().setting, filled.name, filled.value)


@api.get("/example", tags=["page"])
def unavailable() -> dict[str, str]:
    """The examples of the first visit that this installation cannot run, each with what it lacks."""
    return missing_extras()


@api.post("/example", tags=["page"], status_code=204)
def example(chosen: Chosen, caller: Calling) -> None:
    """Turn your dialogue to a private copy of an example, or with null back to what is served."""
    caller.service.seat(caller.name, open_example(chosen.example) if chosen.example else None)
