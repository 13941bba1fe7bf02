"""Keeping a revision in the journal, so that its postulates can be judged after a restart."""

import json
from contextlib import suppress

from ...grammar.bases.base_requests import without_setting, without_speaker
from ...grammar.bases.rule_reader import parse_feedback
from ...grammar.bases.words import Words
from ...kb.errors import NotUnderstood
from ...kb.revision.base import Base
from ...kb.revision.formulas import TRUE
from ...kb.revision.outcome import Portion, Revision
from ..journal import Change
from ..store import Revised, Store


def noted(revision: Revision, before: str, after: str) -> Revised:
    """`before` and `after` are the texts of its two bases."""
    words = Words(revision.before.vocabulary)
    feedback = [words.rule(part.feedback) for part in revision.parts]
    note = {"setting": revision.setting, "plain": revision.plain, "feedback": feedback}
    return Revised(before, after, json.dumps(note, ensure_ascii=False))


def last_stored(store: Store[Base], undoing: int | None = None) -> Revision | None:
    """The latest revision that has not been undone, and is not in the change that is being undone."""
    for place, change in enumerate(each for each in store.standing() if each.id != undoing):
        if found := store.journal.revision(change):
            before, after, note = store.at(found[0]), store.at(found[1]), json.loads(found[2])
            rules = [parse_feedback(each, before) for each in note["feedback"]]
            parts = tuple(Portion(rule, rule.body, ()) for rule in rules)
            return Revision(before, after, note["setting"], parts, plain=note["plain"])
        if place == 0 and (revision := _from_words(store, change)):
            return revision
    return None


def _from_words(store: Store[Base], change: Change) -> Revision | None:
    """An earlier Advisee kept only what was typed."""
    before, after = store.at(change.before), store.at(change.after)
    if isinstance(before, Base) and isinstance(after, Base):
        with suppress(NotUnderstood):
            rule = parse_feedback(without_setting(without_speaker(change.words)[0])[0], before)
            return None if rule.body is TRUE else Revision.observed(before, rule, after)
    return None
