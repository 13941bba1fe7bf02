"""The English of bases: reading and writing their files, feedback, and reports. See docs/revision.md."""

from typing import TYPE_CHECKING

from ...kb.support.exports import on_first_use
from .detect import is_base as is_base

if TYPE_CHECKING:
    from .base_reader import load_base as load_base
    from .base_reader import parse_base as parse_base
    from .base_writer import base_text as base_text
    from .base_writer import save_base as save_base
    from .rule_reader import parse_feedback as parse_feedback
    from .rule_reader import parse_formula as parse_formula
    from .rule_reader import parse_rules as parse_rules
    from .words import Words as Words

_HOMES = {
    **dict.fromkeys(("load_base", "parse_base"), ".base_reader"),
    **dict.fromkeys(("parse_feedback", "parse_formula", "parse_rules"), ".rule_reader"),
    "Words": ".words",
    **dict.fromkeys(("base_text", "save_base"), ".base_writer"),
}
__getattr__ = on_first_use(__name__, _HOMES)
