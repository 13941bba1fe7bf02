"""A new file is a policy until its user asks for a base, or declares what only a base has."""

from collections.abc import Iterable
from contextlib import suppress

from ...grammar.bases.base_reader import HEADER
from ...grammar.bases.base_writer import declaration
from ...grammar.bases.declarations import BaseStatement, read_statement
from ...grammar.bases.rule_reader import sentence_of
from ...grammar.declared.scanning import Names
from ...grammar.write.phrasing import by_name
from ...kb.errors import AdviseeError
from ...kb.revision.base import Base


def only_declares(text: str) -> bool:
    """Whether every line would mean something in a base too, and none is a rule."""
    lines = (line for line in map(str.strip, text.split("\n")) if line and not line.startswith("#"))
    return all(statement and statement.topic in ("feature", "classes") for statement in map(_statement, lines))


def as_base(text: str, said: Iterable[str]) -> str:
    """The text as a base, with the declarations that were said, but that a policy takes as passing facts."""
    lines = [HEADER, *(line for line in text.splitlines() if not line.startswith("# Advisee policy"))]
    stated = {each[:2]: each for each in map(_statement, said) if each}
    kept = {each.name for each in map(_statement, lines) if each}
    numbers = [each for each in stated.values() if each.topic == "feature" and each.value.numeric]
    numbers = [each for each in numbers if each.name not in kept]
    names = Names([*filter(None, kept), *(each.name for each in numbers)])
    numbers += [each for each in stated.values() if each.topic == "classes" and None not in kept]
    marks = [each for each in stated.values() if each.topic == "sensitive" and Names.key(each.name) in names]
    return "".join(f"{line}\n" for line in (*lines, *map(declaration, numbers + marks)))


def news(base: Base) -> str:
    names = [feature.name for feature in base.vocabulary.features]
    features = by_name("the feature", names, most=12) if names else "no features yet"
    return f'This is now a base, with {features}. Say "help" to see what I understand.'


def _statement(line: str) -> BaseStatement | None:
    with suppress(AdviseeError):
        if (sentence := sentence_of(line)).keys:
            return read_statement(sentence)
    return None
