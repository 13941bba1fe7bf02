"""What makes one syntax tree less likely than another, beyond its words and rules."""

from ...kb.logic.units import conversion, is_money
from ..lexicon.amounts import Amount, is_duration
from ..lexicon.entries import entry, is_among, is_base_verb, is_having, is_participle, is_person, words
from ..lexicon.tokens import Word
from .children import as_list, children_of
from .syntax import (
    Adjunct,
    Branch,
    Clause,
    Mood,
    Noun,
    Part,
    PartKind,
    Predicates,
    Verb,
    auxiliaries,
    first,
    last_verb,
    main_verb,
    objects,
    opening,
)

COSTS = {
    "a verb that disagrees with its subject": 1.5,
    "a relative clause that disagrees with its noun": 2.5,
    "a plural after a or an": 6,
    "a lone participle after a singular noun": 6,
    "a participle that describes a definite object": 2.2,
    "a number that describes a noun": 6,
    "a phrase that describes no noun": 6,
    "a described pronoun": 6,
    "a counted noun after of": 3,
    "two conditions with nothing between them": 1.5,
    "a list that does not end in and or or": 2.5,
    "a word without a subject beside a full clause": 1,
    "two objects for a verb that takes one": 3.5,
    "a preposition that the verb takes": -1.2,
    "an offset that is no duration": 2.2,
    "a share that is no fraction": 3,
    "a state taken for a bare name": 1.5,
    "a way of doing it, taken for a verb": 2.5,
    "a quality after what is compared": 4,
    "a duration apart from its after or before": 1.5,
    "two nouns after is": 5,
    "advice after or, with no comma": 1.5,
    "nouns joined by then": 7,
    "a condition that stops short": 2.5,
    "a personal pronoun after is": 3,
    "a command joined to a statement": 1.2,
    "a participle straight after a relative clause": 1,
    "a product that reaches over a comma": 3,
    "one of a bare noun": 2,
    "a clause after a verb that takes none": 9,
    "a clause told to some thing": 2,
    "a bare conclusion after or": 2,
    "an object after a phrase": 2.5,
    "a bare plural that opens with a verb": 2.5,
    "a definite noun listed with a quality": 4,
    "a noun taken for a quality after a noun": 2.5,
    "a duty as a condition": 2.5,
    "a conclusion in the past": 2,
    "a short is in reported speech": 2,
    "a command to be in a state": 2,
    "a list of things and sums": 2.5,
    "an only apart from the subject after it": 1,
    "one bare amount for several subjects": 4,
    "a command that ends a list of values": 3,
    "a command that could go on with a relative clause": 0.6,
    "one thing listed after described ones": 1.5,
    "a who after a thing": 2,
    "a verb that could end the noun before it": 2,
    "a command taken for a report": 3,
    "a participle with its own words, taken for a quality": 2.2,
    "a command after or": 3,
    "a counted participle": 4,
    "a gauge of what is no quantity": 4,
    "a quantity and its amount, taken for a verb or a state": 5,
    "a phrase joined to one that completes an adjective": 1.5,
    "a subject that could go on with a relative clause": 1.5,
    "an active participle straight after a passive one": 1,
    "a bare number as the last argument, then a product": 1.5,
    "a singular after a number": 2,
    "a participle between two nouns that could be one": 1.2,
    "a second particle, after the object": 2.5,
    "a quality after but not, taken for an exception": 3,
    "a time or a phrase after but not, taken for a state": 3,
    "a phrase after the amount of a relative clause": 1.5,
    "a verb after a quality, taken for a plural": 2,
    "a conclusion taken for a time": 4,
    "a conclusion taken for a report": 3,
    "a clause after a quality, taken for a plural": 2,
    "a verb of state after but, under an auxiliary": 2,
    "a command to have, in a list": 1,
    "a phrase that the verb before it lacks": 0.6,
    "a particle that could be a preposition": 2,
    "a clause taken for a subject": 3,
    "a command taken for a habit": 1.5,
    "a command taken for a name": 4,
    "an adjective taken for a noun in a list": 2,
    "a quality of a relative clause, taken for the outer verb's": 2.5,
    "a quality that is asked about, taken for a noun": 2,
    "a clause without that, after another clause": 1,
    "a verb and a quality, taken for a quality and a verb": 1,
    "a verb after a quality, taken for a noun": 3,
    "a condition inside a clause, without its comma": 9,
    "an object that a comma cuts off": 3,
    "a clause cut short, with none to go on from": 2,
    "a condition cut off by a comma, taken for the last clause's": 3,
    "a recipient who is given nothing": 2.5,
    "an owner taken for a state": 2,
    "a clause on a place that needs none": 2,
    "a bare noun joined to a pronoun": 2,
    "a verb taken for the subject of a relative clause": 1.5,
    "an unlike subject after a relative clause and or": 1,
}
GREATEST_DISCOUNT = 2.5
DISCOUNTED = frozenset({"RELATIVE", "OBJECT_RELATIVE", "WHOSE", "OF_THESE"})
"""The roles without which no tree gets a discount."""


def is_singular(predicates: Predicates) -> bool | None:
    """None if the verb does not show its number."""
    word = opening(predicates).word
    if word and (word.key in ("is", "has", "does", "was") or word.role.startswith("FINITE.S")):
        return True
    is_plural = word and (word.key in ("are", "were", "have", "do") or word.role.startswith("FINITE.BASE"))
    return False if is_plural else None


def is_measure(noun: Noun) -> bool:
    """Whether it says how much or when, as "3 times" and "every year" do."""
    is_period = is_duration(entry(noun.head.key).singular) or noun.head.key in ("time", "night", "today", "tonight")
    return bool(noun.number or noun.calculation) or is_period


def is_plural(noun: Noun) -> bool | None:
    if noun.role == "PRONOUN" and noun.head.key in ("it", "he", "she"):
        return False
    if noun.role == "NAME" and noun.head.key in words("names"):
        return False
    if noun.number or noun.how_many or noun.role not in ("NOUN", "NOUNS") or noun.head.key in words("groups"):
        return None
    return noun.role == "NOUNS"


def is_quantity(noun: Noun) -> bool:
    return is_among(entry(noun.head.key).singular, "quantities")


def describes(word: Word) -> bool:
    """As "red", "broken" and "full-time" do."""
    return (
        entry(word.key).is_adjective
        or "participle" in entry(word.key).forms
        or "-" in word.key
        or word.key in words("nouns that describe")
    )


def is_range(part: Part) -> bool:
    amount = part.word.value if part.word and part.kind is PartKind.AMOUNT else None
    return isinstance(amount, Amount) and amount.range.point is None


def has_bare_subject(branch: Branch) -> bool:
    subjects = [each.subject.items[0] for each in children_of(as_list(branch.main).items[:1], Clause) if each.subject]
    return any(not each.determiner and each.role != "PRONOUN" for each in subjects)


def gives_a_verdict(branch: Branch) -> bool:
    """ "The result is pass"."""
    clauses = children_of(as_list(branch.main).items, Clause)
    named = (each for each in clauses if each.subject and is_among(each.subject.items[0].head.key, "attributes"))
    return any(main_verb(each.predicates).word is None for each in named)


def is_lone_command(branch: Branch) -> bool:
    clauses = children_of(as_list(branch.main).items, Clause)
    return any(each.mood is Mood.COMMAND and not main_verb(each.predicates).parts for each in clauses)


def ends_in_a_relative(clause: Clause) -> bool:
    nouns = [found for part in last_verb(clause.predicates).parts[-1:] if (found := first(part).nouns)]
    return any(not each.is_reduced for found in nouns for each in found.items[-1].restrictions[-1:])


def stops_short(unit: object) -> bool:
    """As "if the guest brings" and "if Bob lives in" do, when the words that they need are given to the conclusion."""
    if type(unit) is not Clause or (verb := last_verb(unit.predicates)).role != "FINITE" or not verb.word:
        return False
    if not verb.parts:
        return entry(verb.word.key).verb in words("verbs that lead up to an object")
    end = first(verb.parts[-1])
    if end.verb and (inner := last_verb(end.verb).parts):  # "Starts to smell like"
        return first(inner[-1]).role == "PARTICLE" and first(inner[-1]).key not in words("particles")
    return end.role == "PARTICLE" and (end.key not in words("particles") or takes(entry(verb.word.key).verb, end.key))


def may_lose_its_object(condition: Adjunct, conclusion: Branch) -> bool:
    """As in "if the rider clears the wall trainees must stop", where no comma says whose the wall is."""
    assert condition.conditions
    last, clause = condition.conditions.items[-1].items[-1], as_list(conclusion.main).items[0]
    if type(last) is not Clause or type(clause) is not Clause or not clause.subject:
        return False
    verb, noun = last_verb(last.predicates), clause.subject.items[0]
    is_open = verb.role != "PASSIVE" and all(first(each).role == "PARTICLE" for each in verb.parts[-1:])
    return is_open and noun.role == "NOUNS" and bool(noun.words[1:])


def is_cut_off(part: Part) -> bool:
    """As "scrap" is in "sell, scrap or export it"."""
    noun = part.nouns.items[0] if part.nouns and part.kind is PartKind.OBJECT else None
    return bool(noun and not noun.determiner and noun.words[0].after_comma)


def is_a_price(word: Word | None) -> bool:
    amount = word and word.value
    return isinstance(amount, Amount) and is_money(amount.range.unit)


def _is_length(word: Word | None) -> bool:
    amount = word and word.value
    return isinstance(amount, Amount) and bool(amount.range.unit and conversion(amount.range.unit, "m"))


def is_a_radius(word: Word | None) -> bool:
    """ "Within 3 miles"."""
    return word is not None and word.key.startswith("within ") and _is_length(word)


def is_a_distance(amount: Part, phrase: Part) -> bool:
    """ "3 miles from the shop" and "within 3 miles of it" each say one thing."""
    return (phrase.key == "from" and _is_length(amount.word)) or (phrase.key == "of" and is_a_radius(amount.word))


def is_how_long(phrase: Part) -> bool:
    word = first(phrase.inner).word if phrase.inner and phrase.key == "for" else phrase.word
    amount = word and word.value
    return isinstance(amount, Amount) and is_duration(amount.range.unit)


def is_a_window(phrase: Part) -> bool:
    """ "In 10 minutes" and "within an hour"."""
    word = first(phrase.inner).word if phrase.inner and phrase.key == "in" else phrase.word
    amount = word and word.value
    return phrase.key.startswith(("in", "within ")) and isinstance(amount, Amount) and is_duration(amount.range.unit)


def takes(verb: str, preposition: str) -> bool:
    frames = {"to": "a recipient", "in": "a place", "on": "a place", "into": "a place"}
    return any(verb in words(f"verbs with {each}") for each in (preposition, frames.get(preposition)))


def wants(verb: Verb, preposition: str) -> bool:
    """Whether a phrase completes it, as in "that comes with a sauce" and "that is assigned to anyone"."""
    if verb.parts and (nouns := objects(verb.parts[-1])) and (nested := nouns.items[-1].restrictions):
        return wants(last_verb(nested[-1].predicates), preposition)
    said = objects(verb.parts[-1]) if verb.parts else None
    if preposition == "for" and said and verb.word and entry(verb.word.key).verb == "use":
        return True
    if f"{_last_word(verb)} {preposition}" in words("words with their preposition"):
        return True
    name = entry(verb.word.key).verb if verb.word and not verb.parts else ""
    return name in words("verbs that lean on a preposition") or takes(name, preposition)


def may_do_without(verb: Verb, phrase: Part) -> bool:
    """An email "that is sensitive to the legal team" is only sensitive, but a toy may be "dangerous to children"."""
    opener = phrase.nouns and phrase.nouns.items[0].determiner
    is_particular = opener and (opener.key in ("the", "my", "our", "your") or phrase.key == "with")
    is_whole = _last_word(verb) in words("words that may stand alone")
    is_used = verb.word and entry(verb.word.key).verb == "use" and verb.role != "PASSIVE"
    return bool(((is_whole or is_used) and is_particular) or (is_whole and phrase.key == "for"))


def _last_word(verb: Verb) -> str:
    said = objects(verb.parts[-1]) if verb.parts else None
    last = first(verb.parts[-1]).key if verb.parts else verb.word.key if verb.word else ""
    return (said.items[-1].head.key if said else last).rpartition(" ")[2]


def has_its_gift_inside(verb: str, part: Part) -> bool:
    """In "offer guests who complain a voucher" the voucher is what is offered."""
    noun = part.nouns.items[-1] if part.nouns and part.kind is PartKind.OBJECT else None
    if not (noun and noun.restrictions and is_person(entry(noun.head.key).singular)):
        return False
    inner = last_verb(noun.restrictions[-1].predicates)
    last = [first(each) for each in inner.parts[-1:]]
    thing = last[0].nouns.items[-1] if last and last[0].nouns and last[0].kind is PartKind.OBJECT else None
    if inner.word and entry(inner.word.key).verb in ("pay", "make", "win") and not inner.parts[1:]:
        return False
    if verb in ("charge", "fine"):
        is_levied = thing is not None and is_among(thing.head.key, "levies")
        is_own = inner.word is None or entry(inner.word.key).verb not in words("verbs that need no object")
        return (is_levied and not is_own) or (bool(inner.parts[1:]) and is_a_price(last[0].word))
    return thing is not None and verb in ("offer", "give", "award", "grant", "lend", "hand")


def could_be_a_verb(noun: Noun) -> bool:
    return noun.role == "NOUNS" and not (noun.determiner or noun.words[1:]) and entry(noun.head.key).is_verb


def could_be_a_deed(state: object) -> bool:
    """As "fish" could in "are 13 or over and fish for trout"."""
    if type(state) is not Verb or not state.parts[1:] or state.complement.kind is not PartKind.OBJECT:
        return False
    nouns = state.complement.nouns
    return nouns is not None and nouns.items[0].role == "NOUN" and is_a_lone_verb(nouns.items[0])


def could_be_a_way(earlier: object, verb: Verb) -> bool:
    """As "fax" could in "apply by mail or fax"."""
    phrase = first(earlier.parts[-1]) if type(earlier) is Verb and earlier.parts else Part(PartKind.NONE)
    is_a_way = phrase.key in ("by", "via") and phrase.nouns and not phrase.nouns.items[-1].determiner
    return bool(is_a_way and verb.word and not verb.parts and entry(verb.word.key).is_noun)


def could_be_a_quality(word: Word) -> bool:
    found = entry(word.key)
    is_adjective = found.is_adjective or (not found.is_noun and word.key.endswith(("able", "ible")))
    return is_adjective and word.key not in words("mostly nouns")


def could_be_a_clause(noun: Noun) -> bool:
    """As "the tutor objects" could."""
    return noun.role == "NOUNS" and bool(noun.determiner and noun.words[1:]) and entry(noun.head.key).is_verb


def is_a_lone_participle(part: Part) -> bool:
    noun = part.nouns.items[0] if part.nouns else None
    return bool(noun and not (noun.determiner or noun.words[1:]) and noun.head.key.endswith("ing"))


def is_a_lone_verb(noun: Noun) -> bool:
    """ "Refund", in "Refund damaged goods". A subject would have its article."""
    key = noun.head.key
    is_bare = noun.role != "PRONOUN" and not (noun.determiner or noun.owner or noun.words[1:] or noun.label)
    is_subject = key in words("names") or key in words("subjects without an article")
    return is_bare and is_base_verb(key) and not is_subject


def could_be_command(noun: Noun) -> bool:
    return noun.role == "NOUNS" and len(noun.words) > 1 and entry(noun.words[0].key).is_verb


def could_be_an_order(subject: Noun, predicates: Predicates) -> bool:
    """As "levy delay damages" could."""
    verb, lead = opening(predicates), subject.words[0]
    if type(verb) is Verb and verb.word and is_participle(verb.word.key) and verb.parts and subject.role == "NOUN":
        return is_a_lone_verb(subject) and first(verb.parts[0]).kind is PartKind.OBJECT  # "Request mounted police"
    ends_in_a_plural = type(verb) is Verb and verb.word and not verb.parts and entry(verb.word.key).plural
    is_open = not (lead.place or subject.determiner or lead.key in words("subjects without an article"))
    return bool(ends_in_a_plural and is_open and subject.words[1:]) and entry(lead.key).is_verb


def could_go_on(earlier: Noun, later: Noun) -> bool:
    """ "An infection" is likelier to go with "a cold" than with "no diver who has a cold"."""
    verbs = [last_verb(each.predicates) for each in earlier.restrictions[-1:]]
    inner = [found.items[-1] for verb in verbs for part in verb.parts[-1:] if (found := first(part).nouns)]
    if verbs and could_be_a_verb(later):
        return True
    inner += [earlier.of] if earlier.of and earlier.of.determiner and not verbs else []
    return any(_article(each) == _article(later) != _article(earlier) for each in inner)


def _article(noun: Noun) -> str:
    key = noun.determiner.key if noun.determiner else ""
    return "a" if key == "an" else key


def could_be_compound(noun: Noun, predicates: Predicates) -> bool:
    """As the last two words of "lane keeping assistance" and "the maximum permitted speed" could."""
    verb = main_verb(predicates)
    is_between = verb.role == "ING" or (verb.role == "PASSIVE" and noun.head.key in ("maximum", "minimum", "total"))
    nouns = first(verb.parts[0]).nouns if is_between and len(verb.parts) == 1 else None
    is_object = nouns and first(verb.parts[0]).kind is PartKind.OBJECT
    is_object = is_object and verb.word and not is_having(entry(verb.word.key).verb)
    return bool(
        is_object
        and nouns
        and nouns.items[0].role != "PRONOUN"
        and not (_article(nouns.items[0]) or nouns.items[0].number)
    )


def is_a_plain_statement(unit: object) -> bool:
    return (
        type(unit) is Clause and unit.mood is Mood.STATEMENT and auxiliaries(unit.predicates)[:1] in (["is"], ["are"])
    )


def is_a_setting(state: Verb) -> bool:
    """ "But not on Sundays" and "but not guests" make an exception. "But not locked" says more of the thing."""
    head = state.complement
    is_kind = head.kind is PartKind.OBJECT and head.nouns and _article(head.nouns.items[0]) != "a"
    return bool(is_kind) or head.kind in (PartKind.TIME, PartKind.DURING, PartKind.PHRASE)
