"""The rules of which any one can be left out with no change to any conclusion."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from ..engine.ground_program import TRUE
from ..logic.rules import Literal, Term
from .appraisal import differing
from .worlds import Search


class Redundancy:
    def __init__(self, search: Search, switches: Mapping[str, Literal], asked: Sequence[Term]) -> None:
        """`switches` has the fact that takes out each rule. `asked` are the quantities whose values count."""
        self._search, self._world, self._switches, self._asked = search, search.worlds[0], switches, asked
        self._keys = count(1)

    def among(self, heads: Mapping[str, Iterable[Literal]], conclusions: list[Literal]) -> list[str]:
        """Of the rules in `heads`, which has what each concludes."""
        world, names = self._world, list(heads)
        if self._search.quantities.involved:  # Two rules may give one value in different words.
            return self._unchanged("holds", dict.fromkeys(names, conclusions))
        near = {
            name: list({each: None for head in own for each in (head, *world.instance.opponents(head))})
            for name, own in heads.items()
        }
        names = self._unchanged("holds", near)
        # Outside a cycle, what leaves its own conclusion as it was, and as possible as it was, leaves all the rest.
        simple = {
            name: near[name]
            for name in names
            if not any(world.copy.is_on_cycle(world.atom("holds", each)) for each in near[name])
        }
        settled = set(self._unchanged("possible", simple))
        settled.update(self._unchanged("holds", {name: conclusions for name in names if name not in settled}))
        return [name for name in names if name in settled]

    def _unchanged(self, predicate: str, literals: Mapping[str, list[Literal]]) -> list[str]:
        """The rules without which their literals are always just as `holds` or `possible`, and values the same."""
        search, world, question = self._search, self._world, "compare" if predicate == "holds" else "watch"
        keys, exports, facts = {}, [], []
        for name, watched in literals.items():
            key = keys[name] = next(self._keys)
            values, appraisal = world.varied({self._switches[name]: TRUE}, watched, without=name)
            if self._asked:
                changes = (
                    differing(search.calculator, world.appraisal.value(q), appraisal.value(q)) for q in self._asked
                )
                exports.append(("unequal", (key,), search.circuit.gate([each] for each in changes)))
                facts.append(f"appraise(step,{key},{key}).")
            for literal in watched:
                own, varied = world.value(predicate, literal), world.value(predicate, literal, values)
                if own != varied:
                    number = search.number(literal)
                    exports += [(predicate, (0, number), own), (predicate, (key, number), varied)]
                    facts.append(f"{question}(step,{key},0,{key},{number}).")
        search.export(exports)
        search.ground("search_diff", facts)
        changed = search.reachable(map(str, keys.values()))
        return [name for name, key in keys.items() if str(key) not in changed]
