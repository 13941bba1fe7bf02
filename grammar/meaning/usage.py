"""How the user put things. Rules leave this out, and the read-back and the replies put it back."""

from enum import StrEnum

Usage = dict[str, str]
"""For a thing or a kind's predicate, the user's spelling with its article, and for another predicate its voice. All
else is under the key of a `Note`."""

STATED = "stated"
"""The voice of "you pay tax", which is advice without being a command."""


class Note(StrEnum):
    """No thing's name begins as these do."""

    BARE = "bare:"
    """The spelling of a bare name."""
    VALUE = "value:"
    """The spelling of a category's value."""
    KIND = "_ be"
    """The spelling of a kind, by its noun."""
    NOUN = "noun:"
    """The noun of a variable that ranges over anything."""
    OTHER = "other:"
    """It is set for a variable that was "another", with nothing named for it to differ from."""
    PLURAL = "plural:"
    PLURAL_SUBJECT = "plural subject:"
    """The spelling of a variable that was a bare plural. As a subject it also names the things as such."""
    COUNTED = "#"
    """The spelling of a noun that is counted."""
    BEFORE_COUNT = "# before"
    """The determiner before its number."""
    AFTER_COUNT = "# after"
    """The "of" after its number."""
    BEFORE = "before:"
    """The preposition before a predicate's amount."""
    ING = "ing:"
    PAST = "past:"
    PARTICIPLE = "participle:"
    """The user's form of a verb that has two."""
    PASSIVE = "passive:"
    """It is set for a predicate that stays in the passive."""
    LEVEL = "level:"
    """It is set for a predicate whose amount is "above" or "below", and not "more" or "less"."""
    PLACED = "placed:"
    """The preposition of a predicate's last phrase, if that stood after the subject."""
    OWNED = "of:"
    """The article of a noun whose owner followed it."""
    LIST = "list:"
    CLAUSE = "clause:"
    RANGE = "range:"
    """For a count: the conditions that it counts, or the clause that said it and the range that it gave."""

    def of(self, name: str) -> str:
        return f"{self.value} {name}"
