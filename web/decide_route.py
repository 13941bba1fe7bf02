"""POST /api/decide. FastAPI's routing costs as much as a decision, so this answers in front of it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any
from urllib.parse import parse_qs

from fastapi import APIRouter, Body, Request, Response
from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from ..dialogue.service import Service
from ..dialogue.serving.decisions import Decided, GivenCase, Order
from ..kb.deciding.cell_values import PLAIN
from ..kb.deciding.gaps import Gaps
from ..kb.errors import AdviseeError
from ..kb.logic.values import as_json
from .batches import Batches
from .bodies import MAX_NAME, BoundedText, Strict, Who, failure, malformed, refused
from .guard import DECIDE, route_of

MAX_SITUATIONS = 10_000


class SentSituation(Strict):
    """Either `values` or `facts`."""

    values: dict[str, Any] | None = Field(
        None, description="Each is true, false, a number, text, null if unknown, an object, or a list of objects."
    )
    facts: BoundedText | None = Field(None, description="In English.")


class SentDecision(BaseModel):
    number: int = Field(description='For /api/decisions/{number}, and for "Explain decision 7." in a dialogue.')
    version: str = Field(description="The version of the rules that decided.")
    conclusions: dict[str, Any] = Field(
        description="Each is true, false, a number, text, an ISO date or time, or null."
    )
    missing: list[str] = Field([], description="The values for want of which some conclusion is null.")
    assumed: list[str] = Field([], description="The missing values that could change a conclusion which was given.")
    faults: list[str] = Field([], description="Each rule that could not be worked out, and why.")


Situations = Annotated[list[SentSituation], Field(max_length=MAX_SITUATIONS)]

_EXAMPLES: Any = {
    "values": {"value": {"values": {"my boss is calling": True, "time": "23:00"}}},
    "facts": {"value": {"facts": "My boss is calling. It is 11 pm."}},
    "many": {"value": [{"values": {"my boss is calling": True}}, {"values": {"my boss is calling": False}}]},
}
_ONE, _MANY = TypeAdapter(SentSituation), TypeAdapter(Situations)

described = APIRouter()


@described.post(DECIDE, tags=["programs"], response_model=SentDecision | list[SentDecision])
def decide(given: Annotated[SentSituation | Situations, Body(openapi_examples=_EXAMPLES)], who: Who = None) -> None:
    """Decide one situation, or a list of them, and keep each decision in the journal."""
    # Only for the OpenAPI page: `Deciding` takes the request.


def _as_sent(conclusions: Mapping[str, Any]) -> Mapping[str, Any]:
    if PLAIN.issuperset(map(type, conclusions.values())):
        return conclusions
    return {
        name: list(map(as_json, each)) if type(each) is list else as_json(each) for name, each in conclusions.items()
    }


def _filled(gaps: Gaps) -> dict[str, Any]:
    return {name: each for name, each in gaps._asdict().items() if each} if any(gaps) else {}


class Deciding:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self.app, self.batches = app, Batches[Order, Decided](service.decide, lambda: not self._others)
        self._others = 0
        """How many requests are under way that may hold a lock or the interpreter."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if route_of(scope) != DECIDE or scope["method"] != "POST":
            with self._beside():
                return await self.app(scope, receive, send)
        try:
            response = await self._decide(await Request(scope, receive).body(), scope["query_string"])
        except ValidationError as error:
            response = malformed(error.errors())
        except AdviseeError as error:
            response = refused(error, quoting=False)
        except HTTPException as error:
            response = failure(error.detail, error.status_code)
        except ClientDisconnect:
            return None
        return await response(scope, receive, send)

    @contextmanager
    def _beside(self) -> Iterator[None]:
        self._others += 1
        try:
            yield
        finally:
            self._others -= 1

    async def _decide(self, body: bytes, query: bytes) -> Response:
        many = body.lstrip().startswith(b"[")
        situations = _MANY.validate_json(body) if many else [_ONE.validate_json(body)]
        who = parse_qs(query.decode("latin-1")).get("who", [None])[0] if query else None
        if who and len(who) > MAX_NAME:
            raise AdviseeError(f'"who" is longer than {MAX_NAME} characters.', "Give a shorter name.")
        order = Order([GivenCase(each.values, each.facts) for each in situations], who)
        # Reading English and long lists take time, which other programs must not wait for.
        if many or situations[0].facts:
            with self._beside():
                made = await self.batches.alone(order)
        else:
            made = await self.batches.submit(order)
        found = [
            {"number": number, "version": made.version, "conclusions": _as_sent(conclusions), **_filled(gaps)}
            for number, conclusions, gaps in zip(made.numbers, made.conclusions, made.gaps, strict=True)
        ]
        return Response(to_json(found if many else found[0]), media_type="application/json")
