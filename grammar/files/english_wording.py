"""From advice as it was said to rules that the engine can run, and the same for the facts of a situation."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

from ...kb import common_sense
from ...kb.common_sense import Opposites
from ...kb.engine.theory import Theory
from ...kb.engine.valuation import computes
from ...kb.engine.value_rules import ONE_VALUE, family, with_values
from ...kb.engine.wording import ResultColumn, RowPolicy, Wording
from ...kb.errors import Contradiction
from ...kb.logic.context import Context
from ...kb.logic.expressions import INTERNAL, MEMBER, MET, leaves, operator_of, valued
from ...kb.logic.matching import substituted
from ...kb.logic.predicates import (
    AMOUNT,
    ANYTHING,
    EXISTS,
    FUTURE,
    GAP,
    IS,
    KNOWN,
    MAY,
    ME,
    MUST,
    OTHER,
    SHOULD,
    SOMEONE,
    YOU,
    Predicate,
    in_mode,
    in_present,
    kind,
    kind_named,
    mode_of,
    noun_of,
    opposite,
    parts_of,
    predicate,
    timed_event,
)
from ...kb.logic.ranges import Range
from ...kb.logic.rules import (
    Conflict,
    Literal,
    Rule,
    Term,
    Variable,
    all_rewritten,
    conditions_of,
    definition,
    forms_of,
    measure,
    variables,
)
from ...kb.logic.units import TEXT, is_calendar
from ...kb.policy import Policy
from ..lexicon.entries import pairs, words
from ..meaning import definitions, implications
from ..meaning.lowering import safe
from ..meaning.occasions import in_years, together, without_lapsed
from ..meaning.synonyms import Synonym, Synonyms
from ..write.speaker import Speaker
from . import columns
from .abbreviations import spelled_in_full
from .categories import Categories, categories_of, is_kind, values_among
from .generic_things import without_false_witnesses
from .granted import about_terms, short_form, sought_qualities, there_being, told_events, without_uncounted_things
from .known_counts import counting_rules, counts_told, is_count
from .levels import Levels, at_other_levels, levels_in
from .owners import with_or_without_owner
from .permissions import with_one_permission
from .rivalries import exemptions, rivalries
from .someone import by_anyone, joining
from .unnamed import unnamed_members
from .value_bounds import with_bounds
from .value_effects import needs_a_base, with_effects
from .variants import for_holders, renamed_in


@cache
def opposites() -> Opposites:
    found = defaultdict(list)
    for pair in pairs("opposites"):
        for one, other in (pair, pair[::-1]):
            found[tuple(one.split())].append(tuple(other.split()))
    return dict(found)


class Stage(NamedTuple):
    """A policy and a context in the same terms, and how to put any other literal in those terms."""

    policy: Theory
    context: Context
    rewrite: Callable[[Literal], Literal]


class Glossary(NamedTuple):
    """What a policy's sentences say about its words."""

    usage: Mapping[str, str] = {}
    categories: Categories = frozenset()
    aliases: Mapping[Term, Term] = {}
    synonyms: Sequence[Synonym] = ()


class EnglishWording(Wording):
    def __init__(
        self,
        predicates: Iterable[str],
        standing: Sequence[Literal],
        given: Sequence[Literal],
        glossary: Glossary,
        sentences: Mapping[str, str],
        text: str,
        file: str | None,
    ) -> None:
        """`given` is what the policy's own words take for granted; `sentences` has each rule's text by its name."""
        self.predicates = frozenset(predicates)
        self.standing, self.given, self.sentences, self.text, self.file = standing, given, sentences, text, file
        self.usage, self.categories, self._aliases, self._stated_synonyms = glossary
        self.propositions = frozenset(
            each for each in self.predicates if " " not in each and each[:1] not in ("#", "?")
        )
        self.is_symbolic = not any(" " in each or each.startswith("#") for each in self.predicates)
        self.long_forms: dict[str, Literal] = {}
        self.synonyms = Synonyms((), ())
        self.units: dict[Hashable, str] = {}
        """The unit in which each family of quantities is first compared."""
        self._category_nouns = {noun for noun, _ in self.categories}
        self._events: list[Literal] = []
        self._levels: Levels = {}
        self._uncounted: list[Term] = []
        self._concluded: set[Hashable] = set()
        self._wildcards: list[Rule] = []
        self.lacks: list[Rule] = []
        """Only a situation that states such a lack calls for these, so that no table needs a column for it."""
        self._members: list[Rule] = []
        self._qualities: set[str] = set()
        self._names: dict[Term, Term] = {}
        """The quantity of the rules for which a fact may have another name."""
        self._joined: set[str] = set()
        """The predicates whose subject some rule matches with that of another condition."""
        self._variants: dict[object, Theory] = {}
        self._cases: dict[object, Theory] = {}
        self._bare: Theory | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_variants": {}, "_cases": {}, "_bare": None}

    def policy(self, rules: list[Rule], priorities: Iterable[tuple[str, str]], conflicts: list[Conflict]) -> Policy:
        """The policy for the rules, with the definitions and conflicts that their wording implies."""
        if self.is_symbolic:
            return Policy(rules, priorities, conflicts, self)
        self.categories = categories_of(rules, self.usage, self.categories)
        self._category_nouns = {noun for noun, _ in self.categories}
        if self.propositions or self._objectless or self.categories or self._aliases:
            rules = all_rewritten(rules, self.shortened, not self._aliases)
            conflicts = [Conflict(*map(self.shortened, each)) for each in conflicts]
        self.synonyms = Synonyms(self._stated_synonyms, rules)
        rules = common_sense.with_one_action(list(map(self._in_one_form, rules)), opposites())
        rules = with_one_permission(rules)
        self._wildcards = [rule for rule in rules if common_sense.is_wildcard(rule.head)]
        is_ours = any(rule.head.arguments[0] == YOU for rule in self._wildcards)
        rules += self._for_actions(rule.head for rule in rules if is_ours or rule.head.arguments[:1] != (YOU,))
        rules = with_values(with_bounds(with_effects(self._with_one_name(rules))), needs_a_base)
        if joined := {each for rule in rules for each in joining(rule.body)}:
            rules = [by_anyone(rule, joined) for rule in rules]
        self.given = without_false_witnesses(self.given, rules, self.usage)
        self._members = [rule for rule in rules if rule.head.predicate == MEMBER]
        heads = dict.fromkeys(rule.head for rule in rules if rule.head.predicate not in INTERNAL)
        conditions = conditions_of(rules)
        self.predicates |= {each.predicate for each in (*heads, *conditions)}
        made_up = [rule for each in sorted(self.predicates) for rule in definitions.definitions(each)]
        made_up += [rule for each in conditions for rule in definitions.orderings(each)]
        self.lacks = [rule for each in conditions for rule in definitions.lacks(each)]
        self.predicates |= {literal.predicate for rule in made_up for literal in rule.body}
        self._qualities = sought_qualities(rules) if EXISTS in self.predicates else set()
        self._note_quantities([*rules, *made_up])
        self._names = with_or_without_owner(rules, self._concluded) if self.units else {}
        unnamed = {each.predicate for each in (*heads, *conditions) if SOMEONE in each.arguments}
        self._joined = joined - unnamed
        carried = [
            definition((head,), each)
            for head in heads
            for each in (*implications.implied_by_conclusion(head), *_foretold(head))
            if (family(each.arguments[0]) in self.units if each.test else each.predicate in self.predicates)
            if each.test or SOMEONE not in each.arguments or each.predicate in unnamed
        ]
        denials, rivals = common_sense.opposed(heads, opposites())
        denials += (definition((exempt,), -in_mode(duty, MUST)) for exempt, duty in exemptions(heads))
        rivals += [*common_sense.mode_conflicts(heads), *common_sense.amount_conflicts(heads)]
        rivals += [
            *rivalries(heads),
            *common_sense.covering_conflicts(heads, words("particles")),
            *([ONE_VALUE] if computes(rules) else []),
        ]
        return Policy([*rules, *dict.fromkeys([*made_up, *carried, *denials])], priorities, [*conflicts, *rivals], self)

    def prepare(self, policy: Theory, context: Context) -> tuple[Theory, Context]:
        if self.is_symbolic and not self.standing and not any(" " in each.predicate for each in context.literals):
            return policy, context
        return self.stage(policy, context)[:2]

    def stage(
        self,
        policy: Theory,
        context: Iterable[Literal],
        also: Iterable[Literal] = (),
        asked: Sequence[Literal] = (),
        members: Sequence[Rule] = (),
    ) -> Stage:
        """`also` is more that the wording takes for granted; unlike a fact, it gives way if contradicted.

        `members` are the rules by which a question picks what it counts.
        """
        said = dict.fromkeys(context)
        stated = [*(each for each in self.standing if opposite(each) not in said), *said]
        holders: dict[Term, list[Term]] = defaultdict(list)
        for literal in stated:
            if literal.predicate == IS and literal.positive and literal.arguments[0] != literal.arguments[1]:
                holders[literal.arguments[1]].append(literal.arguments[0])
        same = {role: found[0] for role, found in holders.items() if len(found) == 1 and found[0] not in holders}
        same = {role: holder for role, holder in same.items() if (role, holder) not in self.categories}

        def rewrite(literal: Literal) -> Literal:
            return self.synonyms.meant(self.shortened(renamed_in(literal, same) if same else literal))

        units = (
            {family(each.arguments[0]): each.range.unit for each in asked if each.test} | self.units
            if asked
            else self.units
        )
        facts = dict.fromkeys(rewrite(in_years(each, units)) for each in without_lapsed(stated, self._events))
        granted = [
            *self.given,
            *also,
            *told_events(list(facts), self.predicates, self.propositions),
            *values_among(self._category_nouns, facts),
            *(
                measure(self._names[each.arguments[0]], each.range)
                for each in facts
                if each.test and each.arguments[0] in self._names
            ),
        ]
        # "Ann manages Bob" and "Eve signed" do not say that one and the same someone did both.
        implied = implications.closure([*facts, *map(rewrite, granted)])
        granted += [each for each in implied if each.arguments[:1] != (SOMEONE,) or each.predicate not in self._joined]
        granted += there_being([*facts, *implied], self._qualities) if self._qualities else ()
        granted += at_other_levels([*facts, *implied], self._levels) if self._levels else ()
        if more := list(together([*facts, *granted], self.units, self._events)):
            granted = [*more, *implications.closure(more), *granted]
        uncounted = [
            *self._uncounted,
            *(
                each.arguments[0]
                for each in asked
                if each.test and is_count(each.arguments[0]) and family(each.arguments[0]) not in self._concluded
            ),
        ]
        counts = counting_rules(dict.fromkeys(uncounted), facts, granted, policy.rules) if uncounted else []
        granted += counts_told(uncounted, dict.fromkeys((*facts, *granted))) if uncounted else ()
        lacked = {each.arguments[-1] for each in facts if each.arguments and not each.positive} if self.lacks else ()
        counts += self.lacks if any(rule.body[0].arguments[-1] in lacked for rule in self.lacks) else ()
        if self._members:
            counts += unnamed_members(self._members, facts | {each: None for each in granted if each.test})
        wanted = self.predicates.union(
            [IS] if holders else [], (literal.predicate for rule in (*members, *counts) for literal in rule.body)
        )
        if any(operator_of(term) for each in asked for term in each.arguments):
            wanted |= {KNOWN}
        granted += about_terms(list(facts), granted, wanted)
        if KNOWN in wanted:
            granted = without_uncounted_things(granted, facts, [*self._members, *members, *counts])
        measured = {
            (each.arguments[0], is_calendar(each.range.unit) and each.range.unit) for each in facts if each.test
        }
        certain = list(facts)
        for literal in map(rewrite, granted):
            if literal.test:
                is_wanted = (
                    literal.arguments[0],
                    is_calendar(literal.range.unit) and literal.range.unit,
                ) not in measured
            else:
                is_wanted = literal.predicate in wanted and opposite(literal) not in facts
            if is_wanted and -literal not in facts:
                facts[literal] = None
        try:
            whole = implications.with_implied(certain, list(facts)[len(certain) :])
        except Contradiction as clash:
            cause = f'"{self.phrase(clash.literal)}" conflicts with another of the facts.'
            raise Contradiction(cause, "Keep one of them.") from None
        new = [each for each in asked if each.predicate not in self.predicates or each.arguments[:1] != (YOU,)]
        return Stage(self._variant(policy, holders, (*counts, *self._for_actions(new))), whole, rewrite)

    def asking(self, policy: Theory, probes: Sequence[Rule]) -> Theory:
        """The policy with the rules that work out the expressions of a question."""
        rules = [rule for rule in with_values(probes) if rule.head.predicate]
        rules += [
            each for rule in probes for literal in rule.body for each in definitions.definitions(literal.predicate)
        ]
        return _Prepared(self, [*policy.rules, *rules], policy.priorities.stated, policy.conflicts)

    def shortened(self, literal: Literal) -> Literal:
        """The literal in the form that the policy uses for it."""
        if self._aliases:
            literal = spelled_in_full(literal, self._aliases)
        if self.propositions and (name := next((n for n in short_form(literal) if n in self.propositions), None)):
            self.long_forms.setdefault(name, literal.atom)
            return Literal(name, (), literal.positive)
        if literal.predicate in self._objectless and literal.arguments == (YOU,):
            return Literal(self._objectless[literal.predicate], (YOU, ME), literal.positive)
        value, *subject = literal.arguments if literal.predicate == IS else (kind_named(literal), *literal.arguments)
        if literal.predicate == IS and literal.arguments in self.categories:
            value, subject = literal.arguments[1], [literal.arguments[0]]
        if self.categories and value and subject and (noun_of(subject[0]), value) in self.categories:
            found = measure(subject[0], Range.of("=", str(value), TEXT))
            return found if literal.positive else -found
        return literal

    def supposed(self, literal: Literal) -> Literal:
        """ "What if it rained?" is about the present, unless the rules speak of the past."""
        forms = (literal, *implications.implied(literal.atom))
        return literal if any(each.predicate in self.predicates for each in forms) else in_present(literal)

    def _in_one_form(self, rule: Rule) -> Rule:
        if not (self._stated_synonyms or mode_of(rule.head)):
            return rule
        head = self.synonyms.meant(rule.head, rule.body, not rule.head.positive)
        if head != rule.head:  # "A refund" ranged over refunds, which the other phrase does not mention.
            unused = set(variables(rule.head.arguments)) - set(variables(head.arguments))
            rule = rule._replace(
                body=tuple(each for each in rule.body if not (kind_named(each) and each.arguments[0] in unused))
            )
            rule = safe(rule._replace(head=head))
        return rule.rewritten(self.synonyms.meant) if self._stated_synonyms else rule

    def _for_actions(self, literals: Iterable[Literal]) -> list[Rule]:
        if not self._wildcards:
            return []
        actions = sorted({in_mode(each, SHOULD).predicate for each in literals if mode_of(each)})
        return [each for rule in self._wildcards for each in common_sense.for_each_action(rule, actions)]  # pyright: ignore[reportArgumentType]

    def _with_one_name(self, rules: list[Rule]) -> list[Rule]:
        """Where advice works out "the order total", "the order's total" is that quantity too."""
        worked_out = {quantity for rule in rules if (quantity := valued(rule.head)) is not None}
        names = {
            other: each for each in worked_out for other in implications.other_names(each) if other not in worked_out
        }
        return [rule.rewritten(partial(substituted, binding=names)) for rule in rules] if names else rules

    def _note_quantities(self, rules: Sequence[Rule]) -> None:
        read: dict[Term, None] = {}
        for literal in (each for each in forms_of(rules) if each.predicate[:1] == "#" and each.predicate != MET):
            for leaf in (leaf for term in literal.quantities or literal.arguments[1:] for leaf in leaves(term)):
                read[leaf] = None
                self.units[family(leaf)] = self.units.get(family(leaf)) or (literal.range.unit if literal.test else "")
        self._events = list(dict.fromkeys(filter(None, map(timed_event, read))))
        self._levels = levels_in(read)
        self._concluded = {family(rule.head.arguments[0]) for rule in rules if rule.head.predicate[:1] == "#"}
        self._uncounted = [each for each in read if is_count(each) and family(each) not in self._concluded]

    def speaker(self, *more: Mapping[str, str]) -> Speaker:
        """The assistant's voice, with `more` usage that comes before the policy's own."""
        found = Speaker(ChainMap(*more, self.usage), replying=True)  # pyright: ignore[reportArgumentType]
        found.long_forms = self.long_forms
        return found

    def phrase(self, literal: Literal) -> str:
        return str(literal) if self.is_symbolic else Speaker(self.usage).clause(literal)

    def quote(self, name: str) -> str:
        return self.sentences.get(name, "")

    def case(
        self, policy: Theory, has_column: Callable[[str], bool], each: str | None, listed: Collection[str]
    ) -> RowPolicy:
        staged, given = self.prepare(policy, Context())
        if staged.is_ground or self.is_symbolic:
            # One compilation serves every form of this policy.
            self._bare = self._bare or _Prepared(self, staged.rules, staged.priorities.stated, staged.conflicts)
            return RowPolicy(self._bare, list(given))
        found = columns.case_of(staged, given, has_column, each, listed)
        rules = found.policy.rules
        prepared = _Prepared(self, rules, staged.priorities.stated, staged.conflicts)
        return found._replace(policy=self._cases.setdefault(rules, prepared))

    def implied(self, fact: Literal) -> Iterable[Literal]:
        event = timed_event(fact.arguments[0]) if fact.test else None  # Who arrives at noon arrives.
        happens = [event] if event else []
        return map(self.shortened, [*implications.implied(fact), *happens])

    def together(self, facts: Sequence[Literal]) -> Iterable[Literal]:
        return together(facts, self.units, self._events)

    def sources(self, quantity: Term) -> Sequence[tuple[Term, Sequence[str]]]:
        return columns.sources(self.usage, quantity)

    def counted(self, rules: Sequence[Rule], listed: Collection[str]) -> Collection[str]:
        return columns.counted_nouns(rules, listed)

    def situated(self, policy: Theory, facts: Sequence[Literal], given: Sequence[Literal]) -> tuple[Theory, Context]:
        return self.stage(policy, facts, given)[:2]

    def spellings(self, text: str) -> Sequence[str]:
        return super().spellings(text) if self.is_symbolic else columns.spellings(text)

    def value(self, known: Range) -> Any:
        return columns.shown_value(Speaker(self.usage), known)

    def examples(self, rules: Sequence[Rule], named: bool) -> Iterable[Literal]:
        for rule in (rule for rule in rules if rule.name or rule.head.predicate.startswith("?")):
            concerned = variables(rule.head.arguments) if named else ()
            for literal in (each for part in (rule.body, *rule.exceptions) for each in part):
                (term, *_), noun = literal.arguments or [None], kind_named(literal)
                if type(term) is Variable and term not in concerned and literal.positive and noun == term.noun:
                    yield kind(noun, noun)

    def is_kind(self, literal: Literal) -> bool:
        return is_kind(self.usage, literal)

    def is_fixed(self, atom: Literal) -> bool:
        return atom.predicate in (ANYTHING, AMOUNT, KNOWN, OTHER) or bool(
            atom.test and type(atom.arguments[0]) is Range
        )

    def holds_of_all(self, literal: Literal) -> bool:
        return literal.predicate == ANYTHING

    def keys(self, name: str) -> Sequence[Hashable]:
        return super().keys(name) if self.is_symbolic else columns.keys(name)

    def unit_in(self, column: str) -> str:
        return columns.heading(column)[1]

    def is_date(self, operand: Term, is_counted_from: bool) -> bool:
        return columns.is_date(operand, is_counted_from)

    def names(self, subject: Literal | Term, each: str | None) -> Sequence[str]:
        other = None
        if isinstance(subject, Literal):
            name = parts_of(subject.predicate)
            other = in_present(subject) if name and name.tense == FUTURE else self.long_forms.get(subject.predicate)
        return [*columns.names(self.usage, subject, each), *(columns.names(self.usage, other, each) if other else ())]

    def choice(self, atom: Literal, each: str | None) -> tuple[Sequence[str], str] | None:
        return columns.choice(self.usage, atom, each) if parts_of(atom.predicate) else super().choice(atom, each)

    def outcomes(self, heads: Iterable[Literal], each: str | None) -> list[ResultColumn]:
        return super().outcomes(heads, each) if self.is_symbolic else columns.outcomes(self.usage, heads, each)

    def amount(self, text: str) -> Range:
        return columns.amount(text)

    @cached_property
    def _objectless(self) -> dict[str, Predicate]:
        """ "May interrupt", where the policy also has "may interrupt me"."""
        said = " ".join(each for each in self.sentences.values() if " me" in each).lower()
        verbs = set(re.findall(r"(\w+) me\b", said))
        found = (predicate(verb, mode=mode) for verb in verbs for mode in (SHOULD, MAY))
        return {each: each.but(rest=[GAP]) for each in found if each in self.predicates}

    def _variant(self, policy: Theory, holders: Mapping[Term, list[Term]], extra: tuple[Rule, ...]) -> Theory:
        """The policy as it applies to who holds each role, with what only this situation or question calls for."""
        key = policy, tuple((role, tuple(found)) for role, found in holders.items()), extra
        if not holders and not extra:
            return policy
        if (variant := self._variants.get(key)) is None:
            rules = [each for rule in (*policy.rules, *extra) for each in for_holders(rule, holders)]
            conflicts = [*policy.conflicts, *common_sense.mode_conflicts(rule.head for rule in extra)]
            is_same = rules == list(policy.rules)
            variant = policy if is_same else _Prepared(self, rules, policy.priorities.stated, dict.fromkeys(conflicts))
            self._variants = {key: variant}
        return variant


class _Prepared(Theory):
    """Rules whose contexts are already in the policy's terms."""

    def __init__(self, wording: Wording, *parts: Any) -> None:
        super().__init__(*parts)
        self._wording = wording

    def __reduce__(self) -> tuple[Any, ...]:
        return _Prepared, (self._wording, self.rules, self.priorities.stated, self.conflicts)

    def implied(self, fact: Literal) -> Collection[Literal]:
        return tuple(self._wording.implied(fact))


def _foretold(head: Literal) -> list[Literal]:
    """What advice concludes also meets "if it will be so"."""
    name = parts_of(head.predicate)
    return [head._replace(predicate=name.but(tense=FUTURE))] if name and not (name.mode or name.tense) else []
