"""A policy as the tools of a Model Context Protocol server. Their docstrings are what the agent reads."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated, Any, TypeVar

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from ..dialogue.serving.counsel import NEEDS, WHY, Clearance, Counsel, Counselled, Foreseen, Rulings, Wordings
from ..dialogue.serving.limits import within
from ..kb.errors import AdviseeError

Result = TypeVar("Result")

_INSTRUCTIONS = """\
These tools consult a policy that your user wrote in English. Read `rules` first, and use its words.
Call `may_i` before an action that the policy may govern, and act only if `allowed` is true.
In rules, facts and questions "you" is the agent, and "I" and "my" are the user. In replies "I" is the agent.
No call remembers another, so give every fact each time. What you leave out is unknown, not false.
Check `understood` to see how your facts were read."""

_Facts = Annotated[str, Field(description='Short English sentences, such as "The amount is $80. It is Sunday."')]
_Question = Annotated[str, Field(description='One question, such as "Is the claim approved?" or "What is the fee?"')]
_Advice = Annotated[str, Field(description='Such as "Never send the email after 10 pm." or "Forget rule 2."')]


def agent_server(counsel: Counsel, seconds: float, allow_changes: bool) -> MCPServer:
    server = MCPServer("advisee", instructions=_INSTRUCTIONS, version=version("advisee"), log_level="WARNING")
    reading = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))

    def answer(work: Callable[..., Result], *arguments: object) -> Result:
        try:
            return within(seconds, work, *arguments)
        except AdviseeError as error:
            raise ToolError(str(error)) from error

    @reading
    def rules() -> Wordings:
        """List the policy's rules, priorities and checks."""
        return answer(counsel.rules)

    @reading
    def may_i(
        action: Annotated[str, Field(description='One action, such as "refund the order".')], facts: _Facts = ""
    ) -> Clearance:
        """Ask whether you may do something. "unknown" means that no rule allows it on these facts.

        If `needs` names a fact that you know or can look up, ask again with it.
        """
        return answer(counsel.may_i, action, facts)

    @reading
    def decide(
        facts: Annotated[str | None, Field(description="The situation in short English sentences.")] = None,
        values: Annotated[dict[str, Any] | None, Field(description='Or its values, such as {"amount": 80}.')] = None,
    ) -> Rulings:
        """Get every conclusion for one situation. Null is unknown, and `missing` names inputs that were lacking."""
        return answer(counsel.decide, values, facts, seconds)

    @reading
    def why(question: _Question, facts: _Facts = "") -> Counselled:
        """Get the answer to a question with its reasons: the rules that applied, and those that lost."""
        return answer(counsel.ask, question, facts, WHY)

    @reading
    def what_is_needed(question: _Question, facts: _Facts = "") -> Counselled:
        """Find the unknown facts that could still change the answer, so that you can look them up or ask the user."""
        return answer(counsel.ask, question, facts, NEEDS)

    @reading
    def preview(advice: _Advice) -> Foreseen:
        """See how a draft would be read, what it would decide differently, and which saved examples it would break."""
        return answer(counsel.preview, advice)

    if allow_changes:

        @server.tool(annotations=ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False))
        def advise(advice: _Advice) -> str:
            """Change the policy file. Call `preview` first, and make only changes that the user has asked for."""
            return answer(counsel.advise, advice)

    return server
