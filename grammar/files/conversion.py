"""A symbolic policy as an English policy file."""

from collections.abc import Iterator

from ...kb.engine.rivalry import conflicting_pairs
from ...kb.errors import AdviseeError
from ...kb.logic.rules import Rule
from ...kb.policy import Policy
from ..meaning.meanings import advice_of
from .document import HEADER
from .english_wording import EnglishWording
from .statements import canonical


def write_english(policy: Policy) -> str:
    """Later advice wins, so rules are written weakest first, with a sentence for each priority against that order."""
    if isinstance(policy.wording, EnglishWording):
        return policy.wording.text
    branches: dict[str, list[Rule]] = {}
    for rule in sorted(policy.rules, key=lambda rule: rule.rank or 0):
        if function := next((guard.name for guard in rule.guards if guard.function), None):
            raise AdviseeError(
                f"English cannot hold the Python function ?{function} of rule {rule.name}.", "Bind it to a condition."
            )
        branches.setdefault(rule.name, []).append(rule._replace(name="", rank=None))
    numbers = {name: number for number, name in enumerate(branches, 1)}
    lines = [
        HEADER,
        *(f"{numbers[name]}. {canonical(advice_of(rules))}  # {name}" for name, rules in branches.items()),
    ]
    lines += [f"`{left}` conflicts with `{right}`." for left, right in policy.conflicts]
    return "\n".join([*lines, *dict.fromkeys(_rankings(policy, numbers)), ""])


def _rankings(policy: Policy, numbers: dict[str, int]) -> Iterator[str]:
    ranks = {rule.name: rule.rank for rule in policy.rules}
    if not policy.priorities.stated and len({*ranks.values()} - {None}) == len(ranks):
        return
    for earlier, later in conflicting_pairs(policy):
        if numbers[earlier.name] < numbers[later.name] and not policy.priorities.prefers(later, earlier):
            if not policy.priorities.prefers(earlier, later):
                raise AdviseeError(
                    f"English cannot leave a conflict unranked, as that between {earlier.name} and {later.name} is.",
                    "Give one of them priority.",
                )
            yield f"Rule {numbers[earlier.name]} beats rule {numbers[later.name]}."
