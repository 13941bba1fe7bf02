"""Conditions as a choice of conjunctions, and how "and", "or" and commas group."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product

from ...kb.errors import AdviseeError, LimitExceeded
from ...kb.rules import Conjunction, Literal
from .tokens import Word

MAX_BRANCHES = 1000

Formula = list[Conjunction]
TRUE: Formula = [()]


class Unclear(AdviseeError):
    """A sentence that parses but cannot be taken as it stands. The reader adds the caret from `word`."""

    def __init__(self, cause: str, remedy: str = "", word: Word | None = None) -> None:
        super().__init__(cause, remedy)
        self.word = word


class Implausible(Unclear):
    """A parse that nobody would mean, so that the next best should be tried."""

    def __init__(self, word: Word | None) -> None:
        super().__init__("I cannot make sense of this.", "", word)


class Fork(Exception):
    """A point at which the sentence can be read in several ways. The reader runs again with each choice."""

    def __init__(self, count: int, word: Word) -> None:
        self.count, self.word = count, word


def just(*literals: Literal) -> Formula:
    return [literals]


def all_of(formulas: Iterable[Formula]) -> Formula:
    found = TRUE
    for formula in formulas:
        if len(found) * len(formula) > MAX_BRANCHES:
            cause = f'The "or"s of this sentence make more than {MAX_BRANCHES:,} cases.'
            raise LimitExceeded(cause, "Give part of the condition a name in a rule of its own.")
        found = [tuple(dict.fromkeys(left + right)) for left, right in product(found, formula)]
    return found


def any_of(formulas: Iterable[Formula]) -> Formula:
    return list(dict.fromkeys(branch for formula in formulas for branch in formula))


def connected(formulas: Iterable[Formula], conjunctive: bool) -> Formula:
    return all_of(formulas) if conjunctive else any_of(formulas)


def spoken_links(links: Sequence[Word]) -> list[str]:
    """Each link as "and", "or" or "nor". A comma is whatever ends its list."""
    found, ending = [], ""
    for link in reversed(links):
        ending = ending if link.key == "," else {"but": "and"}.get(link.key, link.key)
        if not ending:
            raise Unclear(
                "I cannot tell whether this list means all of them or any.", 'End it with "and" or "or".', link
            )
        found.append(ending)
    return found[::-1]


def grouped(
    formulas: Sequence[Formula], links: Sequence[Word], truth: bool, text: str, choose: Callable[[int, Word], int]
) -> Formula:
    """Join formulas, each already negated unless `truth`. Only a comma, "either" or "both" settles mixed links."""
    names = ["and" if name == "nor" else name for name in spoken_links(links)]
    if len(set(names)) < 2:
        return connected(formulas, (names[:1] != ["or"]) == truth)

    def is_outer(link: Word) -> bool:
        after = text[link.start + len(link.text) :].lower()
        return link.key != "," and (text[: link.start].endswith(", ") or after.startswith((" either ", " both ")))

    outer = {name for name, link in zip(names, links, strict=True) if is_outer(link)}
    mixing = next(link for name, link in zip(names, links, strict=True) if name != names[0])
    loose = outer.pop() if len(outer) == 1 else ["or", "and"][choose(2, mixing)]
    runs: list[list[Formula]] = [[formulas[0]]]
    for name, formula in zip(names, formulas[1:], strict=True):
        if name == loose:
            runs.append([])
        runs[-1].append(formula)
    return connected((connected(run, (loose == "or") == truth) for run in runs), (loose == "and") == truth)
