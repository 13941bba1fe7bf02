"""The roles that its neighbours give a word, or take from it."""

import re

from ..lexicon.amounts import Amount, is_duration
from ..lexicon.entries import entry, is_inflected, is_participle, is_person, words
from ..lexicon.times import When
from ..lexicon.tokens import Word
from . import surroundings as around
from .costs import describes, is_a_price, is_a_radius
from .parser import ASIDE
from .price_lists import is_figure, opens_case
from .role_table import LINKS, RELATIVES, Costs, can_be, has_a_condition, is_closed, is_small, small_words, word_roles

_OVERRULING = ("say", "state", "decide", "agree", "tell", "ask")


def roles_in_context(word: Word, before: list[Word], after: list[Word], asking: bool) -> Costs | None:
    """Where the neighbours leave a small word other roles."""
    last, following = before[-1].key if before else "", after[0].key if after else ""
    match word.key:
        case _ if word.text.isupper() and 1 < len(word.text) < 4 and before and around.may_be_code(word.key, following):
            return dict.fromkeys(word_roles(word.key, False, False), 1.5) | {"NAME": 0, "MODIFIER": 0.5}
        case _ if before and after and around.is_title(word) and around.is_title(after[0]):  # "Income Tax"
            return {"MODIFIER": 0.2, "NAME": 3}
        case _ if (
            before and around.is_title(word) and before[-1].place and around.is_title(before[-1]) and following != "'s"
        ):
            return {"NAME": 0, "MODIFIER": 0.9, "LABEL": 0.9} | (
                {"NOUNS": 2.2} if entry(word.key).plural else {"NOUN": 0.1}
            )
        case _ if (
            len(before) == 1 and around.is_title(word) and entry(word.key).plural and can_be(following, "AUXILIARY")
        ):
            return {"NOUNS": 0}  # "Smart Ovens should …"
        case "do" | "does" | "did" | "am" | "is" | "are" | "has" | "have" if around.ends_a_comparison(
            before, following
        ):
            return {ASIDE: 0, **{role: cost + 2 for role, cost in small_words()[word.key].items()}}
        case "only" if (
            after and around.is_a_plain_count(after[0]) and (around.is_in_a_condition(before) or last in ("has", "had"))
        ):
            return {ASIDE: 0}  # "If only 2 seats are left"
        case "only" if before and after and around.means_merely(before, after):
            return {ASIDE: 0}
        case "even" if not before and after[1:] and any(can_be(each.key, "AUXILIARY") for each in after[1:4]):
            is_parity = entry(following).singular in words("things that are odd or even")
            return {"MODIFIER" if is_parity else ASIDE: 0}  # "Even managers must sign in."
        case "only" if not before and after and entry(following).plural and not is_small(following):
            return {"DETERMINER": 0}
        case "outside" | "inside" | "within" if (
            last == "from" and after and (can_be(following, "DETERMINER") or after[0].capitalised)
        ):
            return {"PLACE": 0}
        case "a" if word.text == "a" and not after and (entry(last).is_verb or last in words("prepositions")):
            return {"DETERMINER": 0}  # The sentence breaks off.
        case "away" | "inside" | "outside" | "off" if (
            (can_be(last, "DETERMINER") or last == "for") and entry(following).is_noun and not is_closed(following)
        ):
            return word_roles(word.key, False, False) | {"MODIFIER": 0.5}
        case "by" | "from" | "at" if following in words("places") or following in ("email", "phone", "text", "post"):
            return {"PREPOSITION": 0}
        case "a" | "flat" if around.is_a_flat_amount(word, before, after):
            return {ASIDE: 0}
        case "a" | "an" if before and is_a_price(before[-1]) and entry(following).is_noun:
            return {"PER": 0, "DETERMINER": 0.6}  # "$2 a bag"
        case "maximum" | "max" | "minimum" | "min" if last in ("(", ",") and after and is_figure(after[0]):
            return {"BOUND": 0}
        case "of" if is_participle(last) and entry(last).verb == "dispose" and not can_be(following, "DETERMINER"):
            return {"PARTICLE": 0}
        case "plus" | "minus" if word.capitalised and (can_be(last, "DETERMINER") or can_be(last, "BE")):
            return {"MODIFIER": 0, "NAME": 0.5}
        case "inclusive" | "inclusively" | "exclusive" if any(around.is_span(each) for each in before[-2:]):
            return {"STRAY" if word.key == "exclusive" else ASIDE: 0}
        case "plus" | "minus" | "less" if word.after_comma and all(map(has_a_condition, (before, after))):
            return {"ADDING": 0, "OPERATOR": 2.5}
        case "subject" if following == "to" and (can_be(last, "BE") or last in ("be", "not")):
            return {"ADJECTIVE": 0}
        case "less" if before and (can_be(following, "DETERMINER") or (word.after_comma and after and after[0].value)):
            return {"OPERATOR": 0}
        case "less" if (
            last in words("quantities")
            and after
            and (entry(following).singular in words("quantities") or is_figure(after[0]))
        ):
            return {"OPERATOR": 0}
        case "times" if following == "out" and not (before and before[-1].value):
            return {"FINITE.S": 0}
        case "times" if after[1:] and following in ("a", "an") and is_duration(after[1].key):
            return {"NOUNS": 0}
        case _ if word.key in words("nouns that describe") and following in ("or", "and") and after[2:]:
            return word_roles(word.key, False, False) | ({"NOUN": 3} if describes(after[1]) else {})
        case "extra" | "additional" | "further" if last in ("a", "an") and around.names_a_levy(before, after):
            return {"FURTHER": 0}
        case "squared" | "cubed" if last in words("quantities") or (before[1:] and before[-2].key == "the"):
            return {"LABEL": 0}
        case "to" if can_be(last, "ROUNDED"):
            return {"ROUNDED_TO": 0}
        case "and" if not word.after_comma and around.adds_a_term(before, after):
            return {"OPERATOR": 0, "LINK": 2, "AND": 2}
        case "and" if word.after_comma and opens_case(before, after):
            return {"TURN": 0, "LINK": 3}
        case "and" | "or" if can_be(following, "CONNECTIVE"):
            return {"REPEATING": 0, "LINK": 0.3, ASIDE: 3}
        case "but" if re.fullmatch(r"(every|any|no)(one|body|thing)|all|none", last) and not word.after_comma:
            return {"EXCEPT": 0}
        case "besides" if any(re.fullmatch(r"(every|any|no)\w*|all|who", each.key) for each in before[-3:]):
            return {"EXCEPT": 0}
        case "but" if last == "always" and after and isinstance(after[0].value, When):  # "Every day but Sunday"
            return {"EXCEPT": 0}
        case "but" if around.excepts_some(before, after) and not word.after_comma:
            return {"EXCEPT": 0}
        case "but" if word.after_comma and after and is_figure(after[0]):
            return small_words()["but"] | {"OR_AFTER_COMMA": -1}
        case "still" if (last == "not" or can_be(last, "BE")) and (not after or following in (",", *LINKS)):
            return {"ADJECTIVE": 0}
        case "still" if entry(last).verb in ("sit", "stand", "lie", "keep", "stay", "hold"):
            return {"ADVERB": 0}
        case "but" if following == "not" and around.goes_on_with_a_state(word, before, after):
            return {"LINK": 0}
        case "but" if following == "not":
            return small_words()["but"] | {"BUT_NOT": 0}
        case "but" if can_be(following, "CONNECTIVE"):
            return {ASIDE: 0.5, "LINK": 0}
        case "and" | "but" | "or" if following in RELATIVES and any(each.key in RELATIVES for each in before):
            return {"RELATIVE_OR" if word.key == "or" else "RELATIVE_LINK": 0, "LINK": 1}
        case "and" | "or" if len(before) > 1 and any(
            entry(each.key).verb in ("arrive", *words("linking verbs")) for each in before[-4:-1]
        ):
            return small_words()[word.key] | {"QUALITY_LINK": 0}  # "Feels faint or dizzy"
        case "and" | "or" if all(each.endswith("ly") and entry(each).is_adverb for each in (last, following)):
            return {"QUALITY_LINK": 0, "LINK": 1}  # "Directly or indirectly"
        case "and" | "or" if around.joins_results(before, after):
            return small_words()[word.key] | {"QUALITY_LINK": -1}
        case "or" | "and" if around.joins_prepositions(last, following) and after[1:] and not after[1].value:
            return {"PREPOSITION_LINK": 0, "LINK": 2}
        case "or" if last in words("particles") and following in words("particles"):
            return {"LINK": 0, "QUALITY_LINK": 0}
        case "or" if word.after_comma:
            return {"LINK": 0, "OR_AFTER_COMMA": -1}
        case "and" if word.after_comma and can_be(following, "OPERATOR"):
            return {ASIDE: 0}
        case "then" if last == "and" or can_be(following, "OPERATOR") or can_be(following, "ROUNDED"):
            return {ASIDE: 0}
        case "both" if following == "the" or around.are_two_of_a_kind(after):
            return {"DETERMINER": 0, ASIDE: 0.5 if following == "the" else 3}
        case "yet" if entry(last).is_adjective and after and not is_closed(following) and not is_closed(last):
            return {"LINK": 0, ASIDE: 3}
        case "all" | "each" if (
            (can_be(last, "AUXILIARY") or can_be(last, "HAVE")) and before[1:] and around.is_only_a_verb(following)
        ):
            return {ASIDE: 0}
        case "all" if last in ("are", "were") and before[1:] and around.is_only_a_state(after):
            return {ASIDE: 0}  # "When we are all gone"
        case "always" if word.text.lower().replace(" ", "") == "everyday" and before and after and after[0].value:
            return {ASIDE: 0}  # "Every day in the morning"
        case "'" if is_duration(entry(last).singular) and any(each.value for each in before[-4:-1]):
            return {ASIDE: 0}  # "3 working days' notice"
        case _ if following == "'" and is_duration(entry(word.key).singular):
            return {"MODIFIER": 0, "NOUNS": 1}
        case "of" if last.startswith("within ") and is_inflected(following, "ing") and after[1:]:
            return {"PREPOSITION": 0, "OF_WHOLE": 1.5}
        case "of" if before and is_a_radius(before[-1]) and around.is_a_place(after):
            return {"PREPOSITION": 0}  # "Within 5 miles of the shop" is a distance, and the shop is no length.
        case "by default" if re.search("other|else|above", word.text) and not after:
            return {"MARKER": 0, "LAST_DEFAULT": 0}  # "$5 if …, and $9 in all other cases"
        case "only" if before[1:] and not after:
            return {"LAST_ONLY": 0}
        case "only" if following == "," and before:
            return {"STRAY": 0}
        case "to" if following in ("", ",") and any(each.key in RELATIVES for each in before):
            return {"PARTICLE": 0}
        case "to" if following in ("", ",") and any(
            entry(each.key).verb in ("tell", "ask", "want") for each in before[-3:]
        ):
            return {"ADVERB": 0}  # "Unless I tell it to"
        case "no" if can_be(last, "BE") and (following in ("", ",", "then") or can_be(following, "CONNECTIVE")):
            return {"NAME": 0}  # "If the answer is no"
        case "always" if last == "to":
            return {ASIDE: 0}
        case "otherwise" if not after and any(entry(each.key).verb in _OVERRULING for each in before[-2:]):
            return {"OTHERWISE": 0}
        case "otherwise" if last == "unless" and is_participle(following):
            return {"MODIFIER": 0}
        case _ if last == "otherwise" and before[1:] and before[-2].key == "unless" and is_participle(word.key):
            return {"NOUN": 0}
        case "otherwise" if last == "or" and not before[-1].after_comma and is_participle(following):
            return {"PREVERB": 0}  # "Laminated or otherwise contained"
        case "then" if word.after_comma and around.is_between_commands(before, following):
            return {"THEN": 1, "LINK": 0}
        case "then" if can_be(last, "AUXILIARY"):
            return {ASIDE: 0}
        case _ if following in ("which", "whom") and word.key in words("prepositions"):
            return {"FRONTED": 0, "PREPOSITION": 0}
        case "out" if last in words("weather") and not can_be(following, "OF"):
            return {ASIDE: 0} if entry(last).is_adjective else None
        case "else" if can_be(last, "PRONOUN") or last in ("who", "what"):
            return {"ELSE": 0}
        case "myself" | "yourself" | "himself" | "herself" | "ourselves" if not (
            last in words("prepositions") or (entry(last).is_verb and not around.ends_a_noun_phrase(before))
        ):
            return {"ADVERB": 0}  # "I press the button myself."
        case _ if following == "ones" and not is_closed(word.key) and not is_small(word.key):
            return {"MODIFIER": 0}
        case "when" if (
            last in ("from", "of", "until", "since")
            and not word.after_comma
            and not any(each.key in RELATIVES or each.key in ("care", "notice", "rid", "disposed") for each in before)
        ):
            return {"STRAY": 0}  # "For a year from when you arrive" has no condition.
        case "only" if following == "after":
            return small_words()["only"] | {"ONLY_ONCE": 0}
        case "fully" if word.text.lower() == "all the way":
            return {"ADVERB": 0}
        case "local" | "time" if around.is_local_time(word, before, after):
            return {ASIDE: 0}
        case "where" if last in ("from", "to", "near", "of", "up", "back") and not word.after_comma:
            return {"STRAY": 0}
        case "onwards" | "onward" if before and isinstance(before[-1].value, When):
            return {ASIDE: 0}
        case "make sure" if can_be(last, "AUXILIARY") and following == "that" and before[0].key not in ("you", "we"):
            return {"BASE": 0}  # "The design shall ensure that …"
        case "to" if last == "make sure":
            return {"TO": 0}
        case "not" if re.fullmatch("all|every(one|body|thing)?", following) and around.opens_a_clause(last):
            return {"NOT_SO": 0, "NOT": 1}
        case _ if is_inflected(word.key, "ing") and around.names_a_sort(before, following):
            return word_roles(word.key, False, False) | {"MODIFIER": 0, "ING": 2}
        case "neither" if following not in ("of", "of these") and not any(each.key == "nor" for each in after):
            return {"STRAY": 0}
        case "even" if before and is_inflected(following, "s", "past") and entry(following).is_verb:
            return {ASIDE: 0}
        case "worth" if (
            after and isinstance(after[0].value, Amount) and not can_be(last, "DETERMINER") and last != "net"
        ):
            return {"PREPOSITION": 0}
        case "a" | "an" | "further" | "extra" | "additional" if around.adds_more(word, before, after):
            return {ASIDE: 0}
        case "either" if entry(following).is_noun and not is_small(following) and not around.has_its_or(last, after):
            return {"DETERMINER": 0}
        case "both" | "either" if (
            last in words("prepositions") and following != "of" and all(each.key not in LINKS for each in after)
        ):
            return {"STRAY": 0}  # "If you apply for both"
        case "either" | "neither" | "both" if following not in ("of", "of these"):
            return {ASIDE: 0}
        case "any" if after[1:] and after[0].value and after[1].key == "of these":
            return {ASIDE: 0}
        case "is" | "are" if following in ("true", "met") and any(each.key == "of these" for each in before[-1:]):
            return {ASIDE: 0}
        case "true" | "met" if len(before) > 1 and before[-2].key == "of these":
            return {"HOLD": 0}
        case "mr" | "mrs" | "ms" | "dr" | "prof" if after and after[0].kind == "word" and not is_closed(following):
            return {"MODIFIER": 0}
        case _ if not before and following == "are" and not is_closed(word.key) and not entry(word.key).plural:
            return {"NOUNS": 0}
        case "too" if not after or following == "," or can_be(following, "CONNECTIVE"):
            return {ASIDE: 0}
        case "of" if before and after and isinstance(after[0].value, Amount):
            return {"PREPOSITION": 0, "FUNCTION_OF": 0, "OF_WHOLE": 0, "OF": 1}
        case "on" if (
            before and re.search(r" (an?|per) (week|month|year)$", last) and not can_be(following, "DETERMINER")
        ):
            return {"PREPOSITION": 0}  # "Spends $500 a month on rent"
        case "on" | "off" if after and re.match(r"(above|below|over|under) ", following) and around.is_switched(before):
            return {"PARTICLE": 0}
        case "on" if before and before[-1].key.endswith("%") and around.opens_a_band(after):
            return {"OF_WHOLE": 0}
        case "of" if around.names_a_total(before):
            return {role: cost for role, cost in word_roles("of", False, False).items() if role != "PREPOSITION"}
        case "have" if not before and not asking and following not in ("i", "you", "we", "they"):
            return {"BASE": 0.2, "BASE_HAVE": 0, "ASKING_HAVE": 4}
        case "'s" if last in ("it", "he", "she", "there", "that", "who", "what"):
            return {"BE": 1.5 if following in words("participles after has") else 0, "HAVE": 0.9}
        case "a" if word.text == "a" and after and not is_closed(following) and following not in words("prepositions"):
            return {"DETERMINER": 0}
        case "a" if not before and after and (after[0].value or is_participle(following)):
            return {"DETERMINER": 0}
        case "do" if not before and not asking and following in ("a", "an"):
            return {"BASE": 0}
        case "so" if entry(last).verb == "say" and not after:
            return {"ADVERB": 0}
        case "do" if following == "not" and not asking and not before:
            return {"IMPERATIVE_DO": -0.5, "ASKING_AUXILIARY": 2}
        case "that" if before and entry(last).plural and not is_closed(last) and entry(following).is_verb:
            return small_words()["that"] | {"DETERMINER": 2}
        case frequency if frequency.startswith(("every ", "once ", "this ")):
            return {"ADVERB": 0}
        case "present" if is_person(entry(last).singular) and any(each.key == "there" for each in before):
            return {"ADJECTIVE": 0}
        case "left" if last not in ("turn", "go", "keep", "move", "bear") and around.ends_what_there_is(
            before, following
        ):
            return {ASIDE: 0}
        case "evening" | "morning":
            return {"NOUN": 0, "MODIFIER": 0.5}
        case "per" if last in words("quantities") and not any(
            each.value for each in before[-5 if before[0].key == "add" else -3 :]
        ):
            return {"MODIFIER": 0, "PREPOSITION": 2.5}  # "The cost per night"
        case "before" | "by the time" if not before and (
            can_be(following, "PERSONAL") or around.has_a_verb_next(after)
        ):
            return {"BEFORE": 0}
        case "shipping" | "parking" | "handling" if [each.key for each in before] == ["what", "is"] and not after:
            return {"NOUN": 0}
        case "goes" if following in words("particles"):
            return {"FINITE.S": 0}
        case "need" if following == "not":
            return {"AUXILIARY": 0}
        case "shall" | "should" | "must" | "will" if last in ("and", "but") and around.resumes(word, before):
            return {"SECOND_MODAL": 0, "AUXILIARY": 0 if word.key == "will" else 3}
        case "should" if not before and not asking and any(each.key == "," for each in after):
            return {"SUPPOSING": 0, "ASKING_AUXILIARY": 0.5}
        case "to" if can_be(last, "HAVE") or not words("words before a verb").isdisjoint([last, entry(last).verb]):
            is_verb = following in ("be", "have", "do") or (
                entry(following).is_verb and "base" in entry(following).forms
            )
            is_a_thing = (
                last == "entitled"
                and following not in ("strike", "rest")
                and word_roles(following, False, False).get("BASE", 9) > 1
            )
            is_a_thing = is_a_thing and not any(
                can_be(w.key, "DETERMINER") or w.key in ("in", "on") for w in after[1:2]
            )
            shares = last == "able" and after[1:] and after[1].key in (",", "and", "or")  # "Able to read and edit it"
            shares = shares and around.is_one_list(after)
            return {"TO": 0, "TO_EACH": -0.6 if shares else 0.3} if is_verb and not is_a_thing else None
    if not before and word.text.isupper() and word.key.endswith("s") and not entry(word.key).known:  # "GPS"
        return {"NAME": 0, "MODIFIER": 0.5}
    return {"NOUNS": 0} if re.fullmatch("[A-Z]{2,}s", word.text) else None
