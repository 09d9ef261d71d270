"""Writing 5,000 new sidecars, beside one exiftool process that writes the same keywords."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.large_albums import large_album
from benchmarks.speed.scanning import scratch_locations
from benchmarks.speed.timing import Comparison, best_of
from tagripple_core import Album


def exporting(data: Path) -> Iterator[Comparison]:
    folder, truth = large_album(data, 5000)

    def remove_sidecars() -> None:
        for sidecar in folder.rglob("*.xmp"):
            sidecar.unlink()

    with TemporaryDirectory() as home, Album(folder, scratch_locations(home)) as album:
        album.scan("paper")
        album.answer(truth)
        ours = best_of(2, album.export, remove_sidecars)
        fields = ("XMP-dc:Subject", "XMP-lr:HierarchicalSubject", "XMP-digiKam:TagsList")
        rows = [
            {"SourceFile": f"{file}.xmp", **dict.fromkeys(fields, names)}
            for file, names in truth.items()
        ]
        (table := Path(home) / "tags.json").write_text(json.dumps(rows))
        command = ["exiftool", "-q", f"-json={table}", "-@", "-"]
        names = "\n".join(f"{file}.xmp" for file in truth).encode()
        theirs = best_of(
            1, lambda: subprocess.run(command, input=names, cwd=folder, check=True), remove_sidecars
        )
    assert sum(b"TagsList" in path.read_bytes() for path in folder.rglob("*.xmp")) == len(truth)
    remove_sidecars()
    yield Comparison("Export of 5,000 sidecars", "One exiftool process", ours, theirs)
