"""The dialogue on a policy: each line is one turn, which takes effect whole or not at all."""

import re
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from itertools import count

from ...grammar.files.decision_tables import table_file
from ...grammar.files.document import Document
from ...grammar.files.statements import Piece, Slip, read_advice, read_paragraph, refuse_slip
from ...grammar.lexicon.tokens import tidy
from ...grammar.meaning.meanings import Advice, Facts, Meaning, OneOf, Question
from ...grammar.meaning.openings import without_label, without_opening
from ...grammar.meaning.reader import Ambiguous, read_sentence
from ...grammar.meaning.requests import Request
from ...grammar.meaning.scope import Use
from ...grammar.meaning.usage import Note
from ...grammar.write.writer import paraphrase
from ...kb.errors import AdviseeError, FileProblem, NotUnderstood, Place
from ...kb.logic.predicates import ME
from ...kb.logic.rules import Literal
from ..base_tables import copy_table
from ..loop import Offer, pieces, request_in
from ..reply import Reply
from ..reviewing.reviewed import Questioned, ReviewedDialogue
from ..steps import Undoable
from ..store import Store, Version
from . import advising, asking, changing, foresight, listing, past, planning, ranking, scripting, slips, stating
from .completion import completions
from .displacing import refuse_bare_instead
from .one_or_all import as_a_compared_rate, as_an_awaited_fact
from .turn import Memory, Turn

_MAX_RACES = 3
"""A sentence that loses this often to other processes is said under the lock, so that it cannot lose for ever."""

_HANDLERS: dict[str, Callable[[Turn, Request, str], str | Reply]] = {
    "rules": listing.rules,
    "facts": listing.facts,
    "rank": advising.rank,
    "lock": advising.lock,
    "unlock": advising.unlock,
    "conflict": advising.conflict,
    "synonym": advising.synonym,
    "show_rule": advising.show_rule,
    "unlocked": advising.unlock,
    "change_rule": changing.change_rule,
    "change_part": changing.change_part,
    "except_rule": changing.except_rule,
    "why_rule": asking.decided_by,
    "rename": advising.rename,
    "remember": stating.remember,
    "new_situation": stating.new_situation,
    "forget_all": stating.forget_all,
    "forget_rules": stating.forget_all,
    "forget_last": stating.forget_last,
    "forget_about": stating.forget_about,
    "forget_rule": stating.forget_rule,
    "forget_fact": stating.forget_fact,
    "decide": asking.decide,
    "what_if": asking.what_if,
    "value": asking.value,
    "best": ranking.best,
    "tree": asking.tree,
    "graph": asking.graph,
    "invariant": foresight.invariant,
    "keep_invariant": foresight.invariant,
    "forget_check": foresight.forget_check,
    "take": planning.what_it_takes,
    "needs": planning.needs,
    "interview": planning.interview,
    "conditions": planning.conditions,
    "save": planning.save,
    "why": past.why,
    "why_decision": past.why_decision,
    "decisions": past.decisions,
}


class PolicyDialogue(ReviewedDialogue[Document]):
    _turn: Turn
    """The one under way."""

    def __init__(self, store: Store[Document], who: str | None = None, writes_files: bool = False) -> None:
        self.store, self.who, self.writes_files = store, who, writes_files
        self.memory = Memory()
        self._has_noted = False
        self._supposing = False

    @property
    def draft(self) -> Version[Document]:
        return Version(self._turn.document.text, self._turn.document)

    @property
    def trail(self) -> Memory:
        return self._turn.memory

    def whole(self, text: str, play: Callable[[], Reply]) -> Reply:
        version = self.store.current()
        turn, reply = self._attempt(version, play)
        if turn.document.text != version.text:
            turn, reply = self._save(version, play, turn, reply)
        self.asked = bool(reply.answer) or (turn.memory.last is not None and turn.memory.last is not self.memory.last)
        self.asked_value = self.asked and turn.memory.last is not None and turn.memory.last.quantity is not None
        if "\n" in text.strip():  # What is pasted is undone whole.
            pasted = Undoable(tidy(text), self.memory.situation, self._started_from, turn.document.text)
            turn.memory.join_since(self.memory, pasted)
        self.memory = turn.memory
        self.waiting, self.memory.offer = Offer(self.memory.offer) if self.memory.offer else None, None
        if version.content.notes and not self._has_noted:
            self._has_noted = True
            reply = replace(reply, text="\n".join([*version.content.notice, reply.text]))
        try:
            for document, situation in turn.decisions:
                current, tables = self.store.current(), copy_table(document, None)
                self.store.record(
                    current if current.content is document else Version(document.text, document, tables),
                    [past.stored(situation)],
                    self.signature,
                )
        except FileProblem as error:
            return replace(reply, text=f"{reply.text}\nI could not keep this decision. {error}")
        return reply

    def hear(self, words: str) -> Reply:
        turn, memory = self._turn, self._turn.memory
        self._supposing = bool(re.match(r"(?i)suppose\b", words))
        interview, memory.interview = memory.interview, None
        if interview and (reply := planning.interview_answer(turn, interview, words)):
            return reply
        before = turn.situation
        reply = super().hear(words)
        if interview and not memory.interview and turn.situation is not before and turn.situation.literals:
            return Reply(f"{reply.text}\n{planning.next_question(turn, interview.goal, interview.skipped)}")
        return reply

    def respond(self, words: str) -> Reply:
        return _understand(self._turn, words)

    def take_reading(self, reading: Meaning) -> Reply:
        self._supposing = False
        return _act(self._turn, reading, paraphrase(reading))

    def split(self, text: str) -> list[str]:
        """As in a file, all the advice on a line that opens with "Rule 3:" is that one rule."""
        line = tidy(text)
        advice, label = without_label(line)
        if label is not None and line[0] in "Rr" and "\n" not in text.strip() and len(pieces(line)) > 1:
            with suppress(AdviseeError):
                read_advice(advice)
                return [line]
        return pieces(text)

    def questioned(self) -> Questioned:
        return scripting.questioned(self._turn)

    def effect(self, before: Document, after: Document) -> list[str]:
        return foresight.whole_effect(Turn(self.store, before, Memory()), after)

    def help(self) -> str:
        return listing.help_text(self.writes_files)

    def check(self) -> Reply:
        return Reply(foresight.check(self._turn))

    def undo(self) -> str:
        return stating.undo(self._turn)

    def redo(self) -> str:
        return stating.redo(self._turn)

    def completions(self, typed: str) -> list[tuple[str, int]]:
        return completions(self.store.current().content, typed)

    def turn(self) -> Turn:
        """A turn to look things up in."""
        return Turn(self.store, self.store.current().content, copy(self.memory))

    def _save(
        self, version: Version[Document], play: Callable[[], Reply], turn: Turn, reply: Reply
    ) -> tuple[Turn, Reply]:
        """If someone was quicker, say it again to their version, while the journal stays free for others."""
        with self.store.advisers:
            for races in count():
                if (latest := self.store.current()).text != version.text:
                    version, (turn, reply) = latest, self._attempt(latest, play)
                turn.document.policy.prepare_as(version.content.policy)
                with self.store.editing(tidy(self.public_words), self.signature) as draft:
                    if draft.before.text != version.text:
                        if races < _MAX_RACES:
                            continue
                        turn, reply = self._attempt(draft.before, play)
                    draft.text, draft.content, draft.undoes = turn.document.text, turn.document, turn.undoes
                break
        return turn, reply

    def _attempt(self, version: Version[Document], play: Callable[[], Reply]) -> tuple[Turn, Reply]:
        self._turn = turn = Turn(self.store, version.content, copy(self.memory), owner=self.owner, consent=self.consent)
        self._started_from = version.text
        turn.is_rehearsal, turn.writes_files = self.is_rehearsing, self.writes_files and not self.is_rehearsing
        reply = play()
        if not self._supposing:
            turn.memory.supposed = None
        return turn, reply


def _understand(turn: Turn, words: str) -> Reply:
    text, label = without_label(words)
    text, correcting = without_opening(text)
    if (request := request_in(words)) and request.name in _HANDLERS:
        parts = request.parts | ({"correction": "yes"} if correcting else {})
        found = _HANDLERS[request.name](turn, Request(request.name, parts), text)
        return found if isinstance(found, Reply) else Reply(found)
    if "\n" in text or table_file(text):
        (piece,) = read_paragraph(text)
        assert type(piece) is Piece
        meaning = piece.advice
    elif label is not None and len(pieces(text)) > 1:
        meaning = read_advice(text)
    else:
        try:
            hints = turn.hints._replace(use=Use.CONCLUSION) if label is not None else turn.hints
            meaning = _bare_facts(turn, text) or read_sentence(text, hints)
            refuse_slip(text, meaning)
        except (Ambiguous, Slip):
            raise
        except NotUnderstood:
            slips.refuse_afterthought(turn, text)
            slips.refuse_typo(text)
            raise
        if isinstance(meaning, Advice) and label is None:
            meaning = as_a_compared_rate(turn, meaning, text) or as_an_awaited_fact(turn, meaning, text) or meaning
        if isinstance(meaning, Advice) and label is None:
            slips.refuse_talk(turn, meaning, text)
            slips.refuse_doubtful(turn, meaning, text)
            refuse_bare_instead(turn, meaning, text)
    if isinstance(meaning, Advice):
        is_named = label in turn.document.pieces and words.lower().startswith("rule")
        if number := label if is_named else changing.corrected(turn, meaning) if correcting else None:
            return Reply(changing.change(turn, number, meaning, text, words))
    return _act(turn, meaning, text, correcting, label)


def _bare_facts(turn: Turn, text: str) -> Facts | None:
    """ "Call and not day-off." states facts where the policy has those bare conditions."""
    document, literals, usage = turn.document, [], {}
    for phrase in re.split(r",? and |, ", text.rstrip(".!")) if document.wording.propositions else ():
        shown = re.sub(r"(?i)^(not |no |-)", "", phrase)
        name = re.sub("[ -]", "_", re.sub(r"(?i)^number ", "", shown))
        name = name if name in document.wording.propositions else name.lower()
        if name not in document.wording.propositions and not (shown.lower().startswith("number ") and name.isalnum()):
            return None
        literals.append(Literal(name, (), shown == phrase))
        usage[Note.BARE.of(name)] = shown
    concluded = {rule.head.predicate for rule in document.policy.rules} if literals else ()
    commands = any(
        each.predicate in concluded and f"_ should {each.predicate}" in document.wording.predicates for each in literals
    )
    return Facts(tuple(literals), usage=usage) if literals and not commands else None


def _act(turn: Turn, meaning: Meaning, words: str, correcting: bool = False, label: int | None = None) -> Reply:
    objects = (each for each in meaning.topics if each.main and each.position in ("object", "valued"))
    objects = (each for each in objects if not each.indefinite)
    turn.memory.advised = tuple(objects)[:1] if isinstance(meaning, Advice) else ()
    if isinstance(meaning, Advice):
        return Reply(advising.advise(turn, meaning, words, label))
    if isinstance(meaning, OneOf):
        return Reply(advising.at_most_one(turn, meaning.literals, meaning.usage, words))
    topics = sorted(meaning.topics, key=lambda each: each.position != "subject")
    if isinstance(meaning, Question):
        turn.memory.topics = (*turn.memory.topics, *topics)[:8]
        return asking.ask(turn, meaning)
    assert isinstance(meaning, Facts)
    known = turn.document.wording.propositions
    strange = [each for each in meaning.literals if not each.arguments and each.predicate not in known]
    if (
        strange
        and len(strange) == len(meaning.literals)
        and not (known and all(_is_symbol(each.predicate) for each in strange))
    ):
        slips.refuse_typo(words)
        example = 'Say it in full, as in "It is raining." or "I am abroad.", or say "Help."'
        raise NotUnderstood("This is not a sentence that I can use.", example, Place(words, 1, len(words)))
    reply = stating.state(turn, meaning, words, correcting)
    turn.memory.topics = (*(each for each in topics if each.term != ME), *turn.memory.topics)[:8]
    return Reply(reply)


def _is_symbol(name: str) -> bool:
    return len(name) == 1 or not name.isalpha()
