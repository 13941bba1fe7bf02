"""Terms for the grounder, whose integers have 32 bits: each name or number is an index, and no text reaches it."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

import clingo

from ..logic.rules import Compound, Term, Variable

_CHUNK = 2000


class SymbolTable:
    """A function or a predicate of index 7 is written p7_(…), which a few replacements turn into JSON."""

    def __init__(self, known: "SymbolTable | None" = None) -> None:
        self.things: list[Any] = known.things.copy() if known else []
        self._indexes: dict[Any, int] = known._indexes.copy() if known else {}
        self._is_flat: bool = known._is_flat if known else True

    def index(self, thing: Any) -> int:
        if (found := self._indexes.get(thing)) is None:
            found = self._indexes[thing] = len(self.things)
            self.things.append(thing)
        return found

    def applied(self, name: Any, arguments: Sequence[Term], variables: Mapping[Variable, str] = {}) -> str:
        return f"p{self.index(name)}_({','.join([self.written(each, variables) for each in arguments]) or 0})"

    def written(self, term: Term, variables: Mapping[Variable, str] = {}) -> str:
        if type(term) is Variable and term in variables:
            return variables[term]
        if type(term) is Compound and term.arguments:
            self._is_flat = False
            return self.applied(term.functor, term.arguments, variables)
        return str(self.index(term))

    def term(self, symbol: clingo.Symbol) -> Term:
        return self.things[symbol.number] if self._is_flat else self._read(_as_lists(str(symbol))[0])

    def atoms(self, symbols: Sequence[clingo.Symbol]) -> Iterator[tuple[Any, Iterable[tuple[Term, ...]]]]:
        """Runs of atoms with one predicate. One without arguments has the first thing as its only one."""
        rest = iter(symbols)
        while chunk := list(islice(rest, _CHUNK)):
            # One call into clingo writes a whole tuple, but clingo never frees one, so a few atoms go one by one.
            text = str(clingo.Tuple_(chunk))[1:-1] if len(chunk) == _CHUNK else ",".join(map(str, chunk))
            read = self.things.__getitem__ if self._is_flat else self._read
            for name, rows in groupby(_as_lists(text), itemgetter(0)):
                _, *columns = zip(*rows, strict=True)
                yield self.things[name], zip(*[map(read, column) for column in columns], strict=True)

    def _read(self, value: int | list[Any]) -> Term:
        if isinstance(value, int):
            return self.things[value]
        return Compound(self.things[value[0]], tuple(map(self._read, value[1:])))


def _as_lists(text: str) -> list[Any]:
    return json.loads(f"[{text.replace('p', '[').replace('_(', ',').replace(')', ']')}]")
