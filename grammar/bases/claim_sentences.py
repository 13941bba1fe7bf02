"""What is expected of a model, and what a counterfactual may change: "A higher income should never hurt"."""

import re

from ...kb.errors import NotUnderstood
from ...kb.revision.features import Vocabulary, unknown
from ...kb.revision.model_link import ModelClaim
from ..declared.class_phrases import class_name
from ..declared.scanning import LineCursor, spell
from ..lexicon.entries import entry
from ..write.phrasing import listed
from .spellings import feature_named, lexicon_of

_NEVER = r"(?:should|must|may|ought to)(?: not| never|n['’]t)"
_MATTER = r"matter|count|make (?:a|any) difference|play a (?:role|part)|(?:affect|influence|change) the \w+|be used"
_MORE, _LESS = "higher|larger|greater|bigger|longer|more", "lower|smaller|shorter|less|fewer"
_WHICH = rf"(?:an? |having (?:an? )?)?(?:(?P<more>{_MORE})|(?P<less>{_LESS})) (?P<name>.+?)"
_HURT = r"(?:hurt|harm|cost|(?P<help>help))\b(?P<wanted>.*)"
_CLAIMS = [
    re.compile(each, re.IGNORECASE)
    for each in (
        rf"{_WHICH} {_NEVER} (?:ever )?{_HURT}",
        rf"(?:the )?(?P<name>.+?) (?:{_NEVER} (?:{_MATTER})|(?:should|must) (?:make no difference|be irrelevant))",
    )
]
_QUESTIONS = [
    re.compile(each, re.IGNORECASE)
    for each in (
        rf"(?:can|could|does|do) {_WHICH} (?:ever )?{_HURT}",
        rf"(?:can|does|do) (?:the )?(?P<name>.+?) (?:ever )?(?:{_MATTER})",
    )
]
_FIXED = re.compile(
    r"(?:the )?(?P<name>.+?) (?:(?P<fixed>cannot|can['’]t|(?:can|may|must) not)|can|may) (?:change|be changed)",
    re.IGNORECASE,
)
_AROUND_A_CLASS = frozenset(
    ("the", "an", "a", "class", "chance", "chances", "of", "being", "getting", "to", "be", "anyone", "you", "'s")
) | {"applicant", "case", "customer", "someone"}
_GOOD = frozenset(("approve", "accept", "good", "grant", "pass", "eligible", "admit", "hire", "allow"))
_BAD = frozenset(("reject", "deny", "bad", "decline", "fail", "refuse", "ineligible"))


def read_claim_sentence(text: str, asking: bool = False) -> ModelClaim | None:
    """With the names as they were typed. A question asks whether the claim fails."""
    for pattern in _QUESTIONS if asking else _CLAIMS:
        if found := pattern.fullmatch(text):
            parts = found.groupdict()
            direction = bool(parts.get("more")) - bool(parts.get("less"))
            return ModelClaim(found["name"], -direction if parts.get("help") else direction, parts.get("wanted"))
    return None


def read_fixing(text: str) -> tuple[str, bool] | None:
    """The name in "The age cannot change", and whether it is fixed."""
    found = _FIXED.fullmatch(text)
    return found and (found["name"], bool(found["fixed"]))


def settled_claim(typed: ModelClaim, vocabulary: Vocabulary) -> ModelClaim:
    """With the declared names. What hurts is clear only if a class is named, or one is plainly the good one."""
    claim = ModelClaim(feature_named(typed.feature, vocabulary), typed.direction)
    if not claim.direction:
        return claim
    if not vocabulary[claim.feature].numeric:
        remedy = f'You can say "{claim_sentence(ModelClaim(claim.feature))}"'
        raise NotUnderstood(f"The {claim.feature} is not a number, so no value is higher.", remedy)
    sentence, named = LineCursor(typed.wanted or ""), []
    while not sentence.done:
        if name := class_name(sentence, lexicon_of(vocabulary).declared.classes):
            named.append(name)
        elif not sentence.skip(*_AROUND_A_CLASS):
            raise unknown(sentence.words(sentence.at, len(sentence.keys)), "a class", vocabulary.classes)
    if len(wanted := named or _favourable(vocabulary.classes)) != 1:
        options = [f'"{claim_sentence(claim._replace(wanted=each))}"' for each in vocabulary.classes]
        raise NotUnderstood("I cannot tell which class is the good one.", f"Say {listed(options, 'or', 4)}")
    return claim._replace(wanted=wanted[0])


def _favourable(classes: tuple[str, ...]) -> list[str]:
    stems = {name: {name.casefold(), entry(name.casefold()).verb} for name in classes}
    good, others = (
        [name for name in classes if stems[name] & _GOOD],
        [name for name in classes if not stems[name] & _BAD],
    )
    return good or others


def claim_sentence(claim: ModelClaim) -> str:
    if not claim.direction:
        return f"The {spell(claim.feature)} should not matter."
    way = "higher" if claim.direction > 0 else "lower"
    return f"A {way} {spell(claim.feature)} should never cost the class {spell(claim.wanted or '')}."
