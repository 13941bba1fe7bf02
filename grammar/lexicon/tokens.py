"""Splitting text into sentences and words. An amount or a time is one word, and a contraction is two."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...kb.errors import AdviseeError, LimitExceeded, NotUnderstood, Place
from .amounts import MILLION, Amount, Comparison, compared, one_of, read_amount, read_or_more, with_case_kept
from .entries import entry, is_base_verb, is_person, pluralised, words
from .times import When, read_when

MAX_CHARACTERS = 4000
MAX_WORDS = 400
MAX_NESTING = 12

_SAME = str.maketrans("’‘ʼ´“”„«»\t\u00a0\u202f\u2009‐‑", '\'\'\'\'"""""    --', "\u200b\ufeff")
_ABBREVIATION = "".join(
    rf"(?<!\b{each})" for each in (r"[ap]\.m", "Mr", "Mrs", "Ms", "Dr", "St", "Prof", r"e\.g", r"i\.e", r"U\.[SK]")
)
_BOUNDARY = re.compile(
    rf'"[^"]*"|`[^`]*`|\([^()]*\)|(?P<stop>(?:[?!]|{_ABBREVIATION}(?<!\betc)\.|(?<=\b[ap]\.m)\.(?= [A-Z]))[.?!]*'
    r"|;(?! (?i:otherwise|if not|else|or|and|but|unless|except|if [^.]*; otherwise"
    r"|no(?:body| one) else (?:may|can)(?=\.|$))\b))(?= |$)"
    r"|(?P<unspaced>(?<=[a-z]{2})\.(?=(?:If|When|The|This|It|You|A) ))"
    r"|(?P<unstopped>(?<=[a-z]{2})(?= (?:(?:If|When)(?: [a-z]\S*){3}|The|This) [a-z][^.]*(?<! and)"
    r" (?:shall|should|must|will) ))"
)
_MODAL = re.compile(r" (?:shall|should|must|will) ")
_IRREGULAR = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall", "cant": "can", "wont": "will"}
_NEGATION = re.compile(r"(do|does|did|is|are|was|were|has|have|had|must|should|could|would|need|may|ought)n'?t")
_FUSED = {"im": ("i", "am"), "whoever": ("anyone", "who"), "theres": ("there", "is")} | {
    "someones": ("someone", "is"),
    "nobodys": ("nobody", "is"),
    "everyones": ("everyone", "is"),
    "thats": ("that", "is"),
    "youre": ("you", "are"),
    "theyre": ("they", "are"),
    "ive": ("i", "have"),
}
_ITS = re.compile(
    r"its (?:(?P<small>\d[\d:]* ?[ap]m|an?|the|not|too|been|done|over|under|above|below|on|off|out|in|at|after|before)"
    r"|(\w+))\b(?!-)"
)
_YOU_ARE = re.compile(
    r"your (?:(?:not|still|already|at|in|on|the) |an? (?!level)|(?:away|asleep|gone|done)\b(?! \w+ \w+s\b))"
)
_ITS_OWN = re.compile(r"it's (?!an?\b|the\b|not\b)[a-z]")
_THEIR = re.compile(r"there (?:own )?([a-z]+)")
_OWNER = re.compile(r"((?:some|any|every)one|[a-z]+(?:y|fe|man|child))s ([a-z]+)")
_NOBODY_THERE = re.compile(r"(?:nobody|no one)(?= (?:(?:in )?t?here|home|around|present)(?:$|,))")
_BEFORE_A_SUBJECT = re.compile(r"\b(if|when|whenever|while|unless|until|once) $")
_TOO = re.compile(
    r"(?:(?<= is )|(?<= gets )|(?<= get )|(?<='s )|(?<= are ))to ([a-z]+)(?=$|,| (?:in|out|outside|or|and)\b)"
)
_BEFORE_A_CLAUSE = (
    "after",
    "before",
    "until",
    "till",
    "since",
    "as",
    "like",
    "than",
    "out",
    "outside",
    "on",
    "in",
    "off",
)
_NO_IDIOM = [
    (re.compile(opener), re.compile(rf"\b(?:{before}) $"))
    for opener, before in {
        "close to": "should|shall|must|will|always|never|automatically",
        "right ": r"the|this|that|a|no|your|is|are|be|and|or|(turn|go|look|keep|bear|stand|sit)\w*",
        "inside of": "the|its|and",
        "off peak": r"(turn|switch)\w*",
        "of (each|every) month": r"(?!(?:first|second|third|last|\w+th) )[a-z]+",
    }.items()
]
"""How an idiom opens, and the words after which it is none."""
_RATIO = re.compile(r"[a-z]+ to (?!the |an? )[a-z]+(?= ratios?\b)")
_AFTER_A_STATE = re.compile(r"$|,| (?:up|down|out|outside|on|off|in|or|and|then|open|running|face)\b")
_PERIODS = "(?:second|minute|hour|day|week|month|year)"
_FREQUENCY = re.compile(
    rf"(?:(?:once )?every \w+ {_PERIODS}s|every (?:(?:second|third|fourth) {_PERIODS}|hour|week|month|year)"
    rf"|twice (?:an?|per) {_PERIODS}"
    r"|once (?:an?|per) (?:second|minute)(?=$|[,.]| (?:if|when|while|unless|until|and|or|to|for|in|on|at|during)\b))"
    r"\b(?! of|')"
)
_CURRENT = re.compile(r"this (?:tax )?(?:week|month|year)(?=$|,| (?:if|when|unless|and|or|but)\b)")
_AFTER_A_LINK = re.compile(r"\b(is|was|in|for|of|during|by|before|after|until|from|to|than|within|since|or) $")
_AFTER_AN_ARTICLE = re.compile(r"\b(an?|the|any|each|every|no|my|your|our|their|its) $")
_FACING = re.compile(r"face (?:down|up)\b(?! to)")
_AFTER_LYING = re.compile(r"\b(is|are|be|lies?|lying|laying|left|placed|it|them) $")
_NOT_YET = re.compile(r"(?:(?<=not )|(?<=n't ))yet ")
_NUMBERING = re.compile(r"(?<= )\d+(?:\.\d+){2,}\b")
_PLAINER = re.compile(
    r"(?P<no>neither(?! of\b|.*\bnor\b)(?= [a-z]+ [a-z])|(?:(?<=is )|(?<=are ))no more(?!.* than\b)(?= [a-z]))|"
    r"(?P<fully>all the way)(?= (?:down|up|open|closed|shut|off|on)(?:$|,| (?:if|when|unless|and|or|at)\b))|"
    r"(?P<what>^how much)(?= (?:should|must|may|can|do|does|will) )|"
    r"(?P<may>might)(?= be (?:able|eligible|entitled)\b| qualify)"
    rf"|(?<= times )(?P<a>per|each|every)(?= {_PERIODS}\b)"
    r"|(?<= is )(?P<not>different (?:from|to|than))(?= (?:\"|[a-z-]+(?:$|,| or )))"
)
"""Each group is named for the word that it means there."""
_CLITICS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would", "s": "'s"}
_LETTER = r"[\w\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e\u0591-\u05c7\u064b-\u065f]"
_TOKEN = re.compile(
    r'(?P<quoted>"[^"]+"|(?<!\w)\'[^\']+\'(?!\w))|(?P<symbolic>`[^`]+`)'
    rf"|(?P<word><[a-z][\w-]*>|(?:mr|mrs|ms|dr|st|prof|etc|u\.[sk])\."
    r"|(?:[a-z]{1,3}[+#]+|(?:[a-z]{1,2}|aaa|bbb|ccc)-)(?=$|[ ,;)])"
    rf"|#?{_LETTER}+(?:(?:[-./@&+:]|- (?!and |or |to )(?=[a-z])|'(?!(?:s|m|re|ve|ll|d)\b)){_LETTER}+)*(?:\(s\))?)"
    r"|(?P<clitic>'(?:s|m|re|ve|ll|d)\b|(?<=s)')|(?P<mark>[(),;:&/]|[-–—]+(?= )|—)"
)
_MARKS = {"(": "(", ")": ")", "&": "and", "/": "divided by", "-": "-"}
_BEFORE_A_LIST = re.compile(r" ?[:(]|$| (?:holds?|appl(?:y|ies)|(?:is|are) (?:true|met))\b")
_MAY_START_VALUE = re.compile(
    r"(?!<[a-z][\w-]*>)[-−$€£¥₹<>=!≥≤≠.\d]|[a-z]+er th[ae]n"
    r"|(?:a[tf]|a |an |a[bgpu]|b[ey]|d[eou]|e[afilqvx]|f[eior]|gbp|half|i?n[ io]|j[au]|l[ae]|m[aio]"
    r"|n[io]|o[cnuv]|p[ar]|quar|s[aeitu]|t[ehiouw]|u[nps]|w[ei]|sh[oy]|str|som|any|as "
    r"|zero|eur|chf|publ|holi|bank|sch|spr|daw)"
)


class Word(NamedTuple):
    text: str
    """As typed."""
    key: str
    """In lower case and in its plain form."""
    start: int
    kind: str = "word"
    """word, quoted, symbolic, citation, mark or value."""
    value: Amount | Comparison | When | None = None
    place: int = 0
    """Its position among the words of the sentence."""
    after_comma: bool = False
    role: str = ""
    """What the parse makes of it."""

    @property
    def capitalised(self) -> bool:
        return self.text[:1].isupper()

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@cache
def _idioms() -> tuple[re.Pattern[str], dict[str, str]]:
    lines = Path(__file__).with_name("idioms.txt").read_text(encoding="utf-8").splitlines()
    entries = (line.split(" = ") for line in lines if not line.startswith("#"))
    keys = {phrase: key for key, phrases in entries for phrase in phrases.split(" | ")}
    anywhere = one_of(each for each in keys if "…" not in each and "_" not in each)
    ending = one_of(each.removesuffix(" _") for each in keys if each.endswith("_"))
    following = one_of(("and", "or", "if", "when", "unless", "while", "only", *words("prepositions")))
    after_is = one_of(each.removeprefix("… ") for each in keys if each.startswith("…"))
    opening = one_of(each.removesuffix(" …") for each in keys if each.endswith("…"))
    pattern = (
        rf"(?:(?:(?<= is )|(?<= are ))(?P<after_is>{after_is})"
        rf"|(?<! of )(?<! is )(?P<opening>{opening})(?= (?:i|you|we|it|they|he|she|someone|the|my|your|an?) )"
        rf"|(?P<ending>{ending})(?=[.,)]| {following}\b)|{anywhere})(?:(?<!\w)|(?![\w-]|'(?!s\b)| than ))"
    )
    return re.compile(pattern), keys


def _key_of(idiom: re.Match[str]) -> str:
    forms = {"after_is": "… {}", "opening": "{} …", "ending": "{} _"}
    return _idioms()[1][forms.get(idiom.lastgroup or "", "{}").format(idiom[0])]


@cache
def _double_verbs() -> re.Pattern[str]:
    """ "Dry clean", "gift wrap"."""
    return re.compile(rf"{one_of(words('first halves of verbs'))} {one_of(words('second halves of verbs'))}\b")


@cache
def _double_nouns() -> re.Pattern[str]:
    """ "A follow up call", but not "turn the top up" or "the cut off the bone"."""
    small = one_of(("the", "a", "an", "my", "your", "if", "when", "unless", "and", "or", *words("prepositions")))
    return re.compile(rf"{one_of(words('nouns of two words'))}(?= (?!{small}\b)[a-z])")


@cache
def _citation() -> re.Pattern[str]:
    """ "Shown in Table 2", "as defined by STD-14"."""
    source = (
        rf"(?:\d+(?:\.\d+){{2,}}|{one_of(words('numbered things'))} [a-z]?\d*(?:[-.]?\d+)*|[a-z]+(?:-[a-z]+)*-\d[\w-]*)"
    )
    return re.compile(
        rf"(?:as )?{one_of(words('participles that cite'))} (?:in|by|under|at) {source}(?<! )(?![\w-]| rules)"
    )


def tidy(text: str) -> str:
    """One spelling for what looks alike: quotes, spaces, accents. Markdown's bold marks are dropped."""
    text = text if text.isascii() else unicodedata.normalize("NFC", text).translate(_SAME)
    return " ".join(text.replace("**", "").split())


def sentences(text: str) -> Iterator[str]:
    """The sentences of a tidy line, each with its final stop. A semicolon ends one, unless the next goes on from it."""
    start = 0
    for found in _BOUNDARY.finditer(text):
        lacks_a_stop = found["unstopped"] is not None and _MODAL.search(text, start, found.start())
        if (found["stop"] or found["unspaced"] or lacks_a_stop) and not text[start : found.start()].strip().isdigit():
            if said := text[start : found.end()].strip().removesuffix(";"):
                yield said
            start = found.end()
    if text[start:].strip():
        yield text[start:].strip()


def lowered(text: str) -> str:
    """Lower case, with every character in its place."""
    text = with_case_kept(text)
    lower = text.lower()
    return lower if len(lower) == len(text) else "".join(character.lower()[0] for character in text)


def place(text: str, first: Word, last: Word | None = None) -> Place:
    return Place(text, first.start + 1, (last or first).end - first.start)


def read_words(text: str, grouping: bool = True) -> list[Word]:
    """The words of a tidy sentence without its final stop. With `grouping`, an idiom, amount or time is one word."""
    if len(text) > MAX_CHARACTERS or text.count(" ") >= MAX_WORDS:
        cause = f"A sentence may have {MAX_WORDS} words and {MAX_CHARACTERS:,} characters at most."
        raise LimitExceeded(cause, "Split it into several.")
    lower, position, depth = lowered(text), 0, 0
    starts = re.findall(r"(?<![\w'])[^\W\d_](?=[^\W\d_])", text)
    if len(starts) > 2 and all(map(str.isupper, starts)) and "`" not in text and '"' not in text:
        text = text.lower() if len(text.lower()) == len(text) else lower  # Here a capital marks no name.
    found: list[Word] = []
    while position < len(text):
        if text[position] == " ":
            position = _with_open_end(found, lower, position) or position + 1
            continue
        try:
            keys, kind, value, end = (grouping and _group(text, lower, position)) or _word(lower, position, grouping)
        except AdviseeError as error:
            error.place = Place(text, position + 1)
            raise
        depth += {"(": 1, ")": -1}.get(lower[position], 0)
        if depth > MAX_NESTING:
            cause = f"Brackets may be nested {MAX_NESTING} deep at most."
            raise LimitExceeded(cause, "Give the inner part a name in a rule of its own.", Place(text, position + 1))
        for key in keys:
            after_comma = bool(found) and found[-1].key in (",", "-")
            found.append(Word(text[position:end], key, position, kind, value, len(found), after_comma))
        position = end
    return found


def _with_open_end(found: list[Word], lower: str, position: int) -> int | None:
    """Put the end of "20 points or more" into its amount, and say where it stops."""
    open_end = lower.startswith(" or ", position) and read_or_more(lower, position)
    counted = next((each for each in reversed(found[-4:-1]) if each.value), None) if open_end else None
    if not open_end or not counted or not isinstance(counted.value, Amount) or counted.value.range.point is None:
        return None
    relation, allowed = open_end[0].relation, counted.value.range
    value = counted.value._replace(range=compared(relation, allowed.point, allowed.unit))
    found[counted.place] = counted._replace(key=counted.key + lower[position : open_end[1]], value=value)
    return open_end[1]


_Found = tuple[tuple[str, ...], str, Amount | Comparison | When | None, int]
"""The keys of one or two words, their kind, their value, and where they end."""


def _group(text: str, lower: str, start: int) -> _Found | None:
    pattern, _ = _idioms()
    if (verb := _double_verbs().match(lower, start)) and re.search(
        r"(^|n't |\b(not|never|to|you|always|,) )$", lower[:start]
    ):
        return (verb[0].replace(" ", "-"),), "word", None, verb.end()
    if (noun := _double_nouns().match(lower, start)) and _AFTER_AN_ARTICLE.search(lower, 0, start):
        return (noun[0].replace(" ", "-"),), "word", None, noun.end()
    if (label := _NUMBERING.match(lower, start)) and lower[:start].split()[-1].lstrip("(") in words("numbered things"):
        return (label[0],), "word", None, label.end()
    if (cited := _citation().match(lower, start)) and _follows_what_is_cited(lower[:start], cited[0]):
        return (cited[0],), "citation", None, cited.end()
    if plainer := _PLAINER.match(lower, start):
        return (plainer.lastgroup or "",), "word", None, plainer.end()
    if _NOT_YET.match(lower, start) and (reached := _reached(lower, start + len("yet "))):
        return reached
    if (ratio := _RATIO.match(lower, start)) and _AFTER_AN_ARTICLE.search(lower, 0, start):
        return (ratio[0].replace(" ", "-"),), "word", None, ratio.end()
    if lower.startswith(("; nobody else", "; no one else"), start) and not re.search(" (if|when|unless) ", lower):
        return ("and",), "word", None, start + 1
    if (way := _FACING.match(lower, start)) and _AFTER_LYING.search(lower, 0, start):
        return (way[0].replace(" ", "-"),), "word", None, way.end()
    if slip := _slip(lower, start):
        return slip[0], "word", None, start + slip[1]
    if (current := _CURRENT.match(lower, start)) and start and not _AFTER_A_LINK.search(lower, 0, start):
        return (current[0],), "word", None, current.end()
    if frequency := _FREQUENCY.match(lower, start):
        return (frequency[0].replace("once every", "every"),), "word", None, frequency.end()
    idiom = pattern.match(f"{lower}.", start)
    key = idiom and _key_of(idiom)
    value = _MAY_START_VALUE.match(lower, start) and (read_when(lower, start) or read_amount(lower, start))
    if (
        value
        and not _is_code(text[start : value[1]], value[0])
        and not _ends_in_the_verb_may(text, value[1])
        and not (idiom and idiom.end() >= value[1] - 1)
        and key != "capped at"
    ):
        return (lower[start : value[1]],), "value", value[0], value[1]
    if idiom and re.compile(r"one of th(?:ese|e following)\b").match(lower, start):
        return ("any",), "word", None, start + len("one")
    if (
        idiom
        and idiom[0] == "at any time"
        and _next_word(lower, idiom.end()) in words("prepositions") | {"of", "during"}
    ):
        return (idiom[0],), "word", None, idiom.end()
    if idiom and any(opener.match(idiom[0]) and before.search(lower, 0, start) for opener, before in _NO_IDIOM):
        return None
    if idiom and idiom[0] == "due to" and _is_about_to(lower[:start], _next_word(lower, idiom.end())):
        return None
    if idiom and key == "of these" and not _BEFORE_A_LIST.match(lower, idiom.end()):
        return None
    return (tuple(key.split(", ")), "word", None, idiom.end()) if idiom and key else None


def _follows_what_is_cited(said: str, citation: str) -> bool:
    """ "The limits given in Table 2" are a name. "Any drug listed in Table 2" is a condition, and so is "is listed"."""
    named = re.search(r"\b(?:the|its|their|these|those) ((?:(?!the )[\w-]+ ){1,3})$", said)
    if citation.startswith("as ") or not named or re.match(r"(is|are|was|were) ", said):
        return citation.startswith("as ")
    nouns = named[1].split()
    is_a_clause = any(entry(each).verb in ("be", "get", "have") or "'" in each for each in nouns)
    is_a_thing = entry(entry(nouns[-1]).singular).is_noun and not is_person(nouns[-1])
    return is_a_thing and not is_a_clause and " rule " not in citation


def _is_about_to(said: str, following: str) -> bool:
    """ "Is due to expire" names no cause."""
    is_verb = is_base_verb(following) and (following in words("mostly verbs") or not entry(following).is_noun)
    return bool(re.search(r"(is|are|was|were|'s|'re|not) $", said)) and (is_verb or following in ("be", "end"))


def _next_word(lower: str, start: int) -> str:
    return lower[start:].strip().partition(" ")[0]


def _reached(lower: str, start: int) -> _Found | None:
    """What is "not yet 18" is not at least 18, and "not yet 5 pm" is not 5 pm or later."""
    if read_when(lower, start) and (when := read_when(f"before {lower[start:]}", 0)) and when[0].range:
        end = start + when[1] - len("before ")
        return (f"from {lower[start:end]}",), "value", when[0]._replace(range=when[0].range.complement()), end
    amount = read_amount(lower, start)
    if not (amount and isinstance(amount[0], Amount) and (point := amount[0].range.point) is not None):
        return None
    value = amount[0]._replace(range=compared(">=", point, amount[0].range.unit))
    return (f"at least {lower[start : amount[1]]}",), "value", value, amount[1]


def _slip(lower: str, start: int) -> tuple[tuple[str, ...], int] | None:
    """The words meant by "its", "it's" or "your" where the apostrophe is wrong, and the length of what was typed."""
    if _is_it_is(lower, start):
        return ("it", "is"), len("its")
    if _YOU_ARE.match(lower, start) and _BEFORE_A_SUBJECT.search(lower, 0, start):
        return ("you", "are"), len("your")
    if (
        (found := _THEIR.match(lower, start))
        and _awaits_an_object(lower[:start])
        and _may_be_theirs(lower[:start], found[1])
    ):
        return ("their",), len("there")
    if (found := _NOBODY_THERE.match(lower, start)) and _BEFORE_A_SUBJECT.search(lower, 0, start):
        return ("nobody", "is"), len(found[0])
    if (found := _OWNER.match(lower, start)) and _lacks_an_apostrophe(found[1]) and _is_only_a_noun(found[2]):
        return (found[1],), len(found[1])
    if start and lower[start] == "s" and lower[start - 1].isalpha():  # What is left of "babys"
        return ("'s",), len("s")
    if (found := _TOO.match(lower, start)) and entry(found[1]).is_adjective and found[1] in words("said after too"):
        is_reached = found[1] in ("full", "low", "high") and lower.endswith(("get ", "gets "), 0, start)
        return None if is_reached else (("too",), len("to"))
    return (("its",), len("it's")) if _ITS_OWN.match(lower, start) and _awaits_an_object(lower[:start]) else None


def _is_only_a_noun(word: str) -> bool:
    found = entry(word)
    return found.is_noun and found.verb not in words("mostly verbs") and not found.forms & {"ing", "participle"}


def _may_be_theirs(said: str, following: str) -> bool:
    """ "Keep there settings", but not "be there tomorrow" or "go there weekends"."""
    found = entry(following)
    is_placed = said.split()[-1] in (
        "be",
        "get",
        *words("verbs that need a place"),
        *words("verbs of coming and going"),
    )
    is_a_time = found.singular in words("weather") or following in ("today", "tomorrow", "tonight", "half")
    return _is_only_a_noun(following) and not (is_placed or is_a_time or found.is_adverb or found.is_adjective)


def _lacks_an_apostrophe(owner: str) -> bool:
    """ "Babys" and "someones" are no plurals."""
    return owner.endswith("one") or (owner in words("people") and pluralised(owner) != f"{owner}s")


def _awaits_an_object(said: str) -> bool:
    *_, helper, last = "", "", *said.split()
    is_advised = helper in ("should", "must", "never", "always", "not", "to") and entry(last).is_verb
    is_governed = last in words("prepositions") or (is_advised and last not in words("verbs with a clause"))
    return is_governed and last not in _BEFORE_A_CLAUSE


def _is_it_is(lower: str, start: int) -> bool:
    """ "Its dark outside" and "its a holiday" lack only an apostrophe."""
    found = _ITS.match(lower, start)
    if found is None or found["small"]:
        return bool(found)
    word = entry(found[2])
    is_state = (word.is_adjective and found[2] not in words("mostly nouns")) or found[2].endswith(("ed", "ing", "left"))
    is_done = found[2].endswith("ed") and lower.endswith(("after ", "before "), 0, start)
    is_subject = is_done or _BEFORE_A_SUBJECT.search(lower, 0, start)
    return bool(is_state and is_subject and _AFTER_A_STATE.match(lower, found.end()))


def _ends_in_the_verb_may(text: str, end: int) -> bool:
    """As "outside may" does in "guests who wait outside may smoke"."""
    following = _next_word(text, end) if text.endswith(" may", 0, end) else ""
    return following in ("be", "not", "only") or is_base_verb(following)


def _is_code(typed: str, value: object) -> bool:
    """A number with a leading zero, such as 01234, is a name."""
    return isinstance(value, Amount) and bool(re.fullmatch(r"0\d+", typed))


def _word(lower: str, start: int, strict: bool) -> _Found:
    found = _TOKEN.match(lower, start)
    if found is None and not strict:
        return (lower[start],), "mark", None, start + 1
    if found is None:
        shown = lower[start] if lower[start].isprintable() else ascii(lower[start])[1:-1]
        raise NotUnderstood(f'I cannot read "{shown}" here.', "Use words, or put the name in double quotes.")
    key, kind = found[0], found.lastgroup or ""
    if kind == "word" and (verb := _IRREGULAR.get(key) or ((negation := _NEGATION.fullmatch(key)) and negation[1])):
        keys = (verb, "not")
    elif kind == "clitic":
        keys, kind = (_CLITICS.get(key[1:], "'"),), "word"
    elif kind == "mark":
        keys = (_MARKS.get(key, ","),)
    elif kind == "quoted":
        keys = (key[1:-1],)
    else:
        keys = _FUSED.get(key) or (key.rstrip(".").replace("(s)", "s").replace("- ", "-").replace(MILLION, "m"),)
    return keys, kind, None, found.end()
