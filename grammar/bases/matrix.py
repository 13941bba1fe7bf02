"""The operators against the postulates, as computed, beside Table 1 of the paper."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...kb.revision.search import TABLE_1, meets_column
from ...kb.revision.verdicts import Report
from ..write.phrasing import listed
from .verdict_words import title

_HEADINGS = {
    "partial-meet": "meet",
    "kernel": "kern",
    "screened": "scrn",
    "credibility-limited": "cred",
    "selective": "sel",
    "semi-revision": "semi",
    "data-consistent": "data",
    "bounded-inconsistency": "bnd",
}


class MatrixRow(NamedTuple):
    name: str
    computed: list[str]
    """A cell for each operator."""
    paper: list[str]
    """A cell for each column of Table 1."""


def matrix_rows(reports: Mapping[str, Report]) -> Iterator[MatrixRow]:
    """The headings, and then a row for each postulate."""
    yield MatrixRow("", [_HEADINGS.get(name, name) for name in reports], [name.upper() for name in TABLE_1])
    for postulate in next(iter(reports.values())):
        computed = ["yes" if report[postulate].holds else "-" for report in reports.values()]
        wanted = ["yes" if any(postulate in names for names in column) else "" for column in TABLE_1.values()]
        yield MatrixRow(title(postulate), computed, wanted)


def matrix_text(reports: Mapping[str, Report]) -> str:
    rows = list(matrix_rows(reports))
    width = max(len(row.name) for row in rows) + 1
    lines = [f"{'':{width}}{'Computed':{5 * len(reports)}}| Table 1"]
    for name, computed, paper in rows:
        left, right = "".join(each.ljust(5) for each in computed), "".join(each.ljust(4) for each in paper)
        lines.append(f"{name:{width}}{left}| {right}".rstrip())
    return "\n".join([*lines, "", *matrix_notes(reports)])


def matrix_notes(reports: Mapping[str, Report]) -> Iterator[str]:
    bound = max(verdict.bound for report in reports.values() for verdict in report.values())
    yield f"Computed: yes is no counterexample up to this size ({bound}); - is a counterexample."
    yield "Table 1: yes is desirable in that setting."
    legend = [f"{short} = {name}" for name, short in _HEADINGS.items() if name in reports]
    yield from (", ".join(legend[at : at + 4]) for at in range(0, len(legend), 4))
    yield ""
    for setting, column in TABLE_1.items():
        meeting = [name for name, report in reports.items() if meets_column(report, setting)]
        fully = [name for name in meeting if all(reports[name][each].holds for names in column for each in names)]
        partly = [name for name in meeting if name not in fully]
        rest = f" With only some of its forms of success: {listed(partly)}." if partly else ""
        yield f"Column {setting.upper()} is met by {listed(fully) or 'none of these'}.{rest}"
