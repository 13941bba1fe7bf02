"""A picture of the regions."""

from pathlib import Path
from typing import Any

import numpy as np

from ...grammar.descriptions import phrase
from ...grammar.write.phrasing import percent
from ...kb.errors import FileProblem, extra
from ...kb.files import StrPath, replacing
from .cover import telling
from .description import Description
from .partition import NO, UNDECIDED, YES
from .samples import draw
from .thresholds import holds

COLOURS = {YES: (0.0, 0.45, 0.7), NO: (0.9, 0.62, 0.0), UNDECIDED: (0.92, 0.92, 0.92)}
PIXELS = 256


def new_figure(**options: Any) -> Any:
    with extra("models"):
        from matplotlib.figure import Figure

    return Figure(layout="constrained", **options)


def check_picture_name(path: StrPath) -> None:
    if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise FileProblem(
            f"The name {path} does not say what kind of picture to draw.", "End it in .png, .svg or .pdf."
        )


def save_figure(figure: Any, path: StrPath, dpi: int = 100) -> None:
    check_picture_name(path)
    with replacing(path) as draft:
        figure.savefig(draft, dpi=dpi)


def plot(description: Description, path: StrPath) -> None:
    """Draw the verdicts over the two inputs that tell most. Colours are averaged over the other inputs."""
    figure = new_figure(figsize=(6.4, 5.4))
    from matplotlib.patches import Patch

    vocabulary, axes = description.vocabulary, figure.add_subplot()
    shown = _telling_inputs(description)
    # An input that has a single value still needs some width.
    ranges = [(vocabulary.low[c], vocabulary.high[c] if vocabulary.spans[c] else vocabulary.high[c] + 1) for c in shown]
    if description.question.usually:
        points, cases = _sampled(description)
        heights = points[shown[1]] if len(shown) > 1 else np.linspace(0, 1, len(cases))
        axes.scatter(points[shown[0]], heights, 4, [COLOURS[YES if case else NO] for case in cases])
        legend = {YES: "sampled: yes", NO: "sampled: no"}
    else:
        extent = (*ranges[0], *(ranges[1] if len(shown) > 1 else (0, 1)))
        axes.imshow(_picture(description, shown), origin="lower", extent=extent, aspect="auto")
        yes, no, undecided = map(percent, description.shares)
        legend = {YES: f"proved yes, {yes}", NO: f"proved no, {no}", UNDECIDED: f"undecided, {undecided}"}
    for axis, column in zip((axes.xaxis, axes.yaxis), shown, strict=False):
        if values := vocabulary.categories.get(vocabulary.names[column]):
            axis.set_ticks(
                np.arange(len(values)) + (0 if description.question.usually else 0.5), values, parse_math=False
            )
    axes.set_xlabel(vocabulary.names[shown[0]], parse_math=False)
    if len(shown) > 1:
        axes.set_ylabel(vocabulary.names[shown[1]], parse_math=False)
    else:
        axes.set_yticks([])
    averaged = (
        "\n(averaged over the other inputs)" if vocabulary.inputs > 2 and not description.question.usually else ""
    )
    axes.set_title(f"Where {phrase(description.question.condition)}{averaged}", parse_math=False, wrap=True)
    patches = [Patch(color=COLOURS[verdict], label=label) for verdict, label in legend.items()]
    figure.legend(handles=patches, loc="outside lower center", ncols=3, frameon=False)
    save_figure(figure, path)


def _sampled(description: Description) -> tuple[np.ndarray, np.ndarray]:
    vocabulary, partition = description.vocabulary, description.partition
    points = vocabulary.rows
    if points is None:
        points = draw(vocabulary, partition, np.arange(partition.count), 4000, np.random.default_rng(0))
    points = points[:, :: max(1, points.shape[1] // 4000)]
    formula = vocabulary.formula(description.question.condition)
    return points, holds(formula, np.vstack([points, vocabulary.model.run(points)]))


def _telling_inputs(description: Description) -> list[int]:
    points, cases = _sampled(description)
    if cases.all() or not cases.any():
        return list(range(len(points)))[:2]
    return telling(points[:, cases], points[:, ~cases], 2)


def _picture(description: Description, shown: list[int]) -> np.ndarray:
    vocabulary, partition = description.vocabulary, description.partition
    edges = [[np.zeros(partition.count, int), np.full(partition.count, PIXELS)] for _ in range(2)]
    for axis, column in enumerate(shown):
        if span := vocabulary.spans[column]:
            ends = ((corner[column] - vocabulary.low[column]) / span for corner in partition.corners())
            edges[axis] = [np.rint(end * PIXELS).astype(int) for end in ends]
    (left, right), (bottom, top) = edges
    depth = partition.volume / np.maximum((right - left) * (top - bottom), 1)
    # Each box marks its four corners, and two running sums fill it in.
    layers = np.zeros((3, PIXELS + 1, PIXELS + 1))
    for row, column, sign in ((bottom, left, 1), (bottom, right, -1), (top, left, -1), (top, right, 1)):
        np.add.at(layers, (partition.verdict, row, column), sign * depth)
    layers = layers.cumsum(1).cumsum(2)[:, :-1, :-1].clip(1e-15)
    return np.einsum("vyx,vc->yxc", layers / layers.sum(0), [COLOURS[verdict] for verdict in range(3)]).clip(0, 1)
