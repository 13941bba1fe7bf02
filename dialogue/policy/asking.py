"""Questions about the present situation."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from ...grammar.files.situation import read_facts
from ...grammar.meaning.meanings import Question
from ...grammar.meaning.reader import read_sentence
from ...grammar.meaning.requests import Request
from ...grammar.meaning.scope import Use
from ...grammar.write.phrasing import listed, sentence
from ...grammar.write.writer import write_condition, write_facts
from ...kb.engine.debate import Fate
from ...kb.errors import NotUnderstood
from ...kb.logic.expressions import INTERNAL, MET, leaves
from ...kb.logic.predicates import IS, MAY, SOMEONE, YOU, mode_of, opposite
from ...kb.logic.rules import Force, Literal, Rule, Term, Variable, subterms, variables
from ...kb.support.collector import collection_paused
from ..replies.argument_graph import Graph
from ..replies.explanations import MAX_RULES, Explainer
from ..replies.figures import Figures
from ..replies.inquiry import Inquiry, is_obvious
from ..reply import Reply
from . import notices, valuing
from .references import find_rule
from .turn import Turn

MAX_LISTED = 12
_UNSETTLED = (Fate.UNRESOLVED, Fate.DOUBTED)
_STOPPED = (*_UNSETTLED, Fate.EXCEPTED, Fate.OVERRULED)


def explainer(inquiry: Inquiry) -> Explainer:
    return Explainer(inquiry.policy, inquiry.debate, inquiry.speaker, inquiry.document.wording)


def read_question(turn: Turn, text: str) -> Question:
    found = read_sentence(text, turn.hints._replace(use=Use.QUESTION))
    assert isinstance(found, Question)
    return found


@collection_paused()
def ask(turn: Turn, question: Question) -> Reply:
    hypothetical = bool(question.supposed or turn.memory.supposed)
    inquiry = turn.memory.last = turn.inquire(question)
    found = Reply("")
    if question.quantity is not None:
        found = valuing.answer(inquiry, Figures(explainer(inquiry)))
        text, answer = found.text, None
    elif role := _role_with_one_holder(turn, question):
        return ask(turn, replace(question, yes=(), no=(), asked=None, quantity=role))
    elif question.asked is not None:
        text, answer = _which(inquiry), None
    else:
        verdict = inquiry.verdict[0]
        answer = "unknown" if verdict is None else "yes" if verdict else "no"
        text = "\n".join(
            [answer_words(inquiry), *(_doubts(turn, inquiry) if verdict is None else _assumptions(inquiry))]
        )
    if hypothetical:
        supposed = [each for each in inquiry.situation.literals if each not in turn.situation]
        text = (
            f"Supposing that {listed(write_facts(supposed, inquiry.speaker.usage, replying=True))}: {text}"
            if supposed
            else text
        )
    else:
        turn.decided()
    return replace(found, text=text, answer=answer)


def _role_with_one_holder(turn: Turn, question: Question) -> Term | None:
    """ "Who is the reviewer?" asks for a value where the rules choose among names."""
    match question.yes:
        case ((Literal(name, (holder, role)),),) if name == IS and holder == question.asked:
            return role if any(noun == role for noun, _ in turn.document.wording.categories) else None
    return None


def answer_words(inquiry: Inquiry) -> str:
    verdict, literals = inquiry.verdict
    if verdict is None:
        return f"I don't know whether {_asked(inquiry)}."
    return sentence(f"{'yes' if verdict else 'no'}, {_stated(inquiry, literals)}{_source(inquiry, literals)}")


def decide(turn: Turn, request: Request, words: str) -> str:
    inquiry = turn.memory.last = turn.inquire()
    turn.decided()
    return "\n".join(summary(inquiry))


def summary(inquiry: Inquiry) -> list[str]:
    """What to do, then what else follows."""
    say, found = explainer(inquiry).say, _worth_saying(inquiry)
    actions = [each for each in found if each.arguments[:1] == (YOU,) and mode_of(each)]
    actions.sort(key=lambda each: (not each.positive, mode_of(each) == MAY))
    lines = [sentence(say(each) + _source(inquiry, (each,))) for each in actions[:MAX_LISTED]]
    if len(actions) > MAX_LISTED:
        lines.append(f"There are {len(actions) - MAX_LISTED:,} more.")
    if others := [say(each) for each in found if each not in actions]:
        lines.append(f"I {'also ' if actions else ''}conclude that {listed(others, most=MAX_LISTED)}.")
    if unsettled := [say(each) for each in _contested(inquiry, _UNSETTLED)]:
        lines.append(f"I cannot settle whether {listed(unsettled, 'or', most=MAX_LISTED)}.")
    return lines or ["None of my rules tells me to do anything here."]


def what_if(turn: Turn, request: Request, words: str) -> Reply:
    what = request.parts["what"]
    if re.search(r", (?:would|should|could|will|may|can|must|do|does|is|are) ", what) and words.endswith("?"):
        return ask(turn, read_question(turn, f"if {what}"))
    facts = read_facts(what, turn.hints)
    facts = replace(facts, literals=tuple(map(turn.document.wording.supposed, facts.literals)))
    now = Inquiry(turn.document, turn.situation)
    then = turn.memory.last = Inquiry(turn.document, turn.situation.adding(facts, replacing=True))
    turn.memory.supposed = facts
    say = explainer(then).say
    gained = [each for each in _worth_saying(then) if each not in now.conclusions]
    revalued = {each.arguments for each in gained if each.test}
    lost = [each for each in _worth_saying(now) if each not in then.conclusions and each.arguments not in revalued]
    lines = [sentence(say(each) + _source(then, (each,))) for each in gained[:MAX_LISTED]]
    if lost:
        lines.append(f"I would no longer conclude that {listed([say(each) for each in lost], most=MAX_LISTED)}.")
    opening = f"Supposing that {listed(write_facts(facts.literals, facts.usage, replying=True))}"
    notes = notices.near_misses(turn, facts.literals, then.speaker)
    return Reply(
        "\n".join(
            [
                f"{opening}:" if lines else f"{opening}, nothing would change.",
                *lines,
                *notes,
                "The real facts stay as they are.",
            ]
        )
    )


def value(turn: Turn, request: Request, words: str) -> Reply:
    if count := valuing.as_count(request):
        with suppress(NotUnderstood):  # "There are 3 people in the room" names none of them.
            told = valuing.for_its_quantity(read_question(turn, valuing.as_stated_count(request)))
            if told.quantity in Inquiry(turn.document, turn.situation, told).context.known:
                return ask(turn, told)
        return ask(turn, read_question(turn, count))
    if "happening" in request.parts:
        return ask(turn, valuing.for_its_time(read_question(turn, f"Does {request.parts['happening']}?")))
    if "having" in request.parts:
        try:
            comparison = read_question(turn, valuing.as_comparison(request))
        except NotUnderstood as error:  # Its caret would point at words that the user did not type.
            raise NotUnderstood(error.cause, 'Name the amount, as in "What is the fee?"') from None
        return ask(turn, valuing.for_its_quantity(comparison))
    return ask(turn, read_question(turn, valuing.as_question(request)))


def decided_by(turn: Turn, request: Request, words: str) -> str:
    """ "Why did rule 2 lose?", in the situation of the last answer."""
    number, inquiry = find_rule(turn, request.parts["rule"]), turn.inquire()
    last = turn.memory.last
    inquiry = (
        Inquiry(turn.document, turn.situation, last.question) if last and last.actual is turn.situation else inquiry
    )
    return "\n".join(explainer(inquiry).fate_of(str(number)))


def explain(turn: Turn, inquiry: Inquiry) -> list[str]:
    """Why the question has the answer that it has, correcting its premise if need be."""
    tell, question = explainer(inquiry), inquiry.question
    figures = Figures(tell)
    if question.quantity is not None:
        quantity = valuing.quantity_asked(inquiry, figures)
        reasons = figures.why(quantity) or tell.why(list(map(inquiry.source_of, valuing.levies(inquiry, quantity))))
        return list(dict.fromkeys([*valuing.answer(inquiry, figures).text.split("\n"), *reasons]))
    if question.asked is not None or not inquiry.yes:
        held = [each for each in goals_of(inquiry) if inquiry.debate.holds(each)][:MAX_LISTED]
        figured = [each for each in held if each.test and each.arguments[0] in inquiry.debate.workings]
        lines = [line for each in figured for line in figures.why(each.arguments[0])]
        lines += tell.why([each for each in held if each not in figured])
        stopped = [] if inquiry.yes else _contested(inquiry, _UNSETTLED if lines else _STOPPED)
        lines += [line for each in stopped[:MAX_RULES] for line in tell.why_not(each, 2)]
        return list(dict.fromkeys(lines)) or ["No rule applies here."]
    verdict, literals = inquiry.verdict
    goals = [
        each
        for branch in inquiry.yes
        for each in branch
        if not is_obvious(each)
        and (len(branch) == 1 or not variables(each.arguments) or len(each.arguments) > 1 or each is branch[-1])
    ]
    if verdict is None:
        reasons = [line for goal in goals if not inquiry.knows(goal) for line in tell.why_not(goal)]
        opening = f"I {'cannot' if reasons else 'have no reason to'} conclude that {_asked(inquiry)}."
        against = (
            [line for goal in goals for line in tell.why_not(opposite(goal), 1)]
            if not reasons or not question.negative
            else []
        )
        if not reasons:
            reasons = [
                'No advice covers it. You can teach me with a sentence like "… if …".'
                if not against
                else "No advice says so.",
                *notices.near_misses(turn, goals, inquiry.speaker),
            ]
        elif not against and question.negative and set(goals).isdisjoint(_contested(inquiry, _UNSETTLED)):
            reasons.append("Nothing says otherwise either, so it is left open.")
        return [opening, *reasons, *against[:2]]
    opening = sentence(("in fact " if verdict == question.negative else "") + _stated(inquiry, literals))
    sources = [inquiry.source_of(each) for each in literals]
    lines, steps = tell.why(sources), inquiry.debate.argument(*sources)
    worked_out = (
        leaf
        for literal in (*(literal for literal, _ in steps), *_earlier_conditions(inquiry, steps))
        for each in literal.quantities
        for leaf in leaves(each)
        if leaf in inquiry.debate.workings
    )
    working = [line for each in dict.fromkeys(worked_out) for line in figures.why(each)]
    return list(
        dict.fromkeys(
            [opening, *working, *(each for each in lines if not working or not each.startswith("You told me"))]
        )
    )


def _earlier_conditions(inquiry: Inquiry, steps: Iterable[tuple[Literal, Rule | None]]) -> list[Literal]:
    """Those of the case that an "otherwise" in the argument follows."""
    met = {each for _, rule in steps if rule for part in rule.exceptions for each in part if each.predicate == MET}
    return [each for rule in inquiry.policy.rules if rule.head in met for each in rule.body] if met else []


def tree(turn: Turn, request: Request, words: str) -> str:
    inquiry = (
        turn.inquire(read_question(turn, request.parts["what"])) if "what" in request.parts else last_inquiry(turn)
    )
    goals = [each for each in goals_of(inquiry) if inquiry.debate.holds(each)]
    return "\n".join(explainer(inquiry).tree(goals) if goals else explain(turn, inquiry))


def graph(turn: Turn, request: Request, words: str) -> str:
    return graph_of(last_inquiry(turn)).dot()


def graph_of(inquiry: Inquiry) -> Graph:
    return Graph(explainer(inquiry), goals_of(inquiry))


def last_inquiry(turn: Turn) -> Inquiry:
    return turn.memory.last or turn.inquire()


def goals_of(inquiry: Inquiry) -> list[Literal]:
    """The literals that an answer is about."""
    if not inquiry.yes:
        return [*_worth_saying(inquiry), *_contested(inquiry, _UNSETTLED)]
    if inquiry.question.asked is not None:
        found = [each for body, _ in inquiry.matches(inquiry.yes) for each in body]
    else:
        found = inquiry.verdict[1] or [
            each for branch in inquiry.yes for each in branch if not variables(each.arguments)
        ]
    return list(dict.fromkeys(inquiry.source_of(each) for each in found if not is_obvious(each)))


def _contested(inquiry: Inquiry, fates: tuple[Fate, ...]) -> list[Literal]:
    """What does not follow although the conditions of a rule for it hold. A literal stands for its negation too."""
    debate, found = inquiry.debate, {}
    for rule in debate.instance.rules:
        is_shown = rule.name and rule.force is not Force.DOUBTING and rule.head.predicate not in INTERNAL
        if is_shown and not debate.holds(rule.head) and debate.outcome(rule).fate in fates:
            found.setdefault(rule.head.atom, rule.head)
    return list(found.values())


def _worth_saying(inquiry: Inquiry) -> list[Literal]:
    """The conclusions, less those about "any email" where there is one about a particular email."""
    named = {term for each in inquiry.situation.literals for term in subterms(each.arguments)}
    found = inquiry.conclusions
    examples = {each.arguments[0] for each in inquiry.document.wording.given} - named
    particular = {each.predicate for each in found if examples.isdisjoint(each.arguments)}
    return [
        each
        for each in found
        if SOMEONE not in each.arguments[1:]
        and not (
            each.predicate in particular
            and any(
                str(inquiry.speaker.usage.get(str(term), "")).startswith("any ")
                for term in examples.intersection(each.arguments)
            )
        )
    ]


def _stated(inquiry: Inquiry, literals: tuple[Literal, ...]) -> str:
    tell = explainer(inquiry)
    worth = [each for each in literals if not is_obvious(each)] or literals
    return listed([tell.reason(each) for each in worth])


def _asked(inquiry: Inquiry) -> str:
    return write_condition(inquiry.yes[-1:] if inquiry.question.is_of_all else inquiry.yes, inquiry.speaker)


def _source(inquiry: Inquiry, literals: tuple[Literal, ...]) -> str:
    goals = [inquiry.source_of(each) for each in literals]
    figures = Figures(explainer(inquiry)) if inquiry.debate.workings else None
    winners = ((figures and each.test and figures.winner(each.arguments[0])) or each for each in goals)
    steps = [rule for _, rule in inquiry.debate.argument(*winners) if rule and rule.name]
    return f" ({explainer(inquiry).source(steps[-1])})" if steps else ""


def _assumptions(inquiry: Inquiry) -> list[str]:
    return explainer(inquiry).assumptions([inquiry.source_of(each) for each in inquiry.verdict[1]])


def _doubts(turn: Turn, inquiry: Inquiry) -> list[str]:
    goals = [each for branch in inquiry.yes for each in branch]
    tell = explainer(inquiry)
    attempts = [line for goal in goals[-1:] for each in (goal, opposite(goal)) for line in tell.why_not(each, 2)]
    stopped = [line for line in attempts if ", but " in line]
    return (stopped or attempts)[:1] or list(notices.near_misses(turn, goals, inquiry.speaker))


def _which(inquiry: Inquiry) -> str:
    examples = {
        each.arguments[0]
        for each in inquiry.document.wording.given
        if inquiry.speaker.usage.get(str(each.arguments[0]), "").startswith("any ")
    }
    examples -= {term for each in inquiry.situation.literals for term in each.arguments}
    found = {term: body for body, term in inquiry.matches(inquiry.yes) if term is not None}
    found = {term: body for term, body in found.items() if term not in examples and term != SOMEONE} or found
    if not found:
        return f"I know of {'nobody' if inquiry.question.asked == Variable(SOMEONE) else 'nothing'} that fits."
    names = sorted(inquiry.speaker.thing(term, 0) for term in found)
    if len(found) == 1:
        (body,) = found.values()
        return sentence(_stated(inquiry, body[-1:]) + _source(inquiry, body))
    return sentence(listed(names, most=50))
