"""What a revision kept, narrowed, dropped or refused, and why: as English and as JSON."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from ...kb.revision.base import Base
from ...kb.revision.class_rules import ClassRule
from ...kb.revision.comparing import ClassChange
from ...kb.revision.display import english, english_records
from ...kb.revision.formulas import any_of
from ...kb.revision.measures import Share, Split
from ...kb.revision.outcome import Portion, Revision, RuleChange
from ...kb.revision.points import places
from ...kb.revision.sat import satisfiable
from ...kb.revision.simplify import simplify
from ...kb.revision.verdicts import Report
from ...kb.revision.weights import Scales
from ..write.phrasing import by_name, counted, listed, percent, sentence
from .verdict_words import report_text, title
from .words import Words

LISTED = 5
"""How many rules or rows a report names before it counts the rest."""
ROOM = 24
"""How many conditions a list of rules may spell out."""

_SETTINGS = {"s1": "S1, credulous", "s2": "S2, balanced", "s3": "S3, sceptical"}


def rule_line(rule: ClassRule, words: Words) -> str:
    return f"  Rule {rule.number}: {words.brief_rule(rule)}"


def row_names(base: Base, rows: int) -> str:
    """Such as "row 7", or "12 rows (2, 3, 5, 8 and 8 more)"."""
    assert base.table
    numbers = list(map(str, base.table.numbers[places(rows)].tolist()))
    if len(numbers) <= LISTED:
        return by_name("row", numbers)
    return f"{len(numbers):,} rows ({listed(numbers, most=LISTED)})"


def rule_names(rules: Iterable[ClassRule]) -> str:
    return by_name("rule", [str(rule.number) for rule in rules], most=LISTED)


def drift_words(base: Base) -> str:
    if base.drift is None:
        return "There is no table of the model's labels to measure drift against."
    text = f"Drift from the model: {percent(base.drift)} of its rows."
    if base.drift > base.options.retrain_at:
        text += f" That is past the threshold of {base.options.retrain_at * 100:g}%: retrain the model."
    return text


@english.register
def revision_text(revision: Revision) -> str:
    return "\n".join(_Report(revision).lines())


@english_records.register
def _changed_rules(revision: Revision) -> list[dict[str, object]]:
    words = Words(revision.before.vocabulary)
    changes = [("taken", part.rule) for part in revision.parts if part.rule]
    changes += (("narrowed", each.new) for each in revision.narrowed if each.new)
    changes += (("dropped", each.old) for each in revision.dropped)
    return [{"number": rule.number, "change": change, "rule": words.brief_rule(rule)} for change, rule in changes]


@english.register
def _base_words(base: Base) -> str:
    rows = f" and {counted(base.table.size, 'row')}" if base.table else ""
    lines = [f"A base of {counted(len(base.rules), 'rule')}{rows}, with {len(base.feedback):,} from feedback."]
    shown = first_few(sorted(base.rules, key=lambda rule: not rule.is_feedback))
    lines += (rule_line(rule, Words(base.vocabulary)) for rule in shown)
    if more := len(base.rules) - len(shown):
        lines.append(f"  … and {more:,} more.")
    return "\n".join(lines)


@english_records.register
def _base_rules(base: Base) -> list[dict[str, object]]:
    words = Words(base.vocabulary)
    return [{"number": rule.number, "kind": rule.kind, "rule": words.brief_rule(rule)} for rule in base.rules]


@english.register
def _verdict_words(report: Report) -> str:
    """A witness needs the bases to be put into words, so it is left out."""
    return report_text(report, lambda witness: "") if report else "No postulate was checked."


@english_records.register
def _verdicts(report: Report) -> list[dict[str, object]]:
    return [
        {"postulate": title(name), "holds": verdict.holds, "promised": name in report.promised}
        for name, verdict in report.items()
    ]


def revision_json(revision: Revision) -> dict[str, object]:
    report, words = _Report(revision), Words(revision.before.vocabulary)

    def feedback(part: Portion, share: Share) -> dict[str, object]:
        return {
            "rule": words.brief_rule(part.feedback),
            "taken": "none" if part.rule is None else "part" if part.holders else "all",
            "as": part.rule and {"number": part.rule.number, "rule": words.brief_rule(part.rule)},
            "backers": list(part.feedback.backers),
            "gave_way_to": list(dict.fromkeys(rule.number or "data" for rule in part.holders)),
            "share": share.cases,
            "share_is_exact": share.exact,
            "rows_taken": share.rows,
            "rows_covered": share.covered_rows,
        }

    def change(each: RuleChange) -> dict[str, object]:
        now = each.new and words.brief_rule(each.new)
        return {"number": each.old.number, "was": words.brief_rule(each.old), "now": now, "for": _cause(each)}

    table = revision.before.table
    return {
        "setting": revision.setting,
        "changed": revision.base is not revision.before,
        "feedback": list(map(feedback, revision.parts, revision.shares)),
        "narrowed": list(map(change, revision.narrowed)),
        "dropped": list(map(change, revision.dropped)),
        "kept": revision.kept,
        "withdrawn_rows": table.numbers[places(revision.withdrawn_rows)].tolist() if table else [],
        "drift": revision.drift,
        "retrain": revision.retrain,
        "warnings": list(report.warnings()),
        "text": "\n".join(report.lines()),
    }


def _cause(change: RuleChange) -> str:
    if change.cause.kind == "rows":
        return "the data"
    if change.cause is change.old:
        return "itself"
    return f"rule {change.cause.number}" if change.cause.number else "the feedback"


class _Report:
    def __init__(self, revision: Revision) -> None:
        self.revision, self.before = revision, revision.before
        self.words = Words(self.before.vocabulary)

    def lines(self) -> Iterator[str]:
        revision = self.revision
        for at, (part, share) in enumerate(zip(revision.parts, revision.shares, strict=True), 1):
            yield from self._part(part, share, "the feedback" if len(revision.parts) == 1 else f"feedback {at}")
        yield from self._changes()
        if revision.base is self.before:
            yield "Nothing changed." if revision.parts else "Nothing needs dropping."
            return
        if not revision.changes and not any(part.rule for part in revision.parts):
            return
        if revision.kept:
            others = "other " if revision.narrowed or revision.dropped or not revision.parts else ""
            yield f"I kept {counted(revision.kept, f'{others}rule')} unchanged."
        yield from self.warnings()
        if revision.drift is not None:
            yield drift_words(revision.base)

    def _part(self, part: Portion, share: Share, name: str) -> Iterator[str]:
        revision = self.revision
        setting = f"({_SETTINGS.get(revision.setting, revision.setting)})"
        if part.rule is None and not part.holders:
            reason = "feedback is taken whole or not at all" if revision.barred else "it covers no possible case"
            yield f"I did not take {name}: {reason}."
            return
        if part.rule is None:
            yield f"I refused {name} {setting}."
        elif part.known:
            what = f"The part of {name} that fits" if part.holders else sentence(name, "")
            backed = f", backed by {listed(part.rule.backers, most=LISTED)}" if part.rule.backers else ""
            yield f"{what} is already rule {part.rule.number}{backed} {setting}."
        elif part.holders:
            yield f"I took part of {name} {setting}: {self._share(share)}."
        else:
            rows = f" It covers {counted(share.covered_rows, 'row')}." if self.before.table is not None else ""
            yield f"I took all of {name} {setting}.{rows}"
        if part.rule:
            yield rule_line(part.rule, self.words)
            if part.feedback.protected:
                yield f'It is firm, so no later feedback changes it until you say "Unprotect rule {part.rule.number}."'
        yield from self._reasons(part)

    def _share(self, share: Share) -> str:
        cases = "some" if share.cases is None else percent(share.cases)
        if not share.exact and share.cases is not None:
            cases = "nearly all" if share.cases > 0.99 else "very few" if share.cases < 0.01 else f"about {cases}"
        rows = f", and {share.rows:,} of its {counted(share.covered_rows, 'row')} in the table"
        return f"{cases} of the cases that it covers{rows if share.covered_rows else ''}"

    def _reasons(self, part: Portion) -> Iterator[str]:
        setting, scales, feedback = self.revision.setting, Scales(self.before), part.feedback
        if setting == "credibility-limited" and part.holders and not any(rule.protected for rule in part.holders):
            agreeing, against = scales.data_under(feedback)
            yield f"It is not credible: it contradicts {against:,} of {counted(agreeing + against, 'data rule')}."
            return
        if setting == "screened" and part.holders and not any(map(feedback.conflicts_with, part.holders)):
            yield "The data and the protected rules conflict with each other. Consolidate the base first."
            return
        if rows := self._rows_against(feedback, part.holders):
            yield f"The data says otherwise in {row_names(self.before, rows)}, and stays."
        written = [rule for rule in part.holders if rule.number]
        groups = {
            "protected": [rule for rule in written if rule.protected],
            "data": [rule for rule in written if rule.is_data and not rule.protected],
            "other": [rule for rule in written if not rule.is_data and not rule.protected],
        }
        weighed = setting in ("s2", "semi-revision")
        for kind, rules in groups.items():
            if not rules:
                continue
            says, is_, weighs = ("says", "is", "weighs") if len(rules) == 1 else ("say", "are", "weigh")
            why = f"{is_} {kind}" if kind != "other" else f"{weighs} at least as much" if weighed else "came first"
            why = f"{is_} protected" if kind == "other" and setting not in ("s2", "s3", "semi-revision") else why
            yield sentence(f"{rule_names(rules)} {says} otherwise and {why}", ":")
            for rule in first_few(rules):
                yield rule_line(rule, self.words) + (
                    f" ({self._weight(rule, scales)})" if weighed and kind == "other" else ""
                )
        if self.revision.barred and groups["protected"] == written and not rows:
            rest = simplify(feedback.body & ~any_of(rule.body for rule in written))
            if satisfiable(rest) and rest.size <= ROOM:
                yield f"This part would fit: {self.words.rule(replace(feedback, body=rest))}"
        if weighed and groups["other"]:
            waits = " It waits for more users to back it." if part.waiting else ""
            yield f"The feedback has {self._weight(feedback, scales)}.{waits}"

    def _rows_against(self, feedback: ClassRule, rules: Sequence[ClassRule]) -> int:
        table, rows = self.before.table, 0
        for rule in rules:
            if table and rule.kind == "rows":
                rows |= self.before.rows_of(rule) & table.cover(feedback.body)
        return rows

    def _weight(self, rule: ClassRule, scales: Scales) -> str:
        backers = [*(["the model"] if rule.kind != "feedback" else []), *rule.backers] or ["one user"]
        rows = counted(scales.data_under(rule)[0], "agreeing row")
        return f"weight {scales.weight(rule):,}: {rows}, backed by {listed(backers, most=LISTED)}"

    def _changes(self) -> Iterator[str]:
        revision = self.revision
        if narrowed := revision.narrowed:
            lighter = ", which weighs more" if revision.setting == "s2" else ""
            yield f"I narrowed {rule_names(each.old for each in narrowed)} to make room for the feedback{lighter}:"
            yield from (rule_line(rule, self.words) for rule in first_few([each.new for each in narrowed if each.new]))
        if dropped := revision.dropped:
            causes = listed(list(dict.fromkeys(map(_cause, dropped))), "or", most=LISTED)
            throughout = " throughout" if revision.setting in _SETTINGS else ""
            yield f"I dropped {rule_names(each.old for each in dropped)}, in conflict with {causes}{throughout}:"
            yield from (rule_line(rule, self.words) for rule in first_few([each.old for each in dropped]))
        if rows := revision.withdrawn_rows:
            changes = [each for each in revision.changes if each.old.kind == "rows"]
            labels = self.words.head({name for each in changes for name in each.old.head})
            causes = listed(list(dict.fromkeys(map(_cause, changes))), most=LISTED).replace("the data", "other rows")
            yield f"I set aside the label {labels} of {row_names(self.before, rows)}, in conflict with {causes}."
        tolerated = [rule for rule in revision.tolerated if rule.number]
        rows = 0
        for part in revision.parts:
            rows |= self._rows_against(part.feedback, revision.tolerated)
        names = [*([rule_names(tolerated)] if tolerated else []), *([row_names(self.before, rows)] if rows else [])]
        if names and any(part.rule for part in revision.parts):
            yield f"I let its conflict with {listed(names)} stand."

    def warnings(self) -> Iterator[str]:
        for feature in self.revision.sensitive:
            yield (
                f"Warning: the feedback turns on the {feature.name}, which is sensitive. "
                "It applies to one case and not to another that differs only there."
            )
        yield from map(self._split, self.revision.splits)
        if classless := self.revision.classless:
            point, rules = classless
            where = f"where {self.words.point(point)}" if point else "in any case"
            names = rule_names(sorted(rules, key=lambda rule: rule.number or 0))
            yield f"Warning: {names} together leave no class {where}."

    def _split(self, split: Split) -> str:
        taken, refused = self.words.brief(split.taken), self.words.brief(split.refused)
        opening = f"Warning: the part that I took splits along the {split.feature.name}, which is sensitive."
        if split.rates is None:
            return (
                f"{opening} Of two cases that are otherwise alike, it can hold where {taken} but not where {refused}."
            )
        if split.rates[0] == 1:
            return f"{opening} Every row that it leaves out is one where {refused}."
        best, worst = map(percent, split.rates)
        return f"{opening} It holds for {best} of its rows where {taken}, but for {worst} where {refused}."


def first_few(rules: list[ClassRule]) -> list[ClassRule]:
    """As many of the rules as a reply has room to spell out, and at least one."""
    sizes = accumulate(rule.body.size for rule in rules[: LISTED - 1 if len(rules) > LISTED else LISTED])
    return rules[: max(1, sum(size <= ROOM for size in sizes))]


def change_words(change: ClassChange, old: Base) -> str:
    words = Words(old.vocabulary)
    was, now = ("open" if name is None else words.head([name]) for name in (change.old, change.new))
    rows = f" in {row_names(old, change.rows)} of the table" if change.rows else ""
    if old.table and not change.rows:
        rows = ", though in no row of the table"
    return f"The class goes from {was} to {now}{rows}.\n  For example, where {words.point(change.example)}."
