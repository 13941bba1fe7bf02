"""What a policy knows of the language that it was written in. Loaders supply it, so `kb` never reads a sentence."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..errors import NotUnderstood
from ..logic.context import Context
from ..logic.ranges import Range
from ..logic.rules import Literal, Rule, Term, show
from ..logic.spelling import column_key
from ..logic.units import exact
from ..logic.values import Value, value_of
from .theory import Theory


class ResultColumn(NamedTuple):
    """A column of conclusions: yes where one of `yes` holds and no where one of `no` does, or a quantity's value."""

    name: str
    yes: tuple[Literal, ...] = ()
    no: tuple[Literal, ...] = ()
    values: tuple[tuple[Literal, Value], ...] = ()
    """The figures that rules give the quantity as they stand."""
    quantity: Term | None = None
    unit: str = ""
    """That of the first figure, in which all the column's values are given."""

    @property
    def answers(self) -> list[tuple[Any, Sequence[Literal]]]:
        """Each figure, or else no and then yes, with the literals that give it as they stand."""
        return [(value, [literal]) for literal, value in self.values] or [(False, self.no), (True, self.yes)]

    @property
    def literals(self) -> list[Literal]:
        return [literal for _, own in self.answers for literal in own]


class RowPolicy(NamedTuple):
    """A policy as it applies to one row."""

    policy: Theory
    given: Sequence[Literal] = ()
    """What holds in every row."""
    each: str | None = None
    """What each row was taken to be."""


class Wording:
    """The wording of a symbolic policy, in which a literal is its own name and implies nothing."""

    standing: Sequence[Literal] = ()
    """The facts of the policy's file."""

    def prepare(self, policy: Theory, context: Context) -> tuple[Theory, Context]:
        """The context with the standing facts and all that its wording implies, and the policy in the same terms."""
        return policy, context

    def phrase(self, literal: Literal) -> str:
        return str(literal)

    def quote(self, name: str) -> str:
        """A rule as its author wrote it, where that was English."""
        return ""

    def case(
        self, policy: Theory, has_column: Callable[[str], bool], each: str | None, listed: Collection[str]
    ) -> RowPolicy:
        """`listed` has the nouns of which a row has several."""
        return RowPolicy(policy)

    def implied(self, fact: Literal) -> Iterable[Literal]:
        return ()

    def together(self, facts: Sequence[Literal]) -> Iterable[Literal]:
        """What facts say only jointly, as a date of birth and today's date give an age."""
        return ()

    def sources(self, quantity: Term) -> Sequence[tuple[Term, Sequence[str]]]:
        """The dates, each with its names, from which the quantity follows together with today's."""
        return ()

    def counted(self, rules: Sequence[Rule], listed: Collection[str]) -> Collection[str]:
        """The nouns of the individuals that rules count or sum over, and those of `listed` that they speak of."""
        return ()

    def situated(self, policy: Theory, facts: Sequence[Literal], given: Sequence[Literal]) -> tuple[Theory, Context]:
        """As `prepare`, where `given` goes without saying."""
        return policy, Context([*given, *facts])

    def spellings(self, text: str) -> Sequence[str]:
        """The values of a category that a text may stand for, the most literal first."""
        return [text, column_key(text)]

    def value(self, known: Range) -> Value | None:
        return value_of(known)

    def examples(self, rules: Sequence[Rule], named: bool) -> Iterable[Literal]:
        """Facts that give a search something to call the variables of the rules. `named`: the user has named some."""
        return ()

    def is_kind(self, literal: Literal) -> bool:
        """Whether it says what sort of thing something is, which a user may state even where a rule concludes it."""
        return False

    def is_fixed(self, atom: Literal) -> bool:
        """Whether it is the wording's own, and not for a situation to state."""
        return False

    def holds_of_all(self, literal: Literal) -> bool:
        return False

    def keys(self, name: str) -> Sequence[Hashable]:
        """What a column's name and a phrase must share to match, the strictest first."""
        return [name, column_key(name)]

    def unit_in(self, column: str) -> str:
        """The unit that a column's name gives its bare numbers."""
        return ""

    def is_date(self, operand: Term, is_counted_from: bool) -> bool:
        """`is_counted_from` says that a formula counts days, weeks, months or years from it."""
        return is_counted_from

    def names(self, subject: Literal | Term, each: str | None) -> Sequence[str]:
        """What the column of an atom or a quantity may be called, the best name first."""
        return [str(subject).removeprefix("!") if isinstance(subject, Literal) else show(subject)]

    def choice(self, atom: Literal, each: str | None) -> tuple[Sequence[str], str] | None:
        """For an atom such as colour(red): the names of a column that holds the value, and the value."""
        return ([atom.predicate], show(atom.arguments[0])) if len(atom.arguments) == 1 else None

    def outcomes(self, heads: Iterable[Literal], each: str | None) -> list[ResultColumn]:
        return [ResultColumn(str(atom), (atom,), (-atom,)) for atom in dict.fromkeys(head.atom for head in heads)]

    def amount(self, text: str) -> Range:
        """A number, with its unit if it has one, or a time."""
        try:
            return Range.of("=", exact(Fraction(text)))
        except (ValueError, ZeroDivisionError):
            raise NotUnderstood(f'"{text}" is not a number.', "Write it like 12.5.") from None
