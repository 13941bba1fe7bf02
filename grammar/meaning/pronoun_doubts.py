"""Where the thing that a pronoun was taken for has a rival that is about as likely."""

from collections.abc import Sequence

from ...kb.logic.predicates import ME
from ...kb.logic.rules import Variable, subterms
from ..lexicon.entries import is_among, pairs, words
from ..lexicon.tokens import Word
from .mentions import (
    PERSON_OF,
    Mention,
    is_valued,
)
from .scope import Scope

_NEAR = 11
"""In a sentence of more words, people lose sight of what else "it" could be."""
_FAR = 16
"""In a sentence of more words, a subject is as likely to be meant as an object."""


def is_doubtful(scope: Scope, pronoun: Word, chosen: Mention, pool: Sequence[Mention]) -> bool:
    if pronoun.place == 1 and chosen.main and scope.recent and chosen.term not in (m.term for m in scope.recent):
        return True  # "If they agree, …" may go back to the last sentence.
    if pronoun.place == 1 and pronoun.key == "it" and is_valued(chosen):
        return True  # A value hardly depends on itscope.
    if pronoun.place == 1 and pronoun.key == "they" and not chosen.plural:
        is_one_thing = chosen.person is False and type(chosen.term) is not Variable
        if is_one_thing or chosen.position == "to":
            return True
    if pronoun.key in ("it", "them") and len(scope.words) > _NEAR and _has_a_rival(scope, pronoun, chosen, pool):
        return True
    if pronoun.key == "its" and chosen.main and chosen.position == "had" and len(scope.words) > _NEAR:
        return any(not each.main for each in pool)  # "You need a permit if you extend the shop or change its use."
    if any(each.role in ("REPORTING", "ASKED") for each in scope.words[: pronoun.place]):
        return not chosen.main  # What was reported may have named a likelier one.
    is_command = chosen.main and not any(each.main and each.position == "subject" for each in scope.mentions)
    is_far = pronoun.key in ("it", "its") and len(scope.words) > _FAR and not is_command
    if is_far and chosen.position != "subject":
        subjects = (each for each in pool if each.position == "subject" and each.person is False and each.noun)
        if any(not (each.plural or is_among(each.noun, "quantities")) for each in subjects):
            return True  # "The alarm should call the fire station if it goes off and nobody answers."
    # "You get a grant if you own the house and it floods."
    goes_on = chosen.indefinite and scope.key_at(pronoun.place - 1) == "and"
    if (is_far or goes_on) and chosen.main and _has_a_nearer(scope, pool):
        return True  # "Start the fan if the room is warm or more than 3 people are in it."
    if pronoun.place == 1 and pronoun.key == "it" and chosen.plural:
        return True  # "If it is a listed building, other rules apply."
    is_in_a_phrase = chosen.position in ("in", "at", "for") and type(chosen.term) is not Variable
    if pronoun.key == "it" and is_in_a_phrase and len(scope.words) > _FAR:
        return True  # "If you work in your home and are paid for it"
    has_a_main = any(each.main and each.person is False and not each.indefinite for each in pool)
    if pronoun.role == "PRONOUN" and has_a_main and _is_from_an_opening(scope, chosen, pronoun):
        return True  # "If the oven is off, put a note on the cake if it is raw."
    if chosen.main and _goes_on_with_an_object(scope, pronoun, pool):
        return True  # "Repay the grant if you sell the van or take it abroad."
    is_several = PERSON_OF.get(pronoun.key, pronoun.key) == "they" and not chosen.plural
    if is_several and type(chosen.term) is not Variable and scope.has_counted_before(pronoun.place):
        return True  # "The planner merges two trips if they overlap."
    if pronoun.key == "it" and scope.advised and not chosen.main and _is_acted_on(scope, pronoun):
        is_measured = is_among(chosen.noun, "quantities") and not is_among(chosen.noun, "settings")
        if (is_measured or chosen.noun in words("surroundings")) and chosen.term != scope.advised[0].term:
            return True  # "Accept the essay. If the word count is over 300, do not accept it."
    if pronoun.key == "it" and chosen.acts and type(chosen.term) is Variable and _acts_on_a_thing_of_mine(pool):
        return True  # "A socket should never turn off my computer while it is in use."
    is_listed = any(each.main and each.position == "object" and not each.plural for each in scope.mentions)
    if pronoun.key in ("they", "them") and chosen.main and chosen.position == "object" and chosen.plural and is_listed:
        return True  # "Lock the door and windows if they are shut."
    if pronoun.key == "them" and not chosen.plural and chosen.person is False and chosen.indefinite:
        return True
    if pronoun.key == "them" and not chosen.plural and scope.key_at(pronoun.place - 1).endswith("ing"):
        return any(each.plural and each.main for each in scope.mentions)  # "Show the items with a way of adding them."
    if pronoun.key == "their" and not chosen.plural and type(chosen.term) is not Variable:
        is_a_thing = chosen.person is False and chosen.noun not in words("organisations")
        return is_a_thing or any(each.plural and each.main for each in pool)
    if pronoun.key == "it" and chosen.position == "due to" and not chosen.main:
        return True
    if pronoun.key == "them" and chosen.plural and type(chosen.term) is not Variable:
        return any(type(each.term) is Variable and each.person for each in pool)
    if pronoun.key in ("they", "their") and not chosen.person and chosen.noun and chosen.position != "subject":
        return any(each.person and each.position == "subject" and not each.plural for each in pool)
    return PERSON_OF.get(pronoun.key, pronoun.key) == "it" and chosen.plural and not chosen.main


def _has_a_rival(scope: Scope, pronoun: Word, chosen: Mention, pool: Sequence[Mention]) -> bool:
    """Whether another thing stands where the pronoun's would as well."""
    things = [each for each in pool if each.term != chosen.term and each.noun and each.plural == chosen.plural]
    things = [each for each in things if not each.person and not is_among(each.noun, "quantities")]
    rivals = {(each.position, each.main) for each in things}
    is_object = scope.words[pronoun.place - 1].role in ("BASE", "FINITE", "FINITE.S", "FINITE.BASE", "PREPOSITION")
    match chosen.position, chosen.main:
        case "object", True if scope.key_at(pronoun.place - 2) == "to" and not _is_in_a_condition(scope, pronoun):
            return not rivals.isdisjoint(
                {("subject", False), ("subject", True)}
            )  # "If the card expires, file a form to renew it."
        case "subject", False if is_object and chosen.indefinite:  # "If a cow loses a tag, replace it."
            return any(
                each.position == "object" and each.indefinite and not each.main and each.noun not in words("flaws")
                for each in things
            )
        case "object", False if pronoun.key == "them":  # "If the photos break the rules or nobody signed them"
            return ("subject", False) in rivals
        case "object" | "subject", True if not chosen.acts:  # "Give a job to a team if there is time for it."
            return any(each.main and each.indefinite and each.position in ("on", "to", "with") for each in things)
        case "to" | "with" | "for" | "on", _:  # "Appeal to the court if you object to the ruling and it stands."
            return any(each.position in ("to", "with", "for", "on") for each in things)
    return False


def _is_in_a_condition(scope: Scope, pronoun: Word) -> bool:
    marks = [each.role for each in scope.words[: pronoun.place] if each.role in ("CONNECTIVE", "THEN", "UNTIL")]
    return marks[-1:] not in ([], ["THEN"]) and scope.words[0].role != "CONNECTIVE"


def _acts_on_a_thing_of_mine(pool: Sequence[Mention]) -> bool:
    objects = (each for each in pool if each.main and each.position == "object" and not each.plural)
    return any(ME in subterms([each.term]) for each in objects)


def _has_a_nearer(scope: Scope, pool: Sequence[Mention]) -> bool:
    """Whether a condition has named a particular thing that could be meant."""
    things = (each for each in pool if not (each.main or each.indefinite or each.plural) and each.noun)
    return any(
        each.position in ("subject", "object", "with") and not is_among(each.noun, "quantities") for each in things
    )


def _goes_on_with_an_object(scope: Scope, pronoun: Word, pool: Sequence[Mention]) -> bool:
    last = scope.mentions[-1]
    is_parallel = pronoun.role == "PRONOUN" and scope.key_at(pronoun.place - 2) in ("and", "or")
    is_later = pronoun.key == "it" and any(each.role == "LINK" for each in scope.words[: pronoun.place][-5:-1])
    is_later = is_later and not last.indefinite  # "… if you sell your taxi or stop using it"
    return (is_parallel or is_later) and last in pool and last.position == "object" and not last.main


def _is_from_an_opening(scope: Scope, chosen: Mention, pronoun: Word) -> bool:
    """Whether an "it" of a closing condition goes back past the main clause."""
    is_earlier = not chosen.main and any(each.main for each in scope.mentions[scope.mentions.index(chosen) :])
    return is_earlier and type(chosen.term) is not Variable and scope.words[pronoun.place - 1].role == "CONNECTIVE"


def _is_acted_on(scope: Scope, pronoun: Word) -> bool:
    """Whether the verb before the pronoun is one that decides or switches, as verbs with an opposite do."""
    verb = scope.key_at(pronoun.place - 1)
    return any(verb in pair for pair in pairs("opposites"))
