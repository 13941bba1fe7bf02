"""From the cases of a piece of advice to the rules that the engine runs: ranks, "otherwise", "only if" and firmness."""

from collections.abc import Iterator, Sequence

from ...kb.logic.expressions import ADJUSTMENT, MET
from ...kb.logic.matching import may_unify, substituted
from ...kb.logic.predicates import AMOUNT, ANYTHING, EXISTS, GAP, MAY, ME, mode_of, opposite, predicate, timed_event
from ...kb.logic.ranges import Range
from ...kb.logic.rules import DEFINITION_RANK, Conjunction, Force, Literal, Rule, Variable, measure
from .lowering import variables_in
from .meanings import Case

LOCKED_RANK = 2**30
DEFAULT_RANK = -(2**29)
_INSIDE = predicate("be", ["in", GAP])


def spelled_out(rule: Rule) -> list[Rule]:
    """With what one rule's wording leaves to common sense."""
    head, body = rule.head, rule.body
    # "You may spend up to $50" and "never spend over $50" are about each amount in the range.
    if head.arguments and (mode_of(head) == MAY or not head.positive):
        for term in [each for each in head.arguments if type(each) is Range and each.point is None]:
            amount = Variable(f"amount{len(body)}")
            head = substituted(head, {term: amount})
            body = (*body, Literal(AMOUNT, (amount,)), measure(amount, term))
    found = [rule if body is rule.body else rule._replace(head=head, body=body)]
    # "If I travel on Sunday" holds if I am said to travel on Sunday, or if I travel and it is Sunday.
    for stamp, now in _stamps(body).items():
        found += [
            each._replace(
                body=tuple(now if lit == stamp else lit for lit in each.body), exceptions=(*each.exceptions, (-stamp,))
            )
            for each in found
        ]
    for exception in rule.exceptions:
        if stamps := _stamps(exception):
            present = tuple(stamps.get(each, each) for each in exception)
            found = [each._replace(exceptions=(*each.exceptions, present)) for each in found]
    return found


def _stamps(literals: Conjunction) -> dict[Literal, Literal]:
    return {
        each: measure(each.range.unit, each.range) for each in literals if each.test and timed_event(each.arguments[0])
    }


def _waiting(rule: Rule) -> Rule:
    """A variable that only a comparison binds has to range over everything, as the value may be missing."""
    bound = variables_in(each for each in rule.body if not each.test)
    loose = [each for each in variables_in(rule.body) if each not in bound]
    return rule._replace(body=(*(Literal(ANYTHING, (each,)) for each in loose), *rule.body), force=Force.WAITING)


class Chains:
    """Turns cases into rules, in the order in which they stand."""

    def __init__(self) -> None:
        self._order = 0
        self._chain: list[tuple[str, Case]] = []
        """The cases that an "otherwise" would follow, each with the name of its piece, unless they are in `_met`."""
        self._met: list[Literal] = []

    @property
    def has_condition(self) -> bool:
        """Whether an "otherwise" has anything to negate."""
        cases = [case for _, case in self._chain[-1:]]
        return any(case.requirements or all(each.body or each.exceptions for each in case.rules) for case in cases)

    def skip(self) -> None:
        self._chain, self._met = [], []

    def rules(self, name: str, case: Case, locked: bool, unlocked: bool) -> list[Rule]:
        self._order += 1
        support = list(self._meeting()) if case.otherwise else []
        self._chain, self._met = [(name, case)], self._met if case.otherwise else []
        earlier = tuple((each,) for each in self._met)

        def ranked(rules: Sequence[Rule], firm: bool) -> Iterator[Rule]:
            # Later advice wins, but nothing later wins over a locked rule.
            rank = DEFAULT_RANK + self._order if case.default else self._order
            rank = LOCKED_RANK - self._order if locked or (firm and not unlocked) else rank
            for rule in (each for said in rules for each in spelled_out(said)):
                rule = Rule(name, rule.body, rule.head, rank, (*rule.exceptions, *earlier), rule.guards, rule.force)
                waits = (firm and not unlocked) or rule.head.predicate == ADJUSTMENT
                yield _waiting(rule) if waits and not rule.force else rule

        required = [rule for each in case.requirements for rule in each.denials]
        doubts = [
            Rule("", each.scope, opposite(each.head), None, (*each.met, *each.exceptions), force=Force.DOUBTING)
            for each in case.requirements
        ]
        return [*ranked(case.rules, case.firm), *ranked([*required, *doubts], not case.default), *support]

    def _meeting(self) -> Iterator[Rule]:
        """The rules that say that the case before is met. Without variables, one literal stands for the whole chain."""
        for name, case in self._chain:
            said = [
                *case.rules,
                *(Rule("", (*each.scope, *met), each.head) for each in case.requirements for met in each.met),
            ]
            shared = [v for v in variables_in(said[0].body) if all(v in variables_in(each.body) for each in said)]
            met = Literal(MET, (name, self._order, *shared))
            for rule in dict.fromkeys(each._replace(head=met) for one in said for each in spelled_out(one)):
                yield _waiting(rule._replace(rank=DEFINITION_RANK))
            if not shared and self._met and not self._met[-1].arguments[2:]:
                yield Rule("", (self._met.pop(),), met, DEFINITION_RANK, force=Force.WAITING)
            self._met.append(met)


def overrides(later: Case, firm: Case) -> bool:
    """Whether "even if" names the condition of the firm case: wherever that applies, what follows "even if" holds."""
    bodies = [each.body for each in (*firm.rules, *(rule for each in firm.requirements for rule in each.denials))]
    return bool(later.despite) and all(any(_implies(body, each) for each in later.despite) for body in bodies)


def _implies(body: Conjunction, wanted: Conjunction) -> bool:
    def fits(one: Literal, other: Literal) -> bool:
        if other.predicate == EXISTS and one.predicate == _INSIDE and one.arguments[0] == ME:  # "During a freeze"
            one = Literal(EXISTS, one.arguments[1:], one.positive)
        if one.predicate != other.predicate or not may_unify(one.arguments, other.arguments):
            return False
        return bool(one.range.decides(other.range)) if one.test else one.positive == other.positive

    return any(any(fits(one, other) for one in body) for other in wanted[-1:]) and all(
        any(fits(one, other) for one in body)
        or (other.positive and len(other.arguments) == 1 and type(other.arguments[0]) is Variable)
        for other in wanted
    )
