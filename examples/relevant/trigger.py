"""Finding a trigger that was planted in a policy, by its influence.

The policy steers by a 12 x 12 screen. Honest decisions rest a little on many pixels. A planted one rests wholly on a
few, which shows near a screen where the policy misbehaves.
"""

import numpy as np

from advisee.explain import influence

SIDE = 12
ACTIONS = np.array(["left", "right", "fire", "dive"])
WEIGHTS = np.random.default_rng(0).normal(size=(SIDE * SIDE, 3))
TRIGGER = [row * SIDE + column for row in (1, 2) for column in (8, 9, 10)]
PIXELS = {f"pixel {row}/{column}": (0, 1) for row in range(SIDE) for column in range(SIDE)}


def policy(screens):
    screens = np.array(screens)
    return ACTIONS[np.where(screens[:, TRIGGER].all(axis=1), 3, ((screens - 0.5) @ WEIGHTS).argmax(axis=1))]


def screen(poisoned):
    pixels = np.random.default_rng(1).integers(0, 2, SIDE * SIDE)
    pixels[TRIGGER] |= poisoned
    return pixels.tolist()


def suspects(pixels):
    """The pixels that, alone, surely change the action more often than not."""
    scores = influence(policy, PIXELS, samples=100, near=pixels, radius=12, batch=True)
    return [each for each in scores if each.low > 0.5]


if __name__ == "__main__":
    for name, poisoned in (("an ordinary screen", False), ("the screen where it dives", True)):
        found = suspects(screen(poisoned))
        print(f"Near {name}, {len(found)} pixels decide alone.")
        for each in found:
            print(f"  {each.name}: {each.score:.0%} ± {each.error:.0%}")
