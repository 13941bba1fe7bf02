"""Defaults and exceptions from labelled rows. A set of rows is an integer with a bit for each."""

from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

MAX_CONDITIONS = 12
_MENDED = 0.5
"""The share of a default's mistakes that its exceptions are expected to put right."""


class Default(NamedTuple):
    """A class for the rows that pass some tests, by their positions. The first exception that applies wins."""

    tests: tuple[int, ...]
    label: int
    exceptions: tuple["Default", ...]

    def flattened(self, inherited: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], int]]:
        """Rules with all their tests, the weakest first."""
        yield (*inherited, *self.tests), self.label
        for exception in reversed(self.exceptions):
            yield from exception.flattened((*inherited, *self.tests))


class Grower:
    def __init__(self, tests: Sequence[int], classes: Sequence[int]) -> None:
        """The rows that pass each test, and the rows of each class."""
        self.tests, self.classes = tests, classes

    def grow(self, rows: int, price: float) -> Default:
        """Each rule and each condition has to pay its `price`, in rows put right."""
        label = max(range(len(self.classes)), key=lambda each: (self.classes[each] & rows).bit_count())
        return Default((), label, self._exceptions(rows, label, price, MAX_CONDITIONS)[0])

    def right(self, default: Default, rows: int) -> int:
        """Those of these rows, which pass the default's tests, that get their own class."""
        found = 0
        for exception in default.exceptions:
            taken = self._passing(exception.tests, rows)
            found, rows = found | self.right(exception, taken), rows & ~taken
        return found | rows & self.classes[default.label]

    def _passing(self, tests: Sequence[int], rows: int) -> int:
        for test in tests:
            rows &= self.tests[test]
        return rows

    def _exceptions(self, rows: int, label: int, price: float, room: int) -> tuple[tuple[Default, ...], float]:
        """The exceptions to `label` among the rows, and their net worth."""
        found, total = [], 0.0
        while room and (best := self._exception(rows, label, price, room)):
            found.append(best[0])
            total += best[1]
            rows &= ~self._passing(best[0].tests, rows)
        return tuple(found), total

    def _exception(self, rows: int, label: int, price: float, room: int) -> tuple[Default, float] | None:
        candidates = []
        for other, members in enumerate(self.classes):
            if other != label and (members & rows).bit_count() > price:
                tests, covered = (), rows
                for test in self._narrowing(rows, members, room):
                    tests, covered = (*tests, test), covered & self.tests[test]
                    gained, lost = (covered & members).bit_count(), (covered & self.classes[label]).bit_count()
                    wrong = covered.bit_count() - gained
                    if gained > wrong:
                        net = gained - price * (len(tests) + 1)
                        candidates.append((net - (1 - _MENDED) * wrong, net - lost, tests, other, covered))
        # First the widest default that exceptions may mend, then the one that needs them least.
        for key in (0, 1) if candidates else ():
            _, worth, tests, other, covered = max(candidates, key=lambda candidate: candidate[key])
            exceptions, mended = self._exceptions(covered, other, price, room - len(tests))
            if worth + mended > 0:
                return Default(tests, other, exceptions), worth + mended
        return None

    def _narrowing(self, rows: int, members: int, room: int) -> Iterator[int]:
        """Tests that single out the members one after another, each with the most information gain."""
        for _ in range(room):
            wanted = rows & members
            before = log(wanted.bit_count() / rows.bit_count())
            best, most = None, 1e-9
            for test, passing in enumerate(self.tests if before else ()):
                kept = (wanted & passing).bit_count()
                if (
                    -kept * before > most
                    and (gain := kept * (log(kept / (rows & passing).bit_count()) - before)) > most
                ):
                    best, most = test, gain
            if best is None:
                return
            yield best
            rows &= self.tests[best]
