"""The roles that each word of a sentence can play in english.lark, and how unlikely each is."""

from collections.abc import Container
from itertools import pairwise, takewhile

from ...kb.logic.units import CLOCK, PERCENT, is_money, unit_factors
from ..lexicon.amounts import SHARE, SPEEDS, TIMES, Amount, Comparison, is_duration, relation_in
from ..lexicon.entries import entry, is_inflected, is_person, words
from ..lexicon.times import When
from ..lexicon.tokens import Word
from .asides import bracket_roles
from .clause_bounds import NOMINAL, after_link, agreeing, at_a_clause_bound, dearer, is_phrasal
from .governed import with_governed
from .neighbours import roles_in_context
from .parser import ASIDE, Roles
from .price_lists import list_roles, opens_case
from .role_table import LINKS, RELATIVES, Costs, can_be, is_closed, is_small, small_words, word_roles

_JOINTS = ("EXCEPT", "OPERATOR", "BOUND", "ROUNDED", "UNTIL", "OTHERWISE", "WHICHEVER")
_NOUN_STARTS = ("PRONOUN", "DETERMINER", "MODIFIER", "NOUN", "NOUNS", "NAME", "COUNT", "ALL")

PAIRS: dict[tuple[str, str], float] = {
    ("NOUN", "FINITE.BASE"): 2.6,
    ("NAME", "FINITE.BASE"): 2.6,
    ("NOUNS", "FINITE.S"): 2.5,
    ("DETERMINER", "NAME"): 1.4,
    ("MODIFIER", "NAME"): 1.4,
    **{("NOUN", role): 2.5 for role in NOMINAL},
    **{(role, other): 1 for role in ("NOUNS", "NAME", "LABEL") for other in NOMINAL},
    **{(role, "DETERMINER"): 0.6 for role in ("NOUN", "NOUNS")},
    **{(role, "PRONOUN"): 2.5 for role in ("NOUN", "NOUNS", "NAME", "LABEL", "PRONOUN")},
    **{(role, other): 2.5 for role in ("ADJECTIVE", "ADVERB", "AMOUNT") for other in NOMINAL},
    **{("ADJECTIVE", other): 1.5 for other in ("ADJECTIVE", "DETERMINER", "PRONOUN")},
    **{("WHEN", other): 1.5 for other in ("NOUN", "NOUNS", "MODIFIER")},
    **{("PARTICLE", other): 0.7 for other in (*_NOUN_STARTS, "AMOUNT", "ADJECTIVE")},
    ("NOUNS", "NOUN"): 1.6,
    ("PRONOUN.SUBJECT", "IMPERATIVE_DO"): 6,
    ("PASSIVE", "DETERMINER"): 1.2,
    ("PREPOSITION", "ADJECTIVE"): 0.6,
    ("NOUN", "ADJECTIVE"): 0.6,
    ("ADJECTIVE", "PARTICLE"): 1.5,
    ("LABEL", "ADJECTIVE"): 0.6,
}
"""The cost of one role straight after another."""


def roles(
    all_words: list[Word], asking: bool, names: Container[str] = (), things: Container[object] = ()
) -> list[Roles]:
    """`names` and `things` are what the dialogue has already spoken of."""
    found = []
    settled = list_roles(all_words) | bracket_roles(all_words)
    for word in all_words:
        before, after = all_words[: word.place], all_words[word.place + 1 :]
        if word.place in settled:
            found.append(((settled[word.place], 0.0),))
            continue
        if word.kind in ("quoted", "symbolic"):
            costs: Costs = {"SYMBOLIC": 0} if word.kind == "symbolic" else {"NAME": 0, "MODIFIER": 0.5, "LABEL": 0.3}
        elif word.kind == "citation":
            costs = {"ADVERB": 0, "LABEL": 0.5} if word.key.startswith("as ") else {"LABEL": 0}
        elif word.value is not None:
            costs = _value_roles(word, before, after)
        elif word.key in (",", "-"):
            following = entry(after[0].key) if after else None
            is_verb = following and following.is_verb and not following.is_noun and following.verb == after[0].key
            is_dash = word.key == "-" and after and (can_be(after[0].key, "PRONOUN") or is_verb)
            is_dash = is_dash and not any(each.key == "=" for each in before)
            costs = _comma_roles(word, before, after) | ({} if is_dash else small_words().get(word.key, {}))
        elif word.key in names and not is_closed(word.key):
            costs = {role: cost + 2 for role, cost in word_roles(word.key, False, False).items()} | {"NAME": 0}
        else:
            costs = roles_in_context(word, before, after, asking) or word_roles(word.key, word.capitalised, not before)
            costs = with_governed(costs, word, before, after)
        if word.value is None and _is_listed_value(word, all_words) and not costs.keys() & {"NAME", "SYMBOLIC"}:
            costs = costs | {"NAME": 2}
        if "BASE" in costs and _is_a_later_value(word, before, after):
            costs = dearer(costs, ["BASE"], 2) | {"NAME": min(costs.get("NAME", 1), 1)}
        is_after_opening = word.after_comma and before[0].key in words("prepositions") and not before[-1].after_comma
        if (
            ([each.key for each in before[:2]] in ([], ["only"]) or (is_after_opening and is_phrasal(word.key, after)))
            and _may_open_command(word, after)
            and (after[1:] or word.key not in things)
        ):
            unlikely = "BASE" if word.key in words("subjects without an article") else "NOUN"
            costs = costs | {unlikely: costs.get(unlikely, 9) + 4}
        costs = at_a_clause_bound(costs, word, before, after, asking)
        if _ends_a_quantity(word, before, after):
            costs = costs | {"LABEL": 0}
        if not before and _is_first_of_all_a_verb(word.key) and word.key not in things:
            costs = dearer(costs, ("MODIFIER", "NAME"), 3)
        if len(before) == 1 and word.key in words("particles") and entry(before[0].key).verb in words("phrasal verbs"):
            costs = dearer(costs, costs.keys() - {"PARTICLE", "PREPOSITION"}, 1)
        if before and _is_one_noun(before[-1], word, things):
            head = "NOUNS" if entry(word.key).plural else "NOUN"
            costs = dearer(costs, costs, 1.2) | {head: 0}
        if after[1:] and after[0].key.isdecimal() and _is_a_grade(word, after[1:]) and "MODIFIER" in costs:
            costs = costs | {"MODIFIER": 0}
        if after and _is_one_noun(word, after[0], things) and "MODIFIER" in costs:
            costs = costs | {"MODIFIER": 0}
        found.append(tuple(agreeing(after_link(costs, word, before, after), before).items()))
    return found


def _ends_a_quantity(word: Word, before: list[Word], after: list[Word]) -> bool:
    """As "paid" does in "the price paid", where no words of its own follow."""
    is_spent = word.key in words("words after a measure")
    is_compared = after[1:] and after[0].key == "is" and isinstance(after[1].value, Amount | Comparison)
    if not (
        before[1:] and before[-2].key == "the" and (before[-1].key in words("quantities") or (is_compared and is_spent))
    ):
        return False
    is_last = not after or after[0].after_comma or after[0].key in (",", "is", "does", "exceeds", "minus", "plus")
    is_object = len(before) > 2 and not can_be(before[-3].key, "CONNECTIVE")
    return is_inflected(word.key, "participle") and is_last and (is_object or (bool(after) and after[0].key != ","))


def _is_first_of_all_a_verb(key: str) -> bool:
    found = entry(key)
    is_state = found.is_adjective and (key not in words("mostly verbs") or key in words("states of containers"))
    is_base = found.is_verb and found.verb == key and not is_state
    return is_base and key not in words("names") and (key in words("mostly verbs") or not found.is_noun)


def _is_listed_value(word: Word, all_words: list[Word]) -> bool:
    """In "one of off, low, high", any word is a value."""
    start = next((each.place + 1 for each in all_words[: word.place] if each.key == "one of"), len(all_words))
    links = all_words[start + 1 :: 2]
    return bool(links) and all(each.key in (",", "or") for each in links) and word in all_words[start::2]


def _is_a_later_value(word: Word, before: list[Word], after: list[Word]) -> bool:
    """ "The action is hold if it is flat, sell if it falls, and otherwise buy"."""
    is_a_chain = (
        before[4:]
        and before[0].key == "the"
        and any((one.key, three.key) == ("is", "if") for one, three in zip(before[2:4], before[4:], strict=False))
    )
    is_alone = not after or after[0].key in ("if", "otherwise")
    is_listed = sum(each.key == "if" for each in (*before, *after)) > 1
    return bool(is_a_chain) and is_alone and is_listed and before[-1].key in (",", "and", "otherwise")


def _is_a_cap(word: Word, before: list[Word], after: list[Word]) -> bool:
    """As in "the refund is half of the price, up to $50"."""
    if not (isinstance(word.value, Amount) and word.key.startswith("up to ")):
        return False
    if not is_money(word.value.range.unit):  # "5 mg per kg, up to 200 mg"
        is_worked_out = any(each.key in ("per", "times") or " per " in each.key for each in before)
        is_worked_out = is_worked_out and not any(each.key[0] in "$£€" for each in before)
        return is_worked_out and word.after_comma and not after and any(each.key == "is" for each in before)
    is_subject = bool(after) and any(can_be(after[0].key, each) for each in ("AUXILIARY", "BE"))
    is_apart = word.after_comma or (bool(before) and before[-1].key == "(") or _is_capped(before, after)
    clause = _main_clause(before)
    is_paid = clause != before and any(each.key in ("pay", "refund", "reimburse", "charge") for each in clause[:2])
    return is_apart and not is_subject and (is_paid or any(each.key == "is" for each in clause))


def _is_capped(before: list[Word], after: list[Word]) -> bool:
    """Without a comma, "10% of the income up to $900" names a band. But days have no dollars, and refunds no bands."""
    is_a_rate = any(isinstance(each.value, Amount) and "/" in each.value.range.unit for each in before[-1:])
    is_a_share = any(each.key.endswith("%") for each in before[-5:]) and not any(each.value for each in after)
    is_a_share = is_a_share and not any(each.key in ("for", "on") for each in before[-3:])
    is_given = any(each.key in ("discount", "refund", "rebate", "cashback") for each in before[:3])
    return (is_a_rate and not after) or (is_a_share and is_given)


def _main_clause(before: list[Word]) -> list[Word]:
    """The words so far, without an opening condition."""
    ends = [each.place for each in before if each.key in (",", "then") and can_be(before[0].key, "CONNECTIVE")]
    return before[ends[0] :] if ends[1:] else before


def _comma_roles(word: Word, before: list[Word], after: list[Word]) -> Costs:
    last, following = before[-1].key if before else "", after[0].key if after else ""
    if any(each.text.isupper() and len(each.text) == 2 for each in (*before[-1:], *after[:1])):  # "OR, IN or ME"
        last, following = (key if len(key) != 2 or key == "if" else "" for key in (last, following))
    if last in ("never", "one of") or last in LINKS or (last in ("otherwise", "else") and len(before) > 1):
        return {ASIDE: 0}
    is_last = after[2:] and can_be(after[2].key, "CONNECTIVE")
    is_listed = any(each.key in (",", *LINKS) for each in (*before[-2:-1], *(() if is_last else after[1:2])))
    if before and after and not is_listed and _are_a_day_and_an_hour(before[-1], after[0]):
        return {ASIDE: 0}
    if word.text == ":" and entry(last).verb in ("say", "read", "state") and len(before) > 1:
        return {"THAT": 0}
    if word.text == ":" and any(each.key == "of these" for each in before[-3:]):
        return {"COLON": 0}
    if (word.text, following) == (";", "if"):
        return {"COMMA": 0}
    if _lists_conditions(before, after):
        return {"REPEATING": 0}
    if can_be(following, "CONNECTIVE") or can_be(following, "MARKER"):
        return {ASIDE: 0, "THEN": 0.2, "COMMA": 1}
    is_joint = any(can_be(following, role) for role in _JOINTS) or (
        bool(after) and _is_a_cap(after[0], before, after[1:])
    )
    if is_joint or following in (*LINKS, "then", "who", "whose", "which", "please", "provided", "inclusive"):
        return {ASIDE: 0}
    if opens_case(before, after):
        return {"TURN": 0, "COMMA": 3, "THEN": 1}
    in_list = any(each.key in ("and", "or", "nor", "otherwise") for each in after)
    in_list = in_list or any(each.key in ("one of", "of these") for each in before)
    opens_with_condition = bool(before) and can_be(before[0].key, "CONNECTIVE")
    is_only_comma = not any(each.key in (",", "then") for each in (*before, *after))
    if word.text != "," or (opens_with_condition and is_only_comma):
        return {"THEN": 0, "COMMA": 2} if in_list and word.text == "," else {"THEN": 0}
    found: Costs = {"THEN": 0, "COMMA": 0.3 if in_list else 0.9}
    if any(each.after_comma and each.key in ("who", "which", "whose", "except") for each in before):
        return found | {ASIDE: 0.5}
    return found | {ASIDE: 1.2 if following in words("prepositions") or following == "only" else 4}


def _lists_conditions(before: list[Word], after: list[Word]) -> bool:
    """As the first comma does in "if A, if B, or if C"."""
    if not after or after[0].key not in ("if", "when") or all(each.key != after[0].key for each in before):
        return False
    return any(one.key in ("and", "or") and two.key == after[0].key for one, two in pairwise(after))


def _are_a_day_and_an_hour(*said: Word) -> bool:
    """ "Between 5 pm and 7 pm, Monday to Thursday" is one time, and no list of two."""
    ranges = [each.value.range for each in said if isinstance(each.value, When) and each.value.range]
    return len(ranges) == 2 and sum(each.unit == CLOCK for each in ranges) == 1


def _is_one_noun(first: Word, second: Word, things: Container[object]) -> bool:
    """ "The time left", or a "train set" that the dialogue has spoken of."""
    measures = first.key in words("measures") and second.key in words("words after a measure")
    return measures or (first.kind == second.kind == "word" and f"{first.key} {second.key}" in things)


def _may_open_command(word: Word, after: list[Word]) -> bool:
    """ "Record calls from customers" is a command, as a subject "record" would need its article."""
    if not after or not entry(word.key).is_verb:
        return False
    object_cost = word_roles(after[0].key, False, False).get("NOUNS", 9)
    if after[0].key in words("particles") and after[1:] and can_be(after[1].key, "DETERMINER"):
        return word.key not in words("subjects without an article")
    third = after[1].key if after[1:] and not after[1].value else ""
    goes_on = third in words("prepositions") or can_be(third, "CONNECTIVE") or is_inflected(third, "ing", "participle")
    return object_cost <= 2 and entry(after[0].key).is_noun and (not third or goes_on)


def _is_off_a_plan(word: Word, before: list[Word], after: list[Word]) -> bool:
    """A project that is "10% over budget" is no amount, though its cost is."""
    if word.key not in ("over", "under") or [each.key for each in after[:1]] != ["budget"]:
        return False
    sums = (*words("quantities"), "quote", "invoice", "bid", "estimate", "expenditure", "spending")
    return bool(before and before[-1].value) and not any(each.key in sums for each in before[-4:])


def _is_a_plain_noun(key: str) -> bool:
    return not is_small(key) and word_roles(key, False, False).get("NOUN", 9) < 1


def _is_a_grade(noun: Word, after: list[Word]) -> bool:
    """Whether the number after the noun is part of a longer name: "Class 2 National Insurance", "an ISO 9001 audit"."""
    is_titled = noun.place and noun.capitalised and noun.key not in words("names")
    is_titled = is_titled and (entry(noun.key).is_noun or noun.text.isupper())
    following = after[0].key if after else ""
    is_named = bool(after) and after[0].capitalised and not is_small(following) and not noun.text.isupper()
    is_one = (
        noun.place > 1
        and bool(after)
        and _is_a_plain_noun(following)
        and not any(entry(each.key).plural for each in after[:2])
    )
    return bool(is_titled) and (is_named or is_one)


def _is_a_later_label(before: list[Word]) -> bool:
    """The 5 of "rooms 4 and 5"."""
    listed = list(takewhile(lambda each: each.key.isdecimal() or each.key in (",", "and", "or"), reversed(before)))
    noun = entry(before[-len(listed) - 1].key) if listed[1:] and before[len(listed) :] else None
    is_numbered = noun and any(noun.singular in words(each) for each in ("numbered things", "numbered in order"))
    return bool(noun and is_numbered and noun.plural and not listed[0].value)


def _value_roles(word: Word, before: list[Word], after: list[Word]) -> Costs:
    is_symbol = word.key[0] in "<>=!≥≤≠"
    match word.value:
        case When(marked=True):
            return {"WHEN": 0, "OFFSET_WHEN": 0} if word.key.startswith(("after ", "before ")) else {"WHEN": 0}
        case When():
            return {"WHEN": 0, "POINT": 0, "MODIFIER": 0.5, "NAME": 2.5}
        case Comparison() if word.key == "prior to" and after and is_inflected(after[0].key, "ing"):
            return {"PREPOSITION": 0}
        case Comparison() if word.key == "under" and any(each.key in words("things to be under") for each in after[:2]):
            return {"PREPOSITION": 0}
        case Comparison() if _is_off_a_plan(word, before, after):
            return {"PREPOSITION": 0}
        case Comparison():
            found: Costs = {"COMPARISON": 0.0, "OFFSET": 0.6} | ({"SYMBOL_COMPARISON": 0.0} if is_symbol else {})
            found |= {"PARTICLE": 0.3, "OVER": 0, "AGAINST_WHAT": 0} if word.key in words("particles") else {}
            has_an_object = any(each.key in ("it", "them", "me", "him", "us", "that") for each in after[:1])
            return found | ({"ADVERB": 1} if word.key in words("prepositions") and not has_an_object else {})
    assert isinstance(word.value, Amount)
    allowed, dimension = word.value
    following = after[0].key if after else ""
    found = {"AMOUNT": 0.0, "COUNT": 0.0} | ({"SYMBOL_AMOUNT": 0.0} if is_symbol else {})
    is_share = dimension in (SHARE, TIMES) or (allowed.unit == PERCENT and following == "of")
    is_share = is_share and not (after[1:] and following in ("a", "an", "per") and is_duration(after[1].key))
    if (
        dimension == TIMES
        and after[1:]
        and (is_person(after[1].key) or (before and can_be(before[0].key, "CONNECTIVE")))
        and can_be(after[2].key if after[2:] else "", "AUXILIARY")
    ):
        return {"AMOUNT": 0}  # "If they fail twice the employer can …"
    if is_share:
        found = {"SHARE": 0, "AMOUNT": 0.5, "COUNT": 0} if dimension != SHARE else {"SHARE": 0, "SO_MANY": 3}
    if word.key == "one" and before and can_be(before[-1].key, "EXCEPT") and following in (*RELATIVES, "with"):
        return {"NOUN": 0}
    if word.key in ("double", "triple"):
        return found | {"BASE": 0, "FINITE.BASE": 1}
    if word.key.startswith("aged "):
        return {"AMOUNT": 0}
    if _is_a_cap(word, before, after):
        return {"CAP": 0, "AMOUNT": 2.5}
    if word.key.startswith("within ") and following == "of" and not is_share:
        found["COUNT"] = 3
    if allowed.unit and is_inflected(following, "s") and entry(following).verb in words("mostly verbs"):
        found["COUNT"] = 2  # "A flat that is empty for 8 weeks gets …"
    if unit_factors(allowed.unit)[1] and allowed.unit not in SPEEDS:
        found["RATE"] = 0
    if before and before[-1].key == "but" and (relation_in(allowed) or ("=",))[0] != "=":
        found["LIMIT_SHARE" if is_share else "LIMIT"] = 0
    if not allowed.unit and not is_share and following == "of":
        found["SO_MANY"] = 0
    if allowed.unit and allowed.point is not None and before and before[-1].key in ("the", "my", "our", "your"):
        return {role: cost + 1 for role, cost in found.items()} | {"MODIFIER": 0}  # "The 12 V battery"
    is_ordered = before[1:] and before[-2].key == "the" and before[-1].key in ("next", "last")
    if (
        is_ordered
        and not allowed.unit
        and entry(following).plural
        and not any(each.key == "of" for each in before[-3:])
    ):
        return found | {"MODIFIER": 0, "AMOUNT": 2}  # "The next 5 buses"
    if not word.key.isdecimal() and word.key != "one":
        return found
    is_graded = before and (before[-1].key in words("numbered things") or before[-1].key in words("attributes"))
    if is_graded and before[1:] and can_be(before[-2].key, "DETERMINER") and _is_a_plain_noun(following):
        return found | {"COUNT": 2, "AMOUNT": 2, "LABEL": 1, "MODIFIER": 0}  # "A priority 1 alarm"
    if before and _is_a_grade(before[-1], after):
        return {"MODIFIER": 0, "LABEL": 1, "COUNT": 3}
    if _is_a_later_label(before):
        return found | {"NAME": -1}
    counts = bool(after) and after[0].kind == "word" and entry(following).plural
    counts = counts or any(each.key in ("days", "hours", "weeks") for each in after[:3])
    return found | {"AMOUNT": 0.7, "MODIFIER": 3} | ({} if word.after_comma else {"LABEL": 1.4 if counts else 0})
