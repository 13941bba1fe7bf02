"""What the commands that make or coach a policy share."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..grammar.write.phrasing import listed
from ..kb.errors import FileProblem

if TYPE_CHECKING:
    from ..dialogue.loop import Partner

Replacing = Annotated[bool, typer.Option("--force", help="Replace a policy that has been coached.")]


def check_place(output: Path) -> None:
    if output.is_dir() or not output.parent.is_dir():
        raise FileProblem(f"Cannot write {output}.", "Name a file in a folder that exists.")


def check_output(output: Path, inputs: Iterable[Path | None], suffixes: Sequence[str], *, force: bool) -> None:
    """Before a long job: the result may replace an earlier result, but not an input or a person's advice."""
    check_place(output)
    if output.suffix.lower() not in suffixes:
        raise FileProblem(f"I cannot tell the language of {output}.", f"End its name in {listed(suffixes, 'or')}.")
    if not output.exists():
        return
    if any(path and path.exists() and output.samefile(path) for path in inputs):
        raise FileProblem(f"Writing {output} would replace one of the inputs.", "Choose another name.")
    if not force and Path(f"{output.resolve()}.journal").exists():
        raise FileProblem(f"{output} has been coached.", "Choose another name, or pass --force.")


def said_lines(assistant: "Partner", *, echo: bool) -> Iterator[str]:
    """What the user types or pipes in, until they leave. A block is one turn."""
    from ..grammar.files.blocks import paragraphs
    from .prompt import typed_lines
    from .transcript import FAREWELLS, show_sentence

    typing = sys.stdin.isatty()
    try:
        for paragraph in paragraphs(typed_lines(assistant) if typing else sys.stdin):
            line = paragraph.text.strip()
            if line.rstrip(".!").lower() in FAREWELLS:
                return
            if line and not line.startswith("# "):
                if echo and not typing:
                    show_sentence(line)
                yield line
    except UnicodeDecodeError as error:
        raise FileProblem("Standard input is not UTF-8 text.", "Save it with the encoding UTF-8.") from error
