"""Descriptions of a trained model in words, proved or sampled, after Fanoos. The manual is docs/descriptions.md.

A *box* gives each input a range. A *partition* cuts the domain into boxes, each with a *verdict* on the question's
condition. A *case* is an input at which that condition holds. A *term* is a word or a comparison with a number, and a
*line* of a description joins a few terms.
"""

from typing import TYPE_CHECKING

from ...kb.support.exports import on_first_use
from .bounds import Unsupported
from .describer import Describer, describe
from .description import Description
from .domain import Domain, load_domain
from .outline import DescriptionLine
from .parameters import Settings
from .region_plot import check_picture_name, plot

if TYPE_CHECKING:
    from .exporting import save_rules

__all__ = [
    "Describer",
    "Description",
    "DescriptionLine",
    "Domain",
    "Settings",
    "Unsupported",
    "check_picture_name",
    "describe",
    "load_domain",
    "plot",
    "save_rules",
]
__getattr__ = on_first_use(__name__, {"save_rules": ".exporting"})
