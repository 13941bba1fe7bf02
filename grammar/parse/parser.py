"""The cheapest parses of a sentence whose words each have several roles, under an ambiguous grammar with costs.

Lark compiles the grammar to plain rules. Its own parsers take one token for each word and no costs, so this runs the
rules as a generalised LR parser within a beam. States and moves are worked out when first needed, and kept.
"""

import marshal
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from ...kb.errors import AdviseeError
from ...kb.files import replacing
from ..cache import cache_file

Roles = tuple[tuple[str, float], ...]
"""Each role of a word with its cost. What follows a full stop in a role, as in FINITE.S, matters only to pairs."""
ASIDE = "ASIDE"
"""The role of a word that the grammar need not see."""

MARGIN = 3.5
"""Parses that cost this much more than the best are dropped."""
_BEAM = 9.0
_WIDTH = 90
PATHS = 6
"""How many ways of reaching one state are kept."""
_FURTHER = 0.7
"""For attaching to something further back than was needed."""
_MOST_STACKS = 400_000
_END = "$END"


class Production(NamedTuple):
    name: str
    symbols: tuple[str, ...]
    cost: float
    builder: str


class Parse(NamedTuple):
    cost: float
    steps: tuple[int | str, ...]
    """In order, the role of each word and the number of each production that is completed."""


class _State:
    """Where the parser may be in the productions: a set of LR(0) items."""

    def __init__(self, complete: list[int], kernels: dict[str, frozenset[tuple[int, int]]]) -> None:
        self.complete, self.kernels = complete, kernels


class _Stack:
    __slots__ = ("above", "below", "moves", "state")

    def __init__(self, state: _State, below: "_Stack | None") -> None:
        self.state, self.below = state, below
        self.above: dict[str, _Stack] = {}
        self.moves: dict[str, list[tuple[_Stack, float, tuple[int, ...]]]] = {}


class Parser:
    def __init__(
        self,
        grammar: Path,
        start: str,
        pairs: Mapping[tuple[str, str], float] | None = None,
        anywhere: Iterable[str] = (),
    ) -> None:
        """`pairs` has the cost of one role straight after another. Roles in `anywhere` attach at any depth for free."""
        rules, self.literals, follow = _compiled(grammar, start)
        self.productions = [Production(*each) for each in rules]
        self._follow = follow
        self._pairs, self._anywhere = pairs or {}, frozenset(anywhere)
        self._paired = {first for first, _ in self._pairs}
        self._by_name: dict[str, list[int]] = defaultdict(list)
        for number, production in enumerate(self.productions):
            self._by_name[production.name].append(number)
        self._states: dict[frozenset[tuple[int, int]], _State] = {}
        self._root, self._stacks = _Stack(self._state(frozenset([(0, 0)])), None), 0
        self._lock = Lock()
        self.parses = lru_cache(maxsize=20_000)(self._parses)

    def tree(self, parse: Parse, words: Iterable[Any], build: Callable[[str, list[Any]], list[Any]]) -> Any:
        """`words` are those that are not asides. `build` turns what a production matched into what stands for it."""
        stack: list[list[Any]] = []
        remaining = iter(words)
        for step in parse.steps:
            if type(step) is int:
                production = self.productions[step]
                start = len(stack) - len(production.symbols)
                stack[start:] = [build(production.builder, [child for each in stack[start:] for child in each])]
            elif step != ASIDE:
                stack.append([next(remaining)])
        return stack[0][0]

    def rules_in(self, parse: Parse) -> set[str]:
        return {self.productions[step].name for step in parse.steps if type(step) is int}

    def _parses(self, sentence: tuple[Roles, ...], kept: int = PATHS) -> list[Parse] | int:
        """The best parses, cheapest first; or, if there is none, the position of the word that cannot be fitted in."""
        with self._lock:
            if self._stacks > _MOST_STACKS:
                self._root, self._stacks = _Stack(self._root.state, None), 0
            paths: dict[tuple[_Stack, str], list[tuple[float, Any]]] = {(self._root, ""): [(0.0, None)]}
            for position, roles in enumerate([*sentence, ((_END, 0.0),)]):
                if not (paths := self._advanced(paths, roles, kept)):
                    return position
        complete = _best([path for found in paths.values() for path in found], 3 * kept)
        return [Parse(cost, tuple(_steps(history))[:0:-1]) for cost, history in complete]

    def _advanced(self, paths: Mapping[tuple[_Stack, str], list[tuple[float, Any]]], roles: Roles, kept: int) -> dict:
        grown: dict[tuple[_Stack, str], list[tuple[float, Any]]] = {}
        limit = float("inf")
        for (stack, last), histories in paths.items():
            for role, role_cost in roles:
                if role == ASIDE:
                    moves, cost, latest = [(stack, 0.0, ())], role_cost, last
                else:
                    moves = self._moves(stack, role.partition(".")[0])
                    cost, latest = role_cost + self._pairs.get((last, role), 0), role if role in self._paired else ""
                for reached, move_cost, completed in moves:
                    if (total := histories[0][0] + cost + move_cost) <= limit:
                        limit = min(limit, total + _BEAM)
                        found = grown.setdefault((reached, latest), [])
                        found += [(so_far + cost + move_cost, (past, completed, role)) for so_far, past in histories]
        count = 3 * kept if roles[0][0] == _END else kept
        ranked = sorted(((_best(found, count), key) for key, found in grown.items()), key=lambda pair: pair[0][0][0])
        return {key: found for found, key in ranked[:_WIDTH] if found[0][0] <= limit}

    def _moves(self, stack: _Stack, terminal: str) -> list[tuple[_Stack, float, tuple[int, ...]]]:
        """Each way to take the terminal: the stack after it, its cost, and the productions that are completed first."""
        if (found := stack.moves.get(terminal)) is not None:
            return found
        shifts = terminal in stack.state.kernels
        found = [(self._pushed(stack, terminal), 0.0, ())] if shifts else []
        for number in stack.state.complete:
            name, symbols, cost, _ = self.productions[number]
            if terminal in self._follow[name]:
                below: Any = stack
                for _ in symbols:
                    below = below.below
                if shifts and symbols and terminal not in self._anywhere:
                    cost += _FURTHER
                onward = self._moves(self._pushed(below, name), terminal)
                found += [(reached, cost + more, (number, *rest)) for reached, more, rest in onward]
        stack.moves[terminal] = found
        return found

    def _pushed(self, stack: _Stack, symbol: str) -> _Stack:
        if symbol not in stack.above:
            stack.above[symbol] = _Stack(self._state(stack.state.kernels[symbol]), stack)
            self._stacks += 1
        return stack.above[symbol]

    def _state(self, kernel: frozenset[tuple[int, int]]) -> _State:
        if kernel not in self._states:
            items, complete, following = sorted(kernel), [], {}
            for number, dot in items:
                symbols = self.productions[number].symbols
                if dot == len(symbols):
                    complete.append(number)
                    continue
                if symbols[dot] not in following:
                    items += [(each, 0) for each in self._by_name.get(symbols[dot], ())]
                following.setdefault(symbols[dot], []).append((number, dot + 1))
            self._states[kernel] = _State(complete, {symbol: frozenset(found) for symbol, found in following.items()})
        return self._states[kernel]


def _best(paths: list[tuple[float, Any]], count: int) -> list[tuple[float, Any]]:
    paths.sort(key=lambda path: path[0])
    return [path for path in paths[:count] if path[0] <= paths[0][0] + MARGIN]


def _steps(history: Any) -> Iterator[int | str]:
    while history:
        history, completed, role = history
        yield role
        yield from reversed(completed)


def _compiled(grammar: Path, start: str) -> tuple[list[tuple[Any, ...]], dict[str, str], dict[str, set[str]]]:
    """The productions, the terminal of each word in quotes, and the terminals that can follow each rule."""
    text = grammar.read_text(encoding="utf-8")
    file = cache_file(f"{grammar.stem}-{sha256(f'{start} {text}'.encode()).hexdigest()[:16]}.rules")
    with suppress(OSError, EOFError, ValueError):
        if file:
            return marshal.loads(file.read_bytes())
    from lark import Lark

    compiled = Lark(text, start=start, parser=None, lexer="basic", maybe_placeholders=False, keep_all_tokens=True)  # pyright: ignore[reportArgumentType]
    rules: list[tuple[Any, ...]] = [("", (start, _END), 0.0, "")]
    for rule in compiled.rules:
        name, symbols = str(rule.origin.name), tuple(str(each.name) for each in rule.expansion)
        rules.append((name, symbols, (rule.options.priority or 0) / 10, str(rule.alias or name)))
    found = rules, {str(each.pattern.value): str(each.name) for each in compiled.terminals}, _followers(rules)
    with suppress(AdviseeError):
        if file:
            with replacing(file) as draft:
                draft.write_bytes(marshal.dumps(found))
    return found


def _followers(rules: Sequence[tuple[Any, ...]]) -> dict[str, set[str]]:
    first: dict[str, set[str]] = {rule[0]: set() for rule in rules}
    follow: dict[str, set[str]] = {name: set() for name in first}
    empty: set[str] = set()
    size = -1
    while size != (size := len(empty) + sum(map(len, (*first.values(), *follow.values())))):
        for name, symbols, *_ in rules:
            starts, vanishes = set(), True
            for symbol in reversed(symbols):
                if symbol in follow:
                    follow[symbol] |= starts | follow[name] if vanishes else starts
                starts = first.get(symbol, {symbol}) | (starts if symbol in empty else set())
                vanishes = vanishes and symbol in empty
            first[name] |= starts
            empty |= {name} if vanishes else set()
    return follow
