"""What a clause says of each of its subjects, be they named, counted, denied or listed."""

from dataclasses import replace

from ...kb.logic.predicates import MUST, SHOULD
from ..lexicon.entries import is_participle, words
from ..parse.costs import is_singular
from ..parse.syntax import (
    Clause,
    Joined,
    Noun,
    Predicates,
    main_verb,
    negation,
    places,
    with_parts,
)
from . import totals
from .ambient import empty_subject, fits_a_container
from .asked import is_about_all
from .coordination import (
    joined,
    may_be_pooled,
    said_together,
)
from .doubts import Implausible, Unclear
from .levies import as_levy, with_size
from .modals import mode_in
from .noun_lists import sharing_words
from .nouns import Nouns
from .phrases import as_any, is_definite, lemma_of, own_words, quantifier, singular
from .pieces import Frame, Reading, Reference, Slot, Thing
from .pronouns import is_anything
from .reciprocals import not_at_once
from .scope import Scope, Use
from .specifications import as_specified
from .tree import AllOf, Given, Node, Not
from .verb_forms import (
    is_place,
    keys,
    names_a_role,
    noun_as_verb,
)


def about_subjects(reading: Reading, clause: Clause, frame: Frame) -> Node:
    clause = totals.as_distance(clause)
    scope, predicates = reading.scope, clause.predicates
    nouns = _agreeing(scope, clause, frame)
    voice = "passive" if main_verb(predicates).role == "PASSIVE" else ""
    outer = frame._replace(mode=mode_in(predicates) or frame.mode, voice=voice, gap=None)
    slot = Slot(outer, "subject", False, None, fits_a_container(predicates), frame.gap.term if frame.gap else None)

    def one(noun: Noun, inner: Frame) -> Node:
        noun = totals.as_counted(noun) if inner.use is Use.FACT and inner.main else noun
        if voice == "passive" and not negation(predicates):
            noun = as_specified(scope, lemma_of(main_verb(predicates)), noun, outer)
        if levy := as_levy(noun, predicates, inner.concludes):
            found, size = reading.refer(levy[0], slot), levy[1]
            thing = Thing(found.term, found.words)
            amount, levied = size and reading.predicate(thing, size, inner), reading.predicate(thing, predicates, inner)
            return found.around(with_size(amount, levied) if amount else levied)
        if not noun.restrictions and (compared := totals.counted_clause(reading, noun, predicates, inner)):
            return compared
        if counted := Nouns(reading).counted(noun):
            return reading.predicate(counted, predicates, inner)
        if empty := empty_subject(scope, noun, predicates):
            said = own_words(noun).union(*(each.own for each in (noun.owner, noun.of) if each))
            return reading.predicate(Thing(empty, said), predicates, inner)
        if noun.determiner and noun.determiner.key == "only" and inner.use is Use.CONDITION:
            remedy = 'Say who else there is not, as in "if a child is present and no adult is present".'
            raise Unclear('I cannot tell what "only" rules out here.', remedy, noun.determiner)
        is_of_all = inner.use is Use.FACT and quantifier(noun) == "every" and not (inner.describing or inner.mode)
        is_of_all = is_of_all and bool(noun.determiner or noun.how_many or noun.role == "PRONOUN")
        if is_of_all or totals.is_counted(noun, inner) or (scope.counts_heads and inner.main and is_about_all(clause)):
            tested = inner._replace(use=Use.CONDITION, main=False)  # A fact is then the condition that it meets.
            return totals.how_many(reading, noun, lambda term: reading.predicate(Thing(term), predicates, tested))
        how = quantifier(noun)
        is_stuff = noun.role == "NOUN" and not noun.determiner and inner.use is Use.CONDITION
        if is_stuff and all(is_place(each, noun) for each in noun.restrictions):  # "If light in the cab fails"
            how = quantifier(replace(noun, restrictions=()))
        if noun.owner and quantifier(noun.owner) == "no":  # "No clerk's pay may …" denies it of any clerk's.
            how, noun = "no", replace(noun, owner=as_any(noun.owner))
        is_verb = is_participle(noun.head.key) and noun.head.key.endswith("ed") and not noun.head.capitalised
        if is_verb and not (is_definite(noun) or noun.words[1:]):
            raise Implausible(noun.head)
        if inner.concludes and noun.owner and noun.role == "NOUNS" and names_a_role(predicates):
            noun = singular(noun)  # "A child's brothers are their siblings."
        if noun.determiner and noun.determiner.key == "some" and inner.concludes:
            remedy = 'Say which, as in "birds that are healthy".'
            raise Unclear('"Some" does not say which ones.', remedy, noun.determiner)
        if noun.determiner and noun.determiner.key == "only":
            scope.markers.append(noun.determiner)
        # "The window in the hall is open" is "the window is open in the hall".
        moved = [each for each in noun.restrictions if not how and is_place(each, noun)]
        noun = replace(noun, restrictions=tuple(each for each in noun.restrictions if each not in moved))
        said = with_parts(predicates, [part for each in moved for part in main_verb(each.predicates).parts])
        if len(moved) == 1 and len(main_verb(moved[0].predicates).parts) == 1:
            inner = inner._replace(placed=main_verb(moved[0].predicates).complement.key)
        found = reading.refer(noun, slot._replace(existential=how == "no" and not inner.concludes))
        if found.relation != "=":
            raise Implausible(noun.words[0])
        if how != "no":
            return found.around(reading.predicate(Thing(found.term, found.words, noun), said, inner))
        if inner.concludes and any(each in ("must", "shall") for each in keys(predicates)):
            scope.markers.append(noun.head._replace(key="never"))
        inner = inner._replace(negated=not inner.negated)
        return Not(found.around(reading.predicate(Thing(found.term, found.words, noun), said, inner)))

    scope.doubt(frame.use is Use.CONDITION and may_be_pooled(scope, nouns, predicates))
    if nouns.links and frame.concludes and (together := said_together(scope)):
        if alone := not_at_once(clause, together):
            return _one_at_a_time(reading, nouns, alone, slot, frame.adding(places([together])))
        remedy = 'Give one a condition, as in "Never run the heater if the fan is running."'
        raise Unclear("I cannot conclude something of two things together.", remedy, together)
    are_made = voice == "passive" and nouns.links[-1:] and nouns.links[-1].key == "and"
    are_made = are_made and all(quantifier(each) == "some" and not each.restrictions for each in nouns.items)
    if (
        nouns.links
        and frame.concludes
        and not are_made
        and all(Nouns(reading).is_general(each, slot) for each in nouns.items)
    ):
        denied = nouns.links[-1].key == "nor" or quantifier(nouns.items[0]) == "no"
        scope.markers += [word for each in nouns.items if (word := each.determiner) and word.key == "only"]
        # "A parent or a guardian must sign" may ask it of either, or of each.
        is_made = voice == "passive" and lemma_of(main_verb(predicates)) in ("use", *words("verbs of making"))
        is_one = is_made or quantifier(nouns.items[0]) == "some"
        is_either = nouns.links[-1].key == "or" and is_one and outer.mode in (SHOULD, MUST)
        scope.doubt(is_either and (not nouns.items[-1].restrictions) and (not negation(predicates)))
        found = Nouns(reading).variable(nouns, slot)
        claim = found.around(reading.predicate(Thing(found.term), predicates, frame._replace(negated=denied)))
        return Not(claim) if denied else claim
    return joined(scope, nouns, frame, one)


def _one_at_a_time(reading: Reading, nouns: Joined[Noun], denial: Predicates, slot: Slot, frame: Frame) -> Node:
    """ "A and B should never be on at the same time" denies it of each while it is so of the other."""
    one, other = (reading.refer(each, slot) for each in nouns.items)

    def denied(thing: Reference, rival: Reference) -> Node:
        holds = reading.predicate(Thing(rival.term), main_verb(denial), Frame(Use.CONDITION))
        return Given(holds, reading.predicate(Thing(thing.term, thing.words), denial, frame))

    return one.around(other.around(AllOf((denied(one, other), denied(other, one)), True, words=nouns.own)))


def _agreeing(scope: Scope, clause: Clause, frame: Frame) -> Joined[Noun]:
    """The subject, checked against its verb."""
    assert clause.subject
    nouns = sharing_words(scope, clause.subject)
    if lemma_of(main_verb(clause.predicates)) in ("add", "total", "sum") and (total := totals.sum_of(nouns)):
        return Joined((total,))
    lead, how = nouns.items[0], quantifier(nouns.items[0])
    if not nouns.links and lead.role == "NOUN" and (word := noun_as_verb(clause.predicates, lead, frame)):
        raise Implausible(word)
    if how == "plural" and not nouns.links and not lead.restrictions and is_singular(clause.predicates):
        return Joined((replace(lead, role="NAME" if lead.head.capitalised else "NOUN"),))  # "Ines is", "darts is"
    denial = negation(clause.predicates)
    if denial and nouns.links and frame.use is not Use.CONCLUSION and scope.key_at(denial.place + 1) == "both":
        raise Unclear('I cannot use "not both" here.', 'Deny each, and join them with "or".', denial)
    every = lead.how_many or lead.determiner
    is_all = every and every.key == "all" and not lead.restrictions and not lead.other
    is_all = is_all and not (is_anything(lead) and lead.words[1:])  # "All red things" is "whatever is red".
    if is_all and frame.concludes and denial and denial.key == "not" and not mode_in(clause.predicates):
        assert every
        text = scope.text
        none = f"No{text[(lead.determiner or every).end : denial.start - 1]}{text[denial.end :]}"
        raise Unclear('This may mean "none" or "not all".', 'For none, begin with "No".', denial, none)
    return nouns
