"""Why does a robot turn back? Its exploration policy reads 96 sensors: four facts about each of 24 nearby cells."""

from advisee.explain import relevant_inputs

CELLS = [(ahead, right) for ahead in range(-2, 3) for right in range(-2, 3) if ahead or right]
FACTS = ("wall", "visited", "sample", "hazard")
SENSORS = {f"{fact} at {ahead}/{right}": (False, True) for ahead, right in CELLS for fact in FACTS}
HEADINGS = {"forward": (1, 0), "left": (0, -1), "right": (0, 1)}


def policy(readings):
    sensed = dict(zip(SENSORS, readings, strict=True))

    def appeal(heading):
        towards = [(a, r) for a, r in CELLS if a * HEADINGS[heading][0] + r * HEADINGS[heading][1] > 0]
        worth = {"wall": -1, "visited": -2, "sample": 5, "hazard": -4}
        return sum(worth[fact] * sensed[f"{fact} at {a}/{r}"] / (abs(a) + abs(r)) for a, r in towards for fact in FACTS)

    if sensed["hazard at 1/0"] and not sensed["wall at -1/0"]:
        return "back"
    return max(HEADINGS, key=appeal)


def explain(seed=0):
    return relevant_inputs(policy, SENSORS, max_relevant=2, seed=seed, of=lambda move: move == "back")


if __name__ == "__main__":
    found = explain()
    print("Does the robot turn back?", found, found.rules, sep="\n")
