"""Whether a statement is advice or a fact. Only its own words decide, so a file and a dialogue agree."""

from ...kb.logic.predicates import AMBIENT, MAY, YOU, in_mode, is_now, mode_of, parts_of, timed_event
from ...kb.logic.rules import Conjunction, Literal
from ...kb.logic.units import DATE, MOMENT, is_calendar
from ..lexicon.entries import entry, is_among, is_person, words
from ..lexicon.times import When
from ..parse.costs import describes, is_singular
from ..parse.syntax import (
    Clause,
    Mood,
    Noun,
    PartKind,
    Sentence,
    Verb,
    auxiliaries,
    first,
    main_verb,
    negation,
    objects,
)
from .doubts import Unclear
from .meanings import Facts
from .phrases import is_past, lemma_of, quantifier
from .scope import Scope


def main_clauses(sentence: Sentence) -> list[Clause]:
    main = sentence.branches[0].main
    return [each for each in (main.items if main else ()) if type(each) is Clause]


def _subject(clause: Clause) -> Noun | None:
    """The noun that says whom a clause is about: the owner, in "a member's fee"."""
    noun = clause.subject.items[0] if clause.subject else None
    if clause.subject and noun and noun.own == {noun.head.place} and noun.role == "NOUN" and describes(noun.head):
        noun = clause.subject.items[-1]  # "Full-time and part-time staff"
    while noun and (
        owner := noun.owner or (noun.of if noun.of and noun.of.determiner and not quantifier(noun) else None)
    ):
        noun = owner
    return noun


def is_advice(sentence: Sentence, roles: set[str]) -> bool:
    """Whether the form alone makes it advice."""
    opener = sentence.branches[0]
    roles = roles - {"ONLY"} if any(map(_tells_what_one_has, main_clauses(sentence))) else roles
    if sentence.branches[1:] or not roles.isdisjoint(("MARKER", "ONLY", "LAST_ONLY", "ENSURE", "EXCEPT", "OTHERWISE")):
        return True
    if opener.tails or any(each.setting is None or each.word.key in ("for", "to", "from") for each in opener.leads):
        return True
    for clause in (each for each in main_clauses(sentence) if each.mood is not Mood.TERSE):
        noun, helpers = _subject(clause), auxiliaries(clause.predicates)
        if noun is None or not {"may", "must", "should", "shall", "would"}.isdisjoint(helpers):
            return True
        if noun.head.key == "you" and "can" in helpers:
            return True
        how, relative = quantifier(noun), any(not each.is_reduced for each in noun.restrictions)
        is_a_few = noun.how_many and (noun.how_many.value or noun.how_many.key == "one of") and "can" not in helpers
        if (_is_a_head_count(clause) or is_a_few) and not opener.leads:
            continue
        if how in ("every", "any") or (how and relative) or (noun.other and how == "no"):
            return True
        if how == "no" and (
            noun.restrictions or "can" in helpers or (noun.role != "PRONOUN" and not _is_passing(clause))
        ):
            return True
        if _lacks_its_should(clause, noun):
            return True
        if "will" in helpers and (denial := negation(clause.predicates)) and denial.key == "never":
            return True
    return False


def _tells_what_one_has(clause: Clause) -> bool:
    """In "Tom has only a permit" the "only" forbids nothing."""
    noun, verb = _subject(clause), main_verb(clause.predicates)
    is_told = (lemma_of(verb) in words("verbs of having") or is_past(verb)) and not auxiliaries(clause.predicates)
    return is_told and noun is not None and not quantifier(noun)


def _lacks_its_should(clause: Clause, subject: Noun) -> bool:
    """ "My alarm never wake the baby"."""
    denial = negation(clause.predicates)
    return bool(denial and denial.key == "never") and subject.role == "NOUN" and is_singular(clause.predicates) is False


def _is_a_head_count(clause: Clause) -> bool:
    """ "Everyone has left" and "all the windows are shut" tell of those here and now, and not of a kind."""
    noun, verb = _subject(clause), main_verb(clause.predicates)
    if noun is None or quantifier(noun) != "every" or noun.restrictions or negation(clause.predicates):
        return False
    is_here = noun.head.key in ("everyone", "everybody") or (noun.how_many is not None and noun.role == "NOUNS")
    is_habit = lemma_of(verb) == "have" or (verb.role.startswith(("FINITE", "BASE")) and not is_past(verb))
    is_habit = is_habit and not _is_a_bare_event(verb)
    is_timed = any(first(each).kind in (PartKind.TIME, PartKind.DURING) for each in verb.parts)
    is_done = verb.role == "PASSIVE" and not verb.parts and lemma_of(verb) not in words("verbs that make a rule")
    is_state = is_done or verb.complement.kind is PartKind.AMOUNT or _is_passing(clause)
    quality = verb.complement.key if verb.complement.kind is PartKind.WORD and not verb.parts[1:] else ""
    is_state = is_state or (
        bool(quality) and not quality.endswith(("able", "ible")) and quality not in words("rulings")
    )
    return is_here and is_state and not (is_habit or is_timed)


def _is_a_bare_event(verb: Verb) -> bool:
    """ "A lorry moves" tells of one lorry, and "a lorry moves freight" of the kind."""
    return not verb.parts and lemma_of(verb) in words("events when they stand alone")


def _is_passing(clause: Clause) -> bool:
    """Whether it tells of a moment, as "is barking", "is open" and "arrives" do."""
    verb = main_verb(clause.predicates)
    if is_past(verb) or not {"was", "were", "did", "has", "have"}.isdisjoint(auxiliaries(clause.predicates)):
        return True
    if verb.role == "ING":
        return lemma_of(verb) != "miss" or not verb.parts
    if verb.word and verb.role != "PASSIVE":
        return (
            (lemma_of(verb) in words("passing events") or _is_a_bare_event(verb))
            and not (lemma_of(verb) == "go" and any(map(objects, verb.parts)))
            and quantifier(_subject(clause) or Noun((verb.word,), "")) != "plural"
        )
    is_one = quantifier(_subject(clause) or Noun((verb.word,), "")) == "some" if verb.word else False
    if is_one and not verb.parts:  # "A reviewer is assigned", but "a receipt is required".
        return lemma_of(verb) not in words("verbs that make a rule")
    if verb.complement.kind is PartKind.PHRASE:
        return verb.complement.key not in ("for", "of")
    word = verb.word or verb.complement.word or (verb.complement.nouns and verb.complement.nouns.items[0].words[0])
    whose = _subject(clause)
    is_a_mood = (
        word and whose and word.key in words("moods") and quantifier(whose) == "some" and is_person(whose.head.key)
    )
    return bool(word) and (word.key in words("passing states") or bool(is_a_mood))


def is_general(sentence: Sentence, facts: Facts | None, scope: Scope) -> bool:
    """Whether a plain statement is a rule, as "Birds fly" is, or a fact, as "A dog is barking" is."""
    literals = facts.literals if facts else ()
    if facts and any(mode_of(each) and (each.arguments[0] == YOU or not _is_ability(each, facts)) for each in literals):
        return True
    clause = next(iter(main_clauses(sentence)), None)
    noun = clause and _subject(clause)
    if clause is None or noun is None:
        return False
    verb, how, passing = main_verb(clause.predicates), quantifier(noun), _is_passing(clause)
    if noun.determiner and noun.determiner.key == "some" and not passing:
        raise Unclear(
            '"Some" does not say which ones.', 'Say which, as in "birds that are healthy fly".', noun.determiner
        )
    is_figure = is_among(noun.head.key, "quantities") and verb.complement.kind is PartKind.AMOUNT  # "Net sales are $5."
    is_name = how == "plural" and (is_singular(clause.predicates) or (is_figure and not noun.restrictions))
    if how in ("some", "plural") and noun.role != "PRONOUN" and not is_name:
        described = [main_verb(each.predicates).complement for each in noun.restrictions]
        is_sorted = any(main_verb(each.predicates).role == "PASSIVE" for each in noun.restrictions)
        if is_sorted and not verb.word and "is" in auxiliaries(clause.predicates):  # "An appeal lodged late is void."
            return True
        if facts is None and any(each.key == "with" for each in described):  # "A man with A or B is accepted."
            return True
        return not passing or (how == "plural" and any(each.key not in ("in", "at", "on") for each in described))
    happening = is_past(verb) or verb.role in ("PERFECT", "ING") or "was" in auxiliaries(clause.predicates)
    if happening:
        return False
    if noun.head.key == "you" and is_an_action(lemma_of(verb)):
        return not verb.parts or _has_object(verb, ("every", "plural", "any"))  # But "you drive a lorry" is a fact.
    is_ruling = verb.role == "PASSIVE" and lemma_of(verb) not in words("verbs of supplying")
    if _is_mass(noun) and not passing and (is_ruling or verb.complement.key.endswith(("able", "ible"))):
        return True  # "Water damage is covered", but not "breakfast is included".
    is_ours = noun.head.key in ("we", "i") and verb.word and lemma_of(verb) not in words("verbs of having")
    is_denied, is_wide = negation(clause.predicates), _has_object(verb, ("every", "plural", "any"))
    if is_ours and ((is_denied or is_wide) if noun.head.key == "we" else (is_denied and is_wide)):
        return True  # "We don't refund gift cards."
    if lemma_of(verb) in words("verbs that make a rule") and verb.role != "PASSIVE" and _has_a_sort_of_object(verb):
        return True  # "The policy covers stolen bicycles."
    if _is_a_ruling_for_a_kind(verb):
        return True
    if verb.complement.role == "ADJECTIVE" and not is_denied and _has_object(verb, ("every", "any")):
        return not passing  # "The tenant is liable for any damage."
    is_ruled = verb.word and lemma_of(verb) not in words("verbs of having") and _has_object(verb, ("every",))
    return bool(is_ruled) or _recurs(sentence, literals, scope)


def is_an_action(verb: str) -> bool:
    return verb not in ("be", "have") and verb not in words("verbs of perceiving")


def _is_a_ruling_for_a_kind(verb: Verb) -> bool:
    """ "Entry is free for members" is, and "the film is suitable for children" is not."""
    word = verb.word or verb.complement.word
    nouns = (found for part in verb.parts if first(part).key in ("for", "on") and (found := first(part).nouns))
    is_for_a_kind = any(quantifier(each) == "plural" for found in nouns for each in found.items)
    return bool(word and word.key in words("rulings")) and is_for_a_kind


def _is_ability(literal: Literal, facts: Facts) -> bool:
    """ "The guest cannot enter" is a ruling, and "the skier cannot stand" a fact."""
    name = parts_of(literal.predicate)
    is_bodily = name is not None and name.verb in words("abilities") and not name.rest
    is_skill = is_bodily or (name is not None and name.verb in words("verbs of managing"))
    return facts.usage.get(in_mode(literal, MAY).predicate if is_skill else literal.predicate) == "can"


def _recurs(sentence: Sentence, literals: Conjunction, scope: Scope) -> bool:
    """ "The shop is shut on Sundays" is a rule, and "my flight leaves at noon" a fact."""
    times = [word for word in scope.words if isinstance(word.value, When)]
    if any(each.setting for each in sentence.branches[0].leads):
        return True
    is_once = any(word.key.startswith("on a ") for word in times)
    if is_once or any(word.key in ("no longer", "anymore") for word in scope.words):
        return False
    about_now = [each.arguments == (AMBIENT,) or bool(each.test and is_now(each.arguments[0])) for each in literals]
    if any(about_now) and not all(about_now) and len(main_clauses(sentence)) == 1:
        return True
    if not any(each.test and timed_event(each.arguments[0]) for each in literals):
        return False
    stamps = [each.range for each in literals if each.test and is_calendar(each.range.unit)]
    is_single = all(
        (len(each.cuts) == 2 and each.cuts[1][0] - each.cuts[0][0] <= 1) or each.unit in (DATE, MOMENT)
        for each in stamps
    )
    return not is_single or any(word.key.endswith("days") or word.key.startswith(("every", "each")) for word in times)


def _is_mass(noun: Noun) -> bool:
    head = noun.head.key
    bare = noun.role == "NOUN" and not (noun.determiner or noun.label or noun.owner)
    return bare and entry(head).known and head not in words("names") and not is_person(head)


def _has_object(verb: Verb, hows: tuple[str, ...]) -> bool:
    return any(quantifier(noun) in hows for part in verb.parts if (nouns := objects(part)) for noun in nouns.items)


def _has_a_sort_of_object(verb: Verb) -> bool:
    nouns = [noun for part in verb.parts[:1] if (found := objects(part)) for noun in found.items]
    described = (each for each in nouns if each.restrictions or (each.words[1:] and describes(each.words[0])))
    return any(quantifier(each) == "plural" for each in described)
