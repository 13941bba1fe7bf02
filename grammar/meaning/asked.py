"""What "not", "all" and "only" do in a question."""

from collections.abc import Sequence
from dataclasses import replace

from ..lexicon.tokens import Word
from ..parse.syntax import Clause, negation
from .doubts import Unclear
from .meanings import Question
from .modals import mode_in
from .phrases import quantifier


def expected_denial(clauses: Sequence[Clause], said: Sequence[Word]) -> Word | None:
    """The "not" of "Isn't Bob green?", which only shows what the asker expects. In "Who is not green?" it counts."""
    denial = negation(clauses[0].predicates) if clauses else None
    if denial is None or denial.key != "not" or any(each.key in ("who", "whom", "what", "which") for each in said[:2]):
        return None
    if denial.place == 1 or denial.text.lower() != "not":
        return denial
    subject = clauses[0].subject
    is_meant = said[denial.place - 1].key == "still" or any(each.value for each in said[denial.place + 1 :][:1])
    return None if is_meant or (subject and quantifier(subject.items[0])) else denial


def is_about_all(clause: Clause) -> bool:
    noun = clause.subject.items[0] if clause.subject and not clause.subject.links else None
    return noun is not None and quantifier(noun) == "every" and not mode_in(clause.predicates)


def of_all_or_each(general: Question, counted: Question) -> Question:
    """ "Are all guests late?" is yes if advice says so of any guest, or if it is so of each one who is known."""
    usage, implied = general.usage | counted.usage, (*general.implied, *counted.implied)
    return replace(
        counted,
        yes=(*counted.yes, *general.yes),
        no=(*counted.no, *general.no),
        usage=usage,
        implied=implied,
        is_of_all=True,
    )


def refuse_unasked(markers: Sequence[Word]) -> None:
    if word := next((each for each in markers if each.key in ("only", "always")), None):
        remedy = 'Ask about the present situation without it, or say "Check that you always …".'
        raise Unclear(f'I cannot answer a question with "{word.text}".', remedy, word)
