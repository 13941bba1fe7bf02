"""What every request shares: its limits, and how it is refused."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import Query
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from ..kb.errors import AdviseeError, FileProblem

MAX_TEXT = 100_000
MAX_NAME = 100

Text = Annotated[str, Field(max_length=MAX_TEXT)]
Who = Annotated[str | None, Query(max_length=MAX_NAME, description="The name that the history gives you.")]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Failure(BaseModel):
    error: str = Field(description="The cause and a remedy, in English.")


def failure(text: str, status: int) -> JSONResponse:
    challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"error": text.encode(errors="replace").decode()}, status, challenge)


def refused(error: AdviseeError) -> JSONResponse:
    return failure(str(error), 503 if isinstance(error, FileProblem) else 422)


def malformed(faults: Sequence[Any]) -> JSONResponse:
    fault = faults[0]
    if fault["type"] == "json_invalid":
        return failure(f"The body is not JSON: {fault['ctx']['error']}.", 422)
    where = ".".join(map(str, fault["loc"])) or "body"
    return failure(f"{where[:200]}: {fault['msg']}. See /docs for the form of this request.", 422)
