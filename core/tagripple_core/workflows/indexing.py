"""The second step of a scan: decoding each photo once, for its thumbnail and its features."""

import hashlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from msgspec import msgpack

from tagripple_core.features.engines import ENGINES, LESSER_ENGINE
from tagripple_core.features.neural.models import ModelError
from tagripple_core.library.cache import Cache, Kind
from tagripple_core.progress import Watcher
from tagripple_core.records import Problem
from tagripple_core.workflows.listing import Listing, Shot
from tagripple_core.workflows.models import fetch_models

FIRST_SAMPLE = 1000


@dataclass(frozen=True)
class Index:
    listing: Listing
    engine: str
    digest: str
    """Changes with anything that the photos' similarities depend on."""
    unreadable: dict[int, str]
    """Why a photo has no features, by its position in the listing."""
    pending: frozenset[int] = frozenset()
    """The photos that indexing has not come to yet."""
    notice: str | None = None
    """Why the engine is not the one that was asked for."""

    def has(self, at: int) -> bool:
        return at not in self.unreadable and at not in self.pending

    @cached_property
    def readable(self) -> list[int]:
        """The positions of the photos that rounds and inference work on."""
        left_out = self.unreadable.keys() | self.pending
        return [at for at in range(len(self.listing.shots)) if at not in left_out]

    @cached_property
    def readable_shots(self) -> list[Shot]:
        return [self.listing.shots[at] for at in self.readable]

    @property
    def problems(self) -> tuple[Problem, ...]:
        photos = (Problem(self.listing.shots[at].name, why) for at, why in self.unreadable.items())
        return (*photos, *self.listing.problems)


def index_listing(
    listing: Listing, engine: str, cache: Cache, models: Path, watcher: Watcher, *, download: bool
) -> Iterator[Index]:
    """The last index is complete. On a large new album, one of a sample comes before it.

    If the engine's model cannot be had, they are made with the next best engine that is ready.
    """
    try:
        if download and listing.shots:
            fetch_models(engine, models, watcher)
        yield from _remembered_indexes(listing, engine, cache, models, watcher)
    except ModelError as error:
        for index in index_listing(
            listing, LESSER_ENGINE[engine], cache, models, watcher, download=False
        ):
            notice = f"{error} Using the {index.engine} engine, which is less accurate."
            yield replace(index, notice=notice)


def _remembered_indexes(
    listing: Listing, engine: str, cache: Cache, models: Path, watcher: Watcher
) -> Iterator[Index]:
    """A complete index is noted, which spares asking the cache about each photo next time."""
    inputs = listing.stamp and listing.stamp + repr([*Kind, *ENGINES[engine]]).encode()
    if inputs and (stored := cache.recall(Kind.INDEX, listing.folder, inputs)):
        yield Index(listing, engine, *msgpack.decode(stored, type=tuple[str, dict[int, str]]))
        return
    for index in _indexes(listing, engine, cache, models, watcher):
        yield index
    undecoded = [listing.shots[at] for at in index.unreadable]
    keys = {shot.picture_key for shot in undecoded if not shot.facts.problem}
    if inputs and cache.holds(Kind.UNREADABLE, list(keys)) == keys:  # Others get another try.
        value = msgpack.encode((index.digest, index.unreadable))
        cache.keep(Kind.INDEX, listing.folder, inputs, value)


def _indexes(
    listing: Listing, engine: str, cache: Cache, models: Path, watcher: Watcher
) -> Iterator[Index]:
    shots = {shot.picture_key: shot for shot in listing.shots if not shot.facts.problem}
    failures = {key: why.decode() for key, why in cache.get(Kind.UNREADABLE, list(shots)).items()}
    described = {encoder: cache.holds(encoder.name, list(shots)) for encoder in ENGINES[engine]}
    waiting = shots.keys() - failures.keys() - set.intersection(*described.values())

    def describe(keys: Collection[str]) -> None:
        from tagripple_core.workflows.pictures import describe_shots

        done_before = len(shots) - len(waiting)
        jobs = [
            (shot, [encoder for encoder, done in described.items() if key not in done])
            for key, shot in shots.items()
            if key in keys
        ]
        failures.update(
            describe_shots(
                jobs,
                cache,
                models,
                lambda n: watcher.report("Indexing", done_before + n, len(shots)),
            )
        )
        waiting.difference_update(keys)

    def index() -> Index:
        unreadable, pending, lines = {}, set(), [encoder.name for encoder in ENGINES[engine]]
        for at, shot in enumerate(listing.shots):
            if why := shot.facts.problem or failures.get(shot.picture_key):
                unreadable[at] = why
            elif shot.picture_key in waiting:
                pending.add(at)
            else:
                lines.append(f"{at} {shot.name!a} {shot.picture_key} {shot.taken}")
        digest = hashlib.sha256("\n".join(lines).encode()).hexdigest()
        return Index(listing, engine, digest, unreadable, frozenset(pending))

    if len(waiting) > 2 * FIRST_SAMPLE:
        # The same order as the engine's own sample, so that round 1 is drawn from within that.
        describe(waiting.intersection(sorted(shots)[:FIRST_SAMPLE]))
        yield index()
    if waiting:
        describe(set(waiting))
    yield index()
