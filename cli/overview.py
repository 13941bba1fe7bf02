"""The commands by job, as `advisee --help` lists them."""

from typing import Any

from typer.core import TyperGroup

JOBS = {
    "Teach a policy": {
        "demo": "Watch a short story of coaching.",
        "chat": "Give advice, state facts and ask, in English.",
        "coach": "Go through a table of cases, and accept or object.",
        "induce": "Make a first policy from labelled rows.",
    },
    "Test it": {
        "run": "Play scripts, check expectations and measure coverage.",
        "check": "Find dead rules, conflicts and gaps, and prove claims.",
        "diff": "Show what two versions decide differently.",
    },
    "Put it to work": {
        "infer": "Decide one situation.",
        "decide": "Decide every row of a table.",
        "serve": "Start the web page and the HTTP API.",
        "mcp": "Serve a policy to a language-model agent.",
        "convert": "Rewrite a policy in English, Prudens or ASP.",
    },
    "Explain a trained model": {
        "relevant": "Find the inputs that it depends on.",
        "describe": "Describe its behaviour in words.",
        "extract": "Turn a classifier into a base of rules.",
        "counterfactual": "Find the fewest changes that turn a decision.",
    },
    "Correct a trained model": {
        "audit": "Check what you expect of a classifier.",
        "revise": "Apply feedback to a base of rules.",
        "postulates": "Judge a revision by the postulates of belief change.",
    },
    "Run the papers' experiments": {
        "learn": "Let a simulated coach teach a policy.",
        "operators": "Test each revision operator against the postulates.",
        "practise": "Train the choice of how abstract a description is.",
    },
}
SUMMARIES = {name: summary for commands in JOBS.values() for name, summary in commands.items()}


class GroupedByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, SUMMARIES))
        for job, commands in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in commands.items()])
