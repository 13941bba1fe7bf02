"""Replies that only look at the base or its history."""

from collections.abc import Callable

from ...grammar.bases.base_requests import BaseRequest
from ...grammar.bases.base_writer import declaration, notes
from ...grammar.bases.declarations import BaseStatement
from ...grammar.bases.reports import drift_words, rule_names
from ...grammar.bases.witnesses import witness_words
from ...grammar.bases.words import Words
from ...grammar.write.phrasing import counted, listed
from ...kb.revision.base import Base
from ...kb.revision.formulas import nodes, thresholds
from ...kb.revision.postulates import Violation
from ...kb.revision.sat import example
from ...kb.revision.settings import REVISING, SETTINGS
from ..reply import Reply

MOST = 50

HELP = """\
Declare:   The colour is one of red, green. | The age is a number. | The age is sensitive.
           The class is one of keep, sell. | The data is in "cases.csv".
A case:    The colour is red. | Take row 2. | New case.
Ask:       What is the class? | Why? | Why not keep? | Is it sell? | What if the age is 40?
The model: What would it take for row 7 to be keep, without changing the age? | The model is in "m.skops".
           The age cannot change. | The colour should not matter. | A higher age should never cost the class keep.
Correct:   Keep only if the age is over 25. | Sell if the debt is more than the income.
           If the colour is red then the class is sell. | It should be keep. | Ann says: keep if the age is over 60.
Trust:     Use setting s2. | With s3: sell if red. | Protect rule 3. | I am Ann. | List the settings.
Review:    Check the postulates. | Does success hold? | Is the base consistent? | What is the drift?
Examples:  Keep this as an example. | Run the examples. | Preview: forget rule 3.
Manage:    List the rules / decisions / history. | Show rule 3. | Rule 3: sell if red. | Forget rule 3.
           Consolidate. | Undo. | Redo."""


def declared(statement: BaseStatement, before: Base, after: Base) -> str:
    topic, name, value = statement
    if topic == "setting":
        return f"From now on I use {value} ({SETTINGS[value].summary})."
    if topic == "data" and after.table:
        return f"The base now has the data of {counted(after.table.size, 'row')}."
    if topic == "model":
        return "Noted. I will load the model when a question needs it."
    text = f"Noted: {declaration(statement)}" if topic != "data" else "Noted."
    old = next((each for each in before.vocabulary.features if each.name == name and each is not value), None)
    if topic == "feature" and old and (fresh := [each for each in value.values if each not in old.values]):
        added = value.is_(*fresh)
        rules = [rule for rule in after.rules if value in thresholds(nodes([rule.body])) and rule.overlaps(added)]
        text += f" Look at {rule_names(rules)}, which can apply to {listed(fresh)} too." if rules else ""
    return text


def _line(base: Base, number: int, words: Callable) -> str:
    rule = base.rule(number)
    return f"Rule {number}{notes(rule, base.vocabulary)}: {words(rule)}"


def _rules(base: Base, request: BaseRequest) -> Reply:
    words = Words(base.vocabulary).brief_rule
    shown = base.rules if len(base.rules) <= MOST else (*base.rules[: MOST - 10], *base.rules[-10:])
    lines = [_line(base, rule.number or 0, words) for rule in shown] or ["There are no rules yet."]
    if len(shown) < len(base.rules):
        lines.insert(MOST - 10, f"… and {counted(len(base.rules) - MOST, 'more rule')} in the file, then:")
    lines += (
        f"Proposed by {listed(rule.backers)}, not taken in full: {words(rule)}" for rule in base.proposals[-MOST:]
    )
    if base.table:
        standing = sum(map(base.rows_of, base.rows)).bit_count()
        aside = (
            f", of which feedback has set {base.table.size - standing:,} aside" if standing < base.table.size else ""
        )
        lines.append(f"The table has {counted(base.table.size, 'row')}{aside}.")
    return Reply("\n".join(lines))


def _rule(base: Base, request: BaseRequest) -> Reply:
    rule, words = base.rule(request.number or 0), Words(base.vocabulary)
    text = _line(base, request.number or 0, words.rule if rule.body.size <= 200 else words.brief_rule)
    if base.table:
        rows = counted(base.table.cover(rule.body).bit_count(), "row")
        text += f"\nIt covers {rows}, and the model agrees on {base.rows_of(rule).bit_count():,}."
    return Reply(text)


def _features(base: Base, request: BaseRequest) -> Reply:
    vocabulary = base.vocabulary
    statements = [BaseStatement("feature", each.name, each) for each in vocabulary.features]
    if vocabulary.classes:
        statements.append(BaseStatement("classes", None, vocabulary.classes))
    statements += (BaseStatement("sensitive", name, True) for name in sorted(vocabulary.sensitive))
    statements += (BaseStatement("fixed", *each) for each in base.link.fixed)
    statements += (BaseStatement("claim", each, each) for each in base.link.claims)
    return Reply("\n".join(map(declaration, statements)) or "Nothing is declared yet.")


def _settings(base: Base, request: BaseRequest) -> Reply:
    lines = [f"  {name}: {SETTINGS[name].summary}" for name in REVISING]
    return Reply("\n".join([f"I use {base.options.setting}. The choices are:", *lines]))


def consistency(base: Base) -> Reply:
    return verdict_reply(*consistency_words(base))


def verdict_reply(holds: bool, words: str) -> Reply:
    return Reply(f"Yes: {words[0].lower()}{words[1:]}", "yes") if holds else Reply(f"No. {words}", "no")


def consistency_words(base: Base) -> tuple[bool, str]:
    if conflict := base.knowledge.conflict:
        witness = Violation("conflict", *conflict, example(conflict[0].body & conflict[1].body, base.vocabulary))
        return False, f'{witness_words(witness, base)} Say "Consolidate." to drop the weaker rules.'
    point = example(base.classless(), base.vocabulary) if base.vocabulary.classes else None
    if point is None:
        return True, "No two rules conflict."
    where = f"where {Words(base.vocabulary).point(point)}" if point else "in any case"
    return True, f"No two rules conflict. But together the rules leave no class {where}."


def _drift(base: Base, request: BaseRequest) -> Reply:
    if request.name == "drift":
        return Reply(drift_words(base))
    if base.drift is None:
        return Reply(drift_words(base), "unknown")
    answer = "yes" if base.drift > base.options.retrain_at else "no"
    return Reply(f"{answer.title()}. {drift_words(base)}", answer)


ANSWERS: dict[str, Callable[[Base, BaseRequest], Reply]] = {
    "rules": _rules,
    "rule": _rule,
    "features": _features,
    "settings": _settings,
    "consistent": lambda base, request: consistency(base),
    "drift": _drift,
    "retrain": _drift,
}
