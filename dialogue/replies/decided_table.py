"""What the command and the page share when they decide a table by a policy."""

from typing import Any

from ...grammar.lexicon.amount_words import write_unit
from ...grammar.write.phrasing import counted, listed
from ...kb.deciding.form import Form
from ...kb.deciding.frames import Decider, unnested
from ...kb.deciding.series import row_values
from ...kb.errors import AdviseeError
from ...kb.logic.units import RATIO, TEXT, is_calendar
from ...kb.tables import Table, row_number


def tally_notes(tally: Decider, rules: bool) -> list[str]:
    units = [
        f'"{name}" in {write_unit(unit)}'
        for name, unit in tally.units.items()
        if unit not in (TEXT, RATIO) and not is_calendar(unit)
    ]
    lines = [f"It gives {listed(units, most=12)}."] if units else []
    if tally.assuming:
        names = listed([f'"{name}"' for name in tally.assumed], "or", most=6)
        where = f'See the column "{tally.form.gap_columns["assumed"]}".' if rules else "--rules marks them."
        lines.append(f"In {counted(tally.assuming, 'row')}, a missing {names} could change an answer. {where}")
    if tally.faulty:
        lines += [f"In {counted(tally.faulty, 'row')}, a value is left empty by a fault.", *tally.notes()[:5]]
    return lines


def row_in(form: Form, source: Table, number: int) -> dict[str, Any]:
    for batch in source.batches():
        if len(batch) and row_number(batch, len(batch) - 1) >= number:
            for index, values in enumerate(row_values(form, unnested(batch))):
                if row_number(batch, index) == number:
                    return values
    raise AdviseeError(
        f"There is no row {number} with a situation in it.", "Count rows as a spreadsheet does: the header is row 1."
    )
