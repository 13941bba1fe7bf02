"""A script: a dialogue in a file, with lines that say what the replies should be."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from ..grammar.files.blocks import paragraphs, without_comment
from ..grammar.files.columns import amount
from ..grammar.files.statements import refuse_long_line
from ..grammar.lexicon.amount_words import write_amount
from ..grammar.lexicon.amounts import unit_named
from ..grammar.lexicon.tokens import sentences, tidy
from ..kb.errors import AdviseeError, NotUnderstood, Place, on_line
from ..kb.logic.values import as_json, value_of
from .loop import Partner, request_in
from .reply import Reply

_EXPECTATION = re.compile(
    r"(?:^|(?<=[?.!] ))(?:expect(?:ed)?:?|=>) ?(?P<what>\".+\"|(?!.*\b(?:if|when|whenever|while|unless)\b)[^\"]+?)\.?$",
    re.IGNORECASE,
)
# "Expect delays if it snows" is advice. Without a condition it would be a test that silently checks nothing.
_MISTYPED = re.compile(r"=>|expect(?:ed)?:|expect(?:ed|s)?\b(?!.*\b(?:if|when|whenever|while|unless)\b)", re.IGNORECASE)
_POSTULATE = re.compile(r'(?:that )?(?P<name>[^"]+?) (?:to )?(?P<verb>hold|fail)s?', re.IGNORECASE)

_OUTCOMES = {"yes": "yes", "no": "no", "unknown": "unknown", "refused": "refused", "refusal": "refused"}
_REMEDY = (
    'Write Expect yes, no, unknown, refused or "some words"; or, after "What is …?", the value; or "success to hold".'
)


class Exchange(NamedTuple):
    line: int
    sentence: str
    reply: Reply


class Expectation(NamedTuple):
    line: int
    expected: str
    exchange: Exchange
    met: bool
    explanation: str = ""


class ScriptFailure(NamedTuple):
    line: int
    text: str


class ScriptScore:
    """What has gone wrong among the events of a script."""

    def __init__(self) -> None:
        self.met = 0
        self.unmet: list[ScriptFailure] = []
        self._refused: dict[int, Exchange] = {}

    def add(self, event: Exchange | Expectation) -> None:
        if isinstance(event, Exchange):
            if event.reply.refused:
                self._refused[event.line] = event
        elif not event.met:
            self.unmet.append(ScriptFailure(event.line, _unmet_words(event)))
        else:
            self.met += 1
            if event.expected == "refused":
                self._refused.pop(event.exchange.line, None)

    @property
    def refusals(self) -> list[ScriptFailure]:
        """Those that were not expected."""
        return [
            ScriptFailure(line, f"this sentence was refused.\n{each.reply.text}")
            for line, each in self._refused.items()
        ]

    @property
    def failures(self) -> list[ScriptFailure]:
        return sorted([*self.unmet, *self.refusals])


def play(lines: Iterable[str], assistant: Partner, file: str | None = None) -> Iterator[Exchange | Expectation]:
    """Say each line as it arrives, and judge each expectation by the reply before it."""
    last, asked, is_about_value = None, False, False
    for start, (line, *block) in paragraphs(lines):
        number = start + 1
        with on_line(line, number, file):
            refuse_long_line(line)
        text = without_comment(tidy(line))
        expectation = expectation_in(text)
        said = text[: expectation.start()].strip() if expectation else "\n".join([text, *block]).rstrip()
        where = Place(text, 1, len(text), number, file)
        if any(map(_MISTYPED.match, sentences(said))):
            raise NotUnderstood("I cannot read this expectation.", _REMEDY, where)
        if said:
            yield (last := Exchange(number, said, assistant.say(said)))
            asked, is_about_value = assistant.asked, assistant.asked_value
        if expectation:
            if last is None:
                raise NotUnderstood("Nothing has been said yet.", "Put the expectation after a sentence.", where)
            if postulate := _POSTULATE.fullmatch(expectation["what"]):
                yield _judged(postulate, number, assistant)
                continue
            expected = _OUTCOMES.get(expectation["what"].lower(), expectation["what"])
            is_value = expected not in _OUTCOMES and not expected.startswith('"')
            if is_value and not (is_about_value or last.reply.refused):
                raise NotUnderstood("I cannot read this expectation.", _REMEDY, where)
            met = satisfies(last.reply, expected, is_about_value)
            why = assistant.say("Why?").text if asked and not met else ""
            yield Expectation(number, expected, last, met, "" if why in last.reply.text else why)
    if last is None:
        raise NotUnderstood(f"{file or 'The script'} has no sentences.", "Write one on each line.")


def expectation_in(text: str) -> re.Match[str] | None:
    """In a tidy line that has no comment."""
    return _EXPECTATION.search(text)


def starts_afresh(words: str) -> bool:
    return bool((request := request_in(words)) and request.name == "new_situation")


def satisfies(reply: Reply, expected: str, is_about_value: bool) -> bool:
    return _has_value(reply, expected) if is_about_value and expected != "refused" else _meets(reply, expected)


def outcome_words(reply: Reply) -> str:
    """The answer or the value, as an expectation would give it."""
    value, unit = reply.value, reply.unit or ""
    if reply.refused:
        return "a refusal"
    if reply.answer or value is None:
        return reply.answer or "unknown"
    if not isinstance(value, int | Decimal):
        return str(as_json(value))
    figure = f"{Decimal(value):f}"
    with suppress(AdviseeError):
        if unit and _has_value(reply, written := write_amount(amount(f"{figure} {unit}"))):
            return written
    return figure


def expectation_of(reply: Reply) -> str:
    """What to write after "Expect" so that this reply meets it."""
    if reply.refused:
        return "refused"
    words = outcome_words(reply)
    found = _EXPECTATION.fullmatch(f"Expect {words}.")
    is_misread = not found or _POSTULATE.fullmatch(words) or without_comment(words) != words
    return f'"{words}"' if is_misread else words


def reexpected(line: str, reply: Reply) -> str:
    """The line of an expectation, changed to what the reply gives."""
    whole = tidy(line)
    found = _EXPECTATION.search(without_comment(whole))
    assert found
    return whole[: found.start("what")] + expectation_of(reply) + whole[found.end("what") :]


def _unmet_words(event: Expectation) -> str:
    reply = event.exchange.reply
    got = "a refusal" if reply.refused else reply.answer or f'"{reply.text}"'
    stop = "" if got.endswith('."') else "."
    return f"expected {event.expected}, but got {got}{stop}\n{event.explanation}".rstrip()


def _judged(postulate: re.Match[str], line: int, assistant: Partner) -> Expectation:
    """ "Expect success to hold." asks its own question, about the last revision."""
    question = f"{'Do' if 'postulates' in postulate['name'].lower() else 'Does'} {postulate['name']} hold?"
    reply = assistant.say(question)
    met = reply.answer == ("yes" if postulate["verb"].lower() == "hold" else "no")
    return Expectation(line, postulate[0], Exchange(line, question, reply), met, "" if met else reply.text)


def _meets(reply: Reply, expected: str) -> bool:
    if expected.startswith('"'):  # "$15" is not in "$150".
        wanted = rf"(?<!\d){re.escape(expected[1:-1].casefold())}(?!(?<=\d)[.,]?\d)"
        return re.search(wanted, " ".join(reply.text.split()).casefold()) is not None
    return reply.refused if expected == "refused" else reply.answer == expected


def _has_value(reply: Reply, expected: str) -> bool:
    if reply.value is None or isinstance(reply.value, str):
        is_text = expected.strip('"').casefold() == str(reply.value or "unknown").casefold()
        return not reply.refused and (is_text or (expected.startswith('"') and _meets(reply, expected)))
    if expected.startswith('"'):
        return _meets(reply, expected)
    unit = reply.unit or ""
    is_measure = bool(unit and (unit_named(unit) or " per " in unit or "/" in unit))
    if unit.isalpha() and not is_measure and expected.endswith((unit, unit[:-1])):  # A count, as in "3 points".
        expected = re.sub(r" (?:points?|[a-z]+s)$", "", expected)
    try:
        wanted, given = amount(expected), amount(f"1 {unit}").unit if is_measure else ""
    except AdviseeError:
        return False
    converted = wanted.to(given) if given else wanted
    return converted is not None and value_of(converted) == reply.value
