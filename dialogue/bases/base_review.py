"""A base's part in previews and saved examples."""

from collections.abc import Callable
from itertools import islice

from ...grammar.bases.reports import change_words
from ...grammar.bases.words import Words
from ...grammar.write.phrasing import sentence
from ...kb.errors import AdviseeError
from ...kb.revision.base import Base
from ...kb.revision.comparing import class_changes
from ...kb.revision.formulas import TRUE, Formula, conjuncts
from ..reply import Reply
from ..reviewing.reviewed import Questioned

_SHOWN = 6


def case_sentences(base: Base, case: Formula) -> list[str]:
    words = Words(base.vocabulary)
    return [] if case is TRUE else [sentence(words.formula(each)) for each in conjuncts(case)]


def questioned_case(base: Base, case: Formula, decided: Callable[[], str | None]) -> Questioned:
    answers = [] if case is TRUE else [("What is the class?", Reply("", value=decided()))]
    return Questioned(case_sentences(base, case), answers)


def class_effect(before: Base, after: Base) -> list[str]:
    try:
        changes = list(islice(class_changes(before, after), _SHOWN + 1))
    except AdviseeError:
        return ["The features or the classes change, so I cannot compare the decisions."]
    lines = [line for each in changes[:_SHOWN] for line in change_words(each, before).split("\n")]
    return lines + (["There are more."] if len(changes) > _SHOWN else []) or ["Proved: no case changes its class."]
