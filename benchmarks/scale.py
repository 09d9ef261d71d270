"""Rounds on very large albums, made of noisy copies of real features, and what sampling costs."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.albums import argument_parser, load_album, print_table
from benchmarks.simulation import answered_truly, perturbed, play, variants
from tagripple_core.arrays import in_blocks
from tagripple_core.tagging.recipe import RECIPE
from tagripple_core.tagging.sampling import Sample
from tagripple_core.tagging.tagger import Tagger

TAGS, ROUND_SIZES = 1000, (100, 50, 50, 50)


def timed_rounds(data: Path, photos: int) -> list[object]:
    """A round selects, infers every photo's tags, and estimates."""
    album = perturbed(load_album(data, "freebies-indonesia", "vision"), photos, TAGS)
    everyone, answered = np.arange(photos), np.zeros(photos, bool)
    ends = [time.perf_counter()]
    tagger = Tagger(Sample.draw(album.cues, everyone))
    for size in ROUND_SIZES:
        asked = tagger.next_round(
            album.cues.looks, answered, answered, size, checked=answered.any()
        )
        answered[np.concatenate(asked)] = True
        inference = tagger.infer(answered_truly(album.truth, answered))
        for rows in in_blocks(everyone):
            inference.guesses(rows)
        inference.assessment()
        ends.append(time.perf_counter())
    first, *later = np.diff(ends)
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return [f"{photos:,}", f"{first:.1f} s", f"{np.mean(later):.1f} s", f"{gigabytes:.1f} GB"]


def main() -> None:
    data = argument_parser(__doc__).parse_args().data
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        rows = [pool.submit(timed_rounds, data, photos).result() for photos in (10_000, 100_000)]
    print_table(["Photos", "First round", "Later rounds", "Peak memory"], rows)

    voc = load_album(data, "voc-1900", "vision")
    scores = {
        size: np.mean(
            [
                [o.f1 for o in play(part, 5, replace(RECIPE, sample_size=size))[::2]]
                for part in variants(voc, 4)
            ],
            axis=0,
        )
        for size in (RECIPE.sample_size, 800, 400)
    }
    print_table(
        ["Sample, on VOC", "20 answers", "40", "60"],
        [[size, *f1.tolist()] for size, f1 in scores.items()],
    )


if __name__ == "__main__":
    main()
