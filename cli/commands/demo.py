from pathlib import Path

from ..output import show

_STORY = Path(__file__).parent.parent / "demo.txt"


def demo() -> None:
    """Play the call-handling story of the Machine Coaching paper through the real engine."""
    from ...dialogue.assistant import Assistant
    from ..terminal import show_styled
    from ..transcript import show_reply, show_sentence

    assistant = Assistant()
    for line in _STORY.read_text(encoding="utf-8").splitlines():
        if line.startswith("# ") or not line:
            show_styled(line.removeprefix("# "), "italic")
        else:
            show_sentence(line)
            show_reply(assistant.say(line))
    show("\nNow coach one of your own: advisee chat phone.advice")
