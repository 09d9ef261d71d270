"""The second step of a scan: decoding each photo once, for its thumbnail and its features."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tagripple_core.features.engines import ENGINES, OFFLINE_ENGINE
from tagripple_core.features.neural.models import ModelError
from tagripple_core.library.cache import Cache, Kind
from tagripple_core.progress import Watcher
from tagripple_core.records import Problem
from tagripple_core.workflows.listing import Listing, Shot
from tagripple_core.workflows.models import fetch_models


@dataclass(frozen=True)
class Index:
    listing: Listing
    engine: str
    unreadable: dict[int, str]
    """Why a photo has no features, by its position in the listing."""
    notice: str | None = None
    """Why the engine is not the one that was asked for."""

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
            f"{at} {shot.name!a} {shot.picture_key} {shot.taken}"
            for at, shot in zip(self.readable, self.readable_shots, strict=True)
        )
        encoders = (encoder.name for encoder in ENGINES[self.engine])
        return hashlib.sha256("\n".join([*encoders, *photos]).encode()).hexdigest()

    @property
    def problems(self) -> tuple[Problem, ...]:
        photos = (Problem(self.listing.shots[at].name, why) for at, why in self.unreadable.items())
        return (*photos, *self.listing.problems)


def index_listing(
    listing: Listing, engine: str, cache: Cache, models: Path, watcher: Watcher, *, download: bool
) -> Index:
    """If the engine's model cannot be had, the index is made with the one that needs none."""
    try:
        if download and listing.shots:
            fetch_models(engine, models, watcher)
        return _index(listing, engine, cache, models, watcher)
    except ModelError as error:
        notice = f"{error} Using the {OFFLINE_ENGINE} engine, which is less accurate."
        return replace(_index(listing, OFFLINE_ENGINE, cache, models, watcher), notice=notice)


def _index(listing: Listing, engine: str, cache: Cache, models: Path, watcher: Watcher) -> Index:
    shots = {shot.picture_key: shot for shot in listing.shots if not shot.facts.problem}
    failures = {key: why.decode() for key, why in cache.get(Kind.UNREADABLE, list(shots)).items()}
    described = {encoder: cache.holds(encoder.name, list(shots)) for encoder in ENGINES[engine]}
    waiting = [
        (shot, encoders)
        for key, shot in shots.items()
        if key not in failures
        and (encoders := [encoder for encoder, done in described.items() if key not in done])
    ]
    if waiting:
        from tagripple_core.workflows.pictures import describe_shots

        def report(done: int) -> None:
            watcher.report("Indexing", len(shots) - len(waiting) + done, len(shots))

        failures |= describe_shots(waiting, cache, models, report)
    reasons = (shot.facts.problem or failures.get(shot.picture_key) for shot in listing.shots)
    return Index(listing, engine, {at: why for at, why in enumerate(reasons) if why})
