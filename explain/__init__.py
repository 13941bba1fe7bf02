"""Trained models: relevant inputs, rule extraction, descriptions and operator selection."""

from ..kb.exports import on_first_use

_HOMES = {
    "load_model": ".models",
}
__getattr__ = on_first_use(__name__, _HOMES)
