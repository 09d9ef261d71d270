"""The `patches` feature map: DINOv2 tokens, averaged over a layout in and around the box."""

from functools import lru_cache

import numpy as np
from scipy.special import expit

from tagripple_core.arrays import Doubles, Floats
from tagripple_core.locating.feature_map import FeatureMap, Schedule
from tagripple_core.locating.heat import Heat
from tagripple_core.locating.search import ListedWindows, Subwindows, Windows
from tagripple_core.locating.supervision import Examples
from tagripple_core.locating.tokens import Tokens

CUTS = (-0.25, 0, 1 / 3, 2 / 3, 1, 1.25)
AXES = 32
TOKEN = 0.05
LOGIT = 0.2
EDGE = 1.0
SHAPE = 0.5
WARM = 0.3
COST = 10
SEARCHES = 5
STEPS = 1
GROW = 1.25


class PatchMap(FeatureMap):
    def __init__(self, tokens: Tokens, examples: Examples) -> None:
        self._tokens, self.heat = tokens, Heat(tokens, examples)
        self._bands = len(CUTS) - 1
        self.schedule = Schedule(COST, SEARCHES, STEPS, trusts_prior=True)
        self._channels = lru_cache(1300)(self._make_channels)
        self.size = self._bands**2 * (AXES + 5) + 5

    def _make_channels(self, photo):
        grid = self._tokens.grid(photo)
        logits = self.heat.logits(photo)
        u = grid[..., :64]
        u = u / np.linalg.norm(u, axis=2, keepdims=True)
        dx = 1 - np.einsum("ijk,ijk->ij", u[:, 1:], u[:, :-1])
        dy = 1 - np.einsum("ijk,ijk->ij", u[1:], u[:-1])
        c = np.zeros((*logits.shape, AXES + 5), np.float32)
        p = expit(logits)
        c[..., 0] = p
        c[..., 1] = LOGIT * logits.clip(0)
        c[..., 2] = 0.3
        c[:, 1:, 3] += dx * EDGE
        c[:, :-1, 3] += dx * EDGE
        c[1:, :, 4] += dy * EDGE
        c[:-1, :, 4] += dy * EDGE
        c[..., 5:] = grid[..., :AXES] * TOKEN * (p[..., None] if GATE else 1)
        return c

    def describe(self, photo: int, boxes: Floats) -> Floats:
        channels = self._channels(photo)
        rows, columns, depth = channels.shape
        down, across = _bands(boxes[:, 1::2], rows), _bands(boxes[:, ::2], columns)
        strips = (down @ channels.reshape(rows, -1)).reshape(
            len(boxes), self._bands, columns, depth
        )
        pooled = across[:, None] @ strips
        return np.hstack([pooled.reshape(len(boxes), self.size - 5), _shapes(boxes, rows, columns)])

    def windows(self, photo: int, weights: Doubles) -> Windows:
        channels = self._channels(photo)
        rows, columns, depth = channels.shape
        boxes, shapes, down, across = _layout(rows, columns)
        single, bands = weights.astype(np.float32), self._bands
        maps = channels.reshape(-1, depth) @ single[:-5].reshape(-1, depth).T
        maps = (
            maps.reshape(rows, columns, bands, bands)
            .transpose(2, 0, 3, 1)
            .reshape(bands * rows, -1)
        )
        scores = down @ (maps @ across)
        return ListedWindows(boxes, scores.ravel() + single[-5:] @ shapes)

    def prior(self, photo: int) -> Windows:
        chances = self.heat.chances(photo)
        return Subwindows(chances - WARM * chances.max())


GATE = False


def _bands(spans, cells):
    cuts = (spans[:, :1] + (spans[:, 1:] - spans[:, :1]) * np.array(CUTS, np.float32)) * cells
    covered = np.clip(cuts[..., None] - np.arange(cells, dtype=np.float32), 0, 1)
    return np.diff(covered, axis=1) / np.diff(cuts, axis=1)[..., None]


def _shapes(boxes, rows, columns):
    w, h = np.log((boxes[:, 2:] - boxes[:, :2]) * np.array([columns, rows], np.float32) / 10).T
    return SHAPE * np.stack(
        [w + h, w - h, (w - h) ** 2, (w + h) ** 2 / 4, (w + h) * (w - h) / 2], axis=1
    )


def _spans(cells):
    sizes = cells / GROW ** np.arange(np.log(cells / 1.4) / np.log(GROW))
    starts = [np.linspace(0, cells - s, 1 + round((cells - s) / max(s / 8, 1))) for s in sizes]
    return (np.vstack([np.stack([a, a + s], 1) for a, s in zip(starts, sizes)]) / cells).astype(
        np.float32
    )


@lru_cache(64)
def _layout(rows, columns):
    ys, xs = _spans(rows), _spans(columns)
    boxes = np.empty((len(ys), len(xs), 4), np.float32)
    boxes[..., ::2], boxes[..., 1::2] = xs, ys[:, None]
    boxes = boxes.reshape(-1, 4)
    return (
        boxes,
        _shapes(boxes, rows, columns).T.copy(),
        _bands(ys, rows).reshape(len(ys), -1),
        _bands(xs, columns).reshape(len(xs), -1).T.copy(),
    )
