"""What a policy knows of the language that it was written in. Loaders supply it, so `kb` never reads a sentence."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .context import Context
from .rules import Literal, Term, show

if TYPE_CHECKING:
    from .policy import Policy


class Wording:
    """The wording of a symbolic policy, in which a literal is its own name and implies nothing."""

    def prepare(self, policy: "Policy", context: Context) -> tuple["Policy", Context]:
        """The context with the standing facts and all that its wording implies, and the policy in the same terms."""
        return policy, context

    def phrase(self, literal: Literal) -> str:
        return str(literal)

    def quote(self, name: str) -> str:
        """A rule as its author wrote it, where that was English."""
        return ""

    def names(self, subject: Literal | Term) -> Sequence[str]:
        """What a table's column for an atom or a quantity may be called, the best name first."""
        return [str(subject) if isinstance(subject, Literal) else show(subject)]
