"""How likely each patch is to show a tag's object, learned before any box is inferred."""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy.ndimage import gaussian_filter
from scipy.optimize import minimize
from scipy.special import expit

from tagripple_core.arrays import Doubles, Flags, Floats
from tagripple_core.locating.boxes import to_cells
from tagripple_core.locating.supervision import Examples, Supervision
from tagripple_core.locating.tokens import Tokens

ROUNDS = 3
SHARE = 0.5
DECAY = 0.05
SAMPLE = 3000
BOXED = 1


class Heat:
    def __init__(self, tokens: Tokens, examples: Examples) -> None:
        self._tokens = tokens
        rng = np.random.default_rng(0)
        positive = {p: tokens.grid(p) for p, known in examples.items() if known.positive}
        negative = [tokens.grid(p) for p, known in examples.items() if known.negative]
        elsewhere = (
            _sample(rng, [g.reshape(-1, g.shape[2]) for g in negative], 2 * SAMPLE)
            if negative
            else np.empty((0, len(tokens.spreads)), np.float32)
        )
        typical = np.mean([g.mean(axis=(0, 1)) for g in positive.values()], axis=0)
        central = np.mean([_centre_minus_rim(g, examples[p]) for p, g in positive.items()], axis=0)
        maps = {
            p: np.sqrt(_relative(g @ typical) * _relative(g @ central)) for p, g in positive.items()
        }
        for _ in range(ROUNDS):
            masks = {p: _mask(maps[p], examples[p]) for p in positive}
            inside = _sample(rng, [g[masks[p]] for p, g in positive.items()], SAMPLE)
            around = _sample(rng, [g[~masks[p]] for p, g in positive.items()], SAMPLE)
            self._weights = _logistic(inside, np.vstack([around, elsewhere]))
            maps = {p: self.chances(p) for p in positive}

    def logits(self, photo: int) -> Floats:
        return self._tokens.grid(photo) @ self._weights[:-1] + self._weights[-1]

    def chances(self, photo: int) -> Floats:
        return expit(self.logits(photo))


def _mask(heat, known):
    if len(known.boxes) and not known.latent:
        mask = np.zeros(heat.shape, bool)
        for left, top, right, bottom in to_cells(known.boxes, *heat.shape):
            mask[top:bottom, left:right] = True
        return mask
    return heat >= SHARE * heat.max()


def _relative(scores):
    smooth = gaussian_filter(scores, 0.8).clip(0)
    return smooth / max(smooth.max(), 1e-9)


def _centre_minus_rim(grid, known):
    rows, columns, _ = grid.shape
    rim = np.ones((rows, columns), bool)
    rim[2:-2, 2:-2] = False
    centre = (
        _mask(grid[..., 0], known)
        if len(known.boxes)
        else np.s_[rows // 3 : -rows // 3, columns // 3 : -columns // 3]
    )
    return grid[centre].reshape(-1, grid.shape[2]).mean(axis=0) - grid[rim].mean(axis=0)


def _sample(rng, groups, count):
    each = count // len(groups) + 1
    return np.vstack(
        [g[rng.integers(len(g), size=each if len(g) else 0)] if len(g) else g for g in groups]
    )


def _logistic(yes, no):
    tokens = np.vstack([yes, no])
    labels = (np.arange(len(tokens)) < len(yes)).astype(np.float32)

    def loss(parameters):
        weights, bias = parameters[:-1].astype(np.float32), np.float32(parameters[-1])
        logits = tokens @ weights + bias
        errors = (expit(logits) - labels) / len(labels)
        value = np.mean(np.logaddexp(0, logits) - labels * logits) + DECAY / 2 * weights @ weights
        return float(value), np.append(errors @ tokens + DECAY * weights, errors.sum()).astype(
            float
        )

    start = np.zeros(tokens.shape[1] + 1)
    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 20}).x.astype(
        np.float32
    )
