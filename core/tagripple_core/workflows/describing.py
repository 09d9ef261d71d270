"""An album's photos as its users see them."""

from collections.abc import Mapping

from tagripple_core.library.decisions import Verdicts
from tagripple_core.records import Photo
from tagripple_core.workflows.guessing import Guesses
from tagripple_core.workflows.listing import Listing
from tagripple_core.workflows.settling import settle


def describe_photos(
    listing: Listing,
    unreadable: Mapping[int, str],
    verdicts: Mapping[int, Verdicts],
    guesses: Guesses,
) -> list[Photo]:
    photos = []
    for at, shot in enumerate(listing.shots):
        own = verdicts.get(at) or Verdicts()
        width, height = shot.size or (None, None)
        photos.append(
            Photo(
                file=shot.name,
                taken=shot.taken,
                width=width,
                height=height,
                problem=shot.facts.problem or unreadable.get(at),
                answered=own.answered,
                tags=settle(shot.file_tags, own, guesses.by_photo.get(at, {}), guesses.judged),
            )
        )
    return photos
