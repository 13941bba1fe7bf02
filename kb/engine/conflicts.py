"""Declared conflicts, made ground."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..logic.matching import match, signature
from ..logic.rules import Conflict, Literal, variables
from .comparisons import Sides


def declared_conflicts(conflicts: Sequence[Conflict], literals: Iterable[Literal]) -> Iterator[Sides]:
    """The conflicts that are declared among the given ground literals."""
    if not conflicts:
        return
    present = dict.fromkeys(literals)
    by_signature = defaultdict(list)
    for literal in present:
        by_signature[signature(literal)].append(literal)
    for conflict in conflicts:
        shared = list(set(variables(conflict.left.arguments)) & set(variables(conflict.right.arguments)))
        groups: dict[object, tuple[list[Literal], list[Literal]]] = defaultdict(lambda: ([], []))
        for side, pattern in enumerate(conflict):
            ground = [pattern] if pattern in present else []
            for literal in by_signature[signature(pattern)] if variables(pattern.arguments) else ground:
                if (binding := match(pattern, literal)) is not None:
                    groups[tuple(binding[variable] for variable in shared)][side].append(literal)
        for left, right in groups.values():
            both = set(left) & set(right)
            common = [literal for literal in left if literal in both]
            only_left, only_right = ([each for each in side if each not in both] for side in (left, right))
            yield from (pair for pair in ((only_left, right), (common, only_right)) if all(pair))
            yield from [[[each] for each in common]] if common[1:] else ()
