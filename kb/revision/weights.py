"""How much a rule counts: by the data that it covers, and by how many users back it."""

from .class_rules import ClassRule, RuleSet
from .contents import BaseContents


class Scales:
    def __init__(self, base: BaseContents) -> None:
        self.base = base
        self._rows = [(rule.head, base.rows_of(rule)) for rule in base.rows]
        self._written = RuleSet(rule for rule in base.rules if rule.kind == "data")

    def data_under(self, rule: ClassRule) -> tuple[int, int]:
        """How many data rules that the rule covers agree with it, and how many do not."""
        counts = [0, 0]
        if self.base.table:
            covered = self.base.table.cover(rule.body)
            for head, bits in self._rows:
                counts[head.isdisjoint(rule.head)] += (covered & bits).bit_count()
        for other in self._written.near(rule.body) if self._written.rules else ():
            counts[other.head.isdisjoint(rule.head)] += other.overlaps(rule.body)
        return counts[0], counts[1]

    def agreement(self, rule: ClassRule) -> float:
        agreeing, against = self.data_under(rule)
        return agreeing / (agreeing + against) if against else 1.0

    def weight(self, rule: ClassRule) -> int:
        """(1 + agreeing data) × backers. The model backs its explanations, and feedback has at least one backer."""
        backers = max(1, len(rule.backers)) if rule.kind == "feedback" else 1 + len(rule.backers)
        return (1 + self.data_under(rule)[0]) * backers
