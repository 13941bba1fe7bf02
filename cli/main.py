"""The entry point."""

import _thread
import io
import os
import sys
import threading
import warnings
from importlib import import_module
from typing import Annotated

import typer

from ..kb.errors import AdviseeError
from ..kb.support.collector import own_the_process
from .output import BAD_INPUT, complain, show
from .overview import SUMMARIES, GroupedByJob

_FORMER_OPTIONS = {
    ("check", "--decision"): "--conclusion",
    ("relevant", "--decision"): "--conclusion",
    ("operators", "--rules"): "--max-rules",
    ("learn", "--epsilon"): "--max-error",
}
"""Scripts that were written for the first version still run. The help has only today's names."""


def _with_present_names(arguments: list[str]) -> list[str]:
    options = (each.partition("=") for each in arguments)
    return [_FORMER_OPTIONS.get((arguments[0], name), name) + sign + value for name, sign, value in options]


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        show(f"advisee {version('advisee')}")
        raise typer.Exit


def application(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(
        cls=GroupedByJob,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        epilog="New here? Try: advisee demo. For a command's options: advisee COMMAND --help",
    )

    @app.callback()
    def advisee(
        version: Annotated[
            bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
        ] = False,
    ) -> None:
        """Teach a program in plain English. It decides, says why, and proves what a correction changes."""

    # A context such as "-a; b" is not an option.
    # Import only the command that runs: start-up time is most of a small job.
    for name in [name for name in SUMMARIES if name in arguments[:1]] or SUMMARIES:
        app.command(name, short_help=SUMMARIES[name], context_settings={"ignore_unknown_options": name == "infer"})(
            getattr(import_module(f".commands.{name}", __package__), name)
        )
    return app


def repeat_lost_interrupt(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a destructor, and freeing a large solver takes long enough for that."""
    if issubclass(lost.exc_type, KeyboardInterrupt):
        threading.Timer(0.01, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(lost)


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        own_the_process()
    arguments = _with_present_names(sys.argv[1:] if arguments is None else arguments)
    sys.unraisablehook = repeat_lost_interrupt
    warnings.formatwarning = lambda message, *_: f"{message}\n"  # Its place in our code means nothing to a user.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A terminal may lack a user's letters.
    try:
        application(arguments)(arguments, prog_name="advisee")
    except AdviseeError as error:
        complain(str(error))
        sys.exit(BAD_INPUT)
    except BrokenPipeError:
        # The reader went away, as `head` does; Python must not flush to it at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
