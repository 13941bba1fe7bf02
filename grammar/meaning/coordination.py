"""Lists joined by "and", "or" and "nor", at any level of a sentence, and how far a "not" or an adjective reaches."""

from collections.abc import Callable, Sequence
from typing import Any

from ..lexicon.entries import entry
from ..lexicon.tokens import Word
from ..parse.syntax import Auxiliary, Joined, Noun, Verb
from .branches import Formula, Implausible, Unclear, all_of, connected
from .nouns import is_name, spelling
from .pieces import Frame
from .scope import Scope, Use


def joined(scope: Scope, node: Joined, frame: Frame, read: Callable[[Any, Frame], Formula]) -> Formula:
    """Read each item, and join the results as the links and any "not" before them say."""
    if not node.links:
        return read(node.items[0], frame)
    names, frames, truth = _spoken(node.links), [frame] * len(node.items), frame.truth
    if "nor" in names:
        frames = [frame._replace(negated=True)] * len(node.items)
    elif frame.negated and _denial_stops(scope, node, names[0], frame):
        frames = [frame, *[frame.denied()] * len(names)]
    elif frame.negated:
        # "Don't feed cats and dogs" forbids each; otherwise "not" swaps "and" and "or".
        truth = truth == (isinstance(node.items[0], Noun) and frame.use is Use.CONCLUSION and names[0] == "and")
    return _grouped(scope, [read(item, each) for item, each in zip(node.items, frames, strict=True)], node.links, truth)


def joined_clauses(scope: Scope, node: Joined, frame: Frame, read: Callable[[Any, Frame], Formula]) -> Formula:
    if node.links and node.links[-1].key == "," and frame.use is not Use.CONDITION:
        if frame.use is Use.CONCLUSION and any(getattr(item, "terse", False) for item in node.items):
            raise Implausible(node.links[-1])
        return all_of(read(item, frame) for item in node.items)
    if "nor" in _spoken(node.links) and len({getattr(item, "terse", False) for item in node.items}) > 1:
        raise Implausible(node.links[-1])
    each = frame._replace(truth=not frame.truth) if "nor" in _spoken(node.links) else frame
    return _grouped(scope, [read(item, each) for item in node.items], node.links, frame.truth)


def sharing_words(nouns: Joined) -> Joined:
    """ "The doors and windows" are the doors and the windows. With an adjective, that is unclear."""
    lead, last = nouns.items[0], nouns.items[-1]
    if not nouns.links:
        return nouns
    if lead.role == last.role == "NOUNS" and not last.determiner:
        one, other, modifier = spelling(lead), spelling(last), lead.words[0]
        describes = entry(modifier.key).is_adjective or "participle" in entry(modifier.key).forms
        if len(lead.words) > 1 and len(last.words) == 1 and describes:
            remedy = f'Say "{one} and {modifier.key} {other}" or "{other} and {one}".'
            raise Unclear(f'"{modifier.key}" may or may not cover "{other}".', remedy, modifier)
        if last.restrictions and not lead.restrictions:
            remedy = f'Say it in one sentence for "{one}" and in another for "{other}".'
            raise Unclear(f'The words after "{other}" may or may not cover "{one}" too.', remedy, last.words[-1])

    def completed(noun: Noun) -> Noun:
        bare = not (noun.determiner or noun.owner or noun.number or is_name(noun)) and noun.role == lead.role
        return noun._replace(determiner=lead.determiner) if bare else noun

    return nouns._replace(items=tuple(map(completed, nouns.items)))


def _spoken(links: Sequence[Word]) -> list[str]:
    """Each link as "and", "or" or "nor". A comma is whatever ends its list."""
    found, ending = [], ""
    for link in reversed(links):
        ending = ending if link.key == "," else {"but": "and"}.get(link.key, link.key)
        if not ending:
            raise Unclear("I cannot tell whether this list means all or any.", 'End it with "and" or "or".', link)
        found.append(ending)
    return found[::-1]


def _grouped(scope: Scope, formulas: Sequence[Formula], links: Sequence[Word], truth: bool) -> Formula:
    """Join formulas, each already negated unless `truth`. Only a comma, "either" or "both" settles mixed links."""
    names = ["and" if name == "nor" else name for name in _spoken(links)]
    if len(set(names)) < 2:
        return connected(formulas, (names[:1] != ["or"]) == truth)

    def is_outer(link: Word) -> bool:
        after = scope.text[link.start + len(link.text) :].lower()
        return link.key != "," and (scope.follows_comma(link) or after.startswith((" either ", " both ")))

    outer = {name for name, link in zip(names, links, strict=True) if is_outer(link)}
    mixing = next(link for name, link in zip(names, links, strict=True) if name != names[0])
    loose = outer.pop() if len(outer) == 1 else ["or", "and"][scope.choose(2, mixing)]
    runs = [[formulas[0]]]
    for name, formula in zip(names, formulas[1:], strict=True):
        runs += [[]] * (name == loose)
        runs[-1].append(formula)
    return connected((connected(run, (loose == "or") == truth) for run in runs), (loose == "and") == truth)


def _denial_stops(scope: Scope, node: Joined, name: str, frame: Frame) -> bool:
    """Whether a "not" before the list covers only its first item."""
    later, link = node.items[1], node.links[0]
    if isinstance(later, Verb | Auxiliary) and later.negation:
        return True
    if name == "or" or (isinstance(later, Noun) and frame.use is Use.CONCLUSION):
        return False
    if link.key == "but" or scope.follows_comma(link):
        return True
    if " both " in scope.text[: link.start].lower():
        return False
    if not isinstance(later, Verb) or frame.use is not Use.CONDITION:
        remedy = 'Say "neither … nor …" to deny both, or give each part a clause of its own.'
        raise Unclear('I cannot tell whether "not" covers one part, each, or the two together.', remedy, link)
    return scope.choose(2, link) == 0
