"""Terms in words, with the article or the pronoun that their place in the sentence calls for."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cache

from ...kb.logic.expressions import TOTALS, Operator, operator_of
from ...kb.logic.predicates import (
    ME,
    SOMEONE,
    US,
    YOU,
    is_now,
    noun_of,
    owned_noun,
)
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Literal, Term, Variable, show, variables
from ...kb.logic.units import TEXT, is_calendar
from ..lexicon.amount_words import write_amount
from ..lexicon.amounts import RELATION_WORDS, is_duration, one_of, unit_named
from ..lexicon.entries import article, entry, is_among, is_person, pluralised, words
from ..lexicon.times import write_when
from ..meaning.usage import Note
from .phrasing import listed
from .workings import Workings

PERSONS = {ME: ("I", "me", "my"), YOU: ("you", "you", "your"), US: ("we", "us", "our")}
AFTER_VERBS = RELATION_WORDS | {">": "more than", "<": "less than"}
NOBODY: dict[Term, str] = {SOMEONE: "nobody", "something": "nothing"}
SUBJECT, OBJECT, OWNER = range(3)


class NounPhrases(ABC):
    def __init__(self, usage: Mapping[str, str], replying: bool = False) -> None:
        """When `replying`, the user is "you" and the assistant is "I"."""
        self.usage, self.replying = usage, replying
        self.long_forms: Mapping[str, Literal] = {}
        """The full clause that a bare phrase stands for, where one has been used."""
        self.kinds: dict[Variable, str] = {}
        """The noun of each variable that has one."""
        self.introduced: set[Variable] = set()
        self.roles: dict[Variable, Compound] = {}
        """Each is "a port of the ship", or "any of my devices"."""
        self.others: dict[Variable, Term] = {}
        """Each is "another" of its kind, with what it is not."""
        self.conditioned: set[Variable] = set()
        """The conditions speak of these, so "a" says as much as "any"."""
        self.lone: set[Variable] = set()
        """The rule speaks of each only once, so it can stay in the plural."""
        self._plain: set[Variable] = set()
        self.permits = False
        """A permission is being concluded, in which "a permit" is any permit."""
        self._asking = False
        self.in_rule = False
        self.in_condition = False
        self.never = False
        """A denial is firm."""
        self.workings = Workings(self.operand)
        self.determiners: tuple[str, str] = ("a", "a")
        """What introduces a variable as a subject, and elsewhere."""

    @abstractmethod
    def quantity(self, term: Term) -> str:
        """What is measured, as a noun phrase."""

    def thing(self, term: Term, case: int = OBJECT) -> str:
        if type(term) is str and term in PERSONS:
            return PERSONS[{ME: YOU, YOU: ME}.get(term, term) if self.replying else term][case]
        if type(term) is Variable:
            shown = self._variable(term, case)
        elif type(term) is Compound and (noun := owned_noun(term)):
            shown = self._owned(term, self.usage.get(term.functor, noun), case)
        elif is_now(term):
            shown = self.quantity(term)
        elif type(term) is Compound and term.functor is Operator.UNADJUSTED:
            shown = f"{self.thing(term.arguments[0], SUBJECT)} so far"
        elif operator_of(term):
            shown = self.workings.expression(term)
        elif type(term) is str:
            shown = self.usage.get(term, term)
            shown = re.sub("^(an?|any) ", "the ", shown) if case != OBJECT else shown
        else:
            shown = self.values(term, AFTER_VERBS) if type(term) is Range else show(term)
        shown = f"another {shown.removeprefix('an other ')}" if shown.startswith("an other ") else shown
        if case != OWNER:
            return shown
        return {"they": "their", "it": "its"}.get(shown) or shown + (
            "'" if shown.endswith("s") and (self._is_plural(term) or entry(shown.lower()).plural) else "'s"
        )

    def _owned(self, term: Compound, noun: str, case: int) -> str:
        """ "The room's temperature", or as the user said it, "the middle of the night"."""
        (owner,), determiners = term.arguments, self.determiners
        own = determiners[1 if case == OBJECT else 0]
        self.determiners = (own, own)
        opening = None if self.replying or case == OWNER else self.usage.get(Note.OWNED.of(term.functor))
        if opening is None or owner in PERSONS:
            shown = f"{self.thing(owner, OWNER)} {noun}"
        else:
            shown = f"{opening} {noun} of {self.thing(owner)}".lstrip()
        self.determiners = determiners
        return shown

    def operand(self, term: Term) -> str:
        if operator_of(term) in TOTALS and type(term) is Compound and type(group := term.arguments[0]) is Compound:
            return self.usage.get(group.functor, "the count")
        return "" if operator_of(term) else self.quantity(term)

    def values(self, allowed: Range, relations: dict[str, str] = RELATION_WORDS) -> str:
        if allowed.unit == TEXT:
            names = [
                self.usage.get(Note.VALUE.of(each), self.usage.get(Note.KIND.of(each), self._name(each)))
                for each in allowed.thresholds
            ]
            return f"not {listed(names, 'or')}" if len(allowed.cuts) % 2 else listed(names, "or")
        return write_when(allowed) if is_calendar(allowed.unit) else write_amount(allowed, relations)

    def _name(self, key: str) -> str:
        return shown if (shown := self.usage.get(key, key)).lower() == key else key

    def _variable(self, variable: Variable, case: int) -> str:
        if variable.name.isupper() and len(variable.name) == 1 and variable not in self.kinds and not self.replying:
            return variable.name
        if variable in self.roles:
            return self._one_of(variable, case)
        if plural := self._as_plural(variable, case):
            return plural
        noun, person = (
            self.kinds.get(variable) or self.usage.get(Note.NOUN.of(variable.name)),
            variable.name.startswith("someone") or len(variable.name) == 1 or is_person(variable.noun.split()[-1]),
        )
        if noun is None and self.replying and not variable.name.startswith(("someone", "something")):
            noun = variable.noun
            noun = re.sub("^an? ", "", self.usage.get(Note.KIND.of(noun), noun))
        if variable in self.introduced:
            return (
                f"the {'other ' if variable in self.others else ''}{noun}"
                if noun
                else "it"
                if not person
                else "them"
                if case == OBJECT
                else "they"
            )
        self.introduced.add(variable)
        determiner = self.determiners[1 if case == OBJECT else 0]
        if variable in self.others or (Note.OTHER.of(variable.name) in self.usage and self.in_rule):
            if determiner == "any" and noun:
                return f"any other {noun}"
            apart = self.others.get(variable, variable)
            is_named = self.in_condition and apart not in PERSONS and not variables([apart])
            other = f"other than {self.thing(apart)}" if is_named else "else"
            return f"another {noun}" if noun else f"{'someone' if person else 'something'} {other}"
        was_plain = noun and self.permits and self.usage.get(noun, "").startswith(("a ", "an "))
        if determiner == "any" and (was_plain or variable in self._plain):
            determiner = "a"
        if noun and " " in noun and self.usage.get(Note.KIND.of(noun)) == noun and determiner == "any":
            return noun  # "Raw chicken"
        is_mass = noun and (is_among(noun, "mass nouns") or self.usage.get(Note.KIND.of(noun)) == noun)
        if noun and (is_mass or is_among(noun, "plural without s")) and determiner != "no":
            return f"any {noun}"
        if noun:
            return f"{article(noun) if determiner == 'a' else determiner} {noun}"
        start = {"a": "some" if self.determiners[1] == "a" else "any"}.get(determiner, determiner)
        return start + ("thing" if not person else "body" if start == "no" else "one")

    def _as_plural(self, variable: Variable, case: int) -> str:
        is_bare = variable in self.lone and variable in self.kinds and self.determiners[0] != "no"
        note = Note.PLURAL if case == OBJECT else Note.PLURAL_SUBJECT
        return self.usage.get(note.of(variable.name), "") if is_bare else ""

    def _one_of(self, variable: Variable, case: int) -> str:
        role = self.roles[variable]
        noun, (owner,) = self.usage.get(role.functor, owned_noun(role)), role.arguments
        if variable in self.introduced:
            return f"the {noun}"
        self.introduced.add(variable)
        determiner = self.determiners[1 if case == OBJECT else 0]
        if Note.OTHER.of(variable.name) in self.usage:
            return f"another {noun} of {self.thing(owner)}"
        if owner in PERSONS:
            one = "one" if self.determiners[1] == "a" else "any"
            opening = {"a": one, "every": "each", "no": "none"}.get(determiner, determiner)
            return f"{opening} of {self.thing(owner, OWNER)} {pluralised(noun)}"
        return f"{article(noun) if determiner == 'a' else determiner} {noun} of {self.thing(owner)}"

    def _is_plural(self, term: Term) -> bool:
        if type(term) is Variable:
            return bool(self._as_plural(term, SUBJECT)) or is_among(term.noun, "plural without s")
        key = owned_noun(term) or term
        if type(key) is not str or (
            type(term) is str and self.usage.get(term, "")[:1].isupper() and term not in words("plural without s")
        ):
            return False
        said = self.usage.get(key, key) if self._is_any(term) else key  # "No claims" is about any claim.
        noun = _after_the_head().split(said)[0].rpartition(" ")[2]
        return entry(noun).plural or noun.endswith("ings")

    def _is_any(self, term: Term) -> bool:
        openings = ("any ", "a ", "an ") if self.in_condition else ("any ",)
        return type(term) is str and self.usage.get(term, "").startswith("any " if self.replying else openings)

    def _reflexive(self, term: Term) -> str:
        noun = term.noun if type(term) is Variable else noun_of(term)
        if not noun or noun in NOBODY or is_person(noun.split()[-1]) or self.usage.get(noun, "").istitle():
            return self.thing(term)
        return "themselves" if self._is_plural(term) else "itself"

    def _counted(self, amount: str, noun: str, one: bool) -> str:
        if not noun:
            return amount
        one = one or amount.endswith(("than 1", "most 1", "least 1"))
        determiner, of = (self.usage.get(each.of(noun), "") for each in (Note.BEFORE_COUNT, Note.AFTER_COUNT))
        shown = self.usage.get(Note.COUNTED.of(noun), f"{noun}s")
        if (
            not determiner
            and not of
            and noun[-1].isalpha()
            and re.search(r"(^| )[-\d.,]+$", amount)
            and (one or entry(shown.rpartition(" ")[2].lower()).plural or shown == noun)
        ):
            *modifiers, head = noun.split()
            is_word = (entry(head).known or shown.lower() != noun) and not any(entry(each).plural for each in modifiers)
            shown = noun if one else pluralised(noun) if is_word else shown
        if determiner in ("a", "an") and not of and is_duration(unit_named(amount.rpartition(" ")[2]) or ""):
            amount = amount.replace(" ", "-").removesuffix("s") if amount.count(" ") == 1 else amount  # "A 3-day pass"
        return " ".join(filter(None, [article(amount) if determiner in ("a", "an") else determiner, amount, of, shown]))


@cache
def _after_the_head() -> re.Pattern[str]:
    return re.compile(rf" (?:of|in|on|(?:as )?{one_of(words('participles that cite'))} (?:in|by)) ")
