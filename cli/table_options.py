"""Options that say how a table's columns bear on a policy."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..kb.errors import AdviseeError

if TYPE_CHECKING:
    from ..kb.deciding.form import Form
    from ..kb.policy import Policy
    from ..kb.tables import Table

Each = Annotated[str | None, typer.Option(metavar="NOUN", help='What each row is, such as "applicant".')]
ColumnOption = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN=NAME", help="What the policy calls a column. May be repeated.")
]
Unknown = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help='A condition that has no column and stays unknown, or "all". May be repeated.'),
]


def opened_form(
    policy: "Policy",
    file: Path,
    table: "Table",
    each: str | None,
    columns: list[str] | None,
    unknown: list[str] | None,
    shared: bool = False,
) -> "Form":
    """`shared`: the options serve another policy too, so this one need not know every name."""
    from ..kb.deciding.frames import table_form
    from ..kb.tables import find_column

    if not any(rule.name for rule in policy.rules):
        raise AdviseeError(f"{file} has no rules.", "Check the name, or give it some advice first.")
    called = {}
    for pair in columns or ():
        column, sign, name = pair.rpartition("=")
        if not sign:
            raise AdviseeError(f'--column "{pair}" has no "=".', 'Write it like --column "amt=amount".')
        called[column if "." in column else find_column(table.columns, column.strip(), table.path)] = name.strip()
    if table.path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        form = policy.form(table.columns, each, called)
    else:
        form = table_form(lambda names, lists: policy.form(names, each, called, lists), next(table.batches()))
    if not shared:
        form.refuse_unknown_names()
    form.require("all" in (unknown or ()) or unknown or False)
    return form
