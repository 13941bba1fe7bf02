"""What every request shares: its limits, and how it is refused."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import Query
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from ..dialogue.store import FaultyEdit
from ..kb.errors import AdviseeError, FileProblem

MAX_TEXT = 100_000
MAX_NAME = 100

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 408: {"Connection": "close"}}

BoundedText = Annotated[str, Field(max_length=MAX_TEXT)]
Who = Annotated[str | None, Query(max_length=MAX_NAME, description="The name that the history gives you.")]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Failure(BaseModel):
    error: str = Field(description="The cause and a remedy, in English.")


def failure(text: str, status: int) -> JSONResponse:
    return JSONResponse({"error": text.encode(errors="replace").decode()}, status, _HEADERS.get(status))


def refused(error: AdviseeError, quoting: bool = True) -> JSONResponse:
    """Without `quoting`, a line of the served file is not shown: who may only ask for decisions may not read it."""
    if not isinstance(error, FaultyEdit):
        return failure(str(error), 503 if isinstance(error, FileProblem) else 422)
    blame = "The fault is in the server's file, not in your request. Whoever edited the file has to mend it."
    if quoting:
        return failure(f"{blame}\n{error}", 503)
    line = f" It is on line {error.place.line}." if error.place and error.place.line else ""
    return failure(f"{blame}{line} The server's page says more.", 503)


def malformed(faults: Sequence[Any]) -> JSONResponse:
    fault = faults[0]
    if fault["type"] == "json_invalid":
        return failure(f"The body is not JSON: {fault['ctx']['error']}.", 422)
    where = ".".join(map(str, fault["loc"])) or "body"
    return failure(f"{where[:200]}: {fault['msg']}. See /docs for the form of this request.", 422)
