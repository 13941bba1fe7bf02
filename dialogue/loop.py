"""The one loop of every dialogue, and what it asks of whatever is coached: a policy, a base, a model or a walk."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from ..grammar.files.blocks import paragraphs
from ..grammar.files.statements import Slip
from ..grammar.lexicon.tokens import sentences, tidy
from ..grammar.meaning.openings import without_label, without_opening
from ..grammar.meaning.reader import Ambiguous
from ..grammar.meaning.requests import ORDINALS, Request, corrected_requests, is_slip, read_request
from ..grammar.parse.grouping import Ungrouped
from ..grammar.write.phrasing import sentence
from ..kb.errors import AdviseeError, Circular, Contradiction, LimitExceeded, NotUnderstood, Place
from .reply import Reply, combined
from .store import OthersChange

MAX_SENTENCES = 1000
_LONGEST_LINE = 100_000
_LONGEST_SLIP = 200

_YES = re.compile(r"(?i)(?:yes|y|yeah|yep|ok|okay|sure)(?:,? please)?[.!]?")
_NO = re.compile(r"(?i)(?:no|n|nope)(?:,? thanks)?[.!]?")
_CHOICE = re.compile(r"\(?(\d)\)?|(?:the )?(first|second|third|fourth)(?: one| reading)?", re.IGNORECASE)


class Offer(NamedTuple):
    """What "Yes." would stand for."""

    text: str
    consent: int | None = None
    """The change by someone else that it may take back."""


class Query(NamedTuple):
    """A text with an ambiguous sentence, waiting for a choice among its readings."""

    text: str
    place: int
    readings: Sequence[Any]
    chosen: Mapping[int, Any]
    """The choices for earlier sentences of the text."""


class Partner(Protocol):
    """What a script or a prompt talks to: a dialogue, or an assistant, which picks the dialogue for its file."""

    @property
    def asked(self) -> bool: ...

    @property
    def asked_value(self) -> bool: ...

    def say(self, text: str) -> Reply: ...

    def completions(self, typed: str) -> list[tuple[str, int]]: ...

    def earlier(self) -> list[str]: ...

    def close(self) -> None: ...


class Dialogue(ABC):
    """Each text is one turn, which takes effect whole or not at all."""

    keywords: Sequence[str] = ()
    """The words of its own requests, so that a typo in one is noticed."""
    waiting: Offer | Query | None = None
    consent: int | None = None
    asked = False
    """Whether the last turn asked something, so that "Why?" can follow."""
    asked_value = False
    """Whether that was for a value, such as a fee or a class."""
    public_words = ""
    """The sentences of the turn that changed the rules. The history is for everyone, so it gets no others."""
    has_changed_rules = False
    heard: Sequence[str] = ()
    """The sentences of the last turn, if it went well."""

    def say(self, text: str) -> Reply:
        """Take one or more sentences. If one is refused, nothing changes."""
        text = text.encode(errors="replace").decode()  # Half of a surrogate pair cannot be saved.
        waiting, self.waiting, self.consent, chosen = self.waiting, None, None, {}
        self.asked = self.asked_value = self.has_changed_rules = False
        self.heard = ()
        try:
            if isinstance(waiting, Offer) and _NO.fullmatch(tidy(text)):
                return Reply("Then nothing changes.")
            if isinstance(waiting, Offer) and _YES.fullmatch(tidy(text)):
                text, self.consent = waiting
            elif isinstance(waiting, Query) and (number := _choice(tidy(text))):
                if number > len(waiting.readings):
                    self.waiting = waiting
                    raise NotUnderstood(f"There were {len(waiting.readings)} readings.", "Give the number of one.")
                text, chosen = waiting.text, {**waiting.chosen, waiting.place: waiting.readings[number - 1]}
            said = self.sentences_of(text)
            return self.whole(text, lambda: self._play(text, said, chosen))
        except AdviseeError as error:
            return Reply(str(error), refused=True)

    def sentences_of(self, text: str) -> list[str]:
        said = self.split(text)
        if not said:
            raise NotUnderstood("You said nothing.", 'Say "Help." to see what I understand.')
        if len(said) > MAX_SENTENCES:
            cause = f"I take {MAX_SENTENCES:,} sentences at a time at most."
            raise LimitExceeded(cause, "Put them in a file or a script.")
        return said

    def awaits(self, text: str) -> bool:
        """Whether the text answers a question that the last reply asked."""
        if isinstance(self.waiting, Offer):
            return bool(_YES.fullmatch(tidy(text)) or _NO.fullmatch(tidy(text)))
        return bool(self.waiting and _choice(tidy(text)))

    # What is coached supplies these.

    @abstractmethod
    def whole(self, text: str, play: Callable[[], Reply]) -> Reply:
        """Play the turn, and keep what it did unless it raises. It may be played again on a newer version."""

    @abstractmethod
    def respond(self, words: str) -> Reply:
        """The reply to a sentence that is no request of every dialogue."""

    @abstractmethod
    def help(self) -> str: ...

    @abstractmethod
    def history(self) -> str: ...

    @abstractmethod
    def check(self) -> Reply: ...

    @abstractmethod
    def undo(self) -> str:
        """Take back the user's last step, and give its words."""

    @abstractmethod
    def redo(self) -> str:
        """Put back the last step that was taken back, and give its words."""

    # It may refine these.

    def split(self, text: str) -> list[str]:
        return pieces(text)

    def hear(self, words: str) -> Reply:
        """The reply to one sentence."""
        if (request := request_in(words)) and request.name in _SHARED:
            return _SHARED[request.name](self)
        try:
            return self.respond(words)
        except (Slip, Ambiguous, Ungrouped):
            raise
        except NotUnderstood:
            self.refuse_typo(words)
            raise

    def begin_turn(self) -> None:  # noqa: B027
        """Called each time that a turn is played."""

    def rules_text(self) -> str:
        """The rules as the turn under way has left them."""
        return ""

    def take_reading(self, reading: Any) -> Reply:
        """Act on the reading that the user chose."""
        return self.respond(reading)

    def is_request(self, words: str) -> bool:
        """Whether the sentence is one of its own requests."""
        return False

    def completions(self, typed: str) -> list[tuple[str, int]]:
        """Known phrases that continue the text, each with how many typed characters it replaces."""
        return []

    def earlier(self) -> list[str]:
        """What earlier dialogues said, oldest first, for the prompt's history."""
        return []

    def close(self) -> None:  # noqa: B027
        """Let go of any files."""

    def refuse_typo(self, words: str) -> None:
        if meant := next(self._mended(words), None):
            shown = meant if meant.endswith("?") else sentence(meant.rstrip(".!"))
            raise Slip("This looks like a request with a typo.", f'Did you mean "{shown}"?', words, meant) from None

    def _play(self, text: str, said: list[str], chosen: Mapping[int, Any]) -> Reply:
        replies, changing = [], []
        self.begin_turn()
        for place, each in enumerate(said):
            try:
                before = self.rules_text()
                replies.append(self.take_reading(chosen[place]) if place in chosen else self.hear(each))
                if self.rules_text() != before:
                    changing.append(each)
            except AdviseeError as error:
                if isinstance(error, Ungrouped) or (isinstance(error, Ambiguous) and not request_in(each)):
                    self.waiting = Query(text, place, error.readings, chosen)
                elif isinstance(error, NotUnderstood) and error.meant and (type(error) is Slip or _is_plain(each)):
                    self.waiting = Offer("\n".join([*said[:place], error.meant, *said[place + 1 :]]))
                elif isinstance(error, OthersChange):
                    self.waiting, error.remedy = Offer(text, error.change.id), 'Say "Yes." to take it back anyway.'
                if isinstance(error, Circular):  # Its line is one of a draft, which is in no file.
                    error.place = None
                if len(said) > 1 or isinstance(error, NotUnderstood | Contradiction | Circular):
                    error.place = _within(each.partition("\n")[0], error.place)
                if len(said) > 1:
                    error.remedy = f"{error.remedy}\nI have not acted on any of these sentences.".strip()
                raise
        self.public_words = " ".join(changing) if 0 < len(changing) < len(said) else text
        self.heard, self.has_changed_rules = said, bool(changing)
        return combined(replies)

    def _mended(self, words: str) -> Iterator[str]:
        """The requests that the sentence would be without a typo."""
        if len(words) > _LONGEST_SLIP or self.is_request(words):
            return
        for meant in corrected_requests(words):
            if ((request := read_request(meant)) and request.name in _SHARED) or self.is_request(meant):
                yield meant
        for word in re.finditer(r"[^\W\d]+", words):
            for near in (each for each in self.keywords if is_slip(word[0].lower(), each)):
                if self.is_request(meant := words[: word.start()] + near + words[word.end() :]):
                    yield meant[0].upper() + meant[1:]


_SHARED: dict[str, Callable[[Dialogue], Reply]] = {
    "help": lambda dialogue: Reply(dialogue.help()),
    "pleasantry": lambda dialogue: Reply('I am listening. Say "Help." to see what I understand.'),
    "history": lambda dialogue: Reply(dialogue.history()),
    "check": lambda dialogue: dialogue.check(),
    "undo": lambda dialogue: Reply(f'I have taken back: "{dialogue.undo()}"'),
    "redo": lambda dialogue: Reply(f'I have put back: "{dialogue.redo()}"'),
}


def pieces(text: str) -> list[str]:
    """The sentences and the blocks."""
    found = []
    for paragraph in paragraphs(text.split("\n")):
        line, *block = paragraph.lines
        if len(line) > _LONGEST_LINE:
            raise LimitExceeded(
                f"A line may have {_LONGEST_LINE:,} characters at most.", "Put each sentence on its own line."
            )
        said = [] if tidy(line).startswith("# ") else list(sentences(tidy(line)))
        found += [*said[:-1], "\n".join([said[-1], *block]).rstrip()] if block and said else said
    return found


def request_in(words: str) -> Request | None:
    text, label = without_label(tidy(words))
    return read_request(without_opening(text)[0]) if label is None and "\n" not in words else None


def _is_plain(words: str) -> bool:
    """Whether a rewording of what the reader was given would be one of the whole sentence."""
    return "\n" not in words and without_opening(without_label(words)[0])[0] == words and not request_in(words)


def _choice(text: str) -> int | None:
    found = _CHOICE.fullmatch(text.rstrip(".! "))
    return found and (int(found[1]) if found[1] else ORDINALS.index(found[2].lower()) + 1)


def _within(words: str, place: Place | None) -> Place:
    """The caret, under the sentence as it was typed."""
    if place is None:
        return Place(words, 1, len(words))
    start = words.find(place.text) if place.text and place.line is None else -1
    return place if start <= 0 else Place(words, start + place.column, place.width)
