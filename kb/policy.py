"""A policy: one immutable version of a theory, with the wording that it was written in."""

import warnings
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Any

from .deciding.column_match import Header
from .deciding.form import Form, Forms
from .deciding.nesting import Records, flattened
from .engine.theory import Theory
from .engine.wording import Wording
from .logic.context import Context
from .logic.rules import Conflict, Literal, Rule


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

    def decide(
        self,
        data: Any,
        *,
        rules: bool = False,
        each: str | None = None,
        columns: Mapping[str, str] | None = None,
        unknown: Collection[str] | bool = False,
    ) -> Any:
        """Decide a dict of a program's values, or every row of a Polars, pandas or Dask frame, from any thread.

        A dict gives a dict with True, False, a value or None for each conclusion, and a frame gets a column for each.
        `rules` adds the deciding rules and what was missing. `each` says what a row is, such as "applicant", and
        `columns` what the policy calls a column. A frame must have a column for each condition that is not `unknown`.
        """
        if not isinstance(data, Mapping):
            from .deciding.frames import decided

            return decided(lambda names, lists: self.form(names, each, columns, lists), data, rules, unknown)
        form, values = self.form_for(data, each, columns)
        form.refuse_unmatched()
        if not rules and form.direct and (found := form.direct.decide(values)) is not None:
            return found
        judged = form.judge(values, rules=rules, gaps=rules)
        if rules:
            return form.report(judged)
        for fault in judged.gaps.faults:
            warnings.warn(fault, stacklevel=2)
        return judged.answers

    def form(
        self,
        names: Iterable[str],
        each: str | None = None,
        columns: Mapping[str, str] | None = None,
        lists: tuple[str, ...] = (),
    ) -> "Form":
        """How values or columns of these names bear on the conditions. `lists` are those that hold records."""
        return self._forms.form(Header(tuple(names), each, lists, tuple(columns.items()) if columns else ()))

    def form_for(
        self, values: Mapping[str, Any], each: str | None = None, columns: Mapping[str, str] | None = None
    ) -> "tuple[Form, Mapping[str, Any]]":
        """The form for values that may be nested, and the values as it reads them."""
        flat = flattened(values)
        lists = () if flat is values else tuple(name for name, value in flat.items() if type(value) is Records)
        return self.form(flat, each, columns, lists), flat

    def prepare_as(self, earlier: "Policy") -> None:
        """Get ready for the decisions that an earlier version has been making, so that none waits after a change."""
        if "_forms" in vars(earlier):
            self._forms.prepare_as(earlier._forms)

    def implied(self, fact: Literal) -> Collection[Literal]:
        return tuple(self.wording.implied(fact))

    def phrase(self, literal: Literal) -> str:
        return self.wording.phrase(literal)

    @cached_property
    def _forms(self) -> "Forms":
        return Forms(self, self.wording)

    def _prepare(self, context: Context | Iterable[Literal]) -> tuple[Theory, Context]:
        return self.wording.prepare(self, context if type(context) is Context else Context(context))
