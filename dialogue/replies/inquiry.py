"""Answering a question from the grounded model."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from ...grammar.files.document import Document
from ...grammar.files.english_wording import opposites
from ...grammar.files.situation import Situation
from ...grammar.files.unnamed import unnamed_members
from ...grammar.lexicon.entries import entry, lemma, words
from ...grammar.meaning import definitions, implications
from ...grammar.meaning.meanings import Facts, Question
from ...kb.common_sense import contraries, generalisations
from ...kb.engine.debate import Debate
from ...kb.engine.inference_graph import InferenceGraph
from ...kb.engine.topics import Topic, TopicIndex, topics
from ...kb.logic.context import Context
from ...kb.logic.expressions import ADJUSTMENT, INTERNAL, operator_of, valued
from ...kb.logic.matching import substituted
from ...kb.logic.predicates import (
    AMOUNT,
    ANYTHING,
    KNOWN,
    MAY,
    MUST,
    OTHER,
    SHOULD,
    in_mode,
    is_now,
    kind_named,
    mode_of,
    noun_of,
    opposite,
    parts_of,
    timed,
)
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Conjunction, Literal, Rule, Term, Variable, conditions_of, measure, subterms, variables
from ...kb.logic.units import TEXT
from .asked_forms import AskedForms

NOTHING_ASKED = Question((), ())
_FEW_RULES = 200


class Inquiry:
    """One question, or none, put to one version of a policy in one situation."""

    def __init__(self, document: Document, situation: Situation, question: Question = NOTHING_ASKED) -> None:
        self.document, self.question, self.actual = document, question, situation
        self.speaker = document.wording.speaker(situation.usage, question.usage)
        forms = self._forms = AskedForms(document, situation, question)
        yes, no = (
            [tuple(map(forms.nearest, branch)) for branch in branches] for branches in (question.yes, question.no)
        )
        self.situation = situation
        if forms.supposed:
            supposed = Facts(tuple(dict.fromkeys(forms.supposed)), usage=question.usage)
            self.situation = situation.adding(supposed, replacing=True)
        terms = subterms(term for branch in yes for literal in branch for term in literal.arguments)
        mentioned = [
            Literal(AMOUNT if type(term) is Range else ANYTHING, (term,)) for term in terms if not variables([term])
        ]
        given = [*self.situation.implied, *question.implied, *mentioned]
        if self.situation.denies_of_all:
            sought = (*(each for branch in yes for each in branch), *conditions_of(document.policy.rules))
            given += self.situation.denials_of(sought)
        self.policy, self.context, rewrite = document.wording.stage(
            document.policy,
            self.situation.literals,
            given,
            [each for branch in (*yes, self._about_quantity()) for each in branch],
            question.members,
        )
        if question.members or any(map(operator_of, self._asked_terms(yes))):
            named = {term for each in map(rewrite, self.situation.literals) for term in subterms(each.arguments)}
            told = dict.fromkeys(
                each for each in self.context.literals if each.test or named.issuperset(each.arguments)
            )
            members = [*question.members, *unnamed_members(question.members, told)]
            self.policy = document.wording.asking(
                self.policy,
                [*members, *(Rule("", each, Literal("")) for each in (*yes, self._about_quantity()))],
            )
        self.quantity = None if question.quantity is None else rewrite(Literal("", (question.quantity,))).arguments[0]
        self.facts = [*map(rewrite, self.situation.literals)]
        self.granted = [
            each for each in map(rewrite, given) if each in self.context.literals and each not in self.facts
        ]
        """What the situation and the question take for granted."""
        self._given = [*map(rewrite, (*given, *document.wording.given))]
        self.yes, self.no = ([tuple(map(rewrite, branch)) for branch in branches] for branches in (yes, no))
        self._add_event_times()

    def _asked_terms(self, branches: Sequence[Conjunction]) -> list[Term]:
        return [term for branch in (*branches, self._about_quantity()) for each in branch for term in each.arguments]

    def _about_quantity(self) -> Conjunction:
        return () if self.question.quantity is None else (measure(self.question.quantity, Range.of(">", 0)),)

    def leave_out_what_cannot_apply(self) -> None:
        """For a large policy, when only its conclusions are wanted."""
        if len(self.policy.rules) > _FEW_RULES:
            self.policy = self.policy.part(None, self.context)

    @cached_property
    def debate(self) -> Debate:
        """Of a large policy, only the part that bears on a yes-or-no question."""
        policy = self.policy.part(self._roots()) if self._is_partial else self.policy
        return policy.debate_in(self.context)

    @property
    def _is_partial(self) -> bool:
        return bool(self.yes) and self.quantity is None and len(self.policy.rules) > _FEW_RULES

    def _roots(self) -> Iterator[Literal]:
        """The literals that `verdict` looks for, and the conclusions that count as one of them."""
        asked = [each for branch in (*self.yes, *self.no) for each in branch]
        asked += [part for each in asked for part in implications.components(each.atom) or ()]
        asked += [wider for each in asked if mode_of(each) for wider in generalisations(each, _particles(each))]
        wanted = TopicIndex((topic, True) for each in asked for topic in _loose_topics(each))
        yield from asked
        yield from (
            head for head in self.policy.bearing.heads if any(any(wanted.find(each)) for each in _told_by(head))
        )

    @property
    def is_about_advice(self) -> bool:
        return all(self._forms.is_spoken(each) for branch in self.yes for each in branch)

    @cached_property
    def conclusions(self) -> list[Literal]:
        """What advice concludes, the facts and mere definitions aside."""
        if self._is_partial:
            return Inquiry(self.document, self.situation).conclusions
        heads = dict.fromkeys(rule.head for rule in self.debate.instance.rules if rule.name)
        found = [head for head in heads if self.debate.reached.get(head) is not None and head.predicate not in INTERNAL]
        worked_out = {valued(head) for head in heads}
        values = (
            each
            for each in self.debate.workings.values()
            if each.quantity in worked_out and each.value and noun_of(each.quantity)
        )
        return [*map(self.with_figures, found), *(measure(each.quantity, each.value) for each in values if each.value)]

    def with_figures(self, literal: Literal) -> Literal:
        """ "Charge $4", where the advice is to charge 2% of the amount."""
        workings = self.debate.workings
        figures = {term: workings[term].value for term in literal.arguments if term in workings and not literal.test}
        return substituted(literal, {term: value for term, value in figures.items() if value and operator_of(term)})

    @cached_property
    def sources(self) -> dict[Literal, Literal]:
        """Everything that counts as known, each with the supported literal that it comes from."""
        held = sorted(self.debate.status.holds, key=lambda each: self.debate.instance.numbers.get(each, 0))
        found = {each: each for each in (*self.context, *held)}
        for literal in (*found, *self._given):
            implied = implications.implied_by_conclusion if self.debate.reached.get(literal) else implications.implied
            for each in (literal, *implied(literal), *self._entailed(literal), self.with_figures(literal)):
                if -each not in found:
                    found.setdefault(each, literal)
        return found

    def source_of(self, literal: Literal) -> Literal:
        """What makes it known: that the ink is not black may be because a rule makes it red."""
        if literal in self.sources or not literal.test or literal.range.unit != TEXT:
            return self.sources.get(literal, literal)
        concluded = (each for each, rule in self.debate.reached.items() if rule and each.test and each.positive)
        return next((each for each in concluded if each.arguments == literal.arguments), literal)

    @cached_property
    def verdict(self) -> tuple[bool | None, Conjunction]:
        """The answer, and the ground literals of the question that give it."""
        for answer, branches in ((True, self.yes), (False, self.no))[:: -1 if self.question.is_of_all else 1]:
            if found := next(self.matches(branches), None):
                return answer, found[0]
        excused = [
            tuple(in_mode(each, MUST, False) for each in branch)
            for branch in self.yes
            if all(mode_of(each) == SHOULD for each in branch)
        ]
        if found := next(self.matches(excused), None):
            return False, found[0]
        if len(self.yes) == 1 and not variables(term for each in self.yes[0] for term in each.arguments):
            for literal in self.yes[0]:
                rivals = [
                    each for each in self.debate.instance.opponents(literal) if each in self.sources and each.positive
                ]
                wider = generalisations(literal, _particles(literal)) if mode_of(literal) else ()
                rivals += [opposite(each) for each in wider if opposite(each) in self.sources]
                if rivals and literal.positive:
                    return False, (rivals[0],)
        return None, ()

    def matches(self, branches: Sequence[Conjunction]) -> Iterator[tuple[Conjunction, Term | None]]:
        """The ways in which one of the branches is known, each with the thing that was asked for."""
        asked = self.question.asked
        for branch in branches:
            for body in dict.fromkeys([branch, _in_parts(branch)]):
                is_named = asked and asked in variables(term for each in body for term in each.arguments)
                rule = Rule("", body, Literal("answer", (asked,) if asked and is_named else ()))
                for each in [rule] if rule.is_ground else InferenceGraph([rule]).instances(self.sources):
                    if all(map(self.knows, each.body)):
                        yield each.body, next(iter(each.head.arguments), None)

    def knows(self, literal: Literal) -> bool:
        if literal.test is not None:
            return bool(self.values.decides(literal))
        parts = implications.components(-literal) if not literal.positive else None
        lacks = (each for rule in definitions.by_a_wider_lack(literal) for each in rule.body)
        return literal in self.sources or bool(parts and self.knows(-parts[1])) or any(map(self.knows, lacks))

    @cached_property
    def values(self) -> Context:
        held = [each for each, source in self.sources.items() if each.test and each == source]
        measured = {each.arguments[0] for each in held}
        return implications.with_implied(
            held, (each for each in self.sources if each.test and each.arguments[0] not in measured)
        )

    def _entailed(self, literal: Literal) -> Iterator[Literal]:
        """What has to be done may be done, and what must not be done need not be."""
        if literal.predicate == ADJUSTMENT:
            yield literal._replace(arguments=literal.arguments[:2])
        if literal.positive and mode_of(literal) != MAY and (mode_of(literal) or self.debate.reached.get(literal)):
            yield from (-each for each in contraries(literal, opposites()))
        if mode_of(literal) == SHOULD:
            yield in_mode(literal, MAY) if literal.positive else in_mode(literal, MUST, False)

    def _add_event_times(self) -> None:
        """Of a stated event, "Does it leave at noon?" asks when it leaves, and supposes nothing about the clock."""
        stamps = [each for each in self.question.inline if each.test and is_now(each.arguments[0])]
        if len(self.yes) == 1 and stamps and (event := self.yes[0][-1]) in self.actual.literals and not event.test:
            asked = [measure(timed(event, each.range.unit), each.range) for each in stamps]
            now = Context(each for each in self.actual.literals if each.test)
            if any(now.decides(each) is not None for each in asked) or not all(map(now.decides, stamps)):
                self.yes, self.no = [(*self.yes[0], *asked)], [*self.no, *((-each,) for each in asked)]


def _particles(action: Literal) -> frozenset[str]:
    """Who smokes in the hall smokes, but who gives in does not give."""
    name = parts_of(action.predicate)
    return words("particles") - (set() if name and name.verb in words("phrasal verbs") else {"in", "on"})


def _in_parts(branch: Conjunction) -> Conjunction:
    """With "is angry" and "is a cat" for "is an angry cat"."""
    found: list[Literal] = []
    for literal in branch:
        parts = implications.components(literal) if literal.positive else None
        found += parts or [literal]
    return tuple(found)


def _loose_topics(literal: Literal) -> tuple[Topic, ...]:
    """Whatever the mode, and whatever the amounts, which an expression may yet come to."""
    amounts = {term: Variable("") for term in literal.arguments if type(term) is Range or operator_of(term)}
    literal = substituted(literal, amounts) if amounts and literal.predicate[:1] != "#" else literal
    return topics(in_mode(literal, SHOULD) if mode_of(literal) else literal)


@lru_cache(maxsize=100_000)
def _told_by(head: Literal) -> frozenset[Topic]:
    forms = (head, *implications.implied(head), *contraries(head, opposites()))
    return frozenset(topic for each in forms for topic in _loose_topics(each))


def is_obvious(literal: Literal) -> bool:
    """Whether the literal goes without saying, as that the email is an email."""
    if literal.predicate in (ANYTHING, AMOUNT, KNOWN, OTHER) or (literal.test and type(literal.arguments[0]) is Range):
        return True
    name = kind_named(literal)
    term = literal.arguments[0] if name and literal.positive else None
    own = term if type(term) is str else getattr(term, "functor", "")
    return bool(own) and set(map(lemma, name.split())) <= {lemma(entry(word).singular) for word in own.split()}
