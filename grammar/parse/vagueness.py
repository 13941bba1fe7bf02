"""Words that carry logic which Advisee cannot use. None of them may vanish into a phrase."""

import re

from ...kb.errors import NotUnderstood, Place
from ..lexicon.amounts import Amount
from ..lexicon.entries import words
from ..lexicon.times import When
from ..lexicon.tokens import Word, lowered, place

_VAGUE = "{} does not say exactly when or how much.", "Give a condition or a number instead."
_PHRASES = {
    r"not (?:all|every|always)|a (?:few|couple of|lot of)|(?<!is )a lot(?=$| if| when)|or so|every other|as needed"
    r"|(?:lots|loads|plenty|dozens|hundreds) of|(?<=is |re |'s )(?:kind|sort) of|at times|from time to time"
    r"|now and (?:again|then)|once in a while|in the region of|give or take|more or less|plus or minus|tends? to"
    r"|\d+-?ish": _VAGUE,
    r"(?<=\w )unless (?:(?!\b(?:and|or)\b)[^,()\"])+ unless": (
        "I cannot tell whether the second exception adds to the first or undoes it.",
        'Join them with "or", or give the second a rule of its own.',
    ),
    r"(?:next|last|this coming) (?:mon|tues|wednes|thurs|fri|satur|sun)day": (
        "{} will not always be the same day.",
        "Give the date, or the weekday alone.",
    ),
    r"(?<!\d )plus(?= (?:the|my|an?) | [$€£\d])|minus(?= (?:the|my|an?) )|(?:multiplied|divided) by": (
        "I cannot work out {} in a rule.",
        'Give the result a name, as in "if the total is above 5".',
    ),
    r"(?:tell|remind|warn|inform|notify) (?:[\w']+ ){1,3}that(?= (?:the|my|your|their|an?|i|you|he|she|it|we|they) )": (
        "I cannot tell a message from a condition after {}.",
        'Put the message in double quotes, as in: Tell Ann "the bus has left".',
    ),
}
_PHRASE = re.compile(rf"(?<![\w-])(?:{'|'.join(f'({each})' for each in _PHRASES)})(?![\w-])|\"[^\"]*\"|`[^`]*`")


def refuse_vague_words(sentence: str, all_words: list[Word]) -> None:
    for found in _PHRASE.finditer(lowered(sentence)):
        if found.lastindex:
            (cause, remedy), said = list(_PHRASES.values())[found.lastindex - 1], sentence[found.start() : found.end()]
            raise NotUnderstood(cause.format(f'"{said}"'), remedy, Place(sentence, found.start() + 1, len(said)))
    for word, after in zip(all_words, (*all_words[1:], None), strict=True):
        if word.kind == "word" and (fault := _fault(word, after)):
            raise NotUnderstood(*fault, place(sentence, word))


def _fault(word: Word, after: Word | None) -> tuple[str, str] | None:
    value = after and after.value
    if word.key in words("vague"):
        return _VAGUE[0].format(f'"{word.text}"'), _VAGUE[1]
    if word.key in ("around", "about", "circa", "near", "close to") and isinstance(value, Amount | When):
        return f'"{word.text}" does not say how close is close enough.', 'Give both ends: "between … and …".'
    if word.key == "same" and (after is None or value or after.key in (*words("prepositions"), "if", "when")):
        return 'I cannot tell what "the same" refers to.', "Say it in full."
    if word.key == "between" and isinstance(value, Amount):
        return "This range has only one end.", 'Give both, as in "between 10 and 20".'
    if word.key in words("unsupported"):
        return f'I cannot use "{word.text}" in a rule.', 'Say each case in a sentence of its own, with "if".'
    return None
