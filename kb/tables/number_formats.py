"""What a spreadsheet's number formats say about their numbers: 0.5 shown as 50%, or 5 as €5 or 5 kg."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple
from unicodedata import category

import polars as pl

_PIECE = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^-\]]*)[^\]]*\]'
    r"|\[[^\]]*\]|[_*]."  # Colours, conditions and padding.
    r"|(?P<digits>(?i:general)|\.?[0#?](?:[0#?.,/]|[Ee][+-])*)|(?P<bare>.)",
    re.DOTALL,
)
_MULTIPLE = re.compile(r"(?i)^(?:k|m|mm|mn|mio|b|bn|thousands?|millions?|billions?)\b\.?")
_DECORATION = " \u00a0()+-–−@"


class ShownAs(NamedTuple):
    """The words around a number, and the power of ten that it is multiplied by first."""

    before: str
    shift: int
    after: str


PLAIN = ShownAs("", 0, "")


@lru_cache(maxsize=1024)
def shown_as(code: str | None) -> ShownAs:
    """By the format's first section, which is for positive numbers."""
    before, after, digits, percent = "", "", "", False
    for piece in _PIECE.finditer(code or ""):
        if piece["bare"] == ";":
            break
        if piece["digits"]:
            digits, after = piece["digits"], ""
            continue
        percent = percent or piece["bare"] == "%"
        text = piece["quoted"] or piece["escaped"] or piece["currency"] or piece["bare"] or ""
        if digits:
            after += text
        else:
            before += text
    if not digits:
        return PLAIN
    before, after = before.strip(_DECORATION), after.strip(_DECORATION)
    if before == "%":
        before, after = "", before
    elif before and not _is_currency(before):  # A label, as in "No. 7".
        before = ""
    if not any(sign.isalpha() or sign in "%‰°" or category(sign) == "Sc" for sign in after):
        after = ""
    # Each comma after the digits divides by a thousand: 5000 is shown as 5, 5k or 5 kW. Only the last is a new unit.
    thousands = len(digits) - len(digits.rstrip(","))
    if thousands and (_MULTIPLE.match(after) or not after or _is_currency(after)):
        after, thousands = _MULTIPLE.sub("", after).strip(), 0
    return ShownAs(before, (2 if percent else 0) - 3 * thousands, after)


def _is_currency(text: str) -> bool:
    return category(text[-1]) == "Sc" or bool(re.fullmatch("[A-Z]{3}", text))


def with_units(cells: pl.Series, codes: pl.Series, has_percents: bool) -> pl.Series:
    """Numbers as the text that their formats show, but with all their digits. A cell with no code is not a number.

    Among percentages, a plain 0.5 is 50%, as it is to the spreadsheet. A plain 50 is left as it is, to be refused.
    """
    pairs = pl.DataFrame({"cell": cells, "code": codes.cast(pl.String)})
    distinct = pairs.drop_nulls().unique()
    shown = pl.Series("shown", [_shown(cell, code, has_percents) for cell, code in distinct.rows()], pl.String)
    found = pairs.join(distinct.with_columns(shown), on=["cell", "code"], how="left", maintain_order="left")
    return found["shown"].fill_null(found["cell"]).alias("")


def _shown(cell: str, code: str, has_percents: bool) -> str:
    if not re.fullmatch(r"-?\d+(\.\d+)?(e[+-]?\d+)?", cell):
        return cell
    number, (before, shift, after) = Decimal(cell), shown_as(code)
    if has_percents and (before, shift, after) == PLAIN and abs(number) < 1:
        shift, after = 2, "%"
    if before.isalpha() and not after:
        before, after = "", before
    return f"{before}{number.scaleb(shift):f} {after}".rstrip()
