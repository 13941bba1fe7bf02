"""An abbreviation is a second name: after "a purchase order (PO)", a valid PO is a valid purchase order."""

from collections.abc import Mapping

from ...kb.logic.matching import substituted
from ...kb.logic.predicates import kind, kind_named
from ...kb.logic.rules import Compound, Literal, Term, subterms
from ..lexicon.entries import entry, is_participle, pluralised
from ..meaning.meanings import Advice


def aliases_of(advice: Advice) -> dict[Term, Term]:
    """In "the return on investment (ROI) is over 5%" the letters stand for the quantity, and not for the investment."""
    found = dict(advice.aliases)
    measured = (each.arguments[0] for rule in advice.rules for each in rule.literals() if each.test) if found else ()
    for quantity in (each for each in measured if type(each) is Compound):
        match quantity.functor.split(), quantity.arguments:
            case ["_", "be", "#", link, "_"], (str(one), str(other)):
                spellings = (f"{one} {link} {other}".split(), f"{one} {other}".split())
                initials = ("".join(word[0] for word in each) for each in spellings)
                found |= {each: quantity for each in initials if found.get(each) == other}
    return found


def spelled_in_full(literal: Literal, aliases: Mapping[Term, Term]) -> Literal:
    names = (each for each in subterms(literal.arguments) if type(each) is str)
    literal = substituted(literal, {**{each: _in_full(each, aliases) for each in names}, **aliases})
    name = kind_named(literal)
    if name and (full := _in_full(name, aliases)) != name:
        return literal._replace(predicate=kind(full, literal.arguments[0]).predicate)
    return literal


def _in_full(name: str, aliases: Mapping[Term, Term]) -> str:
    start, space, head = name.rpartition(" ")
    full = aliases.get(head) or aliases.get(head.removesuffix("s"))
    is_described = all(entry(each).is_adjective or is_participle(each) for each in start.split())  # Not "order ID"
    if type(full) is not str or name.endswith(full) or not is_described:
        return name
    return start + space + (full if head in aliases else pluralised(full))
