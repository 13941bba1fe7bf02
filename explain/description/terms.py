"""The variables of a model in its domain, and the words that can be said of them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np

from ...grammar.descriptions import (
    Both,
    Condition,
    Denied,
    Either,
    ModelComparison,
    ModelWord,
    Reader,
    name_key,
    negated,
    phrase,
)
from ...grammar.write.phrasing import listed
from ...kb.errors import AdviseeError, LimitExceeded, NotUnderstood
from .bounded_model import BoundedModel
from .bounds import Bounder
from .domain import Domain, refuse_clashes
from .thresholds import Junction, Threshold, ThresholdFormula, columns_of, holds

LEVELS = {
    "very low": (None, 0.1),
    "low": (None, 0.25),
    "in the lower half": (None, 0.5),
    "normal": (0.25, 0.75),
    "in the upper half": (0.5, None),
    "high": (0.75, None),
    "very high": (0.9, None),
}
"""The words that every variable has, as stretches between quantiles."""
HALVES = ("in the lower half", "in the upper half")
NUMBERS = "numbers"
SURVEY = 2048
MAX_COMPARISONS = 1000


@dataclass(frozen=True, eq=False)
class DomainTerm:
    """Something that a line can say: a word, its denial, or a comparison with a number."""

    condition: Condition
    formula: ThresholdFormula
    word: ModelWord
    """What a ban on it would name. For a comparison, that is the word "numbers" for its variable."""

    @cached_property
    def columns(self) -> set[int]:
        return columns_of(self.formula)

    @property
    def numeric(self) -> bool:
        return self.word.word == NUMBERS


def decimals(span: float, digits: int) -> int:
    """How many decimals give about `digits` digits across a span."""
    return digits - math.floor(math.log10(span) + 0.3) if 0 < span < math.inf else digits


class Terms:
    def __init__(self, model: BoundedModel, domain: Domain | None, table: Any = None) -> None:
        self.model = model
        self.rows: np.ndarray | None = None
        """The table's rows, as columns."""
        self.categories: dict[str, list[str]] = {}
        """The values of each input that is no number. A point holds the value's place."""
        self.unchecked_order = False
        labels: list[str] = []
        if domain:
            _check_inputs(model, list(domain.inputs))
        if table is not None:
            from .table_inputs import read_rows

            found = read_rows(table, model, list(domain.inputs) if domain else None)
            names, self.rows, labels, self.model, self.categories, self.unchecked_order = found
            model = self.model
            ranges = {name: (row.min(), row.max()) for name, row in zip(names, self.rows, strict=True)}
            # Each named value takes up an equal stretch, from its place to the next.
            ranges |= {name: (0, math.nextafter(len(own), 0)) for name, own in self.categories.items()}
            domain = domain or Domain(ranges)
        if domain is None:
            raise AdviseeError("I need the range of each input.", "Give a domain file (--domain) or a table (--table).")
        self.model = model = model.within(domain)
        self.inputs = len(domain.inputs)
        self.low, self.high = np.array(list(domain.inputs.values()), dtype=float).T
        is_whole = np.zeros(self.inputs, bool) if self.rows is None else (self.rows % 1 == 0).all(axis=1)
        self.whole = [at for at, name in enumerate(domain.inputs) if is_whole[at] and name not in self.categories]
        """The numbers that are whole in every row of the table."""
        survey = self._survey()
        self._probes = survey[:, :8]
        outputs = model.run(survey)
        self.numbers = self.inputs + len(outputs) - len(model.classes)
        """How many columns are numbers. Those after them are the leads of the classes."""
        self.picks, given = domain.picks, list(domain.outputs)
        self.label, output_names = _output_names(model, self.numbers - self.inputs, given, labels, domain.picks)
        self.names = [*domain.inputs, *output_names]
        self.variables = [*self.names, *filter(None, [self.label])]
        refuse_clashes(self.variables)
        self.outputs = range(self.inputs, self.numbers + len(model.classes))
        self.spans = [*(self.high - self.low)]
        self.meanings: dict[ModelWord, Condition] = {}
        self._formulas: dict[ModelWord, ThresholdFormula] = {}
        self._own: list[str] = []
        for column, values in enumerate([*survey, *outputs[: self.numbers - self.inputs]]):
            if self.names[column] not in self.categories:
                self._add_levels(column, values[np.isfinite(values)])
        for name, own in self.categories.items():
            for place, value in enumerate(own):
                column = self.names.index(name)
                ends = Threshold(column, ">=", place), Threshold(column, "<", place + 1)
                self._formulas[ModelWord(name, value)] = Junction(True, ends)
        for place, name in enumerate(model.classes):
            self._formulas[ModelWord(self.label, name)] = Threshold(self.numbers + place, ">")
        self._terms: list[DomainTerm] | None = None
        for name, meaning in domain.predicates.items():
            try:
                self.define(name, self.reader.condition(meaning))
            except AdviseeError as error:
                raise type(error)(f'In the predicate "{name}": {error.cause}', error.remedy, error.place) from None

    @cached_property
    def bounder(self) -> Bounder:
        return self.model.bounder(self._probes)

    @property
    def reader(self) -> Reader:
        named = [name for name in chain(*self.categories.values(), self.model.classes) if not _is_number(name)]
        return Reader(self.variables, [*LEVELS, *named, *filter(None, [self.picks])], self._own)

    def define(self, name: str, condition: Condition) -> None:
        """Add a predicate, or change one. Predicates that were made from it keep their meaning."""
        taken = {name_key(word) for word in [*LEVELS, NUMBERS, *self.variables, *self.model.classes]}
        if name_key(name) in taken or not any(map(str.isalpha, name)) or len(name) > 100:
            raise AdviseeError(
                f'"{name[:100]}" cannot name a predicate.', "Choose a few words that are not yet in use."
            )
        formula = self.formula(condition)
        name = next((own for own in self._own if name_key(own) == name_key(name)), name)
        if name not in self._own:
            self._own.append(name)
        self.meanings[ModelWord(None, name)], self._formulas[ModelWord(None, name)] = (
            self.spelled_out(condition),
            formula,
        )
        self._terms = None

    def checkpoint(self) -> Callable[[], None]:
        """A function that brings the predicates back to what they are now."""
        own, meanings, formulas = list(self._own), dict(self.meanings), dict(self._formulas)

        def restore() -> None:
            if (own, meanings) != (self._own, self.meanings):
                self._own, self.meanings, self._formulas, self._terms = list(own), dict(meanings), dict(formulas), None

        return restore

    def spelled_out(self, condition: Condition) -> Condition:
        """The condition with each level and predicate replaced by its meaning."""
        match condition:
            case Both(parts) | Either(parts):
                return type(condition)(tuple(map(self.spelled_out, parts)))
            case Denied(part):
                return negated(self.spelled_out(part))
            case ModelWord():
                return self.meanings.get(self.word(condition), self.word(condition))
        return condition

    def word(self, word: ModelWord) -> ModelWord:
        """The word as we keep it: a predicate has no variable, and a class has the label's."""
        if word.word in self._own:
            return ModelWord(None, word.word)
        if word.word == self.picks and word.variable and word.variable in self.model.classes:
            return ModelWord(self.label, word.variable)
        wanted = word.variable or self.label
        for known in [ModelWord(wanted, word.word), *self._formulas]:
            if known in self._formulas and known.variable == wanted and name_key(known.word) == name_key(word.word):
                return known
        if word.variable is None:
            raise NotUnderstood(f"What is {word.word}?", f'Name it, as in "the {self.names[-1]} is {word.word}".')
        words = self.model.classes if word.variable == self.label else self.categories.get(word.variable, list(LEVELS))
        raise NotUnderstood(f'The {word.variable} cannot be "{word.word}".', f"It can be {listed(words, 'or', 12)}.")

    def formula(self, condition: Condition) -> ThresholdFormula:
        formula = self._formula(condition)
        if next(islice(formula.thresholds(), MAX_COMPARISONS, None), None):
            raise LimitExceeded(f"A condition may make {MAX_COMPARISONS:,} comparisons at most.", "Simplify it.")
        return formula

    def _formula(self, condition: Condition) -> ThresholdFormula:
        match condition:
            case Both(parts) | Either(parts):
                return Junction(isinstance(condition, Both), tuple(map(self._formula, parts)))
            case Denied(part):
                return ~self._formula(part)
            case ModelWord():
                return self._formulas[self.word(condition)]
            case ModelComparison(variable, _, other) if self.label in (variable, other):
                return self._among_classes(condition)
            case ModelComparison(variable, _, other) if variable in self.categories or other in self.categories:
                return self._among_values(condition)
        return self._compared(self.names.index(condition.variable), condition)

    def _compared(self, column: int, comparison: ModelComparison) -> ThresholdFormula:
        other = comparison.other
        against: tuple[Any, ...] = (0.0, self.names.index(other)) if isinstance(other, str) else (other,)
        if comparison.relation == "=":
            return Junction(True, (Threshold(column, ">=", *against), Threshold(column, "<=", *against)))
        return Threshold(column, comparison.relation, *against)

    def _among_classes(self, comparison: ModelComparison) -> ThresholdFormula:
        classes = self.model.classes
        if not isinstance(comparison.other, str) and all(map(_is_number, classes)):
            chosen = np.flatnonzero(holds(self._compared(0, comparison), np.array([classes], dtype=float)))
        else:
            chosen = [place for place, name in enumerate(classes) if _is_number(name) == [comparison.other]]
            chosen = chosen if comparison.relation == "=" else []
        if not len(chosen):
            raise NotUnderstood(f"No class is such that {phrase(comparison)}.", f"The classes are {listed(classes)}.")
        return Junction(False, tuple(Threshold(self.numbers + int(place), ">") for place in chosen))

    def _among_values(self, comparison: ModelComparison) -> ThresholdFormula:
        """A number may name a category, as in "the dependents is 2"."""
        name = comparison.variable if comparison.variable in self.categories else str(comparison.other)
        for value in self.categories[name] if comparison.relation == "=" else ():
            if _is_number(value) == [comparison.other]:
                return self._formulas[ModelWord(name, value)]
        raise NotUnderstood(f"The {name} is a category.", f"It can be {listed(self.categories[name], 'or', 12)}.")

    @property
    def terms(self) -> list[DomainTerm]:
        """Every word, and its denial where that is not another word. The user's own come first, to win ties."""
        if self._terms is None:
            self._terms = []
            for word, formula in sorted(self._formulas.items(), key=lambda item: item[0].variable is not None):
                self._terms.append(DomainTerm(word, formula, word))
                two_valued = len(self.categories.get(word.variable or "", ())) == 2
                if word.variable == self.label or not (two_valued or word.word in HALVES):
                    self._terms.append(DomainTerm(Denied(word), ~formula, word))
        return self._terms

    def comparison(self, column: int, relation: Any, number: float) -> DomainTerm:
        name, number = self.names[column], float(number)
        return DomainTerm(
            ModelComparison(name, relation, number), Threshold(column, relation, number), ModelWord(name, NUMBERS)
        )

    def output_columns(self, name: str | None) -> Sequence[int]:
        """The columns of one output, or of all."""
        if name is None:
            return self.outputs
        return range(self.numbers, self.outputs.stop) if name == self.label else [self.names.index(name)]

    def refuse_categories(self) -> None:
        if self.categories:
            raise AdviseeError("A model that takes categories has no boxes.", "For exact rules, use: advisee extract")

    def on_inputs(self, formula: ThresholdFormula) -> bool:
        return all(column < self.inputs for column in columns_of(formula))

    def marks(self) -> list[np.ndarray]:
        """For each input, the places at which words change."""
        cuts: list[set[float]] = [set() for _ in range(self.inputs)]
        for formula in self._formulas.values():
            for atom in formula.thresholds():
                if atom.column < self.inputs and atom.rival is None:
                    cuts[atom.column].add(atom.cut)
        return [np.array(sorted(own)) for own in cuts]

    def _survey(self) -> np.ndarray:
        """The points that say what is low and high. They do not depend on a seed, so neither do the words."""
        random = np.random.default_rng(0)
        if self.rows is not None:
            return self.rows[:, random.permutation(self.rows.shape[1])[: 16 * SURVEY]]
        return random.permuted(np.linspace(self.low, self.high, SURVEY + 1).T, axis=1)

    def _add_levels(self, column: int, values: np.ndarray) -> None:
        name = self.names[column]
        values = values if len(values) else np.zeros(1)
        if column >= self.inputs:
            self.spans.append(np.ptp(values))
        shares = [0.1, 0.25, 0.5, 0.75, 0.9]
        quantiles = np.quantile(values, shares).tolist()
        places = decimals(quantiles[-1] - quantiles[0] or self.spans[column], 2)
        marks = {share: round(quantile, places) for share, quantile in zip(shares, quantiles, strict=True)}

        def above(share: float) -> ModelComparison:
            # An output that often sits at its ceiling is high there.
            return ModelComparison(name, ">=" if values.min() < values.max() <= marks[share] else ">", marks[share])

        for level, (start, end) in LEVELS.items():
            ends = [*([above(start)] if start else []), *([negated(above(end))] if end else [])]
            meaning = self.meanings[ModelWord(name, level)] = ends[0] if len(ends) == 1 else Both(tuple(ends))
            self._formulas[ModelWord(name, level)] = self._formula(meaning)


def _is_number(text: str) -> list[float]:
    """The number that the text is, if any."""
    try:
        return [float(text)] if any(map(str.isdigit, text)) else []
    except ValueError:
        return []


def _check_inputs(model: BoundedModel, names: list[str]) -> None:
    if model.inputs not in (None, len(names)):
        raise AdviseeError(
            f"The model takes {model.inputs} inputs, but the domain names {len(names)}.",
            "List every input, in the model's order.",
        )
    keys, trained = list(map(name_key, names)), list(map(name_key, model.input_names or names))
    if any(key != own and key in trained for key, own in zip(keys, trained, strict=True)):
        raise AdviseeError(
            "The domain lists the inputs in another order than the model was trained on.",
            f"List them in this order: {', '.join(model.input_names or ())}.",
        )


def _output_names(
    model: BoundedModel, count: int, given: list[str], labels: list[str], picks: str | None
) -> tuple[str | None, list[str]]:
    """The name of the class, if the model picks one, and those of the outputs that are numbers."""
    plain = ["output"] if count == 1 else [f"output {place + 1}" for place in range(count)]
    if picks:
        if len(given) == count:
            return f"{picks} output", given
    elif not model.classes:
        names = given or (labels if len(labels) == count else plain)
        if len(names) == count:
            return None, names
    else:
        chances = [f"probability of {name}" for name in model.classes] if count == len(model.classes) else plain
        names = given or (labels if len(labels) == 1 else ["class"])
        if len(names) in (1, count + 1):
            return names[0], names[1:] or chances
        if len(names) == count:
            return "class", names
    gives = "a class" if model.classes and not picks else "1 output" if count == 1 else f"{count} outputs"
    raise AdviseeError(
        f"The model gives {gives}, but the domain names {len(given)}.", "List every output, in the model's order."
    )
