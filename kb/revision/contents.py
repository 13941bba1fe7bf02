"""An explanation knowledge base (Definition 7): data rules and explanation rules about one model."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import or_
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from ..bit_sets import as_flags
from ..errors import AdviseeError
from .class_rules import ClassRule, RuleSet
from .display import Displayed
from .features import Vocabulary
from .formulas import FALSE, Formula, all_of, any_of, listed
from .model_link import ModelLink
from .points import LabelledPoints, Points
from .precedence import allowed_where
from .sat import equivalent


class Withdrawal(NamedTuple):
    """The table's rows in this region, with one of these labels, are no longer data rules."""

    region: Formula
    classes: frozenset[str]


@dataclass(frozen=True)
class Options:
    """How a base takes feedback unless it is told otherwise."""

    setting: str = "s1"
    tau: float = 1.0
    """A rule that is τ-coherent with the data may stand beside the rows that contradict it."""
    retrain_at: float = 0.1
    """The drift past which the model should be retrained."""

    def __post_init__(self) -> None:
        for name, share in (("coherence τ", self.tau), ("drift for retraining", self.retrain_at)):
            if not 0 <= share <= 1:
                raise AdviseeError(f"The {name} cannot be {share:g}.", "Give a share from 0 to 1, such as 0.9 or 90%.")


@dataclass(frozen=True, eq=False, repr=False)
class BaseContents(Displayed):
    """One immutable version of a base, as the operators and the postulates see it."""

    vocabulary: Vocabulary
    rules: tuple[ClassRule, ...] = ()
    """The rules that are written out. The data rules of the table are `rows`."""
    table: LabelledPoints | None = None
    table_path: Path | None = None
    withdrawn: tuple[Withdrawal, ...] = ()
    proposals: tuple[ClassRule, ...] = ()
    """Feedback that S2 did not take in full, kept to count its backers. It is no part of the knowledge."""
    options: Options = Options()
    last_number: int = 0
    source: Any = field(default=None, repr=False)
    """What the loader needs to write the base back into the user's own lines."""
    link: ModelLink = ModelLink()  # noqa: RUF009

    def __post_init__(self) -> None:
        rules = tuple(self.rules)
        last = max([self.last_number, *(rule.number or 0 for rule in rules)])
        numbered = [rule if rule.number else replace(rule, number=(last := last + 1)) for rule in rules]
        for head in {rule.head for rule in rules}:
            self.vocabulary.head(*head)
        object.__setattr__(self, "rules", tuple(numbered))
        object.__setattr__(self, "last_number", last)

    def __reduce__(self) -> Any:
        kept = self.withdrawn, self.proposals, self.options, self.last_number, None, self.link
        return type(self), (self.vocabulary, self.rules, self.table, self.table_path, *kept)

    def __repr__(self) -> str:
        return f"<Base of {len(self.rules)} rules and {self.table.size if self.table else 0} rows>"

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def with_rules(self, rules: Iterable[ClassRule]) -> Self:
        """Expansion: the rules are added whatever they conflict with. Exact repeats are left out."""
        known = {(rule.body, rule.head) for rule in self.rules}
        fresh = {(rule.body, rule.head): replace(rule, number=None) for rule in rules}
        return replace(self, rules=(*self.rules, *(rule for key, rule in fresh.items() if key not in known)))

    def with_data(self, frame: Any, path: Path | str | None = None) -> Self:
        """The base with a data rule for each row. The column `class` holds the model's labels.

        `path` is the file that already holds these rows. Without one, saving the base writes them beside it.
        """
        from .point_frames import read_data

        if self.table is not None:
            raise AdviseeError("The base already has its data.", "Add the rows to that table instead.")
        return replace(
            self, table=read_data(frame, self.vocabulary), table_path=Path(path).absolute() if path else None
        )

    def with_model(self, path: Path | str) -> Self:
        """The base with the name of its model's file, so that a dialogue can ask the model."""
        return replace(self, link=self.link._replace(path=Path(path).absolute()))

    def rule(self, number: int) -> ClassRule:
        for rule in self.rules:
            if rule.number == number:
                return rule
        fault = "was dropped" if 0 < number <= self.last_number else "does not exist"
        raise AdviseeError(f"Rule {number} {fault}.", "List the rules to see their numbers.")

    def protecting(self, numbers: Iterable[int], protected: bool = True) -> Self:
        chosen = {self.rule(number).number for number in numbers}
        rules = (replace(rule, protected=protected) if rule.number in chosen else rule for rule in self.rules)
        return replace(self, rules=tuple(rules))

    @cached_property
    def rows(self) -> tuple[ClassRule, ...]:
        """The data rules of the table that still stand, as one rule of the kind "rows" for each class."""
        if self.table is None:
            return ()
        rules = []
        for name in self.vocabulary.classes:
            gone = any_of(each.region for each in self.withdrawn if name in each.classes)
            if self.table.cover(body := listed(self.table, [name]) & ~gone):
                rules.append(ClassRule(body, frozenset([name]), "rows"))
        return tuple(rules)

    @cached_property
    def knowledge(self) -> RuleSet:
        """K = K_d ∪ K_e."""
        return RuleSet((*self.rows, *self.rules))

    @cached_property
    def data(self) -> RuleSet:
        """K_d."""
        return RuleSet(rule for rule in (*self.rows, *self.rules) if rule.is_data)

    @property
    def feedback(self) -> list[ClassRule]:
        """The rules that people gave, as far as they were accepted."""
        return [rule for rule in self.rules if rule.is_feedback]

    @property
    def is_plain(self) -> bool:
        """Whether τ is 1 and no rule is protected, as the promises of the settings assume."""
        return self.options.tau == 1 and not any(rule.protected for rule in self.rules)

    def rows_of(self, rule: ClassRule) -> int:
        """The rows that a rule covers and agrees with, as bits: for the kind "rows", those that it stands for."""
        if self.table is None:
            return 0
        return self.table.cover(rule.body) & sum(self.table.labelled[name] for name in rule.head)

    def enforces(self, *rules: ClassRule) -> bool:
        """Definition 3."""
        return all(map(self.knowledge.enforces, rules))

    def is_consistent(self) -> bool:
        """Definition 4."""
        return self.knowledge.conflict is None

    def inconsistency(self) -> int:
        """The measure of inconsistency: how many pairs of rules conflict, each data rule counted on its own."""
        return sum(self.pairs(*conflict) for conflict in self.knowledge.conflicts())

    def pairs(self, first: ClassRule, second: ClassRule) -> int:
        """How many pairs of rules one conflict stands for."""
        for rows, other in ((first, second), (second, first)):
            if rows.kind == "rows" and self.table:
                return (self.rows_of(rows) & self.table.distinct & self.table.cover(other.body)).bit_count()
        return 1

    def classless(self) -> Formula:
        """The points that the rules together leave no class. Three rules can do so though they agree in pairs."""
        classes = self.vocabulary.classes
        return all_of(any_of(rule.body for rule in self.knowledge if name not in rule.head) for name in classes)

    def coherence(self, rule: ClassRule) -> float:
        """Definition 5: the largest τ for which the rule is τ-coherent with the model's own labels."""
        covered = self.table.cover(rule.body) & self.table.distinct if self.table else 0
        return (covered & self.rows_of(rule)).bit_count() / covered.bit_count() if covered else 1.0

    def incoherent(self, tau: float = 1.0) -> list[ClassRule]:
        """The rules that are not τ-coherent with the model."""
        return [rule for rule in self.rules if self.coherence(rule) < tau]

    def is_complete(self) -> bool:
        """Definition 6: whether the data rules are the model's labels, all of them and no others."""
        for name in self.vocabulary.classes:
            held = any_of(rule.body for rule in self.data if name in rule.head)
            if not equivalent(held, listed(self.table, [name]) if self.table else FALSE):
                return False
        return True

    def allowed_at(self, points: Points) -> dict[str, int]:
        """For each class, the points that may have it, as bits."""

        def union(bodies: Iterable[Formula]) -> int:
            return reduce(or_, map(points.cover, bodies))

        return allowed_where((*self.rows, *self.rules), self.vocabulary.classes, union, points.full)

    def allowed(self, frame: Any, *, strict: bool = True) -> np.ndarray:
        """Booleans with a row for each row and a column for each class: whether the base allows it there.

        A value that the base does not declare is an error. If not `strict`, only feedback applies to such a row,
        since nothing is known of what the model does there.
        """
        from ..tables import as_polars
        from .odd_rows import allowed_by
        from .point_frames import read_points

        frame = as_polars(frame)
        points, odd = read_points(frame, self.vocabulary.features, strict=strict)
        allowed = np.stack([as_flags(bits, points.size) for bits in self.allowed_at(points).values()], axis=1)
        if odd.any():
            allowed[odd] = allowed_by(self.feedback, frame, self.vocabulary)[odd]
        return allowed

    def decide(self, frame: Any, *, strict: bool = True) -> Any:
        """The column `class` for a Polars or pandas frame, in kind: the one class that the base allows, or null."""
        from .point_frames import class_column

        column = class_column(self.allowed(frame, strict=strict), self.vocabulary.classes)
        if hasattr(frame, "iloc"):
            import pandas

            return pandas.Series(column.to_list(), frame.index, object, "class")
        return column

    @cached_property
    def drift(self) -> float | None:
        """The share of the table's rows where the base no longer allows the model's label. None without a table."""
        if self.table is None or not self.table.size:
            return None
        if not self.withdrawn:  # Data goes first, so every row keeps its label.
            return 0.0
        allowed = self.allowed_at(self.table)
        return sum((bits & ~allowed[name]).bit_count() for name, bits in self.table.labelled.items()) / self.table.size


AnyBase = TypeVar("AnyBase", bound=BaseContents)
