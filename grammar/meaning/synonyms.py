"""Two phrases for one action: "give a refund" and "refund the item"."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...kb.logic.matching import match, substituted
from ...kb.logic.predicates import GAP, SHOULD, SOMEONE, YOU, in_mode, mode_of, parts_of
from ...kb.logic.rules import Literal, Rule, Term, Variable, subterms, variables
from ..lexicon.entries import entry, nouns_of_verb, words
from .named_amounts import levy_in


class Synonym(NamedTuple):
    """The phrase means what `meant` does. Both are positive, and commands if they have a mode."""

    phrase: Literal
    meant: Literal


def _name(term: Term) -> str:
    """The singular noun of a variable or of a thing."""
    start, _, last = (term.noun if type(term) is Variable else term if type(term) is str else "").rpartition(" ")
    return f"{start} {entry(last).singular}".strip()


def _plain(literal: Literal) -> Literal:
    return in_mode(literal, SHOULD) if mode_of(literal) else literal.atom


def made_thing(literal: Literal) -> str:
    """The refund of "give a refund"."""
    name = parts_of(literal.predicate)
    is_light = name and name.mode and name.verb in words("verbs of making") and name.rest == (GAP,)
    return _name(literal.arguments[1]) if is_light and literal.arguments[0] == YOU else ""


def _gift(literal: Literal) -> str:
    """The refund of "give a refund" and of "issue a refund to the customer"."""
    name = parts_of(literal.predicate)
    is_given = (
        name and name.mode and name.verb in ("give", "issue", "grant") and name.rest in ((GAP,), (GAP, "to", GAP))
    )
    return _name(literal.arguments[1]) if is_given and literal.arguments[0] == YOU else ""


class Synonyms:
    def __init__(self, stated: Iterable[Synonym], rules: Sequence[Rule]) -> None:
        self._stated: dict[str, list[Synonym]] = defaultdict(list)
        for each in stated:
            self._stated[each.phrase.predicate].append(each)
        self._by_verb: dict[str, dict[object, Literal]] = defaultdict(dict)
        self._by_object: dict[str, dict[object, Literal]] = defaultdict(dict)
        self._gifts: dict[tuple[str, str], Literal] = {}
        """Each "give a refund", by its noun and by what it may be a refund of or to."""
        self._banned = {made_thing(rule.head) for rule in rules if not rule.head.positive} - {""}
        self._advised = {_plain(rule.head).predicate for rule in rules}
        for rule in (each for each in rules if _gift(each.head) and each.head.positive):
            things = rule.head.arguments[2:] or subterms(term for each in rule.body for term in each.arguments)
            self._gifts |= {(_gift(rule.head), _name(each)): _plain(rule.head) for each in ("", *things)}
        for head in dict.fromkeys(rule.head for rule in rules):
            if name := parts_of(head.predicate):
                key = name.verb, name.rest, tuple(map(_name, head.arguments[1:]))
                is_done = name.mode or head.arguments[:1] == (SOMEONE,)
                for noun in nouns_of_verb(name.verb) if is_done and name.rest == (GAP,) else ():
                    self._by_verb[noun].setdefault(key, _plain(head))
                if head.positive and name.rest[:1] == (GAP,) and name.verb != "be":
                    self._by_object[_name(head.arguments[1])].setdefault(key, _plain(head))

    def candidates(self, literal: Literal) -> list[Literal]:
        """What "give a refund" or "no refund" may stand for. The same words, if some advice is to do just that."""
        noun = made_thing(literal)
        if not noun:
            return []
        verbs = [each for each in self._by_verb.get(noun, {}).values() if made_thing(each) != noun]
        others = list(self._by_object.get(noun, {}).values()) if not literal.positive else []
        return verbs or ([] if any(each.predicate == _plain(literal).predicate for each in others) else others)

    def _as_a_gift(self, literal: Literal) -> list[Literal]:
        """The "give a refund" of the advice, for a "refund the item" or an "issue a refund" that it lacks."""
        name = parts_of(literal.predicate)
        if not (self._gifts and name and name.rest == (GAP,)) or _plain(literal).predicate in self._advised:
            return []
        thing = _name(literal.arguments[1])
        keys = [(thing, "")] if _gift(literal) else [(noun, thing) for noun in nouns_of_verb(name.verb) if thing]
        found = (self._gifts.get(key) for key in keys if literal.arguments[0] == YOU)
        return [each for each in found if each and not (_gift(literal) and each.arguments[2:])]

    def meant(self, literal: Literal, conditions: Sequence[Literal] = (), is_a_ban: bool = False) -> Literal:
        """The literal in the form that the policy uses. `conditions` may have a variable for what it acts on.

        A ban keeps the variables of that form: "no refund" is about each thing that other advice refunds.
        """
        if not parts_of(literal.predicate) or not (self._stated or mode_of(literal)):
            return literal
        for phrase, meant in self._stated.get(_plain(literal).predicate, ()):
            named = _plain(literal)._replace(arguments=tuple(map(_loosely, literal.arguments, phrase.arguments)))
            if (binding := match(phrase, named)) is not None:
                return _like(literal, _bound(substituted(meant, binding), (*conditions, literal)))
        if self._banned and (levy := levy_in(literal)) and levy.noun in self._banned:
            return levy.with_of._replace(positive=literal.positive)  # "No discount" then covers "a 10% discount".
        found = self.candidates(literal) or self._as_a_gift(literal)
        return _like(literal, _bound(found[0], conditions, is_a_ban)) if len(found) == 1 else literal


def _loosely(term: Term, wanted: Term) -> Term:
    return wanted if type(wanted) is str and _name(term) == _name(wanted) else term


def _the_one(name: str) -> str:
    """ "The item", for "any sale item"."""
    head = name.rpartition(" ")[2]
    return head if head in ("item", "product", "order", "purchase") else name


def _bound(literal: Literal, conditions: Sequence[Literal], stays_general: bool = False) -> Literal:
    """Each thing is the variable of that name in the conditions, and else "the" such thing."""
    known = {_name(each).rpartition(" ")[2]: each for each in variables(t for lit in conditions for t in lit.arguments)}
    names = {term: _name(term) for term in literal.arguments if term not in (YOU, SOMEONE) and _name(term)}
    chosen = {
        term: known.get(
            name.rpartition(" ")[2], _the_one(name) if type(term) is Variable and not stays_general else term
        )
        for term, name in names.items()
    }
    return substituted(literal, chosen)


def _like(said: Literal, meant: Literal) -> Literal:
    """With the mode and the sign of what was said."""
    return (
        in_mode(meant, mode_of(said) or SHOULD, said.positive)
        if mode_of(meant)
        else meant._replace(positive=said.positive)
    )
