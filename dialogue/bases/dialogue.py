"""One user's conversation with a base. Many can share a store: a dialogue owns only its case and its speaker."""

import json
import re
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path

from ...grammar.bases.answers import class_mentioned, class_words, reasons
from ...grammar.bases.base_reader import declared_name, parse_base, refuse_policy
from ...grammar.bases.base_requests import (
    KEYWORDS,
    BaseRequest,
    read_base_request,
    without_row,
    without_setting,
    without_speaker,
)
from ...grammar.bases.base_writer import declaring, written
from ...grammar.bases.declarations import BaseStatement, read_statement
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
from ...kb.errors import AdviseeError, Contradiction, FileProblem, NotUnderstood
from ...kb.revision.base import Base
from ...kb.revision.classifying import Classification, judge
from ...kb.revision.features import UnknownName
from ...kb.revision.formulas import TRUE, Formula, all_of, conjuncts, features_in
from ...kb.revision.outcome import Revision
from ...kb.revision.sat import satisfiable
from ...kb.revision.settings import setting_named
from ...kb.revision.verdicts import postulate_named
from ..journal import Decision
from ..reply import Reply
from ..reviewing.reviewed import Questioned, ReviewedDialogue
from ..steps import Trail, Undoable, change_undone, stored_step
from ..store import Revised, Store, Version
from . import listings
from .base_review import class_effect, questioned_case
from .beginning import news
from .revisions import last_stored, noted
from .saved_cases import case_of

_BY_NUMBER = ("rule", "protect", "unprotect", "forget")
_EVERYWHERE = frozenset(("always", "never", "every", "all", "everyone", "everything", "anyone", "if"))
_DESCRIBE = 'Describe one ("The colour is red.") or pick one from the table ("Take row 2.").'


@dataclass
class _BaseMemory(Trail[Formula]):
    case: Formula = TRUE
    recorded: tuple[str, Formula] | None = None


@dataclass
class _BaseTurn:
    """A working copy of the base, and what the journal is to keep if the turn goes well."""

    version: Version[Base]
    decisions: list[tuple[Version[Base], Formula]]
    by: str | None = None
    undoes: int | None = None
    revision: Revision | None = None
    revised: Revised | None = None


class BaseDialogue(ReviewedDialogue[Base]):
    keywords = KEYWORDS

    def __init__(self, store: Store[Base], user: str | None = None) -> None:
        """`user` backs the feedback, unless a sentence names someone else."""
        self.store, self.who = store, user
        self.answered: tuple[Base, Formula] | None = None
        """The base and the case that the last turn asked about."""
        self._memory = _BaseMemory()
        self._turn: _BaseTurn | None = None
        self._latest: tuple[str, Revision] | None = None
        """This dialogue's last revision, which may have changed nothing, and the text that it left."""
        self._start: Callable[[str], str] | None = None

    @property
    def base(self) -> Base:
        base = self._version.content
        if not isinstance(base, Base):
            raise AdviseeError("The file is a policy again.", 'Say "Undo." on its own.')
        return base

    @property
    def case(self) -> Formula:
        return self._memory.case

    @property
    def draft(self) -> Version[Base]:
        return self._version

    @property
    def trail(self) -> Trail[Formula]:
        return self._memory

    @property
    def _version(self) -> Version[Base]:
        return self._turn.version if self._turn else self.store.current()

    @property
    def _working(self) -> _BaseTurn:
        assert self._turn
        return self._turn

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
            self._turn = _BaseTurn(version, [])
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

    def _recorded(self, turn: _BaseTurn, reply: Reply) -> Reply:
        try:
            for version, case in turn.decisions:
                current, words = self.store.current(), Words(version.content.vocabulary)
                facts = json.dumps(
                    {"facts": [sentence(words.formula(each)) for each in conjuncts(case)]}, ensure_ascii=False
                )
                self.store.record(current if current.text == version.text else version, [facts], self.signature)
        except FileProblem as error:
            return replace(reply, text=f"{reply.text}\nI could not keep this decision. {error}")
        return reply

    def help(self) -> str:
        return listings.HELP

    def questioned(self) -> Questioned:
        return questioned_case(self.base, self.case)

    def effect(self, before: Base, after: Base) -> list[str]:
        return class_effect(before, after)

    def check(self) -> Reply:
        return listings.consistency(self.base)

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
            self._memory.case = step.situation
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
        elif statement.topic == "sensitive":
            statement = statement._replace(name=declared_name(statement.name, lexicon_of(before.vocabulary).features))
        elif statement.topic == "data":
            statement = statement._replace(value=self._table_path(statement.value))
        self._write(declaring(before, statement, self.store.path), typed)
        return Reply(listings.declared(statement, before, self.base))

    def _table_path(self, typed: Path) -> Path:
        """Whoever can talk to the base, over the web too, must not be able to read other files through it."""
        folder = (self.store.path or Path("base")).absolute().parent
        if not (folder / typed).resolve().is_relative_to(folder.resolve()):
            raise AdviseeError(
                "The table must be in the base's folder, or below it.", "Move it, or edit the base's file."
            )
        return folder / typed

    def _feedback(self, text: str, typed: str, speaker: str | None, setting: str | None, row: int | None) -> Reply:
        def revise(base: Base) -> Revision:
            try:
                rules = parse_rules(text, base)
            except Ungrouped as query:  # Each reading keeps its speaker and its setting.
                opening = typed[: len(typed) - len(without_setting(without_speaker(typed)[0])[0])] * bool(
                    speaker or setting
                )
                raise Ungrouped([opening + each for each in query.readings], query.place) from None  # pyright: ignore[reportArgumentType]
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
        self._put(revision.base, typed)
        turn.revision, turn.revised, turn.by = revision, noted(revision, before, turn.version.text), who
        return Reply(revision_text(revision))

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
        base = self.base
        rule = base.rule(request.number or 0)
        if rule.protected:
            raise AdviseeError(f"Rule {rule.number} is protected.", f'Say "Unprotect rule {rule.number}." first.')
        self._put(replace(base, rules=tuple(each for each in base.rules if each is not rule)), typed)
        return Reply(f"I dropped rule {rule.number}: {Words(base.vocabulary).brief_rule(rule)}")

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

    # Cases

    def _describe(self, case: Formula, typed: str) -> None:
        self._memory.add(Undoable(typed, self.case))
        self._memory.case = case

    def _judged(self, case: Formula) -> Classification:
        """Decide a case. The one at hand is kept in the journal, unless it is there already."""
        self.answered, version = (self.base, case), self._version
        if case is self.case and case is not TRUE and self._memory.recorded != (version.text, case):
            self._memory.recorded = version.text, case
            self._working.decisions.append((version, case))
        return judge(self.base, case)

    def _updated(self, text: str) -> Formula:
        """The case with some facts added. They replace whatever was said about the same features."""
        facts = parse_formula(text, self.base)
        if not satisfiable(facts):
            raise Contradiction("No case can be like that.", "Give each feature one value.")
        changed = features_in(facts)
        return all_of([*(part for part in conjuncts(self.case) if not changed & features_in(part)), facts])

    def _row(self, number: int) -> Formula:
        table = self.base.table
        if table is None or not table.size:
            raise AdviseeError("The base has no rows.", 'Name its table: The data is in "cases.csv".')
        at = int(table.numbers.searchsorted(number))
        if at == table.size or table.numbers[at] != number:
            remedy = f"Its cases are in rows {table.numbers[0]} to {table.numbers[-1]}, as a spreadsheet counts them."
            raise AdviseeError(f"The table has no case in row {number}.", remedy)
        return self.base.vocabulary.instance(table.point(at))

    def _asked_about(self, row: int | None) -> Formula:
        refuse_policy(self.base, self.store.path)
        if row is not None:
            self._memory.case = self._row(row)
        if self.case is TRUE:
            raise NotUnderstood("There is no case yet.", _DESCRIBE)
        return self.case

    def _on_new_case(self, request: BaseRequest, typed: str) -> Reply:
        self._describe(TRUE, typed)
        return Reply(f"This is a new case. {_DESCRIBE}")

    def _on_case(self, request: BaseRequest, typed: str) -> Reply:
        return Reply(f"In this case {Words(self.base.vocabulary).formula(self._asked_about(None))}.")

    def _on_row(self, request: BaseRequest, typed: str) -> Reply:
        case, base = self._asked_about(request.number), self.base
        facts = Words(base.vocabulary).formula(case)
        return Reply(f"In row {request.number} {facts}.\n{class_words(self._judged(case), case, base)}")

    def _on_class(self, request: BaseRequest, typed: str) -> Reply:
        case = self._asked_about(request.number)
        judgement, self.asked_value = self._judged(case), True
        return Reply(class_words(judgement, case, self.base), value=judgement.decided)

    def _on_what_if(self, request: BaseRequest, typed: str) -> Reply:
        refuse_policy(self.base, self.store.path)
        case, base = self._updated(request.rest), self.base
        judgement = self._judged(case)
        return Reply("\n".join([class_words(judgement, case, base), *reasons(judgement, case, base)]))

    def _on_whether(self, request: BaseRequest, typed: str) -> Reply:
        text, row = without_row(request.rest)
        text, _, supposed = text.partition(" if ")
        name, denied = class_mentioned(text, self.base)
        if name is None:
            known = ", ".join(self.base.vocabulary.classes[:12])
            raise NotUnderstood("I can only say whether the case has a class.", f"The classes are {known}.")
        case = self.case if supposed and row is None else self._asked_about(row)
        case = self._updated(supposed) if supposed else case
        judgement = self._judged(case)
        if not judgement.possible or (name in judgement.possible and not judgement.decided):
            return Reply(class_words(judgement, case, self.base), "unknown")
        answer = "yes" if (name == judgement.decided) != denied else "no"
        return Reply(f"{answer.title()}. The class is {Words(self.base.vocabulary).head(judgement.possible)}.", answer)

    def _on_decisions(self, request: BaseRequest, typed: str) -> Reply:
        lines = []
        for decision in reversed(self.store.journal.decisions(10)):
            try:
                base, case = self._decided(decision)
                outcome = f"{Words(base.vocabulary).brief(case)}. {class_words(judge(base, case), case, base)}"
            except AdviseeError as error:  # One case that cannot be read must not hide the others.
                outcome = f"no answer. {error.cause}"
            lines.append(f"{decision.id}. {decision.time.astimezone():%Y-%m-%d %H:%M}: {outcome}")
        return Reply("\n".join(lines) or "I have made no decisions yet.")

    def _on_decision(self, request: BaseRequest, typed: str) -> Reply:
        decision = self.store.decision(request.number or 0)
        base, case = self.answered = self._decided(decision)
        judgement, self._memory.case = judge(base, case), case
        lines = [f"In decision {decision.id} {Words(base.vocabulary).formula(case)}."]
        lines += ["The base has changed since; this is how it stood then."] * (base is not self.base)
        return Reply("\n".join([*lines, class_words(judgement, case, base), *reasons(judgement, case, base)]))

    def _decided(self, decision: Decision) -> tuple[Base, Formula]:
        base = self.store.at(decision.version)
        if not isinstance(base, Base):
            raise AdviseeError(f"Decision {decision.id} was made before the file became a base.")
        return base, case_of(json.loads(decision.situation), base)

    def _on_why(self, request: BaseRequest, typed: str) -> Reply:
        text, row = without_row(request.rest)
        case, base = self._asked_about(row), self.base
        name, denied = class_mentioned(text, base)
        judgement = self._judged(case)
        lines = [class_words(judgement, case, base)]
        if name and judgement.decided and (name == judgement.decided) == denied:
            lines[0] = f"In fact the class is {Words(base.vocabulary).head([judgement.decided])}."
        against = name if name and name not in judgement.possible else None
        return Reply("\n".join([*lines, *reasons(judgement, case, base, against)]))
