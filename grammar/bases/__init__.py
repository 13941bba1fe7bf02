"""The English of bases: reading and writing their files, feedback, and reports. See docs/revision.md."""

from typing import TYPE_CHECKING

from ...kb.exports import on_first_use
from .detect import is_base as is_base

if TYPE_CHECKING:
    from .reading import load_base as load_base
    from .reading import parse_base as parse_base
    from .rules import parse_feedback as parse_feedback
    from .rules import parse_formula as parse_formula
    from .words import Words as Words
    from .writing import base_text as base_text
    from .writing import save_base as save_base

_HOMES = {
    **dict.fromkeys(("load_base", "parse_base"), ".reading"),
    **dict.fromkeys(("parse_feedback", "parse_formula"), ".rules"),
    "Words": ".words",
    **dict.fromkeys(("base_text", "save_base"), ".writing"),
}
__getattr__ = on_first_use(__name__, _HOMES)
