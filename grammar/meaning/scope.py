"""What one sentence has mentioned so far, and what its pronouns point to."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise, takewhile

from ...kb.logic.predicates import ME, YOU, noun_of
from ...kb.logic.rules import Literal, Term, Variable, subterms, variables
from ..lexicon.amounts import Amount
from ..lexicon.entries import entry, is_among, pairs, words
from ..lexicon.tokens import Word
from ..parse.costs import is_a_price
from ..parse.parser import ASIDE
from ..parse.syntax import Places
from .doubts import Fork, Unclear
from .mentions import (
    Mention,
    fits,
    is_a_new_one,
    is_a_stretch,
    is_a_time,
    is_named,
    is_said_of_a_person,
    names_a_thing,
    of_the_sort,
    owns_nothing,
    salience,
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
    _variables: list[Variable] = field(default_factory=list)
    _pronouns: dict[str, Mention] = field(default_factory=dict)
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
        self._pronouns = {key: each for key, each in self._pronouns.items() if each.term != variable}

    def topics(self) -> tuple[Mention, ...]:
        """What a pronoun in the next sentence may refer to."""
        counts = self._has_counted_before(len(self.words))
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

    def antecedent(self, pronoun: Word, apart_from: Container[Term] = (), of_container: bool = False) -> Mention:
        """The one indefinite that could be meant, and else the main verb's object, or its subject if it has none."""
        person = _PERSONS.get(pronoun.key, pronoun.key)
        earlier = self._pronouns.get(person)
        if earlier and pronoun.key == "their" and self.key_at(pronoun.place + 1) in words("people"):
            earlier = earlier if earlier.person is not False else None  # "Report them to their employer"
        if earlier and earlier.term not in apart_from and not self._is_valued(earlier):
            return earlier
        others = [each for each in self.mentions if each.term not in apart_from and each.position != "as"]
        others = [each for each in others if not is_a_time(each)] or others
        if self.mentions[1:] and self._is_beside(self.mentions[-1], pronoun):  # "The box has a lid on it."
            others = [each for each in others if each is not self.mentions[-1]] or self.mentions[:-1]
        others = [each for each in others if not self._is_a_deed(each)] or others
        if pronoun.key == "it" and entry(self.key_at(pronoun.place + 1)).verb in ("detect", "sense", "notice"):
            others = [each for each in others if each.acts] or others
        if entry(self.key_at(pronoun.place - 1)).verb in words("verbs of taking up"):  # "If another van occupies it"
            doers = {each.noun for each in self.mentions[-1:] if each.position == "other"}
            others = [each for each in others if each.noun not in doers] or others
        if pronoun.key == "it" and self.words[pronoun.place - 1].role.startswith("FINITE"):  # "If someone opens it"
            things = [each for each in others if each.main and each.person is False and not each.indefinite]
            things = [each for each in things if each.noun not in words("systems")]
            others = [each for each in others if not (things and each.acts and each.noun in words("systems"))]
        if pronoun.key == "it" and self.key_at(pronoun.place + 2) in ("on", "off", "idle", "armed"):
            others = [each for each in others if each.noun not in words("records")] or others
        if self.key_at(pronoun.place - 2) == "to":  # "A chance to decline it"
            others = [each for each in others if each.noun not in words("nouns with an infinitive")] or others
        owned = self.key_at(pronoun.place + 1) if pronoun.key == "their" else ""
        if pronoun.key == "its":  # "The rug's length" has no weight.
            others = [each for each in others if not owns_nothing(each)] or others
        of_person = any(owned in words(each) for each in ("people", "what only people have", "consents"))
        fitting = [each for each in others if fits(person, each)]
        things = [each for each in fitting if each.noun not in words("people or things")]
        if person == "it" and any(each.position != "made" for each in things):  # "If the agent signs a form, file it."
            fitting = things
        if person in ("he", "she"):
            same, other = ("men", "women") if person == "he" else ("women", "men")
            named = [each for each in fitting if each.noun in words(same) and type(each.term) is not Variable]
            fitting = named or [each for each in fitting if each.noun not in words(other)] or fitting
        if person == "they" and any(each.person for each in fitting):  # "Child Benefit" is a name, but nobody's.
            fitting = [each for each in fitting if not names_a_thing(each)]
        if pronoun.key == "they" and fitting[1:]:
            fitting = of_the_sort(fitting, is_said_of_a_person(self.words[pronoun.place + 1 :]))
        if of_person:
            fitting = [each for each in fitting if each.person is not False] or fitting
        self.doubt(not fitting and (not self.recent) and bool(others) and is_a_stretch(person, others))
        # Whether a noun names a person is only a guess.
        fitting = fitting or [each for each in others if each.noun not in words("people")]
        fitting = fitting or [each for each in others if each.noun and not self.recent]
        fitting = list({each.term: each for each in reversed(fitting)}.values())[::-1]
        if not fitting:
            earlier = self._from_before(person)
            if earlier is None:
                raise Unclear(
                    f'I cannot tell what "{pronoun.text}" refers to.', "Name the thing or the person.", pronoun
                )
            if earlier.shown:
                self.usage.setdefault(str(earlier.term), re.sub("^(an?|any|some) ", "the ", earlier.shown))
            return earlier
        if others := [each for each in fitting if not self._is_valued(each)]:
            fitting = others[-1:] if len(others) < len(fitting) else fitting
        if self.key_at(pronoun.place - 2) == "(":  # "The society (if it is registered)"
            fitting = fitting[-1:]
        pool = sorted(fitting, key=lambda each: salience(person, each))
        if pronoun.key == "them":
            pool.sort(key=lambda each: not each.plural)
        best = [each for each in pool if each.plural == pool[0].plural or pronoun.key != "them"]
        best = [each for each in best if salience(person, each) == salience(person, pool[0])]
        if person == "they" and best[0].person is False:  # "Questions from your doctor, when they …"
            best += [each for each in pool if each.position == "from" and not each.plural]
        self.doubt(self._is_doubtful(pronoun, best[0], pool))
        is_on_it = self.key_at(pronoun.place - 1) == "on"  # "A refund on the ticket if days are left on it"
        if (
            best[0].indefinite and (type(best[0].term) is str or is_on_it) and best[0].main
        ):  # "Tax on the interest, if it is …"
            best += [m for m in pool if m.main and m.position in ("on", "in") and not m.indefinite and m not in best]
        if person == "it" and pronoun.role == "PRONOUN" and best[0].position == "subject" and not best[0].main:
            best += self._held_by_the_subject(pool)
        if of_container:
            places = ("in", "into", "on", "onto", "out of", "to")
            best += [m for m in pool if m.main and m.position in places and m.person is False and m not in best]
        self._pronouns[person] = best[self.choose(len(best), pronoun) if len(best) > 1 else 0]
        return self._pronouns[person]

    def _held_by_the_subject(self, pool: Sequence[Mention]) -> list[Mention]:
        """In "if the box contains a vase, wrap it" the vase is as likely as the box. A dent or a label is not."""
        is_inside = any(entry(each.key).verb in ("contain", "include") for each in self.words)
        is_inside = is_inside and not any(each.key in (*words("verbs of vetting"), "label") for each in self.words)
        held = (each for each in pool if each.position == "had" and not (each.main or each.plural))
        is_concluding = any(each.role == "THEN" for each in self.words) and not self.repeating
        return [each for each in held if is_inside and is_concluding and each.noun not in words("flaws")]

    def _is_a_deed(self, mention: Mention) -> bool:
        """The "cleaning" of "start cleaning"."""
        if mention.position != "object" or not str(mention.term).endswith("ing"):
            return False
        return any(one.key in ("start", "begin") and two.key == mention.term for one, two in pairwise(self.words))

    def _from_before(self, person: str) -> Mention | None:
        """Whom an earlier sentence named. "It" is no Tom, "she" is no husband, and "they" are not one of two."""
        found = [each for each in (*self.advised, *self.recent) if fits(person, each) and each.position != "valued"]
        named = {each.term for each in found if is_named(each)}
        if person == "it":
            found = [each for each in found if each.term not in named] or found
        elif person == "they":
            if found and not found[0].plural and (len(named) > 1 or found[0].has_several):
                return None
        else:
            same, other = ("men", "women") if person == "he" else ("women", "men")
            found = [each for each in found if (each.noun or each.term) not in words(other)] or found
            if found and found[0].term not in words(same):
                found = [each for each in found[:2] if each.noun in words(same)] or found
        return next(iter(found or self.recent), None)

    def _is_doubtful(self, pronoun: Word, chosen: Mention, pool: Sequence[Mention]) -> bool:
        if pronoun.place == 1 and chosen.main and self.recent and chosen.term not in (m.term for m in self.recent):
            return True  # "If they agree, …" may go back to the last sentence.
        if pronoun.place == 1 and pronoun.key == "it" and self._is_valued(chosen):
            return True  # A value hardly depends on itself.
        if pronoun.place == 1 and pronoun.key == "they" and not chosen.plural:
            is_one_thing = chosen.person is False and type(chosen.term) is not Variable
            if is_one_thing or chosen.position == "to":
                return True
        if any(each.role in ("REPORTING", "ASKED") for each in self.words[: pronoun.place]):
            return not chosen.main  # What was reported may have named a likelier one.
        is_command = chosen.main and not any(each.main and each.position == "subject" for each in self.mentions)
        is_far = pronoun.key in ("it", "its") and len(self.words) > _FAR and not is_command
        if is_far and chosen.position != "subject":
            subjects = (each for each in pool if each.position == "subject" and each.person is False and each.noun)
            if any(not (each.plural or is_among(each.noun, "quantities")) for each in subjects):
                return True  # "The alarm should call the fire station if it goes off and nobody answers."
        # "You get a grant if you own the house and it floods."
        goes_on = chosen.indefinite and self.key_at(pronoun.place - 1) == "and"
        if (is_far or goes_on) and chosen.main and self._has_a_nearer(pool):
            return True  # "Start the fan if the room is warm or more than 3 people are in it."
        if pronoun.place == 1 and pronoun.key == "it" and chosen.plural:
            return True  # "If it is a listed building, other rules apply."
        is_in_a_phrase = chosen.position in ("in", "at", "for") and type(chosen.term) is not Variable
        if pronoun.key == "it" and is_in_a_phrase and len(self.words) > _FAR:
            return True  # "If you work in your home and are paid for it"
        has_a_main = any(each.main and each.person is False and not each.indefinite for each in pool)
        if pronoun.role == "PRONOUN" and has_a_main and self._is_from_an_opening(chosen, pronoun):
            return True  # "If the oven is off, put a note on the cake if it is raw."
        if chosen.main and self._goes_on_with_an_object(pronoun, pool):
            return True  # "Repay the grant if you sell the van or take it abroad."
        is_several = _PERSONS.get(pronoun.key, pronoun.key) == "they" and not chosen.plural
        if is_several and type(chosen.term) is not Variable and self._has_counted_before(pronoun.place):
            return True  # "The planner merges two trips if they overlap."
        if pronoun.key == "it" and self.advised and not chosen.main and self._is_acted_on(pronoun):
            is_measured = is_among(chosen.noun, "quantities") and not is_among(chosen.noun, "settings")
            if (is_measured or chosen.noun in words("surroundings")) and chosen.term != self.advised[0].term:
                return True  # "Accept the essay. If the word count is over 300, do not accept it."
        if (
            pronoun.key == "it"
            and chosen.acts
            and type(chosen.term) is Variable
            and self._acts_on_a_thing_of_mine(pool)
        ):
            return True  # "A socket should never turn off my computer while it is in use."
        is_listed = any(each.main and each.position == "object" and not each.plural for each in self.mentions)
        if (
            pronoun.key in ("they", "them")
            and chosen.main
            and chosen.position == "object"
            and chosen.plural
            and is_listed
        ):
            return True  # "Lock the door and windows if they are shut."
        if pronoun.key == "them" and not chosen.plural and chosen.person is False and chosen.indefinite:
            return True
        if pronoun.key == "them" and not chosen.plural and self.key_at(pronoun.place - 1).endswith("ing"):
            return any(
                each.plural and each.main for each in self.mentions
            )  # "Show the items with a way of adding them."
        if pronoun.key == "their" and not chosen.plural and type(chosen.term) is not Variable:
            is_a_thing = chosen.person is False and chosen.noun not in words("organisations")
            return is_a_thing or any(each.plural and each.main for each in pool)
        if pronoun.key == "it" and chosen.position == "due to" and not chosen.main:
            return True
        if pronoun.key == "them" and chosen.plural and type(chosen.term) is not Variable:
            return any(type(each.term) is Variable and each.person for each in pool)
        if pronoun.key in ("they", "their") and not chosen.person and chosen.noun and chosen.position != "subject":
            return any(each.person and each.position == "subject" and not each.plural for each in pool)
        return _PERSONS.get(pronoun.key, pronoun.key) == "it" and chosen.plural and not chosen.main

    @staticmethod
    def _acts_on_a_thing_of_mine(pool: Sequence[Mention]) -> bool:
        objects = (each for each in pool if each.main and each.position == "object" and not each.plural)
        return any(ME in subterms([each.term]) for each in objects)

    def _has_a_nearer(self, pool: Sequence[Mention]) -> bool:
        """Whether a condition has named a particular thing that could be meant."""
        things = (each for each in pool if not (each.main or each.indefinite or each.plural) and each.noun)
        return any(
            each.position in ("subject", "object", "with") and not is_among(each.noun, "quantities") for each in things
        )

    def _goes_on_with_an_object(self, pronoun: Word, pool: Sequence[Mention]) -> bool:
        last = self.mentions[-1]
        is_parallel = pronoun.role == "PRONOUN" and self.key_at(pronoun.place - 2) in ("and", "or")
        is_later = pronoun.key == "it" and any(each.role == "LINK" for each in self.words[: pronoun.place][-5:-1])
        is_later = is_later and not last.indefinite  # "… if you sell your taxi or stop using it"
        return (is_parallel or is_later) and last in pool and last.position == "object" and not last.main

    def _is_from_an_opening(self, chosen: Mention, pronoun: Word) -> bool:
        """Whether an "it" of a closing condition goes back past the main clause."""
        is_earlier = not chosen.main and any(each.main for each in self.mentions[self.mentions.index(chosen) :])
        return is_earlier and type(chosen.term) is not Variable and self.words[pronoun.place - 1].role == "CONNECTIVE"

    def _has_counted_before(self, place: int) -> bool:
        return any((one.role, two.role) == ("COUNT", "NOUNS") for one, two in pairwise(self.words[:place]))

    def _is_acted_on(self, pronoun: Word) -> bool:
        """Whether the verb before the pronoun is one that decides or switches, as verbs with an opposite do."""
        verb = self.key_at(pronoun.place - 1)
        return any(verb in pair for pair in pairs("opposites"))

    def earlier_subject(self, pronoun: Word, acts: bool) -> Mention | None:
        """The subject of an earlier condition, where a pronoun as subject goes on about it."""
        person = _PERSONS.get(pronoun.key, pronoun.key)
        doers = (each for each in self.mentions[: self.repeated] if each.acts and each.main and fits(person, each))
        if acts and (doer := next(doers, None)):  # "The till shall show A; otherwise it shall show B."
            return doer
        found = next((each for each in self.mentions if each.position == "subject" and not each.main), None)
        if found is None or not fits(person, found):
            return None
        # "Start the pump if the level is low, and stop it if it is high."
        is_level = any(is_among(found.noun, each) for each in ("quantities", "settings"))
        if self.repeating and person == "it" and self.key_at(pronoun.place - 1) in ("if", "when"):
            objects = [each for each in self.mentions if each.main and each.position == "object"]
            is_instead = any(each.role == "OTHERWISE" for each in self.words[: pronoun.place])
            has_object = any(not (each.indefinite and is_instead) for each in objects)
            return found if is_level or not has_object or self._has_no_main_clause_yet(pronoun) else None
        if person == "it" and self._undoes_a_state(pronoun):
            return found
        if not acts or any(each.main for each in self.mentions):
            return None
        rivals = [each for each in self.mentions if each.term != found.term and each.indefinite and fits(person, each)]
        if person == "it" and found.noun in words("organisations"):
            return found
        if person == "it" and rivals and type(found.term) is not Variable:  # "If the craft gets a command, it must …"
            return found if self.choose(2, pronoun) == 0 else None
        return found if person == "they" and found.person and not any(each.person for each in rivals) else None

    def _has_no_main_clause_yet(self, pronoun: Word) -> bool:
        """In "…, and if it is full, …" and "…, the post if it is small" only the first condition is a model."""
        earlier = takewhile(lambda each: each.role != "CONNECTIVE", reversed(self.words[: pronoun.place - 1]))
        since = list(takewhile(lambda each: each.role not in ("LINK", "COMMA", "TURN"), earlier))
        said = self.key_at(pronoun.place + 2)
        is_a_hitch = said.endswith("ing") or said in ("broken", "faulty", "defective", "busy", "unavailable")
        return not is_a_hitch and all(each.role in ("DETERMINER", "MODIFIER", "NOUN", ASIDE) for each in since)

    def _undoes_a_state(self, pronoun: Word) -> bool:
        """ "If the alarm is armed, wait until it is disarmed"."""
        state = re.fullmatch(r"(?:un|dis|de)(\w+)", self.key_at(pronoun.place + 2))
        verb = entry(self.key_at(pronoun.place + 1)).verb
        undone = {each for pair in pairs("opposites") if verb in pair for each in pair} - {verb}
        before = self.words[: pronoun.place]
        is_undone = any(each.role == "FINITE.S" and entry(each.key).verb in undone for each in before)
        return is_undone or (state is not None and any(each.key == state[1] for each in before))

    def earlier_object(self, pronoun: Word) -> Mention | None:
        """In "enable logging if …, but disable it if …" the two halves are about one thing."""
        found = [each for each in self.mentions if each.main and each.position == "object"]
        if self.mentions[self.repeated :]:  # Its own half has named something that it may be.
            found = [each for each in found if each.indefinite]
        guessed = (each for each in found if each.noun and each.noun not in words("people") and not each.plural)
        things = [*(each for each in found if fits("it", each)), *guessed]  # A "crusher" only looks like a person.
        return things[0] if things and self.repeating and pronoun.key == "it" else None

    def value_meant_by(self, pronoun: Word) -> Mention | None:
        """What the advice before gave a value, for "Otherwise it is $6"."""
        found = next((each for each in self.advised if each.position == "valued"), None)
        if found is None or self.key_at(pronoun.place + 1) not in ("is", "'s"):
            return None
        before, (said, *rest) = self.words[: pronoun.place], self.words[pronoun.place + 2 :] or [pronoun]
        opens = not before or before[-1].role in ("OTHERWISE", "MARKER", "THEN")
        is_a_figure = isinstance(said.value, Amount) and said.value.range.point is not None
        is_a_figure = is_a_figure and (is_a_price(said) or not self.mentions)
        is_a_word = bool(before) and not (self.mentions or rest or said.value or said.key in words("weather"))
        is_valued = is_a_figure or is_a_word or entry(said.key).verb in ("halve", "double", "reduce", "increase")
        return found if opens and is_valued else None

    def is_meant_by_it(self) -> bool:
        """Whether an earlier "it" or "its" of the sentence named something."""
        return "it" in self._pronouns

    def owner(self, pronoun: Word, subject: Term | None, apart_from: Container[Term] = ()) -> Term:
        """In a conclusion, a relative clause or an object, "its" is first of all the subject's."""
        person = _PERSONS.get(pronoun.key, pronoun.key)
        own = [each for each in self.mentions if each.term == subject]
        own = [each for each in own if each.noun not in words("people") or each.noun in ("baby", "infant")]
        is_rated = not {"capacity", "rating", "rated"}.isdisjoint(self.key_at(pronoun.place + n) for n in (1, 2))
        if own and person == "it" and own[0].noun in words("loads") and not own[0].main and is_rated:
            own, apart_from = [], [own[0].term]  # "If the load exceeds its capacity"
        if not own or person != "it" or owns_nothing(own[0]):
            found = self.antecedent(pronoun, apart_from)
            is_other = own and own[0].person and own[0].main and found.person and found.term != subject
            self.doubt(is_other and not found.main)  # "If a guest leaves, the host gets it on their phone."
            return found.term
        rivals = [
            each for each in self.mentions if each is self.mentions[-1] or (each.main and own[-1].main and each.noun)
        ]
        rivals = [
            each for each in rivals if each.term != subject and each.position.split()[0] in ("object", "made", "to")
        ]
        # "If a file is infected, the system shall notify its owner."
        rivals += [m for m in self.mentions if own[-1].main and not m.main and m.indefinite and m.position == "subject"]
        self.doubt(any(fits(person, each) and each.term != subject for each in rivals))
        return own[0].term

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


_FAR = 16
"""In a sentence of more words, a subject is as likely to be meant as an object."""
_PERSONS = {
    **dict.fromkeys(("its", "this", "that"), "it"),
    **dict.fromkeys(("them", "their", "these", "those"), "they"),
    **dict.fromkeys(("him", "his"), "he"),
    "her": "she",
}
