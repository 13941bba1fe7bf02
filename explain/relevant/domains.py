"""The domains of a black box's inputs, from a TOML file."""

import tomllib
from typing import Any

import numpy as np

from ...kb.errors import AdviseeError, FileProblem
from ...kb.files import StrPath, read_text
from .space import InputDomain, Numbers

BANDS = 4
"""For a range that comes without thresholds."""

_EXAMPLE = (
    'Under [inputs], write lines such as: colour = ["red", "green"] or age = {low = 18, high = 80, thresholds = [25]}'
)


def read_domains(path: StrPath) -> dict[str, InputDomain]:
    """The table `[inputs]`. Two numbers are a range, as they are for `advisee describe`."""
    try:
        inputs = tomllib.loads(read_text(path)).get("inputs")
    except tomllib.TOMLDecodeError as error:
        raise FileProblem(f"{path} is not TOML: {error}.", _EXAMPLE) from error
    if not isinstance(inputs, dict) or not inputs:
        raise FileProblem(f"{path} lists no inputs.", _EXAMPLE)
    return {name: _domain(f'{path}, input "{name}"', entry) for name, entry in inputs.items()}


def _domain(place: str, entry: Any) -> InputDomain:
    if isinstance(entry, list) and len(entry) == 2 and _numbers(entry):
        entry = {"low": entry[0], "high": entry[1]}
    match entry:
        case [_, *_]:
            return entry
        case {"values": [_, *_] as values, **others} if not others:
            return values
        case {"low": low, "high": high, **others} if others.keys() <= {"thresholds"} and _numbers([low, high]):
            even = np.linspace(low, high, BANDS + 1)[1:-1]
            thresholds = others.get("thresholds", sorted({float(f"{each:.12g}") for each in even} - {high}))
            if isinstance(thresholds, list) and _numbers(thresholds):
                try:
                    return Numbers(low, high, thresholds, "given" if others else "guessed")
                except AdviseeError as error:
                    raise FileProblem(f"{place}: {error.cause}", error.remedy) from error
    raise FileProblem(f"{place}: this is neither a list of values nor a range.", _EXAMPLE)


def _numbers(values: list[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)
