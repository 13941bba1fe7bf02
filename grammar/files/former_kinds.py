"""Lines without a number that were rules in format 1 and would be facts today, and the other way round."""

import re
from math import inf

from ...kb.logic.predicates import YOU, parts_of
from ..lexicon.amounts import one_of
from ..lexicon.entries import words
from ..meaning.generality import is_advice, is_an_action, main_clauses
from ..meaning.meanings import Facts, Hints
from ..meaning.openings import without_opening
from ..meaning.phrases import is_past, lemma_of, quantifier
from ..meaning.reader import SyntaxTrees, Tree, read_sentence
from ..meaning.totals import for_each
from ..parse.costs import is_singular
from ..parse.syntax import Clause, PartKind, auxiliaries, main_verb
from .statements import is_plain_figure

_MODAL = r"\b(must|should|shall|may|can|ought|always|never|ha(s|ve) to|allowed|required|prohibited|forbidden)"


def was_a_rule(facts: Facts, text: str) -> bool:
    """ "Everyone is asleep", "you live abroad", "a lorry stops" and "no lorry is open" are facts today."""
    verbs = (
        name.verb for each in facts.literals if each.arguments[:1] == (YOU,) and (name := parts_of(each.predicate))
    )
    is_general = any(for_each(facts.members, each) for each in facts.literals)
    return is_general or any(map(is_an_action, verbs)) or _was_about_a_kind(text) is True


def was_a_fact(text: str) -> bool:
    """A plain figure is a default today, and "entry is free for members" and "a lorry is for sale" are rules."""
    subject = r"(?!(An?|Any|Each|Every|No) )(?!.* (if|when|unless) )(\w+ ){1,4}"
    ruling = rf"{subject}is {one_of(words('rulings'))} (for|on)( [\w-]+){{1,2}}\."
    wish = rf"(?=(The|My|Your|Our) ){subject}would (?!.* (if|when|unless|always|never) ).*"
    if re.fullmatch(f"{ruling}|{wish}|You need (?!to |.* (if|when|unless) ).* to .*", text) or is_plain_figure(
        read_sentence(without_opening(text)[0])
    ):
        return True
    return bool(re.match(r"(An?|The \w+ of an?) ", text)) and _was_about_a_kind(text) is False


def had_no_sign_of_advice(text: str) -> bool:
    """Format 1 took "the clerk signs orders over $500" for facts, as it did whatever is told of one thing."""
    tree, clause = _first_clause(text)
    if not (tree and clause and clause.subject) or quantifier(clause.subject.items[0]):
        return False
    marks = ("MARKER", "CONNECTIVE", "WHEN", "ONLY", "LAST_ONLY", "EXCEPT", "OTHERWISE")
    is_marked = any(each.role in marks for each in tree.words)
    return not is_marked and not re.search(_MODAL, text, re.IGNORECASE)


def _first_clause(text: str) -> tuple[Tree | None, Clause | None]:
    tree = SyntaxTrees(text.rstrip(".! "), Hints()).next(inf)
    return tree, next(iter(main_clauses(tree.sentence)), None) if tree else None


def _was_about_a_kind(text: str) -> bool | None:
    """None unless it is a plain statement with a noun as its subject."""
    if text.startswith("Remember") or text != without_opening(text)[0]:
        return None
    tree, clause = _first_clause(text)
    if not (tree and clause and clause.subject) or tree.sentence.branches[0].tails:
        return None
    noun = clause.subject.items[0].owner or clause.subject.items[0]
    how = quantifier(noun)
    if noun.role == "PRONOUN" or (how == "plural" and is_singular(clause.predicates)):
        return None
    if how == "no" or (how and noun.restrictions):
        return True
    if is_advice(tree.sentence, {each.role for each in tree.words}):
        return None
    return bool(how) and not (_is_a_happening(clause) or (how == "some" and _was_a_passing_state(clause)))


def _is_a_happening(clause: Clause) -> bool:
    verb = main_verb(clause.predicates)
    is_over = is_past(verb) or verb.role == "PERFECT" or {"was", "were", "did"} & {*auxiliaries(clause.predicates)}
    return bool(is_over) or (verb.role == "ING" and lemma_of(verb) != "miss")


def _was_a_passing_state(clause: Clause) -> bool:
    verb = main_verb(clause.predicates)
    state = verb.word.key if verb.word else verb.complement.key
    return state in words("passing states of format 1") or verb.complement.kind is PartKind.PHRASE
