"""Turns a model as Hugging Face publishes it into a larger model's folder. Only data is read, and no code is run."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from onword.errors import OnwordError
from onword.models import large
from onword.models.large import LargeModel, TransformerShape
from onword.models.vocabulary import Floats
from onword.network import weights
from onword.network.onnx_builder import BLOCK_SIZE

DESCRIPTIONS, WEIGHTS = ("config.json", "tokenizer.json"), "model*.safetensors"
MAX_PARAMETERS = 2_000_000_000  # a larger one could not answer a key in time
# Each of a layer's tensors is these, one below the other.
_LAYER = {
    "attention_norm": ["input_layernorm"],
    "attention.split": ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    "attention.merge": ["self_attn.o_proj"],
    "feed_norm": ["post_attention_layernorm"],
    "feed.up": ["mlp.gate_proj", "mlp.up_proj"],
    "feed.down": ["mlp.down_proj"],
}


def read_shape(source: Path, name: str) -> tuple[TransformerShape, int]:
    """The network's shape and its start piece, if Onword can run it."""
    try:
        config, tokenizer = (json.loads((source / file).read_bytes()) for file in DESCRIPTIONS)
        return _shape(config, tokenizer), int(config["bos_token_id"])
    except FileNotFoundError as error:
        cause = f"it has no {Path(error.filename).name}"
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = str(error) if isinstance(error, _Unsupported) else f"its description is incomplete ({error})"
    raise OnwordError(
        f"Onword cannot use {name}: {cause}. It takes models of SmolLM2's family (Llama, byte-level BPE)."
    )


def convert(source: Path, name: str, out: Path) -> None:
    shape, start = read_shape(source, name)
    parts = {"embedding": ["model.embed_tokens"], "norm_out": ["model.norm"]} | (
        {} if shape.tied else {"output": ["lm_head"]}
    )
    for n in range(shape.layers):
        parts |= {
            f"layers.{n}.{ours}": [f"model.layers.{n}.{part}" for part in theirs] for ours, theirs in _LAYER.items()
        }
    converted: weights.Weights = {}
    try:
        stored = {key: tensor for path in source.glob(WEIGHTS) for key, tensor in weights.mapped(path).items()}
        for ours, theirs in parts.items():
            tensor = np.concatenate([_floats(stored[f"{part}.weight"]) for part in theirs])
            converted |= weights.quantised({f"{ours}.weight": tensor}, BLOCK_SIZE)
    except (ValueError, KeyError) as error:
        raise OnwordError(
            f"Onword cannot use {name}: its safetensors weights are missing or damaged ({error})."
        ) from error
    weights.write(converted, out / large.NETWORK_FILE)
    shutil.copyfile(source / "tokenizer.json", out / large.TOKENIZER_FILE)
    sizes = {file: (out / file).stat().st_size for file in (large.NETWORK_FILE, large.TOKENIZER_FILE)}
    LargeModel(out, name, shape, start, sizes).save()


class _Unsupported(ValueError):
    pass


def _shape(config: dict[str, Any], tokenizer: dict[str, Any]) -> TransformerShape:
    rotation = config.get("rope_parameters") or config.get("rope_scaling") or {"rope_type": "default"}
    refusals = {
        f"it is a model of type {config.get('model_type')}": config.get("model_type") != "llama",
        "its tokenizer is of another kind": (tokenizer.get("decoder") or {}).get("type") != "ByteLevel",
        "it scales its positions": rotation.get("rope_type") != "default" or config.get("rope_interleaved"),
        "its layers have biases": config.get("attention_bias") or config.get("mlp_bias"),
        "it has another activation": config.get("hidden_act", "silu") != "silu",
    }
    if cause := next((cause for cause, holds in refusals.items() if holds), None):
        raise _Unsupported(cause)
    width, heads = config["hidden_size"], config["num_attention_heads"]
    shape = TransformerShape(
        pieces=config["vocab_size"],
        width=width,
        hidden=config["intermediate_size"],
        layers=config["num_hidden_layers"],
        heads=heads,
        groups=config.get("num_key_value_heads") or heads,
        head_size=config.get("head_dim") or width // heads,
        rotation_base=float(rotation.get("rope_theta") or config.get("rope_theta", 10_000)),
        epsilon=float(config.get("rms_norm_eps", 1e-6)),
        tied=config.get("tie_word_embeddings", False),
    )
    if shape.layers * width * (3 * shape.hidden + 4 * width) > MAX_PARAMETERS:
        raise _Unsupported(f"it has more than {MAX_PARAMETERS:,} parameters")
    return shape


def _floats(tensor: Any) -> Floats:
    """numpy has no bfloat16, which is the upper half of a float32."""
    floats: Floats = (tensor.astype(np.uint32) << 16).view(np.float32) if tensor.dtype == np.uint16 else tensor
    return floats.astype(np.float32, copy=False)
