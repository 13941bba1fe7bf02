"""Text to rules and rules to text: English and Prudens."""

from ..kb.support.exports import on_first_use

_HOMES = {
    "load_base": ".bases",
    "load_policy": ".files.loading",
    "parse_context": ".files.loading",
    "save_policy": ".files.saving",
    "parse_feedback": ".bases",
}
__getattr__ = on_first_use(__name__, _HOMES)
