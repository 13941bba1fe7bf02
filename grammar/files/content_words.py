"""The content words of phrases: for finding things by description, noticing misspellings, and renaming."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from ...kb.logic.expressions import INTERNAL, Operator
from ...kb.logic.predicates import SHOULD, in_mode, mode_of
from ...kb.logic.rules import Compound, Literal, subterms
from ...kb.logic.units import TEXT
from ..lexicon.entries import article, conjugated, entry, lemma, pluralised, words
from .blocks import without_comment

_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an the i me my you your we us our it its they them their he him his she her this that these those there s t
        am is are was were be been being do does did don doesn didn isn aren wasn weren have has had hasn haven may can
        cannot could must should shall will would not no never always and or nor but if when whenever while unless
        except then only even why how come what who which any every each all some someone anyone something anything
        exist""",
    )
)


def content_words(text: str) -> set[str]:
    found = _WORD.findall(text.lower())
    return {lemma(lemma(word)) for word in found if word not in _FUNCTION_WORDS and word not in words("prepositions")}


def words_of(literal: Literal) -> set[str]:
    terms = (term.functor if type(term) is Compound else term for term in subterms(literal.arguments))
    names = [
        each
        for each in terms
        if isinstance(each, str) and not isinstance(each, Operator) and not each.startswith(("@", "group "))
    ]
    values = literal.range.thresholds if literal.test and literal.test.unit == TEXT else ()
    return content_words(" ".join(["" if literal.predicate in INTERNAL else literal.predicate, *names, *values]))


def is_near_twin(one: Literal, other: Literal) -> bool:
    """Whether two actions differ in form but have the same words, or the same but for a verb such as "give"."""
    if not (mode_of(one) and mode_of(other)) or in_mode(one, SHOULD).predicate == in_mode(other, SHOULD).predicate:
        return False
    ours, theirs = (words_of(each) - words("verbs of making") for each in (one, other))
    is_light = ours != words_of(one) or theirs != words_of(other)
    return bool(ours and theirs) and is_light and (ours <= theirs or theirs <= ours)


def misspellings(said: Iterable[str], known: Collection[str]) -> list[tuple[str, str]]:
    """Each new word that is very like a known one, with that one."""
    found = []
    for word in sorted(said):
        if word not in known and len(word) > 3 and word.isalpha():
            alike = [
                each
                for each in known
                if abs(len(each) - len(word)) < 3
                and (each[0] == word[0] or each[1:] == word[1:] or each[-3:] == word[-3:])
            ]
            close = get_close_matches(word, alike, 1, 0.74)
            # Two words of the dictionary, such as "red" and "read", are two words.
            if (
                close
                and not _are_compounds(word, close[0])
                and not (
                    entry(word).known and entry(close[0]).known and sorted(word) != sorted(close[0]) and len(word) < 7
                )
            ):
                found.append((word, close[0]))
    return found


def _are_compounds(one: str, other: str) -> bool:
    """ "Northeast" and "southeast" share one word and differ in another."""
    ends = (cut for cut in range(3, min(len(one), len(other)) - 2) if one[-cut:] == other[-cut:])
    return any(entry(one[:-cut]).known and entry(other[:-cut]).known for cut in ends)


def renamed(text: str, old: str, new: str) -> str:
    """The text with a word or phrase replaced in each of its forms. Comments are left alone."""
    start, _, last = old.lower().rpartition(" ")
    new_start, _, new_last = new.rpartition(" ")
    if entry(last).plural:
        last, new_last = entry(last).singular, entry(new_last).singular if entry(new_last).plural else new_last
    forms = (
        {conjugated(last, form): conjugated(new_last, form) for form in ("participle", "past", "ing", "s")}
        if entry(last).is_verb
        else {}
    )
    forms |= {pluralised(last): pluralised(new_last), last: new_last}
    opening = f"{start} " if start else ""
    pattern = re.compile(
        rf"(\ban? )?(?<![\w-]){re.escape(opening)}({'|'.join(map(re.escape, forms))})(?![\w-])",
        re.IGNORECASE,
    )

    def swap(found: re.Match[str]) -> str:
        phrase = f"{new_start} {forms[found[2].lower()]}".strip()
        phrase = f"{article(phrase)} {phrase}" if found[1] else phrase
        opens = re.fullmatch(r"\s*(\d+\. )?|.*\. ", found.string[: found.start()]) and found[0][0].isupper()
        return phrase[0].upper() + phrase[1:] if opens else phrase

    lines = ((line, without_comment(line)) for line in text.split("\n"))
    return "\n".join(pattern.sub(swap, said) + line[len(said) :] for line, said in lines)
