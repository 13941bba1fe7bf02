"""The ways in which making sense of a parse can fail."""

from ...kb.errors import AdviseeError
from ..lexicon.tokens import Word


class Unclear(AdviseeError):
    """A sentence that parses but cannot be taken as it stands. The reader adds the caret from `word`."""

    def __init__(self, cause: str, remedy: str = "", word: Word | None = None, *rewordings: str) -> None:
        """The reader offers those of the `rewordings` that it accepts, or else the remedy."""
        super().__init__(cause, remedy)
        self.word, self.rewordings = word, rewordings


class Implausible(Unclear):
    """A parse that nobody would mean, so that the next best should be tried."""

    def __init__(self, word: Word | None) -> None:
        super().__init__(
            f'I cannot make sense of "{word.text}" here.' if word else "I cannot make sense of this.", "", word
        )


class Fork(Exception):
    """A point at which the sentence can be read in several ways. The reader runs again with each choice."""

    def __init__(self, count: int, word: Word) -> None:
        self.count, self.word = count, word


class InOtherWords(Exception):
    """The sentence means just what this one does."""

    def __init__(self, text: str) -> None:
        self.text = text
