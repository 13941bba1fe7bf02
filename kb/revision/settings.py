"""The operators by name, with the postulates that each claims."""

import re
from typing import NamedTuple

from .features import unknown
from .verdicts import Report

_WEAKER_INCLUSIONS = {"weak_inclusion", "inclusion_s1", "inclusion_s2", "inclusion_s3"}
_PRIORITISED = {"success", "relative_success", "weak_success", "proxy_success", "weak_proxy_success"}
_TOLERABLE = {"data_consistency_preservation", "inconsistency_bounded"}
_PRESERVING = {"consistency_preservation", "core_retainment", *_TOLERABLE}
_WHOLE_RULES = {"relative_success", "weak_success", "inclusion", *_WEAKER_INCLUSIONS}
_IN_PART = {"weak_success", "proxy_success", "weak_proxy_success", "weak_inclusion", "inclusion_s2", "inclusion_s3"}


class Setting(NamedTuple):
    summary: str
    claims: set[str]
    """The postulates that it meets when τ is 1 and no rule is marked protected."""


SETTINGS = {
    "s1": Setting(
        "credulous: the feedback wins, and conflicting rules are narrowed",
        {*_PRIORITISED, "inclusion_s1", "inclusion_s2", "uniformity", *_PRESERVING},
    ),
    "s2": Setting(
        "balanced: data is protected, and the lighter of an explanation and the feedback is narrowed",
        {"weak_success", "inclusion_s2", *_PRESERVING},
    ),
    "s3": Setting(
        "sceptical: existing knowledge stays, and the compatible part of the feedback is taken",
        {*_IN_PART, "relevance", "uniformity", *_PRESERVING},
    ),
    "partial-meet": Setting(
        "the feedback wins, and the most entrenched remainder stays",
        {*_PRIORITISED, *_WHOLE_RULES, "consistency", "relevance", "uniformity", *_PRESERVING},
    ),
    "kernel": Setting(
        "the feedback wins, and the less entrenched rule of every conflict is dropped",
        {*_PRIORITISED, *_WHOLE_RULES, "consistency", "uniformity", *_PRESERVING},
    ),
    "screened": Setting(
        "partial meet, unless the feedback conflicts with data or a protected rule",
        {*_WHOLE_RULES, "relevance", "uniformity", *_PRESERVING},
    ),
    "credibility-limited": Setting(
        "partial meet, unless most of the data that the feedback covers contradicts it",
        {*_WHOLE_RULES, "relevance", *_PRESERVING},
    ),
    "selective": Setting(
        "partial meet by the part of the feedback that is compatible with data and protected rules",
        {*_IN_PART, *_PRESERVING},
    ),
    "semi-revision": Setting(
        "add the feedback, then consolidate, which may drop it again",
        {"weak_success", "inclusion", *_WEAKER_INCLUSIONS, "consistency", "relevance", *_PRESERVING},
    ),
    "data-consistent": Setting(
        "only data stays consistent: the feedback gives way to data, and may contradict explanations",
        {*_IN_PART, "relevance", "core_retainment", "uniformity", "data_consistency_preservation"},
    ),
    "bounded-inconsistency": Setting(
        "the feedback wins, and the fewest rules are dropped that keep the number of conflicts from growing",
        {*_PRIORITISED, *_WHOLE_RULES, "consistency_preservation", "core_retainment", "inconsistency_bounded"},
    ),
    "consolidation": Setting("no feedback: drop the least entrenched rules until the base is consistent", set()),
}
REVISING = tuple(name for name in SETTINGS if name != "consolidation")

_ALIASES = {"credulous": "s1", "balanced": "s2", "sceptical": "s3", "skeptical": "s3", "semi": "semi-revision"}


def setting_named(typed: str) -> str:
    """The name as `SETTINGS` has it, whatever its case and spacing."""
    name = re.sub(r"[\s_-]+", "-", typed.strip().casefold())
    for each in (name, name.removesuffix("-revision"), f"s{name}"):
        if (each := _ALIASES.get(each, each)) in SETTINGS:
            return each
    raise unknown(typed, "a setting or operator", SETTINGS)


def promising(report: Report, setting: str, *, plain: bool = True) -> Report:
    """The report, with those of its postulates marked that the setting promises.

    Unless the revision is `plain`, feedback may have given way to a protected rule, or stand beside rows against it.
    """
    claims = SETTINGS[setting].claims
    if not plain:
        claims = claims & {"weak_success", "inclusion", "weak_inclusion", "inclusion_s2", "inclusion_s3"}
    marked = Report(report)
    marked.setting, marked.promised = setting, [name for name in report if name in claims]
    return marked
