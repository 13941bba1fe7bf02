"""One user's conversation with a base. Many can share a store: a dialogue owns only its case and its speaker."""

import json
import re
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from pathlib import Path
from textwrap import indent
from typing import Self

from ...grammar.bases.base_reader import parse_base, refuse_policy
from ...grammar.bases.base_requests import (
    KEYWORDS,
    BaseRequest,
    read_base_request,
    without_row,
    without_setting,
    without_speaker,
)
from ...grammar.bases.base_writer import declaring, written
from ...grammar.bases.claim_sentences import claim_sentence
from ...grammar.bases.declarations import FILES, BaseStatement, read_statement, with_declared_names
from ...grammar.bases.detect import asks_for_base
from ...grammar.bases.reports import revision_text
from ...grammar.bases.rule_reader import concludes, parse_formula, parse_rules, sentence_of
from ...grammar.bases.spellings import lexicon_of
from ...grammar.bases.verdict_words import report_text, title
from ...grammar.bases.witnesses import witness_words
from ...grammar.bases.words import Words
from ...grammar.files.blocks import on_one_line, paragraphs
from ...grammar.lexicon.tokens import sentences
from ...grammar.parse.grouping import Ungrouped
from ...grammar.write.phrasing import sentence
from ...kb.errors import AdviseeError, FileProblem, NotUnderstood
from ...kb.revision.base import Base
from ...kb.revision.class_rules import ClassRule
from ...kb.revision.features import UnknownName
from ...kb.revision.formulas import TRUE, Formula, conjuncts, features_in
from ...kb.revision.outcome import Revision
from ...kb.revision.settings import setting_named
from ...kb.revision.verdicts import postulate_named
from ..reply import Reply
from ..reviewing.reviewed import Questioned
from ..steps import Undoable, change_undone, stored_step
from ..store import Store, Version
from . import listings
from .base_review import class_effect, questioned_case
from .beginning import news
from .case_dialogue import BaseTurn, CaseDialogue
from .revisions import last_stored, noted

_BY_NUMBER = ("rule", "protect", "unprotect", "forget")
_CHANGE = re.compile(r"(?is)(?:rule (?P<label>\d{1,9}):|change rule (?P<number>\d{1,9}) to:?) +(?P<rule>.+)")
_ONLY_CHECKED = 'This changes no decision. I check it again when feedback bears on it, and on "Check the policy."'
_EVERYWHERE = frozenset(("always", "never", "every", "all", "everyone", "everything", "anyone", "if"))


class BaseDialogue(CaseDialogue):
    keywords = KEYWORDS

    def __init__(self, store: Store[Base], user: str | None = None, *, allow_pickle: bool = False) -> None:
        """`user` backs the feedback, unless a sentence names someone else.

        With `allow_pickle`, the model that the base names is loaded even if that runs code.
        """
        super().__init__(store, user, allow_pickle)
        self._latest: tuple[str, Revision] | None = None
        """This dialogue's last revision, which may have changed nothing, and the text that it left."""
        self._start: Callable[[str], str] | None = None

    def begin(self, text: str, start: Callable[[str], str]) -> Reply:
        """As `say`, for a file that is not yet a base. `start` turns its text into that of one."""
        self._start = start
        try:
            return self.say(text)
        finally:
            self._start = None

    def split(self, text: str) -> list[str]:
        """A name in quotes keeps its spaces and marks, so a line is not tidied."""
        blocks = paragraphs(text.split("\n"))
        lines = (on_one_line(each) if each.lines[1:] else each.text for each in blocks)
        return [each for line in lines if not line.lstrip().startswith("# ") for each in sentences(line.strip())]

    def whole(self, text: str, play: Callable[[], Reply]) -> Reply:
        memory, who, words = self._memory, self.who, " ".join(text.split())

        def attempt(version: Version[Base]) -> Reply:
            self._memory, self.who, self.answered = copy(memory), who, None
            self._turn = BaseTurn(version, [])
            if self._start:
                self._write(self._start(version.text), words)
            return play()

        try:
            reply = attempt(before := self.store.current())
            if self._version.text != before.text:
                public = " ".join(self.public_words.split())
                with self.store.advisers, self.store.editing(public, self._working.by or self.signature) as draft:
                    if draft.before.text != before.text:  # Someone was quicker: say it again to their version.
                        reply = attempt(before := draft.before)
                    turn = self._working
                    draft.text, draft.content = turn.version.text, turn.version.content
                    draft.undoes, draft.revised = turn.undoes, turn.revised
            turn = self._working
        except BaseException:
            self._memory, self.who, self.answered = memory, who, None
            raise
        finally:
            self._turn = None
        self._memory.join_since(memory, Undoable(words, memory.case, before.text, turn.version.text))
        self._latest = (turn.version.text, turn.revision) if turn.revision else self._latest
        self.asked = self.answered is not None
        return self._recorded(turn, reply)

    def _recorded(self, turn: BaseTurn, reply: Reply) -> Reply:
        try:
            for version, found in turn.decisions:
                current, words = self.store.current(), Words(version.content.vocabulary)
                saved = {"facts": [sentence(words.formula(each)) for each in conjuncts(found.case)]}
                facts = json.dumps(saved | ({"model": found.label} if found.label else {}), ensure_ascii=False)
                self.store.record(current if current.text == version.text else version, [facts], self.signature)
        except FileProblem as error:
            return replace(reply, text=f"{reply.text}\nI could not keep this decision. {error}")
        return reply

    def help(self) -> str:
        return listings.HELP

    def questioned(self) -> Questioned:
        return questioned_case(self.base, self.case, lambda: self._model.classed(self.case).decided)

    def _understudy(self, store: Store[Base]) -> Self:
        dialogue = super()._understudy(store)
        dialogue.allow_pickle = self.allow_pickle
        return dialogue

    def effect(self, before: Base, after: Base) -> list[str]:
        return class_effect(before, after)

    def check(self) -> Reply:
        passes, text = self.findings()
        if passes or not self.base.is_consistent():
            return listings.verdict_reply(passes, text)
        return Reply(text, "no")

    def findings(self) -> tuple[bool, str]:
        """Whether no rules conflict and no claim fails, and what was found of each."""
        passes, conflicts = listings.consistency_words(self.base)
        lines = [conflicts]
        for claim in self.base.link.claims:
            holds, text = self._model.check(claim)
            passes = passes and holds is not False
            lines += claim_sentence(claim), indent(text, "  ")
        return passes, "\n".join(lines)

    def undo(self) -> str:
        case, turn = self.case, self._working
        step = self._memory.back(
            case, turn.version.text, lambda: stored_step(self.store, case, self.owner, self.consent)
        )
        turn.undoes = change_undone(self.store, step) or turn.undoes
        return self._restore(step)

    def redo(self) -> str:
        self._working.undoes = None
        return self._restore(self._memory.forward(self.case, self._version.text))

    def _restore(self, step: Undoable[Formula]) -> str:
        """Taking back feedback leaves the case at hand, so that it can be asked about again."""
        turn = self._working
        if step.text is None:
            self._memory.case, self._memory.supposed = step.situation, None
        else:
            turn.version = Version(step.text, self.store.reopen(step.text, self.store.path), turn.version.table)
            turn.revision = turn.revised = None
        return step.words

    def is_request(self, words: str) -> bool:
        request = read_base_request(words)
        return request is not None and request.name not in ("whether", "i_am")

    def respond(self, words: str) -> Reply:
        typed, said = words, sentence_of(words)
        if not said.keys:
            raise NotUnderstood("You said nothing.", 'Say "Help." to see what I understand.')
        if asks_for_base(typed):
            return Reply(news(self.base))
        if not set(self.base.vocabulary.features).issuperset(features_in(self.case)):
            self._memory.case = TRUE  # One of its features has been declared anew.
        if change := _CHANGE.fullmatch(typed):
            return self._change(int(change["label"] or change["number"]), change["rule"], typed)
        if (request := read_base_request(typed)) and (request.name != "i_am" or self._is_name(request.rest)):
            if request.name in _BY_NUMBER and request.number is None:
                raise NotUnderstood("In a base, I need the number of one rule.", 'Say "List the rules." to find it.')
            if request.name in listings.ANSWERS:
                return listings.ANSWERS[request.name](self.base, request)
            return getattr(self, f"_on_{request.name}")(request, typed)
        if typed.endswith("?"):
            raise NotUnderstood("I cannot answer that.", 'Ask "What is the class?" or "Why?", or say "help".')
        if statement := read_statement(said):
            return self._declare(statement, typed)
        refuse_policy(self.base, self.store.path)
        text, speaker = without_speaker(typed)
        if speaker and lexicon_of(self.base.vocabulary).features.get(speaker.casefold()):  # As in "colour: red".
            text, speaker = typed, None
        text, setting = without_setting(text)
        text, row = without_row(text)
        if speaker or setting or row or self._concludes(text):
            return self._feedback(text, typed, speaker or self.who, setting, row)
        self._describe(self._updated(text), typed)
        return Reply(f"In this case {Words(self.base.vocabulary).brief(self.case)}.")

    def _is_name(self, typed: str) -> bool:
        """ "I am Ann." gives a name, and "I am self-employed." a fact."""
        try:
            parse_formula(f"I am {typed}", self.base)
        except AdviseeError:
            values = (names.get(names.key(typed)) for names in lexicon_of(self.base.vocabulary).values.values())
            return typed[0].isupper() and not any(values)
        return False

    def _concludes(self, text: str) -> bool:
        try:
            return concludes(text, self.base)
        except UnknownName as error:
            is_about_user = re.match(r"(?i)i(?: am|['’]m) ", text)
            error.remedy += (
                ' To give your name, say "My name is …".' if is_about_user else ' Say "help" to see what I understand.'
            )
            raise

    # Changes

    def _write(self, text: str, typed: str, base: Base | None = None) -> None:
        turn = self._working
        if text != turn.version.text:
            self._memory.add(Undoable(typed, self.case, turn.version.text, text))
            turn.version = Version(
                text, parse_base(text, self.store.path) if base is None else base, turn.version.table
            )
            turn.undoes = None

    def _put(self, base: Base, typed: str) -> None:
        if base is not self.base:
            text, base = written(base, self.store.path)
            self._write(text, typed, base)

    def _declare(self, statement: BaseStatement, typed: str) -> Reply:
        before = self.base
        if statement.topic == "setting":
            statement = statement._replace(value=setting_named(statement.value))
        elif statement.topic in FILES:
            statement = statement._replace(value=self._table_path(statement.value))
        statement = with_declared_names(statement, before.vocabulary)
        self._write(declaring(before, statement, self.store.path), typed)
        lines = [listings.declared(statement, before, self.base)]
        if statement.topic == "claim":
            lines += self._model.check(statement.value)[1], _ONLY_CHECKED
        return Reply("\n".join(lines))

    def _table_path(self, typed: Path) -> Path:
        """Whoever can talk to the base, over the web too, must not be able to read other files through it."""
        folder = (self.store.path or Path("base")).absolute().parent
        if not (folder / typed).resolve().is_relative_to(folder.resolve()):
            raise AdviseeError(
                "The file must be in the base's folder, or below it.", "Move it, or edit the base's file."
            )
        return folder / typed

    def _feedback(self, text: str, typed: str, speaker: str | None, setting: str | None, row: int | None) -> Reply:
        def revise(base: Base) -> Revision:
            try:
                rules = parse_rules(text, base)
            except Ungrouped as query:  # Each reading keeps its speaker and its setting.
                opening = typed.removesuffix(text) if typed.endswith(text) else ""
                query.readings = [opening + each for each in query.readings]
                raise
            if row is not None:
                self._memory.case = self._row(row)
            if rules[0].body is TRUE and (row is not None or _EVERYWHERE.isdisjoint(sentence_of(text).keys)):
                if self.case is TRUE:
                    remedy = 'Add a condition with "if", describe a case first, or say "always".'
                    raise NotUnderstood("In which cases is that so?", remedy)
                rules[0] = replace(rules[0], body=self.case)
            return base.revise(rules, setting, by=speaker)

        return self._revised(typed, speaker, revise)

    def _revised(self, typed: str, who: str | None, revise: Callable[[Base], Revision]) -> Reply:
        refuse_policy(self.base, self.store.path)
        turn, before, revision = self._working, self._version.text, revise(self.base)
        if revision.parts and not any(part.rule for part in revision.parts) and revision.base is revision.before:
            self._latest = before, revision
            raise AdviseeError(revision_text(revision))
        if revision.before is not self.base:  # A rule is being replaced, and the postulates judge from without it.
            before = written(revision.before, self.store.path)[0]
        self._put(revision.base, typed)
        self._memory.supposed = None
        turn.revision, turn.revised, turn.by = revision, noted(revision, before, turn.version.text), who
        lines, touched = [revision_text(revision)], features_in(*(part.feedback.body for part in revision.parts))
        for claim in () if self.is_rehearsing else self.base.link.claims:
            if self.base.vocabulary[claim.feature] in touched and (found := self._model.check(claim, 2))[0] is False:
                lines.append(f'Warning: the base says "{claim_sentence(claim)}" {found[1]}')
        return Reply("\n".join(lines))

    def _on_consolidate(self, request: BaseRequest, typed: str) -> Reply:
        return self._revised(typed, self.who, Base.consolidate)

    def _on_protect(self, request: BaseRequest, typed: str) -> Reply:
        protected = request.name == "protect"
        self._put(self.base.protecting([request.number or 0], protected), typed)
        return Reply(
            f"Rule {request.number} is {'protected: no feedback will change it' if protected else 'not protected'}."
        )

    _on_unprotect = _on_protect

    def _on_forget(self, request: BaseRequest, typed: str) -> Reply:
        rule = self.base.rule(request.number or 0)
        self._put(self._without(rule), typed)
        return Reply(f"I dropped rule {rule.number}: {Words(self.base.vocabulary).brief_rule(rule)}")

    def _change(self, number: int, text: str, typed: str) -> Reply:
        """The new wording is feedback like any other, to the base without the old rule. It keeps the number."""
        old, rules = self.base.rule(number), parse_rules(text, self.base)
        revision = self._without(old).revise(rules, by=self.who, number=number)
        if not any(part.rule for part in revision.parts):
            raise AdviseeError(revision_text(revision), f"Rule {number} stays as it is.")
        reply = self._revised(typed, self.who, lambda _: revision)
        return Reply(f'{reply.text}\nRule {number} was: "{Words(self.base.vocabulary).brief_rule(old)}"')

    def _without(self, rule: ClassRule) -> Base:
        if rule.protected:
            raise AdviseeError(f"Rule {rule.number} is protected.", f'Say "Unprotect rule {rule.number}." first.')
        return replace(self.base, rules=tuple(each for each in self.base.rules if each is not rule))

    def _on_undo(self, request: BaseRequest, typed: str) -> Reply:
        return Reply(f'I have taken back: "{self.undo()}"')

    def _on_history(self, request: BaseRequest, typed: str) -> Reply:
        return Reply(self.history())

    def _on_user(self, request: BaseRequest, typed: str) -> Reply:
        self.who = request.rest
        return Reply(f"Hello, {self.who}. Your feedback will carry your name.")

    _on_i_am = _on_user

    def _on_postulates(self, request: BaseRequest, typed: str) -> Reply:
        revision = self.last_revision()
        report, words = revision.postulates, Words(revision.before.vocabulary)
        lines = [report_text(report, lambda witness: witness_words(witness, revision.before, revision.base))]
        lines += (f"The feedback was: {words.brief_rule(part.feedback)}" for part in revision.parts)
        asks = typed.casefold().startswith(("do ", "did "))
        holds = report.keeps_promises if "promise" in typed.casefold() and report.promised else report.holds
        return Reply("\n".join(lines), ("yes" if holds else "no") if asks else None)

    def _on_postulate(self, request: BaseRequest, typed: str) -> Reply:
        revision = self.last_revision()
        name = postulate_named(re.sub(r"(?i)\b(?:the|postulate(?: of)?)\b", "", request.rest), revision.postulates)
        verdict = revision.postulates[name]
        if verdict.holds is None:
            return Reply(f"I ran out of time for {title(name)}.", "unknown")
        answer = "yes" if verdict.holds == ("hold" in sentence_of(typed).keys) else "no"
        why = "" if verdict.witness is None else f" {witness_words(verdict.witness, revision.before, revision.base)}"
        return Reply(f"{answer.title()}, {title(name)} {'holds' if verdict.holds else 'fails'}.{why}", answer)

    def last_revision(self) -> Revision:
        """The latest that has not been undone."""
        if self._turn and self._turn.revision:
            return self._turn.revision
        if self._latest and self._latest[0] == self._version.text:
            return self._latest[1]
        if revision := last_stored(self.store, self._turn and self._turn.undoes):
            return revision
        raise AdviseeError("There is no revision to judge.", "Give some feedback first.")
