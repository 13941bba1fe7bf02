"""Facts that do not contradict, but of which a correction leaves only the later: living in Paris, and in Rome."""

from collections.abc import Mapping

from ...kb.logic.predicates import GAP, IS, kind_named, noun_of, owned_noun, parts_of
from ...kb.logic.rules import Literal, Term
from ..lexicon.entries import is_among, words


def supersedes(new: Literal, old: Literal, usage: Mapping[str, str]) -> bool:
    if not (new.positive and old.positive) or new.test or old.test or new == old:
        return False
    if new.predicate == old.predicate == IS:
        role = new.arguments[1]
        return role == old.arguments[1] and owned_noun(role) in words("roles with one holder")
    if new.arguments[:1] != old.arguments[:1]:
        return False
    if (ours := kind_named(new).split()) and (theirs := kind_named(old).split()):  # "A gold member", "red"
        return ours[1:] == theirs[1:] and words("colours and tiers").issuperset([ours[0], theirs[0]])
    return bool(_slot(new, usage)) and _slot(new, usage) == _slot(old, usage)


def _slot(fact: Literal, usage: Mapping[str, str]) -> str:
    """What the fact gives the one answer to, if anything: where its subject lives, or how it pays."""
    name = parts_of(fact.predicate)
    if name is None or name.mode or name.perfect or name.tense or name.rest[1:] != (GAP,):
        return ""
    said = f"{name.verb} {name.rest[0]}"
    if said in ("be in", "be at"):
        return "is where" if _is_a_place(fact.arguments[1], usage) else ""
    return said if said in words("phrases with one answer") else ""


def _is_a_place(term: Term, usage: Mapping[str, str]) -> bool:
    """As "the garden", "Rome" and "work" are, and "debt" and "a meeting" are not."""
    shown = usage.get(noun_of(term), "")
    return shown[:1].isupper() or any(is_among(noun_of(term), each) for each in ("places to be at", "rooms", "sites"))
