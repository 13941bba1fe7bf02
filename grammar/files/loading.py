"""Opening a policy or reading a context, in whichever language it is written."""

import re
import warnings
from pathlib import Path

from ...kb.errors import FileProblem
from ...kb.files import StrPath, read_text
from ...kb.logic.context import Context
from ...kb.policy import Policy
from ...kb.support.collector import collection_paused
from .. import prudens

# Each starts at a rare character, so that many literals are passed over quickly.
_WORDS_IN_A_ROW = re.compile(r"[ \t](?<=[\w'’].)[ \t]*[\w$€£]")
_HYPHENATED = re.compile(r"-(?<=\w-)[a-z]\w*\s*(;|$)")
_FULL_STOP = re.compile(r"[^\W\d]\s*[.!](\s|$)")


@collection_paused()
def load_policy(path: StrPath, bind: prudens.Bindings | None = None, beside: StrPath | None = None) -> Policy:
    """Open an English policy (.advice) or a Prudens one. `bind` gives a meaning to each Prudens `?predicate`.

    A copy of a policy is read as if it were the file `beside`, whose folder has the tables that it names.
    """
    text = read_text(path)
    if Path(path).suffix.lower() == ".prudens" or prudens.is_prudens(text):
        return prudens.read_policy(text, str(path), bind)
    from ..bases.detect import is_base
    from .document import Document

    if is_base(text):
        raise FileProblem(
            f"{path} is a base of rules about classes, not a policy.",
            "Use it with chat, check, decide, revise or postulates, or diff it with another base.",
        )

    document = Document(text, beside or path)
    if document.notes:
        warnings.warn("\n".join(document.notice), stacklevel=3)
    return document.policy


@collection_paused()
def parse_context(text: str, file: str | None = None) -> Context:
    """Read facts, as literals (`call; -busy`) or in English ("My boss is calling. It is 3 pm.")."""
    if not _is_english(prudens.COMMENT.sub("", text)):
        return prudens.read_context(text, file)
    from .situation import read_context

    return read_context(text, file)


def _is_english(text: str) -> bool:
    has_stop = "." in text or "!" in text
    return bool(_WORDS_IN_A_ROW.search(text) or _HYPHENATED.search(text) or (has_stop and _FULL_STOP.search(text)))
