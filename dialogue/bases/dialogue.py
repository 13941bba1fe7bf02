"""One user's conversation with a base. Many can share a store: a dialogue owns only its case and its speaker."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ...grammar.bases.answers import class_mentioned, class_words, reasons
from ...grammar.bases.base_reader import declared_name, parse_base, refuse_policy
from ...grammar.bases.base_writer import declaring
from ...grammar.bases.conditions import lexicon_of
from ...grammar.bases.declarations import Statement, read_statement
from ...grammar.bases.reports import revision_text
from ...grammar.bases.requests import Request, read_request, without_row, without_setting, without_speaker
from ...grammar.bases.rule_reader import concludes, parse_feedback, parse_formula, sentence_of
from ...grammar.bases.verdict_words import report_text
from ...grammar.bases.witnesses import witness_words
from ...grammar.bases.words import Words
from ...grammar.lexicon.tokens import sentences
from ...kb.errors import AdviseeError, Contradiction, NotUnderstood
from ...kb.revision.base import Base
from ...kb.revision.classifying import judge
from ...kb.revision.features import UnknownName
from ...kb.revision.formulas import TRUE, Formula, all_of, conjuncts, nodes, thresholds
from ...kb.revision.outcome import Revision
from ...kb.revision.sat import satisfiable
from ...kb.revision.settings import setting_named
from ..reply import Reply, combined
from ..store import Store, Version
from . import listings
from .editing import put, revise_stored
from .pending import Pending

_DESCRIBE = 'Describe one ("The colour is red.") or pick one from the table ("Take row 2.").'


def _sentences(text: str) -> list[str]:
    return [each for line in text.split("\n") for each in sentences(line.strip())]


class BaseDialogue:
    def __init__(self, store: Store[Base], user: str | None = None) -> None:
        self.store = store
        self.user = user
        """Who backs the feedback, unless a sentence names someone else."""
        self._case: Formula = TRUE
        self._revisions: list[Revision] = []

    @property
    def base(self) -> Base:
        return self.store.current().content

    def say(self, sentence: str) -> Reply:
        """The reply to one sentence. If it is refused, the base and the case are as they were."""
        case = self._case
        try:
            reply = self._understand(" ".join(sentence.splitlines()).strip())
        except AdviseeError as error:
            reply = Reply(str(error), refused=True)
        self._case = case if reply.refused else self._case
        return reply

    def say_all(self, text: str) -> Reply:
        """The reply to any number of sentences. They make one change, and if one is refused, nothing changes."""
        said = _sentences(text)
        return self._together(text, lambda version: version) if len(said) > 1 else self.say("".join(said))

    def begin(self, text: str, start: Callable[[str], str]) -> Reply:
        """As `say_all`, for a file that is not yet a base. `start` turns its text into that of one."""
        return self._together(text, lambda old: Version(new := start(old.text), parse_base(new, self.store.path)))

    def _together(self, text: str, start: Callable[[Version[Base]], Version[Base]]) -> Reply:
        said, store, state, done = _sentences(text), self.store, dict(vars(self)), False

        def rehearse(version: Version[Base]) -> tuple[Pending, Reply]:
            vars(self).update(state)
            self.store = pending = Pending(store, start(version))
            replies = []
            for sentence in said:
                replies.append(reply := self.say(sentence))
                if reply.refused:
                    note = f'\nI stopped at "{sentence[:80]}", and have not acted on any of these sentences.'
                    return pending, Reply(reply.text + note * (len(said) > 1), refused=True)
            self.store = store
            return pending, combined(replies)

        try:
            pending, reply = rehearse(before := store.current())
            if not reply.refused and pending.current().text != before.text:
                with store.editing(" ".join(text.split()), self.user) as draft:
                    if draft.before.text != before.text:  # Someone was quicker: say it again to their version.
                        pending, reply = rehearse(draft.before)
                    if not reply.refused:
                        pending.fill(draft)
            done = not reply.refused
            return reply
        except AdviseeError as error:
            return Reply(str(error), refused=True)
        finally:
            if not done:
                self.__dict__ = state

    def _understand(self, typed: str) -> Reply:
        words = sentence_of(typed)
        if not words.keys:
            return Reply('Say "help" to see what I understand.', refused=True)
        if not set(self.base.vocabulary.features).issuperset(thresholds(nodes([self._case]))):
            self._case = TRUE  # One of its features has been declared anew.
        if request := read_request(typed):
            if request.name in listings.ANSWERS:
                return listings.ANSWERS[request.name](self.store, request)
            return getattr(self, f"_on_{request.name}")(request, typed)
        if typed.endswith("?"):
            raise NotUnderstood("I cannot answer that.", 'Ask "What is the class?" or "Why?", or say "help".')
        if statement := read_statement(words):
            return self._declare(statement, typed)
        refuse_policy(self.base, self.store.path)
        text, speaker = without_speaker(typed)
        if speaker and lexicon_of(self.base.vocabulary).features.get(speaker.casefold()):  # As in "colour: red".
            text, speaker = typed, None
        text, setting = without_setting(text)
        text, row = without_row(text)
        if speaker or setting or row or self._concludes(text):
            return self._feedback(text, typed, speaker or self.user, setting, row)
        self._case = self._updated(text)
        return Reply(f"In this case {Words(self.base.vocabulary).brief(self._case)}.")

    def _concludes(self, text: str) -> bool:
        try:
            return concludes(text, self.base)
        except UnknownName as error:
            error.remedy += ' Say "help" to see what I understand.'
            raise

    # Changes

    def _declare(self, statement: Statement, typed: str) -> Reply:
        with self.store.editing(typed, self.user) as draft:
            before = draft.before.content
            if statement.topic == "setting":
                statement = statement._replace(value=setting_named(statement.value))
            elif statement.topic == "sensitive":
                statement = statement._replace(
                    name=declared_name(statement.name, lexicon_of(before.vocabulary).features)
                )
            elif statement.topic == "data":
                statement = statement._replace(value=self._table_path(statement.value))
            draft.text = declaring(before, statement, self.store.path)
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
            rule = parse_feedback(text, base)
            if row is not None:
                self._case = self._row(row)
                rule = replace(rule, body=rule.body & self._case) if rule.body is TRUE else rule
            elif rule.body is TRUE and not {"always", "never", "every", "all"} & set(sentence_of(text).keys):
                if self._case is TRUE:
                    remedy = 'Add a condition with "if", describe a case first, or say "always".'
                    raise NotUnderstood("In which cases is that so?", remedy)
                rule = replace(rule, body=self._case)
            return base.revise(rule, setting, by=speaker)

        return self._revised(typed, speaker, revise)

    def _revised(self, typed: str, who: str | None, revise: Callable[[Base], Revision]) -> Reply:
        revision = revise_stored(self.store, typed, who, revise)
        self._revisions = [*self._revisions[-9:], revision]
        untaken = bool(revision.parts) and not any(part.rule for part in revision.parts)
        return Reply(revision_text(revision), refused=untaken and revision.base is revision.before)

    def _on_consolidate(self, request: Request, typed: str) -> Reply:
        return self._revised(typed, self.user, Base.consolidate)

    def _on_protect(self, request: Request, typed: str) -> Reply:
        protected = request.name == "protect"
        with self.store.editing(typed, self.user) as draft:
            put(draft, draft.before.content.protecting([request.number or 0], protected), self.store.path)
        return Reply(
            f"Rule {request.number} is {'protected: no feedback will change it' if protected else 'not protected'}."
        )

    _on_unprotect = _on_protect

    def _on_forget(self, request: Request, typed: str) -> Reply:
        with self.store.editing(typed, self.user) as draft:
            base = draft.before.content
            rule = base.rule(request.number or 0)
            if rule.protected:
                raise AdviseeError(f"Rule {rule.number} is protected.", f'Say "Unprotect rule {rule.number}." first.')
            put(draft, replace(base, rules=tuple(each for each in base.rules if each is not rule)), self.store.path)
        return Reply(f"I dropped rule {rule.number}: {Words(base.vocabulary).brief_rule(rule)}")

    def _on_undo(self, request: Request, typed: str) -> Reply:
        return Reply(f"I took back: {self.store.undo(self.user).words}")

    def _on_user(self, request: Request, typed: str) -> Reply:
        self.user = request.rest
        return Reply(f"Hello, {self.user}. Your feedback will carry your name.")

    def _on_postulates(self, request: Request, typed: str) -> Reply:
        revision = self._last_revision()
        report = revision.postulates
        text = report_text(report, lambda witness: witness_words(witness, revision.before, revision.base))
        asks = typed.casefold().startswith(("do ", "did "))
        return Reply(text, ("yes" if report.holds else "no") if asks else None)

    def _last_revision(self) -> Revision:
        """The latest that has not been undone: one of this dialogue, or else the journal's last change."""
        rules = self.base.rules
        for revision in reversed(self._revisions):
            if [rule.number for rule in revision.base.rules] == [rule.number for rule in rules]:
                return revision
        if change := self.store.last_change():
            before, after = self.store.at(change.before), self.store.at(change.after)
            text = without_setting(without_speaker(change.words)[0])[0]
            try:
                if (rule := parse_feedback(text, before)).body is not TRUE:
                    return Revision.observed(before, rule, after)
            except NotUnderstood:
                pass
        raise AdviseeError("There is no revision to judge.", "Give some feedback first.")

    # Cases

    def _updated(self, text: str) -> Formula:
        """The case with some facts added. They replace whatever was said about the same features."""
        facts = parse_formula(text, self.base)
        if not satisfiable(facts):
            raise Contradiction("No case can be like that.", "Give each feature one value.")
        changed = thresholds(nodes([facts])).keys()
        return all_of([*(part for part in conjuncts(self._case) if not changed & thresholds(nodes([part]))), facts])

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
            self._case = self._row(row)
        if self._case is TRUE:
            raise NotUnderstood("There is no case yet.", _DESCRIBE)
        return self._case

    def _on_new_case(self, request: Request, typed: str) -> Reply:
        self._case = TRUE
        return Reply(f"This is a new case. {_DESCRIBE}")

    def _on_case(self, request: Request, typed: str) -> Reply:
        return Reply(f"In this case {Words(self.base.vocabulary).formula(self._asked_about(None))}.")

    def _on_row(self, request: Request, typed: str) -> Reply:
        case, base = self._asked_about(request.number), self.base
        facts = Words(base.vocabulary).formula(case)
        return Reply(f"In row {request.number} {facts}.\n{class_words(judge(base, case), case, base)}")

    def _on_class(self, request: Request, typed: str) -> Reply:
        case = self._asked_about(request.number)
        return Reply(class_words(judge(self.base, case), case, self.base))

    def _on_what_if(self, request: Request, typed: str) -> Reply:
        refuse_policy(self.base, self.store.path)
        case, base = self._updated(request.rest), self.base
        judgement = judge(base, case)
        return Reply("\n".join([class_words(judgement, case, base), *reasons(judgement, case, base)]))

    def _on_whether(self, request: Request, typed: str) -> Reply:
        text, row = without_row(request.rest)
        text, _, supposed = text.partition(" if ")
        name, denied = class_mentioned(text, self.base)
        if name is None:
            known = ", ".join(self.base.vocabulary.classes[:12])
            raise NotUnderstood("I can only say whether the case has a class.", f"The classes are {known}.")
        case = self._case if supposed and row is None else self._asked_about(row)
        case = self._updated(supposed) if supposed else case
        judgement = judge(self.base, case)
        if not judgement.possible or (name in judgement.possible and not judgement.decided):
            return Reply(class_words(judgement, case, self.base), "unknown")
        answer = "yes" if (name == judgement.decided) != denied else "no"
        return Reply(f"{answer.title()}. The class is {Words(self.base.vocabulary).head(judgement.possible)}.", answer)

    def _on_why(self, request: Request, typed: str) -> Reply:
        text, row = without_row(request.rest)
        case, base = self._asked_about(row), self.base
        name, denied = class_mentioned(text, base)
        judgement = judge(base, case)
        lines = [class_words(judgement, case, base)]
        if name and judgement.decided and (name == judgement.decided) == denied:
            lines[0] = f"In fact the class is {Words(base.vocabulary).head([judgement.decided])}."
        against = name if name and name not in judgement.possible else None
        return Reply("\n".join([*lines, *reasons(judgement, case, base, against)]))
