"""Refusing a name that a base does not declare, or declares twice."""

from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches

from ..errors import AdviseeError, NotUnderstood


class UnknownName(NotUnderstood):
    """A feature, value or class that the base does not declare."""


def unknown(name: str, what: str, known: Iterable[str]) -> UnknownName:
    """The refusal of a name, with the nearest known one. `what` is, say, "a value of the colour"."""
    return UnknownName(f'"{name[:80]}" is not {what}.', nearest(name, known))


def nearest(name: str, known: Iterable[str]) -> str:
    names = {other.casefold(): other for other in known}
    if not names:
        return "None is declared yet."
    near = get_close_matches(name[:80].casefold(), names, n=1, cutoff=0)[0]
    everything = f" The known ones are {', '.join(names.values())}." if 1 < len(names) <= 12 else ""
    return f'The nearest is "{names[near]}".{everything}'


def refuse_bad_names(names: Iterable[str], what: str) -> None:
    for name, times in Counter(names).items():
        if times > 1 or not name.strip():
            fault = f'"{name}" is declared twice as a {what}.' if times > 1 else f"A {what} has no name."
            raise AdviseeError(fault, "Give each a name of its own.")
