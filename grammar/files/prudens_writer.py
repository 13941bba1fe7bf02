"""Writing Prudens: the `@Policy` dialect where prudens-core can read the result, otherwise `@KnowledgeBase`."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import count, islice

from ...kb.engine.theory import Theory
from ...kb.engine.wording import Wording
from ...kb.errors import AdviseeError, LimitExceeded
from ...kb.extensions import Extension, extensions
from ...kb.logic.context import Context
from ...kb.logic.matching import may_unify, signature
from ...kb.logic.predicates import OTHER
from ...kb.logic.ranges import Range
from ...kb.logic.rules import ARITHMETIC, Compound, Conflict, Guard, Literal, Rule, Term, Variable, show, subterms
from ...kb.logic.units import TEXT, decimal
from ...kb.policy import Policy

MAX_PAIRS = 1_000_000

_CONSTANT = re.compile(r"(?![A-Z])[^\W\d_]\w*")
_PREDICATE = re.compile(rf"(?!implies$)!?{_CONSTANT.pattern}")
# Of words that did not come from Prudens, those that every dialect reads as they stand.
_PLAIN_CONSTANT = re.compile(r"(?!.*implies)[a-z]\w*", re.ASCII)
_PLAIN = re.compile(rf"(?!true$)!?{_PLAIN_CONSTANT.pattern}", re.ASCII)
_VARIABLE = re.compile(r"[A-Z]\w*")
_NAME = re.compile(r"\w+")
_CORE_NAME = re.compile(r"[A-Za-z]\w*")
_KEEP = "Keep the policy in English, or write it as an ASP program (.lp)."


class _Identifiers:
    """A distinct identifier for each key. Words that are valid as they stand are kept, whatever their order."""

    def __init__(
        self, valid: re.Pattern[str], initial: str, words: Iterable[str], reserved: Iterable[str] = ()
    ) -> None:
        self.valid, self.initial = valid, initial
        self.taken = {*filter(valid.fullmatch, words), *reserved}
        self.given: dict[str, str] = {}
        self.suffixes: dict[str, Iterator[int]] = defaultdict(lambda: count(2))

    def __getitem__(self, words: str) -> str:
        if words not in self.given:
            self.given[words] = words if self.valid.fullmatch(words) else self.fresh(words)
        return self.given[words]

    def fresh(self, words: str) -> str:
        plain = re.sub(r"[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", words)).replace("implies", "imply")
        stem = "_".join(re.findall(r"[a-z0-9]+", plain.lower()))
        stem = stem if stem[:1].isalpha() else f"{self.initial}{stem}"
        found = stem = stem.capitalize() if self.initial.isupper() else stem
        while found in self.taken:
            found = f"{stem}_{next(self.suffixes[stem])}"
        self.taken.add(found)
        return found


class _Spelling:
    def __init__(self, rules: Sequence[Rule], conflicts: Sequence[Conflict], from_prudens: bool) -> None:
        predicate, constant = (_PREDICATE, _CONSTANT) if from_prudens else (_PLAIN, _PLAIN_CONSTANT)
        literals = [*(each for rule in rules for each in rule.literals()), *(e for pair in conflicts for e in pair)]
        parts = [*literals, *(guard for rule in rules for guard in rule.guards)]
        self.terms = list(dict.fromkeys(subterms(term for part in parts for term in part.arguments)))
        words = [term.functor if type(term) is Compound else term for term in self.terms]
        self.predicates = _Identifiers(predicate, "p", (each.predicate for each in literals), ["true"])
        self.constants = _Identifiers(constant, "c", (word for word in words if type(word) is str))
        self.variables = _Identifiers(_VARIABLE, "V", (term.name for term in self.terms if type(term) is Variable))
        self.names = _Identifiers(_NAME, "R", (rule.name for rule in rules))

    def term(self, term: Term) -> str:
        match term:
            case str():
                return self.constants[term]
            case Variable(name):
                return self.variables[name]
            case Compound(functor, operands) if functor in ARITHMETIC:
                texts = map(self.term, operands)
                return functor.join(text if re.fullmatch(r"[\w.]+", text) else f"({text})" for text in texts)
            case Compound(functor, arguments):
                return self.constants[functor] + self.arguments(arguments)
        assert isinstance(term, int | Fraction)
        return decimal(term)

    def arguments(self, terms: Sequence[Term]) -> str:
        return f"({', '.join(map(self.term, terms))})" if terms else ""

    def literal(self, literal: Literal | Guard) -> str:
        word = f"?{literal.name}" if isinstance(literal, Guard) else self.predicates[literal.predicate]
        return ("-" if not literal.positive else "") + word + self.arguments(literal.arguments)

    def rule(self, rule: Rule, *, core: bool) -> str:
        # prudens-js misreads a proposition that follows a literal with arguments.
        body = rule.body if core else sorted(rule.body, key=lambda literal: bool(literal.arguments))
        return f"{', '.join(map(self.literal, [*body, *rule.guards])) or 'true'} implies {self.literal(rule.head)}"

    def rule_names(self, rules: Sequence[Rule], valid: re.Pattern[str]) -> list[str]:
        """The branches of one piece of advice share a name, and definitions have none."""
        found: dict[str, None] = {}
        for name in (rule.name for rule in rules):
            found[name if valid.fullmatch(name) and name not in found else self.names.fresh(name or "definition")] = (
                None
            )
        return list(found)


def write_prudens(policy: Policy) -> str:
    """Text that reads back with the same meaning. A `?predicate` has to be bound again when it is read."""
    from_prudens = type(policy.wording) is Wording and len({r.name for r in policy.rules} - {""}) == len(policy.rules)
    return _written(*policy.wording.prepare(policy, Context()), policy.wording, from_prudens)


def _written(policy: Theory, standing: Context, wording: Wording, from_prudens: bool) -> str:
    top = max((rule.rank or 0 for rule in policy.rules), default=0) + 1
    rules = [*policy.rules, *(Rule("fact", (), fact, top) for fact in standing)]
    _refuse_extensions(rules, policy, wording)
    in_order = not policy.priorities.stated and not _has_ties(rules, policy.conflicts)
    if in_order:
        rules.sort(key=lambda rule: rule.rank or 0)
    spelling = _Spelling(rules, policy.conflicts, from_prudens)
    names = spelling.rule_names(rules, _NAME if from_prudens and not policy.priorities.stated else _CORE_NAME)
    obstacle = _beyond_core(rules, policy.conflicts, spelling.terms)
    lines = [f"{name} :: {spelling.rule(rule, core=True)};" for name, rule in zip(names, rules, strict=True)]
    if policy.priorities.stated and obstacle:
        winner, loser = policy.priorities.stated[0]
        raise AdviseeError(
            f"No dialect of Prudens has both a stated priority ({winner} over {loser}) and {obstacle}.",
            "Let the order of the rules give the priorities, or write an ASP program (.lp).",
        )
    # Words that came from Prudens keep their spelling, though prudens-core trips over some.
    fit = all(line.isascii() and line[0].isalpha() and line.count("implies") == 1 for line in lines)
    if policy.priorities.stated or (lines and fit and not obstacle):
        pairs = ["default"] if in_order else list(islice(_pairs(policy, rules, names), MAX_PAIRS + 1))
        if len(pairs) <= MAX_PAIRS:
            return "\n".join(["@Policy", *lines, "@Priorities", *(pairs or [";"]), ""])
        if policy.priorities.stated:
            raise LimitExceeded(f"Prudens would need over {MAX_PAIRS:,} stated priorities for this policy.", _KEEP)
    marks = [""] * len(rules) if in_order else _rank_marks(rules)
    lines = [
        f"{name} :: {spelling.rule(rule, core=False)}{mark};"
        for name, rule, mark in zip(names, rules, marks, strict=True)
    ]
    for number, (left, right) in enumerate(policy.conflicts, 1):
        lines.append(f"{spelling.names.fresh(f'C{number}')} :: {spelling.literal(left)} # {spelling.literal(right)};")
    return "\n".join(["@KnowledgeBase", *(lines or [";"]), ""])


def _refuse_extensions(rules: Sequence[Rule], policy: Theory, wording: Wording) -> None:
    for extension, name in extensions(rules):
        remedy = "Keep the policy in English." if extension is Extension.ARITHMETIC else _KEEP
        raise AdviseeError(f"Prudens cannot express {extension}, which rule {name} uses.", remedy)
    holders = [(f"rule {rule.name}" if rule.name else "the wording", rule.literals()) for rule in rules]
    for rule in rules:
        if rule.exceptions:
            raise AdviseeError(f'Prudens has no "unless", which rule {rule.name} uses.', _KEEP)
    for holder, literals in [*holders, *(("a declared conflict", iter(pair)) for pair in policy.conflicts)]:
        for literal in literals:
            if literal.predicate == OTHER:
                raise AdviseeError(f'Prudens has no "another", which {holder} uses.', "Keep the policy in English.")
            if literal.test is not None or any(type(term) is Range for term in subterms(literal.arguments)):
                phrase = wording.phrase(literal)
                what = "category" if literal.test and literal.test.unit == TEXT else "amount or time"
                raise AdviseeError(f'Prudens cannot express the {what} "{phrase}" in {holder}.', _KEEP)


def _beyond_core(rules: Sequence[Rule], conflicts: Sequence[Conflict], terms: Sequence[Term]) -> str | None:
    """Something in the policy that the @Policy dialect lacks."""
    if conflicts:
        return "a declared conflict"
    for rule in rules:
        if rule.guards:
            return f"a computed condition (in rule {rule.name})"
    for term in terms:
        if type(term) in (Compound, Fraction) or (type(term) is int and term < 0):
            return f"the term {show(term)}"
    return None


def _has_ties(rules: Sequence[Rule], conflicts: Sequence[Conflict]) -> bool:
    """Whether two rules that may conflict lack a priority, so that no order of the rules can stand for the ranks."""
    by_head = _by_head(rules)
    sides = [Conflict(rule.head, -rule.head) for rule in rules]
    for left, right in {(signature(one), signature(other)) for one, other in (*sides, *conflicts)}:
        ones, others = by_head.get(left, ()), by_head.get(right, ())
        holders = defaultdict(set)
        for index in others:
            holders[rules[index].rank].add(index)
        for index in ones:
            rank = rules[index].rank
            if any(other != index for other in (others if rank is None else (*holders[rank], *holders[None]))):
                return True
    return False


def _by_head(rules: Sequence[Rule]) -> dict[object, list[int]]:
    found = defaultdict(list)
    for index, rule in enumerate(rules):
        found[signature(rule.head)].append(index)
    return found


def _pairs(policy: Theory, rules: Sequence[Rule], names: Sequence[str]) -> Iterator[str]:
    by_head = _by_head(rules)
    for rule, name in zip(rules, names, strict=True):
        for index in by_head.get(signature(-rule.head), ()):
            other = rules[index]
            if may_unify(rule.head.arguments, other.head.arguments) and policy.priorities.prefers(rule, other):
                yield f"{name} > {names[index]};"


def _rank_marks(rules: Sequence[Rule]) -> list[str]:
    ranks = sorted({rule.rank for rule in rules if rule.rank is not None})
    marks = {rank: f" | {place}" for place, rank in enumerate(ranks, 1)}
    # With no mark at all, the later rule would win.
    unranked = "" if ranks else " | 1"
    return [unranked if rule.rank is None else marks[rule.rank] for rule in rules]
