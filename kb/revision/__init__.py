"""Bases of rules that stand for a classifier, their revision under feedback, and the postulates.

The words are those of Rago and Martinez, "Advancing Interactive Explainable AI via Belief Change Theory". A *point*
gives every feature a value. A *rule* allows some classes on the points of its *body*. A *base* holds *data* rules, one
for each row of a table, and *explanation* rules. *Feedback* is a rule that a user gives. See docs/revision.md.

    age, job = Feature.number("age", whole=True), Feature.of("job", ["clerk", "none or retired"])
    base = Base(Vocabulary((age, job), ("accept", "reject"))).with_data(frame)
    base = base.with_rules([ClassRule(age.at_most(25.5) & ~job.is_("clerk"), frozenset(["reject"]), precision=0.97)])
    advisee.grammar.bases.save_base(base, "loans.advice")
"""

from typing import TYPE_CHECKING

from ..support.exports import on_first_use

if TYPE_CHECKING:
    from .base import Base as Base
    from .base import Options as Options
    from .class_rules import ClassRule as ClassRule
    from .features import Feature as Feature
    from .features import Vocabulary as Vocabulary
    from .formulas import FALSE as FALSE
    from .formulas import TRUE as TRUE
    from .formulas import Formula as Formula
    from .formulas import all_of as all_of
    from .formulas import any_of as any_of
    from .outcome import Revision as Revision
    from .point_frames import features_of as features_of
    from .postulates import check_postulates as check_postulates
    from .search import check_operator as check_operator
    from .verdicts import Report as Report
    from .verdicts import Verdict as Verdict

_HOMES = {
    **dict.fromkeys(("Base", "Options"), ".base"),
    **dict.fromkeys(("Feature", "Vocabulary"), ".features"),
    **dict.fromkeys(("FALSE", "TRUE", "Formula", "all_of", "any_of"), ".formulas"),
    "features_of": ".point_frames",
    "Revision": ".outcome",
    "check_postulates": ".postulates",
    "ClassRule": ".class_rules",
    "check_operator": ".search",
    **dict.fromkeys(("Report", "Verdict"), ".verdicts"),
}
__getattr__ = on_first_use(__name__, _HOMES)
