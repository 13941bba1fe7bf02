"""What the words before and after a word show about it."""

from itertools import dropwhile, islice, pairwise, takewhile

from ..lexicon.amounts import Amount, Comparison, is_duration
from ..lexicon.entries import entry, is_among, is_base_verb, is_inflected, is_participle, total_named, words
from ..lexicon.times import When
from ..lexicon.tokens import Word
from .costs import is_a_price
from .price_lists import is_figure
from .role_table import LINKS, can_be, has_a_condition, is_closed, is_small


def names_a_total(before: list[Word]) -> bool:
    """In "the number of" and "the total weight of", what follows is what is counted or summed."""
    match [each.key for each in before[-3:]]:
        case [*_, "the", last] if last in ("number", "count") or total_named(last):
            return True
        case ["the", first, last] if total_named(first):  # But not "the total is of" or "the total consists of".
            return not is_closed(last) and (entry(last).is_noun or not entry(last).is_verb)
    return False


def is_between_commands(before: list[Word], following: str) -> bool:
    """As "then" is in "if it rains, shut the gate, then ring"."""
    start = next((each for each in reversed(before) if each.after_comma), before[0])
    return is_base_verb(start.key) and is_base_verb(following)


def is_a_place(after: list[Word]) -> bool:
    return not any(each.value or is_among(each.key, "quantities") for each in after[:3])


def resumes(modal: Word, before: list[Word]) -> bool:
    """In "it shall wait when it is dark and shall go on at dawn" the second "shall" is no part of the condition."""
    start = next((each.place for each in before if each.key == modal.key), len(before))
    condition = next(
        (each.place for each in before[start:] if can_be(each.key, "CONNECTIVE") or each.key == "until"), None
    )
    return condition is not None and all(
        not can_be(each.key, "AUXILIARY") or each.key.startswith("do") for each in before[condition:]
    )


def has_a_verb_next(after: list[Word]) -> bool:
    """ "The shop opens, …", "a form is sent, …"."""
    clause = list(takewhile(lambda each: each.key != ",", after))
    is_finite = any(can_be(each.key, "BE") or can_be(each.key, "AUXILIARY") for each in clause[1:])
    last = entry(clause[-1].key) if clause[2:] else None
    is_finite = is_finite or bool(
        last
        and last.is_verb
        and ("s" in last.forms or entry(clause[-2].key).plural)
        and last.verb in words("verbs that need no object") | {"open", "close", "begin"}
    )
    return is_finite and len(clause) < len(after)


def ends_what_there_is(before: list[Word], following: str) -> bool:
    """ "There is no milk left" is "there is no milk"."""
    keys = [each.key for each in before[-4:]]
    is_there = "there" in keys[:-2] and not any(each.value for each in before[-3:]) and not is_small(keys[-1])
    return is_there and (following in ("", ",", *LINKS) or can_be(following, "CONNECTIVE"))


def adds_a_term(before: list[Word], after: list[Word]) -> bool:
    """ "The price plus tax and shipping" adds both."""
    term = list(takewhile(lambda each: each.key not in ("plus", "minus", "less"), reversed(before)))
    is_a_term = len(term) < len(before) and not any(is_closed(w.key) and w.key not in ("the", "and") for w in term)
    is_listed = any(can_be(each.key, "FUNCTION") and two.key == "of" for each, two in pairwise(before))
    is_listed = is_listed or any(each.key == "between" for each in before)
    other = list(takewhile(lambda each: not is_closed(each.key) or each.key == "the", after))
    is_last = all(each.key in (",", "and") or can_be(each.key, "CONNECTIVE") for each in after[len(other) :][:1])
    is_a_term = (
        is_a_term
        and bool(other)
        and not (other[0].key in words("mostly verbs") or other[0].key in words("bare commands"))
    )
    return is_a_term and not is_listed and 0 < len(other) < 4 and is_last and not has_a_condition(before[-8:])


def is_switched(before: list[Word]) -> bool:
    return any(each.key in ("turn", "switch") for each in before[-4:-1])


def is_one_list(said: list[Word]) -> bool:
    """A comma before the "and" of just two items parts them."""
    joints = [each.key for each in said if each.key in (",", "and", "or")]
    return not (
        joints[:1] == [","] and any(each.after_comma for each in said if each.key in LINKS) and "," not in joints[1:2]
    )


def is_local_time(word: Word, before: list[Word], after: list[Word]) -> bool:
    said = [*before, word, *after][max(word.place - (1 if word.key == "local" else 2), 0) :][:3]
    return [each.key for each in said[1:]] == ["local", "time"] and isinstance(said[0].value, When)


def ends_a_noun_phrase(said: list[Word]) -> bool:
    """ "The button", "the full cost"."""
    rest = dropwhile(lambda each: entry(each.key).is_adjective and not is_small(each.key), reversed(said[:-1]))
    return any(can_be(each.key, "DETERMINER") for each in islice(rest, 1))


def has_its_or(last: str, after: list[Word]) -> bool:
    """Whether an "either" opens a choice, as it does not in "from either side if A or B"."""
    return any(each.key == "or" for each in (after[:4] if last in words("prepositions") else after))


def are_two_of_a_kind(after: list[Word]) -> bool:
    """ "Stop both duty pumps and ring", but not "both cats and dogs"."""
    noun = next((each for each in takewhile(lambda w: not is_small(w.key), after[:3]) if entry(each.key).plural), None)
    if noun is None:
        return False
    rest = [each.key for each in after if each.place > noun.place][:3]
    joined = rest[rest.index("and") + 1 :][:1] if "and" in rest[:2] else []
    is_listed = any(entry(each).is_noun or not entry(each).is_verb for each in joined)
    return not is_listed and not (noun is after[0] and entry(noun.key).is_verb and rest[:1] in (["the"], ["a"]))


def ends_a_comparison(before: list[Word], following: str) -> bool:
    """The "does" of "earns more than Ann does"."""
    is_last = following in ("", ",", "then", *LINKS) or can_be(following, "CONNECTIVE")
    said = (each.key for each in before[-4:-1] if isinstance(each.value, Comparison))
    return is_last and any(each.endswith((" than", " as")) for each in said)


def means_merely(before: list[Word], after: list[Word]) -> bool:
    """The "only" of "is only $5" and "only costs $5"."""
    verb, figure = (before[-1], after[0]) if after[0].value else [*after, *before][:2]
    verbs = ("cost", "pay", "charge", "refund") if after[0].value else ("cost",)  # "Only pay $5 if …" may be "only if".
    is_priced = verb.key in ("is", "are") or entry(verb.key).verb in verbs
    return is_priced and is_figure(figure) and (is_a_price(figure) or figure.key.endswith("%"))


def is_a_plain_count(word: Word) -> bool:
    return (
        isinstance(word.value, Amount) and word.value.range.point is not None and not is_duration(word.value.range.unit)
    )


def is_in_a_condition(before: list[Word]) -> bool:
    clause = list(takewhile(lambda each: each.key not in (",", "then"), reversed(before)))
    is_ruled = any(can_be(each.key, "AUXILIARY") for each in takewhile(lambda each: each.key != "if", clause))
    return has_a_condition(clause) and not is_ruled


def goes_on_with_a_state(but: Word, before: list[Word], after: list[Word]) -> bool:
    """ "If the item is unopened but not on sale"."""
    is_placed = after[1:] and after[1].key in ("in", "on", "at") and not but.after_comma
    is_placed = is_placed and not any(is_among(entry(each.key).singular, "events") for each in after[2:4])
    return bool(is_placed) and is_in_a_condition(before) and any(can_be(each.key, "BE") for each in before[-4:])


def excepts_some(before: list[Word], after: list[Word]) -> bool:
    """ "All claims but the late ones", "every guest but Tom"."""
    is_general = any(each.key in ("all", "no", "every", "any") for each in before[-2:-1])
    is_named = bool(after) and after[0].key in words("names") and len(before) == 2
    return (
        is_general and (is_named or any(each.key in ("ones", "those") for each in after[:3])) and after[0].key != "not"
    )


def opens_a_clause(last: str) -> bool:
    return can_be(last, "CONNECTIVE") or last in LINKS


def names_a_sort(before: list[Word], noun: str) -> bool:
    """ "On polling day", and "dogs that are working dogs"."""
    last = before[-1].key if before else ""
    if last in ("on", "during", "outside", "in"):
        return is_duration(entry(noun).singular) or noun in ("time", "season", "period")
    return last == "are" and entry(noun).plural and any(each.key == noun for each in before)


def joins_results(before: list[Word], after: list[Word]) -> bool:
    """ "Report it lost or stolen"."""
    is_said = any(entry(each.key).verb in words("verbs with a result") for each in before[-5:-2])
    are_states = bool(after) and is_said and all(is_participle(each.key) for each in (before[-1], after[0]))
    return are_states and not any(can_be(each.key, "BE") for each in before[-4:]) and not after[1:]


def joins_prepositions(one: str, other: str) -> bool:
    are_both = all(each in words("prepositions") or each == "out of" for each in (one, other))
    return are_both and not words("particles").issuperset([one, other])


def adds_more(word: Word, before: list[Word], after: list[Word]) -> bool:
    """In "add an extra $5" and "extend it by a further day" the verb says as much."""
    start = word.place - (1 if word.key in ("a", "an") else 2)
    said = [*before, word, *after][max(start, 0) : start + 4]
    return (
        len(said) == 4
        and said[0].key in ("add", "by", "plus")
        and said[2].key in ("further", "extra", "additional")
        and isinstance(said[3].value, Amount)
    )


def names_a_levy(before: list[Word], after: list[Word]) -> bool:
    """ "There is an extra $5 fee"."""
    is_stated = bool(before[1:] and after[1:]) and can_be(before[-2].key, "BE")
    return is_stated and is_a_price(after[0]) and any(is_among(each.key, "levies") for each in after[1:3])


def is_a_flat_amount(word: Word, before: list[Word], after: list[Word]) -> bool:
    """ "A flat $5" is $5, but "a flat $5 fee" is a fee."""
    said = [*before, word, *after][max(word.place - (word.key == "flat"), 0) :][:4]
    if [each.key for each in said[:2]] != ["a", "flat"] or not said[2:] or not is_figure(said[2]):
        return False
    return not said[3:] or is_closed(said[3].key) or is_small(said[3].key)


def is_only_a_verb(key: str) -> bool:
    found = entry(key)
    return key in ("be", "have") or (found.is_verb and not found.plural and found.verb in words("mostly verbs"))


def is_only_a_state(said: list[Word]) -> bool:
    """Whether the words open with a state that no noun follows."""
    key, following = (each.key for each in [*said, Word("", "", 0), Word("", "", 0)][:2])
    is_placed = key in words("particles") or key in words("places") or key == "at"
    is_last = not following or following == "," or is_small(following)
    return is_placed or (is_last and (entry(key).is_adjective or is_inflected(key, "participle", "ing")))


def opens_a_band(after: list[Word]) -> bool:
    match [each.key for each in after[:2]]:
        case ["the", "first" | "next" | "rest" | "remainder" | "part" | "portion"] | ["anything", _]:
            return True
    return False


def is_span(word: Word) -> bool:
    allowed = word.value.range if isinstance(word.value, Amount | When) else None
    return bool(allowed) and allowed.point is None and len(allowed.thresholds) > 1


def may_be_code(key: str, following: str) -> bool:
    """In capitals, IN and OR may be states. NOT and ALL are only stressed, unless they end their phrase."""
    is_stressed = key in ("not", "and", "if", "all", "any", "the", "but") and following not in ("", ",", "or", "and")
    return is_small(key) and not is_stressed and (key != "not" or not following)


def is_title(word: Word) -> bool:
    return word.kind == "word" and word.capitalised and not is_small(word.key)
