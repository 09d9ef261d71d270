"""What each part of the method is worth: the F1 that is lost without it.

"Held out" decides on two of the three albums whether to keep the part, and scores that decision
on the third against going without.
"""

from dataclasses import replace

import numpy as np

from benchmarks.albums import (
    CHECK_ALBUMS,
    THREE_ALBUMS,
    LabelledAlbum,
    argument_parser,
    load_album,
    print_table,
)
from benchmarks.simulation import play, variants
from tagripple_core import ENGINES
from tagripple_core.tagging.recipe import DAY, HOUR, RECIPE, Recipe

SEEDS = 20
_SAME_WEIGHT = RECIPE.general_weight
WITHOUT = {
    "Time": replace(RECIPE, looks_weight=0, general_weight=0, context_weight=0),
    "Several time scales": replace(RECIPE, time_scales=(HOUR,)),
    "Several graphs": replace(RECIPE, looks_weight=_SAME_WEIGHT, context_weight=_SAME_WEIGHT),
    "A mix for each tag": replace(RECIPE, tag_trust=0),
    "Hubness correction": replace(RECIPE, hubness=0),
    "Refitted calibration": replace(RECIPE, calibration_sd=(0, 0, 0)),
    "The blind check": replace(RECIPE, blind=0),
}


def f1(album: LabelledAlbum, recipe: Recipe = RECIPE) -> float:
    """The mean after 20 and after 40 answers."""
    return np.mean([[o.f1 for o in play(part, 3, recipe)[::2]] for part in variants(album, SEEDS)])


def row(title: str, gains: list[dict[str, float]]) -> list[str]:
    """`gains` has each album's gain, for each engine."""
    three = np.array([[own[name] for name in THREE_ALBUMS] for own in gains])
    held_out = three * (three.sum(axis=1, keepdims=True) - three > 0)
    checks = (np.mean([own[name] for own in gains]) for name in CHECK_ALBUMS)
    return [title, *(f"{gain:+.3f}" for gain in (three.mean(), held_out.mean(), *checks))]


def with_outings(album: LabelledAlbum, cue: str) -> LabelledAlbum:
    """Real photos dealt at random into eight outings, each with a tag that only `cue` reveals."""
    random = np.random.default_rng(0)
    outing = random.integers(8, size=len(album.truth))
    jitter = random.random((len(outing), 2))
    cues = {
        "nothing": {},
        "time": {"seconds": (30 * outing + jitter[:, 0] / 2) * DAY},
        "place": {"places": 3 * outing[:, None] + jitter / 50},
        "folder": {"folders": outing},
    }
    truth = np.hstack([album.truth, np.eye(8, dtype=bool)[outing]])
    return replace(album, cues=replace(album.cues, **cues[cue]), truth=truth)


def main() -> None:
    data = argument_parser(__doc__).parse_args().data
    albums = {
        e: {name: load_album(data, name, e) for name in THREE_ALBUMS + CHECK_ALBUMS}
        for e in ENGINES
    }
    full = {
        engine: {name: f1(album) for name, album in own.items()} for engine, own in albums.items()
    }
    rows = [
        row(
            title,
            [
                {name: full[e][name] - f1(album, recipe) for name, album in albums[e].items()}
                for e in ENGINES
            ],
        )
        for title, recipe in WITHOUT.items()
    ]
    nameless = {name: f1(replace(album, names=None)) for name, album in albums["language"].items()}
    rows.append(
        row(
            "Tag names (`language`)",
            [{name: full["language"][name] - nameless[name] for name in nameless}],
        )
    )
    print_table(["Part", "Three albums", "Held out", *CHECK_ALBUMS], rows)

    cues = ("nothing", "time", "place", "folder")
    made_up = [with_outings(albums["vision"]["voc-400"], cue) for cue in cues]
    recipes = {"A mix for each tag": RECIPE, "One mix for all tags": WITHOUT["A mix for each tag"]}
    print_table(
        ["Outings shown by", *cues],
        [[t, *(float(f1(a, r)) for a in made_up)] for t, r in recipes.items()],
    )


if __name__ == "__main__":
    main()
