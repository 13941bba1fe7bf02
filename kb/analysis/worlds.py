"""One solver that ranges over all situations, with versions of a policy as its worlds."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import clingo

from ..engine.ground_program import FALSE, TRUE
from ..engine.instance import Instance
from ..logic.rules import Literal, Rule, Term
from ..solver import control, encoding
from .circuit import Circuit, Copy, Values
from .settled import SearchedProgram
from .situations import Option, SituationSpace
from .universe import Grounding, Universe

SECONDS = 60.0


class OutOfTime(Exception):
    """Nothing was proved or refuted in the time allowed."""


class Reach(NamedTuple):
    """What "every situation" meant in a proof."""

    inputs: int
    individuals: int | None
    """How many unnamed individuals were tried, if the rules have variables."""
    exact: bool
    inputs_only: bool
    """Whether some condition was never stated as a fact, because rules conclude it."""


Witness = dict[Literal | Term, Option]
"""The value of each variable that is known."""


def keys(literal: Literal) -> Iterable[object]:
    """What a literal shares with every other that can bear on it directly."""
    return [literal.atom] if literal.test is None else literal.quantities


def cone(rules: Sequence[Rule], opponents: Mapping[Literal, Sequence[Literal]], roots: Iterable[Literal]) -> list[Rule]:
    """The rules that can bear on the roots."""
    concluding = defaultdict(list)
    for rule in rules:
        for key in keys(rule.head):
            concluding[key].append(rule)
    todo = list(dict.fromkeys(key for root in roots for key in keys(root)))
    seen = set(todo)
    for key in todo:
        for rule in concluding.get(key, ()):
            reached = {key for each in (*rule.literals(), *opponents.get(rule.head, ())) for key in keys(each)} - seen
            seen |= reached
            todo += reached
    return [rule for rule in rules if not seen.isdisjoint(keys(rule.head))]


class VersionWorld:
    def __init__(
        self, search: "Search", version: Grounding, instance: Instance, switches: Sequence[Literal] = ()
    ) -> None:
        """`switches` are facts that no situation states, but that `varied` can."""
        self.search, self.instance = search, instance
        self.program = SearchedProgram(instance, version.policy.priorities, searching=bool(switches))
        given = set(instance.facts(version.given))
        facts = self.program.atoms("fact")
        inputs = {
            facts[number]: TRUE if number in given else search.fact(literal)
            for literal, number in instance.numbers.items()
        }
        kept = {facts[instance.numbers[each]] for each in switches}
        inputs = {atom: value for atom, value in inputs.items() if value != FALSE or atom in kept}
        wanted = [
            atom for name in ("holds", "possible", "accepted", "applies") for atom in self.program.atoms(name).values()
        ]
        self.copy = Copy(
            search.circuit,
            self.program.slice([*wanted, *[self.program.clash] * (self.program.clash != FALSE)], inputs),
            inputs,
        )
        self._given = version.given
        search.forbid(self.copy.value(self.program.clash))

    def atom(self, predicate: str, literal: Literal) -> int:
        return self.program.atoms(predicate).get(self.instance.numbers.get(literal, 0), FALSE)

    def value(self, predicate: str, literal: Literal, values: Values | None = None) -> int:
        """Of `holds` or `possible`."""
        if literal not in self.instance.numbers:
            return TRUE if self._given.decides(literal) else self.search.fact(literal)
        return self.copy.value(self.atom(predicate, literal), values)

    def varied(self, facts: Mapping[Literal, int], literals: Iterable[Literal]) -> Values:
        inputs = {
            self.atom("fact", literal): value for literal, value in facts.items() if literal in self.instance.numbers
        }
        wanted = [self.atom(predicate, each) for each in literals for predicate in ("holds", "possible")]
        return self.copy.varied(inputs, [*wanted, self.program.clash] if len(facts) > 1 else wanted)


class Search:
    def __init__(
        self,
        universe: Universe,
        seconds: float = SECONDS,
        roots: Iterable[Literal] | None = None,
        switches: Sequence[Literal] = (),
    ) -> None:
        """With `roots`, only the rules that bear on those literals take part."""
        self.universe, self._deadline = universe, time.monotonic() + seconds
        self.check_time()
        roots = None if roots is None else list(roots)
        self.instances = [self._instance(version, roots) for version in universe.versions]
        used = {atom for instance in self.instances for atom in instance.atoms}.union(each.atom for each in roots or ())
        self.space = SituationSpace(
            (atom for atom in universe.inputs if atom in used and atom not in switches),
            universe.wording.implied,
            universe.present,
            universe.pinned,
        )
        self.variables = list(self.space.variables)
        self.scope = Reach(
            len({key for atom in universe.inputs for key in keys(atom)}),
            None if universe.individuals is None else len(universe.individuals),
            self.space.exact and universe.exact,
            any(atom in used and atom not in universe.inputs for atom in universe.derived),
        )
        self._numbers: dict[Literal, int] = {}
        self._exported: set[tuple[str, tuple[int, ...]]] = set()
        self._parts = 0
        self._solver = control("situations", options=["--opt-strategy=usc,oll,disjoint,succinct"])
        self._solver.enable_cleanup = False
        self.circuit = Circuit(self._solver, lambda literal: self._solve([literal]) is not None, self.check_time)
        now = {*universe.present, *universe.pinned}
        self.present: Witness = {
            variable: option
            for variable, options in self.space.variables.items()
            for option in options
            if option.fact in now
        }
        """The situation that the search starts from."""
        self._ground_situations()
        self.worlds = [
            VersionWorld(self, version, each, switches)
            for version, each in zip(universe.versions, self.instances, strict=True)
        ]

    def number(self, literal: Literal) -> int:
        """What the search programs call a literal."""
        found = self._numbers.setdefault(literal.atom, len(self._numbers) + 1)
        return found if literal.positive else -found

    def fact(self, literal: Literal) -> int:
        return self._facts.get(self.number(literal), FALSE) if literal.atom in self._numbers else FALSE

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise OutOfTime

    def forbid(self, value: int) -> None:
        if value != FALSE:
            with self._solver.backend() as backend:
                backend.add_rule([], [self.circuit.literal(value, backend)])

    def free_choice(self, count: int, required: bool) -> list[int]:
        """New atoms of which at most one is true, or exactly one."""
        with self._solver.backend() as backend:
            atoms = [backend.add_atom() for _ in range(count)]
            backend.add_rule(atoms, choice=True)
            backend.add_weight_rule([], 2, [(atom, 1) for atom in atoms])
            if required:
                backend.add_rule([], [-atom for atom in atoms])
        return atoms

    def export(self, atoms: Iterable[tuple[str, tuple[int, ...], int]]) -> None:
        """Name values for the search programs: a predicate, its arguments and the value."""
        new = {
            (name, arguments): value
            for name, arguments, value in atoms
            if value != FALSE and (name, arguments) not in self._exported
        }
        self._exported.update(new)
        # The grounder's indexes miss atoms that are named through the backend, so it declares them itself.
        self._add("".join(f"{{{name}({','.join(map(str, arguments))})}}." for name, arguments in new))
        named = [
            self._solver.symbolic_atoms[clingo.Function(name, [*map(clingo.Number, arguments)])]
            for name, arguments in new
        ]
        pairs = [(atom.literal, value) for atom, value in zip(named, new.values(), strict=True) if atom]
        with self._solver.backend() as backend:
            for atom, value in pairs:
                literal = self.circuit.literal(value, backend)
                backend.add_rule([], [atom, -literal])
                backend.add_rule([], [-atom, literal])

    def show(self, predicate: str, world: int, literals: Iterable[Literal]) -> None:
        self.export(
            [(predicate, (world, self.number(each)), self.worlds[world].value(predicate, each)) for each in literals]
        )

    def ground(self, program: str, facts: Iterable[str]) -> None:
        """Add one of the search programs. The atoms that it reads have to be exported first."""
        self._add(encoding(program) + "".join(facts))

    def reachable(self, keys: Iterable[str]) -> set[str]:
        """The K for which can(K) is true in some situation: the brave consequences."""
        literals = {key: literal for key in keys if (literal := self._can(key))}
        if not literals:
            return set()
        self._solver.replace_project(list(literals.values()))
        true = self._solve([], list(literals.values()), "brave") or ()
        return {key for key, literal in literals.items() if literal in true}

    def smallest(self, key: str, assuming: Sequence[int] = ()) -> Witness | None:
        """A smallest situation in which can(key) is true, or None once it is proved that there is none."""
        literal = self._can(key)
        true = self._solve([literal, *assuming], list(self.picks.values()), "optimal") if literal else None
        if true is None:
            return None
        return {
            self.variables[v]: self.space.variables[self.variables[v]][o]
            for (v, o), atom in self.picks.items()
            if atom in true
        }

    def is_certain(self, key: str, values: Sequence[int]) -> bool:
        """Whether the values can hold together, and can(key) is true wherever they do."""
        with self._solver.backend() as backend:
            assuming = [self.circuit.literal(value, backend) for value in values]
        literal = self._can(key)
        return bool(literal) and self._solve([-literal, *assuming]) is None and self._solve(assuming) is not None

    def _add(self, text: str) -> None:
        self._parts += 1
        self._solver.add(f"part{self._parts}", ["step"], text)
        self._solver.ground([(f"part{self._parts}", [clingo.Number(self._parts)])])

    def _can(self, key: str) -> int:
        atom = self._solver.symbolic_atoms[clingo.parse_term(f"can({key})")]
        return atom.literal if atom else 0

    def _solve(self, assumptions: Sequence[int], read: Sequence[int] = (), wanted: str = "any") -> set[int] | None:
        """Which of `read` are true in any answer, in an optimal one, or bravely; None if there is no answer."""
        self.check_time()
        settings: Any = self._solver.configuration.solve
        settings.opt_mode, settings.models = "opt" if wanted == "optimal" else "ignore", int(wanted == "any")
        settings.enum_mode, settings.project = ("brave", "project") if wanted == "brave" else ("auto", "no")
        with self._solver.solve(list(assumptions), async_=True) as handle:
            while not handle.wait(0.05):  # In slices, so that Ctrl-C is noticed.
                self.check_time()
            model = handle.last() if handle.get().satisfiable else None
            return model and set(filter(model.is_consequence if wanted == "brave" else model.is_true, read))

    @staticmethod
    def _instance(version: Grounding, roots: list[Literal] | None) -> Instance:
        policy = version.policy
        if roots is None:
            return policy.instance
        opponents = (
            {head: policy.instance.opponents(head) for head in policy.instance.conclusions} if policy.conflicts else {}
        )
        rules = cone(policy.rules, opponents, [*roots, *(each for root in roots for each in opponents.get(root, ()))])
        return Instance(
            rules,
            policy.priorities,
            policy.conflicts,
            [*version.given, *(each for rule in rules for each in opponents.get(rule.head, ()))],
        )

    def _ground_situations(self) -> None:
        space, place = self.space, {variable: index for index, variable in enumerate(self.variables)}
        lines = [f"excludes({place[a]},{i},{place[b]},{j})." for a, i, b, j in space.excluded()]
        lines += [f"pinned({place[quantity]})." for quantity in space.pinned]
        for v, (variable, options) in enumerate(space.variables.items()):
            self.check_time()
            if variable in self.present:
                lines.append(f"present({v},{options.index(self.present[variable])}).")
            lines += [f"option({v},{o})." for o in range(len(options))]
            for first, last, literal in space.stretches(variable):
                values = first if first == last else f"{first},{last}"
                lines.append(f"settles({v},{values},{self.number(literal)}).")
        for atom in space.differences:
            left, right = (place[quantity] for quantity in atom.quantities)
            self.check_time()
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
        return [option.fact for option in witness.values() if option.fact not in self.universe.pinned]
