"""Choosing a role for each word: the cheapest sequences of roles that the grammar accepts."""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token
from lark.parsers.lalr_analysis import Shift

from ..lexicon.tokens import Word
from ..parsers import lalr
from .roles import PAIRS, SKIP, UNSPOKEN, Roles, terminal
from .syntax import Builder, Sentence

MARGIN = 2.0
"""Parses that cost this much more than the best are dropped."""
_BEAM = 9.0
_WIDTH = 60
_PATHS = 4

_Stack = tuple[int, ...]
_Step = tuple[str, int | None]
"""A role and the position of the word that plays it; None for a role that is not spoken."""


class Parse(NamedTuple):
    cost: float
    steps: tuple[_Step, ...]


@cache
def _parser() -> Lark:
    return lalr(Path(__file__).with_name("english.lark"), start="sentence", lexer="basic", transformer=Builder())


@cache
def _table() -> Any:
    return _parser().parse_interactive("").parser_state.parse_conf


@lru_cache(maxsize=200_000)
def _after(stack: _Stack, name: str) -> _Stack | None:
    """The parser's stack after one more terminal, or None if it cannot come next."""
    table = _table()
    while found := table.states[stack[-1]].get(name):
        action, target = found
        if action is Shift:
            return (*stack, target)
        stack = stack[: len(stack) - len(target.expansion)]
        stack = (*stack, table.states[stack[-1]][target.origin.name][1])
        if name == "$END" and stack[-1] == table.end_state:
            return stack
    return None


@cache
def _ways_to(role: str) -> list[tuple[tuple[str, ...], float]]:
    """The role alone, and after each run of unspoken roles that may lead to it."""
    found = [((role,), 0.0)]
    for unspoken, followers in UNSPOKEN.items():
        if role in followers:
            found += [((*way, role), cost + followers[role]) for way, cost in _ways_to(unspoken)]
    return found


@lru_cache(maxsize=200_000)
def _moves(stack: _Stack, last: str, roles: Roles) -> list[tuple[_Stack, str, float, tuple[str, ...]]]:
    found = []
    for role, role_cost in roles:
        if role == SKIP:
            found.append((stack, last, role_cost, ()))
            continue
        for way, cost in _ways_to(role):
            reached, previous = stack, last
            for each in way:
                reached = reached and _after(reached, terminal(each))
                cost, previous = cost + PAIRS.get((previous, each), 0), each
            if reached:
                found.append((reached, role, cost + role_cost, way))
    return found


@lru_cache(maxsize=20_000)
def parses(sentence: tuple[Roles, ...]) -> list[Parse] | int:
    """The best parses, cheapest first; or, if there is none, the position of the word that cannot be fitted in."""
    paths: dict[tuple[_Stack, str], list[tuple[float, Any]]] = {((_table().start_state,), ""): [(0.0, None)]}
    for position, roles in enumerate(sentence):
        grown: dict[tuple[_Stack, str], list[tuple[float, Any]]] = {}
        for (stack, last), histories in paths.items():
            for reached, role, cost, way in _moves(stack, last, roles):
                extended = [(so_far + cost, (history, way, position)) for so_far, history in histories]
                grown.setdefault((reached, role), []).extend(extended)
        if not grown:
            return position
        ranked = sorted(((_best(found), state) for state, found in grown.items()), key=lambda pair: pair[0][0][0])
        paths = {state: found for found, state in ranked[:_WIDTH] if found[0][0] <= ranked[0][0][0][0] + _BEAM}
    complete = [path for (stack, _), found in paths.items() if _after(stack, "$END") for path in found]
    if not complete:
        return len(sentence)
    return [Parse(cost, tuple(_steps(history))[::-1]) for cost, history in _best(complete, 2 * _PATHS)]


def _best(paths: list[tuple[float, Any]], count: int = _PATHS) -> list[tuple[float, Any]]:
    paths.sort(key=lambda path: path[0])
    return [path for path in paths[:count] if path[0] <= paths[0][0] + MARGIN]


def _steps(history: Any) -> Iterator[_Step]:
    while history:
        history, way, position = history
        yield from ((role, None if back else position) for back, role in enumerate(reversed(way)))


def tree(parse: Parse, words: list[Word]) -> Sentence:
    state = _parser().parse_interactive("").parser_state
    for role, position in parse.steps:
        token = Token(terminal(role), "")
        token.value = None if position is None else words[position]
        state.feed_token(token)
    return state.feed_token(Token("$END", ""), True)
