"""The roles that only certain words before it give a word, as "know" makes "that" open a clause."""

import re
from itertools import takewhile

from ..lexicon.entries import entry, is_among, is_base_verb, is_inflected, is_participle, is_person, pairs, words
from ..lexicon.tokens import Word
from .clause_bounds import dearer
from .role_table import LINKS, Costs, can_be, has_a_condition, is_small
from .surroundings import is_in_a_condition, is_one_list

_NOUN_STARTS = ("DETERMINER", "PRONOUN")
_ADDRESSING = ("ask", "stop", "tell", "threaten", *words("verbs of contacting"))


def with_governed(costs: Costs, word: Word, before: list[Word], after: list[Word]) -> Costs:
    """The roles that only certain verbs before a word give it."""

    def follows(section: str, reach: int) -> bool:
        return any(entry(each.key).verb in words(section) or each.key in words(section) for each in before[-reach:])

    is_described = len(before) > 1 and can_be(before[-2].key, "DETERMINER") and entry(before[-1].key).is_noun
    reports = follows("verbs with a clause", 4) and not (is_described and follows("verbs with a clause", 1))
    if before and _may_be_cut_short(word, after):
        return costs | {"CUT_SHORT": 1}
    is_excepting = after and after[0].text == "other than" and re.fullmatch("(any|some)(one|body|thing)", word.key)
    if is_excepting and is_in_a_condition(before):
        return costs | {"EXCEPTED": -0.5}
    if word.key == "you" and after and can_be(after[0].key, "AUXILIARY") and _awaits_its_conclusion(before):
        is_addressed = after[0].key == "do" and entry(before[-1].key).verb in _ADDRESSING  # "If one calls you do not …"
        return costs if is_addressed else {"PRONOUN.SUBJECT": 0, "PERSONAL": 0}
    if before[1:] and before[-1].key == "you" and before[-2].value and _awaits_its_conclusion(before[:-1]):
        costs = {role: cost for role, cost in costs.items() if role != "BASE"}  # "If you are over 65 you get …"
    if before and before[-1].key in LINKS and entry(word.key).verb in words("seldom passive") and "PASSIVE" in costs:
        costs = costs | {"PASSIVE": 3}  # "If you were a resident and worked here"
    if word.key == "paid" and before and before[-1].key in LINKS and any(is_among(w.key, "levies") for w in after[:2]):
        costs = {"FINITE": 0, "PERFECT": 0}  # "If you were employed and paid tax"
    if word.key == "until" and any(can_be(each.key, "BE") for each in after[1:3]) and _is_a_bare_noun(after[0]):
        costs = {"UNTIL": 0}  # "No games until homework is done"
    if before and before[-1].key == "never" and after and after[0].key == "the" and "BASE" in costs:
        costs = dearer(costs, ["ADJECTIVE"], 2)  # "But never light the fire"
    if (
        before[1:]
        and before[0].key == "no"
        and before[-1].key not in words("organisations")
        and after
        and _goes_on_with_a_ban(word, after)
    ):
        costs = dearer(costs, ["FINITE", "FINITE.S"], 5)
    if [each.key for each in before[-4:]][1::2] == ["neither", "nor"] and before[-4].key == "who":
        costs = dearer(costs, ["NOUN", "NOUNS", "NAME"], 3)  # "Who neither swim nor row"
    if "PREVERB" in costs and after[1:] and _describes_a_participle(before, after):
        costs = costs | {"MODIFIER": 0}
    if (
        costs.get("FINITE.S", 9) < 2
        and before
        and before[-1].key in ("and", "but")
        and _resumes_its_verb(word, before, after)
    ):
        costs = costs | {"SECOND_VERB": costs["FINITE.S"]}
    if "NOUNS" in costs and "MODIFIER" in costs and _describes_the_next(word, before, after):
        costs = costs | {"MODIFIER": min(costs["MODIFIER"], costs["NOUNS"] + 0.5)}
    if word.key == "following" and after and can_be(after[0].key, "DETERMINER") and _names_an_event(after[1:4]):
        costs = {"PREPOSITION": 0}
    if word.key == "including" and word.after_comma and any(each.key in LINKS for each in after[:5]):
        return {"STRAY": 0}  # It is not one more of the list.
    if word.key == "online" and _is_among_ways(before, after):
        costs = {"WAY": 0, "ADVERB": 2}
    if (
        word.key in ("later", "subsequently")
        and before
        and before[-1].key in LINKS
        and after
        and entry(after[0].key).is_verb
    ):
        costs = {"PREVERB": 0, "ADVERB": 2, "MODIFIER": 2}
    if "NOUNS" in costs and "FINITE.S" in costs and _ends_a_clause_of_time(word, before, after):
        costs = dearer(costs, ["NOUNS"], 1.5)
    if word.key == "the" and before and _opens_a_bare_relative(before, after):
        return costs | ({"DOERS_THE": 1} if _awaits_its_conclusion(before) else {"DOERS_THE": 0, "DETERMINER": 2})
    if word.key == "do" and before and before[-1].after_comma and before[-1].key in LINKS:
        return costs | {"AUXILIARY": 1.5}
    if word.key == "that" and before and before[-1].key in words("nouns with a clause"):
        return costs | {"THAT": 0, "OBJECT_RELATIVE": 2}
    if word.key == "that" and (reports or (before and before[-1].key == "make sure")):
        is_told = follows("verbs of telling", 4) or not entry(before[-1].key).is_noun
        return costs | {"THAT": 0.2 if follows("verbs with a clause", 1) else 0.5 if is_told else 2}
    if (
        word.key == "if"
        and follows("verbs of asking", 1)
        and not (before[-1].key == "indicate" and any(entry(each.key).verb == "turn" for each in after[:3]))
        and _is_plainly_a_verb(before[:-1] if before[1:] and before[-1].key == "out" else before)
        and (before[-1].key != "out" or (before[1:] and follows("verbs with a clause", 2)))
    ):
        return {"THAT": 0, "CONNECTIVE": 1.5}
    if word.key == "as" and after and can_be(after[0].key, "PERSONAL") and not word.after_comma and before:
        return costs | {"THAT": 0}
    if word.key == "since" and any(can_be(each.key, "HAVE") for each in before[-8:]):  # Else it gives a reason.
        return costs | ({} if word.after_comma else {"THAT": 1})
    if word.key == "to" and _opens_several_deeds(before, after):
        return costs | {"TO_EACH": -0.6, "PREPOSITION": 2}
    if word.key == "to" and after and any(each.key in ("want", "like", "expect") for each in before[1:4]):
        return costs | {"TO_EACH": 0.3, "PREPOSITION": 1.5 if entry(after[0].key).is_verb else 0}
    is_a_permit = bool(before) and before[-1].key in ("licence", "license", "permit", "permission")
    if (
        word.key == "to"
        and (follows("verbs with an infinitive", 3) or is_a_permit)
        and after
        and entry(after[0].key).is_verb
    ):
        return costs | {"PREPOSITION": 2}
    if len(before) == 1 and before[0].key in ("always", "never") and "BASE" in costs:
        return dearer(costs, costs.keys() - {"BASE", "PREVERB"}, 2)
    if (
        "PASSIVE" in costs
        and after
        and f"{entry(word.key).verb} {after[0].key}" in words("passives that give a category")
    ):
        return costs | {"ADJECTIVE": 3}
    is_picked = any(each.key in ("any", "every", "all") for each in before[-2:-1])  # "Stop any van carrying acid."
    if "ING" in costs and (follows("verbs with a gerund", 3) or _keeps_a_thing(before)) and not (is_picked and after):
        costs = costs | {"GERUND": costs["ING"] + (0.3 if after else 1.5)}
    between = takewhile(lambda each: entry(each.key).verb not in words("verbs of letting"), reversed(before))
    has_object = not any(each.key in words("prepositions") for each in between)
    if "BASE" in costs and has_object and follows("verbs of letting", 4) and not follows("verbs of letting", 1):
        is_last = not after or can_be(after[0].key, "CONNECTIVE")
        is_let = is_last and any(each.key == "let" for each in before[-4:])  # "Let the cow graze" has no other verb.
        costs = costs | {"CAUSED": min(costs["BASE"], 0.3) if is_let else costs["BASE"] + 1}
    if "BASE" in costs and before and before[-1].key == "help" and after and can_be(after[0].key, "DETERMINER"):
        costs = costs | {"CAUSED": costs["BASE"]}  # "Help pay the bill"
    if entry(word.key).verb in words("verbs with a bare clause") and not entry(word.key).forms <= {"ing"}:
        costs = costs | {"REPORTING": 0.3}
    if word.key not in words("particles") and after and any(can_be(after[0].key, each) for each in _NOUN_STARTS):
        costs = {role: cost for role, cost in costs.items() if role != "PARTICLE"}
        costs = dearer(costs, ["ADVERB"] if "PREPOSITION" in costs else [], 0.6)
    is_linking = entry(word.key).verb in words("linking verbs") and "FINITE.S" in costs and "NOUNS" in costs
    if is_linking and before[1:] and len(after) == 1 and is_participle(after[0].key):  # "The soup tastes burnt."
        costs = dearer(costs, ["NOUNS"], 2)
    if word.key in words("particles") and any(each.key == "or" for each in (*before[-1:], *after[:1])):
        neighbours = [*before[-2:-1], *after[1:2]]
        costs = costs | ({"ADJECTIVE": 0} if any(each.key in words("particles") for each in neighbours) else {})
    return costs


def _opens_several_deeds(before: list[Word], after: list[Word]) -> bool:
    """In "allow users to upload and download files" it is not the system that downloads."""
    if not (after[2:] and is_base_verb(after[0].key) and is_one_list(after)):
        return False
    keys = [each.key for each in before[-5:]]
    is_bare = after[1].key in (",", "and", "or") and after[0].key in words("verbs that need an object")
    # In "… to cancel and send a note" the second verb is the system's.
    is_bare = is_bare and after[2].key not in ("send", "issue", "give", "pay", "charge")
    is_governed = not {"allow", "permit", "enable"}.isdisjoint(keys)
    is_enabled = not words("words that enable").isdisjoint(keys[-1:]) or "possible" in keys
    is_one_of = any(each.key == "or" for each in after[:5])
    return not is_in_a_condition(before) and ((is_governed and (is_bare or is_one_of)) or is_enabled)


def _describes_the_next(plural: Word, before: list[Word], after: list[Word]) -> bool:
    """As in "the works cost" and "the unsocial hours premium". But "the guests credit" may be two objects."""
    is_named = any(can_be(each.key, "DETERMINER") for each in before[-2:]) and not is_person(entry(plural.key).singular)
    heads = ("heads of compounds", "quantities", "levies")
    is_a_head = any(after[0].key in words(each) for each in heads) if after else False
    is_a_head = is_a_head and not any(each.key in ("give", "charge", "offer", "allow") for each in before[-3:])
    return is_named and is_a_head and not entry(after[0].key).plural and not (after[1:] and after[1].value)


def _names_an_event(said: list[Word]) -> bool:
    nouns = (entry(each.key).singular for each in said)
    return any(noun in words(each) for noun in nouns for each in ("events", "mishaps", "things with a time"))


def _opens_a_bare_relative(before: list[Word], after: list[Word]) -> bool:
    """ "An ingredient the guest dislikes", "everything the suspect touched"."""
    noun = before[-1]
    is_whom = any(each.key in words("verbs with a recipient") for each in before[-3:-2]) and is_person(noun.key)
    if is_whom or (len(before) == 2 and before[0].key in words("prepositions")):
        return False
    is_described = (entry(noun.key).is_noun and noun.place and not is_small(noun.key)) or can_be(noun.key, "INDEFINITE")
    has_a_verb = any(is_inflected(each.key, "s", "past") and entry(each.key).is_verb for each in after[1:2])
    is_last = (
        not after[2:] or after[2].key in (",", "to") or any(can_be(after[2].key, each) for each in ("CONNECTIVE", "BE"))
    )
    return (
        is_described and has_a_verb and is_last and (is_person(after[0].key) or after[0].key in words("organisations"))
    )


def _resumes_its_verb(verb: Word, before: list[Word], after: list[Word]) -> bool:
    """Whether a main clause with a verb in "s" has a condition, and this verb gets one in the same word."""
    opener = next((each for each in before if can_be(each.key, "CONNECTIVE")), None)
    if opener is None or not any(each.key == opener.key for each in after):
        return False
    main = before[: opener.place]
    is_plain = not any(can_be(each.key, "AUXILIARY") or can_be(each.key, "BE") for each in main)
    verbs = {entry(each.key).verb for each in main[1:] if is_inflected(each.key, "s") and entry(each.key).is_verb}
    own = entry(verb.key).verb
    return is_plain and any(own == each or {own, each} in map(set, pairs("opposites")) for each in verbs)


def _goes_on_with_a_ban(word: Word, after: list[Word]) -> bool:
    """ "No guest passes for members", "no refunds for delays caused by a storm"."""
    found = entry(word.key)
    if after[0].key == "for":
        return found.singular in ("pass", "permit", "discount", "refund", "upgrade")
    is_done = is_participle(word.key) and found.verb not in words("verbs that need no object")
    return is_done and after[0].key == "by" and any(can_be(each.key, "DETERMINER") for each in after[1:2])


def _is_among_ways(before: list[Word], after: list[Word]) -> bool:
    """ "Online or by post", "by phone, online or in person"."""
    ways, links = ("by", "in", "at", "over", "through"), (",", "or", "and")
    is_last = not (after and _is_a_bare_noun(after[0]))
    is_followed = bool(after[1:]) and after[0].key in links and after[1].key in ways
    return is_followed or (bool(before[2:]) and before[-1].key in links and before[-3].key in ways and is_last)


def _ends_a_clause_of_time(word: Word, before: list[Word], after: list[Word]) -> bool:
    """ "Before the food thaws", but not "before the school holidays"."""
    is_last = not after or after[0].key == "," or can_be(after[0].key, "CONNECTIVE")
    is_opened = bool(before[2:]) and before[-3].key in ("before", "after") and can_be(before[-2].key, "DETERMINER")
    verb = entry(word.key).verb
    is_an_event = verb in ("open", "close", "begin", "melt", "thaw", "boil", "spoil") or verb in words(
        "verbs that need no object"
    )
    return is_last and is_opened and is_an_event and entry(word.key).singular not in words("heads of compounds")


def _is_a_bare_noun(word: Word) -> bool:
    return word.kind == "word" and not is_small(word.key) and entry(word.key).is_noun


def _describes_a_participle(before: list[Word], after: list[Word]) -> bool:
    """ "Freshly baked bread", where no subject stands before it."""
    last = before[-1].key if before else ""
    is_open = can_be(last, "DETERMINER") or last in words("prepositions")
    is_open = is_open or (
        last in LINKS and not has_a_condition(before) and any(can_be(w.key, "AUXILIARY") for w in before)
    )
    return is_open and is_participle(after[0].key) and _is_a_bare_noun(after[1])


def _keeps_a_thing(before: list[Word]) -> bool:
    """As "keep the basement fan" does before "running"."""
    start = [each.key for each in before[-4:-2]]
    return start[1:] in (["the"], ["my"]) and entry(start[0]).verb in ("keep", "leave")


def _may_be_cut_short(word: Word, after: list[Word]) -> bool:
    """The second "is" of "if the door is open but the window is not"."""
    following = next((each.key for each in after[:2] if each.key != "not"), "")
    is_helper = word.key != "'s" and any(can_be(word.key, each) for each in ("BE", "HAVE", "AUXILIARY"))
    return is_helper and (following in ("", ",", "then", *LINKS) or can_be(following, "CONNECTIVE"))


def _awaits_its_conclusion(before: list[Word]) -> bool:
    is_open = len(before) > 2 and can_be(before[0].key, "CONNECTIVE")
    return is_open and not any(each.key in (",", "then") for each in before) and before[-1].key not in LINKS


def _is_plainly_a_verb(so_far: list[Word]) -> bool:
    """The "test" of "test if it works", and not of "an eye test if …" or "must be tested if …"."""
    *earlier, word = so_far
    opens = not earlier or earlier[-1].key in (",", "to", "and", "then", "always", "you", "i", "we")
    return (opens or can_be(earlier[-1].key, "AUXILIARY")) and not is_participle(word.key)
