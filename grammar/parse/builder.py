"""How the rules of english.lark build sentences and clauses."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from ..lexicon.entries import entry, is_person, words
from ..lexicon.tokens import Word
from .children import (
    Children,
    adverbs_in,
    as_list,
    children_of,
    nodes_in,
    one_of,
    own_places,
    word_in,
)
from .costs import (
    COSTS,
    could_be_a_clause,
    could_be_a_deed,
    could_be_a_quality,
    could_be_a_verb,
    could_be_a_way,
    could_be_an_order,
    could_be_command,
    could_go_on,
    ends_in_a_relative,
    gives_a_verdict,
    has_bare_subject,
    is_a_lone_participle,
    is_a_lone_verb,
    is_a_plain_statement,
    is_a_setting,
    is_lone_command,
    is_plural,
    is_singular,
    may_lose_its_object,
    stops_short,
)
from .role_table import can_be, word_roles
from .spells import with_opening_spells, with_spells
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
    Sentence,
    Unit,
    Verb,
    auxiliaries,
    first,
    is_a_duty,
    last_verb,
    main_verb,
    negation,
    opening,
    places,
    with_parts,
)
from .verb_builder import VerbBuilder


class Builder(VerbBuilder):
    def sentence(self, children: Children) -> Sentence:
        opener, *later = children_of(children, Branch)
        is_only = [each.word.role for each in children_of(children, Adjunct)[-1:]] == ["ONLY"]
        self._charge("an only apart from the subject after it", is_only and has_bare_subject(opener))
        for each in later[:1]:
            moods = [
                clause.mood for one in (opener, each) if one.main for clause in children_of(one.main.items, Clause)
            ]
            is_joined = each.joint and not (each.joint.after_comma or each.leads or each.tails or each.otherwise)
            self._charge("a command joined to a statement", is_joined and moods == [Mood.STATEMENT, Mood.COMMAND])
        is_list = any(each.complement for each in later[:-1]) or (later and gives_a_verdict(opener))
        self._charge("a command that ends a list of values", is_list and is_lone_command(later[-1]))
        unmarked = [each for each in children_of(children, Adjunct)[-1:] if each.conditions and len(each.own) == 1]
        self.is_loose = self.is_loose or any(may_lose_its_object(each, opener) for each in unmarked)
        if opener.main and [each.word.key for each in children_of(children, Adjunct)[:1]] in (["only"], ["only if"]):
            opener = replace(opener, main=replace(opener.main, items=tuple(map(_as_stated, opener.main.items))))
        # An opening "except for …" is about what follows it, as a closing one is about what went before.
        commas = own_places(children)
        excepted = tuple(replace(each, own=each.own | commas) for each in children_of(children, Adjunct) if each.state)
        leads = with_opening_spells(tuple(each for each in children_of(children, Adjunct) if not each.state))
        return Sentence((replace(opener, leads=leads, tails=(*opener.tails, *excepted)), *later))

    def branch(self, children: Children) -> Branch:
        core = next(each for each in children if type(each) not in (Word, Adjunct))
        before, after = children[: children.index(core)], children[children.index(core) + 1 :]
        tails = tuple(each if type(each) is Adjunct else self._closing_tail(each) for each in nodes_in(after))
        keys = [each.word.key for each in tails if each.word.key in ("if", "when", "after")]
        self._charge("two conditions with nothing between them", len(keys) - keys.count("after") > 1)
        verbs = [opening(each.predicates).word for each in children_of(as_list(core).items, Clause)] if keys else []
        self._charge("a conclusion in the past", any(w and w.role == "FINITE" and w.key.endswith("ed") for w in verbs))
        joint = word_in(children, "LINK")
        is_bare = joint and not (joint.after_comma or children_of(children, Adjunct) or word_in(children, "OTHERWISE"))
        but = word_in(children, "BUT")
        is_inset = but and but.after_comma and tails and tails[0].conditions and tails[0].word.after_comma
        is_inset = is_inset and any(negation(each.predicates) for each in children_of(as_list(core).items, Clause))
        self._charge("a condition cut off by a comma, taken for the last clause's", is_inset)
        self._charge("a bare conclusion after or", is_bare and joint and joint.key == "or")
        self._charge("advice after or, with no comma", tails and joint and joint.key == "or" and not joint.after_comma)
        return Branch(
            None if type(core) in (Verb, frozenset) else as_list(core),
            children_of(before, Adjunct),
            tails,
            core if type(core) is Verb else None,
            word_in(children, "LINK", "COMMA", "TURN", "BUT", "OR_AFTER_COMMA", "ADDING"),
            bool(word_in(children, "OTHERWISE", "LAST_OTHERWISE")),
            own_places(children) | (core if type(core) is frozenset else frozenset()),
        )

    def interrupted(self, children: Children) -> Branch:
        """ "Give a discount (if it is Monday) on books" is "give a discount on books if it is Monday"."""
        main, *phrases = children_of(children, Joined)
        if type(last := main.items[-1]) is Clause:
            main = replace(
                main, items=(*main.items[:-1], replace(last, predicates=with_parts(last.predicates, phrases)))
            )
        return self.branch([main, *(each for each in children if type(each) is not Joined)])

    def parenthetic(self, children: Children) -> Branch:
        """ "Tools, when not in use, must be stored" is "tools must be stored when not in use"."""
        (subjects, predicates), condition = children_of(children, Joined), children_of(children, Adjunct)[0]
        if helper := word_in(children, "AUXILIARY"):
            predicates = self.auxiliary([helper, predicates])
        self._charge("a condition inside a clause, without its comma", not condition.word.after_comma)
        rest = (each for each in children if type(each) is not Joined and each is not helper)
        return self.branch([Joined((self.clause([subjects, predicates]),)), *rest])

    def _closing_tail(self, closing: Calculation) -> Adjunct:
        self.cost += 0.6
        return Adjunct(closing.words[0], closing=closing)

    def denial(self, children: Children) -> frozenset[int]:
        return own_places(children)

    def adjunct(self, children: Children) -> Adjunct:
        for condition in children[1].items:
            for link, unit in zip(condition.links, condition.items[1:], strict=True):
                modals = {"shall", "must", "will", "should"} if link.key == "but" else {"shall", "must"}
                self._charge("a duty as a condition", type(unit) is Clause and modals & {*auxiliaries(unit.predicates)})
        last = children[1].items[-1].items[-1]
        self._charge("a condition that stops short", not word_in(children, "THEN") and stops_short(last))
        return Adjunct(children[0], children[1], own=own_places(children))

    def only_once(self, children: Children) -> Adjunct:
        """ "Only after it is signed" is "only if it is signed"."""
        return replace(self.adjunct([children[0]._replace(key="only if"), *children[2:]]), own=own_places(children))

    def alternatives(self, children: Children) -> Joined[Any]:
        links = tuple(each for each in children_of(children, Word) if each.role == "REPEATING")
        if len({each.key == "unless" for each in children_of(children, Word) if each.role == "CONNECTIVE"}) > 1:
            self.cost += 9
        return Joined(children_of(children, Joined), links, own_places(children))

    def supposing(self, children: Children) -> Adjunct:
        condition = Joined((Clause(children[1], children[2]),))
        return Adjunct(children[0]._replace(key="if"), Joined((condition,)), own=own_places(children))

    def setting(self, children: Children) -> Adjunct:
        word = first(children[0]).word
        assert word
        return Adjunct(word, setting=children[0], own=own_places(children))

    def for_case(self, children: Children) -> Adjunct:
        word, *nouns = children
        case = self.phrase([word._replace(key="for"), *nouns]) if nouns else self.time(children)
        return Adjunct(word._replace(role="FOR_CASE"), setting=case)

    def marker(self, children: Children) -> Adjunct:
        return Adjunct(children[0], own=own_places(children))

    def exception(self, children: Children) -> Adjunct:
        word, *_, state = children
        if word.role == "BUT_NOT":
            self._charge("a quality after but not, taken for an exception", not is_a_setting(state))
            word = word._replace(key="except", text=f"{word.text} not")
        return Adjunct(word, state=state, own=own_places(children))

    def link(self, children: Children) -> Word:
        return children[0]

    def joined(self, children: Children) -> Joined[Any]:
        if len(children) == 1:
            return Joined((children[0],))
        items, links = tuple(children[::2]), tuple(children[1::2])
        self._charge("a list that does not end in and or or", links and links[-1].role == "COMMA")
        moods = {each.mood is Mood.TERSE for each in children_of(items, Clause)}
        self._charge("a word without a subject beside a full clause", len(moods) > 1)
        states = [each.complement for each in children_of(items, Verb)]
        is_quality = states and (states[0].kind is not PartKind.OBJECT or is_a_lone_participle(states[0]))
        if is_quality:
            verbs = [each.nouns.items[0] for each in states[1:] if each.kind is PartKind.OBJECT and each.nouns]
            self._charge("a verb after a quality, taken for a plural", any(map(could_be_a_verb, verbs)))
            self._charge("a verb after a quality, taken for a noun", any(map(could_be_a_deed, items[1:])))
            named = (each.nouns.items[0].determiner for each in states if each.kind is PartKind.OBJECT and each.nouns)
            is_gapped = any(w and w.key == "the" for w in named)  # "It is sold, or the offer withdrawn"
            self._charge("a definite noun listed with a quality", is_gapped)
            self.is_loose = self.is_loose or (is_gapped and items[0].role == "PASSIVE")
            self._charge("a clause after a quality, taken for a plural", any(map(could_be_a_clause, verbs)))
        roles = [each.nouns.items[0] for each in states if each.kind is PartKind.OBJECT and each.nouns]
        is_owner = roles[1:] and roles[0].of and is_person(roles[0].head.key) and not is_person(roles[1].head.key)
        self._charge(
            "an owner taken for a state", is_owner and roles[1].determiner and roles[1].determiner.key == "the"
        )
        nouns = children_of(items, Noun)
        self._charge("nouns joined by then", nouns and any(each.key == "then" for each in links))
        is_indefinite = any(each.determiner and each.determiner.key in ("a", "an") for each in nouns)
        self._charge("a list of things and sums", is_indefinite and any(each.calculation for each in nouns))
        is_mixed = {Mood.STATEMENT, Mood.COMMAND} <= {each.mood for each in children_of(items, Clause)}
        is_mixed = is_mixed and not any(each.after_comma for each in links)
        self._charge("a command joined to a statement", is_mixed)
        self.is_loose = self.is_loose or (is_mixed and is_a_plain_statement(items[-1]))
        for earlier, link, later in zip(items, links, items[1:], strict=False):
            is_command = type(earlier) is type(later) is Clause and later.mood is Mood.COMMAND and not link.after_comma
            self._charge(
                "a command that could go on with a relative clause", is_command and ends_in_a_relative(earlier)
            )
            is_after_an_order = type(earlier) is type(later) is Clause and earlier.mood is Mood.COMMAND
            is_bare = is_after_an_order and later.subject and is_a_lone_verb(later.subject.items[0])
            self._charge("a command taken for a report", is_bare and type(opening(later.predicates)) is Verb)
            self._charge("a command after or", is_command and link.key == "or" and ends_in_a_relative(earlier))
        for link, later in zip(links, items[1:], strict=True):
            if type(later) is Verb:
                self._charge_later_verb(link, later)
                self._charge("a way of doing it, taken for a verb", could_be_a_way(items[0], later))
            elif type(later) is Clause and later.mood is Mood.COMMAND and not link.after_comma:
                verb = main_verb(later.predicates).word
                self._charge("a command to have, in a list", verb and verb.key == "have")
            if isinstance(later, Clause) and isinstance(items[0], Clause) and later.mood is Mood.COMMAND:
                is_a_way = could_be_a_way(last_verb(items[0].predicates), main_verb(later.predicates))
                self._charge("a way of doing it, taken for a verb", is_a_way)
        for earlier, link, later in zip(nouns, links, nouns[1:], strict=False):
            is_apart = not later.determiner or (is_person(earlier.head.key) and not is_person(later.head.key))
            is_open = link.key == "or" and earlier.restrictions and is_apart and not later.restrictions
            self._charge("an unlike subject after a relative clause and or", is_open)
            is_cut = earlier.determiner and not earlier.words[1:] and entry(earlier.head.key).is_adjective
            self._charge("an adjective taken for a noun in a list", is_cut and later.words[1:] and not later.determiner)
            self._charge("a subject that could go on with a relative clause", could_go_on(earlier, later))
        for earlier, later in pairwise(items):
            told = last_verb(earlier.predicates).parts[-1:] if type(earlier) is Clause else ()
            is_told = any(first(each).key == "that" for each in told)
            # "It shall ensure that the valve is shut and the pump is off."
            self.is_loose = self.is_loose or (is_told and is_a_plain_statement(later) and is_a_duty(earlier.predicates))
            is_passive = (
                type(earlier) is Auxiliary and earlier.word.role == "BEEN" and main_verb(earlier).role == "PASSIVE"
            )
            self._charge("an active participle straight after a passive one", is_passive and type(later) is Verb)
        is_described = nouns and nouns[0].role == "NOUNS" and nouns[0].restrictions
        self._charge("one thing listed after described ones", is_described and nouns[-1].role == "NOUN")
        return Joined(items, links, places(links))

    def _charge_later_verb(self, link: Word, verb: Verb) -> None:
        key, role = (verb.word.key, verb.word.role) if verb.word else ("", "")
        is_state = role == "BASE" and key in ("need", "have", "want")
        self._charge("a verb of state after but, under an auxiliary", link.key == "but" and is_state)
        is_order = link.after_comma and any(each.key in ("never", "always") for each in verb.adverbs)
        self._charge("a command taken for a habit", is_order and role == "FINITE.BASE")
        is_denied = link.key == "but" and verb.adverbs
        self._charge("a time or a phrase after but not, taken for a state", is_denied and is_a_setting(verb))

    def group(self, children: Children) -> Group:
        return Group(children_of(children, Joined)[0], word_in(children, "NOT", "NOT_SO"), own_places(children))

    def denied(self, children: Children) -> Group:
        return Group(Joined((children[1],)), children[0], own_places(children))

    def tally(self, children: Children) -> Group:
        listed = one_of(children, Joined) or Joined(children_of(children, Group))
        if listed.links and listed.links[-1].role == "COMMA":
            self.cost -= COSTS["a list that does not end in and or or"]
        return Group(listed, children[0], own_places(children))

    def ensuring(self, children: Children) -> Group | Clause:
        part: Any = children[-1]
        if isinstance(part, Part) and isinstance(part.verb, Verb | Auxiliary):
            return Clause(None, replace(part.verb, own=part.verb.own | part.own | own_places(children)), Mood.COMMAND)
        return Group(children[-1], word_in(children, "ENSURE"), own_places(children))

    def command(self, children: Children) -> Clause:
        verb = main_verb(children[-1]).word
        self._charge("a command to be in a state", verb and verb.key in words("verbs that are no commands"))
        do = word_in(children, "IMPERATIVE_DO") or Word("", "do", 0)
        return Clause(None, Auxiliary(do, children[-1], adverbs_in(children), own_places(children)), Mood.COMMAND)

    def modal(self, children: Children) -> Clause:
        """The "and shall stop" that goes on after a condition. branches.py gives it its subject."""
        return Clause(None, self.auxiliary([children[0]._replace(role="AUXILIARY"), *children[1:]]))

    def resumed(self, children: Children) -> Clause:
        """The "and stops" of "it starts when A and stops when B"."""
        return Clause(None, self.verb([children[0]._replace(role="FINITE.S"), *children[1:]]))

    def emphatic(self, children: Children) -> Clause:
        return Clause(children[2], Auxiliary(children[1], children[3], (children[0],), own_places(children)))

    def ban(self, children: Children) -> Clause:
        banned = Part(PartKind.OBJECT, nouns=Joined((children[1],)))
        return Clause(None, Verb(None, (banned, *with_spells(children[2:])), own=own_places(children)), Mood.BAN)

    def terse(self, children: Children) -> Clause:
        node = children[-1] if type(children[-1]) is not Part else Verb(None, (children[-1],))
        return Clause(None, self.modified([*children[:-1], node]), Mood.TERSE)

    def terse_noun(self, children: Children) -> Part:
        self._charge("a bare plural that opens with a verb", could_be_command(children[-1]))
        is_state = not children[-1].words[1:] and children[-1].head.key in words("passing states")
        self._charge("a state taken for a bare name", is_state)
        noun = replace(children[-1], determiner=word_in(children, "NO"), own=children[-1].own | own_places(children))
        return Part(PartKind.OBJECT, nouns=Joined((noun,)))

    def clause(self, children: Children) -> Clause:
        subjects, predicates = children
        predicates = Verb(None, (predicates,)) if type(predicates) is Part else predicates
        plural = subjects.links[-1].key == "and" or None if subjects.links else is_plural(subjects.items[0])
        is_universal = subjects.items[0].determiner and subjects.items[0].determiner.key in ("every", "each")
        word, noun = opening(predicates).word, subjects.items[0]
        is_past = word and word.role == "FINITE" and "PASSIVE" in word_roles(word.key, False, False)
        is_described = noun.restrictions and not main_verb(noun.restrictions[-1].predicates).parts
        self._charge("a verb and a quality, taken for a quality and a verb", is_past and is_described)
        is_past = is_past and not noun.words[0].place
        self._charge("a command taken for a report", is_past and (could_be_command(noun) or is_a_lone_verb(noun)))
        is_noun = (
            word and word.role.startswith("FINITE") and entry(word.key).verb == word.key and entry(word.key).is_noun
        )
        self._charge(
            "a verb that could end the noun before it", is_noun and noun.restrictions and could_be_command(noun)
        )
        self._charge("a command taken for a report", could_be_an_order(noun, predicates))
        is_mixed = subjects.links and subjects.links[-1].key == "or" and subjects.items[-1].role == "NOUN"
        self._charge("a clause taken for a subject", is_mixed and any(map(could_be_a_clause, subjects.items[:-1])))
        is_bare = noun.role == "NOUN" and not (noun.determiner or noun.owner or noun.head.capitalised)
        self._charge("a bare noun joined to a pronoun", is_bare and subjects.items[-1].role == "PRONOUN")
        self._charge("one bare amount for several subjects", subjects.links and type(children[1]) is Part)
        verbs = predicates.items if type(predicates) is Joined else (predicates,)
        if plural is not None and plural in map(is_singular, verbs) and not (subjects.links and is_universal):
            self._charge("a verb that disagrees with its subject")
            self.cost += 2.5 if subjects.links else 0
            self.is_loose = self.is_loose or bool(word and word.key in words("seldom verbs"))
        self.said.append(predicates)
        return Clause(subjects, predicates)

    def elliptical(self, children: Children) -> Clause:
        """In "if the door is open but the window is not" the last clause borrows the rest from the one before."""
        subjects, helper, *denial = children
        helper = helper._replace(role=next(each for each in ("BE", "HAVE", "AUXILIARY") if can_be(helper.key, each)))
        is_denied = bool(denial) or (
            subjects.items[0].head.key in ("nobody", "no one") and helper.key in ("may", "can")
        )
        rest = _left_out(self.said[-1], helper, is_denied) if self.said else None
        self._charge("a clause cut short, with none to go on from", rest is None)
        rest = rest or Verb(children[1], ())
        return Clause(subjects, Auxiliary(helper, rest, tuple(denial), own_places(children)))

    def elapsed(self, children: Children) -> Clause:
        """ "30 days have passed since X" is "today is 30 days since X"."""
        length, word, nouns = children
        since = Part(PartKind.PHRASE, word._replace(key="since"), as_list(nouns), own=places([word]))
        return Clause(Joined((Noun((word._replace(key="today"),), "PRONOUN"),)), Verb(None, (length, since)))

    def inverted(self, children: Children) -> Clause:
        subjects, rest = nodes_in(children)
        noun = subjects.items[-1]
        is_cut = children[0].role == "ASKING_BE" and noun.words[1:] and could_be_a_quality(noun.head)
        self._charge("a quality that is asked about, taken for a noun", is_cut)
        return Clause(subjects, Auxiliary(children[0], rest, adverbs_in(children), own_places(children)), Mood.QUESTION)

    def fronted(self, children: Children) -> Clause:
        return replace(children[1], fronted=children[0])


def _as_stated(unit: Unit) -> Unit:
    """ "Only on Sundays may you park" has the order of a question."""
    return replace(unit, mood=Mood.STATEMENT) if type(unit) is Clause and unit.mood is Mood.QUESTION else unit


def _left_out(model: Predicates, helper: Word, is_denied: bool) -> Predicates | None:
    """What follows the same auxiliary in a clause of the other sign."""
    node = opening(model)
    if (isinstance(model, Joined) and model.links) or bool(negation(node)) == is_denied or not node.word:
        return None
    if isinstance(node, Auxiliary):
        is_same = node.word.role == helper.role and (helper.role != "AUXILIARY" or _alike(node.word, helper))
        return node.rest if is_same else None
    plain = node.word._replace(key=entry(node.word.key).verb, role="BASE")
    return replace(node, word=plain, adverbs=()) if entry(helper.key).verb == "do" else None


def _alike(one: Word, other: Word) -> bool:
    return entry(one.key).verb == entry(other.key).verb
