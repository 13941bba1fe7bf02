"""Reading a policy of format 1, by rewriting it as one of today's format."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache

from ...kb.errors import AdviseeError
from ...kb.logic.expressions import INTERNAL, operator_of
from ...kb.logic.predicates import EXISTS, FUTURE, PAST, SOMEONE, parts_of, timed_event
from ...kb.logic.rules import Literal
from ..lexicon.amounts import one_of
from ..lexicon.entries import words
from ..lexicon.tokens import sentences
from ..meaning.implications import verdict_in
from ..meaning.meanings import Advice, Facts
from ..meaning.reader import Ambiguous
from ..meaning.requests import read_request
from .blocks import without_comment
from .former_kinds import had_no_sign_of_advice, was_a_fact, was_a_rule
from .rivalries import rivalries
from .statements import SET_ASIDE, Piece, canonical, line_parts, read_paragraph
from .value_bounds import bound_in
from .value_effects import effect_of


def upgraded(lines: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Each line as it has to be written now, and what its author should be told about it."""
    heads = [set[Literal]() for _ in lines]
    found = list(map(_line, lines, heads))
    rivals = {each.predicate for conflict in rivalries(set[Literal]().union(*heads)) for each in conflict}
    for (_, notes), concluded in zip(found, heads, strict=True):
        if any(each.predicate in rivals for each in concluded):
            notes.append("now conflicts with a line that concludes the opposite")
    return found


def _line(line: str, concluded: set[Literal]) -> tuple[str, list[str]]:
    """`concluded` gathers what the line concludes."""
    text, label = line_parts(line)
    comment = line.strip()[len(without_comment(line.strip())) :]
    if not text:
        return line, []
    said = [text] if label is not None else list(sentences(text))
    found = [_sentence(each, label, concluded) for each in said]
    notes = [note for _, more in found for note in more]
    if [each for each, _ in found] == said:
        return line, notes
    number = "" if label is None else f"{label}. "
    return "\n".join(number + each for each, _ in found) + comment, notes


def _sentence(text: str, label: int | None, concluded: set[Literal]) -> tuple[str, list[str]]:
    try:
        statements = read_paragraph(text if label is None else f"{label}. {text}")
    except AdviseeError as error:
        likeliest = error.readings[0] if isinstance(error, Ambiguous) and len(list(sentences(text))) == 1 else None
        with suppress(AdviseeError):
            if isinstance(likeliest, Advice):
                written = canonical(likeliest)
                return written, [f'can be read in more than one way, and I take it as "{written}"']
        return SET_ASIDE + text, [f"is set aside and decides nothing. {error.cause}"]
    pieces = [each for each in statements if type(each) is Piece]
    is_unnumbered = label is None and not read_request(text)
    facts = [each for each in statements if type(each) is Facts]
    notes = [note for each in facts for note in _about_another_time(each.literals)]
    if is_unnumbered and any(was_a_rule(each, text) for each in facts):
        return f"Always, {text[0].lower()}{text[1:]}", notes
    if is_unnumbered and pieces and was_a_fact(text):
        return f"Remember that {re.sub('^(The|My|Your?|Our|An?) ', lambda found: found[0].lower(), text)}", []
    if is_unnumbered and any(each.test and timed_event(each.arguments[0]) for one in facts for each in one.literals):
        notes.append("is now a fact that says when, and holds whatever the time is")
    notes += (note for each in pieces for note in _changes(each.advice, text))
    if is_unnumbered and pieces and not notes and had_no_sign_of_advice(text):
        notes.append("is now advice, where it may have been taken for facts")
    concluded.update(rule.head for each in pieces for rule in each.advice.rules)
    return text, list(dict.fromkeys(notes))


def _is_about_feasibility(literal: Literal) -> bool:
    name = parts_of(literal.predicate)
    return bool(name and name.mode and name.verb in words("verbs of managing")) and literal.arguments[0] == SOMEONE


@cache
def _new_readings() -> dict[str, str]:
    """Wordings that format 1 misread, and that leave no sign of it in their rules."""
    related = one_of(["together", "each other", *(each.split()[0] for each in words("reciprocals"))])
    condition, denies_all = r"(?i:\b(if|when|unless)) .*\b", 'now denies all of its list with "or"'
    return {
        rf"\band\b.* ({related}([.,]| if )|have the same )": "now relates the two things to each other",
        rf"{condition}((no|never|no longer|free of|free from) [\w-]+(, [\w-]+)*,? or (?!(an?|the|no|is|has) )"
        r"|(without (an? )?|outside (the )?(?=[A-Z]))[\w-]+ or )": denies_all,
        r"(?i)\b(the|an?|any|every) .* if not [\w-]+(, [\w-]+)* or (?!not )": denies_all,
        r"(not|n't|[Nn]ever) [^,]* (until|till) ([0-9A-Z]|noon)": 'now ends before the time that follows "until"',
        rf"{condition}(has|have)\b.* since [0-9A-Z]": "now compares the time at which it began",
        r"\b(before|after|since|until) (19|20)\d\d\b": "now compares a date with that year",
        r"^(?!.*\b(not|never)\b).* (instead of|rather than) ": 'now also rules out what follows "instead of"',
        rf"\b{one_of(words('verbs of moving'))}\w* [$£€]?\d": "now says by how much it changes",
        r"\d ?(lbs?|pounds?|ft|feet|stone) \d+ ?(oz|ounces?|in|inches|lbs?|pounds?)\b": "now adds up its two units",
        r"\b(has|have|had) (another|(no|any) other) ": 'now keeps its "other"',
        r"(?i)^(if|when|on) [^,]*, .*\bonly (?!if|when)": 'now takes "only" to be about what follows it',
        r"\bstays? (\w+ ){0,2}\d+ (nights|days|hours|minutes|weeks)\b": "now says for how long",
        r"\b\w+s (in|from) [\w ,]+ and ": 'now takes a list of places with "and" to mean any of them',
        r"(\b(is|are) only|\bonly costs?) ([$£€]\d|\d+%)": 'now takes "only" for "merely"',
        r"\bnot even\b|\bwith or without\b|^Even (?!if|when|though)": "now holds whether or not that is so",
        rf"{condition}(is|are) [^,]* or ((on|at|after|before) [0-9A-Z]|at night)": "now tests the time by itself",
        r"(not|n't|[Nn]ever) [^,]* before (it|they|the \w+) (is|are) ": 'now takes "before" for "until"',
        r"\buntil (\w+ ){1,3}(is|are) \d+\b": "now also ends above that age",
        r"(?i)\bonce (\w+ ){1,4}[$£€]?\d": "now also holds beyond that figure",
        r"\d (to|or) \d+ \w+ old\b|not within \d+ to \d|\b(over|under) \d+ \w+ or \d": "now reads both figures alike",
        r"(?i)\b(over|under)[ -]\d\d?s\b": "is now about people of that age",
        r"s on \w+s (over|under) |\b(turn|Turn) .* up to \d": "now reads its figure otherwise",
        r"\bafter \d+ \w+ (of no |with no |without |of inactivity)": "now tests for how long there has been none",
        r"^[A-Z][\w-]+ and [\w-]+ (\w+ )?\w+s (are|may|must|can|get) ": "may now take its first word for a modifier",
        r"\bexcept (on|in) \w+ (days|weather)|(is|are) [\w ]+ but not (in|on|at) [a-z]": "now tests another thing",
        r"(night|morning|evening) whether\b": "now tests the time by itself",
        r"\d%? for .* and [$£€]?\d+%? for ": "is now a list of values, each with its case",
        r"(?i)^(on|upon) (error|failure|timeout|loss|crash|fault|overflow)\b": "now holds only if that happens",
        r"(?i)^(when|while|if) (in|on) (\w+ )?(mode|standby|battery),": "is now about the subject that follows",
        r"^(Wait until .* to |Instead of |Rather than )|\b[Aa]sk \w+( \w+)? if \w+ want": "now advises another action",
        r"^If [^,]*\d you (?!can|may|must|should|will)": 'now takes "you" for the subject of its conclusion',
        r"^[A-Z]\w+s of [A-Z]\w+ and [A-Z]": "is now about the people of each place",
        r", including \w+( \w+){0,3}\.$": 'may now take what follows "including" for examples',
        r"\b(at|from) (the age of|age) \d": "may now test that age",
        r"\bexceeds? \S*\d\S* (\w+ )?(for|with|in|under) ": "now holds for any figure above that one",
        r"(not|n't) yet [$£€]?\d": "now holds only below that figure, or before that time",
        r"\b(above|below|over|under) \S*\d\S* (\w+ )?for (\w+ ){1,3}(second|minute|hour|day)": "now tests how long",
        r"(^|, |\b(not|[Nn]ever) )\w+ (and|or) \w+ (the|an?|any|every|in|on) ": "may now give both verbs what follows",
        r"\b(of|to) (any \w+|\w+s|children|people) (who|that) ": "may now say its clause of the noun just before it",
        r"\w+s .*\w+s (if|unless|when) they ": 'may now take "they" for other things',
        r"(not|n't|[Nn]ever) [^,]* without (an?|the) ": "now holds only for one who lacks that",
        r"\b(every(one|body) else|all others?)\b": "is now about those whom the rest of the line leaves",
        r"^Only \w+s (that|who) ": "now rules out only others of that kind",
        r"\bmay not be able to\b": "now says what can happen, and forbids nothing",
        r"\b(their|its|his|her|your) own ": 'now means the same without "own"',
        r"\bwhen .* and .* when ": "may now be two pieces of advice",
        rf"\ban? {one_of(words('flawed'))} ": "may now be about each such thing",
        r"\b(at|in) (temperatures|winds|wind speeds|noise levels) ": "may now test that quantity",
        r"\b(passes|crosses) [$£€]?\d": "may now hold for any figure above that one",
        r"\b(if|when) it (is|gets) (over|above|under|below) \d+( degrees|°|\.$)": 'may now take "it" for the air',
        r"^Before you \w": "now says what comes first",
        r"\b(the|an?|any) (\w+ ){1,2}(and|or) (?!(the|an?|any|it|is|has) )\w+ (of the|windows?|lights?|doors?)\b"
        r"|\ban? missing \w+ or |\w+s \d+ (and|or) \d+ (if|when|are)": "may now share a word across its list",
        r"\b(able|possible|allow \w+|allowed) to \w+(, \w+)*,? (and|or) ": "may now cover each verb of its list",
        r"\b(\w+s|call|live|work) (and|or) (\w+s in|email|text) ": "may now give both verbs what follows",
        r"\b(half|quarters?|thirds?) (full|empty)|(below|above|under|over) (half|a quarter)": "now tests a percentage",
        r"\b(report|record|log) this\b|\bthis (should|must|shall) ": 'may now take "this" for what has happened',
        r"\b(tell|show|display|log|Tell|Show)\b.* (when the .* (will|was)|where the|how m(uch|any)) ": (
            "may now take its clause for what is told, and not for a condition"
        ),
        r"\b(can|may) .* when \w+ (is|are) \d+\b|\b(under|over) the age of ": "now tests that age as a limit",
        r"\b(no \w+ in .*|rained|snowed) for \w+ (minute|hour|day)": "now tests how long",
        r"\bexcept (the \w+s|on \w+ and)\b": "now leaves out each of those",
        r"\bthe (limit|maximum|minimum) for ": "may now compare with that figure",
        r"\b(if|If|when|When) .*s\b.*\btheir ": 'may now take "their" for those whom its condition names',
        r"\bthis (week|month|year)\b": "now keeps its time",
        r"\b(on|off) (above|below|over|under) \d+ degrees": "now tests the temperature",
    }


def _about_another_time(literals: Iterable[Literal]) -> Iterator[str]:
    tenses = {name.tense for each in literals if (name := parts_of(each.predicate))}
    for tense, time in ((PAST, "past"), (FUTURE, "future")):
        if tense in tenses:
            yield f"is about the {time}, which is no longer the same as the present"


def _changes(advice: Advice, text: str) -> Iterator[str]:
    literals: Sequence = [each for rule in advice.rules for each in rule.literals()]
    if any(each.requirements for each in advice.cases) and not re.search(r"\bonly\b", text, re.IGNORECASE):
        yield f'now means "{canonical(advice).removesuffix(".")}"'
    if advice.is_firm:
        yield "is now firm: later advice overrides it only by saying so, and it waits for a missing value"
    if any(each.default for each in advice.cases):
        yield "is now a default: all other advice overrides it"
    yield from _about_another_time(literals)
    if re.match(r"An? .* (applies|is payable)\b", text) and all(rule.is_ground for rule in advice.rules):
        yield 'is now about one thing. For each thing of that kind, say "every"'
    if any((effect_of(rule.head) or bound_in(rule.head)) and rule.head.predicate != EXISTS for rule in advice.rules):
        yield "now also changes that value"
    if any(verdict_in(rule.head) for rule in advice.rules):
        yield "now also concludes that the thing is what it is deemed to be"
    if re.search(r"\bcan(not|'t)? be ", text) and any(map(_is_about_feasibility, literals)):
        yield "now says what can be done, and no longer what you may do"
    yield from (note for pattern, note in _new_readings().items() if re.search(pattern, text))
    if any(each.predicate in INTERNAL or any(map(operator_of, each.arguments)) for each in literals):
        yield "is now worked out as arithmetic"
    elif re.search(r"\b(one of|outside|another|today|tonight|(after|before) (?!\d|noon|midnight))", text):
        yield "is now read with all its conditions"
