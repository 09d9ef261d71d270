"""Laying out one tag's photos for review."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from tagripple.gui.sheets import Cell, Sheet
from tagripple.gui.text import tr
from tagripple_core import Album, Box, Photo, Source


class Ranking(NamedTuple):
    tag: str | None
    sheet: Sheet
    ranked: int = 0
    """How many of the first cells are undecided guesses."""
    cut: int = 0
    """How many of those get the tag."""


def rank(tag: str | None, photos: Mapping[str, Photo], crops: bool, album: Album) -> Ranking:
    if tag is None:
        return Ranking(None, Sheet())
    best = {box.file: box for box in reversed(album.boxes(tag=tag)) if box.file in photos}

    def cell(file: str, caption: str = "", mark: Literal["done", "guess"] = "guess") -> Cell:
        return Cell(
            file, caption, mark, _crop(best[file], photos[file]) if crops and file in best else None
        )

    found = album.candidates(tag)
    missed = best.keys() - {one.file for one in found if one.source}
    undecided = [o for o in found if o.source in (Source.INFERRED, None) and o.file not in missed]
    sheet = Sheet().add(
        tr("Guesses, the likeliest first"), [cell(o.file, f"{o.confidence:.0%}") for o in undecided]
    )
    surest_first = sorted(missed, key=lambda file: (-(best[file].score or 0), file))
    sheet.add(tr("Not guessed, but found in the picture"), list(map(cell, surest_first)))
    for source, title in ((Source.USER, tr("Yours")), (Source.FILE, tr("From the files"))):
        sheet.add(title, [cell(one.file, mark="done") for one in found if one.source == source])
    return Ranking(tag, sheet, len(undecided), sum(one.source is not None for one in undecided))


def _crop(box: Box, photo: Photo) -> tuple[float, float, float, float]:
    width, height = photo.width or 1, photo.height or 1
    return (
        box.left / width,
        box.top / height,
        (box.right - box.left) / width,
        (box.bottom - box.top) / height,
    )
