"""The dialogue on a base: `BaseDialogue(base_store("loans.advice")).say("Why was row 7 rejected?")`."""

from .dialogue import BaseDialogue as BaseDialogue
from .editing import base_store as base_store
