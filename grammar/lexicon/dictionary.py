"""LemmInflect's dictionary. Reading it takes longer than most commands, so a copy that loads quickly is cached."""

import marshal
import sys
from contextlib import suppress
from functools import cache

from ...kb.errors import AdviseeError
from ...kb.files import replacing
from ..cache import cache_file

Inflections = dict[str, tuple[str, ...]]

VERSION = "0.2.3"
"""The release that pyproject.toml pins, since its tables have no public name."""


def lemmas(word: str) -> Inflections:
    """The lemmas of a word in lower case, by part of speech."""
    return _look_up(0, word)


def inflections(lemma: str) -> Inflections:
    """The forms of a lemma in lower case, by Penn tag."""
    return _look_up(1, lemma)


def _look_up(table: int, word: str) -> Inflections:
    found = _tables()[table].get(word)
    return marshal.loads(found) if found else {}


@cache
def _tables() -> list[dict[str, bytes]]:
    file = cache_file(f"lemminflect-{VERSION}.{sys.implementation.cache_tag}")
    if file:
        with suppress(OSError, EOFError, ValueError):
            return marshal.loads(file.read_bytes())
    from lemminflect import Inflections, Lemmatizer

    lemmatizer, inflector = Lemmatizer(), Inflections()
    tables = [
        {word: marshal.dumps(main.get(word, {}) | overrides.get(word, {})) for word in main | overrides}
        for main, overrides in (
            (lemmatizer._getLemmaDict(), lemmatizer._getOverridesDict()),
            (inflector._getInflDict(), inflector._getOverridesDict()),
        )
    ]
    if file:
        with suppress(AdviseeError), replacing(file) as draft:
            draft.write_bytes(marshal.dumps(tables))
    return tables
