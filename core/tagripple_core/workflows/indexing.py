"""The second step of a scan: decoding each photo once, for its thumbnail and its features."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from tagripple_core.library.cache import Cache, Kind
from tagripple_core.progress import Watcher
from tagripple_core.records import Problem
from tagripple_core.workflows.listing import Listing, Shot


@dataclass(frozen=True)
class Index:
    listing: Listing
    engine: str
    unreadable: dict[int, str]
    """Why a photo has no features, by its position in the listing."""

    @cached_property
    def readable(self) -> list[int]:
        """The positions of the photos that rounds and inference work on."""
        return [at for at in range(len(self.listing.shots)) if at not in self.unreadable]

    @cached_property
    def readable_shots(self) -> list[Shot]:
        return [self.listing.shots[at] for at in self.readable]

    @cached_property
    def digest(self) -> str:
        """Changes with anything that the photos' similarities depend on."""
        photos = (
            f"{at} {shot.picture_key} {shot.taken}"
            for at, shot in zip(self.readable, self.readable_shots, strict=True)
        )
        return hashlib.sha256(
            "\n".join([self.engine, Kind.PAPER_VECTOR, *photos]).encode()
        ).hexdigest()

    @property
    def problems(self) -> tuple[Problem, ...]:
        photos = (Problem(self.listing.shots[at].name, why) for at, why in self.unreadable.items())
        return (*photos, *self.listing.problems)


def index_listing(listing: Listing, engine: str, cache: Cache, watcher: Watcher) -> Index:
    shots = {shot.picture_key: shot for shot in listing.shots if not shot.facts.problem}
    missing = shots.keys() - cache.holds(Kind.PAPER_VECTOR, list(shots))
    failures = {key: why.decode() for key, why in cache.get(Kind.UNREADABLE, list(missing)).items()}
    if waiting := [shot for key, shot in shots.items() if key in missing and key not in failures]:
        from tagripple_core.workflows.pictures import describe_shots

        done_before = len(shots) - len(waiting)
        failures |= describe_shots(
            waiting, cache, lambda done: watcher.report("Indexing", done_before + done, len(shots))
        )
    reasons = (shot.facts.problem or failures.get(shot.picture_key) for shot in listing.shots)
    return Index(listing, engine, {at: why for at, why in enumerate(reasons) if why})
