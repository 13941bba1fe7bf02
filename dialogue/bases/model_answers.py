"""Answers for which a base turns to its model: uncovered cases, counterfactuals and claims."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ...grammar.bases.answers import class_words, reasons
from ...grammar.bases.claim_sentences import claim_sentence
from ...grammar.bases.words import Words
from ...grammar.write.phrasing import counted, listed
from ...kb.errors import AdviseeError, NotUnderstood
from ...kb.revision.base import Base
from ...kb.revision.classifying import Classification, judge
from ...kb.revision.features import Point
from ...kb.revision.formulas import Formula
from ...kb.revision.model_link import ModelClaim
from ...kb.revision.rule_pairs import pair_against

if TYPE_CHECKING:
    from ...explain.extraction.extractor import Extractor

SECONDS = 10
_NAME_IT = 'To have the model itself asked, name it: The model is in "loans.skops".'


class Classed(NamedTuple):
    """What the rules say of a case, and what the model says where they are not enough."""

    base: Base
    case: Formula
    judgement: Classification
    label: str | None = None
    """The model's class under the feedback, if it was asked."""
    note: str = ""

    @property
    def decided(self) -> str | None:
        return self.label or self.judgement.decided

    @property
    def possible(self) -> list[str]:
        return [self.label] if self.label else self.judgement.possible

    @property
    def words(self) -> str:
        if self.label is None:
            return "\n".join(filter(None, [class_words(self.judgement, self.case, self.base), self.note]))
        return f"The class is {Words(self.base.vocabulary).head([self.label])}. {self.note}".strip()

    def reasons(self, against: str | None = None) -> list[str]:
        is_overruled = self.label is not None and self.label not in self.judgement.possible
        return [] if is_overruled else list(reasons(self.judgement, self.case, self.base, against))


class ModelAnswers:
    def __init__(self, base: Base, allow_pickle: bool) -> None:
        self._base, self._allow_pickle, self._words = base, allow_pickle, Words(base.vocabulary)

    def classed(self, case: Formula) -> Classed:
        """Exact rules, rows and feedback speak for the model. Sampled rules may be wrong, so it is asked."""
        base = self._base
        found = Classed(base, case, judgement := judge(base, case))
        rules = [rule for rule in judgement.applying or judgement.touching if judgement.decided in rule.head]
        is_sure = any(len(rule.head) == 1 and (rule.precision is None or rule.is_feedback) for rule in rules)
        if is_sure or base.link.path is None:
            return found
        if unstated := self._unstated(case):
            return found._replace(note="" if judgement.decided else f"To ask the model, I need {unstated}.")
        try:
            label = str(self._corrected().what_if(self._row(case), {}))
        except AdviseeError as error:
            return found._replace(note=f"I could not ask the model. {error}")
        if judgement.decided and label != judgement.decided:
            note = "The model says so, and the sampled rules are wrong here."
        else:
            note = (
                "The model confirms that." if judgement.decided else "No rule settles this case, so I asked the model."
            )
        return found._replace(label=label, note=" ".join([note, *self._caveats()]))

    def fresh_rule(self, found: Classed) -> list[str]:
        """The reason for a class that no written rule gives."""
        rules = found.judgement.applying or found.judgement.touching
        is_explained = found.decided == found.judgement.decided and any(each.number for each in rules)
        if is_explained or found.decided is None or self._base.link.path is None or self._unstated(found.case):
            return []
        try:
            explanation = self._extractor().rule(self._row(found.case), seconds=SECONDS / 2)
        except AdviseeError as error:
            return [f"I could not ask the model for its reason. {error}"]
        if found.decided not in explanation.rule.head:
            return [f"The model itself says {self._words.head(explanation.rule.head)}, which the base overrules."]
        return [
            "The model's reason, which is not in the base:",
            *(f"  {line}" for line in str(explanation).split("\n")),
        ]

    def counterfactual(self, case: Formula, wanted: str | None, kept: Sequence[str]) -> str:
        base = self._base
        extractor = self._corrected()
        if unstated := self._unstated(case):
            raise NotUnderstood("I need the whole case for that.", f'State {unstated}, or say "Take row 2."')
        marks = dict.fromkeys(sorted(base.vocabulary.sensitive), True) | dict(base.link.fixed)
        fixed = list(dict.fromkeys([*kept, *(name for name, is_fixed in marks.items() if is_fixed)]))
        found = extractor.counterfactual(self._row(case), wanted, fixed, seconds=SECONDS)
        lines = [str(found)]
        if found.changes and fixed and "without changing" not in lines[0]:
            lines.append(f"I left {listed([f'the {name}' for name in fixed])} unchanged.")
        return "\n".join([*lines, *self._caveats()])

    def check(self, claim: ModelClaim, seconds: float = SECONDS) -> tuple[bool | None, str]:
        """Whether the claim holds, of the model under its feedback. Without a model, only the rules are checked."""
        if self._base.link.path is None:
            return self._check_rules(claim, _NAME_IT)
        try:
            extractor = self._corrected()
        except AdviseeError as error:
            return self._check_rules(claim, f"I could not ask the model. {error}")
        found = extractor.check(claim, seconds=seconds)
        return found.holds, "\n".join([str(found), *self._caveats()])

    def _check_rules(self, claim: ModelClaim, remark: str) -> tuple[bool | None, str]:
        pair, is_proved = pair_against(self._base, claim)
        if pair is None:
            found = "No two cases that the rules decide go" if is_proved else "I found no two cases that go"
            return None, f'{found} against "{claim_sentence(claim)}" The rules may not cover every case. {remark}'
        feature, words = self._base.vocabulary[claim.feature], self._words
        one, other = (words.point({feature: each[feature]}) for each in (pair.first, pair.second))
        rest: Point = {each: value for each, value in pair.first.items() if each is not feature}
        first, second = words.head([pair.classes[0]]), words.head(pair.classes[1])
        where = f"\nIn both cases {words.point(rest)}." if rest else ""
        return False, f"The rules go against that: the class is {first} if {one}, but {second} if {other}.{where}"

    def _extractor(self) -> "Extractor":
        from ...explain.extraction.named_model import extractor_for

        return extractor_for(self._base, allow_pickle=self._allow_pickle)

    def _corrected(self) -> "Extractor":
        return self._extractor().corrected(self._base) if self._base.feedback else self._extractor()

    def _caveats(self) -> list[str]:
        from ...explain.extraction.named_model import changed_labels

        changed = changed_labels(self._extractor(), self._base.table) if self._base.table else 0
        stale = f"The model no longer gives the base's label in {counted(changed, 'row')}, so extract the base again."
        return [stale] if changed else []

    def _unstated(self, case: Formula) -> str:
        features = self._base.vocabulary.features
        names = [f"the {each.name}" for each in features if each.count(case.hull.get(each, each.domain)) != 1]
        return listed(names, most=6)

    def _row(self, case: Formula) -> dict[str, Any]:
        return {each.name: each.value(case.hull.get(each, each.domain)[0]) for each in self._base.vocabulary.features}
