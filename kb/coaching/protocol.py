"""The advice protocol of Machine Coaching, section 4: the feedback function of a coach who holds a policy."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from math import inf
from random import Random
from typing import NamedTuple

from ..engine.arguments import crowns, steps, support
from ..engine.debate import Debate
from ..logic.context import Context
from ..logic.rules import Literal, Rule
from ..policy import Policy
from .dual import Dual
from .options import Ties
from .world import World


class Kind(StrEnum):
    UNRECOGNIZED = "unrecognized"
    SUPERFLUOUS = "superfluous"
    INCOMPLETE = "incomplete"
    INDEFENSIBLE = "indefensible"


class Feedback(NamedTuple):
    """An objection to a prediction; None stands for no advice. It shows no rule's name or rank."""

    kind: Kind
    rules: tuple[Rule, ...]
    """One ground rule, or an attacking argument with its crown last. A fact attacks with no rules."""
    general: tuple[Rule, ...] = ()
    """The rules that the coach offers, as the coach holds them: with their variables."""


@lru_cache(maxsize=65536)
def content(rule: Rule) -> object:
    """What makes two rules the same rule, whatever their names, their ranks and the order of their conditions."""
    return frozenset(rule.body), rule.head, frozenset(map(frozenset, rule.exceptions)), frozenset(rule.guards)


def _told(rule: Rule) -> Rule:
    return rule._replace(name="advice", rank=None)


def _strength(rule: Rule) -> float:
    return -inf if rule.rank is None else rule.rank


class Coach:
    """The feedback function f of a private knowledge base."""

    def __init__(
        self,
        target: Policy,
        world: World,
        ties: Ties | Callable[[Sequence[Feedback]], Feedback] = Ties.RANDOM,
        seed: int | str = 0,
    ) -> None:
        prepared, _ = target.wording.prepare(target, Context())
        advised = sorted((rule for rule in prepared.rules if rule.name), key=_strength)
        pairs = [(each, rule) for rule in advised for each in world.instances(rule)]
        self._dual = Dual(world, [each for each, _ in pairs], prepared.priorities.stated)
        self._own = {content(each): each for each, _ in pairs}
        self._general = {content(each): _told(rule) for each, rule in pairs}
        self._definitions = [rule for rule in self._dual.instance.rules if not rule.name]
        self._ties, self._rng = ties, Random(seed)
        self._given: set[Rule] = set()

    def advise(self, situation: Context, prediction: Collection[Rule]) -> Feedback | None:
        options = self.objections(situation, prediction)
        if not options:
            return None
        match self._ties:
            case Ties.RANDOM:
                return self._rng.choice(options)
            case Ties.STRONGEST:
                return options[-1]
            case Ties.ADVERSARIAL:
                advice = min(options, key=lambda each: len(set(each.general) - self._given))
                self._given.update(advice.general)
                return advice
        return self._ties(options)

    def objections(self, situation: Context, prediction: Collection[Rule]) -> list[Feedback]:
        """Every piece of advice of the first kind that applies, the weakest rule first."""
        predicted = {content(rule): rule for rule in prediction if rule.name}
        model = {content(rule): rule for rule in self._dual.rules(situation) if rule.name}
        if predicted.keys() == model.keys():
            return []
        if strange := [rule for key, rule in predicted.items() if key not in self._own]:
            return [Feedback(Kind.UNRECOGNIZED, (rule,)) for rule in strange]
        used = [self._own[key] for key in predicted]
        under = [*used, *self._definitions]
        arguing = set(crowns(under, situation))
        if idle := sorted((rule for rule in used if rule not in arguing), key=_strength):
            return [Feedback(Kind.SUPERFLUOUS, (predicted[content(rule)],)) for rule in idle]
        missing = [rule for key, rule in model.items() if key not in predicted]
        if usable := sorted(_usable(missing, under, situation), key=_strength):
            return [self._offer(Kind.INCOMPLETE, [rule]) for rule in usable]
        attacks = dict.fromkeys(_attacks(self._dual.policy.debate(situation), used))
        ordered = sorted(attacks, key=lambda argument: _strength(argument[-1]) if argument else inf)
        return [self._offer(Kind.INDEFENSIBLE, argument) for argument in ordered]

    def _offer(self, kind: Kind, rules: Sequence[Rule]) -> Feedback:
        advised = [rule for rule in rules if rule.name]
        return Feedback(kind, tuple(map(_told, advised)), tuple(self._general[content(rule)] for rule in advised))


def _usable(rules: Iterable[Rule], under: list[Rule], situation: Context) -> Iterator[Rule]:
    """The rules that would be in an argument if each were added to the prediction."""
    reached = support(under, situation)
    for rule in rules:
        derived = [literal for literal in rule.body if literal == rule.head or not situation.decides(literal)]
        # A rule whose conditions rest on its own conclusion is in no argument.
        known = support(under, situation, without=rule.head) if derived and rule.head in reached else reached
        if all(literal in known for literal in derived):
            yield rule


def _attacks(debate: Debate, used: Sequence[Rule]) -> Iterator[tuple[Rule, ...]]:
    """For each crown rule, a shortest argument that attacks a used rule and that the grounded model leaves alone."""
    instance, situation = debate.instance, debate.context
    unanswered = [
        rule
        for rule in instance.rules
        if not any(map(debate.holds, instance.opponents(rule.head)))
        and not any(all(map(debate.holds, exception)) for exception in rule.exceptions)
    ]

    def argument(goals: Sequence[Literal], without: Literal | None = None) -> Iterator[tuple[Rule, ...]]:
        reached = support(unanswered, situation, without)
        open_goals = [goal for goal in goals if goal == without or not situation.decides(goal)]
        if all(goal in reached for goal in open_goals):
            yield tuple(rule for _, rule in steps(open_goals, reached) if rule)

    for rule in used:
        opponents = instance.opponents(rule.head)
        if any(map(situation.decides, opponents)):
            yield ()
        for rival in unanswered:
            if rival.head in opponents and not instance.priorities.prefers(rule, rival):
                yield from ((*rest, rival) for rest in argument(rival.body, without=rival.head))
        # Beyond the paper: an argument for an exception counts as an attack.
        for exception in rule.exceptions:
            yield from argument(exception)
