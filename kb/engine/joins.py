"""Rules that relate several things, instantiated by clingo's grounder.

The grounder calls back for whatever takes exact arithmetic or a user's function. It cannot be interrupted, so each
join is first made for a sample of its matches, which calls back too. That is where the limits are kept.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import repeat
from typing import Any, NamedTuple

import clingo

from ..deadline import OutOfTime, check_time
from ..errors import AdviseeError, LimitExceeded
from ..logic.expressions import INTERNAL
from ..logic.matching import Binding, Signature, replaced, signature, substituted
from ..logic.rules import ARITHMETIC, Compound, Conjunction, Guard, Literal, Rule, Term, Variable, subterms, variables
from ..solver import control
from .safety import Join, join_of, reached
from .symbol_table import SymbolTable

MAX_MATCHES = 1_000_000
"""Matches of a rule's conditions, beyond `MATCHES_PER_FACT` for each fact."""
MATCHES_PER_FACT = 100
MAX_COMPUTING_ROUNDS = 10_000
MAX_TERM_SIZE = 50
_SAMPLE = 251
"""One match in this many is counted. It is prime, so that related indexes are sampled evenly."""


class Needed(NamedTuple):
    """A rule, with the conditions without which it plays no part."""

    rule: Rule
    conditions: Conjunction


class Reached(NamedTuple):
    instances: list[Rule]
    literals: list[Literal]


class _Match(NamedTuple):
    """The predicate for the matches of a rule, or of one of its exceptions."""

    rule: int
    exception: int | None = None


class _Call(NamedTuple):
    rule: Rule
    work: Guard | Term
    inputs: list[Variable]


class Joins:
    def __init__(self, listed: Sequence[Needed], others: Sequence[Needed], shown: Collection[Signature]) -> None:
        """It finds the instances of the `listed` rules and the literals that are `shown`. `others` lead to those."""
        self._rules, self._table, self._calls = [each.rule for each in listed], SymbolTable(), list[_Call]()
        self._bound: dict[_Match, list[Variable]] = {}
        self._read: set[Signature] = set()
        self._lines = ["#show."]
        for place, each in enumerate([*listed, *others]):
            self._add(*each, _Match(place) if place < len(listed) else None)
        for name, size in (*((each, each[1]) for each in shown), *((m, len(own)) for m, own in self._bound.items())):
            self._lines.append(f"#show p{self._table.index(name)}_/{size or 1}.")
        self._program = "\n".join(self._lines)

    def run(self, facts: Collection[Literal]) -> Reached:
        table, solver = SymbolTable(self._table), control()
        stated = (each for each in reached(facts) if signature(each) in self._read)
        solver.add(self._program + "".join([f"{table.applied(signature(each), each.arguments)}." for each in stated]))
        callbacks = _Callbacks(table, self._calls, MAX_MATCHES + MATCHES_PER_FACT * len(facts))
        try:
            solver.ground(context=callbacks)
        except Exception:  # clingo raises a copy of what a callback raised, without its details.
            if callbacks.error is None:
                raise
            raise callbacks.error from callbacks.error.__cause__
        with solver.solve(yield_=True) as handle:
            symbols = next(iter(handle)).symbols(shown=True)
        del handle, solver
        matches: dict[_Match, list[tuple[Term, ...]]] = defaultdict(list)
        literals: list[Literal] = []
        for name, rows in table.atoms(symbols):
            check_time()
            if type(name) is _Match:
                matches[name] += rows
            else:
                parts = zip(repeat(name[0]), rows if name[1] else [()], repeat(name[2]), repeat(None))
                literals += map(tuple.__new__, repeat(Literal), parts)  # pyright: ignore[reportAssignmentType]
        if sum(map(len, matches.values())) > callbacks.most:
            raise too_many()
        return Reached(
            [rule for place in range(len(self._rules)) for rule in self._instances(place, matches)], literals
        )

    def _instances(self, place: int, matches: Mapping[_Match, list[tuple[Term, ...]]]) -> Iterable[Rule]:
        rule, bound = self._rules[place], self._bound[_Match(place)]
        unless: dict[tuple[Term, ...], list[Conjunction]] = defaultdict(list)
        for index, exception in enumerate(rule.exceptions):
            for row in matches.get(_Match(place, index), ()):
                binding: Binding = dict(zip(self._bound[_Match(place, index)], row, strict=False))
                unless[row[: len(bound)]].append(tuple([substituted(each, binding) for each in exception]))
        found = {}
        for row in matches.get(_Match(place), ()):
            check_time()
            binding = dict(zip(bound, row, strict=False))
            body, head = tuple([substituted(each, binding) for each in rule.body]), substituted(rule.head, binding)
            found[Rule(rule.name, body, head, rule.rank, tuple(unless.get(row[: len(bound)], ())), (), rule.force)] = (
                None
            )
        return found

    def _add(self, rule: Rule, conditions: Conjunction, match: _Match | None) -> None:
        (node, *nodes), guards = reached([rule.head]), list(rule.guards)
        if rule.head.predicate not in INTERNAL:  # What a head builds is made by a callback, which sees it grow.
            built = [term for each in (node, *nodes) for term in each.arguments if type(term) is Compound]
            names: Binding = {term: Variable(f"#built {place}") for place, term in enumerate(built) if _is_made(term)}
            guards += [Guard("=", (variable, term)) for term, variable in names.items()]
            node, *nodes = (substituted(each, names) for each in (node, *nodes))
        join = join_of(conditions, guards)
        body, names_of = self._body(rule, join, []), _names(join)
        if match:
            body = [self._matching(match, join, body)]
        for each in (node, *nodes):
            self._lines.append(
                f"{self._table.applied(signature(each), each.arguments, names_of)} :- {', '.join(body)}."
            )
        if match:
            for index, exception in enumerate(rule.exceptions):
                own = join_of(exception, given=join.bound)
                self._matching(match._replace(exception=index), own, self._body(rule, own, body))

    def _matching(self, match: _Match, join: Join, body: list[str]) -> str:
        self._bound[match], atom = join.bound, self._table.applied(match, join.bound, _names(join))
        self._lines.append(f"{atom} :- {', '.join(body)}.")
        return atom

    def _body(self, rule: Rule, join: Join, start: list[str]) -> list[str]:
        names = _names(join)
        self._read.update(map(signature, join.patterns))
        body = [*start, *(self._table.applied(signature(each), each.arguments, names) for each in join.patterns)]
        matched = dict.fromkeys(variables(term for each in join.patterns for term in each.arguments))
        if matched and len(body) > 1:
            # The rule reads an atom that the sample might give, so the grounder makes the sample first.
            go, mixed = (
                f"go{len(self._lines)}",
                [f"{pow(6, 17 * i + 5, _SAMPLE)}*{names[v]}" for i, v in enumerate(matched)],
            )
            sampled = f"({'+'.join(mixed)})\\{_SAMPLE} = 0, @count({','.join(map(names.__getitem__, matched))}) = 0"
            if not (join.assignments or join.tests):
                self._lines += [f"{go} :- {', '.join(body)}, {sampled}.", f"{go}."]
                body.append(go)
        for target, source in (each.arguments for each in join.assignments):
            body.append(f"{self._table.written(target, names)} = {self._call(rule, source, [source], names)}")
        return [*body, *(f"{self._call(rule, each, each.arguments, names)} = 1" for each in join.tests)] or ["#true"]

    def _call(self, rule: Rule, work: Guard | Term, terms: Iterable[Term], names: Mapping[Variable, str]) -> str:
        self._calls.append(call := _Call(rule, work, list(dict.fromkeys(variables(terms)))))
        return f"@work({','.join([str(len(self._calls) - 1), *map(names.__getitem__, call.inputs)])})"


class _Callbacks:
    def __init__(self, table: SymbolTable, calls: Sequence[_Call], most: int) -> None:
        self._table, self._calls, self.most, self._matches = table, calls, most, 0
        self._rounds: dict[Term, int] = {}
        """For each value that was worked out, from how many others in a row."""
        self.error: BaseException | None = None

    def count(self, *_: clingo.Symbol) -> clingo.Symbol:
        return self._guarded(_SAMPLE, lambda: clingo.Number(1))

    def work(self, call: clingo.Symbol, *inputs: clingo.Symbol) -> clingo.Symbol | list[clingo.Symbol]:
        return self._guarded(1, lambda: self._worked(self._calls[call.number], list(map(self._table.term, inputs))))

    def _guarded(self, matches: int, work: Callable[[], Any]) -> Any:
        try:
            check_time()
            self._matches += matches
            if self._matches > self.most:
                raise too_many()
            return work()
        except (AdviseeError, OutOfTime) as error:
            self.error = error
            raise RuntimeError from error

    def _worked(self, call: _Call, inputs: list[Term]) -> clingo.Symbol | list[clingo.Symbol]:
        binding: Binding = dict(zip(call.inputs, inputs, strict=True))
        if type(call.work) is Guard:
            return clingo.Number(int(_passes(call.work, binding)))
        if _is_undefined(value := replaced(call.work, binding)):  # pyright: ignore[reportArgumentType]
            return []
        rounds = self._rounds.setdefault(value, 1 + max((self._rounds.get(each, 0) for each in inputs), default=0))
        if rounds > MAX_COMPUTING_ROUNDS or is_overgrown(value):
            raise endless(call.rule)
        written = self._table.written(value)
        return clingo.Number(int(written)) if written.isdigit() else clingo.parse_term(written)


def _names(join: Join) -> dict[Variable, str]:
    return {variable: f"V{place}" for place, variable in enumerate(join.bound)}


def _is_made(term: Compound) -> bool:
    return bool(variables([term])) or term.functor in ARITHMETIC


def _is_undefined(value: Term) -> bool:
    """Arithmetic that could not be done, on a name or with a division by zero. The rule then does not apply."""
    return type(value) is Compound and value.functor in ARITHMETIC


def _passes(guard: Guard, binding: Binding) -> bool:
    values = [replaced(term, binding) for term in guard.arguments]
    if any(map(_is_undefined, values)):
        return False
    if guard.function:
        try:
            return bool(guard.function(*values)) == guard.positive
        except AdviseeError:
            raise
        except Exception as error:
            cause = f"The function bound to ?{guard.name} failed on {values}: {error!r}."
            raise AdviseeError(cause, "Mend the function or the facts.") from error
    left, right = values
    if guard.name == "<":
        return (
            isinstance(left, int | Fraction) and isinstance(right, int | Fraction) and (left < right) == guard.positive
        )
    return (left == right) == guard.positive


def is_overgrown(term: Term) -> bool:
    return type(term) is Compound and sum(1 for _ in subterms([term])) > MAX_TERM_SIZE


def too_many() -> LimitExceeded:
    return LimitExceeded(
        f"The rules combine these facts in more than {MAX_MATCHES:,} ways.",
        "Look for a rule whose conditions share no variable, and link them.",
    )


def endless(rule: Rule) -> LimitExceeded:
    return LimitExceeded(
        f"Rule {rule.name} keeps making new values and may never stop.", "Give it a condition that bounds it."
    )
