"""What is known about an album's photos before any is tagged, and how alike that makes them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

from tagripple_core.arrays import Doubles, Floats, Indices, in_blocks, unit_rows
from tagripple_core.tagging.recipe import Recipe

Context = Literal["time", "place", "folder"]

_EARTH_RADIUS = 6371


@dataclass(frozen=True)
class Cues:
    looks: Floats
    """(photos, features): unit rows, centred on the album."""
    seconds: Doubles
    """Capture times; NaN where there is none."""
    places: Doubles
    """(photos, 2): latitude and longitude; NaN where there is none."""
    folders: Indices
    """Equal for photos in the same folder."""

    def __len__(self) -> int:
        return len(self.looks)


def centred_looks(*parts: Floats) -> Floats:
    """Join several encoders' vectors with equal weight. What all photos share says nothing."""
    return unit_rows(np.hstack([unit_rows(part - part.mean(axis=0)) for part in parts]))


class Likeness:
    """Blocks of similarity between photos, from 0 to 1. `sample` stands for the album."""

    def __init__(self, cues: Cues, sample: Indices, recipe: Recipe) -> None:
        self._cues, self._recipe = cues, recipe
        self._crowding = _crowding(cues.looks, sample, recipe.neighbours) * recipe.hubness / 2
        latitude, longitude = np.radians(cues.places.T)
        around = np.cos(latitude) * [np.cos(longitude), np.sin(longitude)]
        self._points = _EARTH_RADIUS * np.column_stack([*around, np.sin(latitude)])
        has: dict[Context, bool] = {
            "time": np.isfinite(cues.seconds[sample]).sum() > 1,
            "place": np.isfinite(latitude[sample]).sum() > 1,
            "folder": len(np.unique(cues.folders[sample])) > 1,
        }
        self.contexts = [context for context, present in has.items() if present]

    def visual(self, rows: Indices, columns: Indices) -> Floats:
        cosines = self._cues.looks[rows] @ self._cues.looks[columns].T
        cosines -= self._crowding[rows, None] + self._crowding[columns]
        return np.asarray(np.exp(2 * np.minimum(cosines - 1, 0)))

    def in_context(self, context: Context, rows: Indices, columns: Indices) -> Floats:
        """0 where either photo lacks the cue."""
        recipe = self._recipe
        if context == "folder":
            folders = self._cues.folders
            return np.asarray(folders[rows, None] == folders[columns], np.float32)
        if context == "place":
            distances = cdist(self._points[rows], self._points[columns]).astype(np.float32)
            return _closeness(distances, recipe.place_scales)
        return _closeness(gaps(self._cues.seconds, rows, columns), recipe.time_scales)


def gaps(values: Doubles, rows: Indices, columns: Indices) -> Floats:
    return np.abs((values[rows, None] - values[columns]).astype(np.float32))


def _closeness(distances: Floats, scales: tuple[float, ...]) -> Floats:
    total = np.zeros_like(distances)
    for scale in scales:
        # Capped, since tiny results are slow to compute with. This turns NaN into far, too.
        total += np.exp(-np.fmin(distances / np.float32(scale), 30))
    return total / np.float32(len(scales))


def _crowding(looks: Floats, sample: Indices, neighbours: int) -> Floats:
    """How much closer than usual each photo's nearest neighbours are."""
    count = min(neighbours + 1, len(sample))
    anchors = looks[sample].T
    nearest = np.vstack(
        [
            np.partition(looks[rows] @ anchors, -count)[:, -count:]
            for rows in in_blocks(np.arange(len(looks)))
        ]
    )
    crowding = (nearest.sum(axis=1) - nearest.max(axis=1)) / max(count - 1, 1)
    return np.asarray(crowding - crowding[sample].mean(), np.float32)
