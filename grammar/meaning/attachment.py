"""Putting a verb's parts in one order and with the right phrase, so that one fact has one form."""

import re
from dataclasses import replace
from itertools import pairwise

from ..lexicon.amounts import TIMES, Amount, is_duration
from ..lexicon.entries import entry, is_person, words
from ..lexicon.tokens import Word
from ..parse.costs import is_a_distance, is_a_price, is_how_long, is_measure, is_quantity, is_singular
from ..parse.role_table import can_be
from ..parse.syntax import (
    Calculation,
    Joined,
    Noun,
    Part,
    PartKind,
    Restriction,
    Verb,
    count_in,
    first,
    main_verb,
    objects,
)
from .doubts import Implausible
from .phrases import as_part, is_definite, is_name, quantifier
from .pieces import Parts

_Parts = list[Part | Joined[Part]]

# A phrase after "emails" or "every email" says which ones, unless the verb is one that takes this preposition.
_TAKEN_BY = {
    **dict.fromkeys(("in", "on", "at", "under", "inside", "near", "outside"), "verbs with a place"),
    **{preposition: f"verbs with {preposition}" for preposition in ("from", "with", "for", "about")},
}


def may_say_which(verb: str, preposition: str) -> bool:
    return preposition in _TAKEN_BY and verb not in words(_TAKEN_BY[preposition])


def arranged(verb: str, parts: Parts, restrict: bool) -> _Parts:
    """Particles first, then the object, then the recipient as "to …", and adverbs last."""
    found = list(parts) if verb == "be" else _with_its_of(verb, _recipient(verb, _compounded(verb, list(parts))))
    found = _with_relatives(_restricted(verb, found) if restrict else found)
    if verb == "be":
        return found

    # The "off" of "with the lid off" is the lid's.
    fixed = [part for earlier, part in pairwise(found) if first(earlier).key in ("with", "without")]
    fixed += [part for earlier, part in pairwise(found) if first(earlier).inner and first(part).key == "away"]
    for earlier, part in pairwise(map(first, found)):
        if part.role == "PARTICLE" and part.key not in words("particles"):  # It is a preposition that lacks its noun.
            if part is not first(found[-1]) or (earlier.role == "ADJECTIVE" and verb not in words("linking verbs")):
                raise Implausible(part.word)
            fixed.append(found[-1])

    def order(part: Part | Joined[Part]) -> int:
        head = first(part)
        if part in fixed and head.role == "PARTICLE":
            return 1
        is_particle = head.role == "PARTICLE" or (isinstance(part, Joined) and head.key in words("particles"))
        if (
            head.kind is PartKind.WORD
            and is_particle
            and (verb, head.key) not in (("get", "off"), ("have", "off"), ("have", "on"), ("have", "over"))
        ):
            return 0
        if head.kind is PartKind.CONTENT and head.key in ("so", "so that"):
            return 3
        return 2 if head.kind is PartKind.WORD and head.role != "ADJECTIVE" and head.key.endswith("ly") else 1

    return sorted(found, key=order)


def _restricting(part: Part | Joined[Part], restriction: Restriction) -> Part:
    nouns = objects(part)
    assert nouns
    last = replace(nouns.items[-1], restrictions=(*nouns.items[-1].restrictions, restriction))
    return replace(first(part), nouns=replace(nouns, items=(*nouns.items[:-1], last)))


def _with_relatives(parts: _Parts) -> _Parts:
    """A relative clause that is cut off describes the first noun that agrees with it."""
    for index, part in enumerate(parts):
        if restriction := first(part).restriction:
            for place, nouns in enumerate(map(objects, parts[:index])):
                if nouns and is_singular(restriction.predicates) != (nouns.items[-1].role == "NOUNS"):
                    described = _restricting(parts[place], restriction)
                    return _with_relatives([*parts[:place], described, *parts[place + 1 : index], *parts[index + 1 :]])
            raise Implausible(None)
    return parts


def _with_its_of(verb: str, parts: _Parts) -> _Parts:
    """In "call the parents of any child who is ill" the phrase is the noun's, as it is in "the parents of Tom"."""
    nouns, owners = (objects(each) for each in parts[:2]) if parts[1:] and first(parts[1]).key == "of" else (None, None)
    if not (nouns and owners) or nouns.links or owners.links or verb in words("verbs with of"):
        return parts
    noun, owner = nouns.items[0], owners.items[0]
    if (
        not is_definite(noun)
        or noun.of
        or noun.owner
        or noun.restrictions
        or not (owner.restrictions and quantifier(owner))
    ):
        return parts
    owned = replace(noun, of=owner, own=noun.own | first(parts[1]).own)
    return [replace(first(parts[0]), nouns=Joined((owned,))), *parts[2:]]


def _compounded(verb: str, parts: _Parts) -> _Parts:
    """In "empty the cold store" or "check the fuel reserve" a last word that can be a noun is one."""
    for index, part in enumerate(parts[:2]):  # "Add salt", "pour in cream".
        opens = all(first(each).role == "PARTICLE" for each in parts[:index])
        if (
            opens
            and isinstance(part, Part)
            and part.role == "ADJECTIVE"
            and verb not in words("linking verbs")
            and part.word
            and " " not in part.key
            and (entry(part.key).is_noun or not entry(part.key).known)
        ):
            parts[index] = as_part(Noun((part.word,), "NOUN", part.own))
    for index, part in enumerate(parts[:-1]):
        nouns, after = objects(part), parts[index + 1]
        is_stray = first(after).role == "ADJECTIVE" and verb not in words("verbs with a result")
        is_had = verb == "have" and nouns and quantifier(nouns.items[-1]) == "some"  # "Has a leather trim"
        is_stray = is_stray or (
            is_had and first(after).role == "ADJECTIVE" and first(after).key not in words("passing states")
        )
        is_stray = is_stray or (first(after).key == "home" and verb in words("verbs of dealing"))
        if nouns and isinstance(after, Part) and is_stray:
            noun = nouns.items[-1]
            if noun.role == "PRONOUN" and quantifier(noun):  # "Carry something wet"
                described = _restricting(part, Restriction(Verb(None, (after,)), is_reduced=True))
                return [*parts[:index], described, *parts[index + 2 :]]
            is_plain = noun.role == "NOUN" and noun.determiner and not (noun.of or noun.restrictions or noun.label)
            if is_plain and after.word and entry(after.key).is_noun and not can_be(after.key, "ORDER"):
                longer = replace(noun, words=(*noun.words, after.word), own=noun.own | after.own)
                merged = replace(first(part), nouns=replace(nouns, items=(*nouns.items[:-1], longer)))
                return [*parts[:index], merged, *parts[index + 2 :]]
    return parts


def _to(nouns: Joined[Noun], like: Word) -> Part:
    return Part(PartKind.PHRASE, like._replace(text="to", key="to", role="PREPOSITION", value=None), nouns)


def _recipient(verb: str, parts: _Parts) -> _Parts:
    """ "Give the patient aspirin" is "give aspirin to the patient"."""
    nouns = objects(parts[0]) if parts and first(parts[0]).kind is PartKind.OBJECT else None
    if nouns is None:
        return parts
    noun, following = nouns.items[0], first(parts[1]) if parts[1:] else Part(PartKind.NONE)
    second = following.nouns.items[0] if following.kind is PartKind.OBJECT and following.nouns else None
    is_plural = second is not None and quantifier(second) == "plural"
    if verb not in words("verbs with a recipient"):
        takes_two = verb in words("verbs with two objects") or verb in words("verbs with a beneficiary")
        if is_plural and is_name(noun) and not takes_two:
            raise Implausible(noun.words[0])  # A name before a bare plural is its modifier.
        if second and not takes_two and not is_measure(second):
            raise Implausible(second.words[0])
        return parts
    if second or (following.kind is PartKind.AMOUNT and quantifier(noun) != "plural"):
        amount = following.word.value if following.word else count_in(following)
        is_count = re.match(r"within ", following.key) or (second and second.head.key == "times")
        is_count = is_count or (parts[2:] and first(parts[2]).key in ("later", "earlier", "early", "late"))
        is_count = is_count or (second and second.determiner and is_duration(second.head.key))  # "Each year"
        is_count = is_count or (second and _is_an_offset(second))  # "Send a reminder 3 days before the due date."
        if not is_count and not (isinstance(amount, Amount) and amount.dimension == TIMES):
            is_bare = not (noun.determiner or noun.owner or noun.label or is_name(noun))
            if second and second.number and second.role != "NOUNS" and is_name(noun) and second.number.key == "1":
                raise Implausible(second.number)  # "Pay Class 1 tax"
            if second and noun.head.text.isupper() and not (noun.determiner or second.determiner or second.number):
                raise Implausible(noun.words[0])  # "Pay UK tax"
            if is_plural and is_bare and noun.role == "NOUN" and entry(noun.head.key).known:
                raise Implausible(noun.words[0])  # So is a bare singular.
            size = 3 if parts[2:] and first(parts[2]).key == "of" and is_gauge(first(parts[2])) else 2  # "A fee of $5"
            return [*parts[1:size], _to(nouns, noun.words[0]), *parts[size:]]
    has_recipient = any(first(part).key == "to" for part in parts)
    splits = len(nouns.items) == 1 and len(noun.words) > 1 and noun.determiner and is_person(noun.words[0].key)
    if (
        splits
        and not has_recipient
        and verb in ("give", "offer", "prescribe", "serve", "grant")
        and not quantifier(noun)
    ):
        if all(each.capitalised for each in noun.words):  # "Give your Customer Reference Number"
            return parts
        person = Noun(noun.words[:1], "NOUN", determiner=noun.determiner)
        thing = replace(noun, words=noun.words[1:], determiner=None)
        return [as_part(thing), _to(Joined((person,)), person.head), *parts[1:]]
    return parts


def _is_an_offset(noun: Noun) -> bool:
    terms = noun.calculation.operands if noun.calculation else ()
    offsets = [each for each in terms[:1] if type(each) is Calculation and each.form == "offset"]
    return any(each.key.startswith(("before", "after")) for found in offsets for each in found.words)


def _restricted(verb: str, parts: _Parts) -> _Parts:
    """In "delete emails from strangers" and "reject claims over $500" the phrase says which ones."""
    found: _Parts = []
    rest = list(parts)
    while rest:
        part = rest.pop(0)
        nouns = objects(found[-1]) if found and first(found[-1]).kind in (PartKind.OBJECT, PartKind.PHRASE) else None
        # "Per bag over 23 kg"
        is_each = nouns and first(found[-1]).key == "per" and first(part).kind is PartKind.AMOUNT
        phrase = (part, rest[0]) if rest and _go_together(verb, part, first(rest[0])) else (part,)
        if phrase[1:] and is_a_distance(*map(first, phrase)) and verb != "be" and not may_say_which(verb, "near"):
            found += [part, rest.pop(0)]  # "Keep dogs at least 3 m from the pool" says where to keep them.
            continue
        is_offered = bool(found) and first(found[0]).key in words("verbs of getting")  # "Eligible for a grant from …"
        if nouns and (
            is_each
            or _says_which(verb, nouns.items[-1], first(part), is_offered)
            or _has_such(verb, nouns.items[-1], phrase)
        ):
            found[-1] = _restricting(found[-1], Restriction(Verb(None, phrase), is_reduced=True))
            del rest[: len(phrase) - 1]
        else:
            found.append(part)
    return found


def is_consent(phrase: Part) -> bool:
    """ "With the teacher's permission" is about whoever acts."""
    return bool(phrase.nouns) and any(each.head.key in words("consents") for each in phrase.nouns.items if phrase.nouns)


def is_the_doers(verb: str, phrase: Part) -> bool:
    """Who sells wine "without a licence" lacks it, but who admits a driver without one does not."""
    nouns = phrase.nouns.items if phrase.nouns and phrase.key == "without" else ()
    is_licensed = any(each.head.key in ("licence", "license") for each in nouns)
    is_equipped = any(entry(each.head.key).singular in words("what a doer wears") for each in nouns)
    is_approved = any(each.head.key == "approval" and (each.of or each.owner) for each in nouns)
    is_approved = is_approved or any(each.head.key in ("reason", "excuse", "cause") for each in nouns)
    return (
        is_consent(phrase)
        or (is_approved and verb not in words("verbs of vetting"))
        or (is_equipped and verb in words("verbs of working"))
        or (is_licensed and verb in words("verbs that need a licence"))
    )


def _is_theirs(phrase: Part) -> bool:
    return any(
        each.determiner and each.determiner.key == "their" for each in (phrase.nouns.items if phrase.nouns else ())
    )


def is_gauged(noun: Noun) -> bool:
    return any(each.is_gauge for each in noun.restrictions)


def is_gauge(part: Part) -> bool:
    """ "Over $500", "greater than the income", "of 700"."""
    if part.key == "of" and part.kind is PartKind.PHRASE:
        return bool(part.inner or (part.nouns and (part.nouns.items[0].number or part.nouns.items[0].calculation)))
    return part.kind in (PartKind.AMOUNT, PartKind.COMPARISON, PartKind.BETWEEN)


def _go_together(verb: str, part: Part | Joined[Part], after: Part) -> bool:
    """ "30 days overdue" and "inactive for 6 months" each describe a thing once."""
    head, gives_result = first(part), verb in words("verbs with a result") or verb == "be"
    if head.key == "with" and head.nouns and after.role == "ADJECTIVE":  # "With status pending"
        return not head.nouns.items[0].determiner and head.nouns.items[0].head.key in words("attributes")
    if is_a_distance(head, after) or _is_a_dated_thing(head, after):
        return True
    if head.kind is PartKind.AMOUNT:
        return after.role == "ADJECTIVE" and after.key in words("qualities with an amount") and not gives_result
    return (head.role == "ADJECTIVE" and is_how_long(after) and not gives_result) or measures(part, after)


def _is_a_dated_thing(phrase: Part, time: Part) -> bool:
    """ "With a flight before 10 am" says when the flight is."""
    noun = phrase.nouns.items[-1].head.key if phrase.nouns and phrase.key == "with" else ""
    return time.kind is PartKind.TIME and entry(noun).singular in ("birthday", *words("things with a time"))


def measures(phrase: Part | Joined[Part], gauge: Part) -> bool:
    """Whether the gauge is about the noun just before it: "with an income below 20k", "from customers over 65"."""
    is_list, phrase = isinstance(phrase, Joined) and phrase.links, first(phrase)
    if is_list or phrase.kind is not PartKind.PHRASE or not phrase.nouns or not is_gauge(gauge):
        return False
    noun, amount = phrase.nouns.items[-1], gauge.word and gauge.word.value
    if gauge.key.startswith("within ") or is_name(noun) or noun.restrictions or noun.role == "PRONOUN":
        return False
    is_age = isinstance(amount, Amount) and (not amount.range.unit or amount.dimension == "age")
    name = entry(noun.head.key).singular
    is_a_sum = (
        is_a_price(gauge.word) and noun.role == "NOUNS" and name in words("things for a sum")
    )  # "For orders over $5"
    return phrase.key == "with" or is_a_sum or (is_age and is_person(name)) or is_a_number_of(name, gauge)


def is_a_number_of(noun: str, gauge: Part) -> bool:
    """ "Rows 1 to 9" are those with these numbers."""
    amount = gauge.word and gauge.word.value
    is_a_span = isinstance(amount, Amount) and not amount.range.unit and len(amount.range.thresholds) > 1
    return is_a_span and noun in words("numbered in order")


def _has_such(verb: str, noun: Noun, phrase: Parts) -> bool:
    """ "With a score under 600" describes even a single applicant, where "with a card" might say how to pay."""
    head = first(phrase[0])
    if head.kind is PartKind.WORD:
        return bool(phrase[1:]) and quantifier(noun) in ("plural", "every", "any")
    if (
        head.key != "with"
        or not head.nouns
        or is_name(noun)
        or noun.role == "PRONOUN"
        or verb in words("verbs with with")
    ):
        return False
    if not phrase[1:]:
        return any(map(is_gauged, head.nouns.items))
    gauge = first(phrase[1])
    if gauge.kind is PartKind.TIME:
        return bool(quantifier(noun))
    gauge = first(gauge.inner) if gauge.inner else gauge
    amount = gauge.word and gauge.word.value
    is_range = amount.range.point is None if isinstance(amount, Amount) else gauge.kind is not PartKind.PHRASE
    return is_range and not is_definite(head.nouns.items[-1])


def _says_which(verb: str, noun: Noun, part: Part, is_offered: bool = False) -> bool:
    how = quantifier(noun)
    if count := count_in(part):
        unit = entry(part.nouns.items[0].head.key).singular if part.nouns else ""
        is_deadline = is_duration(unit) or unit == "time"
        return how in ("plural", "every", "any") and count.range.point is None and not is_deadline
    if (
        not how
        or how == "ask"
        or (how == "no" and verb == "have" and part.kind is PartKind.PHRASE)
        or is_name(noun)
        or part.word is None
        or part.only
        or (is_the_doers(verb, part) and (_is_theirs(part) or not is_person(entry(noun.head.key).singular)))
    ):
        return False
    value = part.word.value
    if part.key == "up to" and part.nouns and not is_quantity(part.nouns.items[0]):
        return False
    if part.kind in (PartKind.AMOUNT, PartKind.COMPARISON, PartKind.BETWEEN):
        if part.key.startswith("within ") and verb != "be" and isinstance(value, Amount):
            return not is_duration(value.range.unit)
        if isinstance(value, Amount) and value.range.unit.startswith("deg") and verb in ("keep", "serve", "store"):
            return False
        if isinstance(value, Amount) and value.dimension == TIMES:  # "Works with children more than 3 times"
            return False
        is_range = not isinstance(value, Amount) or value.range.point is None or value.dimension == "age"
        return is_range and not (verb == "have" and how == "some")
    if part.kind is not PartKind.PHRASE or (verb != "be" and verb in words(_TAKEN_BY.get(part.key, "verbs with none"))):
        return False
    if (
        part.key == "at"
        and part.nouns
        and part.nouns.items[0].head.key in (*words("moments"), "end", "start", "beginning")
    ):
        return False
    if part.nouns and _says_how(part.key, part.nouns.items[0]):
        return False
    if part.key == "from" and part.nouns and part.nouns.items[0].head.key == "home":  # "Runs a shop from home"
        return False
    if part.key in ("for", "with") and part.nouns and part.nouns.items[0].head.key in ("me", "you", "us"):
        return False
    if part.key == "of" and part.nouns and (part.nouns.items[0].number or part.nouns.items[0].calculation):
        return how != "some" or verb == "be"
    if part.inner and first(part.inner).role != "PLACE":
        return (
            (part.key in ("of", "worth") or (part.key == "for" and is_a_price(first(part.inner).word)))
            and _says_which(verb, noun, first(part.inner))
            and (how != "some" or verb == "be" or part.key == "worth")
        )
    if verb == "be" and part.key in ("with", "in"):
        return True
    if verb == "be" and how == "some" and is_offered:
        return False
    if verb == "have" and part.nouns and part.nouns.items[0].head.key in ("it", "them"):  # "Has a lid on it"
        return False
    if how == "plural" and verb in ("get", "receive") and part.key in ("in", "at", "on"):
        return False
    if how == "some" and verb in (*words("verbs of holding"), *words("verbs of getting")):  # "Get a note from a doctor"
        return False
    if part.key == "to" and how == "plural" and entry(noun.head.key).singular in words("things that go somewhere"):
        is_a_kind = bool(part.nouns and quantifier(part.nouns.items[0]))  # "Block transfers to closed accounts."
        return verb in words("verbs of vetting") and (is_a_kind or verb not in ("log", "record", "flag", "delay"))
    return part.key in ("from", "without") or (how != "some" and part.key in _TAKEN_BY)


def _says_how(preposition: str, noun: Noun) -> bool:
    """ "In the order given", "from each owner" and "for 7 years after the sale" pick out none of the things."""
    is_each = noun.determiner is not None and noun.determiner.key == "each"
    is_a_way = (
        preposition == "in"
        and noun.head.key in words("manners")
        and (noun.head.key != "order" or noun.label or noun.words[1:] or noun.restrictions)
    )
    return is_each or bool(is_a_way) or (preposition == "for" and _is_an_offset(noun))


def with_nearest_described(noun: Noun) -> Noun:
    """In "the owner of a dog that barks" it is the dog that barks."""
    inner = noun.of
    if not (inner and noun.restrictions) or inner.restrictions:
        return noun
    is_a_role = is_person(entry(noun.head.key).singular) and not noun.restrictions[0].is_reduced
    is_a_role = is_a_role and (quantifier(inner) == "plural" or (is_definite(inner) and _is_a_possession(inner)))
    if not (is_a_role or (inner.determiner and quantifier(inner))):
        return noun
    clause, is_someone = noun.restrictions[0], is_person(entry(inner.head.key).singular)
    agrees = clause.subject or is_singular(clause.predicates) != (inner.role == "NOUNS")
    if (clause.is_reduced and not main_verb(clause.predicates).word) or not agrees:
        return noun
    if clause.is_about_people and not is_someone:
        return noun
    return replace(noun, of=replace(inner, restrictions=noun.restrictions), restrictions=())


def _is_a_possession(noun: Noun) -> bool:
    head = noun.head.key
    return not (
        is_person(head)
        or head in ("city", "town")
        or any(head in words(each) for each in ("groups", "organisations", "sites"))
    )
