"""Sentences that are about the dialogue or the policy itself, such as "Forget rule 2." or "Why not?"."""

import re
from typing import NamedTuple

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
NUMERALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

_WHICH = rf"(?:{'|'.join(ORDINALS)}|\d+(?:st|nd|rd|th)|last|latest|previous|newest|new|other|next|earlier|old)"
_RULE = (
    rf"(?:rule (?:number |no\. |#|r_?)?(?:\d{{1,9}}|{'|'.join(NUMERALS)})|r_?\d{{1,9}}|#\d{{1,9}}"
    rf"|(?:the |my )?{_WHICH} (?:rule|one|advice)|th(?:is|at) (?:rule|advice)"
    r"|(?:the|my) (?:rule|advice|one) (?:about|on|for|regarding|that says|saying) .+?|(?:the|my) [\w' -]+? rule)"
)
_LATER_RULE = rf"(?:{_RULE}|\d{{1,9}}|the {_WHICH})"
_WINS = (
    r"(?:always |should |must )?(?:beats?|overrides?|overrules?|outranks?|trumps?|outweighs?|wins? (?:over|against)"
    r"|comes? before"
    r"|(?:takes?|has|have) (?:a )?(?:higher )?(?:priority|precedence) (?:over|than)"
    r"|(?:is |be )(?:more important|stronger) than"
    r"|matters more than|ranks? (?:above|over|higher than)|is (?:ranked )?above|>)"
)
_LOSES = (
    r"(?:loses to|yields to|gives way to|is (?:less important|weaker) than|is (?:overridden|beaten) by"
    r"|has (?:a )?lower priority than|<)"
)
_SHOW = (
    r"(?:(?:show|list|print|give|display|tell)(?: me)?(?: all)?(?: of)? |what are )?(?:the |your |my |all |all the )?"
)
_FORGET = r"(?:forget|ignore|drop|delete|remove|scrap|cancel|disregard|discard|scratch)"

# In order: the first that matches the whole sentence wins.
_PATTERNS = {
    "help": r"help|what can (?:i say|you do)|\?",
    "rules": rf"{_SHOW}(?:rules|policy|advice)|what rules do you (?:have|know)",
    "facts": rf"{_SHOW}(?:current )?(?:facts|situation)|what do you know",
    "history": rf"{_SHOW}(?:history|changes)",
    "decisions": rf"{_SHOW}(?:past )?decisions",
    "tree": rf"{_SHOW}(?:argument tree|tree|(?:full |whole )?argument)(?: (?:for|of|that) (?P<what>.+))?",
    "graph": r"(?:show(?: me)?|draw|print|export) (?:the )?(?:argument )?graph(?: as (?:graphviz )?dot)?"
    r"|(?:the )?argument graph|graph|dot",
    "undo": r"undo(?: that| it| the last change)?|take that back",
    "new_situation": r"(?:(?:start|begin) )?(?:a |the )?(?:new|next|another|fresh) (?:situation|case|scenario)"
    r"|(?:forget|clear|reset) (?:all )?(?:the )?(?:facts|situation)|start (?:over|again|afresh)",
    "forget_all": r"forget (?:it all|everything|all (?:of )?that)"
    r"(?: (?:that )?(?:i(?: have|'ve)? (?:told you|said|taught you)|you know)(?: so far)?)?",
    "forget_rules": rf"{_FORGET} (?:all (?:of )?)?(?:the|my|your|all) rules|{_FORGET} every rule",
    "forget_last": r"(?:forget|ignore|scratch|disregard|scrap|cancel) "
    r"(?:that|this|it|what i (?:just )?said|(?:the|my) last (?:sentence|thing(?: i said)?))|never ?mind(?: that)?",
    "forget_check": r"forget (?:the|that|this|my) check(?: (?:about|that) (?P<what>.+))?",
    "forget_about": r"forget (?:what i (?:said|told you)|everything(?: i (?:said|told you))?"
    r"|(?:all )?(?:the|my) rules) about (?P<what>.+)",
    "forget_rule": rf"{_FORGET} (?P<rule>{_RULE}|rules \d+(?:(?:,| and|, and) \d+)+)",
    "forget_fact": r"forget (?:the fact )?(?:that |about )?(?P<what>.+)",
    "rank": rf"(?P<winner>{_RULE}) {_WINS} (?P<loser>{_LATER_RULE})",
    "rank_": rf"(?P<loser>{_RULE}) {_LOSES} (?P<winner>{_LATER_RULE})",
    "rank__": rf"(?:rank|put|prefer|prioriti[sz]e|give) (?P<winner>{_RULE}) (?:priority over|over|above|before|to) "
    rf"(?P<loser>{_LATER_RULE})",
    "lock": rf"lock (?P<rule>{_RULE})",
    "lock_": rf"(?P<rule>{_RULE}) (?:is locked|(?:cannot|can't|must not|may not) be overridden|always wins)",
    "unlock": rf"unlock (?P<rule>{_RULE})",
    "forgotten": r"rule (?P<number>\d{1,9}) is forgotten",
    "rename": r"rename (?:the (?:word|term) )?(?P<old>\"[^\"]+\"|'[^']+') (?:to|as) (?P<new>.+?)(?: everywhere)?",
    "rename_": r"(?:rename (?:the (?:word|term) )?(?P<old>(?!the |every |any |all |an? )[\w' -]+?) (?:to"
    r"|as) (?P<new>[\w' -]+?))(?: everywhere| in (?:all|every) rules?)?",
    "rename__": r"(?:replace|change|rename) (?:the (?:word|term) )?(?P<old>.+?) (?:with|to|by) (?P<new>.+?) "
    r"(?:everywhere|in (?:all|every) rules?)",
    "remember": r"remember that (?P<what>.+)",
    "invariant": r"(?:check|prove|verify) that (?P<what>.*\b(?:never|always)\b.*)",
    "keep_invariant": r"(?:make sure|ensure|guarantee|insist) that (?P<what>you (?:never|always)\b.*)"
    r"|keep (?:that|the|this) check",
    "check": r"check(?: (?:the|my|your) (?:policy|rules|advice))?",
    "conflict": r"(?P<left>.+?) conflicts with (?P<right>.+)",
    "conflict_": r"(?P<start>never|.+? (?:cannot|can't|can never)(?: be)?) both (?P<left>.+?) and (?P<right>.+)",
    "one_of": r"(?P<start>.+? (?:is|are)) (?:always )?one of:? "
    r"(?P<values>[^,]+(?:,[^,]+)+|(?!the |my |our )[^,]+ (?:or|and) [^,]+)",
    "save": r"save (?:this|the (?:current )?situation)(?: as a (?:script|test))?"
    r"(?: (?:as|to|in) (?P<file>\"[^\"]+\"|\S+\.\w+))?",
    "interview": r"(?:interview me|ask me (?:what you need(?: to know)?|questions))"
    r"(?: (?:to (?:tell|decide|know|find out)|about) (?:if |whether )?(?P<what>.+))?",
    "needs": r"what (?:else |more )?do you (?:still )?need to know"
    r"(?: (?:to (?:tell|decide|know|say|find out|answer)|about) (?:if |whether )?(?P<what>.+))?",
    "take": r"what (?:would it take|would (?:have|need) to change|(?:has|needs) to change|must change"
    r"|would need to be true)(?: (?:for|so that|before|to) (?P<what>.+))?",
    "conditions": r"(?:when|under (?:what|which) (?:conditions|circumstances)|in (?:what|which) cases) "
    r"(?P<what>(?:do|does|should|may|can|must|will|would|is|are|am) .+\?"
    r"|(?:do|should|may|can|must|will|would) you [^,]+|(?:does|is|are) [^,]+)",
    "what_if": r"(?:and )?(?:what if|what (?:would happen|happens|would you do|would change|should you do"
    r"|do you do) (?:if|when)|suppose(?: that)?) (?P<what>.+)",
    "decide": r"what (?:should|would|will|do|must) you do(?: now| next)?|what (?:do|can) you conclude|what follows"
    r"|decide|what now",
    "value": r"what(?: is|'s| are) (?P<what>(?:the|my|your|our|\w+'s) [\w' -]+)|how (?P<how>old) is (?P<what_>[\w' -]+)"
    r"|what (?P<what__>time|day) is it",
    "why_decision": r"(?:explain|why|show) decision #?(?P<number>\d{1,18})",
    "why": r"(?:why|how come|explain why)(?P<denied> not)?(?: (?P<what>.+))?|explain(?: that)?",
    "pleasantry": r"hi|hello|hey|thanks|thank you|ok|okay|good|great|cheers|good (?:morning|afternoon|evening)",
}
_COMPILED = [(name.rstrip("_"), re.compile(pattern, re.IGNORECASE)) for name, pattern in _PATTERNS.items()]
_OPENING = re.compile(
    r"(?:(?P<correction>(?:actually|in fact|on second thoughts?)[,:]?"
    r"|(?:correction|update|sorry|oops|wait|no|change of plan|my mistake|on reflection)(?:[,:]| -+| —)"
    r"|i meant?(?: that)?,?) "
    r"|(?:please|from now on|in future|going forward|however,|then again,|one more thing|new rule:|important:"
    r"|remember[,:]|also|and|but|oh|well,|ok,|okay,|so|by the way|as a rule|in general|note that"
    r"|note:)[,:]? (?!if\b(?!.*,)))+",
    re.IGNORECASE,
)
_LABEL = re.compile(r"(?:(?:r_?|rule )(\d{1,9}) ?:|(\d{1,9})[.):])(?: |$)", re.IGNORECASE)


class Request(NamedTuple):
    name: str
    parts: dict[str, str]


def read_request(sentence: str) -> Request | None:
    text = sentence.rstrip(".!? ").removesuffix(", please").removesuffix(" please") or sentence
    for name, pattern in _COMPILED:
        if found := pattern.fullmatch(text) or (name == "conditions" and pattern.fullmatch(sentence)):
            return Request(
                name, {key.rstrip("_"): value.rstrip("?") for key, value in found.groupdict().items() if value}
            )
    return None


def without_opening(sentence: str) -> tuple[str, bool]:
    """The sentence without words such as "Actually," or "Also", and whether they mark a correction."""
    found = _OPENING.match(sentence)
    return (sentence[found.end() :], bool(found["correction"])) if found else (sentence, False)


def without_label(line: str) -> tuple[str, int | None]:
    """The line without a leading "3.", "r3:" or "Rule 3:", and that number."""
    found = _LABEL.match(line)
    return (line[found.end() :], int(found[1] or found[2])) if found else (line, None)


def rule_number(reference: str) -> int | None:
    """The number in "rule 3", "r3" or "rule three"."""
    found = re.fullmatch(rf"(?:rule )?(?:number |no\. |#|r_?)?(\d+|{'|'.join(NUMERALS)})", reference.lower())
    return found and (int(found[1]) if found[1].isdigit() else NUMERALS.index(found[1]) + 1)
