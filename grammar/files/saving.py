"""Writing a policy in the language that a file's name asks for."""

from pathlib import Path

from ...kb.errors import AdviseeError
from ...kb.files import StrPath, write_text
from ...kb.policy import Policy


def save_policy(policy: Policy, path: StrPath) -> None:
    """As English (.advice), Prudens (.prudens) or a stand-alone ASP program (.lp)."""
    match Path(path).suffix.lower():
        case ".advice":
            from .conversion import write_english as write
        case ".prudens":
            from .prudens_writer import write_prudens as write
        case ".lp":
            from .asp_writer import write_asp as write
        case _:
            raise AdviseeError(
                f"I cannot tell from its name what {path} should hold.", "End it in .advice, .prudens or .lp."
            )
    write_text(path, write(policy))
