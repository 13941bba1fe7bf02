"""Ground rules as a decision list: the situations in which nothing is in doubt need no argument.

Put each rule after the rules for its conditions and after its stronger rivals, and go down the list. By induction, all
that came before is either in or out. So a rule that applies is out if a conflicting literal holds already, and
otherwise it is in, provided that it has priority over each later rival that applies too. Where that fails, or a rule
might apply but need not, the list gives no answer and semantics.lp has to decide.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, compress, pairwise
from math import inf
from operator import neg
from typing import NamedTuple

from ..logic.context import Context
from ..logic.expressions import MET
from ..logic.rules import DEFINITION_RANK, DIFFERENCE, MEASURE, Conflict, Force, Literal, Rule, variables
from ..support.graphs import components
from .comparisons import bridges, value_conflicts
from .conflicts import declared_conflicts
from .numbering import Numbering
from .priorities import Priorities
from .rule_index import RuleIndex, Sifted, Subject, rule_set
from .standing import Standing, Verdicts

_FEWEST_USES = 4
_MOST_SUBJECTS = 256
"""An input is indexed if it is among the most used. Each costs a look-up whether or not a situation states it."""
_SPARSE = 30
"""With fewer rules than one in this many, it is quicker to pick them out than to pass over the rest."""
_FLAGS = bytes.maketrans(b"01", b"\0\1")

Numbers = frozenset[int]
_Entry = tuple[Numbers, int, tuple[Numbers, ...], bool, int]
"""A rule in the list: the conditions that the index does not look after, its head, its exceptions, whether it is plain,
and its place. A plain rule cannot be in doubt, and ranks alone settle its conflicts, which are with its head's
complement. Python unpacks a bare tuple twice as fast as a named one."""


class Pass(NamedTuple):
    """What one pass down the list found."""

    held: set[int]
    winners: dict[int, int]
    """The place of the rule that gave each literal which is not a fact."""
    sifted: Sifted


class DecisionList(Numbering):
    def __init__(
        self,
        rules: Sequence[Rule],
        priorities: Priorities,
        conflicts: Sequence[Conflict],
        facts: Iterable[Literal] | None = None,
    ) -> None:
        """With `facts`, the list is for that one situation, and gets no index."""
        super().__init__()
        self._given, self._priorities = rules, priorities
        heads = [self.number(rule.head) for rule in rules]
        self._heads = {number: rule.head for number, rule in zip(heads, rules, strict=True)}
        self._shown = {number for number, head in self._heads.items() if head.predicate != MET}
        self._sides: dict[int, list[tuple[int, int]]] = defaultdict(list)
        """For each literal, the conflicts that it is in, each with its side."""
        self._note_conflicts(rules, conflicts, facts or ())
        rules = [*rules, *bridges(rules)]
        heads += [self.number(rule.head) for rule in rules[len(heads) :]]
        indexed = {} if facts is not None else self._worth_indexing(rules)
        self._later_cases: dict[int, tuple[list[int], int]] = {}
        """For a case of a chain, the whole chain and its place there. Once it is met, so are the cases after it."""
        drafts = [self._drafted(*each, indexed) for each in zip(rules, heads, strict=True)]
        drafts = self._ordered(drafts) if facts is not None else self._without_links(self._ordered(drafts))
        self.rules = [each.rule for each in drafts]
        self._unsettled = self._unsettled_conditions(drafts)
        """For a rule that stands before some rule for its conditions or exceptions, those literals."""
        self._awaited = _awaited(drafts)
        self._tests = frozenset(number for literal, number in self.numbers.items() if literal.test)
        tied = self._tied(drafts)
        doubtful = self._awaited.union(self._unsettled)
        self._entries: list[_Entry] = [
            (needs, head, exceptions, not (abs(head) in tied or place in doubtful or rule.force), place)
            for place, (rule, head, needs, exceptions, _, _) in enumerate(drafts)
        ]
        uses, excepting = defaultdict(list), defaultdict(list)
        for place, draft in enumerate(drafts):
            for literal in draft.indexed:
                uses[literal].append(place)
            for literal in draft.indexed_exceptions:
                excepting[literal].append(place)
        self.index = RuleIndex(uses, len(drafts), excepting)
        self._every, self._waiting = (1 << len(drafts)) - 1, rule_set(self._awaited, len(drafts))
        self._note_runs()

    def _note_runs(self) -> None:
        """A run is the plain rules on one atom, or any other rule by itself."""
        entries, size = self._entries, len(self._entries)
        atoms = [abs(head) if is_plain else None for _, head, _, is_plain, _ in entries]
        starts = [place for place, atom in enumerate(atoms) if atom is None or not place or atom != atoms[place - 1]]
        self._run_starts = rule_set(starts, size)
        self._run_ends = rule_set([each - 1 for each in (*starts, size) if each], size)
        self._sure = rule_set([place for needs, _, exceptions, _, place in entries if not (needs or exceptions)], size)

    def verdicts(self, context: Context) -> Verdicts | None:
        if (found := self.run(self.facts(context), self.index.sift(context, self.index.subjects))) is None:
            return None
        holds = [self._heads[number] for number in sorted(self._shown & found.held, key=abs)]
        return Verdicts(holds, lambda: holds, lambda: self._accepted(found))

    def remaining(self, context: Context) -> list[Rule]:
        """The rules that the index does not rule out, in their first order. The others are in no argument there."""
        left, places = self._every & ~self.index.sift(context, self.index.subjects).failed, self._places
        entries = [each for each in _among(self._entries, left) if each[-1] in places]
        rules = [self._given[place] for place in sorted(places[each[-1]] for each in entries)]
        named = {number for needs, head, exceptions, *_ in entries for number in needs.union([head], *exceptions)}
        return [*rules, *self._links(named)]

    def _links(self, named: set[int]) -> Iterator[Rule]:
        """One rule from each of these cases of a chain to the next of them, for all the links in between."""
        places = (self._later_cases[each] for each in named if each in self._later_cases)
        ordered = sorted((cases[0], place, cases[place]) for cases, place in places)
        for (first, _, earlier), (other, _, later) in pairwise(ordered):
            if first == other:
                yield Rule("", (self.literal(earlier),), self.literal(later), DEFINITION_RANK, force=Force.WAITING)

    @cached_property
    def _places(self) -> dict[int, int]:
        """Where each rule of the list stood among the given ones. A bridge is not among them."""
        places = {id(rule): place for place, rule in enumerate(self._given)}
        return {own: places[id(rule)] for own, rule in enumerate(self.rules) if id(rule) in places}

    def standing(self, context: Context) -> Standing | None:
        """For a list without an index."""
        if (found := self.run(self.facts(context), Sifted())) is None:
            return None
        holds, accepted = {*context.literals, *map(self.literal, found.held)}, set(self._accepted(found))
        live = {
            self.rules[place]
            for needs, head, exceptions, _, place in self._entries
            if head in found.held or head not in self._sides
            if needs <= found.held and not any(map(found.held.issuperset, exceptions))
        }
        return Standing(holds, holds, live, accepted)

    def run(self, facts: Iterable[int], sifted: Sifted) -> Pass | None:
        """None if the list cannot tell, or if the facts conflict."""
        held, winners, taken = set(facts), {}, {}
        found = Pass(held, winners, sifted)
        if not held.isdisjoint(map(neg, held)):
            return None
        for number in self._sides.keys() & held:
            for conflict, side in self._sides[number]:
                if taken.setdefault(conflict, (side, []))[0] != side:
                    return None
        left = self._every & ~(sifted.failed | sifted.undecided & ~self._waiting)
        # A run on one atom ends with the first rule that is sure to apply. In each, a borrow stops at that rule.
        stops = left & self._sure | self._run_ends
        reached = left & (stops ^ (stops - self._run_starts))
        for needs, head, exceptions, is_plain, place in _among(self._entries, reached):
            if head in held:
                continue
            if not is_plain:
                if not self._weigh(self._entries[place], found, taken):
                    return None
            elif (
                (not needs or needs <= held)
                and -head not in held
                and not (exceptions and any(map(held.issuperset, exceptions)))
            ):
                held.add(head)
                winners[head] = place
        return found

    def _accepted(self, found: Pass) -> list[Rule]:
        """As accepted/1 in semantics.lp."""
        held, applying = found.held, self._every & ~(found.sifted.failed | found.sifted.undecided)
        return [
            self.rules[place]
            for needs, head, exceptions, _, place in _among(self._entries, applying)
            if head in held and needs <= held and not any(map(held.issuperset, exceptions))
            if self.rules[place].force is not Force.DOUBTING
        ]

    def _weigh(self, entry: _Entry, found: Pass, taken: dict[int, tuple[int, list[int]]]) -> bool:
        """Whether the rule is in or out. `taken` has the side that holds in each conflict, with its winners."""
        needs, head, exceptions, _, place = entry
        held, winners, sifted = found
        unmet = needs - held - self._unsettled.get(place, frozenset())
        if place in self._awaited:
            if not (unmet <= self._tests and held.isdisjoint(map(neg, unmet))):
                return True
        elif unmet:
            return True
        if any(map(held.issuperset, exceptions)):
            return True
        rule, sides = self.rules[place], self._sides.get(head, ())
        against = [taken[conflict][1] for conflict, side in sides if conflict in taken and taken[conflict][0] != side]
        if against or -head in held:
            stronger = chain(*against, [winners[-head]] if -head in winners else [])
            return all(self._priorities.prefers(self.rules[each], rule) for each in stronger)
        if unmet or place in self._unsettled or sifted.undecided >> place & 1 or rule.force is Force.DOUBTING:
            return False
        held.add(head)
        winners[head] = place
        for conflict, side in sides:
            taken.setdefault(conflict, (side, []))[1].append(place)
        if head in self._later_cases:
            cases, start = self._later_cases[head]
            held.update(cases[start:])
        return True

    def _note_conflicts(self, rules: Sequence[Rule], conflicts: Sequence[Conflict], facts: Iterable[Literal]) -> None:
        named = {literal.predicate for conflict in conflicts for literal in conflict}
        atoms = (
            {each.atom: None for rule in rules for each in rule.literals() if each.predicate in named} if named else {}
        )
        stated = (
            each for each in chain(facts, *conflicts) if each.predicate in named and not variables(each.arguments)
        )
        declared = declared_conflicts(conflicts, [*atoms, *map(neg, atoms), *stated])
        for conflict, sides in enumerate(chain(declared, value_conflicts(rules))):
            for side, literals in enumerate(sides):
                for literal in literals:
                    self._sides[self.number(literal)].append((conflict, side))

    def _worth_indexing(self, rules: Sequence[Rule]) -> dict[Literal, Subject]:
        """Conditions with their subjects. So far, just the heads and the literals in conflicts have numbers."""
        contested = set(map(_subject, self.atoms))
        subjects, uses = {}, Counter[Subject]()
        counts = Counter(chain.from_iterable(rule.body for rule in rules))
        counts.update(each[0] for rule in rules for each in rule.exceptions if len(each) == 1 and each[0].test is None)
        for literal, count in counts.items():
            if literal.predicate != DIFFERENCE and (subject := _subject(literal)) not in contested:
                subjects[literal] = subject
                uses[subject] += count
        chosen = {subject for subject, count in uses.most_common(_MOST_SUBJECTS) if count >= _FEWEST_USES}
        return {literal: subject for literal, subject in subjects.items() if subject in chosen}

    def _drafted(self, rule: Rule, head: int, indexed: dict[Literal, Subject]) -> "_Draft":
        own, needs = {}, []
        for literal in rule.body:
            subject = indexed.get(literal) if indexed else None
            if subject is None or own.setdefault(subject, literal) is not literal:
                needs.append(self.number(literal))
        exceptions, switches = [], []
        for each in rule.exceptions:
            if len(each) == 1 and each[0].test is None and each[0] in indexed:
                switches.append(each[0])
            else:
                exceptions.append(frozenset(map(self.number, each)))
        return _Draft(rule, head, frozenset(needs), tuple(exceptions), own.values(), switches)

    def _ordered(self, drafts: list["_Draft"]) -> list["_Draft"]:
        """Atoms that conflict, or that rest on each other, share a stretch of the list, strongest rule first."""
        concluding, links = defaultdict(list), defaultdict(list)
        for draft in drafts:
            concluding[abs(draft.head)].append(draft)
        for atom, own in concluding.items():
            links[atom] = list({abs(each) for draft in own for each in draft.conditions() if abs(each) in concluding})
        for number in (each for each in self._sides if abs(each) in concluding):
            for conflict, _ in self._sides[number]:
                links[abs(number)].append(~conflict)
                links[~conflict].append(abs(number))
        stretches = (
            [d for atom in atoms for d in concluding.get(atom, ())]
            for atoms in components(concluding, links.__getitem__)
        )
        return [draft for each in stretches for draft in (sorted(each, key=_weakness) if each[1:] else each)]

    def _without_links(self, drafts: list["_Draft"]) -> list["_Draft"]:
        """A table has a rule from each row's MET to the next one's, and to go through them all would take too long."""
        links = [each for each in drafts if each.rule.head.predicate == MET and each.is_link()]
        following = {min(each.needs): each.head for each in links}
        if len(set(following.values())) < len(links):
            return drafts
        for first in following.keys() - following.values():
            cases = [first]
            while cases[-1] in following:
                cases.append(following[cases[-1]])
            self._later_cases |= {case: (cases, place) for place, case in enumerate(cases)}
        dropped = set(map(id, links))
        return [each for each in drafts if id(each) not in dropped]

    def _unsettled_conditions(self, drafts: Sequence["_Draft"]) -> dict[int, Numbers]:
        # Arguments are minimal, so a rule that needs its own head is in none.
        arguing = [(place, each) for place, each in enumerate(drafts) if each.head not in each.needs]
        last = {abs(each.head): place for place, each in arguing}
        for cases in (cases for cases, place in self._later_cases.values() if place == 0):
            for earlier, case in pairwise(cases):
                last[case] = max(last.get(case, -1), last.get(earlier, -1))
        found = {}
        for place, draft in arguing:
            if later := [each for each in draft.conditions() if last.get(abs(each), -1) >= place]:
                found[place] = frozenset(later)
        return found

    def _tied(self, drafts: Sequence["_Draft"]) -> set[int]:
        """The atoms whose conflicts take more than the order of the list to settle."""
        found, signs = set(map(abs, chain(self._sides, self._later_cases))), {}
        stated = set(chain.from_iterable(self._priorities.stated))
        for rule, head, *_ in drafts:
            if rule.rank is None or rule.name in stated or signs.setdefault((abs(head), rule.rank), head) != head:
                found.add(abs(head))
        return found


def _among(entries: Sequence[_Entry], rules: int) -> Iterator[_Entry]:
    if rules.bit_count() * _SPARSE > rules.bit_length():
        return compress(entries, format(rules, "b")[::-1].encode().translate(_FLAGS))
    found = []
    while rules:
        found.append(entries[place := rules.bit_length() - 1])
        rules ^= 1 << place
    return reversed(found)


class _Draft(NamedTuple):
    rule: Rule
    head: int
    needs: Numbers
    exceptions: tuple[Numbers, ...]
    indexed: Iterable[Literal]
    indexed_exceptions: Iterable[Literal]

    def conditions(self) -> Numbers:
        return self.needs.union(*self.exceptions) if self.exceptions else self.needs

    def is_link(self) -> bool:
        return len(self.rule.body) == 1 and self.rule.body[0].predicate == MET and not self.rule.exceptions


def _subject(literal: Literal) -> Subject:
    return literal.arguments[0] if literal.predicate == MEASURE else literal.atom


def _weakness(draft: _Draft) -> tuple[float, bool]:
    rule = draft.rule
    return inf if rule.rank is None else -rule.rank, rule.force is Force.DOUBTING


def _awaited(drafts: Sequence[_Draft]) -> set[int]:
    """The places of the rules that wait, and of those that their conditions rest on."""
    todo = [place for place, each in enumerate(drafts) if each.rule.force is Force.WAITING]
    concluding = defaultdict(list)
    for place, draft in enumerate(drafts) if todo else ():
        concluding[draft.head].append(place)
    for place in todo:
        for number in drafts[place].needs:
            todo += concluding.pop(number, ())
    return set(todo)
