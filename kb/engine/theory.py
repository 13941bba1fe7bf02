"""A theory: prioritised rules and declared conflicts, and their grounded model in a context (Machine Coaching, 4)."""

from collections.abc import Collection, Iterable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from ..errors import Contradiction
from ..logic.context import Context
from ..logic.rules import Conflict, Literal, Rule, variables
from ..support.collector import collection_paused
from .conflicts import declared_conflicts
from .grounded_model import Model
from .inference_graph import InferenceGraph
from .instance import MAX_CYCLE_SIZE, Instance
from .priorities import Priorities
from .valuation import Valuation, Valued, Verdicts, computes

if TYPE_CHECKING:
    from .compiled import Compiled
    from .debate import Debate

# Past these sizes one compilation costs as much as many runs of the solver, so `infer` waits for repeated use.
_EAGER_RULES = 20_000
_EAGER_CYCLE_SIZE = 100_000
_PATIENCE = 10


class Theory:
    def __init__(
        self, rules: Iterable[Rule] = (), priorities: Iterable[tuple[str, str]] = (), conflicts: Iterable[Conflict] = ()
    ) -> None:
        """`priorities` are stated pairs of rule names, the winner first."""
        self.rules = tuple(rules)
        self.priorities = Priorities(priorities)
        self.conflicts = tuple(conflicts)
        self.is_draft = True
        """A version that may be asked only once, as when advice has just been given, and so is not yet compiled."""
        self._situations = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Theory, (self.rules, self.priorities.stated, self.conflicts)

    def infer(self, context: Context | Iterable[Literal] = ()) -> Model:
        """The grounded model. Rules without variables are compiled on use, so that later calls are fast."""
        theory, context = self._prepare(context)
        if self.is_draft:
            self.is_draft = False
            return theory._model(context, compiling=False)
        theory._situations += 1
        return theory._model(context, compiling=True)

    def solve(self, context: Context | Iterable[Literal] = ()) -> Model:
        """The same model as `infer`, from the solver and with no preparation."""
        theory, context = self._prepare(context)
        return theory._model(context, compiling=False)

    def model_in(self, prepared: Context, compiling: bool = True) -> Model:
        """The same, for a context that the wording has already prepared."""
        self._situations += 1
        return self._model(prepared, compiling)

    def debate(self, context: Context | Iterable[Literal] = ()) -> "Debate":
        """The arguments behind the grounded model."""
        theory, context = self._prepare(context)
        return theory.debate_in(context)

    @collection_paused()
    def debate_in(self, prepared: Context) -> "Debate":
        """The same, for a context that the wording has already prepared."""
        from .debate import Debate

        context, workings = self.valued(prepared)
        return Debate(self._instance_in(context), context, workings)

    def debate_of(self, model: Model) -> "Debate":
        """The same, for a model whose values are worked out already. Of rules without variables it leaves none out."""
        from .debate import Debate

        instance = self.instance if self.is_ground and self.is_compact else self._instance_in(model.context)
        return Debate(instance, model.context, model.workings)

    def valued(self, prepared: Context, compiling: bool = False) -> Valued:
        """The context with the values that the rules work out in it."""
        if self.valuation is None:
            return Valued(prepared, {})
        return self.valuation.work_out(prepared, partial(self._verdicts, compiling=compiling), self.implied)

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
    def is_compact(self) -> bool:
        """Whether rules without variables are few enough to ground for all situations at once."""
        return self.instance.cycle_size <= MAX_CYCLE_SIZE

    @cached_property
    def is_ground(self) -> bool:
        terms = {term for rule in self.rules for each in rule.literals() for term in each.arguments}
        return not variables(terms) and not any(rule.guards for rule in self.rules)

    @cached_property
    @collection_paused()
    def graph(self) -> InferenceGraph:
        return InferenceGraph(self.rules)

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
    def _compiles_at_once(self) -> bool:
        return self.is_ground and len(self.rules) <= _EAGER_RULES and self.instance.cycle_size <= _EAGER_CYCLE_SIZE

    @cached_property
    def _has_general_conflicts(self) -> bool:
        return any(variables(each.left.arguments) and each.left.predicate[0] != "#" for each in self.conflicts) or any(
            variables(each.right.arguments) and each.right.predicate[0] != "#" for each in self.conflicts
        )

    def _prepare(self, context: Context | Iterable[Literal]) -> tuple["Theory", Context]:
        return self, context if type(context) is Context else Context(context)

    def _compiled_for(self, context: Context) -> "Compiled | None":
        if not (self._compiles_at_once or (self.is_ground and self._situations > _PATIENCE and self.is_compact)):
            return None
        # A conflict with variables can reach a fact that no rule mentions, and so no compiled input.
        if self._has_general_conflicts and not all(each.test or each in self.instance.numbers for each in context):
            return None
        return self.compiled

    def _model(self, prepared: Context, compiling: bool) -> Model:
        context, workings = self.valued(prepared, compiling)
        if compiled := compiling and self._compiled_for(context):
            conclusions = compiled.conclusions(facts := compiled.instance.facts(context))
            if conclusions is not None:
                return Model(context, conclusions, partial(compiled.accepted, facts), workings)
        return self._solved(context, workings)

    def _verdicts(self, context: Context, compiling: bool) -> Verdicts:
        if compiled := compiling and self._compiled_for(context):
            facts = compiled.instance.facts(context)
            if (holds := compiled.conclusions(facts)) is not None:
                return Verdicts(holds, compiled.conclusions(facts, "possible") or ())
        instance = self._instance_in(context)
        standing = instance.status(context)
        return Verdicts(*([each for each in instance.conclusions if each in found] for found in standing[:2]))

    @collection_paused()
    def _solved(self, context: Context, workings: Any) -> Model:
        self.check(context)
        rules, facts = self.graph.instances(context), context.literals
        # A condition that is a fact has no bearing on what holds, and in a large context most conditions are.
        reduced = [Rule(each.name, tuple([lit for lit in each.body if lit not in facts]), *each[2:]) for each in rules]

        def accepted() -> list[Rule]:
            found = Instance(rules, self.priorities, self.conflicts, context).status(context).accepted
            return [rule for rule in rules if rule in found]

        conclusions = Instance(reduced, self.priorities, self.conflicts, context).solve(context)
        return Model(context, conclusions, accepted, workings)

    def _instance_in(self, context: Context) -> Instance:
        self.check(context)
        return Instance(self.graph.instances(context), self.priorities, self.conflicts, context)
