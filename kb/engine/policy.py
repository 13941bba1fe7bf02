"""A policy: one immutable version of a knowledge base (Machine Coaching, section 4)."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from ..errors import AdviseeError, Contradiction
from ..logic.context import Context
from ..logic.rules import Conflict, Literal, Rule, variables
from ..support.collector import collection_paused
from .conflicts import declared_conflicts
from .grounded_model import Model
from .inference_graph import InferenceGraph
from .instance import MAX_CYCLE_SIZE, Instance
from .priorities import Priorities
from .wording import Wording

if TYPE_CHECKING:
    from ..deciding.form import Form
    from ..deciding.needs import Needs
    from .compiled import Compiled
    from .debate import Debate

# Past these sizes one compilation costs as much as many runs of the solver, so `infer` waits for repeated use.
_EAGER_RULES = 20_000
_EAGER_CYCLE_SIZE = 100_000
_PATIENCE = 10


class Policy:
    def __init__(
        self,
        rules: Iterable[Rule] = (),
        priorities: Iterable[tuple[str, str]] = (),
        conflicts: Iterable[Conflict] = (),
        wording: Wording | None = None,
    ) -> None:
        """`priorities` are stated pairs of rule names, the winner first."""
        self.rules = tuple(rules)
        self.priorities = Priorities(priorities)
        self.conflicts = tuple(conflicts)
        self.wording = wording or Wording()
        self.is_draft = True
        """A version that may be asked only once, as when advice has just been given, and so is not yet compiled."""
        self._situations = 0
        self._forms: dict[object, Form] = {}
        self._needs: list[Needs] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return Policy, (self.rules, self.priorities.stated, self.conflicts, self.wording)

    def infer(self, context: Context | Iterable[Literal] = ()) -> Model:
        """The grounded model. A policy without variables is compiled on use, so that later calls are fast."""
        policy, context = self._prepare(context)
        if self.is_draft:
            self.is_draft = False
            return policy._solve(context)
        return policy._infer(context)

    def _infer(self, context: Context) -> Model:
        self._situations += 1
        if self._compiles_at_once or (self.is_ground and self._situations > _PATIENCE and self.is_compact):
            compiled = self.compiled
            # A conflict with variables can reach a fact that no rule mentions, and so no compiled input.
            if not self._has_general_conflicts or context.literals <= compiled.instance.numbers.keys():
                conclusions = compiled.conclusions(facts := compiled.instance.facts(context))
                if conclusions is not None:
                    return Model(context, conclusions, partial(compiled.accepted, facts))
        return self._solve(context)

    def solve(self, context: Context | Iterable[Literal] = ()) -> Model:
        """The same model as `infer`, from one run of the solver and with no preparation."""
        policy, context = self._prepare(context)
        return policy._solve(context)

    def debate(self, context: Context | Iterable[Literal] = ()) -> "Debate":
        """The arguments behind the grounded model."""
        policy, context = self._prepare(context)
        return policy.debate_in(context)

    @collection_paused()
    def debate_in(self, prepared: Context) -> "Debate":
        """The same, for a context that the wording has already prepared."""
        from .debate import Debate

        return Debate(self._instance_in(prepared), prepared)

    def decide(self, data: Any, *, rules: bool = False, each: str | None = None) -> Any:
        """Decide a dict of a program's values, or every row of a Polars or pandas frame. Safe from several threads.

        A dict gives a dict of True, False or None for each conclusion. A frame gets a column of yes, no or null for
        each, and with `rules` one of the deciding rule. `each` says what a row is, such as "applicant".
        """
        if not isinstance(data, Mapping):
            from ..deciding.frames import decided

            return decided(self.form(map(str, data.columns), each), data, rules)
        form = self.form(data, each)
        if len(form.fields) < len(data) and not form.fields and form.missing:
            raise AdviseeError(
                "No name matches a condition of the policy.", f"It needs: {', '.join(form.missing[:10])}."
            )
        if self.is_draft:
            self.is_draft = False
            return form.answers_in(form.policy.solve(form.context(data)))
        return form.decide(data)

    def form(self, columns: Iterable[str], each: str | None = None) -> "Form":
        """How values or columns of these names bear on the conditions."""
        key = tuple(columns), each
        if (form := self._forms.get(key)) is None:
            from ..deciding.form import Form

            form = Form(self, *key)
            self._forms = {**(self._forms if len(self._forms) < 1000 else {}), key: form}
        return form

    def needs(self, has_column: Callable[[str], bool], each: str | None) -> "Needs":
        """What the forms with such columns share, so that a new set of names costs little."""
        if (found := next((needs for needs in self._needs if needs.suits(has_column, each)), None)) is None:
            from ..deciding.needs import Needs

            found = Needs(self, has_column, each)
            self._needs = [found, *self._needs[:32]]
        return found

    @cached_property
    def is_compact(self) -> bool:
        """Whether a policy without variables is small enough to ground for all situations at once."""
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
        """All the rules of a policy without variables."""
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
        return any(variables(literal.arguments) for conflict in self.conflicts for literal in conflict)

    def _prepare(self, context: Context | Iterable[Literal]) -> tuple["Policy", Context]:
        return self.wording.prepare(self, context if type(context) is Context else Context(context))

    @collection_paused()
    def _solve(self, context: Context) -> Model:
        self.check(context)
        rules, facts = self.graph.instances(context), context.literals
        # A condition that is a fact has no bearing on what holds, and in a large context most conditions are.
        reduced = [Rule(each.name, tuple([lit for lit in each.body if lit not in facts]), *each[2:]) for each in rules]

        def accepted() -> list[Rule]:
            found = Instance(rules, self.priorities, self.conflicts, context).status(context).accepted
            return [rule for rule in rules if rule in found]

        return Model(context, Instance(reduced, self.priorities, self.conflicts, context).solve(context), accepted)

    def _instance_in(self, context: Context) -> Instance:
        self.check(context)
        return Instance(self.graph.instances(context), self.priorities, self.conflicts, context)

    def check(self, context: Iterable[Literal]) -> None:
        """Refuse facts that break a declared conflict."""
        for left, right in declared_conflicts(self.conflicts, context):
            one, other = self.wording.phrase(left[0]), self.wording.phrase(right[0])
            raise Contradiction(f'The facts "{one}" and "{other}" are declared to conflict.', "Keep one of them.")
