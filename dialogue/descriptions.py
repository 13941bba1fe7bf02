"""A dialogue about a trained model."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ..explain import description as descriptions
from ..explain.description import Describer, Description, Settings
from ..explain.description.report import glossary, raw_boxes
from ..explain.description.terms import NUMBERS
from ..explain.selection import (
    OPERATORS,
    START,
    Conversation,
    OperatorLearner,
    SelectionRule,
    find_operator,
    load_learner,
)
from ..grammar.descriptions import Ban, Command, Definition, ModelQuestion, ModelSentence, ModelWord, name_key, phrase
from ..grammar.meaning.requests import rule_number
from ..grammar.write.phrasing import counted, listed
from ..kb.errors import AdviseeError, NotUnderstood, on_line
from ..kb.files import StrPath
from .loop import Dialogue, request_in
from .model_notes import ModelNotes, sentences_in, with_sentences
from .reply import Reply
from .steps import Trail, Undoable, change_undone, stored_step

_KEPT_STEPS = 10
"""Each may hold the boxes of an answer."""

HELP = """\
Ask, with "usually" for a sampled answer:
- When is the {output} {value}?
- What does it do when the {input} is low?
- In which circumstances is the {output} {value} and the {input} low?
Then say "more abstract", "less abstract", "keep going", "go back" or "done".
Words: "show words", "ban low", "allow low", or define one: "small" means the {input} is low.
Also: "undo", "redo", "show history", "go to answer 2", "show boxes", "show operators", "use operator 3",
"list the decisions", "explain decision 2"."""


class _Standpoint(NamedTuple):
    """All that a sentence can change."""

    conversation: Conversation | None
    place: int
    settings: Settings
    restore_words: Callable[[], None]
    notes: str


class ModelDialogue(Dialogue):
    keywords = ("abstract", "more", "less", "words", "operators", "operator", "boxes", "going", "done", "answer")

    def __init__(
        self,
        describer: Describer,
        *,
        settings: Settings | None = None,
        rule: SelectionRule = "bandit",
        weights: StrPath | None = None,
        memory: StrPath | None = None,
        files: bool = False,
        notes: ModelNotes | StrPath | None = None,
    ) -> None:
        """What the user's requests teach is kept in `memory`, such as `user_memory()`; without it, nothing is stored.

        With `files`, "plot to FILE" and "save to FILE" write files, so leave it off for people who may not.
        `notes` is a file for the user's words and bans, with a journal of changes and answers beside it.
        """
        self._describer, self._vocabulary = describer, describer.vocabulary
        self._settings = settings or Settings()
        self._rule: SelectionRule = rule
        self._weights, self._memory, self._files = weights, memory, files
        self._conversation: Conversation | None = None
        self._trail: Trail[_Standpoint] = Trail()
        self._notes = notes if isinstance(notes, ModelNotes) else ModelNotes(notes, None)
        self._plain_words, self._plain_bans = self._vocabulary.checkpoint(), self._settings.banned
        self._text, self._undoes, self._answers = "", None, list[tuple[str, str]]()
        self._bans: dict[frozenset[ModelWord], tuple[str, ...]] = {self._plain_bans: ()}
        """The sentences that lead to each set of banned words."""
        self._load(self._notes.store.current().text)

    @property
    def description(self) -> Description | None:
        """The answer that the user is looking at."""
        return self._conversation.description if self._conversation else None

    def split(self, text: str) -> list[str]:
        """A stop inside a name, as in "No. of doors", ends no sentence."""
        if any(". " in name and name_key(name) in name_key(text) for name in self._vocabulary.variables):
            return [line for line in text.split("\n") if line.strip()]
        return super().split(text)

    def whole(self, text: str, play: Callable[[], Reply]) -> Reply:
        before, trail = self._standpoint(), copy(self._trail)
        self._undoes, self._answers = None, []
        try:
            if (stored := self._notes.store.current().text) != self._text:  # Someone has edited the notes.
                self._load(stored)
                self._trail = Trail()
            reply = play()
            self._notes.save(" ".join(self.public_words.split()), stored, self._text, self._undoes, self._answers)
            return reply
        except BaseException:
            self._return_to(before)
            self._trail = trail
            raise

    def hear(self, words: str) -> Reply:
        """ "Thanks" and "go back" are about the answer here, and tell the learner how it did."""
        if self.is_request(words):
            return self.respond(words)
        request = request_in(words)
        if request and request.name == "decisions":
            return Reply("\n".join(self._notes.questions()) or "Nothing has been asked yet.")
        if request and request.name == "why_decision":
            return Reply(self._notes.answer(rule_number(request.parts.get("number", "")) or 0))
        return super().hear(words)

    def rules_text(self) -> str:
        return self._text

    def earlier(self) -> list[str]:
        return self._notes.earlier()

    def close(self) -> None:
        self._notes.store.journal.close()

    def is_request(self, words: str) -> bool:
        try:
            return isinstance(self._vocabulary.reader.sentence(words), Command)
        except AdviseeError:
            return False

    def respond(self, words: str) -> Reply:
        sentence, before = self._vocabulary.reader.sentence(words), self._standpoint()
        text = self._respond(sentence)
        self._note(sentence, words, before.settings.banned)
        is_new = self._standpoint()[:2] != before[:2]
        if is_new:
            self._answers.append((words, text))
        if is_new or not isinstance(sentence, Command):
            self._trail.add(Undoable(words, before, None if before.notes == self._text else before.notes, self._text))
            self._trail.steps = self._trail.steps[-_KEPT_STEPS:]
        return Reply(text)

    def help(self) -> str:
        vocabulary = self._vocabulary
        value = vocabulary.model.classes[0] if vocabulary.label else "high"
        number = next((name for name in vocabulary.names if name not in vocabulary.categories), vocabulary.names[0])
        text = HELP.format(output=vocabulary.variables[-1], value=value, input=number)
        return text + ('\nFiles: "plot to regions.png", "save to rules.advice".' if self._files else "")

    def history(self) -> str:
        answers = self._conversation.answers if self._conversation else ()
        lines = (
            f"{place + 1}. {answer.operator}" + (" (this one)" if place == self._current.place else "")
            for place, answer in enumerate(answers)
        )
        earlier = self._notes.history() if self._notes.store.path else []
        return (
            "\n".join([*earlier, *(["Answers to this question:"] if earlier and answers else []), *lines])
            or "Nothing has been asked yet."
        )

    def check(self) -> Reply:
        if self.description is None:
            return Reply("A model has no rules to check. Ask a question, and I prove what I can of the answer.")
        lines = self.description.lines
        proved = f"{sum(line.proved for line in lines)} of the {counted(len(lines), 'line')}"
        return Reply(f"A model has no rules to check. In this answer, {proved} came with a proof.")

    def undo(self) -> str:
        now, store = self._standpoint(), self._notes.store
        step = self._trail.back(now, self._text, lambda: stored_step(store, now, self._notes.who, self.consent))
        self._undoes = change_undone(store, step)
        self._return_to(step.situation)
        if step.text not in (None, self._text):  # It was said in an earlier dialogue.
            self._load(step.text or "")
        return step.words

    def redo(self) -> str:
        step = self._trail.forward(self._standpoint(), self._text)
        self._return_to(step.situation)
        return step.words

    def _standpoint(self) -> _Standpoint:
        place = self._conversation.place if self._conversation else 0
        return _Standpoint(self._conversation, place, self._settings, self._vocabulary.checkpoint(), self._text)

    def _return_to(self, standpoint: _Standpoint) -> None:
        self._conversation, place, self._settings, restore_words, self._text = standpoint
        restore_words()
        if self._conversation and self._conversation.place != place:
            self._conversation.travel(place)

    def _load(self, text: str) -> None:
        """Take the words and the bans from the notes."""
        self._plain_words()
        self._conversation, self._settings = None, replace(self._settings, banned=self._plain_bans)
        for number, line in sentences_in(text):
            with on_line(line, number, str(self._notes.store.path)):
                sentence, banned = self._vocabulary.reader.sentence(line), self._settings.banned
                if not isinstance(sentence, Definition | Ban):
                    raise NotUnderstood("Notes hold only definitions and bans.", "Ask this in the dialogue.")
                self._respond(sentence)
                self._bans[self._settings.banned] = (
                    *self._bans[banned],
                    *([line] if isinstance(sentence, Ban) else []),
                )
        self._text = text

    def _note(self, sentence: ModelSentence, words: str, banned: frozenset[ModelWord]) -> None:
        """Write down what the sentence did. Going back to an earlier answer brings back its bans."""
        if isinstance(sentence, Definition):
            self._text = with_sentences(self._text, (), [words])
        elif isinstance(sentence, Ban):
            self._text, self._bans[self._settings.banned] = (
                with_sentences(self._text, (), [words]),
                (*self._bans[banned], words),
            )
        elif self._settings.banned != banned:
            self._text = with_sentences(self._text, self._written_bans(), self._bans[self._settings.banned])

    def _written_bans(self) -> list[str]:
        lines = (line for _, line in sentences_in(self._text))
        return [line for line in lines if isinstance(self._vocabulary.reader.sentence(line), Ban)]

    @cached_property
    def _learner(self) -> OperatorLearner:
        return load_learner(self._rule, weights=self._weights, memory=self._memory)

    @property
    def _current(self) -> Conversation:
        if self._conversation is None:
            raise NotUnderstood("There is no answer to work on yet.", 'Ask a question first, or say "help".')
        return self._conversation

    def _respond(self, sentence: ModelSentence) -> str:
        match sentence:
            case ModelQuestion():
                first = self._describer.ask(sentence, self._settings)
                if self._conversation:
                    self._conversation.hear("b")
                self._conversation = Conversation(self._describer, first)
                return first.text
            case Definition(name, condition):
                self._vocabulary.define(name, condition)
                return f'From now on, "{name}" means that {phrase(condition)}.'
            case Ban():
                return self._ban(sentence)
        return self._command(sentence)

    def _command(self, command: Command) -> str:
        match command.name:
            case "more" | "less":
                return self._adjust(command.name)
            case "continue":
                return self._continue()
            case "back":
                parent = self._current.answers[self._current.place].parent
                if parent is None:
                    raise NotUnderstood("This is the first answer to the question.", "There is nothing to go back to.")
                return self._travel(parent)
            case "return":
                return self._travel(int(command.argument) - 1)
            case "operator":
                self._current.apply(self._learner, find_operator(command.argument))
                return self._current.description.text
            case "done":
                if self._conversation:
                    self._conversation.hear("b")
                return "Ask another question whenever you like."
            case "plot" | "save":
                return self._write(command)
        return self._listing(command.name)

    def _adjust(self, direction: str) -> str:
        if self._current.adjust(self._learner, "m" if direction == "more" else "l"):
            return self._current.description.text
        return f"I found no {direction} abstract way to put it.\n{self._current.description.text}"

    def _continue(self) -> str:
        description = self._current.description
        settings = replace(description.settings, reuse=True)
        if description.question.usually:
            raise NotUnderstood("A sampled answer has nothing to refine.", 'Ask without "usually" for a proof.')
        if description.partition.finished:
            settings = find_operator("halve epsilon").adjusted(settings)
        self._current.change(settings, "keep going", resume=True)
        return self._current.description.text

    def _travel(self, place: int) -> str:
        if not 0 <= place < len(self._current.answers):
            raise NotUnderstood(f"There is no answer {place + 1}.", 'Say "show history" for the list.')
        self._current.travel(place)
        # Going back undoes a ban too, or the answer would break it.
        self._settings = replace(self._settings, banned=self._current.description.settings.banned)
        return self._current.description.text

    def _ban(self, ban: Ban) -> str:
        vocabulary = self._vocabulary
        every = {term.word for term in vocabulary.terms} | {ModelWord(name, NUMBERS) for name in vocabulary.names}
        words = {word for word in every if self._is_named(word, ban)}
        if not words:
            raise NotUnderstood(f'I never call the {ban.variable} "{ban.word}".', 'Say "show words" for the list.')
        banned = self._settings.banned | words if ban.banned else self._settings.banned - words
        what = "every word" if not ban.variable else f"the {ban.variable}"
        if ban.word:
            word = "numbers" if ban.word == NUMBERS else f'"{ban.word}"'
            what = f"{word} for {what}" if ban.variable else word
        text = f"I will not use {what}." if ban.banned else f"I may use {what} again."
        if self._conversation:
            old = self._conversation.description.settings
            settings = replace(old, banned=banned, barred=old.barred - words, reuse=True)
            self._conversation.change(settings, f"{'ban' if ban.banned else 'allow'} {what}")
            text += f"\n{self._conversation.description.text}"
        self._settings = replace(self._settings, banned=banned)
        return text

    def _is_named(self, word: ModelWord, ban: Ban) -> bool:
        """A ban on "low" takes in "very low", and one on a variable takes in the predicates that are made from it."""
        if ban.word and name_key(word.word) not in (name_key(ban.word), f"very {name_key(ban.word)}"):
            return False
        if ban.variable and word.variable is None:
            names = self._vocabulary.names
            columns = next(term.columns for term in self._vocabulary.terms if term.word == word)
            return ban.variable in (names[c] if c < len(names) else self._vocabulary.label for c in columns)
        return ban.variable in (None, word.variable)

    def _write(self, command: Command) -> str:
        if not self._files:
            raise NotUnderstood("I cannot write files from here.", "Use the command: advisee describe")
        if command.name == "plot":
            descriptions.plot(self._current.description, command.argument)
            return f"I drew the regions in {command.argument}."
        return saved(descriptions.save_rules(self._current.description, command.argument), command.argument)

    def _listing(self, topic: str) -> str:
        vocabulary = self._vocabulary
        if topic == "boxes":
            return raw_boxes(self._current.description)
        if topic == "operators":
            return "\n".join(f"{number}. {operator.name}" for number, operator in enumerate((START, *OPERATORS)))
        entries = [f"{entry[0].upper()}{entry[1:]}." for entry in glossary(vocabulary, list(vocabulary.meanings))]
        entries += (f"The {name} is {listed(own, 'or', 12)}." for name, own in vocabulary.categories.items())
        classes = [f"The {vocabulary.label} is {listed(vocabulary.model.classes, 'or')}."] if vocabulary.label else []
        return "\n".join(entries + classes)


def saved(count: int, path: StrPath) -> str:
    return f"I added {counted(count, 'rule')} to {path}." if count else f"{path} already has these rules."
