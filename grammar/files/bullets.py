"""A lead-in and the list under it, as one sentence."""

import re
from collections.abc import Sequence

from ...kb.errors import NotUnderstood
from ..lexicon.tokens import tidy

BULLET = re.compile(r"(?P<indent>\s*)(?:[-*•–+]|(?<=\s)\(?[\da-z][.)]|\([\da-z]\)) +(?P<text>\S.*)")
_ENDING = re.compile(r"[,;]? (?P<link>and|or)$|[.,;]$")
_CONNECTIVE = r"\b(?:if|when|whenever|unless|while|provided that|as long as)\b"
_LOGIC = r"\b(?:not|no|never|and|or|exactly|least|most|only|than|just)\b|n't"
_LEAD = re.compile(
    rf"(?P<start>.*\S {_CONNECTIVE})(?P<stem>(?:(?!{_LOGIC})[^,:])*?)"
    r"(?: (?P<how>all|both|any|one|either)(?: of (?:these|the following)(?: holds?)?)?)?:",
    re.IGNORECASE,
)
"""The stem is what each item goes on from, as in "… if the applicant is any of these:"."""
_ACTIONS = re.compile(
    rf"(?P<condition>{_CONNECTIVE}[^,]+?)(?:,? then|, do (?:all of )?(?:these|the following))?:", re.IGNORECASE
)
_HOW = {"and": "all", "both": "all", "all": "all"}


def as_sentence(lead: str, bullets: Sequence[re.Match[str]]) -> str:
    items = [tidy(each["text"]) for each in bullets]
    is_flat = len({each["indent"] for each in bullets}) == 1
    if is_flat and (found := _ACTIONS.fullmatch(lead)) and not re.search(_CONNECTIVE, " ".join(items), re.IGNORECASE):
        actions = (f"{found['condition']}, {each[0].lower()}{each[1:]}" for each in map(_bare, items))
        return ", and ".join(actions) if "or" not in _links(items) else lead + _in_brackets(bullets, "")
    found = _LEAD.fullmatch(lead) if is_flat else None
    if found is None or re.search(r"\bof (these|the following)\b", found["stem"]):
        return lead + _in_brackets(bullets, "")
    hows = {_HOW.get(each.lower(), "any") for each in (*_links(items), *filter(None, [found["how"]]))}
    if len(hows) != 1:
        remedy = 'Open it with "if all of these hold:" or "if any of these hold:".'
        raise NotUnderstood("I cannot tell whether this list means all or any.", remedy)
    return f"{found['start']} {hows.pop()} of these:{_in_brackets(bullets, found['stem'].strip())}"


def _links(items: Sequence[str]) -> set[str]:
    return {found["link"] for each in items if (found := _ENDING.search(each)) and found["link"]}


def _bare(item: str) -> str:
    return _ENDING.sub("", item)


def _in_brackets(bullets: Sequence[re.Match[str]], stem: str) -> str:
    """The list on one line, with each item in brackets."""
    depths, text = [len(bullets[0]["indent"].expandtabs())], ""
    for bullet in bullets:
        depth = len(bullet["indent"].expandtabs())
        if depth > depths[-1] and text.endswith(":)"):
            text = text.removesuffix(")")
            depths.append(depth)
        while len(depths) > 1 and depth < depths[-1]:
            text += ")"
            depths.pop()
        item = _bare(tidy(bullet["text"]))
        is_plain = re.match("(The|An?|It|They|There|All|Any|At|None|My|Their|Its|Is|Are|Has|Have) ", item)
        text += f" ({f'{stem} '.lstrip()}{item[0].lower() + item[1:] if is_plain else item})"
    return text + ")" * (len(depths) - 1)
