"""The steps of a dialogue, which "Undo." takes back and "Redo." puts back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from ..kb.errors import AdviseeError
from .store import Store

State = TypeVar("State")

MAX_STEPS = 100


class Undoable(NamedTuple, Generic[State]):
    """Something that can be taken back."""

    words: str
    situation: State
    """What the dialogue itself held before it."""
    text: str | None = None
    """The file before it, if it changed the file."""
    after: str | None = None
    advice: int | None = None


@dataclass
class Trail(Generic[State]):
    steps: tuple[Undoable[State], ...] = ()
    undone: tuple[Undoable[State], ...] = ()
    """What would put back each step that was taken back, the latest last."""

    def add(self, step: Undoable[State]) -> None:
        self.steps, self.undone = (*self.steps[1 - MAX_STEPS :], step), ()

    def join_since(self, earlier: "Trail[State]", whole: Undoable[State]) -> None:
        """Put the whole in place of the steps that have been added since, if they are several and changed the file."""
        kept = [step for step in self.steps if any(step is old for old in earlier.steps)]
        if len(self.steps) - len(kept) > 1 and whole.text != whole.after:
            self.steps = (*kept, whole)

    def back(
        self, now: State, text: str | None = None, stored: Callable[[], Undoable[State]] | None = None
    ) -> Undoable[State]:
        """The step to take back: this dialogue's last, or else the `stored` one. `text` is the file as it is now."""
        if not self.steps and stored is None:
            raise AdviseeError("There is nothing to undo.")
        step = stored() if stored and not self.steps else self.steps[-1]
        self.undone = (*self.undone, _reversed(step, now, text, "undoing", 'Say "Forget rule …" instead.'))
        self.steps = self.steps[:-1]
        return step

    def forward(self, now: State, text: str | None = None) -> Undoable[State]:
        """The step that puts back what was last taken back."""
        if not self.undone:
            raise AdviseeError("There is nothing to redo.")
        step = self.undone[-1]
        self.steps = (*self.steps, _reversed(step, now, text, "redoing", "Say it again instead."))
        self.undone = self.undone[:-1]
        return step


def _reversed(step: Undoable[State], now: State, text: str | None, doing: str, remedy: str) -> Undoable[State]:
    if step.text is not None and step.after != text:
        raise AdviseeError(f"The file has been changed elsewhere since then, and {doing} would lose that.", remedy)
    return Undoable(step.words, now, None if step.text is None else text, step.text, step.advice)


def stored_step(store: Store[Any], now: State, who: str | None, consent: int | None) -> Undoable[State]:
    """The file's last change as a step, if it is this user's to take back."""
    change = store.own_change(who, consent)
    return Undoable(change.words, now, store.journal.text(change.before), store.journal.text(change.after))


def change_undone(store: Store[Any], step: Undoable[Any]) -> int | None:
    """The journal's number for the change that the step made, if that is the latest and the step was all of it."""
    change = store.last_change() if step.text is not None and store.current().text == step.after else None
    return change.id if change and store.journal.text(change.before) == step.text else None
