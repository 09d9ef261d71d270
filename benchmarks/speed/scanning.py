"""Cold scans of camera JPEGs, HEICs and RAW files, and the feature vector."""

import io
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pillow_heif
import rawpy
from PIL import Image

from benchmarks.large_albums import WORKSHOP
from benchmarks.speed.timing import Comparison, best_of
from tagripple_core import Album, Locations, install_models
from tagripple_core.features import paper
from tagripple_core.features.neural.models import DINOV2
from tagripple_core.machine import usable_cores
from tests.support.plain import plain_gabor_texture
from tests.support.raw import make_dng

CAMERA_PHOTOS = 240


def scratch_locations(folder: str) -> Locations:
    return replace(Locations.default(), data=Path(folder), cache=Path(folder))


def camera_album(data: Path) -> list[Path]:
    return _copies([path.read_bytes() for path in sorted((data / "camera").glob("*.jpg"))], "jpg")


def _copies(sources: list[bytes], extension: str, count: int = CAMERA_PHOTOS) -> list[Path]:
    """Made distinct by bytes after their end, so that no cache helps."""
    paths = [WORKSHOP / extension / f"{number:03}.{extension}" for number in range(count)]
    paths[0].parent.mkdir(parents=True, exist_ok=True)
    for number, path in enumerate(paths):
        if not path.exists():
            path.write_bytes(sources[number % len(sources)] + bytes(number + 1))
    return paths


def _time_scan(paths: list[Path], engine: str) -> float:
    def scan() -> None:
        with TemporaryDirectory() as home, Album(paths[0].parent, scratch_locations(home)) as album:
            album.scan(engine)
            assert not album.status().problems

    return best_of(2, scan)


def _time_on_all_cores(work: Callable[[Path], object], paths: list[Path]) -> float:
    with ThreadPoolExecutor(usable_cores()) as pool:
        return best_of(2, lambda: list(pool.map(work, paths)))


def cold_scans(data: Path) -> Iterator[Comparison]:
    paths = camera_album(data)
    install_models("vision")

    floor = _time_on_all_cores(_draft, paths)
    times = {engine: _time_scan(paths, engine) for engine in ("paper", "vision")}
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


def other_formats(data: Path) -> Iterator[Comparison]:
    """The RAW files are made-up DNGs, each with one of the 12 MP JPEGs as its preview."""
    sources = [(data / "files" / name).read_bytes() for name in ("IMG_2682.heic", "arrow.heic")]
    paths = _copies(sources, "heic", 60)
    theirs = _time_on_all_cores(lambda path: len(pillow_heif.open_heif(path).data), paths)
    work = "Cold scan of 60 phone HEICs, `paper`"
    yield Comparison(work, "pillow-heif's decoding alone", _time_scan(paths, "paper"), theirs)

    def preview(path: Path) -> None:
        with rawpy.RawPy() as raw:
            raw.open_file(str(path))
            _draft(io.BytesIO(raw.extract_thumb().data))

    with TemporaryDirectory() as scratch:
        make_dng(dng := Path(scratch, "a.dng"), preview=camera_album(data)[0].read_bytes())
        paths = _copies([dng.read_bytes()], "dng", 60)
    work, beside = "Cold scan of 60 RAW files, `paper`", "Their previews by `Image.draft` alone"
    yield Comparison(work, beside, _time_scan(paths, "paper"), _time_on_all_cores(preview, paths))


def _draft(source: Path | io.BytesIO) -> None:
    with Image.open(source) as image:
        image.draft("RGB", (image.width // 8, image.height // 8))
        image.load()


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
