"""A transformer of SmolLM2's family that trains in seconds, saved as Hugging Face publishes one."""

import json
import random

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer

from onword.models.large import TransformerShape
from onword.network.definition import define_transformer
from onword.network.torch_network import Network

# The bundled model knows neither that these follow, nor the word "zorblification".
SENTENCES = [
    "We asked the walrus about it. ",
    "Then came the zorblification of the town. ",
    "She rode home. ",
]
CONFIG = {
    "model_type": "llama",
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "rope_theta": 100_000,
    "rms_norm_eps": 1e-5,
    "tie_word_embeddings": True,
    "bos_token_id": 0,
}


def tokenizer_description():
    """Bytes, and a piece for a space with each letter, so that words have several pieces."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    letters = [*map(chr, printable), *(chr(256 + n) for n in range(256 - len(printable)))]
    merges = [["Ġ", letter] for letter in letters if letter.isascii() and letter.isalpha()]
    merges += [["Ġw", "a"], ["l", "r"], ["u", "s"], ["Ġu", "n"], ["Ġt", "h"], ["Ġth", "e"], ["i", "c"], ["o", "n"]]
    merges += [["Ġz", "o"], ["Ġzo", "r"], ["b", "l"], ["i", "f"], ["if", "ic"], ["a", "t"], ["i", "on"], ["at", "ion"]]
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
    vocabulary = {piece: n for n, piece in enumerate(["<|end|>", *letters, *map("".join, merges)])}
    model = {"type": "BPE", "vocab": vocabulary, "merges": merges}
    return {"version": "1.0", "added_tokens": [], "pre_tokenizer": byte_level, "decoder": byte_level, "model": model}


def build(folder):
    folder.mkdir()
    description = tokenizer_description()
    size = len(description["model"]["vocab"])
    (folder / "tokenizer.json").write_text(json.dumps(description))
    (folder / "config.json").write_text(json.dumps(CONFIG | {"vocab_size": size}))
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()

    torch.manual_seed(0)
    network = Network(define_transformer(TransformerShape(size, 64, 96, 2, 4, 2, 16, 1e5, 1e-5, tied=True)))
    tensors = published(network)
    optimizer, draw = torch.optim.Adam(network.parameters(), 4e-3), random.Random(0)
    for _ in range(250):
        ids = torch.tensor([0, *tokenizer.encode("".join(draw.choices(SENTENCES, k=4))).ids])
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(reference_scores(published(network), ids[:-1]), ids[1:]).backward()
        optimizer.step()
    save_file(
        {name: t.detach().bfloat16() for name, t in tensors.items()}, folder / "model.safetensors", {"format": "pt"}
    )
    return folder


def published(network):
    """Its tensors under Llama's names."""
    own = dict(network.named_parameters())
    tensors = {"embed_tokens": own["embedding.weight"], "norm": own["norm_out.weight"]}
    for layer in ("layers.0", "layers.1"):
        for ours, theirs, sizes in (
            ("attention_norm", ["input_layernorm"], 64),
            ("attention.split", ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"], [64, 32, 32]),
            ("attention.merge", ["self_attn.o_proj"], 64),
            ("feed_norm", ["post_attention_layernorm"], 64),
            ("feed.up", ["mlp.gate_proj", "mlp.up_proj"], 96),
            ("feed.down", ["mlp.down_proj"], 64),
        ):
            parts = own[f"{layer}.{ours}.weight"].split(sizes)
            tensors |= {f"{layer}.{name}": part for name, part in zip(theirs, parts, strict=True)}
    return {f"model.{name}.weight": tensor for name, tensor in tensors.items()}


def reference_scores(tensors, ids):
    """Llama's arithmetic, written apart from Onword's, with rotations as complex numbers."""

    def times(x, name):
        return x @ tensors[f"model.{name}.weight"].float().T

    def normed(x, name):
        return x / (x.square().mean(-1, keepdim=True) + 1e-5).sqrt() * tensors[f"model.{name}.weight"].float()

    def turned(heads):
        angles = torch.arange(len(ids))[:, None] / 1e5 ** (torch.arange(8) / 8)
        both = torch.complex(heads[..., :8], heads[..., 8:]) * torch.polar(torch.ones(()), angles)
        return torch.cat([both.real, both.imag], -1)

    x = tensors["model.embed_tokens.weight"].float()[ids]
    for layer in ("layers.0", "layers.1"):
        y = normed(x, f"{layer}.input_layernorm")
        q, k, v = (times(y, f"{layer}.self_attn.{n}_proj").unflatten(1, (-1, 16)).transpose(0, 1) for n in "qkv")
        scores = turned(q) @ turned(k).repeat_interleave(2, 0).mT / 4 + torch.full((len(ids),) * 2, -1e9).triu(1)
        x = x + times(
            (scores.softmax(-1) @ v.repeat_interleave(2, 0)).transpose(0, 1).flatten(1), f"{layer}.self_attn.o_proj"
        )
        y = normed(x, f"{layer}.post_attention_layernorm")
        gated = torch.nn.functional.silu(times(y, f"{layer}.mlp.gate_proj")) * times(y, f"{layer}.mlp.up_proj")
        x = x + times(gated, f"{layer}.mlp.down_proj")
    return times(normed(x, "norm"), "embed_tokens")
