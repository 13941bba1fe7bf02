"""A report on postulates as English and as JSON, for a base, a coached policy or an operator alike."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ...kb.revision.verdicts import Report, Verdict
from ..write.phrasing import listed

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
    if verdict.holds is None and verdict.bound:
        return "no counterexample found, but no proof"
    return {True: "holds", False: "fails", None: "out of time"}[verdict.holds]


def report_text(report: Report, explain: Explain) -> str:
    """A line for each postulate, with the witness under each failure, and a summary. Promised ones come first."""
    width, said = max(map(len, map(title, report))), {}

    def listing(names: Iterable[str]) -> Iterator[str]:
        for name in names:
            yield f"{title(name):{width}}  {_outcome(report[name])}"
            if (witness := report[name].witness) is not None:
                words = explain(witness)
                first = said.setdefault(words, name)
                yield from (
                    f"    {line}"
                    for line in (words if first == name or not words else f"As for {title(first)}.").splitlines()
                )

    if report.promised:
        setting = report.setting.upper() if len(report.setting) == 2 else report.setting
        broken = [title(name) for name in report.promised if not report[name].holds]
        verdict = f"breaks what {setting} promises: {listed(broken)}" if broken else f"does all that {setting} promises"
        lines = [f"The revision {verdict}.", *listing(report.promised)]
        if others := [name for name in report if name not in report.promised]:
            lines += f"\n{setting} does not promise the others, so a failure here is no fault:", *listing(others)
        return "\n".join(lines)
    lines = list(listing(report))
    held, bounds = sum(bool(each.holds) for each in report.values()), {each.bound for each in report.values()} - {""}
    if bounds:
        return "\n".join([*lines, f"{len(report.failed)} of {len(report)} fail. The search went up to {min(bounds)}."])
    summary = f"All {held} hold." if report.holds else f"{held} of {len(report)} hold{'s' * (held == 1)}."
    return "\n".join([*lines, summary])


def report_json(report: Report, explain: Explain) -> dict[str, dict[str, Any]]:
    """By postulate: `holds` (null if out of time), `witness` in English or null, and `bound` or `promised`."""
    return {
        name: {"holds": verdict.holds, "witness": None if verdict.witness is None else explain(verdict.witness)}
        | ({"bound": verdict.bound} if verdict.bound else {})
        | ({"promised": name in report.promised} if report.promised else {})
        for name, verdict in report.items()
    }
