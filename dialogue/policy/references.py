"""How the user and the assistant refer to rules."""

import re

from ...grammar.files.content_words import content_words
from ...grammar.meaning.requests import ORDINALS, rule_number
from ...grammar.write.phrasing import by_name
from ...kb.errors import NotUnderstood, Place
from .turn import Turn


def rule_names(numbers: list[str] | list[int]) -> str:
    return by_name("rule", [str(each) for each in numbers], most=8)


def find_rule(turn: Turn, reference: str) -> int:
    """The number of "rule 2", "the first rule" or "the rule about nurses"."""
    pieces, said = turn.document.pieces, reference.lower()
    numbers = list(pieces)
    which = re.fullmatch(r"(?:the |my )?(\w+)(?: rule| one| advice)?", said)
    word = which[1] if which else ""
    if (number := rule_number(said)) is not None:
        found = [number] if number in pieces else []
    elif word in ORDINALS or re.fullmatch(r"\d+(st|nd|rd|th)", word):
        place = ORDINALS.index(word) if word in ORDINALS else int(word[:-2]) - 1
        found = numbers[place : place + 1]
    elif word in ("last", "latest", "newest", "new", "previous", "this", "that"):
        found = numbers[-1:]
    elif word in ("other", "next", "earlier", "old"):
        found = numbers if len(numbers) > 1 else []
    else:
        found = rules_about(
            turn, re.sub(r"^(the|my) ((rule|advice|one) (about|on|for|regarding|that says|saying) )?| rule$", "", said)
        )
    if len(found) == 1:
        return found[0]
    where = Place(reference, 1, len(reference))
    if found:
        options = "\n".join(f"  {each}. {pieces[each].text}" for each in found[:8])
        raise NotUnderstood(
            "That could be several rules.", f'{options}\nName one by its number, as in "rule {found[0]}".', where
        )
    remedy = f'I have {rule_names(numbers)}. Say "List the rules." to see them.' if numbers else "I have no rules yet."
    raise NotUnderstood("I have no such rule.", remedy, where)


def rules_about(turn: Turn, description: str) -> list[int]:
    wanted = content_words(description)
    return [number for number, piece in turn.document.pieces.items() if wanted and wanted <= content_words(piece.text)]
