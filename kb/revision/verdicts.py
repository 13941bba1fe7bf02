"""Verdicts on postulates, whatever was revised: a base, a coached policy, or everything that an operator does."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import AdviseeError
from .display import Displayed


@dataclass(frozen=True)
class Verdict:
    holds: bool | None
    """None if the time ran out first, or with a `bound` if the search could prove nothing."""
    witness: Any = None
    """What shows a failure. Whoever words the report knows its type."""
    bound: str = ""
    """The limit of the search, if the postulate is only known to hold up to one."""


class Report(Displayed, dict[str, Verdict]):
    """Verdicts by the name of their postulate, in the order in which to show them."""

    setting = ""
    promised: Sequence[str] = ()
    """The postulates that the revision's setting is meant to meet, if that is known."""

    @property
    def keeps_promises(self) -> bool:
        return all(self[name].holds for name in self.promised)

    @property
    def failed(self) -> list[str]:
        return [name for name, verdict in self.items() if verdict.holds is False]

    @property
    def holds(self) -> bool:
        return all(verdict.holds for verdict in self.values())

    def only(self, names: Iterable[str]) -> "Report":
        return Report((name, self[name]) for name in [postulate_named(typed, self) for typed in names])


def postulate_named(typed: str, known: Collection[str]) -> str:
    name = "_".join(word for word in re.split(r"[\s_-]+", typed.strip().casefold()) if word != "for")
    if name not in known:
        raise AdviseeError(f'"{typed}" is not a postulate.', f"The postulates are {', '.join(known)}.")
    return name
