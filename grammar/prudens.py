"""Reading Prudens: the `@Policy` dialect, the `@KnowledgeBase` dialect, and contexts."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from itertools import count, product
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from ..kb.engine.safety import unbound_variable
from ..kb.errors import AdviseeError, Contradiction, LimitExceeded, NotUnderstood, Place
from ..kb.logic.context import Context
from ..kb.logic.matching import replaced
from ..kb.logic.rules import Compound, Conflict, Guard, Literal, Rule, Term, Variable, variables
from ..kb.logic.units import exact
from ..kb.policy import Policy
from .parsers import lalr

MAX_CONDITIONS = 200
MAX_NESTING = 30
MAX_OPERATIONS = 100

Bindings = Mapping[str, Callable[..., object] | str]
"""For each `?predicate`, a Python function or an English condition on its argument, such as "above 10"."""

_HEADER = re.compile(r"^[ \t]*@(Policy|KnowledgeBase|Knowledge)\b", re.MULTILINE)
_CODE = re.compile(r"(?:^|(?<=;))[ \t]*@(Code|Procedures)\b", re.MULTILINE)
COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_PLAIN_FACT = re.compile(r"(-?)(\w+)(?:\(([^)]*)\))?")
_TRUE = Literal("true")
_EXPECTED = {
    "NAME": "a rule's name",
    "PREDICATE": "a literal (which starts with a small letter)",
    "CONSTANT": "a name, a variable or a number",
    "RANK": "a whole number",
    "IMPLIES": '"implies"',
    "COMMA": '","',
    "SEMICOLON": '";"',
    "RPAR": '")"',
    "MORETHAN": '">"',
}
_FOREIGN_OPERATORS = {
    "%": "To test a remainder, write a condition such as ?even(X), and bind it to a Python function.",
    "**": "Write the power as a product, such as X*X.",
}


class _Statement(NamedTuple):
    name: Token
    content: Rule | Conflict


@lru_cache(maxsize=65536)
def _proposition(text: str) -> Literal:
    return Literal(text.strip().removeprefix("-"), (), "-" not in text)


@v_args(inline=True)
class _Builder(Transformer):
    _anonymous = count()

    def policy(self, *parts: Any) -> tuple[Any, Any]:
        return parts[:-1], parts[-1]

    def context(self, *parts: Literal | list[Literal]) -> list[Literal]:
        return [each for part in parts for each in (part if isinstance(part, list) else [part])]

    def plain_facts(self, token: Token) -> list[Literal]:
        return [
            Literal(name, tuple(terms.replace(" ", "").split(",")) if terms else (), not minus)
            for minus, name, terms in _PLAIN_FACT.findall(token)
        ]

    def plain_rule(self, token: Token) -> _Statement:
        name, rest = token.split("::")
        body, head = rest.rsplit(" implies ", 1)
        conditions = tuple([each for each in map(_proposition, body.split(",")) if each != _TRUE])
        return _Statement(token.update(value=name.strip()), Rule(name.strip(), conditions, _proposition(head)))

    def rule(self, name: Token, body: Any, head: Literal, rank: Token | None) -> _Statement:
        literals = tuple(each for each in body or () if isinstance(each, Literal) and each != _TRUE)
        guards = tuple(each for each in body or () if isinstance(each, Guard))
        return _Statement(name, Rule(str(name), literals, head, None if rank is None else int(rank), (), guards))

    def conflict(self, name: Token, left: Literal, right: Literal) -> _Statement:
        return _Statement(name, Conflict(left, right))

    def literal(self, minus: Token | None, predicate: Token, arguments: tuple[Term, ...] | None) -> Literal:
        return Literal(str(predicate), arguments or (), minus is None)

    def guard(self, minus: Token | None, name: Token, arguments: tuple[Term, ...] | None) -> Guard:
        return Guard(name[1:], arguments or (), minus is None)

    def operation(self, left: Term, operator: Token, right: Term) -> Term:
        return replaced(Compound(str(operator), (left, right)), {})

    def negation(self, minus: Token, term: Term) -> Term:
        return self.operation(0, minus, term)

    def number(self, *parts: Token) -> Term:
        return int(parts[0]) if parts[0].isdigit() else exact(Fraction("".join(parts)))

    def constant(self, name: Token) -> Term:
        return str(name)

    def variable(self, name: Token) -> Term:
        return Variable(f"_{next(self._anonymous)}" if name == "_" else str(name))

    def compound(self, functor: Token, arguments: tuple[Term, ...]) -> Term:
        return Compound(str(functor), arguments)

    def arguments(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    body = pair = priorities = arguments


@cache
def _parser() -> Lark:
    return lalr(Path(__file__).with_suffix(".lark"), start=["policy", "context", "condition"], transformer=_Builder())


class _Source(NamedTuple):
    text: str
    file: str | None

    def place(self, offset: int | None, width: int = 1) -> Place:
        offset = len(self.text.rstrip()) if offset is None else offset
        start = self.text.rfind("\n", 0, offset) + 1
        line = self.text[start : offset + 200].partition("\n")[0]
        number = self.text.count("\n", 0, offset) + 1 if self.file or "\n" in self.text else None
        return Place(line, offset - start + 1, width, number, self.file)

    def at(self, token: Token) -> Place:
        return self.place(token.start_pos, len(token))

    def parse(self, text: str, start: str, example: str) -> Any:
        """Parse `text`, which is the source with parts blanked out."""
        depth = operations = 0
        for mark in re.finditer(r"[-+*/()]", COMMENT.sub(_blank, text)) if "(" in text else ():
            depth = max(0, depth + {"(": 1, ")": -1}.get(mark[0], 0))
            if not depth:
                operations = 0
            elif mark[0] not in "()":
                operations += 1
            if depth > MAX_NESTING or operations > MAX_OPERATIONS:
                cause = f"A term may have {MAX_NESTING} levels of brackets and {MAX_OPERATIONS} operations at most."
                raise LimitExceeded(cause, "Compute it in several steps.", self.place(mark.start()))
        try:
            return _parser().parse(text, start=start)
        except UnexpectedInput as error:
            ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
            allowed = getattr(error, "accepts", None) or getattr(error, "allowed", None) or ()
            wanted = " or ".join(dict.fromkeys(words for name, words in _EXPECTED.items() if name in allowed))
            cause = "The text ends too early." if ended else "I cannot read this."
            if not ended and (found := text[error.pos_in_stream :][:1]) and not found.isprintable():
                cause = f"There is an invisible character here, U+{ord(found):04X}."
            remedy = f"I expected {wanted}. The form is: {example}" if wanted else f"The form is: {example}"
            if not ended and (sign := _foreign_operator(text, error.pos_in_stream or 0)):
                cause, remedy = f"Prudens JS has the operator {sign}, but Advisee does not.", _FOREIGN_OPERATORS[sign]
            raise NotUnderstood(cause, remedy, self.place(None if ended else error.pos_in_stream)) from None


def _foreign_operator(text: str, at: int) -> str | None:
    if text.startswith("%", at) and text.rfind("(", 0, at) > text.rfind(";", 0, at):
        return "%"
    return "**" if at and text.startswith("**", at - 1) else None


def _blank(found: re.Match[str] | str) -> str:
    return re.sub(r"[^\n]", " ", found if isinstance(found, str) else found[0])


def is_prudens(text: str) -> bool:
    return bool(_HEADER.search(text))


def read_condition(text: str) -> Literal | Guard:
    return _Source(text, None).parse(text, "condition", "-calls(X, ann)")


def read_context(text: str, file: str | None = None) -> Context:
    """A context such as `call; -busy; temp(20)`."""
    source = _Source(text, file)
    literals = source.parse(text, "context", "call; -busy; temp(20)")
    for literal in literals:
        if found := literal.arguments and variables(literal.arguments):
            cause = f"The fact {literal} has the variable {found[0].name}."
            place = source.place(max(0, text.find(found[0].name)), len(found[0].name))
            raise NotUnderstood(cause, "Write the name with a small letter.", place)
    return Context(literal for literal in literals if literal != _TRUE)


def read_policy(text: str, file: str | None = None, bindings: Bindings | None = None) -> Policy:
    source = _Source(text, file)
    header = _HEADER.search(text)
    if header is None:
        raise NotUnderstood("The header is missing.", "Start with @Policy or @KnowledgeBase.", source.place(0))
    if "::" in COMMENT.sub("", text[: header.start()]):
        raise NotUnderstood("A rule stands before the header.", "Move it below.", source.place(text.index("::")))
    rules_text = _blank(text[: header.end()]) + text[header.end() :]
    if code := _CODE.search(COMMENT.sub(_blank, rules_text)):  # JavaScript, which is never run.
        rules_text = rules_text[: code.start()]
    statements, priorities = source.parse(rules_text, "policy", "Name :: a, -b implies c;")
    if header[1] == "Policy" and priorities is None:
        remedy = 'End with "@Priorities default" to let the later rule win, or list pairs such as "R2 > R1;".'
        raise NotUnderstood("The section @Priorities is missing.", remedy, source.place(None))

    names: set[str] = set()
    for name, _ in statements:
        if name in names:
            raise NotUnderstood(f"The name {name} is used twice.", "Give each rule its own.", source.at(name))
        names.add(name)
    named = [(name, content) for name, content in statements if type(content) is Rule]
    # One `| n` anywhere switches the order of the rules off.
    if priorities == ("default",) or (priorities is None and all(rule.rank is None for _, rule in named)):
        named = [
            (n, Rule(rule.name, rule.body, rule.head, rank, (), rule.guards)) for rank, (n, rule) in enumerate(named)
        ]
    rules = [branch for name, rule in named for branch in _checked(rule, name, source, bindings or {})]
    conflicts = [content for _, content in statements if type(content) is Conflict]
    return Policy(rules, _pairs([each for each in priorities or () if each != "default"], rules, source), conflicts)


def _checked(rule: Rule, name: Token, source: _Source, bindings: Bindings) -> list[Rule]:
    if len(rule.body) + len(rule.guards) > MAX_CONDITIONS:
        raise LimitExceeded(f"Rule {name} has over {MAX_CONDITIONS} conditions.", "Split it.", source.at(name))
    if rule.is_ground:
        return [rule]
    try:
        choices = product(*(_bound(guard, rule.name, bindings) for guard in rule.guards))
    except AdviseeError as error:
        error.place = error.place or source.at(name)
        raise
    if variable := unbound_variable(rule):
        cause = f"In rule {name}, no condition gives {variable.name.rstrip('0123456789')} a value."
        raise NotUnderstood(cause, "Add a condition that names it, outside arithmetic.", source.at(name))
    return [rule._replace(guards=sum(chosen, ())) for chosen in choices]


def _bound(guard: Guard, rule: str, bindings: Bindings) -> list[tuple[Guard, ...]]:
    if guard.name in ("=", "<"):
        if len(guard.arguments) != 2:
            raise NotUnderstood(f"In rule {rule}, ?{guard.name} needs two arguments.", f"Write ?{guard.name}(X, Y).")
        return [(guard,)]
    binding = bindings.get(guard.name) or bindings.get("?" + guard.name)
    if binding is None:
        raise NotUnderstood(
            f"Rule {rule} calls ?{guard.name}, which is not bound. Advisee never runs @Code.",
            f'Bind it with --bind "{guard.name}=above 10", or in Python with bind={{"{guard.name}": function}}.',
        )
    if not isinstance(binding, str):
        return [(guard._replace(function=binding),)]
    if len(guard.arguments) != 1:
        raise NotUnderstood(f"An English condition tests one value, but ?{guard.name} has more.", "Bind a function.")
    from .files.bindings import bound_guards

    return bound_guards(guard, binding)


def _pairs(pairs: list[tuple[Token, Token]], rules: list[Rule], source: _Source) -> list[tuple[str, str]]:
    names, seen = {rule.name for rule in rules}, set()
    for winner, loser in pairs:
        for name in (winner, loser):
            if name not in names:
                raise NotUnderstood(f"There is no rule {name}.", "Rank only rules of this file.", source.at(name))
        seen.add((winner, loser))
        if (loser, winner) in seen:
            both = (
                f"{winner} is ranked over itself"
                if winner == loser
                else f"{winner} and {loser} are ranked over each other"
            )
            raise Contradiction(f"{both}.", "Remove one priority.", source.at(winner))
    return [(str(winner), str(loser)) for winner, loser in pairs]
