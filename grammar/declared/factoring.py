"""Rules hold a condition as a choice of conjunctions. This brings back its brackets: "A and (B or C)"."""

import math
from collections.abc import Callable, Sequence
from typing import TypeVar

from .subjects import Built, Target

Item = TypeVar("Item")


def factored(branches: Sequence[tuple[Built, ...]], target: Target[Built]) -> Built:
    branches = list({frozenset(each): tuple(dict.fromkeys(each)) for each in branches}.values())
    if len(branches) == 1 or () in branches:
        return target.all(min(branches, key=len))
    groups = _linked(branches, lambda one, other: not set(one).isdisjoint(other))
    if len(groups) != 1:
        return target.any([factored(each, target) for each in groups])
    holders: dict[Built, set[int]] = {}
    for at, branch in enumerate(branches):
        for part in branch:
            holders.setdefault(part, set()).add(at)
    # Parts that never meet in a branch are alternatives, and so belong to one factor.
    blocks = _linked(list(holders), lambda one, other: holders[one].isdisjoint(holders[other]))
    factors = [list(dict.fromkeys(tuple(p for p in branch if p in block) for branch in branches)) for block in blocks]
    if len(factors) > 1 and math.prod(map(len, factors)) == len(branches):
        return target.all([factored(each, target) for each in factors])
    return target.any([target.all(each) for each in branches])


def _linked(items: list[Item], are_linked: Callable[[Item, Item], bool]) -> list[list[Item]]:
    """The connected groups, in the order of the items."""
    groups, left = [], list(range(len(items)))
    while left:
        group = [left.pop(0)]
        for at in group:
            near = [other for other in left if are_linked(items[at], items[other])]
            group += near
            left = [other for other in left if other not in near]
        groups.append([items[at] for at in sorted(group)])
    return groups
