"""When to compile a policy: once the solver has cost as much, beyond what the compiled program would have.

Costs are rough, and are counted in the time that the solver takes for one rule.
"""

_STARTING = 35
"""What any run of the solver costs."""
_COMPILING = 6
"""In runs of the solver on all the rules."""
_COMPILED_RULE = 1 / 250
"""What a rule costs the compiled program, whether or not it can apply."""
_MOST_RULES = 6000
"""More take many seconds to compile, which no small request should wait for on behalf of later ones."""


class Effort:
    def __init__(self, size: int) -> None:
        self._size, self._latest, self._forgone = size, 0, 0.0

    def note(self, rules: int) -> None:
        """A situation left so many rules to argue about, as the next ones are likely to."""
        self._latest = rules

    def favours_compiling(self, situations: float) -> bool:
        """Asked whenever some situations take an argument. The compiled program takes them all in one run."""
        saving = max(0, situations * (_STARTING + self._latest) - self._size * _COMPILED_RULE)
        self._forgone = self._forgone + saving if self._size <= _MOST_RULES else max(self._forgone, saving)
        return saving > 0 and self._forgone > _COMPILING * (_STARTING + self._size)
