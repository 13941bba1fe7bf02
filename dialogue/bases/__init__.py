"""The dialogue on a base: `BaseDialogue(base_store("loans.advice")).say("Why was row 7 rejected?")`."""

from typing import TYPE_CHECKING

from ...kb.support.exports import on_first_use

if TYPE_CHECKING:
    from .dialogue import BaseDialogue as BaseDialogue
    from .editing import base_store as base_store

__getattr__ = on_first_use(__name__, {"BaseDialogue": ".dialogue", "base_store": ".editing"})
