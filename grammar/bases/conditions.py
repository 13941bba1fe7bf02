"""Reading one condition, such as "the colour isn't red or green" or "age over 30 and at most 50"."""

import operator
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ...kb.errors import AdviseeError, NotUnderstood
from ...kb.logic.spelling import TRUTHS
from ...kb.revision.features import MISSING_VALUE, Feature, Vocabulary, unknown
from ...kb.revision.formulas import FALSE, TRUE, Formula, all_of, any_of, listed
from ...kb.revision.points import LabelledPoints
from .tokens import Names, Phrases, Sentence

_VERBS = Phrases(
    {
        "is|are|was|equals|=|==|:|has|should be|must be|will be|is always|is either|should always be": True,
        "is equal to|is one of|is any of|is in|is among|is exactly|ought to be|has to be|becomes": True,
        "is not|are not|isn't|isnt|aren't|was not|wasn't|!=|≠|does not equal|doesn't equal|is never|not": False,
        "should not be|shouldn't be|must not be|mustn't be|cannot be|can't be|should never be|can never be": False,
        "is neither|is none of|is not one of|isn't one of|is other than|is anything but|is not equal to": False,
    }
)
_OUGHT = Phrases(
    {
        "should be|must be|ought to be|should have been|should get": True,
        "should not be|shouldn't be|must not be|mustn't be|should never be|should not have been": False,
        "shouldn't have been|should not get|shouldn't get": False,
    }
)
_BEFORE_NUMBER = Phrases(
    {
        ">|over|above|more than|greater than|higher than|larger than|bigger than|longer than|older than": "over",
        "exceeds": "over",
        "<|under|below|less than|fewer than|lower than|smaller than|shorter than|younger than": "under",
        ">=|≥|at least|no less than|no fewer than|greater than or equal to|more than or equal to": "at_least",
        "<=|≤|at most|no more than|up to|less than or equal to|does not exceed|doesn't exceed": "at_most",
        "between|from": "between",
    }
)
_AFTER_NUMBER = Phrases(
    {
        "or more|or over|or above|or higher|or greater|or older|and over|and above|and up": "at_least",
        "or less|or under|or below|or lower|or fewer|or younger|and under|and below": "at_most",
    }
)
_TESTS = {"over": operator.gt, "under": operator.lt, "at_least": operator.ge, "at_most": operator.le}
_UNITS = Phrases({"years|years old|year|months|month|weeks|days|hours|dollars|euros|pounds|percent|%": True})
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


lexicon_of = lru_cache(maxsize=16)(Lexicon)


def _all_numbers(feature: Feature) -> bool:
    return all(re.fullmatch(r"-?\d+(\.\d+)?", value) for value in feature.values)


def _yes(feature: Feature) -> str | None:
    """The value that means yes, if the feature is only ever yes, no or missing."""
    truths = [TRUTHS.get(value.casefold()) for value in feature.values if value != MISSING_VALUE]
    if truths not in ([True, False], [False, True]):
        return None
    return next(value for value in feature.values if TRUTHS.get(value.casefold()))


class ConditionReader:
    def __init__(
        self, sentence: Sentence, lexicon: Lexicon, table: LabelledPoints | None, groups: Mapping[int, Formula]
    ) -> None:
        self.sentence, self.lexicon, self.table, self.groups = sentence, lexicon, table, groups
        self.last: Feature | None = None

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
        positive = sentence.take(_VERBS) if sentence.skip("it", "they") else True
        positive = False if sentence.skip("it's") and sentence.skip("not") else positive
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
            if end > start and (sentence.take(_VERBS) is not None or sentence.take(_BEFORE_NUMBER)):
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
        sentence = self.sentence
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
        return formula if sign else ~formula

    def _starts_condition(self) -> bool:
        sentence, start = self.sentence, self.sentence.at
        found = sentence.take(_FIXED) or (self._subject() and sentence.take(_VERBS) is not None)
        sentence.at = start
        return bool(found)

    def _predicate(self, feature: Feature) -> Formula | None:
        sentence, start = self.sentence, self.sentence.at
        names = self.lexicon.values[feature]
        if not feature.numeric:
            name = sentence.name(names) or (sentence.skip("a", "an", "the") and sentence.name(names))
            if name and not (self._open_ended() and _all_numbers(feature)):
                return feature.is_(name)
            sentence.at = start
        elif sentence.skip("missing", "empty", "unknown"):
            return self._guarded(start, feature, "is_", None)
        relation, number = sentence.take(_BEFORE_NUMBER), sentence.number()
        if number is None:
            sentence.at = start
            return None
        sentence.take(_UNITS)
        if relation == "between":
            other = sentence.number() if sentence.skip("and", "to") else None
            if other is None:
                raise sentence.placed(NotUnderstood("The range has no end.", 'Write, say, "between 20 and 30".'))
            sentence.take(_UNITS)
            low, high = sorted((number, other))
            return self._guarded(start, feature, "at_least", low) & self._guarded(start, feature, "at_most", high)
        if relation is None and self._open_ended():
            relation = sentence.take(_AFTER_NUMBER)
        if relation is None and not feature.numeric:
            sentence.at = start
            return None
        return self._guarded(start, feature, relation or "is_", number)

    def _open_ended(self) -> bool:
        """Whether "or more" comes next, and is not the start of "or more than 5"."""
        sentence, start = self.sentence, self.sentence.at
        found = sentence.take(_AFTER_NUMBER) and sentence.peek() != "than" and sentence.number() is None
        sentence.at = start
        return bool(found)

    def _guarded(self, start: int, feature: Feature, relation: str, number: Any) -> Formula:
        """A comparison. Named values can be compared too, if they are all numbers."""
        try:
            if not feature.numeric and _all_numbers(feature):
                return feature.is_(*(each for each in feature.values if _TESTS[relation](float(each), number)))
            return getattr(feature, relation)(number)
        except AdviseeError as error:
            raise self.sentence.placed(error, start, self.sentence.at) from None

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
