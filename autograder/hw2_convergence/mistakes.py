"""Each function's catalogue of mistakes."""

from autograder.hw2_convergence.catalogues import iterates, monte_carlo, operator_mistakes, returns, td

CATALOGUES = {
    "discounted_return": returns.CATALOGUE,
    "robbins_monro": iterates.CATALOGUE,
    "bellman_policy": operator_mistakes.POLICY,
    "bellman_optimality": operator_mistakes.OPTIMALITY,
    "td0_prediction": td.CATALOGUE,
    "mc_prediction": monte_carlo.CATALOGUE,
}
