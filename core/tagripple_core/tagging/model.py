"""From the evidence on a network's photos to a calibrated chance for each photo and tag."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from tagripple_core.arrays import Doubles, Flags
from tagripple_core.tagging.evidence import Evidence, with_last_column
from tagripple_core.tagging.network import Network
from tagripple_core.tagging.recipe import Recipe
from tagripple_core.tagging.regression import logit, regress


@dataclass(frozen=True)
class Model:
    """Columns are the tags, and last "no tags at all"."""

    scores: Doubles
    """(photos, columns). An informative answer's row is what the others say of it."""
    mix: Doubles
    """(graphs, columns): how far each tag follows each graph."""
    weights: Doubles
    ceilings: Doubles
    """(columns,): the highest chance that the evidence can justify; 0 if there is none."""
    testable: Flags
    """(informative answers, columns): whether the tag would be known without that answer."""
    unseen: float

    def chances(self, scores: Doubles, name_matches: Doubles) -> Doubles:
        base, score_weight, name_weight = self.weights
        logits = base + score_weight * logit(scores) + name_weight * name_matches
        return np.asarray(expit(logits) * self.ceilings)


def fit(network: Network, evidence: Evidence, name_matches: Doubles) -> Model:
    """`name_matches` is (photos, columns): how well a photo fits a tag's name, or 0."""
    recipe = network.recipe
    known = np.flatnonzero(evidence.informative)
    labels = evidence.labels()
    pins = with_last_column(np.where(evidence.no, 0, np.where(evidence.yes, 1, np.nan)), np.nan)
    pins[evidence.informative] = np.nan
    # With no answer to say where a tag ends, one that the user accepted must fade like a keyword.
    hints = (with_last_column(evidence.keywords, 0) > 0) | ((pins == 1) & (len(known) == 0))

    uses = labels.sum(axis=0)
    known_elsewhere = hints.any(axis=0) | (pins == 1).any(axis=0)
    testable = (uses > labels) | known_elsewhere
    share = uses / max(len(known), 1)
    by_graph = np.zeros((len(network.for_answers), *pins.shape))
    if len(known):
        spread = [each.spread(known, labels - share, pins - share) for each in network.for_answers]
        by_graph = np.clip(share + np.array(spread), 0, 1)
    mix = _mix_of_graphs(by_graph[:, known], labels, testable, recipe)
    scores = np.einsum("gpc,gc->pc", by_graph, mix)
    if hints.any():
        scores = np.maximum(scores, _spread_hints(network, hints, pins == 0, mix))

    tests = testable & evidence.unaided[known, None] & ~hints[known]
    inputs = [np.ones(tests.sum()), logit(scores[known][tests]), name_matches[known][tests]]
    weights, _ = regress(
        np.column_stack(inputs), labels[tests] * 1.0, 1, recipe.calibration, recipe.calibration_sd
    )
    witnesses = len(known) + (hints | ~np.isnan(pins)).sum(axis=0)
    return Model(
        scores=scores,
        mix=mix,
        weights=weights,
        # Laplace's rule of succession: one answer cannot make a whole album certain.
        ceilings=((uses > 0) | known_elsewhere) * (witnesses + 1) / (witnesses + 2),
        testable=testable,
        # Good and Turing: tags that were used once say how many have not been used yet.
        unseen=float(((uses == 1) & ~known_elsewhere)[:-1].sum() / max(len(known), 1)),
    )


def _mix_of_graphs(left_out: Doubles, labels: Flags, testable: Flags, recipe: Recipe) -> Doubles:
    """Each graph's weight for each tag, by how well it foretells the answers left out."""
    base, score_weight, _ = recipe.calibration
    margins = (base + score_weight * logit(left_out)) * np.where(labels, 1, -1)
    losses = (np.logaddexp(0, -margins) * testable).sum(axis=1)
    tags_per_photo = max(labels.sum() / max(len(labels), 1), 1)
    album_losses = losses.sum(axis=1, keepdims=True) / tags_per_photo
    merits = -recipe.album_trust * album_losses - recipe.tag_trust * losses
    return np.asarray(softmax(merits, axis=0))


def _spread_hints(network: Network, hints: Flags, rejected: Flags, mix: Doubles) -> Doubles:
    """Scores from evidence for "yes" alone. They are only ever used to raise others."""
    tagged = np.flatnonzero(hints.any(axis=1))
    pins = np.where(rejected, 0, np.nan)
    by_graph = [
        each.spread(tagged, hints[tagged].astype(float), pins) for each in network.for_keywords
    ]
    return np.asarray(
        np.clip(network.recipe.keyword_gain * np.einsum("gpc,gc->pc", by_graph, mix), 0, 1)
    )
