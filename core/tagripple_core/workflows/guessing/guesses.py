"""The engine's guesses for an album, in a form that the cache can keep."""

from msgspec import Struct

from tagripple_core.records import Estimate


class Guesses(Struct, frozen=True):
    by_photo: dict[int, dict[str, float]] = {}
    """Confidences, by the photo's position in the listing and the tag's name."""
    estimate: Estimate | None = None
    weak_tags: tuple[str, ...] = ()
