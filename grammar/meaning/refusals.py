"""Why a sentence has no reading, and rewordings of it that might have one."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache

from ..lexicon.amounts import Amount, is_duration, one_of
from ..lexicon.entries import entry, pluralised, words
from ..lexicon.times import When
from ..lexicon.tokens import Word, lowered
from ..parse.asides import opens_a_purpose
from ..parse.parser import ASIDE
from ..parse.role_table import can_be, is_closed
from .doubts import Unclear

EXAMPLES = 'Try a form like "Ring if my boss calls.", "My boss is calling." or "Should you ring?"'
_LOGIC = re.compile(
    r"(?i)\b(if|when|whenever|while|unless|except|until|only|not|no|never|but|and|or|otherwise|given|as (is|are))\b|n't"
)
_BEFORE_MOST = ("the", "its", "their", "my", "your", "our", "his", "her", "'s")
_VAGUE = "does not say exactly when or how much."


@cache
def _phrases() -> re.Pattern[str]:
    return re.compile(
        rf"(?<![\w-])(?:(?P<vague>{one_of(words('vague phrases'))}|\d+-?ish)"
        r'|(?P<day>(?:next|last|this coming) \w+day))(?![\w-])|"[^"]*"'
    )


def _without(text: str, start: int, end: int) -> str:
    rest = " ".join(f"{text[:start].rstrip(', ')} {text[end:].lstrip(',')}".split())
    return rest[:1].upper() + rest[1:]


def _stands_for_a_noun(one: Word, all_words: Sequence[Word]) -> bool:
    """ "Book a slot if one becomes free"."""
    before, following = [each.key for each in all_words[: one.place]], all_words[one.place + 1 :][:1]
    is_opened = one.key == "one" and before[-1:] in (["if"], ["when"]) and not {"a", "an"}.isdisjoint(before)
    return is_opened and any(each.key in ("is", "becomes", "has", "exists", "comes") for each in following)


def refuse_vague_words(text: str, all_words: Sequence[Word], asides: set[int]) -> None:
    """Words that carry logic which Advisee cannot use. None of them may vanish into a name."""
    for found in _phrases().finditer(lowered(text)):
        is_code = text[found.start() : found.end()].endswith(" SO") or re.match(r"loads of \d", text[found.start() :])
        if (
            found.lastgroup
            and not is_code
            and not (found["day"] and found["day"].endswith((" birthday", " holiday", "payday", "workday")))
        ):
            word = Word(text[found.start() : found.end()], found[0], found.start())
            if found["day"]:
                raise Unclear(
                    f'"{word.text}" will not always be the same day.', "Give the date, or the weekday alone.", word
                )
            raise Unclear(f'"{word.text}" {_VAGUE}', "Give a condition or a number instead.", word)
    for word, after in zip(all_words, (*all_words[1:], None), strict=True):
        if word.key == "yet" and after and after.key == "to":
            raise Unclear('I cannot use "yet to" in a rule.', 'Say what has not happened, as in "has not paid".', word)
        if _stands_for_a_noun(word, all_words):
            raise Unclear('I cannot tell what "one" refers to.', "Name the thing.", word)
        if word.kind != "word" or word.place in asides or (word.text.isupper() and len(word.text) == 2):
            continue
        value, shorter = after and after.value, _without(text, word.start, word.end)
        is_superlative = word.key == "most" and word.place and all_words[word.place - 1].key in _BEFORE_MOST
        is_state = word.key.endswith("likely") and (after is None or after.key in (",", ")", "and", "or"))
        if word.key in words("vague") and not (is_superlative or is_state):
            raise Unclear(f'"{word.text}" {_VAGUE}', "Give a condition or a number instead.", word, shorter)
        is_figure = isinstance(value, Amount) or (isinstance(value, When) and not value.marked)
        if word.key in ("around", "about", "circa", "near", "close to") and is_figure:
            raise Unclear(
                f'"{word.text}" does not say how close is close enough.', 'Give both ends: "between … and …".', word
            )
        is_unmeasured = word.key in ("much", "far") and after and after.key.endswith("er") and not value
        # "Certain items" does not say which. "A certain level" is one thing, whatever it is.
        is_unnamed = word.key == "certain" and after and not after.key.startswith(("that", "to"))
        is_unnamed = is_unnamed and not (word.place and all_words[word.place - 1].key == "a")
        if is_unmeasured or is_unnamed:
            raise Unclear(f'"{word.text}" {_VAGUE}', "Give a condition or a number instead.", word)
        if word.key == "same" and (after is None or value or after.key in (*words("prepositions"), "if", "when")):
            raise Unclear('I cannot tell what "the same" refers to.', "Say it in full.", word)
        is_pointing = word.key in ("former", "latter") and word.place and all_words[word.place - 1].key == "the"
        if is_pointing and (after is None or is_closed(after.key) or after.key == ","):
            raise Unclear(f'I cannot tell what "the {word.text}" refers to.', "Name the thing.", word)
        if word.key == "but" and word.place and all_words[word.place - 1].key == "all" and value:
            raise Unclear('I cannot count with "all but".', 'Say it with "minus", or with "at most".', word)
        if word.key in ("thereafter", "afterwards") and word.place and _is_a_share(all_words[word.place - 1]):
            rest = f"{text[: word.start]}for the rest{text[word.end :]}"
            raise Unclear(f'I cannot tell where "{word.text}" starts.', "", word, rest)
        if word.key == "alone" and 0 < word.place < 3 and after and after.key in ("may", "can"):
            only = f"Only {text[0].lower()}{text[1 : word.start]}{text[after.start :]}"
            raise Unclear('"Alone" may mean "only", or "on their own".', "", word, only)
        if word.key == "same" and after and after.key in ("applies", "goes", "holds", "happens", "is"):
            raise Unclear('I cannot tell what "the same" refers to.', "Say it in full.", word)
        if (
            word.key == "be"
            and after
            and _is_a_bare_verb(after.key, all_words[min(after.place + 1, len(all_words) - 1)].key)
        ):
            raise Unclear(f'I cannot fit "be" and "{after.text}" together.', "", word, shorter)
        before = entry(all_words[word.place - 1].key).singular if word.place and not word.after_comma else ""
        if word.key == "where" and before in words("sites"):
            remedy = 'Use "if", as in "Never enter a room if the dog is in the room."'
            raise Unclear(f'"Where" may mean "if", or say which {before}.', remedy, word)
        is_period = word.place > 1 and all_words[word.place - 2].key == "the" and is_duration(before)
        if word.key == "after" and is_period and after and can_be(after.key, "PERSONAL"):
            raise Unclear("I have no memory of when things happen.", "Name the date, and count from that.", word)
        if word.text.lower() == "in case" and word.place > 1:
            cause = '"In case" may mean "if", or name a precaution.'
            raise Unclear(cause, "", word, f"{text[: word.start]}if{text[word.end :]}")
        if not word.capitalised and (mended := _mended(text, word, 0.85)):
            raise Unclear(f'I do not know the word "{word.text}".', "", word, mended)
        if word.key in words("unsupported") or (word.key in ("so", "so that") and not _is_usable(word, all_words)):
            is_a_remark = after and not _LOGIC.search(text, word.end)
            rewordings = [text[: word.start].rstrip(", ")] if word.place > 2 and is_a_remark else []
            raise Unclear(
                f'I cannot use "{word.text}" in a rule.',
                'Say each case in a sentence of its own, with "if".',
                word,
                *rewordings,
            )
        if word.key == "unless" and _follows_unless(all_words[: word.place]):
            either = f"{text[: word.start].rstrip(', ')} or{text[word.end :]}"
            cause = "I cannot tell whether the second exception adds to the first or undoes it."
            raise Unclear(cause, 'Join them with "or", or give the second a rule of its own.', word, either)


def refuse_the_best(text: str) -> None:
    """ "The player with the highest score wins" is no fact about one player."""
    best = r"the (\w+) (?:with|who has|that has) the (highest|lowest) (\w+)"
    if found := re.fullmatch(rf"(?i)(?:(the \w+) is )?{best}\b(?! was| is [A-Z])(.*)", text):
        title, noun, way, quantity, rest = found.groups()
        anyone = f"Any {noun} whose {quantity} is the {way} {quantity} of all {pluralised(noun)}"
        meant = f"{anyone} is {title.lower()}{rest}" if title else anyone + rest
        raise Unclear(f"I cannot tell which {noun} has the {way} {quantity}.", "Say among whom.", None, meant)


def _is_a_share(word: Word) -> bool:
    return isinstance(word.value, Amount) and "/" not in word.value.range.unit


def _is_usable(so: Word, all_words: Sequence[Word]) -> bool:
    """In "so that I can see" and "unless the boss says so"."""
    is_object = so.place and entry(all_words[so.place - 1].key).verb == "say" and so is all_words[-1]
    return bool(is_object) or opens_a_purpose(so, all_words)


def _is_a_bare_verb(key: str, following: str) -> bool:
    found = entry(key)
    is_verb = found.is_verb and (key in words("mostly verbs") or not (found.is_noun or found.forms - {"base"}))
    is_verb = is_verb or (found.is_verb and found.verb == key and following in ("the", "my"))
    return is_verb and not found.is_adjective and "participle" not in found.forms


def _mended(text: str, word: Word, likeness: float) -> str | None:
    """The sentence with the word of logic that an unknown word is a slip for."""
    if word.kind != "word" or entry(word.key).known or is_closed(word.key) or word.key in words("prepositions"):
        return None
    close = get_close_matches(word.key, words("words of logic"), 1, likeness)
    return text[: word.start] + close[0] + text[word.end :] if close else None


def _follows_unless(before: Sequence[Word]) -> bool:
    keys = [each.key for each in before if each.key in ("unless", "and", "or", ",", "(", ")")]
    return keys[-1:] == ["unless"] and before[0].key != "unless"


def no_parse(text: str, all_words: Sequence[Word], position: int) -> Unclear:
    end = Word(" ", "", len(text))
    if position >= len(all_words):
        last = all_words[-1]
        if sum(word.key == "(" for word in all_words) > sum(word.key == ")" for word in all_words):
            return Unclear("A bracket is not closed.", 'Add the ")".', end, f"{text})")
        if can_be(last.key, "CONNECTIVE"):
            return Unclear("The condition is missing.", f'Say when, as in "{text} it is raining."', last)
        is_cut = last.key in (",", "then") or not any(each.key in (",", "then") for each in all_words)
        if can_be(all_words[0].key, "CONNECTIVE") and is_cut:
            return Unclear(
                "The conclusion is missing.", f'Say what follows: "{text.removesuffix(", then")}, then …"', end
            )
        if any(each.key == "between" for each in all_words[-2:]):
            return Unclear("This range has only one end.", 'Give both, as in "between 10 and 20".', last)
        return Unclear("This sentence seems to stop short.", "", end)
    word = all_words[position]
    for earlier in all_words[: position + 1]:
        if mended := _mended(text, earlier, 0.8):
            return Unclear(f'I cannot fit "{earlier.text}" into the sentence.', "", earlier, mended)
    remedy = ""
    if "only" in (word.key, all_words[position - 1].key):
        remedy = 'Say "only if", as in "Pay the claim only if there is a receipt."'
    return Unclear(f'I cannot fit "{word.text}" into the sentence.', remedy, word)


def shortenings(text: str, word: Word | None) -> Iterator[str]:
    """The sentence without the brackets, the afterthought or the opening in which the trouble lies."""
    at = word.start if word else len(text)
    marks = list(re.finditer(r", | [-–—] |: ", text))
    spans = [found.span() for found in re.finditer(r" ?\([^()]*\)", text)]
    # After an opening condition, the first mark brings in the conclusion.
    is_fronted = can_be(text.partition(" ")[0].lower(), "CONNECTIVE") and marks and marks[0][0] == ", "
    ends = marks[1:] if is_fronted else marks
    spans += [(each.start(), len(text)) for each in reversed(ends) if each.start() <= at]
    for start, end in [*spans, *((0, each.end()) for each in marks[:1] if text.count(" ", 0, each.start()) < 5)]:
        if not _LOGIC.search(text[start:end]) and not re.search(r"[-+*/=]", text[start:end].lstrip(" -")):
            yield _without(text, start, end)


def is_aside(roles: Sequence[tuple[str, float]]) -> bool:
    """Or part of a question that is only quoted, as in "tell me how many are left"."""
    return len(roles) == 1 and roles[0][0] in (ASIDE, "ASKED")
