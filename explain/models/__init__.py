"""Trained models: loading them, calling them, and reading their trees and weights.

A model's *inputs* are the columns that it is given. Its pipeline makes *prepared* columns of them, and its last step,
an `Ensemble` of trees or a `Weights` matrix, turns those into a *score* for each class.
"""

from .failures import summary as summary
from .model_files import load_model as load_model
