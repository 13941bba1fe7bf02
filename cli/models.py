"""The argument and flag of every command that loads a trained model with `explain.models.load_model`."""

from typing import Annotated

import typer

Model = Annotated[
    str, typer.Argument(metavar="MODEL", help="An .onnx or .skops file, or an import path such as scoring:model.")
]
AllowPickle = Annotated[
    bool, typer.Option("--allow-pickle", help="Load a pickled model. This runs any code that is in the file.")
]
