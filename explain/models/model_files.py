"""Loading a trained model from a file or an import path."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from functools import reduce
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from ...kb.errors import AdviseeError, FileProblem, extra
from ...kb.files import StrPath
from .failures import summary

PICKLE_SUFFIXES = (".pkl", ".pickle", ".joblib", ".sav")

_IMPORT_PATH = re.compile(r"(?P<module>.+\.py|\w+(\.\w+)*):(?P<name>\w+(\.\w+)*)")
_KINDS = "Give an .onnx or .skops file, a file that XGBoost or LightGBM saved, or an import path such as scoring:model."
_PERMISSION = "If you trust its author, pass --allow-pickle (in Python: allow_pickle=True)."

# skops leaves these to the caller's judgement. They hold data alone; the two kinds of tree are checked after loading.
_TREE = "sklearn.tree._tree.Tree"
_BOOSTED_TREE = "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor"
_PLAIN_DATA = [
    _TREE,
    _BOOSTED_TREE,
    "numpy.dtype",
    "sklearn.compose._column_transformer._RemainderColsList",
    "sklearn.compose._column_transformer.make_column_selector",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.neural_network._stochastic_optimizers.SGDOptimizer",
]
# A booster's state goes to the same parser of its library as a model file of that library does.
_BOOSTERS = [
    "collections.OrderedDict",
    "lightgbm.basic.Booster",
    "lightgbm.sklearn.LGBMClassifier",
    "lightgbm.sklearn.LGBMRegressor",
    "xgboost.core.Booster",
    "xgboost.sklearn.XGBClassifier",
    "xgboost.sklearn.XGBRegressor",
    "xgboost.sklearn.XGBRFClassifier",
    "xgboost.sklearn.XGBRFRegressor",
]
# Searches, selectors and calibration keep how they scored and split in training. These compute, and do nothing else.
_TRAINING_AIDS = re.compile(
    r"sklearn\.(metrics\._(scorer|classification|ranking|regression)|model_selection\._split"
    r"|feature_selection\._(univariate_selection|mutual_info)|calibration|_loss\.(loss|link|_loss))\.\w+"
)


def load_model(source: StrPath, *, allow_pickle: bool = False) -> Any:
    """The model itself: an `onnx.ModelProto`, an estimator, a booster, or whatever an import path names.

    `source` is an .onnx file, a .skops file, a file of XGBoost or LightGBM, or `module:name` or `file.py:name`.
    Loading a pickle runs any code that its author put in it, so that needs `allow_pickle`, as does a skops file with
    types that we cannot vouch for.
    """
    path = Path(source)
    named = _IMPORT_PATH.fullmatch(os.fspath(source))
    suffix = path.suffix.lower()
    try:
        if named and not path.exists():
            return _imported(named["module"], named["name"])
        if not path.is_file():
            raise FileProblem(f"There is no model file {path}.", _KINDS)
        if suffix == ".onnx":
            return _onnx(path)
        if suffix == ".skops":
            return _skops(path, allow_pickle)
        if suffix in PICKLE_SUFFIXES:
            return _pickle(path, allow_pickle)
        with path.open("rb") as file:
            opening = file.read(200)
        if re.match(rb"tree\r?\nversion=", opening):
            return _lightgbm(path)
        if opening.startswith(b"{") and b"learner" in opening:
            return _xgboost(path)
    except AdviseeError:
        raise
    except Exception as error:  # Each format, and the user's own module, fails in ways of its own.
        raise FileProblem(
            f"Cannot load the model {source}: {summary(error)}", "Check the name, or save the model again."
        ) from error
    raise FileProblem(f"{path} is no kind of model that I know.", _KINDS)


def import_path(path: Path) -> str | None:
    """What `load_model` would import for a name that was joined to a folder. None if it names a file."""
    named = None if path.exists() else _IMPORT_PATH.fullmatch(path.name)
    return named and (str(path) if named["module"].endswith(".py") else path.name)


def named_from(source: str, folder: Path) -> Path:
    """The model's name for a base in the folder: a module's name stays as it is."""
    return folder / source if import_path(Path(source)) == source and ".py:" not in source else Path(source)


def _imported(module: str, name: str) -> Any:
    file = Path(module)
    folder, module = (file.parent, file.stem) if module.endswith(".py") else (Path.cwd(), module)
    if str(folder.resolve()) not in sys.path:  # It stays, because the module may import its neighbours later.
        sys.path.insert(0, str(folder.resolve()))
    loaded = import_module(module)
    if file.suffix == ".py" and Path(loaded.__file__ or "").resolve() != file.resolve():
        raise FileProblem(f"Cannot load {file}: another module is called {module}.", "Check the path, or rename it.")
    return reduce(getattr, name.split("."), loaded)


def _onnx(path: Path) -> Any:
    with extra("models"):
        import onnx

    model = onnx.load(path, format="protobuf")
    if not model.graph.output:
        raise FileProblem(f"{path} holds no ONNX model.", "Export the model again.")
    return model


def _xgboost(path: Path) -> Any:
    with extra("boosters"):
        import xgboost

    content = bytearray(path.read_bytes())
    booster = xgboost.Booster(model_file=content)
    saved_by = booster.attr("scikit_learn")
    if saved_by is None:
        return booster
    # An estimator stops at its best iteration, so it must come back as one.
    model = xgboost.XGBClassifier() if "classifier" in saved_by else xgboost.XGBRegressor()
    model.load_model(content)
    return model


def _lightgbm(path: Path) -> Any:
    with extra("boosters"):
        import lightgbm

    text = path.read_text(encoding="utf-8")
    if "end of trees" not in text:  # LightGBM ends the whole process on a file that stops among its trees.
        raise FileProblem(f"{path} is cut short.", "Save the model again.")
    return lightgbm.Booster(model_str=text)


def _pickle(path: Path, allowed: bool) -> Any:
    if not allowed:
        raise FileProblem(
            f"{path} is a pickle, and loading a pickle runs any code that is in it.",
            f"{_PERMISSION} Or save the model with skops or as ONNX.",
        )
    with extra("models"):
        import joblib

    return joblib.load(path)


def _skops(path: Path, trusting: bool) -> Any:
    with extra("models"):
        import skops.io

    types = skops.io.get_untrusted_types(file=path)
    doubtful = sorted(name for name in types if name not in (*_PLAIN_DATA, *_BOOSTERS) and not _is_training_aid(name))
    if doubtful and not trusting:
        raise FileProblem(f"Loading {path} could run code, because it holds {', '.join(doubtful)}.", _PERMISSION)
    with extra("boosters") if set(types) & set(_BOOSTERS) else nullcontext():
        model = skops.io.load(path, trusted=types)
    if not all(_sound_trees(model, 0, set())):
        raise FileProblem(f"{path} is damaged: a tree points outside itself.", "Save the model again.")
    return model


def _is_training_aid(name: str) -> bool:
    """It must be defined in one of those modules, not merely imported there."""
    if not _TRAINING_AIDS.fullmatch(name):
        return False
    module, _, attribute = name.rpartition(".")
    return getattr(getattr(import_module(module), attribute, None), "__module__", None) == module


def _sound_trees(part: Any, width: int, seen: set[int]) -> Iterator[bool]:
    """Whether each tree in `part` keeps its indices in range. scikit-learn follows them unchecked."""
    if id(part) in seen:
        return
    seen.add(id(part))
    kind = f"{type(part).__module__}.{type(part).__name__}"
    if kind == _TREE:
        yield _in_range(part.children_left, part.children_right, part.feature, part.children_left != -1, width)
    elif kind == _BOOSTED_TREE:
        nodes = part.nodes
        yield _in_range(nodes["left"], nodes["right"], nodes["feature_idx"], nodes["is_leaf"] == 0, width)
    elif isinstance(part, list | tuple | dict) or (isinstance(part, np.ndarray) and part.dtype == object):
        for item in part.values() if isinstance(part, dict) else part.flat if isinstance(part, np.ndarray) else part:
            yield from _sound_trees(item, width, seen)
    elif hasattr(part, "__dict__") and not isinstance(part, type):
        yield from _sound_trees(vars(part), vars(part).get("n_features_in_", width), seen)


def _in_range(left: np.ndarray, right: np.ndarray, column: np.ndarray, inner: np.ndarray, width: int) -> bool:
    nodes = np.flatnonzero(inner)
    children = np.stack([left[nodes], right[nodes]])
    forwards = ((nodes < children) & (children < len(left))).all()
    return bool(len(left) and forwards and ((column[nodes] >= 0) & (column[nodes] < width)).all())
