"""Reading one condition, such as "the colour isn't red or green" or "age over 30 and at most 50"."""

import operator
import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import takewhile

from ...kb.errors import AdviseeError, NotUnderstood
from ...kb.logic.ranges import Range
from ...kb.logic.spelling import TRUTHS
from ...kb.revision.features import MISSING_VALUE, Feature, Vocabulary, unknown
from ...kb.revision.formulas import FALSE, TRUE, Formula, all_of, any_of, listed
from ...kb.revision.points import LabelledPoints
from ..declared_amounts import AmountText, amount_at, in_unit_of, stretches, unit_in, unknown_unit
from ..lexicon.amounts import unit_named
from ..parse.grouping import mixed_for, runs
from .scanning import LineCursor, Names, Phrases

_VERBS = Phrases(
    {
        "is|are|was|equals|=|==|:|has|should be|must be|will be|is always|is either|should always be": True,
        "is equal to|is one of|is any of|is in|is among|is exactly|ought to be|has to be|becomes": True,
        "is not|isnt|are not|was not|!=|≠|does not equal|is never|not": False,
        "should not be|must not be|cannot be|should never be|can never be": False,
        "is neither|is none of|is not one of|is other than|is anything but|is not equal to": False,
    }
)
_OUGHT = Phrases(
    {
        "should be|must be|ought to be|should have been|should get": True,
        "should not be|must not be|should never be|should not have been|should not get": False,
    }
)
_EXCEEDS = Phrases({"exceeds": ">", "does not exceed": "<="})
_METHODS = {">": "over", "<": "under", ">=": "at_least", "<=": "at_most", "=": "is_"}
_TESTS = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "<=": operator.le, "=": operator.eq}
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
_CLASSIFY = Phrases({"classify it as|classify as|label it as|label it|label as|predict|call it|say|we": True})
_CLASS_WORDS = Phrases({"class|label|prediction|decision|outcome|answer|result": True})
_DETERMINERS = ("the", "its", "their", "his", "her", "a", "an", "my", "your")
_STOPS = frozenset(("and", "or", "nor", "but", "then", "if", "when", "unless", "except", ",", ";", ")", "(", ".", "?"))


class Lexicon:
    """A vocabulary's names, ready to be found and spelled. The class is read as one more feature."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.label = Feature.of("class", vocabulary.classes or ["unknown"])
        self.features = Names(feature.name for feature in vocabulary.features)
        self.values = {feature: Names(feature.values) for feature in (*vocabulary.features, self.label)}
        self.plain_values = {key for names in self.values.values() for key in names if key.isalpha()}


lexicon_of = lru_cache(maxsize=16)(Lexicon)


def _all_numbers(feature: Feature) -> bool:
    return all(re.fullmatch(r"-?\d+(\.\d+)?", value) for value in feature.values)


def _yes(feature: Feature) -> str | None:
    """The value that means yes, if the feature is only ever yes, no or missing."""
    truths = [TRUTHS.get(value.casefold()) for value in feature.values if value != MISSING_VALUE]
    if truths not in ([True, False], [False, True]):
        return None
    return next(value for value in feature.values if TRUTHS.get(value.casefold()))


def _within(feature: Feature, stretch: AmountText) -> Formula:
    """Named values can be compared too, if they are all numbers."""
    if not feature.numeric and _all_numbers(feature):
        fitting = (each for each in feature.values if all(_TESTS[relation](float(each), n) for relation, n in stretch))
        return feature.is_(*fitting)
    tests = [getattr(feature, _METHODS[relation])(number) for relation, number in stretch]
    return tests[0] if len(tests) == 1 else all_of(tests)


class ConditionReader:
    def __init__(
        self, sentence: LineCursor, lexicon: Lexicon, table: LabelledPoints | None, groups: Mapping[int, Formula]
    ) -> None:
        self.sentence, self.lexicon, self.table, self.groups = sentence, lexicon, table, groups
        self.last: Feature | None = None
        self._units: dict[Feature, str] = {}

    def condition(self, concluding: bool) -> tuple[Formula, bool] | None:
        """The next condition, and whether it is about the class. None if none starts here."""
        sentence, start = self.sentence, self.sentence.at
        if fixed := sentence.take(_FIXED):
            formula = self._special(fixed[0])
            return formula if fixed[1] else ~formula, False
        if feature := self._subject():
            self.last, positive = feature, sentence.take(_VERBS)
            if positive is not None or not self._at_stop():
                formula = self._predicates(feature, positive is not False)
                return formula, feature is self.lexicon.label
            end, sentence.at = sentence.at, start
            if not concluding and (yes := _yes(feature)) and not self._owner(concluding):  # "If married".
                sentence.at = end
                return feature.is_(yes), False
            sentence.at = start
        # No subject: "if it is red then sell".
        if (verdict := self._verdict()) is not None:
            return verdict, True
        positive = True
        if sentence.skip("it", "they", "i"):
            positive = not sentence.skip("not") if sentence.skip("'s", "am") else sentence.take(_VERBS)
        concluding = sentence.take(_CLASSIFY) or concluding
        if positive is not None and (feature := self._owner(concluding)):
            self.last, formula = feature, self._predicates(feature, positive)
            sentence.skip("it", "them")
            return formula, feature is self.lexicon.label
        if positive is not None and concluding and (name := self.inflected_class()):
            sentence.skip("it", "them")
            return self.lexicon.label.is_(name) if positive else ~self.lexicon.label.is_(name), True
        sentence.at = start
        return None

    def _verdict(self) -> Formula | None:
        """A conclusion about the case under any name: "this applicant should be rejected"."""
        sentence, start = self.sentence, self.sentence.at
        for length in (1, 2) if sentence.peek() in ("it", "they", "he", "she", "this", "that", "the") else ():
            sentence.at = start + length
            if (positive := sentence.take(_OUGHT)) is not None:
                self.last = self.lexicon.label
                return self._predicates(self.last, positive)
        sentence.at = start
        return None

    def inflected_class(self) -> str | None:
        """Pass over another form of a class's name, such as "sold" for sell, or "approve" for approved."""
        from lemminflect import getAllLemmas

        def lemmas(word: str) -> set[str]:
            return {word, *(lemma for forms in getAllLemmas(word).values() for lemma in forms)}

        typed = lemmas(self.sentence.peek()) if self.sentence.peek().isalpha() else set()
        found = [name for name in self.lexicon.vocabulary.classes if typed & lemmas(name.casefold())]
        self.sentence.at += len(found) == 1
        return found[0] if len(found) == 1 else None

    def refusal(self, concluding: bool) -> AdviseeError:
        """Why no condition starts here."""
        sentence, vocabulary = self.sentence, self.lexicon.vocabulary
        listing = sentence.at > 0 and sentence.keys[sentence.at - 1] in ("or", ",", "nor")
        if sentence.skip("it"):
            sentence.take(_VERBS)
        start = sentence.at + (sentence.peek() in _DETERMINERS)
        sentence.at = start
        while not self._at_stop() and (sentence.at == start or sentence.peek() != "the"):
            end = sentence.at
            if end > start and (sentence.take(_VERBS) is not None or self._at_comparison()):
                names = [*(["class"] if concluding else []), *self.lexicon.features.names]
                return sentence.placed(unknown(sentence.words(start, end), "a feature", names), start, end)
            sentence.at = end + 1
        typed, end = sentence.words(start, sentence.at), sentence.at
        if not typed:
            remedy = "Write one sentence a line, such as: If the colour is red then the class is sell."
            return sentence.placed(NotUnderstood("A condition is missing here.", remedy))
        if concluding or (self.last and listing and not self.last.numeric):
            sentence.at = start
            return self._no_value(self.lexicon.label if concluding or not self.last else self.last)
        values = [value for feature in vocabulary.features for value in feature.values]
        known = [*self.lexicon.features.names, *values, *vocabulary.classes]
        if sentence.words(start, end).casefold() in map(str.casefold, self.lexicon.features.names):
            return sentence.placed(NotUnderstood(f"The {typed} needs a value.", f'Write "the {typed} is …".'), start)
        return sentence.placed(unknown(typed, "a feature, value or class", known), start, end)

    def _at_stop(self) -> bool:
        return self.sentence.done or self.sentence.peek() in _STOPS

    def _at_comparison(self) -> bool:
        sentence = self.sentence
        return bool(
            sentence.take(_EXCEEDS)
            or (not sentence.done and amount_at(sentence.text, sentence.tokens[sentence.at].start))
        )

    def _special(self, kind: str) -> Formula:
        sentence = self.sentence
        if kind == "table":
            if self.table is None:
                raise sentence.placed(NotUnderstood("The base has no table.", 'Add: The data is in "cases.csv".'))
            return listed(self.table, self.classes(self._predicates(self.lexicon.label, True)))
        if kind == "group":
            start, number = sentence.at, sentence.number()
            if number is None or number not in self.groups:
                error = NotUnderstood("There is no such group.", "A group may mention only groups of lower numbers.")
                raise sentence.placed(error, start)
            return self.groups[int(number)]
        return TRUE

    def classes(self, head: Formula) -> frozenset[str]:
        """I_c: any formula about the class alone comes down to one condition."""
        label = self.lexicon.label
        return frozenset(() if head is FALSE else label.named(head.hull.get(label, label.domain)))

    def _subject(self) -> Feature | None:
        sentence, start = self.sentence, self.sentence.at
        for at in (start + 1, start) if sentence.peek() in _DETERMINERS else (start,):
            sentence.at = at
            if name := sentence.name(self.lexicon.features):
                return self.lexicon.vocabulary[name]
            if sentence.take(_CLASS_WORDS):
                return self.lexicon.label
        sentence.at = start
        return None

    def _owner(self, concluding: bool) -> Feature | None:
        """The one feature that has the value that comes next."""
        sentence, start = self.sentence, self.sentence.at
        ends = {}
        for feature, names in self.lexicon.values.items():
            if sentence.name(names) and sentence.take(_VERBS) is None:
                ends[feature] = sentence.at
            sentence.at = start
        owners = [feature for feature, end in ends.items() if end == max(ends.values())]
        if concluding and self.lexicon.label in owners:
            return self.lexicon.label
        if len(owners) > 1:
            typed, names = sentence.words(start, ends[owners[0]]), " or the ".join(each.name for each in owners[:4])
            remedy = f'Say which, as in "the {owners[0].name} is {typed}".'
            raise sentence.placed(NotUnderstood(f'"{typed}" could be the {names}.', remedy))
        return owners[0] if owners else None

    def _predicates(self, feature: Feature, positive: bool) -> Formula:
        """What is said of one feature. "Not red or green" is neither of them; "not red and not green" is too."""
        sentence, start = self.sentence, self.sentence.at
        first = self._predicate(feature)
        if first is None and not positive and sentence.keys[sentence.at - 1] == "not":  # A value such as "not sure".
            sentence.at -= 1
            first, positive = self._predicate(feature), True
            sentence.at += first is None
        if first is None and feature is self.lexicon.label and (name := self.inflected_class()):
            first = feature.is_(name)
        if first is None:
            raise self._no_value(feature)
        options, sign = [[first]], positive
        while True:
            end = sentence.at
            comma = sentence.skip(",")
            both = sentence.skip("and", "but")
            if not (both or sentence.skip("or", "nor") or comma):
                break
            at, negated = sentence.at, sentence.skip("not")
            starts_anew = self._starts_condition()
            following = None if starts_anew else self._predicate(feature)
            if following is None or (negated and not both and not sign):
                sentence.at = end
                break
            if both and not sign:  # The negation ends here, but for a list of names.
                listing = not negated and not feature.numeric
                options = [[~any_of(map(all_of, options)), ~following if negated or listing else following]]
                sign = True
            elif both and (feature.numeric or negated):
                options[-1].append(~following if negated else following)
            elif both and len(options) == 1 and not feature.numeric:
                typed = sentence.words(at, sentence.at)
                error = NotUnderstood(f"The {feature.name} has one value at a time.", f'Write "or {typed}".')
                raise sentence.placed(error, at - 1, sentence.at)
            else:
                options.append([~following if negated else following])
        formula = first if len(options) == len(options[0]) == 1 else any_of(map(all_of, options))
        if len(options) > 1 and any(len(each) > 1 for each in options) and not sentence.earlier:
            names = [name for each in options for name in ("or", *["and"] * (len(each) - 1))][1:]
            if formula is not all_of(map(any_of, runs([part for each in options for part in each], names, "and"))):
                raise sentence.placed(mixed_for(feature.name), start, sentence.at)
        return formula if sign else ~formula

    def _starts_condition(self) -> bool:
        sentence, start = self.sentence, self.sentence.at
        found = sentence.take(_FIXED) or (self._subject() and sentence.take(_VERBS) is not None)
        sentence.at = start
        return bool(found)

    def _predicate(self, feature: Feature) -> Formula | None:
        sentence, start = self.sentence, self.sentence.at
        if not feature.numeric:
            names = self.lexicon.values[feature]
            name = sentence.name(names) or (sentence.skip("a", "an", "the") and sentence.name(names))
            end, sentence.at = sentence.at, start
            is_open = name and sentence.keys[end : end + 1] in (["or"], ["and"]) and _all_numbers(feature)
            if name and not (
                is_open and (found := sentence.amount()) and len(found.thresholds) == 1 and sentence.at > end
            ):
                sentence.at = end
                return feature.is_(name)
            sentence.at = start
        elif sentence.skip("missing", "empty", "unknown"):
            return self._compared(start, feature, None)
        allowed = self._range()
        # "Two" may be the value of another feature.
        is_name = sentence.at == start + 1 and sentence.keys[start] in self.lexicon.plain_values
        if (
            allowed is None
            or (allowed.point is not None and not feature.numeric)
            or (is_name and sentence.keys[start - 1] in _STOPS)
        ):
            sentence.at = start
            return None
        return self._compared(start, feature, allowed)

    def _range(self) -> Range | None:
        sentence, start = self.sentence, self.sentence.at
        if sentence.earlier and sentence.skip("between", "from"):
            ends = [sentence.number(), sentence.number() if sentence.skip("and", "to") else None]
            if len(found := sorted(Fraction(each) for each in ends if each is not None)) == 2:
                return Range.of(">=", found[0]).intersection(Range.of("<=", found[1]))
            sentence.at = start
        relation, allowed = sentence.take(_EXCEEDS), sentence.amount()
        if allowed is None and sentence.peek() in ("between", "from"):
            raise sentence.placed(NotUnderstood("I cannot read this range.", 'Write, say, "between 20 and 30".'))
        if relation and allowed:
            return None if allowed.point is None else Range.of(relation, allowed.point, allowed.unit)
        return allowed

    def _compared(self, start: int, feature: Feature, allowed: Range | None) -> Formula:
        """None is the missing value."""
        try:
            if allowed is None:
                return feature.is_(None)
            if allowed.unit and not self.sentence.earlier:
                self._check_units(start, feature, allowed.unit)
                allowed = in_unit_of(feature.name, allowed)
            parts = [_within(feature, each) for each in stretches(allowed)]
            return parts[0] if len(parts) == 1 else any_of(parts)
        except AdviseeError as error:
            raise self.sentence.placed(error, start, self.sentence.at) from None

    def _check_units(self, start: int, feature: Feature, unit: str) -> None:
        """A feature that states no unit takes that of the sentence, so the sentence must keep to one."""
        keys = self.sentence.keys[start : self.sentence.at]
        words = (unit_named(key.lstrip("0123456789.")) for key in takewhile(lambda key: key not in ("and", "to"), keys))
        first = next(filter(None, words), unit) if keys[0] in ("between", "from") else unit
        if not unit_in(feature.name) and {first, self._units.setdefault(feature, unit)} != {unit}:
            raise unknown_unit(feature.name, unit)

    def _no_value(self, feature: Feature) -> AdviseeError:
        sentence, start = self.sentence, self.sentence.at
        while not self._at_stop() and (sentence.at == start or sentence.peek() != "the"):
            sentence.at += 1
        typed = sentence.words(start, sentence.at)
        if feature.numeric:
            error = NotUnderstood(f"The {feature.name} is a number.", 'Write, say, "over 30" or "between 20 and 30".')
        elif not typed:
            error = NotUnderstood(f"The {feature.name} needs a value here.", f'Say, "{feature.values[0]}".')
        else:
            what = "a class" if feature is self.lexicon.label else f"a value of the {feature.name}"
            error = unknown(typed, what, feature.values)
        return sentence.placed(error, start, sentence.at)
