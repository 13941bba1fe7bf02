"""A form: how named values, or a table's columns, are decided by a policy."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

from ..engine.grounded_model import Model
from ..engine.theory import Theory
from ..engine.valuation import Valued, most_exact
from ..engine.wording import ResultColumn, Wording
from ..errors import AdviseeError
from ..logic.expressions import valued
from ..logic.matching import replaced, substituted
from ..logic.ranges import Range
from ..logic.rules import Term
from ..logic.spelling import column_key
from ..logic.values import value_of
from ..support.collector import collection_paused
from .answer_sheet import AnswerSheet, in_unit_of
from .bit_gaps import BitGaps
from .byte_rows import answers_at_once
from .column_match import Header, is_measure, listed_noun, mentions
from .direct_form import DirectForm
from .gaps import Gaps, gaps_in
from .needs import Needs, Truth, subject_of
from .nesting import last_name
from .row_reader import record_name

_FORESEEN = 4
_ARGUMENTS = 3
"""About how often a row that lacks a value is argued: for its values, its answers and its gaps."""


class Judged(NamedTuple):
    answers: dict[str, Any]
    gaps: Gaps
    rules: dict[str, str]
    """The rule that decided each answer, if that was asked for."""
    units: dict[str, str]
    """Of each value that has one."""


class Forms:
    """The forms of one policy."""

    def __init__(self, policy: Theory, wording: Wording) -> None:
        self._policy, self._wording = policy, wording
        self._forms: dict[Header, Form] = {}
        self._needs: list[Needs] = []

    def form(self, header: Header) -> "Form":
        if (form := self._forms.get(header)) is None:
            if odd := [each for each in header.columns if not isinstance(each, str)]:
                raise AdviseeError(f"The name {odd[0]!r} is not text.", "Name each value as the policy does.")
            called = [dict(header.called).get(each, each) for each in header.columns]
            names = filter(None, [*called, *map(last_name, called)])
            keys = {key for name in names for key in enumerate(self._wording.keys(name))}
            listed = tuple(listed_noun(self._wording, dict(header.called).get(each, each)) for each in header.lists)
            needs = self._suiting(
                lambda name: not keys.isdisjoint(enumerate(self._wording.keys(name))), header.each, listed
            )
            form = Form(needs, self._wording, header)
            self._forms = {**(self._forms if len(self._forms) < 1000 else {}), header: form}
        return form

    def prepare_as(self, other: "Forms") -> None:
        """Do now what the first decisions would, if they are like those that `other` has been asked for."""
        for header, used in list(other._forms.items())[-_FORESEEN:]:
            with suppress(AdviseeError):
                form = self.form(header)
                if form.direct and "gap_index" in vars(used._needs) and form.policy.is_worth_compiling(inf):
                    form._gaps_together([Valued(form.context(dict.fromkeys(header.columns)), {})])

    @collection_paused()
    def _suiting(self, has_column: Callable[[str], bool], each: str | None, listed: tuple[str, ...]) -> Needs:
        """What the forms with such columns share, so that a new set of names costs little."""
        if (found := next((needs for needs in self._needs if needs.suits(has_column, each, listed)), None)) is None:
            found = Needs(self._policy, self._wording, has_column, each, listed)
            self._needs = [found, *self._needs[:32]]
        return found


class Form(AnswerSheet):
    def __init__(self, needs: Needs, wording: Wording, header: Header) -> None:
        super().__init__(needs, wording, header)
        concluded = {valued(each) for each in self.heads}.union(*(each.quantities for each in self.heads))
        concluded = concluded - {None} | {each.atom for each in self.heads}
        self.overruling = [name for name, field in self.fields.items() if subject_of(field) in concluded]
        """The columns that state as facts what rules also conclude."""
        self.is_columnwise = not (
            self._derives or self._is_general or any(type(self.fields[name]) is not Truth for name in self.overruling)
        )
        """Whether each value bears on the rules by itself."""
        self.is_separable = self.is_columnwise and not self.policy.valuation
        """Whether each answer is also a figure that stands in a rule."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopened, (self._needs.general, self.wording, self.header)

    def decide(self, values: Mapping[str, Any]) -> dict[str, Any]:
        found = self.direct and self.direct.decide(values)
        return self.judge(values, gaps=False).answers if found is None else found

    def judge(self, values: Mapping[str, Any], *, rules: bool = False, gaps: bool = True) -> Judged:
        """Without `gaps`, only the faults are found."""
        policy, context = self.situation(values)
        model = policy.model_in(context)
        answers, units, verdicts = self.answers_in(model), {}, []
        for outcome in self.outcomes:
            own = self._for_each_record(outcome, values)
            found = [self._answer(model, each) for each in own or ()]
            if own is not None:
                answers[outcome.name] = found
            elif outcome.quantity is not None and (known := _known(model, outcome)):
                units[outcome.name] = known.unit
            for each, answer in zip(own, found, strict=True) if own is not None else [(outcome, answers[outcome.name])]:
                verdicts.append((each, answer is not None))
        found = self.gaps_of(model, policy, verdicts if gaps and self._lacks(values) else None)
        return Judged(answers, found, self._deciding_rules(model, answers) if rules else {}, units)

    def gaps_of(self, model: Model, policy: Theory, verdicts: Sequence[tuple[ResultColumn, bool]] | None) -> Gaps:
        """`verdicts` says of each outcome whether it has an answer. Without it, only the faults are found."""
        faults = tuple(dict.fromkeys(each.fault for each in model.workings.values() if each.fault))
        if verdicts is None or not self.gap_columns:
            return Gaps(faults=faults)
        if policy.rules is self.policy.rules and self._has_bit_gaps() and self._needs.gap_index.covers(model):
            return self._gaps_together([Valued(model.context, model.workings)])[0]
        part = policy.narrowed(model.context)
        return Gaps(*gaps_in(part.debate_of(model), part, verdicts, self.name_of), faults)

    def report(self, judged: Judged) -> dict[str, Any]:
        """The answers, each followed by its rule, and then the gaps."""
        found = {}
        for name, answer in judged.answers.items():
            found |= {name: answer, f"{name} rule": judged.rules.get(name)}
        return found | {name: list(getattr(judged.gaps, gap)) for gap, name in self.gap_columns.items()}

    @cached_property
    def gap_columns(self) -> dict[str, str]:
        """A name for each field of `Gaps` that the policy can fill."""
        is_measured = any(is_measure(field) for field, _ in self._needs.wanted)
        gaps = (["missing", "assumed"] if is_measured else []) + (["faults"] if self.policy.valuation else [])
        taken = set(map(column_key, [*self.columns, *self._blank]))
        return {gap: f"{gap} (decided)" if gap in taken else gap for gap in gaps}

    def with_gaps(self, rows: Sequence[Mapping[str, Any]]) -> list[tuple[dict[str, Any], Gaps]]:
        """The answers for each of a few rows. Their gaps are found in one run of the compiled program."""
        lacking = [place for place, values in enumerate(rows) if self._lacks(values)]
        if lacking and not self._has_bit_gaps(len(lacking)):
            return [self.judge(values)[:2] for values in rows]
        if self.direct and self.is_separable:
            answers = answers_at_once(self, rows) or list(map(self.decide, rows))
            found = [(each, Gaps()) for each in answers]
            waiting = {place: Valued(self.context(rows[place]), {}) for place in lacking}
        else:
            found, waiting = self._one_by_one(rows, set(lacking))
        for place, gaps in zip(waiting, self._gaps_together(list(waiting.values())), strict=True):
            found[place] = found[place][0], gaps
        return found

    def _one_by_one(
        self, rows: Sequence[Mapping[str, Any]], lacking: set[int]
    ) -> tuple[list[tuple[dict[str, Any], Gaps]], dict[int, Valued]]:
        """Also the rows whose gaps are still to be found, by their places."""
        found, waiting = [], {}
        for place, values in enumerate(rows):
            if place in lacking and self._needs.gap_index.covers(model := self.policy.model_in(self.context(values))):
                found.append((self.answers_in(model), Gaps()))
                waiting[place] = Valued(model.context, model.workings)
            elif place not in lacking and self.direct and (answers := self.direct.decide(values)) is not None:
                found.append((answers, Gaps()))
            else:
                found.append(self.judge(values)[:2])
        return found, waiting

    def _gaps_together(self, rows: Sequence[Valued]) -> list[Gaps]:
        if not rows:
            return []
        facts, known = defaultdict(int), defaultdict(int)
        for place, (context, workings) in enumerate(rows):
            bit = 1 << place
            for fact in self.policy.instance.facts(context):
                facts[fact] |= bit
            for quantity, ranges in context.known.items():
                if quantity not in workings or most_exact(ranges).is_exact:
                    known[quantity] |= bit
        search = self.bit_gaps(facts, (1 << len(rows)) - 1, known)
        named = [self.by_name(each).items() for each in (search.awaited(), search.assumed())]
        return [
            Gaps(*(tuple(name for name, where in own if where >> place & 1) for own in named))
            for place in range(len(rows))
        ]

    def _has_bit_gaps(self, rows: int = 1) -> bool:
        return self.is_columnwise and self.policy.is_worth_compiling(_ARGUMENTS * rows)

    def bit_gaps(self, facts: Mapping[int, int], everywhere: int, known: Mapping[Term, int]) -> BitGaps:
        return BitGaps(self._needs.gap_index, facts, everywhere, known)

    def by_name(self, rows: Mapping[Term, int]) -> dict[str, int]:
        found: dict[str, int] = defaultdict(int)
        for quantity, where in rows.items():
            found[self.name_of(quantity)] |= where
        return dict(sorted(found.items()))

    @cached_property
    @collection_paused()
    def direct(self) -> DirectForm | None:
        """Where each value bears on the decision list by itself."""
        if not (self.is_columnwise and self.policy.is_ground) or self.policy.decision_list.comparisons.differences:
            return None
        found = DirectForm(self)
        return found if found.fits else None

    def answers_in(self, model: Model) -> dict[str, Any]:
        """A fact answers too: a row that says "do not ring" gets no."""
        facts = (each for each in model.context if each in self.meanings and each.predicate not in self.open_predicates)
        found = self.answers([*model.conclusions, *facts])
        return found | {each.name: self._answer(model, each) for each in self.outcomes if each.quantity is not None}

    def _answer(self, model: Model, outcome: ResultColumn) -> Any:
        if outcome.quantity is not None:
            known = _known(model, outcome)
            return known and self.wording.value(known)
        holds = model.supported.literals
        return next((answer for answer, literals in outcome.answers[::-1] if not holds.isdisjoint(literals)), None)

    def _deciding_rules(self, model: Model, answers: Mapping[str, Any]) -> dict[str, str]:
        """The highest-ranking rule that stands for each answer. For a value, that is before any adjustment."""
        found = {}
        for rule in sorted((each for each in model.crowns if each.name), key=lambda rule: rule.rank or 0):
            found |= {name: rule.name for name, each in self.answers([rule.head]).items() if each is not None}
        concluding = {rule.head: rule.name for rule in sorted(model.crowns, key=lambda rule: rule.rank or 0)}
        for outcome in self.outcomes:
            working = model.workings.get(outcome.quantity) if outcome.quantity is not None else None
            names = (concluding.get(each.literal) for each in working.changes) if working else ()
            if answers[outcome.name] is not None and (name := next(filter(None, names), None)):
                found[outcome.name] = name
        return found

    def _lacks(self, values: Mapping[str, Any]) -> bool:
        return self.lacks_a_measure or any(
            not any(each.test for each in self.stated(name, values[name]))
            for name in self.measured
            if type(value := values[name]) is not int and not (type(value) is float and value == value)
        )

    def is_per_record(self, outcome: ResultColumn) -> bool:
        return any(_tells_of(outcome, noun) for noun in self.lists.values())

    def _for_each_record(self, outcome: ResultColumn, values: Mapping[str, Any]) -> list[ResultColumn] | None:
        """None unless the outcome is about the records of a list."""
        for name, noun in self.lists.items():
            if _tells_of(outcome, noun):
                names = ({noun: record_name(noun, place + 1)} for place in range(len(values[name] or ())))
                return [
                    outcome._replace(
                        yes=tuple(substituted(literal, each) for literal in outcome.yes),
                        no=tuple(substituted(literal, each) for literal in outcome.no),
                        quantity=outcome.quantity and replaced(outcome.quantity, each),
                    )
                    for each in names
                ]
        return None


def _reopened(policy: Theory, wording: Wording, header: Header) -> Form:
    """Generated code does not pickle, so a form is made again."""
    return Forms(policy, wording).form(header)


def _known(model: Model, outcome: ResultColumn) -> Range | None:
    ranges = () if outcome.quantity is None else model.supported.known.get(outcome.quantity, ())
    single = (each for each in ranges if len(ranges) == 1 or value_of(each) is not None)
    known = next(single, ranges[0] if ranges else None)
    return known and in_unit_of(outcome, known)


def _tells_of(outcome: ResultColumn, noun: str) -> bool:
    return mentions(outcome.yes[0] if outcome.yes else outcome.quantity, noun)
