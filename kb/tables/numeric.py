"""Reading a column as numbers: decimal marks, thousands separators, currency signs and units."""

import operator
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import NamedTuple
from unicodedata import category

import polars as pl

from ..logic.spelling import UNKNOWN
from .cells import text_of, texts, trimmed, without_markers
from .table import cell_error, origin_of, settle

DECIMAL_MARK = "decimal mark"

_MULTIPLES = {
    **dict.fromkeys(("k", "thousand"), 10**3),
    **dict.fromkeys(("m", "mn", "million"), 10**6),
    **dict.fromkeys(("b", "bn", "billion"), 10**9),
    "dozen": 12,
    "hundred": 100,
    "trillion": 10**12,
}
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_CURRENCY = r"[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY"
_CELL = (
    rf"^(?<sign>[+-]?) ?(?<prefix>{_CURRENCY})? ?(?<late>[+-]?)"
    r"(?<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)(?<power>[eE][+-]?[0-9]{1,3})?"
    rf"(?<multiple> ?(?:[kKmMbB]|mn|bn|(?i:{'|'.join(word for word in _MULTIPLES if len(word) > 2)}))\b)?"
    r" ?(?<suffix>[\p{L}\p{Sc}%‰°][\p{L}°/²³]*)?$"
)
_LOOKALIKES = {"−": "-", "–": "-", "’": "'"}
_OTHER = {".": ",", ",": "."}
_NAME = {".": "point", ",": "comma"}
# By the file's separator and the sign in 1.234 or 1,234. Elsewhere a point is a decimal point and a comma is unclear.
_USUAL_MARK = {(";", ","): ",", (";", "."): None, (",", ","): "."}
GAP = rf"{UNKNOWN}|^(#na|none|-|\.)$"
"""In a table for training. To a policy, "none" and "-" could as well be zero."""


class NumberColumn(NamedTuple):
    """A column of numbers. 50% is the value 50 with the unit "%"; `unit` is None where the cells carry none."""

    values: pl.Series  # Float64
    unit: str | None
    exact: pl.Series  # The same numbers before rounding, in a type that can be cast to text.

    def compare(self, sign: str, threshold: Decimal | Fraction | int | float | str) -> pl.Series:
        """Whether each number is <, <=, =, !=, >= or > the threshold, exactly; null where it is unknown."""
        test, limit = _COMPARE[sign], Fraction(repr(threshold) if type(threshold) is float else threshold)
        nearest = float(Decimal(limit.numerator) / limit.denominator) if abs(limit) > 1e308 else float(limit)
        answers = test(self.values, nearest)
        # Rounding keeps order, so only cells that round to the same float need a closer look.
        ties = (self.values == nearest).alias("").arg_true()
        tied = self.exact.gather(ties).cast(pl.String)
        wrong = [text for text in tied.unique() if test(Decimal(text), limit) != test(0, 0)]
        return answers.scatter(ties.filter(tied.is_in(wrong)), not test(0, 0)) if wrong else answers


def numbers(frame: pl.DataFrame, column: str) -> NumberColumn:
    """The cells as numbers, with the currency sign or unit that they carry."""
    origin = origin_of(frame)
    if origin and (shown := origin.table.shown(column, frame.get_column(column), origin.numbers)) is not None:
        frame = frame.with_columns(shown.alias(column))
    elif frame.get_column(column).dtype.is_numeric():
        return _stored(frame, column)
    cells = text_of(frame, column)
    # Plain digits with one kind of decimal mark need only a cast.
    seen = [mark for mark in _OTHER if cells.str.contains(mark, literal=True).any()]
    exact = cells.str.replace(",", ".", literal=True) if seen == [","] else cells
    values = exact.cast(pl.Float64, strict=False)
    plain = values.null_count() == cells.null_count() and values.is_finite().all()
    if plain and all(_mark(frame, column, mark) == mark for mark in seen):
        return NumberColumn(values.alias(column), _unit(frame, column, {"": (values != 0).index_of(True)}), exact)
    distinct = without_markers(cells.unique(maintain_order=True)).drop_nulls()
    exact, unit = _formatted(frame, column, cells, _split(distinct))
    exact = cells.replace_strict(exact["cell"], exact["number"], default=None, return_dtype=pl.String)
    return NumberColumn(exact.cast(pl.Float64).alias(column), unit, exact)


def _stored(frame: pl.DataFrame, column: str) -> NumberColumn:
    cells = frame.get_column(column).alias("")
    if cells.dtype.is_integer():
        return NumberColumn(cells.cast(pl.Float64).alias(column), None, cells)
    if cells.dtype != pl.Float64:
        cells = text_of(frame, column)  # Through text, a 32-bit 0.1 stays 0.1.
    return NumberColumn(cells.cast(pl.Float64).fill_nan(None).alias(column), None, cells)


def _pattern(mark: str) -> str:
    """Digits with this decimal mark, in groups of three or in India's groups of two and three."""
    groups = (
        rf"[1-9]\d{{0,2}}(?:[{gap}]\d{{3}})+|[1-9]\d?(?:[{gap}]\d\d)+[{gap}]\d{{3}}" for gap in _OTHER[mark] + " '"
    )
    return rf"^(?:\d*|{'|'.join(groups)})(?:[{mark}]\d*)?$"


def _split(cells: pl.Series) -> pl.DataFrame:
    """Each filled cell in its parts, and under "." and "," whether it is a number with that decimal mark."""
    text = trimmed(cells).str.replace_many(_LOOKALIKES).str.replace(r"^\((.*)\)$", "-$1")
    parts = text.str.extract_groups(_CELL).struct.unnest().with_columns(cell=cells).filter(text.is_not_null())
    sign, prefix, suffix = pl.col("sign") + pl.col("late"), pl.col("prefix"), pl.col("suffix")
    # $5m is five million, but 5m is five metres.
    multiple = pl.col("multiple").str.strip_chars()
    is_money = prefix.is_not_null() | suffix.str.contains(rf"^(?:{_CURRENCY})$").fill_null(False)
    is_unit = multiple.is_in(["m", "b", "B"]) & ~is_money
    parts = parts.with_columns(
        suffix=pl.when(is_unit)
        .then(pl.concat_str(multiple, suffix, separator=" ", ignore_nulls=True))
        .otherwise(suffix),
        multiple=pl.when(~is_unit).then(multiple.str.to_lowercase()),
        unclear=pl.col("multiple").is_in([" K", " M"]).fill_null(False) & ~is_money,
    )
    sound = sign.str.len_bytes() < 2
    return parts.with_columns(
        *((sound & pl.col("digits").str.contains(_pattern(mark))).fill_null(False).alias(mark) for mark in _OTHER),
        sign=sign,
        unit=pl.concat_str(prefix, suffix, separator=" ", ignore_nulls=True),
    )


def shown_mark(cells: pl.Series) -> str | None:
    """The decimal mark of the first cell that can be read in only one way."""
    cells = cells.alias("").cast(pl.String)
    for some in (cells.head(20), cells):
        parts = _split(some.filter(some.str.contains("[.,]")).unique(maintain_order=True))
        telling = parts["."].filter(parts["."] != parts[","])
        if len(telling):
            return "." if telling[0] else ","
    return None


def file_mark(frame: pl.DataFrame) -> str | None:
    """The decimal mark that the frame's columns of numbers show, if they agree."""
    tops = (column.alias("").drop_nulls().head(200) for column in frame if column.dtype == pl.String)
    numeric = [top for top in tops if top.str.contains(r"^\W*\d[\d.,\s]*\W*$").all()]
    parts = _split(pl.concat([pl.Series(dtype=pl.String), *numeric]))
    marks = [mark for mark in _OTHER if (parts[mark] & ~parts[_OTHER[mark]]).any()]
    return marks[0] if len(marks) == 1 else None


def _mark(frame: pl.DataFrame, column: str, seen: str) -> str | None:
    """The column's decimal mark, by its own cells or else by the rest of the file. It has numbers like 1`seen`234."""
    if shown := settle(frame, column, DECIMAL_MARK, shown_mark):
        return shown
    origin = origin_of(frame)
    separator = origin.table.separator if origin else ","  # A frame's text reads as in a comma-separated file.
    usual = _USUAL_MARK.get((separator, seen), "." if seen == "." else None)
    settled = origin.table.settled if origin else {}
    if ("", "file mark") not in settled:
        marks = map(file_mark, origin.table.batches() if origin else [frame])
        settled["", "file mark"] = next(filter(None, marks), "")
    others = settled["", "file mark"]
    mark = None if usual and others and usual != others else usual or others or None
    settled[column, DECIMAL_MARK] = mark or ""
    return mark


def _unit(frame: pl.DataFrame, column: str, firsts: dict[str, int | None]) -> str | None:
    """The one unit of this batch and the earlier ones, given the first row that has each unit, or none ("")."""
    origin = origin_of(frame)
    settled = origin.table.settled if origin else {}
    for unit, index in firsts.items():
        if index is None:
            continue
        earlier = settled.setdefault((column, "unit"), unit)
        # 5 among dollars is five dollars, but 0.5 among percentages may be 50%.
        if not (unit and earlier) and any(category(sign) == "Sc" for sign in (unit + earlier)[-1:]):
            settled[column, "unit"] = unit or earlier
        elif unit != earlier:
            fault = f"is not in {earlier}, as the cells above are" if earlier else "has a unit, unlike the cells above"
            raise cell_error(frame, column, index, fault, "Write the whole column in one unit.")
    return settled.get((column, "unit")) or None


def _formatted(
    frame: pl.DataFrame, column: str, cells: pl.Series, parts: pl.DataFrame
) -> tuple[pl.DataFrame, str | None]:
    """Each distinct cell beside its number in plain digits, and the unit that they share."""

    def first(rows: pl.DataFrame) -> int:
        return cells.index_of(rows["cell"][0]) or 0

    if len(bad := parts.filter(~parts["."] & ~parts[","])):
        remedy = "Write a number such as 12.5, or leave the cell empty if it is unknown."
        raise cell_error(frame, column, first(bad), "is not a number", remedy)
    if len(bad := parts.filter("unclear")):
        remedy = 'Write a multiple without the space or in full ("5K", "5 million"), and a unit in full ("5 kelvin").'
        raise cell_error(frame, column, first(bad), "may end in a multiple or in a unit", remedy)
    mark = "."
    if len(marked := parts.filter(parts["digits"].str.contains("[.,]"))):
        digits = marked["digits"][0]
        mark = _mark(frame, column, "," if marked["digits"].str.contains(",").any() else ".")
        if mark is None:
            whole, fraction = digits[:-4], digits[-3:]
            remedy = f"Write {whole}{fraction} without a separator, or give the fraction a fourth digit: {digits}0."
            raise cell_error(frame, column, first(marked), "may have a decimal mark or a thousands separator", remedy)
        if len(bad := parts.filter(~parts[mark])):
            fault = f"does not fit the decimal {_NAME[mark]} of other cells in the column"
            raise cell_error(frame, column, first(bad), fault, "Write all its numbers in the same way.")
    digits = pl.col("digits").str.replace_all(f"[{_OTHER[mark]} ']", "").str.replace(",", ".", literal=True)
    parts = parts.with_columns(number=pl.concat_str("sign", digits, "power", ignore_nulls=True))
    if len(at := parts["multiple"].is_not_null().arg_true()):
        multiplied = [_times(*each) for each in parts[at].select("number", "multiple").rows()]
        parts = parts.with_columns(parts["number"].scatter(at, multiplied))
    # Zero needs no unit.
    measured = parts.filter((parts["unit"] != "") | (parts["number"].cast(pl.Float64) != 0))
    firsts = measured.unique("unit", keep="first", maintain_order=True).head(3)
    return parts, _unit(frame, column, {unit: cells.index_of(cell) for unit, cell in firsts["unit", "cell"].rows()})


def _times(number: str, multiple: str) -> str:
    with localcontext(prec=len(number) + 20):
        return f"{(Decimal(number) * _MULTIPLES[multiple]).normalize():f}"


def typed(frame: pl.DataFrame) -> pl.DataFrame:
    """The frame for training a model: columns of numbers as Int64 or Float64, all others as trimmed text."""
    return frame.with_columns(_typed(frame, column) for column in frame.columns)


def _typed(frame: pl.DataFrame, column: str) -> pl.Series:
    cells = frame.get_column(column)
    if cells.dtype.is_numeric():
        return cells if cells.dtype.is_integer() else _stored(frame, column).values
    text = texts(frame, column).alias("")
    gaps = text.str.contains(GAP).fill_null(False)
    sample = text.filter(~gaps).drop_nulls().unique(maintain_order=True).head(1000)
    parts = _split(sample)
    # Codes such as 007, 1st and 3A are names, though they open with digits.
    parts = parts.filter((parts["."] | parts[","]) & ~sample.str.contains(r"\d\p{L}+$"))
    if text.str.contains(r"^0\d+$").any() or parts["suffix"].drop_nulls().n_unique() > 1:
        return text.alias(column)
    # A few strays among many numbers are slips, which `numbers` names; they do not make the column text.
    if not len(parts) or len(parts) < min(len(sample), max(10, 0.9 * len(sample))):
        return text.alias(column)
    found = numbers(frame.with_columns(text.set(gaps, None).alias(column)), column)
    whole = found.exact.cast(pl.Int64, strict=False)
    return whole.alias(column) if whole.null_count() == found.values.null_count() else found.values
