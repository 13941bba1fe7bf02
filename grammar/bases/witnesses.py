"""Why a postulate fails, in English."""

from ...kb.revision.base import Base
from ...kb.revision.class_rules import ClassRule
from ...kb.revision.features import Point
from ...kb.revision.points import Points
from ...kb.revision.postulates import Violation, check_postulates
from ...kb.revision.search import Counterexample
from ..write.phrasing import listed, sentence
from .words import SHOWN, Words

_FAULTS = {
    "unenforced": "no rule of the new base makes the class {head} {where}, as the feedback asks",
    "removed": "the feedback is not in the new base as it was given, and yet {rule} is gone",
    "added": "the feedback is not in the new base as it was given, and yet {rule} was added",
    "foreign": "{rule} is new, and is not the feedback",
    "beyond_base": "{rule} is new, and the old base did not say so {where}",
    "beyond_both": "{rule} is new, and neither the old base nor the feedback says so {where}",
    "beyond_feedback": "{rule} is new, and the feedback does not say so {where}",
    "conflict": "{rule} and {other} allow no class in common {where}",
    "innocent": "{rule} is gone, though it conflicts with nothing in the old base or the feedback",
    "replaced": "the old {rule} is gone, and the new {other} is neither from the old base nor the feedback",
    "unmended": "a rule was removed without making the base consistent: {rule} and {other} conflict {where}",
    "needless": "{rule} is gone, though it conflicts only with rules that the new base has no room for",
}

_LESSONS = {
    "proxy_success": "No part of the feedback that the result enforces leads to the same result.",
    "weak_proxy_success": "No feedback that the result enforces leads to the same result.",
    "uniformity": "The two conflict with the same rules, but different rules are kept.",
    "data_consistency_preservation": "A rule now conflicts with the data.",
    "inconsistency_bounded": "More pairs of rules conflict than before.",
    "dp1": "The second feedback enforces the first, yet the first makes a difference.",
    "dp2": "The second feedback contradicts the first, yet the first makes a difference.",
    "dp3": "The second feedback alone leads to enforcing the first, but not after the first.",
    "dp4": "The second feedback alone leaves room for the first, but not after the first.",
}


def witness_words(witness: Violation, *bases: Base) -> str:
    """One sentence. The bases are those before and after, whose tables say which row a point is."""
    words = Words(bases[0].vocabulary)
    row = _row(witness.point, bases)

    def named(rule: ClassRule) -> str:
        if rule.kind == "rows":
            here = row and (rule is witness.rule or witness.fault in ("conflict", "unmended"))
            return f"the data rule of {f'row {row}' if here else 'a row'} (class {words.head(rule.head)})"
        name = f"rule {rule.number}" if rule.number else "the feedback"
        return f"{name} (“{words.brief_rule(rule).removesuffix('.')}”)"

    where = f"where {words.point(witness.point)}" if witness.point else "in any case"
    if row and witness.point and (len(witness.point) > SHOWN // 2 or "rows" in (witness.rule.kind, witness.other.kind)):
        where = f"in row {row}"
    parts = {"rule": named(witness.rule), "other": named(witness.other), "head": words.head(witness.rule.head)}
    if witness.fault == "replaced":
        parts = {key: text.removeprefix("the ") for key, text in parts.items()}
    return sentence(_FAULTS[witness.fault].format(**parts, where=where))


def _row(point: Point | None, bases: tuple[Base, ...]) -> int | None:
    for table in (base.table for base in bases):
        if table and point and len(point) == len(table.columns):
            at = table.find(Points.of([point], table.columns))[0]
            if at >= 0:
                return int(table.numbers[at])
    return None


def counterexample_words(example: Counterexample) -> str:
    """The base, each sequence of feedback with its result, and what is wrong with that."""
    words, vocabulary = Words(example.before.vocabulary), example.before.vocabulary

    def rules(base: Base) -> str:
        return " ".join(words.rule(rule) + (" [data]" if rule.is_data else "") for rule in base.rules) or "No rules."

    lines = [f"Colours:  {listed(vocabulary.features[0].values)}.", f"Base:     {rules(example.before)}"]
    for feedback, result in example.steps:
        lines += [f"Feedback: {' Then: '.join(map(words.rule, feedback))}", f"Result:   {rules(result)}"]
    if example.postulate in _LESSONS:
        return "\n".join([*lines, _LESSONS[example.postulate]])
    (feedback, result), *_ = example.steps
    witness = check_postulates(example.before, feedback, result)[example.postulate].witness
    return "\n".join([*lines, witness_words(witness, example.before)])
