"""Machine coaching: the advice protocol, learners that conform to it, and a first policy induced from a table."""

from ..support.exports import on_first_use

_HOMES = {
    "ActiveLearner": ".probes",
    "Feedback": ".protocol",
    "Coach": ".protocol",
    "Kind": ".protocol",
    "Learned": ".session",
    "Learner": ".learners",
    "PaperLearner": ".learners",
    "PassiveLearner": ".learners",
    "Strategy": ".options",
    "Ties": ".options",
    "World": ".world",
    "induce": ".induction",
    "learn": ".session",
    "quiet_run": ".session",
}
__getattr__ = on_first_use(__name__, _HOMES)
