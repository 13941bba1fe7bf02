"""How the rules of english.lark build verbs and their parts."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from ..lexicon.amounts import dimension_of
from ..lexicon.entries import entry, is_person, words
from ..lexicon.tokens import Word
from .children import (
    ADVERBS,
    Children,
    adverbs_in,
    as_list,
    children_of,
    nodes_in,
    own_places,
    word_in,
    words_in,
)
from .costs import (
    has_its_gift_inside,
    is_cut_off,
    is_how_long,
    is_measure,
    is_quantity,
    is_range,
    may_do_without,
    takes,
    wants,
)
from .noun_builder import NounBuilder
from .spells import with_spells
from .syntax import (
    Auxiliary,
    Joined,
    Noun,
    Part,
    PartKind,
    Verb,
    count_in,
    first,
    last_verb,
    objects,
    places,
)


class VerbBuilder(NounBuilder):
    def modified(self, children: Children) -> Any:
        *adverbs, node = children
        return replace(node, adverbs=(*adverbs, *node.adverbs), own=node.own | places(adverbs)) if adverbs else node

    def verb(self, children: Children) -> Verb:
        word = [each for each in children_of(children, Word) if each.role not in ADVERBS][-1]
        parts, name = nodes_in(children), entry(word.key).verb
        for earlier, part, _ in zip(parts, map(first, parts[1:]), parts[2:], strict=False):
            is_participle = part.role == "ADJECTIVE" and "participle" in entry(part.key).forms
            is_result = name in words("verbs with a result") or not (
                first(earlier).nouns or first(earlier).kind is PartKind.AMOUNT
            )
            self._charge("a participle with its own words, taken for a quality", is_participle and not is_result)
        is_measured = parts and word.key in words("quantities that are seldom verbs") and is_range(first(parts[0]))
        is_measured = is_measured or (parts and first(parts[0]).key == "=" and word.key in words("quantities"))
        self._charge("a quantity and its amount, taken for a verb or a state", is_measured)
        self._charge("an object that a comma cuts off", parts and is_cut_off(first(parts[0])))
        for earlier, part in zip(parts, map(first, parts[1:]), strict=False):
            nouns = objects(earlier)
            is_stray = nouns and nouns.items[-1].restrictions and part.role == "ADJECTIVE"
            is_stray = is_stray and (first(earlier).kind is PartKind.PHRASE or name not in words("verbs with a result"))
            self._charge("a quality of a relative clause, taken for the outer verb's", is_stray)
            if (cut_off := first(earlier).restriction) and part.kind is PartKind.PHRASE:
                is_taken = takes(name, part.key) and not wants(last_verb(cut_off.predicates), part.key)
                self._charge("a preposition that the verb takes", is_taken)
            if (
                nouns
                and part.kind is PartKind.PHRASE
                and any(not each.is_reduced for each in nouns.items[-1].restrictions)
            ):
                inner = last_verb(nouns.items[-1].restrictions[-1].predicates)
                # Nothing "is magnetic into" a room, or "has a permit onto" a road.
                is_led = part.key in ("into", "onto") and (not inner.word or entry(inner.word.key).verb == "have")
                is_sole = takes(name, part.key) and [first(each).key for each in parts].count(part.key) == 1
                is_wanted = wants(inner, part.key) and not (is_sole and may_do_without(inner, part))
                is_taken = (takes(name, part.key) or is_led) and not is_wanted and not is_how_long(part)
                is_used = first(earlier).kind is PartKind.PHRASE and first(earlier).key == part.key == "to"
                self._charge("a preposition that the verb takes", is_taken and not is_used)
                self._charge("a phrase that the verb before it lacks", is_wanted)
            if nouns and part.kind is PartKind.INFINITIVE and nouns.items[-1].restrictions:
                inner = last_verb(nouns.items[-1].restrictions[-1].predicates)
                is_taken = name in words("verbs with an infinitive") and bool(inner.parts or not inner.word)
                self._charge("a preposition that the verb takes", is_taken)
            if nouns and part.role == "PARTICLE" and nouns.items[-1].restrictions:
                inner = last_verb(nouns.items[-1].restrictions[-1].predicates)
                is_own = not inner.parts or (inner.word and entry(inner.word.key).verb in words("phrasal verbs"))
                self._charge("a preposition that the verb takes", name in words("phrasal verbs") and not is_own)
            is_offset = first(earlier).kind is PartKind.AMOUNT and part.key in ("after", "before")
            self._charge("a duration apart from its after or before", is_offset)
            is_late = first(earlier).kind is PartKind.PHRASE and part.kind is PartKind.OBJECT
            self._charge("an object after a phrase", is_late and part.nouns and not is_measure(part.nouns.items[0]))
            if first(earlier).kind is part.kind is PartKind.OBJECT:
                frames = ("verbs with a recipient", "verbs with two objects", "verbs with a beneficiary")
                has_two = any(name in words(each) for each in frames) or count_in(part)
                has_two = has_two or (part.nouns and is_measure(part.nouns.items[0]))
                self._charge("two objects for a verb that takes one", not has_two)
        for earlier, part, later in zip(map(first, parts), map(first, parts[1:]), map(first, parts[2:]), strict=False):
            is_loose = part.role == "PARTICLE" and part.key in words("prepositions") and earlier.nouns
            is_followed = later.kind is PartKind.OBJECT or later.role == "ADJECTIVE"
            self._charge("a particle that could be a preposition", is_loose and is_followed)
        self._charge("a recipient who is given nothing", len(parts) == 1 and has_its_gift_inside(name, first(parts[0])))
        particles = [place for place, each in enumerate(parts) if first(each).role == "PARTICLE"]
        self._charge("a second particle, after the object", particles[1:] and particles[-1] - particles[0] > 1)
        for earlier, part in pairwise([None, *map(first, parts)]):
            is_its = earlier and earlier.nouns and earlier.nouns.items[-1].head.key in words("nouns with a clause")
            if part and part.kind is PartKind.CONTENT and part.key == "that" and not is_its:
                self._charge("a clause after a verb that takes none", name not in words("verbs with a clause"))
                told = earlier.nouns.items[-1] if earlier and earlier.nouns else None
                is_some = told and (told.role == "NOUNS" or (told.determiner and told.determiner.key in ("a", "an")))
                is_thing = told and is_some and not is_person(entry(told.head.key).singular)
                self._charge("a clause told to some thing", is_thing)
        return Verb(word, with_spells(parts), adverbs_in(children), own_places(children))

    def verbless(self, children: Children) -> Verb:
        nouns = [
            found.items[0] for each in map(first, children) if each.kind is PartKind.OBJECT and (found := each.nouns)
        ]
        for each in filter(None, map(objects, children[:1])):
            determiners = [noun.determiner and noun.determiner.key for noun in each.items]
            self._charge("a definite noun listed with a quality", not determiners[0] and "the" in determiners)
        for one, other in pairwise(map(first, children)):
            is_bare = one.kind is PartKind.OBJECT and one.nouns and not one.nouns.items[-1].determiner
            is_measured = is_bare and one.nouns and is_quantity(one.nouns.items[-1]) and is_range(other)
            self._charge("a quantity and its amount, taken for a verb or a state", is_measured)
            is_compared = one.kind is PartKind.BETWEEN or (one.kind is PartKind.COMPARISON and entry(other.key).is_noun)
            is_loose = is_compared and other.role == "ADJECTIVE" and other.key not in words("passing states")
            self._charge("a quality after what is compared", is_loose and not dimension_of(other.key))
            is_noun = one.kind is PartKind.OBJECT and other.role == "ADJECTIVE" and entry(other.key).is_noun
            self._charge(
                "a noun taken for a quality after a noun",
                is_noun and not (count_in(one) or other.key in ("present", "missing")),
            )
            is_late = one.kind is PartKind.PHRASE and other.kind is PartKind.OBJECT and other.nouns
            self._charge("an object after a phrase", is_late and other.nouns and other.nouns.items[0].role == "PRONOUN")
        for one, other in pairwise(children):
            prepositions = {each.key for each in as_list(other).items if each.kind is PartKind.PHRASE}
            is_completed = first(one).kind is PartKind.WORD and first(other).key in ("from", "of", "to", "with", "for")
            self._charge("a phrase joined to one that completes an adjective", is_completed and len(prepositions) > 1)
        self._charge("two nouns after is", [each for each in nouns[1:] if not (each.number or each.calculation)])
        self._charge("a personal pronoun after is", nouns and nouns[0].head.key in ("it", "they", "he", "she", "we"))
        return Verb(None, with_spells(children))

    def limited(self, children: Children) -> Verb:
        return Verb(None, (Part(PartKind.CLOSING, closing=children[0]),))

    def auxiliary(self, children: Children) -> Auxiliary:
        return Auxiliary(children[0], children[-1], adverbs_in(children), own_places(children))

    def object(self, children: Children) -> Part:
        return Part(PartKind.OBJECT, nouns=self._after_verb(as_list(children[0])))

    def _after_verb(self, nouns: Joined[Noun]) -> Joined[Noun]:
        noun = nouns.items[-1]
        if noun.restrictions and noun.restrictions[-1].is_reduced:  # "Keep the gate closed."
            definite = noun.determiner.key in ("the", "my") if noun.determiner else noun.role == "NOUN"
            self._charge("a participle that describes a definite object", definite)
        return nouns

    def phrase(self, children: Children) -> Part:
        preposition, content = children
        if type(content) is Noun or (type(content) is Joined and type(content.items[0]) is Noun):
            return Part(PartKind.PHRASE, preposition, self._after_verb(as_list(content)), own=own_places(children))
        return Part(PartKind.PHRASE, preposition, inner=content, own=own_places(children))

    def two_phrases(self, children: Children) -> Joined[Part]:
        """ "To or from the airport"."""
        preposition, link, phrase = children
        other = replace(phrase, word=preposition, own=places([preposition]))
        return Joined((other, phrase), (link,), places([link]))

    def figure(self, children: Children) -> Part:
        return Part(PartKind.AMOUNT, children[0], own=own_places(children))

    def time(self, children: Children) -> Part:
        return Part(PartKind.TIME, children[0], own=own_places(children))

    def quality(self, children: Children) -> Part:
        return Part(PartKind.WORD, children[0], own=own_places(children))

    def graded(self, children: Children) -> Part:
        degree, adjective = children
        word = adjective._replace(text=f"{degree.text} {adjective.text}", key=f"{degree.key} {adjective.key}")
        return Part(PartKind.WORD, word._replace(start=degree.start), own=own_places(children))

    def comparison(self, children: Children) -> Part:
        return Part(PartKind.COMPARISON, children[0], as_list(children[1]), own=own_places(children))

    def between(self, children: Children) -> Part:
        ends = (each if type(each) is Noun else self.operations([each]) for each in children[1::2])
        self.cost += 3 if all(type(each) is Word for each in children) else 0
        return Part(PartKind.BETWEEN, children[0], Joined(tuple(ends), (children[2],)), own=places(children[::2]))

    def during(self, children: Children) -> Part:
        return Part(PartKind.DURING, children[0], children[1], own=own_places(children))

    def infinitive(self, children: Children) -> Part:
        verb = self.modified([*filter(None, [word_in(children, "PREVERB")]), children[-1]])
        return Part(
            PartKind.INFINITIVE,
            word_in(children, "TO", "TO_EACH"),
            verb=self._denied(verb, children),
            own=own_places(children),
        )

    def _denied(self, verb: Any, children: Children) -> Any:
        return self.modified([*filter(None, [word_in(children, "NOT")]), verb])

    def gerund(self, children: Children) -> Part:
        return Part(PartKind.GERUND, children[0], verb=self.verb(children))

    def content(self, children: Children) -> Part:
        said = list(words_in(children))
        is_timing = type(children[0]) is Word and children[0].key in ("before", "since", "as")
        self._charge(
            "a conclusion taken for a time", is_timing and {"will", "shall", "should", "must"} & {w.key for w in said}
        )
        self._charge("a short is in reported speech", any(each.key == "'s" and each.role == "BE" for each in said))
        span = range(min(places(said)), max(places(said)) + 1)
        return Part(PartKind.CONTENT, min(said, key=lambda word: word.place), own=frozenset(span))

    def choice(self, children: Children) -> Part:
        values = [each if type(each) is Part else self.object([each]) for each in children[1::2]]
        links = tuple(each._replace(key="or") for each in children[2::2])
        return Part(
            PartKind.CHOICE, children[0], inner=Joined(tuple(values), links, places(links)), own=places(children[:1])
        )

    def focused(self, children: Children) -> Part | Joined[Part]:
        only, part = children if type(children[0]) is Word else children[::-1]
        if type(part) is Joined:
            return replace(
                part, items=tuple(replace(each, only=True, own=each.own | places([only])) for each in part.items)
            )
        return replace(part, only=True, own=part.own | places([only]))

    def detached(self, children: Children) -> Part:
        self.is_loose = self.is_loose or children[0].is_reduced
        return Part(PartKind.RELATIVE, restriction=children[0])
