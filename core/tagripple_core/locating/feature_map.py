"""What the learner needs to know about a kind of features."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from tagripple_core.arrays import Doubles, Floats
from tagripple_core.locating.search import Subwindows, Windows


@dataclass(frozen=True)
class Schedule:
    """How to train on one kind of features."""

    cost: float
    """The paper's C: the weight of the risk against that of the regulariser."""
    searches: int
    """How often, at most, all photos are searched for wrong windows between latent steps."""
    latent_steps: int
    tolerance: float = 0.02
    trusts_prior: bool = False
    """Whether the prior is good enough to start from even if some photos have boxes, and for the
    other windows of a photo with a latent box to count as wrong."""


class FeatureMap(ABC):
    """The joint feature map φ(photo, box) for one tag. Photos go by their place in the album."""

    def __init__(self, anchor: Doubles, schedule: Schedule) -> None:
        self.anchor = anchor
        """The weights that training starts from, and that the regulariser pulls towards."""
        self.size = len(anchor)
        self.schedule = schedule

    @abstractmethod
    def describe(self, photo: int, boxes: Floats) -> Floats:
        """φ of each box, shaped (boxes, size)."""

    @abstractmethod
    def windows(self, photo: int, weights: Doubles) -> Windows:
        """All the photo's windows, each scored by weights · φ."""

    def prior(self, photo: int) -> Windows:
        """Where the object may be before anything is learned: by default, in the middle."""
        offsets = np.abs(np.linspace(-1, 1, 16, dtype=np.float32))
        return Subwindows(0.7 - np.maximum.outer(offsets, offsets))
