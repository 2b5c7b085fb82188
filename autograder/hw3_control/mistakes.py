"""The catalogue of mistakes for each of hw3's functions."""

from autograder.hw3_control.catalogues.evaluation import EVALUATE
from autograder.hw3_control.catalogues.learners import LEARN_FROM_LOG, Q_LEARNING, SARSA
from autograder.hw3_control.catalogues.policy import EPSILON_GREEDY

CATALOGUES = {
    "epsilon_greedy": EPSILON_GREEDY,
    "q_learning": Q_LEARNING,
    "sarsa": SARSA,
    "learn_from_log": LEARN_FROM_LOG,
    "evaluate": EVALUATE,
}
