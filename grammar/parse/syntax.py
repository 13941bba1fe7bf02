"""The syntax tree of a sentence, and how the grammar's rules build it."""

from typing import Any, NamedTuple

from lark import Token, Transformer, v_args

from ..lexicon.amounts import Amount
from ..lexicon.tokens import Word
from ..meaning.branches import Implausible


class Joined(NamedTuple):
    """One or more items with the "and", "or" or comma between each two."""

    items: tuple[Any, ...]
    links: tuple[Word, ...] = ()


class Noun(NamedTuple):
    words: tuple[Word, ...]
    role: str
    """PRONOUN, NOUN, NOUNS or NAME."""
    determiner: Word | None = None
    number: Word | None = None
    """The "3" of "3 dogs"."""
    label: Word | None = None
    """The "12" of "room 12"."""
    owner: "Noun | None" = None
    of: "Noun | None" = None
    restrictions: tuple["Restriction", ...] = ()


class Restriction(NamedTuple):
    """A relative clause. With a `subject` the noun is its object, or with `owned` the subject's owner."""

    predicates: Any
    subject: Noun | None = None
    owned: bool = False


class Part(NamedTuple):
    """Something that follows a verb."""

    kind: str
    """object, phrase, amount, time, word, comparison, during or infinitive."""
    word: Word | None = None
    content: Any = None

    @property
    def key(self) -> str:
        return self.word.key if self.word else ""


class Verb(NamedTuple):
    word: Word | None
    """None after "is", in "is urgent" and "is in London"."""
    role: str
    parts: tuple[Part | Joined, ...]
    negation: Word | None = None

    @property
    def complement(self) -> Part:
        """The first part after a bare "is"; after any other verb, a part of no kind."""
        return Part("") if self.word else first(self.parts[0])


class Auxiliary(NamedTuple):
    word: Word
    role: str
    negation: Word | None
    rest: Any


class Clause(NamedTuple):
    subject: Joined | None
    """None in a command or a terse phrase."""
    predicates: Any
    terse: bool = False
    asked: bool = False
    fronted: Noun | None = None


class Group(NamedTuple):
    negation: Word | None
    condition: Joined


class Adjunct(NamedTuple):
    """A condition or an exception, before or after the main clause."""

    connective: str
    word: Word
    content: Any
    leading: bool = False


class Sentence(NamedTuple):
    main: Any
    adjuncts: tuple[Adjunct, ...]


def first(part: Part | Joined) -> Part:
    return part.items[0] if isinstance(part, Joined) else part


def objects(part: Part | Joined) -> Joined | None:
    """The nouns of an object or of a single prepositional phrase."""
    content = None if isinstance(part, Joined) and part.links else first(part).content
    return content if isinstance(content, Joined) and isinstance(content.items[0], Noun) else None


def count_in(part: Part) -> Amount | None:
    """The "over 500" of the object "over 500 words"."""
    number = part.content.items[0].number if part.kind == "object" else None
    return number.value if number and isinstance(number.value, Amount) else None


def _word(token: Token | None) -> Any:
    return None if token is None else token.value


def _after_verb(nouns: Joined) -> Joined:
    """A phrase after an object is a part of the verb; attachment.py decides whether it describes the object."""
    noun = nouns.items[-1]
    last = noun.restrictions[-1].predicates if isinstance(noun, Noun) and noun.restrictions else None
    if (
        isinstance(last, Verb)
        and last.word is None
        and not (isinstance(last.parts[0], Part) and last.parts[0].kind == "word")
    ):
        if not nouns.links or not nouns.items[0].restrictions:
            raise Implausible(noun.words[-1])
    elif isinstance(last, Verb) and (
        noun.determiner.key in ("the", "my") if noun.determiner else noun.role == "NOUN" and last.role == "ING"
    ):
        raise Implausible(noun.words[-1])  # "Keep the gate closed."
    return nouns


@v_args(inline=True)
class Builder(Transformer):
    def sentence(self, *parts: Any) -> Sentence:
        main = next(part for part in parts if not isinstance(part, Adjunct))
        return Sentence(main, tuple(part for part in parts if part is not main))

    def lead(self, connective: Token, condition: Joined, _: Token) -> Adjunct:
        return Adjunct(connective.value.key, connective.value, condition, True)

    def supposing(self, should: Token, subject: Joined, bases: Joined, _: Token) -> Adjunct:
        return Adjunct("if", should.value, Joined((Clause(subject, bases),)), True)

    def leading_time(self, when: Token, _: Token) -> Adjunct:
        return Adjunct("setting", when.value, Part("time", when.value), True)

    def leading_event(self, during: Token, nouns: Joined, _: Token) -> Adjunct:
        return Adjunct("setting", during.value, Part("during", during.value, nouns), True)

    def tail(self, connective: Token, condition: Joined) -> Adjunct:
        return Adjunct(connective.value.key, connective.value, condition)

    def exception(self, word: Token, state: Verb) -> Adjunct:
        return Adjunct("even if" if word.value.key == "even" else "except", word.value, state)

    def joined(self, *parts: Any) -> Joined:
        return Joined(parts[::2], tuple(link.value for link in parts[1::2]))

    def group(self, negation: Token | None, _open: Token, condition: Joined, _close: Token) -> Group:
        return Group(_word(negation), condition)

    def symbolic(self, token: Token) -> Word:
        return token.value

    def command(self, _do: Token | None, negation: Token, bases: Joined) -> Clause:
        return Clause(None, Auxiliary(negation.value._replace(key="do"), "AUXILIARY", negation.value, bases))

    def plain_command(self, _do: Token | None, _imperative: Token, base: Any) -> Clause:
        return Clause(None, base)

    def terse(self, negation: Token | None, _terse: Token, predicate: Verb | Auxiliary) -> Clause:
        return Clause(None, predicate._replace(negation=_word(negation) or predicate.negation), terse=True)

    def terse_state(self, part: Part | Verb) -> Verb:
        return part if isinstance(part, Verb) else Verb(None, "", (part,))

    def terse_noun(self, determiner: Token | None, nominal: Noun) -> Part:
        return Part("object", None, Joined((self.named(determiner, None, nominal),)))

    def terse_phrase(self, preposition: Token, noun: Noun) -> Part:
        return Part("phrase", preposition.value, Joined((noun,)))

    def lone_verb(self, verb: Token) -> Verb:
        return Verb(verb.value, verb.type, ())

    def clause(self, subject: Joined, predicates: Joined) -> Clause:
        return Clause(subject, predicates)

    def inverted(self, verb: Token, early: Token | None, subject: Joined, late: Token | None, rest: Joined) -> Clause:
        role = verb.type.removeprefix("ASKING_")
        return Clause(subject, Auxiliary(verb.value, role, _word(late if early is None else early), rest), asked=True)

    def fronted(self, _fronted: Token, noun: Noun, question: Clause) -> Clause:
        if (noun.determiner or noun.words[0]).key not in ("who", "whom", "what", "which"):
            raise Implausible(noun.words[0])
        return question._replace(fronted=noun)

    def verb(self, negation: Token | None, adverb: Token | None, verb: Token, *parts: Any) -> Verb:
        before = () if adverb is None else (Part("word", adverb.value, "ADVERB"),)
        return Verb(verb.value, verb.type, (*parts, *before), _word(negation))

    def verbless(self, negation: Token | None, *parts: Any) -> Verb:
        return Verb(None, "", parts, _word(negation))

    def negated_auxiliary(self, negation: Token, verb: Token, states: Joined) -> Auxiliary:
        return Auxiliary(verb.value, "BE", negation.value, states)

    def auxiliary(self, verb: Token, *rest: Any) -> Auxiliary:
        negation, rest = rest if len(rest) == 2 else rest[0]
        return Auxiliary(verb.value, verb.type, _word(negation), rest)

    def states_after_be(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    def nested(self, verb: Token, rest: Joined) -> Auxiliary:
        return Auxiliary(verb.value, "HAVE" if verb.type == "BASE_HAVE" else "BE", None, rest)

    def object(self, nouns: Joined) -> Part:
        return Part("object", None, _after_verb(nouns))

    def bare_word(self, token: Token) -> Part:
        return Part("word", token.value, token.type)

    def graded(self, degree: Token, adjective: Token) -> Part:
        first, second = degree.value, adjective.value
        return Part(
            "word", first._replace(text=f"{first.text} {second.text}", key=f"{first.key} {second.key}"), "ADJECTIVE"
        )

    def comparison(self, token: Token, nouns: Joined) -> Part:
        return Part("comparison", token.value, nouns)

    def during(self, token: Token, nouns: Joined) -> Part:
        return Part("during", token.value, nouns)

    def infinitive(self, token: Token, base: Any) -> Part:
        return Part("infinitive", token.value, base)

    def phrase(self, preposition: Token, content: Any) -> Part:
        return Part("phrase", preposition.value, _after_verb(content) if isinstance(content, Joined) else content)

    def amount(self, token: Token) -> Part:
        return Part("amount", token.value)

    def time(self, token: Token) -> Part:
        return Part("time", token.value)

    def noun(self, core: Noun, *restrictions: Restriction) -> Noun:
        reduced = [each.predicates for each in restrictions if isinstance(each.predicates, Verb)]
        definite = core.determiner and core.determiner.key == "the"
        lone = any(
            not each.parts or (definite and each.complement.kind == "word" and not each.parts[1:]) for each in reduced
        )
        if lone and (core.role == "NOUN" or len(restrictions) > 1):
            raise Implausible(core.words[-1])  # "The repair cost" is not a repair that is cost.
        return core._replace(restrictions=restrictions) if restrictions else core

    def of(self, outer: Noun, _of: Token, inner: Noun) -> Noun:
        if inner.number and not inner.determiner:
            raise Implausible(inner.number)  # In "orders of 100 copies" the phrase says which ones.
        return outer._replace(of=inner)

    def pronoun(self, token: Token) -> Noun:
        return Noun((token.value,), "PRONOUN")

    def named(self, determiner: Token | None, count: Token | None, nominal: Noun) -> Noun:
        return Noun(nominal.words, nominal.role, _word(determiner), _word(count), nominal.label)

    def portion(self, determiner: Token | None, count: Token, _of: Token, nominal: Noun) -> Noun:
        return self.named(determiner, count, nominal)

    def possessed(self, owner: Noun, _mark: Token, nominal: Noun) -> Noun:
        return nominal._replace(owner=owner)

    def nominal(self, *tokens: Token) -> Noun:
        label, tokens = (tokens[-1].value, tokens[:-1]) if tokens[-1].type == "LABEL" else (None, tokens)
        return Noun(tuple(token.value for token in tokens), tokens[-1].type, label=label)

    def relative(self, _pronoun: Token, predicates: Joined) -> Restriction:
        return Restriction(predicates)

    def object_relative(self, _pronoun: Token, subject: Noun, predicates: Joined) -> Restriction:
        return Restriction(predicates, subject)

    def whose(self, _whose: Token, nominal: Noun, predicates: Joined) -> Restriction:
        return Restriction(predicates, nominal, owned=True)

    def reduced(self, _reduced: Token, state: Verb) -> Restriction:
        opening = state.parts[0].items[0] if state.word is None and isinstance(state.parts[0], Joined) else None
        if opening and opening.kind == "amount" and opening.word.key.isdecimal():
            raise Implausible(opening.word)  # "Room 4" is not a room that is 4.
        if state.complement.key in ("as", "since") or state.complement.key.startswith("minus "):
            raise Implausible(
                state.complement.word
            )  # "Ring, as Ann is calling" and "the price minus 5" describe no noun.
        if (count := count_in(state.complement)) and count.range.point is not None:
            raise Implausible(state.complement.content.items[0].number)
        return Restriction(state)
