"""Formulas and rules in English that reads back to the same interpretation."""

import math
from collections.abc import Iterable, Mapping

from ...kb.logic.units import DATE
from ...kb.revision.class_rules import ClassRule
from ...kb.revision.cuts import LOWEST, MISSING, Cuts, meet, minus, spans
from ...kb.revision.features import Feature, Point, Vocabulary
from ...kb.revision.formulas import FALSE, TRUE, And, Complement, FeatureTest, Formula, Listed, all_of, conjuncts
from ..declared_amounts import write_float
from ..lexicon.times import write_moment
from ..write.phrasing import counted, listed
from .spellings import lexicon_of
from .sum_words import comparison

SHOWN = 16
"""How many conditions a reply spells out."""


class Words:
    """Puts formulas into words. Those in `groups` are called by their numbers."""

    def __init__(self, vocabulary: Vocabulary, groups: Mapping[Formula, int] | None = None) -> None:
        self.vocabulary, self.lexicon = vocabulary, lexicon_of(vocabulary)
        self.groups = {} if groups is None else groups

    def rule(self, rule: ClassRule) -> str:
        """The rule as a sentence, in full."""
        return self.sentence(rule, self.formula(rule.body))

    def brief_rule(self, rule: ClassRule) -> str:
        return self.sentence(rule, self.brief(rule.body))

    def sentence(self, rule: ClassRule, body: str) -> str:
        head = f"the class is {self.head(rule.head)}."
        return f"In every case {head}" if rule.body is TRUE else f"If {body} then {head}"

    def head(self, classes: Iterable[str]) -> str:
        """What follows "the class is"."""
        spelled, head = self.lexicon.values[self.lexicon.label].spelled, self.vocabulary.ordered(classes)
        if not head:
            return "none of " + ", ".join(spelled[name] for name in self.vocabulary.classes)
        if len(head) > 3 and len(head) == len(spelled) - 1:
            return "not " + next(spelled[name] for name in spelled if name not in head)
        return listed([spelled[name] for name in head], "or")

    def brief(self, formula: Formula) -> str:
        """The formula for a reply: a long one gives its first parts and counts the rest."""
        if formula.size <= SHOWN or formula.depth <= 1:
            return self.formula(formula)
        shown, room = [], SHOWN
        for part in conjuncts(formula):
            if part.size <= room or type(part) is FeatureTest:
                shown.append(part)
                room -= part.size
        rest = counted(len(conjuncts(formula)) - len(shown), "further exception")
        return f"{self.formula(all_of(shown))} (with {rest})" if shown else "a long condition holds (see the file)"

    def point(self, point: Point) -> str:
        """A case, as "the colour is red and the age is 31"."""
        return " and ".join(self._condition(each, each.single(code), False) for each, code in point.items())

    def formula(self, formula: Formula, inside: str = "", defining: bool = False) -> str:
        """`inside` is the connective around the formula, which decides the brackets."""
        negated = type(formula) is Complement
        inner = formula.parts[0] if negated else formula
        if inner is TRUE:
            return "no case applies" if formula is FALSE else "any case applies"
        if type(formula) is FeatureTest:
            return self._condition(formula.feature, formula.cuts, bool(inside))
        if type(inner) is Listed:
            return f"the table {'does not say' if negated else 'says'} {self.head(inner.classes)}"
        if not defining and (formula in self.groups or ~formula in self.groups):
            member = formula in self.groups
            return f"the case is {'' if member else 'not '}in group {self.groups[formula if member else ~formula]}"
        if type(formula) is And:
            text = " and ".join(self.formula(part, "and") for part in formula.parts)
        elif inside and sum(map(_negativity, inner.parts)) <= 0:
            return f"not ({self.formula(inner)})"
        else:
            text = " or ".join(self.formula(~part, "or") for part in inner.parts)
        return f"({text})" if inside else text

    def _condition(self, feature: Feature, cuts: Cuts, nested: bool) -> str:
        if feature.terms:
            return self._sum(feature, cuts, nested)
        subject = f"the {self.lexicon.features.spelled[feature.name]} is"
        others = minus(feature.domain, cuts)
        if not feature.numeric:
            spelled = self.lexicon.values[feature].spelled
            values, left = ([spelled[name] for name in feature.named(each)] for each in (cuts, others))
            if len(left) >= len(values) or not left:
                return f"{subject} {listed(values, 'or')}"
            if len(left) == 1:
                return f"{subject} not {left[0]}"
            return (
                f"{subject} neither {' nor '.join(left)}" if len(left) == 2 else f"{subject} none of {', '.join(left)}"
            )
        if feature.count(others) == 1 < feature.count(cuts):
            return f"{subject} not {_stretch(feature, *others)}"
        stretches = [_stretch(feature, *span) for span in spans(meet(cuts, (LOWEST, math.inf)))]
        if cuts[0] == MISSING:
            stretches.append("missing")
        text = f"{subject} {' or '.join(stretches)}"
        if len(stretches) > 1 and (feature.dated or any(" and " in stretch for stretch in stretches)):
            text = " or ".join(f"({subject} {stretch})" for stretch in stretches)
        return f"({text})" if nested and len(stretches) > 1 else text

    def _sum(self, total: Feature, cuts: Cuts, nested: bool) -> str:
        """One comparison to a clause. What holds where a term is missing is written as a denial."""
        if cuts[0] == MISSING:
            return f"not ({self._sum(total, minus(total.domain, cuts), False)})"
        names, options = [f"the {self.lexicon.features.spelled[each.name]}" for each in total.inputs], []
        for low, high in spans((LOWEST, 0, 0, math.inf) if cuts == (LOWEST, math.inf) else cuts):
            bounds = [comparison(total, names, each) for each in _stretch(total, low, high).split(" and ")]
            options.append(f"({' and '.join(bounds)})" if bounds[1:] and (nested or cuts[2:]) else " and ".join(bounds))
        return f"({' or '.join(options)})" if nested and options[1:] else " or ".join(options)


def _negativity(part: Formula) -> int:
    """Whether the part reads better negated (1) or as it is (-1)."""
    if type(part) is not FeatureTest:
        return 1 if type(part) is Complement else -1
    if part.feature.numeric:
        return 0
    lead = 2 * part.feature.count(part.cuts) - len(part.feature.values)
    return (lead > 0) - (lead < 0)


def _stretch(feature: Feature, low: float, high: float) -> str:
    if low == MISSING:
        return "missing"
    if feature.dated:
        return _days(feature, low, high)
    if (low, high) == feature.single(low):
        return write_float(low)
    bounds = []
    if low > max(LOWEST, feature.domain[0]):
        bounds.append(_bound(feature, low, "at least", "over"))
    if high < feature.domain[1] or not bounds:
        bounds.append(_bound(feature, high, "under", "at most"))
    return " and ".join(bounds)


def _days(feature: Feature, low: float, high: float) -> str:
    if high == low + 1:
        return write_moment(int(low), DATE)
    first, last = (write_moment(int(max(1, each)), DATE) for each in (low - 1, min(high, feature.domain[1] - 1)))
    if low > 1 and high < feature.domain[1]:
        return f"after {first} and before {last}"
    return f"after {first}" if low > 1 else f"before {last}"


def _bound(feature: Feature, cut: float, at: str, before: str) -> str:
    """A cut by the value at it or by the value before it, whichever is rounder."""
    previous = math.nextafter(cut, -math.inf)
    previous = min(previous, cut - 1) if feature.whole else previous
    if feature.whole and abs(cut) < 1e15:
        at_wins = cut % 5 == 0 or (previous % 5 != 0 and at == "at least")
    else:
        at_wins = math.isfinite(cut) and len(repr(cut)) <= len(repr(previous))
    return f"{at} {write_float(cut)}" if at_wins else f"{before} {write_float(previous)}"
