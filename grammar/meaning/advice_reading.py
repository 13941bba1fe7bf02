"""A sentence as advice: a case for each main clause, with its rules and what it makes necessary."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from ...kb.logic.expressions import ADJUSTMENT, SO_FAR, VALUE, valued
from ...kb.logic.matching import replaced
from ...kb.logic.predicates import (
    ANYTHING,
    MAY,
    MUST,
    SHOULD,
    in_mode,
    kind_named,
    mode_of,
    noun_of,
    opposite,
    parts_of,
)
from ...kb.logic.rules import MEASURE, Compound, Literal, Rule, Variable
from ..lexicon.tokens import Word
from ..parse.syntax import (
    NOWHERE,
    Adjunct,
    Branch,
    Clause,
    Joined,
    Mood,
    Part,
    Sentence,
    auxiliaries,
    places,
    with_parts,
)
from .adjuncts import Adjuncts
from .branches import (
    are_alternatives,
    changed,
    delay,
    goes_on,
    is_a_chain,
    is_override,
    is_spliced,
    may_add_a_condition,
    may_cover_only_the_last,
    may_name_a_place,
    may_nest_its_conditions,
    may_share_a_condition,
    opens_with_pronoun,
    refuse_bare_condition,
    with_complement,
    without_times,
)
from .chains import is_narrower
from .doubts import Implausible, Unclear
from .focus import misplaced_only, refuse_only_before_a_subject
from .generality import main_clauses
from .lowering import Conclusion, is_base, negated, variables_in
from .meanings import Advice, Case, Requirement
from .modals import mode_in
from .pieces import Frame, Reference
from .remainders import after_all, with_the_rest_apart
from .scope import Scope, Use
from .sentence_reading import SentenceReading
from .surcharges import with_last_term_apart
from .tree import TRUE, AllOf, AnyOf, Atom, Exists, Given, Node, Not, walk

_DEFAULTS = ("usually", "normally", "generally", "typically", "ordinarily", "by default")


class AdviceReading(SentenceReading):
    def __init__(self, sentence: Sentence, scope: Scope) -> None:
        super().__init__(sentence, scope)
        self._conditions: list[Node] = []
        """Those of the cases so far. What one of them speaks of, a later case speaks of too."""

    def advice(self) -> Advice:
        opener, *later = self.sentence.branches
        assert opener.main
        refuse_bare_condition(opener, self.scope.words)
        self.scope.doubt(
            any(may_share_a_condition(opener, each) or may_add_a_condition(opener, each) for each in later)
        )
        self.scope.doubt(may_cover_only_the_last(opener) or any(map(may_nest_its_conditions, (opener, *later))))
        self.scope.doubt(any(may_name_a_place(each, self.scope.words) for each in (opener, *later)))
        if later and is_spliced(later[-1]):
            raise Implausible(later[-1].joint)
        is_terse = [
            any(type(c) is Clause and c.mood is Mood.TERSE for c in b.main.items) for b in (opener, *later) if b.main
        ]
        if any(is_terse) and not is_terse[0]:
            raise Implausible(later[0].joint)
        looks_ahead = bool(opener.leads) and opens_with_pronoun(opener.leads[0])
        opening_ = Adjuncts(self.clauses, Use.CONDITION)
        opening_.keeps_purpose = any(
            "must" in auxiliaries(each.predicates) or mode_in(each.predicates) == MUST
            for each in main_clauses(self.sentence)
        )
        for each in () if looks_ahead else opener.leads:
            opening_.take(each)
        markers = list(self.scope.markers)
        cases = []
        for branch in self.sentence.branches:
            self.scope.markers[:] = markers if branch is opener else [w for w in markers if w.role != "OTHERWISE"]
            self.scope.repeating, self.scope.repeated = branch is not opener, len(self.scope.mentions)
            if branch.otherwise and len(cases) == 1 and _tells_who_does(opener, cases[0]):
                # In "guests who have a tent camp; otherwise they sleep in" the second half is about the other guests.
                binders, verbs = self.lowering.binders, [each.key for each in self.scope.words if "FINITE" in each.role]
                is_narrowed = any(each.restriction != TRUE for each in binders.values())
                self.scope.doubt(is_narrowed and len(set(verbs)) == len(verbs))  # "… pay; otherwise they are banned"
                binders.update({each: replace(binder, restriction=TRUE) for each, binder in binders.items()})
            governing = opening_ if branch is opener else self._governing(opening_, branch)
            closings = [
                each.closing for each in (later[-1].tails if later and later[-1].complement else ()) if each.closing
            ]
            case = self._case(branch, governing, opener.leads if looks_ahead and branch is opener else (), closings)
            is_a_tier = cases and branch.complement and not is_override(branch) and is_narrower(cases[-1], case)
            cases.append(replace(case, otherwise=True) if is_a_tier else case)
        is_duty = opening_.keeps_purpose and not (opener.leads or opener.tails)
        if is_duty and later and later[0].otherwise:  # "Pallets must be treated, otherwise they are refused."
            remedy = 'Say what follows in a sentence of its own, with "if".'
            raise Unclear('There is no condition for "otherwise" to deny.', remedy, later[0].joint)
        if later and is_override(later[0]):  # "21 days, or 7 days if it is reserved"
            cases = [replace(cases[1], otherwise=cases[0].otherwise), *cases[2:], replace(cases[0], otherwise=True)]
        if later[1:] and later[-1].otherwise:
            cases[-1] = after_all(cases)
        if not later:
            is_default = any(each.role == "MARKER" and each.key in _DEFAULTS for each in self.scope.markers)
            cases = with_the_rest_apart(cases[0], self.scope.others, is_default) or _by_sign(cases[0], self.scope.words)
        return Advice(tuple(cases), **self._finished())

    def _governing(self, opening_: Adjuncts, branch: Branch) -> Adjuncts:
        """How much of the sentence's opening a later branch is under."""
        opener = self.sentence.branches[0]
        is_sole = not any(each.conditions for each in opener.tails) and not (opener.tails and branch.complement)
        if is_override(branch) or (branch.joint and branch.joint.role == "BUT"):
            return opening_
        if branch.otherwise:  # It negates the opening, where that is the only condition.
            kept = opening_.exceptions if opening_.sufficient or opening_.settings else []
            return Adjuncts(self.clauses, Use.CONDITION, exceptions=kept) if is_sole else opening_
        # Another "if" takes the place of an opening "if", and another "on Mondays" that of "on Sundays".
        has_an_if = any(each.conditions for each in branch.leads)
        is_replaced = has_an_if if opening_.sufficient else is_sole and any(each.setting for each in branch.leads)
        is_parallel = is_sole and bool(branch.tails) and (bool(opening_.sufficient) or not branch.tails[0].conditions)
        return Adjuncts(self.clauses, Use.CONDITION) if is_replaced or is_parallel else opening_

    def _case(self, branch: Branch, governing: Adjuncts, late: Sequence[Adjunct], closings: Sequence[Any]) -> Case:
        scope, is_first = self.scope, branch is self.sentence.branches[0]
        own = Adjuncts(self.clauses, Use.CONDITION)
        for each in () if is_first else branch.leads:
            own.take(each)
        main = self._main(branch, [*governing.parts, *own.parts, *delay(branch, scope.words)])
        for each in late:
            governing.take(each)
        for term, each in self.clauses.exceptions:
            own.except_for(term, each)
        self.clauses.exceptions = []
        for each in branch.tails:
            own.take(each)
            if each.word.key == "until" and not goes_on(branch) and not any(type(node) is Not for node in walk(main)):
                rewording = scope.text.replace(each.word.text, "unless", 1)
                raise Unclear(
                    'I have no memory of when something began, so "until" is unclear.',
                    'Say "while" or "unless".',
                    each.word,
                    rewording,
                )
        keys = {word.key for word in scope.markers}
        self._keep([main, *governing.nodes, *own.nodes, AllOf(words=branch.own | places(scope.markers))])
        conclusions = self._closed(self.lowering.conclusions(main), own.closings or closings)
        are_added = all(each.joint and each.joint.role == "ADDING" for each in self.sentence.branches[1:])
        if (own.sufficient or any(each.givens for each in conclusions)) and is_first and are_added:
            conclusions = with_last_term_apart(conclusions, scope.words)
        sufficient: list[Node] = [AnyOf(tuple(own.sufficient))] if are_alternatives(branch) else own.sufficient
        context, necessary = (
            [*governing.sufficient, *governing.settings, *own.settings],
            [*governing.necessary, *own.necessary],
        )
        if "only" in keys:
            context, sufficient, necessary, conclusions = self._focused(context, sufficient, necessary, conclusions)
        elif focused := [given for each in conclusions for given in each.givens if given.only]:
            necessary, conclusions = [*necessary, focused[0].condition], _without(conclusions, focused)
        elif branch.is_a_prerequisite:  # Its "if" says when the need arises.
            context, sufficient = [*context, *sufficient], []
        exception = AnyOf((*governing.exceptions, *own.exceptions))
        rules, requirements = [], []
        if sufficient or not necessary or any(each in necessary for each in context):
            self._conditions += [*context, *sufficient, *necessary, exception]
            for head, givens in self.lowering.made(conclusions, self._conditions):
                is_apart = is_base(head, conclusions)
                tails, unless = ((), AnyOf(tuple(governing.exceptions))) if is_apart else (sufficient, exception)
                condition = AllOf((*context, *tails, *necessary, *(each.condition for each in givens)))
                rules += self.lowering.rules(head, condition, unless)
        for head, givens in conclusions if necessary else ():
            outer = [each for each in (*context, *(given.condition for given in givens)) if each not in necessary]
            head = _as_needed(head, main)
            requirements += self._requirements(head, AllOf(tuple(outer)), AllOf(tuple(necessary)), exception)
        if not rules and not requirements:
            rewording = scope.text.replace(" and ", " or ", 1)
            raise Unclear(
                "These conditions can never hold together.", 'Perhaps one "and" should be "or".', None, rewording
            )
        if len(rules) < 50 and any(_contradict(*pair) for pair in combinations(rules, 2)):
            raise Unclear("This sentence contradicts itself.", "Say one thing, or give each its own condition.")
        despite = self.lowering.conditions(
            AnyOf((*governing.despite, *own.despite)), variables_in(each.head for each in rules)
        )
        is_default = not keys.isdisjoint(_DEFAULTS)
        is_denial = all(not each.head.positive for each in rules)
        is_firm = not is_default and ("never" in keys or ("regardless" in keys and is_denial))
        is_link = bool(branch.complement) and is_a_chain(self.sentence, scope.words)
        otherwise = branch.otherwise or is_link or not keys.isdisjoint(("otherwise", "else"))
        return Case(tuple(dict.fromkeys(rules)), tuple(requirements), is_firm, is_default, otherwise, despite)

    def _main(self, branch: Branch, parts: Sequence[Part | Joined[Part]]) -> Node:
        opener, frame = self.sentence.branches[0].main, Frame(Use.CONCLUSION, main=True)
        assert opener
        units = branch.main or opener
        if branch.complement:
            is_timed = branch.otherwise and not (self.sentence.branches[0].tails or self.sentence.branches[0].leads)
            model = changed(opener, without_times) if is_timed else opener
            units = changed(model, lambda predicates: with_complement(predicates, branch.complement))
        if parts:
            units = changed(units, lambda predicates: with_parts(predicates, parts))
        found = self.clauses.units(units, frame)
        if branch.complement or any("other" in each.text for each in self.scope.markers if each.key == "by default"):
            self._note_category(found)
        return found if branch.main or branch.complement else Not(found)

    def _note_category(self, node: Node) -> None:
        """In "low if …, high if …" the words are values of one thing."""
        for each in map(_innermost, (*self._nodes, node)):
            if (
                type(each) is Atom
                and (value := kind_named(each.literal))
                and (each is node or each.literal.arguments == _subject_of(node))
            ):
                self.scope.categories.add((noun_of(each.literal.arguments[0]), value))

    def _closed(self, conclusions: list[Conclusion], closings: Sequence[Any]) -> list[Conclusion]:
        """With a cap, floor or rounding that follows the conditions."""
        for closing in closings:
            found = self.clauses.closed(Reference(SO_FAR, NOWHERE), closing)
            self._keep([found.around(AllOf(words=found.words))])
            for place, (head, _) in enumerate(conclusions):
                if not head.arguments:
                    raise Implausible(closing.words[0])
                quantity, value = head.arguments[0], head.range if head.test else head.arguments[-1]
                if head.predicate == ADJUSTMENT and type(value) is Compound and value.arguments[0] == SO_FAR:
                    value = value._replace(arguments=(SO_FAR, replaced(found.term, {SO_FAR: value.arguments[1]})))
                elif head.predicate == VALUE or (head.predicate == MEASURE and head.range.point is not None):
                    value = replaced(found.term, {SO_FAR: value})
                else:
                    raise Implausible(closing.words[0])
                head = Literal(VALUE if head.test else head.predicate, (quantity, value))
                conclusions[place] = conclusions[place]._replace(head=head)
        return conclusions

    def _focused(
        self, context: list[Node], sufficient: list[Node], necessary: list[Node], conclusions: list[Conclusion]
    ) -> tuple[list[Node], list[Node], list[Node], list[Conclusion]]:
        """What an "only" that stands by itself makes necessary."""
        word = next(each for each in self.scope.markers if each.key == "only")
        is_count = any(each.role in ("COUNT", "ONE_OF", "SO_MANY") for each in self.scope.words[word.place + 1 :][:1])
        if word.role == "ONLY" and is_count:
            raise Unclear('I cannot tell what "only" rules out here.', 'Say it with "at most" or "only if".', word)
        if word.role == "DETERMINER":  # "Only members may enter"
            variable = self.scope.focus or next(
                (each.term for each in self.scope.mentions if each.main and type(each.term) is Variable), None
            )
            if type(variable) is not Variable or sufficient:
                raise Unclear('I cannot tell how far "only" reaches here.', 'Say it with "only if".', word)
            binder = self.lowering.binders[variable]
            if binder.restriction != TRUE and not self.scope.is_person(variable):  # "Only vans that are insured"
                self.lowering.binders[variable] = replace(binder, restriction=TRUE)
                return context, [], [*necessary, binder.restriction], conclusions
            self.lowering.binders[variable] = replace(
                binder, kind=Atom(Literal(ANYTHING, (variable,))), restriction=TRUE
            )
            return context, [], [*necessary, binder.kind, binder.restriction], conclusions
        refuse_only_before_a_subject(self.scope, word)
        if sufficient:
            return context, [], [*necessary, *sufficient], conclusions
        if settings := [given for each in conclusions for given in each.givens if given.is_setting]:
            return (
                context,
                [],
                [*necessary, *dict.fromkeys(each.condition for each in settings)],
                _without(conclusions, settings),
            )
        # In "if you are under 18, you can only buy juice" it is the juice that is meant.
        if context and word.place < max(place for node in context for each in walk(node) for place in each.words):
            return [], [], [*necessary, *context], conclusions
        raise misplaced_only(self.scope, word)

    def _requirements(self, head: Literal, outer: Node, necessary: Node, exception: Node) -> list[Requirement]:
        if head.predicate in (VALUE, ADJUSTMENT) or (not head.positive and mode_of(head) == SHOULD):
            rewording = self.scope.text.replace("only ", "", 1)
            raise Unclear('"Only if" can be read in two ways here.', 'Say it with "if" or "unless".', None, rewording)
        found = []
        for rule in self.lowering.rules(head, outer, exception):
            known = variables_in([*rule.body, head])
            failed = (rule.body + each for each in self.lowering.conditions(negated(necessary), known))
            met = self.lowering.conditions(necessary, known)
            found.append(Requirement(head, rule.body, met, tuple(failed), rule.exceptions))
        return found


def _as_needed(head: Literal, main: Node) -> Literal:
    """Who "only has to pay if …" need not pay otherwise, and is not forbidden to."""
    duties = (each.literal for each in walk(main) if type(each) is Atom and mode_of(each.literal) == MUST)
    is_duty = any(in_mode(each, SHOULD).predicate == head.predicate for each in duties)
    return in_mode(head, MUST) if is_duty and head.positive else head


def _contradict(one: Rule, other: Rule) -> bool:
    """Whether they deny each other, or give one quantity two values, on the same conditions."""
    quantity = valued(one.head)
    are_rivals = quantity is not None and quantity == valued(other.head) and one.head != other.head
    are_rivals = are_rivals and ADJUSTMENT not in (one.head.predicate, other.head.predicate)
    return one.body == other.body and (are_rivals or opposite(one.head) == other.head)


def _by_sign(case: Case, words: Sequence[Word]) -> list[Case]:
    """In "admins may …, but guests must not …" the later half wins, and only the prohibition is firm."""
    signs = list(dict.fromkeys(rule.head.positive for rule in case.rules))
    if len(signs) < 2 or case.otherwise or case.requirements:
        return [case]
    halves = (tuple(rule for rule in case.rules if rule.head.positive == sign) for sign in signs)
    for_others = any(each.role in ("ELSE", "OTHER") for each in words)  # "…, and nobody else may"
    return [
        replace(case, rules=rules, firm=False, default=case.default and not for_others)
        if rules[0].head.positive
        else replace(case, rules=rules)
        for rules in halves
    ]


def _innermost(node: Node) -> Node:
    match node:
        case AllOf((only,)) | Exists(claim=only):
            return _innermost(only)
    return node


def _subject_of(node: Node) -> object:
    return next((each.literal.arguments for each in walk(node) if type(each) is Atom), None)


def _without(conclusions: Sequence[Conclusion], givens: Sequence[Given]) -> list[Conclusion]:
    return [each._replace(givens=tuple(given for given in each.givens if given not in givens)) for each in conclusions]


def _tells_who_does(branch: Branch, case: Case) -> bool:
    """After a command or a need, an "otherwise" says what follows for those who fail to comply."""
    names = (parts_of(rule.head.predicate) for rule in case.rules)
    is_told = all(name and name.mode in ("", MAY) and name.verb not in ("need", "require") for name in names)
    return is_told and not (branch.leads or branch.tails)
