"""The examples of the first visit. Each is a copy for one client alone, and is never saved."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, TypeAdapter

from ..dialogue.assistant import open_store
from ..dialogue.serving.clients import Client, Coached, Inquirer

FOLDER = Path(__file__).parent / "static" / "examples"

Name = Literal["phone", "parcels", "bikes", "brake"]

_FOR_MODELS = ("matplotlib", "onnx", "onnxruntime", "polars", "scipy", "sklearn")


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


def missing_extras() -> dict[str, str]:
    if all(map(find_spec, _FOR_MODELS)):
        return {}
    remedy = 'It needs an extra. In the Advisee folder, run: pip install ".[models]"'
    return {name: remedy for name, example in _examples().items() if example.domain}


@cache
def _examples() -> dict[str, Example]:
    return TypeAdapter(dict[str, Example]).validate_json((FOLDER / "examples.json").read_bytes())
