"""In "a fee of $5 applies" the amount is part of the conclusion; in "a claim of $5 is paid" it is a condition."""

from dataclasses import replace

from ...kb.logic.units import is_money_or_percent
from ..lexicon.amounts import Amount
from ..lexicon.entries import is_among, is_person, words
from ..parse.syntax import Noun, Part, PartKind, Predicates, Verb, first, main_verb, negation, objects
from .phrases import lemma_of, quantifier
from .tree import TRUE, AllOf, Exists, Given, Node, walk


def as_levy(noun: Noun, predicates: Predicates, concludes: bool) -> tuple[Noun, Verb | None] | None:
    """The subject as "the fee", and what is said of its amount, if anything."""
    verb = main_verb(predicates)
    said = lemma_of(verb) if verb.word else verb.complement.key
    is_levy = is_among(noun.head.key, "levies") or (said == "apply" and not is_person(noun.head.key))
    is_new = noun.role == "NOUN" and not noun.owner and (not noun.determiner or noun.determiner.key in ("a", "an"))
    if not (is_levy and is_new and said in words("words of levying")) or negation(predicates):
        return None
    # "A $5 fee is charged" has to stay what "charge a $5 fee" is, and elsewhere "of $5" describes well enough.
    size = size_of(noun) if (verb.role != "PASSIVE" if noun.number else concludes) else None
    is_on_a_kind = any(quantifier(each) for part in verb.parts if (nouns := objects(part)) for each in nouns.items)
    others = verb.parts if verb.word else verb.parts[1:]
    is_alone = said in ("apply", "payable") and is_among(noun.head.key, "levies") and not others
    is_bare = ((concludes and is_on_a_kind) or is_alone) and not (noun.number or noun.restrictions or noun.of)
    if not (size or is_bare) or any(first(each).kind is PartKind.OBJECT for each in verb.parts):
        return None
    the = (noun.determiner or noun.head)._replace(key="the", role="DETERMINER")
    return replace(noun, determiner=the, number=None, restrictions=()), size


def with_size(size: Node, levied: Node) -> Node:
    """The amount holds for just those things on which it is levied, and at the same times."""
    kinds = [replace(each, claim=TRUE) for each in walk(levied) if type(each) is Exists and not each.is_made]
    settings = [each.condition for each in walk(levied) if type(each) is Given and each.is_setting]
    return AllOf((Given(AllOf((*kinds, *settings)), size) if kinds or settings else size, levied), contrasts=True)


def size_of(noun: Noun) -> Verb | None:
    """What "a $5 fee" and "a fee of $5" say of the fee."""
    if noun.number and not noun.restrictions:  # "A $5 fee", "a 10% discount"
        value = noun.number.value
        is_size = isinstance(value, Amount) and is_money_or_percent(value.range.unit)
        own = frozenset({noun.number.place})
        return Verb(None, (Part(PartKind.AMOUNT, noun.number, own=own),)) if is_size else None
    if noun.number or len(noun.restrictions) != 1:
        return None
    (restriction,) = noun.restrictions
    phrase = main_verb(restriction.predicates)
    of = phrase.complement
    if phrase.word or of.key != "of" or not (of.inner or (of.nouns and of.nouns.items[0].calculation)):
        return None
    amount = of.inner or Part(PartKind.OBJECT, nouns=of.nouns)
    return replace(phrase, parts=(amount, *phrase.parts[1:]), own=phrase.own | of.own | restriction.own)
