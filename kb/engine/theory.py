"""A theory: prioritised rules and declared conflicts, and their grounded model in a context (Machine Coaching, 4)."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from ..deadline import check_time
from ..errors import Contradiction
from ..logic.context import Context
from ..logic.expressions import valued
from ..logic.rules import Conflict, Force, Literal, Rule, Term, variables
from ..support.collector import collection_paused
from .applicability import Applicability
from .conflicts import declared_conflicts
from .debate import Debate
from .decision_list import DecisionList
from .effort import Effort
from .grounded_model import Model
from .inference_graph import InferenceGraph
from .instance import MAX_CYCLE_SIZE, Instance
from .numbering import Numbering
from .priorities import Priorities
from .standing import Verdicts
from .topics import Bearing
from .valuation import Valuation, Valued, Working, computes, given_by

if TYPE_CHECKING:
    from .compiled import Compiled


class Theory:
    def __init__(
        self, rules: Iterable[Rule] = (), priorities: Iterable[tuple[str, str]] = (), conflicts: Iterable[Conflict] = ()
    ) -> None:
        """`priorities` are stated pairs of rule names, the winner first."""
        self.rules = tuple(rules)
        self.priorities = Priorities(priorities)
        self.conflicts = tuple(conflicts)
        self._effort = Effort(len(self.rules))

    def __reduce__(self) -> tuple[Any, ...]:
        return Theory, (self.rules, self.priorities.stated, self.conflicts)

    def infer(self, context: Context | Iterable[Literal] = ()) -> Model:
        """The grounded model. What is prepared for it is kept, so that later calls are fast."""
        theory, context = self._prepare(context)
        return theory.model_in(context)

    def holding(self, context: Iterable[Literal], literals: Collection[Literal]) -> set[Literal]:
        """Those of the literals that are supported."""
        return self.model_of(context, literals).literals.intersection(literals)

    def model_of(self, context: Iterable[Literal], literals: Iterable[Literal]) -> Model:
        """As much of the model as bears on the literals."""
        theory, context = self._prepare(context)
        return theory.part(literals, context).model_in(context)

    def solve(self, context: Context | Iterable[Literal] = ()) -> Model:
        """The same model as `infer`, from the solver alone."""
        theory, context = self._prepare(context)
        context, workings = theory._valued(context, theory._solved)
        return Model(context, theory._solved(context), workings)

    def model_in(self, prepared: Context) -> Model:
        """The same, for a context that the wording has already prepared."""
        # Where nothing could be worked out, the last verdicts still stand.
        verdicts = lru_cache(maxsize=1)(self.verdicts_in) if self.valuation else self.verdicts_in
        context, workings = self._valued(prepared, verdicts)
        return Model(context, verdicts(context), workings)

    def debate(self, context: Context | Iterable[Literal] = ()) -> Debate:
        """The arguments behind the grounded model."""
        theory, context = self._prepare(context)
        return theory.debate_in(context)

    @collection_paused()
    def debate_in(self, prepared: Context) -> Debate:
        """The same, for a context that the wording has already prepared."""
        context, workings = self.valued(prepared)
        self.check(context)
        return self._debate(self.graph.instances(context), context, workings)

    @collection_paused()
    def debate_of(self, model: Model) -> Debate:
        """The same, for a model whose values are worked out already."""
        context = model.context
        if self.is_worth_compiling() and self._is_foreseen(context, self.instance):
            return Debate(self.instance, self.compiled.standing(context), context, model.workings)
        rules = self.rules if self.is_ground and self.is_compact else self.graph.instances(context)
        return self._debate(rules, context, model.workings)

    def narrowed(self, prepared: Context) -> "Theory":
        """Without the rules that a look-up rules out in this one context, unless the compiled program is quicker."""
        if not self.is_ground:
            return self
        rules = self.decision_list.remaining(prepared)
        self._effort.note(len(rules))
        return self if self.is_worth_compiling() else _Part(self, rules)

    def part(self, roots: Iterable[Literal] | None, prepared: Context | None = None) -> "Theory":
        """With just the rules that can bear on these literals, or on any, for prepared contexts.

        For one such context, it also leaves out rules that cannot apply there, so it cannot say why they do not.
        """
        counts: Callable[[Rule], bool] = bool
        if prepared is not None and not self.valuation:
            counts = Applicability(self.bearing, prepared, self._has_waiting_rules).may_apply
        if roots is None:
            return _Part(self, filter(counts, self.rules))
        # A value that is worked out also reaches conditions that call its quantity by another name.
        computed = (each for each in self.bearing.heads if valued(each) is not None) if self.valuation else ()
        return _Part(self, self.bearing.cone([*roots, *computed], counts))

    def valued(self, prepared: Context) -> Valued:
        """The context with the values that the rules work out in it."""
        return self._valued(prepared, self.verdicts_in)

    def implied(self, fact: Literal) -> Collection[Literal]:
        """What a fact says by its wording alone."""
        return ()

    def phrase(self, literal: Literal) -> str:
        return str(literal)

    def check(self, context: Iterable[Literal]) -> None:
        """Refuse facts that break a declared conflict."""
        for left, right in declared_conflicts(self.conflicts, context):
            one, other = self.phrase(left[0]), self.phrase(right[0])
            raise Contradiction(f'The facts "{one}" and "{other}" are declared to conflict.', "Keep one of them.")

    @cached_property
    def valuation(self) -> Valuation | None:
        """None if no rule works out a value."""
        return Valuation(self.rules, self.conflicts) if computes(self.rules) else None

    @cached_property
    def concluded_quantities(self) -> Collection[Term]:
        """Those that some advice gives a value, so that they are no inputs."""
        return {quantity for rule in self.rules if rule.name and (quantity := given_by(rule.head)) is not None}

    @cached_property
    def is_compact(self) -> bool:
        """Whether rules without variables are few enough to ground for all situations at once."""
        return self.instance.cycle_size <= MAX_CYCLE_SIZE

    @cached_property
    def is_ground(self) -> bool:
        return all(rule.is_ground for rule in self.rules)

    @cached_property
    @collection_paused()
    def graph(self) -> InferenceGraph:
        return InferenceGraph(self.rules, self.conflicts)

    @cached_property
    @collection_paused()
    def instance(self) -> Instance:
        """All the rules, if they have no variables."""
        named = [literal for conflict in self.conflicts for literal in conflict if not variables(literal.arguments)]
        return Instance(self.rules, self.priorities, self.conflicts, named)

    @cached_property
    @collection_paused()
    def compiled(self) -> "Compiled":
        from .compiled import Compiled

        return Compiled(self.instance)

    @cached_property
    @collection_paused()
    def decision_list(self) -> DecisionList:
        return DecisionList(self.rules, self.priorities, self.conflicts)

    def is_worth_compiling(self, situations: float = 1) -> bool:
        """Asked whenever some situations take an argument."""
        return self._effort.favours_compiling(situations) and self.is_ground and self.is_compact

    @cached_property
    def _has_waiting_rules(self) -> bool:
        return any(rule.force is Force.WAITING for rule in self.rules)

    @cached_property
    def _generally_conflicting(self) -> set[str]:
        """The predicates through which a fact that no rule mentions can be in a conflict."""
        sides = (each for pair in self.conflicts for each in pair)
        return {each.predicate for each in sides if variables(each.arguments) and each.predicate[0] != "#"}

    @cached_property
    def bearing(self) -> Bearing:
        return Bearing(self.rules, self.conflicts)

    def _debate(self, rules: Sequence[Rule], context: Context, workings: Mapping[Term, Working]) -> Debate:
        parts = rules, self.priorities, self.conflicts, context
        instance = self.instance if rules is self.rules else Instance(*parts)
        return Debate(instance, DecisionList(*parts).standing(context) or instance.status(context), context, workings)

    def _prepare(self, context: Context | Iterable[Literal]) -> tuple["Theory", Context]:
        return self, context if type(context) is Context else Context(context)

    def _valued(self, prepared: Context, verdicts: Callable[[Context], Verdicts]) -> Valued:
        return self.valuation.work_out(prepared, verdicts, self.implied) if self.valuation else Valued(prepared, {})

    def verdicts_in(self, context: Context) -> Verdicts:
        """In a context whose values are worked out, by the quickest way that can tell."""
        check_time()
        if self.is_ground and self._is_foreseen(context, self.decision_list):
            if found := self.decision_list.verdicts(context):
                return found
            part = self.narrowed(context)
            compiled = part is self and self._is_foreseen(context, self.instance) and self.compiled
            return (compiled and compiled.verdicts(context)) or part._solved(context)
        return self._verdicts_on_instances(context)

    @collection_paused()
    def _verdicts_on_instances(self, context: Context) -> Verdicts:
        self.check(context)
        (rules, settled), read = self.graph.shortened(context.literals)
        found = self._verdicts_on(rules, Context([*context, *read]) if read else context)
        if not self.graph.has_joins:
            return found
        return Verdicts(
            [*settled, *found.holds],
            lambda: [*settled, *found.possible()],
            lambda: self._verdicts_on(self.graph.instances(context), context).accepted(),
        )

    @collection_paused()
    def _verdicts_on(self, rules: list[Rule], context: Context) -> Verdicts:
        parts = rules, self.priorities, self.conflicts, context
        return DecisionList(*parts).verdicts(context) or Instance(*parts).verdicts(context)

    def _is_foreseen(self, context: Context, prepared: Numbering) -> bool:
        conflicting = self._generally_conflicting
        return not conflicting or all(each in prepared.numbers for each in context if each.predicate in conflicting)

    @collection_paused()
    def _solved(self, context: Context) -> Verdicts:
        self.check(context)
        return Instance(self.graph.instances(context), self.priorities, self.conflicts, context).verdicts(context)


class _Part(Theory):
    def __init__(self, whole: Theory, rules: Iterable[Rule]) -> None:
        super().__init__(rules, whole.priorities.stated, whole.conflicts)
        self._whole = whole

    def implied(self, fact: Literal) -> Collection[Literal]:
        return self._whole.implied(fact)

    @cached_property
    def concluded_quantities(self) -> Collection[Term]:
        return self._whole.concluded_quantities

    def phrase(self, literal: Literal) -> str:
        return self._whole.phrase(literal)
