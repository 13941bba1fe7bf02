"""Learning which operator makes a description more or less abstract. The manual is docs/operator-selection.md.

The words are those of Bayani, "A Learning-Based Method for Automatic Operator Selection in the Fanoos XAI System". A
*state* is a description with its parameters, an *operator* makes the next state, and *selectors* vote on operators.
"""

from .autouser import Autouser
from .conversation import Conversation
from .learner import RULES, OperatorLearner, SelectionRule
from .memory import load_learner, save_weights, user_memory
from .plots import plot_practice
from .practice import Practice, practise
from .state import State, reward
from .state_operators import OPERATORS, START, StateOperator, find_operator

__all__ = [
    "OPERATORS",
    "RULES",
    "START",
    "Autouser",
    "Conversation",
    "OperatorLearner",
    "Practice",
    "SelectionRule",
    "State",
    "StateOperator",
    "find_operator",
    "load_learner",
    "plot_practice",
    "practise",
    "reward",
    "save_weights",
    "user_memory",
]
