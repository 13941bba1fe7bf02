import re
from zipfile import ZipFile

import openpyxl
import pytest
import xlsxwriter

from advisee.kb.errors import AdviseeError, LimitExceeded
from advisee.kb.tables import numbers, read_table, sheet_survey, write_table


def sheet_of(path, *cells):
    """A column "n" of cells, each a value and its format."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "n"])
        for row, (value, code) in enumerate(cells, 1):
            sheet.write(row, 0, row)
            sheet.write(row, 1, value, code and book.add_format({"num_format": code}))
    return path


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        ([(0.07, "0%"), (0.5, None), (1.255, "0.0%"), (None, "0%")], [7, 50, 125.5, None], "%"),
        ([(0.5, None), (0.07, "0%"), ("12.5%", None), ("n/a", "0%")], [50, 7, 12.5, None], "%"),
        ([(7, '0"%"'), (8, "0\\%")], [7, 8], "%"),
        ([(110.00000000000001, "$0.00"), (-5, '"$"#,##0_);[Red]("$"#,##0)'), (3, 44), (4, None)], [110, -5, 3, 4], "$"),
        ([(1.234, "#,##0.00 [$€-407]"), (2, "[$€-2] 0")], [1.234, 2], "€"),
        ([(5, "[$GBP] #,##0"), (6, '0 "GBP"')], [5, 6], "GBP"),
        ([(5, '0.0 "kg"'), (6, "General\\ \\k\\g")], [5, 6], "kg"),
        ([(5500, '0.0, "kW"')], [5.5], "kW"),
        ([(5500, '$0.0,"k"'), (2e6, '$0,,"M"'), (5, '$0"k"')], [5500, 2e6, 5000], "$"),
        ([(7, '"No. "000'), (1e-7, "0.00E+00"), (5500, "#,##0,"), (0.5, "# ?/?")], [7, 1e-7, 5500, 0.5], None),
        ([(0.1 + 0.2, None), (1.234, None), ("2,000", None)], [0.3, 1.234, 2000], None),
    ],
)
def test_each_number_is_read_by_its_own_format_and_keeps_it(tmp_path, cells, values, unit):
    frame = read_table(sheet_of(tmp_path / "t.xlsx", *cells))
    write_table(tmp_path / "out.xlsx", frame)
    for table in (frame, read_table(tmp_path / "out.xlsx")):
        found = numbers(table, "n")
        assert (found.values.to_list(), found.unit) == (values, unit)


@pytest.mark.parametrize("cells", [[(0.5, "0%"), (50, None)], [(5, "$0"), (5, "£0")], [(5, '0 "kg"'), (5, '0 "lb"')]])
def test_a_cell_in_another_unit_is_named(tmp_path, cells):
    with pytest.raises(AdviseeError, match=r'row 3, column "n": .* is not in'):
        numbers(read_table(sheet_of(tmp_path / "t.xlsx", *cells)), "n")


def test_a_sheet_with_a_namespace_prefix_is_read_alike(tmp_path):
    with xlsxwriter.Workbook(plain := tmp_path / "plain.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["rate", "ratio"])
        sheet.write("A2", 0.07, book.add_format({"num_format": "0%"}))
        sheet.write_formula("B2", "=1/0", None, "#DIV/0!")
    with ZipFile(plain) as source, ZipFile(path := tmp_path / "t.xlsx", "w") as target:
        for name in source.namelist():
            markup = source.read(name)
            if name in ("xl/worksheets/sheet1.xml", "xl/styles.xml"):
                markup = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", markup).replace(b"xmlns=", b"xmlns:x=")
            target.writestr(name, markup)
    frame = read_table(path)
    assert (numbers(frame, "rate").values[0], numbers(frame, "rate").unit) == (7, "%")
    with pytest.raises(AdviseeError, match="#DIV/0!"):
        numbers(frame, "ratio")
    with pytest.raises(AdviseeError, match="formulas or other sheets"):
        write_table(path, frame)


def test_a_formula_that_was_never_calculated_is_not_an_empty_cell(tmp_path):
    book = openpyxl.Workbook()
    for row in (["a", "b"], [1, "=A2*2"], ["=A2+1", "=A3*2"]):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx").rows() == [("1", "=A2*2"), ("=A2+1", "=A3*2")]


def test_a_formula_that_gives_empty_text_is_an_empty_cell(tmp_path):
    with ZipFile(sheet_of(tmp_path / "plain.xlsx", (5, None), ('=""', None))) as source:
        parts = {name: source.read(name) for name in source.namelist()}
    with ZipFile(path := tmp_path / "t.xlsx", "w") as target:
        for name, markup in parts.items():
            target.writestr(name, markup.replace(b'><f>""</f><v>0</v>', b' t="str"><f>""</f><v></v>'))
    assert read_table(path).rows() == [(1, 5), (2, None)]


def test_a_small_file_that_would_fill_the_memory_is_refused(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["a", "b"])
        sheet.write("XFD9999", 1)
    with pytest.raises(LimitExceeded, match="20,000,000 cells"):
        read_table(tmp_path / "far.xlsx")
    monkeypatch.setattr(sheet_survey, "MAX_CHARACTERS", 100_000)
    with pytest.raises(LimitExceeded, match="100,000 characters"):
        read_table(sheet_of(tmp_path / "t.xlsx", *[("x" * 32_000, None)] * 4))
