"""Telling a base from a policy, without importing either."""

import re

_CLASSES = re.compile(
    r"^[^\S\n]*(?:the[^\S\n]+)?(?:class[^\S\n]+is[^\S\n]+one[^\S\n]+of|classes[^\S\n]+are)\b|^# Advisee base\b",
    re.IGNORECASE | re.MULTILINE,
)
_NUMBER = re.compile(r"\bis a (?:whole )?number\b", re.IGNORECASE)


def declares_number(sentence: str) -> bool:
    """Whether it may declare a numeric feature."""
    return _NUMBER.search(sentence) is not None


def is_base(text: str) -> bool:
    """Whether the text declares "The class is one of …", or was saved as a base."""
    return "# Advisee policy" not in text and _CLASSES.search(text.removeprefix("\ufeff")) is not None
