"""Showing what the assistant holds."""

from ...grammar.files.blocks import without_comment
from ...grammar.files.document import Document
from ...grammar.files.statements import Conflicts, Invariant, Means, Ranking
from ...grammar.meaning.meanings import Facts
from ...grammar.meaning.requests import Request
from ...grammar.write.phrasing import sentence
from ...grammar.write.writer import write_facts
from .turn import Turn

_HELP = """\
Give advice  Ring if my boss calls.  Never ring after 10 pm.  The fee is 2% of the price.
State facts  My boss is calling.  It is 11 pm.  Actually, it is 9 pm.  New situation.
Ask          Should you ring?  What is the fee?  What should you do?  What if it were noon?
Ask why      Why?  Why not ring?  Why did rule 2 lose?  Show the tree.  Show the graph.
Look ahead   What would it take for you to ring?  What do you need to know?  Interview me.
Check        Check the policy.  Check that you never ring when I am asleep.  Keep that check.
Change       Change rule 2 to 11 pm.  Rule 1 does not apply on Sundays.  Forget rule 2.
Set order    Rule 1 beats rule 2.  Lock rule 1.  Never both ring and vibrate.
Manage       List the rules / facts / decisions / history.  Show rule 2.  Undo.  Redo.
Try first    Preview: forget rule 2.  Preview: never ring on Sundays.
Examples     Keep this as an example.  Run the examples.  Open / update / forget example 1.
Look back    Search the history for boss.  Show change 1.  Explain decision 1.
Keep         Remember that I am a doctor.  Save this as {}.\
"""


def help_text(writes_files: bool) -> str:
    return _HELP.format('"monday.txt"' if writes_files else "a script")


def rule_lines(document: Document) -> list[str]:
    marks = dict.fromkeys(document.unlocked, "  (unlocked)") | dict.fromkeys(document.locked, "  (locked)")
    lines = [f"{number}. {piece.text}{marks.get(number, '')}" for number, piece in document.pieces.items()]
    others = dict.fromkeys(
        index for index, each in document.statements if isinstance(each, Ranking | Conflicts | Invariant | Means)
    )
    return lines + [without_comment(document.lines[index]).strip() for index in others]


def rules(turn: Turn, request: Request, words: str) -> str:
    return "\n".join(rule_lines(turn.document)) or 'I have no rules yet. Teach me one, such as "Ring if my boss calls."'


def facts(turn: Turn, request: Request, words: str) -> str:
    standing = [
        clause
        for each in turn.document.every(Facts)
        for clause in write_facts(each.literals, each.usage, replying=True)
    ]
    present = write_facts(turn.situation.literals, turn.situation.usage, replying=True)
    return (
        "\n".join([*map(sentence, present), *(sentence(each) + "  (standing)" for each in standing)])
        or "I know no facts yet."
    )
