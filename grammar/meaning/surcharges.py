"""A value that one sentence both gives and changes: "the fee is $30, plus $10 if the bag is heavy"."""

from collections.abc import Sequence
from dataclasses import replace

from ...kb.logic.expressions import ADJUSTMENT, SO_FAR, VALUE, Operator, operation, operator_of
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Literal, measure
from ..lexicon.amount_words import write_number
from ..lexicon.amounts import Amount, relation_in
from ..lexicon.tokens import Word
from ..parse.syntax import (
    Auxiliary,
    Branch,
    Clause,
    Joined,
    Part,
    PartKind,
    Predicates,
    Sentence,
    Verb,
    auxiliaries,
    first,
    main_verb,
    negation,
    opening,
)
from .doubts import Implausible
from .lowering import Conclusion
from .modals import MODES
from .phrases import lemma_of
from .scope import Scope
from .tree import Node, walk


def with_last_term_apart(conclusions: list[Conclusion], said: Sequence[Word]) -> list[Conclusion]:
    """After a comma, the last term of a sum is an adjustment, since the condition that follows is only its own."""
    connective = next((each.place for each in said if each.role == "CONNECTIVE"), len(said))
    signs = [each for each in said[:connective] if each.role == "OPERATOR" and each.key in ("plus", "minus", "less")]
    match conclusions:
        case [Conclusion(Literal(name, (quantity, Compound() as total)), givens)] if name == VALUE:
            operator = operator_of(total)
            are_figures = all(type(each) is Range for each in total.arguments)  # Nobody says "$10 plus $5" for $15.
            is_apart = signs and (signs[-1].after_comma or are_figures)
            if is_apart and operator and operator in (Operator.PLUS, Operator.MINUS):
                base, extra = total.arguments
                start = measure(quantity, base) if type(base) is Range else Literal(VALUE, (quantity, base))
                change = Literal(ADJUSTMENT, (quantity, operation(operator, SO_FAR, extra)))
                opening_ = tuple(each for each in givens if not _follows(each.condition, signs[-1]))
                return [Conclusion(start, opening_), Conclusion(change, givens)]
    return conclusions


def _follows(condition: Node, sign: Word) -> bool:
    return any(place > sign.place for each in walk(condition) for place in each.words)


def with_later_terms_as_changes(sentence: Sentence) -> Sentence:
    """ "…, plus $5 if it is late" is "…, and it is increased by $5 if it is late"."""
    opener, *later = sentence.branches
    clause = opener.main.items[-1] if opener.main else None

    def changed(branch: Branch) -> Branch:
        if not (branch.joint and branch.joint.role == "ADDING" and branch.complement):
            return branch
        sign, amount = branch.joint, branch.complement.complement
        if type(clause) is not Clause or not clause.subject or branch.complement.parts[1:] or branch.complement.word:
            raise Implausible(sign)
        inner = None if amount.nouns else amount
        by = Part(PartKind.PHRASE, sign._replace(key="by", role="PREPOSITION"), amount.nouns, inner)
        verb = Verb(sign._replace(key="increased" if sign.key == "plus" else "reduced", role="PASSIVE"), (by,))
        return replace(branch, main=Joined((Clause(clause.subject, verb),)), complement=None)

    return Sentence((opener, *map(changed, later)))


def as_default(scope: Scope, predicates: Predicates) -> str | None:
    """ "The size defaults to 20" in the words "the size is by default 20"."""
    verb = opening(predicates)
    if (
        type(verb) is not Verb
        or not verb.word
        or lemma_of(verb) != "default"
        or scope.key_at(verb.word.place + 1) != "to"
    ):
        return None
    be, to = "is" if verb.word.key == "defaults" else "are", scope.words[verb.word.place + 1]
    return f"{scope.text[: verb.word.start]}{be} by default{scope.text[to.end :]}"


def as_limited(scope: Scope, predicates: Predicates) -> str | None:
    """ "Is 5% of the price but must not exceed $50" in the words "…, capped at $50"."""
    if not isinstance(predicates, Joined) or len(predicates.items) != 2:
        return None
    value, limit = predicates.items
    nouns = main_verb(value).complement.nouns
    is_denied = type(limit) is Auxiliary and limit.word.key in (*MODES, "will") and negation(limit)
    if not (is_denied and nouns and nouns.items[0].calculation and auxiliaries(value) in (["is"], ["are"])):
        return None
    verb = main_verb(limit)
    word = first(verb.parts[0]).word if len(verb.parts) == 1 else None
    found = relation_in(word.value.range) if word and isinstance(word.value, Amount) else None
    closing = found and {("exceed", "="): "capped at", ("be", ">"): "capped at", ("be", "<"): "floored at"}.get(
        (lemma_of(verb), found[0])
    )
    if not (word and found and closing):
        return None
    start = scope.text[: predicates.links[0].start].rstrip(", ")
    return f"{start}, {closing} {write_number(found[1].point, found[1].unit)}{scope.text[word.end :]}"
