"""Splitting text into sentences and words. An amount or a time is one word, and a contraction is two."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from ...kb.errors import AdviseeError, LimitExceeded, NotUnderstood, Place
from .amounts import Amount, Comparison, one_of, read_amount
from .times import When, read_when

MAX_CHARACTERS = 4000
MAX_WORDS = 400
MAX_NESTING = 12

_SAME = str.maketrans("’‘ʼ´“”„«»\t\u00a0\u202f\u2009‐‑", '\'\'\'\'"""""    --', "\u200b\ufeff")
_ABBREVIATION = (
    r"(?<!\b[ap]\.m)(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)(?<!\bProf)(?<!\be\.g)(?<!\bi\.e)(?<!\betc)"
)
_BOUNDARY = re.compile(rf'"[^"]*"|`[^`]*`|(?P<stop>(?:[?!]|{_ABBREVIATION}\.|(?<=\b[ap]\.m)\.(?= [A-Z]))[.?!]*)(?= |$)')

# Several words that act as one, and the word that they act as.
_IDIOMS = {
    **dict.fromkeys(["as long as", "so long as", "provided that", "providing that", "as soon as", "in case"], "if"),
    **dict.fromkeys(
        ["on condition that", "in the event that", "every time", "each time", "any time", "assuming"], "if"
    ),
    **dict.fromkeys(["only when", "only while", "only once", "only as long as", "only if"], "only if"),
    **dict.fromkeys(["if and only if", "when and only when", "exactly when", "iff"], "iff"),
    **dict.fromkeys(["even when", "even though", "even while", "even if", "whether or not"], "even if"),
    **dict.fromkeys(
        ["except when", "except if", "except while", "except where", "but not if", "but not when"], "unless"
    ),
    **dict.fromkeys(["except for", "apart from", "other than", "excluding", "but not"], "except"),
    **dict.fromkeys(["in case of", "in the event of"], "during"),
    **dict.fromkeys(
        ["right away", "at once", "straight away", "right now", "at the moment", "at all", "as well"], "now"
    ),
    **dict.fromkeys(["every day", "each day", "at all times", "by default", "at any time", "anytime"], "always"),
    **dict.fromkeys(["any more", "anymore", "any longer"], "anymore"),
    **dict.fromkeys(["no one", "no-one"], "nobody"),
    **dict.fromkeys(["and/or", "and or", "or else"], "or"),
    **dict.fromkeys(["as well as"], "and"),
    **{f"{start} of {owner}": f"all {owner}" for start in ("all", "each", "any", "one") for owner in ("my", "our")},
    **{
        words: words
        for words in (
            "no longer",
            "all my",
            "all our",
            "out of",
            "next to",
            "in front of",
            "due to",
            "close to",
            "ahead of",
        )
    },
}
_IDIOM = re.compile(one_of(_IDIOMS) + r"(?![\w'-]| than )")
_IRREGULAR = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall", "cant": "can", "wont": "will"}
_NEGATION = re.compile(r"(do|does|did|is|are|was|were|has|have|had|must|should|could|would|need|may|ought)n'?t")
_FUSED = {"im": ("i", "am"), "whoever": ("anyone", "who"), "theres": ("there", "is")}
_CLITICS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would", "s": "'s"}
_LETTER = r"[\w\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e\u0591-\u05c7\u064b-\u065f]"
_TOKEN = re.compile(
    r'(?P<quoted>"[^"]+"|(?<!\w)\'[^\']+\'(?!\w))|(?P<symbolic>`[^`]+`)'
    rf"|(?P<word>(?:mr|mrs|ms|dr|st|prof)\.|#?{_LETTER}+(?:(?:[-./@&+:]|'(?!(?:s|m|re|ve|ll|d)\b)){_LETTER}+)*)"
    r"|(?P<clitic>'(?:s|m|re|ve|ll|d)\b|(?<=s)')|(?P<mark>[(),;:&]|[-–—]+(?= )|—)"
)
# "Ring if I am home, but never ring if I am asleep" is two pieces of advice.
_CONDITIONAL = r" (?:if|when|whenever|while) "
_AFTERTHOUGHT = re.compile(
    rf"(?:,? but|, and|;) (?=(?:don'?t|do not|never|always|you (?:may|must|can|should))[^,;]+{_CONDITIONAL})",
    re.IGNORECASE,
)
_MAY_START_VALUE = re.compile(
    r"[-−$€£¥₹<>=≥≤.\d]|[a-z]+er than"
    r"|(?:a[tf]|a |an |a[bgpu]|b[ey]|d[eu]|e[ailqvx]|f[eior]|gbp|half|i?n[ io]|j[au]|l[ae]|m[aio]"
    r"|n[io]|o[cnuv]|p[ar]|quar|s[aeitu]|t[ehiuw]|u[nps]|w[ei]|zero|eur|chf)"
)


class Word(NamedTuple):
    text: str
    """As typed."""
    key: str
    """In lower case and in its plain form."""
    start: int
    kind: str = "word"
    """word, quoted, symbolic, mark or value."""
    value: Amount | Comparison | When | None = None

    @property
    def capitalised(self) -> bool:
        return self.text[:1].isupper()


def tidy(text: str) -> str:
    """One spelling for what looks alike: quotes, spaces, accents. Markdown's bold marks are dropped."""
    text = text if text.isascii() else unicodedata.normalize("NFC", text).translate(_SAME)
    return " ".join(text.replace("**", "").split())


def sentences(text: str) -> Iterator[str]:
    """The sentences of a tidy line, each with its final stop."""
    start = 0
    for found in _BOUNDARY.finditer(text):
        if found["stop"] and not text[start : found.start()].strip().isdigit():
            yield from _halves(text[start : found.end()].strip())
            start = found.end()
    if text[start:].strip():
        yield from _halves(text[start:].strip())


def _halves(sentence: str) -> list[str]:
    found = None if '"' in sentence or len(sentence) > MAX_CHARACTERS else _AFTERTHOUGHT.search(sentence)
    if found and re.search(_CONDITIONAL, sentence[: found.start()], re.IGNORECASE):
        return [f"{sentence[: found.start()]}.", *_halves(sentence[found.end() :])]
    return [sentence]


def lowered(text: str) -> str:
    """Lower case, with every character in its place."""
    lower = text.lower()
    return lower if len(lower) == len(text) else "".join(character.lower()[0] for character in text)


def place(text: str, word: Word) -> Place:
    return Place(text, word.start + 1, len(word.text))


def read_words(text: str) -> list[Word]:
    """The words of a tidy sentence without its final stop."""
    if len(text) > MAX_CHARACTERS or text.count(" ") >= MAX_WORDS:
        cause = f"A sentence may have {MAX_WORDS} words and {MAX_CHARACTERS:,} characters at most."
        raise LimitExceeded(cause, "Split it into several.")
    lower, position, depth = lowered(text), 0, 0
    starts = re.findall(r"(?<![\w'])[^\W\d_](?=[^\W\d_])", text)
    if len(starts) > 2 and all(map(str.isupper, starts)) and "`" not in text:
        text = lower  # With every word capitalised, a capital marks no name.
    found: list[Word] = []
    while position < len(text):
        if text[position] == " ":
            position += 1
            continue
        try:
            words, end = _next_words(text, lower, position)
        except AdviseeError as error:
            error.place = error.place or Place(text, position + 1)
            raise
        depth += (lower[position] == "(") - (lower[position] == ")")
        if depth > MAX_NESTING:
            cause = f"Brackets may be nested {MAX_NESTING} deep at most."
            raise LimitExceeded(cause, "Give the inner part a name in a rule of its own.", place(text, words[0]))
        found += words
        position = end
    return found


def _next_words(text: str, lower: str, start: int) -> tuple[list[Word], int]:
    if idiom := _IDIOM.match(lower, start):
        return [Word(text[start : idiom.end()], _IDIOMS[idiom[0]], start)], idiom.end()
    if _MAY_START_VALUE.match(lower, start) and (value := read_when(lower, start) or read_amount(lower, start)):
        end = value[1]
        return [Word(text[start:end], lower[start:end], start, "value", value[0])], end
    found = _TOKEN.match(lower, start)
    if found is None:
        shown = text[start] if text[start].isprintable() else ascii(text[start])[1:-1]
        raise NotUnderstood(f'I cannot read "{shown}" here.', "Use words, or put the name in double quotes.")
    typed, key, kind = text[start : found.end()], found[0], found.lastgroup or ""
    if kind == "word" and (verb := _IRREGULAR.get(key) or ((negation := _NEGATION.fullmatch(key)) and negation[1])):
        return [Word(typed, verb, start), Word(typed, "not", start)], found.end()
    if kind == "clitic":
        return [Word(typed, _CLITICS.get(key[1:], "'"), start)], found.end()
    if kind == "mark":
        key, kind = ("and", "word") if key == "&" else (key if key in "()" else ",", kind)
    if key in _FUSED:
        return [Word(typed, part, start) for part in _FUSED[key]], found.end()
    return [Word(typed, key.strip("\"'") if kind == "quoted" else key.rstrip("."), start, kind)], found.end()
