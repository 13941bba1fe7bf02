"""The present situation and its answers, in sentences that a script can say again."""

from contextlib import suppress
from copy import copy
from dataclasses import replace

from ...grammar.write.phrasing import sentence
from ...grammar.write.speaker import Speaker
from ...grammar.write.writer import paraphrase
from ...kb.errors import NotUnderstood
from ...kb.logic.units import TEXT
from ..replies.inquiry import Inquiry
from ..reviewing.reviewed import Questioned
from . import asking
from .turn import Turn


def questioned(turn: Turn, everything: bool = False) -> Questioned:
    """With the last question about this situation. Without one, or with `everything`, with each conclusion."""
    last, questions = turn.memory.last, []
    question = last.question if last and last.actual is turn.situation else None
    if question and not question.supposed and question.asked is None and (question.yes or question.quantity):
        questions.append(paraphrase(replace(question, negative=False)))
    if everything or not questions:
        questions[:0] = _about_conclusions(Inquiry(turn.document, turn.situation))
    aside, answers = replace(turn, memory=copy(turn.memory), decisions=[]), []
    for each in dict.fromkeys(questions):
        with suppress(NotUnderstood):  # Not every step on the way to an answer can be asked about in English.
            answers.append((each, asking.ask(aside, asking.read_question(aside, each))))
    return Questioned(turn.situation.sentences(), answers)


def _about_conclusions(inquiry: Inquiry) -> list[str]:
    speaker = Speaker(inquiry.speaker.usage)
    speaker.long_forms = inquiry.speaker.long_forms
    questions = []
    for literal in asking.goals_of(inquiry):
        quantity = literal.arguments[0] if literal.test else None
        if quantity is not None and (quantity in inquiry.debate.workings or literal.range.unit != TEXT):
            questions.append(f"What is {speaker.quantity(quantity)}?")
        else:
            questions.append(sentence(speaker.question(literal), "?"))
    return questions
