"""An abbreviation is a second name: after "a purchase order (PO)", a valid PO is a valid purchase order."""

from collections.abc import Mapping

from ...kb.logic.matching import substituted
from ...kb.logic.predicates import kind, kind_named
from ...kb.logic.rules import Literal, Term, subterms
from ..lexicon.entries import entry, is_participle, pluralised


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
