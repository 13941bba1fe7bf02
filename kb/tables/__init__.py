"""Tables as people have them: CSV, TSV, Parquet, JSON Lines and xlsx. The rules are in docs/tables.md.

    with table_writer("out.csv") as write:
        for batch in open_table("in.csv").batches():
            rain = truths(batch, find_column(batch.columns, "rain"))
            write(batch.with_columns(umbrella=yes_no(rain)))

A frame that was read here remembers its file, also after `with_columns` and `hstack`. So pass that frame, not a
selection from it: errors then name the row that the user sees, and the output keeps the input's cells and separator.
"""

from ..errors import extra

with extra("tables"):
    from .cells import clock_times, dates, texts, truths, yes_no
    from .names import column_key, find_column, match_column
    from .numeric import NumberColumn, numbers, typed
    from .opening import open_table, read_table
    from .table import BadCell, Table, as_polars, cell_error, row_number
    from .writers import refuse_too_long, table_writer, write_table

__all__ = [
    "BadCell",
    "NumberColumn",
    "Table",
    "as_polars",
    "cell_error",
    "clock_times",
    "column_key",
    "dates",
    "find_column",
    "match_column",
    "numbers",
    "open_table",
    "read_table",
    "refuse_too_long",
    "row_number",
    "table_writer",
    "texts",
    "truths",
    "typed",
    "write_table",
    "yes_no",
]
