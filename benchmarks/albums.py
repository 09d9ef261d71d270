"""The labelled albums, as folders and as arrays."""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tagripple_core import ENGINES, Locations, Watcher, read_answers, tags
from tagripple_core.arrays import Flags, Floats, Indices
from tagripple_core.tagging.cues import Cues
from tagripple_core.tagging.scoring import tag_table
from tagripple_core.workflows.guessing.vectors import load_cues, load_paper_vectors
from tagripple_core.workflows.guessing.words import Words
from tagripple_core.workflows.workspace import Workspace

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs" / "images"
THREE_ALBUMS = ("freebies-indonesia", "lencioni-photoblog", "sommerville-scotland")
CHECK_ALBUMS = ("camtrap-curso", "voc-400")


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    return parser


@dataclass(frozen=True)
class LabelledAlbum:
    cues: Cues
    truth: Flags
    paper_vectors: Floats | None
    """With the `paper` engine."""
    pictures: Floats | None
    """With the `language` engine, as are `names`."""
    names: Floats | None

    def part(self, photos: Indices) -> "LabelledAlbum":
        pictures = None if self.pictures is None else self.pictures[photos]
        return LabelledAlbum(self.cues.of(photos), self.truth[photos], None, pictures, self.names)


def load_album(data: Path, name: str, engine: str) -> LabelledAlbum:
    """`voc-N` is the first N photos of PASCAL VOC that have an object, tagged with its classes."""
    with TemporaryDirectory() as scratch:
        if name.startswith("voc-"):
            folder, truth = _voc_album(
                data, Path(scratch) / "photos", int(name.removeprefix("voc-"))
            )
        else:
            folder, truth = real_album(data, name)
        locations = replace(Locations.default(), data=Path(scratch))
        with closing(Workspace(folder, locations, file_keywords=False)) as space:
            index = space.scanner.scan(Watcher(announce=print), engine)
            if index.notice:
                raise SystemExit(1)
            shots = index.readable_shots
            keys, lists = [s.picture_key for s in shots], [truth[s.name] for s in shots]
            words = Words(keys, space.cache, locations.models) if engine == "language" else None
            return LabelledAlbum(
                cues=load_cues(space.cache, ENGINES[engine], shots),
                truth=tag_table(lists),
                paper_vectors=load_paper_vectors(space.cache, keys) if engine == "paper" else None,
                pictures=words and words.pictures,
                names=words and words.of_tags(sorted(tags.keys(np.concatenate(lists)))),
            )


def real_album(data: Path, name: str) -> tuple[Path, dict[str, list[str]]]:
    return data / "albums" / name / "photos", read_answers(data / "albums" / name / "truth.csv")


def _voc_album(data: Path, folder: Path, count: int) -> tuple[Path, dict[str, list[str]]]:
    source = data.resolve() / "objects" / "voc2007"
    classes = defaultdict(set)
    with (source / "boxes.csv").open(newline="") as stream:
        for row in csv.DictReader(stream):
            if row["label"]:
                classes[row["file"]].add(row["label"])
    truth = {file: sorted(classes[file]) for file in sorted(classes)[:count]}
    folder.mkdir()
    for file in truth:
        (folder / file).symlink_to(source / "images" / file)
    return folder, truth


def print_table(header: list[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, for the docs."""
    for row in chain([header, ["---"] * len(header)], rows):
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
    print()
