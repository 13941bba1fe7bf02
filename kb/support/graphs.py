"""Strongly connected components."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def components(roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> list[list[Node]]:
    """The components reachable from `roots`, each after those that it points to (Tarjan, without recursion)."""
    found: list[list[Node]] = []
    low: dict[Node, float] = {}
    stack: list[Node] = []
    for root in roots:
        if root in low:
            continue
        low[root] = 0
        stack.append(root)
        path = [(root, 0, iter(successors(root)))]
        while path:
            node, position, rest = path[-1]
            for child in rest:
                if child not in low:
                    low[child] = len(stack)
                    path.append((child, len(stack), iter(successors(child))))
                    stack.append(child)
                    break
                if low[child] < low[node]:
                    low[node] = low[child]
            else:
                path.pop()
                if low[node] == position:
                    found.append(stack[position:][::-1])
                    del stack[position:]
                    for member in found[-1]:
                        low[member] = float("inf")
                elif low[node] < low[path[-1][0]]:
                    low[path[-1][0]] = low[node]
    return found
