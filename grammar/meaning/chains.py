"""From the cases of a piece of advice to the rules that the engine runs: ranks, "otherwise", "only if" and firmness."""

from collections.abc import Iterator, Sequence

from ...kb.logic.expressions import ADJUSTMENT, MET
from ...kb.logic.matching import may_unify
from ...kb.logic.predicates import ANYTHING, EXISTS, GAP, ME, kind_named, opposite, predicate
from ...kb.logic.rules import DEFINITION_RANK, Conjunction, Force, Literal, Rule, Variable
from .implications import closure
from .lowering import variables_in
from .meanings import Case
from .spelling_out import spelled_out

LOCKED_RANK = 2**30
DEFAULT_RANK = -(2**29)
_INSIDE = predicate("be", ["in", GAP])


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
        found = list(self._meeting()) if case.otherwise else []
        self._chain, self._met = [(name, case)], self._met if case.otherwise else []
        own = self._ranked(name, case.spelled_out, case, locked, case.firm and not unlocked)
        if case.requirements:
            required = [rule for each in case.requirements for rule in each.denials]
            required += [
                Rule("", each.scope, opposite(each.head), None, (*each.met, *each.exceptions), force=Force.DOUBTING)
                for each in case.requirements
            ]
            spelled = [each for rule in required for each in spelled_out(rule)]
            own += self._ranked(name, spelled, case, locked, not (case.default or unlocked))
        return own + found

    def _ranked(self, name: str, rules: Sequence[Rule], case: Case, locked: bool, firm: bool) -> list[Rule]:
        """Later advice wins, but nothing later wins over a locked rule."""
        rank = DEFAULT_RANK + self._order if case.default else self._order
        rank = LOCKED_RANK - self._order if locked or firm else rank
        earlier, found = tuple([(each,) for each in self._met]), []
        for _, body, head, _, exceptions, guards, force in rules:
            rule = Rule(name, body, head, rank, exceptions + earlier, guards, force)
            found.append(_waiting(rule) if (firm or head.predicate == ADJUSTMENT) and not force else rule)
        return found

    def _meeting(self) -> Iterator[Rule]:
        """The rules that say that the case before is met. With like variables, one literal covers the chain."""
        for name, case in self._chain:
            required = [Rule("", (*each.scope, *met), each.head) for each in case.requirements for met in each.met]
            said = [variables_in(each.body) for each in (*case.rules, *required)]
            shared = tuple(variable for variable in said[0] if all(variable in each for each in said))
            met = Literal(MET, (name, self._order, *shared))
            rules = (*case.spelled_out, *(each for rule in required for each in spelled_out(rule)))
            own = [Rule(r.name, r.body, met, DEFINITION_RANK, r.exceptions, r.guards, Force.WAITING) for r in rules]
            yield from map(_waiting, dict.fromkeys(own)) if any(said) or own[1:] else own
            if self._met and self._met[-1].arguments[2:] == shared:
                yield Rule("", (self._met.pop(),), met, DEFINITION_RANK, force=Force.WAITING)
            self._met.append(met)


def overrides(later: Case, firm: Case) -> bool:
    """Whether "even if" names the condition of the firm case: wherever that applies, what follows "even if" holds."""
    bodies = [each.body for each in (*firm.rules, *(rule for each in firm.requirements for rule in each.denials))]
    return bool(later.despite) and all(any(_implies(body, each) for each in later.despite) for body in bodies)


def is_narrower(earlier: Case, later: Case) -> bool:
    """Whether the later case would always win over the earlier, as "over $100" would over "over $200"."""
    return all(any(each.body and _implies(rule.body, each.body) for each in later.rules) for rule in earlier.rules)


def _implies(body: Conjunction, wanted: Conjunction) -> bool:
    body = (*body, *closure(each for each in body if kind_named(each)))  # A hazardous ship is hazardous.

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
