"""Signs that a word which could go on with a noun is a verb, or opens the next clause.

They are costs of roles, since a parse that is too dear is dropped before its tree is built.
"""

from collections.abc import Container
from itertools import takewhile

from ..lexicon.entries import entry, is_inflected, is_participle, is_person, words
from ..lexicon.tokens import Word
from .role_table import LINKS, RELATIVES, Costs, can_be, has_a_condition, is_closed, is_small, word_roles

NOMINAL = ("NOUN", "NOUNS", "MODIFIER", "NAME")


def at_a_clause_bound(costs: Costs, word: Word, before: list[Word], after: list[Word], asking: bool) -> Costs:
    if not asking and _is_after_its_subject(costs, before):
        costs = dearer(costs, (*NOMINAL, "BASE"), 4)
    if "FINITE.BASE" in costs and _is_due_as_an_object(before):
        costs = dearer(costs, ["FINITE.BASE"], 2)
    if "PASSIVE" in costs and "BASE" in costs and _follows_be(before):  # "Is cast"
        costs = dearer(costs, ["NOUN"] if word.capitalised else ["NOUN", "NAME"], 2.5)
    if "ASKING_AUXILIARY" in costs and word.key == "do" and before and not asking:  # "If it is dirty, do a wash"
        costs = dearer(costs, ["ASKING_AUXILIARY"], 3)
    if "FINITE.S" in costs and "NOUNS" in costs:
        if is_phrasal(entry(word.key).verb, after):
            costs = dearer(costs, ["NOUNS"], 1) | {"FINITE.S": 0}
        elif costs["FINITE.S"] <= 2.5 and _may_end_a_short_clause(word, before):
            costs = costs | {"FINITE.S": min(costs["FINITE.S"], 0.4)}
    return _with_no_comma(costs, word, before, after, asking) if before and not word.after_comma else costs


def dearer(costs: Costs, roles: Container[str], extra: float) -> Costs:
    return {role: cost + extra if role in roles else cost for role, cost in costs.items()}


def _with_no_comma(costs: Costs, word: Word, before: list[Word], after: list[Word], asking: bool) -> Costs:
    """After a condition, only a "?" starts a question, and "members get" is no command to get."""
    if "NAME" in costs and word.capitalised and _may_open_the_conclusion(before, after):
        return dearer(costs, costs.keys() - {"NAME"}, 4)
    if after and after[0].capitalised and _may_open_the_conclusion([*before, word], after[1:]):
        return dearer(costs, ["MODIFIER"], 1)
    if word.key in ("get", "receive") and entry(before[-1].key).plural:
        return dearer(costs, ["BASE"], 3)
    if not asking and can_be(before[0].key, "CONNECTIVE"):
        return dearer(costs, ("ASKING_BE", "ASKING_AUXILIARY", "ASKING_HAVE"), 4)
    return costs


def _follows_be(before: list[Word]) -> bool:
    return any(entry(each.key).verb == "be" for each in [word for word in before[-2:] if word.key != "not"][-1:])


def _is_due_as_an_object(before: list[Word]) -> bool:
    """As "help" is in "those who need help pay nothing"."""
    is_open = len(before) > 1 and before[-1].key in words("verbs that lead up to an object") - {"have", "cost"}
    return is_open and before[-2].key in ("who", *LINKS)


def _may_end_a_short_clause(word: Word, before: list[Word]) -> bool:
    """After "if Tom signs the lease and", "the judge rules" is as likely a clause as a thing that he signs."""
    if len(before) < 3 or before[-2].key not in ("the", "my", "your", "our") or not has_a_condition(before):
        return False
    is_first = before[-3].key in ("and", "or") or can_be(before[-3].key, "CONNECTIVE")
    return is_first and entry(word.key).singular not in words("heads of compounds")


def _is_after_its_subject(costs: Costs, before: list[Word]) -> bool:
    """After "or it", "rains" is no noun, and after "and I", "leave" is no command."""
    subjects = ("it", "he", "she") if "FINITE.S" in costs else ("i", "we", "they") if "FINITE.BASE" in costs else ()
    return len(before) > 1 and before[-1].key in subjects and before[-2].key in ("and", "or", "but")


def _may_open_the_conclusion(before: list[Word], after: list[Word]) -> bool:
    """As "Ann" does in "if Bob owns a boat Ann may enter"."""
    if len(before) < 3 or not after or not can_be(before[0].key, "CONNECTIVE") or before[-1].capitalised:
        return False
    is_marked = any(each.after_comma or each.key in (",", "then") for each in (*before, *after))
    has_a_verb = any(_may_be_finite(each) for each in before[2:-1])
    return has_a_verb and _may_be_finite(after[0]) and not is_marked


def _may_be_finite(word: Word) -> bool:
    found = entry(word.key)
    return can_be(word.key, "AUXILIARY") or can_be(word.key, "BE") or (found.is_verb and "s" in found.forms)


def is_phrasal(verb: str, after: list[Word]) -> bool:
    return verb in words("phrasal verbs") and bool(after) and after[0].key in words("particles")


def after_link(costs: Costs, word: Word, before: list[Word], after: list[Word]) -> Costs:
    """In "… and wipe down the bench" the article shows that "wipe" is a verb."""
    if not before or before[-1].key not in LINKS or min(costs.get("BASE", 9), costs.get("FINITE.S", 9)) >= 3:
        return costs
    if "BASE" in costs and costs.get("MODIFIER", 9) < 1.5 and _opens_a_compound(word, before, after):
        return dearer(costs, ["BASE"], 2.5)
    if word.key in words("verbs of contacting") and after and after[0].key.isdecimal():  # "… and call 999"
        return dearer(costs, NOMINAL, 3)
    if "BASE" in costs and _is_a_second_command(before, after):
        return dearer(costs, costs, 2) | {"BASE": 0}
    if costs.get("MODIFIER", 0) >= 3:  # "… or raids bins"
        costs = dearer(costs, ["MODIFIER"], 1)
    openers = [before[each.place + 1] for each in before[:-1] if each.key in ("neither", "either")]
    if openers and _follows_its_subject(openers[-1], before) and "FINITE.S" in costs and before[-1].key != "and":
        return dearer(costs, NOMINAL, 3)
    keys = [each.key for each in after[:2]]
    following = keys[1:] if keys and keys[0] in words("particles") else keys[:1]
    is_likely = min(costs.get("BASE", 9), costs.get("FINITE.S", 9)) < 1
    is_no_recipient = is_likely or not is_person(entry(word.key).singular)
    has_an_object = following in (["the"], ["my"], ["it"]) or (is_no_recipient and following in (["a"], ["an"]))
    is_named = after[1:] and all(each.capitalised for each in after[:2]) and not word.capitalised
    has_an_object |= is_likely and bool(is_named or (after and after[0].kind == "quoted"))
    has_an_object |= keys[:1] == ["to"] and entry(word.key).verb in words("verbs of intending")
    if has_an_object:
        extra = 3
    elif costs.get("FINITE.S", 9) < 1:
        extra = _as_a_second_verb(word, before, after)
    else:
        extra = _as_a_second_plural_verb(word, before, after) if costs.get("FINITE.BASE", 9) < 0.5 else 0
    return dearer(costs, ("NOUN", "NOUNS", "MODIFIER"), extra)


def _opens_a_compound(word: Word, before: list[Word], after: list[Word]) -> bool:
    """As "end" does in "the start time and end time". A verb's object would have its article."""
    head = after[0].key if after else ""
    is_a_head = head in words("heads of compounds") and head not in words("mass nouns")
    is_named = any(can_be(each.key, "DETERMINER") for each in before[-4:-2]) and not before[-1].after_comma
    is_a_field = is_named and head in ("address", "date", "time", "number", "code", "name", before[-2].key)
    return is_a_head and is_a_field and word.key not in words("verbs that need an object")


def _is_a_second_command(before: list[Word], after: list[Word]) -> bool:
    """As "wave" is in "nod if it is red, and wave if it is blue"."""
    rest = before[3:] if before[1:] and before[1].key == "the" else before[1:]
    if not (after and can_be(after[0].key, "CONNECTIVE") and before[-1].after_comma):
        return False
    is_a_pair = before[4:] and before[-4].key == "the" and not before[-4].after_comma  # "Shut the gate, and ring if"
    return bool(is_a_pair or (rest and can_be(rest[0].key, "CONNECTIVE") and entry(before[0].key).is_verb))


def _before_the_last_object(before: list[Word]) -> list[Word]:
    """The words of the condition, last first, without the link and the word before it."""
    return list(takewhile(lambda each: not can_be(each.key, "CONNECTIVE"), before[-2::-1]))[1:]


def _next_in_phrase(after: list[Word]) -> str:
    return after[0].key if after and not after[0].after_comma else ""


def _as_a_second_verb(word: Word, before: list[Word], after: list[Word]) -> float:
    """How much speaks for a verb in "owns a car and claims benefits", as nothing does in "gets calls and messages"."""
    if not any(map(_may_be_finite, _before_the_last_object(before))):
        return 0
    following = _next_in_phrase(after)
    is_noun = entry(following).is_noun and not is_small(following)
    is_object = is_noun and word_roles(following, False, False).get("FINITE.S", 9) >= 1
    if is_object or is_phrasal(entry(word.key).verb, after):
        return 2
    return 0 if entry(before[-2].key).plural or entry(word.key).singular in words("heads of compounds") else 1


def _as_a_second_plural_verb(word: Word, before: list[Word], after: list[Word]) -> float:
    """Likewise in "if you have a permit and work abroad", and not in "if you need help and support"."""
    has_a_subject = any(each.key in ("i", "we", "you", "they", "who") for each in _before_the_last_object(before))
    if not has_a_subject or not (has_a_condition(before) or any(each.key == "who" for each in before)):
        return 0
    following = _next_in_phrase(after)
    if is_phrasal(word.key, after) or (following in words("places") and not entry(following).is_noun):
        return 2.5
    if entry(following).is_noun and not is_small(following) and word.key not in words("mostly verbs"):
        return 0  # "Work experience"
    is_bare = entry(before[-2].key).is_noun and not entry(before[-2].key).plural and entry(before[-3].key).is_verb
    return 0 if is_bare and following not in words("prepositions") else 1


def _follows_its_subject(word: Word, before: list[Word]) -> bool:
    """The "pays" of "the guest neither pays nor leaves", and not the "cats" of "has neither cats nor dogs"."""
    subject = before[word.place - 2].key if word.place > 1 else ""
    is_subject = (entry(subject).is_noun and not entry(subject).plural and not is_closed(subject)) or can_be(
        subject, "PERSONAL"
    )
    return is_inflected(word.key, "s") and entry(word.key).is_verb and is_subject


def agreeing(costs: Costs, before: list[Word]) -> Costs:
    """In "jackets made of tweed need …" the verb agrees with an earlier noun of its clause, not with its neighbour."""
    if "FINITE.S" not in costs and "FINITE.BASE" not in costs:
        return costs
    clause = list(takewhile(lambda word: word.key != "," and not can_be(word.key, "CONNECTIVE"), before[-2::-1]))
    if not any(
        word.value or word.key in (*RELATIVES, "and") or word.key in words("prepositions") or is_participle(word.key)
        for word in clause
    ):
        return costs
    plural = any(word.kind == "word" and not is_closed(word.key) and entry(word.key).plural for word in clause[-2:])
    near = "FINITE.BASE" if plural else "FINITE.S"
    return {f"{near}.FAR": costs[near] + 0.6} | costs if near in costs else costs
