"""Coming back to a large album: unchanged, or with new photos."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.large_albums import large_album
from benchmarks.speed.scanning import camera_album, scratch_locations
from benchmarks.speed.timing import Comparison, best_of
from tagripple_core import Album


def reopening(data: Path) -> Iterator[Comparison]:
    folder, truth = large_album(data, 10_000)

    def walk(path: str) -> None:
        with os.scandir(path) as entries:
            for entry in entries:
                walk(entry.path) if entry.is_dir() else entry.stat()

    with TemporaryDirectory() as home:

        def reopen() -> None:
            with Album(folder, scratch_locations(home)) as album:
                album.scan("paper")
                album.status()

        with Album(folder, scratch_locations(home)) as album:
            album.scan("paper")
            for _ in range(2):
                album.answer({file: truth[file] for file in album.next_round().photos})
        yield Comparison(
            "Reopening 10,000 unchanged photos, with their estimate",
            "`os.scandir` and `stat`",
            best_of(9, reopen),
            best_of(9, lambda: walk(str(folder))),
        )

        with TemporaryDirectory(dir=folder) as added, TemporaryDirectory() as other_home:
            for path in camera_album(data)[:200]:
                shutil.copy(path, added)
            with Album(added, scratch_locations(other_home)) as album:
                alone = best_of(1, lambda: album.scan("paper"))
            yield Comparison(
                "Adding 200 12 MP photos to those, with all guesses made anew",
                "Scanning the 200 alone",
                best_of(1, reopen),
                alone,
            )
