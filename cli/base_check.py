"""`advisee check` on a base: whether its rules conflict, and whether its claims hold."""

from pathlib import Path

from .output import FAILED, show_json
from .terminal import show_verdict


def check_base(path: Path, json: bool) -> int:
    from ..dialogue.assistant import open_store
    from ..dialogue.bases import BaseDialogue

    passes, text = BaseDialogue(open_store(path, detached=True)).findings()
    if json:
        show_json({"file": str(path), "findings": [] if passes else [{"kind": "base", "text": text}]})
    else:
        show_verdict(text, passes)
    return 0 if passes else FAILED
