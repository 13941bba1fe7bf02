"""Which of the things that a sentence has named a pronoun points to."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise, takewhile

from ...kb.logic.rules import Term, Variable
from ..lexicon.amounts import Amount
from ..lexicon.entries import entry, is_among, pairs, words
from ..lexicon.tokens import Word
from ..parse.costs import is_a_price
from ..parse.parser import ASIDE
from .doubts import Unclear
from .mentions import (
    PERSON_OF,
    Mention,
    fits,
    is_a_stretch,
    is_a_time,
    is_named,
    is_said_of_a_person,
    is_valued,
    may_be_it,
    names_a_thing,
    of_the_sort,
    owns_nothing,
    salience,
)
from .pronoun_doubts import is_doubtful
from .scope import Scope


def antecedent(scope: Scope, pronoun: Word, apart_from: Container[Term] = (), of_container: bool = False) -> Mention:
    """The one indefinite that could be meant, and else the main verb's object, or its subject if it has none."""
    person = PERSON_OF.get(pronoun.key, pronoun.key)
    earlier = scope.pronouns.get(person)
    if earlier and pronoun.key == "their" and scope.key_at(pronoun.place + 1) in words("people"):
        earlier = earlier if earlier.person is not False else None  # "Report them to their employer"
    if earlier and earlier.term not in apart_from and not is_valued(earlier):
        return earlier
    others = [each for each in scope.mentions if each.term not in apart_from and each.position != "as"]
    others = [each for each in others if not is_a_time(each)] or others
    if scope.mentions[1:] and _is_beside(scope, scope.mentions[-1], pronoun):  # "The box has a lid on it."
        others = [each for each in others if each is not scope.mentions[-1]] or scope.mentions[:-1]
    others = [each for each in others if not _is_a_deed(scope, each)] or others
    if pronoun.key == "it" and entry(scope.key_at(pronoun.place + 1)).verb in ("detect", "sense", "notice"):
        others = [each for each in others if each.acts] or others
    if entry(scope.key_at(pronoun.place - 1)).verb in words("verbs of taking up"):  # "If another van occupies it"
        doers = {each.noun for each in scope.mentions[-1:] if each.position == "other"}
        others = [each for each in others if each.noun not in doers] or others
    if pronoun.key == "it" and scope.words[pronoun.place - 1].role.startswith("FINITE"):  # "If someone opens it"
        things = [each for each in others if each.main and each.person is False and not each.indefinite]
        things = [each for each in things if each.noun not in words("systems")]
        others = [each for each in others if not (things and each.acts and each.noun in words("systems"))]
    if pronoun.key == "it" and scope.key_at(pronoun.place + 2) in ("on", "off", "idle", "armed"):
        others = [each for each in others if each.noun not in words("records")] or others
    if scope.key_at(pronoun.place - 2) == "to":  # "A chance to decline it"
        others = [each for each in others if each.noun not in words("nouns with an infinitive")] or others
    owned = scope.key_at(pronoun.place + 1) if pronoun.key == "their" else ""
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
        fitting = of_the_sort(fitting, is_said_of_a_person(scope.words[pronoun.place + 1 :]))
    if of_person:
        fitting = [each for each in fitting if each.person is not False] or fitting
    scope.doubt(not fitting and (not scope.recent) and bool(others) and is_a_stretch(person, others))
    # Whether a noun names a person is only a guess.
    fitting = fitting or [each for each in others if each.noun not in words("people")]
    fitting = fitting or [each for each in others if each.noun and not scope.recent]
    fitting = list({each.term: each for each in reversed(fitting)}.values())[::-1]
    if not fitting:
        earlier = _from_before(scope, person)
        if earlier is None:
            raise Unclear(f'I cannot tell what "{pronoun.text}" refers to.', "Name the thing or the person.", pronoun)
        if earlier.shown:
            scope.usage.setdefault(str(earlier.term), re.sub("^(an?|any|some) ", "the ", earlier.shown))
        return earlier
    if others := [each for each in fitting if not is_valued(each)]:
        fitting = others[-1:] if len(others) < len(fitting) else fitting
    if scope.key_at(pronoun.place - 2) == "(":  # "The society (if it is registered)"
        fitting = fitting[-1:]
    pool = sorted(fitting, key=lambda each: salience(person, each))
    if pronoun.key == "them":
        pool.sort(key=lambda each: not each.plural)
    if pronoun.key == "their" and not pool[0].plural and type(pool[0].term) is not Variable:
        # "If the guests arrive, the host should take their coats."
        pool = [m for m in pool if m.plural and m.person and m.position == "subject" and not m.main] or pool
    best = [each for each in pool if each.plural == pool[0].plural or pronoun.key != "them"]
    best = [each for each in best if salience(person, each) == salience(person, pool[0])]
    if person == "they" and best[0].person is False:  # "Questions from your doctor, when they …"
        best += [each for each in pool if each.position == "from" and not each.plural]
    if (
        person == "it"
        and best[0].main
        and best[0].indefinite
        and _is_yet_to_be(best[0], scope.key_at(pronoun.place + 2))
    ):
        # In "send a reminder about the bill if it is late" there is no reminder yet.
        best = [m for m in pool if m.main and m.position in ("about", "for") and not m.indefinite][:1] or best
    last = scope.mentions[-1]
    if person == "it" and last in pool and last.position == "had" and scope.key_at(pronoun.place - 1) == "but":
        has_lapsed = scope.key_at(pronoun.place + 2) in ("expired", "invalid", "lapsed")
        best = [last] if has_lapsed and last.noun in words("credentials") else best
    scope.doubt(is_doubtful(scope, pronoun, best[0], pool))
    is_on_it = scope.key_at(pronoun.place - 1) == "on"  # "A refund on the ticket if days are left on it"
    if (
        best[0].indefinite and (type(best[0].term) is str or is_on_it) and best[0].main
    ):  # "Tax on the interest, if it is …"
        best += [m for m in pool if m.main and m.position in ("on", "in") and not m.indefinite and m not in best]
    if person == "it" and pronoun.role == "PRONOUN" and best[0].position == "subject" and not best[0].main:
        best += _held_by_the_subject(scope, pool)
    if of_container:
        places = ("in", "into", "on", "onto", "out of", "to")
        best += [m for m in pool if m.main and m.position in places and m.person is False and m not in best]
    scope.pronouns[person] = best[scope.choose(len(best), pronoun) if len(best) > 1 else 0]
    return scope.pronouns[person]


def _is_yet_to_be(mention: Mention, state: str) -> bool:
    is_a_history = state in words("flawed") or state in ("late", "due", "unused", "unopened", "cancelled", "delayed")
    return (
        is_a_history and mention.position in ("made", "object") and mention.noun in words("things sent about another")
    )


def _held_by_the_subject(scope: Scope, pool: Sequence[Mention]) -> list[Mention]:
    """In "if the box contains a vase, wrap it" the vase is as likely as the box. A dent or a label is not."""
    is_inside = any(entry(each.key).verb in ("contain", "include") for each in scope.words)
    is_inside = is_inside and not any(each.key in (*words("verbs of vetting"), "label") for each in scope.words)
    held = (each for each in pool if each.position == "had" and not (each.main or each.plural))
    is_concluding = any(each.role == "THEN" for each in scope.words) and not scope.repeating
    return [each for each in held if is_inside and is_concluding and each.noun not in words("flaws")]


def _is_a_deed(scope: Scope, mention: Mention) -> bool:
    """The "cleaning" of "start cleaning"."""
    if mention.position != "object" or not str(mention.term).endswith("ing"):
        return False
    return any(one.key in ("start", "begin") and two.key == mention.term for one, two in pairwise(scope.words))


def _from_before(scope: Scope, person: str) -> Mention | None:
    """Whom an earlier sentence named. "It" is no Tom, "she" is no husband, and "they" are not one of two."""
    found = [each for each in (*scope.advised, *scope.recent) if fits(person, each) and each.position != "valued"]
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
    return next(iter(found or scope.recent), None)


def earlier_subject(scope: Scope, pronoun: Word, acts: bool) -> Mention | None:
    """The subject of an earlier condition, where a pronoun as subject goes on about it."""
    person = PERSON_OF.get(pronoun.key, pronoun.key)
    doers = (each for each in scope.mentions[: scope.repeated] if each.acts and each.main and fits(person, each))
    if acts and (doer := next(doers, None)):  # "The till shall show A; otherwise it shall show B."
        return doer
    found = next((each for each in scope.mentions if each.position == "subject" and not each.main), None)
    if found is None or not fits(person, found):
        return None
    # "Start the pump if the level is low, and stop it if it is high."
    is_level = any(is_among(found.noun, each) for each in ("quantities", "settings"))
    if scope.repeating and person == "it" and scope.key_at(pronoun.place - 1) in ("if", "when"):
        objects = [each for each in scope.mentions if each.main and each.position == "object"]
        is_instead = any(each.role == "OTHERWISE" for each in scope.words[: pronoun.place])
        has_object = any(not (each.indefinite and is_instead) for each in objects)
        return found if is_level or not has_object or _has_no_main_clause_yet(scope, pronoun) else None
    if person == "it" and _undoes_a_state(scope, pronoun):
        return found
    if not acts or any(each.main for each in scope.mentions):
        return None
    rivals = [each for each in scope.mentions if each.term != found.term and each.indefinite and fits(person, each)]
    if person == "it" and found.noun in words("organisations"):
        return found
    if person == "it" and rivals and type(found.term) is not Variable:  # "If the craft gets a command, it must …"
        return found if scope.choose(2, pronoun) == 0 else None
    return found if person == "they" and found.person and not any(each.person for each in rivals) else None


def _has_no_main_clause_yet(scope: Scope, pronoun: Word) -> bool:
    """In "…, and if it is full, …" and "…, the post if it is small" only the first condition is a model."""
    earlier = takewhile(lambda each: each.role != "CONNECTIVE", reversed(scope.words[: pronoun.place - 1]))
    since = list(takewhile(lambda each: each.role not in ("LINK", "COMMA", "TURN"), earlier))
    said = scope.key_at(pronoun.place + 2)
    is_a_hitch = said.endswith("ing") or said in ("broken", "faulty", "defective", "busy", "unavailable")
    return not is_a_hitch and all(each.role in ("DETERMINER", "MODIFIER", "NOUN", ASIDE) for each in since)


def _undoes_a_state(scope: Scope, pronoun: Word) -> bool:
    """ "If the alarm is armed, wait until it is disarmed"."""
    state = re.fullmatch(r"(?:un|dis|de)(\w+)", scope.key_at(pronoun.place + 2))
    verb = entry(scope.key_at(pronoun.place + 1)).verb
    undone = {each for pair in pairs("opposites") if verb in pair for each in pair} - {verb}
    before = scope.words[: pronoun.place]
    is_undone = any(each.role == "FINITE.S" and entry(each.key).verb in undone for each in before)
    return is_undone or (state is not None and any(each.key == state[1] for each in before))


def earlier_object(scope: Scope, pronoun: Word) -> Mention | None:
    """In "enable logging if …, but disable it if …" the two halves are about one thing."""
    found = [each for each in scope.mentions if each.main and each.position == "object"]
    if scope.mentions[scope.repeated :]:  # Its own half has named something that it may be.
        found = [each for each in found if each.indefinite]
    guessed = (each for each in found if each.noun and each.noun not in words("people") and not each.plural)
    guessed = () if any(fits("it", each) and each.noun for each in scope.mentions) else guessed
    things = [*(each for each in found if fits("it", each)), *guessed]  # A "crusher" only looks like a person.
    return things[0] if things and scope.repeating and pronoun.key == "it" else None


def value_meant_by(scope: Scope, pronoun: Word) -> Mention | None:
    """What the advice before gave a value, for "Otherwise it is $6"."""
    found = next((each for each in scope.advised if each.position == "valued"), None)
    if found is None or scope.key_at(pronoun.place + 1) not in ("is", "'s"):
        return None
    before, (said, *rest) = scope.words[: pronoun.place], scope.words[pronoun.place + 2 :] or [pronoun]
    opens = not before or before[-1].role in ("OTHERWISE", "MARKER", "THEN")
    is_a_figure = isinstance(said.value, Amount) and said.value.range.point is not None
    is_a_figure = is_a_figure and (is_a_price(said) or not scope.mentions)
    is_a_word = bool(before) and not (scope.mentions or rest or said.value or said.key in words("weather"))
    is_valued = is_a_figure or is_a_word or entry(said.key).verb in ("halve", "double", "reduce", "increase")
    return found if opens and is_valued else None


def owner_meant_by(scope: Scope, pronoun: Word, subject: Term | None, apart_from: Container[Term] = ()) -> Term:
    """In a conclusion, a relative clause or an object, "its" is first of all the subject's."""
    person = PERSON_OF.get(pronoun.key, pronoun.key)
    own = [each for each in scope.mentions if each.term == subject]
    own = [each for each in own if each.noun not in words("people") or may_be_it(each)]
    is_rated = not {"capacity", "rating", "rated"}.isdisjoint(scope.key_at(pronoun.place + n) for n in (1, 2))
    if own and person == "it" and own[0].noun in words("loads") and not own[0].main and is_rated:
        own, apart_from = [], [own[0].term]  # "If the load exceeds its capacity"
    if not own or person != "it" or owns_nothing(own[0]):
        found = antecedent(scope, pronoun, apart_from)
        is_other = own and own[0].person and own[0].main and found.person and found.term != subject
        scope.doubt(is_other and not found.main)  # "If a guest leaves, the host gets it on their phone."
        return found.term
    rivals = [
        each for each in scope.mentions if each is scope.mentions[-1] or (each.main and own[-1].main and each.noun)
    ]
    rivals = [each for each in rivals if each.term != subject and each.position.split()[0] in ("object", "made", "to")]
    # "If a file is infected, the system shall notify its owner."
    rivals += [m for m in scope.mentions if own[-1].main and not m.main and m.indefinite and m.position == "subject"]
    scope.doubt(any(fits(person, each) and each.term != subject for each in rivals))
    return own[0].term


def _is_beside(scope: Scope, mention: Mention, pronoun: Word) -> bool:
    """In "get a loan for it" and "put a lid on it" the pronoun is not the verb's own object."""
    follows = scope.key_at(pronoun.place - 1) in words("prepositions") and pronoun.role == "PRONOUN"
    is_adjacent = entry(scope.key_at(pronoun.place - 2)).singular == mention.noun
    return follows and is_adjacent and mention.position in ("object", "made", "had", "with")
