"""The conditions of a sentence, as those of a question about a model."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from fractions import Fraction

from ...kb.errors import AdviseeError, NotUnderstood
from ...kb.logic.ranges import Range
from ..declared.scanning import Names
from ..declared.subjects import DeclaredNames, Subject, Target
from ..declared_amounts import in_unit_of, stretches, unit_in, unknown_unit
from ..write.phrasing import listed
from .condition_words import negated
from .questions import Both, Condition, Either, ModelComparison, ModelWord, joined


class ConditionTarget(Target[Condition]):
    noun = "variable"

    def __init__(self, variables: Iterable[str], words: Iterable[str], predicates: Iterable[str]) -> None:
        """Any of the `words` may be said of any variable here. The domain knows which fit."""
        said = Names(words)
        self.names = DeclaredNames(
            [Subject(each, "amount", said) for each in variables], free=[*said.names, *predicates]
        )
        self._last = list(self.names.subjects)[-1]
        self.example = f'Ask something like "When is the {self._last} high?", or say "help".'

    def word(self, subject: Subject | None, word: str) -> Condition:
        return ModelWord(subject.name if subject else None, word)

    def within(self, subject: Subject, allowed: Range) -> Condition:
        if allowed.unit and not unit_in(subject.name):
            raise unknown_unit(subject.name, allowed.unit)
        if (other := allowed.complement()).point is not None:
            return negated(self.within(subject, other))
        found = stretches(in_unit_of(subject.name, allowed))
        return self.any([self.all([ModelComparison(subject.name, *bound) for bound in each]) for each in found])

    def summed(self, weights: Mapping[Subject, Fraction], allowed: Range) -> Condition:
        (first, weight), (second, other), *more = weights.items()
        if more or weight != -other or set(allowed.thresholds) != {0}:
            remedy = f'Compare one with another as they stand, as in "the {first.name} is above the {second.name}".'
            raise NotUnderstood("I can prove nothing about a sum or a multiple of a model's variables.", remedy)
        found = stretches(allowed if weight > 0 else allowed.reflected())
        return self.any([ModelComparison(first.name, relation, second.name) for ((relation, _),) in found])

    def all(self, parts: Sequence[Condition]) -> Condition:
        return joined(Both, [leaf for each in parts for leaf in (each.parts if isinstance(each, Both) else [each])])

    def any(self, parts: Sequence[Condition]) -> Condition:
        return joined(Either, parts)

    def denied(self, part: Condition) -> Condition:
        return negated(part)

    def unknown(self, name: str, what: str, known: Sequence[str]) -> AdviseeError:
        variables = list(self.names.subjects)
        remedy = self._nearest(name, [*variables, *known]) or f"The variables are {listed(variables, most=12)}."
        return NotUnderstood(f'I do not understand "{name}" here.', remedy)

    def no_number(self, subject: Subject, word: str) -> AdviseeError:
        if not word:
            return NotUnderstood(f"The {subject.name} is no date or time.", 'Give a number, as in "at least 0.5".')
        define = f'Give a number, or define it first, as in: "{word}" means the {subject.name} is high.'
        return NotUnderstood(
            f'I do not understand "{word}" here.', self._nearest(word, self.names.free.names) or define
        )

    @staticmethod
    def _nearest(name: str, known: Iterable[str]) -> str:
        names = {Names.key(each): each for each in known}
        return "".join(f'Did you mean "{names[each]}"?' for each in get_close_matches(Names.key(name), names, 1, 0.75))
