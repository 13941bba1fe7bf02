"""Why a literal is supported, or why not: the arguments on each side and how they fared."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from ..logic.context import Context
from ..logic.rules import Conjunction, Force, Literal, Rule, Term
from .arguments import Support, steps, support
from .instance import Instance
from .standing import Standing
from .valuation import Working


class Fate(Enum):
    """What became of a rule."""

    ACCEPTED = auto()
    UNMET = auto()
    """Some conditions are false or not known."""
    EXCEPTED = auto()
    OVERRULED = auto()
    """A fact says otherwise."""
    DEFEATED = auto()
    DOUBTED = auto()
    """Its exception is neither in nor out."""
    UNRESOLVED = auto()
    """It has a rival that it cannot beat, and that does not win either."""


@dataclass(frozen=True)
class Outcome:
    rule: Rule
    fate: Fate
    literals: Conjunction = ()
    """The unmet conditions, the exception, or the conflicting literal."""
    rival: Rule | None = None


class Debate:
    def __init__(
        self, instance: Instance, status: Standing, context: Context, workings: Mapping[Term, Working]
    ) -> None:
        self.instance, self.context, self.workings = instance, context, workings
        self.status = status
        self._live_rivals: dict[Literal, list[Rule]] = {}
        accepted = sorted((rule for rule in instance.rules if rule in self.status.accepted), key=_weakness)
        # A rule that its rival outranks is in only thanks to another rule, which is the better reason to give.
        self.reached: Support = support(sorted(accepted, key=lambda rule: bool(self._stronger_rival(rule))), context)

    def argument(self, *goals: Literal) -> list[tuple[Literal, Rule | None]]:
        """A shortest argument for supported literals: each step after those that it rests on; None marks a fact."""
        known = [goal for goal in goals if goal in self.reached]
        return [*((goal, None) for goal in goals if goal not in self.reached), *steps(known, self.reached)]

    def holds(self, literal: Literal) -> bool:
        return literal in self.status.holds or bool(literal.test and self.context.decides(literal))

    def counters(self, literal: Literal) -> list[Outcome]:
        """The rules against a literal that have an argument of their own, and what became of each."""
        rivals = [rule for opponent in self.instance.opponents(literal) for rule in self.instance.concluding(opponent)]
        argued = [rule for rule in rivals if rule.name and rule.force is not Force.DOUBTING]
        argued = [rule for rule in argued if all(each in self._argued for each in rule.body)]
        return [self.outcome(rule) for rule in sorted(argued, key=_weakness)]

    def outcome(self, rule: Rule) -> Outcome:
        if unmet := tuple(literal for literal in rule.body if not self.holds(literal)):
            return Outcome(rule, Fate.UNMET, unmet)
        for exception in rule.exceptions:
            if all(map(self.holds, exception)):
                return Outcome(rule, Fate.EXCEPTED, exception)
        for opponent in self.instance.opponents(rule.head):
            if self.context.decides(opponent):
                return Outcome(rule, Fate.OVERRULED, (opponent,))
            if self.holds(opponent):
                winners = [each for each in self.instance.concluding(opponent) if each in self.status.accepted]
                best = min(
                    winners, key=lambda each: (not self.instance.priorities.prefers(each, rule), _weakness(each))
                )
                return Outcome(rule, Fate.DEFEATED, (opponent,), best)
        for exception in rule.exceptions:
            if self.status.possible.issuperset(exception):
                return Outcome(rule, Fate.DOUBTED, exception)
        if rule.force is Force.DOUBTING:
            return Outcome(rule, Fate.DOUBTED, rule.exceptions[0] if rule.exceptions else ())
        if self.holds(rule.head):
            return Outcome(rule, Fate.ACCEPTED)
        rival = self._stronger_rival(rule)
        return Outcome(rule, Fate.UNRESOLVED, (rival.head,) if rival else (), rival)

    def _stronger_rival(self, rule: Rule) -> Rule | None:
        if rule.head not in self._live_rivals:
            rivals = (each for other in self.instance.opponents(rule.head) for each in self.instance.concluding(other))
            self._live_rivals[rule.head] = sorted((each for each in rivals if each in self.status.live), key=_weakness)
        return next((r for r in self._live_rivals[rule.head] if not self.instance.priorities.prefers(rule, r)), None)

    @cached_property
    def _argued(self) -> Support:
        return support(self.instance.rules, self.context)


def _weakness(rule: Rule) -> int:
    return -(rule.rank or 0)
