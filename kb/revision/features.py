"""Features with finite domains, and the classes (section 3)."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

from ..errors import AdviseeError, NotUnderstood
from .cuts import LOWEST, MISSING, Cuts, holds, meet, of_spans, spans
from .formulas import Formula, all_of, condition

MISSING_VALUE = "missing"
"""The value that an empty cell stands for, where a feature declares it."""

Point = dict["Feature", float]

_features: "WeakValueDictionary[Any, Feature]" = WeakValueDictionary()


class UnknownName(NotUnderstood):
    """A feature, value or class that the base does not declare."""


def unknown(name: str, what: str, known: Iterable[str]) -> UnknownName:
    """The refusal of a name, with the nearest known one. `what` is, say, "a value of the colour"."""
    return UnknownName(f'"{name[:80]}" is not {what}.', nearest(name, known))


def nearest(name: str, known: Iterable[str]) -> str:
    names = {other.casefold(): other for other in known}
    if not names:
        return "None is declared yet."
    near = get_close_matches(name[:80].casefold(), names, n=1, cutoff=0)[0]
    everything = f" The known ones are {', '.join(names.values())}." if 1 < len(names) <= 12 else ""
    return f'The nearest is "{names[near]}".{everything}'


class Feature:
    """A feature with named values, or a number. Features that are declared alike are one object."""

    name: str
    values: tuple[str, ...]
    """In the order of the first declaration. Empty for a number."""
    codes: dict[str, int]
    domain: Cuts
    whole: bool
    size: float
    """How many values it has."""

    @staticmethod
    def of(name: str, values: Iterable[object]) -> "Feature":
        """A feature with named values. Each is taken as text."""
        names = tuple(map(str, values))
        _refuse_bad_names(names, f"value of the {name}")
        if not names:
            raise AdviseeError(f"The {name} has no values.", "Give it at least one.")
        return _feature(name, names, (0, len(names)), True)

    @staticmethod
    def number(
        name: str, low: float | None = None, high: float | None = None, *, whole: bool = False, missing: bool = False
    ) -> "Feature":
        """A numeric feature, between inclusive bounds if they are given. Rules cut it at their thresholds."""
        if missing and low is not None:
            raise AdviseeError(f"The {name} may be missing, so it cannot have a lower bound.", "Leave the bound out.")
        start = MISSING if missing else LOWEST if low is None else _at(low, whole)
        end = math.inf if high is None else _after(high, whole)
        if start >= end:
            raise AdviseeError(f"No {name} lies from {low} to {high}.", "Put the lower bound first.")
        return _feature(name, (), (start, end), whole)

    def __reduce__(self) -> Any:
        return _feature, (self.name, self.values, self.domain, self.whole)

    def __repr__(self) -> str:
        return f"Feature({self.name!r})"

    @property
    def numeric(self) -> bool:
        return not self.values

    def is_(self, *values: Any) -> Formula:
        """The feature takes one of the values. None is the missing value."""
        return condition(self, of_spans(pair for value in values for pair in spans(self._only(value))))

    def over(self, threshold: float) -> Formula:
        return self._from(_after(threshold, self.whole), math.inf)

    def at_least(self, threshold: float) -> Formula:
        return self._from(_at(threshold, self.whole), math.inf)

    def under(self, threshold: float) -> Formula:
        return self._from(LOWEST, _at(threshold, self.whole))

    def at_most(self, threshold: float) -> Formula:
        return self._from(LOWEST, _after(threshold, self.whole))

    def named(self, cuts: Cuts) -> list[str]:
        return [value for value in self.values if holds(cuts, self.codes[value])]

    def value(self, code: float) -> str | float | None:
        """What stands at a place of the domain, as users know it."""
        if self.numeric:
            return None if code == MISSING else int(code) if self.whole else code
        return sorted(self.values)[int(code)]

    def single(self, code: float) -> Cuts:
        return code, LOWEST if code == MISSING else _after(code, self.whole)

    def count(self, cuts: Cuts) -> float:
        """How many values the cuts hold. A stretch of real numbers counts as endless."""
        return sum(
            1 if (low, high) == self.single(low) else high - low if self.whole else math.inf
            for low, high in spans(cuts)
        )

    def pick(self, cuts: Cuts) -> float:
        """A value in the cuts that is short to write."""
        low, high = cuts[-2:] if self.numeric else cuts[:2]
        if not self.numeric or high == LOWEST:
            return low
        if low <= LOWEST:
            return 0 if high > 0 else min(math.ceil(high) - 1.0, math.nextafter(high, LOWEST) // 1)
        middle = low + min(1, (high - low) / 2)
        tries = (float(math.ceil(low)), *(round(middle, digits) for digits in range(1, 17)))
        return next((value for value in tries if low <= value < high), low)

    def _from(self, low: float, high: float) -> Formula:
        if not self.numeric:
            raise NotUnderstood(f"The {self.name} is not a number.", f"It is one of {', '.join(self.values[:12])}.")
        return condition(self, meet(self.domain, (low, high)))

    def _only(self, value: Any) -> Cuts:
        if not self.numeric:
            name = MISSING_VALUE if value is None else str(value)
            if name not in self.codes:
                raise unknown(name, f"a value of the {self.name}", self.values)
            return self.codes[name], self.codes[name] + 1
        pair = (MISSING, LOWEST) if value is None else (_at(value, self.whole), _after(value, self.whole))
        if not (cuts := meet(self.domain, pair)):
            shown = MISSING_VALUE if value is None else f"{value:g}"
            raise UnknownName(f"The {self.name} cannot be {shown}.", "See how the base declares it.")
        return cuts


def _feature(name: str, values: tuple[str, ...], domain: Cuts, whole: bool) -> Feature:
    # Codes do not depend on the order of declaration, so two tools' files can be compared.
    ordered = tuple(sorted(values))
    feature = Feature()
    feature.name, feature.values, feature.domain, feature.whole = name, values, domain, whole
    feature.codes = {value: code for code, value in enumerate(ordered)}
    feature.size = feature.count(domain)
    return _features.setdefault((name, ordered, domain, whole), feature)


def _at(number: float, whole: bool) -> float:
    """The first value that is at least the number."""
    if not math.isfinite(number):
        raise NotUnderstood(f"{number} is not a finite number.", "Give a threshold such as 12.5.")
    return float(math.ceil(number)) if whole else float(number) + 0.0


def _after(number: float, whole: bool) -> float:
    """The first value that is over the number."""
    following = math.nextafter(_at(number, False), math.inf) + 0.0
    return max(following, math.floor(number) + 1.0) if whole else following


def _refuse_bad_names(names: Iterable[str], what: str) -> None:
    for name, times in Counter(names).items():
        if times > 1 or not name.strip():
            fault = f'"{name}" is declared twice as a {what}.' if times > 1 else f"A {what} has no name."
            raise AdviseeError(fault, "Give each a name of its own.")


@dataclass(frozen=True)
class Vocabulary:
    """What a base talks about: the features F, the classes C, and which features are sensitive."""

    features: tuple[Feature, ...] = ()
    classes: tuple[str, ...] = ()
    sensitive: frozenset[str] = field(default=frozenset())

    def __post_init__(self) -> None:
        object.__setattr__(self, "features", tuple(self.features))
        object.__setattr__(self, "classes", tuple(map(str, self.classes)))
        object.__setattr__(self, "sensitive", frozenset(self.sensitive))
        _refuse_bad_names((feature.name for feature in self.features), "feature")
        _refuse_bad_names(self.classes, "class")
        if any(feature.name.casefold() == "class" for feature in self.features):
            raise AdviseeError('No feature may be named "class".', "Rename it.")
        for name in self.sensitive:
            self[name]

    @cached_property
    def _by_name(self) -> dict[str, Feature]:
        return {feature.name: feature for feature in self.features}

    def __getitem__(self, name: str) -> Feature:
        if name not in self._by_name:
            raise unknown(name, "a feature", self._by_name)
        return self._by_name[name]

    def head(self, *classes: object) -> frozenset[str]:
        """The interpretation I_c of "one of these classes"."""
        for name in map(str, classes):
            if name not in self.classes:
                raise unknown(name, "a class", self.classes)
        return frozenset(map(str, classes))

    def ordered(self, classes: Iterable[str]) -> list[str]:
        return sorted(classes, key=self.classes.index)

    def instance(self, point: Point) -> Formula:
        """Definition 1: the formula of one data point."""
        return all_of([condition(feature, feature.single(point[feature])) for feature in self.features])

    def is_instance(self, formula: Formula) -> bool:
        """Whether the formula is written as an instance."""
        hull = formula.hull
        return formula.depth <= 1 and all(each.count(hull.get(each, each.domain)) == 1 for each in self.features)
