"""Tables as people have them: CSV, TSV, Parquet, JSON Lines and xlsx. The rules are in docs/tables.md.

    with table_writer("out.csv") as write:
        for batch in open_table("in.csv").batches():
            rain = truths(batch, find_column(batch.columns, "rain"))
            write(batch.with_columns(umbrella=yes_no(rain)))

A frame that was read here remembers its file, also after `with_columns` and `hstack`. So pass that frame, or
`rows_of` it: errors then name the row that the user sees, and the output keeps the input's cells and separator.
"""

from ..errors import extra

with extra("tables"):
    from .cells import clock_times, dates, named_values, texts, truths, yes_no
    from .names import column_key, find_column, match_column
    from .numeric import NumberColumn, numbers, typed
    from .opening import open_table, read_table
    from .partitions import map_alike
    from .table import BadCell, Settled, Table, as_batch, as_polars, cell_error, filled_rows, row_number, rows_of
    from .writers import refuse_too_long, table_writer, write_table

__all__ = [
    "BadCell",
    "NumberColumn",
    "Settled",
    "Table",
    "as_batch",
    "as_polars",
    "cell_error",
    "clock_times",
    "column_key",
    "dates",
    "filled_rows",
    "find_column",
    "map_alike",
    "match_column",
    "named_values",
    "numbers",
    "open_table",
    "read_table",
    "refuse_too_long",
    "row_number",
    "rows_of",
    "table_writer",
    "texts",
    "truths",
    "typed",
    "write_table",
    "yes_no",
]
