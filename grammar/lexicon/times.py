"""Clock times, weekdays, months and dates: "between 11 pm and 6 am", "on weekends", "before 5 March 2027"."""

import calendar
import re
from collections.abc import Callable, Iterator
from datetime import date
from typing import NamedTuple

from ...kb.errors import NotUnderstood
from ...kb.logic.ranges import ABOVE, BELOW, Range
from ...kb.logic.units import (
    BOUNDS,
    CLOCK,
    DATE,
    DAY_OF_MONTH,
    DAY_OF_YEAR,
    MINUTES_A_DAY,
    MOMENT,
    MONTH,
    WEEKDAY,
    Number,
)
from ..write.phrasing import listed
from .entries import entry, words

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_LEAP_YEAR = 2000
_HOURS = ("twelve", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven")

_END = r"(?![\w%'’]|[.,:]\d)"
_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
_ORDINAL = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?P<year>\d{4}))?"
_CLOCK = re.compile(
    r"(?:(?P<part>half|(?:a )?quarter) (?P<way>past|to) )?"
    rf"(?:(?:12 )?(?P<named>noon|midday|midnight)|(?P<hour>\d\d?|{'|'.join(_HOURS)})"
    r"(?:(?::|\.(?=\d\d ?[ap]\.?m))(?P<minute>\d\d)(?::00)?)?(?P<oclock> o'clock)?"
    rf"(?: ?(?P<half>[ap])(?:m|\.m\.?)| (?P<period>in the morning|in the afternoon|in the evening|at night))?){_END}"
)
_DATES = [
    re.compile(pattern + _END)
    for pattern in (
        r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
        rf"(?P<day>\d\d?)[-/]{_MONTH}[-/](?P<year>\d{{4}})",
        r"(?P<year>\d{4})/(?P<month>\d\d?)/(?P<day>\d\d?)",
        r"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>\d{4})",
        r"(?:(?<=\bafter )|(?<=\bbefore )|(?<=\bon )|(?<=\buntil )|(?<=\bsince ))"
        r"(?P<first>\d\d?)/(?P<second>\d\d?)(?! of|/)",
        # Not in "guest 5 may take the lift".
        rf"(?:the )?{_ORDINAL} (?:of )?(?!may (?!(?:if|when|unless|and|or|while) )[a-z]+ (?:the|an?)\b){_MONTH}{_YEAR}",
        rf"{_MONTH} (?:the )?{_ORDINAL}(?! ?[ap]m){_YEAR}",
        rf"{_MONTH} (?P<year>\d{{4}})",
        r"the (?P<day>\d\d?)(?:st|nd|rd|th)(?: (?:day )?of (?:the|each|every) month"
        r"|(?! (?!and|or|to|if|unless|then)[a-z]))",
        r"the (?P<opening>first) (?:day )?of (?:the|each|every) month",
        _MONTH,
    )
]
_DAY = re.compile(
    r"(?:(?:a|the) )?(?:(?P<group>week ?day|weekend)s?|(?P<day>(?:mon|tues|wednes|thurs|fri|satur|sun)day)s?"
    r"|(?P<short>mon|tues?|wed|thur?s?|fri|sat|sun)(?= ?[-–] ?[a-z])"
    rf"|(?<=[-–])(?P<last>mon|tue|wed|thu|fri|sat|sun)){_END}"
)
_YEAR_ALONE = re.compile(r"(?:19|20)\d\d(?=$|[,.!?)](?!\d)| (?:if|when|unless|and|or|but|then|except|is|are|gets?)\b)")
_YEARS = re.compile(r"((?:19|20)\d\d) (?:and|to) ")
_BEFORE_A_YEAR = ("in", "before", "after", "since", "until", "prior to", "in or before", "in or after")
_PERIOD_NAME = (
    r"(night(?:-?time)?|weeknight|morning|afternoon|evening|winter|summer|spring|autumn"
    r"|(?:public |bank |school )?holiday|dusk|dawn|sunset|sunrise|bedtime|lunchtime|daytime|(?<=during the )day)s?"
    r"(?=$|[^\w ]| (?:the|my|a|an|you|we|do|don't|never|always|is|if|when"
    r"|whenever|while|unless|except|and|or|then|on|in|at|only|but|after|before|are|to|every|everyday|each|daily"
    r"|whether|regardless|even|provided|once|otherwise|because|no matter|as long as)\b"
    r"| \w+ (?:the|my|an?|all|every) )"
)
_PERIOD = re.compile(
    r"(?!on holiday\b)(?:(?:at|in|on|during|every|each) (?:the |a )?|every(?=night)"
    r"|(?<=day )(?=morning|afternoon|evening|night))" + _PERIOD_NAME
)
_LISTED_PERIOD = re.compile(rf"(?:a (?!(?:\w+ ){{1,2}}(?:is|are)\b))?{_PERIOD_NAME}")
_TIME_BEFORE = re.compile(
    r"\b(?:at|in|on|during) (?:the |a )?(?:\w+ )?"
    r"(?:\w+day|weekend|morning|afternoon|evening|night|winter|summer|spring)s?"
    r"(?:, \w+)*,? (?:or|and) $"
)
"""In "on weekends or public holidays", one preposition serves both."""
_RELATIONS = {
    "=": "at|on|in|during|every|each",
    ">": "after|past|later than",
    "<": "before|earlier than|prior to",
    ">=": "from|since|at or after|on or after|in or after|no earlier than|starting|as of|as from|effective",
    "<=": "by|until|till|up to|up until|at or before|on or before|in or before|no later than",
    "!=": "outside|outside of",
}
_RELATION_OF = {words: relation for relation, all_words in _RELATIONS.items() for words in all_words.split("|")}
_PREPOSITION = re.compile(rf"(between|{'|'.join(sorted(_RELATION_OF, key=len, reverse=True))}) ")
_MIDDLE = re.compile(r" (and before|but before|and|to|until|till|through|thru) | ?[-–] ?")
_OPEN_END = re.compile(
    r" (?:or|and) (?:(?P<earlier>earlier|sooner|before)|later|after|onwards?)(?=$|[,.!?)]| (?:and|or|if|unless|then)\b)"
)
_LATE = re.compile(r"\b(?:(?:on|at|in the|every|each) (?:\w+ )?(?:night|evening|afternoon)s?|tonight|bedtime)\b")
"""With these in the sentence, "8:30" is not on the 24-hour clock."""
_DATE_AND_TIME = re.compile(r",? (?:at |on )?|t")
_LIST = re.compile(r"(?:,? (?:and|or)|,) (?:(?:on|in|at) )?")


class When(NamedTuple):
    range: Range | None
    period: str = ""
    """A stretch with no fixed hours, such as "night"."""
    marked: bool = True
    """It begins with a preposition."""


class _Moment(NamedTuple):
    range: Range
    end: int
    vague: bool = False
    """An hour that says neither am nor pm."""
    bare: bool = False
    """It is only a number, so it may not be a time at all."""


def _clock(text: str, start: int) -> _Moment | None:
    found = _CLOCK.match(text, start)
    if found is None:
        return None
    half = found["half"] or (found["period"] and ("a" if "morning" in found["period"] else "p"))
    minute = int(found["minute"] or 0)
    if found["named"]:
        hour = 0 if found["named"] == "midnight" else 12
    else:
        hour = int(found["hour"]) if found["hour"].isdigit() else _HOURS.index(found["hour"])
    bare = not (half or found["named"] or found["minute"] or found["oclock"] or found["part"])
    if minute > 59 or hour > (12 if half else 23 if minute else 24):
        if bare or (found["period"] and not found["minute"]):  # "Set it to 18 at night."
            return None
        raise NotUnderstood(f'"{found[0]}" is not a clock time.', 'Write it like "7:30 am" or "19:30".')
    if half:
        is_late = half == "p" and not (found["period"] == "at night" and hour % 12 < 5)
        hour = hour % 12 + (12 if is_late else 0)
    shift = (
        {"h": 30, "q": 15, "a": 15}[found["part"][0]] * (1 if found["way"] == "past" else -1) if found["part"] else 0
    )
    vague = not (half or found["named"] or found["minute"]) and hour <= 12
    is_short = found["minute"] and not half and 0 < hour < 12 and not found["hour"].startswith("0")
    vague = vague or bool(is_short and _LATE.search(text))
    if vague and hour >= 7 and hour != 12 and _is_only_evening(text, found):
        hour, vague = hour + 12, False
    return _Moment(Range.of("=", (hour * 60 + minute + shift) % 1440, CLOCK), found.end(), vague, bare)


_EVENING_NEXT = re.compile(r" (?:on|at|in|every|each) (?:\w+ ){0,2}(?:night|evening)s?\b")


def _is_only_evening(text: str, hour: re.Match[str]) -> bool:
    """In "after 8:30 on school nights" nothing else could be the other end of a range."""
    others = text[: hour.start()] + text[hour.end() :]
    is_alone = not re.search(r"\d|\b(morning|noon|midnight|before|until|till|by)\b", others)
    return is_alone and bool(hour["minute"]) and bool(_EVENING_NEXT.match(text, hour.end()))


def _is_a_verb_next(rest: str) -> bool:
    following = rest.strip().partition(" ")[0].rstrip(".,")
    return following in ("not", "only", "be") or (entry(following).is_verb and following not in words("prepositions"))


def _day(text: str, start: int) -> _Moment | None:
    found = _DAY.match(text, start)
    if found is None:
        return None
    if found["group"]:
        return _Moment(Range.span(*((5, 7) if found["group"] == "weekend" else (0, 5)), WEEKDAY), found.end())
    day = [name[:3] for name in DAYS].index((found["day"] or found["short"] or found["last"])[:3])
    return _Moment(Range.span(day, day + 1, WEEKDAY), found.end())


def _date(text: str, start: int) -> _Moment | None:
    found = next(filter(None, (pattern.match(text, start) for pattern in _DATES)), None)
    if found is None:
        return None
    parts = found.groupdict()
    if "first" in parts:
        small, large = sorted([int(parts["first"]), int(parts["second"])])
        if small != large <= 12:
            raise NotUnderstood(f'In "{found[0]}" either number could be the month.', 'Write it like "5 March 2027".')
        parts |= {"month": str(small), "day": str(large)}
    year, name, day = parts.get("year"), parts.get("month"), parts.get("day") or (parts.get("opening") and "1")
    month = name and (int(name) if name.isdigit() else [each[:3] for each in MONTHS].index(name[:3]) + 1)
    try:
        first = date(int(year or _LEAP_YEAR), 1 if name is None else int(month or 0), int(day or 1))
    except ValueError:
        raise NotUnderstood(f'"{found[0]}" is not a date.', 'Write it like "5 March 2027".') from None
    if year:
        unit, value, length = DATE, first.toordinal(), 1 if day else calendar.monthrange(first.year, first.month)[1]
    else:
        unit = DAY_OF_YEAR if day and month else MONTH if month else DAY_OF_MONTH
        value, length = dict(_parts_of(first))[unit], 1
    return _Moment(Range.span(value, value + length, unit), found.end())


def _moment(text: str, start: int) -> _Moment | None:
    found = _day(text, start) or _date(text, start) or _clock(text, start)
    joint = found and found.range.unit in (DATE, CLOCK) and _DATE_AND_TIME.match(text, found.end)
    other = found and joint and (_clock if found.range.unit == DATE else _date)(text, joint.end())
    if not found or not other or any(each.bare or each.vague for each in (found, other)):
        return found
    day, clock = (found.range, other.range) if found.range.unit == DATE else (other.range, found.range)
    if day.unit != DATE or day.thresholds[1] - day.thresholds[0] != 1:
        return found
    return _Moment(Range.of("=", day.thresholds[0] * MINUTES_A_DAY + clock.point, MOMENT), other.end)


def _year(text: str, start: int) -> _Moment | None:
    """Where no noun or unit follows that the number could count."""
    found = _YEAR_ALONE.match(text, start)
    days = found and [date(int(found[0]) + each, 1, 1).toordinal() for each in (0, 1)]
    return _Moment(Range.span(days[0], days[1], DATE), found.end()) if found and days else None


def _years(text: str, start: int) -> tuple[When, int] | None:
    """ "Born between 1980 and 1990". After most verbs those are only numbers."""
    found = _YEARS.match(text, start)
    last = found and _year(text, found.end())
    if not (found and last) or text[:start].split()[-2:-1] not in ([each] for each in words("said with a year")):
        return None
    opening = date(int(found[1]), 1, 1).toordinal()
    return (
        (When(Range.span(opening, last.range.thresholds[-1], DATE)), last.end)
        if opening < last.range.thresholds[-1]
        else None
    )


def _certain(moment: _Moment, text: str, start: int) -> _Moment:
    if moment.vague:
        said = text[start : moment.end]
        hour = said.removesuffix(" o'clock")
        raise NotUnderstood(f'"{said}" could be in the morning or in the evening.', f'Say "{hour} am" or "{hour} pm".')
    return moment


def _stretch(first: _Moment, last: _Moment) -> Range | None:
    """From one moment to another, both included, wrapping round if the scale does."""
    start, stop, unit = first.range.cuts[0], last.range.cuts[-1], last.range.unit
    if first.range.unit != unit:
        return None
    if first.vague and not last.vague:  # "From 2 to 4 pm" and "from 9 to 5 pm" both take the shorter way.
        start = (min(start[0] % 720, start[0] % 720 + 720, key=lambda value: (stop[0] - value) % 1440), BELOW)
    if stop == (0, ABOVE):
        stop = (1440, BELOW)
    if start < stop:
        return Range((start, stop), unit)
    return Range((stop, start), unit).complement() if unit in BOUNDS else None


def _listed_period(text: str, start: int) -> re.Match[str] | None:
    found = _LISTED_PERIOD.match(text, start)
    return found if found and _TIME_BEFORE.search(text, 0, start) else None


def read_when(text: str, start: int) -> tuple[When, int] | None:
    """The time expression at `start` of lower-case text, and where it ends."""
    if not start and text.startswith("overnight,"):
        return When(None, "night"), len("overnight")
    if period := _PERIOD.match(text, start) or _listed_period(text, start):
        return When(None, {"day": "daytime"}.get(period[1], re.sub(r"(?<=night)-?time", "", period[1]))), period.end()
    preposition = _PREPOSITION.match(text, start)
    word = preposition[1] if preposition else ""
    position = preposition.end() if preposition else start
    first = _moment(text, position) or (_year(text, position) if word in _BEFORE_A_YEAR else None)
    if word in ("between", "from") and (years := _years(text, position)):
        return years
    # Without a preposition "May" and "June" are more often a verb and a name.
    follows_is = re.search(
        r"\b(it|today|month|date|time)(?: is|'s| was| were|(?: is| was| were)n't) (?:not |now |still )?$"
        r"|^is (?:it|today) $",
        text[:start],
    )
    if first is None or (
        first.range.unit == MONTH
        and not (follows_is or word not in ("", "at", "on", "by", "from"))
        and not _MIDDLE.match(text, first.end)
    ):
        return None
    relation = _RELATION_OF.get(word, "=")
    middle = _MIDDLE.match(text, first.end)
    last = middle and _moment(text, middle.end())
    if last and first.bare and text.endswith(" may", 0, last.end) and _is_a_verb_next(text[last.end :]):
        last = None  # "Grades 9 to 12 may leave."
    if middle and last and "before" in middle[0] and last.range.unit != first.range.unit:
        last = None  # "After 6 pm on weekdays and before 1 pm on Sundays"
    if middle and last and (word == "between") == (middle[1] == "and") and not (first.bare and last.bare):
        allowed = _stretch(first, last)
        if allowed is None:
            raise NotUnderstood(
                "The two ends of this range do not fit together.", "Give both ends alike, the earlier first."
            )
        _certain(last, text, middle.end())
        if word == "after":
            allowed = allowed.intersection(first.range.complement())
        if "before" in middle[0]:
            allowed = allowed.intersection(last.range.complement())
        return When(allowed.complement() if relation == "!=" else allowed, marked=bool(word)), last.end
    if first.bare:
        ends_here = re.match(r"$|[,.!?)]| (if|when|unless|on|and(?! a half)|or|then|every|except)\b", text[first.end :])
        if ends_here and word in ("after", "before", "until", "till") and not first.vague:
            raise NotUnderstood(
                f'I cannot tell what "{text[start : first.end]}" counts.', 'Add a unit, or write a time like "18:00".'
            )
        if not (ends_here and first.vague and _may_be_hour(word, text[:start])):
            return None
    if word == "between":
        raise NotUnderstood("This range has only one end.", 'Give both, as in "between 7 am and 9 am".')
    allowed, end = _certain(first, text, position).range, first.end
    if relation == "=" and (open_end := _OPEN_END.match(text, end)):
        return When(_related("<=" if open_end["earlier"] else ">=", allowed), marked=bool(word)), open_end.end()
    while relation in ("=", "!=") and (comma := _LIST.match(text, end)) and (more := _moment(text, comma.end())):
        if (
            more.range.unit != allowed.unit
            or more.bare
            or more.range == allowed.complement()  # "On weekends or on weekdays after 6 pm"
            or (_MIDDLE.match(text, more.end) and text[more.end : more.end + 4] != " and")
        ):
            break
        allowed, end = allowed.union(_certain(more, text, comma.end()).range), more.end
    return When(_related(relation, allowed), marked=bool(word)), end


def before_it(until: str) -> When | None:
    """What is not to be done "until Friday" may be done on Friday."""
    found = re.fullmatch(r"(?:up )?(?:until|till) (.+)", until)
    when = found and read_when(f"before {found[1]}", 0)
    return when[0] if when else None


def _may_be_hour(preposition: str, before: str) -> bool:
    if preposition == "at":
        if (subject := re.search(r"(\w+) (?:starts?|begins?) $", before)) and subject[1] in words("quantities"):
            return False
        return not re.search(r"\b(is|are|was|stays?|stands?|keep .*|set .*|cap .*) $", before)
    return preposition in ("after", "before", "until", "till")


def _related(relation: str, moment: Range) -> Range:
    if relation in ("=", "!="):
        return moment if relation == "=" else moment.complement()
    cut = moment.cuts[-1 if relation in (">", "<=") else 0]
    if moment.unit == CLOCK and cut[0] == 0 and "<" in relation:
        return Range.everything(CLOCK)
    later = Range((cut,), moment.unit).intersection(Range.everything(moment.unit))
    if not later.cuts or not later.complement().cuts:
        raise NotUnderstood("That covers either every time or none.", 'Give both ends, as in "from Friday to Sunday".')
    return later if ">" in relation else later.complement()


def _parts_of(day: date) -> Iterator[tuple[str, int]]:
    yield WEEKDAY, day.weekday()
    yield MONTH, day.month
    yield DAY_OF_MONTH, day.day
    yield DAY_OF_YEAR, day.replace(year=_LEAP_YEAR).timetuple().tm_yday


def _dated(value: Number, unit: str) -> date:
    return date.fromordinal(int(value) + (0 if unit == DATE else date(_LEAP_YEAR, 1, 1).toordinal() - 1))


def implied_by(day: Range) -> list[Range]:
    """What one date or moment says on the other scales."""
    if day.unit == MOMENT and day.point is not None:
        ordinal, minute = divmod(day.point, MINUTES_A_DAY)
        whole = Range.span(ordinal, ordinal + 1, DATE)
        return [whole, Range.of("=", minute, CLOCK), *implied_by(whole)[:-1]]
    if day.unit not in (DATE, DAY_OF_YEAR) or len(day.thresholds) != 2 or day.thresholds[1] - day.thresholds[0] != 1:
        return []
    parts = _parts_of(_dated(day.thresholds[0], day.unit))
    if day.unit == DAY_OF_YEAR:
        return [Range.span(value, value + 1, unit) for unit, value in parts if unit in (MONTH, DAY_OF_MONTH)]
    minutes = day.scaled(MINUTES_A_DAY)._replace(unit=MOMENT)
    return [*(Range.span(value, value + 1, unit) for unit, value in parts), minutes]


def write_moment(value: Number, unit: str) -> str:
    if unit == MOMENT:
        return f"{write_moment(value % MINUTES_A_DAY, CLOCK)} on {write_moment(value // MINUTES_A_DAY, DATE)}"
    if unit == CLOCK:
        hour, minute = divmod(int(value) % 1440, 60)
        named = {0: "midnight", 720: "noon"}.get(int(value) % 1440)
        minutes = f":{minute:02}" if minute else ""
        return named or f"{hour % 12 or 12}{minutes} {'pm' if hour >= 12 else 'am'}"
    if unit in (WEEKDAY, MONTH):
        return (DAYS[int(value)] if unit == WEEKDAY else MONTHS[int(value) - 1]).title()
    if unit == DAY_OF_MONTH:
        ending = "th" if value in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(int(value) % 10, "th")
        return f"the {value}{ending} of the month"
    day = _dated(value, unit)
    return f"{day.day} {MONTHS[day.month - 1].title()}" + (f" {day.year}" if unit == DATE else "")


def write_when(allowed: Range, marked: bool = False) -> str:
    """A range of times as it follows "it is", or with `marked` as it follows a verb."""
    unit, cuts = allowed.unit, list(allowed.cuts)
    at = {CLOCK: "at ", MOMENT: "at ", MONTH: "in "}.get(unit, "on ") if marked else ""
    if unit == WEEKDAY and allowed.thresholds in ([0, 5], [5, 7]):
        return at + ("a weekday" if allowed.has(0) else "the weekend")
    lowest, highest = (*Range.everything(unit).cuts, None)[:2]
    if len(cuts) > 2 and (cuts[0], cuts[-1]) == (lowest, highest):
        cuts = [*cuts[2:-1], cuts[1]]

    def name(value: Number | float, back: int = 0) -> str:
        return write_moment(int(value) - back, unit)

    spans, single = [], []
    for start, stop in zip(cuts[::2], (*cuts[1::2], None), strict=False):
        days = None if unit in (CLOCK, DATE, MOMENT) or stop is None else _days(int(start[0]), int(stop[0]), unit)
        if stop is not None and (start[0] == stop[0] or (unit == DATE and stop[0] - start[0] == 1)):
            single.append(name(start[0]))
        elif days and len(days) <= (3 if unit in (WEEKDAY, MONTH) else 1):
            single += map(name, days)
        elif unit == CLOCK:
            spans.append(_write_hours(start, stop or start, name))
        elif unit == MOMENT:
            ends = [("after" if start[1] == ABOVE else "at or after", start)] if start != lowest else []
            ends += [("before" if stop[1] == BELOW else "at or before", stop)] if stop else []
            spans.append(" and ".join(f"{words} {name(cut[0])}" for words, cut in ends))
        elif start == lowest and unit not in (WEEKDAY, MONTH) and stop:
            spans.append(f"before {name(stop[0])}")
        elif stop is None or (stop == highest and unit not in (WEEKDAY, MONTH)):
            spans.append(f"after {name(start[0], 1)}")
        else:
            spans.append(f"from {name(start[0])} to {name(stop[0], 1)}")
    return " or ".join([*spans, *([at + listed(single, "or")] if single else [])]) if spans or single else "never"


def _days(start: int, stop: int, unit: str) -> list[int]:
    low, high = BOUNDS[unit]
    return list(range(start, stop)) if start < stop else [*range(start, high), *range(low, stop)]


def _write_hours(start: tuple, stop: tuple, name: Callable[[Number], str]) -> str:
    if stop[0] == 1440 and start != (0, BELOW):
        return f"{'after' if start[1] == ABOVE else 'at or after'} {name(start[0])}"
    if start == (0, BELOW) and stop[1] == BELOW:
        return f"before {name(stop[0])}"
    if (start[1], stop[1]) == (BELOW, ABOVE):
        return f"between {name(start[0])} and {name(stop[0])}"
    opening, closing = "after" if start[1] == ABOVE else "from", "and before" if stop[1] == BELOW else "until"
    return f"{opening} {name(start[0])} {closing} {name(stop[0])}"
