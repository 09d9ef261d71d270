"""Cold scans of camera JPEGs, the feature vector, and reopening."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from benchmarks.large_albums import WORKSHOP, large_album
from benchmarks.speed.timing import Comparison, best_of
from tagripple_core import Album, Locations, install_models
from tagripple_core.features import paper
from tagripple_core.features.neural.models import DINOV2
from tagripple_core.machine import usable_cores
from tests.support.plain import plain_gabor_texture

CAMERA_PHOTOS = 240


def scratch_locations(folder: str) -> Locations:
    return replace(Locations.default(), data=Path(folder), cache=Path(folder))


def camera_album(data: Path) -> list[Path]:
    """Four 12 MP photos, made distinct by bytes after their end so that no cache helps."""
    sources = sorted((data / "camera").glob("*.jpg"))
    paths = [WORKSHOP / "camera" / f"{number:03}.jpg" for number in range(CAMERA_PHOTOS)]
    paths[0].parent.mkdir(parents=True, exist_ok=True)
    for number, path in enumerate(paths):
        if not path.exists():
            path.write_bytes(sources[number % len(sources)].read_bytes() + bytes(number + 1))
    return paths


def cold_scans(data: Path) -> Iterator[Comparison]:
    paths = camera_album(data)
    install_models("vision")

    def draft(path: Path) -> None:
        with Image.open(path) as image:
            image.draft("RGB", (image.width // 8, image.height // 8))
            image.load()

    def scan(engine: str) -> None:
        with TemporaryDirectory() as home, Album(paths[0].parent, scratch_locations(home)) as album:
            album.scan(engine)

    with ThreadPoolExecutor(usable_cores()) as pool:
        floor = best_of(2, lambda: list(pool.map(draft, paths)))
    times = {
        engine: best_of(2, lambda engine=engine: scan(engine)) for engine in ("paper", "vision")
    }
    for engine, seconds in times.items():
        yield Comparison(
            f"Cold scan of 240 12 MP JPEGs, `{engine}`", "`Image.draft` alone", seconds, floor
        )
    if find_spec("transformers"):
        yield Comparison(
            "The same, `vision`",
            "Full decode, then `transformers`",
            times["vision"],
            _with_transformers(paths),
        )


def _with_transformers(paths: list[Path]) -> float:
    """On the same 196-pixel input, in batches, with decoding on all cores."""
    import torch
    from transformers import AutoModel

    model = AutoModel.from_pretrained(DINOV2.repository, revision=DINOV2.revision).eval()

    def decode(path: Path) -> np.ndarray:
        with Image.open(path) as image:
            return np.asarray(image.convert("RGB").resize((196, 196), reducing_gap=2), np.float32)

    def run() -> None:
        with ThreadPoolExecutor(usable_cores()) as pool, torch.inference_mode():
            pixels = np.stack(list(pool.map(decode, paths))).transpose(0, 3, 1, 2) / 255
            for batch in torch.from_numpy(pixels).split(16):
                model(pixel_values=batch)

    return best_of(1, run)


def feature_vector(data: Path) -> Iterator[Comparison]:
    with Image.open(camera_album(data)[0]) as image:
        pixels = np.asarray(image.resize((240, 180)))
    grey = np.asarray(Image.fromarray(pixels).convert("L"))
    ours, plain = (
        best_of(20, lambda: paper.describe(pixels)),
        best_of(3, lambda: plain_gabor_texture(grey)),
    )
    yield Comparison(
        "The 428-d vector",
        "Its Gabor part by one full FFT a filter",
        1000 * ours,
        1000 * plain,
        "ms",
    )


def reopening(data: Path) -> Iterator[Comparison]:
    folder, _ = large_album(data, 10_000)

    def walk(path: str) -> None:
        with os.scandir(path) as entries:
            for entry in entries:
                walk(entry.path) if entry.is_dir() else entry.stat()

    with TemporaryDirectory() as home:

        def reopen() -> None:
            with Album(folder, scratch_locations(home)) as album:
                album.scan("paper")
                album.status()

        reopen()
        ours = best_of(5, reopen)
    yield Comparison(
        "Reopening 10,000 unchanged photos",
        "`os.scandir` and `stat`",
        ours,
        best_of(5, lambda: walk(str(folder))),
    )
