"""A description in English."""

from ...grammar.descriptions import ModelWord, number, phrase
from ...grammar.write.phrasing import listed, percent
from ..models.order import assumed_order
from .outline import DescriptionLine, Outline, Sampling
from .partition import NO, UNDECIDED, VERDICTS, YES
from .terms import LEVELS, Terms, decimals

MAX_NAMED = 3
"""With more inputs than this, an example is a bare list of values."""
MAX_LISTED = 12
"""With more than this, it names only the inputs of its line. The data has them all."""
MAX_GLOSSED = 4
LITTLE = 0.1
LEVELS_IN_BRIEF = (
    'Low and high are the outer quarters of a variable, very low and very high the outer tenths ("show words").'
)


def report(description: Outline, sampled: Outline | None = None) -> str:
    lines = [_heading(description), *(f"- {_statement(line, description)}" for line in description.lines)]
    if not (sampled and sampled.lines and sampled.sampling):
        closing = " ".join(filter(None, [_admission(description), *_notes(description, description.words)]))
        return "\n".join(filter(None, [*lines, closing]))
    lines += (
        f"{_admission(description, sampled=True)} The next are sampled from {_source(sampled.sampling)}, not proved:",
        *(f"- {_statement(line, sampled)}" for line in sampled.lines),
        " ".join(_notes(description, [*description.words, *sampled.words])),
    )
    return "\n".join(filter(None, lines))


def says_little(description: Outline) -> bool:
    """Whether an answer that was to be proved leaves its question all but unanswered."""
    partition, lines, vocabulary = description.partition, description.lines, description.vocabulary
    if description.question.usually or (not partition.has(UNDECIDED) and not partition.has(YES)):
        return False
    if description.question.kind == "what":
        if any(line.kind == "then" and (line.precision or 0) > description.frequency * 1.001 for line in lines):
            return False
        return partition.has(NO) or all(line.kind != "then" for line in lines)
    if not partition.has(UNDECIDED) and not partition.has(NO):
        return False
    if vocabulary.on_inputs(vocabulary.formula(description.question.condition)):
        return False
    told = [sum(line.own_reach for line in lines if line.kind == kind) for kind in ("if", "only if")]
    return max(*told, *(line.reach for line in lines if line.kind != "then")) < LITTLE


def _source(sampling: Sampling) -> str:
    return f"{sampling.points:,} {'rows of the table' if sampling.from_table else 'random inputs'}"


def _heading(description: Outline) -> str:
    clause, partition, sampling = phrase(description.question.condition), description.partition, description.sampling
    opening = clause[0].upper() + clause[1:] if clause.startswith(("the ", "it ")) else clause
    if sampling:
        source = _source(sampling)
        sure = f"with {percent(sampling.confidence)} confidence"
        if not description.case:
            return (
                f"In a sample of {source}, I found no case where {clause}. It may still happen, "
                f"though {sure} no more than {max(sampling.most, 1e-4):.2%} of the time. Nothing here is proved."
            )
        return (
            f"{opening} about {percent(description.frequency)} of the time, in a sample of {source}. "
            f'Nothing here is proved: each figure after "at least" holds {sure}.'
        )
    yes, no, undecided = map(percent, _shown_shares(description))
    proof = f"proved yes {yes}, proved no {no}, undecided {undecided}"
    if not partition.has(YES) and not partition.has(UNDECIDED):
        return f"It never happens that {clause}, anywhere in the input space ({proof})."
    if not partition.has(NO) and not partition.has(UNDECIDED):
        return f"It is always true that {clause}, everywhere in the input space ({proof})."
    if not description.case:
        return f"I found no case where {clause}, but I cannot rule one out ({proof})."
    share = percent(min(description.frequency, 1 - 1e-9))
    about = "about " if partition.has(UNDECIDED) and share[0].isdigit() else ""
    return f"{opening} in {about}{share} of the input space ({proof})."


def _shown_shares(description: Outline) -> list[float]:
    """Slivers vanish in a sum of volumes, and must not be called 0%."""
    present = [description.partition.has(verdict) for verdict in (YES, NO, UNDECIDED)]
    ceiling = 1.0 if sum(present) == 1 else 1 - 1e-9
    return [min(max(share, 1e-9), ceiling) * there for share, there in zip(description.shares, present, strict=True)]


def _statement(line: DescriptionLine, description: Outline) -> str:
    hedge = "" if line.proved else "usually "
    if line.kind == "often":
        claim = f"In {percent(line.coverage or 0)} of the sampled cases, {line.text}"
    elif line.kind == "then":
        claim = f"Then, {hedge.strip() or 'always'}, {_outcome(line)}"
    else:
        claim = f"It is {hedge}so {line.kind} {line.text}"
    figures = []
    for name, figure in (("coverage", line.coverage), ("precision", line.precision)):
        if figure is not None:
            bounded = line.at_least is not None and (name == "precision") == (line.kind == "if")
            figures.append(f"{name} {percent(figure)}" + bounded * f", at least {int(100 * (line.at_least or 0))}%")
    if line.example:
        figures.append(f"for example {_example(line.example, description, line)}")
    return f"{claim} ({'; '.join(figures)})."


def _outcome(line: DescriptionLine) -> str:
    """A word and a range for one output read better side by side than joined by "and"."""
    words, numbers = ([term.condition for term in line.terms if term.numeric == wanted] for wanted in (False, True))
    if not words or len(numbers) != 2:
        return line.text
    least, most = (number(float(getattr(end, "other"))) for end in numbers)  # noqa: B009
    return f"{phrase(words[0])}: {least if least == most else f'between {least} and {most}'}"


def _example(example: dict[str, float | str], description: Outline, line: DescriptionLine | None = None) -> str:
    vocabulary = description.vocabulary
    names = vocabulary.names[: vocabulary.inputs]
    formulas = [vocabulary.formula(description.question.condition), *([line.formula] if line else [])]
    atoms = [atom for formula in formulas for atom in formula.thresholds()]
    results = []
    for column in sorted({c for atom in atoms for c in (atom.column, atom.rival or 0) if c >= vocabulary.inputs}):
        if column >= vocabulary.numbers:
            results.append(f"{vocabulary.label} {example[str(vocabulary.label)]}")
            break
        value = float(example[vocabulary.names[column]])
        short = round(value, decimals(vocabulary.spans[column], 3))
        # Rounding must not carry the example across a threshold that it is meant to show.
        crosses = any(a.column == column and (short <= a.cut) != (value <= a.cut) for a in atoms)
        results.append(f"{vocabulary.names[column]} {number(value if crosses else short)}")
    if MAX_NAMED < len(names) <= MAX_LISTED:
        point = f"[{', '.join(_cell(example[name], grouping=False) for name in names)}]"
    else:
        spoken = [names[column] for column in sorted({atom.column for atom in atoms if atom.column < len(names)})]
        shown = names if len(names) <= MAX_NAMED else spoken or names[:MAX_NAMED]
        point = ", ".join(f"{name} {_cell(example[name])}" for name in shown) + (", …" if shown != names else "")
    return f"{point} → {', '.join(results)}" if results else point


def _cell(value: float | str, grouping: bool = True) -> str:
    """In a bare list, a comma inside a number would look like two."""
    return value if isinstance(value, str) else number(value).replace(",", "," if grouping else "")


def _admission(description: Outline, *, sampled: bool = False) -> str:
    """What the answer fails to say, and what might help. With `sampled`, such lines will follow."""
    question, partition, lines = description.question, description.partition, description.lines
    vocabulary = description.vocabulary
    kinds = {line.kind for line in lines}
    if question.usually:
        everywhere = description.frequency >= 1 - 1e-9 and question.kind != "what"
        if lines or not description.case:
            return ""
        return (
            "It is so at every sampled point."
            if everywhere
            else f"I found no pattern to describe. {_help(description)}"
        )
    if not partition.has(UNDECIDED) and not (partition.has(YES) and (partition.has(NO) or question.kind == "what")):
        return ""
    if says_little(description):
        if question.kind == "what":
            admission = "What I can prove says nothing that is particular to these cases."
        elif kinds & {"if", "only if"}:
            admission = "These lines say little: most inputs fall between them."
        else:
            admission = "I can prove no short condition for it, so this says nothing about when."
            if description.case and not sampled:
                admission += f" One case is {_example(description.case, description)}."
        return admission if sampled else f"{admission} {_help(description)}"
    if question.kind == "what":
        return ""
    if vocabulary.on_inputs(vocabulary.formula(question.condition)):
        return "That depends on the inputs alone, so it says nothing about the model."
    if len(lines) >= description.settings.lines:
        return ""
    if "if" not in kinds and description.case:
        return "I can prove no short condition that is enough for it."
    return "" if "only if" in kinds or not partition.has(NO) else "I can prove no short condition that it needs."


def _help(description: Outline) -> str:
    if description.settings.banned:
        return 'Try "allow everything", or "less abstract".'
    if description.question.usually:
        return 'Try "less abstract".'
    return f'Try "less abstract", {"" if description.partition.finished else "more time, "}or ask with "usually".'


def _notes(description: Outline, words: list[ModelWord]) -> list[str]:
    vocabulary = description.vocabulary
    notes = []
    if levels := [word for word in words if word.word in LEVELS and word in vocabulary.meanings]:
        entries = glossary(vocabulary, levels)
        notes.append(f"Here, {'; '.join(entries)}." if len(set(levels)) <= MAX_GLOSSED else LEVELS_IN_BRIEF)
    if MAX_NAMED < vocabulary.inputs <= MAX_LISTED and description.case:
        notes.append(f"Examples list {listed(vocabulary.names[: vocabulary.inputs])}.")
    if vocabulary.unchecked_order:
        notes.append(assumed_order(vocabulary.names[: vocabulary.inputs]))
    return notes


def glossary(vocabulary: Terms, words: list[ModelWord]) -> list[str]:
    """What some words mean, with one entry for each variable and each of the user's predicates."""
    entries = []
    for variable in vocabulary.names:
        levels = [word for level in LEVELS if (word := ModelWord(variable, level)) in words]
        meanings = [f"{w.word} is {phrase(vocabulary.meanings[w]).rpartition(' is ')[2]}" for w in levels]
        if meanings:
            entries.append(f"for {phrase(levels[0]).rpartition(' is ')[0]}, {listed(meanings)}")
    return entries + [f'"{w.word}" means {phrase(vocabulary.meanings[w])}' for w in words if w.variable is None]


def raw_boxes(description: Outline, most: int = 10) -> str:
    """The largest boxes, with their verdicts."""
    description.vocabulary.refuse_categories()
    partition, names = description.partition, description.vocabulary.names
    largest = (-partition.volume).argsort(kind="stable")[:most]
    lines = [f"The {len(largest)} largest of {partition.count:,} boxes:" if partition.count > most else "The boxes:"]
    for box, low, high in zip(largest, *(corner.T for corner in partition.corners(largest)), strict=True):
        starts = [each if abs(each) > 1e-300 else 0.0 for each in low]  # The float just above a cut at 0.
        sides = [f"{name} {a:.6g} to {b:.6g}" for name, a, b in zip(names, starts, high, strict=False)]
        lines.append(
            f"- {VERDICTS[partition.verdict[box]]} ({percent(float(partition.volume[box]))}): {', '.join(sides)}"
        )
    return "\n".join(lines)
