"""What a row's answers lack: the missing values that they wait for or went without, and sums that have no result."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..engine.debate import Debate
from ..engine.missing import Missing
from ..engine.theory import Theory
from ..engine.wording import ResultColumn
from ..logic.rules import Term


class Gaps(NamedTuple):
    missing: tuple[str, ...] = ()
    """The values for want of which some answer is unknown."""
    assumed: tuple[str, ...] = ()
    """The missing values that could change an answer which was given."""
    faults: tuple[str, ...] = ()
    """Each rule that could not be worked out, and why."""


def gaps_in(
    debate: Debate,
    policy: Theory,
    outcomes: Sequence[tuple[ResultColumn, bool]],
    name: Callable[[Term], str],
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """What is missing and what is assumed, given each outcome and whether it has an answer."""
    missing, awaited = Missing(policy, debate), []
    for outcome in (each for each, is_answered in outcomes if not is_answered):
        is_value = outcome.quantity is not None
        awaited += missing.of_quantity(outcome.quantity) if is_value else missing.awaited(outcome.yes + outcome.no)  # pyright: ignore[reportArgumentType]
    awaited = [each for each in awaited if all(each != outcome.quantity for outcome, _ in outcomes)]
    concluded = [literal for literal, rule in debate.reached.items() if rule and rule.name]
    assumed = (each for _, inputs in missing.assumed(concluded) for each in inputs)
    return tuple(sorted(set(map(name, awaited)))), tuple(sorted(set(map(name, assumed))))
