"""Numbers with their units and comparisons: "no more than $1,200.50", "between 2 and 3 hours", "65 or older"."""

import re
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from ...kb.errors import NotUnderstood
from ...kb.logic.ranges import Range
from ...kb.logic.units import (
    PERCENT,
    Number,
    conversion,
    exact,
    is_money,
    joined_unit,
)
from .entries import base_adjective, entry, words
from .unit_names import CASED, CASED_UNIT, SIGNS, SPELLINGS

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_NUMERALS = {word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())} | {
    word: 10 * tens
    for tens, word in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2)
}
MILLION = "ᴍ"
"""What the M of 2M is in lower case."""
_SUFFIXES = {"k": 1000, MILLION: 10**6, "bn": 10**9}
_MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9} | _SUFFIXES
_DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
SPEEDS = ("km/h", "m/s", "mph")
SHARE, TIMES, TIME = "share", "times", "time"
"""The dimensions of "half", of "twice" and of "later than"."""

_RELATIONS = {
    ">": "more than|more then|greater than|higher than|over|above|in excess of|exceeding|beyond|>",
    "<": "less than|less then|fewer than|lower than|under|below|short of|shy of|<",
    ">=": "equal to or greater than|equal to or more than|equal to or above|"
    "at least|atleast|at the very least|a minimum of|at or above|at or over|on or above|as high as|upwards of|>=|≥",
    "<=": "equal to or less than|equal to or below|at most|at the most|up to|up to and including|a maximum of|within|"
    "at or below|at or under|on or below|as low as|<=|≤",
    "=": "exactly|equal to|the same as|==|=",
    "!=": "!=|≠",
}
_IN_TIME = {"later than": ">", "earlier than": "<", "prior to": "<", "on or after": ">=", "at or after": ">="} | {
    "on or before": "<=",
    "at or before": "<=",
}
_RELATION_OF = {words: relation for relation, all_words in _RELATIONS.items() for words in all_words.split("|")}
_OPPOSITE = {">": "<=", "<": ">=", ">=": "<", "<=": ">"}
RELATION_WORDS = {">": "above", "<": "below", ">=": "at least", "<=": "at most", "=": "exactly"}

# An adjective names what is measured ("" leaves that to the unit) and which way is more.
_ADJECTIVES = {
    "old": ("age", ">"),
    "young": ("age", "<"),
    "heavy": ("weight", ">"),
    "light": ("weight", "<"),
    "long": ("length", ">"),
    "short": ("length", "<"),
    "tall": ("height", ">"),
    "wide": ("width", ">"),
    "narrow": ("width", "<"),
    "deep": ("depth", ">"),
    "shallow": ("depth", "<"),
    "thick": ("thickness", ">"),
    "thin": ("thickness", "<"),
    "cheap": ("cost", "<"),
    **dict.fromkeys(
        ["large", "big", "high", "great", "fast", "hot", "warm", "far", "loud", "strong", "bright"], ("", ">")
    ),
    **dict.fromkeys(["small", "low", "slow", "cold", "cool", "close", "quiet", "few", "dim"], ("", "<")),
}


def one_of(options: object) -> str:
    """A pattern for any of the given strings, the longest first."""
    return "(?:" + "|".join(map(re.escape, sorted(options, key=len, reverse=True))) + ")"  # pyright: ignore


_END = r"(?![\w/'’]|-\w)"
_NUMERAL, _MULTIPLE = one_of(_NUMERALS), one_of(_MULTIPLES.keys() - _SUFFIXES.keys())
_SCIENTIFIC = r"(?:\d+(?:\.\d+)?|\.\d+)e[-+]?\d{1,3}(?!\w)"
_NUMBER = (
    rf"{_SCIENTIFIC}|"
    r"\d+/[1-9]\d?(?!\d)|\d+(?:[.,]\d+|[ \u00a0\u202f]\d{3}(?![\d:]))*|\.\d+"
    rf"|(?:{_NUMERAL}|a(?= {_MULTIPLE}))(?:[ -](?:{_NUMERAL}|{_MULTIPLE}(?: and(?= {_NUMERAL}))?)\b)*\b"
)
_UNIT = one_of(SPELLINGS)
_QUANTITY = re.compile(
    r"(?:(?P<minus>[-−]|minus )|\+(?=[\d.]+ ?(?:°|deg)))?"
    r"(?:(?P<sign>[$€£¥₹]) ?|(?P<code>usd|eur|gbp|chf) ?)?(?P<late_minus>[-−])?"
    rf"(?P<number>{_NUMBER})"
    rf"(?P<half> and a half)?(?: ?(?P<multiple>{one_of(_MULTIPLES)})\b)?(?P<plus>\+)?"
    rf"(?:[ -]?(?:(?P<unit>{_UNIT})|(?P<late_sign>[$€£¥₹]))(?:'s?(?= ))?(?!\w))?"
    rf"(?:(?P<joint> per |/| an? (?=hour|day|week|month|year|mile))(?P<per>{_UNIT})(?!\w))?"
    rf"(?:(?P<old>[ -]olds?| of age)\b)?{_END}"
)
_PARTS = {"half ": Fraction(1, 2), "a quarter of ": Fraction(1, 4), "three quarters of ": Fraction(3, 4)}
_SUBUNITS = {
    "year": ("month", 12),
    "day": ("hour", 24),
    "hour": ("minute", 60),
    "minute": ("second", 60),
    "foot": ("inch", 12),
    "lb": ("oz", 16),
}
"""For "1 hour 30 minutes" and "5 feet 2 inches"."""
_ONE_UNIT = re.compile(
    rf"(?P<half>{'|'.join(_PARTS)})?(?:an?|the(?= \w+ (?:after|before) )) "
    rf"(?P<unit>second|minute|hour|day|week|fortnight|month|year|mile|kilo|litre|metre)(?P<more> and a half)?{_END}"
)
_AFTER_A_SECOND = re.compile(r"$|\W\W| (?:after|and|at|before|from|if|in|on|or|unless|until|when|whenever|while)\b")
_COMPARISON = re.compile(
    rf"(?P<no>no |(?:(?<=but )|(?<=for )|(?<= of )|(?<= by )|(?<= at )|(?<=if )|(?<=when ))not (?=\w+ than))?"
    rf"(?:(?P<words>{one_of(_RELATION_OF | _IN_TIME)})|(?P<adjective>[a-z]+er) th[ae]n)"
    r"(?P<equal> or equal to)?(?:(?<=[<>=≥≤≠]) ?| )"
)
_COUNTED = r"(?: (?!(?:than|as|or|and|of|the|an?|to|if|is|are|[a-z]+ly|often|likely) )[a-z]+){1,2}"
_MORE_OF = re.compile(rf"(?P<no>no )?(?P<way>more|fewer|less)(?P<counted>{_COUNTED}) than (?![$€£\d])")
_AS_MUCH = re.compile(
    rf"(?:(?P<words>at least|at most|more than|less than|exactly) )?"
    rf"(?:(?P<named>twice|half) |(?P<times>{_NUMBER}) times )?"
    rf"as (?:(?:many|much)(?P<counted>{_COUNTED})?|(?P<adjective>{one_of(_ADJECTIVES)})) as "
    rf"(?![-$€£\d]|{_NUMERAL}\b|\w+[ia]ble\b|necessary|\w+ed\b|(?:i|you|we|it|they|he|she) (?!(?:is|am|are|do|does)\b))"
)
_OR_MORE = re.compile(
    r" (?:or|and) (?:(?P<up>more|over|above|up|greater|higher|better)|(?P<down>less|fewer|under|below|lower)"
    r"|(?P<adjective>[a-z]+er))"
    r"\b(?! than| [-−.$€£\d]| (?:the|a|an|my|your|their|its)\b)"
    r"| (?:(?P<least>at (?:the )?(?:very )?least|minimum)|at (?:the )?(?:very )?most|max|maximum|tops)"
    r"(?=$|[,)]| (?:and|or|if|unless|then)\b)"
)
_FRACTION = re.compile(
    rf"(?:(?P<count>an?|one|two|three|four)[ -](?P<part>{one_of(_DENOMINATORS)})s?(?= of )"
    r"|(?P<whole>half|double|triple)"
    r"(?= (?:of|the|my|your|their|its|his|her|\w+'s) ))"
)
_LEVEL = re.compile(
    rf"(?:(?P<count>an?|one|two|three|four)[ -]|(?=half))(?P<part>{one_of(_DENOMINATORS)})s?"
    r"(?=(?P<filled> (?:full|charged)\b)|$|[,;)]| (?:if|when|unless|and|or|then)\b)"
)
_BY_A_FRACTION = re.compile(
    rf"(?<=\bby )(?:(?P<count>an?|one|two|three|four)[ -])?(?P<part>{one_of(_DENOMINATORS)})s?"
    r"(?=$|[,)]| (?:if|when|unless|for|on|and)\b)"
)
_BEFORE_A_SIGN = re.compile(r"(^|\b(is|are|was|be|to|at|of|by|and|or|reaches) )$")
_TAKES_OVER = re.compile(
    r"(?:^|\b(?:may|can|must|to|not|cannot) )(?:hand over \S|(?:roll|carry) over \S+ (?:unused )?(?:day|hour|week))"
)
_IN_A_DIMENSION = re.compile(r" in (age|depth|diameter|height|length|size|thickness|value|weight|width)\b(?! of)")
_HALF_OF_MANY = re.compile(rf"half a {_MULTIPLE}\b")
_HALF_A_THING = re.compile(rf"half an?(?= (?:{one_of(words('portions'))}|tablet|pill|dose)\b)")
_NUMBERS = re.compile(r"(?<=s )\d+(?:, \d+)*,? (?:and|or) \d+(?![\w.,:%]\w)")
_FREEZING = re.compile(r"(below|above|at or below) freezing(?: point)?\b")
_AFTER_A_TEMPERATURE = re.compile(r"\btemperature (\w+ ){1,2}$")
_BEFORE_PAST = re.compile(r"\b(is|are|\w+s|\w+ed|go|gone|went) $")
_AFTER_THE_FIRST = re.compile(r"(?:after|beyond|over|above) the first ")
_OUTSIDE = re.compile(r"(?:(?P<outside>outside(?: of)?|out of)|(?:with)?in(?:side)?) (?:the range (?:of )?)?")


class Amount(NamedTuple):
    range: Range
    dimension: str = ""
    """What the wording says is measured, such as "age"."""


class Comparison(NamedTuple):
    """A comparison with another quantity, which follows it: "older than …"."""

    relation: str
    dimension: str = ""
    counted: str = ""
    """The noun of "more points than …", as it was said."""
    times: Number = 1
    """The factor of "twice as high as …"."""


def compared(relation: str, value: Number, unit: str = "") -> Range:
    return Range.of("=", value, unit).complement() if relation == "!=" else Range.of(relation, value, unit)


def relation_in(allowed: Range) -> tuple[str, Range] | None:
    """ "At least" and 5, for "at least 5". None for a range with two ends."""
    value = allowed.thresholds[0]
    found = (each for each in (*RELATION_WORDS, "!=") if compared(each, value, allowed.unit) == allowed)
    return next(((relation, Range.of("=", value, allowed.unit)) for relation in found), None)


def with_case_kept(text: str) -> str:
    """So that 2M, 2 Mb, 2 MW and 2 K stay apart from 2m, 2 MB, 2 mW and 2k in lower case."""
    if "M" not in text and "G" not in text and " K" not in text:
        return text
    text = re.sub(r"(?<![$€£\d,.])([\d.]+ )K\b", r"\1ᴋ", text)
    return CASED_UNIT.sub(lambda found: found[1] + CASED[found[2]], re.sub(r"(?<=\d)M\b", MILLION, text))


def is_duration(unit: str) -> bool:
    return unit in ("ms", "second", "minute", "hour", "day", "week", "month", "year")


def unit_named(spelling: str) -> str | None:
    return SIGNS.get(spelling) or SPELLINGS.get(CASED.get(spelling, spelling.lower()))


def dimension_of(adjective: str) -> str:
    return "height" if adjective == "high" else _ADJECTIVES.get(adjective, ("",))[0]


def read_number(text: str) -> Number:
    if text[0].isalpha():
        total = group = 0
        for word in re.split("[ -]", text):
            multiple = _MULTIPLES.get(word, 1)
            group = (group or 1) * multiple if multiple > 1 else group + _NUMERALS.get(word, 0)
            total, group = (total + group, 0) if multiple >= 1000 else (total, group)
        return total + group
    if len(text) > 100:
        raise NotUnderstood("This number has more than 100 digits.", "Use a larger unit.")
    if re.fullmatch(_SCIENTIFIC, text):
        return exact(Fraction(text))
    if not re.fullmatch(r"\d+/\d+|(\d*|[1-9]\d{0,2}([,\s]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?", text):
        raise NotUnderstood(f'I cannot tell which number "{text}" is.', "Write decimals with a point, as in 1,234.5.")
    if (pair := re.fullmatch(r"(\d+)/(\d\d+)", text)) and int(pair[1]) > int(pair[2]) > Fraction(text).denominator:
        raise NotUnderstood(f'"{text}" looks like two numbers.', "Give each its own name, as for a blood pressure.")
    return int(text) if text.isdecimal() else exact(Fraction(re.sub(r"[,\s]", "", text)))


def _percentage(fraction: re.Match[str]) -> Number:
    """75, for "three quarters"."""
    return exact(Fraction(100 * _NUMERALS.get(fraction["count"], 1), _DENOMINATORS[fraction["part"]]))


def _quantity(text: str, start: int, compared: bool) -> tuple[Number, str, re.Match[str], int] | None:
    """A value, its unit, the match and where it ends."""
    if (found := _ONE_UNIT.match(text, start)) and (compared or found["half"] or text.startswith(" ago", found.end())):
        count = Fraction(3, 2) if found["more"] else _PARTS.get(found["half"], 1)
        value, unit = (2 * count, "week") if found["unit"] == "fortnight" else (count, SPELLINGS[found["unit"]])
        return exact(value), unit, found, found.end()
    if _HALF_OF_MANY.match(text, start) and (whole := _quantity(text, start + len("half "), compared)):
        return exact(Fraction(whole[0], 2)), *whole[1:]
    if found := _QUANTITY.match(text, start):
        value = (read_number(found["number"]) + Fraction(1 if found["half"] else 0, 2)) * _MULTIPLES.get(
            found["multiple"], 1
        )
        units = [unit_named(found[part]) or "" for part in ("sign", "code", "unit", "late_sign") if found[part]]
        if len(units) > 1 and units[1] == "m":
            value, units = value * 10**6, units[:1]
        unit, end = units[-1] if units else "", found.end()
        if found["joint"] and (is_money(unit) or (unit and " a" not in found["joint"])):
            unit = joined_unit([unit], [SPELLINGS[found["per"]]])
        elif found["joint"]:  # In "3 per day" and "2 hours a day" the period is a phrase of its own.
            end = found.start("joint")
        if unit in _SUBUNITS and not text.endswith("between ", 0, start):
            more = _QUANTITY.match(text, end + (len(" and ") if text.startswith(" and ", end) else 1))
            smaller, size = _SUBUNITS[unit]
            if more and unit_named(more["unit"] or "") == smaller and (part := read_number(more["number"])) < size:
                value, unit, end = value * size + part, smaller, more.end()
        if text.startswith(" below zero", end):
            value, end = -value, end + len(" below zero")
        return exact(-value if found["minus"] or found["late_minus"] else value), unit, found, end
    return None


def _relation(found: re.Match[str]) -> Comparison | None:
    if found["words"] in _IN_TIME:
        dimension, relation = TIME, _IN_TIME[found["words"]]
    elif found["words"]:
        dimension, relation = "", _RELATION_OF[found["words"]]
    elif (adjective := base_adjective(found["adjective"])) in _ADJECTIVES:
        dimension, relation = _ADJECTIVES[adjective]
    else:
        return None
    if found["equal"] and relation in "<>":
        relation += "="
    return Comparison(_OPPOSITE.get(relation, relation) if found["no"] else relation, dimension)


def _split_comparison(text: str, start: int) -> tuple[Comparison, int] | None:
    """One with words inside it: "more points than", "at least twice as heavy as"."""
    if found := _MORE_OF.match(text, start):
        relation, noun = ">" if found["way"] == "more" else "<", entry(found["counted"].split()[-1])
        is_noun = noun.plural or (noun.is_noun and not noun.is_adjective)
        comparison = Comparison(_OPPOSITE[relation] if found["no"] else relation, "", found["counted"].strip())
        return (comparison, found.end() - 1) if is_noun else None
    if not (found := _AS_MUCH.match(text, start)):
        return None
    times = read_number(found["times"]) if found["times"] else {"twice": 2, "half": Fraction(1, 2)}.get(found["named"])
    dimension, way = _ADJECTIVES.get(found["adjective"], ("", ">"))
    relation = _RELATION_OF[found["words"]] if found["words"] else "=" if times else ">="
    if way == "<" and times:  # Nobody can say what is twice as cheap.
        return None
    relation = relation if way == ">" else relation.translate(str.maketrans("<>", "><"))
    return Comparison(relation, dimension, (found["counted"] or "").strip(), times or 1), found.end() - 1


def read_amount(text: str, start: int) -> tuple[Amount | Comparison, int] | None:
    """The amount or comparison at `start` of lower-case text, and where it ends."""
    if text.startswith("minus ", start) and not _BEFORE_A_SIGN.search(text[:start]):
        return None
    if text.startswith("up to ", start) and re.search(r"\b(add(s|ed|ing)?|go(es)?|went|gets?|wakes?) $", text[:start]):
        return None
    if text.startswith("over ", start) and any(
        each.start() < start < each.end() for each in _TAKES_OVER.finditer(text)
    ):
        return None
    if text.startswith("past ", start) and _BEFORE_PAST.search(text[:start]):
        found = _quantity(text, start + len("past "), True)
        return found and (Amount(Range.of(">", *found[:2])), found[3])
    if (listed := _NUMBERS.match(text, start)) and _lists_cases(text[:start].split(), listed[0]):
        numbers = (Range.of("=", int(each)) for each in re.findall(r"\d+", listed[0]))
        return Amount(reduce(Range.union, numbers)), listed.end()
    if (cold := _FREEZING.match(text, start)) and _AFTER_A_TEMPERATURE.search(text, 0, start):
        return Amount(Range.of(_RELATION_OF[cold[1]], 0, "degC")), cold.end()
    if split := _split_comparison(text, start):
        return split
    region = _OUTSIDE.match(text, start)
    if (
        region
        and (region["outside"] or "range" in region[0] or _is_a_band(text, region))
        and (between := _between(text, region.end(), True))
    ):
        amount, end = between
        return amount._replace(range=amount.range.complement()) if region["outside"] else amount, end
    framed = region and text.startswith("the ", region.end()) and _between(text, region.end() + len("the "), True)
    if region and framed and (noun := re.compile(r" (?:range|band|bracket)\b").match(text, framed[1])):
        amount = framed[0]
        return amount._replace(range=amount.range.complement()) if region["outside"] else amount, noun.end()
    if between := _between(text, start):
        return between
    if (free := _AFTER_THE_FIRST.match(text, start)) and re.search(r"\b(per|each|an?) \w+ $", text[:start]):
        found = _quantity(text, free.end(), True)
        return found and (Amount(Range.of(">", *found[:2])), found[3])
    position = start + len("aged ") if text.startswith("aged ", start) else start
    found = _COMPARISON.match(text, position)
    comparison = found and _relation(found)
    after = found.end() if found and comparison else position
    relation = comparison.relation if comparison else "="
    if change := _BY_A_FRACTION.match(text, position):  # "Reduced by a third" is by that share of itself.
        return Amount(Range.of("=", _percentage(change), PERCENT)), change.end()
    if (level := _LEVEL.match(text, after)) and (comparison or level["filled"]):  # "Below a quarter", "half full"
        return Amount(compared(relation, _percentage(level), PERCENT)), level.end()
    if (fraction := _FRACTION.match(text, after)) and not _HALF_OF_MANY.match(text, after):
        value = {"half": Fraction(1, 2), "double": 2, "triple": 3}.get(fraction["whole"]) or Fraction(
            _NUMERALS.get(fraction["count"], 1), _DENOMINATORS[fraction["part"]]
        )
        if not _ONE_UNIT.match(text, after):
            return Amount(compared(relation, value), SHARE), fraction.end()
    if comparison and (age := re.compile(r"(?:the )?age (?:of )?(?=\d)").match(text, after)):
        comparison, after = comparison._replace(dimension="age"), age.end()
    if half := _HALF_A_THING.match(text, after):
        return Amount(compared(relation, Fraction(1, 2))), half.end()
    if times := re.compile(r"(once|twice)\b").match(text, after):
        counted = compared(relation, 2 if times[1] == "twice" else 1)
        return (Amount(counted, TIMES), times.end()) if comparison or times[1] == "twice" else None
    quantity = _quantity(text, after, bool(comparison) or _is_measured(text, after))
    if quantity is None or (comparison and comparison.dimension == TIME):
        return (comparison, len(text[:after].rstrip())) if comparison else None
    value, unit, match, end = quantity
    relation, dimension, *_ = comparison or Comparison(">=" if match.groupdict().get("plus") else "=")
    is_aged = match.groupdict().get("old") or position > start
    if not comparison and (open_end := read_or_more(text, end)):
        (relation, dimension, *_), end = open_end
        if is_money(unit) and (period := _LATE_PERIOD.match(text, end)):  # "£10 or more a week"
            unit, end = joined_unit([unit], [period[1]]), period.end()
        if not unit and (late := _LATE_UNIT.match(text, end)):  # "30 or more years"
            unit, end, is_aged = SPELLINGS[late["unit"]], late.end(), is_aged or late["old"]
    if unit and (named := _IN_A_DIMENSION.match(text, end)):
        dimension, end = named[1], named.end()
    return Amount(compared(relation, value, unit), "age" if is_aged else dimension), end


def _is_a_band(text: str, region: re.Match[str]) -> bool:
    """ "Within 12 to 16 degrees". "Within 3 to 5 days" is a time limit."""
    found = _between(text, region.end(), True) if region[0] == "within " else None
    return found is not None and not is_duration(found[0].range.unit)


def _lists_cases(before: list[str], numbers: str) -> bool:
    """ "In zones 1 and 2" is in either, but "gates 1 and 2 are open" is about both."""
    is_either = " or " in numbers or before[-2:-1] in (["in"], ["for"], ["on"], ["from"])
    return is_either and entry(before[-1]).singular in words("numbered in order")


def _is_measured(text: str, start: int) -> bool:
    """Whether "a year" is an amount here, as it is in "for a year" and "a year or more before"."""
    one = _ONE_UNIT.match(text, start)
    if one and one["unit"] == "second" and not _AFTER_A_SECOND.match(text, one.end()):  # "A second opinion"
        return False
    goes_on = one and (read_or_more(text, one.end()) or text.startswith((" after ", " before ", " from "), one.end()))
    is_a_rate = re.search(r"\d [a-z ]*s $", text[:start]) and text.startswith(
        "a", start
    )  # "5 litres a day from the well"
    return bool(
        (goes_on and not is_a_rate)
        or re.search(r"\b(for|lasts|takes|(extend|postpon|shorten)\w* ([\w ]+ )?by) $", text[:start])
    )


def read_or_more(text: str, start: int) -> tuple[Comparison, int] | None:
    """The open end in "5 or more" and "65 and older"."""
    found = _OR_MORE.match(text, start)
    if found is None or (found["adjective"] and base_adjective(found["adjective"]) not in _ADJECTIVES):
        return None
    dimension, relation = (
        _ADJECTIVES[base_adjective(found["adjective"])]
        if found["adjective"]
        else ("", ">" if found["up"] or found["least"] else "<")
    )
    return Comparison(relation + "=", dimension), found.end()


_LATE_UNIT = re.compile(rf" (?P<unit>{_UNIT})(?P<old> old| of age)?{_END}")
_LATE_PERIOD = re.compile(r" (?:an?|per) (hour|day|week|month|year)\b")
_RANGE_START = re.compile(
    r"(aged )?(?:(?:any|some)where )?((?:strictly )?between (?:the ages of )?|from |(?<=is )over )?"
)
_RANGE_MIDDLE = re.compile(
    r"(?: (and|through|(?:up )?to) | ?[-–] ?)(?P<short>under |below |less than |but not including |< ?(?!=))?"
)
_CHANGES_FROM = re.compile(
    r"\b(?:(?:in|de)creas|reduc|rais|lower|cut|drop|ris|chang)(?:e|e?s|ed|ped)? "
    r"(?:(?:the|my|its|their) (?:\w+ ){1,2})?from $"
)
"""What is raised "from $10 to $12" is not raised by something between them."""
_PLAIN_START = re.compile(rf"[$€£¥₹]?(?:{_NUMBER})(?=[-–])")


def _between(text: str, start: int, opened: bool = False) -> tuple[Amount, int] | None:
    opening = _RANGE_START.match(text, start)
    assert opening
    if _CHANGES_FROM.search(text, 0, opening.end()):
        return None
    hyphenated = _PLAIN_START.match(text, opening.end())
    low = _quantity(text[: hyphenated.end()] if hyphenated else text, opening.end(), False)
    middle = low and _RANGE_MIDDLE.match(text, low[3])
    if not low or not middle or (middle[1] and (middle[1] == "and") != ("between" in (opening[2] or ""))):
        return None
    is_open = opening[2] == "over "
    if (middle[1] == "and" and middle["short"]) or (is_open and middle[1] not in ("to", "up to")):
        return None
    high = _quantity(text, middle.end(), False)
    if high is None or (middle[1] in ("to", "up to") and not (opening[0] or low[0] < high[0])):
        return None
    if middle[1] == "up to" and not (opening[2] or middle["short"]):  # "Add $5 up to $20" has a cap.
        return None
    if high[2].groupdict().get("multiple") and low[0] * _MULTIPLES[high[2]["multiple"]] < high[0]:  # "2 to 3 million"
        low = (low[0] * _MULTIPLES[high[2]["multiple"]], *low[1:]) if not low[2].groupdict().get("multiple") else low
    unit = high[1] or low[1]
    factor = conversion(low[1], unit)
    if factor is None:
        raise NotUnderstood("The two ends of this range have units that I cannot compare.", "Use one unit for both.")
    if not unit and low[0] > high[0] and middle[0] == "-" and not opening[0]:  # "Form 64-8"
        return None
    if not unit and low[0] > high[0]:
        raise NotUnderstood("This range ends below its start.", 'If these are times, add "am" and "pm".')
    lowest, highest = sorted([exact(low[0] * factor[0] + factor[1]), high[0]])
    is_strict = "strictly" in opening[0]
    ends = (">" if is_strict or is_open else ">=", "<" if is_strict or middle["short"] else "<=")
    allowed = Range.of(ends[0], lowest, unit).intersection(Range.of(ends[1], highest, unit))
    aged = "age" in opening[0] or high[2].groupdict().get("old")
    is_open_ended = read_or_more(text, high[3]) and not (opening[0] or opened)
    return None if is_open_ended else (Amount(allowed, "age" if aged else ""), high[3])
