"""Questions about other situations: what it would take, what is still needed, and when something is concluded."""

import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ...grammar.meaning.ellipses import as_question_of_a_date
from ...grammar.meaning.meanings import Facts, Question
from ...grammar.meaning.requests import Request, read_request
from ...grammar.write.phrasing import counted, listed, sentence
from ...grammar.write.speaker import Speaker
from ...grammar.write.writer import write_condition
from ...kb.analysis.changes import FactChange, OpenInputs, changes_for, open_inputs
from ...kb.analysis.diff import decided_by
from ...kb.analysis.invariants import spells_out
from ...kb.analysis.quantities import value_atom
from ...kb.analysis.universe import INDIVIDUALS
from ...kb.deadline import OutOfTime
from ...kb.engine.rivalry import rivals
from ...kb.engine.value_rules import family
from ...kb.errors import AdviseeError, FileProblem, LimitExceeded, NotUnderstood
from ...kb.files import write_text
from ...kb.logic.expressions import valued
from ...kb.logic.matching import may_unify, signature, substituted
from ...kb.logic.predicates import MAY, SHOULD, YOU, in_mode, is_now, kind, kind_named, mode_of, opposite, timed_event
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Conjunction, Literal, Rule, Term, Variable, measure, variables
from ...kb.logic.units import CLOCK, DATE, DAY_OF_MONTH, DAY_OF_YEAR, MONTH, TEXT, WEEKDAY, is_calendar
from ..replies.figures import Figures
from ..replies.findings import MAY_BE_MORE, NO_PROOF, Reporter
from ..replies.inquiry import Inquiry, is_obvious
from ..reply import Reply
from . import asking, notices, scripting, valuing
from .foresight import PROOF_SECONDS
from .references import rule_names
from .turn import Interview, Turn

MAX_LISTED = 10
_NONE_FOUND = f"I found no further fact that changes the answer. {NO_PROOF}"
_ANSWERS = {"yes": True, "y": True, "yeah": True, "yep": True, "no": False, "n": False, "nope": False}
_EXAMPLE_VALUES: dict[object, str] = {
    CLOCK: 'a time such as "3 pm"',
    WEEKDAY: 'a day such as "Monday"',
    MONTH: 'a month such as "March"',
    DATE: 'a date such as "3 March 2027"',
    DAY_OF_YEAR: 'a day such as "3 March"',
    DAY_OF_MONTH: 'a day such as "the 3rd"',
}


def what_it_takes(turn: Turn, request: Request, words: str) -> str:
    inquiry = _inquiry(turn, request, "What would it take for you to ring?")
    goal = inquiry.no if inquiry.question.negative else inquiry.yes
    wanted = write_condition(goal, inquiry.speaker)
    if inquiry.verdict[0] is not None and inquiry.verdict[0] != inquiry.question.negative:
        return sentence(f"nothing: I already conclude that {wanted}")
    policy, ways, exact = turn.document.policy, [], True
    turn.memory.last = inquiry
    others = 0 if policy.is_ground else INDIVIDUALS
    # Before saying that nothing would do: bring in other individuals, then state what rules could have concluded.
    for individuals, any_facts in dict.fromkeys([(0, False), (others, False), (others, True)]):
        with _in_time():
            ways, exact = (
                (ways, exact)
                if ways
                else changes_for(
                    policy,
                    inquiry.facts,
                    _with_duties(goal),
                    PROOF_SECONDS,
                    inquiry.granted,
                    individuals=individuals,
                    any_facts=any_facts,
                )
            )
    if not ways:
        bound = f", about these things and up to {counted(others, 'other')}," if others else ""
        notes = notices.near_misses(turn, [each for branch in goal for each in branch], inquiry.speaker)
        if not exact:
            return "\n".join(
                [f"I found no change of the facts that would make me conclude that {wanted}. {NO_PROOF}", *notes]
            )
        return "\n".join(
            [f"No change of the facts{bound} would make me conclude that {wanted}. That would take new advice.", *notes]
        )
    speaker = _speaker(turn, inquiry)
    said = [listed([_change(speaker, each) for each in way]) for way in ways]
    if len(said) == 1:
        return f"I would conclude that {wanted} if this were so: {said[0]}."
    return "\n".join(
        [f"I would conclude that {wanted} with any one of these changes:", *(f"- {sentence(each)}" for each in said)]
    )


def _goal(turn: Turn, request: Request) -> Question | None:
    question = _question(turn, request) if "what" in request.parts else turn.memory.last and turn.memory.last.question
    return question if question and _has_goal(question) else None


def _inquiry_into(turn: Turn, goal: Question | None) -> Inquiry:
    return Inquiry(turn.document, turn.situation, goal) if goal else Inquiry(turn.document, turn.situation)


def needs(turn: Turn, request: Request, words: str) -> str:
    inquiry = _inquiry_into(turn, _goal(turn, request))
    unknown, exact = _unknowns(inquiry)
    if not unknown:
        return "\n".join(
            ["Nothing more: no further fact can change the answer." if exact else _NONE_FOUND, *_outcome(inquiry)]
        )
    caveat = [MAY_BE_MORE] if not exact else []
    speaker = _speaker(turn, inquiry)
    names = [
        f"whether {speaker.clause(each)}" if isinstance(each, Literal) else speaker.quantity(each) for each in unknown
    ]
    if len(names) < 3:
        return " ".join([f"I need to know {listed(names)}.", *caveat])
    rest = [f"- {len(names) - MAX_LISTED:,} more things."] if len(names) > MAX_LISTED else []
    return "\n".join(
        [
            "These could still change the answer:",
            *(f"- {sentence(each)}" for each in names[:MAX_LISTED]),
            *rest,
            *caveat,
            'Say "Interview me." to go through them.',
        ]
    )


def interview(turn: Turn, request: Request, words: str) -> str:
    return next_question(turn, _goal(turn, request), frozenset())


def next_question(turn: Turn, goal: Question | None, skipped: frozenset[object]) -> str:
    inquiry = _inquiry_into(turn, goal)
    unknown, exact = _unknowns(inquiry)
    asked = next((each for each in unknown if each not in skipped), None)
    turn.memory.interview = None if asked is None else Interview(goal, asked, skipped)
    if asked is None:
        turn.memory.last = inquiry
        turn.decided()
        return "\n".join(
            [
                "I have no more questions." if skipped else "That is all that I need." if exact else _NONE_FOUND,
                *_outcome(inquiry),
            ]
        )
    speaker = _speaker(turn, inquiry)
    return sentence(
        speaker.question(asked) if isinstance(asked, Literal) else f"what is {speaker.quantity(asked)}", "?"
    )


def interview_answer(turn: Turn, current: Interview, words: str) -> Reply | None:
    """Take "yes", "no", a value, "I don't know" or "stop". None if the sentence is none of those."""
    said, (goal, asked, skipped) = words.lower().rstrip(".! "), current
    if said in ("stop", "enough", "cancel", "done"):
        return Reply("We can stop here.")
    if re.fullmatch(r"(i )?(don't|do not) know|unknown|not sure|skip|pass|no idea", said):
        return Reply(next_question(turn, goal, skipped | {asked}))
    if isinstance(asked, Literal):
        if said not in _ANSWERS:
            return None
        fact = asked if _ANSWERS[said] else opposite(asked)
    else:
        try:
            fact = measure(asked, turn.document.wording.amount(said))
        except AdviseeError:
            is_category = turn.document.wording.units.get(family(asked)) == TEXT and len(said.split()) < 4
            if is_category and words[-1:] != "?" and said not in _ANSWERS and not read_request(words):
                fact = measure(asked, Range.of("=", said, TEXT))
            elif said not in _ANSWERS:
                return None
            else:
                fact = None
        if fact is None or not _is_value_of(fact.range.unit, asked):
            example = _EXAMPLE_VALUES.get(asked, "a date or a time" if timed_event(asked) else "a number")
            raise NotUnderstood(
                "That does not answer my question.", f'Give {example}, or say "I don\'t know." or "Stop."'
            )
    usage = _speaker(turn, _inquiry_into(turn, goal)).usage
    notices.refuse_other_units(turn, [fact], usage, facts=True)
    kinds = [kind(str(term), term) for term in fact.arguments if str(usage.get(str(term))).startswith(("a ", "an "))]
    turn.change(
        words,
        situation=turn.situation.adding(
            Facts((fact,), usage=dict(usage), implied=(*kinds, *(goal.implied if goal else ())))
        ),
    )
    return Reply(next_question(turn, goal, skipped))


def _is_value_of(unit: str, quantity: Term) -> bool:
    """Whether the amount is of the right sort, as far as times go: the time is not 15 degrees, nor a weight Monday."""
    return unit == quantity if is_now(quantity) else bool(timed_event(quantity)) == is_calendar(unit) or (unit == DATE)


def conditions(turn: Turn, request: Request, words: str) -> Reply | str:
    """The rules for a conclusion, and those that can beat them."""
    if date := as_question_of_a_date(request.parts["asked"]):
        question = asking.read_question(turn, date)
        if any(valued(rule.head) == question.quantity for rule in turn.document.policy.rules):
            return asking.ask(turn, question)
    inquiry = Inquiry(turn.document, turn.situation, asking.read_question(turn, request.parts["asked"]))
    asked, policy = inquiry.no if inquiry.question.negative else inquiry.yes, turn.document.policy
    wanted = write_condition(asked, inquiry.speaker)
    goals = [
        each
        for branch in _with_duties(asked)
        for each in branch
        if not is_obvious(each) and (each == branch[-1] or not (kind_named(each) and variables(each.arguments)))
    ]
    own = [rule for rule in policy.rules if rule.name and any(_concludes(rule.head, goal) for goal in goals)]
    if times := [each for each in turn.situation.literals if each.test and timed_event(each.arguments[0]) in goals]:
        return sentence(listed([*map(inquiry.speaker.clause, times)]))
    if not own:
        return "\n".join([f"No advice says when {wanted}.", *notices.near_misses(turn, goals, inquiry.speaker)])
    against: dict[str, tuple[Rule, dict[str, None]]] = {}
    for rule in own:
        for other in (each for each in rivals(policy, [rule]) if not policy.priorities.prefers(rule, each)):
            against.setdefault(other.name, (other, {}))[1][rule.name] = None
    names = {rule.name: rule for rule in own}

    def lines(rules: list[Rule]) -> Iterator[str]:
        for rule in rules[:MAX_LISTED]:
            beats = list(against[rule.name][1]) if rule.name in against else names
            partly = f"; it stops only {rule_names(list(beats))}" if len(beats) < len(names) else ""
            yield f"- {_when(inquiry, rule, goals[-1])} (rule {rule.name}{partly})"
        if len(rules) > MAX_LISTED:
            yield f"- by {counted(len(rules) - MAX_LISTED, 'more rule')}"

    stopping = [rule for rule, _ in against.values()]
    return "\n".join(
        [sentence(wanted, ":"), *lines(list(names.values())), *(["But not:"] if stopping else []), *lines(stopping)]
    )


def _concludes(head: Literal, goal: Literal) -> bool:
    return (signature(head) == signature(goal) and may_unify(head.arguments, goal.arguments)) or spells_out(head, goal)


def _when(inquiry: Inquiry, rule: Rule, goal: Literal) -> str:
    """The conditions of a rule as they were said, of the things that the goal names."""
    rules = inquiry.document.pieces[int(rule.name)].advice.rules
    rules = [each for each in rules if each.head.predicate == rule.head.predicate] or rules
    nouns, named = {}, {}
    for variable, term in zip(rules[0].head.arguments, goal.arguments, strict=False):
        if type(variable) is Variable:
            noun = term.noun if type(term) is Variable else None
            named[variable] = noun or term
            nouns |= (
                {noun: "the " + re.sub("^some(one)?", lambda one: "person" if one[1] else "", noun)} if noun else {}
            )

    def said(part: Conjunction) -> Conjunction:
        literals = (substituted(each, named) for each in part)
        return tuple(
            each
            for each in literals
            if not is_obvious(each)
            and not (kind_named(each) and each in inquiry.context.literals and inquiry.document.wording.is_kind(each))
        )

    speaker = inquiry.document.wording.speaker(nouns, inquiry.speaker.usage)
    condition = write_condition([said(each.body) for each in rules], speaker)
    exceptions = [said(each) for each in rules[0].exceptions]
    unless = f", unless {write_condition(exceptions, speaker)}" if exceptions else ""
    return (f"if {condition}" if condition else "always") + unless


def save(turn: Turn, request: Request, words: str) -> str:
    """The situation and its answers as a script."""
    script = "\n".join(scripting.questioned(turn, everything=True).lines())
    if "file" not in request.parts:
        return script
    path = Path(request.parts["file"].strip('"'))
    if not turn.writes_files:
        raise FileProblem("I may not write files here.", 'Say "Save this as a script." and copy it.')
    if path.exists():
        raise FileProblem(f"{path} exists already.", "Name a new file.")
    write_text(path, script + "\n")
    command = shlex.join(["advisee", "run", str(path), "--policy", str(turn.store.path or "POLICY"), "--dry-run"])
    return f"I saved the situation and its answers. To replay them: {command}"


def _question(turn: Turn, request: Request) -> Question:
    """ "You to ring", "Tom to be eligible" and "Jo qualifies" as questions."""
    what = request.parts["what"]
    if found := re.fullmatch(r"(.+?) (not )?to (not )?(?!the |my |an? )(be )?(.+)", what):
        subject, early, late, be, rest = found.groups()
        try:
            question = asking.read_question(
                turn, f"{'is' if be else 'should' if subject.lower() == YOU else 'does'} {subject} {rest}"
            )
            if request.name == "take":
                return replace(question, negative=question.negative or bool(early or late))
        except AdviseeError:
            pass
    try:
        return asking.read_question(turn, what)
    except NotUnderstood as error:
        try:  # "The total", and "what the total is".
            return asking.read_question(turn, f"what is {re.sub('^what (.+) is$', lambda said: said[1], what)}?")
        except AdviseeError:
            raise error from None


def _inquiry(turn: Turn, request: Request, example: str) -> Inquiry:
    question = (
        _question(turn, request)
        if "what" in request.parts
        else turn.memory.last and replace(turn.memory.last.question, negative=False)
    )
    if not question or not question.yes:
        raise NotUnderstood("I cannot tell which conclusion you mean.", f'Ask in full, as in "{example}"')
    return turn.inquire(question)


def _with_duties(goal: list[Conjunction]) -> list[Conjunction]:
    """What has to be done may be done."""
    return list(
        dict.fromkeys(
            [
                *goal,
                *(tuple(in_mode(each, SHOULD) if mode_of(each) == MAY else each for each in branch) for branch in goal),
            ]
        )
    )


def _has_goal(question: Question) -> bool:
    return bool(question.yes) or question.quantity is not None


def _unknowns(inquiry: Inquiry) -> OpenInputs:
    policy = inquiry.document.policy
    if inquiry.quantity is not None:
        answers = [[(value_atom(valuing.quantity_asked(inquiry, Figures(asking.explainer(inquiry)))),)]]
    elif inquiry.yes:
        answers = [_with_duties(inquiry.yes), inquiry.no]
    else:
        decided = decided_by(policy.rules)
        atoms = set(decided)
        heads = list(dict.fromkeys(rule.head for rule in policy.rules if rule.name and rule.head.atom in atoms))
        used = {each.atom for rule in policy.rules if rule.name for each in rule.body}
        answers = [[(head,)] for head in [each for each in heads if mode_of(each) or each.atom not in used] or heads]
        answers += [[(each,)] for each in decided if valued(each) is not None]
    with _in_time():
        return open_inputs(policy, inquiry.facts, answers, PROOF_SECONDS, inquiry.granted)


def _outcome(inquiry: Inquiry) -> list[str]:
    if inquiry.quantity is not None:
        return [valuing.answer(inquiry, Figures(asking.explainer(inquiry))).text]
    return [asking.answer_words(inquiry)] if inquiry.yes else asking.summary(inquiry)


def _speaker(turn: Turn, inquiry: Inquiry) -> Speaker:
    return turn.document.wording.speaker(
        turn.situation.usage, inquiry.question.usage, Reporter(turn.document.policy).usage
    )


def _change(speaker: Speaker, change: FactChange) -> str:
    return speaker.clause(change.fact) if change.stated else f"it is not known that {speaker.clause(change.fact)}"


@contextmanager
def _in_time() -> Iterator[None]:
    try:
        yield
    except OutOfTime:
        raise LimitExceeded(
            "I ran out of time before I could be sure.", "Ask about one conclusion, or state more facts."
        ) from None
