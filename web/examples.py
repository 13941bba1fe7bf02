"""The examples of the first visit. Each is a copy for one client alone, and is never saved."""

from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, TypeAdapter

from ..dialogue.assistant import open_store
from ..dialogue.serving.clients import Client, Coached, Inquirer

FOLDER = Path(__file__).parent / "static" / "examples"

Name = Literal["phone", "bikes", "brake"]


class Example(BaseModel):
    title: str
    file: str
    domain: str | None = None


def open_example(name: Name) -> Client:
    example = _examples()[name]
    if example.domain:
        from ..explain.description import Describer

        describer = Describer(FOLDER / example.file, FOLDER / example.domain, seconds=2)
        client = Inquirer(lambda: describer)
    else:
        client = Coached(open_store(FOLDER / example.file, detached=True))
    client.title, client.example = example.title, name
    return client


@cache
def _examples() -> dict[str, Example]:
    return TypeAdapter(dict[str, Example]).validate_json((FOLDER / "examples.json").read_bytes())
