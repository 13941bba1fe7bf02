"""Which rules can bear on a literal, judged from their form alone. A question then costs only its own part."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from ..logic.expressions import MEMBER, TOTALS, Operator, leaves, operator_of, valued
from ..logic.matching import substituted
from ..logic.rules import ARITHMETIC, MEASURE, Compound, Conflict, Literal, Rule, Term, Variable, variables

Item = TypeVar("Item")


class Topic(NamedTuple):
    """What a literal shares with every other that can match it or its complement."""

    name: Hashable
    parts: tuple[Hashable, ...]
    """None stands for anything."""


def _fixed(term: Term) -> Term | None:
    return None if variables([term]) or (type(term) is Compound and term.functor in ARITHMETIC) else term


@lru_cache(maxsize=100_000)
def _of_quantity(quantity: Term) -> Topic:
    if operator_of(quantity) is Operator.ONLY:
        return Topic(MEASURE, (None, None))
    return Topic(MEASURE, (quantity.functor if type(quantity) is Compound else _fixed(quantity), _fixed(quantity)))


@lru_cache(maxsize=200_000)
def topics(literal: Literal) -> tuple[Topic, ...]:
    if literal.test is not None:
        return tuple(map(_of_quantity, literal.quantities))
    if literal.predicate == MEASURE or valued(literal) is not None:
        return (_of_quantity(literal.arguments[0]),)
    arguments = literal.arguments[:1] if literal.predicate == MEMBER else literal.arguments
    return (Topic((literal.predicate, len(arguments)), tuple(map(_fixed, arguments))),)


def _read_by(head: Literal) -> Iterator[Topic]:
    """What a value is worked out from."""
    for leaf in leaves(head.arguments[2 if head.predicate == MEMBER else 1]):
        is_total = type(leaf) is Compound and operator_of(leaf) in TOTALS
        yield from topics(Literal(MEMBER, leaf.arguments)) if is_total else [_of_quantity(leaf)]  # pyright: ignore[reportAttributeAccessIssue]


class TopicIndex(Generic[Item]):
    """Things that are filed by topic, and found by any topic that may be the same."""

    def __init__(self, filed: Iterable[tuple[Topic, Item]]) -> None:
        self._filed: dict[Hashable, dict[tuple[int, ...], list[tuple[Topic, Item]]]] = defaultdict(dict)
        for each in filed:
            fixed = tuple([place for place, part in enumerate(each[0].parts) if part is not None])
            self._filed[each[0].name].setdefault(fixed, []).append(each)
        self._by_parts: dict[object, dict[object, list[Item]]] = {}

    def find(self, topic: Topic) -> Iterator[Item]:
        for fixed, filed in self._filed.get(topic.name, {}).items():
            shared = tuple([place for place in fixed if topic.parts[place] is not None])
            if (index := self._by_parts.get((topic.name, fixed, shared))) is None:
                index = defaultdict(list)
                for other, item in filed:
                    index[tuple([other.parts[place] for place in shared])].append(item)
                self._by_parts[topic.name, fixed, shared] = index
            yield from index.get(tuple([topic.parts[place] for place in shared]), ())


class Bearing:
    def __init__(self, rules: Sequence[Rule], conflicts: Iterable[Conflict]) -> None:
        self._rules = rules
        self.heads: dict[Literal, list[int]] = defaultdict(list)
        """The places of the rules for each."""
        for place, rule in enumerate(rules):
            self.heads[rule.head].append(place)
        self._heads = TopicIndex((topic, head) for head in self.heads for topic in topics(head))
        directed = (each for pair in conflicts for each in (pair, pair[::-1]))
        self._conflicts = TopicIndex((topic, pair) for pair in directed for topic in topics(pair[0]))

    def meeting(self, literal: Literal) -> list[Rule]:
        """The rules whose conclusions can be this literal, or conflict with it."""
        wanted = [*topics(literal), *self._opposed(literal)]
        places = {place for topic in wanted for head in self._heads.find(topic) for place in self.heads[head]}
        return [self._rules[place] for place in sorted(places)]

    def cone(self, roots: Iterable[Literal], counts: Callable[[Rule], bool] = bool) -> list[Rule]:
        """The rules that can bear on the roots, in their order. Only the rules that count are followed."""
        heads, seen, found = set[Literal](), set[Topic](), []
        todo = [topic for root in roots for topic in (*topics(root), *self._opposed(root))]
        for topic in todo:
            if topic in seen:
                continue
            seen.add(topic)
            for head in set(self._heads.find(topic)) - heads:
                heads.add(head)
                found += (places := [place for place in self.heads[head] if counts(self._rules[place])])
                todo += {each for place in places for lit in self._rules[place].literals() for each in topics(lit)}
                todo += self._opposed(head)
                todo += _read_by(head) if valued(head) is not None or head.predicate == MEMBER else ()
        return [self._rules[place] for place in sorted(found)]

    def is_concluded(self, literal: Literal) -> bool:
        """Whether some rule may conclude it, its complement, or a value that it compares."""
        return any(any(self._heads.find(topic)) for topic in topics(literal))

    def _opposed(self, literal: Literal) -> Iterator[Topic]:
        for own, other in (pair for topic in topics(literal) for pair in self._conflicts.find(topic)):
            pairs = zip(own.arguments, literal.arguments, strict=False)
            yield from topics(substituted(other, {term: value for term, value in pairs if type(term) is Variable}))
