"""One permission in several wordings: "guests may park", "let guests park" and "parking is allowed"."""

from collections import defaultdict
from collections.abc import Iterable

from ...kb.logic.predicates import (
    ANYTHING,
    GAP,
    MAY,
    SHOULD,
    SOMEONE,
    YOU,
    in_mode,
    mode_of,
    opposite,
    parts_of,
    predicate,
)
from ...kb.logic.rules import Literal, Rule, Variable
from ..lexicon.entries import entry, is_happening

_ANYONE = Variable("whoever acts")
_ALLOWS = {"allow": True, "permit": True, "prohibit": False, "forbid": False, "ban": False}


def as_permission(literal: Literal) -> Literal | None:
    return _to_someone(literal) or _to_anyone(literal)


def _to_someone(literal: Literal) -> Literal | None:
    """ "Guests may enter", for "let guests enter" and "allow guests to enter"."""
    name = parts_of(literal.predicate)
    if not name or name.verb not in ("allow", "let", "permit") or name.mode != SHOULD or name.rest[:1] != (GAP,):
        return None
    rest, (agent, subject, *things) = name.rest[1 if name.verb == "let" else 2 :], literal.arguments
    if rest[:1] == (GAP,) and type(things[0]) is str:  # "To park" was taken for a noun.
        rest = (str(things.pop(0)), *rest[1:])
    if agent != YOU or not rest or rest[0] == GAP or (name.verb != "let" and name.rest[1] != "to"):
        return None
    allowed = Literal(predicate(rest[0], rest[1:], MAY), (subject, *things))
    return allowed if literal.positive else opposite(allowed)


def _to_anyone(literal: Literal) -> Literal | None:
    """ "Nobody may smoke", for "smoking is banned". That it is not banned allows nothing."""
    name = parts_of(literal.predicate)
    if name and name.verb == "give" and type(deed := literal.arguments[-1]) is Variable and not literal.positive:
        return _to_anyone(Literal(name.but(verb="allow"), (*literal.arguments[:-1], deed.name), False))  # "No smoking"
    if not name or name.verb not in _ALLOWS or name.rest[:1] != (GAP,) or name.tense or name.mode not in ("", SHOULD):
        return None
    agent, deed, *things = literal.arguments
    if agent not in (YOU, SOMEONE) or type(deed) is not str or " " in deed or not is_happening(deed):
        return None
    allowed = Literal(predicate(entry(deed).verb, name.rest[1:], MAY), (_ANYONE, *things))
    if not literal.positive:
        return opposite(allowed) if _ALLOWS[name.verb] else None
    return allowed if _ALLOWS[name.verb] else opposite(allowed)


def _action(literal: Literal) -> str:
    return in_mode(literal, MAY).predicate


def with_one_permission(rules: list[Rule]) -> list[Rule]:
    """Wherever advice words one permission in several ways, they all say who may, so that they meet."""
    permissions = {head: found for head in {rule.head for rule in rules} if (found := as_permission(head))}
    wordings = defaultdict(set)
    for head in (rule.head for rule in rules if permissions and (rule.head in permissions or mode_of(rule.head))):
        wordings[_action(permissions.get(head, head))].add(_action(head))
    found = []
    for rule in rules:
        head = permissions.get(rule.head)
        if head is None or len(wordings[_action(head)]) == 1:
            found.append(rule)
        elif head.arguments[0] == _ANYONE:
            body = (each for each in rule.body if each.arguments != rule.head.arguments[1:2])
            found += (rule, rule._replace(head=head, body=(Literal(ANYTHING, (_ANYONE,)), *body)))
        else:
            found.append(rule._replace(head=head))
    return found


def as_advised(asked: Literal, heads: Iterable[Literal]) -> Literal | None:
    """A question about a permission, in the words of the advice if those are others."""
    wanted, heads = _to_someone(asked) or asked, list(heads)
    if any(mode_of(each) and _action(each) == _action(wanted) for each in heads):
        return wanted if wanted != asked else None
    for head in heads if mode_of(wanted) == MAY or not wanted.positive else ():
        if (given := as_permission(head)) and _action(given) == _action(wanted):
            who, *things = wanted.arguments
            said = [getattr(each, "name", each) for each in head.arguments[: len(head.arguments) - len(things)]]
            start = said if given.arguments[0] == _ANYONE else (YOU, who, *said[2:])
            return Literal(head.predicate, (*start, *things), head.positive == (wanted.positive == given.positive))
    return None
