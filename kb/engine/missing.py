"""Which missing values an answer waits for, and which it went ahead without."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from ..logic.context import Context
from ..logic.expressions import MEMBER, TOTALS, operator_of, valued
from ..logic.matching import Binding, extend, substituted
from ..logic.rules import Compound, Force, Literal, Rule, Term, variables
from .arguments import Support, support
from .arithmetic import interval_of
from .debate import Debate
from .rivalry import conflicting_pairs
from .theory import Theory
from .valuation import given_by


class Missing:
    def __init__(self, policy: Theory, debate: Debate) -> None:
        self.policy, self.debate = policy, debate
        self._seen: set[object] = set()

    def awaited(self, goals: Iterable[Literal]) -> list[Term]:
        """The inputs without which the goals stay unknown."""
        self._seen = set()
        return list(dict.fromkeys(each for goal in goals for each in self._behind(goal)))

    def of_quantity(self, quantity: Term) -> list[Term]:
        self._seen = set()
        return list(dict.fromkeys(self._inputs(quantity)))

    def assumed(self, goals: Iterable[Literal]) -> list[tuple[Rule, list[Term]]]:
        """Each rule that would change the argument for the goals, with the missing inputs that hold it back."""
        found: dict[str, tuple[Rule, list[Term]]] = {}
        self._seen = set()
        for literal, rule in self.debate.argument(*goals):
            for other, conditions in self._threats(literal, rule) if rule and rule.name else ():
                unmet = [each for each in conditions if not self.debate.holds(each)]
                if (
                    unmet
                    and all(map(self._is_undecided, unmet))
                    and not variables(t for each in unmet for t in each.arguments)
                ) and (inputs := list(dict.fromkeys(each for one in unmet for each in self._behind(one)))):
                    found.setdefault(other.name, (other, []))[1].extend(inputs)
        return list(found.values())

    def _threats(self, literal: Literal, rule: Rule) -> Iterator[tuple[Rule, Iterable[Literal]]]:
        for source in self._with_exceptions.get((rule.name, rule.rank), ()):
            binding: Binding = {}
            if source.head.predicate == literal.predicate and extend(binding, source.head.arguments, literal.arguments):
                yield from ((source, [substituted(each, binding) for each in part]) for part in source.exceptions)
        for _, rival in conflicting_pairs(self.policy, [rule]):
            binding = {}
            shared = min(len(rival.head.arguments), len(literal.arguments), 1 if valued(literal) is not None else 9)
            if not self.policy.priorities.prefers(rival, rule):
                continue
            if extend(binding, rival.head.arguments[:shared], literal.arguments[:shared]) and not any(
                all(self.debate.holds(substituted(each, binding)) for each in part) for part in rival.exceptions
            ):
                yield rival, [substituted(each, binding) for each in rival.body]

    @cached_property
    def _with_exceptions(self) -> dict[tuple[str, int | None], list[Rule]]:
        found = defaultdict(list)
        for rule in self.policy.rules:
            if rule.exceptions:
                found[rule.name, rule.rank].append(rule)
        return found

    def _is_undecided(self, literal: Literal) -> bool:
        return literal.test is not None and not self.debate.holds(literal) and not self.debate.holds(-literal)

    def _behind(self, goal: Literal) -> Iterator[Term]:
        """Depth first, with a stack of its own: each row of a table rests on the row before."""
        instance, stack = self.debate.instance, [iter([goal])]
        while stack:
            if (literal := next(stack[-1], None)) is None:
                stack.pop()
            elif not (literal in self._seen or self.debate.holds(literal) or self.debate.holds(-literal)):
                self._seen.add(literal)
                for quantity in literal.quantities:
                    yield from self._inputs(quantity)
                rivals = (rule for other in instance.opponents(literal) for rule in instance.concluding(other))
                waiting = (each for each in rivals if each.force is Force.WAITING)
                stack.append(self._open_conditions([*instance.concluding(literal), *waiting]))

    def _in_rules(self, rules: Iterable[Rule]) -> Iterator[Term]:
        return (each for condition in self._open_conditions(rules) for each in self._behind(condition))

    def _open_conditions(self, rules: Iterable[Rule]) -> Iterator[Literal]:
        status = self.debate.status
        for rule in rules:
            if all(map(self._may_hold, rule.body)) and not self._is_excepted(rule):
                doubts = (each for part in rule.exceptions if status.possible.issuperset(part) for each in part)
                yield from (*rule.body, *doubts)

    def _may_hold(self, literal: Literal) -> bool:
        return self._is_granted(literal) or (bool(self.debate.instance.concluding(literal)) and literal in self._open)

    def _is_granted(self, literal: Literal) -> bool:
        if literal.test is None:
            return literal in self.debate.status.possible
        return self.debate.holds(literal) or not self.debate.holds(-literal)

    @cached_property
    def _open(self) -> Support:
        """The conditions that some missing value could give an argument, as open/1 in semantics.lp."""
        instance, holds = self.debate.instance, self.debate.holds
        read = {each for rule in instance.rules for each in rule.body if not each.test}
        rules = [
            Rule("", tuple(each for each in rule.body if not self._is_granted(each)), head)
            for head in read
            if not any(map(holds, instance.opponents(head)))
            for rule in instance.concluding(head)
            if not self._is_excepted(rule)
        ]
        return support(rules, Context())

    def _is_excepted(self, rule: Rule) -> bool:
        return any(all(map(self.debate.holds, part)) for part in rule.exceptions)

    def _inputs(self, quantity: Term) -> Iterator[Term]:
        if quantity in self._seen:
            return
        self._seen.add(quantity)
        working, rules = self.debate.workings.get(quantity), self.debate.instance.rules
        if working is None and (
            quantity in self.debate.context.known
            or any(each.test and given_by(each) == quantity for each in self.debate.status.holds)
        ):
            return
        if operator_of(quantity) in TOTALS and type(quantity) is Compound:
            members = [
                each
                for each in rules
                if each.head.predicate == MEMBER and each.head.arguments[0] == quantity.arguments[0]
            ]
            yield from self._in_rules(members)
            return
        own = [rule for rule in rules if quantity in (given_by(rule.head), valued(rule.head))]
        found = list(self._in_rules(each for each in own if not self.debate.holds(each.head)))
        for read, value in working.read.items() if working else ():
            found += self._inputs(read) if value is None or not interval_of(value).is_exact else ()
        is_concluded = quantity in self.policy.concluded_quantities or any(
            rule.name and given_by(rule.head) is not None for rule in own
        )
        yield from found or ([] if working or is_concluded else [quantity])
