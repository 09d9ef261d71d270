"""Writing 5,000 new sidecars, beside one exiftool process that writes the same keywords."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.large_albums import WORKSHOP, large_album
from benchmarks.speed.scanning import scratch_locations
from benchmarks.speed.timing import Comparison, best_of
from tagripple_core import Album

Truth = dict[str, list[str]]


def exporting(data: Path) -> Iterator[Comparison]:
    source, truth = large_album(data, 5000)
    # Each run gets a fresh copy, since ext4 is slow to make files where many were just deleted.
    with TemporaryDirectory(dir=WORKSHOP) as scratch:
        times = []
        for number, write in enumerate((_ours, _exiftool) * 3):
            folder = Path(scratch, str(number), "photos")
            shutil.copytree(source, folder, copy_function=os.link)
            times.append(write(folder, truth))
            written = sum(b"TagsList" in path.read_bytes() for path in folder.rglob("*.xmp"))
            assert written == len(truth)
    ours, theirs = min(times[::2]), min(times[1::2])
    yield Comparison("Export of 5,000 sidecars", "One exiftool process", ours, theirs)


def _ours(folder: Path, truth: Truth) -> float:
    with Album(folder, scratch_locations(str(folder.parent))) as album:
        album.scan("paper")
        album.answer(truth)
        album.status()
        return best_of(1, album.export, os.sync)


def _exiftool(folder: Path, truth: Truth) -> float:
    fields = ("XMP-dc:Subject", "XMP-lr:HierarchicalSubject", "XMP-digiKam:TagsList")
    rows = [
        {"SourceFile": f"{file}.xmp", **dict.fromkeys(fields, names)}
        for file, names in truth.items()
    ]
    (table := folder.parent / "tags.json").write_text(json.dumps(rows))
    command = ["exiftool", "-q", f"-json={table}", "-@", "-"]
    names = "\n".join(f"{file}.xmp" for file in truth).encode()
    return best_of(1, lambda: subprocess.run(command, input=names, cwd=folder, check=True), os.sync)
