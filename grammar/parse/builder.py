"""How the rules of english.lark build the syntax tree, and what a tree costs beyond its words and rules."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeVar

from ..lexicon.amounts import Amount, is_duration
from ..lexicon.entries import entry, is_among, is_person, words
from ..lexicon.tokens import Word
from .syntax import (
    Adjunct,
    Auxiliary,
    Branch,
    Calculation,
    Clause,
    Group,
    Joined,
    Mood,
    Noun,
    Part,
    PartKind,
    Predicates,
    Restriction,
    Sentence,
    Verb,
    auxiliaries,
    count_in,
    first,
    last_verb,
    main_verb,
    objects,
    opening,
    places,
)

Wanted = TypeVar("Wanted")
Children = Sequence[Any]

COSTS = {
    "a verb that disagrees with its subject": 1.5,
    "a relative clause that disagrees with its noun": 2.5,
    "a plural after a or an": 6,
    "a lone participle after a singular noun": 6,
    "a participle that describes a definite object": 2.2,
    "a number that describes a noun": 6,
    "a phrase that describes no noun": 6,
    "a described pronoun": 6,
    "a counted noun after of": 3,
    "two conditions with nothing between them": 1.5,
    "a list that does not end in and or or": 2.5,
    "a word without a subject beside a full clause": 1,
    "two objects for a verb that takes one": 3.5,
    "a preposition that the verb takes": -1.2,
    "an offset that is no duration": 1.5,
    "a share that is no fraction": 3,
    "a duration apart from its after or before": 1.5,
    "two nouns after is": 5,
    "a personal pronoun after is": 3,
    "a command joined to a statement": 1.2,
    "a participle straight after a relative clause": 1,
    "a product that reaches over a comma": 3,
    "one of a bare noun": 2,
    "a clause after a verb that takes none": 9,
    "a bare conclusion after or": 2,
    "an object after a phrase": 2.5,
    "a bare plural that opens with a verb": 1,
    "a definite noun listed with a quality": 4,
    "a noun taken for a quality after a noun": 2.5,
    "a duty as a condition": 2.5,
    "a conclusion in the past": 2,
    "a short is in reported speech": 2,
    "a command to be in a state": 2,
    "a list of things and sums": 2.5,
    "an only apart from the subject after it": 1,
    "one bare amount for several subjects": 4,
    "a command that ends a list of values": 3,
    "a command that could go on with a relative clause": 0.6,
    "one thing listed after described ones": 1.5,
    "a who after a thing": 1.5,
    "a verb that could end the noun before it": 2,
    "a gauge of what is no quantity": 4,
    "a quantity and its amount, taken for a verb or a state": 5,
}
GREATEST_DISCOUNT = 2.5
DISCOUNTED = frozenset({"RELATIVE", "OBJECT_RELATIVE", "WHOSE", "OF_THESE"})
"""The roles without which no tree gets a discount."""
_ADVERBS = ("NOT", "NEVER", "PREVERB", "MARKER", "ONLY")


def _all(children: Children, wanted: type[Wanted]) -> tuple[Wanted, ...]:
    return tuple([each for each in children if type(each) is wanted])


def _one(children: Children, wanted: type[Wanted]) -> Wanted | None:
    return next((each for each in children if type(each) is wanted), None)


def _word(children: Children, *roles: str) -> Word | None:
    return next((each for each in children if type(each) is Word and each.role in roles), None)


def _own(children: Children) -> frozenset[int]:
    return places(_all(children, Word))


def _nodes(children: Children) -> list[Any]:
    return [each for each in children if type(each) is not Word]


def _adverbs(children: Children) -> tuple[Word, ...]:
    return tuple(each for each in _all(children, Word) if each.role in _ADVERBS)


def _listed(node: Any) -> Joined[Any]:
    return node if type(node) is Joined else Joined((node,))


def is_singular(predicates: Predicates) -> bool | None:
    """None if the verb does not show its number."""
    word = opening(predicates).word
    if word and (word.key in ("is", "has", "does", "was") or word.role == "FINITE.S"):
        return True
    return False if word and (word.key in ("are", "have", "do") or word.role == "FINITE.BASE") else None


def is_measure(noun: Noun) -> bool:
    """Whether it says how much or when, as "3 times" and "every year" do."""
    is_period = is_duration(entry(noun.head.key).singular) or noun.head.key in ("time", "night", "today", "tonight")
    return bool(noun.number or noun.calculation) or is_period


def _is_plural(noun: Noun) -> bool | None:
    if noun.role == "PRONOUN" and noun.head.key in ("it", "he", "she"):
        return False
    if noun.role == "NAME" and noun.head.key in words("names"):
        return False
    if noun.number or noun.how_many or noun.role not in ("NOUN", "NOUNS") or noun.head.key in words("groups"):
        return None
    return noun.role == "NOUNS"


def _is_quantity(noun: Noun) -> bool:
    return is_among(entry(noun.head.key).singular, "quantities")


def _is_range(part: Part) -> bool:
    amount = part.word.value if part.word and part.kind is PartKind.AMOUNT else None
    return isinstance(amount, Amount) and amount.range.point is None


def _has_bare_subject(branch: Branch) -> bool:
    subjects = [each.subject.items[0] for each in _all(_listed(branch.main).items[:1], Clause) if each.subject]
    return any(not each.determiner and each.role != "PRONOUN" for each in subjects)


def _is_lone_command(branch: Branch) -> bool:
    clauses = _all(_listed(branch.main).items, Clause)
    return any(each.mood is Mood.COMMAND and not main_verb(each.predicates).parts for each in clauses)


def _ends_in_a_relative(clause: Clause) -> bool:
    nouns = [found for part in last_verb(clause.predicates).parts[-1:] if (found := first(part).nouns)]
    return any(not each.is_reduced for found in nouns for each in found.items[-1].restrictions[-1:])


def _is_how_long(phrase: Part) -> bool:
    amount = (word := phrase.inner and first(phrase.inner).word) and word.value
    return phrase.key == "for" and isinstance(amount, Amount) and is_duration(amount.range.unit)


def _takes(verb: str, preposition: str) -> bool:
    frames = {"to": "a recipient", "in": "a place", "on": "a place", "into": "a place"}
    return any(verb in words(f"verbs with {each}") for each in (preposition, frames.get(preposition)))


def _wants(verb: Verb, preposition: str) -> bool:
    """Whether a phrase completes it, as in "that comes with a sauce" and "that is assigned to anyone"."""
    name = entry(verb.word.key).verb if verb.word and not verb.parts else ""
    return name in words("verbs that lean on a preposition") or _takes(name, preposition)


def _could_be_command(noun: Noun) -> bool:
    return noun.role == "NOUNS" and len(noun.words) > 1 and entry(noun.words[0].key).is_verb


class Builder:
    def __init__(self) -> None:
        self.cost = 0.0

    def __call__(self, rule: str, children: list[Any]) -> list[Any]:
        """A rule that has no method here passes on its children."""
        method = None if rule[0] == "_" else getattr(self, rule, None)
        return [method(children)] if method else children

    def _charge(self, reason: str, applies: object = True) -> None:
        if applies:
            self.cost += COSTS[reason]

    def sentence(self, children: Children) -> Sentence:
        opener, *later = _all(children, Branch)
        is_only = [each.word.role for each in _all(children, Adjunct)] == ["ONLY"]
        self._charge("an only apart from the subject after it", is_only and _has_bare_subject(opener))
        is_list = any(each.complement for each in later[:-1])
        self._charge("a command that ends a list of values", is_list and _is_lone_command(later[-1]))
        return Sentence((replace(opener, leads=_all(children, Adjunct)), *later))

    def branch(self, children: Children) -> Branch:
        core = next(each for each in children if type(each) not in (Word, Adjunct))
        before, after = children[: children.index(core)], children[children.index(core) + 1 :]
        tails = tuple(each if type(each) is Adjunct else self._closing_tail(each) for each in _nodes(after))
        conditions = [each for each in tails if each.word.key in ("if", "when")]
        self._charge("two conditions with nothing between them", len(conditions) > 1)
        verbs = [opening(each.predicates).word for each in _all(_listed(core).items, Clause)] if conditions else []
        self._charge("a conclusion in the past", any(w and w.role == "FINITE" and w.key.endswith("ed") for w in verbs))
        joint = _word(children, "LINK")
        is_bare = joint and not (joint.after_comma or _all(children, Adjunct) or _word(children, "OTHERWISE"))
        self._charge("a bare conclusion after or", is_bare and joint and joint.key == "or")
        return Branch(
            None if type(core) in (Verb, frozenset) else _listed(core),
            _all(before, Adjunct),
            tails,
            core if type(core) is Verb else None,
            _word(children, "LINK", "COMMA", "TURN", "BUT", "OR_AFTER_COMMA"),
            bool(_word(children, "OTHERWISE", "LAST_OTHERWISE")),
            _own(children) | (core if type(core) is frozenset else frozenset()),
        )

    def _closing_tail(self, closing: Calculation) -> Adjunct:
        self.cost += 0.6
        return Adjunct(closing.words[0], closing=closing)

    def denial(self, children: Children) -> frozenset[int]:
        return _own(children)

    def adjunct(self, children: Children) -> Adjunct:
        for condition in children[1].items:
            for link, unit in zip(condition.links, condition.items[1:], strict=True):
                modals = {"shall", "must", "will"} if link.key == "but" else {"shall", "must"}
                self._charge("a duty as a condition", type(unit) is Clause and modals & {*auxiliaries(unit.predicates)})
        return Adjunct(children[0], children[1], own=_own(children))

    def alternatives(self, children: Children) -> Joined[Any]:
        links = tuple(each for each in _all(children, Word) if each.role == "REPEATING")
        if len({each.key == "unless" for each in _all(children, Word) if each.role == "CONNECTIVE"}) > 1:
            self.cost += 9
        return Joined(_all(children, Joined), links, _own(children))

    def supposing(self, children: Children) -> Adjunct:
        condition = Joined((Clause(children[1], children[2]),))
        return Adjunct(children[0]._replace(key="if"), Joined((condition,)), own=_own(children))

    def setting(self, children: Children) -> Adjunct:
        word = first(children[0]).word
        assert word
        return Adjunct(word, setting=children[0], own=_own(children))

    def marker(self, children: Children) -> Adjunct:
        return Adjunct(children[0], own=_own(children))

    def exception(self, children: Children) -> Adjunct:
        return Adjunct(children[0], state=children[1], own=_own(children))

    def link(self, children: Children) -> Word:
        return children[0]

    def joined(self, children: Children) -> Joined[Any]:
        if len(children) == 1:
            return Joined((children[0],))
        items, links = tuple(children[::2]), tuple(children[1::2])
        self._charge("a list that does not end in and or or", links and links[-1].role == "COMMA")
        moods = {each.mood is Mood.TERSE for each in _all(items, Clause)}
        self._charge("a word without a subject beside a full clause", len(moods) > 1)
        states = [each.complement for each in _all(items, Verb)]
        if states and states[0].kind is not PartKind.OBJECT:
            named = (each.nouns.items[0].determiner for each in states if each.kind is PartKind.OBJECT and each.nouns)
            self._charge("a definite noun listed with a quality", any(w and w.key == "the" for w in named))
        nouns = _all(items, Noun)
        is_indefinite = any(each.determiner and each.determiner.key in ("a", "an") for each in nouns)
        self._charge("a list of things and sums", is_indefinite and any(each.calculation for each in nouns))
        is_mixed = {Mood.STATEMENT, Mood.COMMAND} <= {each.mood for each in _all(items, Clause)}
        self._charge("a command joined to a statement", is_mixed and not any(each.after_comma for each in links))
        for earlier, link, later in zip(items, links, items[1:], strict=False):
            is_command = type(earlier) is type(later) is Clause and later.mood is Mood.COMMAND and not link.after_comma
            self._charge(
                "a command that could go on with a relative clause", is_command and _ends_in_a_relative(earlier)
            )
        is_described = nouns and nouns[0].role == "NOUNS" and nouns[0].restrictions
        self._charge("one thing listed after described ones", is_described and nouns[-1].role == "NOUN")
        return Joined(items, links, places(links))

    def group(self, children: Children) -> Group:
        return Group(_all(children, Joined)[0], _word(children, "NOT", "NOT_SO"), _own(children))

    def denied(self, children: Children) -> Group:
        return Group(Joined((children[1],)), children[0], _own(children))

    def tally(self, children: Children) -> Group:
        listed = _one(children, Joined) or Joined(_all(children, Group))
        if listed.links and listed.links[-1].role == "COMMA":
            self.cost -= COSTS["a list that does not end in and or or"]
        return Group(listed, children[0], _own(children))

    def ensuring(self, children: Children) -> Group | Clause:
        part: Any = children[-1]
        if isinstance(part, Part) and part.verb:
            verb = replace(part.verb, own=part.verb.own | part.own | _own(children))
            return Clause(None, replace(verb, adverbs=(*filter(None, [part.word]), *verb.adverbs)), Mood.COMMAND)
        return Group(children[-1], _word(children, "ENSURE"), _own(children))

    def command(self, children: Children) -> Clause:
        verb = main_verb(children[-1]).word
        self._charge("a command to be in a state", verb and verb.key in words("verbs that are no commands"))
        do = _word(children, "IMPERATIVE_DO") or Word("", "do", 0)
        return Clause(None, Auxiliary(do, children[-1], _adverbs(children), _own(children)), Mood.COMMAND)

    def emphatic(self, children: Children) -> Clause:
        return Clause(children[2], Auxiliary(children[1], children[3], (children[0],), _own(children)))

    def ban(self, children: Children) -> Clause:
        banned = Part(PartKind.OBJECT, nouns=Joined((children[1],)))
        return Clause(None, Verb(None, (banned, *children[2:]), own=_own(children)), Mood.BAN)

    def terse(self, children: Children) -> Clause:
        node = children[-1] if type(children[-1]) is not Part else Verb(None, (children[-1],))
        return Clause(None, self.modified([*children[:-1], node]), Mood.TERSE)

    def terse_noun(self, children: Children) -> Part:
        self._charge("a bare plural that opens with a verb", _could_be_command(children[-1]))
        noun = replace(children[-1], determiner=_word(children, "NO"), own=children[-1].own | _own(children))
        return Part(PartKind.OBJECT, nouns=Joined((noun,)))

    def clause(self, children: Children) -> Clause:
        subjects, predicates = children
        predicates = Verb(None, (predicates,)) if type(predicates) is Part else predicates
        plural = subjects.links[-1].key == "and" or None if subjects.links else _is_plural(subjects.items[0])
        is_universal = subjects.items[0].determiner and subjects.items[0].determiner.key in ("every", "each")
        word, noun = opening(predicates).word, subjects.items[0]
        is_past = word and word.role == "FINITE" and word.key.endswith("ed") and not noun.words[0].place
        self._charge("a bare plural that opens with a verb", is_past and _could_be_command(noun))
        is_noun = (
            word and word.role.startswith("FINITE") and entry(word.key).verb == word.key and entry(word.key).is_noun
        )
        self._charge(
            "a verb that could end the noun before it", is_noun and noun.restrictions and _could_be_command(noun)
        )
        self._charge("one bare amount for several subjects", subjects.links and type(children[1]) is Part)
        verbs = predicates.items if type(predicates) is Joined else (predicates,)
        if plural is not None and plural in map(is_singular, verbs) and not (subjects.links and is_universal):
            self._charge("a verb that disagrees with its subject")
            self.cost += 2.5 * bool(subjects.links)
        return Clause(subjects, predicates)

    def inverted(self, children: Children) -> Clause:
        subjects, rest = _nodes(children)
        return Clause(subjects, Auxiliary(children[0], rest, _adverbs(children), _own(children)), Mood.QUESTION)

    def fronted(self, children: Children) -> Clause:
        return replace(children[1], fronted=children[0])

    def modified(self, children: Children) -> Any:
        *adverbs, node = children
        return replace(node, adverbs=(*adverbs, *node.adverbs), own=node.own | places(adverbs)) if adverbs else node

    def verb(self, children: Children) -> Verb:
        word = [each for each in _all(children, Word) if each.role not in _ADVERBS][-1]
        parts, name = _nodes(children), entry(word.key).verb
        is_measured = parts and word.key in words("quantities that are seldom verbs") and _is_range(first(parts[0]))
        self._charge("a quantity and its amount, taken for a verb or a state", is_measured)
        for earlier, part in zip(parts, map(first, parts[1:]), strict=False):
            nouns = objects(earlier)
            if (
                nouns
                and part.kind is PartKind.PHRASE
                and any(not each.is_reduced for each in nouns.items[-1].restrictions)
            ):
                inner = last_verb(nouns.items[-1].restrictions[-1].predicates)
                is_taken = _takes(name, part.key) and not _wants(inner, part.key) and not _is_how_long(part)
                self._charge("a preposition that the verb takes", is_taken)
            is_offset = first(earlier).kind is PartKind.AMOUNT and part.key in ("after", "before")
            self._charge("a duration apart from its after or before", is_offset)
            is_late = first(earlier).kind is PartKind.PHRASE and part.kind is PartKind.OBJECT
            self._charge("an object after a phrase", is_late and part.nouns and not is_measure(part.nouns.items[0]))
            if first(earlier).kind is part.kind is PartKind.OBJECT:
                frames = ("verbs with a recipient", "verbs with two objects", "verbs with a beneficiary")
                takes = any(name in words(each) for each in frames) or count_in(part)
                takes = takes or (part.nouns and is_measure(part.nouns.items[0]))
                self._charge("two objects for a verb that takes one", not takes)
        if any(first(each).kind is PartKind.CONTENT and first(each).key == "that" for each in parts):
            self._charge("a clause after a verb that takes none", name not in words("verbs with a clause"))
        return Verb(word, tuple(parts), _adverbs(children), _own(children))

    def verbless(self, children: Children) -> Verb:
        nouns = [
            found.items[0] for each in map(first, children) if each.kind is PartKind.OBJECT and (found := each.nouns)
        ]
        for each in filter(None, map(objects, children[:1])):
            determiners = [noun.determiner and noun.determiner.key for noun in each.items]
            self._charge("a definite noun listed with a quality", not determiners[0] and "the" in determiners)
        for one, other in pairwise(map(first, children)):
            is_bare = one.kind is PartKind.OBJECT and one.nouns and not one.nouns.items[-1].determiner
            is_measured = is_bare and one.nouns and _is_quantity(one.nouns.items[-1]) and _is_range(other)
            self._charge("a quantity and its amount, taken for a verb or a state", is_measured)
            is_noun = one.kind is PartKind.OBJECT and other.role == "ADJECTIVE" and entry(other.key).is_noun
            self._charge("a noun taken for a quality after a noun", is_noun and not count_in(one))
        self._charge("two nouns after is", [each for each in nouns[1:] if not (each.number or each.calculation)])
        self._charge("a personal pronoun after is", nouns and nouns[0].head.key in ("it", "they", "he", "she", "we"))
        return Verb(None, tuple(children))

    def limited(self, children: Children) -> Verb:
        return Verb(None, (Part(PartKind.CLOSING, closing=children[0]),))

    def auxiliary(self, children: Children) -> Auxiliary:
        return Auxiliary(children[0], children[-1], _adverbs(children), _own(children))

    def object(self, children: Children) -> Part:
        return Part(PartKind.OBJECT, nouns=self._after_verb(_listed(children[0])))

    def _after_verb(self, nouns: Joined[Noun]) -> Joined[Noun]:
        noun = nouns.items[-1]
        if noun.restrictions and noun.restrictions[-1].is_reduced:  # "Keep the gate closed."
            definite = noun.determiner.key in ("the", "my") if noun.determiner else noun.role == "NOUN"
            self._charge("a participle that describes a definite object", definite)
        return nouns

    def phrase(self, children: Children) -> Part:
        preposition, content = children
        if type(content) is Noun or (type(content) is Joined and type(content.items[0]) is Noun):
            return Part(PartKind.PHRASE, preposition, self._after_verb(_listed(content)), own=_own(children))
        return Part(PartKind.PHRASE, preposition, inner=content, own=_own(children))

    def figure(self, children: Children) -> Part:
        return Part(PartKind.AMOUNT, children[0], own=_own(children))

    def time(self, children: Children) -> Part:
        return Part(PartKind.TIME, children[0], own=_own(children))

    def quality(self, children: Children) -> Part:
        return Part(PartKind.WORD, children[0], own=_own(children))

    def graded(self, children: Children) -> Part:
        degree, adjective = children
        word = adjective._replace(text=f"{degree.text} {adjective.text}", key=f"{degree.key} {adjective.key}")
        return Part(PartKind.WORD, word._replace(start=degree.start), own=_own(children))

    def comparison(self, children: Children) -> Part:
        return Part(PartKind.COMPARISON, children[0], _listed(children[1]), own=_own(children))

    def between(self, children: Children) -> Part:
        ends = (each if type(each) is Noun else self.operations([each]) for each in children[1::2])
        self.cost += 3 if all(type(each) is Word for each in children) else 0
        return Part(PartKind.BETWEEN, children[0], Joined(tuple(ends), (children[2],)), own=places(children[::2]))

    def during(self, children: Children) -> Part:
        return Part(PartKind.DURING, children[0], children[1], own=_own(children))

    def infinitive(self, children: Children) -> Part:
        verb = self.modified([*filter(None, [_word(children, "PREVERB")]), children[-1]])
        return Part(PartKind.INFINITIVE, _word(children, "TO"), verb=self._denied(verb, children), own=_own(children))

    def _denied(self, verb: Any, children: Children) -> Any:
        return self.modified([*filter(None, [_word(children, "NOT")]), verb])

    def gerund(self, children: Children) -> Part:
        return Part(PartKind.GERUND, children[0], verb=self.verb(children))

    def content(self, children: Children) -> Part:
        said = list(_words_in(children))
        self._charge("a short is in reported speech", any(each.key == "'s" and each.role == "BE" for each in said))
        return Part(PartKind.CONTENT, min(said, key=lambda word: word.place), own=places(said))

    def choice(self, children: Children) -> Part:
        values = [each if type(each) is Part else self.object([each]) for each in children[1::2]]
        links = tuple(each._replace(key="or") for each in children[2::2])
        return Part(
            PartKind.CHOICE, children[0], inner=Joined(tuple(values), links, places(links)), own=places(children[:1])
        )

    def focused(self, children: Children) -> Part | Joined[Part]:
        only, part = children
        if type(part) is Joined:
            return replace(
                part, items=tuple(replace(each, only=True, own=each.own | places([only])) for each in part.items)
            )
        return replace(part, only=True, own=part.own | places([only]))

    def detached(self, children: Children) -> Part:
        return Part(PartKind.RELATIVE, restriction=children[0])

    def noun(self, children: Children) -> Noun:
        core, restrictions = children[0], _all(children, Restriction)
        definite = core.determiner and core.determiner.key == "the"
        for each in restrictions:
            self._charge("a gauge of what is no quantity", each.is_gauge and not _is_quantity(core))
            if each.is_reduced and type(verb := each.predicates) is Verb:
                is_lone = not verb.parts or (definite and verb.complement.kind is PartKind.WORD and not verb.parts[1:])
                self._charge(
                    "a lone participle after a singular noun", is_lone and (core.role == "NOUN" or restrictions[1:])
                )
            elif each.subject is None and (plural := _is_plural(core)) is not None:
                self._charge("a relative clause that disagrees with its noun", plural == is_singular(each.predicates))
        for earlier, later in pairwise(restrictions):
            self._charge("a participle straight after a relative clause", later.is_reduced and not earlier.is_reduced)
        is_personal = core.role == "PRONOUN" and not core.head.key.startswith(
            ("every", "any", "some", "no", "all", "those")
        )
        self._charge("a described pronoun", restrictions and is_personal)
        is_thing = core.role == "NOUN" and not is_person(core.head.key) and core.head.key not in words("groups")
        self._charge("a who after a thing", is_thing and any(each.is_about_people for each in restrictions))
        if len(children) == 1:
            return core
        return replace(
            core, restrictions=restrictions, exception=_one(children, Adjunct), own=core.own | _own(children)
        )

    def of(self, children: Children) -> Noun:
        outer, word, inner = children
        self._charge("a counted noun after of", inner.number and not inner.determiner)
        self._charge("a described pronoun", outer.role == "PRONOUN")
        return replace(outer, of=inner, own=outer.own | places([word]))

    def pronoun(self, children: Children) -> Noun:
        return Noun((children[0],), "PRONOUN", _own(children), other=len(children) > 1)

    def named(self, children: Children) -> Noun:
        noun, every = children[-1], _word(children, "ALL")
        determiner, number = _word(children, "DETERMINER", "ASKING_DETERMINER"), _word(children, "COUNT")
        if determiner and determiner.key in ("a", "an") and not number:
            self._charge("a plural after a or an", noun.role == "NOUNS" and noun.head.key.endswith("s"))
        return replace(
            noun,
            determiner=determiner or every,
            number=number,
            other=bool(_word(children, "OTHER") or (determiner and determiner.key == "another")),
            how_many=every if determiner else None,
            own=noun.own | _own(children),
        )

    def portion(self, children: Children) -> Noun:
        noun = children[-1]
        if noun.number:  # "2 of the last 5 years"
            noun = replace(noun, words=(noun.determiner, *noun.words, noun.number), number=None)
        return replace(self.named([*children[:-1], noun]), portion=True)

    def partitive(self, children: Children) -> Noun:
        is_bare = not (children[-1].determiner or children[-1].owner or children[-1].role == "PRONOUN")
        self._charge("one of a bare noun", children[0].role == "ONE_OF" and is_bare)
        return replace(children[-1], how_many=children[0], own=children[-1].own | _own(children))

    def stretch(self, children: Children) -> Noun:
        return Noun((children[1],), "NOUN", _own(children), children[0], children[2])

    def possessed(self, children: Children) -> Noun:
        return replace(children[2], owner=children[0], own=children[2].own | _own(children))

    def nominal(self, children: Children) -> Noun:
        said = tuple(each for each in children if each.role in ("MODIFIER", "NOUN", "NOUNS", "NAME"))
        links = tuple(each for each in children if each.role in ("LINK", "COMMA"))
        if links and not all(
            entry(each.key).is_adjective or "participle" in entry(each.key).forms for each in said[:2]
        ):
            self.cost += 2
        label, abbreviation = _word(children, "LABEL"), _word(children, "ABBREVIATION")
        return Noun(said, said[-1].role, _own(children), label=label, abbreviation=abbreviation, modifier_links=links)

    def relative(self, children: Children) -> Restriction:
        links = tuple(each for each in _all(children, Word) if each.role == "RELATIVE_OR")
        predicates = Joined(tuple(_nodes(children)), links) if links else children[1]
        return Restriction(predicates, own=_own(children), is_about_people=children[0].key == "who")

    def either(self, children: Children) -> Restriction:
        return replace(children[0], alternative=children[2], own=children[0].own | _own(children))

    def object_relative(self, children: Children) -> Restriction:
        return Restriction(children[-1], children[-2], own=_own(children))

    def whose(self, children: Children) -> Restriction:
        return Restriction(children[2], children[1], owned=True, own=_own(children))

    def reduced(self, children: Children) -> Restriction:
        state = children[0] if type(children[0]) is Verb else Verb(None, tuple(children))
        head, count = state.complement, count_in(state.complement)
        self._charge("a number that describes a noun", head.kind is PartKind.AMOUNT and head.key.isdecimal())
        self._charge("a number that describes a noun", count and count.range.point is not None)
        self._charge("a phrase that describes no noun", head.key in ("as", "since"))
        return Restriction(state, is_reduced=True)

    def gauge(self, children: Children) -> Restriction:
        return Restriction(Verb(None, tuple(children)), is_reduced=True, is_gauge=True)

    def bracketed(self, children: Children) -> Restriction:
        inner = children[1] if type(children[1]) is Restriction else Restriction(children[1])
        return replace(inner, own=inner.own | _own(children))

    def operations(self, children: Children) -> Noun:
        closings = tuple(each for each in _all(children, Calculation) if each.form == "closing")
        chain = children[: len(children) - len(closings)]
        self._charge("a product that reaches over a comma", (word := _word(chain, "PRODUCT")) and word.after_comma)
        calculation = Calculation("operations", tuple(chain[::2]), tuple(chain[1::2]), closings, _own(children))
        return Noun((min(_words_in(children), key=lambda word: word.place),), "CALCULATION", calculation=calculation)

    def in_brackets(self, children: Children) -> Calculation:
        return Calculation("operations", (children[1],), own=_own(children))

    def share(self, children: Children) -> Calculation:
        amount = children[0].value
        is_fraction = not amount.range.unit and 0 < amount.range.thresholds[0] < 1
        fits = children[0].role == "SHARE" or is_fraction or children[0].key.startswith("within ")
        self._charge("a share that is no fraction", not fits)
        return _calculation("share", children)

    def rate(self, children: Children) -> Calculation:
        return _calculation("rate", children)

    def offset(self, children: Children) -> Calculation:
        amount, word = children[0].value, _word(children, "OFFSET", "OFFSET_WHEN")
        assert word and isinstance(amount, Amount)
        is_temporal = word.role == "OFFSET_WHEN" or word.value is None
        self._charge("an offset that is no duration", is_temporal and not is_duration(amount.range.unit))
        self.cost += 2 if word.key == "from" else 0
        return _calculation("offset", children)

    def band(self, children: Children) -> Noun:
        whole = Noun((children[1],), "NOUN", _own(children), children[0], of=_one(children, Noun))
        return replace(whole, restrictions=(self.reduced(children[-1:]),))

    def function(self, children: Children) -> Calculation:
        return _calculation("function", children)

    def closing(self, children: Children) -> Calculation:
        if children[0].role == "AND":
            return replace(children[1], own=children[1].own | _own(children))
        return _calculation("closing", children)


def _calculation(form: str, children: Children) -> Calculation:
    values = ("AMOUNT", "COUNT", "SHARE", "RATE", "POINT", "LIMIT", "LIMIT_SHARE", "OFFSET_WHEN")
    operands = tuple(each for each in children if type(each) is not Word or each.role in values)
    return Calculation(
        form, operands, tuple(each for each in _all(children, Word) if each not in operands), own=_own(children)
    )


def _words_in(node: Any) -> Any:
    """Every word under a node."""
    if type(node) is Word:
        yield node
    elif isinstance(node, tuple | list):
        for child in node:
            yield from _words_in(child)
    elif hasattr(node, "__dataclass_fields__"):
        yield from _words_in(list(vars(node).values()))
