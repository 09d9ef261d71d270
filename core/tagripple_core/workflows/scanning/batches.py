"""Filling the cache on all cores, in a way that can be cancelled and resumed."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from tagripple_core.library.cache import Cache, CacheEntry
from tagripple_core.machine import thread_per_core

Item = TypeVar("Item")

_SECONDS_BETWEEN_SAVES = 0.5


def fill_cache(
    cache: Cache,
    work: Callable[[Item], Iterable[CacheEntry]],
    items: Sequence[Item],
    report: Callable[[int], None],
) -> None:
    """Store what `work` makes of each item. `report` gets the number done, and may raise.

    Threads suffice: the decoders, OpenCV and numpy all release the interpreter's lock.
    """
    unsaved: list[CacheEntry] = []
    saved_at = time.monotonic()
    report(0)
    try:
        with thread_per_core() as pool:
            for done, entries in enumerate(pool.map(work, items), start=1):
                unsaved += entries
                if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                    cache.put(unsaved)
                    unsaved, saved_at = [], time.monotonic()
                report(done)
    finally:
        cache.put(unsaved)
