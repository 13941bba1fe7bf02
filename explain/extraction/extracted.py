"""What extraction gives, and how it is said."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...grammar.bases import Words
from ...grammar.write.phrasing import counted, percent
from ...kb.bit_sets import as_flags
from ...kb.revision import Base, ClassRule, Vocabulary
from ...kb.revision.display import Displayed
from ...kb.revision.points import Points

SHOWN = 3


@dataclass(frozen=True, repr=False)
class Explanation(Displayed):
    rule: ClassRule
    """A sampled rule has its measured τ as `rule.precision`."""
    exact: bool
    """The model gives the rule's class at every point that the rule covers."""
    minimal: bool
    """No condition can be dropped. False if the search stopped before every one was tried."""
    rows: int
    """How many of the table's rows the rule covers."""
    vocabulary: Vocabulary
    held_out: tuple[int, int] | None = None
    """For a sampled rule: how many rows that had no part in finding it it got right, and how many it covered."""

    @property
    def text(self) -> str:
        return Words(self.vocabulary).rule(self.rule)

    def __str__(self) -> str:
        notes = ["The rule is exact: the model never decides otherwise."]
        if not self.exact:
            notes = [f"The rule is sampled, and its precision τ is {self.rule.precision:.1%}."]
            right, covered = self.held_out or (0, 0)
            if covered:
                notes.append(f"It was right on {right:,} of {counted(covered, 'held-out row')}.")
            else:
                notes.append("No held-out row fell under it, so that rests on made-up points.")
        notes.append(f"It covers {counted(self.rows, 'row')} of the table.")
        if not self.minimal:
            notes.append("The search stopped early, so it may have a condition to spare.")
        return f"{self.text}\n{' '.join(notes)}"

    def records(self) -> list[dict[str, object]]:
        return [self.as_json()]

    def as_json(self) -> dict[str, object]:
        return {
            "rule": self.text,
            "class": min(self.rule.head),
            "exact": self.exact,
            "minimal": self.minimal,
            "precision": self.rule.precision,
            "rows": self.rows,
            "held_out": self.held_out,
        }


class ClassCoverage(NamedTuple):
    rows: int
    """That the model gives this class."""
    covered: int
    """Of those, the ones that some rule covers."""
    agreed: int
    """Of those, the ones where every such rule allows the model's class."""

    @property
    def coverage(self) -> float | None:
        return self.covered / self.rows if self.rows else None

    @property
    def fidelity(self) -> float | None:
        return self.agreed / self.covered if self.covered else None


class Coverage(Displayed, dict[str, ClassCoverage]):
    """How some rules do on rows that they were not made from, for each class."""

    @staticmethod
    def of(
        rules: Sequence[ClassRule], points: Points, labels: np.ndarray, usable: np.ndarray | bool = True
    ) -> "Coverage":
        """No rule covers a row that is not `usable`."""
        labels, found = labels.astype(str), Coverage()
        for name in np.unique(labels).tolist():
            anywhere = against = 0
            for rule in rules:
                anywhere |= points.cover(rule.body)
                if name not in rule.head:
                    against |= points.cover(rule.body)
            covered = (labels == name) & usable & as_flags(anywhere, points.size)
            agreed = covered & ~as_flags(against, points.size)
            found[name] = ClassCoverage(int((labels == name).sum()), int(covered.sum()), int(agreed.sum()))
        return found

    @property
    def rows(self) -> int:
        return sum(each.rows for each in self.values())

    def __str__(self) -> str:
        lines = []
        for name, each in self.items():
            line = f"  {name}: the rules cover {percent(each.covered / each.rows)} of its {counted(each.rows, 'row')}"
            if each.fidelity is not None:
                line += f", and agree with the model on {percent(each.fidelity)} of those"
            lines.append(f"{line}.")
        return "\n".join(lines)

    def records(self) -> list[dict[str, object]]:
        return [
            {"class": name, **each._asdict(), "coverage": each.coverage, "fidelity": each.fidelity}
            for name, each in self.items()
        ]


@dataclass(frozen=True, repr=False)
class Extraction(Displayed):
    base: Base
    explanations: list[Explanation]
    """One for each of the base's rules, the widest first."""
    unexplained: int
    """Rows that have only their data rule, because time or the number of rules ran out."""
    held_out: Coverage
    """How the rules did on a fifth of the table, before any was made for those rows. Empty for a small table."""
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        found, rows = self.explanations, self.base.table.size if self.base.table else 0
        rules = counted(len(found), "exact rule" if all(each.exact for each in found) else "sampled rule")
        share = f"{rows - self.unexplained:,} of the {rows:,} rows" if self.unexplained else "every row"
        lines = [f"{rules} {'covers' if len(found) == 1 else 'cover'} {share} of the table. The widest:"]
        lines += (f"  {each.text} ({counted(each.rows, 'row')})" for each in found[:SHOWN])
        if self.held_out:
            lines += f"On {self.held_out.rows:,} held-out rows, by the class that the model gives:", str(self.held_out)
        else:
            lines.append("The table is too small to hold rows out, so nothing is known about new ones.")
        return "\n".join([*lines, *self.notes])

    def records(self) -> list[dict[str, object]]:
        return [each.as_json() for each in self.explanations]
