"""Parses that are the best to be had, and yet wrong about half of the time in prose. A dialogue asks about them."""

import re
from collections.abc import Sequence, Set
from itertools import pairwise, takewhile

from ..lexicon.amounts import Amount, is_duration
from ..lexicon.entries import entry, is_inflected, is_person
from ..lexicon.entries import words as listed
from ..lexicon.tokens import Word
from .asides import names_a_purpose
from .parser import ASIDE
from .role_table import can_be

SHORT = 10
"""Up to this many words, a sentence leaves little room for a wrong attachment."""
_LONG = 16
_VERY_LONG = 18
_ENDS_OF_A_CLAUSE = ("MODIFIER", "NOUN", "NOUNS", "FINITE.S", "ING", "PASSIVE", "AMOUNT", "PARTICLE")
_UNMARKED = {"_unsaid_that", "_reduced", "_described"}
"""Rules of english.lark by which words describe a noun with no "that" or "who" to show it."""


def is_strained(words: Sequence[Word], rules: Set[str], is_loose: bool) -> bool:
    """`rules` are those that the parse used. `is_loose` says that a phrase is cut off from what it describes."""
    signs = (
        _is_a_sequence,
        _lacks_a_comma,
        _ends_a_condition_early,
        _trails_a_condition,
        _runs_on_from_a_question,
        _may_lose_a_subject,
        _names_the_other_first,
        _may_rejoin_the_conclusion,
        _is_a_contrast,
        _has_two_rates,
        _may_name_a_second_case,
        _drops_a_verb,
        _has_a_trailing_only,
        _may_share_a_clause,
        _compares_no_numbers,
        _may_condition_only_the_last,
        _may_share_a_bound,
        _may_allow_both,
        _switches_two_ways,
        _names_the_only_ones,
        _may_describe_the_source,
        _spreads_over_a_time,
    )
    if any(_is_odd(*pair) for pair in pairwise(words)) or any(each(words) for each in signs):
        return True
    if rules.isdisjoint(("another", "separate", "contrast", "continued")) and _may_start_anew(words):
        return True
    has_a_condition = any(each.role in ("CONNECTIVE", "UNTIL") for each in words)
    doubtful = _UNMARKED if len(words) > _LONG else {"_unsaid_that"} if has_a_condition else set()
    return len(words) > SHORT and (is_loose or bool(rules & doubtful) or any(map(_is_forced, words)))


def is_knotted(words: Sequence[Word], rules: Set[str], cost: float, charges: float) -> bool:
    """Whether a long sentence has so many places to go wrong that it likely has, though each alone is safe.

    The weights follow a regression on 450 accepted sentences of prose, in which over half of the knotted were misread.
    """
    roles = [each.role for each in words]
    if sum(each not in (ASIDE, "COMMA", "THEN") for each in roles) <= _VERY_LONG:
        return False
    commands = () if "AUXILIARY" in roles else ("BASE", "IMPERATIVE_DO")  # A list of them is plain.
    links = min(sum(one == "LINK" and two not in commands for one, two in pairwise(roles)), 3)
    knots = min(cost + charges, 10) / 3 + links + 2 * ("_clause_restriction" in rules) + 2 * (abs(charges) > 1)
    is_marked = not rules.isdisjoint(("group", "variant"))  # Brackets and lists of cases are long, and leave no doubt.
    is_orderly = is_marked or ("_clause_restriction" not in rules and _joins_only_clauses(words))
    return knots > 3.5 and not is_orderly


def _joins_only_clauses(words: Sequence[Word]) -> bool:
    """ "If A is so and B is so and C is so", with one sort of link throughout."""
    links = [each for each in words if each.role == "LINK"]
    ends = (*(each.place for each in links[1:]), len(words))
    clauses = (
        " ".join(each.role for each in words[link.place + 1 : end]) for link, end in zip(links, ends, strict=False)
    )
    subject = r"(PRONOUN\S*|(DETERMINER )?(MODIFIER )*(NOUNS?|NAME))( POSSESSIVE (MODIFIER )*NOUNS?)?"
    are_alike = bool(links[1:]) and len({each.key for each in links}) == 1
    are_alike = are_alike and sum(each.role == "CONNECTIVE" for each in words) == 1
    return are_alike and all(re.match(rf"{subject} (BE|HAVE|AUXILIARY|FINITE)", each) for each in clauses)


def _is_forced(word: Word) -> bool:
    """A word that the lexicon has, but not as a verb."""
    found = entry(word.key)
    is_verb = found.is_verb or found.verb in listed("nouns or verbs")
    return word.role.startswith("FINITE") and found.known and not is_verb


def _is_a_sequence(words: Sequence[Word]) -> bool:
    """Rules keep no order, so "run for 5 minutes and then stop" would be to do both at once."""
    said = " ".join("#" if each.value else each.key for each in words if each.key != ",")
    is_linked = any((each.key, each.role) == ("then", "LINK") for each in words)
    return "for # and then" in said or (is_linked and "for # then" in said)


def _is_a_contrast(words: Sequence[Word]) -> bool:
    """In "logs will be deleted, while reports will be kept" the second half is no condition."""
    start = next((each.place for each in words if each.key == "while" and each.after_comma), len(words))
    return any(each.key in ("will", "shall", "must", "should") for each in words[start:])


def _names_the_other_first(words: Sequence[Word]) -> bool:
    """ "If another pilot is landing, a pilot must wait"."""
    return bool(re.match(r"(if|when) another (\w+) .* (an?|any|every) \2 ", " ".join(each.key for each in words)))


def _may_start_anew(words: Sequence[Word]) -> bool:
    """In "you need not pay if it is electric, but you have to register it" the duty is hardly a condition."""
    said = " ".join(each.key for each in words)
    return bool(re.search(r"\w (if|when|unless) [^,]* , (and|but) (\S+ ){1,4}(will|must|should|ha(s|ve) to) ", said))


def _may_rejoin_the_conclusion(words: Sequence[Word]) -> bool:
    """In "it will wait when it is dark and will go on at dawn" the second "will" is hardly part of the condition.

    Nor is it clear that "should be able to sign and send" is a duty to send.
    """
    shown = {"BASE": "VERB", "TO_EACH": "EACH", "SECOND_MODAL": "RESUMED"}
    said = " ".join(shown.get(each.role, each.key) for each in words if each.key != ",")
    modal = "(shall|should|will|must)"
    return bool(
        re.search(rf"\b{modal} (.* (if|when|unless|until) .* and {modal}|be able to VERB .*\b(and|or) VERB)\b", said)
    )


def _has_two_rates(words: Sequence[Word]) -> bool:
    """ "$5 a night for each guest" would leave the guests out of the sum."""
    return any(
        one.role == "PER" and (two.key, two.role) == ("per", "PREPOSITION")
        for one, two in zip(words, words[2:], strict=False)
    )


def _may_name_a_second_case(words: Sequence[Word]) -> bool:
    """In "at 7 am, or 9 am on weekends" and "$20, with 10% off for members" the case is only the second figure's."""
    if not (words[-1].role == "WHEN" or (words[-1].role == "NOUNS" and words[-2:][0].key == "for")):
        return False
    said = " ".join(f"{each.role}:{each.text.lower()}" for each in words)
    second = re.search(
        r"(WHEN|AMOUNT):[^A-Z]*( \S*:)?, (LINK:)?or |AMOUNT:\S+ \S*:, PREPOSITION:with .*(%|:discount|:off)", said
    )
    return second is not None and second.end() < len(said) - len(words[-1].text)


def _drops_a_verb(words: Sequence[Word]) -> bool:
    """ "Adults pay $10, children $5", and "… $5 up to 10 kg and $9 up to 20 kg"."""
    roles = [each.role for each in words]
    is_gapped = roles[-4:] == ["AMOUNT", ASIDE, "NOUNS", "AMOUNT"]
    return is_gapped or (roles[-3:] == ["LINK", "AMOUNT", "AMOUNT"] and "CONNECTIVE" not in roles)


def _has_a_trailing_only(words: Sequence[Word]) -> bool:
    """In "the pool is adults only after 8 pm" and "cash only after 8 pm" the "only" looks back."""
    if [each.role for each in words[-2:]] != ["ONLY", "WHEN"] or not words[2:]:
        return False
    noun, before = words[-3], words[-4:-3]
    is_whom = is_person(entry(noun.key).singular) and any(each.role == "BE" or each.key == "for" for each in before)
    return is_whom or (not before and (noun.key == "cash" or not entry(noun.key).is_verb or entry(noun.key).plural))


def _may_share_a_clause(words: Sequence[Word]) -> bool:
    """In "if the door opens at night or while I am out" the door has to open in both cases."""
    return (
        any(
            (one.role == "WHEN" or one.key == "dark")
            and two.role == "REPEATING"
            and three.key in ("when", "while")
            and words[one.place - 1].role != "BE"
            for one, two, three in zip(words, words[1:], words[2:], strict=False)
        )
        and next(each.key for each in words if each.role == "CONNECTIVE") == "if"
    )


def _compares_no_numbers(words: Sequence[Word]) -> bool:
    """Version 2.10 is after 2.9, and nothing says that "high" is above "medium"."""
    has_a_version = any(each.key == "version" for each in words)
    return any(
        (
            one.text.lower() in ("at least", "at most", "above", "below")
            and two.key in listed("levels")
            and two.role != "MODIFIER"
        )
        or (has_a_version and bool(re.search(r"(?<![$£€\d])\d+\.\d\d", two.key)))
        for one, two in pairwise(words)
    )


def _may_condition_only_the_last(words: Sequence[Word]) -> bool:
    """ "Lock the door, and the windows if it is night"."""
    said = " ".join("," if each.key == "," else each.role for each in words)
    return (
        bool(re.fullmatch(r"[^,]* NOUNS? , LINK (DETERMINER )?NOUNS? CONNECTIVE [^,]*", said))
        and said.count("CONNECTIVE") == 1
    )


def _may_share_a_bound(words: Sequence[Word]) -> bool:
    """ "More than 8 hours a day or 40 hours a week"."""
    return any(
        _is_a_bound(one)
        and (article.key, link.key) == ("a", "or")
        and other.role == "AMOUNT"
        and not _is_a_bound(other)
        for one, article, link, other in zip(words, words[1:], words[3:], words[4:], strict=False)
    )


def _may_allow_both(words: Sequence[Word]) -> bool:
    """ "It shall allow users to open a file and save a copy": who saves?"""
    said = " ".join(each.key if each.key in ("allow", "permit", "enable", "remind") else each.role for each in words)
    return bool(
        re.search(
            r"(AUXILIARY (NOT )?(allow|permit|enable)|remind) (\w+ ){1,4}TO BASE ((?!CONNECTIVE)\w+ )*LINK BASE", said
        )
    )


def _may_describe_the_source(words: Sequence[Word]) -> bool:
    """ "Orders from customers with unpaid bills", and "emails from strangers with attachments"."""
    return words[0].role != "NOUNS" and any(
        (one.role, three.role) == ("NOUNS", "NOUNS") and two.key in ("from", "for", "on") and four.key == "with"
        for one, two, three, four in zip(words, words[1:], words[2:], words[3:], strict=False)
    )


def _switches_two_ways(words: Sequence[Word]) -> bool:
    """ "Turn the lamp on and the fan off" has one verb for two deeds."""
    verbs = [each for each in words if each.role == "BASE"]
    ways = {each.key for each in takewhile(lambda each: each.role != "CONNECTIVE", words) if each.role == "PARTICLE"}
    return len(verbs) == 1 and verbs[0].key in ("turn", "switch") and ways >= {"on", "off"}


def _names_the_only_ones(words: Sequence[Word]) -> bool:
    """ "Admins shall be the only users who can delete it" bars the others."""
    return bool(
        re.search(r"\b(be|are|is) the only (\w+ ){1,2}(who|that) (can|may) ", " ".join(each.key for each in words))
    )


def _is_a_bound(word: Word) -> bool:
    return isinstance(word.value, Amount) and word.value.range.point is None


def _spreads_over_a_time(words: Sequence[Word]) -> bool:
    """Who pays "in instalments over 10 years" takes no more than that."""
    is_spread = any(entry(each.key).verb in listed("verbs of spreading") for each in words if each.role == "BASE")
    return any(
        two.key.startswith("over ")
        and isinstance(two.value, Amount)
        and is_duration(two.value.range.unit)
        and not two.value.dimension
        and (entry(one.key).singular in ("instalment", "installment") or (is_spread and one.role in ("NOUN", "NOUNS")))
        for one, two in pairwise(words)
    )


def _is_rather_a_noun(word: Word) -> bool:
    kinds = ("mostly verbs", "nouns or verbs", "verbs with a gerund")
    return entry(word.key).is_noun and not any(word.key in listed(each) for each in kinds)


def _lacks_a_comma(words: Sequence[Word]) -> bool:
    """In "if the goods need temperature control the limit must be given" nobody is told to control."""
    verbs = [two for one, two in pairwise(words) if (one.role, two.role) == ("NOUN", "BASE") and _is_rather_a_noun(two)]
    return bool(verbs) and any(each.role == "AUXILIARY" for each in words[verbs[0].place :])


def _ends_a_condition_early(words: Sequence[Word]) -> bool:
    """In "if the crew is on a meal break, …" nobody is told to break."""
    return words[0].role != "SUPPOSING" and any(
        one.role in ("NOUN", "ADJECTIVE") and two.role == "BASE" and entry(two.key).is_noun and three.key == ","
        for one, two, three in zip(words, words[1:], words[2:], strict=False)
    )


def _runs_on_from_a_question(words: Sequence[Word]) -> bool:
    """In "if you ask which door is open or the bell rings" the bell is not asked about."""
    start = next((each.place for each in words if each.role == "ASKED" or each.key == "whether"), len(words))
    return any(
        one.key in ("and", "or")
        and two.role != ASIDE
        and words[two.place + 2 :]
        and any(can_be(two.key, each) for each in ("PERSONAL", "DETERMINER"))
        for one, two in pairwise(words[start:])
    )


def _trails_a_condition(words: Sequence[Word]) -> bool:
    """In "hide it when it is sold, without deleting it" the last phrase is no part of the condition."""
    start = next((each.place for each in words[1:] if each.role == "CONNECTIVE"), len(words))
    return any((one.key, one.role, two.role) == (",", ASIDE, "PREPOSITION") for one, two in pairwise(words[start:]))


def _may_lose_a_subject(words: Sequence[Word]) -> bool:
    """In "if the lift is broken members pay half" nobody is told to pay. Nor are there 5 in "below 5 Ann wins"."""
    if words[0].role != "CONNECTIVE" or any(each.after_comma or each.role == "THEN" for each in words):
        return False
    return any(
        (
            (two.role, three.role) == ("NOUNS", "BASE")
            and one.role in _ENDS_OF_A_CLAUSE
            and is_person(entry(two.key).singular)
        )
        or ((one.role, two.role) == ("COUNT", "NAME") and three.role.startswith(("FINITE", "BE", "AUXILIARY")))
        for one, two, three in zip(words, words[1:], words[2:], strict=False)
    )


def _is_odd(one: Word, two: Word) -> bool:
    """In "after dark and whenever it rains" the "and" may as well be an "or". "The dogs food" lacks an apostrophe."""
    if (one.role, two.role) == ("LINK", "BASE") and entry(two.key).is_adjective and not entry(two.key).is_verb:
        return True  # "Should not run late or early"
    if one.role == ASIDE and one.key in ("and", "or"):
        return two.role == "CONNECTIVE"
    if two.after_comma and names_a_purpose(two):  # It may belong to the conclusion, or to the condition.
        return two.role != ASIDE
    if one.role == "BASE" and not one.place and two.role != "PRONOUN" and is_inflected(two.key, "ing"):
        # "Oven preheating by itself" is no command.
        return not entry(one.key).is_verb or (_is_rather_a_noun(one) and two.role != "MODIFIER")
    if (one.role in ("NOUN", "NOUNS") and two.key == "based") or (one.key == "one" and is_inflected(two.key, "ing")):
        return True  # "Set the fee based on the weight" and "pick the one having seats"
    if one.role == "PARTICLE" and one.key not in listed("particles") and two.role in ("PRONOUN", "DETERMINER"):
        return True  # "If it smells like something is burning"
    if {one.role, two.role} == {"LINK", "NOUN"} and {one.key, two.key} & listed("words of possibility"):
        return True  # "If necessary or the form is late"
    if (one.role, two.role) == ("LINK", "NOUN") and two.key.endswith("ed") and not entry(two.key).is_noun:
        return is_inflected(two.key, "participle")
    if (one.role, two.role) == ("ADJECTIVE", "FINITE.S") and entry(two.key).singular in listed("heads of compounds"):
        return True  # "… and those from new accounts"
    if (one.key, one.role, two.role) == ("that", "PRONOUN", "FINITE.BASE"):
        return True  # "… or that contain a coupon"
    if one.role == "FINITE.BASE" and is_inflected(two.key, "ing") and _is_rather_a_noun(one):
        return one.key not in listed("often verbs")  # "My garage door opening by itself"
    if (one.role, two.role) == ("ING", "FINITE.BASE") and _is_rather_a_noun(two):
        return True  # "Lights changing colour"
    if (one.key, two.key) == ("those", "of") or (
        one.role == "ALL" and two.role == "NOUN" and entry(two.key).is_adjective
    ):
        return True
    return (one.role, two.role) == ("NOUNS", "NOUN")
