"""What is known about an album's photos before any is tagged, and how alike that makes them."""

from dataclasses import dataclass, fields
from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

from tagripple_core.arrays import Doubles, Floats, Indices, unit_rows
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

    def of(self, photos: Indices) -> "Cues":
        return Cues(*(getattr(self, field.name)[photos] for field in fields(self)))


def centred_looks(*parts: Floats) -> Floats:
    """Join several encoders' vectors with equal weight. What all photos share says nothing."""
    return unit_rows(np.hstack([unit_rows(part - part.mean(axis=0)) for part in parts]))


class Likeness:
    """Blocks of similarity from 0 to 1, between any photos and the `anchors`."""

    def __init__(self, anchors: Cues, recipe: Recipe) -> None:
        self._anchors, self._recipe = anchors, recipe
        crowding = self._crowding(anchors.looks @ anchors.looks.T)
        self._anchor_crowding = crowding - 2 * crowding.mean()
        self._points = _points(anchors.places)
        has: dict[Context, bool] = {
            "time": np.isfinite(anchors.seconds).sum() > 1,
            "place": np.isfinite(anchors.places[:, 0]).sum() > 1,
            "folder": len(np.unique(anchors.folders)) > 1,
        }
        self.contexts = [context for context, present in has.items() if present]

    def visual(self, photos: Cues) -> Floats:
        """Lowered for photos whose nearest neighbours are closer than usual."""
        cosines = photos.looks @ self._anchors.looks.T
        cosines -= self._crowding(cosines)[:, None] + 1
        cosines -= self._anchor_crowding
        return np.asarray(np.exp(2 * np.minimum(cosines, 0)))

    def in_context(self, context: Context, photos: Cues) -> Floats:
        """0 where either photo lacks the cue."""
        if context == "folder":
            return np.asarray(photos.folders[:, None] == self._anchors.folders, np.float32)
        if context == "place":
            distances = cdist(_points(photos.places), self._points).astype(np.float32)
            return _closeness(distances, self._recipe.place_scales)
        return _closeness(gaps(photos.seconds, self._anchors.seconds), self._recipe.time_scales)

    def _crowding(self, cosines: Floats) -> Floats:
        """From each row's highest cosines but the first, which may be the photo's with itself."""
        count = min(self._recipe.neighbours + 1, cosines.shape[1])
        nearest = np.partition(cosines, -count)[:, -count:]
        mean = (nearest.sum(axis=1) - nearest.max(axis=1)) / max(count - 1, 1)
        return np.asarray(mean * self._recipe.hubness / 2, np.float32)


def gaps(rows: Doubles, columns: Doubles) -> Floats:
    return np.abs((rows[:, None] - columns).astype(np.float32))


def _closeness(distances: Floats, scales: tuple[float, ...]) -> Floats:
    total = np.zeros_like(distances)
    for scale in scales:
        # Capped, since tiny results are slow to compute with. This turns NaN into far, too.
        total += np.exp(-np.fmin(distances / np.float32(scale), 30))
    return total / np.float32(len(scales))


def _points(places: Doubles) -> Doubles:
    """In space, in kilometres."""
    latitude, longitude = np.radians(places.T)
    around = np.cos(latitude) * [np.cos(longitude), np.sin(longitude)]
    return np.asarray(_EARTH_RADIUS * np.column_stack([*around, np.sin(latitude)]))
