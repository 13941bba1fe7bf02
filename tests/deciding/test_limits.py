from xlsxwriter.worksheet import Worksheet

from advisee.kb.tables import table, writers


def test_too_many_rows_for_a_sheet_are_refused_before_any_is_written(advisee, tmp_path, monkeypatch):
    written = []
    monkeypatch.setattr(writers, "SHEET_ROWS", 10)
    monkeypatch.setattr(table, "BATCH_ROWS", 4)
    monkeypatch.setattr(Worksheet, "write_string", lambda *cell: written.append(cell))
    (policy := tmp_path / "p.advice").write_text("Ring if the door is open.\n")
    (rows := tmp_path / "rows.csv").write_text("door open\n" + "yes\n" * 10)
    status, _, error = advisee("decide", policy, rows, "-o", tmp_path / "out.xlsx")
    assert (status, written) == (2, [])
    assert "at most 9 rows" in error
