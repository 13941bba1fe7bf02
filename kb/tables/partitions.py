"""A Dask frame, whose partitions must all be read alike although none of them sees the others."""

from collections.abc import Callable, Iterable
from typing import Any

import polars as pl

from .cells import DATE_ORDER, first_order
from .numeric import DECIMAL_MARK, shown_mark
from .table import Settled, as_polars


def map_alike(frame: Any, columns: Iterable[str], work: Callable[[Any, Settled], Any]) -> Any:
    """Run `work` on each partition, with what the whole of each of the columns shows about how it is written."""
    from dask.base import compute
    from dask.dataframe.utils import clear_known_categories
    from dask.delayed import delayed

    wanted = set(columns)
    texts = [name for name, dtype in frame.dtypes.items() if str(name) in wanted and dtype.kind in "OSU"]
    settled: Settled = {}
    if texts:
        for shown in compute(*map(delayed(_shown), frame[texts].to_delayed())):
            settled = shown | settled
    # A conclusion with variables has other values in each partition.
    return frame.map_partitions(_Job(work, settled), meta=clear_known_categories(work(frame._meta, {})))


class _Job:
    """Dask would take a dict among the arguments for a part of its graph."""

    def __init__(self, work: Callable[[Any, Settled], Any], settled: Settled) -> None:
        self.work, self.settled = work, settled

    def __call__(self, partition: Any) -> Any:
        return self.work(partition, dict(self.settled))


def _shown(partition: Any) -> Settled:
    columns = [column for column in as_polars(partition) if column.dtype in (pl.String, pl.Categorical, pl.Enum)]
    readers = {DECIMAL_MARK: shown_mark, DATE_ORDER: first_order}
    found = {(column.name, topic): read(column) for column in columns for topic, read in readers.items()}
    return {key: answer for key, answer in found.items() if answer}
