"""Whether a statement is advice or a fact."""

from typing import TYPE_CHECKING, Any

from ...kb.logic.rules import Conjunction
from ...kb.logic.units import CLOCK
from ..lexicon.entries import entry, is_person, words
from ..parse.syntax import Clause, Joined, Noun, Sentence, Verb, objects
from .atoms import AMBIENT, SOMEONE, YOU, is_now, kind_named, mode_of, timed_event
from .branches import Unclear
from .nouns import quantifier
from .verbs import auxiliaries, is_past, is_singular, lemma_of, main_verb

if TYPE_CHECKING:
    from .sentences import Facts, Hints


def main_clauses(sentence: Sentence) -> list[Any]:
    return list(sentence.main.items) if isinstance(sentence.main, Joined) else [sentence.main]


def _subject(clause: Clause) -> Noun | None:
    """The noun that says whom a clause is about: the owner, in "a member's fee"."""
    noun = clause.subject.items[0] if clause.subject else None
    return noun and (noun.owner or noun)


def is_advice(sentence: Sentence, keys: set[str]) -> bool:
    """Whether the form alone makes it advice."""
    if any(each.connective != "setting" for each in sentence.adjuncts) or not keys.isdisjoint(words("habits")):
        return True
    for clause in (each for each in main_clauses(sentence) if isinstance(each, Clause) and not each.terse):
        noun, helpers = _subject(clause), auxiliaries(clause.predicates)
        if noun is None or not {"may", "must", "should", "shall"}.isdisjoint(helpers):
            return True
        how, relative = quantifier(noun), any(isinstance(each.predicates, Joined) for each in noun.restrictions)
        if how in ("every", "any") or (how and (noun.role == "PRONOUN" or how == "plural") and relative):
            return True
        if how == "no" and (noun.role != "PRONOUN" or noun.restrictions or "can" in helpers):
            return True
    return False


def is_general(sentence: Sentence, facts: "Facts", hints: "Hints") -> bool:
    """Whether a plain statement is a rule, as "Birds fly" is, or a fact, as "A dog is barking" is."""
    clause, literals = main_clauses(sentence)[0], facts.literals
    if any(
        mode_of(each) and (each.arguments[0] == YOU or facts.usage.get(each.predicate) != "can") for each in literals
    ):
        return True
    noun = _subject(clause) if isinstance(clause, Clause) else None
    if noun is None:
        return False
    verb, how = main_verb(clause.predicates), quantifier(noun)
    past = is_past(verb) or not {"was", "were", "did"}.isdisjoint(auxiliaries(clause.predicates))
    happening = past or verb.role == "PERFECT" or (verb.role == "ING" and lemma_of(verb) != "miss")
    if noun.determiner and noun.determiner.key == "some" and not happening:
        raise Unclear(
            '"Some" does not say which ones.', 'Say which, as in "birds that are healthy fly".', noun.determiner
        )
    if (
        how in ("some", "plural")
        and noun.role != "PRONOUN"
        and not (how == "plural" and is_singular(clause.predicates))
    ):
        kinds = [
            kind_named(each) for each in facts.implied if any(each.arguments[0] in one.arguments for one in literals)
        ]
        if any((name, each.predicate) in hints.awaited for name in kinds for each in literals):
            return False
        state = verb.word.key if verb.word else verb.complement.key
        passing = how == "some" and (state in words("passing states") or state in words("prepositions"))
        return bool(noun.restrictions) or not (happening or passing)
    if happening:
        return False
    if literals[-1].arguments[:1] == (SOMEONE,) and _is_mass(noun) and literals[-1].predicate not in hints.awaited:
        return True  # "Water damage is covered."
    denied = not literals[-1].positive and literals[-1].predicate not in hints.awaited
    return bool(sentence.adjuncts) or _recurs(sentence, literals, hints) or _has_general_object(noun, verb, denied)


def _recurs(sentence: Sentence, literals: Conjunction, hints: "Hints") -> bool:
    """ "The shop is shut on Sundays" is a rule. "My flight leaves at noon" is a fact if some advice asks when."""
    stamps = [(each.range, event) for each in literals if each.test and (event := timed_event(each.arguments[0]))]
    if stamps := [(allowed, event) for allowed, event in stamps if event.predicate != "_ be"]:
        awaited = any(("when", event.predicate) in hints.awaited for _, event in stamps)
        return not awaited or any(allowed.unit == CLOCK and allowed.point is None for allowed, _ in stamps)
    about_now = [each.arguments == (AMBIENT,) or bool(each.test and is_now(each.arguments[0])) for each in literals]
    return any(about_now) and not all(about_now) and len(main_clauses(sentence)) == 1


def _is_mass(noun: Noun) -> bool:
    head = noun.words[-1].key
    bare = noun.role == "NOUN" and not (noun.determiner or noun.label)
    return bare and entry(head).known and head not in words("names") and not is_person(head)


def _has_general_object(subject: Noun, verb: Verb, denied: bool) -> bool:
    """ "We don't pay for taxis" and "The plan covers every visit" are about each one."""
    if verb.word is None or lemma_of(verb) in words("verbs of having"):
        return False
    speaker = subject.words[0].key
    general = ("every", "plural", "any") if speaker == "we" or (speaker == "i" and denied) else ("every",)
    return any(quantifier(noun) in general for part in verb.parts if (nouns := objects(part)) for noun in nouns.items)
