"""What follows a verb, turned into pieces one by one. Each item of a list goes on with all the parts after it."""

from dataclasses import replace

from ...kb.logic.expressions import Operator, operation
from ...kb.logic.predicates import AMBIENT, MAY, SHOULD, noun_of, predicate
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Term, Variable
from ...kb.logic.units import PERCENT
from ..lexicon.amounts import RELATION_WORDS, Amount, Comparison, compared
from ..lexicon.entries import entry, is_among, is_participle, words
from ..lexicon.times import When
from ..lexicon.tokens import Word
from ..parse.costs import is_a_price
from ..parse.syntax import (
    Auxiliary,
    Calculation,
    Joined,
    Noun,
    Part,
    PartKind,
    Predicates,
    Verb,
    first,
    opening,
)
from . import totals
from .attachment import arranged
from .calculations import Calculations
from .circumstances import occasion
from .coordination import each_of, joined, sharing_parts
from .doubts import Implausible, Unclear
from .focus import focused, note_focus, says_no_more, stray_only
from .noun_lists import sharing_words
from .nouns import Nouns, refuse_one_of_a_kind
from .phrases import as_any, as_part, is_definite, is_name, key_of, lemma_of, quantifier
from .pieces import (
    Compared,
    Constituent,
    Frame,
    Measured,
    Reference,
    Subject,
    Text,
    Thing,
    Timing,
)
from .prepositional_phrases import PrepositionalPhrases
from .scope import Scope, Use
from .specifications import as_specified
from .tree import Given, Node, Not, all_of

_AMOUNTS = {"free": ("prices", "="), "negative": ("quantities", "<"), "positive": ("quantities", ">")} | {
    "non-zero": ("quantities", "!=")
}
"""Said of these nouns, each word compares with zero."""


class Complements(PrepositionalPhrases):
    def read(self, frame: Frame) -> Node:
        if not self.parts:
            return self.finish(self._with_gap(frame), frame)
        part, scope = self.parts[0], self.reading.scope
        if isinstance(part, Joined):
            if (
                first(part).kind is PartKind.TIME
                and part.links
                and frame.concludes
                and (self.done or self.verb != "be")
            ):
                return Given(occasion(self.reading, part, frame), self._then(frame), True, first(part).only)
            # "During the day and at night" is not both at once.
            are_times = first(part).kind is PartKind.TIME and any(each.key == "and" for each in part.links)
            scope.doubt(are_times and frame.use is Use.CONDITION and (self.verb != "be"))
            return joined(scope, part, frame, lambda item, inner: self._then(inner, instead=[item]))
        if (
            part.only
            and part.nouns
            and not part.nouns.links
            and part.kind is not PartKind.DURING
            and says_no_more(frame)
        ):
            return self._then(frame, Text("only"), instead=[replace(part, only=False)])
        if part.only and part.key in ("after", "before") and part.nouns and frame.concludes:
            when = self.reading.predicate(
                Thing(AMBIENT), Verb(None, (replace(part, only=False),)), Frame(Use.CONDITION)
            )
            return Given(when, self._then(frame), True, True)
        if part.only and part.kind not in (PartKind.TIME, PartKind.DURING):
            follows_is = self.verb == "be" and not self.done
            return self._then(frame, instead=[focused(scope, self.subject, follows_is, part, frame)])
        match part.kind:
            case PartKind.OBJECT if part.nouns:
                return self._objects(part.nouns, frame.adding(part.own))
            case PartKind.DURING if self.verb == "be" and not (self.done or self.parts[1:]) and self._is_ambient:
                return all_of([occasion(self.reading, part, frame)], frame.words | self.subject.words)
            case PartKind.DURING if _is_a_stretch_of_time(part) and not frame.main:  # "Falls during the year"
                return self._phrase(replace(part, kind=PartKind.PHRASE), frame)
            case PartKind.DURING:
                return Given(occasion(self.reading, part, frame), self._then(frame), True, part.only)
            case PartKind.PHRASE:
                return self._phrase(part, frame)
            case PartKind.COMPARISON if part.nouns:
                return joined(scope, part.nouns, frame, lambda noun, inner: self._comparison(part, noun, inner))
            case PartKind.BETWEEN:
                return self._between(part, frame)
            case PartKind.INFINITIVE | PartKind.GERUND if part.verb:
                return self._nonfinite(part, part.verb, frame)
            case PartKind.CONTENT:
                said = scope.said(part.own)
                scope.usage.setdefault(said.lower(), said)
                return self._then(frame, Thing(said.lower(), part.own))
            case PartKind.TIME if isinstance(part.inner, Joined):
                scope.defines = scope.defines or frame.main  # "The shop is open at … on weekdays and at … on Sundays."
                return self._then(frame, instead=part.inner.items)
            case PartKind.TIME | PartKind.AMOUNT | PartKind.WORD if part.word:
                return self._word(part, part.word, frame)
        raise Implausible(part.word)

    @property
    def _last_key(self) -> str:
        return self.done[-1].key if self.done and type(self.done[-1]) is Text else ""

    @property
    def _is_ambient(self) -> bool:
        return type(self.subject) is Thing and self.subject.term == AMBIENT

    def _word(self, part: Part, word: Word, frame: Frame) -> Node:
        value = word.value if part.kind is not PartKind.WORD else None
        if word.kind == "citation":
            self.reading.scope.usage.setdefault(part.key.removeprefix("as "), word.text.removeprefix("as "))
            return self._then(frame, Text("as", part.own), Thing(part.key.removeprefix("as ")))
        if part.key in _AMOUNTS and self.verb == "be" and not self.done and type(self.subject) is Thing:
            nouns, relation = _AMOUNTS[part.key]
            value = Amount(compared(relation, 0)) if is_among(noun_of(self.subject.term), nouns) else value
        if isinstance(value, Amount) and part.key.endswith("olds"):
            raise Unclear(f'I cannot use "{word.text}" as a noun.', 'Say it like "anyone who is 5 years old".', word)
        if part.key == "one" and self.verb != "be" and (found := self._one(part, word, frame)):
            return found
        if isinstance(value, Amount) and frame.concludes and frame.mode and (case := self._case_in(part, value)):
            return Given(case, self._then(frame), True)
        if isinstance(value, Amount):  # "Gold members get 6 passes and silver members get 2."
            noun = self.reading.scope.counted.get(self.verb, "") if not (self.done or value.range.unit) else ""
            return self._measure(Measured(value, noun, word, part.own), frame)
        if (
            isinstance(value, When)
            and part.key.startswith("by ")
            and frame.mode == SHOULD
            and not frame.negated
            and (self.verb != "be" or self.done)
        ):
            self.reading.scope.usage.setdefault(
                part.key, word.text
            )  # A deadline says what to do, and not when it applies.
            return self._then(frame, Text(part.key, part.own))
        if isinstance(value, When) and value.range is None and self._last_key == "due" and not frame.main:
            return self._then(frame, Text(part.key, part.own))  # What is due on a holiday is so on any day.
        if isinstance(value, When):
            return self._then(frame, Timing(value, word, part.own, part.only))
        if word.text != part.key and word.start and self.verb == "be" and not self.done:
            self.reading.scope.usage.setdefault(predicate("be", [part.key]), word.text)
        return self._then(frame, Text(part.key, part.own))

    def _case_in(self, part: Part, amount: Amount) -> Node | None:
        """The condition in "cannot buy wine under the age of 18" and "turn the fan on above 25 degrees"."""
        things = [each for each in self.done if type(each) is Thing]
        if amount.range.point is not None or not things or type(self.subject) is not Thing or self.parts[1:]:
            return None
        scope, state = self.reading.scope, Verb(None, (part,))
        is_ours = scope.is_person(self.subject.term) and not any(_has_an_age(scope, each) for each in things)
        if "the age of" in part.key and is_ours:
            return self.reading.predicate(Thing(self.subject.term), state, Frame(Use.CONDITION))
        is_switched = (
            self.verb in ("turn", "switch") and type(self.done[0]) is Text and self.done[0].key in ("on", "off")
        )
        if is_switched and amount.range.unit.startswith("deg"):
            scope.usage.setdefault("temperature", "the temperature")
            return self.reading.predicate(Thing("temperature"), state, Frame(Use.CONDITION))
        return None

    def _one(self, part: Part, word: Word, frame: Frame) -> Node | None:
        """ "Charge for a bag if the shopper takes one." None where it is a number."""
        before = self._last_key
        is_object = not self.done or before.startswith("to ")
        is_sought = before == "for" and self.verb in ("apply", "ask", "look", "qualify", "wait")
        if is_sought and self.parts[1:] and frame.concludes:
            return self._then(frame, Text("one", part.own))
        if (self.verb == "add" and self.parts[1:]) or not (is_object or (is_sought and not self.parts[1:])):
            return None
        meant = {each.term for each in self.reading.scope.mentions if each.indefinite and each.person is False}
        is_given = frame.concludes and [first(each).key for each in self.parts[1:]] == ["to"]
        if len(meant) == 1 and not frame.negated and (is_given or not (frame.main or self.parts[1:])):
            return self._then(frame, Thing(meant.pop(), part.own))
        if frame.concludes and self.parts[1:]:
            return self._then(frame, Text("one", part.own))  # "Pick one for me."
        is_a_pronoun = (
            not frame.main and meant and all(first(each).key not in ("of", "out of") for each in self.parts[1:2])
        )
        is_a_pronoun = is_a_pronoun and self.verb not in ("score", "roll", "reach", "hit", "equal", "exceed")
        if is_object and (is_a_pronoun or not self.parts[1:]):
            raise Unclear('I cannot tell what "one" refers to.', "Name the thing.", word)
        return None

    def _measure(self, piece: Measured, frame: Frame) -> Node:
        """A time limit that is not compared keeps its "within"."""
        is_compared = not frame.mode and not any(type(each) is Measured for each in self.done)
        if is_compared or not piece.word.key.startswith("within "):
            return self._then(frame, piece)
        allowed = piece.amount.range
        limit = piece.amount._replace(range=Range.of("=", allowed.thresholds[-1], allowed.unit))
        return self._then(frame, Text("within"), replace(piece, amount=limit))

    def _nonfinite(self, part: Part, node: Predicates, frame: Frame) -> Node:
        """An infinitive or a gerund becomes words of the predicate, with gaps for its things."""
        if isinstance(node, Joined) and node.links:
            is_intended = frame.use is Use.CONDITION and self.verb in words("verbs of intending")
            is_enabled = frame.main and (self.verb in words("verbs with an infinitive") or self.verb in ("be", "have"))
            if not (is_intended or is_enabled):
                raise Implausible(node.links[0])
            scope, node = self.reading.scope, sharing_parts(self.reading.scope, node)
            # Who refuses to pay or leave does neither.
            node = each_of(node, node.items) if self.verb in ("refuse", "decline") and not frame.negated else node
            return joined(scope, node, frame, lambda each, inner: self._nonfinite(part, each, inner))
        node = opening(node)
        keys, said, adverbs = [part.key] if part.kind is PartKind.INFINITIVE else [], part.own, []
        while True:
            said, adverbs = said | node.own, [*adverbs, *(each.key for each in node.adverbs)]
            if type(node) is Verb:
                break
            assert type(node) is Auxiliary
            if isinstance(node.rest, Joined) and node.rest.links:
                raise Implausible(node.rest.links[0])
            keys.append(node.word.key)
            node = opening(node.rest)
        name = lemma_of(node)
        if (
            keys == ["to"] and not (node.parts or adverbs or frame.gap) and entry(name).is_noun
        ):  # "To work" is the same either way.
            return self._then(frame, Text("to", said), Thing(name))
        if node.word and not (keys or node.parts or adverbs or frame.gap) and part.key != "being":  # "Stop trading"
            return self._then(frame, instead=[as_part(Noun((node.word,), "NOUN", said))])
        keys += ["being"] if part.key == "being" else []
        keys += [node.word.key] if node.word else []
        negations = [each for each in adverbs if each == "not"]
        late = [Part(PartKind.WORD, Word(each, each, 0, role="ADVERB")) for each in adverbs if each != "not"]
        inner = replace(self, verb=name if node.word else self.verb)
        return inner._then(
            frame, Text(" ".join([*negations, *keys]), said), instead=[*arranged(name, node.parts, False), *late]
        )

    def _comparison(self, part: Part, noun: Noun, frame: Frame) -> Node:
        assert part.word and isinstance(part.word.value, Comparison)
        is_quantity = is_among(noun.head.key, "quantities") or noun.head.key == "today" or noun.calculation
        is_named = is_definite(noun) and not self.reading.scope.recalled(key_of(noun, singular=True))
        is_named = is_named and self.verb not in words("verbs of placing")
        is_placed = self.verb in words("verbs of lying") or noun.head.key in words("things to be beneath")
        is_named = is_named and not (is_placed and part.key in words("prepositions") and not _is_measured(self.subject))
        is_quantity = is_quantity or (is_named and part.key not in ("within", "beyond", "up to"))
        is_dated = is_among(noun.head.key, "moments") and part.key in ("above", "below", "under", "over")
        is_quantity = is_quantity and not (is_dated and self.verb != "be")  # "Is printed below the date"
        if (
            part.key in words("prepositions") or part.key in ("short of", "up to")
        ) and not is_quantity:  # "Under review" compares nothing.
            return self._then(frame, Text(part.key, part.own), instead=[as_part(noun)])
        if noun.number and noun.number.role == "COUNT":
            raise Implausible(noun.number)
        if part.key in ("at least", "at most") and not noun.determiner and is_participle(noun.head.key):
            raise Implausible(part.word)  # "Signed, or at least dated"
        is_alone = noun.number or not (noun.determiner or noun.owner or is_name(noun) or noun.role == "PRONOUN")
        if part.word.value.counted and not frame.mode and (is_alone or self.verb in ("be", "exist")):
            remedy = 'Say it like "the number of cats is above the number of dogs".'
            raise Unclear("I cannot compare two counts in these words.", remedy, part.word)
        if quantifier(noun) == "every" and frame.use is Use.CONDITION:
            remedy = 'Count the exceptions, as in "if the number of guests who are older than Tom is 0".'
            raise Unclear("I cannot compare one thing with all the others.", remedy, noun.determiner or noun.head)
        noun = as_specified(self.reading.scope, "", noun, frame)
        found = self.reading.refer(noun, self._slot(frame._replace(main=False), "than"))
        if found.relation != "=":
            raise Implausible(noun.words[0])
        return found.around(self._then(frame, Compared(part.word.value, found.term, part.key, found.words | part.own)))

    def _between(self, part: Part, frame: Frame) -> Node:
        assert part.nouns
        low, high = (
            self.reading.refer(each, self._slot(frame._replace(main=False), "than")) for each in part.nouns.items
        )
        names = [noun_of(each.term) for each in (low, high)]
        if (
            frame.concludes
            and frame.mode
            and all(is_among(end, "weather") or is_among(end, "moments") for end in names)
        ):
            first_end, last_end = names
            remedy = f'Say "if it is after {first_end} and it is before {last_end}", or use "or" if that is overnight.'
            raise Unclear("I cannot tell whether this runs past midnight.", remedy, part.word)
        said = part.own | low.words | high.words
        is_spatial = type(self.subject) is Thing and type(self.subject.term) is Variable
        is_spatial = is_spatial and not any(is_among(end, "quantities") for end in names)
        is_placed = self.verb == "lie" and not any(
            is_among(each, "quantities") or each in ("floor", "cap", "limit") for each in names
        )
        if frame.mode or is_placed or self.verb not in ("lie", *words("verbs of change")) or self.done or is_spatial:
            claim = self._then(frame, Text("between", said), Thing(low.term), Text("and"), Thing(high.term))
        else:
            ends = ((">=", low.term), ("<=", high.term))
            bounds = (Compared(Comparison(way), end, "", said) for way, end in ends)
            verb = "be" if self.verb == "lie" else self.verb
            claim = all_of(self.reading.plain(self.subject, verb, self.parts[1:], frame, [each]) for each in bounds)
        return low.around(high.around(claim))

    def _objects(self, nouns: Joined[Noun], frame: Frame) -> Node:
        scope, before = self.reading.scope, self._last_key
        # "Over $500 in cash and shares" may be the two together.
        is_pooled = before in ("in", "of", "from", "on") and is_a_price(getattr(self.done[-2:][0], "word", None))
        scope.doubt(is_pooled and frame.use is Use.CONDITION and any(each.key == "and" for each in nouns.links))
        nouns = replace(nouns, items=tuple(_as_compound(scope, each) for each in nouns.items))
        only, how_many = nouns.items[0].determiner, nouns.items[0].how_many
        if how_many and how_many.value and only and only.key in ("a", "an") and nouns.links:  # "Two of a car, a van …"
            remedy = 'Give a list, as in "if at least two of these hold: (…) (…) (…)".'
            raise Unclear(f'I cannot tell what "{how_many.text}" counts.', remedy, how_many)
        if only and only.key == "only" and not nouns.links:  # "Accept only sealed parcels."
            nouns = Joined((replace(nouns.items[0], determiner=None),))
            if says_no_more(frame):
                return self._then(frame, Text("only"), instead=[as_part(nouns.items[0])])
            note_focus(scope, only, nouns.items, frame)
        nouns, known = sharing_words(scope, nouns), Nouns(self.reading)
        particle = len(self.done) == 1 and before in words("particles")
        phrasal = particle and (before not in ("on", "in") or self.verb in words("phrasal verbs"))
        existential = self.verb in words("verbs of having") and not self.done and not frame.mode
        position = before if before and not phrasal else "object"
        is_marking = self.verb in words("verbs of placing") and nouns.items[0].head.key in words("marks")
        if position == "object" and frame.concludes and (is_marking or self.verb in words("verbs of making")):
            position = "made"
        general = all(quantifier(noun) in ("plural", "every", "any") for noun in nouns.items) and not existential
        if nouns.links and general and frame.concludes and nouns.links[-1].key != "but":
            denied = nouns.links[-1].key == "nor" and not frame.negated
            if nouns.links[-1].key != "or" or frame.negated or frame.mode == MAY:
                found = known.variable(nouns, self._slot(frame, position))
                claim = found.around(self._then(frame, Thing(found.term)))
                return Not(claim) if denied else claim

        def one(noun: Noun, inner: Frame) -> Node:
            if counted := known.counted(noun):
                if not (self.done or counted.amount.range.unit or self.verb == "be"):
                    scope.counted[self.verb] = counted.noun
                return self._measure(counted, inner)
            if noun.calculation:
                return self._calculated(noun, inner)
            if noun.determiner and noun.determiner.key == "only":
                raise stray_only(noun.determiner)
            is_judged = self.verb in words("verbs of deciding") and position == "object" and inner.concludes
            is_judged = is_judged or (position == "object" and inner.concludes and _is_flawed(self.verb, noun))
            if is_judged and noun.determiner and noun.determiner.key in ("a", "an"):  # "Must accept a guide dog"
                noun = as_any(noun)
            noun = as_specified(scope, "" if before and not phrasal else self.verb, noun, inner)
            if totals.is_counted(noun, inner):
                return totals.how_many(self.reading, noun, lambda term: self._then(inner, Thing(term)), inner.negated)
            is_held = self.verb in words("verbs of holding") and not self.done
            if is_held and inner.concludes and inner.mode == SHOULD and not inner.negated:
                refuse_one_of_a_kind(noun)
            denied = quantifier(noun) == "no"
            inner = inner._replace(negated=inner.negated != denied)
            found = self.reading.refer(noun, self._slot(inner, position, existential))
            claim = found.around(self._then(inner, Thing(found.term, found.words, noun)))
            return Not(claim) if denied else claim

        return joined(scope, nouns, frame, one)

    def _calculated(self, noun: Noun, frame: Frame) -> Node:
        subject = self.subject.term if type(self.subject) is Thing else None
        assert noun.calculation
        for word in (each.words[0] for each in noun.calculation.closings[:1]):
            if not frame.main and (
                word.after_comma or word.text.startswith("but")
            ):  # It closes the sentence's own value.
                raise Implausible(word)
        if offset := Calculations(self.reading, subject).offset(noun):
            return offset[1].around(self._then(frame, offset[0]))
        if near := self._near(noun, subject):
            found, limit = near
            distance = Thing(operation(Operator.APART, subject or "", found.term), self.subject.words)
            gauge = Compared(Comparison("<="), limit, "", found.words)
            return found.around(self.reading.plain(distance, "be", self.parts[1:], frame, [gauge]))
        found = Calculations(self.reading, subject).read(noun)
        if type(found.term) is Range:  # "More than $150 per night"
            amount = Amount(Range.of(found.relation, found.term.point, found.term.unit))
            return self._then(frame, Measured(amount, "", noun.words[0], found.words))
        if found.relation == "=":
            return found.around(self._then(frame, Thing(found.term, found.words, noun)))
        gauge = Compared(Comparison(found.relation), found.term, RELATION_WORDS[found.relation], found.words)
        return found.around(self._then(frame, gauge))

    def _near(self, noun: Noun, subject: Term | None) -> tuple[Reference, Term] | None:
        """What "within 5% of the target" is near, and how near."""
        node = noun.calculation.operands[0] if noun.calculation and len(noun.calculation.operands) == 1 else None
        if (
            not isinstance(node, Calculation)
            or node.form != "share"
            or self.verb != "be"
            or self.done
            or subject is None
        ):
            return None
        word, other = node.operands
        if type(word) is not Word or not isinstance(word.value, Amount) or not word.key.startswith("within "):
            return None
        found = Calculations(self.reading, subject).read(other)
        limit = Range.of("=", word.value.range.thresholds[-1], word.value.range.unit)
        found = found._replace(words=found.words | node.own)
        return found, operation(Operator.SHARE, limit, found.term) if limit.unit == PERCENT else limit

    def _with_gap(self, frame: Frame) -> list[Constituent]:
        """Put the noun of "emails that I have read" or of "whom should you call" in its place."""
        pieces = list(self.done)
        if frame.gap is not None:
            keys = [each.key if type(each) is Text else "" for each in pieces]
            stranded = keys[-1:] and keys[-1].rpartition(" ")[2] in words("prepositions")
            stranded = stranded and not (frame.perfect and keys == ["before"])  # "That we have used before"
            infinitive = keys[-1:] and keys[-1].startswith("to ")
            if self.verb == "be" and pieces and not (stranded or infinitive) and frame.describing:
                raise Implausible(None)
            is_phrasal = bool(keys) and keys[0] in words("particles")
            place = 1 if is_phrasal else 0
            if (
                not (stranded or infinitive)
                and any(type(each) is Thing for each in pieces[place : place + 1])
                and not any(self.verb in words(each) for each in ("verbs with a recipient", "verbs with two objects"))
            ):
                raise Implausible(None)  # The verb has its object already.
            pieces.insert(len(pieces) if stranded or infinitive else place, frame.gap)
        return pieces


def _as_compound(scope: Scope, noun: Noun) -> Noun:
    """ "A doctor's note" is a kind of note, unless the sentence goes on about that doctor."""
    owner = noun.owner
    if not (owner and owner.determiner and owner.determiner.key in ("a", "an")) or owner.owner or owner.of:
        return noun
    keys = [each.key for each in scope.words if each.place > noun.head.place]
    is_only_person = not any(each.person for each in scope.mentions)
    has_pronoun = not {"they", "their", "he", "she", "his", "her"}.isdisjoint(keys)
    if owner.head.key in keys or (has_pronoun and is_only_person):
        return noun
    whose = owner.head._replace(key=f"{owner.head.key}'s", text=f"{owner.head.text}'s")
    words = (*owner.words[:-1], whose, *noun.words)
    return replace(noun, words=words, determiner=owner.determiner, owner=None, own=noun.own | owner.own)


def _has_an_age(scope: Scope, thing: Thing) -> bool:
    return scope.is_person(thing.term) or bool(thing.noun and entry(thing.noun.head.key).singular in words("animals"))


def _is_measured(subject: Subject) -> bool:
    return type(subject) is not Thing or is_among(noun_of(subject.term), "quantities")


def _is_a_stretch_of_time(during: Part) -> bool:
    nouns = during.nouns.items if during.nouns and during.key == "during" else ()
    return any(each.head.key in ("year", "month") and not each.number for each in nouns)


def _is_flawed(verb: str, noun: Noun) -> bool:
    """Nobody wants a torn net, so "mend a torn net" is about each net that is torn."""
    return verb in words("verbs of dealing with flaws") and any(w.key in words("flawed") for w in noun.words[-2:-1])
