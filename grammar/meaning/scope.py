"""What one sentence has mentioned so far, and what its pronouns point to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from ...kb.logic.rules import Literal, Term, Variable
from ..lexicon.entries import entry, words
from ..lexicon.tokens import Word
from .atoms import ME, YOU, Usage
from .branches import Fork, Formula, Unclear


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
    """subject, object, or the preposition before it."""
    main: bool = False
    indefinite: bool = False


@dataclass
class Scope:
    text: str
    use: Use
    recent: Sequence[Mention] = ()
    """The things that earlier sentences were about, latest first."""
    choices: Sequence[int] = ()
    mentions: list[Mention] = field(default_factory=list)
    restrictions: dict[Variable, Formula] = field(default_factory=dict)
    """What each variable ranges over."""
    examples: dict[Variable, tuple[str, Literal]] = field(default_factory=dict)
    """For a variable that its own words can also name, that constant and its kind."""
    optional: set[Variable] = field(default_factory=set)
    """As in "take a message": these become constants unless something refers back to them."""
    implied: dict[Literal, None] = field(default_factory=dict)
    """What the wording takes for granted, such as that the email is an email."""
    usage: Usage = field(default_factory=dict)
    settings: list[Formula] = field(default_factory=list)
    """Conditions found inside the main clause, such as "after 11 pm"."""
    asked: Variable | None = None
    conditional: bool = False
    """The sentence has an "if" or the like."""
    agentless: bool = False
    """It says what should be done, and not by whom."""
    chosen: int = 0

    def choose(self, count: int, word: Word) -> int:
        if self.chosen == len(self.choices):
            raise Fork(count, word)
        self.chosen += 1
        return self.choices[self.chosen - 1]

    def follows_comma(self, word: Word) -> bool:
        return self.text[: word.start].endswith(", ")

    def is_person(self, term: Term) -> bool:
        named = type(term) is str and (term in words("names") or not entry(term).known)
        return term in (ME, YOU) or any(
            each.term == term and (each.person or (each.person is None and named)) for each in self.mentions
        )

    def variable(self, noun: str) -> Variable:
        taken = sum(each.name.rstrip("'") == noun for each in self.restrictions)
        found = Variable(noun + "'" * taken)
        self.restrictions[found] = [()]
        return found

    def recalled(self, noun: str) -> Mention | None:
        """The variable that "the patient" means after "a patient"."""
        for mention in reversed(self.mentions):
            if type(mention.term) is Variable and noun in (mention.noun, mention.term.name.rstrip("'")):
                return self._refer(mention)
        return None

    def main_thing(self) -> Mention | None:
        """What the main clause is about, for "except students" and "if urgent"."""
        main = [each for each in self.mentions if each.main]
        general = [each for each in main if type(each.term) is Variable and each.term not in self.optional]
        return next(map(self._refer, general or main), None)

    def has_container(self) -> bool:
        """Whether the main clause puts one particular thing in another, or takes it out."""
        places = [each.position for each in self.mentions if each.main and each.person is False and not each.indefinite]
        return "object" in places and not {"in", "into", "out of"}.isdisjoint(places)

    def antecedent(self, pronoun: Word, apart_from: Term | None = None, of_container: bool = False) -> Mention:
        """Reading 11: "it" is the main verb's object, or opening a fact the previous fact's subject."""
        fitting = [each for each in self.mentions if _fits(pronoun.key, each) and each.term != apart_from]
        if not fitting:  # Whether a noun names a person is only a guess.
            fitting = [each for each in self.mentions if each.term != apart_from and each.noun not in words("people")]
        fitting = list({each.term: each for each in reversed(fitting)}.values())[::-1]
        if not fitting:
            earlier = next((each for each in self.recent if _fits(pronoun.key, each)), next(iter(self.recent), None))
            if earlier is None:
                raise Unclear(
                    f'I cannot tell what "{pronoun.text}" refers to.', "Name the thing or the person.", pronoun
                )
            return earlier
        pool = sorted([each for each in fitting if each.main] or fitting, key=lambda each: _salience(pronoun.key, each))
        best = [each for each in pool if _salience(pronoun.key, each) == _salience(pronoun.key, pool[0])]
        if of_container:
            best += [
                each
                for each in pool
                if each.position in ("in", "into", "on", "onto", "out of", "to")
                and each.person is False
                and each not in best
            ]
        return self._refer(best[self.choose(len(best), pronoun) if len(best) > 1 else 0])

    def _refer(self, mention: Mention) -> Mention:
        self.optional.discard(mention.term)  # pyright: ignore[reportArgumentType]
        return mention


def _fits(pronoun: str, mention: Mention) -> bool:
    general = type(mention.term) is Variable
    if pronoun in ("it", "its", "this", "that"):
        return mention.person is not True and (general or not mention.plural)
    if pronoun in ("they", "them", "their", "these", "those"):
        return mention.person is not False or mention.plural or (general and not mention.indefinite)
    return mention.person is not False and (general or not mention.plural)


def _salience(pronoun: str, mention: Mention) -> tuple[int, ...]:
    """Lower is likelier. Two things that tie make the sentence ambiguous."""
    general = type(mention.term) is Variable
    if pronoun in ("he", "she", "they") and not (
        general or mention.plural or mention.position == "of" or (mention.main and pronoun == "they")
    ):
        return (True, False, False)
    if pronoun not in ("it", "its", "this", "that"):
        return (
            not general or (mention.indefinite and mention.position != "subject"),
            mention.position != "subject",
            mention.position != "object",
        )
    if mention.plural and not mention.main:
        return (6,)
    if mention.position == "subject":
        return (0 if general and mention.noun else 2 if mention.noun else 4,)
    if mention.position == "object":
        return (1 if mention.main and not mention.indefinite else 3 if mention.main or mention.noun == "" else 2,)
    return (3 if mention.position == "had" else 5,)
