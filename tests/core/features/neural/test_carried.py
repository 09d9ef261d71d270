import shutil

import numpy as np

from tagripple_core.features.neural import models, runtime
from tagripple_core.features.neural.images import Dinov2Encoder


def test_a_carried_graph_needs_no_weights_and_writes_nothing(dinov2, tmp_path, monkeypatch):
    pixels = np.random.default_rng(0).integers(256, size=(40, 60, 3), dtype=np.uint8)
    expected = Dinov2Encoder(tmp_path, dinov2).describe(pixels)
    carried, empty = tmp_path / "app", tmp_path / "empty"
    dinov2.folder(carried).mkdir(parents=True)
    graph = runtime.graph_file("dinov2", dinov2, tmp_path)
    shutil.copyfile(graph, dinov2.folder(carried) / "dinov2.onnx")
    assert not dinov2.is_ready(empty)

    for module in (models, runtime):
        monkeypatch.setattr(module, "CARRIED", carried)
    assert dinov2.is_ready(empty)
    np.testing.assert_array_equal(Dinov2Encoder(empty, dinov2).describe(pixels), expected)
    assert not empty.exists()
