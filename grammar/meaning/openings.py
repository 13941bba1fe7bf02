"""What a sentence may open with that is no part of it: a number, a heading, "Actually," or "I think"."""

import re
from functools import cache

from ..lexicon.amounts import one_of
from ..lexicon.entries import words

_LABEL = re.compile(r"(?:(?:r_?|rule )(\d{1,9}) ?:|(\d{1,9})[.):])(?: |$)", re.IGNORECASE)
_HEADING = (
    r"\d+(?:\.\d+){2,}\.?|"
    r"\w+(?: rule)?:(?= (?:if|when) )|"
    r"(?:[a-z]+[-_.])+\d[\w.-]*(?::|(?= (?:if|when|the) ))|(?:note|requirement|req) \d[\w.]*:"
)
"""A word before a condition, or the code of a requirement."""


@cache
def _opening() -> re.Pattern[str]:
    correction = rf"{one_of(words('corrections'))}[,:]?|{one_of(words('corrections with a comma'))}(?:[,:]| -+| —)"
    opening = rf"{one_of(words('openings'))}(?<!so(?= that ))|i wish(?: that)?(?= (?!to ).* [wc]ould )"
    aside = rf"(?:{opening})[,:]?(?! if\b(?!.*,))|{one_of(words('headings'))}[,:]|{_HEADING}"
    return re.compile(rf"(?:(?P<correction>{correction}) |(?:{aside}) )+", re.IGNORECASE)


def without_opening(sentence: str) -> tuple[str, bool]:
    """The sentence without words such as "Actually," or "Also", and whether they mark a correction."""
    found = _opening().match(sentence)
    return (sentence[found.end() :], bool(found["correction"])) if found else (sentence, False)


def without_label(line: str) -> tuple[str, int | None]:
    """The line without a leading "3.", "r3:" or "Rule 3:", and that number."""
    found = _LABEL.match(line)
    return (line[found.end() :], int(found[1] or found[2])) if found else (line, None)
