"""A linear order of conflicting rules that agrees with the evidence.

Whenever a literal held, some rule for it beat every rival that applied. So a rule may come next, from the top, once
each of its losses is explained by a rule above it. Any such choice finds a consistent order if there is one. Which
choice is made decides how much advice is needed.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple


class Record(NamedTuple):
    """How one rule has fared. A bit stands for a literal in a situation."""

    conditions: tuple[Hashable, ...]
    wins: int
    losses: int


class _Family:
    """The rules whose conditions begin alike: a default, its exceptions, and theirs."""

    __slots__ = ("begun", "branches", "defeats", "left", "own", "wins")

    def __init__(self) -> None:
        self.branches: dict[Hashable, _Family] = {}
        self.own: list[int] = []
        self.left: dict[int, Record] = {}
        """The members that have no place yet."""
        self.wins = self.defeats = 0
        self.begun = False

    def tally(self, records: Sequence[Record]) -> tuple[int, int]:
        """Where the family's most specific rules were right, and where they were wrong."""
        right = wrong = 0
        for branch in self.branches.values():
            wins, losses = branch.tally(records)
            right, wrong = right | wins, wrong | losses
        undecided = ~(right | wrong)
        for index in self.own:
            right, wrong = right | records[index].wins & undecided, wrong | records[index].losses & undecided
        self.defeats = wrong & ~right
        return right, wrong

    def doubt(self, unexplained: int) -> tuple[float, float, int]:
        """How unlikely it is that the family comes next. Losses that no order of its own explains weigh most."""
        wins, defeats = (self.wins & unexplained).bit_count(), (self.defeats & unexplained).bit_count()
        waiting, before = list(self.left.values()), None
        while before != unexplained and waiting:
            before, blocked = unexplained, []
            for record in waiting:
                if record.losses & unexplained:
                    blocked.append(record)
                else:
                    unexplained &= ~record.wins
            waiting = blocked
        fewest = min(((record.losses & unexplained).bit_count() for record in waiting), default=0)
        return fewest / (1 + wins), defeats / (1 + wins), -wins

    def likeliest_first(self, unexplained: int) -> Iterator[int]:
        for begun in (True, False):
            branches = [branch for branch in self.branches.values() if branch.left and branch.begun == begun]
            if len(branches) > 1:
                branches.sort(key=lambda branch: branch.doubt(unexplained))
            for branch in branches:
                yield from branch.likeliest_first(unexplained)
        yield from self.own


def fit(records: Sequence[Record], proved: int, *, keep_order: bool = False) -> list[int]:
    """The positions of the rules, strongest first. The bits in `proved` are certain, and the others give way to them.

    With `keep_order`, the records come strongest first and move only as far as the evidence forces them.
    """
    if keep_order:
        return _ordered(records, proved, lambda left, _: iter(left))
    order, inverted = _by_family(records, proved)
    if not inverted:
        return order

    # Many defaults beat their own exceptions here, so the wording says nothing of the priorities.
    def most_wins_first(left: dict[int, None], unexplained: int) -> Iterator[int]:
        return iter(sorted(left, key=lambda index: -(records[index].wins & unexplained).bit_count()))

    return _ordered(records, proved, most_wins_first)


def _by_family(records: Sequence[Record], proved: int) -> tuple[list[int], bool]:
    """Keep each family together, with its exceptions on top. Also say if many defaults had to go above those."""
    root = _Family()
    lineages: list[list[_Family]] = []
    for index, record in enumerate(records):
        lineage = [root]
        for condition in record.conditions:
            branches = lineage[-1].branches
            lineage.append(branches.get(condition) or branches.setdefault(condition, _Family()))
        for family in lineage:
            family.left[index] = record
            family.wins |= record.wins
        lineage[-1].own.append(index)
        lineages.append(lineage)
    root.tally(records)
    defaults, inversions = sum(bool(lineage[-1].branches) for lineage in lineages), 0

    def place(index: int) -> None:
        nonlocal inversions
        home = lineages[index][-1]
        home.own.remove(index)
        for family in lineages[index]:
            del family.left[index]
            family.begun = True
        if len(home.left) > len(home.own):
            inversions += 1

    order = _ordered(records, proved, lambda _, unexplained: root.likeliest_first(unexplained), place)
    return order, inversions > 2 + defaults / 3


def _ordered(
    records: Sequence[Record],
    proved: int,
    candidates: Callable[[dict[int, None], int], Iterator[int]],
    placed: Callable[[int], None] = lambda index: None,
) -> list[int]:
    left, order, unexplained = dict.fromkeys(range(len(records))), [], 0
    for record in records:
        unexplained |= record.wins | record.losses
    while left:
        # Advice may stem from a rule that is still unknown, and a target need not be ordered at all.
        best, least = -1, None
        for index in candidates(left, unexplained):
            losses = records[index].losses & unexplained
            if not losses:
                best = index
                break
            if least is None or (losses & proved).bit_count() < least:
                best, least = index, (losses & proved).bit_count()
        del left[best]
        order.append(best)
        placed(best)
        unexplained &= ~(records[best].wins | records[best].losses)
    return order
