"""Clauses as nodes: their subjects, auxiliaries and voices."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ...kb.logic.predicates import ANYTHING, MUST, OTHER, SHOULD, US, YOU, kind_named, noun_of, owned
from ...kb.logic.rules import Literal, Term, Variable
from ..lexicon.amounts import Amount
from ..lexicon.entries import conjugated, entry, is_among, is_participle, words
from ..lexicon.tokens import Word
from ..parse.syntax import (
    Adjunct,
    Auxiliary,
    Calculation,
    Clause,
    Group,
    Joined,
    Mood,
    Noun,
    Part,
    PartKind,
    Predicates,
    Restriction,
    Unit,
    Verb,
    auxiliaries,
    first,
    last_verb,
    main_verb,
    negation,
    opening,
    places,
)
from . import totals
from .ambient import EXPLETIVE
from .attachment import arranged, is_a_number_of
from .calculations import Calculations
from .clause_subjects import about_subjects
from .complements import Complements
from .coordination import (
    covers_only_first,
    grouped,
    in_either_place,
    joined,
    may_be_a_promise,
    sharing_an_object,
    sharing_not,
    sharing_parts,
    spoken,
    with_lists_ended,
)
from .doubts import Implausible, InOtherWords, Unclear
from .focus import says_no_more, with_only_after
from .fragments import ban, terse
from .linking import as_copula, as_formula, as_passive
from .modals import mode_in, semi_modal
from .noun_lists import sharing_words
from .nouns import Nouns, owned_by
from .passives import passive_clause
from .phrases import as_part, is_a_power, is_past, lemma_of, own_words, quantifier
from .pieces import Constituent, Frame, Parts, Reference, Slot, Subject, Text, Thing
from .predications import predication
from .reciprocals import as_relations
from .scope import Scope, Use
from .states import attribute, existence, state
from .surcharges import as_default, as_limited
from .symbols import read_symbolic
from .tree import AllOf, AnyOf, Atom, Given, Node, Not, all_of
from .usage import STATED, Note
from .verb_forms import (
    as_name,
    gapped_subject,
    has_a_thing,
    is_firm,
    is_of_the_outer,
    is_passive,
    may_be_value,
    modified,
    names_a_kind,
    under,
    without,
)


class Clauses:
    """The `Reading` that the readers of nouns, calculations and complements work for."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.nouns = Nouns(self)
        self.exceptions: list[tuple[Term, Adjunct]] = []
        """Each "except …" that stood after a subject, for the sentence to take up."""

    def units(self, node: Joined[Unit], frame: Frame) -> Node:
        """A condition, a conclusion, a fact or a question."""
        if node.links:
            node = sharing_an_object(self.scope, node) if frame.concludes else with_lists_ended(node)
        moods = {each.mood for each in node.items if type(each) is Clause} if frame.concludes else set()
        if (
            frame.use is Use.FACT
            and node.links[-1:]
            and node.links[-1].role == "COMMA"
            and _is_a_bare_denial(node.items[-1])
        ):
            raise Unclear("I cannot tell what this denies.", "Give it a sentence of its own.", node.links[-1])
        if Mood.TERSE in moods and len(moods) > 1:
            raise Implausible(node.links[0])
        if node.links and node.links[-1].role == "COMMA" and frame.use is not Use.CONDITION:
            lead = main_verb(node.items[0].predicates).word if type(node.items[0]) is Clause else None
            is_adjective = lead and entry(lead.key).is_adjective and lead.key not in words("mostly verbs")
            if moods - {Mood.COMMAND} or is_adjective:  # "Subject to approval, …"
                raise Implausible(node.links[-1])
            return all_of((self._unit(each, frame) for each in node.items), node.own)
        for link, later in zip(node.links, node.items[1:], strict=True):  # "… if you retire, but it may be less."
            mode = type(later) is Clause and (mode_in(later.predicates) or "will" in auxiliaries(later.predicates))
            is_trailing = frame.use is Use.CONDITION and self.scope.words[0].role != "CONNECTIVE"
            self.scope.doubt(link.key == "but" and (mode == MUST or (mode and link.after_comma)) and is_trailing)
        self.scope.doubt(frame.concludes and may_be_a_promise(node))
        if frame.use is Use.CONDITION and self.scope.main_thing():  # Bare names each have their own "not".
            node = sharing_not(self.scope, node)
        parts = [self._unit(each, frame) for each in node.items]
        if "nor" in spoken(node.links):
            return Not(AnyOf(tuple(parts), words=node.own))
        return grouped(self.scope, parts, node.links, node.own)

    def refer(self, noun: Noun, slot: Slot) -> Reference:
        if noun.calculation or is_a_power(noun):
            return Calculations(self, slot.subject).read(noun)
        found = totals.total(self, noun) or self.nouns.refer(noun, slot)
        if noun.exception and slot.frame.use is Use.CONDITION and type(found.term) is Variable:
            if quantifier(noun) == "no":
                remedy = 'Turn it round, as in "unless anyone other than Tom is home".'
                raise Unclear("I cannot make an exception to a denial here.", remedy, noun.exception.word)
            return self._other_than(found, noun.exception)
        if noun.exception:
            self.exceptions.append((found.term, noun.exception))
        return found

    def _other_than(self, found: Reference, exception: Adjunct) -> Reference:
        """ "If anyone other than my boss calls"."""
        nouns = exception.state.complement.nouns if exception.state and not exception.state.parts[1:] else None
        if not nouns or any(map(quantifier, nouns.items)):
            remedy = 'Say it like "anything that is not a book".'
            raise Unclear("I cannot make this exception inside a condition.", remedy, exception.word)
        others = [self.refer(each, Slot(Frame(Use.CONDITION), "than")) for each in nouns.items]
        self.scope.implied |= {Literal(ANYTHING, (each.term,)): None for each in others if type(each.term) is str}
        apart = (each.around(Atom(Literal(OTHER, (found.term, each.term)), words=each.words)) for each in others)
        return found._replace(binders=(*found.binders, partial(Given, all_of(apart, exception.own | nouns.own))))

    def closed(self, value: Reference, closing: Calculation) -> Reference:
        return Calculations(self).closed(value, closing)

    def describe(self, term: Term, restriction: Restriction) -> Node:
        """What a relative clause says of a thing."""
        if other := restriction.alternative:
            return AnyOf((self.describe(term, replace(restriction, alternative=None)), self.describe(term, other)))
        stated = type(term) is not Variable and self.scope.use in (Use.FACT, Use.QUESTION)
        frame = Frame(Use.FACT if stated else Use.CONDITION, describing=True, words=restriction.own)
        verb = main_verb(restriction.predicates)
        opener = self.scope.words[min(restriction.own)] if restriction.own else None
        self.scope.doubt(opener and opener.key == "which" and opener.after_comma and self.scope.conditional)
        inner = verb.complement.inner if verb.complement.key == "of" else None
        self.scope.doubt(inner and first(inner).kind is PartKind.GERUND)  # "A way of paying" is no condition.
        counted = (
            verb.complement.nouns.items[0].number if verb.complement.key == "of" and verb.complement.nouns else None
        )
        has_a_size = any(is_among(noun_of(term), each) for each in ("things with a size", "groups", "quantities"))
        self.scope.doubt(counted and type(term) is str and not has_a_size)  # "The records of 3 tests"
        is_measured = is_among(noun_of(term), "quantities") and verb.complement.kind is PartKind.COMPARISON
        self.scope.doubt(
            restriction.is_reduced and is_measured and not restriction.is_gauge
        )  # "Its height above the deck"
        if restriction.is_reduced and verb.complement.key in ("since", "as"):
            raise Implausible(verb.complement.word)
        if restriction.is_reduced and verb.role == "PASSIVE" and not stated:  # "Claims filed late" has no tense.
            tenses = (frame, frame._replace(voice="past"))
            return AnyOf(tuple(self.predicate(Thing(term), restriction.predicates, each) for each in tenses))
        if restriction.is_reduced and not verb.word and len(verb.parts) == 2 and is_of_the_outer(*verb.parts):
            return all_of(self.predicate(Thing(term), Verb(None, (each,)), frame) for each in verb.parts)
        if restriction.is_reduced and not stated and (either := in_either_place(verb)):
            # "If the hub gets commands from A and B" may need one from each.
            is_had = any(m.term == term and not m.main and m.position != "subject" for m in self.scope.mentions)
            self.scope.doubt(is_had)
            return self.predicate(Thing(term), either, frame)
        is_gauged = restriction.is_reduced and verb.complement.kind is PartKind.AMOUNT
        if (
            is_gauged
            and not verb.parts[1:]
            and is_a_number_of(term.name if type(term) is Variable else "", verb.complement)
        ):
            return self.predicate(Thing(owned(term, "number")), verb, frame)
        if is_gauged and verb.parts[1:] and first(verb.parts[1]).key in ("with", "without"):  # "Over 18 with a job"
            halves = (verb.parts[:1], verb.parts[1:])
            return all_of(self.predicate(Thing(term), Verb(None, each), frame) for each in halves)
        if restriction.subject is None:
            return self.predicate(Thing(term), restriction.predicates, frame)
        if restriction.owned:
            # "Cats whose owners are away" may have one owner each, or several.
            are_several = any(each.term == term and each.plural for each in self.scope.mentions)
            numbers = (False, True) if are_several and restriction.subject.role == "NOUNS" else (False,)
            return AnyOf(tuple(self._whose(term, restriction.subject, restriction, frame, each) for each in numbers))
        return self._clause(
            Clause(Joined((restriction.subject,)), restriction.predicates), frame._replace(gap=Thing(term))
        )

    def predicate(self, subject: Subject, node: Predicates, frame: Frame) -> Node:
        if isinstance(node, Joined):
            node = sharing_parts(self.scope, node, frame.main and bool(frame.mode))
            if frame.mode and (word := gapped_subject(node)):
                raise Implausible(word)
            return joined(self.scope, node, frame, lambda item, inner: self.predicate(subject, item, inner))
        denial = negation(node)
        if denial and type(node) is Auxiliary and (rest := self._with_first_denied(node.rest, denial, frame)):
            return self.predicate(subject, replace(node, adverbs=without(node.adverbs, denial), rest=rest), frame)
        if denial:
            if frame.concludes and is_firm(denial, node):
                self.scope.markers.append(denial._replace(key="never"))
            inner = frame._replace(negated=not frame.negated)
            return Not(self.predicate(subject, replace(node, adverbs=without(node.adverbs, denial)), inner))
        markers = [each for each in node.adverbs if each.role in ("MARKER", "ONLY")] if frame.main else []
        self.scope.markers += markers
        frame = frame.adding(node.own - places(markers))
        adverbs = [each for each in node.adverbs if each not in markers]
        stray = next((each for each in adverbs if each.role == "ONLY"), None)
        if stray and says_no_more(frame) and (moved := with_only_after(replace(node, adverbs=without(adverbs, stray)))):
            return self.predicate(subject, moved, frame)
        if stray:
            raise Unclear('I cannot tell what "only" rules out here.', "Say it with a number, or with no.", stray)
        if isinstance(node, Verb):
            said = tuple(Part(PartKind.WORD, each._replace(role="ADVERB")) for each in adverbs)
            is_graded = entry(node.complement.key).is_adjective and not is_passive(node.complement.key, frame)
            parts = (*said, *node.parts) if is_graded else (*node.parts, *said)  # "Seriously ill", "paid promptly"
            return self._verb(subject, replace(node, parts=parts, adverbs=()), frame)
        return self.predicate(subject, modified(node.rest, adverbs), under(node.word, frame))

    def plain(self, subject: Subject, verb: str, parts: Parts, frame: Frame, start: Sequence[Constituent] = ()) -> Node:
        def finish(pieces: list[Constituent], last: Frame) -> Node:
            return predication(self.scope, subject, verb, pieces, last)

        return Complements(self, subject, verb, finish, parts, start).read(frame)

    def _with_first_denied(self, node: Predicates, denial: Word, frame: Frame) -> Predicates | None:
        """A list with the "not" moved to its first item, if it covers no more: "has not been signed or not dated"."""
        if isinstance(node, Joined) and node.links:
            lead, *others = node.items
            return (
                replace(node, items=(modified(lead, [denial]), *others))
                if covers_only_first(self.scope, node, frame)
                else None
            )
        inner = opening(node)
        is_twice = (
            type(inner) is Auxiliary and isinstance(inner.rest, Joined) and any(map(negation, inner.rest.items[1:2]))
        )
        rest = self._with_first_denied(inner.rest, denial, frame) if type(inner) is Auxiliary and is_twice else None
        return rest and replace(inner, rest=rest)

    def _whose(self, owner: Term, noun: Noun, restriction: Restriction, frame: Frame, is_one: bool) -> Node:
        part = owned_by(self.scope, owner, noun, is_one)
        return self.predicate(Thing(part, noun.own), restriction.predicates, frame)

    def _unit(self, unit: Unit, frame: Frame) -> Node:
        if isinstance(unit, Word):
            return read_symbolic(unit)
        if isinstance(unit, Group):
            return self._group(unit, frame)
        if unit.mood is Mood.TERSE:
            return terse(self, opening(unit.predicates), frame)
        if unit.mood is Mood.BAN:
            return ban(self, main_verb(unit.predicates), frame)
        if unit.subject:
            return self._clause(unit, frame)
        if not frame.main:
            raise Implausible(main_verb(unit.predicates).word)
        is_plain = not negation(unit.predicates) and last_verb(unit.predicates) is main_verb(unit.predicates)
        if is_plain and (formula := as_formula(main_verb(unit.predicates))):
            return self._clause(Clause(*formula), frame)
        return self.predicate(Thing(YOU), unit.predicates, frame._replace(mode=SHOULD))

    def _group(self, group: Group, frame: Frame) -> Node:
        word, listed = group.word, group.clauses
        if word is None:
            return AllOf((self.units(listed, frame),), words=group.own)
        if word.role in ("NOT", "NOT_SO"):
            return Not(self.units(listed, frame), words=group.own)
        if word.role == "ENSURE":
            return AllOf((self.units(listed, frame._replace(mode=SHOULD, voice="must")),), words=group.own)
        parts, said = tuple(self._unit(each, frame) for each in listed.items), group.own | listed.own
        if isinstance(word.value, Amount):
            return totals.tally(self.scope, word, parts, said)
        if word.key in ("all", "each", "both"):
            return AllOf(parts, words=said)
        return Not(AnyOf(parts), words=said) if word.key in ("none", "neither") else AnyOf(parts, words=said)

    def _clause(self, clause: Clause, frame: Frame) -> Node:
        if clause.fronted:
            fronted = self.refer(clause.fronted, Slot(frame, "object"))
            inner = frame._replace(gap=Thing(fronted.term, fronted.words))
            return fronted.around(self._clause(replace(clause, fronted=None), inner))
        if frame.main and (
            text := as_limited(self.scope, clause.predicates) or as_default(self.scope, clause.predicates)
        ):
            raise InOtherWords(text)
        if relations := as_relations(clause, frame.concludes):
            defines, found = self.scope.defines, all_of([self._clause(each, frame) for each in relations])
            self.scope.defines = defines  # That two things are equal gives neither its value.
            return found
        return about_subjects(self, clause, frame)

    def _verb(self, subject: Subject, node: Verb, frame: Frame) -> Node:
        term = subject.term if type(subject) is Thing else None
        takes_values = term is not None and not frame.mode and may_be_value(noun_of(term), node, frame.concludes)
        if takes_values and (name := as_name(node)):  # "The violation is drunk driving."
            node = Verb(None, (as_part(name),), own=node.own)
        if takes_values and node.word and node.role in ("ING", "PASSIVE") and not node.parts and frame.voice != "past":
            if node.word.key not in words("said of a value"):  # "The status is pending."
                node = Verb(None, (Part(PartKind.WORD, node.word._replace(role="ADJECTIVE"), own=node.own),))
        elif (
            node.complement.role == "ADJECTIVE"
            and node.complement.word
            and is_passive(node.complement.key, frame)
            and (not takes_values or node.complement.key in words("said of a value"))
        ):
            frame = frame.adding(node.complement.own)
            node = replace(node, word=node.complement.word._replace(role="PASSIVE"), parts=node.parts[1:])
        if (passive := as_passive(node)) is not node:
            node, frame = passive, self._voiced(node, "get", frame).adding(passive.own)._replace(stays_passive=True)
        if type(subject) is Thing and not frame.gap and (copula := as_copula(subject, node, frame.mode)):
            subject, node = copula
            term, frame = subject.term, frame.adding(node.own)
            if node.complement.kind is PartKind.WORD and node.complement.word and is_participle(node.complement.key):
                quality = replace(node.complement, word=node.complement.word._replace(role="ADJECTIVE"))
                return self._verb(subject, replace(node, parts=(quality, *node.parts[1:])), frame)  # "Counts as paid"
        verb = lemma_of(node)
        if node.word and node.role == "CUT_SHORT":
            raise Unclear(f'I cannot tell what is left out after "{node.word.text}".', "Say it in full.", node.word)
        if verb in ("have", "do") and not node.parts and frame.gap is None and node.role not in ("PERFECT", "PASSIVE"):
            raise Implausible(node.word)
        is_objectless = frame.gap is None and all(first(each).kind is PartKind.WORD for each in node.parts)
        if is_past(node) and is_objectless and verb in (*words("verbs that make a rule"), "add"):
            raise Implausible(node.word)  # "No dogs allowed" does not say what dogs did.
        if frame.perfect and node.word and node.word.key == "got" and has_a_thing(node):  # "Has got" is "has".
            node = replace(node, word=node.word._replace(key="have", role="BASE"))
            return self._verb(subject, node, frame._replace(perfect=False))
        is_aim = term is not None and is_among(noun_of(term), "nouns that name an aim") and not node.word
        is_uncertain = frame.negated and frame.voice == "may" and node.complement.key == "able"  # "May not be able to"
        if not (is_aim or is_uncertain) and (modal := semi_modal(node, frame.mode)):
            if frame.negated and (second := negation(modal.infinitive)):
                raise Unclear("I cannot tell what these two denials leave.", "Say it with one.", second)
            inner = frame._replace(mode=modal.mode, voice=modal.voice).adding(modal.words)
            if modal.denies:
                return Not(self.predicate(subject, modal.infinitive, inner._replace(negated=not frame.negated)))
            return self.predicate(subject, modal.infinitive, inner)
        if verb == "lack" and node.word and node.parts and first(node.parts[0]).kind is PartKind.OBJECT:
            return self._lacking(subject, node, node.word._replace(key="have", role="BASE"), frame)
        if verb == "fail" and len(node.parts) == 1 and (omitted := first(node.parts[0]).verb):
            inner = self._voiced(node, verb, frame)._replace(negated=not frame.negated).adding(first(node.parts[0]).own)
            return Not(self.predicate(subject, omitted, inner))
        if term == EXPLETIVE:
            return existence(self, node, frame.adding(subject.words))
        frame = self._voiced(node, verb, frame)
        if node.role == "PASSIVE":
            return passive_clause(self, subject, verb, node.parts, frame)
        is_action = not (frame.mode or frame.perfect or verb == "be" or verb in words("verbs of perceiving"))
        is_addressing = any(each.key in ("you", "your") for each in self.scope.words)  # "We will write to you."
        if (
            (term == YOU or (term == US and not is_addressing))
            and frame.main
            and frame.use is not Use.FACT
            and (is_action or frame.mode)
            and verb != "be"
        ) and (
            term == YOU or frame.voice != "past"
        ):  # What the assistant does is what it should do, and so is what we do.
            subject = replace(subject, term=YOU)
            voice = ("will" if frame.voice == "will" else STATED) if term == YOU else ""
            frame = frame._replace(mode=SHOULD, voice=voice) if is_action else frame
        nouns = node.complement.nouns if node.complement.kind is PartKind.OBJECT else None
        if type(subject) is not Thing and nouns and not nouns.links and names_a_kind(nouns.items[0]):
            kind = Text(kind_named(self.nouns.kind(nouns.items[0], "")), own_words(nouns.items[0]))
            return self.plain(subject, verb, node.parts[1:], frame, [kind])  # "3 guests are members."
        special = state if verb == "be" else attribute if verb == "have" and not frame.mode else None
        if special and type(subject) is Thing and (found := special(self, subject, node.parts, frame)) is not None:
            return found
        return self.plain(subject, verb, arranged(verb, node.parts, not frame.negated or frame.main), frame)

    def _lacking(self, subject: Subject, node: Verb, have: Word, frame: Frame) -> Node:
        """What "lacks a date or a signature" lacks either one."""
        thing = first(node.parts[0])

        def one(noun: Noun, inner: Frame) -> Node:
            having = replace(node, word=have, parts=(replace(thing, nouns=Joined((noun,))), *node.parts[1:]))
            return Not(
                self._verb(subject, having, self._voiced(node, "lack", inner)._replace(negated=not inner.negated))
            )

        return joined(self.scope, sharing_words(self.scope, thing.nouns or Joined(())), frame, one)

    def _voiced(self, node: Verb, verb: str, frame: Frame) -> Frame:
        """Note the form that the user chose, so that replies can use it."""
        form = {"ING": "ing", "PASSIVE": "participle", "PERFECT": "participle"}.get(node.role)
        form = "past" if is_past(node) else form
        if form and node.word and (not entry(verb).is_verb or node.word.key != conjugated(verb, form)):
            self.scope.usage.setdefault(Note[form.upper()].of(verb), node.word.key)
        is_under_way = node.role == "PASSIVE" and any(self.scope.key_at(each) == "being" for each in node.own)
        if (form == "ing" or is_under_way) and not frame.mode and frame.voice != "past":
            return frame._replace(voice="ing")
        return frame._replace(voice=frame.voice or ("past" if is_past(node) else ""))


def _is_a_bare_denial(unit: Unit) -> bool:
    """The end of "Tom paid by cash, not card"."""
    return type(unit) is Clause and unit.mood is Mood.TERSE and negation(unit.predicates) is not None
