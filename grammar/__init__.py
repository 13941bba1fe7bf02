"""Text to rules and rules to text: English and Prudens."""

from ..kb.exports import on_first_use

_HOMES = {
    "load_base": ".bases",
    "load_policy": ".loading",
    "parse_context": ".loading",
    "save_policy": ".saving",
    "parse_feedback": ".bases",
}
__getattr__ = on_first_use(__name__, _HOMES)
