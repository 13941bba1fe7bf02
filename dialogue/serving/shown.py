"""What a page or a program is shown of a policy, a base or a model, as plain data."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Mark = Literal["fired", "lost", "open"]


@dataclass(frozen=True)
class ShownRule:
    number: int
    text: str
    notes: list[str] = field(default_factory=list)
    """Such as "locked", "beats rule 2" or "backed by Ann"."""


@dataclass(frozen=True)
class Rules:
    """The rules, highest priority first, and the other statements that bear on them."""

    version: str
    rules: list[ShownRule]
    others: list[str]


@dataclass(frozen=True)
class ShownNode:
    """`kind` is fact, conclusion or rule; `status` is in, out or open; `rule` is the number of a rule."""

    id: str
    label: str
    kind: str
    status: str
    rule: str = ""


@dataclass(frozen=True)
class ShownEdge:
    """`kind` is support or attack."""

    source: str
    target: str
    kind: str


@dataclass(frozen=True)
class Argument:
    """An answer in words, its argument graph, and what became of each rule that applied."""

    lines: list[str]
    nodes: list[ShownNode] = field(default_factory=list)
    edges: list[ShownEdge] = field(default_factory=list)
    marks: dict[int, Mark] = field(default_factory=dict)


@dataclass(frozen=True)
class Choice:
    label: str
    sentence: str
    """What to say to choose it."""
    chosen: bool = False


@dataclass(frozen=True)
class Switch:
    """A fact that can be set. One with a `prompt` takes a number, which completes that sentence."""

    text: str
    choices: list[Choice] = field(default_factory=list)
    note: str = ""
    prompt: str = ""
    value: str = ""


@dataclass(frozen=True)
class Postulate:
    name: str
    holds: bool | None
    witness: str | None
    promised: bool = False
    """The revision's setting is meant to meet it. If it is not, a failure is no fault."""


@dataclass(frozen=True)
class Rewrite:
    """A rule that a revision added (no `was`), dropped (no `now`) or narrowed."""

    number: int
    was: str | None
    now: str | None


@dataclass(frozen=True)
class ShownRevision:
    rewrites: list[Rewrite]
    postulates: list[Postulate]
    """The promised ones first."""
    setting: str = ""


@dataclass(frozen=True)
class ShownLine:
    """One statement about a model. `kind` is if, only if, then or often."""

    kind: str
    text: str
    proved: bool
    coverage: float | None
    precision: float | None


@dataclass(frozen=True)
class ShownDescription:
    summary: str
    lines: list[ShownLine]
    picture: str
    """A PNG of the regions, as a data URL."""


@dataclass(frozen=True)
class View:
    """One client's dialogue as it stands."""

    kind: Literal["policy", "base", "model"]
    rules: Rules | None = None
    facts: list[Switch] = field(default_factory=list)
    present: Argument | None = None
    """What follows in the present situation."""
    answer: Argument | None = None
    """The argument for the last reply, if that was an answer."""
    undoable: bool = False
    """Undoing would take back this client's last change to the file."""
    description: ShownDescription | None = None


@dataclass(frozen=True)
class Status:
    """What a client is talking to. `version` and `last_decision` change whenever there is news."""

    dialogue: str
    """Changes when the client's dialogue starts afresh."""
    title: str
    saved: bool
    example: str | None = None
    version: str = ""
    last_decision: int = 0


@dataclass(frozen=True)
class Hint:
    """For text that is being typed: how it would be read, and phrases with how many characters each replaces."""

    reading: str = ""
    completions: list[tuple[str, int]] = field(default_factory=list)


@dataclass(frozen=True)
class PastDecision:
    number: int
    time: datetime
    who: str
    version: str
    facts: list[str]
    outcome: list[str]


@dataclass(frozen=True)
class ShownExplanation(PastDecision):
    """A decision, explained by the rules as they were then."""

    argument: Argument
