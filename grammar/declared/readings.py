"""A rule or a condition over declared names, read by the reader of policies."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from ...kb.errors import AdviseeError, NotUnderstood
from ...kb.logic.predicates import GAP, MAY, parts_of
from ...kb.logic.rules import Conjunction, Literal
from ...kb.revision.naming import unknown
from ..lexicon.entries import entry
from ..lexicon.tokens import tidy
from ..meaning.meanings import Advice, Case, Hints, Meaning
from ..meaning.reader import Ambiguous, read_sentence
from ..meaning.refusals import EXAMPLES
from ..meaning.scope import Use
from ..parse.grouping import Ungrouped
from ..write.writer import paraphrase
from .literals import Conditions
from .rewording import reworded
from .scanning import LineCursor
from .stand_ins import Reworded
from .subjects import Built, Target

Result = TypeVar("Result")

_FRAME = "prosecute if "
"""A condition is read as that of a rule, so that it means just what it would there."""


class Ruling(NamedTuple, Generic[Built]):
    body: Built
    classes: frozenset[str]
    firm: bool


def read_condition(
    sentence: LineCursor, target: Target[Built], write: Callable[[Built], str], moved: str = ""
) -> Built:
    """The rest of the sentence. `write` gives the sentence that says one of several readings."""
    said = reworded(sentence, target, concluding=False, moved=moved)
    if not said.text:
        raise sentence.placed(NotUnderstood("A condition is missing here.", target.example))

    def lower(advice: Advice) -> Built:
        conditions, (case, *others) = Conditions(said, target, advice.members), advice.cases
        if others or case.requirements or case.despite or case.default or len({r.head for r in case.rules}) != 1:
            raise NotUnderstood("I can take only a condition here.", target.example, said.place(None))
        return target.any([_body(conditions, target, bodies, unless) for (_, unless), bodies in _grouped(case).items()])

    return _read(said, target, _FRAME, lower, lambda found, _: write(found))


def read_rulings(
    sentence: LineCursor, target: Target[Built], write: Callable[[Ruling[Built]], str]
) -> tuple[Ruling[Built], ...]:
    """What the rest of the sentence concludes."""
    said = reworded(sentence, target, concluding=True)
    if not said.verbs:
        raise _no_class(said, target)

    def shown(found: Sequence[Ruling[Built]], meaning: Meaning) -> str:
        return write(found[0]) if len(found) == 1 and not found[0].firm else said.typed(paraphrase(meaning))

    return _read(said, target, "", lambda advice: _rulings(advice, said, target), shown)


def _read(
    said: Reworded[Built],
    target: Target[Built],
    frame: str,
    lower: Callable[[Advice], Result],
    write: Callable[[Result, Meaning], str],
) -> Result:
    """Of several readings, only those count that fit the names and differ over them."""
    place = None
    if said.text.count("(") != said.text.count(")"):
        raise NotUnderstood("The brackets do not match.", target.example, said.place(None))
    try:
        meanings = [read_sentence(frame + tidy(said.text), Hints(use=Use.CONCLUSION))]
    except Ambiguous as query:
        meanings, place = query.readings, query.place
    except AdviseeError as error:
        raise _retold(error, said, target, frame) from None
    found, failures = dict[Result, Meaning](), list[AdviseeError]()
    for meaning in meanings:
        try:
            if not isinstance(meaning, Advice):
                raise NotUnderstood("This is a question.", target.example)
            found.setdefault(lower(meaning), meaning)
        except AdviseeError as error:
            error.place = error.place or said.place(None)
            failures.append(error)
    if len(found) > 1:
        raise Ungrouped([write(*each) for each in found.items()], said.place(place, len(frame)))
    if not found:
        raise failures[0]
    return next(iter(found))


def _retold(error: AdviseeError, said: Reworded[Built], target: Target[Built], frame: str) -> AdviseeError:
    """The refusal in the user's own names. An example about a policy would not work here."""
    for at in said.strangers if isinstance(error, NotUnderstood) else ():
        unnamed = target.unknown(said.sentence.words(at, at + 1), f"a {target.noun}", [*target.names.subjects])
        return said.sentence.placed(unnamed, at)
    remedy = error.remedy.partition("Did you mean")[0].strip()
    if not remedy or remedy == EXAMPLES or "prosecute" in remedy.lower() or 'as in "' in remedy:
        remedy = target.example
    return type(error)(said.typed(error.cause), said.typed(remedy), said.place(error.place, len(frame)))


def _no_class(said: Reworded[Built], target: Target[Built]) -> AdviseeError:
    """A sentence that opens with a verb, or has one after "then", may have meant it as a class."""
    keys, classes = said.sentence.keys, target.names.classes.names
    for at in (0, *(at + 1 for at, key in enumerate(keys[:-1]) if key in ("then", "be", "never"))):
        if keys and entry(keys[at]).is_verb and keys[at] not in ("do", "be", "is"):
            return said.sentence.placed(unknown(keys[at], "a class", classes), at)
    return NotUnderstood("The rule does not say what the class is.", target.example, said.place(None))


def _grouped(case: Case) -> dict[tuple[Literal, tuple[Conjunction, ...]], list[Conjunction]]:
    found: dict[tuple[Literal, tuple[Conjunction, ...]], list[Conjunction]] = {}
    for rule in case.rules:
        if rule.guards:
            raise NotUnderstood("I cannot use a symbolic condition here.", "Say it in words.")
        found.setdefault((rule.head, rule.exceptions), []).append(rule.body)
    return found


def _body(
    conditions: Conditions[Built],
    target: Target[Built],
    bodies: Sequence[Conjunction],
    unless: Sequence[Conjunction],
    given: Sequence[Built] = (),
) -> Built:
    body = conditions.choice(bodies, given)
    return target.all([body, target.denied(conditions.choice(unless))]) if unless else body


def _rulings(advice: Advice, said: Reworded[Built], target: Target[Built]) -> tuple[Ruling[Built], ...]:
    conditions, everything = Conditions(said, target, advice.members), frozenset(target.names.classes.names)

    def concluded(head: Literal) -> tuple[frozenset[str], list[Built]]:
        name = parts_of(head.predicate)
        verb = name.verb if name else head.predicate
        if verb not in said.verbs or (name and set(name.rest) - {GAP}):
            if name and verb in said.verbs:
                extra = said.typed(" ".join(each for each in name.rest if each != GAP))
                raise NotUnderstood(f'I cannot tell what "{extra}" adds to the class.', target.example)
            conditions.choice([(head._replace(predicate=name.but(mode="")) if name else head,)])
            raise NotUnderstood('A rule concludes a class, and its conditions follow "if".', target.example)
        given = [part for term in head.arguments for part in conditions.described(term, is_concluded=True)]
        return said.verbs[verb] if head.positive else everything - said.verbs[verb], given

    found: list[Ruling[Built]] = []
    chain: list[Built] = []
    is_contrast = "but" in said.text.split()
    for case in advice.cases:
        if case.default or (case.otherwise and not chain):
            remedy = 'Give it a condition, or end a rule with it: "… if …, and otherwise …".'
            raise NotUnderstood("A base has no rule that is weaker than the others.", remedy)
        heads: dict[frozenset[str], list[Built]] = {}
        for (head, unless), bodies in _grouped(case).items():
            classes, given = concluded(head)
            if head.positive and getattr(head.predicate, "mode", "") == MAY:
                raise NotUnderstood('"May" allows a class, and concludes none.', 'Say "should", or "only if".')
            heads.setdefault(classes, []).append(_body(conditions, target, bodies, unless, given))
        # "The class is low if …, high if …" is a chain, in which the first that is met wins.
        is_fallback = case.otherwise or (said.names_the_class and not is_contrast)
        unmet = [target.denied(each) for each in chain] if is_fallback else []
        met: dict[Built, frozenset[str]] = {}
        for classes, parts in heads.items():
            met[body] = met.get(body := target.any(parts), everything) & classes
        new = [Ruling(target.all([body, *unmet]), classes, case.firm) for body, classes in met.items()]
        for each in case.requirements:
            classes, given = concluded(each.head)
            scope = _body(conditions, target, [each.scope], each.exceptions, given)
            failed = target.all([scope, target.denied(conditions.choice(each.met)), *unmet])
            new.append(Ruling(failed, everything - classes, True))
        if is_contrast and not is_fallback:
            found, new = _settled(found, new, target)
        found, chain = [*found, *new], [*chain, *met]
    return _merged(found, target)


def _settled(
    earlier: list[Ruling[Built]], later: list[Ruling[Built]], target: Target[Built]
) -> tuple[list[Ruling[Built]], list[Ruling[Built]]]:
    """In "approve if …, but reject if …" the later half wins, unless the earlier is firm."""

    def without(ruling: Ruling[Built], winners: Sequence[Ruling[Built]]) -> Ruling[Built]:
        lost = [target.denied(each.body) for each in winners if each.classes.isdisjoint(ruling.classes)]
        return ruling._replace(body=target.all([ruling.body, *lost]))

    later = [without(each, [one for one in earlier if one.firm]) for each in later]
    return [each if each.firm else without(each, later) for each in earlier], later


def _merged(rulings: list[Ruling[Built]], target: Target[Built]) -> tuple[Ruling[Built], ...]:
    bodies: dict[tuple[frozenset[str], bool], list[Built]] = {}
    for body, classes, firm in rulings:
        bodies.setdefault((classes, firm), []).append(body)
    return tuple(Ruling(target.any(parts), *key) for key, parts in bodies.items())
