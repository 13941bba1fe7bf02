"""Text to rules and rules to text: English and Prudens."""

from ..kb.exports import on_first_use

_HOMES = {}
__getattr__ = on_first_use(__name__, _HOMES)
