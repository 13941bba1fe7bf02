"""Small random models and questions to practise on."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from ...grammar.descriptions import Both, Condition, ModelQuestion, ModelWord
from ...kb.errors import extra
from ..description import Describer, Description, Domain, Settings

TRAINING = ("tanh network", "linear", "tree")
HELD_OUT = ("ReLU network", "polynomial", "forest", "classifier")
"""Success is measured on kinds of model that practice never met."""
QUESTIONS_PER_MODEL = 3


def exercises(
    kinds: tuple[str, ...], seed: list[int], *, varied: bool = False
) -> Iterator[tuple[Describer, Description]]:
    """First descriptions, without end. With `varied`, half of them start from other than the default settings."""
    random = np.random.default_rng(seed)
    for turn in count():
        describer = _describer(kinds[turn % len(kinds)], random)
        for _ in range(QUESTIONS_PER_MODEL):
            # From boxes that are already tiny, halving and doubling ε would have no chance to show anything.
            settings = Settings(2.0 ** -int(random.integers(2, 8)))
            if varied and random.random() < 0.5:
                wording = ("words", "mixed", "numbers")[random.integers(3)]
                lines, length = random.integers(1, [10, 7]).tolist()
                settings = Settings(settings.epsilon, wording=wording, lines=lines, length=length)
            first = describer.ask(_question(describer, random), settings)
            if first.case:  # Footnote 22: there is nothing to adjust about what never happens.
                yield describer, first


def _describer(kind: str, random: np.random.Generator) -> Describer:
    inputs = int(random.integers(2, 4))
    names = [f"x{place + 1}" for place in range(inputs)]
    model = _model(kind, inputs, random)
    domain = Domain(dict.fromkeys(names, (-1, 1)), ["class"] if kind == "classifier" else ["y1", "y2"])
    describer = Describer(model, domain, seconds=np.inf, seed=int(random.integers(2**31)))
    describer.boxes, describer.samples = 600, 384
    return describer


def _model(kind: str, inputs: int, random: np.random.Generator) -> object:
    with extra("models"):
        from sklearn.ensemble import RandomForestRegressor
        from sklearn.linear_model import LinearRegression, LogisticRegression
        from sklearn.neural_network import MLPRegressor
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import PolynomialFeatures
        from sklearn.tree import DecisionTreeRegressor

    points = random.uniform(-1, 1, (200, inputs))
    waves = np.sin(points @ random.normal(0, 1.3, (inputs, 4)) + random.normal(size=4))
    targets = waves @ random.normal(size=(4, 2))
    if kind == "classifier":
        thirds = np.digitize(targets[:, 0], np.quantile(targets[:, 0], [1 / 3, 2 / 3]))
        return make_pipeline(PolynomialFeatures(2), LogisticRegression()).fit(points, np.array(["a", "b", "c"])[thirds])
    if kind.endswith("network"):
        network = MLPRegressor(hidden_layer_sizes=(8,), activation=kind.split()[0].lower(), random_state=0)
        network.partial_fit(points, targets)  # Only to give it its shape; the weights are random.
        network.coefs_ = [random.normal(0, 1.2, weights.shape) for weights in network.coefs_]
        return network
    models = {
        "linear": LinearRegression,
        "tree": lambda: DecisionTreeRegressor(max_depth=5, random_state=0),
        "polynomial": lambda: make_pipeline(PolynomialFeatures(3), LinearRegression()),
        "forest": lambda: RandomForestRegressor(4, max_depth=4, random_state=0),
    }
    return models[kind]().fit(points, targets)


def _question(describer: Describer, random: np.random.Generator) -> ModelQuestion:
    vocabulary = describer.vocabulary

    def level(names: list[str]) -> Condition:
        words = ("very low", "low", "normal", "in the upper half", "high", "very high")
        return ModelWord(str(random.choice(names)), str(random.choice(words)))

    on_input = level(vocabulary.names[: vocabulary.inputs])
    if vocabulary.label:
        on_output: Condition = ModelWord(vocabulary.label, str(random.choice(vocabulary.model.classes)))
    else:
        on_output = level(vocabulary.names[vocabulary.inputs :])
    usually, draw = bool(random.random() < 0.25), random.random()
    if draw < 0.6:
        return ModelQuestion("when", on_output, usually)
    if draw < 0.8:
        return ModelQuestion("what", on_input, usually)
    return ModelQuestion("circumstances", Both((on_input, on_output)), usually)
