"""What a dialogue on a policy or a base gains here: previews, saved examples and a history that can be searched."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, Self

from ...grammar.meaning.requests import Request, rule_number
from ...kb.errors import AdviseeError, NotUnderstood
from ..journal import LATEST
from ..loop import Offer, request_in
from ..privacy import private_to
from ..reply import Reply
from ..script import Exchange, Expectation, expectation_of, reexpected
from ..store import Content, Store, Version, version_name
from ..stored import StoredDialogue
from . import records
from .example_runs import ExampleResult, Fallout, Rehearser, fallout, fallout_lines, results_reply
from .previews import Outcome, Preview, ReadSentence
from .shelf import SavedExample, adding_example, example_numbered, examples_in, replacing_example, shelf_of

_AFTER_CHANGE_SECONDS = 3.0
_PREVIEW_SECONDS = 10.0
_LONGEST_NAME = 80
_KEPT_STEPS = 20


class Questioned(NamedTuple):
    """A situation in sentences, and the questions about it with their answers."""

    facts: list[str]
    answers: list[tuple[str, Reply]]

    def lines(self) -> list[str]:
        asked = (line for question, reply in self.answers for line in (question, f"Expect {expectation_of(reply)}."))
        return ["New situation.", *self.facts, *asked]


class _ShelfStep(NamedTuple):
    words: str
    before: str
    after: str
    place: object
    """Where it comes among the dialogue's other steps."""


class _ShelfDraft(NamedTuple):
    stored: str | None = None
    text: str = ""
    steps: tuple[_ShelfStep, ...] = ()
    undone: tuple[_ShelfStep, ...] = ()


class _Rehearsed(Exception):
    """Ends a turn so that nothing of it is kept."""

    def __init__(self, version: Version[Any]) -> None:
        self.version = version


class ReviewedDialogue(StoredDialogue[Content]):
    is_rehearsing = False
    """Nothing of the turn will be kept, so it need not look for its effects, and must not write files."""
    _is_in_example = False
    _shelved = _ShelfDraft()
    _shelving = _ShelfDraft()
    """As the turn under way has left it. The examples' file is written last, once the turn has gone well."""

    @abstractmethod
    def questioned(self) -> Questioned:
        """The present situation, with the last question about it, or else with every answer that it has."""

    @abstractmethod
    def effect(self, before: Content, after: Content) -> list[str]:
        """What is decided differently, or the proof that nothing is."""

    def say(self, text: str) -> Reply:
        if self._is_in_example:
            return super().say(text)
        try:
            records.note_hand_edit(self.store)
            before, (opening, colon, rest) = self.store.current(), text.partition(":")
            if colon and len(opening) < 30 and (request := request_in(opening)) and request.name == "preview":
                return self._offer(rest.strip())
            self._shelving = self._shelved
            reply = super().say(text)
        except AdviseeError as error:
            return Reply(str(error), refused=True)
        return reply if reply.refused else self._with_examples(reply, before)

    def begin_turn(self) -> None:
        self._shelving = self._shelved

    def hear(self, words: str) -> Reply:
        request = request_in(words)
        if request and request.name in ("undo", "redo") and (reply := self._retraced(request.name == "undo")):
            return reply
        if request is None or request.name not in _REQUESTS:
            return super().hear(words)
        if self._is_in_example:
            raise NotUnderstood("An example cannot ask for this.", "Keep to facts, questions and advice.")
        found = _REQUESTS[request.name](self, request, words)
        return found if isinstance(found, Reply) else Reply(found)

    def preview(self, text: str) -> Preview:
        """What saying the text would do. Nothing changes."""
        said, readings, started = self.sentences_of(text), [], []

        def play() -> Reply:
            self.begin_turn()
            started.append(self.draft)
            readings.extend(map(self._rehearsed, said))
            raise _Rehearsed(self.draft)

        with private_to(self.person or self.signature):
            self.is_rehearsing, self.consent = True, None
            try:
                self.whole(text, play)
                raise AssertionError("A turn let its error go.")
            except _Rehearsed as ending:
                (before,), after = started, ending.version
            finally:
                self.is_rehearsing = False
            version = version_name(before.text, before.content)
            if after.text == before.text:
                return Preview(readings, version=version)
            examples = self._fallout(before, after, _PREVIEW_SECONDS)
            return Preview(readings, self.effect(before.content, after.content), examples, version)

    def example_results(self) -> list[ExampleResult]:
        rehearser = self._rehearser(self.store.current())
        return list(map(rehearser.result, examples_in(shelf_of(self.store).text())))

    # Previews

    def _offer(self, text: str) -> Reply:
        self.waiting, self.asked, self.asked_value, self.heard = None, False, False, ()
        found = self.preview(text)
        self.waiting = None if found.is_refused else Offer(text)
        return Reply(found.text(), refused=found.is_refused)

    def _rehearsed(self, words: str) -> ReadSentence:
        text, steps = self.draft.text, self.trail.steps
        try:
            reply = self.hear(words)
        except AdviseeError as error:
            return ReadSentence(words, "refused", str(error))
        changes: Outcome = "rules" if self.draft.text != text else "nothing" if self.trail.steps is steps else "facts"
        return ReadSentence(words, changes, reply.text)

    def _on_preview(self, request: Request, words: str) -> str:
        raise NotUnderstood("There is nothing to preview.", 'Begin with it, as in "Preview: forget rule 2."')

    # Examples

    def _rehearser(self, version: Version[Content]) -> Rehearser:
        return Rehearser(self.store, version, self._understudy)

    def _understudy(self, store: Store[Content]) -> Self:
        dialogue = type(self)(store)  # pyright: ignore[reportCallIssue]
        dialogue._is_in_example = dialogue.is_rehearsing = True
        return dialogue

    def _fallout(self, before: Version[Content], after: Version[Content], seconds: float) -> Fallout:
        examples = examples_in(shelf_of(self.store).text())
        return fallout(self._rehearser(before), self._rehearser(after), examples, seconds) if examples else Fallout()

    def _with_examples(self, reply: Reply, before: Version[Content]) -> Reply:
        """Store what the turn did to the examples, and say what its change of the rules does to them."""
        draft, lines = self._shelving, []
        try:
            if draft.stored is not None and draft.text != draft.stored:
                shelf_of(self.store).replace(draft.stored, draft.text)
        except AdviseeError as error:
            if len(self.heard) == 1:
                return Reply(str(error), refused=True)
            return replace(reply, text=f"{reply.text}\nThe examples stay as they were. {error}")
        self._shelved = draft._replace(stored=None, text="")
        try:
            if self.has_changed_rules and type((after := self.store.current()).content) is type(before.content):
                lines = fallout_lines(self._fallout(before, after, _AFTER_CHANGE_SECONDS))
        except AdviseeError as error:  # The change is made, so this must not look like a refusal.
            lines = [f"I could not run the examples. {error}"]
        return replace(reply, text="\n".join([reply.text, *lines]))

    @property
    def _script(self) -> str:
        if self._shelving.stored is None:
            stored = shelf_of(self.store).text()
            self._shelving = self._shelving._replace(stored=stored, text=stored)
        return self._shelving.text

    @property
    def _place(self) -> object:
        return len(self.trail.steps), [each.words for each in self.trail.steps[-1:]]

    def _shelve(self, words: str, text: str) -> None:
        step, draft = _ShelfStep(words, self._script, text, self._place), self._shelving
        self._shelving = draft._replace(text=text, steps=(*draft.steps[1 - _KEPT_STEPS :], step), undone=())

    def _retraced(self, back: bool) -> Reply | None:
        """Undo or redo a step with the examples, if one is next in line."""
        steps, undone = self._shelving.steps, self._shelving.undone
        step = next(reversed(steps if back else undone), None)
        if step is None or step.place != self._place:
            return None
        if self._script != (step.after if back else step.before):
            raise AdviseeError("The examples have been changed elsewhere since then.", "Forget or keep it again.")
        steps, undone = (steps[:-1], (*undone, step)) if back else ((*steps, step), undone[:-1])
        self._shelving = self._shelving._replace(text=step.before if back else step.after, steps=steps, undone=undone)
        return Reply(f'I have {"taken" if back else "put"} back: "{step.words}"')

    def _example(self, request: Request) -> SavedExample:
        return example_numbered(self._script, rule_number(request.parts["number"]) or 0)

    def _on_keep_example(self, request: Request, words: str) -> str:
        facts, answers = questioned = self.questioned()
        if not answers:
            raise NotUnderstood("There is no answer to keep.", "State some facts and ask a question first.")
        name = request.parts.get("name", "").strip('"') or " ".join(facts).rstrip(".") or answers[0][0]
        name = name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME].rpartition(" ")[0] + " …"
        text, example = adding_example(self._script, name, lines := questioned.lines())
        if twin := next((each for each in examples_in(self._script) if [*filter(None, each.lines[1:])] == lines), None):
            return f'Example {twin.number} ("{twin.name}") is this already.'
        if not self._rehearser(self.draft).result(example).passes:
            cause = "I cannot write these facts so that they are sure to read back with the same answers."
            raise NotUnderstood(cause, 'Say "New situation." and state them in short sentences.')
        self._shelve(words, text)
        shelf = shelf_of(self.store)
        where = f" It is in {shelf.path.name}, for all who use the rules." if shelf.is_stored and shelf.path else ""
        shown = [f"  {question} {expectation_of(reply)}" for question, reply in answers]
        return "\n".join([f'I have kept example {example.number} ("{name}").{where}', *shown])

    def _on_run_examples(self, request: Request, words: str) -> Reply:
        return results_reply(list(map(self._rehearser(self.draft).result, examples_in(self._script))))

    def _on_forget_example(self, request: Request, words: str) -> str:
        example = self._example(request)
        self._shelve(words, replacing_example(self._script, example, []))
        return f'I have forgotten example {example.number} ("{example.name}").'

    def _on_update_example(self, request: Request, words: str) -> str:
        example = self._example(request)
        lines, events = list(example.lines), self._rehearser(self.draft).events(example)
        unmet = [each for each in events if isinstance(each, Expectation) and not each.met]
        expected = {each.exchange for each in events if isinstance(each, Expectation) and each.met}
        for event in (each for each in events if isinstance(each, Exchange) and each not in expected):
            if event.reply.refused:
                cause = f'Example {example.number} has a sentence that is refused: "{event.sentence}"'
                raise NotUnderstood(cause, "Forget the example, or edit its file.")
        if not unmet:
            return f"Example {example.number} passes as it is."
        for event in unmet:
            lines[event.line - 1] = reexpected(lines[event.line - 1], event.exchange.reply)
        self._shelve(words, replacing_example(self._script, example, lines))
        shown = (f"  {each.exchange.sentence} {expectation_of(each.exchange.reply)}" for each in unmet)
        return "\n".join([f"Example {example.number} now expects:", *shown])

    def _on_open_example(self, request: Request, words: str) -> Reply:
        example, text = self._example(request), self.draft.text
        result = self._rehearser(self.draft).result(example)
        if result.fault:
            raise NotUnderstood(f"Example {example.number} cannot be played.", result.fault)
        said = ["New situation.", *result.facts, *(each.question for each in result.answers[:1])]
        last = [self.hear(each) for line in said for each in self.split(line)][-1]
        if self.draft.text != text:
            raise NotUnderstood(f"Example {example.number} would change the rules.", "State its facts yourself.")
        opening = f'This is the situation of example {example.number} ("{example.name}").'
        return replace(last, text=f"{opening}\n{last.text}") if result.answers else Reply(opening)

    # The history

    def _on_find_changes(self, request: Request, words: str) -> str:
        return records.history_text(self.store.journal, *_sought(request))

    def _on_find_decisions(self, request: Request, words: str) -> str:
        return records.decisions_text(self.store.journal, *_sought(request))

    def _on_show_change(self, request: Request, words: str) -> str:
        number = rule_number(request.parts["number"]) or 0
        return "\n".join(records.change_lines(records.one_change(self.store.journal, number)))


_REQUESTS: dict[str, Callable[[ReviewedDialogue[Any], Request, str], Reply | str]] = {
    name.removeprefix("_on_"): method for name, method in vars(ReviewedDialogue).items() if name.startswith("_on_")
}


def _sought(request: Request) -> tuple[int, str]:
    before = rule_number(request.parts.get("number", ""))
    return LATEST if before is None else before - 1, request.parts.get("what", "")
