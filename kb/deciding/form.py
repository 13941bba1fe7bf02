"""A form: how named values, or a table's columns, bear on a policy's conditions."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import Any, NamedTuple

from ..engine.grounded_model import Model
from ..engine.theory import Theory
from ..engine.wording import ResultColumn, Wording
from ..errors import AdviseeError, Contradiction, NotUnderstood
from ..logic.context import Context
from ..logic.expressions import valued
from ..logic.matching import replaced, substituted
from ..logic.predicates import is_now, kind, on_scale
from ..logic.ranges import Range
from ..logic.rules import Literal, Term, measure, subterms
from ..logic.spelling import column_key
from ..logic.units import CLOCK, DATE, MOMENT, PERCENT, TEXT, conversion, is_calendar, is_money
from ..logic.values import value_of
from .cell_values import PLAIN, amount_of, as_text, day_and_time, is_marker, moment_of, plain, quoted, term_of, truth_of
from .compiled_form import CompiledForm
from .gaps import Gaps, gaps_in
from .needs import (
    ArgumentColumn,
    Category,
    Closeness,
    Field,
    Needs,
    Quantity,
    Truth,
    is_dated,
    may_be_moment,
    subject_of,
)
from .nesting import last_name

_BLANK = "blank"
_OF_TEXT = (Category, type(None))
_STATES = {"true": True, "yes": True, "false": False, "no": False}
_REMEMBERED = 20_000
_NO_DIGITS = str.maketrans("", "", "0123456789")


class Header(NamedTuple):
    """All that is known of some values before they are read."""

    columns: tuple[str, ...]
    each: str | None = None
    lists: tuple[str, ...] = ()
    """The columns that hold records."""
    called: tuple[tuple[str, str], ...] = ()
    """Columns with the name by which the policy knows each."""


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
            called = [dict(header.called).get(each, each) for each in header.columns]
            names = filter(None, [*called, *map(last_name, called)])
            keys = {key for name in names for key in enumerate(self._wording.keys(name))}
            listed = tuple(_noun(self._wording, dict(header.called).get(each, each)) for each in header.lists)
            needs = self._suiting(
                lambda name: not keys.isdisjoint(enumerate(self._wording.keys(name))), header.each, listed
            )
            form = Form(needs, self._wording, header)
            self._forms = {**(self._forms if len(self._forms) < 1000 else {}), header: form}
        return form

    def _suiting(self, has_column: Callable[[str], bool], each: str | None, listed: tuple[str, ...]) -> Needs:
        """What the forms with such columns share, so that a new set of names costs little."""
        if (found := next((needs for needs in self._needs if needs.suits(has_column, each, listed)), None)) is None:
            found = Needs(self._policy, self._wording, has_column, each, listed)
            self._needs = [found, *self._needs[:32]]
        return found


class Form:
    def __init__(self, needs: Needs, wording: Wording, header: Header, about: str | None = None) -> None:
        """With `about`, the form is for a record of a list, and tells only of that thing."""
        self.wording, self.header, self.columns, self._about = wording, header, header.columns, about
        self._needs, self.policy, self.each, self.heads = needs, needs.policy, needs.each, needs.heads
        self.open_predicates = needs.open_predicates
        """Of conclusions with variables, which are given as a list of what holds."""
        self.lists = self._lists()
        """The noun of each list's records."""
        self._called = {name: dict(header.called).get(name, name) for name in self.columns if name not in self.lists}
        self.fields: dict[str, Field] = self._assigned()
        covered: set[object] = set(map(subject_of, self.fields.values()))
        covered.update(CLOCK for field in self.fields.values() if type(field) is Quantity and field.is_timestamp)
        self._add_choices(covered)
        covered.update(
            atom for field in self.fields.values() if type(field) is Category for atom in field.atoms.values()
        )
        self._open = needs.subjects - covered
        self._defaults = {atom: fact for atom, fact in needs.standing.items() if atom in covered}
        self.given = [fact for fact in needs.given if fact.atom not in self._defaults]
        """What holds in every row."""
        examples = [fact for field in self.fields.values() for fact in _example(field)]
        implied = {_subject(each) for fact in examples for each in wording.implied(fact)}
        self.implies_more = not self._open.isdisjoint(implied)
        joint = self._open.intersection(map(_subject, self._joint(examples))) - implied
        self._joins = bool(joint) or any(map(may_be_moment, self.fields.values()))
        self._is_general = bool(self.lists) or needs.sums_individuals
        concluded = {valued(each) for each in self.heads}.union(*(each.quantities for each in self.heads))
        concluded = concluded - {None} | {each.atom for each in self.heads}
        self.overruling = [name for name, field in self.fields.items() if subject_of(field) in concluded]
        """The columns that state as facts what rules also conclude."""
        self.is_separable = not (
            joint
            or self._is_general
            or self.policy.valuation
            or any(type(self.fields[name]) is not Truth for name in self.overruling)
        )
        """Whether each value bears on the rules by itself, and each answer is a figure that stands in a rule."""
        self.currency = self._currency_column()
        self._untold = self._missing(covered | implied | joint)
        self.missing = [names[0] for _, names in self._untold]
        """What the conditions need that neither a column nor a rule gives."""
        self._records: dict[tuple[str, tuple[str, ...]], Form] = {}
        self._facts: dict[object, list[Literal]] = {}
        self._gaps: dict[object, Gaps] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopened, (self._needs.general, self.wording, self.header)

    @cached_property
    def outcomes(self) -> list[ResultColumn]:
        taken = set(map(column_key, self.columns))
        found = []
        for outcome, key in zip(self._needs.outcomes, self._needs.outcome_keys, strict=True):
            while key in taken:
                outcome = outcome._replace(name=outcome.name + " (decided)")
                key = column_key(outcome.name)
            taken.add(key)
            found.append(outcome)
        return found

    @cached_property
    def read(self) -> list[str]:
        """The columns that are used."""
        return [*self.fields, *self.lists, *filter(None, [self.currency])]

    @cached_property
    def measured(self) -> list[str]:
        """The columns of numbers, times, dates and categories, for which an answer may wait."""
        return [name for name, field in self.fields.items() if _is_measured(field)]

    @cached_property
    def lacks_a_measure(self) -> bool:
        """Whether some such value has no column of its own."""
        return bool(self.lists) or any(_is_measured(field) for field, _ in self._untold)

    def facts(self, values: Mapping[str, Any]) -> list[Literal]:
        """What the values state."""
        if self.currency:
            self.check_currency(values[self.currency])
        found = [fact for name in self.fields for fact in self.stated(name, values[name])]
        return found + [fact for name, noun in self.lists.items() for fact in self._listed(noun, values[name] or ())]

    def context(self, values: Mapping[str, Any]) -> Context:
        return self.situation(values)[1]

    def situation(self, values: Mapping[str, Any]) -> tuple[Theory, Context]:
        """The rules and the facts that decide the values. Several individuals need the rules with their variables."""
        facts = self.facts(values)
        try:
            if self._is_general:
                return self.wording.situated(self._needs.general, facts, self.given)
            found = self.completed(facts)
            if self._joins:
                stated = set(map(_subject, found))
                moments = (each for each in self._joint(facts) if _subject(each) in self._needs.subjects)
                found += [each for each in moments if _subject(each) not in stated or _is_moment(each)]
            return self.policy, Context([*self.given, *found])
        except Contradiction as error:
            said = self.wording.phrase(error.literal) if error.literal else ""
            raise Contradiction(f'The values contradict each other about "{said}".', "Correct one of them.") from None

    def completed(self, facts: list[Literal]) -> list[Literal]:
        """The facts and what they imply, where no other column speaks of that."""
        implied = (each for fact in facts for each in self.wording.implied(fact))
        return [*facts, *(each for each in implied if _subject(each) in self._open)]

    def decide(self, values: Mapping[str, Any]) -> dict[str, Any]:
        found = self.compiled and self.compiled.decide(values)
        return self.judge(values, gaps=False).answers if found is None else found

    def judge(self, values: Mapping[str, Any], *, rules: bool = False, gaps: bool = True, once: bool = False) -> Judged:
        """Without `gaps`, only the faults are found. `once` spares the compilation that makes later calls fast."""
        policy, context = self.situation(values)
        model = policy.model_in(context, compiling=not once)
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
        return Gaps(*gaps_in(policy.debate_of(model), policy, verdicts, self.name_of), faults)

    def report(self, judged: Judged) -> dict[str, Any]:
        """The answers, each followed by its rule, and then the gaps."""
        found = {}
        for name, answer in judged.answers.items():
            found |= {name: answer, f"{name} rule": judged.rules.get(name)}
        return found | {name: list(getattr(judged.gaps, gap)) for gap, name in self.gap_columns.items()}

    @cached_property
    def gap_columns(self) -> dict[str, str]:
        """A name for each field of `Gaps` that the policy can fill."""
        is_measured = any(_is_measured(field) for field, _ in self._needs.wanted)
        gaps = ["missing", "assumed"] * is_measured + ["faults"] * bool(self.policy.valuation)
        taken = set(map(column_key, [*self.columns, *self._blank]))
        return {gap: f"{gap} (decided)" if gap in taken else gap for gap in gaps}

    def gaps(self, values: Mapping[str, Any]) -> Gaps:
        """Values that settle the same conditions have the same gaps."""
        if not self.policy.valuation and not self._lacks(values):
            return Gaps()
        if self.compiled is None:
            return self.judge(values).gaps
        key = frozenset(self.compiled.facts(values))
        if (found := self._gaps.get(key)) is None:
            found = self.judge(values).gaps
            if len(self._gaps) < _REMEMBERED:
                self._gaps[key] = found
        return found

    @cached_property
    def compiled(self) -> CompiledForm | None:
        """Where each value bears on the compiled program by itself."""
        policy = self.policy
        fits = self.is_separable and policy.is_ground and policy.is_compact
        return CompiledForm(self) if fits and not policy.instance.comparisons.differences else None

    def answers_in(self, model: Model) -> dict[str, Any]:
        """A fact answers too: a row that says "do not ring" gets no."""
        facts = (each for each in model.context if each in self.meanings and each.predicate not in self.open_predicates)
        found = self.answers([*model.conclusions, *facts])
        return found | {each.name: self._answer(model, each) for each in self.outcomes if each.quantity is not None}

    def answers(self, conclusions: Iterable[Literal]) -> dict[str, Any]:
        found, meanings = self._blank.copy(), self.meanings
        for literal in conclusions:
            for name, answer in meanings.get(literal, ()):
                found[name] = answer
            if self.open_predicates and literal.predicate in self.open_predicates:
                found[literal.predicate] = "; ".join(filter(None, [found[literal.predicate], str(literal)]))
        return found

    @cached_property
    def _blank(self) -> dict[str, Any]:
        return dict.fromkeys([*(each.name for each in self.outcomes), *self.open_predicates])

    @cached_property
    def meanings(self) -> dict[Literal, list[tuple[str, Any]]]:
        """The outcomes that each literal answers, each by name and with the answer."""
        found = defaultdict(list)
        for name, yes, no, values, *_ in self.outcomes:
            for literal, answer in (*((each, True) for each in yes), *((each, False) for each in no), *values):
                found[literal].append((name, answer))
        return dict(found)

    def _answer(self, model: Model, outcome: ResultColumn) -> Any:
        if outcome.quantity is not None:
            known = _known(model, outcome)
            return known and self.wording.value(known)
        meanings = (*((each, True) for each in outcome.yes), *((each, False) for each in outcome.no), *outcome.values)
        return next((answer for literal, answer in meanings if literal in model.supported.literals), None)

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

    def name_of(self, quantity: Term) -> str:
        own = (name for name, field in self.fields.items() if subject_of(field) == quantity)
        return next(own, None) or self.wording.names(quantity, self.each)[0]

    def _joint(self, facts: Sequence[Literal]) -> list[Literal]:
        found = list(self.wording.together(facts))
        return [*found, *(each for fact in found for each in self.wording.implied(fact))]

    def _lists(self) -> dict[str, str]:
        """A list that no rule counts is ignored, unless it may be the one that they lack, under another name."""
        found: dict[str, str] = {}
        for name in self.header.lists:
            noun = _noun(self.wording, dict(self.header.called).get(name, name))
            if noun in found.values():
                raise AdviseeError(f'Two lists tell of each {noun}, and one is "{name}".', "Join them, or rename one.")
            found |= {name: noun} if noun in self._needs.counted else {}
        unused = [name for name in self.header.lists if name not in found]
        if unused and not found and self._needs.sums_individuals:
            nouns = ", ".join(sorted(self._needs.counted))
            raise AdviseeError(f'No rule counts or sums over "{unused[0]}".', f"Name the list after one of: {nouns}.")
        return found

    def _listed(self, noun: str, records: Iterable[Mapping[str, Any]]) -> list[Literal]:
        facts = []
        for number, record in enumerate(records, 1):
            try:
                if (form := self._records.get(key := (noun, tuple(record)))) is None:
                    form = Form(self._needs, self.wording, Header(key[1]), noun)
                    self._records = {**(self._records if len(self._records) < 1000 else {}), key: form}
                own = [kind(noun, noun), *self._needs.memberships, *form.facts(record)]
            except AdviseeError as error:
                raise type(error)(f"{noun.capitalize()} {number}: {error.cause}", error.remedy) from None
            facts += [substituted(each, {noun: _record(noun, number)}) for each in own if _mentions(each, noun)]
        counts = (each for each in self._open if self._counted_by(each) == noun)
        return facts or [measure(each, Range.of("=", 0)) for each in counts]  # pyright: ignore[reportArgumentType]

    def _counted_by(self, subject: object) -> str | None:
        """ "Bag" for "the number of heavy bags"."""
        is_count = type(subject) is str and subject.startswith("number of ")
        return _noun(self.wording, str(subject)) if is_count else None

    def is_per_record(self, outcome: ResultColumn) -> bool:
        return any(_tells_of(outcome, noun) for noun in self.lists.values())

    def _for_each_record(self, outcome: ResultColumn, values: Mapping[str, Any]) -> list[ResultColumn] | None:
        """None unless the outcome is about the records of a list."""
        for name, noun in self.lists.items():
            if _tells_of(outcome, noun):
                names = ({noun: _record(noun, place + 1)} for place in range(len(values[name] or ())))
                return [
                    outcome._replace(
                        yes=tuple(substituted(literal, each) for literal in outcome.yes),
                        no=tuple(substituted(literal, each) for literal in outcome.no),
                        quantity=outcome.quantity and replaced(outcome.quantity, each),
                    )
                    for each in names
                ]
        return None

    def _is_about(self, subject: object) -> bool:
        """Whether this form's own columns tell of it, and not those of a record."""
        if self._about:
            return _mentions(subject, self._about)
        return not any(_mentions(subject, noun) for noun in self.lists.values())

    def _currency_column(self) -> str | None:
        is_money_read = self._needs.currencies and any(
            type(field) is Quantity and not field.heading and (field.is_open or any(map(is_money, field.units)))
            for field in self.fields.values()
        )
        spare = (name for name, called in self._called.items() if column_key(last_name(called) or called) == "currency")
        return next((name for name in spare if name not in self.fields), None) if is_money_read else None

    def refuse_unknown_names(self) -> None:
        """A column that is called by some name has to be a condition by that name."""
        for column, called in self.header.called:
            if column in self._called and column not in self.read:
                known = ", ".join(names[0] for _, names in self._needs.untold[:10])
                raise AdviseeError(f'The policy has no condition "{called}" for "{column}".', f"It has: {known}.")

    def refuse_unmatched(self) -> None:
        self.refuse_unknown_names()
        if self.columns and self.missing and not self.read:
            raise AdviseeError(
                "No name matches a condition of the policy.", f"It needs: {', '.join(self.missing[:10])}."
            )

    def require(self, unknown: Collection[str] | bool) -> None:
        """Refuse a table that has no column for some condition, unless that is declared `unknown`."""
        if self.missing and not self.read:
            raise AdviseeError(
                "No column matches a condition of the policy.", f"It needs: {', '.join(self.missing[:10])}."
            )
        declared = () if isinstance(unknown, bool) else [unknown] if isinstance(unknown, str) else unknown
        keys = {self.wording.keys(name)[-1] for name in declared}
        absent = [names[0] for _, names in self._untold if keys.isdisjoint(self.wording.keys(n)[-1] for n in names)]
        if absent and unknown is not True:
            unused = [name for name in self.columns if name not in self.read]
            near = {name: get_close_matches(name.removeprefix("the "), unused, 1, 0.5) for name in absent[:10]}
            said = [
                f'"{name}"' + "".join(f' (the nearest is "{each}")' for each in found) for name, found in near.items()
            ]
            more = f" and {len(absent) - 10} more" if len(absent) > 10 else ""
            raise AdviseeError(
                f"No column gives {', '.join(said)}{more}.",
                'Name its column with --column "COLUMN=NAME", or leave it unknown with --unknown NAME or --unknown all. '
                "In Python these are columns={COLUMN: NAME} and unknown=[NAME] or unknown=True.",
            )

    def check_currency(self, value: Any) -> None:
        """Bare amounts are taken in the policy's currency, so a row must not name another."""
        if (value := plain(value)) is None or is_marker(value):
            return
        try:
            unit = self.wording.amount(f"1 {value}" if as_text(value).isalpha() else f"{value}1").unit
        except AdviseeError:
            unit = ""
        if not unit or not any(conversion(unit, each) == (1, 0) for each in self._needs.currencies):
            raise NotUnderstood(
                f'The value {quoted(value)} of "{self.currency}" is not {min(self._needs.currencies)}, which the policy uses.',
                "Convert the amounts, or give the policy rules about the currency.",
            )

    def _assigned(self) -> dict[str, Field]:
        """Each column stands for the condition that it matches best."""
        claims: dict[str, list[tuple[Closeness, Field, str]]] = defaultdict(list)
        for place, ((quality, column), *others) in self._needs.names.matches(self._called):
            field, names = self._needs.wanted[place]
            if not self._is_about(subject_of(field)):
                continue
            if others and others[0][0] == quality:
                raise AdviseeError(
                    f'The columns "{column}" and "{others[0][1]}" both stand for "{names[0]}".', "Rename or remove one."
                )
            claims[column].append((quality, field, names[0]))
        for column, claimed in claims.items():
            claimed.sort(key=lambda claim: claim[0])
            if len(claimed) > 1 and claimed[0][0] == claimed[1][0] and not _is_one_moment(claimed[0][1], claimed[1][1]):
                raise AdviseeError(
                    f'The column "{column}" could be "{claimed[0][2]}" or "{claimed[1][2]}".', "Give it the full name."
                )
        fields = {column: self._field(column, [field for _, field, _ in claimed]) for column, claimed in claims.items()}
        for column in (each for each in self._called if each not in fields) if self._needs.only else ():
            unit = self.wording.unit_in(column)  # "Per mile" multiplies the only quantity in miles, by whatever name.
            if unit and any(conversion(unit, each) for each in self._needs.only.values()):
                fields[column] = Quantity(column.lower(), (unit,), heading=unit)
        return fields

    def _field(self, column: str, claimed: list[Field]) -> Field:
        """The best claim to a column, which is both of them for a timestamp."""
        best = claimed[0]
        if type(best) is not Quantity:
            return best
        is_timestamp = any(_is_one_moment(best, each) for each in claimed[1:])
        return best._replace(is_timestamp=is_timestamp, heading=self.wording.unit_in(column) or best.heading)

    def _add_choices(self, covered: set[object]) -> None:
        """A column may be a category's value and tell of kinds too."""
        found: dict[str, dict[str, Literal]] = defaultdict(dict)
        free = {name: called for name, called in self._called.items() if type(self.fields.get(name)) in _OF_TEXT}
        for place, matches in self._needs.choice_names.matches(free):
            atom, value = self._needs.choices[place]
            if atom not in covered and self._is_about(atom):
                # A column "customer type" may say "premium" for "premium customer".
                for spelling in self.wording.spellings(value.strip('"'))[:2]:
                    found[matches[0][1]] |= dict.fromkeys(
                        [spelling, spelling.removesuffix(f" {atom.arguments[0]}")], atom
                    )
        for column, atoms in found.items():
            own = self.fields.get(column)
            self.fields[column] = own._replace(atoms=atoms) if type(own) is Category else Category(atoms)

    def _missing(self, covered: set[object]) -> list[tuple[Field, Sequence[str]]]:
        if any(map(is_dated, covered)):
            covered.add(DATE)
        units = [
            unit for each in self.fields.values() if type(each) is Quantity for unit in (*each.units, each.heading)
        ]
        covered.update(term for term, unit in self._needs.only.items() if any(u and conversion(u, unit) for u in units))
        missing = [
            (field, names)
            for field, names in self._needs.untold
            if (subject := subject_of(field)) not in covered
            and not (type(field) is Truth and field.atom.predicate in covered)
            and self._is_about(subject)
            and not (self.lists and self._counted_by(subject) in self.lists.values())
        ]
        unused = {
            column_key(last_name(called) or called): column
            for column, called in self._called.items()
            if column not in self.fields
        }
        for name in (name for _, names in missing for name in names) if unused else ():
            wanted = column_key(" ".join(word for word in name.split() if word not in ("the", "is")))
            others = [key for key in unused if key.translate(_NO_DIGITS) != wanted.translate(_NO_DIGITS)]
            close = [key for each in (wanted, column_key(name)) for key in get_close_matches(each, others, 1, 0.84)]
            if close := close or [key for key in others if _has_two_letters_swapped(key, wanted)]:
                raise AdviseeError(
                    f'Nothing gives "{name}", but "{unused[close[0]]}" is very like it.',
                    "Correct the name, or change it if it is something else.",
                )
        return missing

    def stated(self, name: str, value: Any) -> list[Literal]:
        """None and empty text state nothing, which leaves any standing fact as it is."""
        if type(value) not in PLAIN:
            found = self._stated(name, value)
        elif (found := self._facts.get(key := (name, type(value), value))) is None:
            found = self._stated(name, value)
            if len(self._facts) < _REMEMBERED:
                self._facts[key] = found
        if found or not self._defaults:
            return found
        return [self._defaults[atom] for atom in _example(self.fields[name]) if atom in self._defaults]

    def _stated(self, name: str, given: Any) -> list[Literal]:
        try:
            value, field = plain(given), self.fields[name]
            if type(field) is Category:
                return self._categorised(field, value)
            if value is None or (is_marker(value) and not self.is_named(field, value)):
                return []
            match field:
                case Truth(atom):
                    truth = truth_of(value)
                    return [] if truth is None else [atom if truth else -atom]
                case Quantity():
                    return self._measures(field, value)
            assert type(field) is ArgumentColumn
            return [Literal(field.predicate, (term_of(value, self.wording),))]
        except AdviseeError as error:
            raise NotUnderstood(f'The value {quoted(given)} of "{name}" {error.cause}', error.remedy) from None

    def is_named(self, field: Field, text: str) -> bool:
        """Whether a rule has this very value, so that it is a name even if it looks like NA."""
        if type(field) is Category:
            return any(each in field.atoms or each in field.named for each in self.wording.spellings(text))
        parts = (part for rule in self.policy.rules for part in (*rule.literals(), *rule.guards))
        return type(field) is ArgumentColumn and any(text in part.arguments for part in parts)

    def _categorised(self, field: Category, value: Any) -> list[Literal]:
        text = "" if value is None else as_text(value)
        if not text or (not self.is_named(field, text) and is_marker(text)):
            if text or not self.is_named(field, _BLANK):
                return []
            text = _BLANK
        spellings = self.wording.spellings(text)
        key = next((each for each in spellings if each in field.atoms or each in field.named), spellings[0])
        if field.term is None and key not in field.atoms and text != "NO" and key.lower() in _STATES:
            if not field.atoms.keys() <= {"on", "off"}:
                example = next(iter(field.atoms))
                raise NotUnderstood(f'is yes or no, where the policy has words such as "{example}".', "Give the word.")
            key = "on" if _STATES[key.lower()] else "off"
        atoms = [atom if atom == field.atoms.get(key) else -atom for atom in dict.fromkeys(field.atoms.values())]
        return atoms if field.term is None else [measure(field.term, Range.of("=", key, TEXT)), *atoms]

    def _measures(self, field: Quantity, value: Any) -> list[Literal]:
        term, unit = field.term, field.units[0]
        try:
            amount = amount_of(moment_of(value) if field.is_timestamp else value, self.wording, unit)
        except AdviseeError:
            if not field.may_be_text or not isinstance(value, str):
                raise
            return [measure(term, Range.of("=", self.wording.spellings(value)[0], TEXT))]
        if amount.unit == MOMENT and (field.is_open or is_calendar(unit)):
            day, clock = day_and_time(amount)
            if field.is_timestamp or may_be_moment(field):
                parts = (day, clock) if is_now(term) else (day, clock, amount)
                return [measure(on_scale(term, each.unit), each) for each in parts]
            amount = clock if unit == CLOCK else day
        if field.is_timestamp:
            return [measure(on_scale(term, amount.unit), amount)]
        fact = measure(term, self.checked(field, amount))
        if fact.range.unit == DATE != unit and not field.is_open:  # A date, where the policy asks for its weekday.
            return [each for each in self.wording.implied(fact) if _subject(each) == term] or [fact]
        return [fact]

    def checked(self, field: Quantity, amount: Range) -> Range:
        """The amount, if its unit is one that the policy's can be compared with."""
        stated = [unit for unit in field.units if unit]
        amount = amount._replace(unit=amount.unit or field.heading)
        if (
            stated
            and not any(conversion(amount.unit, unit) for unit in stated)
            and not (amount.unit == DATE and is_calendar(stated[0]))
        ):
            raise NotUnderstood(
                f"cannot be compared with {stated[0].lstrip('@')}, which the policy uses.", "Convert it."
            )
        if not amount.unit and any(conversion(stated[0], unit) not in ((1, 0), None) for unit in stated):
            raise NotUnderstood(f"has no unit, and the policy uses both {stated[0]} and {stated[1]}.", "Add the unit.")
        if amount.unit == PERCENT and not stated and field.may_be_fraction:
            raise NotUnderstood(
                "is a percentage, and the policy compares it with a number that may be a fraction.",
                "Write both with % or both without.",
            )
        takes_unit = not amount.unit and stated and not is_calendar(stated[0]) and self.policy.valuation
        return amount._replace(unit=stated[0]) if takes_unit else amount


def _reopened(policy: Theory, wording: Wording, header: Header) -> Form:
    """Generated code does not pickle, so a form is made again."""
    return Forms(policy, wording).form(header)


def _known(model: Model, outcome: ResultColumn) -> Range | None:
    ranges = model.supported.known.get(outcome.quantity, ())  # pyright: ignore[reportArgumentType]
    single = (each for each in ranges if len(ranges) == 1 or value_of(each) is not None)
    known = next(single, ranges[0] if ranges else None)
    return known and ((known.to(outcome.unit) if outcome.unit else None) or known)


def _noun(wording: Wording, plural: str) -> str:
    """ "Item" for "order.line_items"."""
    return wording.spellings(last_name(plural) or plural)[-1].rpartition(" ")[2]


def _record(noun: str, number: int) -> str:
    return f"{noun} {number}"


def _mentions(subject: Any, noun: str) -> bool:
    return noun in subterms(subject.arguments if isinstance(subject, Literal) else [subject])


def _tells_of(outcome: ResultColumn, noun: str) -> bool:
    return _mentions(outcome.yes[0] if outcome.yes else outcome.quantity, noun)


def _has_two_letters_swapped(one: str, other: str) -> bool:
    swaps = (one[:at] + one[at + 1] + one[at] + one[at + 2 :] for at in range(len(one) - 1))
    return len(one) == len(other) > 4 and other in swaps


def _is_measured(field: Field) -> bool:
    return type(field) is Quantity or (type(field) is Category and field.term is not None)


def _is_moment(fact: Literal) -> bool:
    return fact.test is not None and fact.test.unit == MOMENT


def _is_one_moment(one: Field, other: Field) -> bool:
    """Whether they are the date and the time of day of one moment."""
    if type(one) is not Quantity or type(other) is not Quantity:
        return False
    return one.term != other.term and on_scale(one.term, MOMENT) == on_scale(other.term, MOMENT)


def _subject(fact: Literal) -> Literal | Term:
    return fact.arguments[0] if fact.test else fact.atom


def _example(field: Field) -> list[Literal]:
    """Facts that the field can state."""
    if type(field) is Quantity:
        if field.is_open or DATE in field.units or MOMENT in field.units:
            dated = measure(field.term, Range.span(730_000, 730_001, DATE))
            return [dated, measure(field.term, Range.of("=", 1))] if field.is_open else [dated]
        return [measure(field.term, Range.of("=", 1, field.units[0]))]
    return [field.atom] if type(field) is Truth else list(field.atoms.values()) if type(field) is Category else []
