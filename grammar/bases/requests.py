"""What a sentence in a dialogue about a base asks for, if it is not a rule, a declaration or a case."""

import re
from typing import NamedTuple

_ROW = r"(?:the )?(?:row|case|applicant|customer|record)(?: number| no\.?)? #?(?P<number>\d{1,12})"
_RULE = r"rule (?P<number>\d{1,9})"
_SHOW = r"(?:(?:list|show|print|give)(?: me)?(?: all)?|what are|what is|what's) (?:the |your )?"
_CLASS = r"(?:class|decision|prediction|label|outcome|result)"

_PATTERNS = {
    "help": r"help|what can (?:i say|you do)",
    "undo": r"undo(?: that| it| the last change)?|forget that|take that back|never ?mind",
    "history": rf"(?:{_SHOW})?(?:history|changes)|what (?:has )?changed",
    "rules": rf"(?:{_SHOW})?rules|list|what do you know|what rules do you (?:have|know)",
    "features": rf"(?:{_SHOW})?(?:features|classes)",
    "settings": rf"(?:{_SHOW})?(?:settings?|operators?)|(?:which|what) (?:setting|operator) .*",
    "rule": rf"(?:{_SHOW})?{_RULE}|what does rule (?P<rest>\d{{1,9}}) say",
    "protect": rf"(?:protect|lock) {_RULE}",
    "unprotect": rf"(?:unprotect|unlock|stop protecting) {_RULE}",
    "forget": rf"(?:forget|drop|delete|remove) {_RULE}",
    "consolidate": r"consolidate(?: the base| the rules)?|(?:restore consistency|make the base consistent)",
    "consistent": r"(?:is the base|are the rules|is it|are you) consistent|check(?: the base| consistency)?",
    "drift": rf"(?:{_SHOW})?drift|how (?:far|much) has .* drifted.*",
    "retrain": r"(?:should (?:i|we)|do (?:i|we) need to) retrain.*|does the model need retraining",
    "postulates": r"(?:check |which |what |do |did |show |list |judge )?(?:(?!if |then ).)*\bpostulates\b.*",
    "user": r"(?:i am|i'm|my name is|call me) (?P<rest>\S+(?: \S+){0,2})",
    "new_case": r"(?:a )?(?:new|next|another) (?:case|situation|applicant)"
    r"|(?:forget|clear) the (?:case|situation|facts)|start (?:again|over)",
    "case": rf"{_SHOW}(?:case|situation|facts)",
    "row": rf"(?:(?:take|pick|use|look at|consider|show|open|load|what about)(?: me)? )?{_ROW}",
    "what_if": rf"(?:what if|what about|what(?: is|'s| would be) the {_CLASS} (?:if|when|where)) (?P<rest>.+)",
    "class": rf"(?:what|which)(?: is|'s)?(?: the| its)? {_CLASS}(?: now| is it| is this)?(?: (?:of|for|in|is) {_ROW}"
    r"| (?:of|for|is) (?:this|the) \w+)?|decide|classify(?: it| this)?|what do you (?:decide|predict|say)",
    "why": r"(?:why|how come|explain)\b(?P<rest>.*)",
    "whether": r"(?:is|should|was|will|would) (?P<rest>.+)",
}
_REQUESTS = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in _PATTERNS.items()}
_ROW_MENTION = re.compile(rf"\b{_ROW}\b", re.IGNORECASE)
_SPEAKER = re.compile(
    r"(?P<name>[^:,]{1,60}?) (?:says|said|thinks|objects)(?: that |[:,]? )|(?P<label>[^\s:,]{1,40}): "
)
_SETTING = re.compile(
    r"(?:with|using|under|in) (?:the )?(?:setting |operator )?(?P<name>[\w -]{2,30}?)[:,] ", re.IGNORECASE
)


class Request(NamedTuple):
    name: str
    number: int | None = None
    rest: str = ""


def read_request(text: str) -> Request | None:
    words = re.sub(r"^please,? |,? please$", "", " ".join(text.replace("’", "'").rstrip(" .?!").split()), flags=re.I)
    for name, pattern in _REQUESTS.items():
        if len(words) < 2000 and (match := pattern.fullmatch(words)):
            found = match.groupdict()
            number = found.get("number") or (name == "rule" and found["rest"])
            return Request(name, int(number) if number else None, (found.get("rest") or "").strip())
    return None


def without_row(text: str) -> tuple[str, int | None]:
    """The text with "it" for a row that it mentions, and that row's number."""
    match = _ROW_MENTION.search(text)
    return (text[: match.start()] + "it" + text[match.end() :], int(match["number"])) if match else (text, None)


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
