"""Has SmolLM2 write mail, messages and notes, which the corpus lacks. Needs torch and transformers.

Usage: python scripts/write_everyday.py EXAMPLES.jsonl OUT.jsonl WORDS
The model is first tuned on the examples, to take on their register. A stopped run goes on where it was.
"""

import json
import random
import re
import sys
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer

TEACHER = "HuggingFaceTB/SmolLM2-135M"
PASSES = 2  # more would teach the examples by heart
ROW, ROWS = 256, 8  # the tokens in a row of a tuning batch, and its rows
LANES, LONGEST = 1024, 150  # texts written side by side, and the most tokens in one
TEMPERATURE = 0.88


def tune(model: Any, examples: list[list[int]], end: int) -> None:
    optimizer = torch.optim.AdamW(model.parameters(), 1e-4, (0.9, 0.95), weight_decay=0, fused=True)
    for _ in range(PASSES):
        stream = torch.tensor([token for text in random.sample(examples, len(examples)) for token in (end, *text)])
        for rows in stream.unfold(0, ROW, ROW).split(ROWS):
            with torch.autocast("cpu", torch.bfloat16):
                loss = model(rows, labels=rows).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimizer.step()
            optimizer.zero_grad()
        print(f"tuned to a loss of {loss.item():.2f}", flush=True)


def opening(examples: list[str]) -> str:
    """Nothing, or a greeting and the first words of some other paragraph, so that the texts range widely."""
    if random.random() < 0.45:
        return ""
    greeting, _, rest = random.choice(examples).partition("\n\n")
    paragraph = max(random.choice(examples).split("\n\n"), key=lambda part: (len(part) > 60, random.random()))
    words = " ".join(paragraph.split()[: random.randint(1, 5)])
    return f"{greeting}\n\n{words}" if rest and len(greeting) < 30 else words


def step(model: Any, tokens: Tensor, cache: Tensor, at: int) -> Tensor:
    """Each lane's scores after one more token. The library's own step takes over twice as long."""
    x, lanes = model.model.embed_tokens(tokens), len(tokens)
    cos, sin = (part[0] for part in model.model.rotary_emb(x, torch.tensor([[at]])))

    def turned(heads: Tensor) -> Tensor:
        first, second = heads.chunk(2, -1)
        return torch.addcmul(heads * cos, torch.cat([-second, first], -1), sin)

    for layer, (keys, values) in zip(model.model.layers, cache[:, :, :lanes, :, : at + 1], strict=True):
        attention, y, (_, groups, _, size) = layer.self_attn, layer.input_layernorm(x), keys.shape
        keys[:, :, at] = turned(attention.k_proj(y).view(lanes, groups, size))
        values[:, :, at] = attention.v_proj(y).view(lanes, groups, size)
        queries = turned(attention.q_proj(y).view(lanes, groups, -1, size))
        x = x + attention.o_proj(torch.nn.functional.scaled_dot_product_attention(queries, keys, values).flatten(1))
        x = x + layer.mlp(layer.post_attention_layernorm(x))
    scores: Tensor = model.lm_head(model.model.norm(x))
    return scores


def drawn(scores: Tensor) -> list[int]:
    sums = (scores.float() / TEMPERATURE).softmax(1).cumsum(1)
    return torch.searchsorted(sums, torch.rand(len(sums), 1) * sums[:, -1:])[:, 0].tolist()


@torch.inference_mode()
def write(model: Any, openings: list[list[int]], end: int) -> list[list[int]]:
    """Go on from each opening, to the text's end or to LONGEST tokens."""
    config, lanes, texts = model.config, [[end, *opening] for opening in openings], []
    size = (config.num_hidden_layers, 2, len(lanes), config.num_key_value_heads, LONGEST, config.head_dim)
    cache = torch.zeros(size, dtype=model.dtype)
    for at in range(LONGEST):
        # Finished lanes are stepped too, up to a round number: each new batch size costs a compilation.
        tokens = [lane[at] for lane in lanes] + [end] * (-len(lanes) % 32)
        scores = step(model, torch.tensor(tokens), cache, at)
        for lane, token in zip(lanes, (token for part in scores.split(8) for token in drawn(part)), strict=False):
            if len(lane) == at + 1:
                lane.append(token)
        for n in reversed(range(len(lanes))):
            if lanes[n][at + 1] == end:  # the last lane takes its place
                texts.append(lanes[n][1:-1])
                cache[:, :, n, :, : at + 1], lanes[n] = cache[:, :, len(lanes) - 1, :, : at + 1].clone(), lanes[-1]
                lanes.pop()
        if not lanes:
            break
    return texts + [lane[1:] for lane in lanes]


def main(source: Path, out: Path, wanted: int) -> None:
    examples = [json.loads(line)["text"] for line in source.read_bytes().splitlines()]
    tokenizer, tuned = AutoTokenizer.from_pretrained(TEACHER), out.with_suffix(".teacher")
    if not tuned.exists():
        model = AutoModelForCausalLM.from_pretrained(TEACHER, dtype=torch.float32)
        tune(model, tokenizer(examples).input_ids, tokenizer.eos_token_id)
        model.save_pretrained(tuned)
    model = AutoModelForCausalLM.from_pretrained(tuned, dtype=torch.bfloat16)
    with out.open("a+", encoding="utf-8") as file:
        file.seek(0)
        words = sum(len(json.loads(line)["text"].split()) for line in file)
        while words < wanted:
            openings = tokenizer([opening(examples) for _ in range(LANES)]).input_ids
            for tokens in write(model, openings, tokenizer.eos_token_id):
                text = tokenizer.decode(tokens)
                if len(tokens) == LONGEST:
                    text = re.sub(r"[^.!?]*\Z", "", text)  # it was cut short
                words += len(text.split())
                print(json.dumps({"kind": "everyday", "source": "SmolLM2-135M", "text": text.strip()}), file=file)
            file.flush()
            print(f"{words:,} words", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
