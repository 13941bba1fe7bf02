"""A report on postulates as English and as JSON, for a base, a coached policy or an operator alike."""

from collections.abc import Callable
from typing import Any

from ...kb.revision.verdicts import Report, Verdict

Explain = Callable[[Any], str]
"""Puts a witness into words."""

_TITLES = {
    "inclusion_s1": "inclusion for S1",
    "inclusion_s2": "inclusion for S2",
    "inclusion_s3": "inclusion for S3",
    "no_new_conflict": "no new unresolved conflict",
    "locality": "no change elsewhere",
    "core_retainment": "core-retainment",
    "data_consistency_preservation": "data stays consistent",
    "inconsistency_bounded": "conflicts do not grow",
    **{f"dp{number}": f"Darwiche-Pearl C{number}" for number in range(1, 5)},
}


def title(postulate: str) -> str:
    return _TITLES.get(postulate, postulate.replace("_", " "))


def _outcome(verdict: Verdict) -> str:
    if verdict.holds and verdict.bound:
        return "no counterexample up to this size"
    return {True: "holds", False: "fails", None: "out of time"}[verdict.holds]


def report_text(report: Report, explain: Explain) -> str:
    """A line for each postulate, with the witness under each failure, and a summary."""
    width, lines, said = max(map(len, map(title, report))), [], {}
    for name, verdict in report.items():
        lines.append(f"{title(name):{width}}  {_outcome(verdict)}")
        if verdict.witness is not None:
            words = explain(verdict.witness)
            first = said.setdefault(words, name)
            lines += (f"    {line}" for line in (words if first == name else f"As for {title(first)}.").splitlines())
    held, bounds = sum(bool(each.holds) for each in report.values()), {each.bound for each in report.values()} - {""}
    if bounds:
        return "\n".join([*lines, f"{len(report.failed)} of {len(report)} fail. The search went up to {min(bounds)}."])
    summary = f"All {held} hold." if report.holds else f"{held} of {len(report)} hold{'s' * (held == 1)}."
    return "\n".join([*lines, summary])


def report_json(report: Report, explain: Explain) -> dict[str, dict[str, Any]]:
    """By postulate: `holds` (null if out of time), `witness` in English or null, and `bound` if there is one."""
    return {
        name: {"holds": verdict.holds, "witness": None if verdict.witness is None else explain(verdict.witness)}
        | ({"bound": verdict.bound} if verdict.bound else {})
        for name, verdict in report.items()
    }
