"""Every word of a sentence belongs to a node of its meaning, or is an aside. Otherwise the sentence is refused."""

from collections.abc import Iterable, Sequence

from ..lexicon.tokens import Word
from ..parse.parser import ASIDE
from .doubts import Unclear
from .tree import Node, walk


class LeftOver(Unclear):
    def __init__(self, words: Sequence[Word]) -> None:
        said = " ".join(dict.fromkeys(each.text for each in words))
        super().__init__(f'I cannot tell what "{said}" adds to the meaning.', "", words[0])
        self.last = words[-1]


def balance(words: Sequence[Word], nodes: Iterable[Node]) -> None:
    """The parse gives each word one role. roles.py names the asides: commas, fillers, and examples in brackets."""
    used = {place for node in nodes for each in walk(node) for place in each.words}
    if left := [each for each in words if each.place not in used and each.role != ASIDE]:
        run = [each for number, each in enumerate(left) if each.place == left[0].place + number]
        raise LeftOver(run)
