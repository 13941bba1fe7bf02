"""The words that the nouns of a list share: an article, an owner, a quality or the head."""

import re
from dataclasses import replace
from itertools import pairwise

from ..lexicon.amounts import Amount
from ..lexicon.entries import entry, is_among, is_person, words
from ..parse.syntax import (
    Joined,
    Noun,
)
from .coordination import each_of, spoken
from .doubts import Unclear
from .phrases import is_definite, is_name, is_part_of_name, quantifier, singular, spelling
from .scope import Scope


def sharing_words(scope: Scope, nouns: Joined[Noun]) -> Joined[Noun]:
    """ "The doors and windows" are the doors and the windows, and "red or blue cars" are red cars or blue cars."""
    if len(nouns.items) == 1:
        found = _by_modifier(nouns.items[0]) or nouns
        # In "a long-term physical or mental condition" the first word may cover both.
        scope.doubt(len(found.items[0].words) > len(found.items[-1].words))
        # "Signed and dated forms" are both, though "lost and stolen cards" are either.
        merits = [each.words[0].key in words("merits") for each in found.items]
        scope.doubt(found is not nouns and found.links[-1].key == "and" and all(merits))
        return found
    nouns = _with_one_head(nouns)
    if whole := _labelled(nouns) or _with_one_owner(nouns) or _with_one_quality(nouns):
        return whole
    lead, last = nouns.items[0], nouns.items[-1]
    if lead.role == last.role == "NOUNS" and not last.determiner and not last.of and not lead.of:
        one, other, modifier = spelling(lead), spelling(last), lead.words[0]
        describes = entry(modifier.key).is_adjective or "participle" in entry(modifier.key).forms
        if len(lead.words) > 1 and len(last.words) == 1 and describes and len(nouns.items) == 2:
            both = f"{scope.text[: last.head.start]}{modifier.key} {scope.text[last.head.start :]}"
            remedy = f'Say "{one} and {modifier.key} {other}" or "{other} and {one}".'
            raise Unclear(f'"{modifier.key}" may or may not cover "{other}".', remedy, modifier, both)
    if lead.role == "NOUNS" or (lead.role == "NOUN" and _is_bare(lead) and nouns.links[-1].key == "or"):
        one, other = spelling(lead), spelling(last)
        is_open = last.role == "NOUNS" and not (last.determiner or last.of or lead.of)
        if is_open and last.restrictions and not lead.restrictions:
            remedy = f'Say it in one sentence for "{one}" and in another for "{other}".'
            raise Unclear(f'The words after "{other}" may or may not cover "{one}" too.', remedy, last.head)

    if (
        lead.role == "NOUNS"
        and lead.of
        and is_person(entry(lead.head.key).singular)
        and all(map(is_name, (lead.of, *nouns.items[1:])))
    ):
        return replace(
            nouns, items=(lead, *(replace(lead, of=each) for each in nouns.items[1:]))
        )  # "Citizens of A and B"
    if lead.of and nouns.links[-1].key == "or" and all(_shares_its_a(lead.of, each) for each in nouns.items[1:]):
        others = (replace(each, determiner=lead.of.determiner) for each in nouns.items[1:])
        return replace(nouns, items=(lead, *(replace(lead, of=each) for each in others)))

    if lead.of and nouns.links[-1].key == "or" and all(_is_another_owner(lead, each) for each in nouns.items[1:]):
        return replace(nouns, items=(lead, *(replace(lead, of=each) for each in nouns.items[1:])))
    if last.of and all(_is_another_role(each, last, nouns.links[-1].key == "or") for each in nouns.items[:-1]):
        roles = (replace(each, of=last.of, own=each.own | last.own) for each in nouns.items[:-1])
        nouns = replace(nouns, items=(*roles, last))

    # In "a change of owner or address" the last may be what changes.
    is_bare = not (last.determiner or last.owner or last.of or last.number or is_name(last))
    scope.doubt(lead.determiner and is_part_of_name(lead) and is_bare)
    # In "2 cats or dogs" the number may count both.
    scope.doubt(lead.number and lead.role == last.role == "NOUNS" and is_bare)
    # In "at least 2 dogs or 3 cats" the "at least" may cover both.
    scope.doubt(_is_exact(lead) is False and _is_exact(last) and lead.head.key != last.head.key)
    # And in "heating and phone costs" the first may be a kind of cost.
    is_compound = is_bare and last.role == "NOUNS" and last.words[1:] and not entry(last.words[0].key).is_adjective
    are_lone = all(each.role == "NOUN" and not (each.words[1:] or quantifier(each)) for each in nouns.items[:-1])
    scope.doubt(is_compound and are_lone and not is_name(lead) and not is_person(entry(last.head.key).singular))
    are_codes = all(each.words[0].text.isupper() and not each.determiner for each in nouns.items) and not lead.words[1:]
    if is_bare and last.role == "NOUNS" and last.words[1:] and (are_codes or (are_lone and _are_modifiers(nouns))):
        others = (replace(last, words=(each.head, last.head), own=each.own) for each in nouns.items[:-1])
        scope.doubt(nouns.links[-1].key == "and" and words("merits") >= {lead.head.key, last.words[0].key})
        return replace(nouns, items=(*others, last))
    owner = lead.owner
    if owner and owner.determiner and quantifier(owner):  # "A child's mother and father" have the same child.
        owner = replace(owner, determiner=owner.determiner._replace(key="the"))

    def completed(noun: Noun) -> Noun:
        bare = not (noun.determiner or noun.owner or noun.number or is_name(noun)) and noun.role == lead.role
        bare = bare and not (noun.head.key == "part" and noun.of)
        return replace(noun, determiner=lead.determiner, owner=owner) if bare else noun

    if _is_one_denial(nouns):
        return each_of(nouns, [replace(each, determiner=lead.determiner) for each in nouns.items])
    return replace(nouns, items=tuple(map(completed, nouns.items)))


def _are_modifiers(nouns: Joined[Noun]) -> bool:
    """As in "senior and junior managers" and "hotel and taxi expenses", but not in "water and soft drinks"."""
    *leads, last = nouns.items
    if (
        last.restrictions
        or last.of
        or any(each.determiner or each.owner or (each.head.place and each.head.capitalised) for each in leads)
    ):
        return False
    keys = [each.head.key for each in leads]
    if is_among(keys[0], "levies") or any(
        (is_person(key) and not entry(key).is_adjective) or key in words("names") for key in keys
    ):
        return False
    are_sorts = entry(last.head.key).singular in words("heads that say little")
    are_qualities = all(entry(key).is_adjective and key not in words("mass nouns") for key in keys)
    return are_sorts or are_qualities or is_person(entry(last.head.key).singular)


def _is_exact(noun: Noun) -> bool | None:
    """None if it has no number."""
    amount = noun.number and noun.number.value
    return amount.range.point is not None if isinstance(amount, Amount) else None


def _is_one_denial(nouns: Joined[Noun]) -> bool:
    """ "No date or signature" is no date and no signature."""
    lead, *later = nouns.items
    are_bare = not any(each.determiner or each.owner or each.number or each.role == "PRONOUN" for each in later)
    is_denied = lead.determiner is not None and lead.determiner.key == "no"
    return is_denied and are_bare and set(spoken(nouns.links)) == {"or"}


def _is_another_owner(lead: Noun, later: Noun) -> bool:
    """As in "a member of the club or the union"."""
    is_a_role = quantifier(lead) == "some" and is_person(lead.head.key) and bool(lead.of and is_definite(lead.of))
    return is_a_role and is_definite(later) and not (later.of or later.owner or is_person(later.head.key))


def _is_another_role(earlier: Noun, last: Noun, is_either: bool) -> bool:
    """As in "the parent or guardian of the child"."""
    roles = {entry(each.head.key).singular for each in (earlier, last)}
    are_roles = roles <= {"parent", "guardian", "carer"} or (is_either and last.role == "NOUN")
    is_bare = not (earlier.of or earlier.owner or earlier.restrictions or last.determiner)
    is_owned = earlier.determiner and earlier.determiner.key in ("my", "your", "our", "his", "her", "their")
    return are_roles and roles <= words("relatives") and is_bare and not is_owned


def _shares_its_a(earlier: Noun, later: Noun) -> bool:
    """As in "the address of a hostel or shelter"."""
    is_bare = later.role == "NOUN" and not (later.determiner or later.owner or later.of or later.number)
    is_counted = later.head.key not in words("mass nouns")
    return bool(earlier.determiner and earlier.determiner.key in ("a", "an")) and is_bare and is_counted


def _is_an_adverb(key: str) -> bool:
    return key in words("degrees") or (key.endswith("ly") and not (entry(key).is_adjective or entry(key).is_noun))


def _is_bare(noun: Noun) -> bool:
    return not (noun.determiner or noun.owner or noun.number or noun.label or noun.role == "PRONOUN" or is_name(noun))


def _with_one_head(nouns: Joined[Noun]) -> Joined[Noun]:
    """ "The kitchen or bathroom window" names two windows, as kitchen and bathroom are of one sort."""
    *leads, last = nouns.items
    if not (last.words[1:] and _is_bare(last)) or any(each.of or each.restrictions or each.words[1:] for each in leads):
        return nouns
    keys = {last.words[0].key, *(each.head.key for each in leads)}
    is_an_alarm = entry(last.head.key).singular in ("alarm", "detector", "sensor")
    sorts = ("rooms", "ends and sides", "kinds of leave", *["what alarms are for"] * is_an_alarm)
    if not any(keys <= words(each) for each in sorts):
        return nouns
    others = (replace(each, words=(each.head, last.head), role=last.role, of=last.of) for each in leads)
    return replace(nouns, items=(*others, last))


def _with_one_owner(nouns: Joined[Noun]) -> Joined[Noun] | None:
    """ "The name and address of the customer" are both the customer's."""
    lead, last = nouns.items[0], nouns.items[-1]
    if not (lead.determiner and lead.determiner.key == "the" and last.of) or is_part_of_name(last):
        return None
    are_plain = all(not (each.of or each.restrictions) for each in nouns.items[:-1]) and all(
        map(_is_bare, nouns.items[1:])
    )
    sorts = ("identifiers", "attributes", "measures of a thing", "moments", "particulars")
    if not are_plain or not all(any(is_among(each.head.key, one) for one in sorts) for each in nouns.items[:-1]):
        return None
    items = (replace(each, determiner=lead.determiner, of=last.of, own=each.own | last.own) for each in nouns.items)
    return replace(nouns, items=tuple(items))


def _with_one_quality(nouns: Joined[Noun]) -> Joined[Noun] | None:
    """ "A missing name or signature" is no signature that is there."""
    lead, *later = nouns.items
    quality = lead.words[0]
    is_shared = quality.key in words("qualities that cover a list")
    are_lone = all(_is_bare(each) and each.role == "NOUN" and not (each.words[1:] or each.of) for each in later)
    is_either = nouns.links[-1].key == "or" and lead.determiner is not None and lead.determiner.key != "no"
    if not (is_shared and are_lone and is_either and len(lead.words) == 2 and lead.role == "NOUN"):
        return None
    others = (replace(each, words=(quality, each.head), determiner=lead.determiner) for each in later)
    return replace(nouns, items=(lead, *others))


def _labelled(nouns: Joined[Noun]) -> Joined[Noun] | None:
    """ "Parts A and B" are Part A and Part B."""
    lead, *later = nouns.items
    is_a_label = re.compile(r"[A-Z]|[IVX]+|\d+[a-z]?").fullmatch
    if not lead.label or not all(each.own == {each.head.place} and is_a_label(each.head.text) for each in later):
        return None
    one = singular(lead) if lead.role == "NOUNS" or entry(lead.head.key).plural else lead
    return replace(nouns, items=(one, *(replace(one, label=each.head, own=each.own) for each in later)))


def _by_modifier(noun: Noun) -> Joined[Noun] | None:
    """Adjectives with commas all hold, and so do those with "and" before one thing."""
    links = noun.modifier_links
    if not links or links[-1].key in (",", "but") or (links[-1].key == "and" and noun.role != "NOUNS"):
        return None
    edges = [-1, *(link.place for link in links)]
    groups = [[w for w in noun.words if start < w.place < stop] for start, stop in pairwise(edges)]
    rest = [word for word in noun.words if word.place > edges[-1]]
    size = 2 if rest[2:] and _is_an_adverb(rest[0].key) and not _is_an_adverb(groups[0][-1].key) else 1  # "Partly used"
    items = tuple(replace(noun, words=(*run, *rest[size:]), modifier_links=()) for run in (*groups, rest[:size]))
    return Joined(items, links)
