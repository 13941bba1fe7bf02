"""Why and why not, in words."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...grammar.files.english_wording import EnglishWording
from ...grammar.meaning.chains import DEFAULT_RANK, LOCKED_RANK
from ...grammar.write.phrasing import counted, listed, sentence
from ...grammar.write.speaker import Speaker
from ...grammar.write.writer import write_rules
from ...kb.engine.debate import Debate, Fate, Outcome
from ...kb.engine.missing import Missing
from ...kb.engine.theory import Theory
from ...kb.engine.wording import Wording
from ...kb.logic.context import Context
from ...kb.logic.expressions import MET, leaves, operator_of, valued
from ...kb.logic.matching import match
from ...kb.logic.predicates import is_now, opposite, timed_event
from ...kb.logic.ranges import Range
from ...kb.logic.rules import DIFFERENCE, Force, Literal, Rule, Term, measure, variables
from ...kb.logic.units import DATE, MOMENT, TEXT, conversion
from ...kb.policy import Policy
from .attempts import outcomes_for, outcomes_of
from .inquiry import is_obvious

MAX_STEPS = 8
MAX_RULES = 4
_MAX_DEPTH = 2
_LOCKED = LOCKED_RANK // 2
"""Locked rules count down from their rank and others count up from 0, so this lies between them."""


class Explainer:
    def __init__(self, policy: Theory, debate: Debate, speaker: Speaker, wording: Wording) -> None:
        self.policy, self.debate, self.speaker = policy, debate, speaker
        self.wording, self.missing = wording, Missing(policy, debate)
        self.values = Context(each for each in debate.status.holds if each.test)

    def say(self, literal: Literal) -> str:
        self.speaker.introduced = set()
        return self.speaker.clause(literal)

    def cite(self, rule: Rule) -> str:
        text = self.wording.quote(rule.name) or write_rules(
            [each for each in self.policy.rules if each.name == rule.name], {}
        )
        opening = text.partition("\n")[0].rstrip(".:").replace("`", "")
        return f'{self.source(rule)} ("{opening}")'

    def source(self, rule: Rule) -> str:
        """ "Rule 3", or "rule 3, row 2" for a table."""
        if not re.search(r"\btable( below)?:\n|table in \"", self.wording.quote(rule.name)):
            return f"rule {rule.name}"
        # Each row has the next rank: upwards, or in a locked table downwards.
        rows = (each for each in self.policy.rules if each.name == rule.name and each.head.predicate != MET)
        ranks = [abs(each.rank or 0) for each in rows]
        first = max(ranks) if max(ranks) > _LOCKED else min(ranks)
        return f"rule {rule.name}, row {abs(abs(rule.rank or 0) - first) + 1}"

    def assumptions(self, goals: Sequence[Literal]) -> list[str]:
        """What a missing value could still change about supported literals."""
        return [
            f"This assumes that {'the exception to ' if self.debate.holds(rule.head) else ''}{self.source(rule)} "
            f"does not apply: I don't know {self.names(missing)}."
            for rule, missing in self.missing.assumed(goals)[:2]
        ]

    def names(self, quantities: Sequence[Term]) -> str:
        self.speaker.introduced = set()
        return listed([self.speaker.quantity(each) for each in quantities], "or", most=6)

    def why(self, goals: Sequence[Literal], most: int = MAX_STEPS) -> list[str]:
        """The argument for supported literals, and the counter-arguments that it beat."""
        steps = [
            (literal, rule)
            for literal, rule in self.debate.argument(*goals)
            if rule and rule.name and literal.predicate != MET
        ]
        lines = [self._step(literal, rule) for literal, rule in steps]
        if len(lines) > most:
            lines[2 : 3 - most] = [f'({counted(len(lines) - most + 1, "more step")}: say "Show the tree." for all.)']
        told = [self.reason(goal) for goal in goals if self.debate.reached.get(goal) is None and not is_obvious(goal)]
        if not steps and not told:
            told = [
                self.reason(each) for each, rule in self.debate.argument(*goals) if not rule and not is_obvious(each)
            ]
        if told:
            lines.insert(0, sentence(f"you told me that {listed(told)}"))
        contested = [
            *(goal for goal in goals if self.debate.reached.get(goal) is None),
            *(literal for literal, _ in steps),
        ]
        counters = {each.rule.name: each for literal in contested for each in self.counters(literal)}
        lines += [self.beaten(each) for each in list(counters.values())[: most // 2]]
        if len(counters) > most // 2:
            lines.append(f"{counted(len(counters) - most // 2, 'more rule')} lost too.")
        return lines

    def why_not(self, goal: Literal, depth: int = 0) -> list[str]:
        """What became of each rule that could have concluded the literal, the closest first."""
        outcomes: dict[str, list[Outcome]] = {}
        for outcome in sorted(
            self.attempts(goal), key=lambda each: len(each.literals) if each.fate is Fate.UNMET else 0
        ):
            outcomes.setdefault(outcome.rule.name, []).append(outcome)
        lines, deeper = [], []
        for branches in list(outcomes.values())[: MAX_RULES - depth]:
            if branches[0].fate is not Fate.UNMET:
                lines.append(self.beaten(branches[0]))
                continue
            unmet = self._unmet_in(branches)
            lines.append(self._not_applying(branches[0].rule, unmet))
            deeper += [
                each for each in unmet if not self.debate.holds(opposite(each)) and not variables(each.arguments)
            ]
        if len(outcomes) > MAX_RULES - depth:
            lines.append(f"{counted(len(outcomes) - MAX_RULES + depth, 'more rule')} could not decide it either.")
        for literal in list(dict.fromkeys(deeper))[:2] if depth < _MAX_DEPTH else ():
            lines += self.why_not(literal, depth + 1)
        return list(dict.fromkeys(lines))

    def fate_of(self, name: str) -> list[str]:
        """Whether one piece of advice won, and if not why not."""
        outcomes = outcomes_of(name, self.policy, self.debate)
        if not outcomes:
            return [f"Rule {name} decides nothing."]
        if outcomes[0].fate is Fate.ACCEPTED:
            return [f"Rule {name} applies, and wins.", *self.why([outcomes[0].rule.head])]
        if outcomes[0].fate is not Fate.UNMET:
            return [self.beaten(outcomes[0])]
        return [self._not_applying(outcomes[0].rule, self._unmet_in(outcomes))]

    def _unmet_in(self, branches: Sequence[Outcome]) -> list[Literal]:
        return [literal for each in branches[:MAX_RULES] for literal in self._telling(each.literals)]

    def _not_applying(self, rule: Rule, unmet: Sequence[Literal]) -> str:
        reasons = listed(list(dict.fromkeys(map(self.failure, unmet)))) or "one of its comparisons fails"
        return sentence(f"{self.cite(rule)} does not apply: {reasons}")

    def attempts(self, goal: Literal) -> Iterator[Outcome]:
        """The fate of every piece of advice whose conclusion fits the goal."""
        return outcomes_for(goal, self.policy, self.debate)

    def reason(self, literal: Literal) -> str:
        """A condition that holds, with the value that makes it hold."""
        if literal.test is None:
            return self.say(literal)
        return self._with_values(literal, literal) or self.say(literal)

    def failure(self, literal: Literal) -> str:
        """A condition that does not hold: false, with the value that makes it so, or not known."""
        if literal.test is not None:
            missing = [each for each in literal.quantities if each not in self.values.known]
            if faults := [found.fault for each in missing if (found := self.debate.workings.get(each)) and found.fault]:
                return faults[0][0].lower() + faults[0][1:].rstrip(".")
            missing = [each for one in missing for each in self.missing.of_quantity(one) or leaves(one)]
            if self.values.decides(literal) is False:
                return self._with_values(-literal, literal) or self.say(-literal)
            if missing:
                return f"I don't know {self.names(list(dict.fromkeys(missing)))}"
            known = _fullest(self.values.known[literal.arguments[0]])
            if conversion(known.unit, literal.range.unit) is None:
                stated = self.say(measure(literal.arguments[0], known))
                return f"{stated}, which I cannot compare with {self.speaker.values(literal.range)}"
        rivals = (opposite(literal), *self.debate.instance.opponents(literal))
        if denial := next((each for each in rivals if self.debate.holds(each)), None):
            return self.say(denial)
        concluded = any(
            rule.name
            and rule.head.predicate == literal.predicate
            and rule.head.positive == literal.positive
            and match(rule.head, literal) is not None
            for rule in self.policy.rules
        )
        said = self.say(literal)
        return f"I could not conclude that {said}" if concluded else f"I don't know whether {said}"

    def tree(self, goals: Sequence[Literal]) -> list[str]:
        """The whole argument, indented, with the counter-arguments under the step that they attack."""
        lines, seen = [], set()
        todo: list[tuple[Literal, int]] = [(goal, 0) for goal in reversed(goals)]
        while todo:
            literal, depth = todo.pop()
            rule, indent = self.debate.reached.get(literal), "  " * min(depth, 30)
            if rule is None:
                source = "a fact"
            elif literal in seen:
                source = "see above"
            else:
                source = f"rule {rule.name}" if rule.name else "by definition"
            lines.append(f"{indent}{self.reason(literal)}  [{source}]")
            if literal not in seen:
                seen.add(literal)
                lines += [
                    f"{indent}  against: {self.say(each.rule.head)}  [rule {each.rule.name}, {self._fate(each)}]"
                    for each in self.debate.counters(literal)
                ]
                todo += [(each, depth + 1) for each in reversed(rule.body if rule else ()) if not is_obvious(each)]
        return lines

    def premises(self, literals: Iterable[Literal]) -> str:
        return listed(self._reasons(list(literals)))

    def _reasons(self, literals: Sequence[Literal]) -> list[str]:
        said = {timed_event(each.arguments[0]) for each in literals if each.test}
        return [self.reason(each) for each in literals if not is_obvious(each) and each not in said]

    def grounds(self, rule: Rule) -> str:
        """Its conditions, and for an "otherwise" why the cases before it are not met. Each fact is said once."""
        met, failed = list(rule.body), []
        for failure in reversed(self._unmet_before(rule)):
            passed = next((each for each in met if each.test and each.arguments == failure.arguments), None)
            if passed and failure.test and Context([passed]).decides(failure) is False:
                continue  # What is above 2 kg is plainly not at most 2 kg.
            if passed and (band := self._band(passed, failure)):
                met.remove(passed)
                failed.append(band)
            else:
                failed.append(self.failure(failure))
        return listed(list(dict.fromkeys([*self._reasons(met), *failed])))

    def counters(self, literal: Literal) -> list[Outcome]:
        """The rules against a conclusion, less the "otherwise" of its own rule, whose fate only repeats the reason."""
        winner = self.debate.reached.get(literal)

        def follows_winner(outcome: Outcome) -> bool:
            if not winner or outcome.fate is not Fate.EXCEPTED or outcome.literals[0].predicate != MET:
                return False
            case = self._earlier_case(outcome.literals[0])
            return case is not None and case.body == winner.body

        return [each for each in self.debate.counters(literal) if not follows_winner(each)]

    def conditions_behind(self, goals: Sequence[Literal]) -> list[Literal]:
        """Those that the argument meets, and those that it fails on the way to an "otherwise"."""
        rules = [rule for _, rule in self.debate.argument(*goals) if rule]
        return [each for rule in rules for each in (*rule.body, *self._unmet_before(rule))]

    def _band(self, passed: Literal, failed: Literal) -> str:
        """ "The amount is $500, which is above $100 but not above $1,000"."""
        quantity, known = passed.arguments[0], self.values.known.get(passed.arguments[0])
        if (
            not known
            or operator_of(quantity)
            or len(passed.quantities) > 1
            or not (passed.positive and failed.positive)
        ):
            return ""
        if self.values.decides(failed) is not False or (value := _fullest(known)) == passed.range:
            return ""
        within, beyond = (self.speaker.values(each.range) for each in (passed, failed))
        return f"{self.say(measure(quantity, value))}, which is {within} but not {beyond}"

    def _unmet_before(self, rule: Rule) -> list[Literal]:
        """For an "otherwise", a condition that fails in each case before it, the nearest first."""
        todo, failures = _cases_before(rule), {}
        while todo and len(failures) < MAX_RULES:
            for case in (each for each in self.policy.rules if each.head == todo[0]):
                todo += [each for each in case.body if each.predicate == MET]
                unmet = [each for each in case.body if each.predicate != MET and not self.debate.holds(each)]
                for each in self._telling(unmet)[:1]:  # Of several bands of one quantity, the nearest says enough.
                    failures.setdefault(each.arguments if each.test else each, each)
            del todo[0]
        return list(failures.values())

    def _step(self, literal: Literal, rule: Rule) -> str:
        if (quantity := valued(literal)) is not None and not rule.body and quantity in self.values.known:
            literal = measure(quantity, self.values.known[quantity][0])
        premises = self.grounds(rule)
        start = f"{premises}, so {self.say(literal)}" if premises else self.say(literal)
        return sentence(f"{start}, by {self.cite(rule)}")

    def beaten(self, outcome: Outcome) -> str:
        premises = self.premises(outcome.rule.body)
        if outcome.fate is Fate.UNMET:
            failures = listed([self.failure(each) for each in outcome.literals])
            return sentence(f"{self.cite(outcome.rule)} would say otherwise, but {failures}")
        if outcome.fate is Fate.EXCEPTED and outcome.rule.force is Force.DOUBTING:
            return sentence(f"{self.cite(outcome.rule)} is no obstacle, since {self.premises(outcome.literals)}")
        start = f"{self.cite(outcome.rule)} applies" + (f" because {premises}" if premises else "")
        if outcome.fate in (Fate.EXCEPTED, Fate.DOUBTED):
            start = f"{self.cite(outcome.rule)} would apply"
        return sentence(f"{start}, but {self._fate(outcome)}")

    def _fate(self, outcome: Outcome) -> str:
        rival = outcome.rival
        match outcome.fate:
            case Fate.EXCEPTED if outcome.literals[0].predicate == MET:
                case = self._earlier_case(outcome.literals[0])
                return (
                    f"it only holds otherwise, and {(case and self.premises(case.body)) or 'an earlier case applies'}"
                )
            case Fate.DOUBTED if outcome.rule.force is Force.DOUBTING:
                return f"I don't know whether {self.premises(outcome.literals) or 'what it requires is so'}"
            case Fate.DOUBTED if missing := self.missing.awaited(outcome.literals):
                return f"an earlier case may apply, and I don't know {self.names(missing)}"
            case Fate.UNRESOLVED if rival and rival.force is Force.DOUBTING:
                needed = self.debate.outcome(rival).literals
                unmet = listed([self.failure(each) for each in needed if not self.debate.holds(each)])
                return f"{self.cite(rival)} has to be met{f', and {unmet}' if unmet else ''}"
            case Fate.UNRESOLVED if rival and (missing := self.missing.awaited([*rival.body, *_cases_before(rival)])):
                return f"{self.cite(rival)} would beat it if it applied, and I don't know {self.names(missing)}"
            case Fate.EXCEPTED:
                return "its exception holds" + (f": {said}" if (said := self.premises(outcome.literals)) else "")
            case Fate.DOUBTED:
                doubted = listed([self.say(each) for each in outcome.literals])
                return f"it is undecided whether {doubted}, which would be an exception"
            case Fate.OVERRULED:
                return f"you told me that {self.say(outcome.literals[0])}, and a fact beats any rule"
            case Fate.DEFEATED if rival and rival.name:
                return f"rule {rival.name} beats it: {self.priority(rival, outcome.rule)}"
            case Fate.DEFEATED:
                return self.say(outcome.literals[0])
            case Fate.UNRESOLVED if rival and self.policy.priorities.prefers(rival, outcome.rule):
                return f"{self.cite(rival)} would beat it, and I cannot settle whether that applies"
            case Fate.UNRESOLVED if rival and rival.name == outcome.rule.name:
                return f"by the same rule {self.say(rival.head)}, and the two conflict"
            case Fate.UNRESOLVED if rival:
                return f"it conflicts with {self.cite(rival)} and neither has priority"
            case Fate.UNMET:
                return "its conditions do not hold"
        return "it is not settled"

    def _earlier_case(self, met: Literal) -> Rule | None:
        while (rule := self.debate.reached.get(met)) and rule.body and rule.body[0].predicate == MET:
            met = rule.body[0]
        return rule

    def priority(self, winner: Rule, loser: Rule) -> str:
        if self.policy.priorities.is_stated(winner.name, loser.name):
            return 'it says "even if"' if ", even if " in self.wording.quote(winner.name) else "you ranked it higher"
        if not self.policy.priorities.prefers(winner, loser):
            return "its own rivals are all defeated"
        if not self.wording.quote(winner.name):
            return "it has the higher priority"
        if (winner.rank or 0) > _LOCKED:
            return "it is firm" if winner.force else "it is locked"
        if DEFAULT_RANK < (loser.rank or 0) < 0 <= (winner.rank or 0):
            return f"rule {loser.name} is only a default"
        return "it came later"

    def _with_values(self, holding: Literal, condition: Literal) -> str:
        """ "The temperature is 24, which is not above 26"."""
        if any(map(operator_of, holding.quantities)):
            inputs = [(leaf, self.values.known.get(leaf)) for each in holding.quantities for leaf in leaves(each)]
            stated = [self.say(measure(leaf, _fullest(ranges))) for leaf, ranges in inputs if ranges]
            return f"{self.say(holding)} ({listed(stated)})" if stated else ""
        known = [self.values.known.get(each) for each in holding.quantities]
        stated = [
            measure(quantity, _fullest(ranges))
            for quantity, ranges in zip(holding.quantities, known, strict=True)
            if ranges
        ]
        if len(stated) < len(known) or holding in stated:
            return ""
        values = listed([self.say(each) for each in stated])
        if holding.predicate == DIFFERENCE:
            return f"{self.say(holding)} ({values})"
        if holding == condition and is_now(holding.arguments[0]) and " or " in self.speaker.values(condition.range):
            return values
        wanted = self.speaker.values(condition.range)
        if type(amount := holding.arguments[0]) is Range:  # One that was asked about.
            return f"{self.speaker.values(amount)} is {'' if holding == condition else 'not '}{wanted}"
        if stated[0].range.point is not None and condition.range.point is not None:
            return values
        if condition.range.unit != TEXT and (excluded := condition.range.complement()).point is not None:
            return f"{values} (not {self.speaker.values(excluded)})" if holding == condition else values
        return f"{values} ({wanted})" if holding == condition else f"{values}, which is not {wanted}"

    def _telling(self, unmet: Sequence[Literal]) -> list[Literal]:
        """A false condition settles the matter, so the unknown ones beside it are left out."""
        false = [
            each
            for each in unmet
            if self.debate.holds(opposite(each)) or (each.test and self.values.decides(each) is False)
        ]
        return false or list(unmet)


def explainer_for(policy: Policy, context: Iterable[Literal]) -> Explainer:
    """For an English or a Prudens policy, outside a dialogue."""
    wording = policy.wording
    if not isinstance(wording, EnglishWording):
        return Explainer(policy, policy.debate(context), Speaker({}, replying=True), wording)
    staged, prepared, _ = wording.stage(policy, context)
    return Explainer(staged, staged.debate_in(prepared), wording.speaker(), wording)


def _cases_before(rule: Rule) -> list[Literal]:
    """For an "otherwise", the literals that say that an earlier case is met."""
    return [each for part in rule.exceptions for each in part if each.predicate == MET]


def _fullest(ranges: Sequence[Range]) -> Range:
    """The date, and not the weekday or the month that it implies."""
    return min(ranges, key=lambda each: (each.unit != MOMENT or each.point is None, each.unit != DATE))
