"""What stands before or after a main clause: conditions, exceptions, settings, and words such as "usually"."""

from dataclasses import dataclass, field, replace

from ...kb.logic.predicates import AMBIENT, ME
from ...kb.logic.rules import Term, Variable
from ..lexicon.entries import entry, is_among, is_person, words
from ..parse.syntax import Adjunct, Calculation, Joined, Noun, Part, PartKind, Restriction, Verb, first
from .attachment import arranged
from .circumstances import about, occasion
from .clauses import Clauses
from .coordination import any_of
from .doubts import Unclear
from .noun_lists import sharing_words
from .nouns import as_state, is_a_kind
from .phrases import quantifier
from .pieces import Frame, Thing
from .scope import Use
from .tree import AllOf, AnyOf, Node, all_of

_SUFFICIENT = ("if", "when", "whenever", "while", "where", "wherever", "once", "provided", "providing", "after")
_EXCEPTS_OR_FORBIDS = 'I cannot tell whether "but not" makes an exception or forbids.'
_SAKES = ("in interest", "in interests", "for sake", "for reasons")
_STAND_INS = ("those", "ones", "one", "anyone", "anything")


@dataclass
class Adjuncts:
    """Those of one main clause, sorted by what they do."""

    clauses: Clauses
    use: Use
    sufficient: list[Node] = field(default_factory=list)
    settings: list[Node] = field(default_factory=list)
    necessary: list[Node] = field(default_factory=list)
    exceptions: list[Node] = field(default_factory=list)
    despite: list[Node] = field(default_factory=list)
    closings: list[Calculation] = field(default_factory=list)
    parts: list[Part | Joined[Part]] = field(default_factory=list)
    """Phrases that belong to the main verb, as in "In the kitchen, dim the lights"."""
    asides: list[Node] = field(default_factory=list)
    """They account for words that change no rule: markers, and a purpose such as "To save energy"."""
    keeps_purpose: bool = False
    """ "To qualify, you must …" does not say that you must in any case."""

    @property
    def nodes(self) -> list[Node]:
        return [*self.sufficient, *self.settings, *self.necessary, *self.exceptions, *self.despite, *self.asides]

    def take(self, adjunct: Adjunct) -> None:
        key, frame = adjunct.word.key, Frame(self.use)
        if adjunct.conditions:
            found = AllOf((self._alternatives(adjunct, frame),), words=adjunct.own)
            lists = {"only if": [self.necessary], "iff": [self.sufficient, self.necessary]}
            lists |= {"even if": [self.despite], "whether": [self.despite]}
            for each in [self.sufficient] if key in _SUFFICIENT else lists.get(key, [self.exceptions]):
                each.append(found)
        elif adjunct.state:
            self.except_for(None, adjunct)
        elif adjunct.closing:
            self.closings.append(adjunct.closing)
        elif adjunct.setting:
            self._setting(adjunct.setting, adjunct, frame)
        else:
            self.clauses.scope.markers.append(adjunct.word)
            self.asides.append(AllOf(words=adjunct.own - {adjunct.word.place}))

    def except_for(self, term: Term | None, adjunct: Adjunct) -> None:
        assert adjunct.state
        is_object = adjunct.state.complement.kind is PartKind.OBJECT and not adjunct.word.after_comma
        self.clauses.scope.doubt(adjunct.word.key == "even" and is_object)  # "Pay even late claims."
        found = AllOf((self._exception(term, adjunct.state, adjunct),), words=adjunct.own)
        (self.despite if adjunct.word.key == "even" else self.exceptions).append(found)

    def _alternatives(self, adjunct: Adjunct, frame: Frame) -> Node:
        """ "If A or if B" is either, and so is "when A and when B"."""
        assert adjunct.conditions
        parts = tuple(self.clauses.units(each, frame) for each in adjunct.conditions.items)
        links, scope = [each for each in adjunct.conditions.links if each.key != ","], self.clauses.scope
        ways = {link.key == "or" or link.text == "as well as" or scope.key_at(link.place + 1) != "if" for link in links}
        if len(ways) > 1:
            raise Unclear('I cannot tell how these "if"s are grouped.', "Use one, with brackets.", links[-1])
        return (AnyOf if ways == {True} else AllOf)(parts, words=adjunct.conditions.own)

    def _setting(self, setting: Part | Joined[Part], adjunct: Adjunct, frame: Frame) -> None:
        head = first(setting)
        noun = head.nouns.items[0] if head.nouns else None
        if noun and noun.determiner and noun.determiner.key in ("this", "that") and head.key in ("in", "by"):
            raise Unclear(
                f'I cannot tell what "{noun.determiner.text}" refers to.', "Leave these words out.", head.word
            )
        is_purpose = head.key == "for" and noun and noun.role == "NOUN" and noun.head.key in words("purposes")
        is_purpose = is_purpose or (head.key == "for" and noun and noun.head.key in ("reasons", "purposes", "sake"))
        is_purpose = is_purpose or (noun and noun.of and f"{head.key} {noun.head.key}" in _SAKES)
        if head.kind is PartKind.CONTENT or (head.kind is PartKind.INFINITIVE and self.keeps_purpose):
            self.parts.append(setting)
            self.asides.append(AllOf(words=adjunct.own))
            return
        if head.kind is PartKind.INFINITIVE or is_purpose:
            self.asides.append(AllOf(words=frozenset(range(adjunct.word.place, max(adjunct.own, default=0) + 1))))
            return
        if head.kind is not PartKind.PHRASE or _is_event(head) or _is_lack(head):
            found = occasion(self.clauses, setting, frame)
        elif head.key in ("after", "before"):
            found = self.clauses.predicate(Thing(AMBIENT), Verb(None, (head,)), frame)
        elif head.key == "for" and head.nouns and all(map(is_a_kind, head.nouns.items)):
            found = about(self.clauses, head)
        else:
            self.parts.append(setting)
            found = None
        (self.settings if found else self.asides).append(all_of([found] if found else [], adjunct.own))

    def _exception(self, term: Term | None, state: Verb, adjunct: Adjunct) -> Node:
        head, frame = state.complement, Frame(self.use)
        are_times = head.kind is PartKind.TIME and isinstance(state.parts[0], Joined) and not state.parts[1:]
        if head.kind is PartKind.DURING or _is_event(head) or are_times:
            return occasion(self.clauses, state.parts[0], frame)
        if head.kind is PartKind.TIME:
            return self.clauses.predicate(Thing(AMBIENT), state, frame)
        named = head.nouns.items[0].head.key if head.kind is PartKind.OBJECT and head.nouns else ""
        scope = self.clauses.scope
        persons = [_is_of_people(each) for each in head.nouns.items] if named and head.nouns else [None]
        # An ending only suggests a person: in "lathes and welders" the welders are machines too.
        is_surely = head.nouns and any(entry(each.head.key).singular in words("people") for each in head.nouns.items)
        person = bool(is_surely) or (False if False in persons else persons[0])
        thing = None if term else scope.excepted(person, bool(named))
        # In "… if you use it for trips, except short trips" the exception is among what the condition names.
        is_nearer = (
            any(m.plural and not m.main and m.position != "had" for m in scope.mentions[-1:]) and entry(named).plural
        )
        scope.doubt(is_nearer and bool(thing) and (not thing.plural))
        # "Approved by someone other than its author" says who, and excepts nothing.
        scope.doubt(thing and scope.key_at(adjunct.word.place - 1) in ("someone", "somebody", "something"))
        # In "if he left on terms other than good" it is the terms that are not good.
        is_in_a_condition = bool(scope.mentions) and not scope.mentions[-1].main and not adjunct.word.after_comma
        scope.doubt(thing and is_in_a_condition and adjunct.word.text == "other than")
        term = term or (thing.term if thing else ME)
        if head.kind is PartKind.PHRASE and head.nouns:
            state = self._excepted_phrase(state, head, adjunct)
        if head.kind is not PartKind.OBJECT or head.nouns is None:
            return self.clauses.predicate(Thing(term), state, frame._replace(describing=True))
        is_apart = adjunct.word.text.lower() == "but not" and thing and thing.plural and thing.noun
        if is_apart and all(quantifier(each) == "plural" and not each.words[1:] for each in head.nouns.items):
            remedy = 'Say "except" for some of the same kind, or forbid these in a sentence of their own.'
            raise Unclear(_EXCEPTS_OR_FORBIDS, remedy, adjunct.word)
        if head.nouns.items[0].number:
            return self.clauses.predicate(Thing(term), state, frame)
        described, *rest = arranged("be", state.parts, restrict=True)
        nouns = first(described).nouns or head.nouns
        is_made = thing and thing.term == term and thing.position == "made"
        if (
            (type(term) is not Variable or is_made)
            and not rest
            and all(map(quantifier, nouns.items))
            and (
                is_made
                or any(is_person(entry(each.head.key).singular) for each in nouns.items)
                != self.clauses.scope.is_person(term)
            )
        ):
            scope.doubt(any(each.key == "per" for each in scope.words))  # "A fee for every booking except weddings"
            return about(self.clauses, first(described))
        if type(term) is not Variable and not all(map(quantifier, nouns.items)):
            raise Unclear(
                "I cannot tell what this is an exception among.", 'Use "unless" and a full clause.', adjunct.word
            )
        return AnyOf(tuple(self._is_a(term, each, rest) for each in nouns.items), words=nouns.own)

    def _excepted_phrase(self, state: Verb, head: Part, adjunct: Adjunct) -> Verb:
        """ "Except to Alaska and Hawaii" excepts each. "To students but not to staff" is no exception at all."""
        assert head.nouns
        earlier = self.clauses.scope.words[: adjunct.word.place]
        if adjunct.word.text.lower() == "but not" and any(each.key == head.key for each in earlier):
            remedy = "Forbid these in a sentence of their own."
            raise Unclear(_EXCEPTS_OR_FORBIDS, remedy, adjunct.word)
        is_one_of_several = isinstance(state.parts[0], Joined) and state.parts[0].links
        if is_one_of_several or head.key == "between":
            return state
        return replace(state, parts=(replace(head, nouns=any_of(head.nouns)), *state.parts[1:]))

    def _is_a(self, term: Term, noun: Noun, rest: list[Part | Joined[Part]]) -> Node:
        if noun.role == "NOUNS" and noun.determiner and noun.determiner.key == "the" and not noun.of:
            noun = replace(noun, determiner=None)  # Each of "the interns" is an intern.
        if noun.head.key not in _STAND_INS:
            part = Part(PartKind.OBJECT, nouns=Joined((noun,)))
            return self.clauses.predicate(Thing(term), Verb(None, (part, *rest)), Frame(self.use))
        if (several := sharing_words(self.clauses.scope, Joined((noun,)))).links:  # "Late or unsigned ones"
            return AnyOf(tuple(self._is_a(term, each, rest) for each in several.items))
        states = [*map(as_state, noun.words[:-1]), *([Verb(None, tuple(rest))] if rest else [])]
        described = [*noun.restrictions, *map(Restriction, states)]
        return all_of((self.clauses.describe(term, each) for each in described), noun.own)


def _is_lack(part: Part) -> bool:
    """An opening "without a receipt" is a condition, and "without delay" is not."""
    return part.key == "without" and part.nouns is not None and quantifier(part.nouns.items[0]) == "some"


def _is_event(part: Part) -> bool:
    """ "In an emergency" is during one, and so is "on error"."""
    if part.key in ("on", "upon") and part.nouns:
        return all(is_among(each.head.key, "mishaps") and not each.determiner for each in part.nouns.items)
    nouns = part.nouns.items if part.kind is PartKind.PHRASE and part.key in ("in", "at") and part.nouns else ()
    return bool(nouns) and all(is_among(entry(each.head.key).singular, "events") for each in nouns)


def _is_of_people(noun: Noun) -> bool | None:
    """ "Those who" are people, and "those that" are things."""
    if noun.head.key not in _STAND_INS:
        return is_person(entry(noun.head.key).singular)
    clauses = [each for each in noun.restrictions if not (each.is_reduced or each.owned)]
    return {"anyone": True, "anything": False}.get(noun.head.key, clauses[0].is_about_people if clauses else None)
