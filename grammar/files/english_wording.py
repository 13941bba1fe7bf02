"""From advice as it was said to rules that the engine can run, and the same for the facts of a situation."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import product
from typing import Any, NamedTuple

from ...kb.engine.policy import Policy
from ...kb.engine.wording import ResultColumn, RowPolicy, Wording
from ...kb.logic.context import Context
from ...kb.logic.matching import replaced, substituted
from ...kb.logic.ranges import Range
from ...kb.logic.rules import (
    Compound,
    Conflict,
    Literal,
    Rule,
    Term,
    Variable,
    definition,
    measure,
    subterms,
    variables,
)
from ..lexicon.entries import conjugated, entry
from ..meaning import implications
from ..meaning.atoms import (
    AMBIENT,
    AMOUNT,
    ANYTHING,
    EXISTS,
    IS,
    MAY,
    ME,
    MUST,
    SHOULD,
    SOMEONE,
    YOU,
    in_mode,
    is_now,
    kind,
    kind_named,
    mode_of,
    opposite,
    template,
    timed_event,
)
from ..write.speaker import Speaker
from . import columns


def lowered(rule: Rule) -> list[Rule]:
    """Spell out what one rule's wording leaves to common sense."""
    head, body = rule.head, rule.body
    # "You may spend up to $50" and "never spend over $50" are about each amount in the range.
    if head.arguments and (mode_of(head) == MAY or not head.positive):
        for term in [each for each in head.arguments if type(each) is Range and each.point is None]:
            amount = Variable(f"amount{len(body)}")
            head = substituted(head, {term: amount})
            body = (*body, Literal(AMOUNT, (amount,)), measure(amount, term))
    found = [rule._replace(head=head, body=body)]
    # "If I travel on Sunday" holds if I am said to travel on Sunday, or if I travel and it is Sunday.
    for stamp in (
        each for each in body if each.test and (event := timed_event(each.arguments[0])) and event.predicate != "_ be"
    ):
        now = measure(stamp.range.unit, stamp.range)
        found += [
            each._replace(
                body=tuple(now if lit == stamp else lit for lit in each.body), exceptions=(*each.exceptions, (-stamp,))
            )
            for each in found
        ]
    for exception in rule.exceptions:
        stamps = {
            each: measure(each.range.unit, each.range)
            for each in exception
            if each.test and (e := timed_event(each.arguments[0])) and e.predicate != "_ be"
        }
        if stamps:
            found = [
                each._replace(exceptions=(*each.exceptions, tuple(stamps.get(lit, lit) for lit in exception)))
                for each in found
            ]
    return found


def implied_conflicts(predicates: Iterable[str]) -> Iterator[Conflict]:
    """ "Don't" against "may", "must" against "need not", and one value for whatever is set or given as an amount."""
    for predicate in predicates:
        parts = template(predicate)
        if parts and parts.mode:
            general = Literal(predicate, tuple(Variable(str(place)) for place in range(predicate.count("_"))))
            if parts.mode == MAY:
                yield Conflict(general, opposite(general))
            elif parts.mode == MUST:
                yield Conflict(-general, in_mode(general, SHOULD))
            elif parts.verb == "set" and parts.rest[:3] == ("_", "to", "_"):
                yield Conflict(general, substituted(general, {Variable("2"): Variable("other")}))


def amount_conflicts(heads: Iterable[Literal]) -> Iterator[Conflict]:
    """ "Charge $5" and "charge $8" cannot both be followed."""
    groups: dict[Literal, list[Literal]] = defaultdict(list)
    for head in heads:
        amounts = [term for term in head.arguments if type(term) is Range and term.point is not None]
        if len(amounts) == 1 and head.positive and mode_of(head) == SHOULD:
            groups[substituted(head, {amounts[0]: Variable("amount")})].append(head)
    for pattern, members in groups.items():
        if len(members) > 1:
            yield Conflict(pattern, substituted(pattern, {Variable("amount"): Variable("other amount")}))


def short_form(literal: Literal) -> Iterator[str]:
    """The bare phrases that would say the same: "abroad" for "I am abroad", "call" for "there is a call"."""
    parts = template(literal.predicate)
    if parts is None or len(literal.arguments) != 1 or parts.perfect:
        return
    (subject,) = literal.arguments
    if literal.predicate == EXISTS and type(subject) is str:
        yield re.sub("[ -]", "_", subject)
    elif subject in (ME, AMBIENT) and not parts.mode:
        yield re.sub("[ -]", "_", " ".join(parts.rest)) if parts.verb == "be" else conjugated(parts.verb, "ing")
    elif subject == YOU and parts.mode == SHOULD and not parts.rest:
        yield parts.verb


class Stage(NamedTuple):
    """A policy and a context in the same terms, and how to put any other literal in those terms."""

    policy: Policy
    context: Context
    rewrite: Callable[[Literal], Literal]


class EnglishWording(Wording):
    def __init__(
        self,
        predicates: Iterable[str],
        standing: Sequence[Literal],
        given: Sequence[Literal],
        usage: Mapping[str, str],
        sentences: Mapping[str, str],
        text: str,
    ) -> None:
        """`given` is what the policy's own words take for granted; `sentences` has each rule's text by its name."""
        self.predicates = frozenset(predicates)
        self.standing, self.given, self.usage, self.sentences = standing, given, usage, sentences
        self.text = text
        self.propositions = frozenset(
            each for each in self.predicates if " " not in each and each[:1] not in ("#", "?")
        )
        self.is_symbolic = not any(" " in each or each.startswith("#") for each in self.predicates)
        self.long_forms: dict[str, Literal] = {}
        self._variants: dict[object, Policy] = {}
        self._cases: dict[object, Policy] = {}
        self._bare: Policy | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_variants": {}, "_cases": {}, "_bare": None}

    def policy(self, rules: list[Rule], priorities: Iterable[tuple[str, str]], conflicts: list[Conflict]) -> Policy:
        """The policy for lowered rules, with the definitions and conflicts that their wording implies."""
        if not self.is_symbolic:
            if self.propositions or self._objectless:
                rules = [rule.rewritten(self.shortened) for rule in rules]
                conflicts = [Conflict(*map(self.shortened, each)) for each in conflicts]
            heads = dict.fromkeys(rule.head for rule in rules)
            made_up = list(
                dict.fromkeys(rule for each in sorted(self.predicates) for rule in implications.definitions(each))
            )
            self.predicates |= {literal.predicate for rule in made_up for literal in rule.body}
            quantities = (
                {_shape(q) for rule in rules for each in rule.body if each.test for q in each.quantities}
                if any(head.test for head in heads)
                else ()
            )
            carried = [
                definition((head,), each)
                for head in heads
                for each in implications.implied(head)
                if (_shape(each.arguments[0]) in quantities if each.test else each.predicate in self.predicates)
            ]
            rules = [*rules, *made_up, *carried]
            conflicts = [
                *conflicts,
                *implied_conflicts(sorted({head.predicate for head in heads})),
                *amount_conflicts(heads),
            ]
        return Policy(rules, priorities, conflicts, self)

    def prepare(self, policy: Policy, context: Context) -> tuple[Policy, Context]:
        if self.is_symbolic and not self.standing and not any(" " in each.predicate for each in context.literals):
            return policy, context
        return self.stage(policy, context)[:2]

    def stage(self, policy: Policy, context: Iterable[Literal], also: Iterable[Literal] = ()) -> Stage:
        """`also` is more that the wording takes for granted; unlike a fact, it gives way if contradicted."""
        said = dict.fromkeys(context)
        stated = [*(each for each in self.standing if opposite(each) not in said), *said]
        holders: dict[Term, list[Term]] = defaultdict(list)
        for literal in stated:
            if literal.predicate == IS and literal.positive and literal.arguments[0] != literal.arguments[1]:
                holders[literal.arguments[1]].append(literal.arguments[0])
        same = {role: found[0] for role, found in holders.items() if len(found) == 1 and found[0] not in holders}

        def rewrite(literal: Literal) -> Literal:
            return self.shortened(_renamed(literal, same) if same else literal)

        facts = dict.fromkeys(map(rewrite, stated))
        granted = [*self.given, *also, *self.events(list(facts))]
        granted += implications.closure([*facts, *map(rewrite, granted)])
        granted += self._about_terms([*facts, *granted])
        measured = {each.arguments[0] for each in facts if each.test}
        certain = list(facts)
        for literal in map(rewrite, granted):
            wanted = literal.arguments[0] not in measured if literal.test else literal.predicate in self.predicates
            if wanted and -literal not in facts and (literal.test or opposite(literal) not in facts):
                facts[literal] = None
        whole = implications.with_implied(certain, list(facts)[len(certain) :])
        return Stage(self._with_holders(policy, holders), whole, rewrite)

    def shortened(self, literal: Literal) -> Literal:
        """The literal in the form that the policy uses for it."""
        if self.propositions and (name := next((n for n in short_form(literal) if n in self.propositions), None)):
            self.long_forms.setdefault(name, literal.atom)
            return Literal(name, (), literal.positive)
        if literal.predicate in self._objectless and literal.arguments == (YOU,):
            return Literal(literal.predicate + " _", (YOU, ME), literal.positive)
        return literal

    def speaker(self, *more: Mapping[str, str]) -> Speaker:
        """The assistant's voice, with `more` usage that comes before the policy's own."""
        found = Speaker(ChainMap(*more, self.usage), replying=True)  # pyright: ignore[reportArgumentType]
        found.long_forms = self.long_forms
        return found

    def phrase(self, literal: Literal) -> str:
        return str(literal) if self.is_symbolic else Speaker(self.usage).clause(literal)

    def quote(self, name: str) -> str:
        return self.sentences.get(name, "")

    def case(self, policy: Policy, has_column: Callable[[str], bool], each: str | None) -> RowPolicy:
        staged, given = self.prepare(policy, Context())
        if staged.is_ground or self.is_symbolic:
            # One compilation serves every form of this policy.
            self._bare = self._bare or Policy(staged.rules, staged.priorities.stated, staged.conflicts)
            return RowPolicy(self._bare, list(given))
        found = columns.case_of(staged, given, has_column, each)
        return found._replace(policy=self._cases.setdefault(found.policy.rules, found.policy))

    def implied(self, fact: Literal) -> Iterable[Literal]:
        event = timed_event(fact.arguments[0]) if fact.test else None  # Who arrives at noon arrives.
        happens = [event] if event and event.predicate != "_ be" else []
        return map(self.shortened, [*implications.implied(fact), *happens])

    def examples(self, rules: Sequence[Rule], named: bool) -> Iterable[Literal]:
        for rule in (rule for rule in rules if rule.name or rule.head.predicate.startswith("?")):
            concerned = variables(rule.head.arguments) if named else ()
            for literal in (each for part in (rule.body, *rule.exceptions) for each in part):
                (term, *_), noun = literal.arguments or [None], kind_named(literal)
                if (
                    type(term) is Variable
                    and term not in concerned
                    and literal.positive
                    and noun == term.name.rstrip("'")
                ):
                    yield kind(noun, noun)

    def is_kind(self, literal: Literal) -> bool:
        return bool(kind_named(literal)) and self.usage.get(literal.predicate, "").startswith(("a ", "an "))

    def is_fixed(self, atom: Literal) -> bool:
        return atom.predicate in (ANYTHING, AMOUNT) or bool(atom.test and type(atom.arguments[0]) is Range)

    def holds_of_all(self, literal: Literal) -> bool:
        return literal.predicate == ANYTHING

    def keys(self, name: str) -> Sequence[Hashable]:
        return super().keys(name) if self.is_symbolic else columns.keys(name)

    def unit_in(self, column: str) -> str:
        return columns.heading(column)[1]

    def names(self, subject: Literal | Term, each: str | None) -> Sequence[str]:
        longer = self.long_forms.get(subject.predicate) if isinstance(subject, Literal) else None
        return [*columns.names(self.usage, subject, each), *(columns.names(self.usage, longer, each) if longer else ())]

    def choice(self, atom: Literal, each: str | None) -> tuple[Sequence[str], str] | None:
        return columns.choice(self.usage, atom, each) if template(atom.predicate) else super().choice(atom, each)

    def outcomes(self, heads: Iterable[Literal], each: str | None) -> list[ResultColumn]:
        return super().outcomes(heads, each) if self.is_symbolic else columns.outcomes(self.usage, heads, each)

    def amount(self, text: str) -> Range:
        return columns.amount(text)

    @cached_property
    def _objectless(self) -> frozenset[str]:
        """ "May interrupt", where the policy also has "may interrupt me"."""
        said = " ".join(each for each in self.sentences.values() if " me" in each).lower()
        verbs = set(re.findall(r"(\w+) me\b", said))
        return frozenset(
            each for verb in verbs for mode in (SHOULD, MAY) if (each := f"_ {mode} {verb}") in self.predicates
        )

    def events(self, facts: list[Literal]) -> Iterator[Literal]:
        """ "S calls", "there is a call from S", and the bare "call" and "number S" all tell of one event."""
        bare = [each.predicate for each in facts if each.positive and not each.arguments]
        events = [name for name in bare if f"_ {name}" in self.predicates]
        for name in bare if not self.is_symbolic else ():
            thing = name.replace("_", " ")
            yield from (Literal(EXISTS, (thing,)), kind(thing, thing))
            if len(events) == 1 and name != events[0] and (len(name) == 1 or not entry(name).known) and "_" not in name:
                yield Literal(f"_ {events[0]}", (thing,))
        for fact in facts:
            parts = template(fact.predicate)
            if not parts or not fact.positive or parts.mode or parts.perfect:
                continue
            event = fact.arguments[0]
            if fact.predicate == "_ be from _" and type(event) is str and event in ("call", "text", "visit", "email"):
                if Literal(EXISTS, (event,)) in facts or Literal(event) in facts:
                    yield from (Literal(f"_ {event}", fact.arguments[1:]), *_bare(fact.arguments[1]))
            elif parts.rest in ((), ("_",)) and fact.arguments[1:] in ((), (ME,)) and event not in (ME, AMBIENT):
                if parts.verb in self.propositions:
                    yield from (Literal(parts.verb), *_bare(event))
                if parts.verb == "call":
                    yield from (Literal(EXISTS, ("call",)), kind("call", "call"))

    def _about_terms(self, literals: list[Literal]) -> Iterator[Literal]:
        if ANYTHING in self.predicates or AMOUNT in self.predicates:
            for term in dict.fromkeys(subterms(term for each in literals for term in each.arguments)):
                if type(term) is Range:
                    yield from (Literal(AMOUNT, (term,)), measure(term, term))
                elif (
                    term not in (AMBIENT, YOU)
                    and not is_now(term)
                    and (type(term) is str or (type(term) is Compound and term.functor.startswith("'s")))
                ):
                    yield Literal(ANYTHING, (term,))
            yield Literal(ANYTHING, (SOMEONE,))

    def _with_holders(self, policy: Policy, holders: Mapping[Term, list[Term]]) -> Policy:
        """Once S is my spouse, advice about my spouse is advice about S."""
        key = tuple((role, tuple(found)) for role, found in holders.items())
        if not key:
            return policy
        if (variant := self._variants.get(key)) is None:
            rules = []
            for rule in policy.rules:
                roles = list({term for each in rule.literals() for term in subterms(each.arguments) if term in holders})
                choices = [
                    holders[role] + [role] * (len(holders[role]) > 1 or holders[role][0] in holders) for role in roles
                ]
                rules += [
                    rule.rewritten(partial(_renamed, names=dict(zip(roles, chosen, strict=True))))
                    for chosen in product(*choices)
                ]
            variant = (
                policy
                if rules == list(policy.rules)
                else Policy(rules, policy.priorities.stated, policy.conflicts, Wording())
            )
            self._variants = {key: variant}
        return variant


def _renamed(literal: Literal, names: Mapping[Term, Term]) -> Literal:
    if literal.predicate == IS:
        return literal._replace(arguments=(replaced(literal.arguments[0], names), literal.arguments[1]))
    return substituted(literal, names)


def _bare(term: Term) -> list[Literal]:
    return [Literal(term.replace(" ", "_"))] if type(term) is str else []


def _shape(quantity: Term) -> object:
    return quantity.functor if type(quantity) is Compound else None if type(quantity) is Variable else quantity
