"""How the rules of english.lark build noun phrases and arithmetic."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from ..lexicon.amounts import Amount, is_duration
from ..lexicon.entries import entry, is_inflected, is_person, words
from ..lexicon.tokens import Word
from .children import Children, children_of, nodes_in, one_of, own_places, word_in, words_in
from .costs import (
    COSTS,
    could_be_compound,
    describes,
    is_a_distance,
    is_a_lone_verb,
    is_plural,
    is_quantity,
    is_singular,
)
from .syntax import (
    Adjunct,
    Calculation,
    Joined,
    Noun,
    Part,
    PartKind,
    Predicates,
    Restriction,
    Verb,
    count_in,
    first,
    is_a_duty,
    last_verb,
    main_verb,
    places,
    with_parts,
)


class NounBuilder:
    def __init__(self) -> None:
        self.cost, self.is_loose = 0.0, False
        self.said: list[Predicates] = []
        """Those of the clauses so far."""

    def __call__(self, rule: str, children: list[Any]) -> list[Any]:
        """A rule that has no method here passes on its children."""
        method = None if rule[0] == "_" else getattr(self, rule, None)
        return [method(children)] if method else children

    def _charge(self, reason: str, applies: object = True) -> None:
        if applies:
            self.cost += COSTS[reason]

    def noun(self, children: Children) -> Noun:
        core, restrictions = children[0], children_of(children, Restriction)
        definite = core.determiner and core.determiner.key == "the"
        has_amount = restrictions and (is_quantity(core) or is_person(entry(core.head.key).singular))
        for each in restrictions:
            self._charge("a gauge of what is no quantity", each.is_gauge and not has_amount)
            if each.is_reduced and type(verb := each.predicates) is Verb:
                is_lone = not verb.parts or (definite and verb.complement.kind is PartKind.WORD and not verb.parts[1:])
                self._charge(
                    "a lone participle after a singular noun", is_lone and (core.role == "NOUN" or restrictions[1:])
                )
            elif each.subject is None and (plural := is_plural(core)) is not None:
                self._charge("a relative clause that disagrees with its noun", plural == is_singular(each.predicates))
            elif each.subject is None and core.role == "NAME" and entry(core.head.key).plural:
                self._charge("a relative clause that disagrees with its noun", is_singular(each.predicates) is False)
            last = last_verb(each.predicates)
            is_told = last.role == "REPORTING" and not each.is_reduced and first(last.parts[0]).key != "that"
            # "Print jobs that show errors must be cancelled" does not say what the jobs show.
            self._charge("a conclusion taken for a report", is_told and self.said and is_a_duty(self.said[-1]))
            ending = [first(part).kind for part in last.parts[-2:]]
            is_trailing = not each.is_reduced and not last.word and ending == [PartKind.AMOUNT, PartKind.PHRASE]
            is_trailing = is_trailing and not is_a_distance(*map(first, last.parts[-2:]))
            self._charge("a phrase after the amount of a relative clause", is_trailing)
            is_compound = each.is_reduced and core.role == "NOUN" and could_be_compound(core, each.predicates)
            self._charge("a participle between two nouns that could be one", is_compound)
        is_one_of_many = core.head.key.startswith(("every", "any")) or (
            core.determiner and core.determiner.key in ("every", "any", "each")
        )
        is_one_of_many = is_one_of_many and not (is_person(core.head.key) or core.head.key.endswith(("one", "body")))
        self._charge(
            "a clause on a place that needs none", is_one_of_many and any(map(_describes_its_place, restrictions))
        )
        for earlier, later in pairwise(restrictions):
            self._charge("a participle straight after a relative clause", later.is_reduced and not earlier.is_reduced)
            self._charge("a clause without that, after another clause", later.subject and not later.own)
        is_personal = core.role == "PRONOUN" and not core.head.key.startswith(
            ("every", "any", "some", "no", "all", "those")
        )
        self._charge("a number that describes a noun", core.head.key == "worth" and core.words[1:] and restrictions)
        self._charge("a described pronoun", restrictions and is_personal)
        is_order = (
            not core.words[0].place and not core.words[1:] and not core.determiner and entry(core.head.key).is_verb
        )
        is_placed = restrictions and restrictions[0].is_reduced and core.head.key in words("names")
        self._charge("a command taken for a name", is_order and is_placed)
        head = entry(core.head.key).singular
        is_thing = core.role in ("NOUN", "NOUNS") and not is_person(head) and head not in words("groups")
        self._charge("a who after a thing", is_thing and any(each.is_about_people for each in restrictions))
        if len(children) == 1:
            return core
        if len(children) == 2 and restrictions and (dated := _with_its_time(core, restrictions[0])):
            return dated
        return replace(
            core,
            restrictions=(*core.restrictions, *restrictions),
            exception=one_of(children, Adjunct),
            own=core.own | own_places(children),
        )

    def of(self, children: Children) -> Noun:
        outer, word, inner = children
        self._charge("a counted noun after of", inner.number and not inner.determiner)
        self._charge("a described pronoun", outer.role == "PRONOUN")
        return replace(outer, of=inner, own=outer.own | places([word]))

    def pronoun(self, children: Children) -> Noun:
        return Noun((children[0],), "PRONOUN", own_places(children), other=len(children) > 1)

    def qualified(self, children: Children) -> Noun:
        """ "Anything sharp"."""
        quality = Restriction(Verb(None, (children[1],)))
        return replace(self.pronoun(children[:1]), restrictions=(quality,))

    def named(self, children: Children) -> Noun:
        noun, every = children[-1], word_in(children, "ALL")
        determiner, number = (
            word_in(children, "DETERMINER", "ASKING_DETERMINER", "DOERS_THE"),
            word_in(children, "COUNT"),
        )
        if further := word_in(children, "FURTHER"):  # "An extra $5 fee"
            noun = replace(noun, words=(further, *noun.words))
        if number and isinstance(number.value, Amount) and number.key.endswith("-old"):  # "A 5-year-old child"
            aged = Restriction(Verb(None, (Part(PartKind.AMOUNT, number, own=places([number])),)), is_reduced=True)
            noun, number = replace(noun, restrictions=(aged,)), None
        is_participle = is_inflected(noun.head.key, "participle")
        self._charge(
            "a counted participle",
            number and is_participle and (noun.head.key == "left" or not entry(noun.head.key).is_noun),
        )
        is_aged = number and number.key.startswith(("under ", "over ")) and is_inflected(noun.head.key, "ing")
        self._charge("a counted participle", is_aged and noun.role == "NOUN" and not noun.words[1:])
        is_several = number and number.key.isdecimal() and number.key != "1"
        is_one = noun.role == "NOUN" and entry(noun.head.key).is_noun and not noun.words[1:] and not determiner
        self._charge("a singular after a number", is_several and is_one)
        if determiner and determiner.key in ("a", "an") and not number:
            self._charge("a plural after a or an", noun.role == "NOUNS" and noun.head.key.endswith("s"))
        return replace(
            noun,
            determiner=determiner or every,
            number=number,
            other=bool(word_in(children, "OTHER") or (determiner and determiner.key == "another")),
            how_many=every if determiner else None,
            own=noun.own | own_places(children),
        )

    def counts(self, children: Children) -> Joined[Noun]:
        one, link, other, noun = children
        return Joined((self.named([one, noun]), self.named([other, noun])), (link,), places([link]))

    def portion(self, children: Children) -> Noun:
        noun = children[-1]
        if noun.number:  # "2 of the last 5 years"
            noun = replace(noun, words=(noun.determiner, *noun.words, noun.number), number=None)
        return replace(self.named([*children[:-1], noun]), portion=True)

    def partitive(self, children: Children) -> Noun:
        is_bare = not (children[-1].determiner or children[-1].owner or children[-1].role == "PRONOUN")
        self._charge("one of a bare noun", children[0].role == "ONE_OF" and is_bare)
        return replace(children[-1], how_many=children[0], own=children[-1].own | own_places(children))

    def stretch(self, children: Children) -> Noun:
        return Noun((children[1],), "NOUN", own_places(children), children[0], children[2])

    def possessed(self, children: Children) -> Noun:
        return replace(children[2], owner=children[0], own=children[2].own | own_places(children))

    def nominal(self, children: Children) -> Noun:
        said = tuple(each for each in children if each.role in ("MODIFIER", "NOUN", "NOUNS", "NAME"))
        links = tuple(each for each in children if each.role in ("LINK", "COMMA"))
        if links and not all(map(describes, said[:2])):
            self.cost += 2
        label, abbreviation = word_in(children, "LABEL"), word_in(children, "ABBREVIATION")
        return Noun(
            said, said[-1].role, own_places(children), label=label, abbreviation=abbreviation, modifier_links=links
        )

    def relative(self, children: Children) -> Restriction:
        links = tuple(each for each in children_of(children, Word) if each.role == "RELATIVE_OR")
        predicates = Joined(tuple(nodes_in(children)), links) if links else children[1]
        return Restriction(predicates, own=own_places(children), is_about_people=children[0].key == "who")

    def either(self, children: Children) -> Restriction:
        return replace(children[0], alternative=children[2], own=children[0].own | own_places(children))

    def object_relative(self, children: Children) -> Restriction:
        self._charge("a verb taken for the subject of a relative clause", is_a_lone_verb(children[-2]))
        return Restriction(children[-1], children[-2], own=own_places(children))

    def fronted_relative(self, children: Children) -> Restriction:
        """ "The room in which I sleep" is the room that I sleep in."""
        stranded = Part(PartKind.WORD, children[0]._replace(role="PARTICLE"))
        return self.object_relative([*children[:-1], with_parts(children[-1], [stranded])])

    def whose(self, children: Children) -> Restriction:
        return Restriction(children[2], children[1], owned=True, own=own_places(children))

    def reduced(self, children: Children) -> Restriction:
        if type(children[0]) is Joined and type(children[0].items[0]) is Verb:  # "Made in France and restored by Al"
            return Restriction(children[0], is_reduced=True)
        state = children[0] if type(children[0]) is Verb else Verb(None, tuple(children))
        head, count = state.complement, count_in(state.complement)
        amount = head.word.value if head.word and head.kind is PartKind.AMOUNT else None
        is_bare = (
            isinstance(amount, Amount)
            and amount.range.point is not None
            and not (amount.range.unit or amount.dimension)
        )
        self.is_loose = self.is_loose or is_bare
        self._charge("a number that describes a noun", is_bare)
        self._charge("a number that describes a noun", count and count.range.point is not None)
        self._charge("a phrase that describes no noun", head.key in ("as", "since", "twice"))
        return Restriction(state, is_reduced=True)

    def denied_trait(self, children: Children) -> Restriction:
        """ "Anyone not wearing a helmet"."""
        denial, state = children
        return Restriction(replace(state, adverbs=(denial,), own=state.own | places([denial])))

    def gauge(self, children: Children) -> Restriction:
        return Restriction(Verb(None, tuple(children)), is_reduced=True, is_gauge=True)

    def bracketed(self, children: Children) -> Restriction:
        inner = children[1] if type(children[1]) is Restriction else Restriction(children[1])
        return replace(inner, own=inner.own | own_places(children))

    def operations(self, children: Children) -> Noun:
        closings = tuple(each for each in children_of(children, Calculation) if each.form == "closing")
        chain = children[: len(children) - len(closings)]
        self._charge("a product that reaches over a comma", (word := word_in(chain, "PRODUCT")) and word.after_comma)
        for left, sign in zip(chain[::2], chain[1::2], strict=False):
            last = left.operands[-1] if type(left) is Calculation and left.form == "function" else None
            is_bare = type(last) is Word and isinstance(last.value, Amount) and not last.value.range.unit
            self._charge("a bare number as the last argument, then a product", is_bare and sign.key == "times")
        calculation = Calculation("operations", tuple(chain[::2]), tuple(chain[1::2]), closings, own_places(children))
        return Noun((min(words_in(children), key=lambda word: word.place),), "CALCULATION", calculation=calculation)

    def in_brackets(self, children: Children) -> Calculation:
        return Calculation("operations", (children[1],), own=own_places(children))

    def share(self, children: Children) -> Calculation:
        amount = children[0].value
        is_fraction = not amount.range.unit and 0 < amount.range.thresholds[0] < 1
        fits = children[0].role == "SHARE" or is_fraction or children[0].key.startswith("within ")
        self._charge("a share that is no fraction", not fits)
        return _calculation("share", children)

    def rate(self, children: Children) -> Calculation:
        return _calculation("rate", children)

    def double_rate(self, children: Children) -> Calculation:
        """ "$50 per night per guest"."""
        return _calculation("double_rate", children)

    def late_rate(self, children: Children) -> Calculation:
        """ "$5 per day late"."""
        return _calculation("late_rate", children)

    def stepped(self, children: Children) -> Calculation:
        """ "$9 for the first hour and $5 for each hour thereafter"."""
        return _calculation("stepped", children)

    def described_rate(self, children: Children) -> Calculation:
        """ "$5 for each bag that is heavy", "$1 per mile over 500 miles"."""
        *rate, restriction = children
        noun = one_of(rate, Noun) or Noun((rate[0],), "NOUN")
        return _calculation("described_rate", [*rate[:2], replace(noun, restrictions=(restriction,))])

    def offset(self, children: Children) -> Calculation:
        amount, word = children[0].value, word_in(children, "OFFSET", "OFFSET_WHEN")
        assert word and isinstance(amount, Amount)
        is_temporal = word.role == "OFFSET_WHEN" or word.value is None
        self._charge("an offset that is no duration", is_temporal and not is_duration(amount.range.unit))
        is_dated = type(children[-1]) is Noun and children[-1].head.key in words("moments")
        self.cost += 2 if word.key == "from" and not is_dated else 0
        return _calculation("offset", children)

    def band(self, children: Children) -> Noun:
        whole = Noun((children[1],), "NOUN", own_places(children), children[0], of=one_of(children, Noun))
        return replace(whole, restrictions=(self.reduced(children[-1:]),))

    def function(self, children: Children) -> Calculation:
        return _calculation("function", children)

    def whichever(self, children: Children) -> Noun:
        """ "A or B, whichever is greater" is the greater of A and B."""
        left, link, right, word = children
        name = word._replace(key=word.key.removeprefix("the "))
        function = Calculation("function", (left, right), (word, name, word, link), own=own_places(children))
        return self.operations([function])

    def closing(self, children: Children) -> Calculation:
        if children[0].role in ("AND", "OPEN"):
            return replace(children[1], own=children[1].own | own_places(children))
        if children[0].role == "CAP":  # ", up to $50" is "but at most $50".
            return _calculation("closing", [children[0]._replace(role="BUT"), children[0]._replace(role="LIMIT")])
        return _calculation("closing", children)


def _with_its_time(noun: Noun, restriction: Restriction) -> Noun | None:
    """ "Sales in March" is one quantity."""
    verb = main_verb(restriction.predicates)
    time = verb.complement if restriction.is_reduced and not verb.parts[1:] else None
    is_a_sum = noun.head.key in words("sums over a time") and not (noun.label or noun.of)
    if not (time and time.word and time.kind is PartKind.TIME and is_a_sum):
        return None
    if not time.key.startswith(("in ", "on ")) or time.key.endswith("s"):  # "Sales on Sundays" come round again.
        return None
    return replace(noun, label=time.word, own=noun.own | time.own)


def _calculation(form: str, children: Children) -> Calculation:
    values = ("AMOUNT", "COUNT", "SHARE", "RATE", "POINT", "LIMIT", "LIMIT_SHARE", "OFFSET_WHEN")
    operands = tuple(each for each in children if type(each) is not Word or each.role in values)
    return Calculation(
        form,
        operands,
        tuple(each for each in children_of(children, Word) if each not in operands),
        own=own_places(children),
    )


def _describes_its_place(restriction: Restriction) -> bool:
    """In "every item on the shelf that is not frozen" the shelf is known already."""
    phrase = main_verb(restriction.predicates).complement
    place = phrase.nouns.items[-1] if restriction.is_reduced and phrase.key in ("on", "in") and phrase.nouns else None
    if not (place and place.determiner and place.determiner.key == "the"):
        return False
    return any(not each.is_reduced for each in place.restrictions)
