"""Runs a tower's graph, which is built on first use and then kept beside the weights."""

from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
import onnxruntime

from tagripple_core.arrays import Floats, Pixels
from tagripple_core.features.neural.cache import derived_file
from tagripple_core.features.neural.models import CARRIED, WEIGHTS, Model

GRAPH_VERSION = "2"  # Raise this whenever graph.py or towers.py would write something different.

TowerName = Literal["dinov2", "siglip_vision", "siglip_text"]


class Tower:
    """A loaded graph. Any number of threads may call it at once; each call uses one core."""

    def __init__(
        self, name: TowerName, model: Model, models_folder: Path, side: int | None = None
    ) -> None:
        """`side` promises square pictures of that size, so positions are stretched only once."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The calling thread alone: no pool, so nothing spins.
        if side is not None:
            options.add_free_dimension_override_by_name("height", side)
            options.add_free_dimension_override_by_name("width", side)
        path = graph_file(name, model, models_folder)
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def __call__(self, values: Pixels | Floats) -> Floats:
        """The tower's output, shaped (tokens, width)."""
        (batch,) = self._session.run(None, {"input": values})
        return np.asarray(batch[0], np.float32)


def graph_file(name: TowerName, model: Model, models_folder: Path) -> Path:
    if model.is_carried:
        return model.folder(CARRIED) / f"{name}.onnx"
    with model.opened(models_folder) as folder:
        build = partial(_build, name, model, models_folder)
        return derived_file(folder, f"{name}.onnx", GRAPH_VERSION, build)


def _build(name: TowerName, model: Model, models_folder: Path) -> bytes:
    from tagripple_core.features.neural import towers  # Imports onnx, which is slow.

    return towers.BUILDERS[name](towers.Weights(model.verified_path(models_folder, WEIGHTS)))
