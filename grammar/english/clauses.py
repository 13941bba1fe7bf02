"""Clauses as formulas: subjects, auxiliaries, voices, and "and" and "or" at each level."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from ...kb.rules import Literal, Term, Variable
from .amounts import Amount, Comparison
from .atoms import AMBIENT, EXISTS, IS, MAY, ME, MUST, SHOULD, SOMEONE, YOU, kind, kind_named, owned
from .attachment import arranged, first, objects
from .formulas import TRUE, Formula, Implausible, Unclear, all_of, any_of, grouped, just, spoken_links
from .lexicon import conjugated, entry, is_participle, words
from .nouns import Nouns, Setting, is_name, key_of, quantifier, spelling
from .predications import Frame, Piece, Predications, said
from .scope import Scope, Use
from .symbols import read_symbolic
from .syntax import Auxiliary, Clause, Group, Joined, Noun, Part, Restriction, Verb
from .times import When
from .tokens import Word

_MODES = {"may": MAY, "can": MAY, "could": MAY, "must": SHOULD, "should": SHOULD, "shall": SHOULD}
# Verbs that act as modals before "to": the mode, and whether they deny.
_ACTIVE_MODALS = {"have": (MUST, False), "need": (MUST, False), "ought": (SHOULD, False), "get": (MAY, False)}
_PASSIVE_MODALS = {
    **dict.fromkeys(("allow", "permit", "able", "authorise", "authorize", "free", "ok", "okay", "fine"), (MAY, False)),
    **dict.fromkeys(("require", "oblige"), (MUST, False)),
    **dict.fromkeys(("forbid", "unable"), (MAY, True)),
    "suppose": (SHOULD, False),
}
_CLOCKS = ("time", "day", "date", "month", "weekday", "day of week", "current time", "weather")
_PLACES = ("in", "on", "at", "for", "near", "inside", "outside", "to", "under", "by")
_TEMPERATURES = ("hot", "cold", "warm", "cool", "dark", "clear", "freeze")
_EXPLETIVE = "there"

Continuation = Callable[[list[Piece], Frame], Formula]


class Clauses:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.nouns = Nouns(scope, self.describe)
        self.predications = Predications(scope, self._is_person)
        self._restricting = False
        self._gap: Term | None = None
        self._carried: tuple[Part | Joined, ...] = ()

    def formula(self, node: Any, frame: Frame) -> Formula:
        """A condition, a conclusion or a question."""
        if isinstance(node, Joined):
            return self._joined(node, frame, self.formula, clauses=True)
        if isinstance(node, Group):
            return self.formula(node.condition, frame._replace(truth=frame.truth != bool(node.negation)))
        if isinstance(node, Word):
            return read_symbolic(node, frame.truth)
        return self._terse(node, frame) if node.terse else self._clause(node, frame)

    def describe(self, term: Term, restriction: Restriction) -> Formula:
        """What a relative clause says of a thing."""
        general = type(term) is Variable or self.scope.use is not Use.FACT
        frame = Frame(
            Use.CONDITION if general and (type(term) is Variable or self.scope.use is not Use.QUESTION) else Use.FACT
        )
        saved, self._carried, self._restricting = self._carried, (), True
        if restriction.subject is None:
            found = self.predicate(term, restriction.predicates, frame)
        elif restriction.owned:
            found = self.predicate(owned(term, key_of(restriction.subject)), restriction.predicates, frame)
        else:
            self._gap = term
            found = self._clause(Clause(Joined((restriction.subject,)), restriction.predicates), frame)
        self._carried, self._restricting = saved, False
        return found

    def predicate(self, subject: Any, node: Any, frame: Frame) -> Formula:
        if isinstance(node, Joined):
            return self._joined(node, frame, lambda item, inner: self.predicate(subject, item, inner))
        if node.negation:
            frame = frame._replace(negated=not frame.negated)
        if isinstance(node, Verb):
            return self._verb(subject, node, frame)
        key = node.word.key
        if node.role == "HAVE":
            frame = frame._replace(perfect=True)
        elif key in _MODES:
            frame = frame._replace(mode=_MODES[key], voice={"could": "can", "shall": "", "should": ""}.get(key, key))
        elif key in ("was", "were", "did") and not frame.mode:
            frame = frame._replace(voice="past")
        return self.predicate(subject, node.rest, frame)

    def occasion(self, part: Part, frame: Frame) -> Formula:
        """The condition in "on Sundays" or "during a storm"."""
        if part.word and isinstance(part.word.value, When):
            return just(self.predications.now(part.word.value))
        use = Use.FACT if frame.use in (Use.FACT, Use.QUESTION) else Use.CONDITION

        def one(noun: Noun) -> Formula:
            event, _ = self.nouns.term(noun, Setting(use, "during", existential=True))
            return [(Literal(EXISTS, (event,)),), (Literal("_ be in _", (ME, event)),)][: 1 if use is Use.FACT else 2]

        return any_of(map(one, part.content.items))

    def _joined(
        self, node: Joined, frame: Frame, read: Callable[[Any, Frame], Formula], clauses: bool = False
    ) -> Formula:
        if len(node.items) == 1:
            return read(node.items[0], frame)
        names = (
            spoken_links(node.links) if not clauses or frame.use is Use.CONDITION or node.links[-1].key != "," else []
        )
        if not names and frame.use is Use.CONCLUSION and any(getattr(item, "terse", False) for item in node.items):
            raise Implausible(node.links[-1])
        if not names:
            return all_of(read(item, frame) for item in node.items)
        lead, frames = node.items[0], [frame] * len(node.items)
        if "nor" in names:
            frames, truth = [frame._replace(negated=True)] * len(node.items), frame.truth
            if clauses:
                frames = [frame._replace(truth=not frame.truth)] * len(node.items)
        elif not frame.negated:
            truth = frame.truth
        elif self._denial_stops(node, names[0], frame):
            frames, truth = [frame, *[frame._replace(negated=False)] * len(names)], frame.truth
        else:
            # "Don't feed cats and dogs" forbids each; otherwise "not" swaps "and" and "or".
            each = isinstance(lead, Noun) and frame.use is Use.CONCLUSION and names[0] == "and"
            truth = each == frame.truth
        formulas = [read(item, inner) for item, inner in zip(node.items, frames, strict=True)]
        return grouped(formulas, node.links, truth, self.scope.text, self.scope.choose)

    def _denial_stops(self, node: Joined, name: str, frame: Frame) -> bool:
        """Whether a "not" before the list covers only its first item."""
        later, link = node.items[1], node.links[0]
        if isinstance(later, Verb | Auxiliary) and later.negation:
            return True
        if name == "or" or (isinstance(later, Noun) and frame.use is Use.CONCLUSION):
            return False
        if link.key == "but" or self.scope.text[: link.start].endswith(", "):
            return True
        if " both " in self.scope.text[: link.start].lower():
            return False
        if not isinstance(later, Verb) or frame.use is not Use.CONDITION:
            remedy = 'Say "neither … nor …" to deny both, or give each part a clause of its own.'
            raise Unclear('I cannot tell whether "not" covers one part, each, or the two together.', remedy, link)
        return self.scope.choose(2, link) == 0

    def _clause(self, clause: Clause, frame: Frame) -> Formula:
        if clause.subject is None:
            return self.predicate(YOU, clause.predicates, frame._replace(mode=SHOULD))
        if clause.fronted:
            self._gap = self.nouns.term(clause.fronted, Setting(frame.use, "object"))[0]
        nouns, modal = clause.subject, _mode(clause.predicates)
        setting = Setting(
            frame.use, "subject", frame.truth, modal, of_container=_is_container(clause.predicates), main=frame.main
        )
        _refuse_shared_words(nouns)
        if (
            nouns.links
            and nouns.links[-1].key == "and"
            and not clause.asked
            and _is_singular(clause.predicates)
            and quantifier(nouns.items[0]) != "every"
        ):
            raise Implausible(nouns.links[-1])

        lead = nouns.items[0]
        if (
            quantifier(lead) == "plural"
            and not nouns.links
            and not lead.restrictions
            and _is_singular(clause.predicates)
        ):
            lead = lead._replace(role="NAME" if lead.words[-1].capitalised else "NOUN")  # "Ines is", "darts is"
            nouns = Joined((lead,))
        universal = quantifier(lead) == "every" and (lead.determiner or lead.words[0].key.startswith("every"))
        if (
            universal
            and not modal
            and frame.use is Use.CONCLUSION
            and (denial := _denial(clause.predicates))
            and denial.key == "not"
            and not lead.restrictions
        ):
            raise Unclear(
                'This may mean "none" or "not all".', 'For none, begin with "No", as in "No fish walks."', denial
            )

        def read(noun: Noun, inner: Frame) -> Formula:
            inner = inner._replace(negated=inner.negated != (quantifier(noun) == "no"))
            if (special := self._special_subject(noun, clause.predicates)) is not None:
                return self.predicate(special, clause.predicates, inner)
            # "The window in the hall is open" is "the window is open in the hall".
            carried = [each for each in noun.restrictions if not quantifier(noun) and _is_place(each)]
            noun = noun._replace(restrictions=tuple(each for each in noun.restrictions if each not in carried))
            subject, about = self.nouns.term(
                noun, setting._replace(existential=quantifier(noun) == "no" and inner.use is Use.CONDITION)
            )
            self._carried = tuple(part for each in carried for part in each.predicates.parts)
            return self._with(about, self.predicate(subject, clause.predicates, inner), inner)

        if (
            len(nouns.items) > 1
            and frame.use is Use.CONCLUSION
            and all(self.nouns.is_general(n, setting) for n in nouns.items)
        ):
            denied = nouns.links[-1].key == "nor" or quantifier(nouns.items[0]) == "no"
            found = self.predicate(
                self.nouns.variable(nouns, setting), clause.predicates, frame._replace(negated=denied)
            )
        else:
            found = self._joined(_sharing_determiner(nouns), frame, read)
        self._carried = ()
        if self._gap is not None:
            raise Implausible(nouns.items[0].words[0])
        return found

    def _with(self, about: Formula, formula: Formula, frame: Frame) -> Formula:
        """Add what a noun phrase says of a particular thing: a condition in advice, and a supposition in a question."""
        if about != TRUE and frame.main and frame.use is not Use.FACT:
            self.scope.settings.append(about)
            return formula
        return all_of([about, formula])

    def _special_subject(self, noun: Noun, predicates: Any) -> Any:
        word, verb = noun.words[0].key, _first_verb(predicates)
        if noun.count and isinstance(noun.count.value, Amount):
            return Piece("amount", noun.count.value, noun.count, self._counted(noun))
        if noun.role == "PRONOUN" and word in ("there", "today", "tonight"):
            return _EXPLETIVE if word == "there" else AMBIENT
        timely = verb.word is None and first(verb.parts[0]).kind == "time"
        if noun.role != "PRONOUN":
            calendar = key_of(noun) in _CLOCKS and not noun.owner and not quantifier(noun) and not noun.of
            return (
                AMBIENT
                if calendar and (timely or word == "weather") and (not noun.determiner or noun.determiner.key == "the")
                else None
            )
        if word != "it":
            return None
        if (
            _semi_modal(_lemma(verb), verb)
            and (verb.word is None or verb.role == "PASSIVE")
            and not self.scope.mentions
        ):
            return YOU  # "It is OK to ring."
        topic = _topic(verb)
        things = [
            each
            for each in self.scope.mentions
            if each.noun not in words("people") and each.position in ("subject", "object")
        ]
        general = any(type(each.term) is Variable and each.position == "subject" for each in things)
        if timely:
            stamp = first(verb.parts[0]).word
            dated = stamp is not None and re.match(r"(on|at|in) (?!night|the )", stamp.key) and things
            return None if dated else AMBIENT
        if re.match(r"(?i)it\S* (\w+ ){0,3}(rain|snow)(ing)?\b", self.scope.text[noun.words[0].start :]):
            return AMBIENT
        if (
            topic == "#"
            and things
            and not general
            and re.match(r"(?i)[^,]{,30}?\d ?(°|deg)", self.scope.text[noun.words[0].start :])
        ):
            return None if self.scope.choose(2, noun.words[0]) else AMBIENT
        if topic in _TEMPERATURES and self.scope.has_container() and self.scope.choose(2, noun.words[0]):
            return None
        if topic in words("weather") and not (general and topic in _TEMPERATURES):
            return AMBIENT if topic not in ("off", "outside", "fall") or not (things or self.scope.recent) else None
        if not things and not any(each.person is not True for each in self.scope.recent):
            return (
                AMBIENT
                if topic in words("weather or things")
                or topic == "#"
                or (verb.word is None and first(verb.parts[0]).kind == "object")
                else None
            )
        return (
            AMBIENT if topic in words("weather or things") and not things and self.scope.use is not Use.FACT else None
        )

    def _terse(self, clause: Clause, frame: Frame) -> Formula:
        """A phrase without a subject, as in the paper's "if at work and not day-off"."""
        node = clause.predicates
        if isinstance(node, Auxiliary):
            if node.word.key not in _MODES:
                raise Implausible(node.word)
            return self.predicate(YOU, node, frame)
        head = first(node.parts[0]) if node.word is None else Part("word", node.word)
        thing = self.scope.main_thing() if not frame.main and head.kind != "object" else None
        if (
            thing
            and (type(thing.term) is Variable or not thing.indefinite)
            and (head.kind == "word" or (head.word and head.word.key == "from"))
        ):
            return self.predicate(thing.term, node, frame)
        if head.kind in ("phrase", "time"):
            return self.predicate(ME if head.kind == "phrase" else AMBIENT, node, frame)
        noun = head.content.items[0] if head.kind == "object" else None
        if noun and noun.determiner and noun.determiner.key != "no":
            raise Implausible(noun.determiner)
        typed = noun.words[0] if noun else head.word
        assert typed
        shown = spelling(noun) if noun else typed.text
        shown = (
            shown[0].lower() + shown[1:]
            if not typed.start and len(typed.text) > 1 and not typed.text.isupper()
            else shown
        )
        is_symbol = re.fullmatch(r"[a-z]\w*", shown) is not None
        name = shown if is_symbol else re.sub("[ -]", "_", key_of(noun) if noun else typed.key)
        self.scope.usage.setdefault(f"bare {name}", shown)
        return just(Literal(name, (), frame.truth != (bool(node.negation) != bool(noun and noun.determiner))))

    def _verb(self, subject: Any, node: Verb, frame: Frame) -> Formula:
        opening = first(node.parts[0]) if node.word is None else None
        if opening and opening.content == "ADJECTIVE" and opening.word and is_participle(opening.word.key):
            node = node._replace(word=opening.word, role="PASSIVE", parts=node.parts[1:])  # "3 boxes left"
        verb = _lemma(node)
        if verb == "have" and not node.parts and self._gap is None and node.role != "PERFECT":
            raise Implausible(node.word)
        parts = (*node.parts, *self._carried)
        if verb == "get" and frame.perfect and node.word and node.word.key == "got":
            verb, frame = "have", frame._replace(perfect=False)  # Reading 13.
        if modal := _semi_modal(verb, node):
            (mode, denies), infinitive = modal
            return self.predicate(
                subject,
                infinitive,
                frame._replace(mode=mode, negated=frame.negated != denies, voice="must" * (mode == MUST)),
            )
        if (
            node.word
            and node.role in ("ING", "PASSIVE", "PERFECT")
            and node.word.key != conjugated(verb, form := "ing" if node.role == "ING" else "participle")
        ):
            self.scope.usage.setdefault(f"{form}: {verb}", node.word.key)
        if subject == _EXPLETIVE:
            return self._existence(node, frame)
        if node.role == "ING" or (
            node.role == "FINITE"
            and node.word
            and entry(node.word.key).forms <= {"past", "participle"}
            and node.word.key not in ("has", "have", "does", "do")
        ):
            frame = frame._replace(voice=frame.voice or ("ing" if node.role == "ING" else "past"))
        if (
            subject == YOU
            and node.role != "PASSIVE"
            and not (frame.mode or frame.perfect or verb == "be" or verb in words("verbs of perceiving"))
        ):
            frame = frame._replace(mode=SHOULD, voice="")
        if node.role == "PASSIVE":
            return self._passive(subject, verb, parts, frame)
        if verb == "be" and (state := self._state(subject, parts, frame)) is not None:
            return state
        if verb == "have" and not frame.mode and (value := self._attribute(subject, parts, frame)) is not None:
            return value
        parts = arranged(verb, parts, frame.positive or frame.use is not Use.CONDITION and frame.main)
        return self._parts(
            subject, verb, parts, frame, lambda pieces, inner: self.predications.formula(subject, verb, pieces, inner)
        )

    def _passive(self, subject: Any, verb: str, parts: Sequence[Part | Joined], frame: Frame) -> Formula:
        by = next((part for part in parts if _is_agent(part)), None)
        parts = arranged(verb, tuple(part for part in parts if part is not by), frame.positive)
        thing = subject if isinstance(subject, Piece) else Piece("thing", subject)
        particles = sum(first(part).content == "PARTICLE" for part in parts)
        receives = verb in words("verbs with a recipient") and parts and first(parts[0]).kind in ("object", "amount")

        named = objects(parts[0]) if parts and first(parts[0]).kind == "object" else None
        if (
            named
            and not receives
            and not named.items[0].determiner
            and not named.items[0].count
            and verb not in words("verbs with two objects")
        ):
            raise Implausible(named.items[0].words[0])  # "Knives are prohibited items."

        def finish(agent: Term, pieces: list[Piece], inner: Frame) -> Formula:
            ordered = (
                [pieces[0], said("to"), thing, *pieces[1:]]
                if receives
                else [*pieces[:particles], thing, *pieces[particles:]]
            )
            return self.predications.formula(agent, verb, ordered, inner)

        def with_agent(noun: Noun | None, outer: Frame) -> Formula:
            agent, about = (
                self.nouns.term(noun, Setting(outer.use, "by", outer.positive))
                if noun
                else (YOU if outer.mode else SOMEONE, TRUE)
            )
            if noun is None and outer.mode:
                self.scope.usage["passive"] = ""
            if agent == YOU and not outer.perfect:
                outer = outer._replace(mode=outer.mode or SHOULD)
            return self._with(
                about, self._parts(subject, verb, parts, outer, lambda found, inner: finish(agent, found, inner)), outer
            )

        agents = by and objects(by)
        return self._joined(agents, frame, with_agent) if agents else with_agent(None, frame)

    def _state(self, subject: Any, parts: Sequence[Part | Joined], frame: Frame) -> Formula | None:
        """What follows "is", where that is more than a run of parts."""
        head, rest = first(parts[0]), tuple(parts[1:])
        following = first(rest[0]) if rest else None
        if (
            head.kind == "word"
            and head.word
            and head.word.key in words("places")
            and following
            and following.kind == "phrase"
            and frame.positive
        ):
            return all_of(
                self._verb(subject, Verb(None, "", each), frame) for each in ((head,), rest)
            )  # "abroad on a trip"
        if (
            head.kind == "phrase"
            and head.word
            and head.word.key in ("with", "without")
            and not rest
            and frame.use is not Use.QUESTION
            and self._describing(subject)
        ):
            having = Verb(head.word._replace(key="have"), "BASE", (Part("object", None, head.content),))
            return (
                self._verb(subject, having, frame._replace(negated=frame.negated != (head.word.key == "without")))
                if objects(head)
                else None
            )
        if head.kind != "object" or isinstance(subject, Piece) or any(noun.count for noun in head.content.items):
            return None

        def one(noun: Noun, inner: Frame) -> Formula:
            how, setting = quantifier(noun), Setting(inner.use, "complement", inner.positive, subject=subject)
            inner = inner._replace(negated=inner.negated != (how == "no"))
            definite = not how and (noun.determiner or noun.owner or noun.role == "PRONOUN") and subject != AMBIENT
            tail = arranged("be", (Part("object", None, Joined((noun,))), *rest), inner.positive)
            noun = tail[0].content.items[0]  # pyright: ignore[reportAttributeAccessIssue]
            about = [self.describe(subject, each) for each in noun.restrictions]
            if _is_personal_name(noun) and type(subject) is not Variable and self._is_person(subject) and not rest:
                return just(Literal(IS, (self.nouns.term(noun, setting)[0], subject), inner.positive))
            if definite:
                role, _ = self.nouns.term(noun._replace(restrictions=()), setting)
                start = [Piece("thing", role)]
                if type(role) is not Variable and inner.use is Use.CONDITION:
                    self.scope.implied[Literal(IS, (role, role))] = None
            elif relation := self.nouns.role(noun, subject, setting):
                start = [Piece("thing", relation.arguments[1])]
            else:
                start = [said(kind_named(self.nouns.kind(noun, subject)) if subject != AMBIENT else self._period(noun))]
                if how == "some" and inner.use is Use.FACT and inner.positive and subject != AMBIENT:
                    self.scope.implied[Literal(EXISTS, (subject,))] = None
                if is_name(noun) and inner.use is Use.CONDITION:
                    self.scope.implied[kind(key_of(noun), key_of(noun))] = None
            found = self._parts(
                subject,
                "be",
                tail[1:],
                inner,
                lambda pieces, last: self.predications.formula(subject, "be", [*start, *pieces], last),
            )
            return all_of([found, *about]) if inner.positive else found

        return self._joined(_sharing_determiner(head.content), frame, one)

    def _period(self, noun: Noun) -> str:
        plain = noun if quantifier(noun) else noun._replace(determiner=None)
        return re.sub(r"(?<=night)[- ]?time", "", kind_named(self.nouns.kind(plain, AMBIENT)))

    def _describing(self, subject: Any) -> bool:
        return (
            self._restricting
            or type(subject) is Variable
            or any(each.term == subject and each.indefinite for each in self.scope.mentions)
        )

    def _attribute(self, subject: Any, parts: Sequence[Part | Joined], frame: Frame) -> Formula | None:
        """ "Has a score of 700" and "has an income over $20,000" give the value of the subject's score or income."""
        nouns = objects(parts[0]) if len(parts) == 2 and first(parts[0]).kind == "object" else None
        value = first(parts[-1]) if nouns else None
        if (
            not nouns
            or not value
            or len(nouns.items) > 1
            or quantifier(nouns.items[0]) not in ("some", "")
            or isinstance(subject, Piece)
        ):
            return None
        if value.kind == "phrase" and value.word and value.word.key == "of" and not objects(value):
            parts = (parts[0], value.content)
        elif value.kind not in ("amount", "comparison"):
            return None
        quantity = owned(subject, key_of(nouns.items[0]))
        self.scope.usage.setdefault(quantity.functor, spelling(nouns.items[0]))
        return self._verb(quantity, Verb(None, "", (parts[1],)), frame)

    def _existence(self, node: Verb, frame: Frame) -> Formula:
        if node.word or first(node.parts[0]).kind != "object":
            raise Implausible(node.word or first(node.parts[0]).word)
        rest = node.parts[1:]

        def one(noun: Noun, inner: Frame) -> Formula:
            inner = inner._replace(negated=inner.negated != (quantifier(noun) == "no"))
            about = [each.predicates for each in noun.restrictions if each.subject is None]
            about += [Verb(None, "", rest)] * any(first(part).kind != "time" for part in rest)
            subject = self._special_subject(noun, node) if noun.count else None
            if subject is None:
                use = Use.FACT if inner.use is Use.CONCLUSION else inner.use
                setting = Setting(use, "subject", inner.positive, existential=True, main=inner.main)
                subject, _ = self.nouns.term(noun._replace(restrictions=()), setting)
            found = [self.predicate(subject, each, inner) for each in about]
            if not found or (inner.use is Use.FACT and inner.positive and not noun.count):
                times = [] if found else [part for part in rest if first(part).kind == "time"]
                found.append(
                    self._parts(
                        subject,
                        "exist",
                        times,
                        inner,
                        lambda pieces, last: self.predications.formula(subject, "exist", pieces, last),
                    )
                )
            return all_of(found)

        return self._joined(_sharing_determiner(first(node.parts[0]).content), frame, one)

    def _parts(
        self,
        subject: Any,
        verb: str,
        parts: Sequence[Part | Joined],
        frame: Frame,
        finish: Continuation,
        done: Sequence[Piece] = (),
    ) -> Formula:
        """Turn the parts into pieces one by one; each item of a list goes on with all the parts after it."""
        if not parts:
            return finish(self._filled(list(done)), frame)
        part, rest = parts[0], parts[1:]

        def go_on(pieces: Sequence[Piece], inner: Frame = frame, more: Sequence[Part | Joined] = ()) -> Formula:
            return self._parts(subject, verb, [*more, *rest], inner, finish, [*done, *pieces])

        if isinstance(part, Joined):
            if first(part).kind == "time" and len(part.items) > 1 and frame.main and frame.use is Use.CONCLUSION:
                self.scope.settings.append(any_of(self.occasion(each, frame) for each in part.items))
                return go_on([])
            return self._joined(part, frame, lambda item, inner: go_on([], inner, [item]))
        word = part.word
        if part.kind == "object":
            return self._objects(subject, verb, part.content, frame, done, go_on)
        assert word
        if part.kind == "during" or (word.key == "without" and frame.main and frame.mode and objects(part)):
            found = self.occasion(part, frame) if part.kind == "during" else self._lacking(subject, part, done, frame)
            return self._with(found, go_on([]), frame)
        if part.kind == "phrase":
            if isinstance(part.content, Part):  # "as read", "to low"
                assert part.content.word
                self.scope.usage.setdefault(part.content.word.key, part.content.word.text)
                return go_on([said(word.key), Piece("thing", part.content.word.key)])
            more = Part("object", None, part.content) if objects(part) else part.content
            return go_on([said(word.key)], frame, [more])
        if part.kind == "comparison":
            return self._comparison(part, frame, go_on)
        if part.kind == "infinitive":
            if not isinstance(inner := part.content, Verb):
                inner = inner.rest.items[0]
                return (
                    go_on([said("to be"), *[said(inner.word.key)] * bool(inner.word)], frame, inner.parts)
                    if inner.word
                    else go_on([said("to be")], frame, inner.parts)
                )
            if not inner.parts and not inner.negation and entry(_lemma(inner)).is_noun:  # "To work" either way.
                return go_on([said("to"), Piece("thing", _lemma(inner))])
            return go_on(
                [said("not " * bool(inner.negation) + "to " + _lemma(inner))],
                frame,
                arranged(_lemma(inner), inner.parts, False),
            )
        if part.kind == "word":
            if word.text != word.key and word.start and verb == "be" and not done:
                self.scope.usage.setdefault(f"_ be {word.key}", word.text)
            return go_on([Piece("word", word.key, word)])
        assert isinstance(word.value, Amount | When)
        return go_on([Piece(part.kind, word.value, word)])

    def _objects(
        self, subject: Any, verb: str, nouns: Joined, frame: Frame, done: Sequence[Piece], go_on: Callable[..., Formula]
    ) -> Formula:
        particle = done[0].value if len(done) == 1 else ""
        phrasal = particle in words("particles") and (particle not in ("on", "in") or verb in words("phrasal verbs"))
        position = "object" if not done or phrasal or done[-1].kind != "word" else str(done[-1].value)
        existential = verb in words("verbs of having") and not done
        setting = Setting(
            frame.use,
            position,
            frame.positive,
            frame.mode,
            existential and not frame.mode,
            None if isinstance(subject, Piece) else subject,
            main=frame.main,
        )
        _refuse_shared_words(nouns)
        if (
            len(nouns.items) > 1
            and frame.use is Use.CONCLUSION
            and all(quantifier(n) in ("plural", "every", "any") for n in nouns.items)
            and not setting.existential
        ):
            denied = frame.negated or nouns.links[-1].key == "nor"
            if nouns.links[-1].key == "and" or denied or frame.mode == MAY:
                return go_on([Piece("thing", self.nouns.variable(nouns, setting))], frame._replace(negated=denied))

        def one(noun: Noun, inner: Frame) -> Formula:
            if noun.count and isinstance(noun.count.value, Amount):
                return go_on([Piece("amount", noun.count.value, noun.count, self._counted(noun))], inner)
            inner = inner._replace(negated=inner.negated != (quantifier(noun) == "no"))
            term, about = self.nouns.term(noun, setting._replace(positive=inner.positive))
            return self._with(about, go_on([Piece("thing", term)], inner), inner)

        return self._joined(_sharing_determiner(nouns), frame, one)

    def _counted(self, noun: Noun) -> str:
        if noun.restrictions:
            raise Implausible(noun.count)
        key = key_of(noun, singular=True)
        self.scope.usage.setdefault(
            f"# {key}",
            f"{noun.determiner.key if noun.determiner else ''}|{'of' if ' of ' in self.scope.text[noun.count.start : noun.words[0].start] else ''}|{spelling(noun)}",
        )  # pyright: ignore
        return key

    def _comparison(self, part: Part, frame: Frame, go_on: Callable[..., Formula]) -> Formula:
        word = part.word
        assert word and isinstance(word.value, Comparison)
        comparison = word.value

        def one(noun: Noun, inner: Frame) -> Formula:
            # "Under review" and "over a bridge" compare nothing.
            if word.key in words("prepositions") and (
                quantifier(noun) or not (noun.determiner or noun.owner or noun.of)
            ):
                return go_on([said(word.key)], inner, [Part("object", None, Joined((noun,)))])
            term, _ = self.nouns.term(noun, Setting(inner.use, "than", inner.positive))
            return go_on([Piece("comparison", (comparison, term), word)], inner)

        return self._joined(part.content, frame, one)

    def _lacking(self, subject: Any, part: Part, done: Sequence[Piece], frame: Frame) -> Formula:
        """ "Nobody may enter without a badge" is about those who have no badge."""
        assert part.word
        holder = (
            subject if subject != YOU else next((piece.value for piece in done if piece.kind == "thing"), _EXPLETIVE)
        )
        lacked = (Part("object", None, part.content),)
        verb = Verb(None, "", lacked) if holder == _EXPLETIVE else Verb(part.word._replace(key="have"), "BASE", lacked)
        return self._verb(holder, verb, Frame(Use.FACT if frame.use is Use.QUESTION else Use.CONDITION, negated=True))

    def _filled(self, pieces: list[Piece]) -> list[Piece]:
        """Put the noun of "emails that I have read" or of "whom should you call" in its place."""
        gap, self._gap = self._gap, None
        if gap is None:
            return pieces
        stranded = (
            pieces and pieces[-1].kind == "word" and pieces[-1].word and pieces[-1].value in words("prepositions")
        )
        particles = len(pieces) > 0 and pieces[0].word is not None and pieces[0].value in words("particles")
        place = len(pieces) if stranded else int(particles)
        return [*pieces[:place], Piece("thing", gap), *pieces[place:]]

    def _is_person(self, term: Term) -> bool:
        return term in (ME, YOU) or any(
            each.term == term
            and (each.person or (each.person is None and not entry(str(term)).known or str(term) in words("names")))
            for each in self.scope.mentions
        )


def _lemma(node: Verb) -> str:
    if node.word is None:
        return "be"
    return {"has": "have", "had": "have", "does": "do", "did": "do"}.get(node.word.key) or (
        node.word.key if node.role == "BASE" else entry(node.word.key).verb
    )


def _first_verb(node: Any) -> Verb:
    while not isinstance(node, Verb):
        node = node.rest if isinstance(node, Auxiliary) else node.items[0]
    return node


def _mode(node: Any) -> str:
    node = node.items[0] if isinstance(node, Joined) else node
    if isinstance(node, Auxiliary) and node.word.key in _MODES:
        return _MODES[node.word.key]
    verb = _first_verb(node)
    return modal[0][0] if (modal := _semi_modal(_lemma(verb), verb)) else ""


def _semi_modal(verb: str, node: Verb) -> tuple[tuple[str, bool], Any] | None:
    parts = [first(part) for part in node.parts]
    if node.word is None and parts[0].kind == "word" and parts[0].word:
        verb, parts = parts[0].word.key, parts[1:]
    table = _ACTIVE_MODALS if node.word and node.role != "PASSIVE" else _PASSIVE_MODALS
    return (
        (table[verb], parts[0].content) if verb in table and len(parts) == 1 and parts[0].kind == "infinitive" else None
    )


def _topic(verb: Verb) -> str:
    """The word by which to tell "it is cold" from "it is urgent"."""
    if verb.word:
        return (
            _lemma(verb)
            if not verb.parts
            or _lemma(verb) in ("rain", "snow")
            or first(verb.parts[0]).kind == "time"
            or _lemma(verb) == "freeze"
            else (_topic(verb._replace(word=None)) if _lemma(verb) in ("get", "become", "turn") else "")
        )
    head = first(verb.parts[0])
    if head.kind == "object":
        noun = head.content.items[0]
        return (
            "day-off"
            if "off" in [part.word.key for part in map(first, verb.parts[1:]) if part.word]
            and noun.words[-1].key == "day"
            else noun.words[-1].key
        )
    return "#" if head.kind == "amount" else head.word.key.split()[-1] if head.kind == "word" and head.word else ""


def _is_personal_name(noun: Noun) -> bool:
    """ "Sam", but not "French" or "VIP"."""
    word = noun.words[-1]
    unknown = (
        not entry(word.key).known
        and not re.search("(ish|ian|ese|ch|can)$", word.key)
        and not (word.text.isupper() and len(word.text) > 1)
    )
    return is_name(noun) and (word.key in words("names") or unknown)


def _denial(predicates: Any) -> Word | None:
    return (predicates.items[0] if isinstance(predicates, Joined) else predicates).negation


def _is_singular(predicates: Joined) -> bool:
    word = predicates.items[0].word if isinstance(predicates, Joined) else None
    return word is not None and (word.key in ("is", "has", "does", "was") or entry(word.key).forms == {"s"})


def _is_container(predicates: Any) -> bool:
    verb = _first_verb(predicates)
    return (verb.word.key if verb.word else _topic(verb)) in (*words("states of containers"), *_TEMPERATURES)


def _is_place(restriction: Restriction) -> bool:
    node = restriction.predicates
    head = first(node.parts[0]) if isinstance(node, Verb) and node.word is None else None
    return head is not None and head.kind == "phrase" and head.word is not None and head.word.key in _PLACES


def _is_agent(part: Part | Joined) -> bool:
    """ "By the hotel" names who acts; "by card" says how."""
    nouns, word = objects(part), first(part).word
    if not nouns or not word or word.key != "by":
        return False
    noun = nouns.items[0]
    return noun.role != "NOUN" or bool(noun.determiner or noun.owner) or not entry(noun.words[-1].key).known


def _sharing_determiner(nouns: Joined) -> Joined:
    """ "The doors and windows" are the doors and the windows."""
    lead = nouns.items[0]
    if len(nouns.items) == 1 or not lead.determiner:
        return nouns
    bare = [
        not (noun.determiner or noun.owner or noun.count or is_name(noun)) and noun.role == lead.role
        for noun in nouns.items
    ]
    return nouns._replace(
        items=tuple(n._replace(determiner=lead.determiner) if b else n for n, b in zip(nouns.items, bare, strict=True))
    )


def _refuse_shared_words(nouns: Joined) -> None:
    """In "old men and women" and "men and women who smoke" a word may or may not cover both."""
    lead, last = nouns.items[0], nouns.items[-1]
    if len(nouns.items) == 1 or lead.role != "NOUNS" or last.role != "NOUNS" or last.determiner:
        return
    one, other = spelling(lead), spelling(last)
    modifier = lead.words[0].key
    if (
        len(lead.words) > 1
        and len(last.words) == 1
        and (entry(modifier).is_adjective or "participle" in entry(modifier).forms)
    ):
        cause = f'"{modifier}" may or may not cover "{other}".'
        raise Unclear(cause, f'Say "{one} and {modifier} {other}" or "{other} and {one}".', lead.words[0])
    if last.restrictions and not lead.restrictions:
        cause = f'The words after "{other}" may or may not cover "{one}" too.'
        raise Unclear(cause, f'Say it in one sentence for "{one}" and in another for "{other}".', last.words[-1])
