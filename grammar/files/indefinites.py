"""Facts about "a car" and "no car". Each is stated of the one term "car", which two facts need not mean alike."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...kb.logic.matching import substituted
from ...kb.logic.predicates import SOMEONE, YOU, kind, noun_of, owned
from ...kb.logic.rules import Literal, Term, subterms
from ..lexicon.entries import entry
from ..meaning.implications import is_someone
from ..meaning.meanings import Facts


class Told(NamedTuple):
    """What the facts so far say of one "a car". Two of each are enough to tell that there are several."""

    owners: tuple[Term, ...] = ()
    predicates: tuple[str, ...] = ()

    @property
    def is_confused(self) -> bool:
        """That Tom has a ticket and Ann has a ticket does no harm, until more is said of a ticket."""
        return len(self.owners) == len(self.predicates) == 2


def told_after(facts: Facts, told: Mapping[str, Told]) -> dict[str, Told]:
    """The entries that the facts change."""
    found, owners = {}, _owners(facts)
    for literal in (each for each in facts.literals if not _is_a_denial(each, facts)):
        for thing in (each for each in subterms(literal.arguments) if type(each) is str):
            if so_far := found.get(thing) or told.get(thing) or (thing in owners and Told()):
                more = ((*so_far.owners, *filter(None, [owners.get(thing)])), (*so_far.predicates, literal.predicate))
                found[thing] = Told(*(tuple(dict.fromkeys(each))[:2] for each in more))
    return found


def told_by(statements: Sequence[Facts]) -> dict[str, Told]:
    found: dict[str, Told] = {}
    for facts in statements:
        found |= told_after(facts, found)
    return found


def kept_apart(statements: Sequence[Facts]) -> tuple[Facts, ...]:
    """Once Ann drives a car too, the one that Tom drives is "Tom's car". The last is still "the car"."""
    told, owners = told_by(statements), [*map(_owners, statements)]
    last = {thing: owner for each in owners for thing, owner in each.items()}
    current, found = dict[str, Term](), []
    for facts, own in zip(statements, owners, strict=True):
        current |= {thing: owner for thing, owner in own.items() if told[thing].is_confused}
        names: dict[Term, Term] = {each: owned(owner, each) for each, owner in current.items() if owner != last[each]}
        literals = tuple(each if _is_a_denial(each, facts) else substituted(each, names) for each in facts.literals)
        implied = tuple(substituted(each, names) for each in facts.implied)
        found.append(
            facts if literals == facts.literals else replace(facts, literals=literals, implied=implied, typed="")
        )
    return tuple(found)


def _owners(facts: Facts) -> dict[str, Term]:
    """Each thing that the facts bring in as "a …", with who has it or acts on it."""
    pairs = (each.arguments[:2] for each in facts.literals if each.positive and not each.test and each.arguments[1:])
    return {
        thing: owner
        for owner, thing in pairs
        if type(thing) is str and facts.usage.get(thing, "").startswith(("a ", "an "))
        if owner not in (SOMEONE, YOU) and thing not in subterms([owner])
    }


def _is_a_denial(literal: Literal, facts: Facts) -> bool:
    """ "Al has no car" is about no car in particular."""
    is_any = any(
        facts.usage.get(each, "").startswith(("a ", "an ", "any ")) for each in literal.arguments if type(each) is str
    )
    return not (literal.positive or literal.test) and is_any


def denied_of_all(facts: Facts) -> Iterator[tuple[Literal, int]]:
    """Each denial such as "no window is open", with the place of the term that stands for all."""
    for literal in (each for each in facts.literals if not each.positive and not each.test):
        for place, term in enumerate(literal.arguments):
            is_nobody = term == SOMEONE and not literal.arguments[1:]
            if is_nobody or (type(term) is str and facts.usage.get(term, "").startswith("any ")):
                yield literal, place


def is_counterexample(fact: Literal, denial: Literal, place: int, known: Container[Literal]) -> bool:
    if not fact.positive or fact.predicate != denial.predicate:
        return False
    thing, every = fact.arguments[place], str(denial.arguments[place])
    noun = entry(every).singular
    is_one = (
        is_someone(thing)
        if every == SOMEONE
        else f" {noun_of(thing)}".endswith(f" {noun}") or kind(noun, thing) in known
    )
    return is_one and substituted(denial, {every: thing}) == -fact
