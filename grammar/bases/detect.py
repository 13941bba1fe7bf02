"""Telling a base from a policy, without importing either."""

import re

_CLASSES = re.compile(
    r"^[^\S\n]*(?:the[^\S\n]+)?(?:class[^\S\n]+is[^\S\n]+one[^\S\n]+of|classes[^\S\n]+are)\b|^# Advisee base\b",
    re.IGNORECASE | re.MULTILINE,
)
_ONLY_BASES = re.compile(r'\bis a (?:whole )?number\b|^(?:the )?(?:data|table) (?:is|are) in "', re.IGNORECASE)
_MAKE_BASE = re.compile(
    r"(?:please )?(?:make (?:this|it)(?: file)?(?: into)?|start|begin) a (?:new )?base[.!]?", re.IGNORECASE
)


def suggests_base(sentence: str) -> bool:
    """Whether it may declare a numeric feature or name a table, which a policy has no use for."""
    return _ONLY_BASES.search(sentence) is not None


def asks_for_base(sentence: str) -> bool:
    return _MAKE_BASE.fullmatch(sentence) is not None


def is_base(text: str) -> bool:
    """Whether the text declares "The class is one of …", or was saved as a base."""
    return "# Advisee policy" not in text and _CLASSES.search(text.removeprefix("\ufeff")) is not None
