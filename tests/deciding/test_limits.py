from xlsxwriter.worksheet import Worksheet

from advisee.grammar.files.document import Document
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


def test_a_gap_is_traced_back_through_a_long_table():
    rows = ["| heavy | any | 0 |", *(f"| any | between {n}0 and {n}9 | {n} |" for n in range(1, 520))]
    policy = Document("\n".join(["The fee is given by this table:", "| load | size | fee |", *rows])).policy
    # The first few go by the debate, and the rest by the compiled program.
    assert [policy.decide({"load": None, "size": 5195}, rules=True)["missing"] for _ in range(4)] == [["load"]] * 4
