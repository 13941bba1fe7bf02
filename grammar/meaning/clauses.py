"""Clauses as formulas: their subjects, auxiliaries and voices."""

import re
from collections.abc import Sequence
from typing import Any

from ...kb.logic.rules import Literal, Term, Variable
from ..lexicon.entries import conjugated, entry, is_participle, words
from ..lexicon.times import When
from ..lexicon.tokens import Word
from ..parse.syntax import Auxiliary, Clause, Group, Joined, Noun, Part, Restriction, Verb, first, objects
from .ambient import EXPLETIVE, empty_subject, fits_a_container
from .atoms import AMBIENT, EXISTS, ME, MUST, SHOULD, SOMEONE, YOU, owned, owned_noun
from .attachment import arranged
from .branches import Formula, Implausible, Unclear, all_of, any_of, just
from .complements import Complements
from .coordination import joined, joined_clauses, sharing_words
from .nouns import Nouns, Setting, key_of, quantifier, spelling
from .pieces import Frame, Measured, Piece, Subject, Thing
from .predications import now, predication
from .scope import Scope, Use
from .states import Parts, attribute, existence, state
from .symbols import read_symbolic
from .verbs import MODES, denial, is_past, is_singular, lemma_of, mode_in, semi_modal

_PLACES = ("in", "on", "at", "for", "near", "inside", "outside", "to", "under", "by")
_VOICES = {"could": "can", "can": "can", "may": "may", "must": "must"}


class Clauses:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.nouns = Nouns(scope, self.describe)
        self.gap: Term | None = None
        """The noun that the next verb lacks, as "read" does in "emails that I have read"."""
        self.restricting = False
        self._carried: Parts = ()

    def formula(self, node: Any, frame: Frame) -> Formula:
        """A condition, a conclusion, a fact or a question."""
        if isinstance(node, Joined):
            return joined_clauses(self.scope, node, frame, self.formula)
        if isinstance(node, Group):
            return self.formula(node.condition, frame._replace(truth=frame.truth != bool(node.negation)))
        if isinstance(node, Word):
            return read_symbolic(node, frame.truth)
        if node.terse:
            return self._terse(node.predicates, frame)
        return (
            self._clause(node, frame)
            if node.subject
            else self.predicate(YOU, node.predicates, frame._replace(mode=SHOULD))
        )

    def describe(self, term: Term, restriction: Restriction) -> Formula:
        """What a relative clause says of a thing."""
        stated = type(term) is not Variable and self.scope.use in (Use.FACT, Use.QUESTION)
        frame = Frame(Use.FACT if stated else Use.CONDITION)
        outer, self._carried, self.restricting = (self._carried, self.restricting), (), True
        if restriction.subject is None or restriction.owned:
            subject = owned(term, key_of(restriction.subject)) if restriction.subject else term
            found = self.predicate(subject, restriction.predicates, frame)
        else:
            self.gap = term
            found = self._clause(Clause(Joined((restriction.subject,)), restriction.predicates), frame)
        self._carried, self.restricting = outer
        return found

    def predicate(self, subject: Subject, node: Any, frame: Frame) -> Formula:
        if isinstance(node, Joined):
            return joined(self.scope, node, frame, lambda item, inner: self.predicate(subject, item, inner))
        frame = frame.denied(node.negation)
        if isinstance(node, Verb):
            return self._verb(subject, node, frame)
        if node.role == "HAVE":
            frame = frame._replace(perfect=True)
        elif node.word.key in MODES:
            frame = frame._replace(mode=MODES[node.word.key], voice=_VOICES.get(node.word.key, ""))
        elif node.word.key in ("was", "were", "did") and not frame.mode:
            frame = frame._replace(voice="past")
        return self.predicate(subject, node.rest, frame)

    def plain(self, subject: Subject, verb: str, parts: Parts, frame: Frame, start: Sequence[Piece] = ()) -> Formula:
        def finish(pieces: list[Piece], last: Frame) -> Formula:
            return predication(self.scope, subject, verb, [*start, *pieces], last)

        return Complements(self, subject, verb, finish, parts).read(frame)

    def occasion(self, part: Part, frame: Frame) -> Formula:
        """The condition in "on Sundays" or "during a storm"."""
        if part.word and isinstance(part.word.value, When):
            return just(now(self.scope, part.word.value))
        use = Use.FACT if frame.use in (Use.FACT, Use.QUESTION) else Use.CONDITION
        events = [self.nouns.term(noun, Setting(use, "during", existential=True))[0] for noun in part.content.items]
        attended = [just(Literal("_ be in _", (ME, event))) for event in events if use is Use.CONDITION]
        return any_of([*(just(Literal(EXISTS, (event,))) for event in events), *attended])

    def qualified(self, about: Formula, formula: Formula, frame: Frame) -> Formula:
        """Add what a phrase says in passing: in advice that is a condition, and in a question a supposition."""
        if frame.main and frame.use is not Use.FACT:
            self.scope.settings.append(about)
            return formula
        return all_of([about, formula])

    def _clause(self, clause: Clause, frame: Frame) -> Formula:
        if clause.fronted:
            self.gap = self.nouns.term(clause.fronted, Setting(frame.use, "object"))[0]
        nouns, predicates = _agreeing(clause, frame), clause.predicates
        setting = Setting(
            frame.use,
            "subject",
            frame.truth,
            mode_in(predicates),
            of_container=fits_a_container(predicates),
            main=frame.main,
        )

        def one(noun: Noun, inner: Frame) -> Formula:
            how = quantifier(noun)
            inner = inner.denied(how == "no")
            if special := self.nouns.counted(noun) or empty_subject(self.scope, noun, predicates):
                return self.predicate(special, predicates, inner)
            # "The window in the hall is open" is "the window is open in the hall".
            places = [each for each in noun.restrictions if not how and _is_place(each)]
            noun = noun._replace(restrictions=tuple(each for each in noun.restrictions if each not in places))
            subject, about = self.nouns.term(
                noun, setting._replace(existential=how == "no" and inner.use is Use.CONDITION)
            )
            self._carried = tuple(part for each in places for part in each.predicates.parts)
            return self.qualified(about, self.predicate(subject, predicates, inner), inner)

        if nouns.links and frame.use is Use.CONCLUSION and all(self.nouns.is_general(n, setting) for n in nouns.items):
            denied = nouns.links[-1].key == "nor" or quantifier(nouns.items[0]) == "no"
            found = self.predicate(self.nouns.variable(nouns, setting), predicates, frame._replace(negated=denied))
        else:
            found = joined(self.scope, nouns, frame, one)
        self._carried = ()
        if self.gap is not None:
            raise Implausible(nouns.items[0].words[0])
        return found

    def _terse(self, node: Verb | Auxiliary, frame: Frame) -> Formula:
        """A phrase without a subject, as in the paper's "if at work and not day-off"."""
        if isinstance(node, Auxiliary):
            if node.word.key not in MODES:
                raise Implausible(node.word)
            return self.predicate(YOU, node, frame)
        head = Part("word", node.word) if node.word else node.complement
        thing = self.scope.main_thing() if not frame.main and (head.kind == "word" or head.key == "from") else None
        if thing and (type(thing.term) is Variable or not thing.indefinite):  # "Escalate the ticket if urgent."
            return self.predicate(thing.term, node, frame)
        if head.kind in ("phrase", "time"):
            return self.predicate(ME if head.kind == "phrase" else AMBIENT, node, frame)
        noun = head.content.items[0] if head.word is None else Noun((head.word,), "NOUN")
        if noun.determiner and noun.determiner.key != "no":
            raise Implausible(noun.determiner)
        shown, typed = spelling(noun), noun.words[0]
        if not typed.start and not typed.text.isupper():
            shown = shown[0].lower() + shown[1:]
        name = shown if re.fullmatch(r"[a-z]\w*", shown) else re.sub("[ -]", "_", key_of(noun))
        self.scope.usage.setdefault(f"bare {name}", shown)
        return just(Literal(name, (), frame.denied(node.negation).denied(noun.determiner).positive))

    def _verb(self, subject: Subject, node: Verb, frame: Frame) -> Formula:
        label = None if isinstance(subject, Measured) else owned_noun(subject) or subject
        if type(label) is str and label.rpartition(" ")[2] in words("attributes") and not frame.mode:
            if node.word and node.role in ("ING", "PASSIVE") and not node.parts:  # "The status is pending."
                node = Verb(None, "", (Part("word", node.word, "ADJECTIVE"),))
        elif node.complement.content == "ADJECTIVE" and _is_passive(node.complement.key, frame):
            node = node._replace(word=node.complement.word, role="PASSIVE", parts=node.parts[1:])
        verb, parts = lemma_of(node), (*node.parts, *self._carried)
        if verb == "have" and not node.parts and self.gap is None and node.role != "PERFECT":
            raise Implausible(node.word)
        if frame.perfect and node.word and node.word.key == "got":  # Reading 13.
            node = node._replace(word=node.word._replace(key="have"), role="BASE")
            return self._verb(subject, node, frame._replace(perfect=False))
        if modal := semi_modal(node):
            frame = frame._replace(mode=modal.mode, voice="must" * (modal.mode == MUST)).denied(modal.denies)
            return self.predicate(subject, modal.infinitive, frame)
        if subject == EXPLETIVE:
            return existence(self, node, frame)
        frame = self._voiced(node, verb, frame)
        if node.role == "PASSIVE":
            return self._passive(subject, verb, parts, frame)
        if subject == YOU and not (frame.mode or frame.perfect or verb == "be" or verb in words("verbs of perceiving")):
            frame = frame._replace(mode=SHOULD, voice="")  # What the assistant does is what it should do.
        special = state if verb == "be" else attribute if verb == "have" and not frame.mode else None
        if (
            special
            and not isinstance(subject, Measured)
            and (found := special(self, subject, parts, frame)) is not None
        ):
            return found
        return self.plain(subject, verb, arranged(verb, parts, frame.positive or frame.main), frame)

    def _voiced(self, node: Verb, verb: str, frame: Frame) -> Frame:
        """Note the form that the user chose, so that replies can use it."""
        form = {"ING": "ing", "PASSIVE": "participle", "PERFECT": "participle"}.get(node.role)
        if form and node.word and (not entry(verb).is_verb or node.word.key != conjugated(verb, form)):
            self.scope.usage.setdefault(f"{form}: {verb}", node.word.key)
        return frame._replace(
            voice="ing" if form == "ing" and not frame.mode else frame.voice or "past" * is_past(node)
        )

    def _passive(self, subject: Subject, verb: str, parts: Parts, frame: Frame) -> Formula:
        """Reading 8: the same fact as the active. What should be done, with no "by", is for the assistant to do."""
        by = next((part for part in parts if _is_agent(part)), None)
        parts = arranged(verb, tuple(part for part in parts if part is not by), frame.positive)
        thing = subject if isinstance(subject, Measured) else Thing(subject)
        particles = sum(first(part).content == "PARTICLE" for part in parts)
        head = first(parts[0]) if parts else Part("")
        receives = verb in words("verbs with a recipient") and head.kind in ("object", "amount")
        if head.kind == "object" and not receives and verb not in words("verbs with two objects"):
            noun = head.content.items[0]
            if not (noun.determiner or noun.number):
                raise Implausible(noun.words[0])  # "Knives are prohibited items."

        def by_agent(agent: Term, outer: Frame) -> Formula:
            def finish(pieces: list[Piece], last: Frame) -> Formula:
                pieces[int(receives) or particles : int(receives) or particles] = ["to", thing] if receives else [thing]
                return predication(self.scope, agent, verb, pieces, last)

            outer = outer._replace(mode=outer.mode or SHOULD) if agent == YOU and not outer.perfect else outer
            return Complements(self, subject, verb, finish, parts).read(outer)

        def by_noun(noun: Noun, outer: Frame) -> Formula:
            agent, about = self.nouns.term(noun, Setting(outer.use, "by", outer.positive))
            return self.qualified(about, by_agent(agent, outer), outer)

        if agents := by and objects(by):
            return joined(self.scope, agents, frame, by_noun)
        self.scope.agentless |= bool(frame.mode)
        return by_agent(YOU if frame.mode else SOMEONE, frame)


def _agreeing(clause: Clause, frame: Frame) -> Joined:
    """The subject, checked against its verb."""
    assert clause.subject
    nouns, singular = sharing_words(clause.subject), is_singular(clause.predicates)
    lead, how = nouns.items[0], quantifier(nouns.items[0])
    if singular and nouns.links and nouns.links[-1].key == "and" and not clause.asked and how != "every":
        raise Implausible(nouns.links[-1])
    if how == "plural" and not nouns.links and not lead.restrictions and singular:  # "Ines is", "darts is"
        return Joined((lead._replace(role="NAME" if lead.words[-1].capitalised else "NOUN"),))
    universal = how == "every" and not lead.restrictions and frame.use is Use.CONCLUSION
    if universal and not mode_in(clause.predicates) and (word := denial(clause.predicates)) and word.key == "not":
        raise Unclear('This may mean "none" or "not all".', 'For none, begin with "No", as in "No fish walks."', word)
    return nouns


def _is_passive(word: str, frame: Frame) -> bool:
    """ "3 boxes left", "should be broadcast"."""
    return is_participle(word) or bool(frame.mode and "participle" in entry(word).forms)


def _is_place(restriction: Restriction) -> bool:
    node = restriction.predicates
    return isinstance(node, Verb) and node.complement.kind == "phrase" and node.complement.key in _PLACES


def _is_agent(part: Part | Joined) -> bool:
    """ "By the hotel" names who acts; "by card" says how."""
    nouns = objects(part)
    if not nouns or first(part).key != "by":
        return False
    noun = nouns.items[0]
    return noun.role != "NOUN" or bool(noun.determiner or noun.owner) or not entry(noun.words[-1].key).known
