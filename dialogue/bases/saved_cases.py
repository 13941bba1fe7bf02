"""The case of a decision, as a program sends it and as the journal keeps it."""

from collections.abc import Mapping

from ...grammar.bases.rule_reader import parse_formula
from ...grammar.lexicon.tokens import sentences
from ...kb.errors import Contradiction, NotUnderstood
from ...kb.revision.base import Base
from ...kb.revision.features import Feature
from ...kb.revision.formulas import Formula, all_of
from ...kb.revision.sat import satisfiable


def case_of(saved: Mapping, base: Base) -> Formula:
    """The case that a program describes, by `values` or by `facts`."""
    if "values" in saved:
        parts = [_valued(base.vocabulary[name], value) for name, value in saved["values"].items() if value is not None]
    else:
        lines = "\n".join(saved["facts"]).split("\n")
        parts = [parse_formula(each, base) for line in lines for each in sentences(line.strip())]
    if not satisfiable(case := all_of(parts)):
        raise Contradiction("No case can be like that.", "Give each feature one value.")
    return case


def _valued(feature: Feature, value: object) -> Formula:
    if feature.numeric and type(value) not in (int, float):
        raise NotUnderstood(f"The {feature.name} is not given as a number.", "Send it without quotes, such as 12.5.")
    return feature.is_(value)
