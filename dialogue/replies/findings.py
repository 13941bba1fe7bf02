"""The results of proofs, in words. A situation is written so that `advisee infer` and a script can read it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...grammar.files.content_words import content_words, misspellings, words_of
from ...grammar.files.english_wording import EnglishWording
from ...grammar.lexicon.entries import entry
from ...grammar.write.phrasing import by_name, counted, sentence
from ...grammar.write.speaker import Speaker
from ...grammar.write.writer import write_facts
from ...kb.analysis.diff import Diff, Difference
from ...kb.analysis.faults import (
    GAP,
    NEVER_APPLIES,
    NEVER_WINS,
    OVERRIDDEN,
    REDUNDANT,
    SHADOWED,
    UNRESOLVED,
    UNWORKABLE,
    Finding,
)
from ...kb.analysis.invariants import Proof
from ...kb.analysis.quantities import value_in
from ...kb.analysis.terrain import Reach
from ...kb.logic.context import Context
from ...kb.logic.expressions import VALUE, leaves, operator_of, valued
from ...kb.logic.predicates import EXISTS, kind_named, opposite
from ...kb.logic.ranges import Range
from ...kb.logic.rules import MEASURE, Literal, Term, measure, subterms, variables
from ...kb.logic.values import value_of
from ...kb.policy import Policy
from .circles import circle_lines
from .explanations import Explainer, explainer_for
from .figures import Figures
from .inquiry import is_obvious

MISSPELLING = "misspelling"
MAY_BE_MORE = "There may be more: I could try only some of the situations."
NO_PROOF = "I could try only some of the situations, so this is no proof."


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
        heads = (head for policy in policies if english for head in policy.bearing.heads)
        subjects = {each.name for head in heads for each in variables(head.arguments)}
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
        if (quantity := _asked(literal)) is not None:
            return self.name(quantity)
        return Speaker(self.usage, replying=True).clause(literal) if self.in_english else str(literal)

    def name(self, quantity: Term) -> str:
        return Speaker(self.usage, replying=True).quantity(quantity)

    def question(self, atom: Literal) -> str:
        if (quantity := _asked(atom)) is not None:
            return sentence(f"what is {Speaker(self.usage).quantity(quantity)}", "?")
        return sentence(Speaker(self.usage).question(atom), "?") if self.in_english else str(atom)

    def figure(self, policy: Policy, situation: Sequence[Literal], quantity: Term) -> str:
        """ "$4", "unknown", or "unknown (at most $50)"."""
        known = value_in(self._explainer(policy, situation).debate, quantity)
        words = Speaker(self.usage).values(known) if known else "unknown"
        return words if known is None or value_of(known) is not None else f"unknown ({words})"

    def working(self, policy: Policy, situation: Sequence[Literal], quantity: Term) -> list[str]:
        """How the policy comes to a value, or why it does not."""
        tell = self._explainer(policy, situation)
        figures, known = Figures(tell), value_in(tell.debate, quantity)
        if known and value_of(known) is not None:
            return figures.why(quantity) or [sentence(tell.say(measure(quantity, known)))]
        unknown = f"{self.name(quantity)} is {self.figure(policy, situation, quantity)}"
        return [sentence(unknown), *figures.why_unknown(quantity)[:1]]

    def answer(self, policy: Policy, situation: Sequence[Literal], atom: Literal) -> str:
        if (quantity := _asked(atom)) is not None:
            return self.figure(policy, situation, quantity).partition(" (")[0]
        found = _settling(self._explainer(policy, situation), atom)
        return "unknown" if found is None else "yes" if Context([found]).decides(atom) else "no"

    def decision(self, policy: Policy, situation: Sequence[Literal], literal: Literal) -> list[str]:
        """What the policy makes of a literal, and why."""
        tell = self._explainer(policy, situation)
        compared = (leaf for each in literal.quantities for leaf in leaves(each))
        quantities = [
            each
            for each in (valued(literal), *compared)
            if each is not None and each in tell.debate.workings and not operator_of(each)
        ]
        if quantities or valued(literal) is not None:
            return [
                line for each in quantities or literal.arguments[:1] for line in self.working(policy, situation, each)
            ]
        if found := _settling(tell, literal):
            steps = (each for each, _ in tell.debate.argument(found))
            read = dict.fromkeys(leaf for each in steps for term in each.quantities for leaf in leaves(term))
            workings = [line for each in read if each in tell.debate.workings for line in Figures(tell).why(each)]
            return list(dict.fromkeys([*workings, *(tell.why([found]) or [sentence(tell.say(found))])]))
        return [f"It is left open whether {tell.say(literal.atom)}.", *tell.why_not(literal, 2)[:1]]

    def arguments(self, difference: Difference) -> list[list[str]]:
        """What each policy makes of the situation. One that leaves it open says why it does not follow the other."""
        atom, situation = difference
        holding = any(self._explainer(each, situation).debate.holds(atom) for each in self.policies)
        return [self.decision(each, situation, atom if holding else -atom) for each in self.policies]

    def difference(self, difference: Difference) -> list[str]:
        atom, situation = difference
        if (quantity := _asked(atom)) is not None:
            old, new = (self.figure(each, situation, quantity) for each in self.policies)
            heading = sentence(f"{self.name(quantity)} was {old}, and is now {new}", ":")
        else:
            heading = sentence(f"whether {self.say(atom)}", ":") if self.in_english else f"{atom}:"
        lines = [heading, f"  Situation: {self.shown(situation)}"]
        for label, argument in zip(("Old", "New"), self.arguments(difference), strict=True):
            lines += labelled(f"  {label}", argument)
        return lines

    def change(self, found: Diff) -> list[str]:
        """What a change of one rule does: one situation, or that there is none."""
        if found.differences:
            example = min(found.differences, key=lambda each: _asked(each.atom) is None)
            return ["For example, this changes:", *self.difference(example)]
        if found.result == "out of time":
            return ["I ran out of time looking for a situation that it changes. To find one, run advisee diff."]
        if found.result == "no proof":
            return [f"I found no situation that it changes. {NO_PROOF}"]
        return ["Proved: it changes no conclusion.", *_limits(found.scope)]

    def finding(self, finding: Finding) -> list[str]:
        """What is wrong, then the example."""
        policy = self.policies[-1]
        tell = self._explainer(policy, finding.situation or ())
        rule = next((each for each in policy.rules if each.name == finding.rule), None)
        cited = sentence(tell.cite(rule), "") if rule else ""
        more: list[str] = []
        if finding.case and finding.kind != OVERRIDDEN:
            source = tell.source(finding.case)
            cited = (
                sentence(source, "")
                if "," in source
                else f'The case "{tell.say(_as_said(finding.case.head))}" of {source}'
            )
        if finding.kind == UNWORKABLE:
            return [f"{cited} cannot be worked out: {finding.cause}."]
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
        elif finding.kind == SHADOWED and finding.case:
            heading = f"{cited} is never used: wherever it fits, an earlier one does."
            more = self.decision(policy, finding.situation or (), finding.case.head)[:1]
        elif finding.kind == GAP:
            heading = f"The table of rule {finding.rule} has a gap: no row fits, and no other rule fills in."
        elif finding.kind == OVERRIDDEN and finding.case:
            heading = f"{cited} loses to {tell.cite(finding.case)} only because that comes later."
            ranking = f"Rule {finding.case.name} beats rule {finding.rule}."
            more = [f'If that is meant, add "{ranking}" If not, word the prohibition with "never".']
        elif finding.kind == UNRESOLVED and (circle := circle_lines(tell, finding.about[0])):
            heading, *more = circle
        elif finding.kind == UNRESOLVED and valued(finding.about[0]) is not None:
            heading = f"Nothing resolves the conflict over {self.name(finding.about[0].arguments[0])}."
        elif finding.kind == UNRESOLVED:
            heading = f"Nothing resolves the conflict over whether {tell.say(finding.about[0])}."
            more = tell.why_not(finding.about[0], 2)[:1]
        else:
            said = (
                f"whether {tell.say(finding.about[0])}"
                if _asked(finding.about[0]) is None
                else f"what {self.say(finding.about[0])} is"
            )
            heading = f"It stays open {said}, even with every fact known that bears on it."
        return [heading, f"  Example: {self.shown(finding.situation or ())}", *(f"  {line}" for line in more)]

    def proof(self, claim: str, proof: Proof) -> list[str]:
        if proof.result == "proved":
            if proof.vacuous:
                return [f"Proved: {claim}, but only because no rule concludes any such thing."]
            return [f"Proved: {claim}.", *_limits(proof.scope)]
        if proof.result == "no proof":
            return [f"I found no situation that breaks {claim}. {NO_PROOF}"]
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


def _asked(literal: Literal) -> Term | None:
    """The quantity of a `value_atom`."""
    return valued(literal) if len(literal.arguments) == 1 else None


def _as_said(head: Literal) -> Literal:
    """A figure as it was given, before it became a value to work out."""
    figure = head.arguments[1] if head.predicate == VALUE else None
    return measure(head.arguments[0], figure) if type(figure) is Range else head


def _limits(scope: Reach | None) -> list[str]:
    return [scope_words(scope)] if scope and (scope.individuals is not None or scope.inputs_only) else []


def _settling(tell: Explainer, literal: Literal) -> Literal | None:
    """The literal if it holds, or else what holds against it: its denial, or another value of the same setting."""
    against = [opposite(literal), -literal, *tell.debate.instance.opponents(literal.atom)]
    values = (each for each in tell.debate.instance.conclusions if literal.test and each.predicate == MEASURE)
    against += [each for each in values if Context([each]).decides(literal) is not None]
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


def scope_words(scope: Reach | None, found: bool = False) -> str:
    """`found` says that the search found something."""
    if scope is None:
        return ""
    if not scope.exact:
        return MAY_BE_MORE if found else NO_PROOF
    things = (
        ""
        if scope.individuals is None
        else f", with the things that the rules name and up to {counted(scope.individuals, 'other')}"
    )
    stating = " A situation states no fact that a rule concludes." if scope.inputs_only else ""
    beyond = " It is no proof for more things than those." if scope.individuals is not None else ""
    return f"The search covered every situation over {counted(scope.inputs, 'input')}{things}.{beyond}{stating}"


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
    # In a name such as northEastHas, each part is a word.
    names = (each for literal in known for each in (literal.predicate, *literal.arguments) if type(each) is str)
    split = ((name, re.findall("[A-Z]?[a-z]+", name)) for name in names)
    compounds = {
        word
        for name, parts in split
        if parts[1:] and name.isalpha() and all(entry(each.lower()).known for each in parts)
        for word in content_words(name)
    }
    plain = [word for word in plain if word not in compounds]
    for place, word in enumerate(plain):
        for _, close in misspellings([word], plain[:place]) if not entry(word).known else ():
            if not word.endswith(close) and not close.endswith(word):  # "Unpaid" is not a slip for "paid".
                here, there = (by_name("rule", list(rules[each]), most=4) for each in (word, close))
                yield f'"{word}" in {here} looks like a misspelling of "{close}" in {there}.'
