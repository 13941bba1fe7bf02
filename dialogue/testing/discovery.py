"""Which files are scripts, and which policy each tests. pytest loads this in every project, so it stays light."""

import re
from pathlib import Path

_NAMED = re.compile(r"^[ \t]*# Policy:[ \t]*(\S.*\.advice)[ \t]*$", re.MULTILINE | re.IGNORECASE)
_EXPECTS = re.compile(r"(?:^|[?.!])[ \t]*(?:expect(?:ed)?\b|=>)", re.MULTILINE | re.IGNORECASE)
_OPENING = 4096


def policy_of(script: Path) -> Path | None:
    """The one that a comment near the top names, or else `fees.advice` beside `fees.txt` or `fees.anything.txt`."""
    if named := _NAMED.search(_text(script, _OPENING)):
        return script.parent / named[1]
    stems = script.stem, script.stem.rpartition(".")[0]
    beside = (script.with_name(f"{stem}.advice") for stem in stems if stem)
    return next((each for each in beside if each.is_file()), None)


def is_script(path: Path) -> bool:
    """Whether it has a policy and expects something. Notes that merely lie beside a policy do not."""
    return path.suffix == ".txt" and policy_of(path) is not None and bool(_EXPECTS.search(_text(path)))


def _text(path: Path, most: int = -1) -> str:
    """Whoever plays the file reports what is wrong with it."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(most)
    except OSError:
        return ""
