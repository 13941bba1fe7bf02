"""A verb with its auxiliaries, for a person, a tense and a voice."""

from ...kb.logic.predicates import (
    FUTURE,
    MAY,
    MUST,
    PAST,
    Predicate,
)
from ..lexicon.entries import conjugated


def verb_group(parts: Predicate, voice: str, passive: bool, positive: bool, person: str, asking: bool) -> list[str]:
    """The auxiliaries and the verb, with "not" after the first."""
    verb, past = parts.verb, parts.tense == PAST or voice == "past"
    if parts.mode == MUST:
        chain = [("have", "base"), ("to", "")]
    elif parts.mode:
        usual = voice if voice == ("can" if parts.mode == MAY else "must") else parts.mode
        chain = [(voice if voice in ("can", "may", "must") and not positive else usual, "base")]
    else:
        chain = [("will", "base")] if voice == "will" or parts.tense == FUTURE else []
    chain += ([("have", "participle")] if parts.perfect else []) + (
        [("be", "ing")] if voice == "ing" and verb != "be" else []
    )
    if passive:
        chain.append(("be", "participle"))
    if (asking or not positive) and (parts.mode == MUST or (not chain and verb != "be")):
        chain.insert(0, ("do", "base"))
    found, form = [], "finite"
    for word, following in [*chain, (verb, "")]:
        found.append(
            word if word in ("may", "can", "must", "should", "will", "to") else _inflected(word, form, person, past)
        )
        form = following or "base"
    if not positive:
        found[:1] = ["cannot"] if found[0] == "can" else [found[0], "not"]
    return found


def _inflected(verb: str, form: str, person: str, past: bool) -> str:
    if form != "finite":
        return conjugated(verb, form)
    if verb == "be":
        return ("were" if person == "they" else "was") if past else {"I": "am", "they": "are", "it": "is"}[person]
    return conjugated(verb, "past" if past else "s" if person == "it" else "base")
