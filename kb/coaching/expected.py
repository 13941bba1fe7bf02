"""A table's rows as situations, and a policy's decisions beside those that the table expects."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from ..deciding.frames import Decider
from ..deciding.series import row_values
from ..engine.wording import ResultColumn
from ..errors import AdviseeError
from ..logic.context import Context
from ..logic.rules import Literal
from ..logic.spelling import TRUTHS, column_key
from ..logic.values import value_of
from ..policy import Policy
from ..tables import texts
from ..tables.table import Batch, origin_of


def row_situations(policy: Policy, frame: Any) -> list[Context]:
    form = policy.form(frame.columns)
    if not form.fields:
        raise AdviseeError("No column matches a condition of the policy.", f"It needs: {', '.join(form.missing[:10])}.")
    return [form.context(values) for values in row_values(form, frame)]


class RowVerdict(NamedTuple):
    """Whether one conclusion holds in a row; None if that stays open."""

    literal: Literal
    holds: bool | None


class ExpectedDecisions:
    """What one version of a policy makes of every row. The column `decision` is never read as a fact."""

    def __init__(self, policy: Policy, frame: Any, decision: str | None = None, each: str | None = None) -> None:
        self.frame, self.decision = frame, decision
        self.inputs = Batch.of(frame.drop(decision), origin_of(frame)) if decision else frame
        self.form = policy.form(self.inputs.columns, each)
        self._decider = Decider(self.form)
        self._decided = self._decider(self.inputs) if self.form.outcomes else self.inputs
        self._values = {outcome.name: self._value(outcome) for outcome in self.form.outcomes} if decision else {}
        self.outcomes = [each for each in self.form.outcomes if not decision or self._values[each.name] is not None]
        """Those that give the decision, or all if no column is named."""

    def values(self, row: int) -> dict[str, Any]:
        return next(row_values(self.form, Batch.of(self.inputs.slice(row, 1), self._origin(row))))

    def verdicts(self, row: int) -> list[RowVerdict]:
        found = []
        for outcome in self.outcomes:
            answer = self._decided[outcome.name][row]
            found += [RowVerdict(literal, _is_same(value, answer) or None) for literal, value in outcome.values]
            found += [RowVerdict(literal, None if answer is None else answer == "yes") for literal in outcome.yes[:1]]
        # Once the decision has a value, its other values go without saying.
        settled = [each for each in found if each.holds is not None]
        return settled if self.decision and settled else found

    @cached_property
    def expected(self) -> list[str | None]:
        return texts(self.frame, self.decision).to_list() if self.decision else [None] * len(self.frame)

    @cached_property
    def right(self) -> list[bool | None]:
        """Whether each row gets the decision that it expects; None if it expects none."""
        answers: Sequence[list[Any]] = [self._decided[each.name].to_list() for each in self.outcomes]
        known: dict[tuple[str | None, ...], bool | None] = {}
        rows = list(zip(self.expected, *answers, strict=True))
        for row in set(rows):
            known[row] = None if row[0] is None else self._meets(row[0], row[1:])
        return [known[row] for row in rows]

    def _origin(self, row: int) -> Any:
        origin = origin_of(self.inputs)
        return origin and origin.pick(slice(row, row + 1))

    def _value(self, outcome: ResultColumn) -> str | None:
        """Empty if the column is the outcome itself, or the value for which it stands, as red for "colour is red"."""
        wording, each = self.form.wording, self.form.each
        keys = wording.keys(self.decision or "")

        def names_it(names: Sequence[str]) -> bool:
            return any(one == other for name in names for one, other in zip(wording.keys(name), keys, strict=True))

        choice = wording.choice(outcome.yes[0], each) if outcome.yes else None
        if choice and names_it(choice[0]):
            return choice[1]
        return "" if names_it([outcome.name, *(n for atom in outcome.yes for n in wording.names(atom, each))]) else None

    def _meets(self, expected: str, answers: Sequence[Any]) -> bool:
        given = [
            (outcome, answer) for outcome, answer in zip(self.outcomes, answers, strict=True) if answer is not None
        ]
        if not given:
            return expected.lower() == "unknown"
        met = []
        for outcome, answer in given:
            if value := self._values[outcome.name]:
                if answer == "yes":
                    met.append(column_key(value.strip('"')) == column_key(expected))
            elif not outcome.yes:
                met.append(self._same_value(expected, outcome, answer))
            else:
                met.append(TRUTHS.get(expected.lower()) == (answer == "yes"))
        return bool(met) and all(met)

    def _same_value(self, expected: str, outcome: ResultColumn, answer: Any) -> bool:
        if isinstance(answer, str):
            return column_key(answer) == column_key(expected)
        with suppress(AdviseeError):
            amount = self.form.wording.amount(expected)
            amount = amount.to(self._decider.units.get(outcome.name, amount.unit))
            return amount is not None and _is_same(value_of(amount), answer)
        return False


def _is_same(value: Any, cell: Any) -> bool:
    return (float(value) if isinstance(value, Decimal) else value) == cell
