"""Before a change takes effect: what it would do, and whether it breaks an invariant."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ...grammar.files.claims import read_claim
from ...grammar.files.content_words import content_words
from ...grammar.files.document import Document
from ...grammar.files.situation import Situation
from ...grammar.files.statements import Invariant
from ...grammar.meaning.requests import Request
from ...grammar.write.phrasing import counted, listed
from ...grammar.write.writer import write_facts
from ...kb.analysis.advice import overriding
from ...kb.analysis.diff import Difference, diff
from ...kb.errors import AdviseeError, Contradiction, LimitExceeded, NotUnderstood
from ...kb.logic.expressions import valued
from ...kb.logic.rules import Literal, Rule, subterms
from ...kb.logic.values import value_of
from ..replies.checks import claim_of, full_check, prove_invariant
from ..replies.findings import Reporter, worth_stating
from ..replies.inquiry import Inquiry
from .past import situation_of
from .turn import Turn

PROOF_SECONDS = 10.0
"""For a check that was asked for, or an invariant that guards the policy."""
_EXAMPLE_SECONDS = 0.5
_CHANGE_SECONDS = 3.0
_REVIEW_SECONDS = 0.1
_REVIEWED = 500
_SHOWN = 3


def effects(turn: Turn, after: Document, name: str, beaten: Sequence[str]) -> list[str]:
    """One situation in which new advice overrides earlier rules, and the past decisions that it would change."""
    if turn.is_rehearsal:
        return []
    lines = []
    with suppress(LimitExceeded):
        proof = overriding(turn.document.policy, after.policy, beaten, _EXAMPLE_SECONDS) if beaten else None
        if proof and proof.about:
            reporter = Reporter(turn.document.policy, after.policy)
            facts = listed(write_facts(worth_stating(proof.situation), reporter.usage, replying=True))
            where = f"if {facts}" if facts else "with no facts"
            lost = proof.about[0]
            reversal = not lost.positive and after.policy.holding(proof.situation, [-lost])
            if (quantity := valued(lost)) is not None:
                old, new = (reporter.figure(each, proof.situation, quantity) for each in reporter.policies)
                outcome = f"{reporter.name(quantity)} was {old}, and is now {new}"
            elif reversal:
                outcome = f"I now conclude that {reporter.say(-lost)}"
            else:
                outcome = f"I no longer conclude that {reporter.say(lost)}"
            lines.append(f"For example, {where}, {outcome}.")
        elif proof and proof.result == "out of time":
            lines.append("I ran out of time looking for an example. To find one, run advisee diff.")
    lines += _review(turn, after, [rule for rule in after.policy.rules if rule.name == name])
    return lines + (['Say "Undo." if that is not what you meant.'] if lines else [])


def effects_of_change(turn: Turn, after: Document, name: str) -> list[str]:
    """A situation that a changed rule decides differently, or the proof that there is none."""
    if turn.is_rehearsal:
        return []
    lines = []
    with suppress(LimitExceeded):
        found = diff(turn.document.policy, after.policy, seconds=_CHANGE_SECONDS)
        lines += Reporter(turn.document.policy, after.policy).change(found)
    lines += _review(
        turn, after, [rule for each in (turn.document, after) for rule in each.policy.rules if rule.name == name]
    )
    return [*lines, 'Say "Undo." if that is not what you meant.']


def whole_effect(turn: Turn, after: Document) -> list[str]:
    """For a preview: the conclusions that change, each with a situation, or the proof that none does."""
    old, new = turn.document.policy, after.policy
    try:
        found, reporter = diff(old, new, seconds=_CHANGE_SECONDS), Reporter(old, new)
        values_first = sorted(found.differences, key=lambda each: valued(each.atom) is None)
        lines = [line for each in values_first[:_SHOWN] for line in _with_answers(reporter, each)]
        if lines:
            count = counted(len(found.differences), "conclusion")
            if not (found.complete and found.scope and found.scope.exact):
                count = f"at least {count}"
            if len(found.differences) > _SHOWN:
                count += ", such as"
            lines.insert(0, f"This changes {count}:")
        lines = lines or reporter.change(found)
    except LimitExceeded as error:
        lines = [f"I could not work out what this changes. {error.cause}"]
    return [*lines, *_review(turn, after, [rule for rule in (*old.rules, *new.rules) if rule.name])]


def _with_answers(reporter: Reporter, difference: Difference) -> list[str]:
    """A value's heading has its two figures already."""
    heading, *rest = reporter.difference(difference)
    if valued(difference.atom) is None:
        old, new = (reporter.answer(each, difference.situation, difference.atom) for each in reporter.policies)
        heading = f"{reporter.question(difference.atom)} The answer was {old}, and is now {new}:"
    return [heading, *rest]


def _review(turn: Turn, after: Document, rules: list[Rule]) -> Iterator[str]:
    deadline, seen, changed, looked = time.monotonic() + _REVIEW_SECONDS, set(), [], 0
    decisions = turn.store.journal.decisions(_REVIEWED + 1)
    heads = list(dict.fromkeys(rule.head for rule in rules))
    for decision in decisions[:_REVIEWED]:
        if time.monotonic() > deadline:
            break
        looked += 1
        if decision.situation not in seen:
            seen.add(decision.situation)
            with suppress(AdviseeError):
                situation = situation_of(decision, turn.document)
                if _may_differ(turn.document, after, situation, heads) and (
                    words := _change(turn.document, after, situation)
                ):
                    changed.append(f"Decision {decision.id} would now come out differently: {words}.")
    yield from changed[:_SHOWN]
    if len(changed) > _SHOWN:
        yield f"So would {counted(len(changed) - _SHOWN, 'other')}."
    if looked < len(decisions):
        yield f"I went over only the latest {counted(looked, 'decision')}."


def _may_differ(before: Document, after: Document, situation: Situation, heads: list[Literal]) -> bool:
    """All else follows from how the changed rules' conclusions and their rivals fare, and those are quick to try."""
    if before.policy.valuation or after.policy.valuation:
        return True
    found = []
    for document in (before, after):
        policy, context, rewrite = document.wording.stage(document.policy, situation.literals, situation.implied)
        verdicts = policy.part(map(rewrite, heads), context).verdicts_in(context)
        found.append((set(verdicts.holds), set(verdicts.possible())))
    return found[0] != found[1]


def _change(before: Document, after: Document, situation: Situation) -> str:
    old, new = Inquiry(before, situation), Inquiry(after, situation)
    old.leave_out_what_cannot_apply()
    new.leave_out_what_cannot_apply()
    gained = [
        new.speaker.clause(each)
        for each in _particular(new)
        if each not in old.debate.reached and each not in old.conclusions
        if not each.test or each.arguments[0] in old.values.known or value_of(each.range) is not None
    ]
    lost = [
        old.speaker.clause(each)
        for each in _particular(old)
        if each not in new.debate.reached
        and -each not in new.conclusions
        and not (each.test and each.arguments[0] in new.values.known)
    ]
    return "; ".join(
        [
            *([listed(gained, most=3)] if gained else []),
            *([f"I would no longer conclude that {listed(lost, most=3)}"] if lost else []),
        ]
    )


def _particular(inquiry: Inquiry) -> list[Literal]:
    """The conclusions, less those about "any email", which restate a rule and are no part of this decision."""
    named = set(subterms(term for each in inquiry.situation.literals for term in each.arguments))
    examples = {each.arguments[0] for each in inquiry.document.wording.given} - named
    generic = {term for term in examples if inquiry.speaker.usage.get(str(term), "").startswith("any ")}
    return [each for each in inquiry.conclusions if generic.isdisjoint(each.arguments)]


def refuse_broken_invariants(before: Document, after: Document) -> None:
    for invariant in after.every(Invariant):
        proof = prove_invariant(after.policy, invariant, PROOF_SECONDS)
        if proof.result == "out of time":
            raise LimitExceeded(
                f"I ran out of time proving that this keeps the check {claim_of(invariant)}.",
                "Edit the file, and run advisee check.",
            )
        if proof.result == "no proof" and prove_invariant(before.policy, invariant, PROOF_SECONDS).result == "proved":
            raise LimitExceeded(
                f"With this, I could no longer prove the check {claim_of(invariant)}.",
                'Keep to sums and fixed rates, or say "Forget the check about …".',
            )
        # A check that an edit of the file has already broken must not block the advice that mends it.
        if proof.result == "refuted" and prove_invariant(before.policy, invariant, PROOF_SECONDS).result != "refuted":
            reporter = Reporter(after.policy)
            reporter.usage = invariant.usage | reporter.usage
            example = reporter.proof(claim_of(invariant), proof)[1:]
            remedy = 'Add a condition that rules this out, or say "Forget the check about …".'
            raise Contradiction(f"That would break the check {claim_of(invariant)}.", "\n".join([*example, remedy]))


def invariant(turn: Turn, request: Request, words: str) -> str:
    """ "Check that …" proves a claim. "Make sure that …" and "Keep that check." also keep it in the file."""
    found = (
        read_claim(claim, turn.document.policy)
        if (claim := request.parts.get("claim") or request.parts.get("own_claim"))
        else turn.memory.checked
    )
    if found is None:
        raise NotUnderstood(
            "There is no check to keep.", 'First say one, as in "Check that you never ring when I am asleep."'
        )
    turn.memory.checked = found
    reporter = Reporter(turn.document.policy)
    reporter.usage = found.usage | reporter.usage
    proof = prove_invariant(turn.document.policy, found, PROOF_SECONDS)
    lines = reporter.proof(claim_of(found), proof)
    if request.name != "keep_invariant":
        return "\n".join(
            lines
            + (
                ['Say "Keep that check." to have me refuse advice that would break it.']
                if proof.result == "proved"
                else []
            )
        )
    if proof.result == "no proof":
        raise LimitExceeded("I can only keep a check that I can prove.", lines[0])
    if proof.result != "proved":
        raise Contradiction(
            "I can only keep a check that holds.",
            "\n".join([*lines, "Give advice that makes it hold, then say this again."]),
        )
    if all(each.text != found.text for each in turn.document.every(Invariant)):
        turn.change(words, turn.document.adding(found.text))
    return "\n".join([*lines, "I will refuse advice that would break it."])


def forget_check(turn: Turn, request: Request, words: str) -> str:
    wanted = content_words(request.parts.get("what", ""))
    found = [each for each in turn.document.every(Invariant) if wanted <= content_words(each.text)]
    if len(found) != 1:
        raise NotUnderstood(
            "That could be several checks." if found else "I have no such check.", 'Say "List the rules." to see them.'
        )
    turn.change(words, turn.document.removing(found))
    return f"I have forgotten the check {claim_of(found[0])}."


def check(turn: Turn) -> str:
    return full_check(turn.document.policy, seconds=PROOF_SECONDS).text(most=20)
