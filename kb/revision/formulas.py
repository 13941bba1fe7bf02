"""Features and their formulas (section 3). Build formulas with `&`, `|` and `~`, or `all_of` and `any_of`.

Equal formulas are one object, so they compare and hash at once and share their parts. "Or" is stored as a negated
"and". Hundreds of revisions make formulas deep, so whatever visits a whole one goes through `nodes`, not recursion.
"""

import math
from collections.abc import Callable, Container, Iterable, Mapping
from datetime import date
from itertools import count
from operator import attrgetter
from typing import Any, Protocol
from weakref import WeakValueDictionary

from ..errors import AdviseeError, NotUnderstood
from .cuts import LOWEST, MISSING, Cuts, holds, join, meet, minus, of_spans, spans
from .naming import UnknownName, refuse_bad_names, unknown

MISSING_VALUE = "missing"
"""The value that an empty cell stands for, where a feature declares it."""

Box = Mapping["Feature", Cuts]
"""The points whose every named feature takes one of the given values."""

_made: "WeakValueDictionary[Any, Any]" = WeakValueDictionary()
_features: "WeakValueDictionary[Any, Feature]" = WeakValueDictionary()
_serials = count()


class LabelledTable(Protocol):
    """What a formula needs of a table that it mentions."""

    listed: Any
    """For each class, the rows that have it."""

    def cover(self, formula: "Formula") -> int: ...

    def find(self, points: Any) -> Any: ...


class Formula:
    __slots__ = ("__weakref__", "depth", "hull", "parts", "serial", "size", "tables")
    parts: tuple["Formula", ...]
    hull: Box
    """A box that holds every point of the formula."""
    size: int
    """How many conditions it takes to write out."""
    tables: frozenset[LabelledTable]

    def __init__(self, parts: tuple["Formula", ...], hull: Box) -> None:
        self.parts, self.hull, self.serial = parts, hull, next(_serials)
        self.size, self.depth, self.tables = 0 if parts else 1, 0, _NO_TABLES
        for part in parts:
            self.size += part.size
            if part.depth >= self.depth:
                self.depth = part.depth + 1
            if part.tables:
                self.tables |= part.tables

    def __and__(self, other: "Formula") -> "Formula":
        return all_of((self, other))

    def __or__(self, other: "Formula") -> "Formula":
        return any_of((self, other))

    def __invert__(self) -> "Formula":
        return _made.get(self.serial) or _made.setdefault(self.serial, Complement(self))

    def __deepcopy__(self, memo: object) -> "Formula":
        return self


_NO_TABLES: frozenset[LabelledTable] = frozenset()


class FeatureTest(Formula):
    """A feature takes one of some values: a feature atom, or a disjunction of atoms of one feature."""

    __slots__ = ("_opposite", "cuts", "feature")

    def __init__(self, feature: "Feature", cuts: Cuts) -> None:
        super().__init__((), {feature: cuts})
        self.feature, self.cuts = feature, cuts
        self._opposite: Formula | None = None

    def __invert__(self) -> Formula:
        if self._opposite is None:
            self._opposite = condition(self.feature, minus(self.feature.domain, self.cuts))
        return self._opposite

    def __reduce__(self) -> Any:
        return condition, (self.feature, self.cuts)

    def __repr__(self) -> str:
        return f"{self.feature.name} in {self.cuts if self.feature.numeric else self.feature.named(self.cuts)}"


class Listed(Formula):
    """The table lists the point with one of some classes: short for a disjunction of instances (Definition 1)."""

    __slots__ = ("classes", "table")

    def __init__(self, table: LabelledTable, classes: frozenset[str]) -> None:
        super().__init__((), {})
        self.table, self.classes, self.tables = table, classes, frozenset([table])

    def __reduce__(self) -> Any:
        return listed, (self.table, self.classes)

    def __repr__(self) -> str:
        return f"listed as {sorted(self.classes)}"


class And(Formula):
    __slots__ = ()

    def __reduce__(self) -> Any:
        return all_of, (self.parts,)

    def __repr__(self) -> str:
        return f"({' & '.join(map(repr, self.parts))})" if self.size < 100 else f"<{self.size} conditions>"


class Complement(Formula):
    __slots__ = ()

    def __init__(self, part: Formula) -> None:
        super().__init__((part,), _outside(part.parts))

    def __invert__(self) -> Formula:
        return self.parts[0]

    def __reduce__(self) -> Any:
        return Formula.__invert__, self.parts

    def __repr__(self) -> str:
        return f"~{self.parts[0]!r}"


def _outside(parts: tuple[Formula, ...]) -> Box:
    """A box around the points that fail at least one of the parts."""
    if not parts or isinstance(parts[-1], FeatureTest):  # Conditions come first, each on a feature of its own.
        return {}
    hull = dict((~parts[0]).hull)
    for part in parts[1:]:
        if not hull:
            break
        other = (~part).hull
        hull = {feature: join(cuts, other[feature]) for feature, cuts in hull.items() if feature in other}
    return {feature: cuts for feature, cuts in hull.items() if cuts != feature.domain}


TRUE: Formula = And((), {})
FALSE: Formula = ~TRUE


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
    dated: bool
    """Its numbers are days, counted as by `date.toordinal`."""
    terms: tuple[tuple["Feature", int], ...]
    """If it is a weighted sum of other features, and so not declared: those, with their weights."""

    @staticmethod
    def of(name: str, values: Iterable[object]) -> "Feature":
        """A feature with named values. Each is taken as text."""
        names = tuple(map(str, values))
        refuse_bad_names(names, f"value of the {name}")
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

    @staticmethod
    def date(name: str, *, missing: bool = False) -> "Feature":
        return _feature(name, (), (MISSING if missing else 1.0, date.max.toordinal() + 1.0), True, True)

    @staticmethod
    def sum_of(weights: Mapping["Feature", int]) -> "Feature":
        """What a condition on several numbers is about: the debt minus the income. It is missing if any of them is."""
        terms = tuple(sorted(weights.items(), key=lambda term: term[0].name))
        domain = MISSING if any(each.domain[0] == MISSING for each in weights) else LOWEST, math.inf
        name = " ".join(f"{weight:+} {each.name}" for each, weight in terms)
        return _feature(name, (), domain, all(each.whole for each in weights), False, terms)

    def __reduce__(self) -> Any:
        return _feature, (self.name, self.values, self.domain, self.whole, self.dated, self.terms)

    def __repr__(self) -> str:
        return f"Feature({self.name!r})"

    @property
    def numeric(self) -> bool:
        return not self.values

    @property
    def inputs(self) -> list["Feature"]:
        """The declared features that settle its value."""
        return [each for each, _ in self.terms] or [self]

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
        if self.dated and code != MISSING:
            return date.fromordinal(max(1, int(code))).isoformat()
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
        if self.dated:
            return high - 1 if low <= 1 else low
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
        value = _day(self.name, value) if self.dated and isinstance(value, str | date) else value
        pair = (MISSING, LOWEST) if value is None else (_at(value, self.whole), _after(value, self.whole))
        if not (cuts := meet(self.domain, pair)):
            shown = MISSING_VALUE if value is None else f"{value:g}"
            raise UnknownName(f"The {self.name} cannot be {shown}.", "See how the base declares it.")
        return cuts


def _day(name: str, value: str | date) -> int:
    try:
        return (date.fromisoformat(value) if isinstance(value, str) else value).toordinal()
    except ValueError:
        raise NotUnderstood(f"The {name} is a date.", "Write it like 2024-01-31.") from None


def _feature(
    name: str,
    values: tuple[str, ...],
    domain: Cuts,
    whole: bool,
    dated: bool = False,
    terms: tuple[tuple[Feature, int], ...] = (),
) -> Feature:
    # Codes do not depend on the order of declaration, so two tools' files can be compared.
    ordered = tuple(sorted(values))
    feature = Feature()
    feature.name, feature.values, feature.domain, feature.whole = name, values, domain, whole
    feature.dated, feature.terms = dated, terms
    feature.codes = {value: code for code, value in enumerate(ordered)}
    feature.size = feature.count(domain)
    return _features.setdefault((name, ordered, domain, whole, dated, terms), feature)


def _at(number: float, whole: bool) -> float:
    """The first value that is at least the number."""
    if not math.isfinite(number):
        raise NotUnderstood(f"{number} is not a finite number.", "Give a threshold such as 12.5.")
    return float(math.ceil(number)) if whole else float(number) + 0.0


def _after(number: float, whole: bool) -> float:
    """The first value that is over the number."""
    following = math.nextafter(_at(number, False), math.inf) + 0.0
    return max(following, math.floor(number) + 1.0) if whole else following


def condition(feature: Feature, cuts: Cuts) -> Formula:
    """The feature takes one of these values, which lie in its domain."""
    if not cuts or cuts == feature.domain:
        return TRUE if cuts else FALSE
    return _made.get((feature, cuts)) or _made.setdefault((feature, cuts), FeatureTest(feature, cuts))


def listed(table: LabelledTable, classes: Iterable[str]) -> Formula:
    key = table, frozenset(classes)
    return (_made.get(key) or _made.setdefault(key, Listed(*key))) if key[1] else FALSE


def of_box(box: Box) -> Formula:
    return all_of([condition(feature, cuts) for feature, cuts in box.items()])


def all_of(formulas: Iterable[Formula]) -> Formula:
    conditions: dict[Feature, Formula] = {}
    others: dict[Formula, None] = {}
    hull: dict[Feature, Cuts] = {}
    for formula in formulas:
        for part in formula.parts if type(formula) is And else (formula,):
            if type(part) is not FeatureTest:
                others[part] = None
            elif (feature := part.feature) not in hull:
                conditions[feature], hull[feature] = part, part.cuts
            elif (cuts := meet(hull[feature], part.cuts)) != hull[feature]:
                if not cuts:
                    return FALSE
                conditions[feature], hull[feature] = condition(feature, cuts), cuts
    parts = (*conditions.values(), *others)
    if len(parts) < 2:
        return parts[0] if parts else TRUE
    if known := _made.get(parts):
        return known
    for part in others:
        if part is FALSE or (type(part) is Complement and part.parts[0] in others):
            return FALSE
        for feature, cuts in part.hull.items():
            hull[feature] = meet(hull.get(feature, cuts), cuts)
            if not hull[feature]:
                return FALSE
    return _made.setdefault(parts, And(parts, hull))


def any_of(formulas: Iterable[Formula]) -> Formula:
    return ~all_of([~formula for formula in formulas])


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if type(formula) is And else (formula,)


def nodes(formulas: Iterable[Formula], known: Container[Formula] = ()) -> list[Formula]:
    """Every subformula once, parts before wholes, without going into those that are `known`."""
    waiting = list(formulas)
    seen = set(waiting)
    while waiting:
        node = waiting.pop()
        if node.parts and node not in known:
            fresh = [part for part in node.parts if part not in seen]
            seen.update(fresh)
            waiting += fresh
    return sorted(seen, key=attrgetter("serial"))


def evaluate(formula: Formula, leaf: Callable[[Any], int], full: int, known: Mapping[Formula, int]) -> int:
    """The interpretation I_f as a column of bits, given the columns of the leaves and of all points."""
    bits: dict[Formula, int] = {}
    for node in nodes([formula], known):
        if node in known:
            bits[node] = known[node]
        elif type(node) is And:
            column = full
            for part in node.parts:
                column &= bits[part]
            bits[node] = column
        else:
            bits[node] = full ^ bits[node.parts[0]] if node.parts else leaf(node)
    return bits[formula]


def substitute(formula: Formula, leaf: Callable[[Any], Formula]) -> Formula:
    """The formula with each leaf replaced."""
    new: dict[Formula, Formula] = {}
    for node in nodes([formula]):
        if type(node) is And:
            new[node] = all_of([new[part] for part in node.parts])
        else:
            new[node] = ~new[node.parts[0]] if node.parts else leaf(node)
    return new[formula]


def features_in(*formulas: Formula) -> set[Feature]:
    """The declared features that the formulas mention."""
    return {each for node in nodes(formulas) if type(node) is FeatureTest for each in node.feature.inputs}


def sums_in(*formulas: Formula) -> list[Feature]:
    return list({node.feature: None for node in nodes(formulas) if type(node) is FeatureTest and node.feature.terms})


def thresholds(leaves: Iterable[Formula]) -> dict["Feature", list[float]]:
    """For each feature in the leaves, the cuts between which none of them changes its truth."""
    found: dict[Feature, set[float]] = {}
    for leaf in leaves:
        if type(leaf) is FeatureTest:
            if leaf.feature not in found:
                found[leaf.feature] = set(leaf.feature.domain)
            found[leaf.feature].update(leaf.cuts)
    return {feature: sorted(cuts) for feature, cuts in found.items()}
