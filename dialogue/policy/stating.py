"""Facts, forgetting and undoing."""

import re
from collections import ChainMap
from dataclasses import replace

from ...grammar.files.content_words import content_words, words_of
from ...grammar.files.document import Document, reopened
from ...grammar.files.situation import Situation, contradicts, read_facts, saved_form
from ...grammar.files.statements import Conflicts, Invariant, read_advice
from ...grammar.meaning.meanings import Facts
from ...grammar.meaning.requests import Request
from ...grammar.write.phrasing import counted, listed, sentence
from ...grammar.write.speaker import Speaker
from ...grammar.write.writer import same_rules, write_facts
from ...kb.errors import AdviseeError, Contradiction, NotUnderstood, Place
from ...kb.logic.context import Context
from ...kb.logic.predicates import AMBIENT, IS, ME, US, owned_noun
from ...kb.logic.rules import Compound, Literal
from ..steps import Undoable, change_undone, stored_step
from . import notices
from .advising import change_policy
from .references import find_rule, rule_names, rules_about
from .turn import Turn


def state(turn: Turn, facts: Facts, words: str, correcting: bool = False) -> str:
    notices.refuse_idle_bound(turn, facts)
    if facts.literals and all(map(_is_standing, facts.literals)):
        return keep(turn, facts, words, correcting)
    notices.refuse_other_units(turn, facts.literals, facts.usage, facts=True)
    before, document, names = turn.situation, turn.document, turn.situation.names
    correcting = correcting or facts.replaces
    earlier = before.literals if document.policy.conflicts or document.wording.categories else ()
    rivals = {each for literal in facts.literals for each in earlier if _conflict(document, literal, each)}
    if rivals and not correcting:
        said = Speaker(before.usage, replying=True).clause(next(iter(rivals)))
        raise Contradiction(f"That conflicts with what you told me: {said}.", 'To replace it, begin with "Actually,".')
    after = before.without(rivals).adding(facts, correcting)
    standing = [
        each for each in document.every(Facts) if any(contradicts(a, b) for a in each.literals for b in facts.literals)
    ]
    if standing and not correcting:
        said = listed(write_facts(standing[0].literals, standing[0].usage, replying=True))
        raise Contradiction(f"That contradicts a standing fact: {said}.", 'To replace it, begin with "Actually,".')
    notes = list(notices.near_misses(turn, facts.literals, Speaker(document.usage)))
    turn.change(words, document.removing(standing) if standing else None, after)
    kept = set(after.literals) if correcting else None
    replaced = [each for each in before.literals if each not in kept] if kept else []
    dropped = write_facts(replaced, before.usage, replying=True)
    dropped += [clause for each in standing for clause in write_facts(each.literals, each.usage, replying=True)]
    usage = ChainMap(names, facts.usage, before.usage)
    noted = f"Noted: {listed(write_facts(facts.literals, usage, replying=True))}."
    return "\n".join([noted + (f" That replaces: {listed(dropped)}." if dropped else ""), *notes])


def keep(turn: Turn, facts: Facts, words: str, correcting: bool = False) -> str:
    """A standing fact, which lives in the policy file."""
    document = turn.document

    def outdates(old: Literal) -> bool:
        same_role = correcting and any(
            old.predicate == IS == new.predicate and old.arguments[1] == new.arguments[1] for new in facts.literals
        )
        return same_role or old in facts.literals or any(contradicts(old, new) for new in facts.literals)

    old = [each for each in document.every(Facts) if any(map(outdates, each.literals))]
    clashing = [lit for each in old for lit in each.literals if lit not in facts.literals and outdates(lit)]
    if clashing and not (correcting or facts.replaces):
        said = Speaker(document.usage, replying=True).clause(clashing[0])
        raise Contradiction(f"That contradicts a standing fact: {said}.", 'To replace it, begin with "Actually,".')
    situation = turn.situation.adding(facts, correcting or facts.replaces).without(facts.literals)
    after = document.removing(old) if old else document
    for text in saved_form(facts):
        after = after.adding(
            f"Remember that {re.sub('^(The|My|Your|Our|An?|It|There|We|You) ', lambda m: m[0].lower(), text)}"
        )
    change_policy(turn, words, after)
    turn.memory.situation = situation
    return f"I will remember that {listed(write_facts(facts.literals, facts.usage, replying=True))}."


def remember(turn: Turn, request: Request, words: str) -> str:
    return keep(turn, read_facts(request.parts["what"], turn.hints), words, bool(request.parts.get("correction")))


def new_situation(turn: Turn, request: Request, words: str) -> str:
    turn.decided()
    turn.change(words, situation=Situation())
    turn.memory.topics, turn.memory.last, turn.memory.interview = (), None, None
    return "This is a new situation. The rules stay."


def forget_all(turn: Turn, request: Request, words: str) -> str:
    document, facts = turn.document, len(turn.situation.literals)
    after = document.forgetting(document.pieces)
    if request.name != "forget_rules":
        after = after.removing(each for _, each in after.statements if isinstance(each, Facts | Conflicts | Invariant))
    turn.change(words, after, None if request.name == "forget_rules" else Situation())
    forgotten = counted(len(document.pieces), "rule") + (
        f" and {counted(facts, 'fact')}" if request.name != "forget_rules" else ""
    )
    return f'I have forgotten {forgotten}. Say "Undo." to get them back.'


def forget_rule(turn: Turn, request: Request, words: str) -> str:
    reference = request.parts.get("rule") or request.parts["several"]
    several = re.findall(r"\d+", reference) if reference.lower().startswith("rules ") else [reference]
    return _forget_rules(turn, list(dict.fromkeys(find_rule(turn, each) for each in several)), words)


def forget_about(turn: Turn, request: Request, words: str) -> str:
    topic = request.parts["what"]
    facts = [] if re.search(r"\brules about\b", words) else _facts_about(turn, topic)
    numbers = rules_about(turn, topic)
    if not facts and not numbers:
        raise NotUnderstood(
            f'Nothing that you told me mentions "{topic}".', 'Say "List the rules." or "List the facts."'
        )
    if numbers and facts and "everything" not in words.lower():
        remedy = f'Say "Forget rule {numbers[0]}.", "Forget that …" or "Forget everything about {topic}."'
        raise NotUnderstood(f"That could be {rule_names(numbers)} or a fact.", remedy)
    steps = turn.memory.steps
    lines = [_forget_rules(turn, numbers, words)] if numbers else []
    lines += [_forget_facts(turn, facts, words)] if facts else []
    if numbers and facts:  # One sentence is one step to undo.
        turn.memory.steps = (*steps, turn.memory.steps[-2]._replace(after=turn.document.text))
    return "\n".join(lines)


def forget_fact(turn: Turn, request: Request, words: str) -> str:
    what = request.parts["what"]
    stated = [*turn.situation.literals, *(literal for each in turn.document.every(Facts) for literal in each.literals)]
    try:
        found = [each for each in read_facts(what, turn.hints).literals if each in stated]
    except AdviseeError:
        found = []
    if found:
        return _forget_facts(turn, found, words)
    try:
        rules = read_advice(what).rules
        numbers = [number for number, piece in turn.document.pieces.items() if same_rules(piece.advice.rules, rules)]
    except AdviseeError:
        numbers = []
    if numbers:
        return _forget_rules(turn, numbers, words)
    if not re.match(r"(?i)forget (the fact )?that ", words) and (described := _facts_about(turn, what)):
        return _forget_facts(turn, described, words)
    remedy = 'Say "List the facts." or "List the rules.", then "Forget that …" or "Forget rule 2."'
    raise NotUnderstood("You have not told me that.", remedy, Place(words, words.find(what) + 1, len(what)))


def forget_last(turn: Turn, request: Request, words: str) -> str:
    steps = turn.memory.steps
    if not steps:
        raise NotUnderstood(
            "You have not told me anything yet in this dialogue.", 'Name what to forget, as in "Forget rule 2."'
        )
    if steps[-1].advice in turn.document.pieces and steps[-1].after != turn.document.text:
        return _forget_rules(turn, [steps[-1].advice or 0], words)
    return f'I have taken back: "{undo(turn)}"'


def undo(turn: Turn) -> str:
    """Take back this dialogue's last step, or else the file's last change."""
    now = turn.situation
    step = turn.memory.back(now, turn.document.text, lambda: stored_step(turn.store, now, turn.owner, turn.consent))
    turn.undoes = change_undone(turn.store, step) or turn.undoes
    return _restore(turn, step)


def redo(turn: Turn) -> str:
    turn.undoes = None
    return _restore(turn, turn.memory.forward(turn.situation, turn.document.text))


def _restore(turn: Turn, step: Undoable[Situation]) -> str:
    if step.text is not None:
        turn.document, turn.memory.last = reopened(step.text, turn.document.file), None
    turn.memory.situation = step.situation
    return step.words


def _forget_rules(turn: Turn, numbers: list[int], words: str) -> str:
    pieces = turn.document.pieces
    for number in numbers:
        if (following := turn.document.continuing(number)) and following not in numbers:
            remedy = f'Say "Forget rules {number} and {following}.", or change rule {following} first.'
            raise Contradiction(f'Rule {following} says "otherwise" to rule {number}.', remedy)
    change_policy(turn, words, turn.document.forgetting(numbers))
    return "\n".join(f'I have forgotten rule {number}: "{pieces[number].text}"' for number in numbers)


def _forget_facts(turn: Turn, literals: list[Literal], words: str) -> str:
    document, usage = turn.document, turn.document.usage | turn.situation.usage
    standing = [each for each in document.every(Facts) if not set(literals).isdisjoint(each.literals)]
    after = document.removing(standing) if standing else document
    for each in standing:
        for text in saved_form(
            replace(each, literals=tuple(lit for lit in each.literals if lit not in literals), typed="")
        ):
            after = after.adding(f"Remember that {text}")
    turn.change(words, after, turn.situation.without(literals))
    return sentence(f"I have forgotten that {listed(write_facts(literals, usage, replying=True))}")


def _facts_about(turn: Turn, description: str) -> list[Literal]:
    wanted = content_words(description)
    stated = [*turn.situation.literals, *(literal for each in turn.document.every(Facts) for literal in each.literals)]
    timely = {"time": "@clock", "day": "@weekday", "date": "@date", "month": "@month"}
    return [
        each
        for each in stated
        if wanted and (wanted <= words_of(each) or any(each.arguments[:1] == (timely.get(word),) for word in wanted))
    ]


def _is_standing(literal: Literal) -> bool:
    """ "S is my spouse" outlasts a situation; "the caller is my boss" does not."""
    if literal.predicate != IS:
        return False
    holder, role = literal.arguments
    return (
        type(role) is Compound
        and bool(owned_noun(role))
        and role.arguments[0] in (ME, US)
        and type(holder) is str
        and holder not in ("caller", "sender", AMBIENT)
    )


def _conflict(document: Document, one: Literal, other: Literal) -> bool:
    if one == other:
        return False
    try:
        document.policy.check(Context(map(document.wording.shortened, (one, other))))
    except Contradiction:
        return True
    return False
