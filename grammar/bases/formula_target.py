"""The conditions of a sentence, as the formulas of a base."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from ...kb.errors import NotUnderstood
from ...kb.logic.ranges import Range
from ...kb.revision.cuts import MISSING
from ...kb.revision.features import Feature, unknown
from ...kb.revision.formulas import TRUE, Formula, all_of, any_of, listed
from ...kb.revision.points import LabelledPoints
from ..declared.class_phrases import class_list
from ..declared.scanning import LineCursor, Phrases
from ..declared.subjects import Subject, Target
from ..declared_amounts import AmountText, in_unit_of, stretches, unit_in, unknown_unit
from .spellings import Lexicon

_METHODS = {">": "over", "<": "under", ">=": "at_least", "<=": "at_most", "=": "is_"}
_FIXED = Phrases(
    {
        "the table says": ("table", True),
        "the table does not say": ("table", False),
        "the case is in group": ("group", True),
        "the case is not in group": ("group", False),
        "any case applies": ("any", True),
        "no case applies": ("any", False),
    }
)


class FormulaTarget(Target[Formula]):
    noun = "feature"
    example = "A rule reads: If the colour is red and the size is not small then the class is sell."

    def __init__(
        self, lexicon: Lexicon, table: LabelledPoints | None, groups: Mapping[int, Formula], earlier: bool = False
    ) -> None:
        """In an `earlier` line, of format 1, a number's unit counts for nothing."""
        self.names, self._vocabulary = lexicon.declared, lexicon.vocabulary
        self._table, self._groups, self._earlier = table, groups, earlier
        self._units: dict[Subject, str] = {}

    def word(self, subject: Subject | None, word: str) -> Formula:
        assert subject
        feature = self._vocabulary[subject.name]
        return feature.is_(None if feature.numeric else word)

    def within(self, subject: Subject, allowed: Range) -> Formula:
        if allowed.unit and not self._earlier and subject.kind != "date":
            # A feature that states no unit takes that of the sentence, so the sentence must keep to one.
            if not unit_in(subject.name) and self._units.setdefault(subject, allowed.unit) != allowed.unit:
                raise unknown_unit(subject.name, allowed.unit)
            allowed = in_unit_of(subject.name, allowed)
        feature = self._vocabulary[subject.name]
        if subject.kind == "status" and subject.values.are_numbers:
            fitting = [each for each in feature.values if allowed.has(Fraction(each))]
            if fitting or allowed.point is None:
                return feature.is_(*fitting)
        return any_of([_stretch(feature, each) for each in stretches(allowed)])

    def summed(self, weights: Mapping[Subject, Fraction], allowed: Range) -> Formula:
        """The weights are made the smallest whole numbers, so that each sum has one form."""
        scale = Fraction(
            math.lcm(*(w.denominator for w in weights.values())), math.gcd(*(w.numerator for w in weights.values()))
        )
        sign = 1 if weights[min(weights, key=lambda each: each.name)] > 0 else -1
        total = Feature.sum_of({self._vocabulary[each.name]: int(sign * scale * w) for each, w in weights.items()})
        return any_of(
            [_stretch(total, each) for each in stretches((allowed if sign > 0 else allowed.reflected()).scaled(scale))]
        )

    def all(self, parts: Sequence[Formula]) -> Formula:
        return all_of(parts)

    def any(self, parts: Sequence[Formula]) -> Formula:
        return parts[0] if len(parts) == 1 else any_of(parts)

    def denied(self, part: Formula) -> Formula:
        return ~part

    def may_be_missing(self, subject: Subject) -> bool:
        return self._vocabulary[subject.name].domain[0] == MISSING

    def own_clause(self, sentence: LineCursor) -> Formula | None:
        if not (fixed := sentence.take(_FIXED)):
            return None
        formula = (
            self._labelled(sentence) if fixed[0] == "table" else self._group(sentence) if fixed[0] == "group" else TRUE
        )
        return formula if fixed[1] else ~formula

    def _labelled(self, sentence: LineCursor) -> Formula:
        if self._table is None:
            raise sentence.placed(NotUnderstood("The base has no table.", 'Add: The data is in "cases.csv".'))
        classes = class_list(sentence, self.names.classes)
        is_denied = not classes and sentence.skip("not")
        if not (classes := classes or class_list(sentence, self.names.classes)):
            raise sentence.placed(unknown(sentence.peek(), "a class", self._vocabulary.classes))
        return listed(self._table, set(self._vocabulary.classes) - classes if is_denied else classes)

    def _group(self, sentence: LineCursor) -> Formula:
        start, number = sentence.at, sentence.number()
        if number is None or number not in self._groups:
            error = NotUnderstood("There is no such group.", "A group may mention only groups of lower numbers.")
            raise sentence.placed(error, start)
        return self._groups[int(number)]


def _stretch(feature: Feature, stretch: AmountText) -> Formula:
    if not feature.numeric and stretch[0][0] == "=":
        raise unknown(f"{stretch[0][1]:g}", f"a value of the {feature.name}", feature.values)
    if feature.terms and stretch[0][0] == "=":  # A sum of whole numbers is never a half, which is no error.
        return feature.at_least(stretch[0][1]) & feature.at_most(stretch[0][1])
    return all_of([getattr(feature, _METHODS[relation])(number) for relation, number in stretch])
