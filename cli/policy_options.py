"""The flags that commands on policies share."""

from typing import Annotated

import typer

from ..kb.errors import NotUnderstood

Bind = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=CONDITION", help='The meaning of a Prudens ?predicate, such as "checkFar=above 10".'),
]
Individuals = Annotated[
    int, typer.Option(min=0, max=6, help="How many unnamed individuals to try, where rules have variables.")
]
AnyFacts = Annotated[bool, typer.Option("--any-facts", help="Also try situations that state what the rules conclude.")]


def bindings(given: list[str] | None) -> dict[str, str]:
    pairs = [each.partition("=") for each in given or ()]
    for name, _, condition in pairs:
        if not condition:
            raise NotUnderstood(f'--bind "{name}" gives no condition.', 'Write it like --bind "checkFar=above 10".')
    return {name.strip(): condition for name, _, condition in pairs}
