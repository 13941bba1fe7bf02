"""Rules and facts as canonical English: the small form that is saved, and that reads back as the same rules."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, permutations

from ...kb.logic.matching import substituted
from ...kb.logic.predicates import (
    AMBIENT,
    ANYTHING,
    EXISTS,
    GAP,
    IS,
    MAY,
    ME,
    MUST,
    OTHER,
    SHOULD,
    in_mode,
    kind_named,
    mode_of,
    owned_noun,
    parts_of,
    predicate,
    timed_event,
)
from ...kb.logic.rules import Compound, Conjunction, Literal, Rule, Variable, subterms, variables
from ..meaning.meanings import Advice, Case, Facts, Meaning, OneOf, Question, Requirement
from ..meaning.symbols import guard_as_literal
from .phrasing import listed, sentence
from .speaker import Speaker


def write_advice(advice: Advice, careful: bool = False) -> str:
    """One piece of advice. `careful` adds backticks and brackets, so that nothing runs together."""
    return " ".join(each for case in advice.cases for each in _write_case(case, advice.usage, careful))


def write_rules(rules: Sequence[Rule], usage: Mapping[str, str]) -> str:
    return " ".join(_write_case(Case(tuple(rules)), usage, False))


def _write_case(case: Case, usage: Mapping[str, str], careful: bool) -> list[str]:
    groups: dict[object, list[Rule]] = {}
    for rule in case.rules:
        kinds = _kinds([rule.body], usage)
        key = rule.head, rule.exceptions, tuple(kinds.get(each) for each in variables(rule.head.arguments))
        groups.setdefault(key, []).append(rule)
    together = [[each] for each in groups.values()]
    if case.otherwise and len({tuple((rule.body, rule.exceptions) for rule in each) for each in groups.values()}) == 1:
        together = [list(groups.values())]  # A second "otherwise" would go on from the first.
    found = [_Writer(usage, careful).rule(each[0], [rules[0].head for rules in each], case) for each in together]
    return found + [_Writer(usage, careful).requirement(each) for each in case.requirements]


def write_facts(literals: Iterable[Literal], usage: Mapping[str, str], replying: bool = False) -> list[str]:
    """A clause for each fact."""
    speaker = Speaker(usage, replying)
    ordered = sorted(_without_timed_events(tuple(literals)), key=lambda each: each.predicate != EXISTS)
    return [speaker.clause(literal) for literal in ordered]


def write_condition(branches: Sequence[Conjunction], speaker: Speaker) -> str:
    writer = _Writer(speaker.usage, False, speaker.replying)
    writer.speaker.long_forms = speaker.long_forms
    return writer.condition(writer.absorb(branches))


def paraphrase(meaning: Meaning) -> str:
    if isinstance(meaning, Advice):
        return write_advice(meaning)
    if isinstance(meaning, Facts | OneOf):
        return sentence(listed(write_facts(meaning.literals, meaning.usage), "and" if type(meaning) is Facts else "or"))
    assert isinstance(meaning, Question)
    if meaning.quantity is not None:
        return sentence(f"what is {Speaker(meaning.usage).quantity(meaning.quantity)}", "?")
    if len(meaning.yes) == 1 and len(meaning.yes[0]) == 1:
        return sentence(Speaker(meaning.usage).question(meaning.yes[0][0]), "?")
    return sentence(f"is it true that {write_condition(meaning.yes, Speaker(meaning.usage))}", "?")


def same_rules(one: Iterable[Rule], other: Iterable[Rule]) -> bool:
    """Whether the rules are the same but for order and the names of variables."""
    return set(map(normal_form, one)) == set(map(normal_form, other))


def signature(advice: Advice) -> frozenset[object]:
    """What two wordings of the same advice share."""
    found: set[object] = set()
    chain: list[object] = []
    for case in advice.cases:
        chain = (chain or ["before"]) if case.otherwise else []
        kind = case.firm, case.default, frozenset(chain)
        found |= {
            (normal_form(rule._replace(exceptions=(*rule.exceptions, *case.despite))), kind) for rule in case.rules
        }
        found |= {
            (normal_form(Rule("", each.scope, each.head, None, (*each.met, *each.exceptions))), "only")
            for each in case.requirements
        }
        chain = [*chain, *(normal_form(rule._replace(head=Literal(""))) for rule in case.rules)]
    return frozenset(found)


def normal_form(rule: Rule) -> object:
    body = (*rule.body, *map(guard_as_literal, rule.guards))
    if rule.is_ground:
        return rule.head, frozenset(body), frozenset(map(frozenset, rule.exceptions))

    def named(parts: Sequence[Conjunction], fixed: dict) -> Iterator[tuple[dict, list[list[str]]]]:
        free = [
            v
            for v in dict.fromkeys(variables(t for part in parts for each in part for t in each.arguments))
            if v not in fixed
        ]
        for order in islice(permutations(free), 720):
            names = fixed | {variable: Variable(str(len(fixed) + place)) for place, variable in enumerate(order)}
            yield names, [sorted({repr(substituted(literal, names)) for literal in part}) for part in parts]

    def whole(names: dict, main: list[list[str]]) -> str:
        return repr((main, sorted({repr(min(text for _, text in named([each], names))) for each in rule.exceptions})))

    return min(whole(*each) for each in named([(rule.head,), body], {}))


def _kinds(branches: Sequence[Conjunction], usage: Mapping[str, str]) -> dict[Variable, Literal]:
    """For each variable, the literal that gives its noun."""
    found: dict[Variable, Literal] = {}
    for literal in (literal for branch in branches for literal in branch):
        variable = literal.arguments[0] if literal.arguments else None
        if type(variable) is Variable and literal.positive and (name := kind_named(literal)):
            shown = usage.get(literal.predicate)
            if literal.predicate == ANYTHING or (shown and (shown.startswith(("a ", "an ")) or variable.noun == name)):
                found.setdefault(variable, literal)
    return found


def _lone(*choices: Sequence[Sequence[Literal]]) -> set[Variable]:
    """The variables that stand just once, whichever branch of each choice is taken, and own nothing."""
    counts = Counter[Variable]()
    for branches in choices:
        most = Counter[Variable]()
        for branch in branches:
            terms = [term for each in branch for term in each.arguments]
            most |= Counter([*variables(terms), *variables(each for each in terms if type(each) is Compound)])
        counts += most
    return {variable for variable, count in counts.items() if count == 1}


def _during(branches: Sequence[Conjunction]) -> list[Conjunction]:
    """ "During a storm" was spelled out as two branches: there is a storm, or I am in one."""
    inside, during = (predicate("be", [each, GAP]) for each in ("in", "during"))
    found = list(branches)
    for branch in branches:
        for literal in (each for each in branch if each.predicate == EXISTS and each.positive and branch in found):
            attended = Literal(inside, (ME, *literal.arguments))
            if (twin := tuple(attended if each == literal else each for each in branch)) in found:
                said = Literal(during, (AMBIENT, *literal.arguments))
                found[found.index(branch)] = tuple(said if each == literal else each for each in branch)
                found.remove(twin)
    return found


def _without_timed_events(literals: Conjunction) -> list[Literal]:
    """ "The flight leaves at noon" already says that it leaves."""
    said = {timed_event(term) for each in literals if each.test for term in subterms(each.arguments)}
    return [literal for literal in literals if literal not in said]


class _Writer:
    def __init__(self, usage: Mapping[str, str], careful: bool, replying: bool = False) -> None:
        self.speaker, self.careful = Speaker(usage, replying), careful
        self._ranged: set[Variable] = set()
        """What the rule is about. A kind in an exception or after "only if" does not say what these range over."""

    def rule(self, rules: Sequence[Rule], heads: Sequence[Literal], case: Case) -> str:
        head, speaker = heads[0], self.speaker
        branches = self.absorb([(*rule.body, *map(guard_as_literal, rule.guards)) for rule in rules], head)
        self._ranged = set(variables(head.arguments))
        exceptions, despite = self.absorb(rules[0].exceptions), self.absorb(case.despite)
        conditional = branches != [()]
        speaker.never, speaker.in_rule = case.firm, True
        speaker.conditioned = set(variables(term for branch in branches for each in branch for term in each.arguments))
        speaker.lone = _lone([heads], branches, exceptions, despite) - speaker.conditioned.intersection(
            variables(speaker.roles.values())
        )
        conclusion = " and ".join(self._conclusion(each, conditional, case) for each in heads)
        speaker.never, speaker.permits, speaker.determiners, speaker.in_condition = False, False, ("a", "a"), True
        condition = self.condition(branches) if conditional else ""
        tail = f"{', ' if conditional else ' '}unless {self.condition(exceptions)}" if exceptions else ""
        tail += f", even if {self.condition(despite)}" if despite else ""
        opening = "Otherwise, " if case.otherwise else "By default, " if case.default else ""
        if case.otherwise and case.default:
            opening += "by default, "
        bare = any(not each.arguments for branch in branches for each in branch)
        terms = set(subterms(term for branch in branches for each in branch for term in each.arguments))
        # After "give a discount", "the discount" would refer to that one.
        captured = any(each.name in terms for each in variables(head.arguments)) and not variables(terms)
        is_clause = parts_of(head.predicate) or head.predicate.startswith("#")
        if is_clause and not (bare and not variables(head.arguments)) and not captured:
            return sentence(f"{opening}{conclusion}{f' if {condition}' if conditional else ''}{tail}")
        if conditional:
            return sentence(f"{opening}if {condition}, then {conclusion}{tail}")
        return sentence(f"{opening or 'always '}{conclusion}{tail}")

    def requirement(self, requirement: Requirement) -> str:
        (scope,), speaker = self.absorb([requirement.scope], requirement.head), self.speaker
        self._ranged = set(variables(requirement.head.arguments))
        met, exceptions = self.absorb(requirement.met), self.absorb(requirement.exceptions)
        speaker.lone = _lone([[requirement.head]], [scope], met, exceptions)
        opening = f"if {self.condition([scope])}, " if scope else ""
        conclusion = self.clause(requirement.head, command=True)
        speaker.determiners = ("a", "a")
        unless = f", unless {self.condition(exceptions)}" if exceptions else ""
        return sentence(f"{opening}{conclusion} only if {self.condition(met)}{unless}")

    def _conclusion(self, head: Literal, conditional: bool, case: Case) -> str:
        speaker = self.speaker
        subject = head.arguments[0] if head.arguments and parts_of(head.predicate) else None
        is_denied = type(subject) is Variable and not head.positive and mode_of(head) != MUST and not case.firm
        denied_of_all = (
            is_denied and subject not in speaker.introduced and (subject not in speaker.kinds or not conditional)
        )
        is_plain = conditional or not head.positive or case.otherwise or not parts_of(head.predicate)
        speaker.determiners = ("no" if denied_of_all else "a" if is_plain else "every", "any")
        if type(subject) is Compound and not head.positive and not conditional:  # Not "someone's bag may not".
            speaker.determiners = ("any", "any")
        speaker.permits = head.positive and mode_of(head) == MAY
        if not denied_of_all:
            return self.clause(head, command=True)
        is_leave = mode_of(head) == SHOULD and in_mode(head, MAY).predicate in speaker.usage
        return self.clause(in_mode(head, MAY) if is_leave else -head, command=True)

    def absorb(self, branches: Sequence[Conjunction], head: Literal | None = None) -> list[Conjunction]:
        """Leave out each variable's kind, which its noun will say."""
        found = []
        for branch in _during(branches):
            said = self.speaker.introduced | (self._ranged - self.speaker.kinds.keys())
            kinds = {v: each for v, each in _kinds([branch], self.speaker.usage).items() if v not in said}
            rest = [each for each in branch if each not in kinds.values()]
            for other in [each for each in rest if each.predicate == OTHER and each.positive]:
                later, earlier = other.arguments
                is_named = earlier in self.speaker.introduced or (head and earlier in subterms(head.arguments))
                is_named = is_named or (not variables([earlier]) and later not in kinds)
                alone = [each for each in rest if earlier in each.arguments and later not in each.arguments]
                if earlier in kinds and alone and not is_named:  # It has to be named before "another" is.
                    rest, is_named = [*alone, *(each for each in rest if each not in alone)], True
                if type(later) is Variable and is_named and not self.speaker.replying:
                    self.speaker.others[later] = earlier
                    rest.remove(other)
            for literal in [each for each in rest if each.predicate == IS and each.positive]:
                holder, role = literal.arguments
                is_new = type(holder) is Variable and holder not in kinds and holder not in self.speaker.introduced
                others = [*(each for each in rest if each is not literal), *([head] if head else [])]
                is_used = any(holder in subterms(each.arguments) for each in others)
                is_said_once = is_new and is_used and not (branches[1:] or self.speaker.replying)
                if (
                    type(holder) is Variable
                    and type(role) is Compound
                    and is_said_once
                    and owned_noun(role) == holder.name
                ):
                    self.speaker.roles[holder] = role
                    rest.remove(literal)
            mentioned = variables(
                term for each in (*rest, *([head] if head else [])) if each for term in each.arguments
            )
            for variable, literal in kinds.items():
                noun = re.sub("^an? ", "", self.speaker.usage.get(literal.predicate, ""))
                if variable not in mentioned or (noun and self.speaker.kinds.setdefault(variable, noun) != noun):
                    rest.insert(0, literal)
            # A variable is introduced by a positive condition; after "not" it would read as "any".
            if any(variables(each.arguments) for each in rest):
                rest.sort(key=lambda each: not each.positive and not each.test and bool(variables(each.arguments[1:])))
            # After a full clause, a bare word could be taken to continue it.
            rest.sort(key=lambda each: bool(each.arguments))
            found.append(tuple(_without_timed_events(tuple(rest))))
        return found

    def condition(self, branches: Sequence[Conjunction], nested: bool = False) -> str:
        """Conjunctions joined by "or", with what they share said once."""
        if () in branches:
            return ""
        shared = [literal for literal in branches[0] if all(literal in branch for branch in branches)]
        if shared:
            rest = [tuple(each for each in branch if each not in shared) for branch in branches]
            parts = [*map(self.clause, shared), self.condition(rest, True)]
            return " and ".join(filter(None, parts))
        if factors := _factors(branches):
            return " and ".join(self.condition(factor, True) for factor in factors)
        known, parts = set(self.speaker.introduced), []
        for branch in branches:
            self.speaker.introduced = set(known)
            said = self.condition([branch])
            parts.append(f"({said})" if len(branch) > 1 else said)
        return f"({' or '.join(parts)})" if nested else " or ".join(parts)

    def clause(self, literal: Literal, command: bool = False) -> str:
        if self.careful and literal.predicate[:1] != "#" and not parts_of(literal.predicate):
            return f"`{literal}`"
        said = self.speaker.clause(literal, command)
        return f"({said})" if self.careful and not command else said


def _factors(branches: Sequence[Conjunction]) -> list[list[Conjunction]] | None:
    """Two choices whose product the branches are, as in "(a or b) and (c or d)"."""
    first = Counter(branch[0] for branch in branches)
    rests = [list(dict.fromkeys(branch[1:] for branch in branches if branch[0] == literal)) for literal in first]
    if () not in rests[0] and all(set(rest) == set(rests[0]) for rest in rests):
        return [[(literal,) for literal in first], rests[0]]
    return None
