"""The revision operators: the three settings of section 4, and the constructions of section 6.

Every operator takes the same steps. The conflicts of the feedback are found. encodings/revision_trust.lp says who gives
way in each. The feedback is narrowed to the part that is taken. Then the losers are narrowed, or some are dropped.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from ..errors import AdviseeError, Contradiction
from .asp import derive
from .class_rules import ClassRule, RuleSet
from .contents import AnyBase, BaseContents, Withdrawal
from .dropping import bounded, consolidated
from .formulas import FALSE, Formula, all_of, any_of, listed
from .outcome import Portion, Revision, RuleChange
from .sat import equivalent, sample_of, satisfiable
from .settings import setting_named
from .simplify import simplify
from .weights import Scales

CREDIBLE = 0.5
"""Feedback is credible if at least this share of the data that it covers agrees with it."""
SPELLED_HOLDERS = 6

_NARROWING = ("s1", "s2", "s3", "data-consistent")


def revise(
    base: AnyBase,
    feedback: ClassRule | Sequence[ClassRule],
    setting: str | None = None,
    *,
    by: str | Sequence[str] | None = None,
    tau: float | None = None,
    protected: Iterable[int] | None = None,
    credible: Callable[[ClassRule], bool] | None = None,
    number: int | None = None,
) -> Revision[AnyBase]:
    """K * r. Several rules are revised by at once, and must agree with each other.

    `by` names the users who back the feedback. `protected` gives the numbers of rules to protect this once, besides
    those that are marked. `credible` replaces the test of the operator credibility-limited. `number` is for the first
    new rule, where the feedback takes the place of one that has been dropped.
    """
    setting = setting_named(setting or base.options.setting)
    tau = base.options.tau if tau is None else replace(base.options, tau=tau).tau
    given = [feedback] if isinstance(feedback, ClassRule) else list(feedback)
    if given and setting == "consolidation":
        raise AdviseeError("Consolidation takes no feedback.", "To add a rule and consolidate, use semi-revision.")
    _refuse_contradictions(given, base)
    names = (by,) if isinstance(by, str) else tuple(by or ())
    firm = {base.rule(number).number for number in protected or ()}
    if number and any(rule.number == number for rule in base.rules):
        raise AdviseeError(f"The base has a rule {number} already.", "Drop it first.")
    reviser = _Reviser(base, setting, tau, firm, credible, number)
    revision = reviser.revise(given, names)
    # Where rules are only narrowed, a protected one that the feedback does not meet makes no difference.
    holders = {rule.number for part in revision.parts for rule in part.holders}
    return replace(revision, plain=tau == 1 and not (reviser.firm & holders if setting in _NARROWING else reviser.firm))


def _refuse_contradictions(feedback: list[ClassRule], base: BaseContents) -> None:
    for rule in feedback:
        base.vocabulary.head(*rule.head)
    if conflict := RuleSet(feedback).conflict:
        if not conflict[0].head or not conflict[1].head:
            raise Contradiction("The feedback allows no class at all.", "Leave at least one class open.")
        first, second = (feedback.index(rule) + 1 for rule in conflict)
        raise Contradiction(
            f"Rules {first} and {second} of the feedback conflict with each other.",
            "Narrow one of them, or give them one after the other.",
        )


class _Reviser:
    def __init__(
        self,
        base: BaseContents,
        setting: str,
        tau: float,
        firm: set[int | None],
        credible: Callable[[ClassRule], bool] | None,
        number: int | None,
    ) -> None:
        self.base, self.setting, self.tau, self.number = base, setting, tau, number
        self.firm = firm | {rule.number for rule in base.rules if rule.protected}
        self.scales = Scales(base)
        self.credible = credible or (lambda rule: self.scales.agreement(rule) >= CREDIBLE)

    def revise(self, given: list[ClassRule], names: tuple[str, ...]) -> Revision:
        base = self.base
        feedback = [self._backed(rule, names) for rule in given]
        choice = {} if self.setting in ("semi-revision", "consolidation") else self._who_gives_way(feedback)
        if self.setting == "screened" and not any(choice["bars"]):
            # Makinson's test is of K_p ∪ {r} as a whole, so a protected core at odds with itself lets nothing in.
            core = RuleSet(rule for rule in base.knowledge if rule.is_data or rule.number in self.firm)
            choice["bars"] = [list(core.conflict or ()) for _ in feedback]
        if any(choice.get("bars", ())):
            parts = [Portion(rule, FALSE, tuple(bars)) for rule, bars in zip(feedback, choice["bars"], strict=True)]
            return Revision(base, base, self.setting, tuple(parts), barred=True)
        parts = [self._part(rule, choice["yields"][at] if choice else []) for at, rule in enumerate(feedback)]
        if self.setting in _NARROWING:
            changes = self._narrowed(parts, choice["wins"])
        elif parts and all(part.taken is FALSE for part in parts) and self.setting == "selective":
            changes = []
        else:
            parts, changes = self._dropped(parts)
        tolerated = {rule: None for rules in choice.get("tolerated", ()) for rule in rules}
        return self._applied(parts, changes, tuple(tolerated))

    def _backed(self, rule: ClassRule, names: tuple[str, ...]) -> ClassRule:
        """The feedback with everyone who backs it, now or earlier."""
        earlier = (self._twin(rule, self.base.proposals), self._twin(rule, self.base.rules))
        backers: dict[str, str] = {}
        for name in (*(name for twin in earlier if twin for name in twin.backers), *rule.backers, *names):
            backers.setdefault(name.strip().casefold(), name.strip())
        return ClassRule(
            simplify(rule.body), rule.head, "feedback", tuple(filter(None, backers.values())), rule.protected
        )

    def _twin(self, rule: ClassRule, rules: Iterable[ClassRule]) -> ClassRule | None:
        """The rule with the same interpretation, if there is one."""
        rules = [other for other in rules if other.head == rule.head]
        if sum(other.body.size for other in rules) > 50:  # A few points tell most rules apart sooner than proofs do.
            probe = self.base.table
            if probe is None or not probe.cover(rule.body):
                probe = sample_of([rule.body] * 64, self.base.vocabulary)
            rules = [other for other in rules if probe.cover(other.body) == probe.cover(rule.body)]
        return next((other for other in rules if equivalent(rule.body, other.body)), None)

    def _who_gives_way(self, feedback: list[ClassRule]) -> dict[str, list[list[ClassRule]]]:
        """For each outcome of revision_trust.lp, and each rule of the feedback, the rules with that outcome."""
        rivals = [list(self.base.knowledge.rivals(rule)) for rule in feedback]
        members = list(dict.fromkeys([*feedback, *(rule for rules in rivals for rule in rules)]))
        name = {rule: at for at, rule in enumerate(members)}
        facts = [f"setting({self.setting.replace('-', '_')})"]
        for rule, rules in zip(feedback, rivals, strict=True):
            facts += (f"conflict({name[rule]},{name[other]})" for other in rules)
            if self.tau < 1 and self.scales.agreement(rule) >= self.tau:
                facts.append(f"coherent({name[rule]})")
            if self.setting == "credibility-limited" and rules and not self.credible(rule):
                facts.append(f"incredible({name[rule]})")
        facts += (f"data({at})" for rule, at in name.items() if rule.is_data)
        facts += (f"protected({at})" for rule, at in name.items() if rule.number in self.firm)
        if self.setting == "s2":
            weights = [self.scales.weight(rule) for rule in members]
            rank = {weight: at for at, weight in enumerate(sorted(weights))}  # clingo's integers are small.
            facts += (f"weight({at},{rank[weight]})" for at, weight in enumerate(weights))
        atoms = derive("revision_trust", facts)
        choice = {
            outcome: [[members[other] for one, other in atoms[outcome] if one == name[rule]] for rule in feedback]
            for outcome in ("wins", "yields", "bars")
        }
        settled = [{*wins, *yields} for wins, yields in zip(choice["wins"], choice["yields"], strict=True)]
        choice["tolerated"] = [[each for each in rules if each not in settled[at]] for at, rules in enumerate(rivals)]
        return choice

    def _part(self, rule: ClassRule, holders: list[ClassRule]) -> Portion:
        if holders and self._twin(rule, self.base.rules):  # It is there already, conflicts and all.
            return Portion(rule, rule.body, ())
        taken = simplify(self._without(rule.body, holders)) if holders else rule.body
        return Portion(rule, taken if satisfiable(taken) else FALSE, tuple(holders))

    def _without(self, body: Formula, rules: Sequence[ClassRule]) -> Formula:
        """The body where none of the rules applies. Rows are excepted by their labels, not one by one."""
        table, cuts, labels = self.base.table, [], []
        written = [rule.body for rule in rules if rule.kind != "rows"]
        for rule in rules:
            if rule.kind != "rows" or table is None:
                cuts.append(~rule.body)
                continue
            rows = listed(table, rule.head)
            within = table.cover(body) & table.cover(rows) & ~reduce(or_, map(table.cover, written), 0)
            if not within & table.cover(rule.body):  # Other rules keep the feedback off these rows already.
                continue
            gone = [each.region for each in self.base.withdrawn if rule.head <= each.classes]
            if gone := [each for each in gone if table.cover(each) & within]:
                cuts.append(~(rows & ~any_of(gone)))
            else:
                labels += rule.head
        return all_of([body, *([~listed(table, labels)] if table else []), *cuts])

    def _narrowed(self, parts: list[Portion], wins: list[list[ClassRule]]) -> list[RuleChange]:
        """Each loser gives way only where feedback is in fact taken."""
        cuts: dict[ClassRule, list[tuple[Formula, ClassRule]]] = {}
        for part, losers in zip(parts, wins, strict=True):
            holders, body = RuleSet(part.holders), part.feedback.body
            for rule in losers if part.taken is not FALSE else ():
                cut = body
                if part.holders:
                    near = holders.near(rule.body)
                    if len(near) > 1 and self.base.is_consistent():  # Then it meets no rule of another class.
                        near = [each for each in near if not each.head.isdisjoint(rule.head)]
                    near = [each for each in near if each.kind != "rows" or each.overlaps(rule.body & body)]
                    cut = self._without(body, near) if len(near) <= SPELLED_HOLDERS else part.taken
                if cut is body or rule.overlaps(cut):
                    cuts.setdefault(rule, []).append((cut, part.feedback))
        changes = []
        for rule, losses in cuts.items():
            if rule.kind == "rows":
                changes += (RuleChange(rule, None, cause, cut) for cut, cause in losses)
                continue
            lost = any_of(cut for cut, _ in losses)
            rest = simplify(rule.body & ~lost)
            changes.append(
                RuleChange(rule, replace(rule, body=rest) if satisfiable(rest) else None, losses[0][1], lost)
            )
        return changes

    def _dropped(self, parts: list[Portion]) -> tuple[list[Portion], list[RuleChange]]:
        taken = {replace(part.feedback, body=part.taken): part for part in parts if part.taken is not FALSE}
        if self.setting == "bounded-inconsistency":
            fresh = [rule for rule in taken if not self._twin(rule, self.base.rules)]
            return parts, bounded(self.base, fresh, self.scales)
        changes = consolidated(self.base, list(taken), self.setting, self.firm, self.tau, self.scales)
        lost = {taken[change.old].feedback: change.cause for change in changes if change.old in taken}
        parts = [
            Portion(part.feedback, FALSE, (lost[part.feedback],)) if part.feedback in lost else part for part in parts
        ]
        return parts, [change for change in changes if change.old not in taken]

    def _applied(self, parts: list[Portion], changes: list[RuleChange], tolerated: tuple[ClassRule, ...]) -> Revision:
        base = self.base
        rules = {rule.number: rule for rule in base.rules}
        regions: dict[Formula, frozenset[str]] = {}
        for change in changes:
            if change.old.kind == "rows":
                regions[change.lost] = regions.get(change.lost, frozenset()) | change.old.head
            elif change.new is None:
                del rules[change.old.number]
            else:
                rules[change.old.number] = change.new
        last, proposals, placed = base.last_number, list(base.proposals), []
        for part in parts:
            rule, twin = replace(part.feedback, body=part.taken), None
            # Feedback that covers nothing is left out, unless relative success needs it to account for a change.
            if part.taken is not FALSE or (changes and not part.holders):
                twin = self._twin(rule, rules.values())
                if twin:
                    backers = tuple(dict.fromkeys((*twin.backers, *rule.backers)))
                    rule = replace(twin, backers=backers, protected=twin.protected or rule.protected)
                    if base.table and rule.kind == "explanation" and not rule.backers:
                        # With no name to show for it, only its kind says that it now overrides the model.
                        rule = replace(rule, kind="feedback")
                elif self.number and self.number not in rules:
                    rule = replace(rule, number=self.number)
                else:
                    rule = replace(rule, number=(last := last + 1))
                rules[rule.number] = rule
            placed.append(replace(part, rule=rule if rule.number else None, known=twin is not None))
            if (self.setting == "s2" or not part.holders) and (earlier := self._twin(part.feedback, proposals)):
                proposals.remove(earlier)
            if self.setting == "s2" and part.feedback.backers and part.holders:
                placed[-1] = replace(placed[-1], waiting=self._could_gain(part))
                proposals += [part.feedback] if placed[-1].rule or placed[-1].waiting else []
        withdrawn = (*base.withdrawn, *(Withdrawal(simplify(region), classes) for region, classes in regions.items()))
        after = replace(base, rules=tuple(rules.values()), withdrawn=withdrawn, proposals=tuple(proposals))
        same = (after.rules, after.withdrawn, after.proposals) == (base.rules, base.withdrawn, base.proposals)
        return Revision(base, base if same else after, self.setting, tuple(placed), tuple(changes), tolerated)

    def _could_gain(self, part: Portion) -> bool:
        """Whether some of the feedback gave way by its weight alone, so that more backers could tip the balance."""
        firm = [rule for rule in part.holders if rule.is_data or rule.number in self.firm]
        free = self._without(part.feedback.body, firm)
        return any(rule.overlaps(free) for rule in part.holders if rule not in firm)
