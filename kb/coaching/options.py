"""The choices for a session. They stand apart so that listing them loads no solver."""

from enum import StrEnum


class Strategy(StrEnum):
    REMEMBERING = "remembering"
    PASSIVE = "passive"
    ACTIVE = "active"
    PAPER = "paper"


class Ties(StrEnum):
    """How a coach picks among several objections of one kind."""

    RANDOM = "random"
    STRONGEST = "strongest"
    ADVERSARIAL = "adversarial"
    """Repeats old advice whenever the protocol allows, and otherwise gives away the weakest rule."""
