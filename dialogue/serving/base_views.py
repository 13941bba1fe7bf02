"""A dialogue on a base, as a page shows it."""

from contextlib import suppress
from pathlib import Path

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
from ...kb.revision.formulas import TRUE, Formula, conjuncts, nodes, thresholds
from ..bases import BaseDialogue
from ..store import Version, version_name
from .shown import (
    Argument,
    Choice,
    Hint,
    Mark,
    Postulate,
    Rewrite,
    Rules,
    ShownEdge,
    ShownNode,
    ShownRevision,
    ShownRule,
    Switch,
)
from .views import continuations

MAX_DRAWN = 12
MAX_COMPLETIONS = 30


class ServedBaseDialogue(BaseDialogue):
    """It can be looked into, and it opens no file that a sentence names."""

    is_remote = True

    def _table_path(self, typed: Path) -> Path:
        raise AdviseeError("I open no files from here.", "Name it in the base's file, or in: advisee chat")

    def present(self) -> Argument | None:
        return None if self.case is TRUE else argument(self.base, self.case)

    def answer(self) -> Argument | None:
        return self.answered and argument(*self.answered)

    def switches(self) -> list[Switch]:
        vocabulary = self.base.vocabulary
        return [_switch(each, self.case, Words(vocabulary), vocabulary.sensitive) for each in vocabulary.features]

    def revision(self) -> ShownRevision | None:
        try:
            revision = self.last_revision()
        except AdviseeError:
            return None
        was, now = (
            {rule.number or 0: Words(base.vocabulary).brief_rule(rule) for rule in base.rules}
            for base in (revision.before, revision.base)
        )
        return ShownRevision(
            [Rewrite(each, was.get(each), now.get(each)) for each in now | was if was.get(each) != now.get(each)],
            [
                Postulate(
                    title(name),
                    verdict.holds,
                    None if verdict.witness is None else witness_words(verdict.witness, revision.before, revision.base),
                    name in revision.postulates.promised,
                )
                for name, verdict in sorted(
                    revision.postulates.items(), key=lambda each: each[0] not in revision.postulates.promised
                )
            ],
            revision.postulates.setting,
        )


def rules(version: Version[Base]) -> Rules:
    base, words = version.content, Words(version.content.vocabulary)
    rank = {kind: place for place, kinds in enumerate(PRECEDENCE) for kind in kinds}
    shown = [
        ShownRule(rule.number or 0, words.brief_rule(rule), [*filter(None, [notes(rule, base.vocabulary)[2:-1]])])
        for rule in sorted(base.rules, key=lambda rule: rank[rule.kind])
    ]
    others = [declaration(BaseStatement("classes", None, base.vocabulary.classes))] * bool(base.vocabulary.classes)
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
    marks: dict[int, Mark] = {
        rule.number or 0: "open" if not judgement.applying else "fired" if rule.head & possible else "lost"
        for rule in written
    }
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
    return Argument(lines, list(drawn.values()), edges, marks)


def _switch(feature: Feature, case: Formula, words: Words, sensitive: frozenset[str]) -> Switch:
    cuts, note = case.hull.get(feature, feature.domain), "sensitive" * (feature.name in sensitive)
    value = feature.value(cuts[0]) if feature.count(cuts) == 1 else None
    if feature.numeric:
        shown = "" if value is None else write_float(float(value))
        return Switch(
            feature.name, note=note, prompt=f"The {words.lexicon.features.spelled[feature.name]} is", value=shown
        )
    choices = [Choice(each, sentence(words.formula(feature.is_(each))), each == value) for each in feature.values]
    return Switch(feature.name, choices, note)
