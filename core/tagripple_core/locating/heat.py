"""Which patches show a tag's object. The latent boxes of `patches` start from this.

What tells tagged photos from others is the object, but also its setting: rails, water, sky. The
setting reaches the rim of the photo and the object seldom does, which separates the two.
"""

import cv2
import numpy as np

from tagripple_core.arrays import Flags, Floats
from tagripple_core.locating.boxes import to_cells
from tagripple_core.locating.logistic import Classifier, fit_logistic
from tagripple_core.locating.sampling import sample_cells, some
from tagripple_core.locating.supervision import Examples, Supervision
from tagripple_core.locating.tokens import Tokens

MOST_PHOTOS = 150
SAMPLE = 3000
ROUNDS = 3
DECAY = 0.1
WITNESSES = 20
"""How many of a tagged photo's patches are taken to show the object, at first."""
LOOKALIKES = 1500
"""How many of the negative photos' most misleading patches each round learns from."""
RIM = 2
WARM = 0.5
"""The share of its photo's highest heat from which a patch counts as the object."""
MARK_WEIGHT = 4
"""How many tagged photos one with a box is worth."""
CB = 1
BLUR = 0.8


def learn_heat(tokens: Tokens, examples: Examples) -> Classifier:
    return _HeatLearner(tokens, examples).learn()


class _HeatLearner:
    def __init__(self, tokens: Tokens, examples: Examples) -> None:
        boxed = some([p for p, known in examples.items() if len(known.boxes)], MOST_PHOTOS)
        others = [p for p, known in examples.items() if known.positive and not len(known.boxes)]
        photos = boxed + some(others, MOST_PHOTOS - len(boxed))
        self._grids = [tokens.grid(photo) for photo in photos]
        self._known = [examples[photo] for photo in photos]
        self._boxed = len(boxed)
        negatives = [tokens.grid(p) for p, known in examples.items() if known.negative]
        self._negatives = sample_cells(negatives or [self._grids[0][:0]], 12 * SAMPLE)
        # Whitening alone would trust the faint axes as much as the strong ones.
        self._decays = DECAY * np.median(tokens.spreads) / tokens.spreads

    def learn(self) -> Classifier:
        cues = [self._telling().weights, self._central()]
        if self._boxed and CB:
            masks = [_boxed(g, known) for g, known in zip(self._grids, self._known[: self._boxed])]
            cues = cues * (CB == 1) + [self._separate(masks, cues[0]).weights] * 2
        for _ in range(ROUNDS):
            masks = [_mask(*photo, cues) for photo in zip(self._grids, self._known, strict=True)]
            classifier = self._separate(masks, cues[-1] if len(cues) != 2 else cues[0])
            cues = [classifier.weights]
        return classifier

    def _telling(self) -> Classifier:
        """Multiple-instance learning: some patches of each tagged photo are like no negative's."""
        weights = np.mean([grid.mean(axis=(0, 1)) for grid in self._grids], axis=0)
        for _ in range(ROUNDS):
            witnesses = [_highest(grid, weights, WITNESSES) for grid in self._grids]
            classifier = fit_logistic(
                np.vstack(witnesses),
                self._others(weights)[::1]
                if len(self._negatives)
                else np.vstack([g[_rim(g)] for g in self._grids]),
                self._decays,
            )
            weights = classifier.weights
        return classifier

    def _central(self) -> Floats:
        """From the rims of the tagged photos towards their marks, or else their middles."""
        steps = [
            grid[_core(grid, known)].mean(axis=0) - grid[_rim(grid)].mean(axis=0)
            for grid, known in zip(self._grids, self._known, strict=True)
        ]
        return np.asarray(np.mean(steps, axis=0))

    def _separate(self, masks: list[Flags], earlier: Floats) -> Classifier:
        photos = list(zip(self._grids, masks, strict=False))
        photos += photos[: self._boxed] * (MARK_WEIGHT - 1)
        inside = sample_cells([grid[mask] for grid, mask in photos], SAMPLE)
        around = sample_cells([grid[~mask] for grid, mask in photos], SAMPLE)
        return fit_logistic(inside, np.vstack([around, self._others(earlier)]), self._decays)

    def _others(self, weights: Floats) -> Floats:
        return np.vstack([self._negatives[::6], _highest(self._negatives, weights, LOOKALIKES)])


def _mask(grid: Floats, known: Supervision, cues: list[Floats]) -> Flags:
    """The object's patches: those in its boxes, or else those that all the cues agree on."""
    if not known.latent:
        return _boxed(grid, known)
    heats = [cv2.GaussianBlur(grid @ cue, (0, 0), BLUR).clip(0) for cue in cues]
    heat = np.prod(heats, axis=0) ** (1 / len(cues))
    return np.asarray((heat >= WARM * heat.max()) | _boxed(grid, known))


def _core(grid: Floats, known: Supervision) -> Flags:
    if not known.marked:
        return _covered(grid, np.array([[1 / 3, 1 / 3, 2 / 3, 2 / 3]], np.float32))
    reach = 1 / np.array(grid.shape[1::-1], np.float32)
    return _boxed(grid, known) | _covered(
        grid, np.hstack([known.centres - reach, known.centres + reach])
    )


def _boxed(grid: Floats, known: Supervision) -> Flags:
    return _covered(grid, known.boxes)


def _covered(grid: Floats, boxes: Floats) -> Flags:
    mask = np.zeros(grid.shape[:2], bool)
    for left, top, right, bottom in to_cells(boxes, *mask.shape):
        mask[top:bottom, left:right] = True
    return mask


def _rim(grid: Floats) -> Flags:
    mask = np.ones(grid.shape[:2], bool)
    mask[RIM:-RIM, RIM:-RIM] = False
    return mask


def _highest(grid: Floats, weights: Floats, count: int) -> Floats:
    cells = grid.reshape(-1, grid.shape[-1])
    return cells[np.argsort(cells @ weights)[-count:]]
