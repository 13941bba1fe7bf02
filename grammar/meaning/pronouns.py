"""What a pronoun stands for in its place in a clause, and what each noun leaves for later pronouns."""

import re
from itertools import pairwise, takewhile

from ...kb.logic.predicates import ME, SOMEONE, US, YOU
from ...kb.logic.rules import Term
from ..lexicon.entries import entry, is_person, words
from ..lexicon.tokens import Word
from ..parse.syntax import Noun, places
from .antecedents import antecedent, earlier_object, earlier_subject, value_meant_by
from .doubts import Implausible, Unclear
from .implications import is_quality
from .mentions import Mention
from .phrases import is_name, quantifier
from .pieces import Slot
from .scope import Scope

SPEAKERS = {"i": ME, "me": ME, "myself": ME, "you": YOU, "yourself": YOU, "we": US, "us": US, "ourselves": US}
_ANAPHORS = ("it", "he", "him", "she", "her", "they", "them", "this", "that", "these", "those")
SOMETHING = "something"


def is_anything(noun: Noun) -> bool:
    """ "People" and "things" range over every individual."""
    is_plain = not (noun.label or noun.of) and noun.role in ("NOUN", "NOUNS")
    is_plain = is_plain and all(is_quality(each.key) for each in noun.words[:-1])  # Not "a contact person".
    is_plain = is_plain and noun.words[0].key not in ("second", "third")
    return is_plain and entry(noun.head.key).singular in words("anything")


def pronoun_noun(noun: Noun) -> str:
    if noun.role != "PRONOUN" and not (is_anything(noun) and quantifier(noun)):
        return ""
    return SOMETHING if re.search("(things?|what)$", noun.head.key) else SOMEONE


def meant_by(scope: Scope, word: Word, slot: Slot) -> Term:
    if word.key in ("i", "we", "he", "she", "they") and slot.position not in ("subject", "complement", "than"):
        raise Implausible(word)
    if word.key in SPEAKERS:
        return SPEAKERS[word.key]
    if word.key.endswith(("self", "selves")) and slot.subject is not None:
        return slot.subject
    if word.key in ("them", "him", "her") and slot.position == "with" and _is_carried(scope, word, slot):
        return slot.subject or ""
    if word.key not in _ANAPHORS:
        raise Implausible(word)
    is_loose = word.key == "this" or (word.key == "that" and (slot.frame.main or slot.position == "subject"))
    if is_loose and slot.frame.main and (news := _what_is_told(scope, word)):
        scope.usage.setdefault(news.lower(), news)
        return news.lower()
    if is_loose and scope.conditional:
        # It may stand for a whole clause.
        raise Unclear(f'I cannot tell what "{word.text}" refers to.', "Name the thing.", word)
    valued = [each for each in scope.mentions if each.position == "valued"]
    if not valued and word.key == "it" and slot.frame.concludes and (before := value_meant_by(scope, word)):
        scope.usage.setdefault(str(before.term), before.shown or f"the {before.term}")
        valued = [before]
    if valued and word.key == "it" and slot.position == "subject" and slot.frame.concludes:
        return valued[-1].term  # "… if not, it is $0"
    if slot.position == "subject" and (parallel := earlier_subject(scope, word, _acts(slot))):
        return parallel.term
    if slot.position == "object" and slot.frame.main and (parallel := earlier_object(scope, word)):
        return parallel.term
    clause = takewhile(lambda each: each.role not in ("CONNECTIVE", "THEN"), reversed(scope.words[: word.place]))
    is_let = any(one.key in ("let", "allow") and two.key in SPEAKERS for two, one in pairwise(clause))
    found = antecedent(scope, word, () if is_let else (slot.subject, slot.described), slot.of_container)
    given = found.main and found.position == "object" and found.person is False and [found] == scope.mentions[-1:]
    if given and word.key in ("him", "her") and slot.position == "to":  # "Give him the key."
        raise Unclear(f'I cannot tell who "{word.text}" is.', "Name the person.", word)
    if word.key in ("he", "she") or (word.key == "they" and found.indefinite and not found.plural):
        found = found._replace(person=True)
    scope.mentions.append(found._replace(position=slot.position, main=slot.frame.main))
    return found.term


def _what_is_told(scope: Scope, this: Word) -> str | None:
    """In "if the tank leaks, report this" the news is that the tank leaks."""
    said, later = scope.words, (each for each in scope.words[this.place + 1 :] if each.role == "PASSIVE")
    verb = said[this.place - 1] if said[this.place - 1].role == "BASE" else next(later, this)
    condition = list(takewhile(lambda each: each.role != "THEN", said[1 : this.place]))
    is_whole = said[0].key in ("if", "when") and len(condition) < this.place - 1
    is_plain = not any(each.role in ("CONNECTIVE", "UNTIL") or each.key == "or" for each in condition)
    if not (is_whole and is_plain and entry(verb.key).verb in words("verbs of making known")):
        return None
    is_first = not any(each.role in ("NOUN", "NOUNS") for each in said[len(condition) + 1 : this.place])
    return f"that {scope.said(places(condition))}" if is_first else None


def _is_carried(scope: Scope, pronoun: Word, slot: Slot) -> bool:
    """Who takes something "with them" takes it along."""
    before = scope.words[: pronoun.place]
    verbs = [entry(each.key).verb for each in before if each.role.startswith(("BASE", "FINITE", "ING"))][-1:]
    return slot.subject not in (None, YOU, ME) and not {"take", "bring", "carry"}.isdisjoint(verbs)


def note_mention(scope: Scope, noun: Noun, term: Term, slot: Slot) -> None:
    if not slot.position:
        return
    head = entry(noun.head.key).singular
    if noun.role == "PRONOUN":
        head, person = "", pronoun_noun(noun) == SOMEONE
    elif is_name(noun):
        head, person = "", None
    else:
        person = None if head in words("groups") or head in words("people or things") else is_person(head)
    is_bare = noun.role == "NOUN" and not (noun.determiner or noun.owner or noun.label) and person is not None
    vague = quantifier(noun) == "some" or is_bare
    position = "had" if slot.existential and slot.position == "object" else slot.position
    position = "object" if position == "made" and (not vague or noun.restrictions) else position
    is_plural = (
        noun.role == "NOUNS" or (is_bare and head in words("same in the plural")) or head in words("only plural")
    )
    scope.mentions.append(Mention(term, head, person, is_plural, position, slot.frame.main, vague, _acts(slot)))


def _acts(slot: Slot) -> bool:
    return slot.position == "subject" and bool(slot.frame.mode) and slot.frame.voice != "passive"
