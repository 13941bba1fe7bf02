"""Coaching in English: a person walks through cases, and learned or induced rules are put into sentences."""

from ...kb.support.exports import on_first_use

_HOMES = {"Walk": ".walk", "induce_policy": ".sentences", "learned_policy": ".sentences"}
__getattr__ = on_first_use(__name__, _HOMES)
