"""A ground program as a Python function, for one situation or for one bit of each of many.

The source is generated from clingo's atom numbers alone. It knows nothing of rules or priorities.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from .fixpoints import Repeat, plan_of
from .ground_program import FALSE, TRUE, Body, Cycle, Program

# Python's compiler recurses on nested and on long expressions.
_MAX_DEPTH = 12
_MAX_TERMS = 40
_FAST_REGISTERS = 128
_NAME = re.compile(r"\b(a\d+)")


class Logic(NamedTuple):
    conjunction: str
    disjunction: str
    negation: str


BOOLEANS = Logic(" and ", " or ", "not {}")
BITS = Logic(" & ", " | ", "(true ^ {})")

Evaluator = Callable[[Sequence[Any], Any], tuple[Any, ...]]
"""Takes the inputs and the value of truth: True, or an integer with a 1 for each row."""


def evaluator(program: Program, inputs: Sequence[int], outputs: Sequence[int], logic: Logic) -> Evaluator:
    namespace: dict[str, Any] = {}
    exec("\n".join(_Source(program, inputs, outputs, logic).lines()), namespace)
    return namespace["evaluate"]


class _Source:
    def __init__(self, program: Program, inputs: Sequence[int], outputs: Sequence[int], logic: Logic) -> None:
        self.inputs, self.logic = inputs, logic
        self.steps, self.bodies, values = program.slice((atom for atom in outputs if atom != FALSE), inputs)
        self.outputs = [values.get(atom, FALSE) for atom in outputs]
        self.inlined: dict[int, tuple[str, int]] = {}
        # An output is not put off until the end, which would keep all that it reads alive.
        self.uses = Counter(map(abs, self.outputs * 2))
        for step in reversed(self.steps):
            atoms = [step] if isinstance(step, int) else step.atoms
            if any(self.uses[atom] for atom in atoms):
                premises = [abs(literal) for atom in atoms for body in self.bodies[atom] for literal in body]
                # What a loop reads is computed once, before it.
                self.uses.update(premises if isinstance(step, int) else premises * 2)

    def lines(self) -> Iterator[str]:
        blocks = []
        for step in self.steps:
            if isinstance(step, Cycle):
                is_used = any(self.uses[atom] for atom in step.atoms)
                lines = self.planned(plan_of(step, self.bodies)) if is_used else ()
            else:
                lines = self.assignment(step, inline=self.uses[step] == 1) if self.uses[step] else ()
            if block := "\n".join(_indented(lines)):
                blocks.append(block)
        inputs = ",".join(f"a{atom}" for atom in self.inputs)
        outputs = "".join(self.term(literal)[0] + "," for literal in self.outputs)
        registers, blocks = _with_registers(blocks, set(_NAME.findall(f"{inputs} {outputs}")))
        yield "def evaluate(inputs, true):"
        yield f" {''.join(name + ' = ' for name in registers)}False"
        yield f" [{inputs}] = inputs"
        yield from blocks
        yield f" return ({outputs})"

    def term(self, literal: int) -> tuple[str, int]:
        if abs(literal) == TRUE:
            return "true" if literal == TRUE else "False", 0
        text, depth = self.inlined.pop(abs(literal), None) or (f"a{abs(literal)}", 0)
        return text if literal > 0 else self.logic.negation.format(text), depth

    def conjunction(self, body: Body) -> tuple[str, int]:
        # Plain names first, so that a false one saves the work of the rest.
        terms = sorted(map(self.term, body), key=lambda term: term[1]) or [("true", 0)]
        return self.logic.conjunction.join(text for text, _ in terms), terms[-1][1]

    def assignment(self, atom: int, inline: bool = False) -> Iterator[str]:
        terms = [self.conjunction(body) for body in self.bodies[atom]] or [("False", 0)]
        texts, depth = [text for text, _ in terms], max(depth for _, depth in terms) + 1
        while len(texts) > _MAX_TERMS:
            texts = [
                f"({self.logic.disjunction.join(texts[i : i + _MAX_TERMS])})" for i in range(0, len(texts), _MAX_TERMS)
            ]
            depth = _MAX_DEPTH
        if inline and depth < _MAX_DEPTH:
            self.inlined[atom] = f"({self.logic.disjunction.join(texts)})", depth
        else:
            yield f"a{atom} = {self.logic.disjunction.join(texts)}"

    def planned(self, steps: Iterable[int | Repeat]) -> Iterator[str]:
        for step in steps:
            if isinstance(step, int):
                yield from self.assignment(step)
                continue
            names, lines = [f"a{atom}" for atom in step.feedback], list(self.planned(step.steps))
            state, before = f"({','.join(names)},)", f"before{step.feedback[0]}_{len(lines)}"
            yield from (f"{name} = False" for name in names)
            yield "while True:"
            yield from _indented([f"{before} = {state}", *lines, f"if {before} == {state}: break"])


def _with_registers(blocks: list[str], kept: set[str]) -> tuple[list[str], list[str]]:
    """The most used registers, and the blocks with each name but those `kept` in a register that is then used again.

    Python reaches its first 256 local variables fastest, and a batch's integers are freed while still in the cache.
    """
    parts = [_NAME.split(block) for block in blocks]
    last = {name: index for index, each in enumerate(parts) for name in each[1::2]}
    places = {name: name for name in kept}
    registers: list[str] = []
    free: list[str] = []
    for index, each in enumerate(parts):
        names = dict.fromkeys(each[1::2])
        for name in names:
            if name not in places:
                if not free:
                    registers.append(f"r{len(registers)}")
                places[name] = free.pop() if free else registers[-1]
        each[1::2] = map(places.__getitem__, each[1::2])
        free += [places[name] for name in names if last[name] == index and name not in kept]
    return registers[:_FAST_REGISTERS], list(map("".join, parts))


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (" " + line for line in lines)
