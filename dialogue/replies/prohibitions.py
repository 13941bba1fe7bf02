"""Prohibitions that may not do what they were written for, judged from the wording of the rules."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from ...grammar.files.content_words import is_near_twin, words_of
from ...grammar.files.document import Document
from ...grammar.meaning.chains import LOCKED_RANK, overrides
from ...grammar.write.phrasing import sentence
from ...grammar.write.speaker import Speaker
from ...kb.engine.rivalry import conflicting_pairs
from ...kb.logic.predicates import MUST, SHOULD, in_mode, mode_of
from ...kb.logic.rules import Literal, Rule
from ...kb.policy import Policy

UNOPPOSED, NEAR_TWIN = "idle prohibition", "near twin"
_MOST_OVERRIDERS = 20
"""Tried against each prohibition, so that the work does not grow as the square of the rules."""


class Misfit(NamedTuple):
    kind: str
    rule: str
    text: str


class Prohibitions:
    def __init__(self, document: Document, policy: Policy) -> None:
        self._document, self._policy = document, policy
        advice = [rule for rule in policy.rules if rule.name and mode_of(rule.head)] if document.pieces else []
        forbidding = (rule for rule in advice if not rule.head.positive and mode_of(rule.head) != MUST)
        self._rules = [rule for rule in forbidding if (rule.rank or 0) > 0]  # A default is there to be overridden.
        self._actions = {rule.head: rule.name for rule in advice if rule.head.positive}
        self._rivals: dict[Literal, list[Rule]] = defaultdict(list)
        heads = dict.fromkeys(rule.head for rule in self._rules)
        for rule, other in conflicting_pairs(policy, [Rule("", (), head) for head in heads]):
            self._rivals[rule.head].append(other)

    def overriders(self) -> dict[str, set[str]]:
        """For each prohibition, the rules that beat it for no other reason than that they come later."""
        found = defaultdict(set)
        for rule in self._rules:
            later = (each for each in self._rivals[rule.head] if self._is_by_position(rule, each))
            for other in islice(later, _MOST_OVERRIDERS):
                found[rule.name].add(other.name)
        return found

    def misfits(self) -> Iterator[Misfit]:
        """Each prohibition that misses an action of nearly the same words, or that opposes nothing."""
        speaker, by_name, by_word = Speaker(self._document.usage), defaultdict(list), defaultdict(list)
        for rule in self._rules:
            by_name[rule.name].append(rule.head)
        for action in self._actions if by_name else ():
            for word in words_of(action):
                by_word[word].append(action)

        @cache
        def twin_of(head: Literal) -> Literal | None:
            met = {rule.head for rule in self._rivals[head]}
            alike = (each for word in sorted(words_of(head)) for each in by_word[word] if each not in met)
            return next((each for each in alike if is_near_twin(head, each)), None)

        for name, heads in by_name.items():
            cited = f'Rule {name} ("{self._policy.wording.quote(name).splitlines()[0].rstrip(".:")}")'
            if twin := twin_of(heads[0]):
                ours, theirs = (speaker.clause(in_mode(each, SHOULD), command=True) for each in (heads[0], twin))
                remedy = f'If they are one action, add: "{sentence(ours, "")}" means "{theirs}".'
                yield Misfit(
                    NEAR_TWIN,
                    name,
                    f'{cited} does not stop rule {self._actions[twin]}, which says "{theirs}". {remedy}',
                )
            elif not any(self._rivals[each] for each in heads):
                yield Misfit(UNOPPOSED, name, f"{cited} opposes no rule: none says to do that.")

    def _is_by_position(self, rule: Rule, other: Rule) -> bool:
        if rule.name == other.name or not (rule.rank or 0) < (other.rank or 0) < LOCKED_RANK // 2:
            return False
        later, earlier = (self._document.pieces[int(each.name)].advice.cases for each in (other, rule))
        is_meant = any(overrides(one, case) for one in later for case in earlier)
        return not is_meant and not self._policy.priorities.is_stated(other.name, rule.name)
