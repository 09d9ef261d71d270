"""The `patches` feature map: heat, edges and DINOv2 tokens, averaged in and around the box."""

from functools import lru_cache

import numpy as np
from scipy.special import expit

from tagripple_core.arrays import Doubles, Floats, unit_rows
from tagripple_core.locating.feature_map import FeatureMap, Schedule
from tagripple_core.locating.heat import learn_heat
from tagripple_core.locating.layout import BANDS, CUTS, layout, region_means, shape_terms
from tagripple_core.locating.sampling import KEPT_PHOTOS
from tagripple_core.locating.search import ListedWindows, Windows
from tagripple_core.locating.supervision import Examples
from tagripple_core.locating.tokens import Tokens

AXES = 32
TOKEN = 0.1
EDGE = 1.0
SHAPE = 0.3
PEAK = 0.1
OFF = 0.3
COST = 3
SEARCHES = 3
STEPS = 1
GAIN = 2
SOFT = 0.03
RL = 0.3
BIAS = 1.0
GATE = 1
W0 = (0.08, 0, -0.005, -0.06, 0, 0.05)
HEAT = 1.0


class PatchMap(FeatureMap):
    def __init__(self, tokens: Tokens, examples: Examples) -> None:
        self._tokens, self.heat = tokens, learn_heat(tokens, examples)
        self.schedule = Schedule(COST, SEARCHES, STEPS, trusts_prior=True)
        self._channels = lru_cache(KEPT_PHOTOS)(self._make_channels)
        self.size = BANDS**2 * (AXES + 4) + 6

    @property
    def anchor(self) -> Doubles:
        inside = np.diff(CUTS.clip(0, 1))
        ring = (inside == 0) / 2
        regions = np.zeros((BANDS, BANDS, AXES + 4))
        regions[..., 0] = (
            np.outer(inside, inside) - (np.outer(inside, ring) + np.outer(ring, inside)) / 2
        ) / HEAT
        return GAIN * np.append(regions, np.array(W0) / ([SHAPE] * 5 + [PEAK]))

    def _make_channels(self, photo):
        grid = self._tokens.grid(photo)
        logits = self.heat.logits(grid)
        peak = np.sort(logits, axis=None)[-8:].mean()
        p = expit(logits + BIAS - RL * peak)
        p /= max(p.max(), 0.1)
        u = unit_rows(grid[..., :64])
        dx = 1 - np.einsum("ijk,ijk->ij", u[:, 1:], u[:, :-1])
        dy = 1 - np.einsum("ijk,ijk->ij", u[1:], u[:-1])
        c = np.zeros((*logits.shape, AXES + 4), np.float32)
        c[..., 0] = p * HEAT
        c[..., 1] = OFF
        c[:, 1:, 2] += dx * EDGE
        c[:, :-1, 2] += dx * EDGE
        c[1:, :, 3] += dy * EDGE
        c[:-1, :, 3] += dy * EDGE
        c[..., 4:] = grid[..., :AXES] * TOKEN
        if GATE:
            c[..., 5 - 1 * GATE - (GATE == 2) :] *= p[..., None]
        return c, peak * np.float32(PEAK)

    def describe(self, photo: int, boxes: Floats) -> Floats:
        channels, peak = self._channels(photo)
        means = region_means(channels, boxes).reshape(len(boxes), self.size - 6)
        shapes = SHAPE * shape_terms(boxes, *channels.shape[:2])
        return np.column_stack([means, shapes, np.full(len(boxes), peak)])

    def windows(self, photo: int, weights: Doubles) -> Windows:
        channels, peak = self._channels(photo)
        rows, columns, depth = channels.shape
        windows, single = layout(rows, columns), weights.astype(np.float32)
        maps = channels.reshape(-1, depth) @ single[:-6].reshape(-1, depth).T
        scores = windows.scores(maps.reshape(rows, columns, BANDS, BANDS))
        scores += SHAPE * single[-6:-1] @ windows.shapes
        scores += single[-1] * peak
        return ListedWindows(windows.boxes, scores, SOFT * GAIN)

    def prior(self, photo: int) -> Windows:
        return self.windows(photo, self.anchor)
