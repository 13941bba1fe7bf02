"""Rules, reasoning, analysis, the coaching protocol, revision and postulates."""

from .support.exports import on_first_use

_HOMES = {
    "AdviseeError": ".errors",
    "Policy": ".policy",
    "check": ".analysis.check",
    "diff": ".analysis.diff",
    "check_postulates": ".revision",
    "learn": ".coaching",
}
__getattr__ = on_first_use(__name__, _HOMES)
