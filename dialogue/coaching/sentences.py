"""Learned and induced rules as an English policy, which a person can then coach."""

import re
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

from ...grammar.files.document import HEADER, Document
from ...grammar.files.english_wording import EnglishWording
from ...grammar.files.statements import Conflicts, canonical
from ...grammar.meaning.meanings import Facts, advice_of
from ...grammar.write.phrasing import sentence
from ...kb.errors import AdviseeError, NotUnderstood
from ...kb.logic.matching import match
from ...kb.logic.rules import show
from ...kb.logic.spelling import TRUTHS
from ...kb.logic.units import TEXT, Number
from ...kb.policy import Policy

if TYPE_CHECKING:
    from ...kb.coaching.induction import ColumnTest, Induced, Induction

_RELATIONS = {">": "above ", "<=": "at most ", "=": ""}


def learned_policy(learned: Policy, target: Policy) -> Policy:
    """The learned rules in the words of an English target. Only its standing facts and conflicts are taken over."""
    if not isinstance(target.wording, EnglishWording):
        return learned
    document = Document(target.wording.text, target.wording.file)
    language = document.removing(each for _, each in document.statements if not isinstance(each, Facts | Conflicts))
    lines = [HEADER, *(language.lines[index] for index in dict(language.statements))]
    for rule in learned.rules:
        if rule.name:
            said = canonical(advice_of([rule._replace(name="", rank=None)], dict(document.usage)))
            lines.append(f"{rule.name[1:]}. {said}")
    lines += [f"Rule {winner[1:]} beats rule {loser[1:]}." for winner, loser in learned.priorities.stated]
    return Document("\n".join([*lines, ""])).policy


def induce_policy(
    table: Any, column: str = "class", *, hold_out: float = 0.25, seed: int = 0
) -> tuple[Policy, "Induction"]:
    """An English policy for a labelled frame, and how it was measured. It tests only what a sentence can name."""
    from ...kb.coaching.induction import induce

    avoid: set[ColumnTest] = set()
    found = induce(table, column, hold_out=hold_out, seed=seed)
    clauses = _Clauses(found)
    while unsayable := {each for rule in found.rules for each in rule.conditions if not clauses.can_say(each)}:
        avoid |= unsayable
        found = induce(table, column, hold_out=hold_out, seed=seed, avoid=avoid)
    return _in_english(found, clauses), found


def _in_english(induction: "Induction", clauses: "_Clauses") -> Policy:
    """The rules as English that has been read back, and that decides every row as they do."""
    from ...kb.coaching.expected import ExpectedDecisions

    rows = [*induction.trained, *induction.held_out]
    try:
        Document("\n".join(clauses.declaration()))
    except NotUnderstood as error:
        raise AdviseeError(
            f'I cannot list the values of the column "{induction.column}" in a sentence.',
            'Rename those that hold a comma, "and" or "or".',
        ) from error
    for bracketed in (False, True):
        lines = [f"{number}. {clauses.rule(rule, bracketed)}" for number, rule in enumerate(induction.rules, 1)]
        with suppress(NotUnderstood):
            policy = Document("\n".join([HEADER, *clauses.declaration(), *lines, ""])).policy
            right = ExpectedDecisions(policy, induction.frame, induction.column).right
            if [bool(right[row]) for row in rows] == induction.right:
                return policy
    raise AdviseeError(
        "In English, the rules would not decide the rows as they should.",
        "Look for columns whose names differ only in case, punctuation or word order.",
    )


class _Clauses:
    """For each column and value, the plainest wording that the policy's reader matches to that very cell."""

    def __init__(self, induction: "Induction") -> None:
        self.frame, self.decision, self.classes = induction.frame, induction.column, induction.classes
        self.clause = cache(self._clause)

    def can_say(self, condition: "ColumnTest") -> bool:
        with suppress(AdviseeError):
            return bool(self.clause(condition.column, condition.relation.lstrip("!"), condition.value))
        return False

    def declaration(self) -> list[str]:
        if len(self.classes) < 2 or self._is_yes_or_no(self.decision) or self._are_numbers:
            return []
        clauses = [self.clause(self.decision, "=", each) for each in self.classes]
        if all(map(_is_a_category, clauses)):  # It has one value without being told.
            return []
        return [sentence(f"{one} conflicts with {other}") for one, other in combinations(clauses, 2)]

    def rule(self, rule: "Induced", bracketed: bool) -> str:
        def joined(joint: str, conditions: Iterable["ColumnTest"]) -> str:
            clauses = [self.clause(column, relation.lstrip("!"), value) for column, relation, value in conditions]
            return joint.join(f"({clause})" if bracketed else clause for clause in clauses)

        label = Fraction(rule.label) if self._are_numbers else rule.label
        conclusion = self.clause(self.decision, "=", label)
        conditions = joined(" and ", (each for each in rule.conditions if each.relation != "!="))
        exceptions = joined(" or ", (each for each in rule.conditions if each.relation == "!="))
        unless = f", unless {exceptions}" if exceptions else ""
        if conditions:
            return f"If {conditions}, then {conclusion}{unless}."
        return sentence(("always " if conclusion.startswith("`") else "") + conclusion + unless)

    @cached_property
    def _are_numbers(self) -> bool:
        return all(re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", each) for each in self.classes)

    def _is_yes_or_no(self, column: str) -> bool:
        from ...kb.tables import texts

        values = texts(self.frame, column).drop_nulls().unique()
        return len(values) == 2 and {TRUTHS.get(value.lower()) for value in values} == {True, False}

    def _clause(self, column: str, relation: str, value: str | Number) -> str:
        symbol = "_".join(re.findall(r"[^\W_]+", column.lower()))
        nouns = [" ".join(column.replace("_", " ").split()), symbol, f'"{column}"']
        if not isinstance(value, str):
            candidates = [f"the {noun} is {_RELATIONS[relation]}{show(value)}" for noun in nouns]
        else:
            spellings = [f'"{value}"']
            if re.fullmatch(r"[^\W\d_][^\W_]*", value) and (column != self.decision or _keeps_its_spelling(value)):
                spellings.insert(0, value)
            candidates = [f"the {noun} is {each}" for noun in nouns for each in spellings]
            candidates.append(f"`{symbol}({'_'.join(value.lower().split())})`")
            if self._is_yes_or_no(column):
                for no, yes in (*_as_clauses(nouns[0]), (f"`-{symbol}`", f"`{symbol}`")):
                    if _tests_the_cell(no, column, "no") and _tests_the_cell(yes, column, "yes"):
                        return yes if TRUTHS[value.lower()] else no
        for candidate in candidates:
            if _tests_the_cell(candidate, column, value):
                return candidate
        raise AdviseeError(
            f'I cannot put the value "{show(value)}" of the column "{column}" into a sentence.',
            "Rename the column or the value with plain words.",
        )


def _as_clauses(name: str) -> list[tuple[str, str]]:
    """No and yes, for a column such as "is urgent", "has a receipt" or "approve the claim"."""
    verb, _, rest = name.lower().partition(" ")
    if rest and (denied := {"is": "is not", "has": "does not have"}.get(verb)):
        return [(f"the case {denied} {rest}", f"the case {verb} {rest}")]
    return [(f"you should not {verb} {rest}", f"you should {verb} {rest}")] if rest.startswith("the ") else []


def _is_a_category(clause: str) -> bool:
    with suppress(AdviseeError):
        heads = (rule.head for rule in Document(f"If the probe succeeds, then {clause}.").policy.rules if rule.name)
        return all(head.test is not None and head.test.unit == TEXT for head in heads)
    return False


def _keeps_its_spelling(value: str) -> bool:
    """A class is written into tables, so "walks" must not come back as "a walk"."""
    with suppress(AdviseeError):
        policy = Document(f"If the probe succeeds, then the class is {value}.").policy
        return any(
            str(policy.wording.value(rule.head.range)) == value for rule in policy.rules if rule.name and rule.head.test
        )
    return False


def _tests_the_cell(clause: str, column: str, value: str | Number) -> bool:
    with suppress(AdviseeError):
        if clause.isprintable():
            policy = Document(f"If {clause}, then the probe succeeds.").policy
            form, advised = policy.form([column]), [rule for rule in policy.rules if rule.name]
            conditions = (literal for rule in advised for literal in rule.body)
            tested = [each for each in conditions if all(match(each, given) is None for given in form.given)]
            if len(advised) == len(tested) == 1 and column in form.fields:
                literal, stated = tested[0], form.stated(column, value)
                if isinstance(value, str):
                    # In "the case has a receipt", the receipt is a variable that the cell binds.
                    is_stated = len(stated) == 1 and match(literal, stated[0]) is not None
                    return is_stated and (not literal.test or literal.range.unit == TEXT)
                return bool(literal.test and not literal.range.unit and literal.range.thresholds[-1] == value)
    return False
