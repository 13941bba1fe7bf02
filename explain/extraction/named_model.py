"""The model that a base names, beside the base's own rows."""

from functools import lru_cache
from pathlib import Path

from ...kb.errors import AdviseeError, FileProblem, extra
from ...kb.revision import Base
from ...kb.revision.features import MISSING_VALUE
from ...kb.revision.point_frames import as_frame
from ...kb.revision.points import LabelledPoints
from ..models.model_files import import_path, load_model
from ..models.wrappers import in_terms_of
from .extractor import Extractor

with extra("tables"):
    import polars as pl


def extractor_for(base: Base, *, allow_pickle: bool = False) -> Extractor:
    """For the base's model and table. A file from someone else may name any model, so code needs `allow_pickle`."""
    path = base.link.path
    if path is None:
        raise AdviseeError("The base names no model.", 'Name it, as in: The model is in "loans.skops".')
    if base.table is None or not base.table.size:
        raise AdviseeError("I need the base's table to ask its model.", 'Name it: The data is in "cases.csv".')
    source = import_path(path) or str(path)
    if import_path(path) and not allow_pickle:
        raise FileProblem(
            f"The base names the model {path.name}, and importing that runs its code.",
            "If you trust its author, pass --allow-pickle (in Python: allow_pickle=True).",
        )
    return _loaded(source, _written(path), base.table, base.vocabulary.classes, allow_pickle)


def changed_labels(extractor: Extractor, table: LabelledPoints) -> int:
    """In how many rows the model gives another class than the table, as a retrained one would."""
    return sum(str(own) != table.classes[code] for own, code in zip(extractor.labels, table.labels, strict=True))


def _written(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.is_file() else None


@lru_cache(maxsize=2)
def _loaded(
    source: str, written: int | None, table: LabelledPoints, classes: tuple[str, ...], allow_pickle: bool
) -> Extractor:
    """A base spells a gap "missing", which the model may know as a gap or as a word. Its labels tell which."""
    model, frame = in_terms_of(load_model(source, allow_pickle=allow_pickle), classes), as_frame(table)
    named = [each.name for each in table.columns if MISSING_VALUE in each.codes]
    if not named:
        return Extractor(model, frame)
    found, errors = [], []
    for rows in (frame.with_columns(pl.col(named).replace(MISSING_VALUE, None)), frame):
        try:
            found.append(Extractor(model, rows))
        except AdviseeError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    return min(found, key=lambda each: changed_labels(each, table))
