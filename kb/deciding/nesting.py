"""A nested dict as one level of names. A list of records stays a list, of records that are flat too."""

from collections.abc import Mapping
from typing import Any

from ..errors import AdviseeError, LimitExceeded
from .cell_values import PLAIN

MAX_DEPTH = 20


class Records(list[Mapping[str, Any]]):
    """The individuals of one kind, each with its own values."""


def flattened(values: Mapping[str, Any], depth: int = 0) -> Mapping[str, Any]:
    """{"customer": {"age": 30}} is {"customer.age": 30}."""
    if PLAIN.issuperset(map(type, values.values())):
        return values
    if depth > MAX_DEPTH:
        raise LimitExceeded(f"The values are nested more than {MAX_DEPTH} deep.", "Flatten them.")
    found: dict[str, Any] = {}
    for name, value in values.items():
        if isinstance(value, Mapping):
            entries = {f"{name}.{key}": each for key, each in flattened(value, depth + 1).items()}
        elif isinstance(value, list | tuple) and all(isinstance(each, Mapping) for each in value):
            entries = {name: Records(flattened(each, depth + 1) for each in value)}
        else:
            entries = {name: value}
        if twice := found.keys() & entries.keys():
            raise AdviseeError(f'"{min(twice)}" is given twice.', "Remove one.")
        found |= entries
    return found


def last_name(column: str) -> str:
    """ "Age" of "customer.age", and nothing of a name that is not nested."""
    outer, _, inner = column.rpartition(".")
    return inner if outer and inner[:1].isalpha() else ""
