"""The shorthand of a table's cells, in words: "[0, 5)", ">2, <=5", "all except US", "Sat/Sun"."""

import re

from ..lexicon.times import DAYS

_FIGURE = r"-?[$€£¥₹]?\d(?:\d|[.,]\d)*(?: ?[a-z%°]+)?"
_SPANS = [
    re.compile(pattern.format(low=f"(?P<low>{_FIGURE})", high=f"(?P<high>{_FIGURE})"))
    for pattern in (
        r"(?P<opens>[\[(]) ?{low} ?(?:, |; ?|\.\.) ?{high} ?(?P<closes>[\])])",
        r"{low} ?(?P<opens><=?|≤) ?[a-z] ?(?P<closes><=?|≤) ?{high}",
        r"(?P<opens>>=?|≥|over|above|at least|from) ?{low}(?:, | ?[-–] ?)"
        r"(?P<closes><=?|≤|under|below|at most|up to|) ?{high}",
    )
]
_STRICT = ("(", ")", "<", ">", "over", "above", "under", "below")
_SHORT_DAY = re.compile(r"\b(Mon|Tues?|Wed|Thur?s?|Fri|Sat|Sun)\b(?!\.)(?: ?/ ?(?P<more>)(?=[A-Z]))?")
_PLAINER = {
    r"(?:all |any )?(?:except|but) (?:for )?(.+)|!([^\W\d].*)|not ?\((.+)\)": "not {}",
    r"<> ?(.+)": "not {}",
    rf"(?:=<|max(?:imum|\.)?) ?({_FIGURE})": "at most {}",
    rf"(?:=>|min(?:imum|\.)?|from) ?({_FIGURE})(?<![ap]m)": "at least {}",
}


def in_words(cell: str, is_about_days: bool) -> str:
    for found in filter(None, (each.fullmatch(cell) for each in _SPANS)):
        low, high = (float(re.sub(r"[^\d.-]", "", found[each])) for each in ("low", "high"))
        if low < high:  # ">5, <2" is either.
            start, end = (found[each] in _STRICT for each in ("opens", "closes"))
            return f"{'over' if start else 'from'} {found['low']} up to {'under ' if end else ''}{found['high']}"
    for pattern, plainer in _PLAINER.items():
        if found := re.fullmatch(pattern, cell, re.IGNORECASE):
            return plainer.format(found[found.lastindex or 0])
    return _SHORT_DAY.sub(_day, cell) if is_about_days else cell


def _day(found: re.Match[str]) -> str:
    name = next(each for each in DAYS if each.startswith(found[1][:3].lower())).title()
    return name if found["more"] is None else f"{name}, "
