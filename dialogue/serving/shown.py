"""What a page or a program is shown of a policy, a base or a model, as plain data."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

Mark = Literal["fired", "lost", "open"]
Control = Literal["truth", "choice", "category", "number", "date", "time", "moment", "text", "fact", "fixed"]


@dataclass(frozen=True)
class Grid:
    """A decision table under its lead-in. One that is kept in a `file` has the lead-in that it would have inline."""

    lead: str
    header: list[str]
    rows: list[list[str]]
    file: str | None = None


@dataclass(frozen=True)
class ShownRule:
    number: int
    text: str
    notes: list[str] = field(default_factory=list)
    """Such as "locked", "beats rule 2" or "backed by Ann"."""
    locked: bool = False
    grid: Grid | None = None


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
class ArguedRule:
    """A rule as it was for an argument, and what became of it."""

    number: int
    text: str
    why: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Argument:
    """An answer in words, its argument graph, and what became of each rule that applied."""

    lines: list[str]
    nodes: list[ShownNode] = field(default_factory=list)
    edges: list[ShownEdge] = field(default_factory=list)
    marks: dict[int, Mark] = field(default_factory=dict)
    goals: list[str] = field(default_factory=list)
    """The nodes that the answer is about."""
    rules: list[ArguedRule] = field(default_factory=list)
    version: str = ""
    """Of the rules, where the argument knows it."""


@dataclass(frozen=True)
class FormField:
    """An input of the rules, or a fact. A `category` may take a value that is not among its `options`."""

    name: str
    control: Control
    value: str = ""
    is_stated: bool = False
    options: list[str] = field(default_factory=list)
    unit: str = ""
    note: str = ""


@dataclass(frozen=True)
class WorkedOut:
    name: str
    value: str
    """Empty while it is unknown."""
    working: list[str]


@dataclass(frozen=True)
class Postulate:
    name: str
    holds: bool | None
    witness: str | None
    promised: bool = False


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
    """Those that the setting promises come first."""
    setting: str = ""
    is_current: bool = True
    """The rules are still as it left them."""


@dataclass(frozen=True)
class ShownLine:
    """One statement about a model. `kind` is if, only if, then or often."""

    kind: str
    text: str
    proved: bool
    coverage: float | None
    precision: float | None
    opening: str = ""
    """The words before the text, such as "Usually if"."""


@dataclass(frozen=True)
class ShownDescription:
    summary: str
    lines: list[ShownLine]
    picture: str
    """A PNG of the regions, as a data URL."""


@dataclass(frozen=True)
class ShownCheck:
    text: str
    version: str


@dataclass(frozen=True)
class View:
    """One client's dialogue as it stands."""

    kind: Literal["policy", "base", "model"]
    rules: Rules | None = None
    facts: list[FormField] = field(default_factory=list)
    present: Argument | None = None
    """What follows in the present situation."""
    answer: Argument | None = None
    """The argument for the last reply, if that was an answer."""
    undoable: bool = False
    """Undoing would take back this client's last change to the file."""
    redoable: bool = False
    values: list[WorkedOut] = field(default_factory=list)
    situation: list[str] = field(default_factory=list)
    """The sentences that would state the facts again."""
    check: ShownCheck | None = None
    """The findings, if the last reply was to a check."""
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
    last_change: int = 0
    examples: str = ""
    """Changes whenever the saved examples do."""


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


@dataclass(frozen=True)
class ListedDecision(PastDecision):
    values: dict[str, Any] | None = None
    """As a program sent them."""


@dataclass(frozen=True)
class SheetColumn:
    """A `rule` column follows its `decision`. The `tally` has each answer with its number of rows."""

    name: str
    role: Literal["given", "decision", "rule", "gap"]
    tally: list[tuple[str, int]] = field(default_factory=list)


@dataclass(frozen=True)
class SheetRow:
    number: int
    """As a spreadsheet counts."""
    cells: list[str]


@dataclass(frozen=True)
class SheetPage:
    version: str
    columns: list[SheetColumn]
    rows: list[SheetRow]
    total: int
    matching: int
    notes: list[str]
    unmatched: list[str]
    """The inputs that no column gives, which are unknown in every row."""
    unused: list[str]
    """The columns that give no input."""


@dataclass(frozen=True)
class ShownRow:
    argument: Argument
    sentences: list[str] | None
    """What to say to make it the present situation. None if its facts have no sure wording."""
