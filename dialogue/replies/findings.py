"""The results of proofs, in words. A situation is written so that `advisee infer` and a script can read it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...grammar.files.content_words import misspellings, words_of
from ...grammar.files.english_wording import EnglishWording
from ...grammar.lexicon.entries import entry
from ...grammar.write.phrasing import by_name, counted, sentence
from ...grammar.write.speaker import Speaker
from ...grammar.write.writer import write_facts
from ...kb.analysis.check import NEVER_APPLIES, NEVER_WINS, REDUNDANT, UNRESOLVED, Finding
from ...kb.analysis.diff import Diff, Difference
from ...kb.analysis.invariants import Proof
from ...kb.analysis.worlds import Reach
from ...kb.logic.predicates import EXISTS, kind_named, opposite
from ...kb.logic.rules import Literal, subterms, variables
from ...kb.policy import Policy
from .explanations import Explainer, explainer_for
from .inquiry import is_obvious

MISSPELLING = "misspelling"


class Reporter:
    def __init__(self, *policies: Policy) -> None:
        self.policies = policies
        english = [
            each.wording
            for each in policies
            if isinstance(each.wording, EnglishWording) and not each.wording.is_symbolic
        ]
        self.in_english = bool(english)
        known = {key: value for wording in english for key, value in wording.usage.items()}
        examples = {
            noun: shown
            for key, shown in known.items()
            if (noun := key.removeprefix("_ be ")) != key and shown.startswith(("a ", "an "))
        }
        # What a rule concludes something of is "the patient" throughout; what it merely asks for stays "a fever".
        subjects = {
            each.name
            for policy in policies
            if english
            for rule in policy.rules
            for each in variables(rule.head.arguments)
        }
        self.usage = (
            {letter: letter.upper() for letter in "xyzuvw"}
            | known
            | {
                noun: f"the {shown.partition(' ')[2]}" if noun in subjects else shown
                for noun, shown in examples.items()
                if known.get(noun, noun) == noun or known[noun].startswith("any ")
            }
        )
        self._latest: dict[int, tuple[Sequence[Literal], Explainer]] = {}

    def facts(self, situation: Sequence[Literal]) -> str:
        """Text that reads back as the situation."""
        if not self.in_english:
            return "; ".join(map(str, situation))
        return " ".join(
            sentence(each) if " " in each.removeprefix("not ") else each + "."
            for each in write_facts(worth_stating(situation), self.usage)
        )

    def shown(self, situation: Sequence[Literal]) -> str:
        return self.facts(situation) or "(no facts)"

    def say(self, literal: Literal) -> str:
        return Speaker(self.usage, replying=True).clause(literal) if self.in_english else str(literal)

    def question(self, atom: Literal) -> str:
        return sentence(Speaker(self.usage).question(atom), "?") if self.in_english else str(atom)

    def answer(self, policy: Policy, situation: Sequence[Literal], atom: Literal) -> str:
        found = _settling(self._explainer(policy, situation), atom)
        return "unknown" if found is None else "yes" if found == atom else "no"

    def decision(self, policy: Policy, situation: Sequence[Literal], literal: Literal) -> list[str]:
        """What the policy makes of a literal, and why."""
        tell = self._explainer(policy, situation)
        if found := _settling(tell, literal):
            return tell.why([found]) or [sentence(tell.say(found))]
        return [f"It is left open whether {tell.say(literal.atom)}.", *tell.why_not(literal, 2)[:1]]

    def arguments(self, difference: Difference) -> list[list[str]]:
        """What each policy makes of the situation. One that leaves it open says why it does not follow the other."""
        atom, situation = difference
        holding = any(self._explainer(each, situation).debate.holds(atom) for each in self.policies)
        return [self.decision(each, situation, atom if holding else -atom) for each in self.policies]

    def difference(self, difference: Difference) -> list[str]:
        atom, situation = difference
        lines = [
            sentence(f"whether {self.say(atom)}", ":") if self.in_english else f"{atom}:",
            f"  Situation: {self.shown(situation)}",
        ]
        for label, argument in zip(("Old", "New"), self.arguments(difference), strict=True):
            lines += labelled(f"  {label}", argument)
        return lines

    def change(self, found: Diff) -> list[str]:
        """What a change of one rule does: one situation, or that there is none."""
        if found.differences:
            return ["For example, this changes:", *self.difference(found.differences[0])]
        if found.result == "out of time":
            return ["I ran out of time looking for a situation that it changes. To find one, run advisee diff."]
        if found.scope and not found.scope.exact:
            return ["I found no situation that it changes, but that is no proof."]
        return ["Proved: it changes no conclusion."]

    def finding(self, finding: Finding) -> list[str]:
        """What is wrong, then the example."""
        policy = self.policies[-1]
        tell = self._explainer(policy, finding.situation or ())
        rule = next((each for each in policy.rules if each.name == finding.rule), None)
        cited = sentence(tell.cite(rule), "") if rule else ""
        more: list[str] = []
        if finding.kind == NEVER_APPLIES:
            stating = f", short of stating outright that {tell.say(finding.about[0])}" if finding.about else ""
            return [f"{cited} can never apply: no situation meets its conditions{stating}."]
        if finding.kind == NEVER_WINS:
            heading = f"{cited} can never win."
            outcomes = (
                each for head in finding.about for each in tell.attempts(head) if each.rule.name == finding.rule
            )
            more = [tell.beaten(each) for each in outcomes if all(map(tell.debate.holds, each.rule.body))][:1]
        elif finding.kind == REDUNDANT:
            heading = f"{cited} is redundant: with the other rules in place, it changes no conclusion."
            others = sorted(
                {each.name for each in tell.debate.status.accepted if each.head in finding.about} - {finding.rule, ""}
            )
            more = [f"There, rule {others[0]} concludes the same."] if others else []
        elif finding.kind == UNRESOLVED:
            heading = f"Nothing resolves the conflict over whether {tell.say(finding.about[0])}."
            more = tell.why_not(finding.about[0], 2)[:1]
        else:
            heading = (
                f"It stays open whether {tell.say(finding.about[0])}, even with every fact known that bears on it."
            )
        return [heading, f"  Example: {self.shown(finding.situation or ())}", *(f"  {line}" for line in more)]

    def proof(self, claim: str, proof: Proof) -> list[str]:
        if proof.result == "proved":
            if proof.vacuous:
                return [f"Proved: {claim}, but only because no rule concludes any such thing."]
            scope = proof.scope
            bounded = scope and (scope.individuals is not None or not scope.exact or scope.inputs_only)
            return [f"Proved: {claim}.", *[scope_words(scope)] * bool(bounded)]
        if proof.result != "refuted":
            return [f"I ran out of time before I could prove or refute that {claim}."]
        reasons = [line for each in proof.about for line in self.decision(self.policies[-1], proof.situation, each)]
        return [
            f"Refuted: it is not so that {claim}.",
            f"  Situation: {self.shown(proof.situation)}",
            *(f"  {line}" for line in reasons),
        ]

    def _explainer(self, policy: Policy, situation: Sequence[Literal]) -> Explainer:
        known, tell = self._latest.get(id(policy), (None, None))
        if tell is None or known != situation:
            tell = explainer_for(policy, situation)
            self._latest[id(policy)] = situation, tell
        tell.speaker.usage = self.usage if self.in_english else {}
        return tell


def _settling(tell: Explainer, literal: Literal) -> Literal | None:
    """The literal if it holds, or else what holds against it: its denial, or another value of the same setting."""
    against = [opposite(literal), -literal, *tell.debate.instance.opponents(literal.atom)]
    return next(filter(tell.debate.holds, [literal, *against]), None)


def labelled(label: str, lines: Sequence[str]) -> list[str]:
    return [f"{' ' * (len(label) + 1) if place else label + ':'} {line}" for place, line in enumerate(lines)]


def worth_stating(situation: Sequence[Literal]) -> list[Literal]:
    """Without "the applicant is an applicant", where another fact mentions one; else "there is an applicant"."""
    plain = [each for each in situation if not (kind_named(each) and is_obvious(each))]
    mentioned = set(subterms(term for each in plain for term in each.arguments))
    return [
        each if each in plain else Literal(EXISTS, each.arguments)
        for each in situation
        if each in plain or each.arguments[0] not in mentioned
    ]


def scope_words(scope: Reach | None) -> str:
    if scope is None:
        return ""
    things = (
        ""
        if scope.individuals is None
        else f", with the things that the rules name and up to {counted(scope.individuals, 'other')}"
    )
    stating = " A situation states no fact that a rule concludes." * scope.inputs_only
    inexact = (
        ""
        if scope.exact
        else " Some numbers are compared in ways that let me try only typical values, so this is no full proof."
    )
    return f"The search covered every situation over {counted(scope.inputs, 'input')}{things}.{stating}{inexact}"


def misspelt(policy: Policy) -> Iterator[str]:
    """A sentence for each word that no dictionary has and that is very like another word of the policy."""
    rules: dict[str, dict[str, None]] = defaultdict(dict)
    known: dict[Literal, set[str]] = {}
    for rule in (rule for rule in policy.rules if rule.name):
        for literal in rule.literals():
            for word in known.get(literal) or known.setdefault(literal, words_of(literal)):
                rules[word][rule.name] = None
    plain = sorted(
        (word for word in rules if word.isalpha() and len(word) > 3),
        key=lambda word: (not entry(word).known, -len(rules[word])),
    )
    for place, word in enumerate(plain):
        for _, close in misspellings([word], plain[:place]) if not entry(word).known else ():
            if not word.endswith(close) and not close.endswith(word):  # "Unpaid" is not a slip for "paid".
                here, there = (by_name("rule", list(rules[each]), most=4) for each in (word, close))
                yield f'"{word}" in {here} looks like a misspelling of "{close}" in {there}.'
