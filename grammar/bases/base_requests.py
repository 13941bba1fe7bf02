"""What a sentence about a base asks for. The requests that a policy has too are read by its grammar."""

import re
from typing import NamedTuple

from ..lexicon.tokens import tidy
from ..meaning.openings import without_opening
from ..meaning.requests import read_request, rule_number
from .claim_sentences import read_claim_sentence

_LONGEST = 2000
_ROW = r"(?:the )?(?:row|case|applicant|customer|record)(?: number| no\.?)? #?(?P<number>\d{1,12})"
_SHOW = r"(?:(?:list|show|print|give)(?: me)?(?: all)?|what are|what is|what's) (?:the |your )?"
_CLASS = r"(?:class|decision|prediction|label|outcome|result)"

_PATTERNS = {
    "history": r"what (?:has )?changed",
    "rules": r"list|what do you know",
    "features": rf"(?:{_SHOW})?(?:features|classes)",
    "settings": rf"(?:{_SHOW})?(?:settings?|operators?)|(?:which|what) (?:setting|operator) .*",
    "unprotect": r"stop protecting rule (?P<number>\d{1,9})",
    "consolidate": r"consolidate(?: the base| the rules)?|(?:restore consistency|make the base consistent)",
    "consistent": r"(?:is the base|are the rules|is it|are you) consistent|check (?:the base|consistency)",
    "drift": rf"(?:{_SHOW})?drift|how (?:far|much) has .* drifted.*",
    "retrain": r"(?:should (?:i|we)|do (?:i|we) need to) retrain.*|does the model need retraining",
    "postulate": r"(?:does|did) (?P<rest>(?!.*\bpostulates\b).+) (?:hold|fail)",
    "postulates": r"(?:check |which |what |do |did |show |list |judge )?(?:(?!if |then ).)*\bpostulates\b.*",
    "user": r"(?:my name is|call me) (?P<rest>\S+(?: \S+){0,2})",
    "i_am": r"(?:i am|i'm) (?P<rest>\S+(?: \S+){0,2})",
    "new_case": r"(?:a )?(?:new|next|another) applicant|(?:forget|clear) the case",
    "case": rf"{_SHOW}case",
    "row": rf"(?:(?:take|pick|use|look at|consider|show|open|load|what about)(?: me)? )?{_ROW}",
    "counterfactual": r"(?:what (?:would|does|will) it take"
    r"|what (?:would|must|should|needs? to|has to)(?: have to| need to)? change|how (?:could|can))\b(?P<rest>.*)",
    "what_if": rf"(?:what if|what about|what(?: is|'s| would be) the {_CLASS} (?:if|when|where)) (?P<rest>.+)",
    "class": rf"(?:what|which)(?: is|'s)?(?: the| its)? {_CLASS}(?: now| is it| is this)?(?: (?:of|for|in|is) {_ROW}"
    r"| (?:of|for|is) (?:this|the) \w+)?|classify(?: it| this)?|what do you (?:decide|predict|say)",
    "why": r"(?:why|how come|explain)\b(?P<rest>.*)",
    "whether": r"(?:is|should|was|will|would) (?P<rest>.+)",
}
_SHARED = {
    "rules": "rules",
    "show_rule": "rule",
    "lock": "protect",
    "unlock": "unprotect",
    "forget_rule": "forget",
    "forget_last": "undo",
    "new_situation": "new_case",
    "facts": "case",
    "decide": "class",
    "decisions": "decisions",
    "why_decision": "decision",
}
"""The requests of requests.lark that a base takes, and its names for them."""
KEYWORDS = (
    "consolidate",
    "consistent",
    "postulates",
    "drift",
    "retrain",
    "features",
    "settings",
    "class",
    "row",
    "take",
)
_REQUESTS = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in _PATTERNS.items()}
_ROW_MENTION = re.compile(rf"\b{_ROW}\b", re.IGNORECASE)
_KEPT = re.compile(
    r",? ?\b(?:(?:without changing|keeping|apart from|other than) (?P<names>.+?)"
    r"(?: fixed| the same| as it is| as they are)?"
    r"|(?:if|when) (?P<staying>.+?) (?:stays?|remains?|cannot change|can't change|(?:may|must|does|do) not change)"
    r"(?: the same| fixed)?)$",
    re.IGNORECASE,
)
_SPEAKER = re.compile(
    r"(?P<name>[^:,]{1,60}?) (?:says|said|thinks|objects)(?: that |[:,]? )|(?P<label>[^\s:,]{1,40}): "
)
_SETTING = re.compile(
    r"(?:with|using|under|in) (?:the )?(?:setting |operator )?(?P<name>[\w -]{2,30}?)[:,] ", re.IGNORECASE
)


class BaseRequest(NamedTuple):
    name: str
    number: int | None = None
    rest: str = ""


def read_base_request(text: str) -> BaseRequest | None:
    if len(text) > _LONGEST:
        return None
    text = without_opening(tidy(text))[0]
    words = re.sub(r"^please,? |,? please$", "", text.rstrip(" .?!"), flags=re.I)
    own = next(((name, found) for name, each in _REQUESTS.items() if (found := each.fullmatch(words))), None)
    shared = None if own and own[0] == "rules" else read_request(text)
    if shared and shared.name in _SHARED:
        reference = shared.parts.get("rule") or shared.parts.get("number") or shared.parts.get("several", "")
        return BaseRequest(_SHARED[shared.name], rule_number(reference), reference)
    if read_claim_sentence(words, asking=True):
        return BaseRequest("claim", None, words)
    if own is None:
        return None
    number, rest = map(own[1].groupdict().get, ("number", "rest"))
    return BaseRequest(own[0], int(number) if number else None, (rest or "").strip())


def without_row(text: str) -> tuple[str, int | None]:
    """The text with "it" for a row that it mentions, and that row's number."""
    match = _ROW_MENTION.search(text)
    return (text[: match.start()] + "it" + text[match.end() :], int(match["number"])) if match else (text, None)


def without_kept(text: str) -> tuple[str, list[str]]:
    """The text without an ending such as "without changing the age or the sex", and the names in it."""
    found = _KEPT.search(text)
    names = re.findall(r'(?:"[^"]*"|(?!,| or | and ).)+', found["names"] or found["staying"]) if found else []
    names = [re.sub(r"(?i)^(?:(?:or|and|the|its|my|his|her|their) )+", "", each.strip()) for each in names]
    return text[: found.start()] if found else text, [each for each in names if each]


def without_speaker(text: str) -> tuple[str, str | None]:
    """The text without an opening such as "Ann says:", and the name in it."""
    match = _SPEAKER.match(text)
    name = match and (match["name"] or match["label"])
    if not match or not name or re.search(r"(?i)\b(?:if|when|table|class|correction|feedback|no)\b", name):
        return re.sub(r"(?i)^(?:correction|feedback): ", "", text), None
    return text[match.end() :], name


def without_setting(text: str) -> tuple[str, str | None]:
    """The text without an opening such as "With s3:", and the name in it."""
    match = _SETTING.match(text)
    return (text[match.end() :], match["name"]) if match and " case" not in match["name"] else (text, None)
