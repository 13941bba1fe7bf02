"""Goals for search_goal.lp, and probes: rules that conclude nothing but that their conditions hold."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..logic.matching import substituted
from ..logic.rules import Literal, Rule, variables
from .universe import Universe
from .worlds import Search


class Way(NamedTuple):
    """One way to reach a goal. Each literal comes with the number of its world."""

    needs: Sequence[tuple[int, Literal]] = ()
    avoids: Sequence[tuple[int, Literal]] = ()
    complete: bool = False


def probe(label: str, rule: Rule, more: Sequence[Literal] = ()) -> Rule:
    """Holds, for each way to bind the head's variables, where the rule's conditions and `more` do."""
    head = Literal(f"?{label}", tuple(dict.fromkeys(variables(rule.head.arguments))))
    return rule._replace(name="", body=(*rule.body, *more), head=head, rank=None)


def head_at(rule: Rule, found: Literal) -> Literal:
    """The rule's head for the individuals of which its probe holds."""
    return substituted(rule.head, dict(zip(probe("", rule).head.arguments, found.arguments, strict=True)))


def probed(universe: Universe, label: str) -> list[Literal]:
    return list(
        dict.fromkeys(rule.head for rule in universe.versions[-1].policy.rules if rule.head.predicate == f"?{label}")
    )


def add_goals(search: Search, goals: Mapping[str, Sequence[Way]]) -> None:
    for world in range(len(search.worlds)):
        search.show(
            "holds",
            world,
            (each for ways in goals.values() for way in ways for w, each in (*way.needs, *way.avoids) if w == world),
        )
    search.ground("search_goal", _facts(search, ((key, way) for key, ways in goals.items() for way in ways)))


def _facts(search: Search, ways: Iterable[tuple[str, Way]]) -> Iterator[str]:
    for index, (key, way) in enumerate(ways):
        yield f"way({key},{index})." + (f"complete({index})." if way.complete else "")
        for predicate, literals in (("needs", way.needs), ("avoids", way.avoids)):
            yield from (f"{predicate}({index},{world},{search.number(literal)})." for world, literal in literals)
