"""Questions for the extreme among those who are known: "Who has the highest score?", "Who is the oldest?"."""

import re

from ...grammar.files.content_words import content_words
from ...grammar.meaning.requests import Request
from ...grammar.write.phrasing import listed, sentence
from ...kb.errors import NotUnderstood
from ...kb.logic.predicates import owned, owned_noun
from ...kb.logic.rules import measure
from ..replies.figures import Figures
from ..reply import Reply
from .asking import ask, explainer, read_question
from .turn import Turn

_EXTREMES = {
    "highest": ("", max),
    "oldest": ("age", max),
    "tallest": ("height", max),
    "heaviest": ("weight", max),
    "lowest": ("", min),
    "youngest": ("age", min),
    "shortest": ("height", min),
    "lightest": ("weight", min),
}


def best(turn: Turn, request: Request, words: str) -> Reply | str:
    word = request.parts["extreme"].lower()
    if word.endswith("er") and (content_words(word) <= turn.situation.words or word in turn.document.text.lower()):
        return ask(turn, read_question(turn, words))  # "Tom has the higher score."
    noun, extreme = _EXTREMES[re.sub("er$", "est", word)]
    noun = (request.parts.get("measure") or noun).lower()
    if not noun:
        raise NotUnderstood("I cannot tell what to compare.", 'Name it, as in "Who has the highest score?"')
    inquiry = turn.inquire()
    figures = Figures(explainer(inquiry))
    facts = (each.arguments[0] for each in inquiry.sources if each.test)
    quantities = [each for each in dict.fromkeys([*facts, *inquiry.debate.workings]) if owned_noun(each) == noun]
    if " or " in (among := request.parts.get("among", "").lower()):
        quantities = [owned(each.removeprefix("the "), noun) for each in re.split(",? or |, ", among)]
    known = {each: found for each in quantities if (found := figures.known(each))}
    if not known:
        if content_words(word) <= turn.situation.words:  # "Tom is the oldest."
            return ask(turn, read_question(turn, words))
        return f"I don't know anyone's {noun}."
    unit = next((each.unit for each in known.values() if each.unit), "")
    points = {each: converted.point for each, found in known.items() if (converted := found.to(unit))}
    if len(points) < len(quantities) or None in points.values():
        return f"I cannot tell, since I don't know each {noun} exactly and in like units."
    top = extreme(points.values())
    said = [inquiry.speaker.clause(measure(each, known[each])) for each in known if points[each] == top]
    return sentence(f"{listed(said)}, the {'highest' if extreme is max else 'lowest'} of the {len(known)} that I know")
