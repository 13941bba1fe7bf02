"""What one sentence has mentioned so far."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from ...kb.logic.predicates import ME, YOU
from ...kb.logic.rules import Literal, Term, Variable, variables
from ..lexicon.entries import entry, words
from ..lexicon.tokens import Word
from ..parse.syntax import Places
from .doubts import Fork
from .mentions import (
    Mention,
    is_a_new_one,
)
from .usage import Usage


class Use(Enum):
    """What a clause is doing in its sentence."""

    CONDITION = auto()
    CONCLUSION = auto()
    FACT = auto()
    QUESTION = auto()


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
    counted: dict[str, str] = field(default_factory=dict)
    """What each verb last counted, which a later number may leave out."""
    focus: Word | Variable | None = None
    """The noun that "only" stands with, and its variable once that is read."""
    others: list[Variable] = field(default_factory=list)
    """Those of "everyone else" and "all other claims"."""
    asked: Variable | None = None
    agentless: bool = False
    """It says what should be done, and not by whom."""
    counts_heads: bool = False
    """A question about all is being read as one about each who is known."""
    supposes_a_lack: bool = False
    """A question with "without" is being read as one about the case where the thing is lacking."""
    defines: bool = False
    """It gives a value by means of others."""
    guessed: bool = False
    """Something was settled for want of anything better."""
    repeating: bool = False
    """A later main clause is being read, which speaks of the same things as the first."""
    repeated: int = 0
    """How many mentions came before that clause and its conditions."""
    pronouns: dict[str, Mention] = field(default_factory=dict)
    """What each of it, he, she and they has stood for."""
    _variables: list[Variable] = field(default_factory=list)
    _chosen: int = 0

    def doubt(self, is_doubtful: object) -> None:
        self.guessed = self.guessed or bool(is_doubtful)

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

    def variable(self, noun: str, may_repeat: bool) -> Variable:
        if may_repeat and self.repeating and (earlier := self.variables_of(noun)):
            return earlier[0]
        self._variables.append(Variable(noun + "'" * len(self.variables_of(noun))))
        return self._variables[-1]

    def forget(self, variable: Variable) -> None:
        """What a count ranges over cannot be referred to afterwards."""
        self.mentions[:] = [each for each in self.mentions if variable not in variables([each.term])]
        self.pronouns = {key: each for key, each in self.pronouns.items() if each.term != variable}

    def topics(self) -> tuple[Mention, ...]:
        """What a pronoun in the next sentence may refer to."""
        counts = self.has_counted_before(len(self.words))
        named = (each._replace(has_several=counts) for each in self.mentions if not variables([each.term]))
        return tuple(
            each._replace(shown=self.usage.get(each.term, "")) if type(each.term) is str else each for each in named
        )

    def variables_of(self, noun: str) -> list[Variable]:
        return [each for each in self._variables if each.noun == noun]

    def recalled(self, noun: str, plural: bool = False) -> Mention | None:
        """The variable that "the patient" means after "a patient", and "the other patient" after "another"."""
        found = [m for m in self.mentions if type(m.term) is Variable and noun in (m.noun, m.term.noun)]
        # "The polls" are not "an exit poll", and "the belt" is not "a new belt".
        found = [each for each in found if not (each.indefinite and (plural or is_a_new_one(each, noun)))]
        return next((each for each in reversed(found) if each.position != "other"), None)

    def main_thing(self, object_first: bool = False) -> Mention | None:
        """What the main clause is about, for "except students" and "if urgent"."""
        main = [each for each in self.mentions if each.main]
        general = [each for each in main if type(each.term) is Variable and each.position != "made"]
        objects = [each for each in main if each.position == "object"]
        definite = [each for each in objects if object_first and not each.indefinite]
        return next(iter(definite or general or objects or main), None)

    def excepted(self, person: bool | None, is_named: bool) -> Mention | None:
        """What "except students" or "except atlases" is an exception among: the nearest kind of the same sort."""
        general = [m for m in self.mentions if m.main and type(m.term) is Variable and m.position != "made"]
        fitting = [m for m in general if person is not None and bool(m.person) == person and not m.indefinite]
        fitting = [each for each in fitting if each.position not in ("had", "of")]
        kinds = {each.term for each in general if not each.indefinite and each.position in ("subject", "object")}
        self.doubt(person is None and is_named and (len(kinds) > 1))
        found = fitting[-1] if fitting else self.main_thing()
        # In "no food or pets, except guide dogs" the exception would excuse the food too.
        listed = {each.term for each in self.mentions if found and each.main and each.position == found.position}
        self.doubt(is_named and found and found.position == "object" and len(listed) > 1)
        return found

    def has_container(self) -> bool:
        """Whether the main clause puts one particular thing in another, or takes it out."""
        places = [each.position for each in self.mentions if each.main and each.person is False and not each.indefinite]
        return "object" in places and not {"in", "into", "out of"}.isdisjoint(places)

    def has_counted_before(self, place: int) -> bool:
        return any((one.role, two.role) == ("COUNT", "NOUNS") for one, two in pairwise(self.words[:place]))

    def is_meant_by_it(self) -> bool:
        """Whether an earlier "it" or "its" of the sentence named something."""
        return "it" in self.pronouns

    def note_value_of(self, quantity: Term) -> None:
        self.mentions[:] = [
            m._replace(position="valued") if m.term == quantity and m.main else m for m in self.mentions
        ]
