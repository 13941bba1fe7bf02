"""What a base talks about: its features and its classes (section 3)."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from ..errors import AdviseeError
from .formulas import MISSING_VALUE as MISSING_VALUE
from .formulas import Feature as Feature
from .formulas import Formula, all_of, condition
from .naming import UnknownName as UnknownName
from .naming import refuse_bad_names
from .naming import unknown as unknown

CLASS_INPUT = "input class"
"""What a base calls a model's input that is named "class", since that word is taken."""

Point = dict[Feature, float]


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
        refuse_bad_names((feature.name for feature in self.features), "feature")
        refuse_bad_names(self.classes, "class")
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
