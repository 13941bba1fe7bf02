"""What follows a verb, turned into pieces one by one. Each item of a list goes on with all the parts after it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ...kb.logic.ranges import Range
from ..lexicon.amounts import Amount, Comparison
from ..lexicon.entries import entry, words
from ..lexicon.times import When
from ..parse.syntax import Joined, Noun, Part, Verb, first, objects
from .ambient import EXPLETIVE
from .atoms import MAY, YOU
from .attachment import arranged
from .branches import Formula, Implausible, any_of
from .coordination import joined, sharing_words
from .nouns import Setting, quantifier
from .pieces import Compared, Frame, Measured, Piece, Subject, Thing
from .scope import Use
from .verbs import lemma_of, main_verb

if TYPE_CHECKING:
    from .clauses import Clauses


@dataclass(frozen=True)
class Complements:
    clauses: "Clauses"
    subject: Subject
    verb: str
    finish: Callable[[list[Piece], Frame], Formula]
    parts: Sequence[Part | Joined]
    """Those still to be read."""
    done: Sequence[Piece] = ()

    def read(self, frame: Frame) -> Formula:
        if not self.parts:
            return self.finish(self._with_gap(), frame)
        part, scope = self.parts[0], self.clauses.scope
        if isinstance(part, Joined):
            if first(part).kind == "time" and part.links and frame.main and frame.use is Use.CONCLUSION:
                scope.settings.append(any_of(self.clauses.occasion(each, frame) for each in part.items))
                return self._then(frame)
            return joined(scope, part, frame, lambda item, inner: self._then(inner, instead=[item]))
        if part.kind == "object":
            return self._objects(part.content, frame)
        if part.kind == "during":
            return self.clauses.qualified(self.clauses.occasion(part, frame), self._then(frame), frame)
        if part.kind == "phrase":
            return self._phrase(part, frame)
        if part.kind == "comparison":
            return joined(scope, part.content, frame, lambda noun, inner: self._comparison(part, noun, inner))
        if part.kind == "infinitive":
            return self._infinitive(part, frame)
        assert part.word
        if isinstance(value := part.word.value, Amount) and frame.mode and part.key.startswith("within "):
            limit = Range.of("=", value.range.thresholds[-1], value.range.unit)
            return self._then(frame, "within", Measured(value._replace(range=limit), part.word))
        if isinstance(value, When) and value.range and frame.perfect and frame.negated and part.key.startswith("by "):
            # "Has not come by noon" cannot be known until noon has passed.
            return self._then(frame, value._replace(range=value.range.complement()))
        if isinstance(value, Amount | When):
            return self._then(frame, value if isinstance(value, When) else Measured(value, part.word))
        if part.word.text != part.key and part.word.start and self.verb == "be" and not self.done:
            scope.usage.setdefault(f"_ be {part.key}", part.word.text)
        return self._then(frame, part.key)

    def _then(self, frame: Frame, *pieces: Piece, instead: Sequence[Part | Joined] = ()) -> Formula:
        return replace(self, parts=[*instead, *self.parts[1:]], done=[*self.done, *pieces]).read(frame)

    def _phrase(self, part: Part, frame: Frame) -> Formula:
        if isinstance(part.content, Part) and part.content.word:  # "as read", "to low"
            self.clauses.scope.usage.setdefault(part.content.key, part.content.word.text)
            return self._then(frame, part.key, Thing(part.content.key))
        if not objects(part):
            return self._then(frame, part.key, instead=[part.content])
        if part.key != "without" or not (frame.main and frame.mode):
            return self._then(frame, part.key, instead=[Part("object", None, part.content)])
        # "Nobody may enter without a badge" is about those who have no badge.
        things = (piece.term for piece in self.done if isinstance(piece, Thing))
        holder = self.subject if self.subject != YOU else next(things, EXPLETIVE)
        verb = Verb(None, "", (Part("object", None, part.content),)) if holder == EXPLETIVE else having(part)
        lacks = self.clauses.predicate(
            holder, verb, Frame(Use.FACT if frame.use is Use.QUESTION else Use.CONDITION, negated=True)
        )
        return self.clauses.qualified(lacks, self._then(frame), frame)

    def _infinitive(self, part: Part, frame: Frame) -> Formula:
        verb = main_verb(part.content)
        if verb is not part.content:
            return self._then(frame, "to be", *[verb.word.key] if verb.word else [], instead=verb.parts)
        name = lemma_of(verb)
        if not verb.parts and not verb.negation and entry(name).is_noun:  # "To work" is the same either way.
            return self._then(frame, "to", Thing(name))
        return self._then(frame, f"{'not ' * bool(verb.negation)}to {name}", instead=arranged(name, verb.parts, False))

    def _comparison(self, part: Part, noun: Noun, frame: Frame) -> Formula:
        assert part.word and isinstance(part.word.value, Comparison)
        definite = not quantifier(noun) and (noun.determiner or noun.owner or noun.of)
        if part.key in words("prepositions") and not definite:  # "Under review" compares nothing.
            return self._then(frame, part.key, instead=[Part("object", None, Joined((noun,)))])
        term, _ = self.clauses.nouns.term(noun, Setting(frame.use, "than", frame.positive))
        return self._then(frame, Compared(part.word.value, term, part.key))

    def _objects(self, nouns: Joined, frame: Frame) -> Formula:
        clauses, before, nouns = self.clauses, self.done[-1] if self.done else None, sharing_words(nouns)
        particle = len(self.done) == 1 and before in words("particles")
        phrasal = particle and (before not in ("on", "in") or self.verb in words("phrasal verbs"))
        existential = self.verb in words("verbs of having") and not self.done and not frame.mode
        subject = None if isinstance(self.subject, Measured) else self.subject
        position = before if isinstance(before, str) and not phrasal else "object"
        setting = Setting(frame.use, position, frame.positive, frame.mode, existential, subject, main=frame.main)
        general = all(quantifier(noun) in ("plural", "every", "any") for noun in nouns.items) and not existential
        if nouns.links and general and frame.use is Use.CONCLUSION:
            denied = frame.negated or nouns.links[-1].key == "nor"
            if nouns.links[-1].key == "and" or denied or frame.mode == MAY:
                return self._then(frame._replace(negated=denied), Thing(clauses.nouns.variable(nouns, setting)))

        def one(noun: Noun, inner: Frame) -> Formula:
            if counted := clauses.nouns.counted(noun):
                return self._then(inner, counted)
            inner = inner.denied(quantifier(noun) == "no")
            term, about = clauses.nouns.term(noun, setting._replace(positive=inner.positive))
            return clauses.qualified(about, self._then(inner, Thing(term)), inner)

        return joined(clauses.scope, nouns, frame, one)

    def _with_gap(self) -> list[Piece]:
        """Put the noun of "emails that I have read" or of "whom should you call" in its place."""
        pieces, gap, self.clauses.gap = list(self.done), self.clauses.gap, None
        if gap is not None:
            stranded = pieces and pieces[-1] in words("prepositions")
            if self.verb == "be" and pieces and not stranded and self.clauses.restricting:
                raise Implausible(None)
            pieces.insert(
                len(pieces) if stranded else int(bool(pieces) and pieces[0] in words("particles")), Thing(gap)
            )
        return pieces


def having(phrase: Part) -> Verb:
    """ "With a badge" as "has a badge"."""
    assert phrase.word
    return Verb(phrase.word._replace(key="have"), "BASE", (Part("object", None, phrase.content),))
