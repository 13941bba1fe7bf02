"""A policy: one immutable version of a theory, with the wording that it was written in."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from .engine.theory import Theory
from .engine.wording import Wording
from .errors import AdviseeError
from .logic.context import Context
from .logic.rules import Conflict, Literal, Rule

if TYPE_CHECKING:
    from .deciding.form import Form, Forms


class Policy(Theory):
    def __init__(
        self,
        rules: Iterable[Rule] = (),
        priorities: Iterable[tuple[str, str]] = (),
        conflicts: Iterable[Conflict] = (),
        wording: Wording | None = None,
    ) -> None:
        super().__init__(rules, priorities, conflicts)
        self.wording = wording or Wording()

    def __reduce__(self) -> tuple[Any, ...]:
        return Policy, (self.rules, self.priorities.stated, self.conflicts, self.wording)

    def decide(self, data: Any, *, rules: bool = False, each: str | None = None) -> Any:
        """Decide a dict of a program's values, or every row of a Polars or pandas frame. Safe from several threads.

        A dict gives a dict of True, False or None for each conclusion. A frame gets a column of yes, no or null for
        each, and with `rules` one of the deciding rule. `each` says what a row is, such as "applicant".
        """
        if not isinstance(data, Mapping):
            from .deciding.frames import decided

            return decided(self.form(map(str, data.columns), each), data, rules)
        form = self.form(data, each)
        if len(form.fields) < len(data) and not form.fields and form.missing:
            raise AdviseeError(
                "No name matches a condition of the policy.", f"It needs: {', '.join(form.missing[:10])}."
            )
        if self.is_draft:
            self.is_draft = False
            return form.answers_in(form.policy.solve(form.context(data)))
        return form.decide(data)

    def form(self, columns: Iterable[str], each: str | None = None) -> "Form":
        """How values or columns of these names bear on the conditions."""
        return self._forms.form(tuple(columns), each)

    def implied(self, fact: Literal) -> Collection[Literal]:
        return tuple(self.wording.implied(fact))

    def phrase(self, literal: Literal) -> str:
        return self.wording.phrase(literal)

    @cached_property
    def _forms(self) -> "Forms":
        from .deciding.form import Forms

        return Forms(self, self.wording)

    def _prepare(self, context: Context | Iterable[Literal]) -> tuple[Theory, Context]:
        return self.wording.prepare(self, context if type(context) is Context else Context(context))
