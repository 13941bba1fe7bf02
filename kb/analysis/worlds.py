"""One solver that ranges over all situations, with versions of a policy as its worlds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from itertools import islice, product
from math import inf
from typing import NamedTuple

from ..deadline import check_time
from ..engine.ground_program import FALSE, TRUE
from ..errors import Contradiction
from ..logic.expressions import VALUE
from ..logic.predicates import timed_event
from ..logic.ranges import Range
from ..logic.rules import Literal, Term, measure
from ..logic.units import BOUNDS, CLOCK, DATE, MINUTES_A_DAY, MOMENT, is_calendar
from ..support.collector import collection_paused
from .appraisal import Appraisal, Appraised, Stated
from .circuit import Copy, Values
from .settled import SearchedProgram
from .situations import LIKELY_DAYS, Option, amount
from .smt import numeral, truth, within
from .solvers import Solvers
from .spans import Span
from .terrain import Reach, Terrain
from .universe import Universe

SECONDS = 60.0
_ATTEMPTS = 5
"""Situations to put to the engine before giving up on an example."""
_DAYS = 1, date.max.toordinal() + 1
_ENDS = {**BOUNDS, DATE: _DAYS, MOMENT: (_DAYS[0] * MINUTES_A_DAY, _DAYS[1] * MINUTES_A_DAY)}


Witness = dict[Literal | Term, Option]
"""The value of each variable that is known."""


def with_events(facts: Sequence[Literal]) -> list[Literal]:
    """Who arrives at noon arrives."""
    events = (timed_event(fact.arguments[0]) for fact in facts if fact.test)
    return list(dict.fromkeys([*filter(None, events), *facts]))


def _wishes(name: str, unit: str) -> Iterator[list[str]]:
    """What makes a number read naturally. Of each list, the first that can be had will do."""
    if unit in (DATE, MOMENT):
        first, last = (numeral(each * (MINUTES_A_DAY if unit == MOMENT else 1)) for each in LIKELY_DAYS)
        yield [f"(<= {first} {name} {last})"]
    elif unit == CLOCK or not is_calendar(unit):
        yield [f"(> {name} 0.0)", f"(>= {name} 0.0)"]
        yield [f"(is_int (* {each}.0 {name}))" for each in (1, 100, 10**6)]


class Variation(NamedTuple):
    """A world, or a copy of it with other facts."""

    values: Values
    appraisal: Appraisal


class VersionWorld:
    def __init__(self, search: "Search", place: int, switches: Sequence[Literal] = ()) -> None:
        """`switches` are facts that no situation states, but that `varied` can."""
        version, instance = search.universe.versions[place], search.instances[place]
        self.search, self.instance, self._given = search, instance, version.given
        self.program = SearchedProgram(instance, version.policy.priorities, searching=bool(switches))
        given = set(instance.facts(version.given))
        facts = self.program.atoms("fact")
        inputs = {
            facts[number]: TRUE if number in given else search.fact(literal)
            for literal, number in instance.numbers.items()
        }
        compared = [
            atom
            for number, atom in enumerate(instance.atoms, 1)
            if search.quantities.is_involved(atom) and given.isdisjoint((number, -number))
        ]
        kept = {facts[instance.numbers[each]] for each in (*switches, *compared, *(-each for each in compared))}
        inputs = {atom: value for atom, value in inputs.items() if value != FALSE or atom in kept}
        wanted = [
            atom for name in ("holds", "possible", "accepted", "applies") for atom in self.program.atoms(name).values()
        ]
        self.copy = Copy(
            search.circuit,
            self.program.slice([*wanted, *([self.program.clash] if self.program.clash != FALSE else [])], inputs),
            inputs,
        )
        source = search.universe.sources[place]
        self._appraised = Appraised.of(instance.conclusions, source.rules)
        self._levels: dict[int, list[Literal]] = defaultdict(list)
        for atom in compared:
            computed = (each for each in atom.quantities if (VALUE, each) in self._appraised.heads)
            levels = map(source.valuation.levels.of, computed) if source.valuation else ()
            self._levels[max(levels, default=0)].append(atom)
        values, self.appraisal = self._with_values(self.copy.values, search.stated, self._appraised)
        self.copy.values = dict(values)
        search.forbid(self.copy.value(self.program.clash))

    def atom(self, predicate: str, literal: Literal) -> int:
        return self.program.atoms(predicate).get(self.instance.numbers.get(literal, 0), FALSE)

    def value(self, predicate: str, literal: Literal, values: Values | None = None) -> int:
        """Of `holds`, `possible` or `fact`."""
        if literal not in self.instance.numbers:
            return TRUE if self._given.decides(literal) else self.search.fact(literal)
        if predicate == "fact":
            return (self.copy.values if values is None else values).get(self.atom(predicate, literal), FALSE)
        return self.copy.value(self.atom(predicate, literal), values)

    def varied(
        self,
        facts: Mapping[Literal, int],
        literals: Iterable[Literal],
        stated: Mapping[Term, Stated] = {},
        without: str | None = None,
    ) -> Variation:
        """With other facts, other `stated` amounts, or `without` a rule. It may be worked out only for `literals`."""
        wanted = [self.atom(predicate, each) for each in literals for predicate in ("holds", "possible")]
        if len(facts) > 1:
            wanted.append(self.program.clash)
        values = self.copy.varied(self._inputs(facts), None if self.search.quantities.involved else wanted)
        giving = [rule for rule in self._appraised.giving if rule.name != without]
        return self._with_values(values, {**self.search.stated, **stated}, self._appraised._replace(giving=giving))

    def _inputs(self, facts: Mapping[Literal, int]) -> dict[int, int]:
        return {self.atom("fact", each): value for each, value in facts.items() if each in self.instance.numbers}

    def _with_values(self, values: Values, stated: Mapping[Term, Stated], version: Appraised) -> Variation:
        """Level by level, as the engine goes: work out the values, and hand back the comparisons as facts."""
        pinned = self.search.space.pinned
        given: dict[Term, Stated] = {q: {each[0]: TRUE} for q, each in self._given.known.items() if q not in pinned}
        appraisal = Appraisal(
            self.search.calculator, version, {**stated, **given}, lambda name, each: self.value(name, each, values)
        )
        for _, atoms in sorted(self._levels.items()):
            facts = {literal: value for atom in atoms for literal, value in appraisal.verdicts(atom).items()}
            values = self.copy.varied(self._inputs(facts), None, values)
        return Variation(values, appraisal)


class Search(Solvers):
    @collection_paused()
    def __init__(
        self,
        universe: Universe,
        roots: Iterable[Literal] | None = None,
        switches: Sequence[Literal] = (),
        asked: Sequence[Term] = (),
        computing: bool = True,
    ) -> None:
        """The arguments are those of its `Terrain`."""
        self.terrain = terrain = Terrain(universe, roots, switches, asked, computing)
        self.universe, self.instances, self.space = universe, terrain.instances, terrain.space
        self.quantities = quantities = terrain.quantities
        self.variables = list(self.space.variables)
        self._exact = terrain.is_exact
        self._misled = False
        """Whether the engine disagreed with an example although the search seemed exact."""
        self._numbers: dict[Literal, int] = {}
        super().__init__(has_arithmetic=bool(quantities.involved))
        now = {*universe.present, *universe.pinned}
        self.present: Witness = {
            variable: option
            for variable, options in self.space.variables.items()
            for option in options
            if option.fact in now and not option.is_free
        }
        """The situation that the search starts from."""
        self._ground_situations()
        self.stated = {
            quantity: self.amounts(quantity, [self.picks[v, o] for o in range(len(self.space.variables[quantity]))])
            for v, quantity in enumerate(self.variables)
            if not isinstance(quantity, Literal) and quantity in quantities.involved
        }
        self._unknowns = {
            quantity: each for quantity, known in self.stated.items() for each in known if isinstance(each, Span)
        }
        self.worlds = [VersionWorld(self, place, switches) for place in range(len(self.instances))]
        for world, quantity in product(self.worlds, asked):  # Only a value that is worked out can bear on the scope.
            world.appraisal.value(quantity)

    def scope(self) -> Reach:
        """How far the search has gone. An example that the engine does not bear out makes it inexact."""
        doubts = self.calculator.doubts
        if self._exact and doubts - {FALSE}:
            self._exact = not self.is_possible([self.circuit.gate([each] for each in doubts)])
        doubts.clear()
        return self.terrain.scope()._replace(exact=self._exact)

    def is_exact_for(self, roots: Sequence[Literal]) -> bool:
        """Whether whatever makes this search inexact has no bearing on these literals."""
        return not self._misled and Search(self.universe, roots).scope().exact

    def amounts(self, quantity: Term, picks: Sequence[int]) -> Stated:
        """What is stated of a quantity, given an atom for each of its options."""
        found: Stated = {}
        for option, pick in zip(self.space.variables[quantity], picks, strict=True):
            unit = option.fact.range.unit
            if not option.is_free:
                found[option.fact.range] = self.circuit.gate([[pick], [found.get(option.fact.range, FALSE)]])
                continue
            name = self._smt.unknown(whole=is_calendar(unit) and unit != CLOCK)
            if is_calendar(unit):
                self._smt.require(within(name, name, Range.span(_ENDS[unit][0], _ENDS[unit][1], "")))
            if quantity in self.space.pinned and (allowed := self.space.pinned[quantity].range.to(unit)):
                self._smt.require(within(name, name, allowed))
            found[Span(name, name, unit)] = pick
        return found

    def number(self, literal: Literal) -> int:
        """What the search programs call a literal."""
        found = self._numbers.setdefault(literal.atom, len(self._numbers) + 1)
        return found if literal.positive else -found

    def fact(self, literal: Literal) -> int:
        return self._facts.get(self.number(literal), FALSE) if literal.atom in self._numbers else FALSE

    def show(self, predicate: str, world: int, literals: Iterable[Literal]) -> None:
        self.export(
            [(predicate, (world, self.number(each)), self.worlds[world].value(predicate, each)) for each in literals]
        )

    def witness(self, key: str, is_borne_out: Callable[[Witness], bool]) -> Witness | None:
        """A smallest situation in which can(key) is true. If there is none, `scope` says whether that is proved."""
        failed: list[int] = []
        while len(failed) < _ATTEMPTS and (found := self._smallest(key, self._literals(failed))) is not None:
            with suppress(Contradiction):
                if is_borne_out(found):
                    return found
            self._misled = self.scope().exact or self._misled
            self._exact = False
            failed.append(-self.circuit.gate([[self.chosen(each, found.get(each)) for each in self.variables]]))
        return None

    def example(self, key: str, about: Sequence[Literal], shows: Callable[..., object]) -> list[Literal] | None:
        """The facts of a witness that the engine bears out: `shows` gets its debate for each version."""
        found = []

        def is_borne_out(witness: Witness) -> bool:
            facts, universe = self.facts_of(witness), self.universe
            tried = [universe.situation(facts, about), universe.situation(facts, [*about, *universe.examples])]
            found[:] = islice((each for each in dict.fromkeys(map(tuple, tried)) if shows(*universe.replayed(each))), 1)
            return bool(found)

        return None if self.witness(key, is_borne_out) is None else list(found[0])

    def chosen(self, variable: Literal | Term, option: Option | None) -> int:
        """The circuit's value that is true where the variable has that value, or is unknown."""
        v, options = self.variables.index(variable), self.space.variables[variable]
        if option is None:
            return -self.circuit.gate([self.picks[v, o]] for o in range(len(options)))
        return self.among(variable, option.fact.range) if option.is_free else self.picks[v, options.index(option)]

    def among(self, variable: Literal | Term, allowed: Range) -> int:
        """The same, where z3 chooses one of the allowed numbers."""
        number = self._unknowns[variable]  # pyright: ignore[reportArgumentType]
        return self.circuit.gate(
            [[self.picks[self.variables.index(variable), 0], self.calculator.inside(number, allowed)]]
        )

    def stretch(self, key: str, fact: Literal, values: Sequence[int]) -> Range | None:
        """The numbers around the fact's own for which can(key) is true wherever the values are."""
        quantity, known = fact.arguments[0], fact.range
        failing = [-self._can(key), self.picks[self.variables.index(quantity), 0], *self._literals(values)]
        found = self._smt.stretch(str(self._unknowns[quantity].low), known.cuts[0][0], list(map(truth, failing)))
        if found and is_calendar(known.unit) and known.point is None:
            days = tuple((day + side, 0) if day > -inf else (day, side) for day, side in found.cuts)
            return Range(days, known.unit).intersection(Range.everything(known.unit))
        return found and found._replace(unit=known.unit).intersection(Range.everything(known.unit))

    def _smallest(self, key: str, assuming: Sequence[int]) -> Witness | None:
        if not (literal := self._can(key)):
            return None
        if self._smt.is_needed:
            true = self._plainest([literal, *assuming])
        else:
            true = self._answer([literal, *assuming], list(self.picks.values()), "optimal")
        if true is None:
            return None
        found = {
            self.variables[v]: self.space.variables[self.variables[v]][o]
            for (v, o), atom in self.picks.items()
            if atom in true
        }
        for quantity, (name, _, unit) in self._unknowns.items():
            if quantity in found and found[quantity].is_free:
                found[quantity] = Option(measure(quantity, amount(self._smt.number(str(name)), unit)), is_free=True)
        return found

    def _plainest(self, assumptions: Sequence[int]) -> set[int] | None:
        """The picks of a smallest situation, with numbers that a person would write."""
        smt, formulas = self._smt, list(map(truth, assumptions))
        if not smt.is_possible(formulas):
            return None
        positive = [f"(> {each.low} 0.0)" for each in self._unknowns.values() if not is_calendar(each.unit)]
        if smt.is_easily_possible([*formulas, *positive]):
            formulas += positive
        formulas = smt.cheapest(formulas)
        true = {atom for atom in self.picks.values() if smt.is_true(atom)}
        formulas += [truth(atom if atom in true else -atom) for atom in self.picks.values()]
        for quantity, (name, _, unit) in self._unknowns.items():
            if self.picks[self.variables.index(quantity), 0] in true:
                for choices in _wishes(str(name), unit):
                    formulas += islice((each for each in choices if smt.is_easily_possible([*formulas, each])), 1)
        return true

    def _ground_situations(self) -> None:
        space, place = self.space, {variable: index for index, variable in enumerate(self.variables)}
        lines = [f"excludes({place[a]},{i},{place[b]},{j})." for a, i, b, j in space.excluded()]
        lines += [f"pinned({place[quantity]})." for quantity in space.pinned]
        for v, (variable, options) in enumerate(space.variables.items()):
            check_time()
            if variable in self.present:
                lines.append(f"present({v},{options.index(self.present[variable])}).")
            lines += [f"option({v},{o})." for o in range(len(options))]
            for first, last, literal in space.stretches(variable):
                values = first if first == last else f"{first},{last}"
                lines.append(f"settles({v},{values},{self.number(literal)}).")
        for atom in space.differences:
            left, right = (place[quantity] for quantity in atom.quantities)
            check_time()
            lines += [
                f"jointly({left},{i},{right},{j},{self.number(atom if truth else -atom)})."
                for i, j, truth in space.compared(atom)
            ]
        self._solver.add("".join(lines))
        self._solver.ground()
        atoms = self._solver.symbolic_atoms
        self._facts = {each.symbol.arguments[0].number: each.literal for each in atoms.by_signature("fact", 1)}
        self.picks = {
            (each.symbol.arguments[0].number, each.symbol.arguments[1].number): each.literal
            for each in atoms.by_signature("pick", 2)
        }

    def facts_of(self, witness: Witness) -> list[Literal]:
        return with_events([option.fact for option in witness.values() if option.fact not in self.universe.pinned])
