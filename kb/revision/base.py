"""A base as its users hold it: its contents, and the operators that revise them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .class_rules import ClassRule
from .contents import BaseContents
from .contents import Options as Options
from .contents import Withdrawal as Withdrawal

if TYPE_CHECKING:
    from .outcome import Revision


class Base(BaseContents):
    """One immutable version of a base."""

    def revise(
        self, feedback: ClassRule | Sequence[ClassRule], setting: str | None = None, **options: Any
    ) -> "Revision[Base]":
        """K * r, by a setting ("s1", "s2", "s3") or any other operator. See `operators.revise` for the options."""
        from .operators import revise

        return revise(self, feedback, setting, **options)

    def consolidate(self, *, tau: float | None = None) -> "Revision[Base]":
        """Restore consistency by dropping the least entrenched rules."""
        return self.revise((), "consolidation", tau=tau)
