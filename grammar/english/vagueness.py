"""Words that carry logic which Advisee cannot use. None of them may vanish into a phrase."""

from ...kb.errors import NotUnderstood
from .amounts import Amount
from .lexicon import words
from .times import When
from .tokens import Word, place

_VAGUE_PHRASES = ("not all", "not every", "not always", "a few", "a lot of", "a couple of", "or so")


def refuse_vague_words(sentence: str, all_words: list[Word]) -> None:
    for word, after in zip(all_words, (*all_words[1:], None), strict=True):
        if word.kind == "word" and (fault := _fault(word, after)):
            raise NotUnderstood(*fault, place(sentence, word))


def _fault(word: Word, after: Word | None) -> tuple[str, str] | None:
    value = after and after.value
    if word.key in words("vague") or word.key in _VAGUE_PHRASES:
        return f'"{word.text}" does not say exactly when or how much.', "Give a condition or a number instead."
    if word.key in ("around", "about", "circa", "near", "close to") and isinstance(value, Amount | When):
        return f'"{word.text}" does not say how close is close enough.', 'Give both ends: "between … and …".'
    if word.key == "same" and (after is None or value or after.key in (*words("prepositions"), "if", "when")):
        return 'I cannot tell what "the same" refers to.', "Say it in full."
    if word.key == "between" and isinstance(value, Amount):
        return "This range has only one end.", 'Give both, as in "between 10 and 20".'
    if word.key in words("unsupported"):
        return f'I cannot use "{word.text}" in a rule.', 'Say each case in a sentence of its own, with "if".'
    return None
