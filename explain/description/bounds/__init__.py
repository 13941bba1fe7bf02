"""Sound bounds on the outputs of a model over boxes of inputs."""

from .classes import Leads
from .enclosure import Bounder, Enclosure, Unsupported, rivals
from .estimators import bound_estimator, gives_probabilities
from .graph import Linear
from .network import Network

__all__ = [
    "Bounder",
    "Enclosure",
    "Leads",
    "Linear",
    "Network",
    "Unsupported",
    "bound_estimator",
    "gives_probabilities",
    "rivals",
]
