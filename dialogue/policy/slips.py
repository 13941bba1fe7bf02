"""Advice without a condition that is likelier to be talk, a request or a typo. The user is asked before it is saved."""

import re
from itertools import takewhile

from ...grammar.files.content_words import content_words
from ...grammar.files.statements import Slip, is_sure
from ...grammar.lexicon.entries import entry, words
from ...grammar.lexicon.tokens import read_words
from ...grammar.meaning.meanings import Advice
from ...grammar.meaning.reader import literals_of, read_sentence
from ...grammar.meaning.requests import corrected_requests, is_slip, read_request
from ...grammar.parse.role_table import is_closed
from ...grammar.write.phrasing import sentence
from ...grammar.write.writer import write_advice
from ...kb.errors import AdviseeError
from ...kb.logic.predicates import ME, US, YOU, parts_of
from ...kb.logic.rules import Literal, Variable
from ...kb.logic.units import CLOCK
from .turn import Turn

_OPENERS = ("should", "would", "could", "does", "what", "why", "who", "which", "must", "when", "can", "may", "how")
_AFTERTHOUGHT = re.compile(
    r"(?:but )?(?P<opener>only|unless|except|not|(?:this|that|it) does(?: not|n't) apply) (?P<rest>[^,]+)",
    re.IGNORECASE,
)


def mistyped(text: str) -> str | None:
    """The request or the question that the sentence would be without a typo."""
    if meant := next(corrected_requests(text), None):
        return meant
    first, _, rest = text.rstrip(".!? ").partition(" ")
    for word in (each for each in _OPENERS if rest and _is_strange(first) and is_slip(first.lower(), each)):
        try:
            read_sentence(question := sentence(f"{word} {rest}", "?"))
        except AdviseeError:
            continue
        return question
    return None


def _is_strange(word: str) -> bool:
    return not (entry(word.lower()).known or is_closed(word.lower()) or word.lower() in words("prepositions"))


def refuse_typo(text: str) -> None:
    if meant := mistyped(text):
        shown = meant if meant.endswith("?") else sentence(meant.rstrip(".!"))
        raise Slip("This looks like a request with a typo.", f'Did you mean "{shown}"?', text, meant)


def refuse_afterthought(turn: Turn, text: str) -> None:
    """ "But not at night." and "Only on Mondays." are likely to go with the rule just given."""
    changes = takewhile(lambda each: each.text is not None, reversed(turn.memory.steps))
    number = next((each.advice for each in changes if each.advice), None)
    found = _AFTERTHOUGHT.fullmatch(text.rstrip(".!"))
    if number is None or found is None:
        return
    opener, rest = found["opener"].lower(), found["rest"]
    if opener == "unless":
        rest = f"if {rest}"
    elif opener == "except" and rest.split()[0] not in (*words("prepositions"), "if", "when", "while"):
        rest = f"to {rest}"
    meant = f"Rule {number} {'only applies' if opener == 'only' else 'does not apply'} {rest}."
    if read_request(meant):
        raise Slip("This is only part of a sentence.", f'Did you mean "{meant}"?', text, meant)


def refuse_talk(turn: Turn, advice: Advice, text: str) -> None:
    if _is_strange(text.partition(" ")[0]):
        refuse_typo(text)
    if not advice.is_unconditional and not _is_about_us(advice, text):
        return
    refuse_typo(text)
    if not advice.cases[0].default and (_is_about_us(advice, text) or _is_talk(turn, advice, text)):
        written = write_advice(advice)
        remedy = f'To save "{written}" as a rule, say "Yes." Otherwise say "Help."'
        raise Slip("I am not sure that this is advice.", remedy, text, f"{turn.document.next_number}. {written}")


def _is_about_us(advice: Advice, text: str) -> bool:
    """ "Tell me if the rules overlap", "print what I have taught you", "sorry if I was unclear"."""
    if not advice.rules:
        return False
    rule = advice.rules[0]
    things = {term for each in rule.body for term in each.arguments}
    if things == {ME} and (
        text.lower().startswith(tuple(words("sayings"))) or rule.head.predicate in words("courtesies")
    ):
        return True
    if rule.head.arguments[:1] != (YOU,):
        return False
    is_vague = things == {Variable("something")}
    if ME in rule.head.arguments and (is_vague or not content_words(text).isdisjoint(("policy", "rule"))):
        return True
    verbs = (name.verb for each in rule.body if (name := parts_of(each.predicate)) and {ME, YOU} <= {*each.arguments})
    return "teach" in verbs


def _is_talk(turn: Turn, advice: Advice, text: str) -> bool:
    if not advice.rules:
        return False
    head, said = advice.rules[0].head, read_words(text.rstrip(".!"), grouping=False)
    name = parts_of(head.predicate)
    if head.predicate in turn.document.wording.predicates or head.predicate[:1] == "#" or said[0].key == "otherwise":
        return False
    if name is None:
        return "`" not in text and not turn.document.wording.propositions
    topics = content_words(text) - {name.verb}
    if not topics.isdisjoint(words("words about the dialogue")) and head.arguments[0] in (YOU, ME, US):
        return True
    if text.lower().startswith(tuple(words("sayings"))) or (
        said[-1].key != "you" and YOU in head.arguments[1:] and head.arguments[0] in (ME, US, YOU)
    ):
        return True
    if head.arguments[0] != YOU or any(
        each.key in ("always", "you", "we", "should", "must", "may") for each in said[:2]
    ):
        return False
    is_about_us = all(each in (YOU, ME, US) for each in head.arguments) or ME in head.arguments
    is_about_us = is_about_us and not any(rule.body for rule in advice.rules if "anything" not in text)
    is_strange = not entry(name.verb).known and not entry(name.verb.rpartition("-")[2]).known and not name.rest
    return (
        is_strange or (is_about_us and name.verb in words("verbs of talk")) or name.verb in words("verbs of talk alone")
    )


def _is_any_hour(literal: Literal) -> bool:
    return bool(literal.test) and literal.range.unit == CLOCK and all(map(literal.range.has, (1, 720, 1439)))


def refuse_doubtful(turn: Turn, advice: Advice, text: str) -> None:
    if re.search(r"(?i)\bafter midnight\b(?! (and|but|until))", text) and any(map(_is_any_hour, literals_of(advice))):
        meant = re.sub("(?i)(?<=a)fter midnight", "fter midnight and before 6 am", text)
        raise Slip('Every hour is "after midnight".', f'Say until when. Did you mean "{meant}"?', text, meant)
    if not is_sure(advice, text):
        choice = 'If that is right, say "Yes." If not, say it more plainly, with "if" and no pronouns.'
        remedy = f'I read it as: "{write_advice(advice)}"\n{choice}'
        raise Slip("I am not sure that I have this right.", remedy, text, f"{turn.document.next_number}. {text}")
