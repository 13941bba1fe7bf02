"""Prohibitions that may not do what they were written for, judged from the wording of the rules."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...grammar.files.content_words import is_near_twin
from ...grammar.files.document import Document
from ...grammar.meaning.chains import LOCKED_RANK, overrides
from ...grammar.write.phrasing import sentence
from ...grammar.write.speaker import Speaker
from ...kb.engine.rivalry import conflicting_pairs
from ...kb.logic.predicates import MUST, SHOULD, in_mode, mode_of
from ...kb.logic.rules import Rule

UNOPPOSED, NEAR_TWIN = "idle prohibition", "near twin"


class Misfit(NamedTuple):
    kind: str
    rule: str
    text: str


class Prohibitions:
    def __init__(self, document: Document) -> None:
        self._document, self._rules = document, defaultdict[str, list[Rule]](list)
        for rule in document.policy.rules:
            # A default is there to be overridden.
            if rule.name and not rule.head.positive and mode_of(rule.head) not in ("", MUST) and (rule.rank or 0) > 0:
                self._rules[rule.name].append(rule)
        self._rivals: dict[str, dict[str, tuple[Rule, Rule]]] = defaultdict(dict)
        for rule, other in conflicting_pairs(document.policy, [rule for own in self._rules.values() for rule in own]):
            self._rivals[rule.name][other.name] = rule, other

    def overriders(self) -> dict[str, list[str]]:
        """For each prohibition, the rules that beat it for no other reason than that they come later."""
        found = {
            name: [each for each, pair in rivals.items() if self._is_by_position(*pair)]
            for name, rivals in self._rivals.items()
        }
        return {name: others for name, others in found.items() if others}

    def misfits(self) -> Iterator[Misfit]:
        document, speaker = self._document, Speaker(self._document.usage)
        actions = {
            rule.head: rule.name
            for rule in document.policy.rules
            if rule.name and rule.head.positive and mode_of(rule.head)
        }
        for name, (rule, *_) in self._rules.items():
            cited = f'Rule {name} ("{document.wording.quote(name).partition(chr(10))[0].rstrip(".:")}")'
            apart = (each for each, other in actions.items() if other != name and other not in self._rivals[name])
            if twin := next((each for each in apart if is_near_twin(rule.head, each)), None):
                ours, theirs = (speaker.clause(in_mode(each, SHOULD), command=True) for each in (rule.head, twin))
                remedy = f'If they are one action, add: "{sentence(ours, "")}" means "{theirs}".'
                yield Misfit(
                    NEAR_TWIN, name, f'{cited} does not stop rule {actions[twin]}, which says "{theirs}". {remedy}'
                )
            elif not self._rivals[name] and -rule.head not in actions:
                yield Misfit(UNOPPOSED, name, f"{cited} opposes no rule: none says to do that.")

    def _is_by_position(self, rule: Rule, other: Rule) -> bool:
        document = self._document
        cases = [document.pieces[int(each.name)].advice.cases for each in (other, rule)]
        return (
            (rule.rank or 0) < (other.rank or 0) < LOCKED_RANK // 2
            and not document.policy.priorities.is_stated(other.name, rule.name)
            and not any(overrides(later, earlier) for later in cases[0] for earlier in cases[1])
        )
