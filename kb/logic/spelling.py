"""When two names are the same name."""

import re
import unicodedata
from functools import lru_cache

# A hyphen that opens a name or a number is a sign: "-b" is not "b", nor "below -5" "below 5".
_GAPS = re.compile(r"[\s_\u200b\ufeff]+|(?<=[^\W_])[-‐‑–]|(?<=[\s_])[-‐‑–](?!\d)")

TRUTHS = {
    **dict.fromkeys(("yes", "y", "true", "t", "1"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0"), False),
    **dict.fromkeys(("", "unknown"), None),
}
UNKNOWN = r"(?i)^(unknown|#?n/a|na|<na>|nan|null|\\N|\?)$"
"""What people, spreadsheets, databases, R and pandas write where a value is not known."""
SHEET_ERROR = r"^#(DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|CALC!)$"


@lru_cache(maxsize=65_536)
def column_key(name: str) -> str:
    """What is left of a name without its case, spaces, hyphens and underscores."""
    return _GAPS.sub("", unicodedata.normalize("NFKC", name).casefold().replace("’", "'"))
