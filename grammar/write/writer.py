"""Rules and facts as canonical English: the small form that is saved, and that reads back as the same rules."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, permutations

from ...kb.logic.matching import substituted
from ...kb.logic.rules import Conjunction, Literal, Rule, Variable, subterms, variables
from ..meaning.atoms import ANYTHING, EXISTS, kind_named, template, timed_event
from ..meaning.sentences import Advice, Facts, Meaning, Question
from ..meaning.symbols import guard_as_literal
from .phrasing import listed, sentence
from .speaker import Speaker


def write_rules(rules: Sequence[Rule], usage: Mapping[str, str], careful: bool = False) -> str:
    """One piece of advice. `careful` adds backticks and brackets, so that nothing runs together."""
    groups: dict[object, list[Rule]] = {}
    for rule in rules:
        kinds = _kinds([rule.body], usage)
        key = rule.head, rule.exceptions, tuple(kinds.get(each) for each in variables(rule.head.arguments))
        groups.setdefault(key, []).append(rule)
    return " ".join(_Writer(usage, careful).rule(group) for group in groups.values())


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
        return write_rules(meaning.rules, meaning.usage)
    if isinstance(meaning, Facts):
        return sentence(listed(write_facts(meaning.literals, meaning.usage)))
    assert isinstance(meaning, Question)
    if len(meaning.yes) == 1 and len(meaning.yes[0]) == 1:
        return sentence(Speaker(meaning.usage).question(meaning.yes[0][0]), "?")
    return sentence(f"is it true that {write_condition(meaning.yes, Speaker(meaning.usage))}", "?")


def same_rules(one: Iterable[Rule], other: Iterable[Rule]) -> bool:
    """Whether the rules are the same but for order and the names of variables."""
    return set(map(normal_form, one)) == set(map(normal_form, other))


def normal_form(rule: Rule) -> str:
    body = (*rule.body, *map(guard_as_literal, rule.guards))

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
            if literal.predicate == ANYTHING or (
                shown and (shown.startswith(("a ", "an ")) or variable.name.rstrip("'") == name)
            ):
                found.setdefault(variable, literal)
    return found


def _without_timed_events(literals: Conjunction) -> list[Literal]:
    """ "The flight leaves at noon" already says that it leaves."""
    said = {timed_event(each.arguments[0]) for each in literals if each.test}
    return [literal for literal in literals if literal not in said]


class _Writer:
    def __init__(self, usage: Mapping[str, str], careful: bool, replying: bool = False) -> None:
        self.speaker, self.careful = Speaker(usage, replying), careful

    def rule(self, rules: Sequence[Rule]) -> str:
        head, speaker = rules[0].head, self.speaker
        branches = self.absorb([(*rule.body, *map(guard_as_literal, rule.guards)) for rule in rules], head)
        exceptions = self.absorb(rules[0].exceptions)
        conditional = branches != [()]
        subject = head.arguments[0] if head.arguments and template(head.predicate) else None
        nameless = subject not in speaker.kinds
        denied_of_all = (
            type(subject) is Variable
            and not head.positive
            and " must " not in head.predicate
            and (nameless or not conditional)
        )
        speaker.determiners = ("no" if denied_of_all else "a" if conditional or not head.positive else "every", "any")
        conclusion = self.clause(-head if denied_of_all else head, command=True)
        if denied_of_all and " should " in head.predicate:
            conclusion = re.sub(
                r" (should|must) ",
                " can " if speaker.usage.get(head.predicate) == "can" else " may ",
                conclusion,
                count=1,
            )
        speaker.determiners = ("a", "a")
        condition = self.condition(branches) if conditional else ""
        unless = f"{', ' if conditional else ' '}unless {self.condition(exceptions)}" if exceptions else ""
        bare = any(not each.arguments for branch in branches for each in branch)
        terms = set(subterms(term for branch in branches for each in branch for term in each.arguments))
        # After "give a discount", "the discount" would refer to that one.
        captured = any(each.name in terms for each in variables(head.arguments)) and not variables(terms)
        if (template(head.predicate) or head.test) and not (bare and not variables(head.arguments)) and not captured:
            return sentence(conclusion + f" if {condition}" * conditional + unless)
        return f"If {condition}, then {conclusion}{unless}." if conditional else f"Always {conclusion}{unless}."

    def absorb(self, branches: Sequence[Conjunction], head: Literal | None = None) -> list[Conjunction]:
        """Leave out each variable's kind, which its noun will say."""
        found = []
        for branch in branches:
            kinds = {
                v: each for v, each in _kinds([branch], self.speaker.usage).items() if v not in self.speaker.introduced
            }
            rest = [each for each in branch if each not in kinds.values()]
            mentioned = variables(term for each in (*rest, *[head] * bool(head)) if each for term in each.arguments)
            for variable, literal in kinds.items():
                noun = re.sub("^an? ", "", self.speaker.usage.get(literal.predicate, ""))
                if variable not in mentioned or (noun and self.speaker.kinds.setdefault(variable, noun) != noun):
                    rest.insert(0, literal)
            # A variable is introduced by a positive condition; after "not" it would read as "any".
            if any(variables(each.arguments) for each in rest):
                rest.sort(key=lambda each: not each.positive and not each.test and len(variables(each.arguments)) > 1)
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
        if self.careful and not literal.test and not template(literal.predicate):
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
