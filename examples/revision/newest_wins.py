"""An operator of one's own. Judge it with: advisee operators examples/revision/newest_wins.py:revise"""

from dataclasses import replace


def revise(base, rule):
    """Take the feedback, and drop every rule that shares a case with it, even one that agrees."""
    kept = tuple(other for other in base.rules if not other.overlaps(rule.body))
    return replace(base, rules=kept).with_rules([rule])
