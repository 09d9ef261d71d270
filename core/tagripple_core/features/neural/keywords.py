"""Everyday keywords to suggest before the user has a vocabulary of their own."""

from importlib.resources import files
from pathlib import Path

import numpy as np

from tagripple_core.arrays import Floats
from tagripple_core.features.neural.cache import derived_file
from tagripple_core.features.neural.models import SIGLIP2, Model
from tagripple_core.features.neural.runtime import GRAPH_VERSION
from tagripple_core.features.neural.text import SiglipTextEncoder


def everyday_keywords() -> list[str]:
    lines = files("tagripple_resources").joinpath("keywords.txt").read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def everyday_vectors(models_folder: Path, model: Model = SIGLIP2) -> Floats:
    """A row for each everyday keyword. They take seconds to describe, so they are kept on disk."""
    keywords = everyday_keywords()

    def describe() -> bytes:
        return SiglipTextEncoder(models_folder, model).describe(keywords).tobytes()

    with model.opened(models_folder) as folder:
        path = derived_file(folder, "keywords.f32", "\n".join([GRAPH_VERSION, *keywords]), describe)
        return np.fromfile(path, np.float32).reshape(len(keywords), -1)
