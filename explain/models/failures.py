"""Models are other people's code and files, and fail in ways of their own."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...kb.errors import AdviseeError


class Unreadable(Exception):
    """A model can be run, but has a part that no proof sees through. The argument names the part."""


def summary(error: BaseException) -> str:
    """One sentence for an error raised by somebody else's code."""
    first_line = str(error).strip().partition("\n")[0][:300].rstrip(".")
    return f"{type(error).__name__}: {first_line}." if first_line else f"{type(error).__name__}."


@contextmanager
def guarded() -> Iterator[None]:
    try:
        yield
    except (AdviseeError, Unreadable):
        raise
    except Exception as error:
        raise AdviseeError(
            f"The model cannot be run. {summary(error)}",
            "Check that it is fitted, and that the inputs have the columns and values that it was trained on.",
        ) from error
