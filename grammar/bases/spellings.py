"""The names of a base, ready to be found and spelled."""

from functools import cached_property, lru_cache

from ...kb.logic.spelling import TRUTHS
from ...kb.revision.features import MISSING_VALUE, Feature, Vocabulary, unknown
from ..declared.scanning import LineCursor, Names
from ..declared.subjects import DeclaredNames, Subject

_NO_NUMBER = Names((MISSING_VALUE, "empty", "unknown"))


class Lexicon:
    """The class is one more feature here."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.label = Feature.of("class", vocabulary.classes or ["unknown"])
        self.features = Names(feature.name for feature in vocabulary.features)
        self.values = {feature: Names(feature.values) for feature in (*vocabulary.features, self.label)}

    @cached_property
    def declared(self) -> DeclaredNames:
        subjects = [
            Subject(each.name, "date" if each.dated else "amount", _NO_NUMBER)
            if each.numeric
            else Subject(each.name, "status", self.values[each], _yes(each))
            for each in self.vocabulary.features
        ]
        return DeclaredNames(subjects, self.vocabulary.classes)


lexicon_of = lru_cache(maxsize=16)(Lexicon)


def feature_named(typed: str, vocabulary: Vocabulary) -> str:
    """The declared name for one that may be in quotes, or spelled loosely."""
    features, sentence = lexicon_of(vocabulary).features, LineCursor(typed)
    name = typed if typed in features.names else sentence.name(features)
    if not name or not (sentence.done or name == typed):
        raise unknown(typed, "a feature", features.names)
    return name


def _yes(feature: Feature) -> str | None:
    """The value that means yes, if the feature is only ever yes, no or missing."""
    truths = [TRUTHS.get(value.casefold()) for value in feature.values if value != MISSING_VALUE]
    if truths not in ([True, False], [False, True]):
        return None
    return next(value for value in feature.values if TRUTHS.get(value.casefold()))
