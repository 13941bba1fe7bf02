"""Answers about one case: its class, and why."""

from collections.abc import Iterator

from ...kb.revision.base import Base
from ...kb.revision.class_rules import ClassRule
from ...kb.revision.classifying import Classification
from ...kb.revision.formulas import Formula, features_in
from ..declared.class_phrases import class_name
from ..write.phrasing import listed, percent, sentence
from .reports import LISTED, first_few, row_names, rule_line, rule_names
from .rule_reader import sentence_of
from .spellings import lexicon_of
from .words import Words


def class_mentioned(text: str, base: Base) -> tuple[str | None, bool]:
    """The class that a question ends on, as in "was it not sold", and whether it is denied."""
    words = sentence_of(text)
    classes = lexicon_of(base.vocabulary).declared.classes
    denials = [at for at, key in enumerate(words.keys) if key in ("not", "never")]
    for start in range(len(words.keys)):
        words.at = start
        name = words.name(classes)
        if name and words.keys[words.at :] in ([], ["it"]):
            return name, any(at < start for at in denials)
    words.at = len(words.keys) - 1
    return class_name(words, classes) if len(words.keys) > 1 else None, bool(denials)


def class_words(judgement: Classification, case: Formula, base: Base) -> str:
    words = Words(base.vocabulary)
    if judgement.decided:
        return f"The class is {words.head([judgement.decided])}."
    if not judgement.possible:
        return (
            f"The base allows no class here: {rule_names(_written(judgement.applying or judgement.touching))} disagree."
        )
    if not judgement.applying and not judgement.touching:
        return "I don't know: no rule covers this case."
    mentioned = features_in(*(rule.body for rule in judgement.touching))
    rows = any(rule.body.tables for rule in judgement.touching)
    open_features = [
        f"the {each.name}"
        for each in base.vocabulary.features
        if (each in mentioned or (rows and not mentioned)) and each.count(case.hull.get(each, each.domain)) > 1
    ]
    depends = f" It depends on {listed(open_features, most=LISTED)}." if open_features else ""
    return f"I don't know: the class could be {words.head(judgement.possible)}.{depends}"


def reasons(judgement: Classification, case: Formula, base: Base, against: str | None = None) -> Iterator[str]:
    """The rules that decide the case, or that rule out the class `against`."""
    words, possible = Words(base.vocabulary), set(judgement.possible)
    rules = judgement.applying or (judgement.touching if judgement.decided or against else [])
    rules = [rule for rule in rules if against not in rule.head]
    agreeing = [rule for rule in rules if rule.head & possible or not possible]
    if written := sorted(_written(agreeing), key=lambda rule: (rule.kind != "feedback", rule.body.size)):
        if not judgement.applying:
            yield "Whatever the other features are, one of these applies:"
        shown = first_few(written)
        yield from (rule_line(rule, words) + _standing(rule) for rule in shown)
        if more := written[len(shown) :]:
            yield sentence(f"{rule_names(more)} {'applies' if len(more) == 1 else 'apply'} as well")
    if base.table and judgement.applying:
        here = base.table.cover(case)
        standing = sum(base.rows_of(rule) for rule in base.rows)
        for name, rows in base.table.labelled.items() if case.depth <= 1 and base.vocabulary.is_instance(case) else ():
            if rows & here:
                aside = "" if rows & here & standing else ", but feedback has set that aside"
                yield f"The model's label in {row_names(base, rows & here)} is {words.head([name])}{aside}."
    if overruled := _written([rule for rule in rules if rule not in agreeing]):
        verb = "says" if len(overruled) == 1 else "say"
        yield sentence(f"{rule_names(overruled)} {verb} otherwise, but data goes first, and then feedback")


def _written(rules: list[ClassRule]) -> list[ClassRule]:
    return [rule for rule in rules if rule.number]


def _standing(rule: ClassRule) -> str:
    if rule.kind == "feedback":
        return f" (feedback from {listed(rule.backers, most=LISTED)})" if rule.backers else " (feedback)"
    return "" if rule.precision in (None, 1) else f" (right in {percent(rule.precision or 0)} of the sampled cases)"
