"""The routes of a table that the page sends. The server keeps no file, so each request brings it along."""

from base64 import b64decode
from binascii import Error
from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from ..dialogue.serving.shown import SheetPage, ShownRow
from ..kb.errors import AdviseeError
from .bodies import Strict
from .caller import Calling

_TYPES = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}


class SentSheet(Strict):
    name: str = Field(max_length=255, description="It ends in .csv, .tsv or .xlsx.")
    content: str = Field(description="The file, in base64.")
    encoding: str | None = Field(None, max_length=40)
    columns: dict[str, str] = Field({}, max_length=1000, description="What the policy calls a column.")

    def upload(self) -> Any:
        from ..dialogue.serving.sheets import Upload

        try:
            return Upload(self.name, b64decode(self.content, validate=True), self.encoding, tuple(self.columns.items()))
        except (Error, ValueError):
            raise AdviseeError("The content is not base64.", "Encode the file's bytes.") from None


class SoughtRows(SentSheet):
    start: int = Field(0, ge=0, le=10**9)
    search: str = Field("", max_length=500)
    only: list[str] | None = Field(None, min_length=2, max_length=2, description="A column and a value.")


sheet_routes = APIRouter(prefix="/api/table", tags=["page"])


@sheet_routes.post("")
def decided_rows(sent: SoughtRows, caller: Calling) -> SheetPage:
    """Some rows of a table with their decisions. Nothing is kept."""
    from ..dialogue.serving.sheets import sheet_page

    only = (sent.only[0], sent.only[1]) if sent.only else None
    return caller.run(sheet_page, caller.client.store.current(), sent.upload(), sent.start, sent.search, only)


@sheet_routes.post("/rows/{number}")
def one_row(number: int, sent: SentSheet, caller: Calling) -> ShownRow:
    """The argument for one row, and the sentences that state its facts."""
    from ..dialogue.serving.sheets import sheet_row

    return caller.run(sheet_row, caller.client.store.current(), sent.upload(), number)


@sheet_routes.post("/decided.{kind}")
def decided_file(kind: Literal["csv", "xlsx"], sent: SentSheet, caller: Calling) -> Response:
    """The whole table, with its decisions and their rules."""
    from ..dialogue.serving.sheets import sheet_file

    content = caller.run(sheet_file, caller.client.store.current(), sent.upload(), f".{kind}")
    return Response(content, media_type=_TYPES[kind])
