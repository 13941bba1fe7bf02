"""The other names that a quantity goes by: "the number of items" for "the order has … items"."""

from ...kb.logic.predicates import (
    AMOUNT_GAP,
    GAP,
    US,
    Predicate,
    is_now,
    noun_of,
    owned,
    owned_noun,
    predicate,
)
from ...kb.logic.rules import (
    Compound,
    Term,
)
from ..lexicon.entries import entry, pluralised, words

LATENESS = ("late", "early", "overdue")
_SCORES = predicate("score", [AMOUNT_GAP])
_MEASURED_IN_TIME = (("service",), ("experience",), ("membership",))


def other_names(quantity: Term) -> list[Term]:
    """ "The room's temperature" is also "the room temperature"."""
    if type(quantity) is Compound and owned_noun(quantity) and type(quantity.arguments[0]) is str:
        return [f"{quantity.arguments[0]} {owned_noun(quantity)}"]
    if type(quantity) is str and " " in quantity and " of " not in quantity and not is_now(quantity):
        owner, name = quantity.split(" ", 1)
        return [owned(owner, name), *([f"{name} of {owner}"] if name in words("quantities") else [])]
    name, _, owner = quantity.partition(" of ") if type(quantity) is str else ("", "", "")
    return [f"{owner} {name}"] if name in words("quantities") and name != "number" and owner.isalpha() else []


def nouns_for(clause: Predicate, arguments: tuple[Term, ...]) -> list[Term]:
    """ "There are 6 guests" gives the number of guests, and "Tom scores 80" his score."""
    if clause.verb == "exist" and clause.subject[1:] and not clause.rest:
        return [f"number of {pluralised(' '.join(clause.subject[1:]))}"]
    if clause.verb == "have" and clause.rest[:1] == (AMOUNT_GAP,) and clause.rest[1:] in _MEASURED_IN_TIME:
        return [" ".join(clause.rest[1:]), owned(arguments[0], " ".join(clause.rest[1:]))]  # "6 years of service"
    holder = noun_of(arguments[0]) if arguments and type(arguments[0]) is str else ""
    is_in_hand = (holder in words("things in hand") or arguments[:1] == (US,)) and GAP not in clause.rest
    if clause.verb in ("have", "contain") and clause.rest[:1] == (AMOUNT_GAP,) and clause.rest[1:] and is_in_hand:
        return [f"number of {pluralised(' '.join(clause.rest[1:]))}"]  # "The order has 4 items."
    match clause.verb, clause.rest:
        case "be", (str(state), "by", "#") if state in LATENESS:  # "Late by 3 days" is "3 days late".
            return [Compound(clause.but(rest=(AMOUNT_GAP, state)), arguments)]
        case "be", (str(state), "#") if state in LATENESS:
            return [Compound(clause.but(rest=(AMOUNT_GAP, state), perfect=False), arguments)]
        case "be", ("#", str(state)) if state in LATENESS:
            return [Compound(clause.but(rest=(state, "by", AMOUNT_GAP)), arguments)]
    return [owned(arguments[0], "score")] if clause == _SCORES else []


def clauses_for(quantity: Term) -> list[Term]:
    """The other way round. What a thing costs is its price, too."""
    name = owned_noun(quantity)
    if type(quantity) is Compound and name in ("cost", "price"):
        other = owned(quantity.arguments[0], "price" if name == "cost" else "cost")
        return [other, *other_names(other)]
    if type(quantity) is Compound and name == "score":
        return [Compound(_SCORES, quantity.arguments)]
    if type(quantity) is str and quantity.startswith("number of "):
        *modifiers, noun = quantity.split()[2:]
        return [Compound(predicate("exist", subject=(AMOUNT_GAP, *modifiers, entry(noun).singular)), ())]
    return []
