import cv2
import numpy as np
import pytest
from scipy import stats

from tagripple_core.features import gabor, paper
from tagripple_core.features.colour import colour_moments
from tagripple_core.features.edges import DIRECTIONS, edge_directions
from tagripple_core.features.normalising import normalise_paper
from tests.support.albums import scene
from tests.support.plain import plain_gabor_texture


@pytest.mark.parametrize(("seed", "height"), [(0, 160), (1, 180), (2, 320)])
def test_gabor_windows_match_full_transforms(seed, height):
    grey = np.asarray(scene("forest", seed, (240, height)).convert("L"))
    grain = np.random.default_rng(seed).normal(0, 8, grey.shape)
    grey = np.clip(grey + grain, 0, 255).astype(np.uint8)
    np.testing.assert_allclose(gabor.gabor_texture(grey), plain_gabor_texture(grey), rtol=0.02)


def test_stripes_excite_the_filter_of_their_frequency_and_direction():
    wave = 128 + 100 * np.sin(2 * np.pi * gabor.FREQUENCIES[3] * np.arange(180))
    means = gabor.gabor_texture(np.tile(wave[:, None], 240).astype(np.uint8))[:64].reshape(8, 8)
    assert np.unravel_index(means.argmax(), means.shape) == (3, 4)


def test_colour_moments_match_their_definition():
    pixels = np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8)
    luv = cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2Luv)
    block = luv[4:8, 18:24, 2].ravel().astype(float)
    expected = [block.mean(), block.std(), np.cbrt(stats.moment(block, 3))]
    np.testing.assert_allclose(
        colour_moments(pixels).reshape(3, 3, 5, 5)[:, 2, 1, 3], expected, 1e-3
    )


def test_a_horizon_fills_one_direction():
    grey = np.zeros((100, 240), np.uint8)
    grey[50:] = 200
    histogram = edge_directions(grey)
    assert histogram[DIRECTIONS // 2] == 1
    assert histogram[-1] == pytest.approx(0.99)


@pytest.mark.parametrize("shape", [(1, 1), (3, 4000), (4000, 3), (300, 448)])
@pytest.mark.parametrize("level", [0, 255])
def test_any_picture_gives_428_finite_numbers(shape, level):
    vector = paper.describe(np.full((*shape, 3), level, np.uint8))
    assert vector.shape == (428,)
    assert np.isfinite(normalise_paper(np.stack([vector, vector]))).all()
