"""A context: pairwise non-conflicting literals (Machine Coaching, section 4)."""

from collections.abc import Iterable, Iterator

from ..errors import Contradiction
from .ranges import Range
from .rules import DIFFERENCE, MEASURE, Literal, Term
from .units import CLOCK, DATE, MOMENT, TEXT


class Context:
    __slots__ = ("_differences", "known", "literals")

    def __init__(self, literals: Iterable[Literal] = ()) -> None:
        self.literals = dict.fromkeys(literals).keys()
        """The facts, as a set that keeps their order."""
        self.known: dict[Term, list[Range]] = {}
        """What the facts together say of each quantity: one range for each dimension."""
        self._differences: list[Literal] = []
        for literal in self.literals:
            if not literal.positive and -literal in self.literals:
                raise _contradiction(f"The facts {-literal} and {literal} contradict each other.", literal)
            if literal.predicate == MEASURE:
                self._narrow(literal)
            elif literal.predicate == DIFFERENCE:
                self._differences.append(literal)

    def __iter__(self) -> Iterator[Literal]:
        return iter(self.literals)

    def __repr__(self) -> str:
        return f"Context({'; '.join(map(str, self.literals))})"

    def __reduce__(self) -> tuple[type, tuple[list[Literal]]]:
        return Context, (list(self.literals),)

    def decides(self, literal: Literal) -> bool | None:
        """Whether the facts alone make the literal true or false."""
        if literal in self.literals or -literal in self.literals:
            return literal in self.literals
        if literal.predicate == MEASURE:
            verdicts = (known.decides(literal.range) for known in self.known.get(literal.arguments[0], ()))
        elif literal.predicate == DIFFERENCE:
            verdicts = self._compare(literal)
        else:
            return None
        return next((verdict for verdict in verdicts if verdict is not None), None)

    def _compare(self, literal: Literal) -> Iterator[bool | None]:
        left, right, _ = literal.arguments
        pairs = [(one, other) for one in self.known.get(left, ()) for other in self.known.get(right, ())]
        # Of two moments, dates are compared before times of day, and weekdays only if nothing else is known.
        scales = {one.unit for one, other in pairs if one.unit == other.unit}
        scales -= {
            MOMENT for one, other in pairs if one.unit == other.unit == MOMENT and None in (one.point, other.point)
        }
        scale = next((each for each in (MOMENT, DATE, CLOCK) if each in scales), None)
        for one, other in pairs:
            if scale in (None, one.unit):
                yield _compared(literal, one, other)
        for fact in self._differences:
            if fact.arguments == literal.arguments:
                yield fact.range.decides(literal.range)

    def _narrow(self, literal: Literal) -> None:
        ranges = self.known.setdefault(literal.arguments[0], [])
        stated = literal.range
        for place, known in enumerate(ranges):
            unit = known.unit or stated.unit
            if (one := known.to(unit)) and (other := stated.to(unit)):
                ranges[place] = one.intersection(other)
                if not ranges[place].cuts:
                    raise _contradiction(f"The fact {literal} contradicts another about the same quantity.", literal)
                return
        ranges.append(stated)


def _contradiction(cause: str, literal: Literal) -> Contradiction:
    error = Contradiction(cause, "Keep one of them.")
    error.literal = literal
    return error


def _compared(literal: Literal, left: Range, right: Range) -> bool | None:
    """Decide a literal about a difference, given a range for each side."""
    unit = literal.range.unit or left.unit or right.unit
    one, other = left.to(unit), right.to(unit)
    if one is None or other is None:
        return None
    if unit == TEXT:  # Two texts are the same or not; neither is above the other.
        same = one.decides(other) if other.point is not None else None
        is_order = literal.range.has(1) != literal.range.has(-1)
        return None if same is None or is_order else literal.range.has(0 if same else 1)
    return one.minus(other.scaled(literal.arguments[2])).decides(literal.range)  # pyright: ignore[reportArgumentType]
