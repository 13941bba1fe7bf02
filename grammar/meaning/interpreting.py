"""What a whole sentence means: advice, facts or a question."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ...kb.logic.expressions import ADJUSTMENT
from ...kb.logic.rules import MEASURE, Conjunction, Literal
from ..lexicon.entries import is_among
from ..lexicon.tokens import Word
from ..parse.costs import is_quantity
from ..parse.syntax import (
    Clause,
    Joined,
    Mood,
    PartKind,
    Sentence,
    Unit,
    main_verb,
    opening,
    places,
    with_parts,
)
from .adjuncts import Adjuncts
from .advice_reading import AdviceReading
from .asked import expected_denial, is_about_all, of_all_or_each, refuse_unasked
from .branches import (
    changed,
    is_logical,
    with_cases_completed,
    with_gaps_filled,
    with_shared_subject,
)
from .doubts import Implausible, Unclear
from .generality import is_advice, is_general, main_clauses
from .lowering import variables_in
from .meanings import Advice, Case, Facts, Hints, Meaning, OneOf, Question
from .phrases import is_definite
from .pieces import Frame, Reference, Slot
from .prerequisites import as_supposed_lack, with_prerequisite_as_condition
from .refusals import refuse_the_best
from .scope import Scope, Use
from .sentence_reading import SentenceReading
from .surcharges import with_later_terms_as_changes
from .totals import counterexamples
from .tree import AllOf, AnyOf, Given, Node, Not, walk
from .wishes import with_wishes_as_advice

_CHANGES = ("now", "no longer", "no more", "anymore", "stopped")


def interpret(sentence: Sentence, all_words: list[Word], text: str, hints: Hints, choices: Sequence[int]) -> Meaning:
    def scope_of(use: Use, read: Sentence) -> Scope:
        conditional = any(each.conditions for branch in read.branches for each in (*branch.leads, *branch.tails))
        has_cases = conditional or any(each.role in ("OTHERWISE", "OTHER", "ELSE") for each in all_words)
        is_a_default = any(each.role == "MARKER" for each in all_words)
        advised = [each for each in hints.advised if has_cases or (is_a_default and each.position == "valued")]
        advised = advised if use is Use.CONCLUSION else []
        return Scope(text, all_words, use, hints.recent, choices, conditional, advised)

    def start(use: Use, instead: Sentence | None = None) -> _Reading:
        return _Reading(instead or sentence, scope_of(use, instead or sentence))

    def advice() -> Advice:
        return AdviceReading(sentence, scope_of(Use.CONCLUSION, sentence)).advice()

    if hints.use is Use.QUESTION or any(each.mood is Mood.QUESTION for each in main_clauses(sentence)):
        asked = start(Use.QUESTION).question(hints.literal)
        if any(map(is_about_all, main_clauses(sentence))):
            counting = start(Use.QUESTION)
            counting.scope.counts_heads = True
            with suppress(Unclear):
                return of_all_or_each(asked, counting.question(hints.literal))
        if hints.known and not _is_known(asked, hints) and (lack := as_supposed_lack(sentence)):
            with suppress(Unclear):
                supposing = start(Use.QUESTION, lack).question(literal=True)
                return supposing if _is_known(supposing, hints) else asked
        if hints.known and not _is_known(asked, hints) and any(each.key == "without" for each in all_words):
            lacking = start(Use.QUESTION)
            lacking.scope.supposes_a_lack = True
            with suppress(Unclear):
                supposing = lacking.question(hints.literal)
                return supposing if _is_known(supposing, hints) else asked
        return asked
    if hints.use is Use.CONDITION:
        return start(Use.CONDITION).condition()
    if hints.use is not Use.FACT:
        sentence = with_gaps_filled(with_shared_subject(with_wishes_as_advice(sentence)))
        sentence = with_prerequisite_as_condition(with_later_terms_as_changes(with_cases_completed(sentence)))
    if hints.use is Use.CONCLUSION or (hints.use is None and is_advice(sentence, {each.role for each in all_words})):
        return advice()
    if hints.use is None:
        refuse_the_best(text)
    reading = start(Use.FACT)
    try:
        facts = reading.facts()
    except Unclear:
        if hints.use is None and (reading.scope.defines or is_general(sentence, None, reading.scope)):
            return advice()
        raise
    if hints.use is Use.FACT or not isinstance(facts, Facts):
        return facts
    return advice() if reading.scope.defines or is_general(sentence, facts, reading.scope) else facts


def _is_known(question: Question, hints: Hints) -> bool:
    return any(each.predicate in hints.known for branch in (*question.yes, *question.no) for each in branch)


class _Reading(SentenceReading):
    def facts(self) -> Facts | OneOf:
        main, adjuncts = self._single(Use.FACT)
        found = self.clauses.units(main, Frame(Use.FACT, main=True))
        self._keep([found, *adjuncts.nodes])
        branches = self.lowering.branches(AllOf((found, *adjuncts.settings)))
        if (
            len(branches) > 1
            and any(word.role == "ONE_OF" for word in self.scope.words)
            and all(len(each) == 1 for each in branches)
        ):
            return OneOf(tuple(each for (each,) in branches), **self._finished())
        replaces = any(word.text.lower() in _CHANGES or word.key in _CHANGES for word in self.scope.words)
        return Facts(self._certain(branches), replaces, self.scope.text + ".", **self._finished())

    def condition(self) -> Advice:
        """A bare condition, as the body of rules with an empty head."""
        main, _ = self._single(Use.CONDITION)
        found = self.clauses.units(main, Frame(Use.CONDITION))
        self._keep([found])
        rules = tuple(self.lowering.rules(Literal(MEASURE), found, AnyOf(())))
        denials = tuple(self.lowering.rules(-Literal(MEASURE), Not(found), AnyOf(())))
        return Advice((Case(rules), Case(denials)), **self._finished())

    def question(self, literal: bool) -> Question:
        opener = self.sentence.branches[0]
        if word := next((each.word for each in (*opener.leads, *opener.tails) if is_logical(each)), None):
            raise Unclear(f'I cannot answer a question with "{word.text}".', 'Ask it with "if".', word)
        main, adjuncts = self._single(Use.FACT, tails=False)
        denial = None if literal else expected_denial(main_clauses(self.sentence), self.scope.words)
        if denial and type(clause := main.items[0]) is Clause:
            node = opening(clause.predicates)
            asserted = replace(node, adverbs=tuple(each for each in node.adverbs if each is not denial))
            main = replace(main, items=(replace(clause, predicates=asserted), *main.items[1:]))
        quantity = self._asked_value(main)
        found = (
            quantity.around(AllOf(words=quantity.words))
            if quantity
            else self.clauses.units(main, Frame(Use.QUESTION, main=True))
        )
        for each in opener.tails:
            adjuncts.take(each)
        refuse_unasked(self.scope.markers)
        self._keep([found, *adjuncts.nodes, AllOf(words=places(self.scope.markers))])
        givens = [each.condition for each in walk(found) if type(each) is Given and not variables_in(
            literal for branch in self.lowering.branches(each.condition) for literal in branch)]  # fmt: skip
        inline = self._certain(self.lowering.branches(AllOf(tuple(givens))))
        supposed = self._certain(self.lowering.branches(AllOf((*adjuncts.sufficient, *adjuncts.settings))))

        def asked(node: Node) -> tuple[Conjunction, ...]:
            return tuple(
                tuple(each for each in branch if each not in inline) for branch in self.lowering.conditions(node)
            )

        yes, no = asked(found), () if _adjusts(found) else asked(Not(found))
        if self.scope.counts_heads:
            no = counterexamples(list(self.lowering.members))
        return Question(
            () if quantity else yes,
            () if quantity else no,
            tuple(dict.fromkeys([*supposed, *inline])),
            self.scope.asked,
            bool(denial),
            self.scope.agentless,
            inline,
            quantity and quantity.term,
            **self._finished(),
        )

    def _single(self, use: Use, tails: bool = True) -> tuple[Joined[Unit], Adjuncts]:
        opener, *later = self.sentence.branches
        if later or opener.main is None:
            raise Implausible(later[0].joint)
        adjuncts = Adjuncts(self.clauses, use)
        for each in (*opener.leads, *(opener.tails if tails else ())):
            adjuncts.take(each)
        if self.scope.use is not Use.QUESTION and (
            adjuncts.sufficient or adjuncts.exceptions or adjuncts.necessary or adjuncts.despite
        ):
            raise Unclear("This has a condition, so it is not a plain fact.", "State what is so, without if or unless.")
        return changed(
            opener.main, lambda each: with_parts(each, adjuncts.parts)
        ) if adjuncts.parts else opener.main, adjuncts

    def _asked_value(self, main: Joined[Unit]) -> Reference | None:
        """The fee, in "What is the fee?"."""
        clause = main.items[0]
        asked = clause.subject.items[0] if type(clause) is Clause and clause.subject and not main.links else None
        is_attribute = (
            asked and asked.determiner and asked.determiner.key == "what" and is_among(asked.head.key, "attributes")
        )
        if type(clause) is not Clause or not asked or not (asked.head.key == "what" or is_attribute):
            return None
        node, verb = opening(clause.predicates), main_verb(clause.predicates)
        nouns = verb.complement.nouns if verb.complement.kind is PartKind.OBJECT and not verb.parts[1:] else None
        if not nouns or nouns.links:
            return None
        is_bare = not nouns.items[0].determiner and (nouns.items[0].role != "NOUNS" or is_quantity(nouns.items[0]))
        is_bare = is_bare and (nouns.items[0].role in ("NOUN", "NOUNS") or bool(is_attribute))
        if not (is_bare or is_definite(nouns.items[0])):
            return None
        noun = replace(asked, determiner=None, owner=nouns.items[0]) if is_attribute else nouns.items[0]
        found = self.clauses.refer(noun, Slot(Frame(Use.QUESTION), "subject"))
        return found._replace(words=found.words | node.own | asked.own)

    def _certain(self, branches: Sequence[Conjunction]) -> Conjunction:
        if len(branches) != 1:
            link = next((word for word in self.scope.words if word.key == "or"), None)
            raise Unclear("A fact has to say which of the two it is.", "State the one that you know.", link)
        if variables_in(branches[0]) or any(each.predicate == ADJUSTMENT for each in branches[0]):
            raise Unclear("A fact has to be about particular things.", "Name the thing.")
        return branches[0]


def _adjusts(node: Node) -> bool:
    return any(getattr(each, "adjusts", False) for each in walk(node))
