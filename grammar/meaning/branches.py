"""How the branches of one sentence stand to each other, and how a later one borrows the words of the first."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from ..lexicon.amounts import Amount, is_duration
from ..lexicon.entries import entry, is_among, words
from ..lexicon.tokens import Word
from ..parse.costs import is_quantity
from ..parse.parser import ASIDE
from ..parse.syntax import (
    Adjunct,
    Auxiliary,
    Branch,
    Clause,
    Joined,
    Mood,
    Noun,
    Part,
    PartKind,
    Predicates,
    Sentence,
    Unit,
    Verb,
    auxiliaries,
    first,
    last_verb,
    main_verb,
    negation,
    objects,
    opening,
)
from .doubts import Implausible, Unclear
from .modals import MODES, mode_in
from .phrases import is_a_mode, is_definite, is_past, lemma_of


def refuse_bare_condition(opener: Branch, said: Sequence[Word]) -> None:
    """ "If the customer has a gift card" is no advice to card."""
    roles = [each.role for each in said[-2:]]
    last = entry(said[-1].key)
    if opener.leads and roles == ["NOUN", "BASE"] and last.is_noun:
        raise Unclear("The conclusion is missing.", "Put a comma after the condition, then say what follows.", said[-1])
    is_verb = any(is_among(last.verb, each) for each in ("mostly verbs", "nouns or verbs"))
    ends_a_subject = not (opener.leads or opener.tails) and any(each.role == "RELATIVE" for each in said)
    if (
        ends_a_subject
        and roles[0] == "NOUN"
        and last.verb == said[-1].key
        and last.is_noun
        and not is_verb
        and roles[1].startswith("FINITE")
    ):
        raise Unclear("The conclusion is missing.", "Say what is so of them.", said[-1])


def _main_clauses(sentence: Sentence) -> list[Clause]:
    return [each for branch in sentence.branches if branch.main for each in branch.main.items if type(each) is Clause]


def with_gaps_filled(sentence: Sentence) -> Sentence:
    """ "The gate shall be shut and the guard called": the guard shall be called."""
    clauses = _main_clauses(sentence)
    if not clauses[1:]:
        return sentence
    model = clauses[0].predicates
    is_done = main_verb(model).role == "PASSIVE" and auxiliaries(model) in (["is"], ["are"])
    is_done = is_done and any(each.leads or each.tails for each in sentence.branches)
    if not (mode_in(model) or "will" in auxiliaries(model) or is_done):
        return sentence

    def filled(unit: Unit) -> Unit:
        verb = opening(unit.predicates) if type(unit) is Clause and unit.subject else None
        if type(unit) is not Clause or type(verb) is not Verb or not verb.word or not is_past(verb):
            return unit
        has_object = verb.parts and first(verb.parts[0]).kind is PartKind.OBJECT
        if negation(model) or has_object or main_verb(model).role != "PASSIVE":
            raise Implausible(verb.word)
        return replace(unit, predicates=_with_verb(model, replace(verb, word=verb.word._replace(role="PASSIVE"))))

    return with_each_unit(sentence, filled)


def _with_verb(node: Predicates, verb: Verb) -> Predicates:
    """The same auxiliaries before another verb."""
    node = opening(node)
    return replace(node, rest=_with_verb(node.rest, verb), adverbs=()) if type(node) is Auxiliary else verb


def with_each_unit(sentence: Sentence, change: Callable[[Unit], Unit]) -> Sentence:
    branches = (
        replace(each, main=replace(each.main, items=tuple(map(change, each.main.items)))) if each.main else each
        for each in sentence.branches
    )
    return Sentence(tuple(branches))


def with_shared_subject(sentence: Sentence) -> Sentence:
    """In "the fan should start if A and stop if B" it is the fan that stops."""
    opener, *later = sentence.branches
    clause = opener.main.items[-1] if opener.main else None
    if type(clause) is not Clause or not clause.subject:
        return sentence
    sentence = with_each_unit(sentence, lambda unit: _with_subject(unit, clause))
    opener, *later = sentence.branches
    if clause.subject.items[0].head.key in ("you", "we"):
        return sentence
    modal, verb = opening(clause.predicates), main_verb(clause.predicates)
    if type(modal) is not Auxiliary or modal.word.key not in MODES or verb.role != "BASE" or negation(modal):
        return sentence

    def shared(unit: Unit) -> Unit:
        command = unit.predicates if type(unit) is Clause and unit.mood is Mood.COMMAND else None
        if type(command) is not Auxiliary or command.word.text:  # "Do not …" is a command in any case.
            return unit
        return Clause(clause.subject, replace(command, word=modal.word))

    later = [
        replace(each, main=replace(each.main, items=tuple(map(shared, each.main.items))))
        if each.main and each.joint and each.joint.key in ("and", "but")
        else each
        for each in later
    ]
    return Sentence((opener, *later))


def _with_subject(unit: Unit, model: Clause) -> Unit:
    is_bare = type(unit) is Clause and unit.mood is Mood.STATEMENT and not unit.subject
    return replace(unit, subject=model.subject) if type(unit) is Clause and is_bare else unit


def with_cases_completed(sentence: Sentence) -> Sentence:
    """In a list of values, "those" are of the kind before, and "all others" are whoever no earlier case covers."""
    branches, kind = [], None
    for branch in sentence.branches:
        noun = _case_of(branch)
        if noun and noun.head.key == "those" and kind:
            branch = _for(branch, replace(kind, restrictions=noun.restrictions, own=noun.own))
        elif noun and (noun.other or noun.head.key == "others"):
            if noun.restrictions or not (noun.role == "PRONOUN" or noun.head.key == "others"):
                branch = replace(_for(branch, replace(noun, other=False)), otherwise=True)
            else:
                said = branch.own | noun.own | {branch.tails[0].word.place}
                branch = replace(branch, tails=branch.tails[1:], otherwise=True, own=said)
        elif noun:
            kind = noun
        branches.append(branch)
    return Sentence(tuple(branches))


def _case_of(branch: Branch) -> Noun | None:
    """The members, in "$5 for members"."""
    setting = branch.tails[0].setting if branch.tails and branch.tails[0].word.role == "FOR_CASE" else None
    nouns = objects(setting) if setting else None
    return nouns.items[0] if nouns and not nouns.links else None


def _for(branch: Branch, noun: Noun) -> Branch:
    case, *others = branch.tails
    assert case.setting
    return replace(branch, tails=(replace(case, setting=replace(first(case.setting), nouns=Joined((noun,)))), *others))


def is_a_chain(sentence: Sentence, said: Sequence[Word]) -> bool:
    """Whether only the first case that is met holds. In "$9 for adults and $5 for pensioners" the later one wins."""
    if any(each.role == ASIDE and each.key in words("further ones") for each in said):  # "… and by a further $5 if …"
        return False
    opener, *later = sentence.branches
    is_a_command = opener.main and any(type(each) is Clause and each.mood is Mood.COMMAND for each in opener.main.items)
    if is_a_command and all(map(_names_another_thing, later)):
        return False
    return any(each.otherwise or not each.tails or each.tails[0].word.role != "FOR_CASE" for each in sentence.branches)


def _names_another_thing(branch: Branch) -> bool:
    """ "Close the window if it rains and the blinds if it is sunny": both may be closed."""
    nouns = branch.complement.complement.nouns if branch.complement and not branch.otherwise else None
    noun = nouns.items[0] if nouns and branch.joint and branch.joint.key == "and" else None
    return bool(noun and is_definite(noun) and not noun.calculation and not is_quantity(noun) and not noun.words[1:])


def delay(branch: Branch, said: Sequence[Word]) -> list[Part]:
    """ "Lock it 5 minutes after I leave" is "lock it 5 minutes later if I leave"."""
    word = next((each.word for each in branch.tails if each.conditions and each.word.key == "after"), None)
    amount = word and said[word.place - 1].value
    if not word or not isinstance(amount, Amount) or not is_duration(amount.range.unit):
        return []
    is_length = entry(said[word.place - 2].key).verb in ("for", "wait", "last", "run", "on")
    return [] if is_length else [Part(PartKind.WORD, word._replace(key="later", text="later", role="ADVERB"))]


def goes_on(branch: Branch) -> bool:
    """What is kept so until something happens is so unless it has happened."""
    clauses = [each for each in (branch.main.items if branch.main else ()) if type(each) is Clause]
    verbs = [last_verb(each.predicates) for each in clauses]
    return bool(verbs) and all(lemma_of(each) in words("verbs of keeping") for each in verbs)


def may_share_a_condition(opener: Branch, later: Branch) -> bool:
    """In "freeze the card if it is lost, and offer a new one" the second half may hold then, or always."""
    if later.leads or later.tails or later.otherwise or not later.main or opener.leads:
        return False
    clauses = [each for each in later.main.items if type(each) is Clause]
    stands_alone = any(
        opening(each.predicates).adverbs and "will" not in auxiliaries(each.predicates) for each in clauses
    )
    return any(each.conditions for each in opener.tails) and not stands_alone


def may_add_a_condition(opener: Branch, later: Branch) -> bool:
    """In "if A, do X and, if B, do Y" the second half may need A too."""
    is_inserted = later.joint and later.joint.key == "and" and not later.joint.after_comma
    is_inserted = is_inserted and any(each.conditions and each.word.after_comma for each in later.leads)
    return bool(is_inserted) and any(each.conditions for each in opener.leads)


def may_cover_only_the_last(branch: Branch) -> bool:
    """In "leave is 20 days but may be extended if …" the first half may hold then, or always."""
    clauses = [each for each in (branch.main.items if branch.main else ()) if type(each) is Clause]
    lists = [each.predicates for each in clauses if isinstance(each.predicates, Joined)]
    is_turned = any(
        link.key == "but" and {"may", "can"} & {*auxiliaries(later)} and not negation(later)
        for each in lists
        for link, later in zip(each.links, each.items[1:], strict=True)
    )
    halves = [each.links for each in (branch.main, *lists) if each and len(each.links) == 1]
    is_parted = any(link.after_comma and link.key == "and" for (link,) in halves)
    is_parted = is_parted and not (branch.tails and branch.tails[0].word.after_comma)
    is_foretold = any(  # "The figures are estimates and will be revised when …"
        auxiliaries(each.items[0])[:1] in (["is"], ["are"])
        and main_verb(each.items[0]).complement.kind is PartKind.OBJECT
        and {"will", "shall"} & {*auxiliaries(each.items[-1])}
        for each in lists
    )
    is_a_second_rule = any(each.conditions for each in branch.leads) and sum(bool(c.subject) for c in clauses) > 1
    is_a_second_rule = is_a_second_rule and all(each.word.key != "unless" for each in branch.tails)
    return (is_turned or is_parted or is_foretold or is_a_second_rule) and any(each.conditions for each in branch.tails)


def may_nest_its_conditions(branch: Branch) -> bool:
    """In "unless it rains while I am out" and "if A or B after C" the last clause may belong to the one before."""
    for one, other in (*pairwise(branch.leads), *pairwise(branch.tails)):
        if one.conditions and other.conditions and one.word.key == other.word.key and not other.word.after_comma:
            return True  # "Go to eco mode when we leave and back to normal when we return."
        if one.conditions and other.conditions and other.word.key in ("when", "while", "after"):
            links = (link.key for each in (*one.conditions.items, *other.conditions.items) for link in each.links)
            if not other.word.after_comma and (one.word.key == "unless" or "or" in links):
                return True
    return False


def may_name_a_place(branch: Branch, said: Sequence[Word]) -> bool:
    """ "From the point where it stopped" is no condition."""
    wheres = (each.word for each in branch.tails if each.word.key == "where")
    return any(said[each.place - 1].key in ("point", "place", "spot", "position", "location") for each in wheres)


def is_spliced(branch: Branch) -> bool:
    """A last clause that only a comma joins on, as in "…, see the table"."""
    is_bare = not branch.otherwise and not any(each.conditions for each in (*branch.leads, *branch.tails))
    return bool(
        branch.main and is_bare and branch.joint and (branch.joint.role == "COMMA" or branch.joint.key == "nor")
    )


def is_override(branch: Branch) -> bool:
    return branch.joint is not None and branch.joint.role == "OR_AFTER_COMMA"


def is_logical(adjunct: Adjunct) -> bool:
    return adjunct.word.key in ("unless", "except", "only if", "iff", "until", "otherwise") or bool(adjunct.closing)


def are_alternatives(branch: Branch) -> bool:
    """ "When it rains, when it snows" with no word between."""
    keys = [each.word.key for each in branch.tails if each.conditions and each.word.key in ("when", "whenever")]
    return len(keys) > 1 and all(each.word.after_comma for each in branch.tails[1:])


def opens_with_pronoun(adjunct: Adjunct) -> bool:
    """A leading "if it is late" looks ahead to the main clause."""
    clause = adjunct.conditions.items[0].items[0] if adjunct.conditions else None
    if type(clause) is not Clause:
        return False
    noun = clause.subject.items[0] if clause.subject else None
    word = noun and (noun.determiner or noun.words[0])
    verb = main_verb(clause.predicates)
    is_trait = clause.mood is Mood.TERSE and bool(
        verb.word or verb.complement.key == "in" or is_a_mode(verb.complement)
    )
    return is_trait or bool(word and word.key in ("it", "they", "he", "she", "its", "their", "his", "her"))


def changed(units: Joined[Unit], change: Callable[[Predicates], Predicates]) -> Joined[Unit]:
    """With other predicates in the last clause."""
    last = units.items[-1]
    if type(last) is not Clause or last.mood in (Mood.TERSE, Mood.BAN):
        raise Implausible(None)
    return replace(units, items=(*units.items[:-1], replace(last, predicates=change(last.predicates))))


def without_times(node: Predicates) -> Predicates:
    """In "set it to 20% at night, otherwise 80%" the night is the condition that "otherwise" denies."""
    if isinstance(node, Joined):
        return replace(node, items=(*node.items[:-1], without_times(node.items[-1])))
    if isinstance(node, Auxiliary):
        return replace(node, rest=without_times(node.rest))
    later = (each for each in node.parts[1:] if first(each).kind not in (PartKind.TIME, PartKind.DURING))
    return replace(node, parts=(*node.parts[:1], *later))


def with_complement(node: Predicates, complement: Verb | None) -> Predicates:
    """ "The fee is $5" with "$10", or "set the fan to low" with "high"."""
    assert complement
    if isinstance(node, Joined):
        return replace(node, items=(*node.items[:-1], with_complement(node.items[-1], complement)))
    if isinstance(node, Auxiliary):
        if node.word.role in ("BE", "BASE_BE") and (complement.word or not main_verb(node).word):
            return replace(node, rest=complement)
        return replace(node, rest=with_complement(node.rest, complement))
    new = complement.complement
    if complement.word or complement.parts[1:] or not node.parts:
        raise Implausible(complement.word or new.word)

    def is_figure(part: Part) -> bool:
        nouns = objects(part)
        return part.kind is PartKind.AMOUNT or bool(nouns and (nouns.items[0].number or nouns.items[0].calculation))

    for place, old in reversed(list(enumerate(map(first, node.parts)))):
        inner = first(old.inner) if old.kind is PartKind.PHRASE and old.inner else None
        if inner and new.kind is not PartKind.PHRASE and is_figure(inner) == is_figure(new):
            new = (
                replace(old, inner=new)
                if new.kind is not PartKind.OBJECT
                else replace(old, inner=None, nouns=new.nouns)
            )
        elif (
            old.kind is PartKind.PHRASE
            and new.kind is not PartKind.PHRASE
            and place == len(node.parts) - 1
            and not is_figure(new)
            and (new.kind is PartKind.WORD or new.nouns)
        ):
            new = replace(old, inner=new, nouns=None) if new.kind is PartKind.WORD else replace(old, nouns=new.nouns)
        elif not (is_figure(old) and is_figure(new) and old.kind is not PartKind.PHRASE) and (
            is_figure(new) or old.kind is not new.kind
        ):
            continue
        return replace(node, parts=(*node.parts[:place], new, *node.parts[place + 1 :]))
    raise Implausible(new.word)
