"""What it takes to do something: "drivers must be 21 to hire a car" is "may hire a car only if they are 21"."""

from dataclasses import replace

from ..lexicon.entries import entry, is_among, is_person
from ..lexicon.tokens import Word
from ..parse.syntax import (
    Adjunct,
    Auxiliary,
    Branch,
    Clause,
    Joined,
    Noun,
    Part,
    PartKind,
    Predicates,
    Sentence,
    Verb,
    first,
    main_verb,
    opening,
)
from .modals import semi_modal
from .phrases import is_name, lemma_of, quantifier, singular


def with_prerequisite_as_condition(sentence: Sentence) -> Sentence:
    (branch, *later), main = sentence.branches, sentence.branches[0].main
    clause = main.items[0] if main and not main.links and not later and not branch.tails else None
    if type(clause) is not Clause or not clause.subject or clause.subject.links or branch.leads[1:]:
        return sentence
    noun, found = clause.subject.items[0], _required(clause.predicates)
    if found is None or quantifier(noun) == "no":
        return sentence
    must, state = found
    if branch.leads:
        purpose = first(branch.leads[0].setting) if branch.leads[0].setting else Part(PartKind.NONE)
    else:
        purpose, state = first(state.parts[-1]), replace(state, parts=state.parts[:-1])
    purpose = _as_infinitive(purpose)
    if purpose.kind is not PartKind.INFINITIVE or not purpose.verb or not state.parts:
        return sentence
    is_status = lemma_of(main_verb(purpose.verb)) == "qualify" or main_verb(purpose.verb).complement.key == "eligible"
    if not ((is_status and branch.leads) or (_is_someone(noun) and _is_a_credential(state))):
        return sentence
    said = purpose.own.union(*(each.own for each in branch.leads))
    aim = Auxiliary(must._replace(key="do" if is_status else "may"), purpose.verb, own=said)
    condition = Joined((Joined((Clause(Joined((_again(noun),)), state),)),))
    only_if = Adjunct(must._replace(key="only if"), condition)
    return Sentence((Branch(Joined((Clause(clause.subject, aim),)), tails=(only_if,), own=branch.own),))


def _required(predicates: Predicates) -> tuple[Word, Verb] | None:
    """The "must" or "has to", and the verb after it, which then accounts for the words between them."""
    if isinstance(predicates, Joined) and predicates.links:
        return None
    node = opening(predicates)
    modal = semi_modal(node) if type(node) is Verb else None
    if modal and modal.voice == "must" and not modal.denies:
        rest, said = modal.infinitive, modal.words
    elif type(node) is Auxiliary and node.word.key == "must":
        rest, said = node.rest, node.own
    else:
        return None
    must = node.word if not node.adverbs else None
    while must and not (isinstance(rest, Joined) and rest.links) and not (node := opening(rest)).adverbs:
        if type(node) is Verb:
            return (must, replace(node, own=node.own | said)) if node.parts and node.role in ("", "BASE") else None
        assert type(node) is Auxiliary
        rest, said = node.rest, said | node.own
    return None


def _as_infinitive(part: Part) -> Part:
    """ "To vote" may have been taken for "to" and a noun."""
    noun = part.nouns.items[0] if part.key == "to" and part.nouns and not part.nouns.links else None
    if noun is None or noun.own != {noun.head.place} or noun.restrictions or not entry(noun.head.key).is_verb:
        return part
    verb = Verb(noun.head._replace(role="BASE"), (), own=noun.own)
    return replace(part, kind=PartKind.INFINITIVE, nouns=None, verb=verb)


def _is_someone(noun: Noun) -> bool:
    return noun.role == "PRONOUN" or is_name(noun) or is_person(entry(noun.head.key).singular)


def _is_a_credential(state: Verb) -> bool:
    """An age, a standing or a licence. "Must have a radio to call for help" only says what the radio is for."""
    head = first(state.parts[0])
    nouns = head.nouns.items if head.kind is PartKind.OBJECT and head.nouns else ()
    if state.word is None:
        return head.kind is PartKind.AMOUNT or (bool(nouns) and all(quantifier(each) == "some" for each in nouns))
    are_papers = bool(nouns) and all(is_among(entry(each.head.key).singular, "credentials") for each in nouns)
    return lemma_of(state) in ("have", "hold", "show") and are_papers


def _again(noun: Noun) -> Noun:
    """The subject, when it is named for the second time."""
    if not quantifier(noun):
        return replace(noun, restrictions=())
    if noun.role == "PRONOUN":
        return Noun((noun.head._replace(key="they"),), "PRONOUN")
    return replace(singular(noun), determiner=noun.head._replace(key="the"), restrictions=(), how_many=None)
