"""Changing the policy: advice, priorities, locks, conflicts and renaming."""

import re
from collections.abc import Iterator, Sequence

from ...grammar.files.content_words import content_words, renamed
from ...grammar.files.decision_tables import table_file
from ...grammar.files.document import Document
from ...grammar.files.situation import read_situation
from ...grammar.files.statements import Conflicts, Lock, Ranking, Unlock, canonical, declared
from ...grammar.meaning.meanings import Advice
from ...grammar.meaning.requests import Request
from ...grammar.meaning.usage import Usage
from ...grammar.write.phrasing import counted, sentence
from ...grammar.write.speaker import Speaker
from ...grammar.write.writer import signature, write_advice
from ...kb.engine.rivalry import rivals
from ...kb.errors import AdviseeError, Contradiction, NotUnderstood, Place
from ...kb.logic.expressions import MET
from ...kb.logic.rules import Literal
from ...kb.support.collector import collection_paused
from . import foresight, notices
from .references import find_rule, rule_names
from .turn import Turn

_HIGHEST_LABEL = 10**8
"""Leaves room for later advice below the nine digits that a rule's number may have."""


@collection_paused()
def advise(turn: Turn, advice: Advice, typed: str, label: int | None = None) -> str:
    before = turn.document
    is_block = "\n" in typed or table_file(typed)
    text = typed if is_block else canonical(advice, typed)
    number = label if label and before.next_number <= label <= _HIGHEST_LABEL else before.next_number
    outline = advice.outline
    alike = (each for each in before.pieces.items() if each[1].advice.outline == outline or each[1].text == text)
    twin = next((each for each, piece in alike if piece.text == text or _is_same(advice, piece.advice)), None)
    if twin is not None and not any(case.otherwise for case in advice.cases[:1]):
        return _repeated(turn, twin, typed)
    after = before.adding(f"{number}. {text}")
    advice = after.pieces[number].advice
    notices.refuse_other_units(turn, [each for rule in advice.rules for each in rule.literals()], advice.usage)
    refuse_unusable(after)
    beaten, stronger = _opposed(after, number)
    lines = [f"Rule {number}: {text}", *read_back(turn, after, number), *notices.on_advice(turn, advice, typed)]
    if beaten:
        lines.append(
            f"It overrides {rule_names(beaten)}"
            + (f': "{before.pieces[int(beaten[0])].text}"' if len(beaten) == 1 else ".")
        )
    if stronger and not advice.cases[0].default:
        lines += _blocked(after, number, stronger)
    lines += notices.on_rivals(turn, after, number, bool(beaten or stronger))
    lines += foresight.effects(turn, after, str(number), beaten)
    change_policy(turn, typed, after, number)
    return "\n".join(lines)


def read_back(turn: Turn, after: Document, number: int) -> list[str]:
    """What the saved sentence leaves unsaid: its strength, its reach, and the inputs that it brings in."""
    piece = after.pieces[number]
    advice, lines = piece.advice, []
    if " table" not in piece.text and (written := write_advice(advice)) != piece.text and "\n" not in piece.text:
        lines.append(f'I read this as: "{written}"')
    if (
        len(advice.cases) == 1
        and not advice.cases[0].otherwise
        and not any(rule.body or rule.exceptions for rule in advice.rules)
    ):
        lines.append("It holds in every situation.")
    if after.is_firm(number):
        lines.append("It is firm: later advice overrides it only by saying so.")
    elif any(case.default for case in advice.cases):
        lines.append("It is a default: it holds where no other advice applies.")
    return lines + notices.new_inputs(turn, after, advice)


def _is_same(one: Advice, other: Advice) -> bool:
    return bool(one.rules) and signature(one) == signature(other)


def _opposed(document: Document, number: int) -> tuple[list[str], list[str]]:
    """The advice that a piece beats, and the advice that beats it."""
    policy = document.policy
    own = [rule for rule in policy.rules if rule.name == str(number)]
    is_chained = (
        {str(number): document.pieces[number].advice.cases[0].otherwise} if document.pieces[number].advice.cases else {}
    )
    earlier = {
        each.arguments[0]
        for rule in own[:1]
        for part in rule.exceptions
        for each in part
        if each.predicate == MET and any(is_chained.values())
    }
    wins = {
        other.name: policy.priorities.prefers(own[0], other)
        for other in rivals(policy, own[:200])
        if other.name not in earlier
    }
    return [name for name in wins if wins[name]], [name for name in wins if not wins[name]]


def _repeated(turn: Turn, number: int, words: str) -> str:
    """Said again, advice is the latest, but it is still one rule."""
    document = turn.document
    later = [
        each
        for each in _opposed(document, number)[1]
        if int(each) not in document.locked and not document.is_firm(int(each))
    ]
    if not later or document.pieces[number].advice.cases[0].default or document.continuing(number):
        return f'Rule {number} says that already: "{document.pieces[number].text}"'
    numbered = document.numbered()
    piece = numbered.pieces[number]
    change_policy(turn, words, numbered.moving_last(number))
    return f'Rule {number} says that already: "{piece.text}"\nIt is now the latest advice.'


def _blocked(document: Document, number: int, stronger: list[str]) -> list[str]:
    locked = [each for each in stronger if int(each) in document.locked]
    firm = [each for each in stronger if each not in locked and document.is_firm(int(each))]
    lines = []
    if locked:
        wins = "is locked, so it still wins" if len(locked) == 1 else "are locked, so they still win"
        lines.append(
            sentence(
                f'{rule_names(locked)} {wins} where both apply. To change that, say "Unlock rule {locked[0]}."', ""
            )
        )
    if firm:
        wins = (
            f'("{document.pieces[int(firm[0])].text.rstrip(".")}") is firm, so it still wins'
            if len(firm) == 1
            else "are firm, so they still win"
        )
        lines.append(
            sentence(
                f"{rule_names(firm)} {wins} where both apply. "
                f'To override it, say "Rule {number} beats rule {firm[0]}."',
                "",
            )
        )
    return lines


def show_rule(turn: Turn, request: Request, words: str) -> str:
    document, number = turn.document, find_rule(turn, request.parts["rule"])
    beaten, stronger = _opposed(document, number)
    lines = [f"Rule {number}: {document.pieces[number].text}"]
    if number in document.locked or document.is_firm(number):
        lines.append(f"It is {'locked' if number in document.locked else 'firm'}.")
    lines += [
        f"It {verb} {rule_names(names)}." for verb, names in (("overrides", beaten), ("yields to", stronger)) if names
    ]
    return "\n".join(lines)


def refuse_unusable(after: Document) -> None:
    """A circular value or a stray "otherwise" is refused before anything is saved."""
    try:
        after.policy  # noqa: B018
    except AdviseeError as error:
        error.place = None  # It is a line of a file that will not be written.
        raise


def change_policy(turn: Turn, words: str, after: Document, advice: int | None = None) -> None:
    refuse_unusable(after)
    foresight.refuse_broken_invariants(turn.document, after)
    turn.change(words, after, advice=advice)


def rank(turn: Turn, request: Request, words: str) -> str:
    document = turn.document
    winner = find_rule(turn, request.parts["winner"])
    others = [each for each in document.pieces if each != winner]
    relative = re.search(r"\b(other|previous|earlier|old)\b", request.parts["loser"])
    loser = others[0] if relative and len(others) == 1 else find_rule(turn, request.parts["loser"])
    where = Place(words, 1, len(words))
    if winner == loser:
        raise Contradiction("A rule cannot beat itself.", "Name two different rules.", where)
    if Ranking(loser, winner) in document.rankings:
        remedy = f'To reverse that, say "Actually, rule {winner} beats rule {loser}."'
        if not request.parts.get("correction"):
            raise Contradiction(f"You have ranked rule {loser} over rule {winner}.", remedy, where)
        document = document.removing([each for each in document.rankings if each == (loser, winner)])
    if loser in document.locked:
        raise Contradiction(
            f"Rule {loser} is locked, so nothing can be ranked over it.", f'Say "Unlock rule {loser}." first.', where
        )
    line = f"Rule {winner} beats rule {loser}."
    after = document if Ranking(winner, loser) in document.rankings else document.numbered().adding(line)
    change_policy(turn, words, after)
    meet = str(loser) in _rivals_of(after, winner)
    return f"Rule {winner} now beats rule {loser}." + (
        " They never conflict, so this changes nothing for now." if not meet else ""
    )


def lock(turn: Turn, request: Request, words: str) -> str:
    document, number = turn.document, find_rule(turn, request.parts["rule"])
    if number in document.locked:
        return f"Rule {number} is locked already."
    after = document.numbered()
    after = after.removing([each for each in after.every(Unlock) if each.number == number]).adding(
        f"Rule {number} is locked."
    )
    change_policy(turn, words, after)
    order = list(map(str, document.pieces))
    ranked = [str(each.winner) for each in document.rankings if each.loser == number]
    later = [
        name
        for name in _rivals_of(after, number)
        if order.index(name) > order.index(str(number)) and name not in ranked
    ]
    lines = [f"Rule {number} is locked: later advice cannot override it."]
    if later:
        lines.append(f"It now beats {rule_names(later)}.")
    return " ".join(lines + ([f"You ranked {rule_names(ranked)} over it, and that stands."] if ranked else []))


def unlock(turn: Turn, request: Request, words: str) -> str:
    number = find_rule(turn, request.parts["rule"])
    document = turn.document
    if number not in document.locked and not document.is_firm(number):
        return f"Rule {number} is not locked."
    after = document.numbered()
    after = after.removing([each for each in after.every(Lock) if each.number == number])
    change_policy(turn, words, after.adding(f"Rule {number} is unlocked.") if document.is_firm(number) else after)
    return f"Rule {number} is unlocked: later advice overrides it."


def conflict(turn: Turn, request: Request, words: str) -> str:
    found = declared(request)
    assert isinstance(found, Conflicts)
    return at_most_one(turn, [literal for pair in found.pairs for literal in pair], found.usage, words)


def at_most_one(turn: Turn, sides: Sequence[Literal], usage: Usage, words: str) -> str:
    change_policy(turn, words, turn.document.adding(sentence(words.rstrip(".!"))))
    speaker = Speaker(usage, replying=True)
    return f"From now on at most one of these holds: {'; '.join(map(speaker.clause, dict.fromkeys(sides)))}."


def synonym(turn: Turn, request: Request, words: str) -> str:
    declared(request)
    old, new = (request.parts[each] for each in ("old", "new"))
    change_policy(turn, words, turn.document.adding(f"{old} means {new}."))
    return f"From now on {old} means {new}."


def rename(turn: Turn, request: Request, words: str) -> str:
    old, new = (request.parts[each].strip("\"'") for each in ("old", "new"))
    if not re.fullmatch(r"\w[\w' -]*", new) or not re.fullmatch(r"\w[\w' -]*", old) or not content_words(old):
        raise NotUnderstood("Only a word or a phrase can be renamed.", 'Say it like: Rename "boss" to "manager".')
    before, facts = turn.document, "\n".join(turn.situation.sentences())
    text, new_facts = renamed(before.saved, old, new), renamed(facts, old, new)
    if text == before.saved and new_facts == facts:
        raise NotUnderstood(f'Nothing mentions "{old}".', 'Say "List the rules." to see the words in use.')
    try:
        after, situation = Document(text, before.file), read_situation(new_facts)
        intact = list(_shape(after)) == list(_shape(before))
    except AdviseeError:
        after, situation, intact = before, turn.situation, False
    if not intact:
        raise NotUnderstood(
            f'With "{new}" in place of "{old}" some rule would read differently.', "Choose another word."
        )
    foresight.refuse_broken_invariants(before, after)
    turn.change(words, after, situation)
    changed = [number for number, piece in after.pieces.items() if piece.text != before.pieces[number].text]
    merged = [
        number
        for number, piece in before.pieces.items()
        if content_words(new) <= content_words(piece.text) and number not in changed
    ]
    lines = [
        f'I renamed "{old}" to "{new}" in {counted(len(changed), "rule")}'
        + (" and in the facts" if new_facts != facts else "")
        + "."
    ]
    lines += [f"Rule {number}: {after.pieces[number].text}" for number in changed[:5]]
    return "\n".join(
        lines + ([f'"{new}" was already in {rule_names(merged)}, so the two now mean the same.'] if merged else [])
    )


def _shape(document: Document) -> Iterator[object]:
    for number, piece in document.pieces.items():
        yield (
            number,
            [
                (
                    len(rule.body),
                    len(rule.exceptions),
                    [(len(each.arguments), each.positive) for each in rule.literals()],
                )
                for rule in piece.advice.rules
            ],
        )


def _rivals_of(document: Document, number: int) -> list[str]:
    own = [rule for rule in document.policy.rules if rule.name == str(number)]
    return list(dict.fromkeys(rule.name for rule in rivals(document.policy, own)))
