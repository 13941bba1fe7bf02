"""How a list that mixes "and" and "or" is grouped, in policies, bases and questions about models alike."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from ...kb.errors import NotUnderstood, Place

Part = TypeVar("Part")

OPENERS = ("either", "both")


class Link(NamedTuple):
    name: str
    """ "And" or "or"."""
    is_marked: bool
    """A comma stands before it, or one of `OPENERS` after it."""
    start: int = 0
    end: int = 0
    """Where the part before it ends, and the part after it starts."""


class Ungrouped(NotUnderstood):
    """A mix of "and" and "or" that nothing settles. Each of its `readings` is the sentence with brackets."""

    def __init__(self, readings: Sequence[str], place: Place) -> None:
        self.readings = readings
        options = "\n".join(f"  ({number}) {each}" for number, each in enumerate(readings, 1))
        super().__init__("This can be read in more than one way.", f"{options}\nWhich do you mean?", place)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Ungrouped, (self.readings, self.place)


def looser(links: Iterable[Link]) -> str | None:
    """The link that binds less tightly, if the sentence says which."""
    marked = {link.name for link in links if link.is_marked}
    return marked.pop() if len(marked) == 1 else None


def runs(parts: Sequence[Part], names: Iterable[str], loose: str) -> list[list[Part]]:
    """The parts, cut wherever the loose link stands."""
    found = [[parts[0]]]
    for name, part in zip(names, parts[1:], strict=True):
        if name == loose:
            found.append([])
        found[-1].append(part)
    return found


def settled(text: str, start: int, end: int, links: Sequence[Link]) -> str:
    """The loose link of the list between two places of the text. A mix that does not say is queried."""
    names = [link.name for link in links]
    if len(set(names)) < 2:
        return "or"
    if loose := looser(links):
        return loose
    spans = list(zip([start, *(each.end for each in links)], [*(each.start for each in links), end], strict=True))
    readings = []
    for loose in ("or", "and"):
        reading = text
        for run in reversed([each for each in runs(spans, names, loose) if len(each) > 1]):
            left, right = run[0][0], run[-1][1]
            reading = f"{reading[:left]}({reading[left:right]}){reading[right:]}"
        readings.append(reading)
    mixing = next(link for link in links if link.name != names[0])
    typed = text[mixing.start : mixing.end]
    raise Ungrouped(readings, Place(text, mixing.end - len(typed.lstrip()) + 1, len(typed.strip())))
