"""A search gives the same findings when z3 is replaced after stalling."""

from advisee.grammar import load_policy
from advisee.kb.analysis import smt
from advisee.kb.analysis.check import check

POLICY = """\
1. The charge is the daily price times the days.
2. The daily price is $40.
3. Confirm the booking if the charge is under $900.
4. Confirm the booking if the charge is under $500.
"""


def test_a_new_solver_finds_the_same(tmp_path, monkeypatch):
    (path := tmp_path / "p.advice").write_text(POLICY)
    usual = [(each.kind, each.rule) for each in check(load_policy(path)).findings]
    start = smt.Smt.__init__

    def lost_from_the_start(self):
        start(self)
        self._is_lost = True

    monkeypatch.setattr(smt.Smt, "__init__", lost_from_the_start)
    assert usual and [(each.kind, each.rule) for each in check(load_policy(path)).findings] == usual
