"""Noun phrases as terms: "the email" is a constant, "every email" and "emails" are variables."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise

from ...kb.logic.predicates import AMBIENT, ANYTHING, IS, ME, OTHER, SHOULD, SOMEONE, US, YOU, kind, owned, owned_noun
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Literal, Term, Variable, measure, subterms
from ..lexicon.amounts import Amount, is_duration
from ..lexicon.entries import (
    article,
    base_adjective,
    entry,
    is_happening,
    is_inflected,
    is_participle,
    is_person,
    pluralised,
    words,
)
from ..lexicon.tokens import Word
from ..parse.costs import is_quantity, is_singular
from ..parse.syntax import NOWHERE, Joined, Noun, Part, PartKind, Restriction, Verb, main_verb
from .ambient import present_scale
from .antecedents import owner_meant_by
from .attachment import with_nearest_described
from .doubts import Implausible, Unclear
from .implications import is_quality
from .mentions import may_be_it
from .phrases import POSSESSIVES, is_definite, is_name, is_part_of_name, key_of, own_words, quantifier, spelling
from .pieces import Frame, Measured, Reading, Reference, Slot
from .pronouns import SOMETHING, SPEAKERS, is_anything, meant_by, note_mention, pronoun_noun
from .scope import Scope, Use
from .tree import TRUE, AnyOf, Atom, Exists, Given, Node, all_of
from .usage import Note

_NOT_NOW = ("per", "on", "in", "at", "for", "of", "out of", "during")
"""After these, "the day" and "the time" are not the present ones."""
_MAIN = ("subject", "object")
_LETTER = re.compile(r"\b[B-HJ-Z]\b")


def as_state(modifier: Word) -> Verb:
    """The "sick" of "the sick ones", as in "is sick"."""
    found = entry(modifier.key)
    if is_inflected(modifier.key, "participle") or is_happening(modifier.key):
        return Verb(modifier._replace(role="ING" if "ing" in found.forms else "PASSIVE"), ())
    return Verb(None, (Part(PartKind.WORD, modifier._replace(role="ADJECTIVE")),))


def _is_nobody(noun: Noun) -> bool:
    return is_anything(noun) and quantifier(noun) == "no" and not noun.words[1:]


def refuse_one_of_a_kind(noun: Noun) -> None:
    """ "Must hold a licence that is valid" asks for one such thing, and a rule would ask it of every one."""
    if quantifier(noun) == "some" and any(not each.is_reduced for each in noun.restrictions):
        remedy = 'Say it with "only if", as in "A driver may drive only if they hold a licence that is valid."'
        raise Unclear("I cannot require just one of the things that fit a description.", remedy, noun.head)


def _is_a_sort_of_stuff(noun: Noun) -> bool:
    """ "Raw chicken" is any chicken that is raw, as "red cars" are any cars that are red."""
    opening = noun.words[0]
    is_bare = noun.role == "NOUN" and not (noun.determiner or noun.owner or noun.number or noun.of or noun.label)
    is_word = entry(opening.key).known or is_inflected(opening.key, "participle")
    is_described = bool(noun.words[1:]) and is_word and is_quality(opening.key)
    is_amount = opening.key in ("more", "less", "extra", "enough", "additional") or is_quantity(noun)
    return is_bare and is_described and not is_amount and not noun.head.capitalised and not is_person(noun.head.key)


def owned_by(scope: Scope, owner: Term, noun: Noun, is_one: bool = False) -> Compound:
    """The term for "the owner's noun", with its spelling noted. `is_one` makes the noun singular."""
    found = owned(owner, key_of(noun, is_one))
    scope.usage.setdefault(found.functor, spelling(noun, is_one))
    return found


def is_a_kind(noun: Noun) -> bool:
    return bool(quantifier(noun)) or _is_a_sort_of_stuff(noun)


def _as_each_one(noun: Noun) -> Noun:
    """ "Pay the bills that I approve" is about each bill that I approve."""
    is_picked = noun.role == "NOUNS" and any(not each.is_reduced for each in noun.restrictions)
    if not (is_picked and noun.determiner and noun.determiner.key == "the") or noun.of or noun.number or noun.how_many:
        return noun
    return replace(noun, determiner=noun.determiner._replace(key="any"))


def _may_describe_either(noun: Noun) -> bool:
    """In "staff of the firm that made it" the firm may have made it, or the staff."""
    inner, clause = noun.of, next(iter(noun.restrictions), None)
    if (
        not (inner and clause and is_definite(inner) and quantifier(noun))
        or clause.is_reduced
        or clause.is_about_people
    ):
        return False
    return not clause.subject and is_singular(clause.predicates) in (None, inner.role != "NOUNS")


class Nouns:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.scope = reading, reading.scope

    def is_general(self, noun: Noun, slot: Slot) -> bool:
        """Whether the phrase brings in a variable."""
        how, frame, subject = quantifier(noun), slot.frame, slot.position == "subject"
        is_acted_on = slot.position == "object" or (subject and frame.voice == "passive")
        if frame.concludes and _is_a_sort_of_stuff(noun) and not slot.existential and is_acted_on:
            return True
        if how in ("", "ask") or frame.use is Use.FACT:
            return how == "ask"
        if frame.use is Use.QUESTION:  # A bare plural is any member.
            return not (frame.mode or how == "every" or (how == "plural" and not slot.existential))
        if how == "plural" and noun.head.key in words("quantities") and subject and not frame.concludes:
            return False  # "If sales top $5"
        is_period = noun.head.key == "time" or is_duration(noun.head.key)
        is_rate = is_duration(noun.head.key) and slot.position in ("object", "made") and not slot.existential
        if ((how == "some" and is_period and slot.position in ("at", "in")) or is_rate) and not noun.restrictions:
            return False  # "One at a time", "five in a day"
        is_several = how == "plural" and noun.words[0].key in words("modifiers of several") and not subject
        if ((how == "some" and slot.position == "as") or is_several) and not noun.restrictions:
            return False
        if frame.use is Use.CONDITION:
            return True
        if noun.other and how == "some" and noun.role != "PRONOUN" and not (subject or noun.restrictions):
            return False  # "Choose another picture."
        if noun.role != "PRONOUN" or noun.restrictions:
            return not (how == "some" and noun.of and not subject) and not (slot.existential and how != "some")
        later = {each.key for each in self.scope.words[noun.head.place :] if self.scope.conditional}
        if not subject or how not in ("some", "no") or noun.other:
            is_taken_up = noun.head.key != "something" and not later.isdisjoint(("they", "their"))
            return how != "some" or ((frame.negated or is_taken_up) and not subject)
        # "Nobody may enter" and "someone can vote if they …" are about everyone; "someone must stay" is not.
        referred_to = self.scope.conditional and any(w.key in ("they", "their", "them", "it") for w in self.scope.words)
        return bool(referred_to or (frame.mode and (how == "no" or frame.mode != SHOULD)))

    def counted(self, noun: Noun) -> Measured | None:
        """ "3 dogs", "at most 2 kg of flour", "a 10% discount"."""
        if noun.number is None or not isinstance(noun.number.value, Amount) or noun.number.role != "COUNT":
            return None
        is_a_part = noun.how_many and noun.how_many.key not in ("all", "each", "both")  # "Four of the six wheels"
        if is_a_part or noun.restrictions or noun.owner or (noun.of and not is_part_of_name(noun)):
            raise Implausible(noun.number)
        key, is_stretch = key_of(noun, singular=True), noun.words[0] is noun.determiner or noun.head.value is not None
        determiner = noun.determiner.key if noun.determiner and not is_stretch else ""
        self.scope.usage.setdefault(Note.COUNTED.of(key), spelling(noun))
        self.scope.usage.setdefault(Note.BEFORE_COUNT.of(key), determiner)
        self.scope.usage.setdefault(Note.AFTER_COUNT.of(key), "of" if noun.portion else "")
        return Measured(noun.number.value, key, noun.number, own_words(noun))

    def refer(self, noun: Noun, slot: Slot) -> Reference:
        scope, noun = self.scope, self._as_another_sort(with_nearest_described(noun), slot)
        noun = _as_each_one(noun) if slot.frame.concludes else noun
        noun = self._with_its_kind(noun) if noun.head.key == "others" and slot.frame.concludes else noun
        scope.doubt(_may_describe_either(noun))
        is_some_day = slot.position in _NOT_NOW or (slot.position == "object" and noun.head.key == "day")
        if not is_some_day and (scale := present_scale(noun)):
            return Reference(scale, own_words(noun).union(*(each.own for each in (noun.owner, noun.of) if each)))
        if noun.number:  # "The past 18 months"
            return self._described(noun, self._stretch(noun), slot)
        if noun.how_many and noun.head.key in ("you", "us", "it"):  # "Both of you" are nobody that is known.
            raise Implausible(noun.how_many)
        if noun.how_many and noun.head.key == "them":
            return self._one_of_them(noun, noun.how_many, slot)
        is_left_out = noun.determiner and noun.determiner.key in ("that", "those") and not noun.words[1:]
        if noun.determiner and is_left_out and is_participle(noun.head.key) and not entry(noun.head.key).is_noun:
            raise Unclear(f'I cannot tell what "{noun.determiner.text}" refers to.', "Name the thing.", noun.determiner)
        if noun.role == "PRONOUN" and not quantifier(noun):
            return self._described(noun, Reference(meant_by(scope, noun.head, slot), noun.own), slot)
        if letter := self._letter(noun):
            note_mention(self.scope, noun, letter, slot)
            return self._described(noun, Reference(letter, noun.own), slot)
        if self.is_general(noun, slot):
            return self.variable(Joined((noun,)), slot)
        if noun.role == "PRONOUN" and self._is_anyone_at_all(noun, slot):
            found = Reference(pronoun_noun(noun).replace("some", "every"), noun.own)
        elif noun.role == "PRONOUN" or _is_nobody(noun):
            found = Reference(pronoun_noun(noun) + " else" * (noun.other and slot.position != "subject"), noun.own)
        elif apposition := self._apposition(noun, slot):
            found = apposition
        elif owner := self._owner(noun, slot):
            term = owned_by(scope, owner.term, self._with_its_other(noun) if noun.other and not noun.of else noun)
            found = owner._replace(term=term, words=owner.words | own_words(noun))
            self._note_owner(noun, term.functor)
            if type(owner.term) is not Variable:
                scope.implied[self.kind(noun, found.term)] = None
                if quantifier(noun) == "some":  # What needs "a vote of the owners" needs one of their votes.
                    scope.implied[Literal(IS, (found.term, found.term))] = None
            note_mention(self.scope, noun, found.term, slot)
        elif noun.determiner and not quantifier(noun) and (earlier := self._recalled(noun)):
            found = Reference(earlier, own_words(noun))
            note_mention(self.scope, noun, earlier, slot)
        else:
            found = Reference(self.constant(noun, slot), own_words(noun))
        return self._described(noun, found, slot)

    def variable(self, nouns: Joined[Noun], slot: Slot) -> Reference:
        """One variable for "veterans and widows": it is a veteran or a widow."""
        first, scope, frame = nouns.items[0], self.scope, slot.frame
        how, name = quantifier(first), pronoun_noun(first) or key_of(first, singular=True)
        earlier = self._other_than(name) if first.other and not frame.concludes else []
        variable = scope.variable(name, frame.main or slot.position == "for")
        if first.head == scope.focus:
            scope.focus = variable
        if first.other and how in ("some", "plural") and not earlier:
            scope.usage[Note.OTHER.of(variable.name)] = "yes"
        # "If you don't return a book that you borrowed" may be about one book, or about there being none.
        is_described = how == "some" and any(not each.is_reduced for each in first.restrictions)
        scope.doubt(is_described and frame.negated and (not (frame.main or slot.existential)))
        # "Do not answer every email" may forbid each, or just all of them.
        every = first.how_many or first.determiner
        is_all = every and every.key in ("all", "every") and slot.position in ("object", "made")
        scope.doubt(is_all and frame.concludes and frame.negated and frame.voice != "passive")
        note_mention(self.scope, first, variable, slot._replace(position="other") if earlier else slot)
        if how == "ask" and scope.use is not Use.QUESTION:
            raise Implausible(first.head)
        if how == "ask":
            scope.asked = variable
        if first.other and frame.concludes and (how == "no" or (how != "some" and slot.position in _MAIN)):
            scope.markers.append(first.head._replace(key="by default"))
            scope.others.append(variable)
        kinds, restrictions = zip(*(self._range(noun, variable, slot) for noun in nouns.items), strict=True)
        others = [Atom(Literal(OTHER, (variable, each))) for each in dict.fromkeys(earlier)]
        if nouns.links:
            either = AnyOf(tuple(map(all_of, zip(kinds, restrictions, strict=True))), words=nouns.own)
            kinds, restrictions = (TRUE,), (either,)
        is_plain = first.role != "PRONOUN" and not nouns.links and not _is_nobody(first)
        if is_plain and how == "plural" and not first.other:
            self._note_plural(first, variable, slot)
        example = self.constant(first, slot._replace(position=""), imply=False) if is_plain else pronoun_noun(first)
        # "Book flights" is also about flights as such, and "seats are free" may be all that is known of any seat.
        is_object = slot.position not in ("subject", "of") or (frame.voice == "passive" and how in ("some", "no"))
        as_such = is_object if frame.use is Use.CONCLUSION else slot.position == "subject" and how == "plural"
        if as_such and is_plain and not is_anything(first) and not first.how_many:
            scope.implied[self.kind(first, example)] = None
        is_made = is_plain and how == "some" and slot.position not in ("subject", "of") and not first.restrictions
        restriction = all_of([restrictions[0], *others])
        bind = partial(Exists, variable, kinds[0], restriction, example=example or SOMETHING, is_made=is_made)
        return Reference(variable, NOWHERE, (bind,))

    def kind(self, noun: Noun, term: Term) -> Literal:
        found = kind(key_of(noun, singular=True), term)
        countable = noun.role == "NOUNS" or noun.determiner or noun.owner or noun.number
        shown = spelling(noun, singular=True)
        self.scope.usage.setdefault(found.predicate, f"{article(shown)} {shown}" if countable else shown)
        return found

    def role(self, noun: Noun, slot: Slot) -> Reference | None:
        """For "a member of the club" and "one of their parents": the club's member, their parent."""
        owner = self._owner(noun, slot._replace(position="of", frame=slot.frame._replace(use=_inner_use(slot.frame))))
        if owner is None:
            return None
        role = owned_by(self.scope, owner.term, noun, is_one=True)
        self._note_owner(noun, role.functor)
        return owner._replace(term=role, words=owner.words | own_words(noun))

    def constant(self, noun: Noun, slot: Slot, imply: bool = True) -> str:
        how = quantifier(noun)
        singular = slot.existential and how in ("plural", "no", "any", "some")
        found, shown = key_of(noun, singular), spelling(noun)
        if found in (ME, US, AMBIENT) and noun.head.text.isupper():  # The US is not us.
            found = noun.head.text
        if noun.determiner and how and (noun.role != "NOUNS" or noun.determiner.key in ("a", "an", "no", "any")):
            is_plain = how in ("some", "ask") and noun.determiner.key != "some"
            opening = "each" if how == "every" and is_duration(noun.head.key) else "some" if how == "some" else "any"
            shown = f"{article(shown) if is_plain else opening} {shown}"
        elif noun.determiner and not how:
            shown = f"{noun.determiner.key if noun.determiner.key in ('both', 'such') else 'the'} {shown}"
            shown = shown.replace("the ", "the other ", 1) if noun.other else shown
        if noun.other and how == "some" and imply:  # To order another copy is to order a copy.
            self.scope.usage[found] = f"another {spelling(noun)}"
        if self._is_anyone_at_all(noun, slot):
            found = f"every {key_of(noun, singular=True)}"
            self.scope.usage[found] = f"every {spelling(noun, singular=True)}"
        if noun.other and not how:
            found, shown = f"other {found}", shown if noun.determiner else f"other {shown}"
        # A capital that only starts the sentence does not make "dinner" a name.
        common = is_name(noun) and not noun.words[0].start and entry(found).is_noun and found not in words("names")
        is_common = common and shown.istitle() and not re.match(r"\S+ is(n't| not)? (an? |\d)", self.scope.text)
        self.scope.usage.setdefault(found, found if is_common else shown)
        if short := noun.abbreviation or (noun.of and is_part_of_name(noun) and noun.of.abbreviation):
            self.scope.aliases[short.key] = _spelled_by(short.key, found)
        if imply and noun.label and noun.label.key.isdecimal() and noun.head.key in words("numbered in order"):
            number = Range.of("=", int(noun.label.key))  # Row 7 is in rows 1 to 9.
            self.scope.implied[measure(owned(found, "number"), number)] = None
        if imply and not is_name(noun):
            one = replace(noun, label=None, determiner=noun.label._replace(key="a")) if noun.label else noun
            self.scope.implied[self.kind(one, found)] = None
        note_mention(self.scope, noun, found, slot)
        return found

    def _is_anyone_at_all(self, noun: Noun, slot: Slot) -> bool:
        """What a question asks of all, it asks of one about whom nothing else is known."""
        return slot.frame.use is Use.QUESTION and quantifier(noun) == "every" and slot.position == "subject"

    def _one_of_them(self, noun: Noun, how_many: Word, slot: Slot) -> Reference:
        """In "if Tom has bags and any of them is heavy" it is the same bag."""
        is_some = how_many.key in ("any", "one", "one of") and not (slot.frame.concludes or slot.frame.negated)
        found = self.refer(replace(noun, how_many=None), slot) if is_some else None
        if found is None or type(found.term) is not Variable:
            raise Unclear('I cannot tell what "them" refers to.', 'Name them, as in "all of the bags".', noun.head)
        return found

    def _with_its_kind(self, others: Noun) -> Noun:
        """ "Approve complete claims, and reject all others"."""
        kinds = [each.noun for each in self.scope.mentions if each.main and each.noun and type(each.term) is Variable]
        if not kinds or others.words[1:] or not others.determiner:
            return others
        name, said = pluralised(kinds[0]), self.scope.words[: others.head.place]
        is_narrowed = any(
            (entry(two.key).singular == kinds[0] and one.role in ("MODIFIER", "ADJECTIVE"))
            or (entry(one.key).singular == kinds[0] and (two.role in ("RELATIVE", "PREPOSITION") or two.value))
            for one, two in pairwise(said)
        )
        name = name if is_narrowed else "people" if is_person(kinds[0]) else "things"
        return replace(others, words=(others.head._replace(key=name, text=name),), other=True)

    def _as_another_sort(self, noun: Noun, slot: Slot) -> Noun:
        """Where nothing says which one it is not, "other" stays in the name: "no other income" is not "no income"."""
        is_told = not (slot.frame.concludes or slot.frame.mode) and slot.position not in ("than", "of")
        is_told = is_told and (slot.position != "subject" or (quantifier(noun) == "no" and not slot.frame.main))
        if not (noun.other and is_told) or is_anything(noun) or quantifier(noun) in ("", "every"):
            return noun
        if quantifier(noun) != "no" and self._other_than(key_of(noun, singular=True)):
            return noun
        return self._with_its_other(noun)

    def _with_its_other(self, noun: Noun) -> Noun:
        word = next((each for each in self.scope.words if each.place in noun.own and "other" in each.key), None)
        if word is None:
            return noun
        determiner = word._replace(key="an") if word.key == "another" else noun.determiner
        return replace(
            noun, words=(word._replace(key="other", text="other"), *noun.words), determiner=determiner, other=False
        )

    def _other_than(self, name: str) -> list[Term]:
        """What "another guest" or "someone else" is not."""
        scope = self.scope
        found = [*scope.variables_of(name), *(m.term for m in scope.mentions if m.noun == name and not m.indefinite)]
        if not found and name == SOMETHING:
            return [each.term for each in scope.mentions if each.position == "object" and not each.person][-1:]
        if not found and name == SOMEONE:
            speakers = [SPEAKERS[each.key] for each in scope.words if each.key in ("i", "you")]
            return [*speakers, *(each.term for each in scope.mentions if each.person)][:1]
        return found

    def _note_plural(self, noun: Noun, variable: Variable, slot: Slot) -> None:
        """A conclusion keeps its "every" and "any" where they show a condition: "archive any old email"."""
        is_subject, is_described = slot.position == "subject", noun.words[1:] and is_quality(noun.words[0].key)
        is_described = is_described and self.scope.key_at(noun.words[0].place - 1) != "have"
        if (
            is_subject and slot.frame.voice == "passive" and slot.frame.mode == SHOULD
        ):  # It will be read back as an object.
            is_subject, slot = False, slot._replace(position="object")
        if not (slot.frame.main and (is_subject or (slot.position == "object" and is_described))):
            note = Note.PLURAL_SUBJECT if is_subject else Note.PLURAL
            self.scope.usage.setdefault(note.of(variable.name), spelling(noun))

    def _note_owner(self, noun: Noun, functor: str) -> None:
        if noun.of and not noun.owner and not is_part_of_name(noun):
            shown = article(spelling(noun)) if quantifier(noun) else "the" if noun.determiner else ""
            self.scope.usage.setdefault(Note.OWNED.of(functor), shown)

    def _described(self, noun: Noun, found: Reference, slot: Slot) -> Reference:
        is_ruled = slot.position in ("to", "for") or (slot.frame.negated and slot.position == "object")
        is_ruled = is_ruled or (slot.position == "on" and any(each.is_gauge for each in noun.restrictions))
        is_bounded = any(main_verb(each.predicates).complement.kind is PartKind.AMOUNT for each in noun.restrictions)
        is_habit = not (slot.existential or slot.frame.voice or slot.frame.perfect)
        is_ruled = is_ruled or (slot.position == "object" and is_bounded and is_habit)  # "It refunds fees under $5."
        if slot.frame.use is Use.FACT and is_ruled and quantifier(noun) in ("plural", "any"):
            self.scope.defines = self.scope.defines or bool(noun.restrictions)  # "It applies to orders over $50."
        is_none = slot.frame.negated or quantifier(noun) == "no"
        if slot.frame.use is Use.FACT and is_none and noun.restrictions and quantifier(noun) and not slot.frame.mode:
            remedy = 'Give their number, as in "The number of debts that are over $500 is 0."'
            raise Unclear("I cannot note that there are none of a description.", remedy, noun.head)
        is_the_best = (
            noun.words[0].key in ("least", "most") or base_adjective(noun.words[0].key) + "est" == noun.words[0].key
        )
        # "Use the least water that it needs" has no condition.
        self.scope.doubt(
            is_the_best and slot.frame.concludes and any(not each.is_reduced for each in noun.restrictions)
        )
        about = [partial(Given, self.reading.describe(found.term, each)) for each in noun.restrictions]
        return found._replace(binders=(*found.binders, *about))

    def _stretch(self, noun: Noun) -> Reference:
        if noun.restrictions:  # "The first 3 days that you are ill"
            raise Unclear(
                "I keep no record of what happened in a period.", "Compare a number of days instead.", noun.number
            )
        if noun.of or noun.number is None or noun.number.role != "AMOUNT":
            raise Implausible(noun.number)
        said = self.scope.said(noun.own)
        self.scope.usage.setdefault(said.lower(), said)
        return Reference(said.lower(), noun.own)

    def _recalled(self, noun: Noun) -> Term | None:
        name = key_of(noun, singular=True)
        owned_ones = [each.term for each in self.scope.mentions if owned_noun(each.term) == name]
        if owned_ones and noun.determiner and noun.determiner.key in ("that", "this"):  # "5% of that value"
            return owned_ones[-1]
        is_latest = noun.other or (noun.determiner and noun.determiner.key == "that")
        if is_latest and len(found := self.scope.variables_of(name)) > 1:
            return found[-1]
        earlier = None if noun.other else self.scope.recalled(name, noun.role == "NOUNS")
        return earlier.term if earlier else None

    def _apposition(self, noun: Noun, slot: Slot) -> Reference | None:
        """ "My son Leo" is Leo, who is my son."""
        last = noun.label or noun.head
        described = noun.words if noun.label else noun.words[:-1]
        is_owned = noun.owner or (noun.determiner and noun.determiner.key in POSSESSIVES)
        if not (is_owned and described and last.text.istitle() and last.key.isalpha() and len(last.key) > 1):
            return None
        if not is_person(described[-1].key) or described[-1].capitalised:
            return None
        role = self.refer(
            replace(noun, words=described, role="NOUN", label=None, restrictions=()), slot._replace(position="")
        )
        name = self.constant(Noun((last,), "NAME"), slot)
        holds = partial(Given, Atom(Literal(IS, (name, role.term)), words=role.words))
        return Reference(name, NOWHERE, (*role.binders, holds))

    def _letter(self, noun: Noun) -> Variable | None:
        """The X of "if X is a parent of Y then X knows Y". In "ring if S calls" the letter is a name."""
        letter, text = noun.words[0].text, self.scope.text
        if not (self.scope.conditional and self.scope.use is Use.CONCLUSION and _LETTER.fullmatch(letter)):
            return None
        repeated = {each for each, count in Counter(_LETTER.findall(text)).items() if count > 1}
        algebra = len(repeated) > 1 or not repeated.isdisjoint("XYZ")
        is_variable = algebra and (letter in repeated or letter in "XYZ") and is_name(noun) and not noun.words[1:]
        return Variable(letter) if is_variable and not noun.label else None

    def _range(self, noun: Noun, variable: Variable, slot: Slot) -> tuple[Node, Node]:
        """What the noun says of the variable, and what else the phrase does."""
        if noun.number:
            raise Implausible(noun.number)
        restrictions = noun.restrictions
        # In "rise each year in line with prices" the phrases say how, and not which year.
        is_aside = slot.position not in (*_MAIN, "made", "for", "to", "by") or is_duration(noun.head.key)
        is_phrase = any(each.is_reduced and main_verb(each.predicates).complement.nouns for each in restrictions)
        # "Fit it with a brake that works" asks for one such thing, and a rule would ask it of every one.
        is_one = quantifier(noun) == "some" and slot.position in ("with", "by") and slot.frame.mode == SHOULD
        is_one = is_one and not is_person(noun.head.key)
        is_phrase = is_phrase or (bool(restrictions) and slot.position == "at" and is_quantity(noun))
        is_doubtful = (is_aside and is_phrase) or (is_one and bool(restrictions) and not slot.frame.negated)
        self.scope.doubt(slot.frame.concludes and is_doubtful)
        if pronoun_noun(noun):
            restrictions = (*(Restriction(as_state(word)) for word in noun.words[:-1]), *restrictions)
            is_bound = restrictions or not slot.frame.concludes
            own: Node = all_of([] if is_bound else [Atom(Literal(ANYTHING, (variable,)))], noun.own)
            if noun.role != "PRONOUN":
                self.scope.usage.setdefault(Note.NOUN.of(variable.name), entry(noun.head.key).singular)
        elif role := self.role(noun, slot):
            own = role.around(Atom(Literal(IS, (variable, role.term)), words=role.words))
        else:
            own = Atom(self.kind(noun, variable), words=own_words(noun))
        return own, all_of(self.reading.describe(variable, each) for each in restrictions)

    def _owner(self, noun: Noun, slot: Slot) -> Reference | None:
        owner = noun.owner or (None if is_part_of_name(noun) else noun.of)
        if noun.owner and noun.of and not is_part_of_name(noun):  # "The trip's share of the cost"
            raise Implausible(noun.of.words[0])
        if noun.of and noun.of.head.key in ("me", "you", "us"):  # A picture of me need not be mine.
            raise Implausible(noun.of.head)
        if owner and quantifier(owner) == "no":
            remedy = 'Put the "not" with the verb.'
            raise Unclear('I cannot tell how far "no" reaches here.', remedy, owner.determiner or owner.head)
        if owner:
            position = "subject" if slot.position == "subject" else "of"
            return self.reading.refer(owner, slot._replace(position=position, existential=False))
        if noun.determiner and noun.determiner.key in POSSESSIVES:
            person = POSSESSIVES[noun.determiner.key]
            if person in (ME, YOU, US):
                return Reference(person, NOWHERE)
            things = (each.term for each in self.scope.mentions if may_be_it(each) and not each.indefinite)
            is_thing = any(each == slot.subject for each in things if _is_whole(each))  # "If the cab passed its test"
            is_own = slot.frame.concludes or slot.frame.describing or (slot.position != "subject" and is_thing)
            subject = slot.subject if is_own else None
            is_a_role = slot.position == "complement" and is_person(noun.head.key) and noun.words[0].key != "own"
            itself = [each.term for each in self.scope.mentions[-1:] if noun.how_many and type(each.term) is Variable]
            return Reference(
                owner_meant_by(self.scope, noun.determiner, subject, [slot.subject] if is_a_role else itself), NOWHERE
            )
        return None


def _spelled_by(letters: str, name: str) -> str:
    """A "valid purchase order (PO)" does not make every PO valid."""
    last = name.split()[-len(letters) :]
    return " ".join(last) if "".join(each[0] for each in last) == letters else name


def _inner_use(frame: Frame) -> Use:
    return Use.CONDITION if frame.use is Use.CONCLUSION else frame.use


def _is_whole(term: Term) -> bool:
    """ "The cab" and "my cab" are things by themselves, and "the cab's fare" is not."""
    return type(term) is str or not {ME, YOU, US}.isdisjoint(subterms([term]))
