"""Fitting the words of a question to those that the policy and the facts use for the same thing."""

from ...grammar.files.columns import head_noun
from ...grammar.files.document import Document
from ...grammar.files.english_wording import opposites
from ...grammar.files.permissions import as_advised
from ...grammar.files.rivalries import bringing_about
from ...grammar.files.situation import Situation
from ...grammar.meaning import implications
from ...grammar.meaning.meanings import Question
from ...grammar.meaning.usage import STATED
from ...kb.common_sense import contraries, is_wildcard
from ...kb.logic.matching import substituted
from ...kb.logic.predicates import (
    AMOUNT,
    FUTURE,
    GAP,
    IS,
    MAY,
    ME,
    MUST,
    SHOULD,
    SOMEONE,
    US,
    YOU,
    in_mode,
    in_present,
    kind_named,
    mode_of,
    parts_of,
    predicate,
)
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Literal, Variable


class AskedForms:
    def __init__(self, document: Document, situation: Situation, question: Question) -> None:
        self._document, self._situation, self._question = document, situation, question
        self._spoken = {*document.wording.predicates, *(each.predicate for each in situation.literals)}
        self.supposed = list(map(document.wording.supposed, question.supposed))
        """What the question supposes. `nearest` may add to it."""

    def nearest(self, literal: Literal) -> Literal:
        """The literal in the form that the policy or the facts use: "Is the claim paid?" after "Pay the claim"."""
        literal = self._with_known_amounts(literal)
        parts = parts_of(literal.predicate)
        if parts is None or literal.test:
            return literal
        if literal.predicate == IS and type(literal.arguments[0]) is Variable:
            return self._either_way(literal)
        if parts.mode and literal.arguments[0] in (ME, US) and not self._is_said_of(literal):  # "Should I refund it?"
            literal = literal._replace(arguments=(YOU, *literal.arguments[1:]))
        if parts.mode and self._question.agentless:
            agents = {
                rule.head.arguments[0] for rule in self._document.policy.rules if _plain(rule.head) == _plain(literal)
            }
            if agents and YOU not in agents and SOMEONE not in agents:
                return literal._replace(arguments=(Variable("someone"), *literal.arguments[1:]))
        if parts.mode and (other := as_advised(literal, self._document.policy.bearing.heads)):
            return other
        if self.is_spoken(literal):
            return literal
        if action := bringing_about(literal, self._document.policy.bearing.heads):
            return action
        if parts.tense == FUTURE:  # "Will the claim be approved?"
            return self.nearest(in_present(literal))
        if parts.tense and any(rule.head.predicate == parts.but(tense="") for rule in self._document.policy.rules):
            return in_present(literal)  # "Was the claim approved?"
        subject, rest = literal.arguments[0], literal.arguments[1:]
        if not parts.mode and subject in (SOMEONE, YOU) and parts.verb != "be":
            action = Literal(parts.but(mode=SHOULD, perfect=False), (YOU, *rest), literal.positive)
            if self.is_spoken(action):
                return action
        if parts.mode and (
            subject == YOU or parts.mode == SHOULD or self._question.usage.get(literal.predicate) == "can"
        ):
            state = Literal(
                parts.but(mode=""), (SOMEONE if subject == YOU and rest else subject, *rest), literal.positive
            )
            told = literal._replace(predicate=parts.but(mode=""))
            is_plain = self._question.usage.get(literal.predicate) == STATED
            if is_plain and (told in self._situation or -told in self._situation):
                return told  # "Do you drive a lorry?"
            forms = {each.predicate for each in (state, *contraries(state, opposites()))}
            if any(rule.head.predicate in forms for rule in self._document.policy.rules) or (
                subject != YOU and parts.mode != SHOULD and state in self._situation.literals and state.positive
            ):
                return state
        if parts.mode == (MAY if literal.positive else SHOULD):  # "Can Al edit it?" after "… should be able to".
            able = parts.but(mode=SHOULD, verb="be", rest=("able", "to", parts.verb, *parts.rest))
            if able in self._spoken:
                return literal._replace(predicate=able)
        if parts.mode and subject == YOU and not parts.rest:  # "Should you call?" after "Call me".
            longer = Literal(parts.but(rest=[GAP]), (YOU, ME), literal.positive)
            if self.is_spoken(longer):
                return longer
        if parts.mode and rest == (ME,):  # "Should you ring me?" after "Ring".
            shorter = Literal(parts.but(rest=parts.rest[:-1]), (subject,), literal.positive)
            if self.is_spoken(shorter):
                return shorter
        # "Should you greet Ann at the door?" after "Greet guests at the door", read as the guests at the door.
        if len(rest) > 1 and parts.rest[-3::2] == ("_", "_") and f"_ be {parts.rest[-2]} _" in self._spoken:
            shorter = Literal(parts.but(rest=parts.rest[:-2]), literal.arguments[:-1], literal.positive)
            if self.is_spoken(shorter):
                self.supposed.append(Literal(predicate("be", [parts.rest[-2], GAP]), rest[-2:]))
                return shorter
        return self._for_the_one_in_hand(literal) or literal

    def _for_the_one_in_hand(self, literal: Literal) -> Literal | None:
        """ "Is a receipt required?" after "A receipt is required for expenses over $25", if there is one expense."""
        parts = parts_of(literal.predicate)
        longer = {parts.but(rest=(*parts.rest, each, GAP)) for each in ("for", "on")} if parts and parts.rest else ()
        if self._spoken.isdisjoint(longer):
            return None
        stated = [*self._situation.literals, *self._situation.implied]
        kinds = [each for each in (*stated, *implications.closure(stated)) if each.positive and kind_named(each)]
        found = set()
        for head in (rule.head for rule in self._document.policy.rules if rule.head.predicate in longer):
            things = [head.arguments[-1]]
            if type(things[0]) is Variable:
                noun = head_noun(things[0].name)
                things = [each.arguments[0] for each in kinds if kind_named(each) == noun] or [noun]
            found |= {Literal(head.predicate, (*literal.arguments, each), literal.positive) for each in things}
        return found.pop() if len(found) == 1 else None

    def _either_way(self, asked: Literal) -> Literal:
        """ "Who is the reviewer?" after "the reviewer is the director"."""
        said = (*(rule.head for rule in self._document.policy.rules), *self._situation.literals)
        pairs, role = [each.arguments for each in said if each.predicate == IS], asked.arguments[1]
        is_turned = any(each[0] == role for each in pairs) and all(each[1] != role for each in pairs)
        return asked._replace(arguments=asked.arguments[::-1]) if is_turned else asked

    def _is_said_of(self, literal: Literal) -> bool:
        """Whether some advice for this action could be about the one who asks."""
        heads = (
            rule.head
            for rule in self._document.policy.rules
            if _plain(rule.head) == _plain(literal) or is_wildcard(rule.head)
        )
        subjects = {each.arguments[0] for each in heads}
        return (YOU not in subjects and bool(subjects)) or literal.arguments[0] in subjects

    def is_spoken(self, literal: Literal) -> bool:
        if not mode_of(literal):
            return literal.predicate in self._spoken or any(
                literal.atom in implications.implied(each) for each in self._situation.literals
            )
        forms = (literal, *contraries(literal, opposites()))
        return any(in_mode(each, mode).predicate in self._spoken for each in forms for mode in (SHOULD, MAY, MUST))

    def _with_known_amounts(self, literal: Literal) -> Literal:
        """ "Set it to 20" and "set it to 20 degrees" name one amount."""
        asked = [term for term in literal.arguments if type(term) is Range]
        known = (
            [each.arguments[0] for each in self._document.wording.given if each.predicate == AMOUNT] if asked else []
        )
        same = {}
        for one in (each for each in asked if each not in known):
            for other in known:
                if type(other) is Range and one.to(other.unit) == other:
                    same[one] = other
        return substituted(literal, same)


def _plain(literal: Literal) -> str:
    parts = parts_of(literal.predicate)
    return parts.but(mode="") if parts and parts.mode else ""
