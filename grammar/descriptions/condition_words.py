"""From conditions and figures to English."""

from ..declared_amounts import write_float
from ..write.phrasing import listed
from .questions import Both, Condition, Denied, Either, ModelComparison, ModelWord

RELATIONS = {"<": "below", "<=": "at most", ">": "above", ">=": "at least", "=": ""}
OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def negated(condition: Condition) -> Condition:
    match condition:
        case Denied(part):
            return part
        case Both(parts):
            return Either(tuple(map(negated, parts)))
        case Either(parts):
            return Both(tuple(map(negated, parts)))
        case ModelComparison(variable, relation, other) if relation in OPPOSITES:
            return ModelComparison(variable, OPPOSITES[relation], other)  # pyright: ignore[reportArgumentType]
    return Denied(condition)


def phrase(condition: Condition) -> str:
    """The condition as a clause, which reads back with the same meaning."""
    if isinstance(condition, Denied) and not isinstance(condition.part, ModelWord | ModelComparison):
        return phrase(negated(condition.part))
    if not isinstance(condition, Both | Either):
        return _clause(_subject(condition), [condition], "")
    joiner = " and " if isinstance(condition, Both) else " or "
    groups: dict[object, list[Condition]] = {}
    for place, part in enumerate(_flattened(condition)):
        groups.setdefault(_subject(part) or place, []).append(part)
    clauses = []
    for subject, parts in groups.items():
        if isinstance(subject, str):
            clauses.append(_clause(subject, parts, joiner))
        else:
            nested = not isinstance(parts[0].part if isinstance(parts[0], Denied) else parts[0], ModelWord)
            clauses.append(f"({phrase(parts[0])})" if nested else phrase(parts[0]))
    return listed(clauses) if isinstance(condition, Both) else joiner.join(clauses)


def _flattened(condition: Both | Either) -> list[Condition]:
    return [
        leaf
        for part in condition.parts
        for leaf in (_flattened(part) if isinstance(part, type(condition)) else [part])  # pyright: ignore
    ]


def _subject(condition: Condition) -> str | None:
    atom = condition.part if isinstance(condition, Denied) else condition
    return atom.variable if isinstance(atom, ModelWord | ModelComparison) else None


def _clause(variable: str | None, parts: list[Condition], joiner: str) -> str:
    subject = "it" if variable is None else variable if _is_symbol(variable) else f"the {variable}"
    match parts:
        case [ModelComparison(_, ">=", float(low)), ModelComparison(_, "<=", float(high))] if (
            joiner == " and " and low <= high
        ):
            return f"{subject} is between {write_float(low)} and {write_float(high)}"
    # A "not" that came first could cover all that follows it.
    return f"{subject} is {joiner.join(map(_quality, sorted(parts, key=lambda each: isinstance(each, Denied))))}"


def _is_symbol(variable: str) -> bool:
    """Names such as x and x2 take no article."""
    return len(variable.rstrip("0123456789_")) <= 1 or variable.lower().startswith("the ")


def _quality(condition: Condition) -> str:
    match condition:
        case Denied(part):
            return f"not {_quality(part)}"
        case ModelComparison(_, relation, str(other)):
            return f"{RELATIONS[relation] or 'equal to'} {other if _is_symbol(other) else f'the {other}'}"
        case ModelComparison(_, relation, other):
            return f"{RELATIONS[relation]} {write_float(float(other))}".lstrip()
    assert isinstance(condition, ModelWord)
    return condition.word
