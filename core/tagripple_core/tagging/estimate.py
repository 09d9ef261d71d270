"""How good the guesses are likely to be.

Exemplars are the photos that are hardest to guess, so their own F1 reads too low. Instead, each
photo's F1 is foretold from its expected F1 and its nearness to the answers. The answers that
were given unaided, each left out in turn, correct that forecast.
"""

import numpy as np
from scipy.special import expit

from tagripple_core.arrays import Doubles, Flags
from tagripple_core.records import Estimate
from tagripple_core.tagging.evidence import Evidence
from tagripple_core.tagging.network import Network
from tagripple_core.tagging.recipe import Recipe
from tagripple_core.tagging.regression import logit, regress
from tagripple_core.tagging.scoring import f1_scores

_Z_90 = 1.645
_TYPICAL_NEARNESS = 0.1


def nearness_to_answers(network: Network, evidence: Evidence) -> Doubles:
    """One column. An answered photo's is its nearness to the others."""
    known = np.flatnonzero(evidence.informative)
    return network.for_nearness.spread(known, np.ones((len(known), 1))) - _TYPICAL_NEARNESS


def estimate_f1(
    evidence: Evidence, chosen: Flags, expected: Doubles, nearness: Doubles, recipe: Recipe
) -> Estimate:
    """The mean F1 of the unanswered ones among these photos, which stand for all that are."""
    checks, rest = evidence.unaided, ~evidence.answered
    inputs = np.column_stack([np.ones(len(chosen)), logit(expected, 0.05), nearness])
    outcomes = f1_scores(chosen[checks], (evidence.yes | evidence.keywords)[checks])
    worth = np.where(evidence.blind[checks], recipe.blind_worth, 1)
    weights, precision = regress(
        inputs[checks], outcomes, worth, recipe.forecast, recipe.forecast_sd
    )

    forecasts = expit(inputs[rest] @ weights)
    slope = (forecasts * (1 - forecasts)) @ inputs[rest] / len(forecasts)
    from_weights = slope @ np.linalg.solve(precision, slope)
    from_luck = recipe.photo_sd**2 / len(forecasts)
    margin = _Z_90 * float(np.sqrt(from_weights + from_luck + recipe.model_sd**2))
    mean = float(forecasts.mean())
    return Estimate(mean, max(mean - margin, 0.0), min(mean + margin, 1.0))


def f1_by_tag(chances: Doubles, chosen: Flags) -> Doubles:
    """Each tag's expected F1 over these photos."""
    hits = (chances * chosen).sum(axis=0)
    return np.asarray(2 * hits / np.maximum(chances.sum(axis=0) + chosen.sum(axis=0), 1e-9))
