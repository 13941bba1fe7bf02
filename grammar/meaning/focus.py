"""What "only" rules out when it stands with a phrase: "sell alcohol only to adults", "the pool is for members only"."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile, takewhile

from ...kb.logic.predicates import noun_of
from ...kb.logic.rules import Variable
from ..lexicon.entries import entry, is_among, is_person
from ..lexicon.tokens import Word
from ..parse.syntax import Auxiliary, Joined, Noun, Part, PartKind, Predicates, first
from .attachment import may_say_which
from .doubts import InOtherWords, Unclear
from .modals import MODES
from .phrases import quantifier
from .pieces import Frame, Subject, Thing
from .scope import Scope, Use

_LOGIC = ("CONNECTIVE", "NOT", "NEVER", "EXCEPT", "OTHERWISE", "UNTIL")
_NOUN_STARTS = ("DETERMINER", "MODIFIER", "NAME", "NOUN", "NOUNS", "PRONOUN")


def focused(scope: Scope, subject: Subject, follows_is: bool, part: Part, frame: Frame) -> Part:
    """The part without its "only", once the scope has noted which things that is about."""
    only = next(scope.words[place] for place in part.own if scope.key_at(place) == "only")
    if follows_is and part.key == "for":
        is_a_site = type(subject) is Thing and is_among(noun_of(subject.term), "sites")
        is_used = is_a_site or "ing" in entry(scope.words[0].key).forms
        if is_used and frame.main and not frame.negated:
            raise InOtherWords(_reserved(scope, part, only))
        raise stray_only(only, _reserved(scope, part, only))
    if frame.concludes and not frame.negated and (said := _as_a_condition(scope, subject, part, only)):
        raise InOtherWords(said)
    note_focus(scope, only, part.nouns.items if part.nouns else (), frame)
    return replace(part, only=False)


def _as_a_condition(scope: Scope, subject: Subject, phrase: Part, only: Word) -> str | None:
    """ "Only in an emergency", "only with a note"."""
    noun = phrase.nouns.items[0] if phrase.nouns and not phrase.nouns.links and only.role == "ONLY" else None
    if not (noun and phrase.word) or quantifier(noun) not in ("some", ""):
        return None
    start, rest = scope.text[: only.end], scope.text[phrase.word.end :]
    if phrase.key == "in" and is_among(noun.head.key, "events"):
        return f"{start} during{rest}"
    is_held = any(is_among(noun.head.key, each) for each in ("credentials", "consents")) or noun.head.key == "note"
    is_someone = type(subject) is Thing and type(subject.term) is Variable and scope.is_person(subject.term)
    return f"{start} if they have{rest}" if phrase.key == "with" and is_held and is_someone else None


def says_no_more(frame: Frame) -> bool:
    """In a condition or a fact, "has only a permit" is one thing that is so or is not, and forbids nothing."""
    return not frame.mode and (frame.use is not Use.CONCLUSION or not frame.main)


def with_only_after(node: Predicates) -> Predicates | None:
    """ "Only has a permit" is "has only a permit"."""
    if isinstance(node, Joined):
        return None if node.links else with_only_after(node.items[0])
    if isinstance(node, Auxiliary):
        rest = None if node.word.key in MODES else with_only_after(node.rest)
        return rest and replace(node, rest=rest)
    part = node.parts[0] if node.word and node.parts else None
    nouns = part.nouns if isinstance(part, Part) and part.kind is PartKind.OBJECT else None
    if not (isinstance(part, Part) and nouns) or nouns.links or nouns.items[0].number or nouns.items[0].calculation:
        return None
    if any(first(each).key != "for" for each in node.parts[1:]):  # It may be about a later phrase.
        return None
    return replace(node, parts=(replace(part, only=True), *node.parts[1:]))


def note_focus(scope: Scope, only: Word, nouns: Sequence[Noun], frame: Frame) -> None:
    if not (nouns and frame.concludes) or frame.negated or any(quantifier(each) != "plural" for each in nouns):
        raise stray_only(only)
    scope.markers.append(only._replace(role="DETERMINER"))
    scope.focus = nouns[0].head


def _reserved(scope: Scope, phrase: Part, only: Word) -> str:
    """ "The pool is only for members", or "swimming is …", with the verb that it leaves out."""
    assert phrase.word
    first_word, verb = scope.words[0], scope.words[min(phrase.own) - 1]
    subject = scope.text[first_word.end : verb.start].rstrip()
    whom = scope.text[phrase.word.end : only.start if only.role == "LAST_ONLY" else None].rstrip()
    found = entry(first_word.key)
    return f"Only{whom} may {found.verb if 'ing' in found.forms else f'use {first_word.key}'}{subject}"


def misplaced_only(scope: Scope, only: Word) -> InOtherWords | Unclear:
    """ "Is only open to members" is "is open only to members"."""
    if scope.key_at(only.place - 1) in ("is", "are") and scope.key_at(only.place + 2) in ("to", "for"):
        quality = scope.words[only.place + 1]
        return InOtherWords(f"{scope.text[: only.start]}{quality.text} only{scope.text[quality.end :]}")
    text, later = scope.text, scope.words[only.place + 1 :]
    verb = list(takewhile(lambda each: each.role in ("BASE", "FINITE.BASE", "PARTICLE"), later))
    phrases, focus = [each for each in later if each.role == "PREPOSITION"], later[len(verb) :][:1]
    is_sole = bool(verb and focus) and phrases in ([], focus)  # Nothing else follows that it could be about.
    thing = list(dropwhile(lambda each: each.role == "MODIFIER", later[len(verb) :]))
    if verb and thing[1:] and thing[0].role == "NOUNS" and _says_which(verb[0], thing[1:], phrases):
        return InOtherWords(f"{text[: only.start]}{text[verb[0].start : verb[-1].end]} only{text[verb[-1].end :]}")
    if is_sole and not any(each.role == "DETERMINER" for each in later[len(verb) :][:2]):
        return InOtherWords(f"{text[: only.start]}{text[verb[0].start : verb[-1].end]} only{text[verb[-1].end :]}")
    if not phrases or phrases[0].key not in ("for", "to", "in", "on", "at", "with", "from"):
        return stray_only(only)
    never = f"{text[: only.start]}never{text[only.end : phrases[0].end]} anything except{text[phrases[0].end :]}"
    return InOtherWords(never) if is_sole and phrases[0].key in ("for", "to") else stray_only(only, never)


def _says_which(verb: Word, rest: Sequence[Word], phrases: Sequence[Word]) -> bool:
    """In "only accept returns with a receipt" it is the same whether "only" is about the returns or the receipt."""
    opener, is_held = rest[0], is_among(entry(rest[-1].key).singular, "credentials")
    is_one = [opener] == [*phrases] and (opener.key == "from" or (opener.key == "with" and is_held))
    is_one = is_one and may_say_which(verb.key, opener.key)
    return is_one or opener.role == "RELATIVE"


def refuse_only_before_a_subject(scope: Scope, only: Word) -> None:
    """In "if it is large, only the manager may sign" it is not the condition that is needed."""
    if scope.words[only.place + 1 :][:1] and scope.words[only.place + 1].role in _NOUN_STARTS:
        if said := _only_one_may(scope, only):
            raise InOtherWords(said)
        nobody = "nobody except" if only.place else "Nobody except"
        raise stray_only(only, f"{scope.text[: only.start]}{nobody}{scope.text[only.end :]}")


def _only_one_may(scope: Scope, only: Word) -> str | None:
    """ "Only the manager may sign" is "anyone may sign only if they are the manager"."""
    subject = list(takewhile(lambda each: each.role != "AUXILIARY", scope.words[only.place + 1 :]))
    modal, *rest = scope.words[subject[-1].place + 1 :] or [only]
    if modal.key not in ("may", "can") or any(each.role in _LOGIC for each in rest):
        return None
    start, who = scope.text[: only.start], scope.text[subject[0].start : subject[-1].end].replace(" and ", " or ")
    anyone = "anyone" if is_person(entry(subject[-1].key).singular) or subject[-1].capitalised else "anything"
    deed = scope.text[modal.end :]
    if all(each.capitalised or each.role in ("LINK", "COMMA") for each in subject):  # Another name is another person.
        return f"{start}{anyone} must never{deed} unless they are {who}"
    return f"{start}{anyone} {modal.key}{deed} only if they are {who}" if anyone == "anyone" else None


def stray_only(word: Word, *rewordings: str) -> Unclear:
    remedy = 'Say it with "only if", as in "You may refund an order only if it is unused."'
    return Unclear('I cannot tell what "only" rules out here.', remedy, word, *rewordings)
