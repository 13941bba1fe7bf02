"""Conformant learners (Machine Coaching, Definition 4.1 and Theorem 4.3). They see advice, and never the target."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random

from ..engine.arguments import crowns
from ..logic.context import Context
from ..logic.rules import Literal, Rule
from ..policy import Policy
from .dual import PATIENCE
from .evidence import Evidence
from .hypothesis import Hypothesis
from .knots import untangle
from .ordering import Record, fit
from .protocol import Feedback, Kind, content
from .world import World


class PaperLearner:
    """The learner in the proof of Theorem 4.3: drop what the coach rejects, and put what the coach offers on top."""

    def __init__(self, world: World, start: Policy | None = None, seed: int | str = 0, epsilon: float = 0.01) -> None:
        self.world, self.epsilon = world, epsilon
        self.hypothesis = Hypothesis(world)
        self.rng = Random(seed)
        if start is not None:
            self.hypothesis.adopt(start)
        self.dual = self.hypothesis.dual()

    @property
    def policy(self) -> Policy:
        return self.hypothesis.policy()

    def again(self) -> bool:
        """Whether the learner wants to answer for the last situation once more."""
        return False

    def choose(self) -> Context | None:
        """A situation of the learner's own choice, or None to draw one."""
        return None

    def predict(self, situation: Context) -> list[Rule]:
        return self.dual.rules(situation)

    def take(self, situation: Context, prediction: Sequence[Rule], advice: Feedback | None) -> None:
        if advice is None:
            return
        if advice.kind in (Kind.UNRECOGNIZED, Kind.SUPERFLUOUS):
            self.hypothesis.remove(int(advice.rules[0].name))
        offered = list(dict.fromkeys(self.hypothesis.add(rule)[0] for rule in reversed(advice.general)))
        self.hypothesis.raise_to_top(offered)
        pins = self.hypothesis.pins
        self.hypothesis.pins = {pair: pins[pair] for pair in pins if pair.isdisjoint(offered)}
        self._changed()

    def _changed(self) -> None:
        # A hypothesis that lasted is likely to be followed by another that lasts, which is worth compiling at once.
        self.dual = self.hypothesis.dual(patience=1 if self.dual.asked > 2 * PATIENCE else PATIENCE)


@dataclass
class _Lesson:
    """What the coach has said of the situation at hand."""

    sure: dict[object, Rule] = field(default_factory=dict)
    """Rules of the coach's model."""
    out: set[object] = field(default_factory=set)


class Learner(PaperLearner):
    """Remembers what each piece of advice, and each silence, proved, and orders its rules to agree with all of it.

    A coach who names a rule that is already known may be keeping back a stronger one, and can do so for ever. So the
    learner then answers again, with that rule in its prediction, until it hears a new rule or no advice.
    """

    def __init__(self, world: World, start: Policy | None = None, seed: int | str = 0, epsilon: float = 0.01) -> None:
        super().__init__(world, start, seed, epsilon)
        self.evidence = Evidence(world)
        self._inherited = set(self.hypothesis.rules)
        self._lesson: _Lesson | None = None
        self._knotted = False

    def again(self) -> bool:
        return self._lesson is not None

    def predict(self, situation: Context) -> list[Rule]:
        if self._lesson is None:
            return self.dual.rules(situation)
        sure = self._lesson.sure
        settled = Context([*situation, *(literal for rule in sure.values() for literal in (*rule.body, rule.head))])
        accepted = sure | {content(rule): rule for rule in self.dual.accepted(settled)}
        return crowns([rule for key, rule in accepted.items() if key not in self._lesson.out], situation)

    def take(self, situation: Context, prediction: Sequence[Rule], advice: Feedback | None) -> None:
        concluded = list(dict.fromkeys(rule.head for rule in prediction))
        if advice is None:
            self.evidence.add_silence(situation, concluded)
            if self._lesson is not None:
                self._lesson = None
                self._agree(situation, prediction)
        elif advice.kind in (Kind.UNRECOGNIZED, Kind.SUPERFLUOUS):
            self._lesson = None
            super().take(situation, prediction, advice)
        else:
            lesson = self._lesson or _Lesson()
            before = len(lesson.sure) + len(lesson.out)
            added = [self.hypothesis.add(rule) for rule in advice.general]
            self._note(situation, prediction, advice, lesson, [number for number, _ in added])
            progress = len(lesson.sure) + len(lesson.out) > before
            self._lesson = lesson if progress and self._stays(any(new for _, new in added)) else None
            self._refit(rule.head for rule in advice.rules)
            self._changed()

    def _stays(self, news: bool) -> bool:
        return not news

    def _note(
        self, situation: Context, prediction: Sequence[Rule], advice: Feedback, lesson: _Lesson, numbers: Sequence[int]
    ) -> None:
        concluded = [rule.head for rule in prediction]
        if advice.kind is Kind.INCOMPLETE:
            # The rule is in the coach's model, and so are its conditions and its conclusion.
            rule = advice.rules[0]._replace(name=str(numbers[0]))
            lesson.sure[content(rule)] = rule
            lesson.out.discard(content(rule))
            self.evidence.add_advice(situation, concluded, [*rule.body, rule.head], ())
            return
        # The model does not attack the argument, so it supports nothing that conflicts with a step of it.
        denied = [opponent for rule in advice.rules for opponent in self.world.opponents(rule.head)]
        argued = {*self.world.stated(situation), *concluded, *(rule.head for rule in advice.rules)}
        for rule in prediction:
            if rule.head in denied or any(map(argued.issuperset, rule.exceptions)):
                lesson.out |= {content(rule)} - lesson.sure.keys()
        self.evidence.add_advice(situation, concluded, (), denied)

    def _agree(self, situation: Context, model: Sequence[Rule]) -> None:
        """Make the hypothesis give the coach's model, now that it is known."""
        wanted = {content(rule): rule for rule in model if rule.name}
        refitted: set[Literal] = set()
        while True:
            given = {content(rule): rule for rule in self.dual.rules(situation) if rule.name}
            wrong = [rule.head for key, rule in (wanted | given).items() if (key in wanted) != (key in given)]
            if refitted.issuperset(wrong):
                break
            refitted.update(self._refit(wrong))
            self._changed()
        if wrong or (refitted and self._knotted):
            self._knotted = True
            untangle(self.hypothesis, self.evidence, self.rng)
            self.hypothesis.straighten()
            self._changed()

    def _refit(self, conclusions: Iterable[Literal]) -> set[Literal]:
        """Order anew the rules that compete over these conclusions, and return all that those rules conclude."""
        evidence, hypothesis, done = self.evidence, self.hypothesis, set()
        evidence.read()
        for conclusion in conclusions:
            if conclusion in done:
                continue
            literals, members = hypothesis.contest(conclusion)
            done.update(literals)
            width = len(evidence.situations)
            won = {literal: (evidence.won(literal), place * width) for place, literal in enumerate(literals)}
            proved = sum(evidence.silent << shift for _, shift in won.values())
            records = [self._record(number, won) for number in members]
            order = fit(records, proved, keep_order=self._knotted or not self._inherited.isdisjoint(members))
            hypothesis.raise_to_top([members[index] for index in order])
        return done

    def _record(self, number: int, won: dict[Literal, tuple[int, int]]) -> Record:
        wins = losses = 0
        for instance in self.hypothesis.instances[number]:
            applies = self.evidence.applies(instance)
            bits, shift = won[instance.head]
            wins |= (applies & bits) << shift
            for bits, shift in map(won.__getitem__, self.world.opponents(instance.head)):
                losses |= (applies & bits) << shift
        return Record(self.hypothesis.rules[number].body, wins, losses)


class PassiveLearner(Learner):
    """Answers once for each drawn situation, as in Theorem 4.3. An adversarial coach can hide a rule from it."""

    def _stays(self, news: bool) -> bool:
        return False
