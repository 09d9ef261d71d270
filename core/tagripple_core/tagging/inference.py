"""From the user's answers to every other photo's tags, and how good those are likely to be."""

from dataclasses import dataclass

import numpy as np

from tagripple_core.arrays import Flags, Floats
from tagripple_core.records import Estimate
from tagripple_core.tagging.graph import Graph, neighbour_graph
from tagripple_core.tagging.propagation import propagate
from tagripple_core.tagging.scoring import f1_scores
from tagripple_core.tagging.similarity import Cues
from tagripple_core.tagging.tag_sets import best_tag_sets

_FOLDS = 10
_Z_90 = 1.645


@dataclass(frozen=True)
class Evidence:
    answered: Flags
    """(photos,): whose tags are known in full."""
    yes: Flags
    """(photos, tags), and so is `no`."""
    no: Flags


@dataclass(frozen=True)
class Inference:
    chances: Floats
    chosen: Flags
    estimate: Estimate | None


def tag_graph(cues: Cues) -> Graph:
    return neighbour_graph(cues.similarity, len(cues), neighbours=7, power=3)


def infer(graph: Graph, evidence: Evidence) -> Inference:
    known = evidence.answered[:, None] | evidence.yes | evidence.no
    chances = _chances(graph, evidence.yes, known)
    chosen, _ = best_tag_sets(chances)
    return Inference(chances, chosen, _cross_validate(graph, evidence, known))


def _chances(graph: Graph, yes: Flags, known: Flags) -> Floats:
    return propagate(graph, yes.astype(np.float32), known).clip(0, 1)


def _cross_validate(graph: Graph, evidence: Evidence, known: Flags) -> Estimate | None:
    """Hide a tenth of the answers at a time, and score the tags that those photos then get."""
    answered = np.flatnonzero(evidence.answered)
    if len(answered) < 2 or evidence.answered.all():
        return None
    scores = []
    for fold in range(min(_FOLDS, len(answered))):
        hidden = answered[fold::_FOLDS]
        still_known = known.copy()
        still_known[hidden] = False
        chosen, _ = best_tag_sets(_chances(graph, evidence.yes, still_known)[hidden])
        scores += list(f1_scores(chosen, evidence.yes[hidden]))
    mean = float(np.mean(scores))
    margin = _Z_90 * float(np.std([*scores, 0, 1])) / len(scores) ** 0.5
    return Estimate(mean, max(mean - margin, 0), min(mean + margin, 1))
