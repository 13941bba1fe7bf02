"""Which inputs a black box depends on (Jha and Lincoln, "On Computing Relevant Parameters of Decision Functions")."""

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...grammar.write.phrasing import counted, listed
from ...kb.errors import AdviseeError
from ...kb.revision.display import Displayed
from .hamming import Ending, HammingSearch
from .influence import Influence, influences
from .oracle import BlackBoxFailed, Oracle
from .space import Ball, Domains, InputRow, space_of

if TYPE_CHECKING:
    from .formula import LearnedFormula


class InputWitness(NamedTuple):
    """Two rows that differ in one input alone, and their different answers."""

    one: tuple[Any, ...]
    other: tuple[Any, ...]
    answers: tuple[Hashable, Hashable]


@dataclass(frozen=True, repr=False)
class Relevance(Displayed):
    inputs: list[int]
    """The positions of the inputs that matter, in rising order. Each has a witness, so none is here by mistake."""
    names: list[str]
    ending: Ending
    """Why the search stopped, which decides what is known of the other inputs. `str()` says it in English."""
    queries: int
    """How many points the search put to the black box."""
    _search: HammingSearch = field(repr=False, compare=False)

    @property
    def complete(self) -> bool:
        """Whether no other input matters: with the stated confidence, and given `max_relevant` if there was one.

        Where the bands of a number had to be guessed, that is not known.
        """
        space = self._search.space
        unseen = "guessed" in space.origins and self.ending != "bound" and len(self.inputs) < space.width
        return self.ending in ("exhaustive", "bound", "confident") and not unseen

    def witness(self, which: int | str) -> InputWitness | None:
        space = self._search.space
        if (pair := self._search.witnesses.get(space.index(which))) is None:
            return None
        return InputWitness(space.decode(pair[0].point), space.decode(pair[1].point), (pair[0].answer, pair[1].answer))

    @cached_property
    def rules(self) -> "LearnedFormula":
        """The formula over the relevant inputs. The first use asks about the cells that the search left out."""
        from .formula import learn

        return learn(self._search)

    def influence(self, samples: int = 1000) -> list[Influence]:
        search = self._search
        return influences(search.oracle, self.inputs, samples, search.confidence, search.random)

    def records(self) -> list[dict[str, object]]:
        records = []
        for index, name in zip(self.inputs, self.names, strict=True):
            if found := self.witness(index):
                change = {"from": found.one[index], "to": found.other[index]}
                records.append({"input": name, **change, "answer": found.answers[0], "becomes": found.answers[1]})
        return records

    def __str__(self) -> str:
        search, count = self._search, len(self.inputs)
        space, sure = search.space, f"with confidence {100 * search.confidence:g}%"
        where = f" within {counted(space.radius, 'change')} of the given one" if isinstance(space, Ball) else ""
        matter, do = ("matters", "does") if count == 1 else ("matter", "do")
        found = f"{count:,} of the {counted(space.width, 'input')} {matter}{where}"
        found = f"{found}: {listed(self.names)}." if count else f"No relevant input was found{where}."
        other = "other " if count else ""
        rest = {
            "exhaustive": (f"No {other}input matters: every case was tried." if count < space.width else ""),
            "bound": f"That is all, given that at most {count} {do}.",
            "confident": f"No {other}input matters, {sure}, given that at most {search.bound} can.",
            "tolerance": f"The {other}inputs change the answer in under {100 * search.tolerance:g}% of cases, {sure}.",
            "more": "At least one more matters, so raise the bound on their number.",
            "budget": f"The budget ran out, so {'others' if count else 'some'} may matter.",
            "failed": f"The search was cut short, so {'others' if count else 'some'} may matter.",
        }[self.ending]
        if space.origins - {"own"} and count < space.width:
            if self.ending in ("exhaustive", "confident"):
                rest = f"No {other}input mattered at the values that were tried."
            rest += " One value stood for each band of a number, so an input may matter between them."
        if split_on := [name for name in space.table.undecided if name not in self.names]:
            rest += f" The model's trees also split on {listed(split_on, most=8)}, which may matter in rare cases."
        return " ".join(filter(None, (found, rest.strip())))


def relevant_inputs(
    black_box: Callable[[Any], Any],
    domains: Domains,
    max_relevant: int | None = None,
    confidence: float = 0.95,
    seed: int | None = 0,
    *,
    of: Callable[[Any], Any] | None = None,
    near: InputRow | None = None,
    radius: int = 2,
    tolerance: float = 0.001,
    budget: int | None = None,
    batch: bool = False,
    timeout: float | None = None,
    progress: Callable[[float, float | None], None] = lambda done, total: None,
) -> Relevance:
    """Find the inputs that the black box's answer depends on.

    `black_box` takes one sequence of values, or with `batch` a list of them. `domains` lists each input's values, by
    position or by name. `of` turns an output into the property in question. If at most `max_relevant` inputs matter,
    all are found with probability `confidence`. Without that bound, or near one input, the search ends once the
    inputs left change the answer in under `tolerance` of the cases. `near` keeps it within `radius` changes of a row.
    `budget` limits its queries, and `timeout` the seconds of one call.

    If the black box raises, hangs or contradicts itself, `BlackBoxFailed.partial` holds what was found.
    """
    _require_shares(confidence=confidence, tolerance=tolerance)
    for name, count in (("bound on the relevant inputs", max_relevant), ("budget", budget)):
        if count is not None and count < 0:
            raise AdviseeError(f"The {name} cannot be {count}.", "Give a number from 0 up, or leave it out.")
    oracle = Oracle(black_box, space_of(domains, near, radius), of, batch, timeout)
    oracle.budget = math.inf if budget is None else budget
    search = HammingSearch(oracle, max_relevant, confidence, tolerance, seed)

    def result(ending: Ending) -> Relevance:
        oracle.budget, found = math.inf, search.found.tolist()
        return Relevance(found, [oracle.space.names[index] for index in found], ending, oracle.queries, search)

    try:
        return result(search.run(progress))
    except BlackBoxFailed as error:
        error.partial = result("failed")
        raise


def influence(
    black_box: Callable[[Any], Any],
    domains: Domains,
    inputs: Iterable[int | str] | None = None,
    *,
    samples: int = 1000,
    confidence: float = 0.95,
    seed: int | None = 0,
    of: Callable[[Any], Any] | None = None,
    near: InputRow | None = None,
    radius: int = 2,
    batch: bool = False,
    timeout: float | None = None,
) -> list[Influence]:
    """The influence of these inputs, or of all, with no search. It takes `samples` queries for each and one more."""
    _require_shares(confidence=confidence)
    space = space_of(domains, near, radius)
    chosen = range(space.width) if inputs is None else map(space.index, inputs)
    return influences(
        Oracle(black_box, space, of, batch, timeout), chosen, samples, confidence, np.random.default_rng(seed)
    )


def _require_shares(**shares: float) -> None:
    for name, share in shares.items():
        if not 0 < share < 1:
            raise AdviseeError(f"The {name} cannot be {share:g}.", "Give a share above 0 and below 1.")
