"""The literals of a policy's rule, as conditions on declared names. What fits none is refused, never dropped."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Generic, cast

from ...kb.errors import AdviseeError, LimitExceeded, NotUnderstood
from ...kb.logic.expressions import INTERNAL, MEMBER, Operator, leaves, operator_of
from ...kb.logic.predicates import ANYTHING, GAP, is_now, kind_named, noun_of, owned_noun, parts_of
from ...kb.logic.ranges import Range
from ...kb.logic.rules import DIFFERENCE, Compound, Conjunction, Literal, Rule, Term, Variable, show
from ...kb.logic.units import DATE, TEXT, Number, is_calendar
from ...kb.revision.naming import unknown
from ..declared_amounts import in_unit_of
from ..lexicon.entries import entry
from ..meaning.meanings import is_range
from ..write.phrasing import listed
from .factoring import factored
from .linear import Sums
from .scanning import Names
from .shorthand import CASES
from .stand_ins import Reworded, StandIn
from .subjects import Built, Subject, Target

MAX_COUNTED = 10

_COUNTING = frozenset(("_", "#", "have", "exist", "number", "of", "amount", "date", "status"))
"""What may stand around a subject's stand-in in the name of a quantity: "has 3 children", "the number of children"."""
_SIGNS = {"positive": Range.of(">", 0), "negative": Range.of("<", 0)}


class Conditions(Generic[Built]):
    def __init__(self, said: Reworded[Built], target: Target[Built], members: Sequence[Rule]) -> None:
        self._said, self._target, self._members = said, target, members
        self._cases: set[Term] = set()
        """What the conclusion calls the case, besides the usual nouns."""

    def choice(self, branches: Iterable[Conjunction], given: Sequence[Built] = ()) -> Built:
        lowered = [(*given, *(part for literal in each for part in self._parts(literal))) for each in branches]
        return factored(lowered, self._target)

    def described(self, term: Term, is_concluded: bool = False) -> list[Built]:
        """The term must be the case. Gives what its adjectives say: "the self-employed applicant"."""
        name = term.noun if type(term) is Variable else term
        if type(name) is not str:
            raise self._unknown(noun_of(term) or show(term))
        *adjectives, noun = name.split()
        if self._stand_in(noun):
            adjectives.append(noun)
        elif noun not in CASES and term not in self._cases:
            is_noun = entry(noun).is_noun and not entry(noun).is_adjective
            if not (is_concluded and is_noun and type(term) is str):
                raise self._unknown(name)
            self._cases.add(term)
        return [self._value(each, None) for each in adjectives]

    def _parts(self, literal: Literal) -> list[Built]:
        if literal.test is not None:
            return self._tested(literal)
        is_case = kind_named(literal) in CASES and show(literal.arguments[0]) in ("someone", "something")
        if literal.predicate == ANYTHING or is_case or (is_range(literal) and kind_named(literal)):
            return self.described(literal.arguments[0])
        claim, given = self._claim(literal)
        return [*given, claim if literal.positive else self._target.denied(claim)]

    def _claim(self, literal: Literal) -> tuple[Built, list[Built]]:
        """What the literal says or denies, and what it takes for granted."""
        name, terms = parts_of(literal.predicate), literal.arguments
        if name is None and not terms:
            return self._target.all([self._value(each, None) for each in literal.predicate.split("_")]), []
        if literal.predicate in INTERNAL:
            raise NotUnderstood("This would give a number a value, and I can only compare it.", self._target.example)
        if name is None:
            raise self._unknown(literal.predicate)
        if name.verb in self._said.verbs:
            raise NotUnderstood("The class belongs in the conclusion, not among the conditions.", self._target.example)
        if not name.mode and name.verb == "be" and name.rest and len(terms) == 1:
            subject, given = self._subject_if_any(terms[0])
            said = [each for each in name.rest if each not in CASES] if self._stand_in(name.rest[0]) else []
            if subject and " ".join(name.rest) in _SIGNS:
                return self._target.within(subject, _SIGNS[name.rest[0]]), given
            return self._target.all([self._value(each, subject) for each in said or [" ".join(name.rest)]]), given
        if not name.mode and name.verb == "have" and name.rest == (GAP,):
            owner, thing = terms
            held = self._stand_in(thing.name if type(thing) is Variable else noun_of(thing))
            if held and held.values:
                return self._target.all(self.described(thing)), self.described(owner)
            if (subject := self._named(noun_of(thing))) and subject.kind == "amount":  # "Has no children"
                return self._target.within(subject, Range.of(">", 0)), self.described(owner)
        things = [each.name if type(each) is Variable else noun_of(each) for each in terms]
        for subject in filter(None, map(self._named, things)):
            raise self._no_value(subject, "" if name.verb in ("have", "exist") else self._as_typed(name.verb))
        if name.verb == "have":
            things = [each for each in things if each not in CASES] or [f"has a {things[-1]}"]
        raise self._unknown(next((each for each in things if each and each not in CASES), name.verb))

    def _tested(self, literal: Literal) -> list[Built]:
        allowed, terms = literal.range, literal.quantities
        if operator_of(terms[0]) is Operator.COUNT and type(terms[0]) is Compound:
            return [self._counted(terms[0].arguments[0], allowed)]
        if literal.predicate == DIFFERENCE or operator_of(terms[0]):
            given = [part for term in terms for leaf in leaves(term) for part in self._subject_if_any(leaf)[1]]
            return [*given, self._compared(literal)]
        subject, given = self._subject_if_any(terms[0])
        if subject is None:
            raise self._unknown(noun_of(terms[0]), f"a {self._target.noun}")
        if self._stand_in(allowed.unit.removesuffix("s")) and allowed.unit != TEXT:
            raise NotUnderstood("A name stands where a unit would.", 'Put "and" or "or" between the conditions.')
        if allowed.unit == TEXT:
            named = self._target.any([self._value(each, subject) for each in allowed.thresholds])
            return [*given, named if allowed.has(allowed.thresholds[0]) else self._target.denied(named)]
        return [*given, self._within(subject, allowed, self._stand_in(show(terms[0])))]

    def _within(self, subject: Subject, allowed: Range, stand_in: StandIn[Built] | None) -> Built:
        """Where a value may be missing, "not over 3" takes that in, and "at most 3" does not."""
        stated, others = stand_in.stated if stand_in and stand_in.stated else self._said.stated, allowed.complement()
        is_denied = self._target.may_be_missing(subject) and others in stated and allowed not in stated
        if (subject.kind == "date") != is_calendar(allowed.unit) or (subject.kind == "date" and allowed.unit != DATE):
            raise self._no_value(subject, "")
        try:
            found = self._target.within(subject, others if is_denied else allowed)
        except AdviseeError as error:
            raise self._said.sentence.placed(error, stand_in.start, stand_in.end) if stand_in else error from None
        return self._target.denied(found) if is_denied else found

    def _compared(self, literal: Literal) -> Built:
        allowed, first = literal.range, literal.arguments[0]
        subjects = [self._subject(leaf) for term in literal.quantities for leaf in leaves(term)]
        same = Range.of("=", 0)
        if [each.kind for each in subjects] == ["status"] * 2 and allowed in (same, same.complement()):
            alike = self._target.alike(*subjects)
            return alike if allowed == same else self._target.denied(alike)
        sums = Sums(subjects, self._subject)
        total, allowed = sums.of(first), sums.in_unit(allowed)
        if literal.predicate == DIFFERENCE:
            total = total.plus(sums.of(literal.arguments[1]), -cast("Number", literal.arguments[2]))
        if operator_of(first) is Operator.WITHIN:
            allowed = allowed.intersection(Range.of(">=", 0))
            allowed = allowed.union(allowed.reflected())
        allowed = allowed.scaled(1, -total.constant)
        if not total.weights:
            raise NotUnderstood("This compares a number with itself.", "Name two different ones.")
        if len(total.weights) > 1:
            return self._target.summed(total.weights, allowed)
        ((subject, weight),) = total.weights.items()
        allowed = (allowed if weight > 0 else allowed.reflected()).scaled(1 / abs(weight))
        return self._target.within(subject, in_unit_of(subject.name, allowed))

    def _counted(self, group: Term, allowed: Range) -> Built:
        """ "At least two of these", by the sets of members that must hold or must fail."""
        bodies: dict[Term, list[Conjunction]] = {}
        for rule in self._members:
            if rule.head.predicate == MEMBER and rule.head.arguments[0] == group:
                bodies.setdefault(rule.head.arguments[1], []).append(rule.body)
        if not bodies or any(type(each) is Variable for each in bodies):
            raise NotUnderstood("I have only one case to count.", self._target.example)
        if len(bodies) > MAX_COUNTED:
            raise LimitExceeded(f"I can count {MAX_COUNTED} conditions at most here.", "Split the list.")
        target, parts = self._target, list(map(self.choice, bodies.values()))

        def at_least(count: int) -> Built:
            return target.any([target.all(each) for each in combinations(parts, count)])

        fits = [False, *map(allowed.has, range(len(parts) + 1)), False]
        turns = [count for count in range(len(parts) + 2) if fits[count] != fits[count + 1]]
        runs = zip(turns[::2], turns[1::2], strict=True)
        bounds = (
            ([at_least(low)] if low > 0 else []) + ([target.denied(at_least(high))] if high <= len(parts) else [])
            for low, high in runs
        )
        return target.any([target.all(each) for each in bounds])

    # Names

    def _stand_in(self, text: str) -> StandIn[Built] | None:
        found = (self._said.stand_ins.get(word) for word in reversed(re.findall(r"[a-z]+", text)))
        return next(filter(None, found), None)

    def _named(self, noun: str) -> Subject | None:
        """By its stand-in, or by a noun that the reader supplies, such as the age in "who is under 25"."""
        others = [word for word in re.findall(r"[^\s+]+", noun) if word not in _COUNTING]
        stand_in = self._said.stand_ins.get(others[0]) if len(others) == 1 else None
        if stand_in:
            return None if stand_in.values else stand_in.subject
        names = self._target.names
        found = () if noun in CASES else names.names.get(Names.key(noun), ())
        return names.subjects[found[0]] if len(found) == 1 else None

    def _subject_if_any(self, term: Term) -> tuple[Subject | None, list[Built]]:
        """None for the case itself. Also gives what the adjectives of its owner say."""
        if type(term) is Compound:
            subject = self._named(noun := owned_noun(term) or term.functor)
            owner = self._named(noun_of(term.arguments[0])) if term.arguments else None
            if owner and owned_noun(term) and owned_noun(term) not in self._said.sentence.keys and not subject:
                return self._subject_if_any(term.arguments[0])  # "The term is longer" is about the term's length.
            if owner and not subject:
                raise self._no_value(owner, "")
            if subject is None:
                raise self._unknown(" ".join(re.findall(r"[^\s_#+]+", noun)), f"a {self._target.noun}")
            return subject, [part for each in term.arguments for part in self.described(each)]
        if is_now(term):
            raise NotUnderstood("There is no present day or time here.", self._target.example)
        if type(term) is str and (subject := self._named(term)):
            return subject, []
        return None, self.described(term)

    def _subject(self, term: Term) -> Subject:
        if (subject := self._subject_if_any(term)[0]) is None:
            raise self._unknown(show(term), f"a {self._target.noun}")
        return subject

    def _value(self, word: str, subject: Subject | None) -> Built:
        stand_in = self._said.stand_ins.get(word)
        if stand_in and stand_in.made is not None and subject is None:
            return stand_in.made
        # In "the city and the birthplace are Rome" a value is said of both.
        is_shared = subject and stand_in and all(each in subject.values.names for each in stand_in.values)
        if stand_in and stand_in.values and (subject is None or is_shared or stand_in.subject is None):
            try:
                owner = subject if is_shared else stand_in.subject
                return self._target.any([self._target.word(owner, each) for each in stand_in.values])
            except AdviseeError as error:
                raise self._said.sentence.placed(error, stand_in.start, stand_in.end) from None
        raise self._no_value(subject, word) if subject else self._unknown(word)

    # Refusals

    def _as_typed(self, lemma: str) -> str:
        return next((key for key in self._said.sentence.keys if lemma in (key, entry(key).verb)), lemma)

    def _no_value(self, subject: Subject, word: str) -> AdviseeError:
        if subject.kind == "status" and word:
            error = unknown(self._said.typed(word), f"a value of the {subject.name}", subject.values.names)
        elif subject.kind == "status":
            error = NotUnderstood(
                f"Say what the {subject.name} is.", f"It can be {listed([*subject.values.names], 'or', 12)}."
            )
        elif subject.kind == "date":
            error = NotUnderstood(f"The {subject.name} is a date.", 'Write it in full, as in "before 1 March 2024".')
        else:
            error = self._target.no_number(subject, self._said.typed(word))
        return self._pointing(error, word)

    def _unknown(self, name: str, what: str = "") -> AdviseeError:
        stand_in, names = self._stand_in(name), self._target.names
        if stand_in and stand_in.subject and not stand_in.values and (subject := self._named(name)):
            error = NotUnderstood(f"The {subject.name} needs a value.", f'Write "the {subject.name} is …".')
            return self._said.sentence.placed(error, stand_in.start, stand_in.end)
        known = [*names.subjects] if what else [*names.everything, *(["class"] if names.classes else [])]
        typed = self._as_typed(self._said.typed(name))
        return self._pointing(self._target.unknown(typed, what, known), typed)

    def _pointing(self, error: AdviseeError, typed: str) -> AdviseeError:
        sentence, keys = self._said.sentence, self._said.typed(typed).casefold().split()
        if keys and keys[0] in sentence.keys:
            return sentence.placed(error, start := sentence.keys.index(keys[0]), start + len(keys))
        error.place = self._said.place(None)
        return error
