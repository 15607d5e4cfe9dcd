"""Describes a model for people: its parts, layers and sizes."""

import math

from safetensors import safe_open

from onword.models.manifest import NETWORK_FILE, Shape
from onword.models.model import Model


def describe_model(model: Model) -> list[tuple[str, str]]:
    described, ngram = model.manifest, model.manifest.ngram
    rows = [
        ("model", str(model.folder)),
        ("size", f"{sum(described.files.values()) / 1e6:.1f} MB"),
        ("vocabulary", f"{len(model.vocabulary):,} tokens"),
        ("n-gram", f"order {ngram['order']}, {ngram['smoothing']}, from {ngram['tokens']:,} tokens"),
        *((f"  {n}-grams", f"{size:,}") for n, size in enumerate(ngram["entries"], 1)),
    ]
    if described.shape:
        sizes = layers(model, described.shape)
        tokens = sum(run["tokens"] for run in described.runs)
        rows.append(("lstm", f"{sum(size for _, size in sizes):,} parameters in int8, trained on {tokens:,} tokens"))
        rows += [(f"  {name}", f"{size:,}") for name, size in sizes]
    return rows


def layers(model: Model, shape: Shape) -> list[tuple[str, int]]:
    """Each layer, and how many parameters it has."""
    with safe_open(model.folder / NETWORK_FILE, "numpy") as file:
        stored = file.keys()
        sizes = {name: math.prod(file.get_slice(name).get_shape()) for name in stored if not name.endswith(".scale")}
    names = {
        f"embedding {shape.words} x {shape.width}": ("embedding", "norm_in"),
        **{f"LSTM {n + 1}, {shape.hidden} units": (f"layers.{n}.",) for n in range(shape.layers)},
        f"linear {shape.width}" if shape.tied else f"dense ReLU {shape.dense}": ("norm_out", "mix_out"),
        "softmax, tied" if shape.tied else "softmax": ("output", "bias"),
    }
    return [
        (name, sum(size for tensor, size in sizes.items() if tensor.startswith(own))) for name, own in names.items()
    ]
