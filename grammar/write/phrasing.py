"""Small pieces of English that every reply uses."""

from collections.abc import Sequence


def listed(items: Sequence[str], joint: str = "and", most: int | None = None) -> str:
    if most is not None and len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def by_name(noun: str, names: Sequence[str], most: int | None = None) -> str:
    """ "Rule 3", or "rules 3 and 4"."""
    return f"{noun}{'s' * (len(names) > 1)} {listed(names, most=most)}"


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.99 < share < 1 else f"{share:.0%}"


def sentence(words: str, stop: str = ".") -> str:
    """With a capital and a full stop. A word such as "iPad" or "pH" keeps its case."""
    first = words.partition(" ")[0]
    return (words[:1].upper() + words[1:] if first[1:] == first[1:].lower() else words) + stop
