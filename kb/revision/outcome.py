"""What a revision did, and the measures of it. They are worked out when they are asked for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic

from .class_rules import ClassRule
from .contents import AnyBase
from .display import Displayed
from .features import Feature, Point
from .formulas import Formula, all_of, any_of
from .measures import Share, Split, sensitive_in, share_of, splits_of
from .sat import example
from .settings import promising
from .verdicts import Report


@dataclass(frozen=True)
class Portion:
    """What became of one rule of the feedback."""

    feedback: ClassRule
    taken: Formula
    """Where it was taken: FALSE if nowhere."""
    holders: tuple[ClassRule, ...]
    """The rules that it gave way to."""
    rule: ClassRule | None = None
    """The rule of the new base that holds the part."""
    known: bool = False
    """The base had that rule already."""
    waiting: bool = False
    """More of it would be taken if more users backed it."""


@dataclass(frozen=True)
class RuleChange:
    """A rule that was narrowed or dropped. Of a rule of the kind "rows", only the rows in `lost` are."""

    old: ClassRule
    new: ClassRule | None
    cause: ClassRule
    lost: Formula


@dataclass(frozen=True, eq=False, repr=False)
class Revision(Displayed, Generic[AnyBase]):
    before: AnyBase
    base: AnyBase
    """K * r. It is `before` itself if nothing changed."""
    setting: str
    parts: tuple[Portion, ...] = ()
    changes: tuple[RuleChange, ...] = ()
    tolerated: tuple[ClassRule, ...] = ()
    """Rules that stay, in conflict with the feedback."""
    barred: bool = False
    """The operator takes feedback whole or not at all, and took none."""

    plain: bool = True
    """No protected rule or τ below 1 had a say, so the setting promises all that it usually does."""

    @staticmethod
    def observed(before: AnyBase, feedback: ClassRule, after: AnyBase) -> "Revision[AnyBase]":
        """A revision of which only the two ends are known, which is enough for its postulates."""
        return Revision(before, after, "", (Portion(feedback, feedback.body, ()),), plain=before.is_plain)

    @property
    def narrowed(self) -> list[RuleChange]:
        return [change for change in self.changes if change.new]

    @property
    def dropped(self) -> list[RuleChange]:
        return [change for change in self.changes if not change.new and change.old.kind != "rows"]

    @property
    def kept(self) -> int:
        """How many written rules stay as they were."""
        return len(self.before.rules) - len(self.narrowed) - len(self.dropped)

    @cached_property
    def withdrawn_rows(self) -> int:
        """The rows that are no longer data rules, as bits."""
        return sum(map(self.before.rows_of, self.before.rows)) & ~sum(map(self.base.rows_of, self.base.rows))

    @cached_property
    def shares(self) -> list[Share]:
        """For each rule of the feedback, how much of it was taken."""
        return [share_of(part.feedback.body, part.taken, self.before) for part in self.parts]

    @cached_property
    def splits(self) -> list[Split]:
        """The warning of section 5: a part of a rule that was taken for some values of a sensitive feature only."""
        partial = (part for part in self.parts if part.rule and part.holders)
        return [split for part in partial for split in splits_of(part.feedback.body, part.taken, self.before)]

    @cached_property
    def sensitive(self) -> list[Feature]:
        """The sensitive features that feedback which was taken turns on."""
        taken = (part.feedback.body for part in self.parts if part.rule)
        return list(dict.fromkeys(feature for body in taken for feature in sensitive_in(body, self.before)))

    @cached_property
    def classless(self) -> tuple[Point, list[ClassRule]] | None:
        """A point that the feedback and other rules together leave no class, though each agrees with the feedback."""
        for new in (part.rule for part in self.parts if part.rule and len(part.rule.head) > 1):
            others = [
                rule for rule in self.base.knowledge.near(new.body) if rule.head & new.head and len(rule.head) > 1
            ]
            against = [[rule for rule in others if name not in rule.head] for name in new.head]
            where = new.body & all_of(any_of(rule.body for rule in rules) for rules in against)
            if (point := example(where, self.base.vocabulary)) is not None:
                at = all_of(each.is_(each.value(code)) for each, code in point.items())
                culprits = [next(rule for rule in rules if rule.overlaps(at & where)) for rules in against]
                return point, list(dict.fromkeys([*culprits, new]))
        return None

    @property
    def drift(self) -> float | None:
        return self.base.drift

    @property
    def retrain(self) -> bool:
        """Whether the drift is past the threshold for retraining the model."""
        return (self.drift or 0) > self.base.options.retrain_at

    @cached_property
    def postulates(self) -> Report:
        from .postulates import check_postulates

        report = check_postulates(self.before, [part.feedback for part in self.parts], self.base)
        usual = promising(report, self.before.options.setting, plain=self.plain)
        if self.setting:
            return promising(report, self.setting, plain=self.plain)
        return usual if usual.keeps_promises else report
