"""Why did A* take this bridge? The map has 50 x 50 cells, and each of the 2,500 may be blocked."""

import heapq
import random

from advisee.explain import relevant_inputs

SIZE, RIVER = 50, 25
NORTH_BRIDGE, SOUTH_BRIDGE = (11, 12), (38, 39)
START, GOAL = (14, 4), (14, 45)
STEPS = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]


def route(blocked):
    """The cells of a shortest path, or none. The river can be crossed only on a bridge."""
    came_from, cost, frontier = {START: None}, {START: 0}, [(0, 0, START)]
    while frontier:
        *_, cell = heapq.heappop(frontier)
        if cell == GOAL:
            path = []
            while cell:
                path.append(cell)
                cell = came_from[cell]
            return path[::-1]
        for down, across in STEPS:
            row, column = step = cell[0] + down, cell[1] + across
            if not (0 <= row < SIZE and 0 <= column < SIZE) or cost.get(step, SIZE**2) <= cost[cell] + 1:
                continue
            water = column == RIVER and row not in NORTH_BRIDGE + SOUTH_BRIDGE
            if step == GOAL or not (water or blocked[row * SIZE + column]):
                came_from[step], cost[step] = cell, cost[cell] + 1
                left = max(abs(row - GOAL[0]), abs(column - GOAL[1]))
                heapq.heappush(frontier, (cost[step] + left, left, step))
    return []


def crosses_south(path):
    return any((row, RIVER) in path for row in SOUTH_BRIDGE)


def todays_map():
    """Scattered rocks, and a lorry across the north bridge."""
    rocks = random.Random(1)
    blocked = [column != RIVER and rocks.random() < 0.03 for _ in range(SIZE) for column in range(SIZE)]
    for row in NORTH_BRIDGE:
        blocked[row * SIZE + RIVER] = True
    return blocked


def explain(seed=0):
    cells = {f"cell {row}/{column}": ("free", "blocked") for row in range(SIZE) for column in range(SIZE)}
    today = ["blocked" if rock else "free" for rock in todays_map()]
    # Half of a random map would be rock, with no path at all. So look at maps that differ in up to 250 cells.
    return relevant_inputs(
        lambda cells: route([cell == "blocked" for cell in cells]),
        cells,
        max_relevant=4,
        seed=seed,
        of=crosses_south,
        near=today,
        radius=250,
    )


if __name__ == "__main__":
    found = explain()
    print("Does the path cross the south bridge?", found, found.rules, sep="\n")
