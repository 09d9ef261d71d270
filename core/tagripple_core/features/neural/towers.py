"""The three towers: where each keeps its weights, and what goes before and after its blocks."""

import math
from pathlib import Path

import numpy as np
from onnx import TensorProto
from safetensors import safe_open

from tagripple_core.arrays import Floats
from tagripple_core.features.neural.graph import Affine, Attention, Block, Graph, Perceptron

IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
IMAGENET_SPREAD = np.array([0.229, 0.224, 0.225], np.float32) * 255
MID_GREY = np.full(3, 127.5, np.float32)


class Weights:
    """A safetensors file, read one tensor at a time."""

    def __init__(self, path: Path) -> None:
        self._file = safe_open(path, "numpy")

    def __getitem__(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(name), np.float32)

    def layer(self, name: str) -> Affine:
        return Affine(self[f"{name}.weight"], self[f"{name}.bias"])

    def numbered(self, stem: str) -> list[str]:
        """The names `stem.0`, `stem.1` and so on, for as many as the file holds."""
        names = self._file.keys()
        numbers = {name[len(stem) :].split(".")[1] for name in names if name.startswith(stem)}
        return [f"{stem}.{number}" for number in range(len(numbers))]


def dinov2(weights: Weights) -> bytes:
    """Pixels (height, width, 3) in; the class token and then the patch tokens, row by row, out."""
    graph = Graph()
    positions = weights["embeddings.position_embeddings"][0]
    projection = weights.layer("embeddings.patch_embeddings.projection")
    patches = _patches(graph, IMAGENET_MEAN, IMAGENET_SPREAD, projection, positions[1:])
    tokens = graph.apply("Concat", weights["embeddings.cls_token"] + positions[0], patches, axis=1)
    blocks = [_dinov2_block(weights, name) for name in weights.numbered("encoder.layer")]
    return graph.serialise(graph.norm(graph.transform(tokens, blocks), weights.layer("layernorm")))


def siglip_vision(weights: Weights) -> bytes:
    """Pixels (height, width, 3) in; one token out, pooled by a learned query."""
    graph = Graph()
    positions = weights["vision_model.embeddings.position_embedding.weight"]
    projection = weights.layer("vision_model.embeddings.patch_embedding")
    tokens = _patches(graph, MID_GREY, MID_GREY, projection, positions)
    tokens = graph.transform(tokens, _siglip_blocks(weights, "vision_model"))
    tokens = graph.norm(tokens, weights.layer("vision_model.post_layernorm"))

    head = "vision_model.head"
    query, key, value = map(
        Affine,
        np.split(weights[f"{head}.attention.in_proj_weight"], 3),
        np.split(weights[f"{head}.attention.in_proj_bias"], 3),
    )
    attention = Attention(query, key, value, weights.layer(f"{head}.attention.out_proj"))
    pooled = graph.attend(graph.constant(weights[f"{head}.probe"]), tokens, attention)
    return graph.serialise(graph.refine(pooled, _siglip_perceptron(weights, head, "layernorm")))


def siglip_text(weights: Weights) -> bytes:
    """Rows of the token table (length, width) in; the last position's token out."""
    graph = Graph()
    positions = weights["text_model.embeddings.position_embedding.weight"]
    rows = graph.input(TensorProto.FLOAT, list(positions.shape))
    tokens = graph.apply("Add", rows, positions[None])
    tokens = graph.transform(tokens, _siglip_blocks(weights, "text_model"))
    last = graph.apply("Gather", tokens, [-1], axis=1)
    last = graph.norm(last, weights.layer("text_model.final_layer_norm"))
    return graph.serialise(graph.linear(last, weights.layer("text_model.head")))


BUILDERS = {builder.__name__: builder for builder in (dinov2, siglip_vision, siglip_text)}


def _patches(
    graph: Graph, mean: Floats, spread: Floats, projection: Affine, positions: Floats
) -> str:
    """A token per patch, with the trained grid of positions stretched to fit the picture."""
    width, _, *patch = projection.weight.shape
    pixels = graph.input(TensorProto.UINT8, ["height", "width", 3])
    pixels = graph.apply("Cast", pixels, to=TensorProto.FLOAT)
    planes = graph.apply("Unsqueeze", graph.apply("Transpose", pixels, perm=[2, 0, 1]), [0])
    planes = graph.apply("Sub", planes, mean[:, None, None])
    kernel = projection.weight / spread[:, None, None]
    grid = graph.apply("Conv", planes, kernel, projection.bias, strides=patch)

    side = math.isqrt(len(positions))
    trained = positions.T.reshape(1, width, side, side)
    stretched = graph.apply("Resize", trained, "", "", graph.apply("Shape", grid), mode="cubic")
    columns = graph.apply("Reshape", graph.apply("Add", grid, stretched), [1, width, -1])
    return graph.apply("Transpose", columns, perm=[0, 2, 1])


def _dinov2_block(weights: Weights, block: str) -> Block:
    def layer(name: str) -> Affine:
        return weights.layer(f"{block}.{name}")

    def scaled(name: str, scale: str) -> Affine:
        (weight, bias), gains = layer(name), weights[f"{block}.{scale}.lambda1"]
        return Affine(weight * gains[:, None], bias * gains)

    query, key, value = (layer(f"attention.attention.{x}") for x in ("query", "key", "value"))
    return Block(
        layer("norm1"),
        Attention(query, key, value, scaled("attention.output.dense", "layer_scale1")),
        Perceptron(layer("norm2"), layer("mlp.fc1"), scaled("mlp.fc2", "layer_scale2"), "none"),
    )


def _siglip_blocks(weights: Weights, tower: str) -> list[Block]:
    projections = ("q_proj", "k_proj", "v_proj", "out_proj")
    return [
        Block(
            weights.layer(f"{block}.layer_norm1"),
            Attention(*(weights.layer(f"{block}.self_attn.{name}") for name in projections)),
            _siglip_perceptron(weights, block, "layer_norm2"),
        )
        for block in weights.numbered(f"{tower}.encoder.layers")
    ]


def _siglip_perceptron(weights: Weights, block: str, norm: str) -> Perceptron:
    norm_layer, expand, contract = (
        weights.layer(f"{block}.{name}") for name in (norm, "mlp.fc1", "mlp.fc2")
    )
    return Perceptron(norm_layer, expand, contract, "tanh")
