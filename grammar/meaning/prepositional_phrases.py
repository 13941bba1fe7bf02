"""A phrase after a verb: words of its predicate, or a condition such as "without a badge"."""

from dataclasses import replace

from ...kb.logic.predicates import MAY, SHOULD, YOU, noun_of
from ...kb.logic.units import is_money_or_percent
from ..lexicon.amounts import is_duration
from ..lexicon.entries import entry, is_among, is_happening, words
from ..parse.children import words_in
from ..parse.costs import is_a_radius
from ..parse.syntax import (
    Joined,
    Part,
    PartKind,
    Predicates,
    Restriction,
    Verb,
    first,
    main_verb,
    places,
)
from . import adjustments
from .ambient import EXPLETIVE
from .attachment import arranged, is_consent, is_the_doers
from .circumstances import about, having, occasion, period
from .doubts import Implausible, Unclear
from .nouns import is_a_kind
from .phrases import as_part, is_definite, key_of, quantifier
from .pieces import (
    Constituent,
    Frame,
    Measured,
    Offset,
    Slot,
    Text,
    Thing,
)
from .remaining_parts import RemainingParts
from .scope import Use
from .tree import AllOf, Given, Node, Not

_HOLDING = ("in", "inside", "on", "under", "underneath", "near")


class PrepositionalPhrases(RemainingParts):
    def _phrase(self, part: Part, frame: Frame) -> Node:
        scope, preposition = self.reading.scope, Text(part.key, part.own)
        last = self.done[-1] if self.done and part.key == "of" and not frame.mode else None
        if type(last) is Measured and is_a_radius(last.word):
            preposition = Text("from", part.own)  # What is 3 miles from the shop is within 5 miles of it.
        if part.key == "instead of" and (displaced := self._displaced(part, frame)):
            return AllOf((self._then(frame), Not(displaced)), words=part.own)
        if isinstance(part.inner, Part) and part.inner.kind is PartKind.WORD and part.inner.word:  # "as read", "to low"
            scope.usage.setdefault(part.inner.key, part.inner.word.text)
            return self._then(frame, preposition, Thing(part.inner.key, part.inner.own))
        if part.key == "between" and isinstance(part.inner, Joined) and not part.inner.links:
            raise Unclear("This range has only one end.", 'Give both, as in "between 10 and 20".', part.word)
        if part.inner:
            return self._then(frame, preposition, instead=[part.inner])
        if (
            part.key == "between" and part.nouns and (part.nouns.links or part.nouns.items[0].modifier_links)
        ):  # It is not said of each end.
            raise Implausible(part.word)
        assert part.nouns and part.word
        if part.key == "per" and part.word.text.lower().startswith("for "):  # "For each bag", and not in a rate.
            is_described = part.nouns.items[0].restrictions or self.parts[1:]
            is_valued = (
                self.verb == "be" and self.done and type(self.done[-1]) is not Text and _gives_value(self.done[-1])
            )
            is_scored = any(type(each) is Measured and each.noun == "point" for each in self.done)
            is_scored = is_scored and self.verb in ("add", "deduct", "subtract", *adjustments.VERBS)
            if frame.main and ((is_described and is_valued) or is_scored):
                remedy = 'Say what to count, as in "$5 times the number of bags that are heavy".'
                raise Unclear(f'I cannot tell how many "{part.word.text}" stands for.', remedy, part.word)
            each = tuple(replace(noun, determiner=part.word._replace(key="each")) for noun in part.nouns.items)
            phrase = replace(part, word=part.word._replace(key="for"), nouns=replace(part.nouns, items=each))
            return self._then(frame, instead=[phrase])
        has_value = self.verb == "be" and self.done and type(self.done[-1]) is not Text and _gives_value(self.done[-1])
        is_an_aim = (
            frame.mode and quantifier(part.nouns.items[0]) == "some"
        )  # "May return it within a day for a refund"
        has_value = has_value or (self.done and type(self.done[-1]) is Offset and not is_an_aim)
        is_quantity = type(self.subject) is Thing and is_among(noun_of(self.subject.term), "quantities")
        has_value = has_value or (is_quantity and self.verb == "be" and adjustments.is_a_change(self.done))
        unit = self.done[-1].amount.range.unit if self.done and type(self.done[-1]) is Measured else ""
        is_changed = is_money_or_percent(unit) or is_duration(unit)  # Whatever is reduced by $5 is a quantity.
        has_value = has_value or ((is_quantity or is_changed) and frame.main and self.verb in adjustments.VERBS)
        is_summed = self.verb in ("add", "subtract", "deduct", "take") and frame.concludes and len(self.done) == 3
        has_value = has_value or (is_summed and type(self.done[0]) is Measured and _gives_value(self.done[2]))
        # "The tax is 5% on sales over $900" may be 5% of just the part above.
        is_flat = (
            is_quantity and self.verb == "be" and is_among(noun_of(getattr(self.subject, "term", "")), "flat amounts")
        )
        if (
            (part.key == "for" or (part.key == "on" and is_flat and frame.main))
            and has_value
            and all(map(is_a_kind, part.nouns.items))
        ):  # "€250 for short flights"
            scope.defines = scope.defines or frame.main
            described = arranged("be", [replace(part, kind=PartKind.OBJECT), *self.parts[1:]], restrict=True)
            rest = replace(self, parts=described)
            return Given(about(self.reading, first(described[0])), rest._then(frame), True)
        noun = part.nouns.items[0]
        if part.key == "with" and noun.words[1:] and noun.head.key in ("running", "playing") and is_definite(noun):
            going = Restriction(Verb(noun.head._replace(role="ING"), (), own=places([noun.head])), is_reduced=True)
            noun = replace(noun, words=noun.words[:-1], restrictions=(going,), own=noun.own - {noun.head.place})
            return self._phrase(replace(part, nouns=Joined((noun,))), frame)  # "With the car running"
        if part.key == "with" and frame.concludes and frame.mode and noun.determiner and noun.determiner.key == "no":
            lacked = replace(part.nouns, items=(replace(noun, determiner=None), *part.nouns.items[1:]))
            return self._then(frame, instead=[replace(part, word=part.word._replace(key="without"), nouns=lacked)])
        if frame.main and frame.use is not Use.FACT and (event := self._in_an_event(part, frame)):
            return Given(event, self._then(frame), True)
        if frame.concludes and (setting := period(scope, part) or self._in_conditions(part, frame)):
            return Given(setting, self._then(frame), True)
        if part.key == "with" and frame.concludes and frame.mode == MAY and not frame.negated and is_consent(part):
            return Given(self.reading.predicate(self.subject, having(part), Frame(Use.CONDITION)), self._then(frame))
        is_ban_or_leave = frame.concludes and frame.mode and (frame.negated or frame.mode == MAY)
        if is_ban_or_leave and (state := self._with_state(part)):
            clause, taken = state  # "Never run with the door open."
            thing = self.reading.refer(replace(noun, restrictions=()), Slot(Frame(Use.CONDITION), "subject"))
            holds = self.reading.predicate(Thing(thing.term, thing.words), clause, Frame(Use.CONDITION, words=part.own))
            holds = holds if part.key == "with" else Not(holds)
            return Given(thing.around(holds), replace(self, parts=self.parts[taken:])._then(frame), True)
        if is_ban_or_leave and (held := self._with_contents(part)):
            there, taken = held  # "Never run with no water in it."
            denied = part.key == "without"
            holds = self.reading.predicate(
                Thing(EXPLETIVE), there, Frame(Use.CONDITION, negated=denied, words=part.own)
            )
            return Given(Not(holds) if denied else holds, replace(self, parts=self.parts[taken:])._then(frame), True)
        is_allowed = frame.mode == MAY and entry(noun.head.key).singular not in words("things that are spared")
        is_allowed = is_allowed and noun.role != "PRONOUN" and not (frame.stays_passive and not is_consent(part))
        is_allowed = is_allowed or scope.supposes_a_lack
        is_a_deed = noun.own == {noun.head.place} and is_happening(noun.head.key) and bool(self.parts[1:])
        if (
            part.key != "without"
            or is_a_deed
            or not (frame.main and (frame.mode or frame.voice == "will") and (frame.negated or is_allowed))
        ):
            return self._then(frame, preposition, instead=[Part(PartKind.OBJECT, nouns=part.nouns)])
        # "Nobody may enter without a badge" is about those who have no badge.
        is_placed = any(each.is_reduced for each in part.nouns.items[-1].restrictions)
        following = first(self.parts[1]) if self.parts[1:] else Part(PartKind.NONE)
        if is_placed or following.kind in (PartKind.PHRASE, PartKind.COMPARISON) or following.role == "PARTICLE":
            raise Unclear('I cannot tell how far "without" reaches.', 'Say it with "if" or "unless".', part.word)
        things = (piece for piece in self.done if type(piece) is Thing)
        is_assistant = type(self.subject) is Thing and self.subject.term == YOU
        holder = next(things, Thing(EXPLETIVE)) if is_assistant and not is_the_doers(self.verb, part) else self.subject
        # In "must not be changed by guests without a code" it is the guests who lack one.
        scope.doubt(any(each.position == "by" for each in scope.mentions))
        holder = Thing(EXPLETIVE) if entry(noun.head.key).singular in ("warning", "notice") else holder
        verb = replace(having(part), word=None) if holder == Thing(EXPLETIVE) else having(part)
        inner = Frame(Use.FACT if frame.use is Use.QUESTION else Use.CONDITION, negated=True)
        return Given(Not(self.reading.predicate(holder, verb, inner)), self._then(frame))

    def _in_an_event(self, part: Part, frame: Frame) -> Node | None:
        """The condition in "never use the lift in a fire" and "in the rain"."""
        nouns = part.nouns.items if part.nouns and part.key == "in" and frame.mode else ()
        are_events = all(
            (quantifier(each) == "some" and each.head.key in words("events")) or each.head.key in ("rain", "fog")
            for each in nouns
        )
        is_put = self.verb in ("put", "place", "throw", "burn", "leave", "keep", "be", "store")
        is_plain = not any(each.restrictions or each.of for each in nouns) and not self.parts[1:]
        return occasion(self.reading, part, frame) if nouns and are_events and is_plain and not is_put else None

    def _in_conditions(self, part: Part, frame: Frame) -> Node | None:
        """The condition in "in winds over 40 mph". But to store milk "at temperatures below 5°C" is a way to do it."""
        noun = part.nouns.items[0] if part.nouns and not part.nouns.links else None
        if noun is None or len(noun.restrictions) != 1 or quantifier(noun) not in ("plural", "some"):
            return None
        name, gauge = key_of(noun, singular=True), main_verb(noun.restrictions[0].predicates).complement
        level = first(gauge.inner) if gauge.key == "of" and gauge.inner else gauge
        is_a_way = (name == "temperature" and self.verb in words("verbs done at a temperature")) or (
            part.key == "at" and frame.mode == SHOULD and not frame.negated
        )
        if (
            part.key not in ("at", "in")
            or is_a_way
            or level.kind is not PartKind.AMOUNT
            or name not in words("conditions outdoors")
        ):
            return None
        self.reading.scope.usage.setdefault(name, f"the {name}")
        said = part.own | noun.own | gauge.own | places(words_in(noun.restrictions))
        return self.reading.predicate(Thing(name, said), Verb(None, (level,)), Frame(Use.CONDITION))

    def _displaced(self, part: Part, frame: Frame) -> Node | None:
        """What is not to be done, in "vibrate instead of ringing" and "send a letter instead of an email"."""
        if not frame.main or frame.mode != SHOULD or frame.negated or frame.voice == "passive" or self.parts[1:]:
            return None
        denied = frame._replace(negated=True)
        noun = part.nouns.items[0] if part.nouns and not part.nouns.links else None
        deed = first(part.inner).verb if part.inner else None
        is_bare = noun and noun.own == {noun.head.place} and noun.role == "NOUN" and not noun.restrictions
        if noun and is_bare and entry(noun.head.key).is_verb and (is_happening(noun.head.key) or not self.done):
            deed = Verb(noun.head, (), own=noun.own)
        if isinstance(deed, Verb) and deed.word:
            word = deed.word._replace(key=entry(deed.word.key).verb, role="BASE")
            return self.reading.predicate(self.subject, replace(deed, word=word), denied)
        if not noun or not self.done or type(self.done[-1]) is not Thing:
            return None
        return replace(self, parts=[as_part(noun)], done=self.done[:-1]).read(denied)

    def _with_contents(self, part: Part) -> tuple[Verb, int] | None:
        """The "there is food in it" of "with food in it", and how many more parts it takes up."""
        noun = part.nouns.items[0] if part.key in ("with", "without") and part.nouns and not part.nouns.links else None
        if noun is None or is_definite(noun) or noun.restrictions[1:]:
            return None
        own = [main_verb(each.predicates).complement for each in noun.restrictions if each.is_reduced]
        place = next(iter(own if noun.restrictions else map(first, self.parts[1:2])), None)
        if not (place and place.nouns and place.key in _HOLDING and place.nouns.items[0].head.key in ("it", "them")):
            return None
        return Verb(None, (as_part(replace(noun, restrictions=())), place)), 0 if own else 1

    def _with_state(self, part: Part) -> tuple[Predicates, int] | None:
        """The "open" of "with the door open", and how many more parts it takes up."""
        noun = part.nouns.items[0] if part.key in ("with", "without") and part.nouns and not part.nouns.links else None
        if noun is None or not is_definite(noun):
            return None
        if noun.restrictions:
            (restriction, *others), verb = noun.restrictions, main_verb(noun.restrictions[0].predicates)
            is_lone = restriction.is_reduced and verb.word and not verb.parts and not others
            return (restriction.predicates, 0) if is_lone else None
        after = self.parts[1] if self.parts[1:] else None
        is_state = isinstance(after, Part) and after.kind is PartKind.WORD and after.key in words("passing states")
        return (Verb(None, (after,)), 1) if is_state and after else None


def _gives_value(piece: Constituent) -> bool:
    return type(piece) is not Thing or not noun_of(piece.term) or is_among(noun_of(piece.term), "quantities")
