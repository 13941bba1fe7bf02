"""The way to z3: the ground program of a search, with linear arithmetic beside it.

clingo grounds, and z3 solves. A search's program has no cycles, so its answer sets are the models of its completion.
Terms are SMT-LIB text, made of numbers and generated names alone.
"""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import clingo

from ..deadline import OutOfTime, seconds_left
from ..logic.ranges import ABOVE, BELOW, LOWEST, Range
from ..logic.units import Number, exact

_TRYING_SECONDS = 1.0
"""For a question whose answer only makes an example read better."""
_PATIENCE_SECONDS = 1.0
"""After many questions z3 can lose its way on one that a new solver, which simplifies first, answers at once."""


def numeral(value: Number) -> str:
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


def truth(literal: int) -> str:
    return f"a{literal}" if literal > 0 else f"(not a{-literal})"


def all_of(formulas: Iterable[str]) -> str:
    return f"(and true {' '.join(formulas)})"


def any_of(formulas: Iterable[str]) -> str:
    return f"(or false {' '.join(formulas)})"


def within(low: str | None, high: str | None, allowed: Range) -> str:
    """That everything from `low` to `high` is allowed. None stands for no end."""
    stretches = []
    for start, stop in zip(allowed.cuts[::2], (*allowed.cuts[1::2], None), strict=False):
        if (start == LOWEST or low) and (stop is None or high):
            above = [] if start == LOWEST else [f"({'>=' if start[1] == BELOW else '>'} {low} {numeral(start[0])})"]
            below = [] if stop is None else [f"({'<' if stop[1] == BELOW else '<='} {high} {numeral(stop[0])})"]
            stretches.append(all_of([*above, *below]))
    return any_of(stretches)


def _total(weighted: Iterable[tuple[int, int]]) -> str:
    return f"(+ 0 0 {' '.join(f'(ite {truth(literal)} {weight} 0)' for literal, weight in weighted)})"


class Smt(clingo.Observer):
    def __init__(self) -> None:
        self.is_needed = False
        """Whether any atom stands for arithmetic. Until one does, clingo can solve the program itself."""
        self._bodies: dict[int, list[tuple[bool, str]]] = defaultdict(list)
        self._mentioned: set[int] = set()
        self._declared: set[int] = set()
        self._declarations: list[str] = []
        self._assertions: list[str] = []
        self._names: dict[str, str] = {}
        self._costs: dict[int, list[tuple[int, int]]] = defaultdict(list)
        self._solver: Any = None
        self._model: Any = None
        self._is_lost = False

    def rule(self, choice: bool, head: Sequence[int], body: Sequence[int]) -> None:
        self._mentioned.update(map(abs, (*head, *body)))
        self._define(choice, head, all_of(map(truth, body)))

    def weight_rule(self, choice: bool, head: Sequence[int], lower_bound: int, body: Sequence[tuple[int, int]]) -> None:
        self._mentioned.update(head, (abs(literal) for literal, _ in body))
        weights, literals = " ".join(str(each[1]) for each in body), " ".join(truth(each[0]) for each in body)
        self._define(choice, head, f"((_ pbge {lower_bound} {weights}) {literals})")

    def minimize(self, priority: int, literals: Sequence[tuple[int, int]]) -> None:
        self._mentioned.update(abs(literal) for literal, _ in literals)
        self._costs[priority] += literals

    def unknown(self, whole: bool = False) -> str:
        """A new number."""
        name = self._names[f"new {len(self._names)}"] = f"n{len(self._names)}"
        self._declarations.append(f"(declare-const {name} Real)")
        if whole:
            self._assertions.append(f"(is_int {name})")
        self.is_needed = True
        return name

    def named(self, term: str, sort: str = "Real") -> str:
        """A short name for a term, the same for equal terms."""
        if term not in self._names:
            name = self._names[term] = f"n{len(self._names)}"
            self._declarations.append(f"(declare-const {name} {sort})")
            self._assertions.append(f"(= {name} {term})")
        return self._names[term]

    def require(self, formula: str) -> None:
        self.is_needed = True
        self._assertions.append(formula)

    def is_possible(self, formulas: Iterable[str]) -> bool:
        """If so, `is_true` and `number` then read a model."""
        found = self._check(formulas, seconds_left())
        if found is None:
            raise OutOfTime
        return found

    def is_easily_possible(self, formulas: Iterable[str]) -> bool:
        return bool(self._check(formulas, min(seconds_left(), _TRYING_SECONDS)))

    def cheapest(self, formulas: list[str]) -> list[str]:
        """From a model of the formulas to the cheapest that is easily found. Gives the formulas that keep it so."""
        for _, weighted in sorted(self._costs.items(), reverse=True):
            while (
                cost := sum(weight for literal, weight in weighted if self.is_true(literal))
            ) and self.is_easily_possible([*formulas, f"(< {_total(weighted)} {cost})"]):
                pass
            formulas = [*formulas, f"(<= {_total(weighted)} {cost})"]
        return formulas

    def is_true(self, literal: int) -> bool:
        import z3

        return z3.is_true(self._model.eval(z3.Bool(f"a{abs(literal)}", self._solver.ctx), True)) == (literal > 0)

    def number(self, name: str) -> Number:
        import z3

        found = self._model.eval(z3.Real(name, self._solver.ctx), True)
        return exact(Fraction((found.approx(6) if z3.is_algebraic_value(found) else found).as_fraction()))

    def stretch(self, name: str, value: Number, failing: Sequence[str]) -> Range | None:
        """The widest stretch around a value of the number in which the formulas cannot all hold, if z3 can tell."""
        import z3

        cuts = []
        for side, relation in ((-1, "<"), (1, ">")):
            assumed = self._assumed([*failing, f"({relation} {name} {numeral(value)})"])
            optimizer: Any = z3.Optimize(ctx=self._solver.ctx)
            optimizer.set(timeout=_milliseconds(min(seconds_left(), _TRYING_SECONDS)))
            optimizer.add(*self._solver.assertions(), *assumed)
            nearest = optimizer.minimize(side * z3.Real(name, self._solver.ctx))
            if (outcome := optimizer.check()) == z3.unknown:
                return None
            if outcome == z3.sat:
                _, end, beyond = (Fraction(each.as_string()) for each in nearest.lower_values())
                cuts.append((exact(side * end), ABOVE if (side > 0) == bool(beyond) else BELOW))
            elif side < 0:
                cuts.append(LOWEST)
        found = Range(tuple(cuts))
        is_safe = found.has(value) and self._check([*failing, within(name, name, found)], _TRYING_SECONDS) is False
        return found if is_safe else None

    def _define(self, choice: bool, head: Sequence[int], body: str) -> None:
        for atom in head:
            self._bodies[atom].append((choice, body))
        if not head and not choice:
            self._assertions.append(f"(not {body})")

    def _assumed(self, formulas: Iterable[str]) -> list[Any]:
        """Hand z3 all that is new, and give a name for each formula."""
        import z3

        names = [self.named(each, "Bool") for each in formulas]
        self._solver = z3.Solver(ctx=z3.Context()) if self._solver is None else self._solver
        for atom in sorted(self._mentioned - self._declared):
            bodies = self._bodies.pop(atom, ())
            self._declarations.append(f"(declare-const a{atom} Bool)")
            self._assertions.append(f"(=> a{atom} {any_of(body for _, body in bodies)})")
            self._assertions.append(f"(=> {any_of(body for choice, body in bodies if not choice)} a{atom})")
        assert not self._bodies, "An atom was defined twice."
        self._declared |= self._mentioned
        self._solver.from_string("".join([*self._declarations, *(f"(assert {each})" for each in self._assertions)]))
        self._mentioned, self._declarations, self._assertions = set(), [], []
        return [z3.Bool(name, self._solver.ctx) for name in names]

    def _check(self, formulas: Iterable[str], seconds: float) -> bool | None:
        import z3

        assumed, solver = self._assumed(formulas), self._solver
        is_patient = seconds > _PATIENCE_SECONDS
        outcome, end = z3.unknown, time.monotonic() + seconds
        if not (self._is_lost and is_patient):
            solver.set(timeout=_milliseconds(min(seconds, _PATIENCE_SECONDS)))
            outcome = solver.check(*assumed)
        if outcome == z3.unknown and is_patient and "keyboard" not in solver.reason_unknown():
            self._is_lost, solver = True, z3.Solver(ctx=solver.ctx)
            solver.set(timeout=_milliseconds(end - time.monotonic()))
            solver.add(*self._solver.assertions(), *assumed)
            outcome = solver.check()
        if outcome == z3.sat:
            self._model = solver.model()
        elif outcome == z3.unknown and "keyboard" in solver.reason_unknown():
            raise KeyboardInterrupt
        return None if outcome == z3.unknown else outcome == z3.sat


def _milliseconds(seconds: float) -> int:
    return int(max(1, min(1000 * seconds, 2**31)))
