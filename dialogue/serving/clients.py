"""One client of a server: its own dialogue, and what it is shown of it."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from threading import Lock
from typing import TYPE_CHECKING, Any

from ...grammar.files.document import Document
from ...grammar.files.table_files import no_working_folder
from ...grammar.lexicon.tokens import tidy
from ...kb.errors import AdviseeError
from ..assistant import Assistant
from ..journal import Decision
from ..loop import request_in
from ..policy import asking
from ..privacy import person_behind
from ..replies.inquiry import Inquiry
from ..reply import Reply
from ..reviewing.example_runs import ExampleResult
from ..reviewing.previews import Preview
from ..reviewing.records import search_words, sent_values
from ..reviewing.reviewed import ReviewedDialogue
from ..store import Store, version_name
from . import decisions, fact_form, views
from .rule_list import policy_rules
from .shown import (
    Argument,
    Hint,
    ListedDecision,
    PastDecision,
    Rules,
    ShownCheck,
    ShownDescription,
    ShownExplanation,
    ShownLine,
    ShownRevision,
    View,
)

if TYPE_CHECKING:
    from ...explain.description import Describer, Description
    from ..descriptions import ModelDialogue
    from .base_views import ServedBaseDialogue

MAX_TYPED = 500
"""Longer text gets no read-back or completion while it is typed."""
_ABOUT_LAST_ANSWER = ("why", "why_rule", "tree", "graph")


class Client:
    """It does one thing at a time: whoever calls it holds `busy`."""

    title = ""
    example: str | None = None

    def __init__(self) -> None:
        self.id, self.busy = token_hex(8), Lock()
        self.person = person_behind(self.id)
        """Whose the decisions of this dialogue are."""
        self.replies: dict[str, Reply] = {}
        """The latest, by the ticket that each was asked for with."""

    @property
    def store(self) -> Store[Any]:
        raise AdviseeError("A model has no rules or decisions to show.", "Ask about it with /api/say.")

    def say(self, text: str, who: str | None) -> Reply:
        raise NotImplementedError

    def view(self) -> View:
        raise NotImplementedError

    def hint(self, typed: str) -> Hint:
        raise NotImplementedError

    def revision(self) -> ShownRevision | None:
        return None

    def coached(self) -> "Coached":
        if not isinstance(self, Coached):
            raise AdviseeError("A model has no rules or facts to work on.", "Ask about it with /api/say.")
        return self


class Coached(Client):
    """The client of a policy or a base."""

    def __init__(self, store: Store[Any]) -> None:
        super().__init__()
        self._assistant = Assistant(store, bases=lambda: self._bases)
        self._assistant.policies.is_remote = True
        self._answered = False
        self._check: ShownCheck | None = None

    @property
    def store(self) -> Store[Any]:
        return self._assistant.store

    @no_working_folder()
    def say(self, text: str, who: str | None) -> Reply:
        policies = self._assistant.policies
        last = policies.memory.last
        self._attend(who)
        reply = self._assistant.say(text)
        self._answered, self._check = False, None
        if not reply.refused:
            version, dialogue = self.store.current(), self._attend(who)
            requests = {_request_name(each, dialogue is policies) for each in dialogue.heard}
            self._answered = policies.memory.last is not last or not requests.isdisjoint(_ABOUT_LAST_ANSWER)
            if not requests.isdisjoint(("check", "consistent")):
                self._check = ShownCheck(reply.text, version_name(version.text, version.content))
        return reply

    @no_working_folder()
    def preview(self, text: str, who: str | None) -> Preview:
        self._attend(who)
        return self._assistant.preview(text)

    @no_working_folder()
    def examples(self) -> list[ExampleResult]:
        return self._assistant.dialogue.example_results()

    def decisions(self, limit: int, up_to: int, search: str) -> list[ListedDecision]:
        listed = []
        for each in self.store.journal.decisions(limit, up_to, search_words(search)):
            try:
                (recalled,) = decisions.latest(self.store, 1, each.id)
                if by_model := self._by_model(each):
                    recalled = replace(recalled, outcome=by_model.lines[:1])
            except AdviseeError as error:  # One situation that has no answer must not hide the others.
                recalled = PastDecision(each.id, each.time, each.who, "", [], [f"No answer. {error.cause}"])
            listed.append(ListedDecision(**vars(recalled), values=sent_values(each)))
        return listed

    def explain(self, number: int) -> ShownExplanation:
        found, by_model = decisions.explain(self.store, number), self._by_model(self.store.decision(number))
        return replace(found, outcome=by_model.lines[:1], argument=by_model) if by_model else found

    def _by_model(self, decision: Decision) -> Argument | None:
        return None if isinstance(self.store.at(decision.version), Document) else self._bases.by_model(decision)

    def setting(self, name: str, value: str) -> str:
        """The sentence that gives a field of the form this value."""
        if self._attend() is not self._assistant.policies:
            return self._bases.setting(name, value.strip())
        turn = self._assistant.policies.turn()
        try:
            now = Inquiry(turn.document, turn.situation)
        except AdviseeError:
            now = None
        return fact_form.setting(turn.document, turn.situation, now, name, tidy(value))

    def made_last_change(self, text: str) -> bool:
        """Whether the latest change of the file came from these words, and is no undoing."""
        latest = self.store.journal.changes(1)
        said = iter(_letters(text))  # The history leaves out the sentences that changed no rule.
        return bool(latest) and latest[0].undoes is None and all(each in said for each in _letters(latest[0].words))

    def view(self) -> View:
        version = self.store.current()
        if self._attend() is self._assistant.policies:
            view, trail = self._policy_view(), self._assistant.policies.memory
        else:
            view, trail = self._base_view(version_name(version.text)), self._bases.trail
        undoable, redoable = (
            any(step.text is not None and step.after == version.text for step in steps[-1:])
            for steps in (trail.steps, trail.undone)
        )
        return replace(view, rules=rules(self.store), undoable=undoable, redoable=redoable, check=self._check)

    def _policy_view(self) -> View:
        turn = self._assistant.policies.turn()
        last, situation = turn.memory.last, turn.situation
        answer = views.argument(last, []) if last and self._answered else None
        try:
            now = Inquiry(turn.document, situation)
            present, values = views.argument(now, asking.summary(now)), fact_form.worked_out(now)
        except AdviseeError as error:
            # Facts that the policy cannot take must not hide the rules and the fields that would mend them.
            now, present, values = None, Argument([str(error)]), []
        facts = fact_form.form_fields(turn.document, situation, now)
        return View("policy", None, facts, present, answer, values=values, situation=situation.sentences())

    def _base_view(self, version: str) -> View:
        from ..bases.base_review import case_sentences

        bases = self._bases
        present, answer = bases.present(), bases.answer()
        if answer and bases.answered:
            answer = replace(answer, version=version if bases.answered[0] is bases.base else "earlier")
        present, situation = present and replace(present, version=version), case_sentences(bases.base, bases.case)
        return View("base", None, bases.form_fields(), present, answer, situation=situation)

    def _attend(self, who: str | None = None) -> ReviewedDialogue[Any]:
        """The dialogue for what the file is now, ready for this person."""
        if (dialogue := self._assistant.dialogue) is not self._assistant.policies:
            self._bases.catch_up()
        dialogue.who, dialogue.person = who or dialogue.who, self.person
        return dialogue

    @no_working_folder()
    def hint(self, typed: str) -> Hint:
        content = self.store.current().content
        if len(typed) > MAX_TYPED:
            return Hint()
        if isinstance(content, Document):
            return Hint(views.reading(self._assistant.policies.turn(), typed), self._assistant.completions(typed))
        from . import base_views

        return base_views.hint(content, typed)

    def revision(self) -> ShownRevision | None:
        return None if isinstance(self.store.current().content, Document) else self._bases.revision()

    @cached_property
    def _bases(self) -> "ServedBaseDialogue":
        from .base_views import ServedBaseDialogue

        bases = ServedBaseDialogue(self.store, self._assistant.policies.who)
        bases.person = self.person
        return bases


class Inquirer(Client):
    """The client of a model. The words that it defines are its own, so it has a describer of its own."""

    def __init__(self, describer: Callable[[], "Describer"]) -> None:
        super().__init__()
        self._describer = describer
        self._shown: tuple[Description, ShownDescription] | None = None

    def say(self, text: str, who: str | None) -> Reply:
        return self._dialogue.say(text)

    def view(self) -> View:
        description = self._dialogue.description
        if description and (self._shown is None or self._shown[0] is not description):
            self._shown = description, _described(description)
        return View("model", description=self._shown and self._shown[1])

    def hint(self, typed: str) -> Hint:
        vocabulary = self._own.vocabulary
        phrases = [*(f"the {name} is " for name in vocabulary.variables), "more abstract", "less abstract"]
        return Hint(completions=views.continuations(phrases, typed[:MAX_TYPED]))

    @cached_property
    def _own(self) -> "Describer":
        return self._describer()

    @cached_property
    def _dialogue(self) -> "ModelDialogue":
        from ..descriptions import ModelDialogue

        return ModelDialogue(self._own)


def rules(store: Store[Any]) -> Rules:
    version = store.current()
    if isinstance(version.content, Document):
        return policy_rules(version.content)
    from . import base_views

    return base_views.rules(version)


def _request_name(words: str, is_policy: bool) -> str | None:
    from ...grammar.bases.base_requests import read_base_request

    request = request_in(words) or (None if is_policy else read_base_request(words))
    return request and request.name


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _described(description: "Description") -> ShownDescription:
    from ...explain.description import plot

    with TemporaryDirectory() as folder:
        plot(description, path := Path(folder, "regions.png"))
        picture = "data:image/png;base64," + b64encode(path.read_bytes()).decode()
    lines = [
        ShownLine(each.kind, each.text, each.proved, each.coverage, each.precision, _opening(each.kind, each.proved))
        for each in (*description.lines, *(description.sampled.lines if description.sampled else ()))
    ]
    return ShownDescription(description.text.partition("\n")[0], lines, picture)


def _opening(kind: str, proved: bool) -> str:
    if kind == "then":
        return "Then, always," if proved else "Then, usually,"
    if kind == "often":
        return "Often,"
    return f"It is so {kind}" if proved else f"It is usually so {kind}"
