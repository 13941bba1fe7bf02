import operator
import random
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction

import polars as pl
import pytest

from advisee.kb.tables import (
    BadCell,
    clock_times,
    dates,
    named_values,
    numbers,
    open_table,
    read_table,
    texts,
    truths,
    typed,
    yes_no,
)

NAME = "^x.*$"  # Polars would take this for a pattern.


def column(*cells, dtype=None):
    return pl.DataFrame({NAME: pl.Series(cells, dtype=dtype)})


def saved(tmp_path, text):
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    return tmp_path / "t.csv"


@pytest.mark.parametrize("seed", range(20))
def test_truths_in_few_spellings_or_many(seed):
    meanings = dict.fromkeys(["yes", " YES ", "True", "1", "y", "1.0", "1,0", "Yes\u00a0"], True)
    meanings |= dict.fromkeys(["no", "N", "FALSE", "0", "0.0"], False) | dict.fromkeys(["", " ", None])
    rng = random.Random(seed)
    cells = rng.choices(rng.sample(list(meanings), seed % 16 + 1), k=60)
    assert truths(column(*cells, dtype=pl.String), NAME).to_list() == [meanings[cell] for cell in cells]


@pytest.mark.parametrize("dtype", [pl.Int8, pl.Float32, pl.Boolean, pl.Decimal(3, 1), pl.String])
def test_truths_of_any_type(dtype):
    answers = truths(column(1, None, 0).cast(dtype), NAME)
    assert yes_no(answers).to_list() == ["yes", None, "no"]


@pytest.mark.parametrize("read", [truths, texts, dates, clock_times, lambda *cell: numbers(*cell).values])
@pytest.mark.parametrize("cells", [[], [None], [" ", None]])
def test_a_column_with_nothing_in_it_is_unknown(read, cells):
    for dtype in (None, pl.String, pl.Categorical):
        assert read(column(*cells, dtype=dtype), NAME).to_list() == [None] * len(cells)


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["1.50", " 007 ", "1e3", ".5", None], [1.5, 7, 1000, 0.5, None], None),
        (["1,234.5", "2,000", "−3"], [1234.5, 2000, -3], None),
        (["1.234,5 €", "2.000\u00a0€", "7"], [1234.5, 2000, 7], "€"),
        (["1\u202f234,5", "1'000"], [1234.5, 1000], None),
        (["-$5", "$-6", "($7.50)", "$1,23,456"], [-5, -6, -7.5, 123456], "$"),
        (["0", "12.5%", "3 %"], [0, 12.5, 3], "%"),
        (["5 kg", "6kg"], [5, 6], "kg"),
        (["5k", "1.5K", "2 million", "3M", "1.2bn", "2 Dozen", "7"], [5e3, 1500, 2e6, 3e6, 1.2e9, 24, 7], None),
        (["$5k", "$2m", "-$1.1B", "$0.5 million"], [5000, 2e6, -1.1e9, 5e5], "$"),
        (["1,5k €", "2m€"], [1500, 2e6], "€"),
        (["5m", "6 m"], [5, 6], "m"),
        (["5 km", "2k km"], [5, 2000], "km"),
        (["5 m/s"], [5], "m/s"),
        (["5 MB"], [5], "MB"),
        (["NaN", "5", "NULL", " #N/A"], [None, 5, None, None], None),
        (["0,123", "1,234"], [0.123, 1.234], None),
    ],
)
def test_numbers_as_people_write_them(cells, values, unit):
    found = numbers(column(*cells), NAME)
    assert (found.values.to_list(), found.unit) == (values, unit)


@pytest.mark.parametrize(
    ("read", "cells", "message"),
    [
        (truths, ["yes", "maybe"], "is not yes or no"),
        (truths, [1, 2], "is not yes or no"),
        (truths, [None, [1]], "is not yes or no"),
        (numbers, ["1", "about 5"], "is not a number"),
        (numbers, ["1", "inf"], "is not a number"),
        (numbers, ["1", "1,2,3"], "is not a number"),
        (numbers, ["1", "--2"], "is not a number"),
        (numbers, ["1.5", "2,5"], "does not fit the decimal point"),
        (numbers, ["$1", "€2"], r"is not in \$"),
        (numbers, ["50%", "0.5"], "is not in %"),
        (numbers, ["5", "5m"], "has a unit"),
        (dates, ["03/03/2024", "01/02/2024"], "may be 1 February or 2 January"),
        (dates, ["13/01/2024", "01/14/2024"], "does not put the day first"),
        (dates, ["2024-01-01", "2024-02-30"], "is not a date"),
        (dates, ["2024-01-01", "1/2/24"], "year of two digits"),
        (dates, ["2024-01-01", "4-Mar-24"], "year of two digits"),
        (dates, ["2024-01-01", "45/45/24"], "is not a date"),
        (numbers, ["1", "300 K"], "a multiple or in a unit"),
        (numbers, ["1", "-"], "is not a number"),
        (named_values, ["a", "#REF!"], "spreadsheet's error"),
        (clock_times, ["9:00", "25:00"], "is not a time"),
        (clock_times, ["9:00", "13 pm"], "is not a time"),
        (clock_times, ["9:00", "9.30"], "is not a time"),
    ],
)
def test_a_bad_cell_is_named(read, cells, message):
    with pytest.raises(BadCell, match=f"Row 2, column .*{message}"):
        read(column(*cells), NAME)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a,b\n1.234,x\n", 1.234),
        ('a,b\n"1,234",x\n', 1234),
        ("a;b\n1,234;x\n", 1.234),
        ("a;b\n1.234;2,5\n", 1234),
        ("a;b\n1.234;2.5\n", 1.234),
        ("a;b\n" + "1.234;x\n" * 40_000 + "2,5;x\n", 1234),
        ("a;b\n1.234;x\n", None),
        ('a,b\n"1,234","2,5"\n', None),
    ],
    ids=range(8),
)
def test_the_file_settles_an_ambiguous_number_or_it_is_refused(tmp_path, text, value):
    batch = next(open_table(saved(tmp_path, text)).batches())
    if value is None:
        with pytest.raises(BadCell, match=r"row 2, .*decimal mark"):
            numbers(batch, "a")
    else:
        assert numbers(batch, "a").values[0] == value


def test_batches_share_their_unit_and_order_of_dates(tmp_path):
    batches = list(open_table(saved(tmp_path, "d,n\n" + "01/02/2024,$1\n" * 40_000 + "01/13/2024,€1\n")).batches())
    assert dates(batches[0], "d")[0] == date(2024, 1, 2)
    assert numbers(batches[0], "n").unit == "$"
    with pytest.raises(BadCell, match="row 40002"):
        numbers(batches[-1], "n")


@pytest.mark.parametrize(("sign", "test"), [("<", operator.lt), ("=", operator.eq), (">=", operator.ge)])
def test_comparison_is_exact(sign, test):
    cells = [
        "0.1",
        "0.10000000000000000001",
        "0.09999999999999999999",
        "9007199254740993",
        "9007199254740992",
        "1e-999",
    ]
    for limit in [*cells, "0", "1e400"]:
        expected = [test(Fraction(cell), Fraction(limit)) for cell in cells]
        assert numbers(column(*cells, None), NAME).compare(sign, Decimal(limit)).to_list() == [*expected, None]
    assert numbers(column(0.1, dtype=pl.Float32), NAME).compare(sign, Fraction(1, 10))[0] == test(0, 0)
    assert numbers(column(2**53 + 1), NAME).compare(sign, 2**53)[0] == test(1, 0)


def test_dates_and_times_in_many_forms():
    days = ["2024-03-04", "4 March 2024", "Mar 4th, 2024", "04-Mar-2024", "2024/3/4", "20240304", "2024-03-04T10:00Z"]
    assert set(dates(column(*days, "Monday, 4 March 2024"), NAME)) == {date(2024, 3, 4)}
    assert dates(column("01.02.2024", "13.02.2024"), NAME)[0] == date(2024, 2, 1)
    times = ["17:30", "5:30 PM", "5.30p.m.", "17:30:00", "2024-03-04 17:30:00", "2024-03-04T17:30"]
    assert set(clock_times(column(*times), NAME)) == {time(17, 30)}
    assert clock_times(column("12 am", "noon"), NAME).to_list() == [time(0), time(12)]
    stamp = column(datetime(2024, 3, 4, 17, 30))
    assert (dates(stamp, NAME)[0], clock_times(stamp, NAME)[0]) == (date(2024, 3, 4), time(17, 30))


def test_columns_are_typed_for_training(tmp_path):
    frame = typed(read_table(saved(tmp_path, "code;n;x;rank;word\n007;1;1,5;1st; a\n8;NA;2;2nd;None\n")))
    assert frame.rows() == [("007", 1, 1.5, "1st", "a"), ("8", None, 2.0, "2nd", "None")]
    assert frame["n"].dtype == pl.Int64
    with pytest.raises(BadCell, match='"1O1" is not a number'):
        typed(column(*map(str, range(30)), "1O1"))


def test_timestamps_as_text_give_their_date_and_time():
    stamps = column("13/02/2024 17:30:05.25", "01/02/2024 00:00:00")
    assert dates(stamps, NAME).to_list() == [date(2024, 2, 13), date(2024, 2, 1)]
    assert clock_times(stamps, NAME).to_list() == [time(17, 30, 5, 250_000), time(0)]


@pytest.mark.parametrize("read", [truths, named_values, dates, clock_times, lambda *cell: numbers(*cell).values])
def test_a_marker_is_unknown_in_every_kind_of_column(read):
    markers = ["unknown", "Unknown ", "#N/A", "N/A", "n/a", "NA", "NULL", "null", "NaN", "<NA>", "\\N", "?"]
    assert read(column(*markers), NAME).to_list() == [None] * len(markers)
