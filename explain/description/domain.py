"""A domain: the names of a model's inputs and outputs, the range of each input, and the user's predicates."""

import math
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...grammar.descriptions import name_key
from ...kb.errors import AdviseeError, FileProblem, LimitExceeded
from ...kb.files import StrPath, read_text

MAX_INPUTS = 1000
MAX_BOUND = 1e30


@dataclass(frozen=True)
class Domain:
    inputs: Mapping[str, Sequence[float]]
    """The least and greatest value of each input, in the model's order."""
    outputs: Sequence[str] = ()
    predicates: Mapping[str, str] = field(default_factory=dict)
    """Each name and its meaning, in English."""
    scaling: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For an input that the model takes as (value - mean) / scale: its `mean` and `scale`."""
    picks: str | None = None
    """ "lowest" or "highest", if the outputs are scores and that one is the model's choice."""

    def __post_init__(self) -> None:
        if not isinstance(self.inputs, Mapping) or not self.inputs:
            raise AdviseeError("The domain has no inputs.", "List them under [inputs], as in: speed = [0, 130]")
        if len(self.inputs) > MAX_INPUTS:
            raise LimitExceeded(f"A domain may have {MAX_INPUTS:,} inputs at most.", "Describe a smaller model.")
        for name, ends in self.inputs.items():
            if not _is_range(ends):
                raise AdviseeError(
                    f'The range of "{name}" is {ends!r}.',
                    "Give two numbers between -1e30 and 1e30, the lesser first, as in [0, 130].",
                )
        if not isinstance(self.outputs, list | tuple) or not all(isinstance(name, str) for name in self.outputs):
            raise AdviseeError("The outputs are not a list of names.", 'Write them as in: outputs = ["torque"]')
        if not isinstance(self.predicates, Mapping) or not all(isinstance(m, str) for m in self.predicates.values()):
            raise AdviseeError(
                "A predicate's meaning is not a sentence.",
                'Write it under [predicates], as in: fast = "the speed is above 100"',
            )
        if self.picks not in (None, "lowest", "highest") or (self.picks and len(self.outputs) < 2):
            raise AdviseeError(
                f'The domain cannot pick the "{self.picks}" output.',
                'Name two or more outputs, and write: picks = "lowest" or picks = "highest"',
            )
        for name, numbers in self.scaling.items() if isinstance(self.scaling, Mapping) else [("", None)]:
            if name not in self.inputs or not _is_scaling(numbers):
                raise AdviseeError(
                    f'The scaling of "{name}" is not that of an input, or is not a mean and a scale above 0.',
                    "Write it under [scaling], as in: speed = {mean = 65, scale = 130}",
                )
        refuse_clashes([*self.inputs, *self.outputs])


def refuse_clashes(names: Sequence[str]) -> None:
    seen = set()
    for name in names:
        if not name.strip() or name_key(name) in seen:
            raise AdviseeError(f'The name "{name}" is empty or used twice.', "Give each variable a name of its own.")
        seen.add(name_key(name))


def _is_scaling(numbers: Any) -> bool:
    if not isinstance(numbers, Mapping) or not numbers.keys() <= {"mean", "scale"}:
        return False
    return all(_is_range([each, each]) for each in numbers.values()) and numbers.get("scale", 1) > 0


def _is_range(ends: Any) -> bool:
    if not isinstance(ends, list | tuple | np.ndarray) or len(ends) != 2:
        return False
    numeric = all(isinstance(end, int | float | np.number) and not isinstance(end, bool) for end in ends)
    return numeric and -MAX_BOUND <= ends[0] <= ends[1] <= MAX_BOUND and not math.isnan(ends[0])


def _ranges(inputs: Any) -> Any:
    """A range may also be written with `low` and `high`. Its `thresholds` serve only the search for relevant inputs."""

    def ends(entry: Any) -> Any:
        is_range = isinstance(entry, dict) and entry.keys() - {"thresholds"} == {"low", "high"}
        return [entry["low"], entry["high"]] if is_range else entry

    return {name: ends(entry) for name, entry in inputs.items()} if isinstance(inputs, dict) else inputs


def load_domain(path: StrPath) -> Domain:
    try:
        parts = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise FileProblem(
            f"{path} is not TOML: {error}.", 'Quote names that have spaces, as in: "cart speed" = [-0.8, 0.8]'
        ) from error
    try:
        for key in parts.keys() - {"inputs", "outputs", "predicates", "scaling", "picks"}:
            raise AdviseeError(
                f'A domain has no "{key}".', "Its parts are outputs, picks, [inputs], [scaling] and [predicates]."
            )
        if any(isinstance(part, dict) and isinstance(part.get("outputs"), list) for part in parts.values()):
            raise AdviseeError("The outputs are inside a section.", "Move that line to the top of the file.")
        if any(isinstance(part, dict) and part.get("picks") in ("lowest", "highest") for part in parts.values()):
            raise AdviseeError("The line with picks is inside a section.", "Move it to the top of the file.")
        return Domain(
            _ranges(parts.get("inputs", {})),
            parts.get("outputs", ()),
            parts.get("predicates", {}),
            parts.get("scaling", {}),
            parts.get("picks"),
        )
    except AdviseeError as error:
        raise FileProblem(f"{path}: {error.cause}", error.remedy) from error
