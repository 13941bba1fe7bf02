"""The operators that drop whole rules: partial meet, kernel and consolidation, and bounded inconsistency."""

from collections.abc import Iterable

from ..errors import LimitExceeded
from .asp import derive, solve
from .class_rules import ClassRule, RuleSet
from .contents import BaseContents
from .formulas import TRUE
from .outcome import RuleChange
from .weights import Scales

MAX_CONFLICTS = 50_000
SEARCH_CONFLICTS = 2000
"""How long clingo may look for a smaller set to drop. Any set that it finds keeps the bound."""


def consolidated(
    base: BaseContents, feedback: list[ClassRule], setting: str, firm: set[int | None], tau: float, scales: Scales
) -> list[RuleChange]:
    """What to drop from K ∪ {r}. The feedback is on top, except in semi-revision, where it is one rule among others."""
    prioritised = [] if setting == "semi-revision" else feedback
    screened = setting in ("screened", "selective")
    strong = [*prioritised, *(rule for rule in base.rules if rule.number in firm or rule.is_data)]

    def is_firm(rule: ClassRule) -> bool:
        return rule in prioritised or rule.number in firm or (screened and rule.is_data)

    def entrenchment(rule: ClassRule) -> tuple:
        data = 0 if rule.kind == "data" else 1 if rule.kind == "rows" else 2
        return not is_firm(rule), data, -scales.weight(rule), rule.number or base.last_number + 1

    def counts(first: ClassRule, second: ClassRule) -> bool:
        """A rule that allows no class is in no remainder, so it takes no other with it. τ excuses coherent rules."""
        data, rule = (first, second) if first.is_data else (second, first)
        excusable = tau < 1 and data.is_data and not rule.is_data and (screened or rule not in prioritised)
        return first is second or (
            bool(first.head and second.head) and not (excusable and scales.agreement(rule) >= tau)
        )

    ranked = sorted([*_blocks(base, strong), *base.rules, *feedback], key=entrenchment)
    rank = {rule: at for at, rule in enumerate(ranked)}
    # A rule that loses to one that is sure to stay is settled by that conflict alone, so its others are not sought.
    top = RuleSet(rule for rule in ranked if is_firm(rule) or (rule.is_data and setting != "kernel"))
    sure = RuleSet(
        rule for rule in top if is_firm(rule) or not any(rank[each] <= rank[rule] for each in top.rivals(rule))
    )
    edges, unsettled = [], []
    for rule in ranked:
        winner = next((each for each in sure.rivals(rule) if counts(each, rule)), None)
        if winner and rank[winner] < rank[rule] and not is_firm(rule):
            edges.append((rank[winner], rank[rule]))
        else:
            unsettled.append(rule)
    edges += ((rank[first], rank[second]) for first, second in RuleSet(unsettled).conflicts() if counts(first, second))
    facts = [f"method({'incision' if setting == 'kernel' else 'remainder'})"]
    facts += (f"conflict({first},{second})" for first, second in edges)
    facts += (f"firm({at})" for rule, at in rank.items() if is_firm(rule))
    dropped = {at for (at,) in derive("revision_consolidate", facts)["dropped"]}
    causes: dict[int, tuple[bool, int]] = {}
    for first, second in edges:
        if second in dropped:  # The cause to name is the most entrenched rival, and one that stays if there is one.
            causes[second] = min(causes.get(second, (True, second)), (first in dropped, first))
    return [RuleChange(ranked[at], None, ranked[by], ranked[by].body) for at, (_, by) in sorted(causes.items())]


def bounded(base: BaseContents, feedback: list[ClassRule], scales: Scales) -> list[RuleChange]:
    """The fewest rivals of the feedback to drop, so that no more pairs conflict than before."""
    members = RuleSet([*_blocks(base, feedback), *base.rules])
    causes: dict[ClassRule, list[ClassRule]] = {}
    for rule in feedback:
        for rival in members.rivals(rule):
            causes.setdefault(rival, []).append(rule)
    rivals = sorted(causes, key=lambda rule: (not rule.is_data, -scales.weight(rule)))
    name = {rule: at for at, rule in enumerate(dict.fromkeys([*rivals, *members]), 1)}
    facts = []
    for rule in rivals:
        facts.append(f"rival({name[rule]},{base.pairs(rule, rule)})")
        facts.append(f"new({name[rule]},{sum(base.pairs(rule, cause) for cause in causes[rule])})")
        for other in members.rivals(rule):
            facts.append(
                f"old({min(name[rule], name[other])},{max(name[rule], name[other])},{base.pairs(rule, other)})"
            )
        if len(facts) > MAX_CONFLICTS:
            raise LimitExceeded(
                f"Over {MAX_CONFLICTS:,} conflicts are too many to weigh against each other.",
                "Consolidate the base first, or use another operator.",
            )
    atoms = solve(("revision_bounded",), facts, [f"--solve-limit={SEARCH_CONFLICTS}"])
    dropped = rivals if atoms is None else [rivals[at - 1] for (at,) in atoms["dropped"]]
    return [
        RuleChange(rule, None, causes[rule][0], rule.body if len(feedback) > 1 else feedback[0].body)
        for rule in dropped
    ]


def _blocks(base: BaseContents, strong: Iterable[ClassRule]) -> list[ClassRule]:
    """The rows, in blocks that share their fate: all of a block conflict with the same strong rules and blocks."""
    if base.table is None:
        return []
    cover, cells = base.table.cover, [(TRUE, base.table.full)]
    for rule in (*strong, *base.rows):
        if any(map(rule.conflicts_with, base.rows)):
            sides = ((rule.body, cover(rule.body)), (~rule.body, ~cover(rule.body)))
            cells = [
                (cell if bits & side == bits else cell & formula, bits & side)
                for cell, bits in cells
                for formula, side in sides
                if bits & side
            ]
    return [
        ClassRule(cell & rows.body, rows.head, "rows")
        for cell, bits in cells
        for rows in base.rows
        if bits & cover(rows.body)
    ]
