"""A verb whose parts are being read: those that are done, and those to come."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from .pieces import (
    Constituent,
    Frame,
    Parts,
    Reading,
    Slot,
    Subject,
    Thing,
)
from .tree import Node

_Finish = Callable[[list[Constituent], Frame], Node]


@dataclass(frozen=True)
class RemainingParts(ABC):
    reading: Reading
    subject: Subject
    verb: str
    finish: _Finish
    parts: Parts
    """Those still to be read."""
    done: Sequence[Constituent] = ()

    @abstractmethod
    def read(self, frame: Frame) -> Node: ...

    def _then(self, frame: Frame, *pieces: Constituent, instead: Parts = ()) -> Node:
        return replace(self, parts=[*instead, *self.parts[1:]], done=[*self.done, *pieces]).read(frame)

    def _slot(self, frame: Frame, position: str, existential: bool = False) -> Slot:
        return Slot(frame, position, existential, self.subject.term if type(self.subject) is Thing else None)
