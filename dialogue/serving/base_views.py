"""A dialogue on a base, as a page shows it."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...grammar.bases.answers import class_words, reasons
from ...grammar.bases.base_writer import declaration, notes
from ...grammar.bases.declarations import BaseStatement
from ...grammar.bases.rule_reader import concludes, parse_feedback, parse_formula
from ...grammar.bases.verdict_words import title
from ...grammar.bases.witnesses import witness_words
from ...grammar.bases.words import Words
from ...grammar.declared_amounts import write_float
from ...grammar.write.phrasing import sentence
from ...kb.errors import AdviseeError
from ...kb.revision.base import Base
from ...kb.revision.class_rules import ClassRule
from ...kb.revision.classifying import PRECEDENCE, judge
from ...kb.revision.features import Feature
from ...kb.revision.formulas import TRUE, Formula, all_of, conjuncts, features_in, nodes, thresholds
from ..bases import BaseDialogue
from ..bases.base_review import case_sentences
from ..bases.model_answers import Classed
from ..journal import Decision
from ..store import Version, version_name
from .shown import (
    ArguedRule,
    Argument,
    FormField,
    Hint,
    Mark,
    Postulate,
    Rewrite,
    Rules,
    ShownEdge,
    ShownNode,
    ShownRevision,
    ShownRow,
    ShownRule,
)
from .views import continuations

MAX_DRAWN = 12
MAX_COMPLETIONS = 30


class ServedBaseDialogue(BaseDialogue):
    """It can be looked into, and it opens no file that a sentence names."""

    is_remote = True
    _described_in: Base | None = None
    _last_classed: Classed | None = None

    def _table_path(self, typed: Path) -> Path:
        raise AdviseeError("I open no files from here.", "Name it in the base's file, or in: advisee chat")

    def help(self) -> str:
        return re.sub(r' \| The (?:data|model) is in "[^"]*"\.', "", super().help())

    def catch_up(self) -> None:
        """Carry the case over to features that anyone has declared anew, as far as they still allow it."""
        base, earlier = self.base, self._described_in
        self._described_in, features, parts = base, set(base.vocabulary.features), []
        if features.issuperset(features_in(self.case)):
            return
        for part in conjuncts(self.case) if earlier else ():
            with suppress(AdviseeError, KeyError):
                parts.append(parse_formula(Words((earlier or base).vocabulary).formula(part), base))
        self._memory.case = all_of(parts)

    def present(self) -> Argument | None:
        return None if self.case is TRUE else _classed_argument(self._model.classed(self.case))

    def answer(self) -> Argument | None:
        return self.answered and self._last_classed and _classed_argument(self._last_classed)

    def by_model(self, decision: Decision) -> Argument | None:
        """The argument of a past decision, if it was the model that gave the class."""
        return _classed_argument(super()._decided(decision)) if "model" in json.loads(decision.situation) else None

    def _decided(self, decision: Decision) -> Classed:
        self._last_classed = super()._decided(decision)
        return self._last_classed

    def _judged(self, case: Formula) -> Classed:
        self._last_classed = super()._judged(case)
        return self._last_classed

    def form_fields(self) -> list[FormField]:
        vocabulary = self.base.vocabulary
        return [_field(each, self.case, vocabulary.sensitive) for each in vocabulary.features]

    def setting(self, name: str, value: str) -> str:
        """What to say to give the feature a value, or with none to leave it open."""
        base, words = self.base, Words(self.base.vocabulary)
        feature = base.vocabulary[name]
        if not value:
            kept = all_of(part for part in conjuncts(self.case) if feature not in features_in(part))
            return " ".join(["New case.", *case_sentences(base, kept)])
        said = f"the {words.lexicon.features.spelled[feature.name]} is {value}"
        return sentence(words.formula(parse_formula(said, base) if feature.numeric else feature.is_(value)))

    def revision(self) -> ShownRevision | None:
        try:
            revision = self.last_revision()
        except AdviseeError:
            return None
        was, now = _rule_texts(revision.before), _rule_texts(revision.base)
        postulates = [
            Postulate(
                title(name),
                verdict.holds,
                None if verdict.witness is None else witness_words(verdict.witness, revision.before, revision.base),
                name in revision.postulates.promised,
            )
            for name, verdict in revision.postulates.items()
        ]
        return ShownRevision(
            [Rewrite(each, was.get(each), now.get(each)) for each in now | was if was.get(each) != now.get(each)],
            sorted(postulates, key=lambda each: not each.promised),
            revision.postulates.setting,
            now == _rule_texts(self.base),
        )


def _rule_texts(base: Base) -> dict[int, str]:
    words = Words(base.vocabulary)
    return {rule.number or 0: words.brief_rule(rule) for rule in base.rules}


def rules(version: Version[Base]) -> Rules:
    base, words = version.content, Words(version.content.vocabulary)
    rank = {kind: place for place, kinds in enumerate(PRECEDENCE) for kind in kinds}
    shown = [
        ShownRule(
            rule.number or 0,
            words.brief_rule(rule),
            [*filter(None, [notes(rule, base.vocabulary)[2:-1]])],
            rule.protected,
        )
        for rule in sorted(base.rules, key=lambda rule: rank[rule.kind])
    ]
    others = [declaration(BaseStatement("classes", None, base.vocabulary.classes))] if base.vocabulary.classes else []
    return Rules(version_name(version.text), shown, others)


def hint(base: Base, typed: str) -> Hint:
    spelled = Words(base.vocabulary).lexicon
    phrases = [
        f"the {spelled.features.spelled.get(feature.name, feature.name)} is {value}"
        for feature, values in spelled.values.items()
        for value in values.spelled.values() or [""]
    ]
    return Hint(_reading(base, typed), continuations(phrases, typed)[:MAX_COMPLETIONS])


def _reading(base: Base, typed: str) -> str:
    with suppress(AdviseeError):
        words = Words(base.vocabulary)
        if concludes(typed, base):
            rule = parse_feedback(typed, base)
            return "" if rule.body is TRUE else f"Feedback: {words.brief_rule(rule)}"
        return f"Case: {sentence(words.brief(parse_formula(typed, base)))}"
    return ""


def in_words(base: Base, case: Formula) -> tuple[list[str], list[str]]:
    """The facts of the case, and its class."""
    return list(map(Words(base.vocabulary).formula, conjuncts(case))), [class_words(judge(base, case), case, base)]


def argument(base: Base, case: Formula) -> Argument:
    """The rules that cover the case, each resting on the facts that it mentions."""
    judgement, words = judge(base, case), Words(base.vocabulary)
    possible = set(judgement.possible)
    written = [rule for rule in judgement.applying or judgement.touching if rule.number]
    marks: dict[int, Mark] = {}
    for rule in written:
        if not judgement.applying:
            marks[rule.number or 0] = "open"
        else:
            marks[rule.number or 0] = "fired" if rule.head & possible else "lost"
    drawn: dict[object, ShownNode] = {}
    edges = []

    def node(key: object, label: str, kind: str, status: str, rule: str = "") -> str:
        return drawn.setdefault(key, ShownNode(f"n{len(drawn)}", label, kind, status, rule)).id

    shown: list[ClassRule] = written[:MAX_DRAWN]
    for rule in shown:
        status = {"fired": "in", "lost": "out", "open": "open"}[marks[rule.number or 0]]
        own = node(rule, f"rule {rule.number}", "rule", status, str(rule.number))
        head = node(rule.head, f"the class is {words.head(rule.head)}", "conclusion", status)
        mentioned = thresholds(nodes([rule.body]))
        premises = [part for part in conjuncts(case) if mentioned.keys() & thresholds(nodes([part]))]
        edges += [ShownEdge(own, head, "support")]
        edges += (ShownEdge(node(part, words.brief(part), "fact", "in"), own, "support") for part in premises)
    edges += (
        ShownEdge(drawn[rule].id, drawn[other].id, "attack")
        for rule in shown
        for other in shown
        if marks[rule.number or 0] == "fired" and rule.head.isdisjoint(other.head)
    )
    lines = [class_words(judgement, case, base), *reasons(judgement, case, base)]
    goals = [each.id for each in drawn.values() if each.kind == "conclusion"]
    fates = {
        "fired": "It covers this case.",
        "lost": "It covers this case, but stronger rules leave none of its classes.",
        "open": "It may cover this case: that depends on features that have no value yet.",
    }
    rules = [ArguedRule(rule.number or 0, words.brief_rule(rule), [fates[marks[rule.number or 0]]]) for rule in written]
    return Argument(lines, list(drawn.values()), edges, marks, goals, rules)


def _classed_argument(found: Classed) -> Argument:
    """Where the model gave the class, the words are its answer, and rules that say otherwise are not drawn."""
    lines = [*found.words.split("\n"), *found.reasons()]
    is_overruled = found.label is not None and found.label not in found.judgement.possible
    return Argument(lines) if is_overruled else replace(argument(found.base, found.case), lines=lines)


def table_row(version: Version[Base], table: Any, number: int) -> ShownRow:
    from ...grammar.bases.decided_rows import row_case, why_row

    base = version.content
    if (case := row_case(base, table, number)[0]) is None:
        return ShownRow(Argument(why_row(base, table, number), version=version_name(version.text)), None)
    return ShownRow(replace(argument(base, case), version=version_name(version.text)), case_sentences(base, case))


def _field(feature: Feature, case: Formula, sensitive: frozenset[str]) -> FormField:
    cuts, note = case.hull.get(feature, feature.domain), "sensitive" if feature.name in sensitive else ""
    value = feature.value(cuts[0]) if feature.count(cuts) == 1 else None
    shown = "" if value is None else write_float(float(value)) if feature.numeric else str(value)
    is_stated = feature in features_in(case)
    note = note or ("partly known" if is_stated and value is None else "")
    options = [] if feature.numeric else list(feature.values)
    return FormField(feature.name, "number" if feature.numeric else "choice", shown, is_stated, options, note=note)
