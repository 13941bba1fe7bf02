"""Formulas as clauses for python-sat: Tseitin's encoding over variables for "the feature reaches this threshold"."""

from bisect import bisect_left
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from pysat.solvers import Minisat22

from ..deadline import check_time
from .cuts import spans
from .features import Feature
from .formulas import And, Box, FeatureTest, Formula, nodes

TRUTH = 1
QUICK = 500
"""A search that meets more conflicts than this goes on in a thread, where it can be interrupted."""
_TICK = 0.05


class Tseitin:
    """A solver that learns formulas as it meets them. Every `Listed` is false in it: it sees no row of a table."""

    def __init__(self) -> None:
        self.variables = TRUTH
        self._solver = Minisat22(bootstrap_with=[[TRUTH]])
        self._literals: dict[Formula, int] = {}
        self._ladders: dict[Feature, tuple[list[float], list[int]]] = {}

    def find(self, formulas: Sequence[Formula]) -> Box | None:
        """A box throughout which all the formulas hold, or None."""
        for node in nodes(formulas, self._literals):
            if node not in self._literals:
                self._literals[node] = self._define(node)
        if not self._solve([self._literals[formula] for formula in formulas]):
            return None
        model, box = self._solver.get_model() or [], {}
        for feature, (cuts, rungs) in self._ladders.items():
            cell = sum(rung <= len(model) and model[rung - 1] > 0 for rung in rungs[1:-1])
            box[feature] = cuts[cell], cuts[cell + 1]
        return box

    def _solve(self, assumptions: list[int]) -> bool:
        """Ctrl-C or a time limit stops it at once, and the solver is then of no further use."""
        check_time()
        solver = self._solver
        solver.conf_budget(QUICK)
        # Expecting an interrupt, the solver leaves Python's signal handler alone and lets other threads run.
        if (found := solver.solve_limited(assumptions, expect_interrupt=True)) is not None:
            return found
        # A loop of budgets would be many times slower: each call starts again with little room for learnt clauses.
        solver.conf_budget(-1)
        with ThreadPoolExecutor(1) as pool:
            try:
                search = pool.submit(solver.solve_limited, assumptions, expect_interrupt=True)
                while not search.done():
                    wait([search], _TICK)
                    check_time()
            except BaseException:
                solver.interrupt()
                raise
        return bool(search.result())

    def _define(self, node: Formula) -> int:
        if type(node) is FeatureTest:
            ends = [
                (self._reaches(node.feature, low), self._reaches(node.feature, high)) for low, high in spans(node.cuts)
            ]
            return -self._conjunction([-self._conjunction([start, -end]) for start, end in ends])
        if type(node) is And:
            return self._conjunction([self._literals[part] for part in node.parts])
        return -self._literals[node.parts[0]] if node.parts else -TRUTH

    def _reaches(self, feature: Feature, cut: float) -> int:
        cuts, rungs = self._ladders.setdefault(feature, (list(feature.domain), [TRUTH, -TRUTH]))
        at = bisect_left(cuts, cut)
        if cuts[at] != cut:
            self.variables += 1
            self._solver.append_formula([[rungs[at - 1], -self.variables], [self.variables, -rungs[at]]])
            cuts.insert(at, cut)
            rungs.insert(at, self.variables)
        return rungs[at]

    def _conjunction(self, literals: list[int]) -> int:
        literals = [literal for literal in literals if literal != TRUTH]
        if len(literals) < 2:
            return literals[0] if literals else TRUTH
        whole = self.variables = self.variables + 1
        self._solver.append_formula([[-whole, each] for each in literals] + [[whole, *(-each for each in literals)]])
        return whole
