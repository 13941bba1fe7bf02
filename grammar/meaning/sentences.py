"""What a sentence means: advice, facts or a question."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ...kb.engine.inference_graph import unbound_variable
from ...kb.errors import Contradiction
from ...kb.logic.context import Context
from ...kb.logic.matching import substituted
from ...kb.logic.rules import Conjunction, Literal, Rule, Term, Variable, variables
from ..lexicon.entries import entry
from ..lexicon.tokens import Word
from ..parse.syntax import Adjunct, Clause, Joined, Noun, Part, Restriction, Sentence, Verb
from .atoms import AMBIENT, ANYTHING, MAY, ME, SHOULD, Usage, mode_of, opposite
from .branches import TRUE, Formula, Unclear, all_of, any_of, just
from .clauses import Clauses
from .generality import is_advice, is_general, main_clauses
from .pieces import Frame
from .scope import Mention, Scope, Use
from .symbols import literal_as_guard
from .verbs import denial, opening

_CONDITIONS = ("if", "when", "whenever", "while", "where", "once", "iff")


@dataclass(frozen=True)
class Meaning:
    usage: Usage = field(default_factory=dict, compare=False, kw_only=True)
    implied: tuple[Literal, ...] = field(default=(), compare=False, kw_only=True)
    topics: tuple[Mention, ...] = field(default=(), compare=False, kw_only=True)
    """What a pronoun in the next sentence may refer to."""


@dataclass(frozen=True)
class Advice(Meaning):
    rules: tuple[Rule, ...]
    """Without a name or a rank, which the policy file gives."""


@dataclass(frozen=True)
class Facts(Meaning):
    literals: tuple[Literal, ...]
    replaces: bool = field(default=False, compare=False)
    """It says "now" or "no longer", so it takes the place of what it contradicts."""
    typed: str = field(default="", compare=False)


@dataclass(frozen=True)
class Question(Meaning):
    yes: tuple[Conjunction, ...]
    no: tuple[Conjunction, ...]
    supposed: tuple[Literal, ...] = ()
    """Facts for this question only."""
    asked: Variable | None = None
    """What "who" or "which" stands for."""
    negative: bool = False
    """It was put with "not". `yes` is still what it would be without."""
    agentless: bool = False
    """It asks what should be done, and not by whom."""
    inline: tuple[Literal, ...] = ()
    """Those of `supposed` that stood in the main clause, as "at noon" does."""


class Hints(NamedTuple):
    """What the dialogue knows that helps to read a sentence. The saved form of advice reads the same without it."""

    recent: Sequence[Mention] = ()
    awaited: Container[object] = ()
    """The predicates, timed events and (kind, predicate) pairs that the policy's conditions wait for."""
    known: Container[object] = ()
    """The predicates and things that have been used."""
    names: Container[str] = ()
    """The words that have been used as names."""
    use: Use | None = None
    """What the sentence has to be, if that is settled."""


def interpret(sentence: Sentence, all_words: list[Word], text: str, hints: Hints, choices: Sequence[int]) -> Meaning:
    def start(use: Use) -> _Reading:
        return _Reading(sentence, Scope(text, use, hints.recent, choices, conditional=bool(sentence.adjuncts)))

    keys = {word.key for word in all_words}
    if isinstance(sentence.main, Clause) or hints.use is Use.QUESTION:
        return _question(start(Use.QUESTION), start(Use.QUESTION))
    if hints.use is Use.CONDITION:
        return start(Use.CONDITION).condition()
    if hints.use is not Use.FACT and (hints.use is Use.CONCLUSION or is_advice(sentence, keys)):
        return start(Use.CONCLUSION).advice()
    facts = start(Use.FACT).facts(bool(keys & {"now", "no longer", "anymore"}))
    ended = facts.literals[0]
    if "no longer" in keys and ("when", ended.predicate) in hints.awaited:  # "I am no longer free on Thursday."
        return replace(facts, literals=(ended,))
    if hints.use is Use.FACT or not is_general(sentence, facts, hints):
        return facts
    return start(Use.CONCLUSION).advice()


class _Reading:
    def __init__(self, sentence: Sentence, scope: Scope) -> None:
        self.sentence, self.scope, self.clauses = sentence, scope, Clauses(scope)

    def extras(self) -> dict[str, Any]:
        topics = [
            each for each in self.scope.mentions if type(each.term) is not Variable and not variables([each.term])
        ]
        return {"usage": self.scope.usage, "implied": tuple(self.scope.implied), "topics": tuple(topics)}

    def facts(self, replaces: bool) -> Facts:
        found = self.clauses.formula(self.sentence.main, Frame(Use.FACT, main=True))
        settings = [self.adjunct(each, Use.FACT) for each in self.sentence.adjuncts]
        return Facts(self.certain(all_of([found, *settings])), replaces, self.scope.text + ".", **self.extras())

    def condition(self) -> Advice:
        """A bare condition, as the body of rules with an empty head."""
        found = self.clauses.formula(self.sentence.main, Frame(Use.CONDITION))
        return Advice(tuple(self.rules([Literal("")], found, [])), **self.extras())

    def certain(self, formula: Formula) -> Conjunction:
        if len(formula) > 1:
            link = next((link for link in _links(self.sentence) if link.key == "or"), None)
            if self.scope.use is Use.CONCLUSION:
                raise Unclear(
                    "This does not say which of the two to conclude.", "Give each its own rule and condition.", link
                )
            raise Unclear("A fact has to say which of the two it is.", "State the one that you know.", link)
        if (
            variables(term for literal in formula[0] for term in literal.arguments)
            and self.scope.use is not Use.CONCLUSION
        ):
            raise Unclear("A fact cannot have a variable.", "Name the thing.")
        return formula[0]

    def adjunct(self, adjunct: Adjunct, use: Use, truth: bool = True) -> Formula:
        frame = Frame(use, truth)
        if adjunct.connective == "setting":
            return self.clauses.occasion(adjunct.content, frame)
        if adjunct.connective != "except":
            return self.clauses.formula(adjunct.content, frame)
        head = adjunct.content.complement
        if head.kind == "during":
            return self.clauses.occasion(head, frame)
        thing = self.scope.main_thing()
        subject = AMBIENT if head.kind == "time" else thing.term if thing else ME
        if head.kind == "object":
            if type(subject) is not Variable:
                raise Unclear(
                    "I cannot tell what this is an exception among.", 'Use "unless" and a full clause.', adjunct.word
                )
            nouns = head.content._replace(links=tuple(link._replace(key="or") for link in head.content.links))
            rest = adjunct.content.parts[1:]
            *qualities, last = nouns.items[0].words
            if last.key in ("those", "ones", "anyone", "anything"):
                states = [_as_state(word) for word in qualities] + [Verb(None, "", rest)] * bool(rest)
                described = [*nouns.items[0].restrictions, *map(Restriction, states)]
                return all_of(self.clauses.describe(subject, each) for each in described)
            return self.clauses.predicate(subject, Verb(None, "", (head._replace(content=nouns), *rest)), frame)
        return self.clauses.predicate(subject, adjunct.content, frame)

    def advice(self) -> Advice:
        adjuncts = self.sentence.adjuncts
        only = next((noun for clause in main_clauses(self.sentence) if (noun := _only_subject(clause))), None)
        # A leading "if it is late" looks ahead to the main clause.
        looks_ahead = any(each.leading and _opens_with_pronoun(each) for each in adjuncts[:1])
        early = [each for each in adjuncts if each.leading and not looks_ahead]
        found = {id(each): self.adjuncts(each) for each in early}
        heads = self.certain(self.clauses.formula(self.sentence.main, Frame(Use.CONCLUSION, main=True)))
        found |= {id(each): self.adjuncts(each) for each in adjuncts if id(each) not in found}

        sufficient = [found[id(each)][0] for each in adjuncts if each.connective in (*_CONDITIONS, "setting")]
        alternatives = [
            each for each in adjuncts[1:] if each.connective in _CONDITIONS and self.after(each) in ("or", "and")
        ]
        if any(self.after(each) == "or" or each.connective == adjuncts[0].connective != "if" for each in alternatives):
            sufficient = [any_of(sufficient)]  # "if …, or if …"; "when … and when …"
        exceptions = any_of(found[id(each)][0] for each in adjuncts if each.connective in ("unless", "except", "until"))
        necessary = [each for each in adjuncts if each.connective in ("only if", "iff")]
        settings = all_of(self.scope.settings)
        if only:
            return self.only(heads, only)
        rules = []
        if sufficient or not necessary:
            body = all_of([*sufficient, *(found[id(each)][0] for each in necessary), settings])
            rules += self.rules(heads, body, exceptions)
        if necessary:
            failed = any_of(found[id(each)][1] for each in necessary)
            rules += self.rules([_denied(head) for head in heads], all_of([failed, settings]), exceptions)
        if not rules:
            raise Unclear("These conditions can never hold together.", 'Perhaps one "and" should be "or".')
        for head in heads:
            if opposite(head) in heads:
                raise Unclear("This sentence contradicts itself.", "Say one thing, or give each its own condition.")
        return Advice(tuple(dict.fromkeys(rules)), **self.extras())

    def only(self, heads: Conjunction, noun: Noun) -> Advice:
        """ "Only members may enter": whoever is known not to be one may not."""
        variable = next(each.term for each in self.scope.mentions if type(each.term) is Variable)
        assert type(variable) is Variable
        required = self.scope.restrictions[variable]
        if self.sentence.adjuncts or any(len(variables(each.arguments)) > 1 for branch in required for each in branch):
            raise Unclear('I cannot tell how far "only" reaches here.', 'Say it with "only if".', noun.determiner)
        self.scope.restrictions[variable] = all_of([(opposite(each),) for each in branch] for branch in required)
        return Advice(
            tuple(self.rules([_denied(head) for head in heads], all_of(self.scope.settings), [])), **self.extras()
        )

    def after(self, adjunct: Adjunct) -> str:
        return self.scope.text[: adjunct.word.start].lower().rstrip(", ").rpartition(" ")[2]

    def adjuncts(self, adjunct: Adjunct) -> tuple[Formula, Formula]:
        """The adjunct's formula and, for "only if", its negation."""
        if adjunct.connective == "even if":
            return TRUE, TRUE  # Reading 5.
        if adjunct.connective == "until" and not any(map(_is_denial, main_clauses(self.sentence))):
            raise Unclear(
                'I have no memory of when something began, so "until" is unclear.',
                'Say "while" or "unless".',
                adjunct.word,
            )
        mentions = len(self.scope.mentions)
        denied = self.adjunct(adjunct, Use.CONDITION, False) if adjunct.connective in ("only if", "iff") else TRUE
        del self.scope.mentions[mentions:]
        return self.adjunct(adjunct, Use.CONDITION), denied

    def rules(self, heads: Iterable[Literal], condition: Formula, exceptions: Formula) -> list[Rule]:
        scope = self.scope
        constants: dict[Term, Term] = {variable: scope.examples[variable][0] for variable in scope.optional}
        scope.implied.update(dict.fromkeys(kind for _, kind in scope.examples.values()))
        found = []
        for head in (substituted(each, constants) for each in heads):
            for branch in condition:
                for body in self.ranged(branch, [head], set()):
                    if len(body) > 1 and is_impossible(body):
                        continue
                    bound = set(variables(term for each in (*body, head) for term in each.arguments))
                    unless = [each for exception in exceptions for each in self.ranged(exception, [], bound)]
                    guards = tuple(filter(None, map(literal_as_guard, body)))
                    literals = tuple(each for each in body if not literal_as_guard(each))
                    found.append(_safe(Rule("", literals, head, None, tuple(unless), guards)))
        return found

    def ranged(self, literals: Conjunction, others: list[Literal], done: set[Variable]) -> Formula:
        """The literals, after what each of their variables ranges over."""
        terms = (term for each in (*others, *literals) for term in each.arguments)
        new = [v for v in dict.fromkeys(variables(terms)) if v not in done and v in self.scope.restrictions]
        if not new:
            return [literals]
        wider = all_of([*(self.scope.restrictions[variable] for variable in new), just(*literals)])
        return [each for branch in wider for each in self.ranged(branch, [], done | set(new))]


def is_impossible(body: Conjunction) -> bool:
    try:
        Context(body)
    except Contradiction:
        return True
    return any(mode_of(each) == MAY and opposite(each) in body for each in body)


def _as_state(modifier: Word) -> Verb:
    """The "sick" of "the sick ones", as in "is sick"."""
    found = entry(modifier.key)
    if found.verb != modifier.key and found.forms & {"participle", "ing"}:
        return Verb(modifier, "ING" if "ing" in found.forms else "PASSIVE", ())
    return Verb(None, "", (Part("word", modifier, "ADJECTIVE"),))


def _safe(rule: Rule) -> Rule:
    """Drop "is anything" where a real condition binds the variable."""
    if rule.is_ground:
        return rule
    real = tuple(each for each in rule.body if each.predicate != ANYTHING)
    bound = set(variables(term for each in real for term in each.arguments))
    needed = [variable for variable in dict.fromkeys(variables(rule.head.arguments)) if variable not in bound]
    if rule.guards or not rule.head.predicate.startswith(("_", "#")):
        if variable := unbound_variable(rule):
            raise Unclear(f"No condition gives {variable.name} a value.", "Add a condition that names it.")
        return rule
    return rule._replace(body=(*(Literal(ANYTHING, (variable,)) for variable in needed), *real))


def _denied(head: Literal) -> Literal:
    if not head.positive and mode_of(head) == SHOULD:
        raise Unclear('"Not … only if" can be read in two ways.', 'Say it with "if" or "unless".')
    return opposite(head)


def _only_subject(clause: Any) -> Noun | None:
    noun = clause.subject.items[0] if isinstance(clause, Clause) and clause.subject else None
    return noun if noun and noun.determiner and noun.determiner.key == "only" else None


def _is_denial(clause: Any) -> bool:
    return isinstance(clause, Clause) and bool(denial(clause.predicates))


def _opens_with_pronoun(adjunct: Adjunct) -> bool:
    clause = adjunct.content.items[0] if isinstance(adjunct.content, Joined) else None
    noun = clause.subject.items[0] if isinstance(clause, Clause) and clause.subject else None
    word = noun and (noun.determiner or noun.words[0])
    return bool(word and word.key in ("it", "they", "he", "she", "its", "their", "his", "her"))


def _links(node: Any) -> Iterable[Word]:
    if isinstance(node, Joined):
        yield from node.links
    if isinstance(node, tuple) and not isinstance(node, Word):
        for child in node:
            yield from _links(child)


def _question(for_yes: _Reading, for_no: _Reading) -> Question:
    sentence = for_yes.sentence
    clause = main_clauses(sentence)[0]
    negative = _is_denial(clause)
    if negative:
        node = opening(clause.predicates)
        for_yes.sentence = for_no.sentence = sentence = sentence._replace(
            main=clause._replace(predicates=node._replace(negation=None))
        )
    formulas = []
    for reading, truth in ((for_yes, True), (for_no, False)):
        supposed = [reading.adjunct(each, Use.FACT) for each in sentence.adjuncts if each.leading]
        found = reading.clauses.formula(sentence.main, Frame(Use.QUESTION, truth, main=True))
        supposed += [reading.adjunct(each, Use.FACT) for each in sentence.adjuncts if not each.leading]
        if unless := next(
            (each for each in sentence.adjuncts if each.connective in ("unless", "except", "only if", "iff", "until")),
            None,
        ):
            raise Unclear(f'I cannot answer a question with "{unless.word.text}".', 'Ask it with "if".', unless.word)
        formulas.append((tuple(each for branch in found for each in reading.ranged(branch, [], set())), supposed))
    (yes, supposed), (no, _) = formulas
    facts = for_yes.certain(all_of([*supposed, *for_yes.scope.settings]))
    inline = for_yes.certain(all_of(for_yes.scope.settings))
    return Question(yes, no, facts, for_yes.scope.asked, negative, for_yes.scope.agentless, inline, **for_yes.extras())
