"""Proved lines as explanation rules."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...grammar.bases import load_base, save_base
from ...grammar.descriptions import name_key, negated, phrase
from ...grammar.write.phrasing import listed
from ...kb.errors import AdviseeError
from ...kb.files import StrPath
from ...kb.revision import Base, ClassRule, Feature, all_of, any_of
from ...kb.revision import Formula as Body
from ...kb.revision import Vocabulary as Signature
from .description import Description
from .lines import given_part
from .partition import NO, UNDECIDED, YES
from .terms import Terms
from .thresholds import TRUE, Junction, Threshold, ThresholdFormula, columns_of, holds

_RELATIONS = {"<": Feature.under, "<=": Feature.at_most, ">": Feature.over, ">=": Feature.at_least}


def save_rules(description: Description, path: StrPath) -> int:
    """Add the proved lines to a base, which is made if it does not exist. Returns how many rules were new.

    A question about a classifier's class gives rules about its classes. For any other, the two classes are the
    question's condition and its denial.
    """
    vocabulary = description.vocabulary
    vocabulary.refuse_categories()
    classes, claims = _claims(description)
    claims = [(body, head) for body, head in claims if all(atom.rival is None for atom in body.thresholds())]
    if description.question.usually or not claims:
        raise AdviseeError(
            "This answer has no proved line that leads from the inputs to a class or a condition.",
            'Ask a "when" question without "usually".',
        )
    ranges = list(zip(vocabulary.names, vocabulary.low.tolist(), vocabulary.high.tolist(), strict=False))
    if Path(path).exists():
        base = load_base(path)
    else:
        base = Base(Signature(tuple(Feature.number(*each) for each in ranges), tuple(classes)))
    if set(base.vocabulary.classes) != set(classes):
        raise AdviseeError(f"The classes of {path} are not {listed(classes, most=6)}.", "Save to a new file.")
    known = {name_key(feature.name): feature for feature in base.vocabulary.features}
    features = [known.get(name_key(name)) or base.vocabulary[name] for name, _, _ in ranges]
    # Nothing was proved outside the domain.
    domain = all_of([f.at_least(low) & f.at_most(high) for f, (_, low, high) in zip(features, ranges, strict=True)])
    grown = base.with_rules(ClassRule(domain & _body(body, features), frozenset(head)) for body, head in claims)
    for rule in grown.rules[len(base.rules) :]:
        if any(base.knowledge.rivals(rule)):
            raise AdviseeError(f"A proved line conflicts with a rule of {path}.", "Save to a new file.")
    save_base(grown, path)
    return len(grown.rules) - len(base.rules)


def _claims(description: Description) -> tuple[list[str], list[tuple[ThresholdFormula, list[str]]]]:
    """The classes, and each proved pair of a body and the classes that it allows."""
    vocabulary, question = description.vocabulary, description.question
    given = given_part(vocabulary, question.condition)
    within, asked = vocabulary.formula(given), vocabulary.formula(question.condition)
    classes = list(vocabulary.model.classes)
    if question.kind == "what":
        proved = [line.formula for line in description.lines if line.kind == "then" and vocabulary.on_inputs(asked)]
        return classes, [(within, head) for formula in proved if (head := _allowed(vocabulary, [formula]))]
    yes = _allowed(vocabulary, [part for part in _conjuncts(asked) if not vocabulary.on_inputs(part)])
    if not yes:
        condition = vocabulary.spelled_out(question.condition)
        classes, within = [phrase(condition), phrase(negated(condition))], TRUE
        yes = classes[:1]
    no = [name for name in classes if name not in yes]
    claims = [(line.formula, yes) for line in description.lines if line.kind == "if"]
    claims += [(Junction(True, (within, ~line.formula)), no) for line in description.lines if line.kind == "only if"]
    for verdict, other, head in ((YES, NO, yes), (NO, YES, no)):
        if not description.partition.has(other) and not description.partition.has(UNDECIDED):
            claims.append((within if verdict == NO else TRUE, head))
    return classes, [(body, head) for body, head in claims if head]


def _conjuncts(formula: ThresholdFormula) -> Iterator[ThresholdFormula]:
    if isinstance(formula, Junction) and formula.every:
        for part in formula.parts:
            yield from _conjuncts(part)
    else:
        yield formula


def _allowed(vocabulary: Terms, formulas: list[ThresholdFormula]) -> list[str]:
    """The classes that meet the formulas, if these are about nothing but the class."""
    whole, count = Junction(True, tuple(formulas)), len(vocabulary.model.classes)
    if min(columns_of(whole), default=0) < vocabulary.numbers:
        return []
    picks = np.vstack([np.zeros((vocabulary.numbers, count)), 2 * np.eye(count) - 1])
    return [name for name, met in zip(vocabulary.model.classes, holds(whole, picks), strict=True) if met]


def _body(formula: ThresholdFormula, features: list[Feature]) -> Body:
    if isinstance(formula, Threshold):
        return _RELATIONS[formula.relation](features[formula.column], formula.number)
    return (all_of if formula.every else any_of)([_body(part, features) for part in formula.parts])
