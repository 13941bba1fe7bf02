"""What one sentence has mentioned so far, and what its pronouns point to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from ...kb.logic.predicates import ME, YOU, noun_of
from ...kb.logic.rules import Literal, Term, Variable, variables
from ..lexicon.entries import entry, is_among, words
from ..lexicon.tokens import Word
from ..parse.syntax import Places
from .doubts import Fork, Unclear
from .usage import Usage


class Use(Enum):
    """What a clause is doing in its sentence."""

    CONDITION = auto()
    CONCLUSION = auto()
    FACT = auto()
    QUESTION = auto()


class Mention(NamedTuple):
    term: Term
    noun: str
    """The head noun in the singular; empty for a name or a pronoun."""
    person: bool | None
    """None when it could be either, as with a name."""
    plural: bool = False
    position: str = "subject"
    """subject, object, or the preposition before it; "had" after "have", and "made" after "give" and the like."""
    main: bool = False
    indefinite: bool = False


@dataclass
class Scope:
    text: str
    words: Sequence[Word]
    use: Use
    recent: Sequence[Mention] = ()
    """The things that earlier sentences were about, latest first."""
    choices: Sequence[int] = ()
    conditional: bool = False
    """The sentence has an "if" or the like."""
    advised: Sequence[Mention] = ()
    mentions: list[Mention] = field(default_factory=list)
    implied: dict[Literal, None] = field(default_factory=dict)
    """What the wording takes for granted, such as that the email is an email."""
    usage: Usage = field(default_factory=dict)
    categories: set[tuple[str, str]] = field(default_factory=set)
    """Each noun that is spoken of as having one value, with a value."""
    aliases: dict[Term, Term] = field(default_factory=dict)
    markers: list[Word] = field(default_factory=list)
    """Words such as "usually", "never" and "only" in the main clause, which say what sort of advice it is."""
    asked: Variable | None = None
    agentless: bool = False
    """It says what should be done, and not by whom."""
    defines: bool = False
    """It gives a value by means of others."""
    guessed: bool = False
    """Something was settled for want of anything better."""
    repeating: bool = False
    """A later main clause is being read, which speaks of the same things as the first."""
    _variables: list[Variable] = field(default_factory=list)
    _pronouns: dict[str, Mention] = field(default_factory=dict)
    _chosen: int = 0

    def choose(self, count: int, word: Word) -> int:
        if self._chosen == len(self.choices):
            raise Fork(count, word)
        self._chosen += 1
        return self.choices[self._chosen - 1]

    def said(self, places: Places) -> str:
        """The text from the first of some words to the last, without a capital that only starts the sentence."""
        first, last = self.words[min(places)], self.words[max(places)]
        text = self.text[first.start : last.end]
        return text[0].lower() + text[1:] if not first.start and (first.role != "NAME") else text

    def key_at(self, place: int) -> str:
        return self.words[place].key if 0 <= place < len(self.words) else ""

    def is_person(self, term: Term) -> bool:
        named = type(term) is str and (term in words("names") or not entry(term).known)
        return term in (ME, YOU) or any(
            each.term == term and (each.person or (each.person is None and named)) for each in self.mentions
        )

    def variable(self, noun: str, main: bool) -> Variable:
        if main and self.repeating and (earlier := self.variables_of(noun)):
            return earlier[0]
        self._variables.append(Variable(noun + "'" * len(self.variables_of(noun))))
        return self._variables[-1]

    def forget(self, variable: Variable) -> None:
        """What a count ranges over cannot be referred to afterwards."""
        self.mentions[:] = [each for each in self.mentions if variable not in variables([each.term])]
        self._pronouns = {key: each for key, each in self._pronouns.items() if each.term != variable}

    def variables_of(self, noun: str) -> list[Variable]:
        return [each for each in self._variables if each.name.rstrip("'") == noun]

    def recalled(self, noun: str) -> Mention | None:
        """The variable that "the patient" means after "a patient", and "the other patient" after "another"."""
        found = [m for m in self.mentions if type(m.term) is Variable and noun in (m.noun, m.term.name.rstrip("'"))]
        return next((each for each in reversed(found) if each.position != "other"), None)

    def main_thing(self, object_first: bool = False) -> Mention | None:
        """What the main clause is about, for "except students" and "if urgent"."""
        main = [each for each in self.mentions if each.main]
        general = [each for each in main if type(each.term) is Variable and each.position != "made"]
        objects = [each for each in main if each.position == "object"]
        definite = [each for each in objects if object_first and not each.indefinite]
        return next(iter(definite or general or objects or main), None)

    def excepted(self, person: bool | None) -> Mention | None:
        """What "except students" or "except atlases" is an exception among: the nearest kind of the same sort."""
        general = [m for m in self.mentions if m.main and type(m.term) is Variable and m.position != "made"]
        fitting = [m for m in general if person is not None and bool(m.person) == person and not m.indefinite]
        fitting = [each for each in fitting if each.position not in ("had", "of")]
        return fitting[-1] if fitting else self.main_thing()

    def has_container(self) -> bool:
        """Whether the main clause puts one particular thing in another, or takes it out."""
        places = [each.position for each in self.mentions if each.main and each.person is False and not each.indefinite]
        return "object" in places and not {"in", "into", "out of"}.isdisjoint(places)

    def antecedent(self, pronoun: Word, apart_from: Term | None = None, of_container: bool = False) -> Mention:
        """The one indefinite that could be meant, and else the main verb's object, or its subject if it has none."""
        person = _PERSONS.get(pronoun.key, pronoun.key)
        if (earlier := self._pronouns.get(person)) and earlier.term != apart_from and not self._is_valued(earlier):
            return earlier
        others = [each for each in self.mentions if each.term != apart_from]
        owned = self.key_at(pronoun.place + 1) if pronoun.key == "their" else ""
        of_person = any(owned in words(each) for each in ("people", "what only people have"))
        fitting = [each for each in others if _fits(person, each)]
        if of_person:
            fitting = [each for each in fitting if each.person is not False] or fitting
        self.guessed = self.guessed or (
            not fitting and not self.recent and bool(others) and _is_a_stretch(person, others)
        )
        # Whether a noun names a person is only a guess.
        fitting = fitting or [each for each in others if each.noun not in words("people")]
        fitting = fitting or [each for each in others if each.noun and not self.recent]
        fitting = list({each.term: each for each in reversed(fitting)}.values())[::-1]
        if not fitting:
            fits = (each for each in (*self.advised, *self.recent) if _fits(person, each))
            earlier = next(fits, next(iter(self.recent), None))
            if earlier is None:
                raise Unclear(
                    f'I cannot tell what "{pronoun.text}" refers to.', "Name the thing or the person.", pronoun
                )
            return earlier
        if others := [each for each in fitting if not self._is_valued(each)]:
            fitting = others[-1:] if len(others) < len(fitting) else fitting
        if self.key_at(pronoun.place - 2) == "(":  # "The society (if it is registered)"
            fitting = fitting[-1:]
        if len(fitting) > 1 and self._is_beside(fitting[-1], pronoun):
            fitting = fitting[:-1]
        pool = sorted(fitting, key=lambda each: _salience(person, each))
        best = [each for each in pool if _salience(person, each) == _salience(person, pool[0])]
        if person == "they" and best[0].person is False:  # "Questions from your doctor, when they …"
            best += [each for each in pool if each.position == "from" and not each.plural]
        self.guessed = self.guessed or (person == "it" and best[0].plural and not best[0].main)
        if of_container:
            places = ("in", "into", "on", "onto", "out of", "to")
            best += [m for m in pool if m.main and m.position in places and m.person is False and m not in best]
        self._pronouns[person] = best[self.choose(len(best), pronoun) if len(best) > 1 else 0]
        return self._pronouns[person]

    def _is_beside(self, mention: Mention, pronoun: Word) -> bool:
        """In "get a loan for it" and "put a lid on it" the pronoun is not the verb's own object."""
        follows = self.key_at(pronoun.place - 1) in words("prepositions") and pronoun.role == "PRONOUN"
        is_adjacent = entry(self.key_at(pronoun.place - 2)).singular == mention.noun
        return follows and is_adjacent and mention.position in ("object", "made", "had", "with")

    def _is_valued(self, mention: Mention) -> bool:
        """Whether it is the quantity that the sentence gives a value, which a condition would hardly compare."""
        is_quantity = mention.main and mention.position in ("subject", "valued") and bool(noun_of(mention.term))
        return is_quantity and (mention.position == "valued" or is_among(noun_of(mention.term), "attributes"))

    def note_value_of(self, quantity: Term) -> None:
        self.mentions[:] = [
            m._replace(position="valued") if m.term == quantity and m.main else m for m in self.mentions
        ]


_PERSONS = {
    **dict.fromkeys(("its", "this", "that"), "it"),
    **dict.fromkeys(("them", "their", "these", "those"), "they"),
    **dict.fromkeys(("him", "his"), "he"),
    "her": "she",
}


def _fits(person: str, mention: Mention) -> bool:
    general = type(mention.term) is Variable
    if person == "it":
        return mention.person is not True and (general or not mention.plural)
    if person == "they":
        return mention.person is not False or mention.plural or (general and not mention.indefinite)
    return mention.person is not False and (general or not mention.plural)


def _is_a_stretch(person: str, mentions: Sequence[Mention]) -> bool:
    """ "It" for several things, "he" for a thing, or "they" for one stuff."""
    if person != "they":
        return person != "it" or all(each.plural for each in mentions)
    return any(each.indefinite and type(each.term) is not Variable and each.position != "had" for each in mentions)


def _salience(person: str, mention: Mention) -> tuple[int, ...]:
    """Lower is likelier. Two things that tie make the sentence ambiguous."""
    position, later = mention.position, not mention.main
    general = type(mention.term) is Variable and position not in ("had", "made", "other")
    if person != "it":
        if not (general or mention.plural or position == "of" or (mention.main and person == "they")):
            return 2, later
        if general:
            return (
                0,
                later,
                bool(mention.noun),
                mention.indefinite and position != "subject",
                position != "subject",
                position != "object",
            )
        return 1, later, position != "object", position != "subject"
    if mention.plural and later:
        return (6,)
    if general and (position in ("subject", "object", "for") or mention.main):
        return 0, mention.plural, later, position != "subject", position != "object"
    if position == "object":
        return (1 if mention.main and not mention.indefinite else 3), later, not mention.noun
    if position == "subject":
        return (2 if mention.noun else 4), later, not mention.noun
    return (3 if position in ("had", "made") else 5), later, True
