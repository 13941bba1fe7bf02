"""The history of a file: its changes and decisions, found by their words, a page at a time."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from difflib import unified_diff
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary

from ...grammar.write.phrasing import counted
from ...kb.errors import AdviseeError, FileProblem
from ..journal import LATEST, Change, Decision, Journal
from ..store import OUTSIDE_EDIT, Store, Version

PAGE = 20
MAX_DIFFERENCE = 200
MAX_WORDS = 20
_BATCH = 500
_BRIEF = 6

_seen: WeakKeyDictionary[Store[Any], Version[Any]] = WeakKeyDictionary()


@dataclass(frozen=True)
class ChangeRecord:
    number: int
    time: datetime
    who: str
    words: str
    undone: bool
    by_hand: bool = False
    difference: list[str] = field(default_factory=list)
    """The file's lines that went, after "- ", and those that came, after "+ ". In a list, only of an edit by hand."""


def note_hand_edit(store: Store[Any]) -> None:
    """Put an edit by hand in the history as soon as it is seen, under the time at which it was saved."""
    now, seen, journal = store.current(), _seen.get(store), store.journal
    if seen is now or store.path is None or journal.path is None:
        return
    _seen[store] = now

    def last_known() -> int | None:
        changes = journal.changes(1)
        return changes[0].after if changes else next((each.version for each in journal.decisions(1)), None)

    with suppress(FileProblem, OSError):  # The next change says what is wrong with the journal.
        known = last_known()
        if store.is_kept_as(now, known) if known else (seen or now).text == now.text:
            return
        with store.editing(OUTSIDE_EDIT) as draft:  # Now no other writer is between the file and the journal.
            before = last_known() or journal.add_version((seen or now).text, (seen or now).table)
            if (old := journal.text(before)) != draft.text:
                after = journal.add_version(draft.text, draft.before.table, (before, old))
                saved = datetime.fromtimestamp(store.path.stat().st_mtime)
                journal.add_change("unknown", OUTSIDE_EDIT, before, after, time=saved)


def find_changes(journal: Journal, limit: int = PAGE, up_to: int = LATEST, search: str = "") -> list[ChangeRecord]:
    """Latest first, with every word of the `search` in the name, the words or an edit's difference."""
    undone, words = journal.undone(), search_words(search)

    def every() -> Iterator[ChangeRecord]:
        start = up_to
        while batch := journal.changes(_BATCH, start):
            yield from (_record(journal, each, each.id in undone, each.words == OUTSIDE_EDIT) for each in batch)
            start = batch[-1].id - 1

    def matches(record: ChangeRecord) -> bool:
        text = " ".join(["by hand" if record.by_hand else record.who, record.words, *record.difference]).casefold()
        return all(each in text for each in words)

    return list(islice(filter(matches, every()), limit))


def one_change(journal: Journal, number: int) -> ChangeRecord:
    found = journal.changes(1, number) if 0 < number <= LATEST else []
    if not found or found[0].id != number:
        raise AdviseeError(f"There is no change {number}.", 'Say "List the history." to see the latest.')
    return _record(journal, found[0], number in journal.undone(), True)


def search_words(search: str) -> list[str]:
    return search.replace('"', " ").casefold().split()[:MAX_WORDS]


def sent_values(decision: Decision) -> dict[str, Any] | None:
    """As a program sent them. None if the situation was given in English."""
    return json.loads(decision.situation).get("values")


def history_text(journal: Journal, up_to: int = LATEST, search: str = "") -> str:
    found = find_changes(journal, PAGE + 1, up_to, search)
    lines = [line for each in reversed(found[:PAGE]) for line in change_lines(each, _BRIEF)]
    if not lines:
        return "Nothing has changed yet." if up_to == LATEST and not search else "I found no such change."
    return "\n".join([*lines, *_earlier("history", "change", [each.number for each in found], search)])


def change_lines(record: ChangeRecord, most: int = MAX_DIFFERENCE + 1) -> list[str]:
    said = record.words if record.by_hand else f"{record.who}: {record.words}"
    heading = f"{record.number}. {record.time.astimezone():%Y-%m-%d %H:%M}  {said}"
    if record.undone:
        heading += "  (undone)"
    rest = [f'  Say "Show change {record.number}." for the rest.'] if len(record.difference) > most else []
    return [heading, *(f"  {line}" for line in record.difference[:most]), *rest]


def decisions_text(journal: Journal, up_to: int, search: str) -> str:
    found = journal.decisions(PAGE + 1, up_to, search_words(search))
    lines = [
        f"{each.id}. {each.time.astimezone():%Y-%m-%d %H:%M}  {each.who}: {_given(each)}"
        for each in reversed(found[:PAGE])
    ]
    if not lines:
        return "I found no such decision."
    rest = _earlier("decisions", "decision", [each.id for each in found], search)
    return "\n".join([*lines, *rest, f'For an answer and its reasons, say "Explain decision {found[0].id}."'])


def _given(decision: Decision) -> str:
    saved = json.loads(decision.situation)
    return json.dumps(saved["values"], ensure_ascii=False) if "values" in saved else " ".join(saved["facts"])


def _earlier(listing: str, noun: str, numbers: list[int], search: str) -> list[str]:
    if len(numbers) <= PAGE:
        return []
    about = f" about {search}" if search else ""
    return [f'For earlier ones, say "List the {listing}{about} before {noun} {numbers[PAGE - 1]}."']


def _record(journal: Journal, change: Change, undone: bool, compared: bool) -> ChangeRecord:
    difference = _difference(journal.text(change.before), journal.text(change.after)) if compared else []
    by_hand = change.words == OUTSIDE_EDIT
    return ChangeRecord(change.id, change.time, change.who, change.words, undone, by_hand, difference)


def _difference(before: str, after: str) -> list[str]:
    marked = islice(unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm=""), 2, None)
    lines = [f"{line[0]} {line[1:]}" for line in marked if not line.startswith("@@")]
    rest = len(lines) - MAX_DIFFERENCE
    return lines if rest <= 0 else [*lines[:MAX_DIFFERENCE], f"… and {counted(rest, 'more line')}"]
