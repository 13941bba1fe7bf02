"""What can be read off a verb and its auxiliaries."""

from typing import Any, NamedTuple

from ..lexicon.entries import entry
from ..lexicon.tokens import Word
from ..parse.syntax import Auxiliary, Joined, Verb, first
from .atoms import MAY, MUST, SHOULD

MODES = {"may": MAY, "can": MAY, "could": MAY, "must": SHOULD, "should": SHOULD, "shall": SHOULD}
_IRREGULAR = {"has": "have", "had": "have", "does": "do", "did": "do"}
_ACTIVE_MODALS = {"have": MUST, "need": MUST, "ought": SHOULD, "get": MAY}
_PASSIVE_MODALS = {
    **dict.fromkeys(("allow", "permit", "able", "authorise", "authorize", "free", "ok", "okay", "fine"), MAY),
    **dict.fromkeys(("forbid", "unable"), MAY),
    **dict.fromkeys(("require", "oblige"), MUST),
    "suppose": SHOULD,
}


class SemiModal(NamedTuple):
    """ "Has to …", "is allowed to …"."""

    mode: str
    denies: bool
    infinitive: Any


def lemma_of(verb: Verb) -> str:
    if verb.word is None:
        return "be"
    return _IRREGULAR.get(verb.word.key) or (verb.word.key if verb.role == "BASE" else entry(verb.word.key).verb)


def opening(predicates: Any) -> Verb | Auxiliary:
    return predicates.items[0] if isinstance(predicates, Joined) else predicates


def main_verb(predicates: Any) -> Verb:
    node = opening(predicates)
    return node if isinstance(node, Verb) else main_verb(node.rest)


def auxiliaries(predicates: Any) -> list[str]:
    node = opening(predicates)
    return [] if isinstance(node, Verb) else [node.word.key, *auxiliaries(node.rest)]


def denial(predicates: Any) -> Word | None:
    return opening(predicates).negation


def mode_in(predicates: Any) -> str:
    modal = semi_modal(main_verb(predicates))
    return next((MODES[each] for each in auxiliaries(predicates) if each in MODES), modal.mode if modal else "")


def semi_modal(verb: Verb) -> SemiModal | None:
    name, parts = lemma_of(verb), [first(part) for part in verb.parts]
    if verb.word is None and parts[0].kind == "word":
        name, parts = parts[0].key, parts[1:]
    table = _ACTIVE_MODALS if verb.word and verb.role != "PASSIVE" else _PASSIVE_MODALS
    if name in table and [part.kind for part in parts] == ["infinitive"]:
        return SemiModal(table[name], name in ("forbid", "unable"), parts[0].content)
    return None


def is_singular(predicates: Any) -> bool:
    word = opening(predicates).word
    return word is not None and (word.key in ("is", "has", "does", "was") or entry(word.key).forms == {"s"})


def is_past(verb: Verb) -> bool:
    if verb.role != "FINITE" or verb.word is None or verb.word.key in ("has", "have", "does", "do"):
        return False
    return entry(verb.word.key).forms <= {"past", "participle"}
