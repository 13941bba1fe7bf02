"""The ways to say may, should and must: "has to", "is allowed to", "is barred from", "remember to"."""

from dataclasses import replace
from typing import NamedTuple

from ...kb.logic.predicates import MAY, MUST, SHOULD
from ..lexicon.entries import entry
from ..parse.syntax import Part, PartKind, Predicates, Verb, auxiliaries, first, main_verb, negation, with_parts
from .phrases import key_of, lemma_of, quantifier

MODES = {"may": MAY, "can": MAY, "could": MAY, "must": SHOULD, "should": SHOULD, "shall": SHOULD, "need": MUST}

# Each phrase ends in the word that leads to the verb. It has a mode, and may deny.
_ACTIVE = {
    **dict.fromkeys(("have to", "need to"), (MUST, False)),
    **dict.fromkeys(("get to", "have permission to", "have right to", "reserve right to"), (MAY, False)),
    "ought to": (SHOULD, False),
}
_PASSIVE = {
    **dict.fromkeys(("allow to", "permit to", "authorise to", "authorize to", "entitle to"), (MAY, False)),
    **dict.fromkeys(("able to", "free to", "welcome to", "ok to", "okay to", "fine to"), (MAY, False)),
    **dict.fromkeys(("forbid to", "forbid from", "prohibit from", "ban from", "bar from", "unable to"), (MAY, True)),
    **dict.fromkeys(("require to", "oblige to"), (MUST, False)),
    **dict.fromkeys(("suppose to", "to"), (SHOULD, False)),
    "exempt from": (MUST, True),
}
_ADVISED = {
    "remember to": (SHOULD, False),
    **dict.fromkeys(("forget to", "refrain from"), (SHOULD, True)),
    "feel free to": (MAY, False),
}
"""These say nothing of their own in a command, though "if I forget to" does."""


class SemiModal(NamedTuple):
    mode: str
    denies: bool
    infinitive: Predicates
    words: frozenset[int]
    voice: str
    """The auxiliary that a read-back has in its place."""


def mode_in(predicates: Predicates) -> str:
    modal = semi_modal(main_verb(predicates))
    return next((MODES[each] for each in auxiliaries(predicates) if each in MODES), modal.mode if modal else "")


def semi_modal(verb: Verb, mode: str = "") -> SemiModal | None:
    """`mode` is that of the auxiliaries before it. "Should be able to" keeps both."""
    phrase, said = [lemma_of(verb)] if verb.word else [], verb.own
    for place, part in enumerate(map(first, verb.parts[:2])):
        said |= part.own
        if infinitive := _verb_in(part):
            name = " ".join([*phrase, part.key])
            table = _ACTIVE if verb.word and verb.role != "PASSIVE" else _PASSIVE
            is_advised = mode == SHOULD and table is _ACTIVE and name in _ADVISED
            found = _ADVISED[name] if is_advised else table.get(name)
            if found is None or not (is_advised or mode in ("", found[0])):
                return None
            own_mode, denies = found
            if negation(infinitive):  # Who is required not to pay must not, and who is allowed not to need not.
                own_mode = MUST if own_mode == MAY else SHOULD
            voice = "must" if own_mode == MUST else "can" if name.endswith("able to") else "may" if denies else ""
            return SemiModal(own_mode, denies, with_parts(infinitive, verb.parts[place + 1 :]), said, voice)
        noun = part.nouns.items[0] if part.kind is PartKind.OBJECT and part.nouns else None
        if noun and quantifier(noun) != "no":
            phrase, said = [*phrase, key_of(noun)], said | noun.own
        elif part.kind is PartKind.WORD:
            phrase = [*phrase, part.key]
        else:
            break
    return None


def _verb_in(part: Part) -> Predicates | None:
    """ "Smoke", for "to smoke" and "from smoking"."""
    if part.kind is PartKind.INFINITIVE:
        return part.verb
    if part.key != "from" or part.kind is not PartKind.PHRASE:
        return None
    gerund = first(part.inner).verb if part.inner else None
    if part.nouns and not part.nouns.links and (noun := part.nouns.items[0]).own == {noun.head.place}:
        gerund = Verb(noun.head, (), own=noun.own) if noun.head.key.endswith("ing") else None
    if not isinstance(gerund, Verb) or not gerund.word or gerund.role == "PASSIVE":
        return None
    return replace(gerund, word=gerund.word._replace(key=entry(gerund.word.key).verb, role="BASE"))
