"""Words that name no thing: the "it" of "it is raining", "today", "the time" and "there"."""

import re
from collections.abc import Sequence

from ...kb.logic.predicates import AMBIENT, SOMEONE, YOU
from ...kb.logic.rules import Variable
from ...kb.logic.units import CLOCK, DATE, MOMENT
from ..lexicon.amounts import Amount
from ..lexicon.entries import words
from ..lexicon.tokens import Word
from ..parse.syntax import Auxiliary, Joined, Noun, PartKind, Predicates, Verb, first, main_verb, opening
from .antecedents import value_meant_by
from .doubts import Unclear
from .mentions import Mention
from .modals import semi_modal
from .phrases import key_of, lemma_of, quantifier
from .scope import Scope, Use

EXPLETIVE = "there"

_CLOCKS = {"time": CLOCK, "time of day": CLOCK, "date": DATE, "day": DATE, "month": DATE, "weekday": DATE}
_TEMPERATURES = ("hot", "cold", "warm", "cool", "dark", "clear", "freeze")
_WEATHER_VERB = r"(rain|snow|hail|sleet|storm|thunder|drizzle|sprinkle)(ing|ed|s)?\b"


def present_scale(noun: Noun) -> str | None:
    """The term for now, if the noun is "today", "the time" or "today's date"."""
    if noun.role == "PRONOUN":
        return MOMENT if noun.head.key in ("today", "tonight") else None
    is_plain = not noun.determiner or noun.determiner.key == "the"
    if not is_plain or quantifier(noun) or (noun.owner and noun.owner.head.key != "today"):
        return None
    if noun.of and key_of(noun.of) == "week" and noun.head.key == "day":
        return DATE
    return None if noun.of and noun.of.determiner else _CLOCKS.get(key_of(noun).removeprefix("current "))


def empty_subject(scope: Scope, noun: Noun, predicates: Predicates) -> str | None:
    word, verb = noun.words[0], main_verb(predicates)
    if noun.role != "PRONOUN":
        is_weather = key_of(noun) == "weather" and not (noun.owner or noun.of or quantifier(noun))
        tells_time = verb.complement.kind is PartKind.TIME or verb.complement.key in ("after", "before")
        return AMBIENT if is_weather or (tells_time and present_scale(noun)) else None
    if word.key in ("there", "today", "tonight"):
        return EXPLETIVE if word.key == "there" else AMBIENT
    if word.key != "it":
        return None
    if value_meant_by(scope, word):
        return None
    if (
        semi_modal(verb)
        and not verb.complement.key.endswith("able")
        and (verb.word is None or verb.role == "PASSIVE")
        and not scope.mentions
    ):
        return YOU  # "It is OK to ring."
    node = opening(predicates)
    states = node.rest.items[1:] if type(node) is Auxiliary and isinstance(node.rest, Joined) else ()
    others = [each.key for each in (main_verb(state).complement for state in states) if each.role == "ADJECTIVE"]
    return AMBIENT if _is_ambient(scope, word, verb, [each.split()[-1] for each in others]) else None


def fits_a_container(predicates: Predicates) -> bool:
    """Whether what is said could be said as well of a box as of what is put in it."""
    verb = main_verb(predicates)
    return (verb.word.key if verb.word else _topic(verb)) in (*words("states of containers"), *_TEMPERATURES)


def _is_ambient(scope: Scope, it: Word, verb: Verb, others: Sequence[str]) -> bool:
    """`others` are the qualities that are listed after the first."""
    topic, said, complement = _topic(verb), scope.text[it.start :], verb.complement
    things = [
        each
        for each in scope.mentions
        if each.noun not in words("people")
        and each.term != SOMEONE
        and each.position in ("subject", "object", "valued", "made", "for")
        and not scope.usage.get(str(each.term), "").startswith('"')
    ]
    general = topic not in words("only weather") and any(
        type(each.term) is Variable and each.position == "subject" and not (each.acts or each.person) for each in things
    )
    is_food = any(each.noun in words("food and drink") and not each.indefinite for each in things)
    liquids = (each for each in things if each.noun in words("liquids") and not each.indefinite)
    if re.fullmatch(r"it is cloudy(,.*)?", said) and it.place > 1 and any(liquids):
        return scope.choose(2, it) == 1
    if topic in (*_TEMPERATURES, "cloudy") and (is_food or scope.is_meant_by_it()) and not verb.parts[1:]:
        return False
    if lemma_of(verb) == "feel" and not all(map(_controls_the_climate, things)):
        return False
    if things and verb.role == "PERFECT" and topic in ("cool", "warm", "freeze", "dry"):
        return False
    is_since = complement.kind is PartKind.AMOUNT and any(first(each).key == "since" for each in verb.parts[1:2])
    if any(first(each).kind is PartKind.CONTENT and first(each).key == "that" for each in verb.parts[:2]):
        rest = scope.text[scope.words[min(first(verb.parts[-1]).own)].end + 1 :]
        raise Unclear('I cannot use "it is … that".', "", it, scope.text[: it.start] + rest)
    if complement.kind is PartKind.DURING or is_since or (_is_an_occasion(topic) and not (general or verb.word)):
        return True
    if complement.kind is PartKind.TIME:  # "It is Monday", but "book it if it is on Monday".
        return not (things and re.match(r"(on|at|in) (?!night|the )", complement.key))
    is_judged = complement.key in words("words of judging") and any(first(each).verb for each in verb.parts[1:])
    lacks_its_object = any((done := first(each).verb) and not main_verb(done).parts for each in verb.parts[1:])
    if things and lacks_its_object and complement.key in ("hard", "easy", "difficult", "simple"):
        return False  # "If it is hard to read"
    if is_judged or (complement.key in words("words of possibility") and (not things or verb.parts[1:])):
        return True
    if re.match(rf"(?i)it\S* ([\w']+ ){{0,3}}({_WEATHER_VERB}|(above|below) freezing)", said):
        return True
    if re.match(
        r"(?i)it\S* (is )?(not )?([\w ]+ (minutes?|hours?) )?(after|before|past) (?!the |its |their )[a-z]", said
    ):
        return True
    is_weather = topic in (*words("weather or things"), *words("weather"), "nice") or complement.kind is PartKind.AMOUNT
    if is_weather and re.match(r"(?i)it\S* (\S+ ){1,4}(outside|outdoors|out)\b", said):
        return True
    is_level = verb.parts and first(verb.parts[0]).kind is PartKind.AMOUNT and lemma_of(verb) in ("be", "get")
    is_moving = lemma_of(verb) in ("reach", "hit", *words("verbs of change"))
    is_level = is_level or (is_moving and any((each.noun or each.term) in words("climate controls") for each in things))
    in_degrees = is_level and re.match(r"(?i)[^,]{,30}?\d ?(°|deg)", said)
    is_placed = complement.kind is PartKind.AMOUNT and [first(each).key for each in verb.parts[1:]] == ["in"]
    if is_placed and isinstance(amount := complement.word and complement.word.value, Amount) and not amount.range.unit:
        return True  # "It is over 77 in the room."
    if is_level and things and all(map(_controls_the_climate, things)) and _could_be_the_air(verb):
        return True
    if (in_degrees and things and not general) or (topic in _TEMPERATURES and scope.has_container()):
        return scope.choose(2, it) == 0
    is_quality = complement.role == "ADJECTIVE" or topic in _TEMPERATURES
    of_weather = words("weather") | words("weather or things")
    if things and is_quality and not of_weather.issuperset(others):  # "It is warm and waterproof."
        return False
    if topic in words("weather") and not (general and is_quality):
        return topic not in ("off", "outside", "fall") or not (things or scope.recent)
    is_stuff = topic in ("late", "early") and all(each.indefinite and type(each.term) is str for each in things)
    if things and not is_stuff:  # "Serve tea if it is late."
        return False
    if all(each.person for each in scope.recent):
        is_timely = complement.key in ("after", "before")
        return topic in words("weather or things") or is_timely or complement.kind in (PartKind.AMOUNT, PartKind.OBJECT)
    return topic in words("weather or things") and scope.use is not Use.FACT


def _controls_the_climate(thing: Mention) -> bool:
    return (thing.noun or thing.term) in words("climate controls") and "water" not in str(thing.term)


def _could_be_the_air(verb: Verb) -> bool:
    """ "Above 74" and "below 60 degrees", but not "above 900 degrees" or "at level 3"."""
    levels = [each.word.value for each in map(first, verb.parts[:2]) if each.word and each.kind is PartKind.AMOUNT]
    if not (levels and isinstance(levels[0], Amount)) or first(verb.parts[-1]).key in ("of", "from"):
        return False
    allowed = levels[0].range
    is_plain = allowed.unit.startswith("deg") or not (allowed.unit or levels[0].dimension or allowed.point is not None)
    return is_plain and (-50 if allowed.unit else 15) <= max(allowed.thresholds, default=0) <= 130


def _topic(verb: Verb) -> str:
    """The word by which to tell "it is cold" from "it is urgent"."""
    if verb.word and verb.role == "PASSIVE":
        return verb.word.key
    if verb.word and not (verb.parts and lemma_of(verb) in ("get", "become", "turn", "feel")):
        rest = (first(each) for each in verb.parts)
        is_bare = all(each.kind is PartKind.TIME or each.key in ("outside", "outdoors") for each in rest)
        return lemma_of(verb) if is_bare else ""
    head = first(verb.parts[0])
    if head.kind is PartKind.OBJECT and head.nouns:
        return head.nouns.items[0].head.key
    return head.key.split()[-1] if head.kind is PartKind.WORD else ""


def _is_an_occasion(noun: str) -> bool:
    return noun in words("events") or noun in ("week", "month", "birthday", "anniversary")
