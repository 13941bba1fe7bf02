"""Everything that checking a policy reports, for the command and for the dialogue."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ...grammar.files.content_words import content_words, words_of
from ...grammar.files.document import Document
from ...grammar.files.english_wording import EnglishWording
from ...grammar.files.statements import Conflicts, Invariant
from ...grammar.meaning.chains import spelled_out
from ...grammar.write.phrasing import counted, listed
from ...kb.analysis.check import check
from ...kb.analysis.diff import decided_by
from ...kb.analysis.faults import OPEN, Finding
from ...kb.analysis.invariants import Proof, prove
from ...kb.analysis.terrain import Reach
from ...kb.analysis.undecided import gap, open_decision
from ...kb.analysis.universe import INDIVIDUALS
from ...kb.analysis.worlds import SECONDS
from ...kb.deadline import Deadline, OutOfTime, time_limit
from ...kb.errors import NotUnderstood
from ...kb.logic.expressions import valued
from ...kb.logic.predicates import MAY, SHOULD, in_mode, mode_of, opposite, parts_of
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Literal, measure, variables
from ...kb.logic.units import TEXT
from ...kb.policy import Policy
from .circles import CIRCLE
from .findings import MISSPELLING, NO_PROOF, Reporter, misspelt, scope_words
from .prohibitions import Prohibitions


class CheckEntry(NamedTuple):
    kind: str
    rule: str | None
    situation: str | None
    lines: list[str]


class CheckReport(NamedTuple):
    findings: list[CheckEntry]
    proved: list[str]
    complete: bool
    scope: Reach | None
    unproved: list[str]
    """The claims and decisions that were neither proved nor refuted."""

    @property
    def passes(self) -> bool:
        return self.complete and not self.findings and not self.unproved

    @property
    def scope_words(self) -> str:
        if not self.complete:
            return "Time ran out before the search was over, so there may be more."
        return scope_words(self.scope, bool(self.findings))

    def text(self, most: int | None = None) -> str:
        lines = [line for each in self.findings[:most] for line in each.lines]
        verdict = (
            f"{counted(len(self.findings), 'finding')}."
            if self.findings
            else "I found nothing wrong."
            if self.complete
            else ""
        )
        rest = f"I have shown the first {most}." if most and len(self.findings) > most else ""
        return "\n".join(
            [*self.proved, *self.unproved, *lines, " ".join(filter(None, [verdict, rest, self.scope_words]))]
        )


def claim_of(invariant: Invariant) -> str:
    return f'"{invariant.text.removeprefix("Check that ").rstrip(".")}"'


def prove_invariant(
    policy: Policy,
    invariant: Invariant,
    seconds: float = SECONDS,
    individuals: int = INDIVIDUALS,
    any_facts: bool = False,
) -> Proof:
    rules = [each for rule in invariant.rules for each in spelled_out(rule)]
    if invariant.never:  # What is never to be done is not to be allowed either.
        rules += [
            each._replace(head=in_mode(each.head, MAY))
            for each in rules
            if each.head.positive and mode_of(each.head) == SHOULD
        ]
    if isinstance(policy.wording, EnglishWording):
        rules = [each.rewritten(policy.wording.shortened) for each in rules]
    elif (name := parts_of(rules[0].head.predicate)) and name.mode and len(rules[0].head.arguments) == 1:
        # "You never ring", of the Prudens atom `ring`.
        rules = [each._replace(head=Literal(name.verb, (), each.head.positive)) for each in rules]
    # A comparison may also name the inputs.
    said = (each for rule in policy.rules for each in (rule.literals() if rules[0].head.test else [rule.head]))
    heads = {word for each in set(said) for word in words_of(each)}
    if unknown := sorted(words_of(rules[0].head) - heads) if policy.rules and not invariant.kept else ():
        raise NotUnderstood(
            f'No rule concludes anything about "{unknown[0]}", so there is nothing to check.',
            "Use the words of the rules.",
        )
    return prove(policy, rules, invariant.never, seconds=seconds, individuals=individuals, any_facts=any_facts)


def full_check(
    policy: Policy,
    decisions: Sequence[str] = (),
    invariants: Sequence[Invariant] = (),
    seconds: float = SECONDS,
    individuals: int = INDIVIDUALS,
    any_facts: bool = False,
) -> CheckReport:
    deadline, reporter = Deadline(time.monotonic() + seconds), Reporter(policy)
    wording = policy.wording
    document = Document(wording.text, wording.file) if isinstance(wording, EnglishWording) else Document("", None)
    kept, prohibitions = document.every(Invariant), Prohibitions(document, policy)
    entries, proved, unproved, complete = [], [], [], True
    for invariant in (*kept, *invariants):
        reporter.usage = invariant.usage | reporter.usage
        proof = prove_invariant(policy, invariant, deadline.seconds_left(), individuals, any_facts)
        complete &= proof.result != "out of time"
        if proof.result == "refuted":
            entries.append(
                CheckEntry(
                    "broken invariant",
                    None,
                    reporter.facts(proof.situation),
                    reporter.proof(claim_of(invariant), proof),
                )
            )
        else:
            (proved if proof.result == "proved" else unproved).append(reporter.proof(claim_of(invariant), proof)[0])
            if proof.result == "proved" and proof.scope and proof.scope.individuals is not None:
                proved[-1] += f" That is with the things that the rules name and up to {counted(individuals, 'other')}."
    findings = []
    is_done = False
    with suppress(OutOfTime), time_limit(deadline.seconds_left()):
        for name in decisions:
            proof = open_decision(policy, _answers(policy, name), individuals=individuals)
            if proof.result == "refuted":
                findings.append(Finding(OPEN, None, proof.about, proof.situation))
            elif proof.result == "proved":
                proved.append(f'Proved: "{name}" is decided whenever the facts that bear on it are known.')
            else:
                unproved.append(f'I found no situation that leaves "{name}" open. {NO_PROOF}')
        for number in (
            number for number, piece in document.pieces.items() if piece.table or "|" in piece.text.partition("\n")[2]
        ):
            found = gap(policy, str(number), _declared(document))
            findings += [found] if found else []
        is_done = True
    result = check(
        policy,
        seconds=deadline.seconds_left(),
        individuals=individuals,
        any_facts=any_facts,
        overriders=prohibitions.overriders(),
    )
    for each in (*findings, *result.findings):
        entries.append(
            CheckEntry(
                each.kind,
                each.rule,
                None if each.situation is None else reporter.facts(each.situation),
                reporter.finding(each),
            )
        )
    # A conflict of three rules or more is found once for each pair of their conclusions.
    firsts = {each.lines[0]: each for each in reversed(entries) if each.lines[0].startswith(CIRCLE)}
    entries = [each for each in entries if firsts.get(each.lines[0], each) is each]
    entries += [CheckEntry(kind, rule, None, [text]) for kind, rule, text in prohibitions.misfits()]
    entries += [CheckEntry(MISSPELLING, None, None, [line]) for line in misspelt(policy)]
    return CheckReport(entries, proved, complete and is_done and result.complete, result.scope, unproved)


def _declared(document: Document) -> list[Literal]:
    """That each category has one of the values that "is one of" lists for it."""
    allowed: dict[str, Range] = {}
    for noun, value in (each for statement in document.every(Conflicts) for each in statement.categories):
        one = Range.of("=", value, TEXT)
        allowed[noun] = allowed.get(noun, one).union(one)
    return [measure(noun, values) for noun, values in allowed.items()]


def _answers(policy: Policy, name: str) -> list[Literal]:
    """The literals that settle a named decision: a conclusion, its denial, and what is declared to conflict with it."""
    heads = decided_by(policy.rules)
    wanted = content_words(name)
    found = [each for each in heads if name.lstrip("-") in (str(each), each.predicate)]
    # "The fan" is any of its settings.
    found = found or [each for each in heads if each.test and wanted == words_of(each._replace(test=None))]
    found = (
        found
        or [each for each in heads if wanted == words_of(each)]
        or [each for each in heads if wanted and wanted <= words_of(each)]
    )
    found = found or [
        each for each in heads if variables(each.arguments) and words_of(each) and words_of(each) <= wanted
    ]
    if len({frozenset(words_of(each)) for each in found}) != 1 and not (found and found[0].test):
        options = listed([f'"{Reporter(policy).say(each)}"' for each in found or heads], "or", most=6)
        raise NotUnderstood(
            f'"{name}" is not {"just one" if found else "one"} of the policy\'s conclusions.',
            f"Name one such as {options}.",
        )
    if found[0].test and len(found) > 1:  # That the fan is not off does not say what it is.
        return list(dict.fromkeys(rule.head for rule in policy.rules if rule.name and rule.head.atom in found))
    denials = {each: [opposite(each)] if valued(each) is None else [] for each in found}
    return list(dict.fromkeys(literal for each in found for literal in (each, *denials[each])))
