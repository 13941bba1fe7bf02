"""What a base's feedback adds to the search for a counterfactual, and to the proof that none is smaller."""

import math
from collections.abc import Sequence

from ...kb.revision import Base, ClassRule, all_of, any_of
from ...kb.revision.cuts import MISSING, holds, spans
from ...kb.revision.features import Point
from ...kb.revision.formulas import condition
from ...kb.revision.sat import example, implies


def forbidding(base: Base, point: Point, fixed: Sequence[str], target: str) -> list[ClassRule]:
    """Feedback that rules the class out whatever the other features become. Empty if none does."""
    kept = all_of(condition(each, each.single(value)) for each, value in point.items() if each.name in fixed)
    rules = [rule for rule in base.feedback if target not in rule.head and rule.overlaps(kept)]
    alone = [rule for rule in rules if implies(kept, rule.body)]
    return alone[:1] or (rules if rules and implies(kept, any_of(rule.body for rule in rules)) else [])


def granting(base: Base, point: Point, fixed: Sequence[str], target: str) -> tuple[float, list[Point]]:
    """How many changes it takes at least for feedback to give the class, and points at which some may."""
    fewest, points = math.inf, []
    kept = all_of(condition(each, each.single(value)) for each, value in point.items() if each.name in fixed)
    for rule in base.feedback:
        if target in rule.head and (inside := example(rule.body & kept, base.vocabulary)) is not None:
            hull = {each: cuts for each, cuts in rule.body.hull.items() if not each.terms}
            unmet = {each: cuts for each, cuts in hull.items() if not holds(cuts, point[each])}
            fewest = min(fewest, len(unmet))
            near = {
                each: min((each.pick(span) for span in spans(cuts)), key=lambda at, own=point[each]: abs(at - own))
                for each, cuts in unmet.items()
            }
            points += (point | changes for changes in (near, inside) if MISSING not in changes.values())
    return fewest, points
