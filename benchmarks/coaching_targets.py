"""Seeded targets for coaching: trees of defaults and exceptions over one conclusion."""

import random

from advisee.kb.logic.rules import Literal, Rule
from advisee.kb.policy import Policy


def exception_trees(size, seed, inputs=20, shuffled=False):
    """Each exception adds a condition to an earlier rule and reverses its conclusion. A later rule wins."""
    rng, atoms = random.Random(seed), [Literal(f"p{index}") for index in range(inputs)]
    bodies, seen = [], set()
    while len(bodies) < size:
        shallow = [body for body in bodies if len(body) < 5]
        parent = rng.choice(shallow) if shallow and rng.random() < 0.85 else ()
        for atom in rng.sample(
            [a for a in atoms if a not in parent and -a not in parent], rng.randint(1, 6) if parent else 1
        ):
            body = (*parent, atom if rng.random() < 0.6 else -atom)
            if frozenset(body) not in seen and len(bodies) < size:
                seen.add(frozenset(body))
                bodies.append(body)
    birth = {body: place for place, body in enumerate(bodies)}
    bodies.sort(key=lambda body: [birth[body[: depth + 1]] for depth in range(len(body))])
    if shuffled:
        rng.shuffle(bodies)
    return Policy(Rule(f"R{i}", body, Literal("h", (), len(body) % 2 == 1), i) for i, body in enumerate(bodies))
