"""What it takes to do something: "drivers must be 21 to hire a car" is "may hire a car only if they are 21"."""

from dataclasses import replace
from typing import NamedTuple

from ..lexicon.amounts import Amount, compared
from ..lexicon.entries import entry, is_among, is_person, words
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
    objects,
    opening,
)
from .modals import semi_modal
from .phrases import is_name, lemma_of, quantifier, singular


class _Prerequisite(NamedTuple):
    clause: Clause
    aim: Auxiliary
    states: Joined[Verb]
    rest: Branch
    """It has the sentence's other adjuncts, such as an "unless"."""

    def sentence(self, aim: Auxiliary, connective: str, condition: Predicates) -> Sentence:
        assert self.clause.subject
        said = Clause(Joined((_again(self.clause.subject.items[0]),)), condition)
        tail = Adjunct(aim.word._replace(key=connective), Joined((Joined((said,)),)))
        main = Joined((replace(self.clause, predicates=aim),))
        return Sentence((replace(self.rest, main=main, tails=(tail, *self.rest.tails), is_a_prerequisite=True),))


def with_prerequisite_as_condition(sentence: Sentence) -> Sentence:
    found = _prerequisite(sentence)
    if found is None:
        return sentence
    is_past = found.states.items[0].role == "PERFECT"  # "Must have lived here for 5 years to apply"
    have = found.aim.word._replace(key="have", role="HAVE")
    return found.sentence(found.aim, "only if", Auxiliary(have, found.states) if is_past else found.states)


def as_supposed_lack(question: Sentence) -> Sentence | None:
    """ "Must Al have a badge to enter?" is "Is it true that Al may not enter if Al has no badge?"."""
    found = _prerequisite(question)
    if found is None or found.states.links or found.states.items[0].role == "PERFECT":
        return None
    word, (state,) = found.aim.word, found.states.items
    denial = (word._replace(key="not", role="NOT"),)
    helper = word._replace(key="do") if state.role == "BASE" else word._replace(key="is", role="BE")
    return found.sentence(replace(found.aim, adverbs=denial), "if", Auxiliary(helper, state, denial))


def _prerequisite(sentence: Sentence) -> _Prerequisite | None:
    (branch, *later), main = sentence.branches, sentence.branches[0].main
    clause = main.items[0] if main and not main.links and not later else None
    if (
        type(clause) is not Clause
        or not clause.subject
        or clause.subject.links
        or any(each.closing for each in branch.tails)
    ):
        return None
    noun, found = clause.subject.items[0], _required(clause.predicates)
    if found is None or quantifier(noun) == "no":
        return None
    must, states = found
    if len({each.role == "PERFECT" for each in states.items}) > 1:
        return None
    aims = [each for each in branch.leads if each.setting and each.word.key == "to"][:1]
    if aims and aims[0].setting:
        purpose = first(aims[0].setting)
    elif not states.items[-1].parts:
        return None
    else:
        *earlier, last = states.items
        purpose = first(last.parts[-1])
        whom = next((first(each).nouns for each in last.parts[-2:-1] if first(each).key == "for"), None)
        if whom and (whom.items[0].role == "PRONOUN" or _is_someone(whom.items[0])):  # "… for you to get help"
            return None
        states = replace(states, items=(*earlier, replace(last, parts=last.parts[:-1])))
    purpose = _as_infinitive(purpose)
    if purpose.kind is not PartKind.INFINITIVE or not purpose.verb or not all(map(_says_something, states.items)):
        return None
    is_status = lemma_of(main_verb(purpose.verb)) == "qualify" or main_verb(purpose.verb).complement.key == "eligible"
    is_plain = not any(each.conditions for each in (*branch.leads, *branch.tails))
    is_status = is_status or (is_plain and _is_a_reward(main_verb(purpose.verb)))
    is_attained = is_plain and lemma_of(main_verb(purpose.verb)) in words("verbs of attaining")
    is_attained = is_attained and states.items[-1].role != "PASSIVE"  # "Must be trained to use it"
    if not (is_status or (_is_someone(noun) and (is_attained or any(map(_is_a_credential, states.items))))):
        return None
    states = replace(states, items=tuple(map(_as_a_minimum, states.items)))
    said = purpose.own.union(*(each.own for each in aims))
    aim = Auxiliary(must._replace(key="do" if is_status else "may"), purpose.verb, own=said)
    return _Prerequisite(
        clause, aim, states, replace(branch, leads=tuple(each for each in branch.leads if each not in aims))
    )


def _required(predicates: Predicates) -> tuple[Word, Joined[Verb]] | None:
    """The "must" or "has to", and the verbs after it, which then account for the words between them."""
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
    states = _states(rest, said)
    return (node.word, states) if node.word and not node.adverbs and states else None


def _states(node: Predicates, said: frozenset[int]) -> Joined[Verb] | None:
    """ "Be 21 and hold a licence" as one list, without its auxiliaries. None where that would lose something."""
    if isinstance(node, Joined):
        parts = [found for each in node.items if (found := _states(each, said))]
        if len(parts) < len(node.items) or (node.links and any(each.links for each in parts)):
            return None
        if not node.links:
            return replace(parts[0], own=parts[0].own | node.own)
        return Joined(tuple(each.items[0] for each in parts), node.links, node.own.union(*(each.own for each in parts)))
    if node.adverbs:
        return None
    if type(node) is Auxiliary:
        return _states(node.rest, said | node.own)
    assert type(node) is Verb
    is_plain = node.role == "PASSIVE" or (node.parts and node.role in ("", "BASE", "PERFECT"))
    return Joined((replace(node, own=node.own | said),)) if is_plain else None


def _as_a_minimum(state: Verb) -> Verb:
    """Who "must be 21" may be older, and who "must have 3 years of service" may have more."""
    if not state.parts or (isinstance(state.parts[0], Joined) and state.parts[0].links):
        return state
    head = first(state.parts[0])
    if head.kind is PartKind.AMOUNT and head.word:
        head = replace(head, word=_or_more(head.word))
    elif head.kind is PartKind.OBJECT and head.nouns:
        nouns = tuple(replace(each, number=each.number and _or_more(each.number)) for each in head.nouns.items)
        head = replace(head, nouns=replace(head.nouns, items=nouns))
    is_a_rank = head.nouns and head.nouns.items[0].head.key in ("rank", "ranking", "position", "priority")
    return state if is_a_rank else replace(state, parts=(head, *map(_of_at_least, state.parts[1:])))


def _of_at_least(part: Part | Joined[Part]) -> Part | Joined[Part]:
    """The "of 700" of "must have a score of 700"."""
    inner = first(part).inner
    is_plain = not any(isinstance(each, Joined) and each.links for each in (part, inner))
    figure = first(inner) if inner and is_plain and first(part).key == "of" else None
    if figure is None or figure.kind is not PartKind.AMOUNT or not figure.word:
        return part
    return replace(first(part), inner=replace(figure, word=_or_more(figure.word)))


def _or_more(figure: Word) -> Word:
    amount = figure.value
    if not isinstance(amount, Amount) or not amount.range.point or figure.key.startswith("exactly"):
        return figure
    return figure._replace(value=amount._replace(range=compared(">=", amount.range.point, amount.range.unit)))


def _as_infinitive(part: Part) -> Part:
    """ "To vote" may have been taken for "to" and a noun."""
    noun = part.nouns.items[0] if part.key == "to" and part.nouns and not part.nouns.links else None
    if noun is None or noun.own != {noun.head.place} or noun.restrictions or not entry(noun.head.key).is_verb:
        return part
    verb = Verb(noun.head._replace(role="BASE"), (), own=noun.own)
    return replace(part, kind=PartKind.INFINITIVE, nouns=None, verb=verb)


def _is_a_reward(aim: Verb) -> bool:
    """ "To pass" and "to get a refund" are, and "to get help" is not."""
    nouns = objects(aim.parts[0]) if aim.parts and lemma_of(aim) in ("get", "receive") else None
    if nouns is None:
        return lemma_of(aim) in ("pass", "graduate")
    noun = nouns.items[0]
    return noun.words[0].key == "free" or any(
        is_among(noun.head.key, each) for each in ("levies", "awards", "credentials")
    )


def _is_someone(noun: Noun) -> bool:
    return noun.role == "PRONOUN" or is_name(noun) or is_person(entry(noun.head.key).singular)


def _says_something(state: Verb) -> bool:
    return bool(state.parts) or state.role == "PASSIVE"


def _is_a_credential(state: Verb) -> bool:
    """An age, a standing or a licence. "Must have a radio to call for help" only says what the radio is for."""
    head = first(state.parts[0]) if state.parts else Part(PartKind.NONE)
    if (state.word.key if state.word else head.key) in words("standings"):
        return True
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
