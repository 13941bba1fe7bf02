"""The facts of one situation, as the user stated them."""

from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ...kb.errors import AdviseeError, Contradiction, NotUnderstood, Place, on_line
from ...kb.logic.context import Context
from ...kb.logic.predicates import MAY, mode_of, opposite
from ...kb.logic.rules import MEASURE, Literal, Term, variables
from ..lexicon.tokens import sentences, tidy
from ..meaning.definitions import by_a_wider_lack
from ..meaning.implications import comparable, implied
from ..meaning.meanings import Facts, Hints
from ..meaning.reader import read_sentence
from ..meaning.scope import Use
from ..meaning.usage import Usage
from ..write.phrasing import sentence
from ..write.speaker import Speaker
from ..write.writer import write_facts
from .blocks import without_comment
from .content_words import words_of
from .indefinites import Told, denied_of_all, is_counterexample, kept_apart, told_after, told_by
from .superseding import supersedes
from .unnamed import in_other_words, of_each

_Index = dict[tuple[Term, ...], tuple[Literal, ...]]
"""Facts by the arguments that they have, or that something which they imply has."""


@dataclass(frozen=True)
class Situation:
    statements: tuple[Facts, ...] = ()

    @cached_property
    def literals(self) -> list[Literal]:
        return list(dict.fromkeys(literal for each in self.statements for literal in each.literals))

    @cached_property
    def implied(self) -> list[Literal]:
        own = (each for one in self.statements for each in (*one.implied, *in_other_words(one.members, one.literals)))
        return [*own, *self._instances]

    @cached_property
    def _instances(self) -> dict[Literal, Literal]:
        """What a fact about everyone says of each, with that fact."""
        counted = [each for each in self.statements if each.members]
        if not counted:
            return {}
        known = dict.fromkeys(lit for each in self.statements for lit in (*each.literals, *each.implied))
        return {each: fact for one in counted for fact in one.literals for each in of_each(one.members, fact, known)}

    @cached_property
    def usage(self) -> Usage:
        return {key: value for each in reversed(self.statements) for key, value in each.usage.items()}

    @cached_property
    def names(self) -> Usage:
        return _names(self.usage)

    @cached_property
    def predicates(self) -> set[str]:
        return {each.predicate for each in self.literals}

    @cached_property
    def words(self) -> set[str]:
        return set().union(*map(words_of, self.literals))

    def __contains__(self, literal: Literal) -> bool:
        return literal in self._about.get(literal.arguments, ())

    @cached_property
    def _about(self) -> _Index:
        return _indexed({}, self.literals)

    def contradicted_by(self, literal: Literal) -> Iterator[Literal]:
        yield from (each for each in self._near(literal) if contradicts(literal, each))
        yield from (each for each, place in self._denials if is_counterexample(literal, each, place, self))

    @cached_property
    def _denials(self) -> list[tuple[Literal, int]]:
        return [each for one in self.statements for each in denied_of_all(one)]

    @property
    def denies_of_all(self) -> bool:
        return bool(self._denials)

    def denials_of(self, sought: Iterable[Literal]) -> Iterator[Literal]:
        """What "nobody is home" says of Tom, where a rule or a question asks about him."""
        for literal in (each.atom for each in sought if not (each.test or variables(each.arguments))):
            if any(is_counterexample(literal, denial, place, self) for denial, place in self._denials):
                yield -literal

    @cached_property
    def _told(self) -> dict[str, Told]:
        return told_by(self.statements)

    def _near(self, literal: Literal) -> Iterable[Literal]:
        """The facts that could contradict this one or give it another value."""
        return dict.fromkeys(each for key in _subjects(literal) for each in self._about.get(key, ()))

    def adding(self, facts: Facts, replacing: bool = False) -> "Situation":
        """With `replacing`, new facts take the place of those that they contradict or give another value."""
        if any(each.is_confused for each in told_after(facts, self._told).values()):
            *earlier, _ = kept_apart((*self.statements, facts))
            if tuple(earlier) != self.statements:
                return Situation(tuple(earlier)).adding(facts, replacing)
        for one in facts.literals:
            if any(contradicts(one, other) for other in facts.literals):
                raise Contradiction("This sentence contradicts itself.", "Keep one of the two facts.")
        old = [each for literal in facts.literals for each in self.contradicted_by(literal)]
        for denial, place in denied_of_all(facts):
            old += (each for each in self.literals if is_counterexample(each, denial, place, self))
        if any(each.members for each in (*self.statements, facts)):
            old += self._at_odds_with_everyone(facts)
        if old and not replacing:
            said = Speaker(self.usage, replying=True).clause(old[0])
            raise Contradiction(
                f"That contradicts what you told me: {said}.",
                'To replace it, begin with "Actually,". Or say "New situation."',
            )
        old += [each for new in facts.literals for each in self._near(new) if replacing and _same_quantity(each, new)]
        usage = ChainMap(facts.usage, self.usage)
        for new in facts.literals if replacing else ():  # Who moves from Paris to Lyon is still in France.
            old += [each for each in self.literals if supersedes(new, each, usage)][-1:]
        old += [each for each in facts.literals if each in self]
        return self.without(old)._extended(facts)

    def _at_odds_with_everyone(self, facts: Facts) -> Iterator[Literal]:
        """The older of "everyone is asleep" and "Al is not asleep"."""
        after = Situation((*self.statements, facts))
        for instance, general in after._instances.items():
            for denial in after.contradicted_by(instance):
                yield denial if general in facts.literals else general

    def _extended(self, facts: Facts) -> "Situation":
        """With facts that are all new. What is known is carried over, not worked out again."""
        after, new = Situation((*self.statements, facts)), list(dict.fromkeys(facts.literals))
        vars(after).update(
            literals=self.literals + new,
            usage=facts.usage | self.usage,
            names=self.names | {key: shown for key, shown in _names(facts.usage).items() if key not in self.usage},
            predicates=self.predicates | {each.predicate for each in new},
            words=self.words.union(*map(words_of, new)),
            _denials=[*self._denials, *denied_of_all(facts)],
            _told=self._told | told_after(facts, self._told),
            _about=_indexed(self._about.copy(), new),
        )
        return after

    def without(self, unwanted: Iterable[Literal]) -> "Situation":
        gone = set(unwanted)
        if not gone:
            return self
        kept = (
            replace(each, literals=tuple(lit for lit in each.literals if lit not in gone))
            if gone.intersection(each.literals)
            else each
            for each in self.statements
        )
        return Situation(tuple(each for each in kept if each.literals))

    def sentences(self) -> list[str]:
        """The facts in English that can be read back."""
        return [text for each in self.statements for text in saved_form(each)]


def _names(usage: Usage) -> Usage:
    return {key: shown for key, shown in usage.items() if shown.lower() == key != shown}


def _subjects(literal: Literal) -> Iterable[tuple[Term, ...]]:
    return dict.fromkeys(each.arguments for each in (literal, *implied(literal), *_wider_lacks(literal)))


def _wider_lacks(literal: Literal) -> list[Literal]:
    """Who has no licence has no valid one."""
    return [each for rule in by_a_wider_lack(-literal) for each in rule.body]


def _indexed(index: _Index, literals: Iterable[Literal]) -> _Index:
    added = defaultdict(list)
    for literal in literals:
        for key in _subjects(literal):
            added[key].append(literal)
    index.update({key: (*index.get(key, ()), *found) for key, found in added.items()})
    return index


def saved_form(facts: Facts) -> list[str]:
    written = [
        sentence(clause) if " " in clause.removeprefix("not ") else clause + "."
        for clause in write_facts(facts.literals, facts.usage)
    ]
    try:
        read = [read_facts(text) for text in written]
        if {*facts.literals} == {lit for each in read for lit in each.literals} and {*facts.implied} <= {
            lit for each in read for lit in each.implied
        }:
            return written
        return [facts.typed] if facts.typed and read_facts(facts.typed).literals == facts.literals else written
    except AdviseeError:
        return [facts.typed] if facts.typed else written


def contradicts(one: Literal, other: Literal) -> bool:
    if one.predicate == MEASURE == other.predicate:
        ours, theirs = (one, *implied(one)), (other, *implied(other))
        return any(
            _same_quantity(a, b) and a.range.decides(b.range) is False
            for a in ours
            for b in theirs
            if a is one or b is other
        )
    if one.positive == other.positive:
        theirs = (other, *implied(other))
        return one.positive and any(-each in theirs for each in (one, *implied(one)) if not each.test)
    positive, negative = (one, other) if one.positive else (other, one)
    if negative in _wider_lacks(positive):
        return True
    return any(
        negative in (-each, opposite(each) if mode_of(each) == MAY else None) for each in (positive, *implied(positive))
    )


def _same_quantity(one: Literal, other: Literal) -> bool:
    return (
        one.predicate == MEASURE == other.predicate
        and one.arguments == other.arguments
        and comparable(one.range, other.range)
    )


def read_facts(text: str, hints: Hints | None = None) -> Facts:
    found = read_sentence(text, (hints or Hints())._replace(use=Use.FACT))
    if not isinstance(found, Facts):
        raise NotUnderstood("This is not a fact.", 'State it like "My boss is calling."', Place(text, 1, len(text)))
    return found


def read_situation(text: str, file: str | None = None) -> Situation:
    """Facts, separated by full stops, semicolons or lines."""
    statements, hints = [], Hints()
    for number, line in enumerate(text.split("\n"), 1):
        for part in without_comment(tidy(line)).split(";"):
            for each in sentences(part.strip()):
                try:
                    statements.append(read_facts(each, hints))
                except AdviseeError:
                    if file is None:
                        raise
                    with on_line(line, number, file):
                        raise
                hints = Hints(recent=statements[-1].topics)
    return Situation(kept_apart(statements))


def read_context(text: str, file: str | None = None) -> Context:
    situation = read_situation(text, file)
    stated = set(situation.literals)
    try:
        return Context([*situation.literals, *(each for each in situation.implied if -each not in stated)])
    except Contradiction as error:
        said = Speaker(situation.usage).clause(error.literal) if error.literal else ""
        raise Contradiction(f'"{sentence(said)}" contradicts another of the facts.', "Keep one of them.") from None
